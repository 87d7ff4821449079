//! Keeps rustc's lints quiet about what only the cutting into pieces causes.
//!
//! An `allow` would be refused under a `forbid`. So a variable is touched where one piece does not use it, a
//! piece's end is hidden from what follows it, and a copy of the user's tokens is marked as a macro's.

use proc_macro2::{Span, TokenStream};

use super::Printer;
use crate::plan::{Block, Code, Line};
use crate::prelude::*;
use crate::tree::{Expr, Leaf, Operator, Stmt};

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

/// The same value, after which the type checker takes no code for unreachable.
pub fn may_finish(code: &TokenStream) -> TokenStream {
    code!(if true { #code } else { __co::absent!() })
}

/// The same for a statement, where the other branch needs no value.
pub fn may_go_on(statement: &TokenStream) -> TokenStream {
    code!(if true { #statement } else { match () { () => __co::void() }; })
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

/// Whether the type checker sees a way to its end, whatever the user's code does.
pub fn surely_finishes(code: &Code<'_>) -> bool {
    let has_way = |block: &Block<'_>| {
        let passes = |line: &Line<'_>| match line {
            Line::Code { code, .. } => surely_finishes(code),
            Line::Let(node) => matches!(node.value, None | Some(Code::User(_) | Code::Output(_))),
            other => matches!(other, Line::Action(_) | Line::User(Stmt::Let(_))),
        };
        block.lines.iter().all(passes) && block.tail.as_ref().is_none_or(surely_finishes)
    };
    match code {
        Code::User(Expr::Block(block)) => block.stmts.is_empty(),
        Code::User(expr) => !may_diverge(expr),
        Code::Block(block) => has_way(block),
        Code::If(_, branches) => branches.iter().any(has_way),
        Code::Match(_, arms) => arms.iter().any(surely_finishes),
        Code::Loop { condition, .. } => condition.is_some(),
        other => matches!(other, Code::Output(_) | Code::Unless(..)),
    }
}
