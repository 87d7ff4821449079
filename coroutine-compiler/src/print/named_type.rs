//! The outside of an enum made by `name =`: its generics, its declaration, and its public traits.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{GenericParam, Generics, Ident, Lifetime, Type};

use super::signature;
use crate::parse::Header;
use crate::prelude::*;
use crate::syntax::Elided;
use crate::syntax::{Visitor, tokens};

/// The enum's name and generics. All elided lifetimes of the arguments become one parameter.
pub struct Named<'a> {
    header: &'a Header<'a>,
    name: &'a Ident,
    pub signature: syn::Signature,
    pub generics: Generics,
    lifetime: Lifetime,
}

impl<'a> Named<'a> {
    pub fn new(header: &'a Header<'a>, name: &'a Ident) -> syn::Result<Self> {
        let mut signature = header.rewritten(code!(()));
        let (mut lifetime, mut is_elided) = (Lifetime::new("'arguments", Span::call_site()), false);
        let mut elided = Elided(|| {
            is_elided = true;
            lifetime.clone()
        });
        for input in &mut signature.inputs {
            if let syn::FnArg::Receiver(syn::Receiver {
                kind: syn::ReceiverKind::Reference(_, lifetime, _),
                ..
            }) = input
            {
                lifetime.get_or_insert_with(|| Lifetime::new("'_", Span::call_site()));
            }
            elided.visit_fn_arg(input);
        }
        if is_elided {
            signature.generics.params.insert(
                0,
                GenericParam::Lifetime(syn::LifetimeParam::new(lifetime.clone())),
            );
        } else {
            let first = signature.generics.lifetimes().next();
            lifetime = first.map_or_else(
                || Lifetime::new("'static", Span::call_site()),
                |first| first.lifetime.clone(),
            );
        }
        let generics = header.all_generics(&signature.generics)?;
        let mut named = Self {
            header,
            name,
            signature,
            generics,
            lifetime,
        };
        named.signature.output = signature::returning(named.ty());
        Ok(named)
    }

