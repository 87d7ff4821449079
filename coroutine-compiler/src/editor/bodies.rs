//! Finds the bodies of functions among tokens that need not parse.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::syntax::tokens::{is_braces, is_punct, regroup};

/// Whether the token at `index` is the body of a function.
pub fn is_body(tokens: &[TokenTree], index: usize) -> bool {
    let is_block = |at: usize| {
        // Before these, braces are a const argument.
        let ends_argument = |next: &TokenTree| is_punct(next, '>') || is_punct(next, ',');
        is_braces(&tokens[at]) && !tokens.get(at + 1).is_some_and(ends_argument)
    };
    let mut item = (0..index)
        .rev()
        .take_while(|&at| !is_block(at) && !is_punct(&tokens[at], ';'));
    is_block(index)
        && item.any(
            |at| matches!(&tokens[at..], [TokenTree::Ident(word), TokenTree::Ident(_), ..] if word == "fn"),
        )
}

/// Gives each outermost function other statements.
pub fn replace(tokens: TokenStream, with: &dyn Fn(&Group) -> TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let replace = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Group(body) if is_body(&tokens, index) => {
            regroup(body, Delimiter::Brace, with(body))
        }
        TokenTree::Group(group) if is_braces(token) => {
            regroup(group, Delimiter::Brace, replace(group.stream(), with))
        }
        _ => token.clone(),
    };
    tokens.iter().enumerate().map(replace).collect()
}

/// Wraps each body in a macro call, so that the item round it parses whatever the body holds.
pub fn seal(tokens: TokenStream) -> TokenStream {
    replace(tokens, &|body| code!(__sealed!(#body)))
}

pub fn unseal(tokens: TokenStream) -> TokenStream {
    replace(tokens, &|body| {
        match &Vec::from_iter(body.stream())[..] {
            [TokenTree::Ident(name), _, TokenTree::Group(call)] if name == "__sealed" => {
                match call.stream().into_iter().next() {
                    Some(TokenTree::Group(original)) => original.stream(),
                    _ => body.stream(),
                }
            }
            _ => body.stream(),
        }
    })
}
