//! Lets an inferred machine be loaded without a call of its function.
//!
//! A state is data, but the transition is a closure, whose type only its own function can make. So a load
//! first makes a finished machine through that function, and then replaces its state.

use proc_macro2::{Span, TokenStream};

use super::signature;
use super::{Printed, Printer};
use crate::prelude::*;
use crate::syntax::Elided;
use crate::syntax::Visitor;

impl Printer<'_> {
    /// Loading needs the transition, a closure that only the function can make. So the machine is
    /// built in a helper that can do without arguments, and a marker type calls that.
    pub(super) fn loadable(
        &self,
        mut signature: syn::Signature,
        wrap: &TokenStream,
    ) -> syn::Result<Printed> {
        let header = self.header;
        // A loaded machine borrows nothing, and has the same type as one that a call returns.
        let mut forever = Elided(|| syn::Lifetime::new("'static", Span::call_site()));
        let stored = header.signature.stored();
        let mut types: Vec<_> = stored.clone().map(|it| it.ty.clone()).collect();
        types.iter_mut().for_each(|ty| forever.visit_type(ty));
        (signature.inputs.iter_mut()).for_each(|input| forever.visit_fn_arg(input));
        let parameters = header.all_generics(&signature.generics)?.params;
        signature::bound_each(&mut signature.generics, &parameters, &code!('static))?;
        let generics = header.all_generics(&signature.generics)?;
        let (impl_generics, type_generics, clause) = generics.split_for_impl();
        let named = signature
            .generics
            .params
            .iter()
            .filter_map(|parameter| match parameter {
                syn::GenericParam::Type(syn::TypeParam { ident, .. })
                | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => Some(ident),
                syn::GenericParam::Lifetime(_) => None,
            });
        let turbofish = code!(::<#(#named),*>);
        let phantom = signature::phantom(&generics.params, &code!(__co));

        let hidden = |parameter: &crate::parse::Parameter| {
            syn::Ident::new(
                &format!("{}_argument", parameter.ident).replace("r#", ""),
                Span::mixed_site(),
            )
        };
        let (arguments, start) = (stored.clone().map(hidden), self.start(&hidden));
        let start = code!(match arguments {
            __co::Some((#(#arguments,)*)) => #start,
            __co::None => (__CoroutineState::Done, __co::Default::default()),
        });
        let (default_types, defaults) = (self.declare_default_types(), self.defaults());
        let machine = self.machine(
            &start,
            &default_types,
            &code!(.loaded_by::<__Loader #type_generics, _>(#defaults)),
        );
        let (own, own_clause, opaque, private, attrs) = (
            &signature.generics,
            &signature.generics.where_clause,
            header.opaque_type(&[]),
            header.private(),
            &self.surroundings.inner_attrs,
        );
        let safety = &signature.safety;
        let (items, before_blocks) = (self.items(), self.before_blocks());
        // A block is handed over as the whole machine is.
        let [parameter, captures, slot, none, loader] = [
            code!(blocks: &mut dyn #private::Any),
            header
                .lending
                .as_ref()
                .map_or_else(|| header.captures(), |_| code!()),
            code!(slot),
            code!(&mut ()),
            code!(let loader = __co::Type::<__Loader #type_generics>::NEW;),
        ]
        .map(|code| self.shares_items().then_some(code));
        let (path, _) = header.helper("machine", |_| code!());
        let (_, helper) = header.helper("machine", |name| code! {
            #safety fn #name #own (arguments: #private::Option<(#(#types,)*)>, #parameter) -> #opaque #captures #own_clause {
                #(#attrs)*
                struct __Loader #impl_generics (#phantom) #clause;
                impl #impl_generics __co::Loader for __Loader #type_generics #clause {
                    fn hand_over(slot: &mut dyn __co::Any) {
                        __co::hand_over(#path #turbofish (__co::None, #slot), slot);
                    }
                }
                #items
                #before_blocks
                #loader
                #machine
                machine
            }
        });
        let arguments = stored.map(|parameter| header.argument(parameter));
        let value = header
            .lending_value(code!(#path #turbofish (#private::Some((#(#arguments,)*)), #none)));
        let call = code!(#wrap(#value));
        let blank = code!(#path(#private::None, #none));
        let is_unsafe = matches!(safety, syn::Safety::Unsafe(_));
        let probe = self.probe(&if is_unsafe {
            code!(unsafe { #blank })
        } else {
            blank
        });
        let (inside, siblings) = if header.owner.is_some() || probe.is_some() {
            (code!(), code!(#helper #probe))
        } else {
            (helper, code!())
        };
        Ok(Printed {
            function: header.function(&signature, &code!(#inside #call)),
            siblings,
        })
    }
}
