//! The machine made by `name = Door`: a concrete enum beside the function, which implements
//! `Instruction` itself. Nothing is inferred, so every field needs a type from the syntax.

use proc_macro2::TokenStream;
use syn::Ident;

use super::named_type::Named;
use super::states::{Content, Field};
use super::{Emitter, Expansion, impls};
use crate::saved::Form;
use crate::syntax::Errors;
use crate::tokens;

impl Emitter<'_> {
    pub(super) fn named(&self, name: &Ident) -> syn::Result<Expansion> {
        let header = self.header;
        let named = Named::new(header, name)?;
        let fields = self.saved_fields();
        self.require_types(&fields)?;
        let private = header.private();
        let value_type = |field: &Field| {
            match field.content {
                Content::Local(local, _) => self.graph.locals[local]
                    .ty
                    .as_ref()
                    .map(|ty| named.outside(ty)),
                Content::Child(point) => self.body.points[point]
                    .child_type
                    .as_ref()
                    .map(|ty| named.outside(ty)),
            }
            .unwrap_or_default()
        };
        let field_type = |field: &Field| match (field.content, value_type(field)) {
            (Content::Local(_, Form::Flag), ty) => code!(#private::Flag<#ty>),
            (_, ty) => ty,
        };
        let variants: Vec<_> = self
            .states
            .states()
            .map(|state| impls::declare(state, &field_type))
            .collect();
        let declaration = named.declare(
            &header
                .options
                .derives
                .clone
                .map(|_| code!(#[derive(#private::Clone)]))
                .unwrap_or_default(),
            &variants,
        );

        let impl_for = |implemented: TokenStream, bound: Option<TokenStream>| {
            let parameters = || {
                named
                    .generics
                    .type_params()
                    .map(|parameter| &parameter.ident)
            };
            let is_saved =
                |parameter: &&Ident| tokens::contains(code!(#(#variants)*), &parameter.to_string());
            let predicates: Vec<_> = bound
                .iter()
                .flat_map(|bound| {
                    parameters()
                        .filter(is_saved)
                        .map(move |parameter| code!(#parameter: #bound))
                })
                .collect();
            named.impl_for(&implemented, &[], &predicates)
        };
        let (states, debug, saving) = (
            self.states_impl(&impl_for),
            self.debug_impl(&impl_for),
            self.saving_impls(&impl_for),
        );
        let serde = self.serde_impls(&named);
        let (path, helper) = header.helper("step", |helper| self.step_function(&named, helper));
        let instruction = named.instruction(&code!(#path(state, cx)), |context| {
            self.parent_methods(context)
        });
        let siblings = code! {
            #declaration
            const _: () = {
                use #private as __co;
                #helper #states #instruction #debug #saving #serde
            };
        };

        // The other traits are checked where the enum implements them.
        let checks = fields.iter().flat_map(|field| {
            let ty = value_type(field);
            let ty = code!(__co::Type::<#ty>::new());
            header
                .options
                .derives
                .send
                .map(|_| self.check(field, &ty, "is_send"))
                .into_iter()
                .chain(self.check_range(field, &ty))
        });
        let start = self.start(&|parameter| header.argument(parameter));
        let function = header.function(
            &named.signature,
            &code!(use #private as __co; let machine = #start; #(#checks)* machine),
        );
        Ok(Expansion { function, siblings })
    }

    fn step_function(&self, named: &Named<'_>, name: &Ident) -> TokenStream {
        let header = self.header;
        let (generics, clause, ty) = (
            &named.signature.generics,
            &named.signature.generics.where_clause,
            named.ty(),
        );
        let (context, context_type) = (&self.context, header.context_type());
        let (yields, output) = (
            named.outside(&header.yield_type()),
            named.outside(&header.output_type()),
        );
        let (attrs, lints, blocks, transition) = (
            self.inner_attrs,
            self.allowed_lints(),
            self.block_enum(),
            self.transition(),
        );
        let savable = self.savable_import();
        code! {
            #lints
            fn #name #generics (state: &mut #ty, #context: &mut #context_type)
                -> __co::Step<#yields, #output> #clause
            {
                #(#attrs)* #savable #blocks #transition
            }
        }
    }

    fn serde_impls(&self, named: &Named<'_>) -> TokenStream {
        let derives = &self.header.options.derives;
        let serialize = derives.serialize.map(|_| {
            let header = named.impl_for(&code!(__co::Serialize), &[], &[code!(Self: __co::Save)]);
            code!(#header {
                fn serialize<__S: __co::Serializer>(&self, serializer: __S)
                    -> __co::Result<__S::Ok, __S::Error>
                {
                    __co::save(self, serializer)
                }
            })
        });
        let deserialize = derives.deserialize.map(|_| {
            let (implemented, bound) = (code!(__co::Deserialize<'__de>), code!(Self: __co::Load));
            let header = named.impl_for(&implemented, &[code!('__de)], &[bound]);
            code!(#header {
                fn deserialize<__D: __co::Deserializer<'__de>>(deserializer: __D)
                    -> __co::Result<Self, __D::Error>
                {
                    __co::load(deserializer)
                }
            })
        });
        code!(#serialize #deserialize)
    }

    fn require_types(&self, fields: &[&Field]) -> syn::Result<()> {
        let mut errors = Errors::default();
        // The item of a loop gets its type from the iterator, whose error stands for both.
        let mut loop_item = None;
        for field in fields {
            let name = &field.label;
            let message = match field.content {
                Content::Child(point) if self.body.points[point].child_type.is_some() => continue,
                Content::Child(_) => {
                    "`name =` needs the type of this child; add `, type = Child` after it"
                        .to_owned()
                }
                Content::Local(local, _) if self.graph.locals[local].ty.is_some() => continue,
                Content::Local(..) if loop_item.take() == Some(name.as_str()) => continue,
                Content::Local(local, _) if !self.graph.locals[local].is_generated => format!(
                    "`{name}` is saved across a yield, and `name =` needs its type; \
                     write `let {name}: Type`"
                ),
                Content::Local(..) if name.ends_with("iter") => {
                    loop_item = name.strip_suffix("_iter");
                    "`name =` needs the type of this iterator; \
                     loop over a range with a typed end, or over a local with a stated type"
                        .to_owned()
                }
                Content::Local(..) => "this value is saved across a yield, and `name =` needs its \
                     type; bind it with `let value: Type` first"
                    .to_owned(),
            };
            errors.at(self.span_of(field), message);
        }
        errors.finish()
    }
}
