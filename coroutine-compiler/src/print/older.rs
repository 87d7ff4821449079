//! Writes what a loader needs for save formats 1 and 2, beyond their keys.
//!
//! Where they have a local [`Whole`], the loader reads that, and then moves the fields as the body has done.
//! The loader is generic, and cannot name a field. So it hands the values to the closure of the defaults,
//! which stands beside the transition and shares its types:
//!
//! ```text
//! let mut root = whole.take();
//! if the method consumes { *part0 = Some(root.parcel); refill root.parcel }
//! if the state has the local { *whole = Some(root) }
//! ```

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::Ident;

use super::Printer;
use super::questions::{projected, route};
use crate::analyse::Form;
use crate::ids::LocalId;
use crate::plan::older::{self, Whole};
use crate::plan::{Field, SlotPath, Variant};
use crate::prelude::*;

impl Printer<'_> {
    /// What reads the cell from an older save, if that has its value inside another.
    pub(super) fn unwrapped(
        &self,
        local: Option<LocalId>,
        cell: &TokenStream,
        form: &TokenStream,
    ) -> Option<TokenStream> {
        match local? {
            local if older::is_wrapped(local, self.tables) => {
                Some(code!(locals.wrapped(&mut #cell, #form);))
            }
            local if older::is_paired(local, self.tables) => {
                Some(code!(locals.paired(&mut #cell, #form);))
            }
            _ => None,
        }
    }

    /// Each with the number of its arm among the defaults, which go by the numbers of the locals.
    fn wholes(&self) -> impl Iterator<Item = (usize, &Whole)> {
        (self.tables.locals.values().len()..).zip(&self.machine.decisions.wholes)
    }

    pub(super) fn whole(&self, state: &Variant, field: &Field) -> Option<(usize, &Whole)> {
        (self.wholes()).find(|(_, it)| it.cut == state.cut && Some(it.local) == field.local())
    }

    /// Goes before the visit of the field.
    pub(super) fn read_whole(&self, state: &Variant, field: &Field) -> Option<TokenStream> {
        let (number, whole) = self.whole(state, field)?;
        let cell = |local| match state.fields.iter().find(|it| it.local() == Some(local)) {
            Some(field) if !field.is_in_slot => self.variable(field).into_token_stream(),
            _ => self.slot(SlotPath {
                local,
                is_guarded: false,
            }),
        };
        let root = cell(whole.local);
        let unwrap = self.unwrapped(Some(whole.local), &root, &code!(__co::Form::Used));
        let mut parts = Vec::new();
        for (index, &(early, _)) in whole.parts.iter().enumerate() {
            let (cell, index) = (cell(early), Literal::usize_unsuffixed(index + 1));
            parts.push(code!(#cell => #index));
        }
        Some(
            code!(__co::read_whole!(locals, { #unwrap }, defaults, #number, #root => 0, #(#parts),*);),
        )
    }

    /// The variables of the transition that the arm for `whole` needs: types, and then decisions.
    fn shared(&self, whole: &Whole) -> (Vec<TokenStream>, Vec<Ident>) {
        let (variables, decisions) = (&self.machine.variables, &self.machine.decisions);
        let (mut types, mut choices) = (vec![self.type_of(whole.local)], Vec::new());
        choices.extend(variables[whole.local].is_there.clone());
        for (early, moved) in &whole.parts {
            let decision = &variables[*early].decisions[0];
            types.push(code!(__co::contents(&(#decision.empty)())));
            choices.push(route(decisions.early_moves[early]));
            choices.extend(decisions.refills.get(moved).copied().map(route));
        }
        (types, choices)
    }

    /// This goes before the transition.
    pub(super) fn declare_shared_types(&self) -> TokenStream {
        let mut names = Vec::new();
        for (number, whole) in self.wholes() {
            let (types, choices) = self.shared(whole);
            names.extend(shared_types(number, types.len() + choices.len()));
        }
        code!(#(let #names = __co::Type::NEW;)*)
    }

    /// This goes among its decisions.
    pub(super) fn tie_shared_types(&self) -> Vec<TokenStream> {
        let mut ties = Vec::new();
        for (number, whole) in self.wholes() {
            let (types, choices) = self.shared(whole);
            let names = shared_types(number, types.len() + choices.len());
            let (of_types, of_choices) = names.split_at(types.len());
            ties.push(code!(#(#of_types.is(#types.borrowed());)* #(#of_choices.is(&#choices);)*));
        }
        ties
    }

    /// The arms for the closure of the defaults.
    pub(super) fn splits(&self) -> Vec<TokenStream> {
        let (decisions, mut arms) = (&self.machine.decisions, Vec::new());
        for (number, whole) in self.wholes() {
            let (types, choices) = self.shared(whole);
            let names = shared_types(number, types.len() + choices.len());
            let (of_types, of_choices) = names.split_at(types.len());
            let mut moves = Vec::new();
            for (index, (early, moved)) in whole.parts.iter().enumerate() {
                let index = Literal::usize_unsuffixed(index + 1);
                let field = projected(code!(root), &self.analysis.graph.moves[*moved].place);
                let consumes = route(decisions.early_moves[early]);
                moves.push(code!(__co::either!(#consumes, values.#index = __co::Some(__co::chosen!(#consumes, #field)), ());));
                if let Some(refills) = decisions.refills.get(moved).copied().map(route) {
                    moves.push(code!(__co::refill!(#refills, #field);));
                }
            }
            let mut rest = code!(values.0 = __co::Some(root));
            if whole.form == Form::Optional {
                let is_there = &self.machine.variables[whole.local].is_there;
                rest = code!(__co::either!(#is_there, #rest, ()));
            }
            arms.push(code!(#number => {
                #(let #choices = #of_choices.decision();)*
                let __co::Some(values) = __co::Type::of(&(#(#of_types.empty(),)*)).downcast(slot) else { return };
                let __co::Some(mut root) = values.0.take() else { return };
                #(#moves)*
                #rest;
            }));
        }
        arms
    }
}

fn shared_types(number: usize, count: usize) -> Vec<Ident> {
    let name = |index| format_ident!("whole{number}_type{index}", span = Span::mixed_site());
    (0..count).map(name).collect()
}
