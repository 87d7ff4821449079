//! Copies statements into a preview, unless a copy could have other types or change what is saved.

use quote::ToTokens;
use syn::{Expr, Ident, Pat, Stmt};

use super::{completed_by, is_uninferred, mentions};
use crate::parse::{Header, YIELDS, Yield};
use crate::prelude::*;
use crate::syntax::{self, Visitor, tokens};

/// These define no types, and hide no jumps.
const HARMLESS_MACROS: [&str; 6] = ["assert", "eprintln", "format", "panic", "println", "vec"];

/// What is known where the preview goes.
pub struct Scope<'a> {
    pub header: &'a Header<'a>,
    pub uninferred: Vec<&'a Ident>,
    pub bound: &'a [Ident],
}

pub fn of(stmts: &[Stmt], scope: &Scope<'_>) -> Option<Stmt> {
    let mut copier = Copier {
        scope,
        completed: Vec::new(),
        is_faithful: true,
    };
    let mut stmts = stmts.to_vec();
    stmts.iter_mut().for_each(|stmt| copier.visit_stmt(stmt));
    let code = code!(#(#stmts)*);
    // Any other use of an uninferred local may need a type that only a later branch gives it.
    let is_only_completed = |name: &&Ident| {
        let completions = copier.completed.iter().filter(|it| it == name).count();
        mentions(code.clone(), name) == completions
    };
    let (yields, output) = (
        &scope.header.options.yields,
        &scope.header.function.signature.output,
    );
    let is_safe = copier.is_faithful
        && scope.uninferred.iter().all(is_only_completed)
        && needs_nothing_after(&stmts)
        && !tokens::contains(code!(#yields #output), "impl");
    syn::parse2(code!(__co::__preview!(#code;);))
        .ok()
        .filter(|_| is_safe)
}

/// Whether the copy can be inferred without the code that follows the original.
fn needs_nothing_after(stmts: &[Stmt]) -> bool {
    stmts.iter().enumerate().all(|(index, stmt)| {
        let later = &stmts[index + 1..];
        match stmt {
            Stmt::Local(local) => {
                let is_used = |it: &&syn::PatIdent| mentions(code!(#(#later)*), &it.ident) > 0;
                local
                    .init
                    .as_ref()
                    .is_some_and(|init| !is_uninferred(&init.expr))
                    && syntax::bindings(&local.pat, true).iter().all(is_used)
            }
            // The value of a block takes its type from outside.
            Stmt::Expr(tail, None) if later.is_empty() => match tail {
                Expr::If(node) => node.else_branch.is_none(),
                Expr::ForLoop(_) | Expr::While(_) => true,
                _ => completed_by(tail).is_some(),
            },
            _ => true,
        }
    })
}

struct Copier<'a> {
    scope: &'a Scope<'a>,
    completed: Vec<Ident>,
    is_faithful: bool,
}

impl Copier<'_> {
    /// An expression that says as much about types as the yield does.
    fn stand_in(&mut self, call: &syn::Macro) -> Option<Expr> {
        let name = YIELDS.iter().find(|it| syntax::ends_in(&call.path, it))?;
        let mut value = Yield::parse(call.tokens.clone(), true).ok()?.value;
        value.iter_mut().for_each(|value| self.visit_expr(value));
        let value = value.map_or_else(|| code!(()), ToTokens::into_token_stream);
        let header = self.scope.header;
        let yields = header
            .options
            .yields
            .as_ref()
            .map_or_else(|| code!(_), ToTokens::to_token_stream);
        let (input, answers) = (header.input_type(), header.options.answers.iter());
        Some(Expr::Verbatim(match (*name, &header.options.answers) {
            ("yield_", _) => {
                code!({ let _: #yields = #value; #(__co::Type::<#answers>::NEW.value())* })
            }
            ("yield_from", None) => code!(__co::output_of::<#input, #yields, _>(#value)),
            ("yield_from", Some(_)) => {
                code!(__co::output_of::<#input, #yields, _>(__co::start_adapted(#value, __co::Type::<#input>::NEW.borrowed())))
            }
            _ => code!(if #value {}),
        }))
    }
}

impl Visitor for Copier<'_> {
    fn visit_stmt(&mut self, stmt: &mut Stmt) {
        if let Stmt::Macro(call) = stmt
            && let Some(stand_in) = self.stand_in(&call.mac)
        {
            *stmt = Stmt::Expr(stand_in, call.semi_token);
        }
        syntax::walk_stmt(self, stmt);
    }

    fn visit_expr(&mut self, expr: &mut Expr) {
        let completed = completed_by(expr).filter(|name| self.scope.uninferred.contains(name));
        self.completed.extend(completed.cloned());
        self.is_faithful &= match &*expr {
            // A mention would keep alive what the assignment overwrites.
            Expr::Assign(node) => {
                completed.is_some()
                    || matches!(*node.left, Expr::Field(_) | Expr::Index(_) | Expr::Unary(_))
            }
            Expr::Async(_) | Expr::Closure(_) | Expr::Const(_) => false,
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => false,
            _ => true,
        };
        if let Expr::Macro(call) = expr
            && let Some(stand_in) = self.stand_in(&call.mac)
        {
            *expr = stand_in;
        }
        syntax::walk_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &mut syn::Macro) {
        let hides_something = |ident: &Ident, around: tokens::Around<'_>| {
            let keywords = ["async", "break", "continue", "let", "return"];
            around.is_macro_call() || keywords.iter().any(|keyword| ident == keyword)
        };
        self.is_faithful &= HARMLESS_MACROS.iter().any(|it| call.path.is_ident(it))
            && tokens::find_ident(call.tokens.clone(), &hides_something).is_none()
            && !call.tokens.to_string().contains('|');
    }

    /// In raw tokens, a name that shadows another would be taken for it.
    fn visit_pat(&mut self, pat: &mut Pat) {
        let mut bindings = syntax::bindings(pat, true).into_iter();
        self.is_faithful &= !bindings.any(|it| self.scope.bound.contains(&it.ident));
        self.is_faithful &= !matches!(pat, Pat::Guard(_) | Pat::Macro(_));
    }

    fn visit_attributes(&mut self, attrs: &mut Vec<syn::Attribute>) {
        attrs.retain(|attr| !syntax::Saved::is(attr));
    }

    fn visit_item(&mut self, _: &mut syn::Item) {
        self.is_faithful = false;
    }
}
