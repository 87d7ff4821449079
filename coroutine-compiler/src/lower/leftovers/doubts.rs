//! Warns of the temporaries that get no name, where a copy of the expression can tell their type.

use super::may_borrow;
use crate::lower::Lowerer;
use crate::lower::temporaries::makes_value;
use crate::tree::methods::{self, View};
use crate::tree::{Doubt, Expr, Mode, Operator, Test};

impl Lowerer {
    /// Whether the value looks like a borrow that can be made again, for which it must stay whole. If its
    /// methods are the user's after all, and one gives a guard, that gets a warning.
    pub(super) fn leaves_to_route(&mut self, value: &Expr) -> bool {
        if self.shape(value).is_none() {
            return false;
        }
        let mut outer = value;
        while let Some((operator, [inner, ..])) = outer.bare().parts() {
            let takes_it = match operator {
                Operator::Method(method) => matches!(
                    methods::view(&method.name.to_string()),
                    Some(View::Adaptor | View::Content)
                ),
                other => matches!(other, Operator::Try(_)),
            };
            if !takes_it && makes_value(inner) {
                let message = "this temporary drops at the next yield at the latest, where plain Rust would keep it; \
                    bind it with a `let` first";
                self.doubt_drop(inner, message.to_owned());
            }
            outer = inner;
        }
        true
    }

    pub(super) fn doubt_scrutinee(&mut self, scrutinee: &Expr) {
        self.doubt_guards(
            scrutinee,
            "at the next yield at the latest",
            "bind it with a `let` first",
        );
    }

    /// Warns of each guard that the expression makes as a temporary, and that has no name.
    pub(in crate::lower) fn doubt_guards(&mut self, expr: &Expr, when: &str, fix: &str) {
        let Some((operator, operands)) = expr.parts().filter(|(operator, _)| {
            !matches!(operator, Operator::Lazy { .. } | Operator::Suspend(..))
        }) else {
            return;
        };
        for (index, operand) in operands.iter().enumerate() {
            let is_consumed = matches!(operator, Operator::Method(method) if !may_borrow(&method.name.to_string()) && guard_of(operand).is_none_or(|_| is_unwrapping(&method.name)));
            if operator.mode(index) != Mode::Value && !is_consumed {
                self.doubt_guard(operand, when, fix);
            }
            self.doubt_guards(operand, when, fix);
        }
    }

    pub(super) fn doubt_guard(&mut self, expr: &Expr, when: &str, fix: &str) {
        if let Some(lock) = guard_of(expr) {
            let name = self.name_of(lock.root());
            let message =
                format!("this guard of {name} drops {when}, where plain Rust would keep it; {fix}");
            self.doubt_drop(expr, message);
        }
    }

    fn doubt_drop(&mut self, value: &Expr, message: String) {
        let tests = self.tests(vec![Test::IsUnobservable(value.clone())]);
        self.tables.doubts.push(Doubt {
            at: value.span(),
            message,
            tests,
            route: None,
        });
    }
}

fn is_unwrapping(method: &syn::Ident) -> bool {
    method == "unwrap" || method == "expect"
}

/// The lock, if the expression looks like `lock.borrow()` or `lock.lock().unwrap()`.
fn guard_of(expr: &Expr) -> Option<&Expr> {
    match expr.bare().parts()? {
        (Operator::Method(method), [lock])
            if methods::is_in(methods::LOCKING, &method.name.to_string()) =>
        {
            let has_no_index =
                !lock.any(&mut |part| matches!(part.operator(), Some(Operator::Index(_))));
            (lock.root().is_name() && has_no_index).then_some(lock)
        }
        (Operator::Method(method), [inner] | [inner, Expr::Leaf(_)])
            if is_unwrapping(&method.name) =>
        {
            guard_of(inner)
        }
        _ => None,
    }
}
