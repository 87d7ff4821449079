//! Gives the head of a `for` loop the runtime's adaptors, which can be saved:
//!
//! ```text
//! (0..n).step_by(2).zip(names)   =>   Head(0..n).__adaptable().step_by(2).zip(names)
//! ```
//!
//! It comes before lowering, which may move parts of the head into temporaries.

use crate::prelude::*;
use crate::tree::{Expr, Intrinsic, Operator, Tables, views};

pub(super) fn make_savable(head: &mut Expr, tables: &Tables) {
    let (mut start, mut adaptors) = (head, Vec::new());
    while let Some(name) = method(start).filter(|name| views::is_savable(name)) {
        let Expr::Operation(call) = start else { return };
        let (receiver, arguments) = call.operands.split_at_mut(1);
        if name == "zip" {
            arguments
                .iter_mut()
                .for_each(|other| make_savable(other, tables));
        }
        adaptors.push(name);
        start = &mut receiver[0];
    }
    // A method may only borrow a place, where the swap would move it. A loop that borrows saves a position.
    let is_owned = match start.as_local() {
        Some(usage) => tables.locals[usage.local].is_iterator,
        None => !start.is_place() && method(start).is_none_or(|name| views::view(&name).is_none()),
    };
    // A lone `rev` is swapped whole, so that a range stays a pair of bounds.
    if is_owned && !adaptors.is_empty() && adaptors != ["rev"] {
        *start = start.take().regrouped().inside(Intrinsic::Adaptable);
    }
}

pub(super) fn is_iterator(value: &Expr) -> bool {
    matches!(value.bare().operator(), Some(Operator::Range { .. }))
        || method(value).is_some_and(|name| name == "into_iter")
}

fn method(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Operation(call) => match &call.operator {
            Operator::Method(method) => Some(method.name.to_string()),
            _ => None,
        },
        _ => None,
    }
}
