//! The usual kind of machine, whose field types rustc infers through a closure that captures nothing.
//!
//! ```text
//! fn count(limit: u32) -> Generator<impl Instruction<Yield = u32, Output = ()>> {
//!     enum __CoroutineState<TLimit, TI> { Start { limit: TLimit }, Yield1 { i: TI, limit: TLimit }, Done, Panicked }
//!     let start = (__CoroutineState::Start { limit }, ());
//!     let transition = move |saved_across_yields: &mut __CoroutineState<_, _>, slots: &mut (), cx: &mut ()| { .. };
//!     generator(Inferred::new(start, transition))
//! }
//! ```

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Ident;

use super::enums::{MANY_FIELDS, generics};
use super::impls::Bound;
use super::lifetimes::name_lifetimes;
use super::signature::returning;
use super::{Printed, Printer};

use crate::parse::HAS_SERDE;
use crate::parse::Parameter;
use crate::prelude::*;

impl Printer<'_> {
    pub(super) fn inferred(&self) -> syn::Result<Printed> {
        let mut signature = self.header.rewritten(code!());
        let (is_loaded, mut borrowed) = (
            self.header.options.derives.deserialize.is_some(),
            Vec::new(),
        );
        if !is_loaded && self.header.lending.is_none() {
            self.share_lifetimes(&mut signature);
            borrowed = name_lifetimes(
                &mut signature,
                [self.header.yield_type(), self.header.output_type()],
            );
        }
        let (output, wrap) = self.header.wrapper(&borrowed);
        signature.output = returning(output);
        if HAS_SERDE && is_loaded {
            return self.loadable(signature, &wrap);
        }
        let (attrs, items) = (&self.surroundings.inner_attrs, self.items());
        let machine = self.machine(
            &self.start(&|parameter| self.header.argument(parameter)),
            &code!(),
            &code!(),
        );
        let value = self.header.lending_value(code!(machine));
        Ok(Printed {
            function: self
                .header
                .function(&signature, &code!(#(#attrs)* #items #machine #wrap(#value))),
            siblings: code!(),
        })
    }

    /// The first state, built from the arguments.
    pub(super) fn first_state(&self, argument: &dyn Fn(&Parameter) -> Ident) -> TokenStream {
        let (states, start) = (&self.states, &self.machine.variants[0]);
        let all = start.fields.iter().zip(self.header.signature.stored());
        let mut own = all.filter(|(field, _)| !field.is_in_slot);
        let fields = self.fields(start, &mut |_| {
            Some(argument(own.next()?.1).into_token_stream())
        });
        code!(#states::Start #fields)
    }

    /// The first state and the slots.
    pub(super) fn start(&self, argument: &dyn Fn(&Parameter) -> Ident) -> TokenStream {
        let start = &self.machine.variants[0];
        let slots = match start.fields.iter().any(|field| field.is_in_slot) {
            true => self.all_slots(&|slot| {
                let mut given = start.fields.iter().zip(self.header.signature.stored());
                match given.find(|(field, _)| field.local() == Some(slot.local)) {
                    Some((_, parameter)) => {
                        let argument = argument(parameter);
                        code!(__co::Slot::new(#argument))
                    }
                    None => code!(__co::Default::default()),
                }
            }),
            false if self.machine.slots.all.is_empty() => code!(()),
            false => code!(__co::Default::default()),
        };
        let state = self.first_state(argument);
        code!((#state, #slots))
    }

    /// Statements that leave the machine in `machine`.
    pub(super) fn machine(
        &self,
        start: &TokenStream,
        default_types: &TokenStream,
        loader: &TokenStream,
    ) -> TokenStream {
        let header = self.header;
        let (context, context_type) = (self.transition_parameter(), header.step_context());
        let (transition, lints, step) =
            (self.transition(), self.allowed_lints(), header.step_type());
        let states = self.state_type(&|_| code!(_));
        let (savable, checks, slots) = (self.savable_import(), self.checks(), self.slots_type());
        // Only this tells the closure the types of the arguments, and the checks those of the locals.
        let needs_types = header.signature.stored().next().is_some() || checks.is_some();
        let types = needs_types.then(|| code!(let types = __co::Type::of(&start);));
        let refusals = (checks.is_some() && self.has_reports())
            .then(|| code!(let refusals = __co::Type::NEW;));
        let slots_name = &self.machine.slots.name;
        let tie = needs_types.then(|| code!(types.are(saved_across_yields, #slots_name);));
        let (parameter, rename) = match &self.machine.slots.parameter {
            Some(name) => (name, Some(code!(let #slots_name = #name;))),
            None => (slots_name, None),
        };
        let fails = header.fails_unseen().map(|answer| code!(.failing(#answer)));
        let mut transition = code! {
            move |saved_across_yields: &mut #states, #parameter: &mut #slots, #context: &mut #context_type| -> #step {
                #rename
                #tie
                #transition
            }
        };
        let (default_types, loader) = match self.looks_for_sharing() {
            true => (
                code!(#default_types let sharing = __co::Type::NEW;),
                code!(.sharing(sharing) #loader),
            ),
            false => (default_types.clone(), loader.clone()),
        };
        if header.options.answers.is_some() {
            transition = code!(__co::inlined(#[inline(always)] #transition));
        }
        let blocks = header.block.is_none().then(|| self.behind_blocks());
        let reports = self.for_schedulers();
        let borrowing = header.lending.as_ref().map(|_| code!(.borrowing()));
        code! {
            #savable
            let start = #start;
            #types
            #refusals
            #default_types
            #lints
            let transition = #transition;
            #blocks
            let machine = __co::Inferred::new(start, transition) #reports #fails #borrowing #loader;
            #checks
        }
    }

    /// Calls that tell the machine what a scheduler will ask of it, and only its types can answer.
    fn for_schedulers(&self) -> Option<TokenStream> {
        let header = self.header;
        let scopes = self.scopes().map(|found| code!(.with_scopes(#found)));
        let errors = (!header.returns_unit()).then(|| {
            code!(.describing_errors(|output, text| __co::report_on(output).describe_error(text)))
        });
        let locals = header
            .options
            .derives
            .debug
            .map(|_| code!(.showing_locals()));
        (header.options.answers.is_none()).then(|| code!(#scopes #errors #locals))
    }

    /// The import that the head of a `for` loop needs in a machine that can be saved.
    pub(super) fn savable_import(&self) -> Option<TokenStream> {
        let has_loop = self
            .tables
            .locals
            .values()
            .iter()
            .any(|local| local.role == crate::tree::Role::Iterator);
        (has_loop && self.header.options.derives.uses_serde()).then(|| {
            code!(
                use __co::KeepHead as _;
            )
        })
    }

    pub(super) fn items(&self) -> TokenStream {
        let (fields, slots) = (self.state_fields(), self.parameters.of_slots());
        let parameters = self.parameters_of(&fields);
        let (arguments, ty) = (
            generics(&parameters),
            self.state_type(&|parameter| code!(#parameter)),
        );
        let impl_for = |implemented: TokenStream, bound: Option<Bound>| {
            let Some(Bound {
                value: bound, cell, ..
            }) = bound
            else {
                return match fields.len() < MANY_FIELDS {
                    true => code!(impl #arguments #implemented for #ty),
                    false => {
                        let (states, types) =
                            (&self.states, self.header.item("CoroutineStateTypes"));
                        code!(impl<T: #types> #implemented for #states<T>)
                    }
                };
            };
            let own = fields
                .iter()
                .zip(&parameters)
                .map(|(field, parameter)| (*parameter, field.is_cell()));
            let bounded = generics(own.chain(slots.iter().map(|slot| (slot, true))).map(
                |(parameter, is_cell)| match is_cell {
                    true => code!(#parameter: __co::Cell<#cell>),
                    false => code!(#parameter: #bound),
                },
            ));
            code!(impl #bounded #implemented for #ty)
        };
        let children =
            fields
                .iter()
                .zip(&parameters)
                .map(|(field, parameter)| match field.local() {
                    None => code!(#parameter: __co::Instruction<Cx>),
                    Some(_) => code!(#parameter),
                });
        let slots_type = self.all_slots(&|slot| {
            let parameter = self.machine.slots.position(slot.local).map(|it| &slots[it]);
            code!(#parameter)
        });
        let (states, blocks) = (self.state_enum(), self.block_enum());
        let (states_impl, parent) = (self.states_impl(&impl_for), self.parent_methods(&code!(Cx)));
        let locals = self.locals_impls(&impl_for, &slots_type, &code!());
        let private = self
            .header
            .block
            .is_none()
            .then(|| self.header.private())
            .into_iter();
        code! {
            #(use #private as __co;)*
            #states
            #blocks
            #states_impl
            impl<Cx: ?__co::Sized #(, #children)*> __co::Parent<Cx> for #ty { #parent }
            #locals
        }
    }
}
