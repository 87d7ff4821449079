//! Gives each `#[saved(..)]` to the local or the state that it is about.

use super::Resolver;
use crate::ids::LocalId;
use crate::parse::{HAS_SERDE, find_yield};
use crate::prelude::*;
use crate::syntax::Saved;
use crate::tree::{Expr, LoopKind, Operator};

impl Resolver<'_> {
    /// A default is evaluated on loading, outside the body.
    pub(super) fn check_default(&mut self, saved: &Saved) {
        saved.refuse_restart(&mut self.errors);
        let Some((at, value)) =
            (saved.default.as_ref()).and_then(|it| Some((it.span, it.value.as_ref()?)))
        else {
            return;
        };
        if let Some(name) = find_yield(value.clone()) {
            self.errors
                .at(name.span(), "a default cannot suspend; give a plain value");
        } else if let Some(&local) = self.mentioned_in(value).first() {
            let name = &self.tables.locals[local].name;
            let message = format!(
                "a default cannot use the local `{name}`; give a constant or a call, \
                 or work the value out after the yield"
            );
            self.errors.at(at, message);
        }
    }

    /// `bindings` are those of a `let`.
    pub(super) fn save_as(&mut self, saved: &Saved, bindings: &[LocalId]) {
        let is_of_one = !saved.aliases.is_empty()
            || saved.default.as_ref().is_some_and(|it| it.value.is_some());
        if let Some(at) = saved.span.filter(|_| is_of_one && bindings.len() != 1) {
            self.errors.at(
                at,
                "this must be about one local; bind that with a `let` of its own",
            );
        }
        for &local in bindings {
            self.tables.locals[local].saved = saved.clone();
        }
    }

    /// New saves could not be told from old ones if a state had the former name of another.
    pub(super) fn check_state_aliases(&mut self) {
        let points = self.tables.points.values();
        for alias in points.iter().flat_map(|point| &point.aliases) {
            if let Some(name) = points
                .iter()
                .flat_map(|point| &point.name)
                .find(|name| *name == alias)
            {
                let message =
                    format!("`{name}` is the alias of a state already; choose another name");
                self.errors.at(name.span(), message);
            }
        }
    }

    /// The attribute stands before this expression, which must be a `for` or a yield.
    pub(super) fn apply_saved(&mut self, mut saved: Saved, expr: Expr, is_macro: bool) -> Expr {
        let Some(at) = saved.span else { return expr };
        let mut point = None;
        expr.each(&mut |part| {
            // A point is numbered after those in its own arguments.
            if let Some(&Operator::Suspend(id, _)) = part.operator().filter(|_| is_macro) {
                point = point.max(Some(id));
            }
        });
        let restart = point.and_then(|point| Some((point, saved.restart.take()?)));
        let for_loop = match &expr {
            Expr::Loop(node) => match &node.kind {
                LoopKind::For { pattern, .. } => Some((node.target, pattern.bindings.first())),
                _ => None,
            },
            _ => None,
        };
        let (tables, errors) = (&mut self.tables, &mut self.errors);
        match (for_loop, point) {
            (Some((target, variable)), _) => {
                let names = saved.aliases_of("a loop", errors);
                if let Some(&local) = variable {
                    tables.locals[local].saved.aliases.clone_from(&names);
                }
                tables.targets[target].aliases = names;
            }
            (_, Some(point)) => tables.points[point].aliases = saved.aliases_of("a state", errors),
            _ => errors.at(
                at,
                "`#[saved]` goes on a `let`, a parameter, a `for`, a yield, or the function",
            ),
        }
        match restart.filter(|_| self.is_saved()) {
            Some((point, at)) if HAS_SERDE => self.restartable(expr, point, at),
            _ => expr,
        }
    }
}
