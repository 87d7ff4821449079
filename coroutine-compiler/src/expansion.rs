//! What the compiler returns.

use proc_macro2::{Span, TokenStream};

use crate::Description;
use crate::prelude::*;

/// The result of expanding one attribute.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Expansion {
    /// What replaces the item. It has a `compile_error!` for each diagnostic, and then a stand-in for
    /// the coroutine, so that its callers add no errors of their own.
    pub tokens: TokenStream,
    /// Why a coroutine was refused.
    pub diagnostics: Vec<Diagnostic>,
    /// The coroutines that were compiled.
    ///
    /// One that has a `#[cfg]` inside, or that is in a `mod` or a `trait`, is not among them: `tokens`
    /// has it under the attribute again, for rustc to expand.
    pub machines: Vec<Description>,
}

/// An error in the user's source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong, and how to mend it.
    pub message: String,
    /// The tokens that it is about.
    pub span: Span,
}

impl Expansion {
    /// The error, followed by `rest`.
    pub(crate) fn failed(error: syn::Error, rest: TokenStream) -> Self {
        let tokens = error.to_compile_error();
        let mut this = Self {
            tokens: code!(#tokens #rest),
            ..Self::default()
        };
        this.report(error);
        this
    }

    pub(crate) fn report(&mut self, errors: syn::Error) {
        let diagnostic = |error: syn::Error| Diagnostic {
            message: error.to_string(),
            span: error.span(),
        };
        self.diagnostics.extend(errors.into_iter().map(diagnostic));
    }

    /// Takes over what `other` has found, and returns its tokens.
    pub(crate) fn absorb(&mut self, other: Self) -> TokenStream {
        self.diagnostics.extend(other.diagnostics);
        self.machines.extend(other.machines);
        other.tokens
    }
}
