//! Finds the temporaries that an expression only borrows, and so leaves to the end of its statement.
//!
//! One that is evaluated first is taken out of the expression. Any other is assigned where it stands:
//!
//! ```text
//! a() + make().id()   =>   a() + (temporary = make(), temporary.id()).1
//! ```

use super::{Named, may_borrow};
use crate::ids::LocalId;
use crate::lower::Lowerer;
use crate::lower::places::deref;
use crate::lower::temporaries::is_made_at_run_time;
use crate::tree::{Borrow, Expr, Intrinsic, Leaf, Mode, Operator, Route, Test};

impl Lowerer {
    /// For a scrutinee, which may be a place.
    pub(super) fn name_temporaries(&mut self, scrutinee: &mut Expr, named: &mut Named) {
        if scrutinee.projected().is_some() && is_constructed(scrutinee.root()) {
            let root = scrutinee.root_mut();
            let local = self.leftover("temporary", false, root.span());
            named.first.push((
                local,
                std::mem::replace(root, self.tables.mention(local)).regrouped(),
            ));
        }
        let Some((local, value)) = self.name_borrowed(scrutinee, false, named) else {
            return;
        };
        // It was made from the result of an earlier one. Everything in front of it has been evaluated.
        named.declared.retain(|&other| other != local);
        named.last = Some((local, value));
    }

    /// For an operand that is used as a value.
    fn name_in_value(&mut self, operand: &mut Expr, named: &mut Named) {
        if operand.projected().is_some() && is_constructed(operand.root()) {
            let root = operand.root_mut();
            let local = self.leftover("temporary", false, root.span());
            let value = std::mem::replace(root, self.tables.mention(local));
            named.declared.push(local);
            *operand = operand
                .take()
                .after(self.tables.mention(local).assigned(value.regrouped()));
            return;
        }
        if let Some((local, value)) = self.name_borrowed(operand, false, named) {
            *operand = operand
                .take()
                .after(self.tables.mention(local).assigned(value));
        }
    }

    /// For the operands that come before a suspension. Those that are temporaries themselves are saved
    /// as operands.
    pub(super) fn name_before_suspension(
        &mut self,
        expr: &mut Expr,
        is_root: bool,
        declared: &mut Vec<LocalId>,
    ) {
        let Expr::Operation(operation) = expr else {
            if matches!(expr, Expr::Match(_)) && !is_root {
                *expr = self.name_leftovers(expr.take(), Some(declared));
            }
            return;
        };
        let (operator, operands) = (&operation.operator, &mut operation.operands);
        let Some(last) = operands.iter().rposition(Expr::suspends) else {
            return;
        };
        let is_root = is_root && operator.is_transparent();
        for (index, operand) in operands[..=last].iter_mut().enumerate() {
            let mut named = Named::default();
            match (operator, operator.mode(index)) {
                (Operator::Lazy { .. }, _) => {}
                _ if operand.suspends() => self.name_before_suspension(operand, is_root, declared),
                _ if operator.assigns() && index == 0 => {}
                (_, Mode::Value)
                    if !matches!(operand.bare().operator(), Some(Operator::Borrow(..))) =>
                {
                    self.name_in_value(operand, &mut named)
                }
                (_, Mode::Value) => {}
                _ => self.name_in_value(operand.root_mut(), &mut named),
            }
            declared.append(&mut named.declared);
        }
    }

