//! Makes up names that differ from all that the user has written, and from one another.

use proc_macro2::{Span, TokenStream};
use syn::Ident;

use super::{spelling, tokens};
use crate::collections::{Map, Set};
use crate::prelude::*;

/// Names for generated code. Hygiene keeps them apart from the user's for rustc; avoiding the
/// user's spellings does so for whoever reads the expansion.
#[derive(Clone, Default)]
pub struct Names {
    written: Set<String>,
    claimed: Set<String>,
    /// For each base, the number of its latest name.
    latest: Map<String, usize>,
}

fn numbered(base: &str, number: usize) -> String {
    match number {
        1 => base.to_owned(),
        _ if base.starts_with(char::is_uppercase) => format!("{base}{number}"),
        _ => format!("{base}_{number}"),
    }
}

impl Names {
    pub fn used_in(code: TokenStream) -> Self {
        let mut names = Self::default();
        tokens::each_ident(code, &mut |ident, _| {
            names.written.insert(spelling(ident));
        });
        names
    }

    pub fn is_written(&self, name: &str) -> bool {
        self.written.contains(name)
    }

    /// A name that the user has not written, whoever else may have it.
    pub fn unwritten(&self, base: &str) -> String {
        let mut candidates = (1..).map(|number| numbered(base, number));
        candidates
            .find(|name| !self.written.contains(name))
            .unwrap_or_default()
    }

    /// A name that nobody else has or will get.
    pub fn claim(&mut self, base: &str) -> Ident {
        let number = self.latest.get_or_default(base.to_owned());
        loop {
            *number += 1;
            let name = numbered(base, *number);
            if !self.written.contains(&name) && self.claimed.insert(name.clone()) {
                return Ident::new(&name, Span::mixed_site());
            }
        }
    }
}
