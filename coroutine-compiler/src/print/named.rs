//! The machine made by `name = Door`: a concrete enum beside the function, which implements
//! `Instruction` itself.

use proc_macro2::TokenStream;
use syn::Ident;

use super::impls::Bound;
use super::named_type::Named;
use super::{Printed, Printer};
use crate::plan::{Content, Field, SavePolicy};
use crate::prelude::*;
use crate::syntax::tokens;

impl Printer<'_> {
    pub(super) fn named(&self, name: &Ident) -> syn::Result<Printed> {
        let header = self.header;
        let (named, private) = (Named::new(header, name)?, header.private());
        let value_type = |field: &Field| {
            let ty = match field.content {
                Content::Local(local, _) => &self.analysis.graph.locals[local].ty,
                Content::Child(point) => &self.tables.points[point].child_type,
            };
            ty.as_ref().map(|ty| named.outside(ty)).unwrap_or_default()
        };
        let field_type = |field: &Field| match value_type(field) {
            ty if field.is_cell() => code!(#private::Slot<#ty>),
            ty => ty,
        };
        let variants: Vec<_> = self
            .machine
            .states()
            .map(|state| self.declare(state, &field_type))
            .collect();
        let derive = header
            .options
            .derives
            .clone
            .filter(|_| !self.looks_for_sharing())
            .map(|_| code!(#[derive(#private::Clone)]));
        let declaration = named.declare(&derive.unwrap_or_default(), &variants);

        let is_saved =
            |parameter: &&Ident| tokens::contains(code!(#(#variants)*), &parameter.to_string());
        let saved: Vec<_> = named
            .generics
            .type_params()
            .map(|parameter| &parameter.ident)
            .filter(is_saved)
            .collect();
        let impl_for = |implemented: TokenStream, bound: Option<Bound>| {
            let bound = bound.map(|bound| bound.named);
            let bounded = |bound| saved.iter().map(move |parameter| code!(#parameter: #bound));
            named.impl_for(
                &implemented,
                &[],
                &bound.iter().flat_map(bounded).collect::<Vec<_>>(),
            )
        };
        let (states, locals) = (
            self.states_impl(&impl_for),
            self.locals_impls(&impl_for, &code!(()), &self.named_policies(&value_type)),
        );
        let debug = header.options.derives.debug.map(|_| {
            let header = impl_for(code!(__co::Debug), Some(Bound::shown()));
            code!(#header {
                fn fmt(&self, f: &mut __co::Formatter<'_>) -> __co::FmtResult { __co::show(self, &(), f) }
            })
        });
        let serde = self.serde_impls(&named);
        let clone = self.named_clone(&impl_for(code!(__co::Clone), None), &value_type);
        let (path, helper) = header.helper("step", |helper| self.step_function(&named, helper));
        let instruction = named.instruction(&code!(#path(state, cx)), |context| {
            self.parent_methods(context)
        });
        let probe = self.probe(&code!(#name::Done));
        let siblings = code! {
            #declaration
            #probe
            const _: () = {
                use #private as __co;
                #helper #states #instruction #locals #clone #debug #serde
            };
        };

        // The other traits are checked where the enum implements them.
        let checks = self.first_saves().into_iter().flat_map(|save| {
            let ty = value_type(save.0);
            let ty = code!(__co::Type::<#ty>::NEW);
            let is_send = header
                .options
                .derives
                .send
                .map(|_| self.check(save, &ty, "is_send"));
            is_send.into_iter().chain(self.check_range(save, &ty))
        });
        let (start, checks) = (
            self.first_state(&|parameter| header.argument(parameter)),
            code!(#(#checks)*),
        );
        let body = match checks.is_empty() {
            true => start,
            false => {
                code!(use #private as __co; __co::types_only!(let checked = __co::Present; #checks); #start)
            }
        };
        Ok(Printed {
            function: header.function(&named.signature, &body),
            siblings,
        })
    }

    /// Statements that find the policy of each finished local, which the type of its field does not have.
    fn named_policies(&self, value_type: &dyn Fn(&Field) -> TokenStream) -> TokenStream {
        let fields = self.machine.states().flat_map(|state| &state.fields);
        let finished = Field::distinct(fields.filter(|field| !field.is_used));
        let policies = finished.into_iter().filter_map(|field| {
            let (name, policy) = self.named_policy(field)?;
            let (policy, ty, value) = (self.policy(policy), value_type(field), SavePolicy::field());
            Some(code! {
                let #name = __co::Type::NEW;
                __co::types_only! {
                    let #value = __co::Type::<#ty>::NEW.value();
                    #name.equals(#policy);
                }
            })
        });
        policies.collect()
    }

    fn step_function(&self, named: &Named<'_>, name: &Ident) -> TokenStream {
        let header = self.header;
        let (generics, ty) = (&named.signature.generics, named.ty());
        let (context, context_type, clause) = (
            self.input_parameter(),
            header.input_type(),
            &generics.where_clause,
        );
        let [yields, output] = named.results();
        let (attrs, lints, savable) = (
            &self.surroundings.inner_attrs,
            self.allowed_lints(),
            self.savable_import(),
        );
        let (blocks, transition) = (self.block_enum(), self.transition());
        code! {
            #lints
            fn #name #generics (saved_across_yields: &mut #ty, #context: &mut #context_type)
                -> __co::Step<#yields, #output> #clause
            {
                #(#attrs)* #savable #blocks #transition
            }
        }
    }

    fn serde_impls(&self, named: &Named<'_>) -> TokenStream {
        let derives = &self.header.options.derives;
        let serialize = derives.serialize.map(|_| {
            let header = named.impl_for(&code!(__co::Serialize), &[], &[code!(Self: __co::Save<()>)]);
            let context = self.header.input_type();
            let context = self.header.without_self(code!(#context));
            let scopes = match self.scopes() {
                Some(_) => code!(__co::Instruction::<#context>::__depth(self)),
                None => code!(0),
            };
            code!(#header {
                fn serialize<__S: __co::Serializer>(&self, serializer: __S) -> __co::Result<__S::Ok, __S::Error> {
                    __co::save(self, &(), #scopes, serializer)
                }
            })
        });
        let deserialize = derives.deserialize.map(|_| {
            let (implemented, bound) = (code!(__co::Deserialize<'__de>), code!(Self: __co::Load<()>));
            let header = named.impl_for(&implemented, &[code!('__de)], &[bound]);
            code!(#header {
                fn deserialize<__D: __co::Deserializer<'__de>>(deserializer: __D) -> __co::Result<Self, __D::Error> {
                    __co::load(&mut (), &__co::no_defaults, deserializer)
                }
            })
        });
        code!(#serialize #deserialize)
    }
}
