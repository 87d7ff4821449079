//! Evaluates the operands that come before a suspension, and saves their values across it.
//!
//! ```text
//! f(a(), yield_from!(b), c())   =>   { let operand1 = a(); let operand2 = yield_from!(b); f(operand1, operand2, c()) }
//! ```

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::{Flow, Lowerer, Statement};
use crate::ids::{LocalId, PointId};
use crate::prelude::*;
use crate::tree::{
    Borrow, Expr, Intrinsic, Leaf, Let, LetHead, Mode, Operation, Operator, Purpose, Role,
};

/// The operands that follow another, up to the last that suspends.
pub(super) struct Later<'a> {
    operands: Vec<&'a Expr>,
    pub point: PointId,
    /// The operator.
    pub at: Span,
}

impl Later<'_> {
    pub fn mentions(&self, local: LocalId) -> bool {
        self.operands.iter().any(|operand| operand.mentions(local))
    }

    /// Whether they may assign to the place, or to one that it is a part of.
    pub fn may_assign(&self, place: &Expr) -> bool {
        let Some(root) = place.root().as_local().map(|usage| usage.local) else {
            return false;
        };
        let covers = |assigned: &&Expr| {
            assigned
                .root()
                .as_local()
                .is_some_and(|it| it.local == root)
                && place.fields().starts_with(&assigned.fields())
        };
        let assigns = &mut |expr: &Expr| match expr.parts() {
            _ if expr.hides_effects() => expr.unparsed_mentions().contains(&root),
            Some((Operator::Assign(_), [left, _])) => left.assignees().iter().any(covers),
            Some((operator, [left, _])) => {
                operator.assigns() && left.as_local().is_some() && covers(&left)
            }
            _ => false,
        };
        self.operands.iter().any(|operand| operand.any(assigns))
    }
}

impl Lowerer {
    /// Leaves no suspension in any operand.
    pub(super) fn operands(&mut self, operation: &mut Operation, prefix: &mut Vec<Statement>) {
        self.check_assignment(operation);
        let Operation { operator, operands } = operation;
        let order: Vec<_> = operator.order(operands.len()).collect();
        let suspends =
            |(position, &index): (usize, &usize)| Some((position, operands[index].point()?));
        let Some((last, point)) = order.iter().enumerate().rev().find_map(suspends) else {
            return;
        };
        for (position, &index) in order[..=last].iter().enumerate() {
            let (mode, mut operand) = (operator.mode(index), operands[index].take());
            let is_grouped = matches!(
                operand.operator(),
                Some(Operator::Paren(_) | Operator::Group)
            );
            if operand.suspends() {
                // The left side of a destructuring assignment is a pattern, and may leave parts behind.
                let is_matched = matches!(operator, Operator::Assign(_))
                    && index == 1
                    && !operands[0].is_place();
                operand =
                    self.operand(operand, if is_matched { Mode::Place } else { mode }, prefix);
            }
            if position < last {
                let later = order[position + 1..=last].iter().map(|&at| &operands[at]);
                let later = Later {
                    operands: later.collect(),
                    point,
                    at: operand.span(),
                };
                operand = self.save(operand, operator, mode, &later, prefix);
            }
            operands[index] = match is_grouped && !operator.encloses(index) {
                true => operand.grouped(),
                false => operand,
            };
        }
        match operator {
            Operator::Macro(known) => known.is_lowered = true,
            Operator::Struct(literal) => {
                for (_, _, colon) in literal.fields.iter_mut().take(last + 1) {
                    colon.get_or_insert_default();
                }
            }
            _ => {}
        }
    }

    /// Lowers an operand that suspends, and returns what is left to evaluate in its place.
    pub(super) fn operand(&mut self, expr: Expr, mode: Mode, prefix: &mut Vec<Statement>) -> Expr {
        let origin = self.operand_origin(&expr);
        match self.flatten(expr, prefix) {
            Flow::Plain(expr) => expr,
            flow @ Flow::Suspend { point, .. } if !self.tables.points[point].has_value() => {
                let statement = self.statement(flow, Some(syn::Token![;](Span::mixed_site())));
                prefix.push(statement);
                Expr::unit(Span::call_site())
            }
            flow => self.bind_flow(flow, origin, mode, prefix),
        }
    }

