//! Helpers for syn's trees and for raw tokens, which every stage shares.

use proc_macro2::Span;

use syn::{Expr, Ident};

pub use self::digest::Digest;
pub use self::lifetimes::*;
pub use self::names::Names;
pub use self::patterns::*;
pub use self::saved::{Fallback, Saved};
pub use self::walk::*;
use crate::prelude::*;

/// `quote!` with hygiene: locals and labels written here are invisible to the user's code.
macro_rules! code {
    ($at:ident => $($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site().located_at($at)=> $($tokens)*)
    };
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

mod digest;
mod lifetimes;
mod names;
mod patterns;
mod saved;
pub mod tokens;
mod walk;

/// Collects errors, so that a stage can report every mistake that it finds.
#[derive(Default)]
pub struct Errors(Option<syn::Error>);

impl Errors {
    pub fn at(&mut self, span: Span, message: impl std::fmt::Display) {
        self.push(syn::Error::new(span, message));
    }

    pub fn push(&mut self, error: syn::Error) {
        match &mut self.0 {
            Some(first) => first.combine(error),
            None => self.0 = Some(error),
        }
    }

    pub fn finish(self) -> syn::Result<()> {
        self.0.map_or(Ok(()), Err)
    }
}

/// The same identifier, shown at another place in the source.
pub fn located(ident: &Ident, at: Span) -> Ident {
    let mut ident = ident.clone();
    ident.set_span(ident.span().located_at(at));
    ident
}

/// A span for generated tokens that errors should attribute to `at`.
pub fn generated(at: Span) -> Span {
    Span::mixed_site().located_at(at)
}

/// `__co::name`, whatever the user has in scope.
pub fn runtime_path(name: &str, at: Span) -> syn::ExprPath {
    let segment = |name| syn::PathSegment::from(Ident::new(name, generated(at)));
    syn::ExprPath {
        attrs: Vec::new(),
        qself: None,
        path: syn::Path {
            leading_colon: None,
            segments: FromIterator::from_vec(vec![segment("__co"), segment(name)]),
        },
    }
}

pub fn name_of(parameter: &syn::GenericParam) -> proc_macro2::TokenStream {
    match parameter {
        syn::GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => code!(#lifetime),
        syn::GenericParam::Type(syn::TypeParam { ident, .. })
        | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => code!(#ident),
    }
}

pub fn ends_in(path: &syn::Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

/// The identifier without its `r#`.
pub fn spelling(ident: &Ident) -> String {
    let text = ident.to_string();
    text.strip_prefix("r#").map(str::to_owned).unwrap_or(text)
}

pub fn is_capitalised(ident: &Ident) -> bool {
    spelling(ident).starts_with(char::is_uppercase)
}

/// Tells apart equal names that a `macro_rules!` keeps apart. Stable Rust shows a span's hygiene
/// only in its `Debug` output; if that changes, the innermost local of the name is taken.
pub fn hygiene_of(span: Span) -> String {
    let text = format!("{span:?}");
    text.split_once(' ')
        .filter(|(mark, _)| mark.starts_with('#'))
        .map_or_else(String::new, |(mark, _)| mark.to_owned())
}

/// Whether a token is of edition 2024 or later, where `gen` is a keyword and so is printed apart from a
/// parenthesis. Outside rustc every token is. The expansion has rustc confirm what it was told.
pub fn is_2024(span: Span) -> bool {
    let call = [
        proc_macro2::TokenTree::from(Ident::new("gen", span)),
        proc_macro2::Group::new(proc_macro2::Delimiter::Parenthesis, code!()).into(),
    ];
    let text = proc_macro2::TokenStream::from_iter(call).to_string();
    text.contains(' ')
}

/// The outer attributes of an expression. Those before `a + b` belong to `a`.
pub fn attributes(expr: &mut Expr) -> Option<&mut Vec<syn::Attribute>> {
    macro_rules! of {
        ($($variant:ident)*) => {
            match expr {
                Expr::Assign(node) => attributes(&mut node.left),
                Expr::Binary(node) => attributes(&mut node.left),
                Expr::Cast(node) => attributes(&mut node.expr),
                $(Expr::$variant(node) => Some(&mut node.attrs),)*
                _ => None,
            }
        };
    }
    of! {
        Array Async Await Block Break Call Closure Const Continue Field ForLoop Group If Index Let
        Lit Loop Macro Match MethodCall Paren Path Range RawAddr Reference Repeat Return Struct Try
        Tuple Unary Unsafe While
    }
}
