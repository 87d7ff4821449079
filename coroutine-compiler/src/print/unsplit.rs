//! Writes a coroutine for an editor: with the signature that callers get, round a body that is left whole.
//!
//! ```text
//! fn count(limit: u32) -> Coroutine<impl Instruction<World, Yield = u32, Output = bool>> {
//!     let cx: &mut World = any();
//!     let _ = || -> bool { .. };
//!     never()
//! }
//! ```
//!
//! It declares no name of its own, not even `__co`, since the editor would offer it.

use proc_macro2::TokenStream;
use syn::{FnArg, Ident, PatType};

use super::named_type::Named;
use super::signature::in_body;
use crate::parse::{Header, YIELDS};

pub fn unsplit(header: &Header<'_>, body: &TokenStream) -> TokenStream {
    let is_context = |input: &&FnArg| matches!(input, FnArg::Typed(it) if it.attrs.iter().any(|it| it.path().is_ident("context")));
    let (contexts, written): (Vec<_>, Vec<_>) =
        (header.function.signature.inputs.iter()).partition(is_context);
    let named = (header.options.name.as_ref()).and_then(|name| Named::new(header, name).ok());
    let mut signature = match named {
        Some(named) => named.signature,
        None => header.rewritten(header.wrapper(&[]).0),
    };
    for (input, written) in signature.inputs.iter_mut().zip(written) {
        match (input, written) {
            (FnArg::Receiver(input), FnArg::Receiver(written)) => {
                input.mutability = written.mutability;
            }
            (FnArg::Typed(input), FnArg::Typed(written)) => {
                (input.attrs, input.pat) = (own_attributes(written), written.pat.clone());
            }
            _ => {}
        }
    }
    let (runtime, private) = (header.options.runtime(), header.private());
    let contexts = contexts.into_iter().filter_map(|input| match input {
        FnArg::Typed(typed @ PatType { pat, ty, .. }) => {
            let attrs = own_attributes(typed);
            Some(code!(#(#attrs)* let #pat: #ty = #private::any();))
        }
        FnArg::Receiver(_) => None,
    });
    // Under rustc these need no import.
    let macros = YIELDS.map(|name| quote::format_ident!("{name}"));
    let output = in_body(header.output_type());
    let code = code! {
        #(#contexts)*
        let _ = || -> #output #body;
        use #runtime::{#(#macros),*};
        #private::never()
    };
    header.function(&signature, &code)
}

/// Those that mean something to Rust.
fn own_attributes(parameter: &PatType) -> Vec<syn::Attribute> {
    let is_ours = |attr: &syn::Attribute| {
        ["context", "saved"]
            .iter()
            .any(|it| attr.path().is_ident(it))
    };
    let attrs = parameter.attrs.iter();
    attrs.filter(|attr| !is_ours(attr)).cloned().collect()
}

impl Header<'_> {
    /// An expression with the type of the suspension `name!(value)`.
    pub fn unsplit_yield(&self, name: &Ident, value: &TokenStream) -> TokenStream {
        let (private, yields, turn) = (self.private(), self.yield_type_in_body(), self.turn_type());
        let answers = self.options.answers.as_ref();
        if name == "yield_" {
            let answer = answers.map_or_else(|| code!(()), |ty| code!(#ty));
            let convert =
                (self.options.yields.is_none()).then(|| code!(#private::IntoWait::into_wait));
            code!(#private::answer_to::<#yields, #answer>(#convert(#value)))
        } else if name != "yield_from" {
            code!(#private::answer_to::<#private::bool, ()>(#value))
        } else if answers.is_some() {
            let child = code!(#private::start_adapted::<#turn, _, _>(#value, #private::any()));
            code!(#private::output_of::<#turn, #yields, _>(#child))
        } else {
            code!(#private::output_of::<#turn, #yields, _>(#value))
        }
    }

    /// An expression with the type of `co::block! { body }`.
    pub fn unsplit_block(&self, body: &TokenStream) -> TokenStream {
        let (private, yields) = (self.private(), self.yield_type_in_body());
        let (_, wrap) = self.wrapper(&[]);
        let fails = (!self.has_turn()).then(|| code!(::<_, false>));
        code!(#wrap #fails(#private::Stub::<#yields, _>::ending_as(move || { #body })))
    }
}
