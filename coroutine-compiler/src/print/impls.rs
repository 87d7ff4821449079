//! Writes the traits that every state enum has: `States`, which tells the current state, and `Parent`, which
//! reaches its child. The runtime builds all of `Instruction` from those two.

use proc_macro2::{Literal, TokenStream};

use super::Printer;
use crate::prelude::*;

/// Writes the header of an `impl` of a trait for the state enum. If the trait goes through the saved
/// values, it gets the bound that each must meet, and is given the type of the slots.
pub type ImplFor<'a> = &'a dyn Fn(TokenStream, Option<Bound>) -> TokenStream;

pub struct Bound {
    /// For a type parameter of a named enum.
    pub named: TokenStream,
    /// For the inferred type of a field.
    pub value: TokenStream,
    /// For the associated types of a cell.
    pub cell: TokenStream,
}

impl Bound {
    fn new(bound: TokenStream, in_cell: TokenStream) -> Self {
        Self {
            cell: code!(#in_cell: #bound),
            value: bound.clone(),
            named: bound,
        }
    }

    pub fn shown() -> Self {
        Self::new(code!(__co::Debug), code!(Shown))
    }

    pub fn saved() -> Self {
        Self::new(code!(__co::Serialize), code!(Stored))
    }

    /// An inferred machine gets its defaults as `Any`.
    pub fn loaded() -> Self {
        let Self { named, value, cell } = Self::new(code!(__co::DeserializeOwned), code!(Stored));
        Self {
            named,
            value: code!(#value + 'static),
            cell: code!(#cell, Value: 'static),
        }
    }
}

impl Printer<'_> {
    pub(super) fn states_impl(&self, impl_for: ImplFor<'_>) -> TokenStream {
        let (header, layout) = (impl_for(code!(__co::States), None), self.layout());
        let patterns = self.machine.states().map(|state| {
            let (name, fields) = (&state.name, self.fields(state, &mut |_| None));
            code!(Self::#name #fields)
        });
        let patterns = patterns.chain([code!(Self::Done), code!(_)]);
        let numbers = (0..).map(Literal::usize_unsuffixed);
        let parents: Vec<_> = self.machine.parents().map(|state| &state.name).collect();
        let has_child = (!parents.is_empty()).then(|| {
            code! {
                #[inline]
                fn has_child(&self) -> __co::bool {
                    ::core::matches!(self, #(Self::#parents { .. })|*)
                }
            }
        });
        code! {
            #header {
                const LAYOUT: &'static __co::Layout = #layout;

                #[inline]
                fn ended(is_done: __co::bool) -> Self {
                    if is_done { Self::Done } else { Self::Panicked }
                }

                #[inline]
                fn index(&self) -> __co::usize {
                    match self { #(#patterns => #numbers,)* }
                }

                #has_child
            }
        }
    }

    /// The methods of `Parent`.
    pub(super) fn parent_methods(&self, context: &TokenStream) -> TokenStream {
        let pattern = |state: &crate::plan::Variant| {
            let mut child =
                |field: &crate::plan::Field| field.local().is_none().then(|| code!(child));
            let (name, fields) = (&state.name, self.fields(state, &mut child));
            code!(Self::#name #fields)
        };
        let patterns: Vec<_> = self.machine.parents().map(pattern).collect();
        if patterns.is_empty() {
            return code!();
        }
        let options = &self.header.options;
        // Only a scheduler pauses or terminates.
        let forward = options.answers.is_none().then(|| {
            code! {
                fn forward(&mut self, hook: __co::Hook, cx: &mut #context) {
                    match self { #(#patterns => hook.call(child, cx),)* _ => {} }
                }
            }
        });
        // Only here can a child be something other than an instruction.
        if options.name.is_some() && options.answers.is_some() {
            return code! {
                fn inspect_child(&self, visit: &mut dyn __co::FnMut(__co::Location)) {
                    match self { #(#patterns => __co::Child::<#context, _>::report(child, visit),)* _ => {} }
                }
            };
        }
        code! {
            #forward

            fn show_child(&self, viewer: impl __co::Viewer<#context>) {
                match self { #(#patterns => viewer.view(child),)* _ => {} }
            }
        }
    }
}
