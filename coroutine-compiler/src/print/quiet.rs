//! Keeps rustc's lints quiet about what only the cutting into pieces causes.
//!
//! An `allow` would be refused under a `forbid`. So a variable is touched where one piece does not use it, a
//! piece's end is hidden from what follows it, and a copy of the user's tokens is marked as a macro's.

use proc_macro2::{Span, TokenStream};

use super::Printer;
use crate::tree::{Expr, Leaf, Operator};

/// Clippy's are not checked against a `forbid` unless Clippy runs.
const CLIPPY: &str = "diverging_sub_expression items_after_statements let_unit_value needless_continue \
    needless_late_init never_loop no_effect_underscore_binding redundant_else redundant_locals used_underscore_binding";

impl Printer<'_> {
    pub(super) fn allowed_lints(&self) -> TokenStream {
        let clippy = CLIPPY
            .split_whitespace()
            .map(|lint| syn::Ident::new(lint, Span::mixed_site()));
        // The `allow` on a declaration does not reach the arms that bind the local again.
        let may_allow_its_name = self.tables.locals.ids().any(|id| {
            let local = &self.tables.locals[id];
            self.analysis.keeping[id].crosses
                && !local.attrs.is_empty()
                && local.spelling.contains(char::is_uppercase)
        });
        let (name, lifted) = (
            may_allow_its_name.then(|| code!(non_snake_case)),
            &self.lowered.notes.allowed,
        );
        // An unknown macro is written as an expression, so that it can declare no local.
        let semicolon = self
            .lowered
            .notes
            .hides_outputs
            .then(|| code!(semicolon_in_expressions_from_macros,));
        code!(#[allow(#(clippy::#clippy,)* #semicolon #name)] #(#[allow(#lifted)])*)
    }
}

/// The same value or statement, after which the type checker takes no code for unreachable.
pub fn may_finish(code: &TokenStream) -> TokenStream {
    code!(if true { #code } else { __co::absent!() })
}

/// Whether it may have the type `!` as a whole. If an operand has, plain Rust warns too.
pub fn may_diverge(expr: &Expr) -> bool {
    match expr.bare() {
        Expr::Leaf(leaf) => matches!(**leaf, Leaf::Macro(_)),
        Expr::Local(_) | Expr::Closure(_) => false,
        Expr::Operation(it) => matches!(
            it.operator,
            Operator::Attributes(_)
                | Operator::Call(_)
                | Operator::Jump(_)
                | Operator::Macro(_)
                | Operator::Method(_)
                | Operator::Return(_)
        ),
        _ => true,
    }
}
