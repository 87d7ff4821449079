//! Evaluates the operands that come before a suspension, and saves their values across it.
//!
//! ```text
//! f(a(), yield_from!(b), c())   =>   { let temp1 = a(); let temp2 = yield_from!(b); f(temp1, temp2, c()) }
//! ```
//!
//! A place is not saved but named again afterwards, so `list.push(yield_from!(b))` borrows nothing
//! across the yield. Where that could be told from Rust's order, the types decide or rustc refuses.

use proc_macro2::Span;
use syn::Pat;
use syn::spanned::Spanned;

use super::change::Change;
use super::{Flow, Lowerer, Statement};
use crate::tree::{
    Borrow, Closure, Expr, Intrinsic, Leaf, LetHead, Mode, Operation, Operator, Pattern, Stmt,
};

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
                operand = self.save(operand, mode, &later, prefix);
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
        match self.flatten(expr, prefix) {
            Flow::Plain(expr) => expr,
            flow @ Flow::Suspend { point, .. } if !self.tables.points[point].is_child => {
                let statement = self.statement(flow, Some(syn::Token![;](Span::mixed_site())));
                prefix.push(statement);
                Expr::unit(Span::call_site())
            }
            flow => self.bind(flow, mode, prefix),
        }
    }

    /// Makes a plain operand mean after the `later` ones what it meant before them.
    fn save(
        &mut self,
        mut expr: Expr,
        mode: Mode,
        later: &[&Expr],
        prefix: &mut Vec<Statement>,
    ) -> Expr {
        if let Expr::Operation(group) = &mut expr
            && matches!(group.operator, Operator::Group)
            && !matches!(group.operands[0].operator(), Some(Operator::Intrinsic(..)))
        {
            return self
                .save(group.operands.remove(0), mode, later, prefix)
                .grouped();
        }
        let borrowed = match expr.parts() {
            Some((Operator::Borrow(Borrow::Shared | Borrow::Unique, _), [place])) => Some(place),
            _ => None,
        };
        let root = borrowed.unwrap_or(&expr).root();
        let borrows_a_name = borrowed.is_some() && root.is_name();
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
            return self.bind(Flow::Plain(expr), mode, prefix);
        }
        if self.can_wait(&expr, mode) {
            return expr;
        }
        if let (Expr::Operation(borrow), true) = (&mut expr, borrows_a_name) {
            self.save_place(&mut borrow.operands[0], prefix);
            return expr;
        }
        if mode == Mode::Value || !expr.is_place() {
            return self.bind(Flow::Plain(expr), mode, prefix);
        }
        self.save_place(&mut expr, prefix);
        // Saves record the snapshots, and format 1 takes one if any local of that name is `mut`.
        let is_constant = expr.as_local().is_some_and(|usage| {
            !self
                .mutable_names
                .contains(&self.tables.locals[usage.local].spelling)
        });
        match change {
            Change::Possible if !is_constant => self.guard_place(expr, mode, prefix),
            _ => expr,
        }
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

    /// Saves the values inside a place, such as its indices, and checks its bounds in time.
    fn save_place(&mut self, place: &mut Expr, prefix: &mut Vec<Statement>) {
        if self.save_parts(place, prefix) && place.root().is_name() {
            let wildcard = Pattern {
                syntax: Pat::Wild(syn::PatWild {
                    attrs: Vec::new(),
                    underscore_token: syn::Token![_](Span::mixed_site()),
                }),
                is_refutable: false,
                bindings: Vec::new(),
            };
            let check = place.clone().borrowed(Borrow::Shared, place.span());
            prefix.push(Statement::Plain(LetHead::of(wildcard).with(check)));
        }
    }

    /// Returns whether the place has an index.
    fn save_parts(&mut self, place: &mut Expr, prefix: &mut Vec<Statement>) -> bool {
        if !place.is_place() {
            *place = self.bind(Flow::Plain(place.take()), Mode::Place, prefix);
            return false;
        }
        let Expr::Operation(projection) = place else {
            return false;
        };
        let has_index = self.save_parts(&mut projection.operands[0], prefix);
        let Some(index) = projection.operands.get_mut(1) else {
            return has_index;
        };
        // A range is not `Copy`, and the index is about to be written twice.
        let is_range = matches!(index.operator(), Some(Operator::Range { .. }));
        let parts = match (index, is_range) {
            (Expr::Operation(range), true) => &mut range.operands[..],
            (index, _) => std::slice::from_mut(index),
        };
        for part in parts {
            *part = self.save(part.take(), Mode::Value, &[], prefix);
        }
        true
    }

    /// For a place that may change meanwhile. If its type is `Copy`, Rust may have read it already.
    fn guard_place(&mut self, place: Expr, mode: Mode, prefix: &mut Vec<Statement>) -> Expr {
        let at = place.span();
        let call = |intrinsic, operands| Expr::new(Operator::Intrinsic(intrinsic, at), operands);
        let borrowed = place.clone().borrowed(Borrow::Shared, at);
        match mode {
            Mode::Shared => {
                let snapshot = call(Intrinsic::Snapshot, vec![borrowed.clone()]);
                let before = self.bind(Flow::Plain(snapshot), Mode::Shared, prefix);
                deref(call(
                    Intrinsic::ReadSnapshot,
                    vec![before.borrowed(Borrow::Shared, at), borrowed],
                ))
            }
            Mode::Receiver => {
                prefix.push(Statement::Plain(Stmt::of(call(
                    Intrinsic::RequireBorrowed,
                    vec![borrowed],
                ))));
                place
            }
            Mode::Value | Mode::Place => place,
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

/// A receiver whose method is named like a consuming one is evaluated as a value.
fn mode_of(operator: &Operator, index: usize) -> Mode {
    let consumes = |name: &str| {
        ["into_", "unwrap", "expect"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    match operator {
        Operator::Method(method) if consumes(&method.name.to_string()) => Mode::Value,
        _ => operator.mode(index),
    }
}

fn deref(pointer: Expr) -> Expr {
    Expr::new(
        Operator::Deref(syn::Token![*](Span::mixed_site())),
        vec![pointer],
    )
    .grouped()
}

fn captures(closure: &Closure) -> bool {
    let mut captures = false;
    closure
        .body
        .each_local(&mut |local| captures |= local < closure.first_local);
    captures
}
