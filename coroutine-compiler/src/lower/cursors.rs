//! Describes the head of a loop so that any one of its items can be asked for.
//!
//! An iterator over a map or over the parts of a string cannot jump, and one with `cloned` would clone on
//! the way. Such a loop does without its iterator, and evaluates this for each iteration:
//!
//! ```text
//! scores.values().enumerate()   =>   enumerate(values(entries(scores.__shared())))
//! ```

use super::Lowerer;
use crate::prelude::*;
use crate::tree::views::{self, Shape, View};
use crate::tree::{Borrow, Expr, Intrinsic, Operator, Root, Test};

/// `source` is a copy of the head. Returns when the loop must go this way, too.
pub(super) fn seek(source: &Expr) -> (Expr, Test) {
    let mut tests = Vec::new();
    let items = describe(source, &mut tests);
    (items, Test::Any(tests))
}

fn describe(source: &Expr, tests: &mut Vec<Test>) -> Expr {
    let at = source.span();
    let call = |name, operands| Expr::intrinsic(Intrinsic::Seek(name), at, operands);
    let mut entries = |reference: Expr, of: &Expr| {
        tests.push(Test::Is("is_map", of.clone()));
        call("entries", vec![reference])
    };
    let (method, receiver, arguments) = match source.bare().parts() {
        Some((Operator::Method(method), [receiver, arguments @ ..])) => {
            (method, receiver, arguments)
        }
        Some((Operator::Borrow(..) | Operator::Intrinsic(Intrinsic::Reborrow, _), [place])) => {
            return entries(source.clone(), place);
        }
        _ => return call("items", vec![source.clone().inside(Intrinsic::IntoIter)]),
    };
    let (name, view) = views::find(&method.name.to_string()).unzip();
    let name = name.unwrap_or_default();
    let kind = if name.ends_with("_mut") {
        Borrow::Unique
    } else {
        Borrow::Shared
    };
    let borrowed = receiver.clone().inside(Intrinsic::Receiver(kind));
    match view {
        _ if name.starts_with("iter") => entries(borrowed, receiver),
        Some(View::Of {
            receiver: views::MAP,
            ..
        }) => call(name, vec![entries(borrowed, receiver)]),
        Some(View::Of {
            gives: Shape::Substrings,
            ..
        }) => {
            tests.push(Test::YES);
            call(name, [borrowed].iter().chain(arguments).cloned().collect())
        }
        Some(View::Adaptor) => {
            tests.extend((name == "cloned").then_some(Test::YES));
            let mut operands = vec![describe(receiver, tests)];
            operands.extend(arguments.iter().map(|argument| match name {
                "zip" => describe(argument, tests),
                _ => argument.clone(),
            }));
            call(name, operands)
        }
        _ => call("items", vec![source.clone().inside(Intrinsic::IntoIter)]),
    }
}

impl Lowerer {
    /// Whether the body names what the loop borrows, and could change it. With no iterator to keep that
    /// borrowed, only the whole body shows a conflict.
    pub(super) fn may_conflict(&self, root: &Root, body: &Expr) -> bool {
        let local = &self.tables.locals[root.local];
        let outer = local.route.and_then(|it| self.tables.routes[it].reborrow());
        (local.may_change() && body.overlaps(root.local, &Vec::from_iter(&root.fields)))
            || outer.is_some_and(|it| it.roots.iter().any(|root| self.may_conflict(root, body)))
    }
}
