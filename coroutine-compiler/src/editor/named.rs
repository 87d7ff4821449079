//! The enum of `name =`, which callers need to see, without a second copy of the body.

use proc_macro2::{Span, TokenStream, TokenTree};

use super::{bodies, suspensions};
use crate::collections::Map;
use crate::parse::Owner;
use crate::prelude::*;
use crate::syntax::{self, tokens};
use crate::{Expansion, compile};

/// The enum and its impls with no code in them. A field is cut loose from the local that it is named
/// after, or the editor would take the local's name for both.
pub fn outline(items: TokenStream) -> TokenStream {
    let items = bodies::replace(items, &mut |_| code!({ loop {} }));
    tokens::map_leaves(items, &|token, _| {
        let mut token = token.clone();
        let is_local = matches!(&token, TokenTree::Ident(name) if !syntax::is_capitalised(name) && name != "$crate");
        token.set_span(Span::call_site());
        is_local.then(|| token.into())
    })
}

/// The items for a body that does not compile: those of one that only passes through its named states.
pub fn guess(options: TokenStream, item: TokenStream, owner: Option<&Owner>) -> TokenStream {
    let item = bodies::replace(item, &mut |body| {
        let mut states = Map::default();
        suspensions::each_state(code!(#body), &mut |it| {
            drop(states.insert(it.to_string(), it))
        });
        let states = states.values();
        code!({ #(yield_!(state = #states);)* loop {} })
    });
    let mut findings = Expansion::default();
    let items = compile::function(options, item, owner, &mut findings).siblings;
    match findings.diagnostics.is_empty() {
        true => items,
        false => code!(),
    }
}
