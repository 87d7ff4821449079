//! Puts a known macro together again from its rewritten arguments.

use proc_macro2::{Span, TokenStream};
use syn::Expr;

use crate::site::{self, KnownMacro};
use crate::syntax;

pub(super) fn close_macro(known: &KnownMacro, mut inner: Expr) -> Expr {
    let arguments = site::arguments(&mut inner);
    let mut call = known.original.clone();
    let has_message = known.rest.clone().into_iter().nth(1).is_some();
    let is_unchanged = known
        .shown
        .as_ref()
        .is_some_and(|shown| *shown == code!(#(#arguments)*).to_string());
    if has_message || !is_unchanged {
        let prefixes = known.arguments.iter().map(|argument| &argument.prefix);
        let mut rest = known.rest.clone();
        // The message must show what the user wrote.
        if known.is("assert") && !has_message {
            let written = written_condition(&known.original);
            rest = code!(, "{}", __co::concat!("assertion failed: ", #written));
        }
        call.tokens = code!(#(#prefixes #arguments)* #rest);
    }
    let call = Expr::Macro(syn::ExprMacro {
        attrs: Vec::new(),
        mac: call,
    });
    // Anyone may define a `bail!` that goes on.
    if known.is("bail") {
        syntax::call(code!(__co::diverge), vec![call], Span::call_site())
    } else {
        call
    }
}

/// The source text if there is one, since `stringify!` spaces tokens that a macro has handled oddly.
fn written_condition(call: &syn::Macro) -> TokenStream {
    let text = call
        .delimiter
        .span()
        .join()
        .source_text()
        .filter(|text| !text.contains(['$', '\n']));
    let tokens = &call.tokens;
    match text
        .as_ref()
        .and_then(|text| text.get(1..text.len().checked_sub(1)?))
    {
        Some(text) => quote::ToTokens::into_token_stream(text.trim().trim_end_matches(',')),
        None => code!(__co::stringify!(#tokens)),
    }
}
