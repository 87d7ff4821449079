//! Finds the bodies of functions among tokens that need not parse.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::prelude::*;
use crate::syntax::tokens::{is_braces, is_punct, regroup};

/// What rust-analyzer passes in place of code that is missing or broken, even for a whole body. It puts
/// the code back wherever it finds this token in the expansion.
pub const PLACEHOLDER: &str = "__ra_fixup";

fn is_body(tokens: &[TokenTree], index: usize) -> bool {
    let is_block = |at: usize| {
        let is_placeholder = matches!(&tokens[at], TokenTree::Ident(it) if it == PLACEHOLDER);
        // Before these, it is a const argument.
        let ends_argument = |next: &TokenTree| is_punct(next, '>') || is_punct(next, ',');
        (is_braces(&tokens[at]) || is_placeholder) && !tokens.get(at + 1).is_some_and(ends_argument)
    };
    let starts_function = |at: usize| match &tokens[at..] {
        [TokenTree::Ident(word), TokenTree::Ident(_), ..] => word == "fn",
        _ => false,
    };
    let mut item = (0..index)
        .rev()
        .take_while(|&at| !is_block(at) && !is_punct(&tokens[at], ';'));
    is_block(index) && item.any(starts_function)
}

/// Gives each outermost function another body.
pub fn replace(
    tokens: TokenStream,
    with: &mut dyn FnMut(&TokenTree) -> TokenStream,
) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let replace = |(index, token): (usize, &TokenTree)| match token {
        _ if is_body(&tokens, index) => with(token),
        TokenTree::Group(group) if is_braces(token) => {
            regroup(group, Delimiter::Brace, replace(group.stream(), with)).into()
        }
        _ => token.clone().into(),
    };
    tokens.iter().enumerate().map(replace).collect()
}

/// Wraps each body in a macro call, so that the item round it parses whatever the body holds.
pub fn seal(tokens: TokenStream) -> TokenStream {
    replace(tokens, &mut |body| code!({ __sealed!(#body) }))
}

pub fn unseal(tokens: TokenStream) -> TokenStream {
    replace(tokens, &mut |body| {
        if let TokenTree::Group(braces) = body
            && let [TokenTree::Ident(name), _, TokenTree::Group(call)] =
                &Vec::from_iter(braces.stream())[..]
            && name == "__sealed"
        {
            return call.stream();
        }
        body.clone().into()
    })
}
