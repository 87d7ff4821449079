//! The usual kind of machine, whose field types rustc infers.
//!
//! ```text
//! fn count(limit: u32) -> Generator<impl Instruction<Yield = u32, Output = ()>> {
//!     enum __State<TLimit, TI> { Start { limit: TLimit }, Yield1 { i: TI, limit: TLimit }, Done, Panicked }
//!     let start = __State::Start { limit };
//!     let transition = move |state: &mut __State<_, _>, cx: &mut ()| { .. };
//!     generator(Inferred::new(start, transition))
//! }
//! ```

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::states::{self, Content, Field, States, Variant};
use super::{Emitter, Expansion, impls};

impl Emitter<'_> {
    pub(super) fn inferred(&self) -> syn::Result<Expansion> {
        let (output, wrap) = self.header.wrapper();
        let signature = self.header.rewritten(output);
        if self.header.options.derives.deserialize.is_some() {
            return self.loadable(signature, &wrap);
        }
        let (attrs, machine) = (
            self.inner_attrs,
            self.machine(
                &self.start(&|parameter| self.header.argument(parameter)),
                &code!(),
            ),
        );
        let function = self
            .header
            .function(&signature, &code!(#(#attrs)* #machine #wrap(machine)));
        Ok(Expansion {
            function,
            siblings: code!(),
        })
    }

    /// The first state, built from the arguments.
    pub(super) fn start(
        &self,
        argument: &dyn Fn(&crate::input::Parameter) -> syn::Ident,
    ) -> TokenStream {
        let (enum_, start) = (&self.states.name, &self.states.variants[0]);
        let value = |field: &Field| {
            let index = start
                .fields
                .iter()
                .position(|other| other.content == field.content)?;
            Some(argument(&self.header.signature.parameters[index]).into_token_stream())
        };
        let fields = states::list(start.fields.iter(), &value, None);
        code!(#enum_::Start #fields)
    }

    pub(super) fn saved_fields(&self) -> Vec<&Field> {
        States::distinct(self.states.states().flat_map(|state| &state.fields))
    }

    /// Statements that leave the machine in `machine`.
    pub(super) fn machine(&self, start: &TokenStream, loader: &TokenStream) -> TokenStream {
        let (private, context, context_type) = (
            self.header.private(),
            &self.context,
            self.header.context_type(),
        );
        let (items, transition, lints, step) = (
            self.items(),
            self.transition(),
            self.allowed_lints(),
            self.header.step_type(),
        );
        let holes = self.saved_fields().into_iter().map(|_| code!(_));
        let savable = self.savable_import();
        let checks = self.checks();
        code! {
            use #private as __co;
            #savable
            #items
            let start = #start;
            let states = __co::Type::of(&start);
            #lints
            let transition = move |state: &mut __State<#(#holes),*>, #context: &mut #context_type| -> #step {
                states.is(state);
                #transition
            };
            let machine = __co::Inferred::new(start, transition) #loader;
            #checks
        }
    }

    fn items(&self) -> TokenStream {
        let fields = self.saved_fields();
        let parameters = self.states.parameters_of(fields.iter().copied());
        let impl_for = |implemented: TokenStream, bound: Option<TokenStream>| {
            let bounded = fields
                .iter()
                .zip(&parameters)
                .map(|(field, parameter)| match &bound {
                    Some(bound) if impls::is_cell(field) => {
                        code!(#parameter: __co::Contents<Value: #bound>)
                    }
                    Some(bound) => code!(#parameter: #bound),
                    None => code!(#parameter),
                });
            code!(impl<#(#bounded),*> #implemented for __State<#(#parameters),*>)
        };
        let children =
            fields
                .iter()
                .zip(&parameters)
                .map(|(field, parameter)| match field.content {
                    Content::Child(_) => code!(#parameter: __co::Instruction<Cx>),
                    Content::Local(..) => code!(#parameter),
                });
        let (enums, blocks, parent) = (
            self.state_enums(),
            self.block_enum(),
            self.parent_methods(&code!(Cx)),
        );
        let (states, debug, saving) = (
            self.states_impl(&impl_for),
            self.debug_impl(&impl_for),
            self.saving_impls(&impl_for),
        );
        code! {
            #enums
            #blocks
            #states
            impl<Cx: ?__co::Sized, #(#children),*> __co::Parent<Cx> for __State<#(#parameters),*> { #parent }
            #debug
            #saving
        }
    }

    fn state_enums(&self) -> TokenStream {
        let derive = self
            .header
            .options
            .derives
            .clone
            .map(|_| code!(#[derive(__co::Clone)]));
        let declare = |state: &Variant| impls::declare(state, &|field| self.parameter(field));
        let mut variants: Vec<_> = self
            .states
            .states()
            .filter(|state| state.residence.is_none())
            .map(declare)
            .collect();
        let mut code = TokenStream::new();
        for (
            index,
            states::Shared {
                name,
                inner,
                at,
                fields,
            },
        ) in self.states.shared.iter().enumerate()
        {
            let states = self
                .states
                .states()
                .filter(|state| state.residence == Some(index));
            let parameters = self
                .states
                .parameters_of(states.clone().flat_map(Variant::moved));
            let states = states.map(declare);
            code.extend(code!(#derive enum #inner<#(#parameters),*> { #(#states,)* Panicked }));
            let (names, types): (Vec<_>, Vec<_>) = fields
                .iter()
                .rev()
                .map(|field| (&field.name, self.parameter(field)))
                .unzip();
            variants.push(code!(#name { #at: #inner<#(#parameters),*>, #(#names: #types),* }));
        }
        let parameters = self.states.parameters_of(self.saved_fields());
        code!(#derive enum __State<#(#parameters),*> { #(#variants,)* Done, Panicked } #code)
    }
}
