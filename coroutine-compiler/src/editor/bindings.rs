//! Keeps a rename from deleting part of a pattern in a `co::block!`.
//!
//! To rename a local that is declared inside a macro call, rust-analyzer overwrites the source of the whole
//! binding, as in `ref mut name @ 1..=3`. So the binding is made to have no source but its name.

use proc_macro2::{Punct, Spacing, TokenStream, TokenTree};

use crate::prelude::*;
use crate::syntax::tokens::{is_punct, regroup};

pub fn narrow(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    for index in (0..tokens.len()).rev() {
        let (before, rest) = tokens.split_at_mut(index);
        match (&*before, rest) {
            (_, [TokenTree::Ident(mode), TokenTree::Ident(next), ..])
                if mode == "mut" || mode == "ref" =>
            {
                mode.set_span(next.span());
            }
            // Between the bars of a closure, another bar would end the parameters.
            ([.., bar, _], [at, ..]) if is_punct(at, '@') && is_punct(bar, '|') => {}
            ([.., TokenTree::Ident(name)], [at, pattern @ ..]) if is_punct(at, '@') => {
                if is_rest(pattern) {
                    for token in pattern[..2].iter_mut().chain([at]) {
                        token.set_span(name.span());
                    }
                } else {
                    // `name | pattern` gives each name the same type, and the pattern is no part of it.
                    *at = Punct::new('|', Spacing::Alone).into();
                }
            }
            // Another macro gets its tokens as they are.
            ([.., TokenTree::Ident(_), bang], _) if is_punct(bang, '!') => {}
            (_, [token, ..]) => {
                if let TokenTree::Group(group) = token {
                    *token = regroup(group, group.delimiter(), narrow(group.stream()));
                }
            }
            (_, []) => {}
        }
    }
    tokens.into_iter().collect()
}

/// Whether the pattern at the start is `..`.
fn is_rest(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [first, second, after @ ..]
        if is_punct(first, '.') && is_punct(second, '.') && after.first().is_none_or(|it| is_punct(it, ',')))
}
