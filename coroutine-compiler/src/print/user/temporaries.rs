//! Writes a named temporary. It is a place, so it is given its value just before what uses it.
//!
//! ```text
//! make().id()   =>   { temporary1 = make(); temporary1.id() }
//! a == make()   =>   a == *{ temporary1 = make(); &temporary1 }
//! ```

use proc_macro2::TokenStream;

use super::Writer;
use crate::prelude::*;
use crate::tree::{Expr, Intrinsic, Mode, Operation, Operator};

impl Writer<'_> {
    /// An operation whose value is used.
    pub(super) fn value_of(
        &mut self,
        expr: &Expr,
        Operation { operator, operands }: &Operation,
    ) -> TokenStream {
        let first = match operands.first() {
            _ if expr.is_place() => Some(expr),
            first => first.filter(|_| operator.mode(0) != Mode::Value && !operator.assigns()),
        };
        let Some((made, first)) = first.and_then(|first| Some((self.made(first)?, first))) else {
            return self.operation(operator, operands);
        };
        let used = self.operation(operator, operands);
        match (operator, self.route_of(first)) {
            (Operator::Intrinsic(Intrinsic::Make, _), _) => made,
            (Operator::Borrow(_, borrow), Some(route)) => {
                let promoted = self.promoted(first);
                code!((__co::either!(#route, #borrow #promoted, { #made; #used })))
            }
            (_, Some(route)) => code!(({ __co::either!(#route, (), #made); #used })),
            (_, None) => code!(({ #made; #used })),
        }
    }

    pub(super) fn operand(
        &mut self,
        operator: &Operator,
        index: usize,
        operand: &Expr,
    ) -> TokenStream {
        if operator.mode(index) == Mode::Value && !(operator.is_transparent() && operand.is_place())
        {
            return self.expr(operand);
        }
        let made = (index > 0 || operator.assigns()).then(|| self.made(operand));
        let (place, unique) = (self.place(operand), operator.assigns().then(|| code!(mut)));
        match made.flatten() {
            Some(made) => code!((*{ #made; &#unique #place })),
            None => place,
        }
    }

    /// An expression that is used as a place. A temporary that it starts from has been made.
    pub(super) fn place(&mut self, expr: &Expr) -> TokenStream {
        match expr.parts() {
            Some((operator, operands)) if expr.is_place() => self.operation(operator, operands),
            _ => self.expr(expr),
        }
    }

    /// The same place in the constant itself, which Rust can promote.
    pub(super) fn promoted(&mut self, place: &Expr) -> TokenStream {
        let mut place = place.clone();
        let root = place.root_mut();
        if let Some((_, [_, constant])) = root.as_temporary() {
            *root = constant.clone().grouped();
        }
        self.expr(&place)
    }

    /// The assignment to the temporary that the place starts from.
    fn made(&mut self, place: &Expr) -> Option<TokenStream> {
        let (usage, values) = place.root().as_temporary()?;
        let (ident, value) = (&usage.ident, self.expr(&values[0]));
        self.changes += 1;
        Some(code!(#ident = #value))
    }

    fn route_of(&self, place: &Expr) -> Option<syn::Ident> {
        let (usage, _) = place.root().as_temporary()?;
        self.printer
            .route(self.printer.tables.locals[usage.local].route?)
    }
}
