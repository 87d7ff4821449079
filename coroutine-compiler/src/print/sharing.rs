//! Finds the saved locals whose clones share something that can change, which a snapshot must refuse.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::Printer;
use crate::plan::{Field, SlotPath};
use crate::prelude::*;

impl Printer<'_> {
    pub(super) fn looks_for_sharing(&self) -> bool {
        self.header.options.derives.clone.is_some()
            && self
                .first_saves()
                .iter()
                .any(|(field, _)| field.local().is_some())
    }

    /// Statements that leave in `shared` the list of those types that may share.
    fn list_sharers(&self, question: &TokenStream, types: Vec<TokenStream>) -> TokenStream {
        let judge = self
            .is_generic()
            .then(|| code!(__co::ask!(is_unpin, saved),));
        let asks = types.iter().map(|ty| {
            code!(let saved = #ty; let shared = __co::ask!(#question, saved).after(shared, (#judge));)
        });
        code!(let shared = __co::Unshared; #(#asks)*)
    }

    /// For an inferred machine. It goes where the checks have `fields` and the slots, and like them leaves out
    /// the cells, whose types are not known by then.
    pub(super) fn find_sharing(&self) -> Option<TokenStream> {
        let (saves, mut numbers) = (self.first_saves(), (0..).map(syn::Index::from));
        let types = saves.iter().filter_map(|(field, _)| {
            let number = (!field.is_in_slot).then(|| numbers.next());
            let (local, is_guarded) = (field.local()?, false);
            match number {
                Some(number) => (!field.is_cell()).then(|| code!(__co::Type::of(&fields.#number))),
                None => self.machine.slots.of(local)?.holds_value.then(|| {
                    let slot = self.slot(SlotPath { local, is_guarded });
                    code!(__co::contents(&#slot))
                }),
            }
        });
        self.looks_for_sharing().then(|| {
            let list = self.list_sharers(&code!(shares), types.collect());
            code!(#list sharing.is(&shared);)
        })
    }

    /// The `Clone` of a named enum, if a derived one will not do.
    pub(super) fn named_clone(
        &self,
        header: &TokenStream,
        type_of: &dyn Fn(&Field) -> TokenStream,
    ) -> Option<TokenStream> {
        let saves = self.first_saves();
        let types = saves.iter().filter(|(field, _)| field.local().is_some());
        let types = types
            .map(|(field, _)| type_of(field))
            .map(|ty| code!(__co::Type::<#ty>::NEW));
        let questions = (self.looks_for_sharing())
            .then(|| self.list_sharers(&code!(shares_as_written), types.collect()))?;
        let arms = self.machine.states().map(|state| {
            let pattern = self.fields(state, &mut |field| {
                Some(self.variable(field).into_token_stream())
            });
            let copy = self.fields(state, &mut |field| {
                let (variable, at) = (self.variable(field), field.span(self.tables));
                Some(code!(at => __co::Clone::clone(#variable)))
            });
            let name = &state.name;
            code!(Self::#name #pattern => Self::#name #copy,)
        });
        Some(code!(#[automatically_derived] #header {
            fn clone(&self) -> Self {
                #questions
                __co::Sharers::note_in(&shared);
                match self { #(#arms)* Self::Done => Self::Done, Self::Panicked => Self::Panicked }
            }
        }))
    }
}
