//! Rewrites the signature, and spells the types that the attribute's options and the signature give.
//!
//! The function keeps its name, generics and arguments, but loses the context, which comes with each step. It
//! returns a public wrapper round an opaque type.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{FnArg, GenericParam, Generics, Ident, Lifetime, ReturnType, Type};

use crate::parse::{Function, Header, Owner, Parameter, in_body};
use crate::prelude::*;
use crate::syntax::Elided;
use crate::syntax::{self, Visitor, tokens};

/// `Context` in the runtime has this many lifetime parameters.
const BOXED_LIFETIMES: usize = 4;

impl Header<'_> {
    /// Without `yields =`, a value becomes a wait.
    pub fn as_yielded(&self, value: &TokenStream, at: Span) -> TokenStream {
        match self.options.yields {
            Some(_) => value.clone(),
            None => code!(at => __co::IntoWait::into_wait(#value)),
        }
    }

    pub fn step_type(&self) -> TokenStream {
        let (yields, output) = (self.yield_type_in_body(), in_body(self.output_type()));
        code!(__co::Step<#yields, #output>)
    }

    /// What the transition is given: the input of the step, and with it the references that are lent.
    pub fn step_context(&self) -> Type {
        let (private, input, loan) = (self.private(), self.input_type(), self.loan_type());
        let lent = self
            .lending
            .as_ref()
            .and_then(|_| syn::parse2(code!(#private::WithLoan<'_, #loan, #input>)).ok());
        lent.unwrap_or(input)
    }

    /// The input with its elided lifetimes named, and those names.
    pub fn general_input(&self) -> (Type, Vec<Lifetime>) {
        let mut lifetimes = Vec::new();
        (
            with_named_lifetimes(self.step_context(), &mut lifetimes),
            lifetimes,
        )
    }

    /// `impl Instruction<..> + ..`. The `impl` has this crate's edition, so it captures every lifetime.
    /// rustc would take that for an accident, and suggest `use<>`, unless a bound names what is `borrowed`.
    pub fn opaque_type(&self, borrowed: &[Lifetime]) -> TokenStream {
        let (runtime, private, derives) = (
            self.options.runtime(),
            self.private(),
            &self.options.derives,
        );
        let (yields, output) = (self.yield_type(), self.output_type());
        let (context, lifetimes) = self.general_input();
        let binder = (!lifetimes.is_empty()).then(|| code!(for<#(#lifetimes),*>));
        let has_input = self.has_input() || self.lending.is_some();
        let context_argument = has_input.then(|| code!(#context,));

        let derived = [derives.clone, derives.debug, derives.send];
        let flags = &derived[..derived
            .iter()
            .rposition(Option::is_some)
            .map_or(0, |last| last + 1)];
        let flag = |flag: &Option<_>| match flag {
            Some(_) => code!(#private::Yes),
            None => code!(#private::No),
        };
        let flags: Vec<_> = flags.iter().map(flag).collect();
        let erasure = if has_input && lifetimes.len() <= BOXED_LIFETIMES {
            let all: Vec<_> = (0..BOXED_LIFETIMES).map(context_lifetime).collect();
            Some(
                code!(<#private::Erasure<dyn for<#(#all),*> #private::Context<#(#all),*, Is = #context> #(, #flags)*>>),
            )
        } else {
            (!flags.is_empty())
                .then(|| code!(<#private::Erasure<#private::NoContext #(, #flags)*>>))
        };
        let bounds = [
            derives.clone.map(|at| code!(at => ::core::clone::Clone)),
            derives.debug.map(|at| code!(at => ::core::fmt::Debug)),
            derives.send.map(|at| code!(at => ::core::marker::Send)),
            derives.serialize.map(|at| code!(at => #private::Serialize)),
            derives
                .deserialize
                .map(|at| code!(at => #private::DeserializeOwned)),
        ];
        let bounds = bounds.iter().flatten();
        let borrows =
            (!borrowed.is_empty()).then(|| code!(+ #private::Borrows<(#(&#borrowed (),)*)>));
        let captures = self.lending.as_ref().map(|_| self.captures());
        quote::quote! {
            impl #binder #runtime::Instruction<#context_argument Yield = #yields, Output = #output>
                #(+ #bounds)* + #private::Machine #erasure #borrows #captures
        }
    }

    /// The public type round the opaque one, and the function that puts it on.
    pub fn wrapper(&self, borrowed: &[Lifetime]) -> (TokenStream, TokenStream) {
        let (runtime, private, opaque) = (
            self.options.runtime(),
            self.private(),
            self.lending_type(self.opaque_type(borrowed)),
        );
        let (wrapper, wrap) = match (&self.options.answers, &self.signature.context) {
            (None, None) => (code!(Generator), code!(generator)),
            (None, Some(_)) => (code!(Coroutine), code!(coroutine)),
            (Some(_), None) => (code!(TwoWayGenerator), code!(two_way_generator)),
            (Some(_), Some(_)) => (code!(TwoWayCoroutine), code!(two_way_coroutine)),
        };
        let fails = self.fails().map(|fails| code!(, #fails));
        (
            code!(#runtime::#wrapper<#opaque #fails>),
            code!(#private::#wrap),
        )
    }

    /// How the rewritten function names an argument. The body cannot see that name, so it cannot
    /// capture the argument behind the machine's back.
    pub fn argument(&self, parameter: &Parameter) -> Ident {
        if parameter.is_receiver {
            return Ident::new("self", parameter.ident.span());
        }
        let mut ident = parameter.ident.clone();
        ident.set_span(syntax::generated(ident.span()));
        ident
    }

    /// The signature without the context, with a plain name for each parameter.
    pub fn rewritten(&self, output: TokenStream) -> syn::Signature {
        let mut signature = self.function.signature.clone();
        (signature.asyncness, signature.constness, signature.abi) = (None, None, None);
        let receiver = signature.receiver().map(|receiver| syn::Receiver {
            attrs: Vec::new(),
            mutability: None,
            ..receiver.clone()
        });
        let typed = self
            .signature
            .parameters
            .iter()
            .filter(|parameter| !parameter.is_receiver)
            .map(|parameter| {
                let (pat, ty) = (
                    Box::new(syntax::binding(&self.argument(parameter), false)),
                    Box::new(parameter.ty.clone()),
                );
                FnArg::Typed(syn::PatType {
                    attrs: Vec::new(),
                    pat,
                    colon_token: syn::token::Colon::default(),
                    ty,
                })
            });
        signature.inputs = receiver
            .map(FnArg::Receiver)
            .into_iter()
            .chain(typed)
            .collect();
        signature.output = returning(output);
        signature
    }

    /// The function with this signature and body, or its declaration if the user gave no body.
    pub fn function(&self, signature: &syn::Signature, body: &TokenStream) -> TokenStream {
        let Function {
            attrs, visibility, ..
        } = &self.function;
        let body = match &self.function.body {
            Some(braces) => {
                tokens::regroup(braces, braces.delimiter(), body.clone()).into_token_stream()
            }
            None => code!(;),
        };
        // A trait may promise only `impl Instruction`.
        let may_refine = self.owner.is_none_or(|owner| owner.implements_trait)
            && matches!(visibility, syn::Visibility::Inherited);
        let refines = may_refine.then(|| code!(#[allow(refining_impl_trait)]));
        let (bounds, mut signature) = (self.allow_added_bounds(), signature.clone());
        for lifetime in self.lending.iter().flat_map(|lending| &lending.lifetimes) {
            let parameter = syn::LifetimeParam::new(lifetime.clone());
            signature
                .generics
                .params
                .push(GenericParam::Lifetime(parameter));
        }
        code! {
            #(#attrs)*
            #refines
            #bounds
            #visibility #signature #body
        }
    }

    /// `Deserialize` adds `'static` to each type parameter, in the `where` clause.
    fn allow_added_bounds(&self) -> Option<TokenStream> {
        let mut parameters = self.function.signature.generics.type_params();
        (self.options.derives.deserialize.is_some() && parameters.any(|it| !it.bounds.is_empty()))
            .then(|| code!(#[allow(clippy::multiple_bound_locations)]))
    }

    /// Spells out `Self`, for use outside the `impl` block.
    pub fn without_self(&self, code: TokenStream) -> TokenStream {
        let Some(Owner { self_type, .. }) = self.owner else {
            return code;
        };
        tokens::replace(code, "Self", &|starts_path| {
            if starts_path {
                code!(<#self_type>)
            } else {
                code!(#self_type)
            }
        })
    }

    /// The generic parameters of the `impl` block and of the function.
    pub fn generic_parameters(&self) -> impl Iterator<Item = &GenericParam> {
        let owners = self.owner.into_iter().flat_map(|it| &it.generics.params);
        owners.chain(&self.function.signature.generics.params)
    }

    /// The generics of the `impl` block and of the function together, for use outside the block.
    pub fn all_generics(&self, own: &Generics) -> syn::Result<Generics> {
        let lists = || {
            self.owner
                .map(|owner| &owner.generics)
                .into_iter()
                .chain([own])
        };
        let (lifetimes, others): (Vec<_>, Vec<_>) = lists()
            .flat_map(|list| &list.params)
            .partition(|param| matches!(param, GenericParam::Lifetime(_)));
        let predicates = lists()
            .flat_map(|list| &list.where_clause)
            .flat_map(|clause| &clause.predicates);
        let mut generics: Generics =
            syn::parse2(self.without_self(code!(<#(#lifetimes,)* #(#others),*>)))?;
        generics.where_clause = Some(syn::parse2(
            self.without_self(code!(where #(#predicates),*)),
        )?);
        Ok(generics)
    }

    /// A hidden function that has the body, and so must see what the user's function sees. Returns
    /// its path, and its definition for either the function or the `impl` block's side.
    pub fn helper(
        &self,
        role: &str,
        definition: impl FnOnce(&Ident) -> TokenStream,
    ) -> (TokenStream, TokenStream) {
        let name = quote::format_ident!(
            "__{}_{role}",
            self.function.signature.ident,
            span = Span::call_site()
        );
        let lints = self.function.attrs.iter().filter(|attr| {
            ["allow", "cfg_attr", "deny", "forbid", "warn"]
                .iter()
                .any(|lint| attr.path().is_ident(lint))
        });
        let (definition, bounds) = (definition(&name), self.allow_added_bounds());
        let definition = code! {
            #(#lints)*
            #bounds
            #[inline]
            #definition
        };
        let Some(Owner {
            generics,
            self_type,
            ..
        }) = self.owner
        else {
            return (code!(#name), definition);
        };
        let clause = &generics.where_clause;
        (
            code!(<#self_type>::#name),
            code!(impl #generics #self_type #clause { #definition }),
        )
    }
}

pub fn returning(output: TokenStream) -> ReturnType {
    ReturnType::Type(
        syn::token::RArrow::default(),
        Box::new(Type::Verbatim(output)),
    )
}

/// Gives each elided lifetime a name, which it adds to `lifetimes`.
pub fn with_named_lifetimes(mut ty: Type, lifetimes: &mut Vec<Lifetime>) -> Type {
    Elided(|| {
        let lifetime = context_lifetime(lifetimes.len());
        lifetimes.push(lifetime.clone());
        lifetime
    })
    .visit_type(&mut ty);
    ty
}

fn context_lifetime(index: usize) -> Lifetime {
    Lifetime::new(&format!("'_c{}", index + 1), Span::call_site())
}

/// A type that uses each lifetime and type parameter without owning anything.
pub fn phantom<'a>(
    parameters: impl IntoIterator<Item = &'a GenericParam>,
    private: &TokenStream,
) -> TokenStream {
    let uses = parameters
        .into_iter()
        .filter_map(|parameter| match parameter {
            GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                Some(code!(&#lifetime ()))
            }
            GenericParam::Type(syn::TypeParam { ident, .. }) => Some(code!(*const #ident)),
            GenericParam::Const(_) => None,
        });
    code!(#private::PhantomData<fn() -> (#(#uses,)*)>)
}

/// Adds `T: bound` for each of these lifetime and type parameters.
pub fn bound_each(
    generics: &mut Generics,
    parameters: &Punctuated<GenericParam, syn::Token![,]>,
    bound: &TokenStream,
) -> syn::Result<()> {
    for parameter in parameters {
        if matches!(parameter, GenericParam::Const(_)) {
            continue;
        }
        let name = syntax::name_of(parameter);
        let predicates = &mut generics.make_where_clause().predicates;
        predicates.push(syn::parse2(code!(#name: #bound))?);
    }
    Ok(())
}