    pub fn ty(&self) -> TokenStream {
        let (name, (_, arguments, _)) = (self.name, self.generics.split_for_impl());
        code!(#name #arguments)
    }

    /// A type from the function, as it reads outside.
    pub fn outside(&self, ty: &Type) -> TokenStream {
        let private = self.header.private();
        let code = tokens::replace(
            self.header.without_self(ty.to_token_stream()),
            "__co",
            &|_| private.clone(),
        );
        let Ok(mut ty) = syn::parse2::<Type>(code.clone()) else {
            return code;
        };
        Elided(|| self.lifetime.clone()).visit_type(&mut ty);
        ty.into_token_stream()
    }

    /// The types of what it yields and of its output.
    pub fn results(&self) -> [TokenStream; 2] {
        [self.header.yield_type(), self.header.output_type()].map(|ty| self.outside(&ty))
    }

    fn predicates(&self) -> impl Iterator<Item = &syn::WherePredicate> {
        (self.generics.where_clause.iter()).flat_map(|clause| &clause.predicates)
    }

    /// The header of an `impl` of a trait for the enum, with more parameters and predicates.
    pub fn impl_for(
        &self,
        implemented: &TokenStream,
        extra: &[TokenStream],
        predicates: &[TokenStream],
    ) -> TokenStream {
        let (lifetimes, others): (Vec<_>, Vec<_>) = extra
            .iter()
            .partition(|parameter| parameter.to_string().starts_with('\''));
        let (own, clause, ty) = (self.generics.params.iter(), self.predicates(), self.ty());
        code! {
            impl<#(#lifetimes,)* #(#own,)* #(#others),*> #implemented for #ty
            where #(#clause,)* #(#predicates),*
        }
    }

    pub fn declare(&self, derives: &TokenStream, variants: &[TokenStream]) -> TokenStream {
        let (header, name, generics, clause) = (
            self.header,
            self.name,
            &self.generics,
            &self.generics.where_clause,
        );
        let is_public = header.owner.is_some_and(|owner| owner.implements_trait);
        let visibility = if is_public {
            code!(pub)
        } else {
            header.function.visibility.to_token_stream()
        };
        let is_unused = |parameter: &&GenericParam| {
            let name = match parameter {
                GenericParam::Lifetime(parameter) => &parameter.lifetime.ident,
                GenericParam::Type(parameter) => &parameter.ident,
                GenericParam::Const(_) => return false,
            };
            !tokens::contains(code!(#(#variants)*), &name.to_string())
        };
        let unused: Vec<_> = generics.params.iter().filter(is_unused).collect();
        let private = header.private();
        let marker = (!unused.is_empty())
            .then(|| signature::phantom(unused, &private))
            .map(|phantom| code!(#[doc(hidden)] __Unused(#private::Infallible, #phantom),));
        let doc = format!(
            "The states of the coroutine `{}`.",
            header.function.signature.ident
        );
        code! {
            #[doc = #doc]
            #derives
            #[allow(missing_docs, private_interfaces, clippy::large_enum_variant)]
            #visibility enum #name #generics #clause { #(#variants,)* Done, Panicked, #marker }
        }
    }

    /// `Instruction` and what goes with it, given the body of `step`.
    pub fn instruction(
        &self,
        step: &TokenStream,
        methods: impl FnOnce(&TokenStream) -> TokenStream,
    ) -> TokenStream {
        let header = self.header;
        let [yields, output] = self.results();
        let (context, lifetimes) = header.general_input();
        let context = header.without_self(code!(#context));
        let lifetimes: Vec<_> = lifetimes.iter().map(|it| code!(#it)).collect();
        let (parent, methods) = (
            self.impl_for(&code!(__co::Parent<#context>), &lifetimes, &[]),
            methods(&context),
        );
        let (generics, _, clause) = self.generics.split_for_impl();
        let (ty, elided) = (
            self.ty(),
            header.without_self(header.input_type().into_token_stream()),
        );
        let mut code = code! {
            #parent { #methods }
            impl #generics #ty #clause { __co::named_methods!(#elided); }
        };
        let transition = code!(&|state: &mut Self, (): &mut (), cx: &mut #elided| #step);
        if header.options.answers.is_some() {
            code.extend(self.answer(&elided, &transition));
            return code;
        }
        let (instruction, own_context, argument) = if header.signature.context.is_some() {
            (
                self.impl_for(&code!(__co::Instruction<#context>), &lifetimes, &[]),
                context.clone(),
                code!(cx),
            )
        } else {
            let loses_nothing =
                Vec::from_iter(header.fails().map(
                    |fails| code!(for<'__any> &'__any __co::Ends<#fails>: __co::is_iterable_without_results),
                ));
            let (iterator, fused) = (
                self.impl_for(&code!(__co::Iterator), &[], &loses_nothing),
                self.impl_for(&code!(__co::FusedIterator), &[], &loses_nothing),
            );
            code.extend(code! {
                #iterator {
                    type Item = #yields;

                    #[inline]
                    fn next(&mut self) -> __co::Option<#yields> {
                        __co::next(self)
                    }
                }
                #fused {}
            });
            (
                self.impl_for(
                    &code!(__co::Instruction<__Cx>),
                    &[code!(__Cx: ?__co::Sized)],
                    &[],
                ),
                code!(__Cx),
                code!(&mut ()),
            )
        };
        code! {
            #instruction {
                type Yield = #yields;
                type Output = #output;

                __co::hooks!(
                    #own_context as #context, |this, cx| *this, #argument,
                    __co::step(this, &mut (), #argument, #transition)
                );
            }
            #code
        }
    }

    /// `Answer`, in place of `Instruction`.
    fn answer(&self, input: &TokenStream, transition: &TokenStream) -> TokenStream {
        let header = self.header;
        let [yields, output] = self.results();
        let mut lifetimes = Vec::new();
        let mut general = |ty: &Type| {
            let ty = signature::with_named_lifetimes(ty.clone(), &mut lifetimes);
            header.without_self(code!(#ty))
        };
        let answer = header.options.answers.as_ref().map(&mut general);
        let context = header.signature.context.as_ref().map(|it| general(&it.ty));
        let mut parameters: Vec<_> = lifetimes.iter().map(|it| code!(#it)).collect();
        let (context, argument) = match context {
            Some(context) => (context, code!(cx)),
            None => {
                parameters.push(code!(__Cx: ?__co::Sized));
                (code!(__Cx), code!(&mut ()))
            }
        };
        let implemented = self.impl_for(&code!(__co::Answer<#answer, #context>), &parameters, &[]);
        let (own, ty, predicates) = (self.generics.params.iter(), self.ty(), self.predicates());
        code! {
            #implemented {
                type Yield = #yields;
                type Output = #output;

                __co::both_calls!(#answer, #context);

                #[inline]
                fn __advance(&mut self, answer: __co::Option<#answer>, cx: &mut #context) -> __co::Step<#yields, #output> {
                    __co::checked_call(self, answer, __co::inspect::<#input, _>, __co::inlined(#[inline(always)] |this: &mut Self, answer| {
                        __co::step(this, &mut (), &mut __co::WithAnswer::new(answer, #argument), #transition)
                    }))
                }

                fn inspect(&self, visit: &mut dyn __co::FnMut(__co::Location)) {
                    __co::inspect::<#input, _>(self, visit);
                }
            }
            __co::refuse_drivers!([#(#own,)*] #ty where #(#predicates,)*);
        }
    }
}
