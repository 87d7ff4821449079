//! Says where the value of each local comes from, so that a save can tell two of one name apart.
//!
//! These hashes and words are part of the save format.

use std::rc::Rc;

use quote::ToTokens;
use syn::RangeLimits;

use super::Lowerer;
use crate::collections::sort_by_key;
use crate::ids::{LocalId, TargetId};
use crate::parse::HAS_SERDE;
use crate::prelude::*;
use crate::syntax::Digest;
use crate::tree::{Borrow, Expr, Intrinsic, Leaf, Link, LoopKind, Operator, Pattern, Stmt, views};

impl Lowerer {
    /// Goes through the locals that the user has declared.
    pub(super) fn note_origins(&mut self, body: &Expr) {
        fn linked(link: &Link) -> Option<(&Pattern, &Expr)> {
            Some((&link.pattern.as_ref()?.1, &link.value))
        }
        let mut matched = Vec::new();
        body.each(&mut |expr| match expr {
            Expr::Block(block) => {
                matched.extend(block.stmts.iter().filter_map(|stmt| match stmt {
                    Stmt::Let(node) => Some((&node.head.pattern, node.value.as_ref()?)),
                    _ => None,
                }))
            }
            Expr::If(node) => matched.extend(node.links.iter().filter_map(linked)),
            Expr::Match(node) => {
                for arm in &node.arms {
                    matched.push((&arm.pattern, &node.scrutinee));
                    matched.extend(arm.links().iter().filter_map(linked));
                }
            }
            Expr::Loop(node) => matched.extend(match &node.kind {
                LoopKind::Endless => None,
                LoopKind::While(link) => linked(link),
                LoopKind::For {
                    pattern, iterable, ..
                } => Some((pattern, iterable)),
            }),
            _ => {}
        });
        sort_by_key(&mut matched, |(pattern, _)| pattern.bindings.first());
        for (pattern, value) in matched
            .into_iter()
            .filter(|(it, _)| !it.bindings.is_empty())
        {
            let (origin, kind) = (self.origin(value), self.kind_of_loop(value));
            for (position, &local) in (0..).zip(&pattern.bindings) {
                let local = &mut self.tables.locals[local];
                (local.origin, local.kind_of_loop) =
                    (origin.wrapping_add(position), Some(kind.clone()));
            }
        }
        body.each(&mut |expr| {
            if let Expr::Loop(node) = expr
                && let LoopKind::For { iterable, .. } = &node.kind
            {
                let head = (self.origin(iterable), self.kind_of_loop(iterable));
                self.heads.insert(node.target, head);
            } else if let Some((&Operator::Suspend(point, _), [child])) = expr.parts() {
                self.tables.points[point].combined_origins = self.combined_origins(child);
            }
        });
    }

    /// Gives the iterator of a `for`, and its position if it has one, what is known of the loop.
    pub(super) fn note_drivers(
        &mut self,
        target: TargetId,
        iter: LocalId,
        position: Option<LocalId>,
    ) {
        let Some((origin, kind)) = self.heads.remove(&target) else {
            return;
        };
        for (local, suffix) in [(Some(iter), "iter"), (position, "position")] {
            let Some(local) = local else { continue };
            let aliases = self.tables.targets[target]
                .aliases
                .iter()
                .map(|alias| match &**alias {
                    "_" => suffix.to_owned(),
                    variable => format!("{variable}_{suffix}"),
                });
            let local = &mut self.tables.locals[local];
            (local.origin, local.kind_of_loop) = (origin, Some(kind.clone()));
            local.saved.aliases = aliases.collect();
        }
    }

    /// The two children of the outermost `race` or `all`, whose outputs depend on their order.
    fn combined_origins(&self, child: &Expr) -> Option<[u32; 2]> {
        let mut origins = None;
        child.each(&mut |expr| {
            if let Some((Operator::Call(_), [callee, first, second])) = expr.parts()
                && callee
                    .last_name()
                    .is_some_and(|it| it == "race" || it == "all")
            {
                origins.get_or_insert_with(|| [self.origin(first), self.origin(second)]);
            }
        });
        origins
    }

