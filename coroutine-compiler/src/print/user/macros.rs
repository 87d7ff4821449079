//! Puts a known macro together again from its operands.

use proc_macro2::TokenStream;

use super::Writer;
use crate::prelude::*;
use crate::tree::{Expr, KnownMacro, Operator};

impl Writer<'_> {
    pub(super) fn known_macro(
        &mut self,
        operator: &Operator,
        known: &KnownMacro,
        operands: &[Expr],
    ) -> TokenStream {
        let changes = self.changes;
        let operands = self.operands(operator, operands);
        let is_as_written = !known.is_lowered && self.changes == changes;
        let has_message = known.rest.clone().into_iter().nth(1).is_some();
        let mut call = known.original.clone();
        // These two show their arguments to the user, who must see what was written.
        if !((known.is("assert") || known.is("dbg")) && is_as_written && !has_message) {
            let prefixes = known.arguments.iter().map(|argument| &argument.prefix);
            let mut rest = known.rest.clone();
            if known.is("assert") && !has_message {
                let written = written_condition(&known.original);
                rest = code!(, "{}", __co::concat!("assertion failed: ", #written));
            }
            call.tokens = code!(#(#prefixes #operands)* #rest);
        }
        // Anyone may define a `bail!` or a `todo!` that goes on.
        if known.diverges {
            let call = crate::print::quiet::may_finish(&code!(#call));
            code!(__co::diverge(#call))
        } else {
            code!(#call)
        }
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
