//! Tells what the operands after a place may do to it.

use super::Lowerer;
use crate::ids::LocalId;
use crate::tree::{Borrow, Expr, LoopKind, Operator, Role};

/// What later operands may do to the local that a place starts from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    None,
    Possible,
    Assigned,
}

impl Lowerer {
    pub(super) fn change(&self, root: LocalId, later: &[&Expr]) -> Change {
        // The driver may change the context while the coroutine is suspended.
        let mut change = match self.tables.locals[root].role {
            Role::Context => Change::Possible,
            _ => Change::None,
        };
        for operand in later {
            operand.each(&mut |expr| change = change.max(made_by(expr, root)));
        }
        change
    }
}

/// What the expression itself does, apart from those inside it.
fn made_by(expr: &Expr, root: LocalId) -> Change {
    let is = |expr: &Expr| expr.as_local().is_some_and(|usage| usage.local == root);
    let is_part = |expr: &Expr| is(expr.root());
    let is_matched = |link: &crate::tree::Link| link.pattern.is_some() && is_part(&link.value);
    let borrows = match (expr, expr.parts()) {
        (_, Some((operator, [left, _]))) if operator.assigns() => {
            if is(left) || (!left.is_place() && left.any(&mut |part| is(part))) {
                return Change::Assigned;
            }
            is_part(left)
        }
        (_, Some((Operator::Borrow(Borrow::Unique, _), [place]))) => is_part(place),
        // An argument may be a `&mut`.
        (_, Some((Operator::Call(_) | Operator::Method(_), [first, arguments @ ..]))) => {
            is_part(first) || arguments.iter().any(is)
        }
        (Expr::Match(node), _) => {
            is_part(&node.scrutinee)
                || node
                    .arms
                    .iter()
                    .any(|arm| arm.links().iter().any(is_matched))
        }
        (Expr::If(node), _) => node.links.iter().any(is_matched),
        (Expr::Loop(node), _) => matches!(&node.kind, LoopKind::While(link) if is_matched(link)),
        (Expr::Macro(opaque), _) => opaque.mentions.contains(&root),
        _ => false,
    };
    if borrows {
        Change::Possible
    } else {
        Change::None
    }
}
