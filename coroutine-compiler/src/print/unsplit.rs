//! Writes a coroutine for an editor: with the signature that callers get, round a body that is left whole.
//!
//! ```text
//! fn count(limit: u32) -> Coroutine<impl Instruction<World, Yield = u32, Output = bool>> {
//!     macro_rules! __only_in_a_coroutine { .. }
//!     let cx: &mut World = any();
//!     let _ = || -> bool { .. };
//!     never()
//! }
//! ```
//!
//! It declares no other name, not even `__co`, since the editor would offer it.

use proc_macro2::{TokenStream, TokenTree};
use syn::{FnArg, PatType};

use super::named_type::Named;
use crate::parse::in_body;
use crate::parse::{Header, YIELDS};
use crate::prelude::*;

pub fn unsplit(header: &Header<'_>, body: &TokenTree) -> TokenStream {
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
    let (suspensions, output) = (suspensions(header), in_body(header.output_type()));
    let code = code! {
        #suspensions
        #(#contexts)*
        // rust-analyzer misses what a closure in a closure changes.
        #[allow(unused_mut)]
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

/// The macro that turns each suspension, and each `co::block!`, into an expression of its type.
fn suspensions(header: &Header<'_>) -> TokenStream {
    let (private, yields, input) = (
        header.private(),
        header.yield_type_in_body(),
        header.input_type(),
    );
    let (answer, child) = match &header.options.answers {
        Some(answer) => (
            code!(#answer),
            code!(#private::start_adapted::<#input, _, _>($value, #private::any())),
        ),
        None => (code!(()), code!($value)),
    };
    let convert = (header.options.yields.is_none()).then(|| code!(#private::IntoWait::into_wait));
    let (_, wrap) = header.wrapper(&[]);
    let fails = (!header.has_input()).then(|| code!(::<_, false>));
    code! {
        macro_rules! __only_in_a_coroutine {
            (yield_ $value:tt) => { #private::answer_to::<#yields, #answer>(#convert($value)) };
            (yield_from $value:tt) => { #private::output_of::<#input, #yields, _>(#child) };
            (block $body:tt) => { #wrap #fails(#private::Stub::<#yields, _>::ending_as(|| $body)) };
            ($wait:ident $test:tt) => { #private::answer_to::<#private::bool, ()>($test) };
        }
    }
}