    pub(super) fn comes_from(&mut self, local: LocalId, value: &Expr) {
        self.tables.locals[local].origin = self.operand_origin(value);
        if let Some((Operator::Method(method), [receiver, ..])) = value.bare().parts()
            && let Some((_, [made])) = receiver.root().as_temporary()
            && !super::temporaries::is_constant(made)
        {
            self.tables.locals[local].made_by = Some(method.name.clone());
        }
    }

    pub(super) fn operand_origin(&mut self, value: &Expr) -> u32 {
        let origin = self.origin(value);
        if self.is_saved && value.any(&mut |part| part.as_temporary().is_some()) {
            self.tables.origins_with_temporaries.insert(origin);
        }
        origin
    }

    /// A hash of the expression, if a save can have use for it.
    pub(super) fn origin(&self, value: &Expr) -> u32 {
        if !HAS_SERDE || !self.is_saved {
            return 0;
        }
        let mut digest = Digest::default();
        value.each(&mut |expr| match expr {
            Expr::Leaf(leaf) => digest.code(match &**leaf {
                Leaf::Literal(literal) => literal.to_token_stream(),
                Leaf::Path(path) => path.to_token_stream(),
                Leaf::Macro(call) => call.to_token_stream(),
                Leaf::Other(tokens) => tokens.clone(),
            }),
            Expr::Local(usage) => match &self.tables.locals[usage.local] {
                local if local.is_generated() => digest.word(&local.origin.to_string()),
                // Renaming it changes nothing.
                local => digest.word(
                    local
                        .saved
                        .aliases
                        .first()
                        .map_or(&local.name, |alias| alias),
                ),
            },
            Expr::Macro(opaque) => digest.code(opaque.call.to_token_stream()),
            Expr::Operation(operation) => digest.code(spelling(&operation.operator)),
            _ => {}
        });
        (digest.0 >> 32) as u32 ^ digest.0 as u32
    }

    /// Words such as `range.rev`, for the kind of iterator that a loop over this has. Its bounds and its
    /// items are values, and so can change.
    fn kind_of_loop(&self, head: &Expr) -> Rc<str> {
        let kind = match head.bare().parts() {
            Some((
                Operator::Range {
                    limits: RangeLimits::HalfOpen(_),
                    ..
                },
                _,
            )) => "range",
            Some((Operator::Intrinsic(Intrinsic::Adaptable, _), [start])) => {
                return self.kind_of_loop(start);
            }
            Some((Operator::Range { .. }, _)) => "inclusive",
            Some((Operator::Method(method), [receiver, ..])) => match &*method.name.to_string() {
                name if views::is_savable(name) => {
                    return format!("{}.{name}", self.kind_of_loop(receiver)).into();
                }
                "clone" | "into_iter" => return self.kind_of_loop(receiver),
                _ => "items",
            },
            _ => "items",
        };
        let declared = self.tables.local_of(head);
        (declared.and_then(|local| local.kind_of_loop.clone())).unwrap_or_else(|| kind.into())
    }
}

/// The tokens that tell an operator from others. Brackets and what lowering adds have none.
fn spelling(operator: &Operator) -> proc_macro2::TokenStream {
    match operator {
        Operator::Field(_, member) => code!(.#member),
        Operator::Index(_) => code!([]),
        Operator::Deref(_) => code!(*),
        Operator::Borrow(Borrow::Unique, _) => code!(&mut),
        Operator::Borrow(..) => code!(&),
        Operator::Unary(op) => code!(#op),
        Operator::Binary(op) | Operator::Lazy { op, .. } => code!(#op),
        Operator::Cast(_, ty) => code!(as #ty),
        Operator::Range { limits, .. } => code!(#limits),
        Operator::Try(_) => code!(?),
        Operator::Method(method) => {
            let name = &method.name;
            code!(.#name())
        }
        Operator::Macro(known) => {
            let (path, rest) = (&known.original.path, &known.rest);
            code!(#path! #rest)
        }
        Operator::Repeat(_, length) => length.clone(),
        Operator::Struct(literal) => {
            let (path, fields) = (
                &literal.path,
                literal.fields.iter().map(|(_, member, _)| member),
            );
            code!(#path #(#fields)*)
        }
        Operator::Suspend(..) => code!(yield_),
        _ => code!(),
    }
}
