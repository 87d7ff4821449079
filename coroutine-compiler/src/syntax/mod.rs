//! Small builders and queries for syntax trees, which every stage shares.

mod build;
mod names;
mod query;
mod walk;

use proc_macro2::Span;

pub use self::build::*;
pub use self::names::Names;
pub use self::query::*;
pub use self::walk::*;

/// `quote!` with hygiene: locals and labels written here are invisible to the user's code.
macro_rules! code {
    ($at:ident => $($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site().located_at($at)=> $($tokens)*)
    };
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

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
