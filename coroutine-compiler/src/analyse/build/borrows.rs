//! Guesses which local a value borrows. A wrong guess costs a copy or a worse error, and changes no
//! behaviour, so names are good enough here.

use super::Builder;
use crate::ids::{LocalId, UseId};
use crate::tree::{Expr, Intrinsic, Operator, Pattern};

/// How the methods begin that return a borrow of their receiver, and those that end a borrow.
const BORROWING: &str = "as_ borrow bytes char chunks drain entry first get iter keys last lines lock peek split values windows";
const OWNING: &str =
    "all any clone collect copied count fold is_ len parse position product sum to_";

impl Builder<'_> {
    pub(super) fn note_borrow(&mut self, pattern: &Pattern, value: Option<&Expr>) {
        let usage = value.and_then(|value| borrowed(value, false));
        for &local in &pattern.bindings {
            self.graph.locals[local].seems_to_borrow = usage;
        }
    }
}

fn borrowed(expr: &Expr, is_borrowed: bool) -> Option<(LocalId, UseId)> {
    let Some((operator, [first, ..])) = expr.bare().parts() else {
        return expr
            .as_local()
            .filter(|_| is_borrowed)
            .map(|usage| (usage.local, usage.id));
    };
    match operator {
        Operator::Borrow(..) => borrowed(first, true),
        Operator::Intrinsic(Intrinsic::IntoIter | Intrinsic::Savable, _) | Operator::Try(_) => {
            borrowed(first, is_borrowed)
        }
        Operator::Deref(_) | Operator::Field(..) | Operator::Index(_) if is_borrowed => {
            borrowed(first, true)
        }
        Operator::Method(method) => {
            let name = method.name.to_string();
            let is_in = |list: &str| list.split(' ').any(|start| name.starts_with(start));
            borrowed(
                first,
                is_borrowed || is_in(BORROWING) || name.ends_with("_mut"),
            )
            .filter(|_| !is_in(OWNING))
        }
        _ => None,
    }
}
