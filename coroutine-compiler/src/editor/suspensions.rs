//! Gives `yield_!`, its kin and `co::block!` a meaning in a body that is not split.
//!
//! The runtime's macros come here with their arguments, and go on to a macro that the function has defined,
//! which knows its types:
//!
//! ```text
//! yield_!(n, state = Counted)  ->  __only_in_a_coroutine!(yield_ (n))  ->  answer_to::<u32, ()>((n))
//! ```

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::bindings;
use crate::parse::YIELDS;
use crate::prelude::*;
use crate::syntax::tokens;

/// Expands a call of one of the runtime's macros, given as `name arguments..`.
#[must_use]
pub fn suspension(call: TokenStream) -> TokenStream {
    let mut call = bindings::narrow(call).into_iter();
    let (name, arguments): (_, TokenStream) = (call.next(), call.collect());
    if matches!(&name, Some(TokenTree::Ident(name)) if name == "block") {
        return code!(__only_in_a_coroutine!(block { #arguments }));
    }
    let Arguments {
        value, child_type, ..
    } = Arguments::split(arguments);
    let call = code!(__only_in_a_coroutine!(#name (#value)));
    match child_type {
        Some(ty) => code!({ let _: #ty; #call }),
        None => call,
    }
}

/// Visits each `state = Name` of the suspensions in `tokens`.
pub fn each_state(tokens: TokenStream, visit: &mut dyn FnMut(Ident)) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        if let [.., TokenTree::Ident(name), bang] = &tokens[..index]
            && tokens::is_punct(bang, '!')
            && YIELDS.iter().any(|it| name == it)
            && let Some(Ok(state)) = Arguments::split(group.stream()).state.map(syn::parse2)
        {
            visit(state);
        }
        each_state(group.stream(), visit);
    }
}

/// The arguments `value, state = Name, type = Child`, none of which need parse.
#[derive(Default)]
struct Arguments {
    value: TokenStream,
    state: Option<TokenStream>,
    child_type: Option<TokenStream>,
}

impl Arguments {
    fn split(arguments: TokenStream) -> Self {
        let tokens: Vec<_> = arguments.into_iter().collect();
        let mut this = Self::default();
        let mut part = &mut this.value;
        // A comma before anything but a key is inside a part, as in `pair::<A, B>()`.
        let pieces = tokens.split_inclusive(|it| tokens::is_punct(it, ','));
        let mut comma = None;
        for mut piece in pieces {
            if let [TokenTree::Ident(key), equals, rest @ ..] = piece
                && (key == "state" || key == "type")
                && tokens::is_punct(equals, '=')
                && !rest.first().is_some_and(|it| tokens::is_punct(it, '='))
            {
                part = match key == "state" {
                    true => this.state.insert(code!()),
                    false => this.child_type.insert(code!()),
                };
                (piece, comma) = (rest, None);
            }
            part.extend(comma.take());
            if let [rest @ .., last] = piece
                && tokens::is_punct(last, ',')
            {
                (piece, comma) = (rest, Some(last.clone()));
            }
            part.extend(piece.iter().cloned());
        }
        this
    }
}
