//! Checks each saved local against the derived traits, so that an error can point to it.

use proc_macro2::TokenStream;

use super::states::{Content, Field, Variant};
use super::{Emitter, impls};
use crate::syntax;

impl Emitter<'_> {
    /// The derived traits, as questions for the runtime's `ask!`.
    fn required_traits(&self) -> Vec<&'static str> {
        let derives = &self.header.options.derives;
        let traits = [
            (derives.clone, "is_clone"),
            (derives.debug, "is_debug"),
            (derives.send, "is_send"),
            (derives.serialize, "is_serialize"),
            (derives.deserialize, "is_deserialize"),
        ];
        traits
            .into_iter()
            .filter_map(|(derived, question)| derived.and(Some(question)))
            .collect()
    }

    /// Passes `machine` through a check that the type `ty` of a field has a trait. An error points
    /// to the local, and to the first yield that saves it.
    pub(super) fn check(&self, field: &Field, ty: &TokenStream, question: &str) -> TokenStream {
        let saves = |state: &&Variant| {
            state
                .fields
                .iter()
                .any(|other| other.content == field.content)
        };
        let at = self.states.states().find(saves).map_or_else(
            || self.span_of(field),
            |state| self.graph.cuts[state.cut].span,
        );
        let (question, local) = (
            syn::Ident::new(question, syntax::generated(at)),
            self.span_of(field),
        );
        let proof = code!(local => proof);
        code! { at =>
            let proof = __co::ask!(#question, #ty);
            let machine = __co::#question::require(machine, #ty, #proof);
        }
    }

    pub(super) fn checks(&self) -> TokenStream {
        let (traits, fields) = (self.required_traits(), self.saved_fields());
        if traits.is_empty() || fields.is_empty() {
            return code!();
        }
        let parameters = self.states.parameters_of(fields.iter().copied());
        let mut code = code! {
            fn types<#(#parameters),*>(_: __co::Type<__State<#(#parameters),*>>)
                -> (#(__co::Type<#parameters>,)*)
            {
                (#(__co::Type::<#parameters>::new(),)*)
            }
        };
        code = code!(let types = { #code types(states) };);
        for (index, field) in fields.into_iter().enumerate() {
            let index = syn::Index::from(index);
            let ty = if impls::is_cell(field) {
                code!(__co::contents(types.#index))
            } else {
                code!(types.#index)
            };
            code.extend(
                traits
                    .iter()
                    .map(|question| self.check(field, &ty, question)),
            );
            code.extend(self.check_range(field, &ty));
        }
        code
    }

    /// serde forgets that a `RangeInclusive` is exhausted, which only a mutable one can be.
    pub(super) fn check_range(&self, field: &Field, ty: &TokenStream) -> Option<TokenStream> {
        let is_mutable =
            matches!(field.content, Content::Local(local, _) if self.graph.locals[local].mutable);
        (is_mutable && field.is_used && self.header.options.derives.uses_serde())
            .then(|| self.check(field, ty, "is_faithful"))
    }
}