    /// Makes a plain operand mean after the `later` ones what it meant before them.
    fn save(
        &mut self,
        mut expr: Expr,
        operator: &Operator,
        mode: Mode,
        later: &Later<'_>,
        prefix: &mut Vec<Statement>,
    ) -> Expr {
        let purpose = match (operator, mode) {
            (_, Mode::Value) => {
                expr = self.save_value(expr, later, prefix);
                if matches!(
                    operator,
                    Operator::Call(_) | Operator::Method(_) | Operator::Struct(_)
                ) {
                    self.check_coercion(&mut expr, later);
                }
                return expr;
            }
            _ if self.can_wait(&expr) => return expr,
            _ if !expr.is_place() => return self.bind(expr, mode, prefix),
            (Operator::Call(_), _) if expr.as_path().is_some() => return expr,
            (Operator::Method(method), _) => Purpose::Receiver(Some(method.name.clone())),
            (Operator::Call(_), _) => Purpose::Receiver(None),
            (_, Mode::Shared) => Purpose::Borrowed,
            _ => {
                self.borrow_again(&mut expr, true, later, prefix);
                return expr;
            }
        };
        self.read_or_borrow_again(expr, operator.call(), purpose, later, prefix)
    }

    pub(super) fn save_value(
        &mut self,
        mut expr: Expr,
        later: &Later<'_>,
        prefix: &mut Vec<Statement>,
    ) -> Expr {
        if let Some(usage) = expr.as_local() {
            let local = &self.tables.locals[usage.local];
            // Passing a `&mut` reborrows it, which a `let` would not.
            let is_reborrowed =
                local.is_unique_reference && !(local.mutable && later.may_assign(&expr));
            if is_reborrowed || local.purpose == Some(Purpose::Passed) {
                self.notes.needs_whole_check |= later.mentions(usage.local);
                return expr;
            }
        }
        if let Expr::Operation(borrow) = &mut expr
            && let (Operator::Borrow(Borrow::Shared | Borrow::Unique, _), [place]) =
                (&borrow.operator, &mut borrow.operands[..])
            && place.is_place()
        {
            self.borrow_again(place, false, later, prefix);
            return expr;
        }
        match self.can_wait(&expr) {
            true => expr,
            false => self.bind(expr, Mode::Value, prefix),
        }
    }

    /// Whether nothing can tell that the operand is evaluated only after the suspension.
    fn can_wait(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Leaf(leaf) => matches!(**leaf, Leaf::Literal(_) | Leaf::Macro(_)),
            // Left in place, it keeps the expected type that gives its parameters theirs.
            Expr::Closure(closure) => {
                closure.remade.is_some()
                    || (!closure.is_async_block && closure.captures().is_empty())
            }
            _ => match expr.parts() {
                Some((Operator::Group, [inner])) => self.can_wait(inner),
                other => matches!(other, Some((Operator::Tuple(_), []))),
            },
        }
    }

    /// Evaluates `value` into a new local, and returns a use of that.
    pub(super) fn bind(&mut self, value: Expr, mode: Mode, prefix: &mut Vec<Statement>) -> Expr {
        let origin = self.operand_origin(&value);
        self.bind_flow(Flow::Plain(value.regrouped()), origin, mode, prefix)
    }

    /// The same for a value that has been lowered, and its origin from before that.
    pub(super) fn bind_flow(
        &mut self,
        value: Flow,
        origin: u32,
        mode: Mode,
        prefix: &mut Vec<Statement>,
    ) -> Expr {
        let local = self.numbered(Role::Operand, Purpose::Passed, value.span(&self.cuts));
        self.tables.locals[local].origin = origin;
        let statement = self.let_statement(Let {
            head: LetHead::of(self.tables.pattern(local)),
            value: Some(value),
            otherwise: None,
        });
        prefix.push(statement);
        let name = self.tables.mention(local);
        match mode {
            Mode::Value => name,
            // As a temporary again, it drops when the original would have.
            _ => name.inside(Intrinsic::Move).grouped(),
        }
    }

    fn check_assignment(&mut self, Operation { operator, operands }: &mut Operation) {
        let [left, right] = &mut operands[..] else {
            return;
        };
        match (&*operator, right.point().or_else(|| left.point())) {
            (Operator::Assign(equals), _) if !left.is_place() && left.suspends() => {
                let message = "cannot suspend on the left of a destructuring assignment; \
                               bind that part with a `let` first";
                self.errors.at(equals.span, message);
                left.take();
            }
            (Operator::Binary(op), Some(point)) if operator.is_compound_assignment() => {
                let (operands, at) = (vec![&*right], op.span());
                self.check_update(
                    left,
                    &Later {
                        operands,
                        point,
                        at,
                    },
                );
            }
            _ => {}
        }
    }
}
