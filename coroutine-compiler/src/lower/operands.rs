//! Evaluates the operands that come before a suspension, and saves their values across it.
//!
//! ```text
//! f(a(), yield_from!(b), c())   =>   { let temp1 = a(); let temp2 = yield_from!(b); f(temp1, temp2, c()) }
//! ```

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::change::Change;
use super::places::{Receives, deref};
use super::temporaries::is_made_at_run_time;
use super::{Flow, Lowerer, Statement};
use crate::tree::{Borrow, Closure, Expr, Intrinsic, Leaf, Mode, Operation, Operator, methods};

impl Lowerer {
    /// Leaves no suspension in any operand.
    pub(super) fn operands(&mut self, operation: &mut Operation, prefix: &mut Vec<Statement>) {
        self.check_assignment(operation);
        let Operation { operator, operands } = operation;
        let mut order: Vec<_> = (0..operands.len()).collect();
        if operator.assigns() {
            order.reverse();
        }
        let Some(last) = order.iter().rposition(|&index| operands[index].suspends()) else {
            return;
        };
        // A closure must stand in the call to get its types, and a copy would be another one.
        let can_fork = matches!(operator, Operator::Method(_))
            && !operands[1..]
                .iter()
                .any(|it| matches!(it.bare(), Expr::Closure(_)));
        for (position, &index) in order[..=last].iter().enumerate() {
            let (mode, mut operand) = (mode_of(operator, index), operands[index].take());
            let is_grouped = matches!(
                operand.operator(),
                Some(Operator::Paren(_) | Operator::Group)
            );
            if operand.suspends() {
                operand = self.operand(operand, mode, prefix);
            }
            if position < last {
                let later: Vec<_> = order[position + 1..=last]
                    .iter()
                    .map(|&at| &operands[at])
                    .collect();
                let call = match &*operator {
                    Operator::Method(method) if index == 0 => Some(Receives { method, can_fork }),
                    _ => None,
                };
                operand = self.save(operand, mode, &later, call, prefix);
            }
            operands[index] = match is_grouped && !operator.encloses(index) {
                true => operand.grouped(),
                false => operand,
            };
        }
        match operator {
            Operator::Macro(known) => known.is_lowered = true,
            Operator::Method(_) => self.note_arguments(operands),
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
        let origin = self.origin(&expr);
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
    pub(super) fn save(
        &mut self,
        mut expr: Expr,
        mode: Mode,
        later: &[&Expr],
        call: Option<Receives<'_>>,
        prefix: &mut Vec<Statement>,
    ) -> Expr {
        if let Expr::Operation(group) = &mut expr
            && matches!(group.operator, Operator::Group)
            && !matches!(group.operands[0].operator(), Some(Operator::Intrinsic(..)))
        {
            return self
                .save(group.operands.remove(0), mode, later, call, prefix)
                .grouped();
        }
        if let Some(late) = call
            .filter(|_| mode == Mode::Value)
            .and_then(|call| self.take_early(&expr, call, later, prefix))
        {
            return late;
        }
        let borrowed = match expr.parts() {
            Some((Operator::Borrow(Borrow::Shared | Borrow::Unique, _), [place])) => Some(place),
            _ => None,
        };
        let root = borrowed.unwrap_or(&expr).root();
        let can_borrow_later =
            borrowed.is_some_and(|place| root.is_name() || is_made_at_run_time(place));
        let change = root
            .as_local()
            .map_or(Change::None, |root| self.change(root.local, later));
        if let (Change::Assigned, Some(root)) = (change, root.as_local()) {
            // The types decide whether Rust has read such a place by then, or only borrowed it.
            if mode == Mode::Place || (mode == Mode::Receiver && expr.as_local().is_none()) {
                let message = format!(
                    "`{}` is assigned by a later operand, which suspends; \
                     bind that operand with a `let` first",
                    root.ident
                );
                self.errors.at(root.ident.span(), message);
            }
            return self.bind(expr, mode, prefix);
        }
        if self.can_wait(&expr, mode) {
            return expr;
        }
        if let (Expr::Operation(borrow), true) = (&mut expr, can_borrow_later) {
            self.save_borrowed(&mut borrow.operands[0], prefix);
            return expr;
        }
        if mode == Mode::Value || !expr.is_place() {
            self.doubt_guards(
                &expr,
                "at the end of this operand",
                "bind the guard with a `let` first",
            );
            return self.bind(expr, mode, prefix);
        }
        self.name_again(expr, mode, change, call, prefix)
    }

    /// Whether nothing can tell that the operand is evaluated only after the suspension.
    fn can_wait(&self, expr: &Expr, mode: Mode) -> bool {
        match expr {
            Expr::Leaf(leaf) => matches!(**leaf, Leaf::Literal(_) | Leaf::Macro(_)),
            // Left in place, it keeps the expected type that gives its parameters theirs.
            Expr::Closure(closure) => !closure.is_async_block && !captures(closure),
            // Passing a `&mut` reborrows it, which a `let` would not.
            Expr::Local(usage) => {
                let local = &self.tables.locals[usage.local];
                let is_latest =
                    || *local.name == self.tables.names.unwritten(&self.latest_temporary());
                mode == Mode::Value && (local.is_unique_reference || is_latest())
            }
            _ => matches!(expr.parts(), Some((Operator::Tuple(_), []))),
        }
    }

    /// `a += b` evaluates `b` first for primitives, and `a` first for all else. Only the first order
    /// can suspend, so where the two can be told apart, the left side must be a primitive.
    fn check_assignment(&mut self, Operation { operator, operands }: &mut Operation) {
        let [left, right] = &mut operands[..] else {
            return;
        };
        match operator {
            Operator::Assign(equals) if !left.is_place() && left.suspends() => {
                let message = "cannot suspend on the left of a destructuring assignment; \
                               bind that part with a `let` first";
                self.errors.at(equals.span, message);
                left.take();
            }
            Operator::Binary(op) => {
                let at = op.span();
                if operator.is_compound_assignment() && self.shows_order(left, right) {
                    let place = left.take().borrowed(Borrow::Unique, at);
                    *left = deref(Expr::new(
                        Operator::Intrinsic(Intrinsic::RequirePrimitive, at),
                        vec![place],
                    ));
                }
            }
            _ => {}
        }
    }

    fn shows_order(&self, left: &Expr, right: &Expr) -> bool {
        let mut is_assigned = |part: &Expr| {
            part.as_local()
                .is_some_and(|usage| self.change(usage.local, &[right]) == Change::Assigned)
        };
        left.any(&mut |expr| match (expr, expr.parts()) {
            (Expr::Macro(_) | Expr::Block(_) | Expr::Labelled(_), _) => true,
            (Expr::Leaf(leaf), _) => matches!(**leaf, Leaf::Macro(_)),
            (_, Some((Operator::Call(_) | Operator::Method(_) | Operator::Suspend(..), _))) => true,
            (_, Some((Operator::Index(_), [_, index]))) => index.any(&mut is_assigned),
            _ => false,
        })
    }
}

/// The receiver of a method that is named like a consuming one is evaluated as a value, unless a route
/// can tell better.
fn mode_of(operator: &Operator, index: usize) -> Mode {
    match operator {
        Operator::Method(method) if methods::may_take_early(&method.name.to_string()) => {
            Mode::Value
        }
        _ => operator.mode(index),
    }
}

fn captures(closure: &Closure) -> bool {
    let mut captures = false;
    closure
        .body
        .each_local(&mut |local| captures |= local < closure.first_local);
    captures
}