    /// `is_borrowed` tells whether the expression is borrowed or looked into, rather than moved. If it is
    /// now a place in a new local, returns that local and the value that it must be given first.
    fn name_borrowed(
        &mut self,
        expr: &mut Expr,
        is_borrowed: bool,
        named: &mut Named,
    ) -> Option<(LocalId, Expr)> {
        if expr.sequenced().is_some() {
            named.is_first = false;
            return None;
        }
        let Expr::Operation(operation) = expr else {
            named.is_first &= matches!(expr, Expr::Leaf(_));
            return None;
        };
        let (operator, was_first, mut pending) = (&operation.operator, named.is_first, None);
        let is_closed = matches!(
            operator,
            Operator::Lazy { .. } | Operator::Macro(_) | Operator::Intrinsic(..)
        ) || operator.assigns();
        for (index, operand) in operation
            .operands
            .iter_mut()
            .enumerate()
            .filter(|_| !is_closed)
        {
            match (operator, operator.mode(index)) {
                _ if operator.is_transparent() => {
                    pending = self.name_borrowed(operand, is_borrowed, named)
                }
                (Operator::Struct(_), Mode::Place) => named.is_first = false,
                (Operator::Call(_), _) | (_, Mode::Value) => self.name_in_value(operand, named),
                (Operator::Method(method), _) => {
                    pending =
                        self.name_borrowed(operand, may_borrow(&method.name.to_string()), named)
                }
                (_, Mode::Shared) => {
                    if let Some((local, value)) = self.name_borrowed(operand, true, named) {
                        let place = operand
                            .take()
                            .grouped()
                            .borrowed(Borrow::Shared, value.span());
                        *operand = deref(place.after(self.tables.mention(local).assigned(value)));
                    }
                }
                _ => pending = self.name_borrowed(operand, true, named),
            }
        }
        let has_effect = is_closed
            || matches!(
                operator,
                Operator::Call(_) | Operator::Method(_) | Operator::Try(_)
            );
        if expr.is_place() {
            return pending;
        }
        let is_kept = is_borrowed && is_made_at_run_time(expr);
        self.name_constant(expr, named);
        if let Some((local, value)) = pending {
            *expr = expr
                .take()
                .after(self.tables.mention(local).assigned(value));
        }
        if !is_kept {
            named.is_first &= !has_effect;
            return None;
        }
        let local = self.leftover("temporary", false, expr.span());
        let value = std::mem::replace(expr, self.tables.mention(local));
        named.is_first = was_first && named.declared.is_empty();
        if named.is_first {
            named.first.push((local, value));
            return None;
        }
        named.declared.push(local);
        Some((local, value))
    }

    /// Rust may promote the receiver of `Guard(1).id()` to a constant, which the result can borrow for
    /// good. So it gets a name only if its type has a destructor.
    fn name_constant(&mut self, expr: &mut Expr, named: &mut Named) {
        let is_simple = |argument: &Expr| {
            !argument.any(&mut |part| !is_copied_faithfully(part) || is_made_at_run_time(part))
        };
        let is_wanted = matches!(expr.parts(), Some((Operator::Method(method), [receiver, arguments @ ..]))
            if may_borrow(&method.name.to_string()) && is_constructed(receiver.root()) && arguments.iter().all(is_simple));
        let original = expr.clone();
        let (true, Expr::Operation(call)) = (is_wanted, &mut *expr) else {
            return;
        };
        let (receiver, at) = (call.operands[0].root_mut(), original.span());
        let local = self.leftover("temporary", true, receiver.span());
        let value = std::mem::replace(receiver, self.tables.mention(local));
        let kept = expr
            .take()
            .after(self.tables.mention(local).assigned(value.regrouped()));
        let test = Test::IsUnobservable(self.tables.mention(local));
        let route = self
            .tables
            .routes
            .push(Route::Plain(self.tests(vec![test])));
        *expr = Expr::new(
            Operator::Intrinsic(Intrinsic::Either(route), at),
            vec![original, kept],
        );
        named.declared.push(local);
    }
}

/// A copy of a closure or a macro would be another one.
fn is_copied_faithfully(expr: &Expr) -> bool {
    match expr {
        Expr::Leaf(leaf) => !matches!(**leaf, Leaf::Other(_)),
        other => {
            matches!(other, Expr::Local(_) | Expr::Operation(_))
                && !matches!(
                    other.operator(),
                    Some(Operator::Try(_) | Operator::Jump(_) | Operator::Return(_))
                )
        }
    }
}

/// Whether it is a struct or a variant that is built from constants.
fn is_constructed(expr: &Expr) -> bool {
    let is_struct = match expr.parts() {
        Some((Operator::Call(_), [callee, ..])) => callee.is_constructor(),
        other => matches!(other, Some((Operator::Struct(_), _))),
    };
    is_struct && !is_made_at_run_time(expr) && !expr.any(&mut |part| !is_copied_faithfully(part))
}
