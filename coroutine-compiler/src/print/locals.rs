//! Writes the impls that go through the saved locals of a state: to show, save or load them.
//!
//! Each hands the locals in order to an object of the runtime, which finds their names in the layout
//! and knows the format.

use proc_macro2::{Literal, TokenStream};
use quote::ToTokens;
use syn::Ident;

use super::impls::{Bound, ImplFor};
use super::layout::range;
use super::{Printer, numbered};
use crate::analyse::Form;
use crate::ids::LocalId;
use crate::parse::HAS_SERDE;
use crate::plan::{Content, Field, SavePolicy, Variant, older};
use crate::prelude::*;
use crate::syntax;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Shows,
    Saves,
    Loads,
}

impl Printer<'_> {
    /// The variable that has a field of the enum in these impls.
    pub(super) fn variable(&self, field: &Field) -> Ident {
        let name = syntax::spelling(self.parameters.of(field));
        let variable = quote::format_ident!(
            "{}",
            snake_case(&name),
            span = proc_macro2::Span::mixed_site()
        );
        syntax::located(&variable, field.span(self.tables))
    }

    fn form(&self, field: &Field) -> TokenStream {
        let Content::Local(id, form) = field.content else {
            return code!(__co::Form::Child);
        };
        match form {
            Form::Optional if self.analysis.routes.of(id, self.tables).is_none() => {
                code!(__co::Form::Borrowed)
            }
            Form::Optional if older::operand(id, self.tables).is_some() => {
                code!(__co::Form::Early)
            }
            _ if field.is_used => code!(__co::Form::Used),
            // It is there for a child, if that is lent it.
            Form::Held if !self.analysis.graph.locals[id].may_drop() => code!(__co::Form::Flag),
            Form::Flag if self.tables.locals[id].is_generated() => code!(__co::Form::Temporary),
            Form::Flag if !field.is_sure || older::may_have_dropped(id, self.analysis) => {
                code!(__co::Form::Flag)
            }
            _ => code!(__co::Form::Held),
        }
    }

    /// Hands each local of the state to `locals`.
    fn visit(&self, state: &Variant, visit: Visit) -> TokenStream {
        let is_loaded = visit == Visit::Loads;
        let borrow = is_loaded.then(|| code!(&mut));
        let position = |field: &Field| {
            field
                .local()
                .filter(|_| field.is_in_slot)
                .and_then(|local| self.machine.slots.position(local))
        };
        let is_next = |first: &Field, second: &Field| {
            position(first).is_some_and(|first| position(second) == Some(first + 1))
                && !(is_loaded && self.whole(state, second).is_some())
                && (first.form(), first.is_used) == (second.form(), second.is_used)
                && (matches!(first.form(), Some(Form::Value | Form::Held))
                    || self.form(first).to_string() == self.form(second).to_string())
        };
        let calls = state.fields.chunk_by(is_next).map(|run| {
            let (field, form, at) = (&run[0], self.form(&run[0]), run[0].span(self.tables));
            let whole = is_loaded.then(|| self.read_whole(state, field));
            if let Some(first) = position(field) {
                let (all, numbers) = (&self.machine.slots.name, range(&(first..first + run.len())));
                return code!(#whole in_slots(locals, #all, #numbers, #form););
            }
            let cell = self.variable(field).into_token_stream();
            if let (Content::Child(point), true) = (field.content, is_loaded) {
                if self.tables.points[point].restarts.is_some() {
                    return code!(locals.abandoned(&mut #cell););
                } else if self.restart_of(state).is_some() {
                    return code!(at => locals.child_or_restart(&mut #cell););
                }
            }
            let (prelude, form) = self.or_default(field.local().filter(|_| is_loaded), &cell, form);
            let call = match self.named_policy(field).filter(|_| visit != Visit::Shows) {
                Some((policy, _)) if field.is_cell() => {
                    code!(at => locals.cell_at(#policy, #borrow #cell, #form);)
                }
                Some((policy, _)) => code!(at => locals.value_at(#policy, #borrow #cell, #form);),
                None if field.is_cell() => {
                    code!(at => locals.cell(#borrow #cell, #form);)
                }
                None => code!(at => locals.value(#borrow #cell, #form);),
            };
            let unwrap = self.unwrapped(field.local().filter(|_| is_loaded), &cell, &form);
            code!(#whole #prelude #unwrap #call)
        });
        code!({ #(#calls)* })
    }

    /// What gives the cell its default before it is visited, if it has one, and the form for that visit.
    fn or_default(
        &self,
        local: Option<LocalId>,
        cell: &TokenStream,
        form: TokenStream,
    ) -> (TokenStream, TokenStream) {
        match local.and_then(|local| self.default_of(local)) {
            Some(value) => (
                code!(let form = locals.or_else(&mut #cell, #form, #value);),
                code!(form),
            ),
            None => (code!(), form),
        }
    }

    /// The variable that has the policy of a finished field of a named enum.
    pub(super) fn named_policy(&self, field: &Field) -> Option<(Ident, &SavePolicy<'_>)> {
        let mut fields = self.machine.decisions.fields.iter().enumerate();
        let (number, (_, policy)) =
            fields.find(|(_, (content, _))| *content == field.content && !field.is_used)?;
        Some((numbered("policy", number), policy))
    }

    /// A closure that hands over a run of slots, so that N locals past N yields need no N² calls.
    fn in_slots(
        &self,
        visitor: &TokenStream,
        ty: &TokenStream,
        visit: Visit,
    ) -> Option<TokenStream> {
        let (slots, is_loaded) = (&self.machine.slots.all, visit == Visit::Loads);
        let mutable = is_loaded.then(|| code!(mut));
        let arms = slots.iter().enumerate().map(|(number, slot)| {
            let (number, local) = (Literal::usize_unsuffixed(number), slot.local);
            let slot = self.slot_of(local);
            let (prelude, form) = self.or_default(is_loaded.then_some(local), &slot, code!(form));
            let unwrap = self.unwrapped(is_loaded.then_some(local), &slot, &form);
            let prelude = code!(#prelude #unwrap);
            match prelude.is_empty() {
                true => code!(#number => locals.cell(&#mutable #slot, #form),),
                false => code!(#number => { #prelude locals.cell(&#mutable #slot, #form) }),
            }
        });
        (!slots.is_empty()).then(|| {
            let all = &self.machine.slots.name;
            code! {
                let in_slots = |locals: &mut #visitor, #all: &#mutable #ty, numbers: __co::Range<__co::usize>, form| {
                    for number in numbers {
                        match number { #(#arms)* _ => {} }
                    }
                };
            }
        })
    }

    /// The body of a method that reads the locals of the current state.
    fn read_locals(&self, visitor: &TokenStream, slots: &TokenStream, visit: Visit) -> TokenStream {
        let arms = self
            .machine
            .states()
            .filter(|state| !state.fields.is_empty())
            .map(|state| {
                let pattern = self.fields(state, &mut |field| {
                    Some(self.variable(field).into_token_stream())
                });
                let (name, calls) = (&state.name, self.visit(state, visit));
                code!(Self::#name #pattern => #calls)
            });
        let in_slots = self.in_slots(visitor, slots, visit);
        code!(#in_slots match self { #(#arms)* _ => {} })
    }

    /// `slots` is the type of the slots in the header that `impl_for` writes, and `policies` declares
    /// those of a named enum.
    pub(super) fn locals_impls(
        &self,
        impl_for: ImplFor<'_>,
        slots: &TokenStream,
        policies: &TokenStream,
    ) -> TokenStream {
        let all = &self.machine.slots.name;
        let derives = &self.header.options.derives;
        let show = derives.debug.map(|_| {
            let visitor = code!(__co::ShowLocals<'_, '_>);
            let (header, body) = (
                impl_for(code!(__co::Show<#slots>), Some(Bound::shown())),
                self.read_locals(&visitor, slots, Visit::Shows),
            );
            code!(#header { fn show(&self, #all: &#slots, locals: &mut #visitor) { #body } })
        });
        if !HAS_SERDE {
            return code!(#show);
        }
        let keyed = self.keyed_impl(impl_for);
        let save = derives.serialize.map(|_| {
            let visitor = code!(__co::SaveLocals<__M>);
            let (header, body) = (impl_for(code!(__co::Save<#slots>), Some(Bound::saved())), self.read_locals(&visitor, slots, Visit::Saves));
            code!(#header { fn save<__M: __co::SerializeMap>(&self, #all: &#slots, locals: &mut #visitor) { #policies #body } })
        });
        let load = derives
            .deserialize
            .map(|_| self.load(impl_for, slots, policies));
        code!(#show #keyed #save #load)
    }

    fn load(
        &self,
        impl_for: ImplFor<'_>,
        slots: &TokenStream,
        policies: &TokenStream,
    ) -> TokenStream {
        let all = &self.machine.slots.name;
        let header = impl_for(code!(__co::Load<#slots>), Some(Bound::loaded()));
        let visitor = code!(__co::LoadLocals<'__de, __M>);
        let fields = self.state_fields();
        let variables = fields.iter().map(|field| self.variable(field));
        let (mut visits, mut states) = (Vec::new(), Vec::new());
        for (number, state) in (0..)
            .map(Literal::usize_unsuffixed)
            .zip(self.machine.states())
        {
            let built = self.fields(state, &mut |field| match (
                self.variable(field),
                field.is_cell(),
            ) {
                (cell, true) => Some(code!(#cell)),
                (slot, false) => Some(code!(__co::Slot::take(&mut #slot))),
            });
            let (name, calls) = (&state.name, self.visit(state, Visit::Loads));
            visits.extend((!state.fields.is_empty()).then(|| code!(#number => #calls)));
            states.push(code!(#number => Self::#name #built,));
        }
        let in_slots = self.in_slots(&visitor, slots, Visit::Loads);
        code!(#header {
            fn load<'__de, __M: __co::MapAccess<'__de>>(#all: &mut #slots, locals: &mut #visitor, defaults: __co::Defaults<'_>) -> Self {
                #policies
                #(let mut #variables = __co::Default::default();)*
                #in_slots
                while let __co::Some(state) = locals.next_pass() {
                    match state { #(#visits)* _ => {} }
                }
                match locals.loaded_state() { #(#states)* _ => Self::Panicked }
            }
        })
    }
}

/// `the_a_b` for `AB`: unique as the type parameter is, and never a keyword or another of our names.
fn snake_case(name: &str) -> String {
    let word = |character: char| match character.is_ascii_uppercase() {
        true => format!("_{}", character.to_ascii_lowercase()),
        false => character.to_string(),
    };
    std::iter::once("the".to_owned())
        .chain(name.chars().map(word))
        .collect()
}
