//! Makes up names.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use syn::Ident;
use syn::ext::IdentExt;

use crate::tokens;

/// Names for generated locals. Hygiene keeps them apart from the user's for rustc; avoiding the
/// user's spellings does so for this macro, and for whoever reads the expansion.
#[derive(Clone, Default)]
pub struct Names(HashSet<String>);

impl Names {
    pub fn used_in(code: TokenStream) -> Self {
        let mut names = HashSet::new();
        tokens::each_ident(code, &mut |ident, _| {
            names.insert(ident.unraw().to_string());
        });
        Self(names)
    }

    pub fn is_used(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// A name that is free, and stays free for the next caller.
    pub fn free(&self, base: &str) -> Ident {
        let mut name = base.to_owned();
        let mut number = 1;
        while self.0.contains(&name) {
            number += 1;
            let separator = if base.starts_with(char::is_uppercase) {
                ""
            } else {
                "_"
            };
            name = format!("{base}{separator}{number}");
        }
        Ident::new(&name, Span::mixed_site())
    }

    /// A name that nobody else will get.
    pub fn claim(&mut self, base: &str) -> Ident {
        let name = self.free(base);
        self.0.insert(name.to_string());
        name
    }
}
