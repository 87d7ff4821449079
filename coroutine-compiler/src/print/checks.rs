//! Checks each saved local against the derived traits, so that an error can point to it.

use proc_macro2::{Span, TokenStream};

use super::Printer;
use super::enums::generics;
use crate::collections::Set;
use crate::plan::Field;
use crate::prelude::*;
use crate::syntax;

impl Printer<'_> {
    /// Each field or slot of the states, with the first yield that saves it.
    pub(super) fn first_saves(&self) -> Vec<(&Field, Span)> {
        let (mut seen, mut saves) = (Set::default(), Vec::new());
        let mut is_slot_seen = self.tables.locals.table(false);
        for state in self.machine.states() {
            for field in &state.fields {
                let is_new = match field.local().filter(|_| field.is_in_slot) {
                    Some(local) => !std::mem::replace(&mut is_slot_seen[local], true),
                    None => seen.insert(field.content),
                };
                saves.extend(is_new.then_some((field, self.lowered.cuts[state.cut].span)));
            }
        }
        saves
    }

    /// Passes `checked` through a check that the type `ty` has a trait. An error points to the local,
    /// and to the yield.
    pub(super) fn check(
        &self,
        (field, at): (&Field, Span),
        ty: &TokenStream,
        question: &str,
    ) -> TokenStream {
        let (question, local) = (
            syn::Ident::new(question, syntax::generated(at)),
            field.span(self.tables),
        );
        let proof = code!(local => proof);
        code! { at =>
            let proof = __co::after(&checked, __co::ask!(#question, #ty));
            let checked = __co::#question::require(checked, #ty, #proof);
        }
    }

    /// serde forgets that a `RangeInclusive` is exhausted, which only a mutable one can be.
    pub(super) fn check_range(
        &self,
        save: (&Field, Span),
        ty: &TokenStream,
    ) -> Option<TokenStream> {
        let is_mutable = save
            .0
            .local()
            .is_some_and(|local| self.tables.locals[local].mutable);
        (is_mutable && save.0.is_used && self.header.options.derives.uses_serde())
            .then(|| self.check(save, ty, "is_faithful"))
    }

    pub(super) fn has_checks(&self) -> bool {
        let options = &self.header.options;
        options.name.is_none()
            && options.derives.checks().next().is_some()
            && self.machine.states().any(|state| !state.fields.is_empty())
    }

    /// The checks of an inferred machine. They never run, and one that fails makes the machine's type
    /// unknown, which silences the later error that would spell it out.
    pub(super) fn checks(&self) -> Option<TokenStream> {
        if !self.has_checks() {
            return None;
        }
        let (derives, saves) = (&self.header.options.derives, self.first_saves());
        let traits: Vec<_> = derives.checks().map(|(check, _)| check).collect();
        let (mut checks, mut numbers) = (Vec::new(), (0..).map(syn::Index::from));
        for save @ (field, _) in saves {
            let number = (!field.is_in_slot).then(|| numbers.next());
            // A cell that may have no room is checked where that is decided.
            let slot = field.local().and_then(|it| self.machine.slots.of(it));
            checks.push(match slot.filter(|_| field.is_in_slot) {
                Some(slot) if slot.holds_value => {
                    let slot = self.slot_of(slot.local);
                    code!(let saved = __co::contents(&#slot);)
                }
                None if !field.is_cell() => code!(let saved = __co::Type::of(&fields.#number);),
                _ => continue,
            });
            checks.extend(
                traits
                    .iter()
                    .map(|question| self.check(save, &code!(saved), question)),
            );
            checks.extend(self.check_range(save, &code!(saved)));
        }
        let fields = self.state_fields();
        let parameters = self.parameters_of(&fields);
        let (generics, ty) = (
            generics(&parameters),
            self.state_type(&|parameter| code!(#parameter)),
        );
        let (slots, sharing) = (&self.machine.slots.name, self.find_sharing());
        let accepted = match self.has_reports() {
            true => code!(refusals.value()),
            false => code!(__co::Present),
        };
        Some(code! {
            let outcome = __co::Type::NEW;
            __co::types_only! {
                fn fields #generics (_: #ty) -> (#(#parameters,)*) { __co::never() }
                let (state, #slots) = types.value();
                let (fields, checked) = (fields(state), #accepted);
                #(#checks)*
                outcome.is(&checked);
                #sharing
            }
            let machine = __co::Proven::pass(outcome, machine);
        })
    }
}
