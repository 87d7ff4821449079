//! `#[lent]` parameters: references that come with each step, and are no part of the machine.
//!
//! The machine's type must not have their lifetimes, and so must list all the others. So each lifetime
//! and each `impl Trait` of such a signature is given a name here, and the lent ones are kept apart.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, GenericParam, Lifetime, Meta, ReceiverKind, Type};

use super::{Function, Options};
use crate::collections::sort_distinct;
use crate::prelude::*;
use crate::syntax::{self, Elided, Visitor, tokens};

/// What a function with lent parameters has besides them.
pub struct Lending {
    /// The first `#[lent]`, or the first reference that is lent without it.
    pub at: Span,
    /// Whether each parameter but the context is lent.
    pub is_lent: Vec<bool>,
    /// The lifetimes of those. They are no longer among the function's generics.
    pub lifetimes: Vec<Lifetime>,
    /// For a method of a trait: `Self` and the trait's parameters.
    pub of_trait: Option<TokenStream>,
}

fn is_lent_attribute(attr: &Attribute) -> bool {
    attr.path().is_ident("lent")
}

fn attributes(input: &mut FnArg) -> &mut Vec<Attribute> {
    match input {
        FnArg::Receiver(receiver) => &mut receiver.attrs,
        FnArg::Typed(typed) => &mut typed.attrs,
    }
}

/// Makes each `#[lent]` list the generics round its method, which the attribute cannot see.
pub fn place_in_trait(signature: &mut syn::Signature, generics: &syn::Generics) {
    let names = generics.params.iter().map(syntax::name_of);
    let listed = code!(lent(Self #(, #names)*));
    for attr in signature.inputs.iter_mut().flat_map(attributes) {
        if is_lent_attribute(attr)
            && let Ok(listed) = syn::parse2(listed.clone())
        {
            attr.meta = listed;
        }
    }
}

/// The lifetime of a parameter that is a reference.
fn outer_lifetime(input: &mut FnArg) -> Option<&mut Option<Lifetime>> {
    fn of(ty: &mut Type) -> Option<&mut Option<Lifetime>> {
        match ty {
            Type::Group(group) => of(&mut group.elem),
            Type::Paren(paren) => of(&mut paren.elem),
            Type::Reference(reference) => {
                bound_object(&mut reference.elem);
                Some(&mut reference.lifetime)
            }
            _ => None,
        }
    }
    match input {
        FnArg::Receiver(receiver) => match &mut receiver.kind {
            ReceiverKind::Reference(_, lifetime, _) => Some(lifetime),
            ReceiverKind::Typed(_, ty) => of(ty),
            _ => None,
        },
        FnArg::Typed(typed) => of(&mut typed.ty),
    }
}

/// A bare `dyn Trait` would have the lifetime of its reference.
fn bound_object(ty: &mut Type) {
    if let Type::TraitObject(object) = ty
        && let Ok(bounded) = syn::parse2(code!((#object + '_)))
    {
        *ty = bounded;
    }
}

/// Takes each `#[lent]` off, and names what the signature leaves unnamed. `None` if nothing is lent.
pub fn prepare(function: &mut Function, options: &Options) -> syn::Result<Option<Lending>> {
    let is_loaded = options.derives.deserialize.is_some();
    let mut signature = function.signature.clone();
    (function.signature.inputs.iter_mut())
        .for_each(|it| attributes(it).retain(|it| !is_lent_attribute(it)));
    let (mut is_lent, mut lifetimes, mut first) = (Vec::new(), Vec::new(), None);
    let mut of_trait = function.body.is_none().then(|| code!(Self));
    let mut namer = Namer {
        is_loaded,
        added: Vec::new(),
    };
    for input in &mut signature.inputs {
        let attrs = attributes(input);
        let is_context = attrs.iter().any(super::signature::is_context);
        let mark = attrs.extract_if(.., |it| is_lent_attribute(it)).last();
        if let Some(Meta::List(list)) = mark.as_ref().map(|mark| &mark.meta) {
            let names = &list.tokens;
            if syn::parse2::<syn::PreciseCapture>(code!(use<#names>)).is_err() {
                let message = "`#[lent]` takes no arguments; remove these";
                return Err(Error::new_spanned(names, message));
            }
            of_trait = Some(list.tokens.clone());
        }
        let at = mark.as_ref().map_or(input.span(), |it| it.path().span());
        let is_wanted = mark.is_some() || (is_loaded && options.name.is_none() && !is_context);
        let lifetime = is_wanted.then(|| outer_lifetime(input)).flatten();
        if mark.is_some() {
            check_attribute(at, is_context, lifetime.is_some(), options)?;
        }
        let own = lifetime.map(|lifetime| {
            let written = lifetime.replace(Lifetime::new("'static", at));
            let fresh = || Lifetime::new(&format!("'_l{}", is_lent.len() + 1), Span::call_site());
            written.filter(|it| it.ident != "_").unwrap_or_else(fresh)
        });
        if !is_context {
            is_lent.push(own.is_some());
            namer.input(input);
        }
        first = first.or(own.is_some().then_some(at));
        lifetimes.push(own);
    }
    let Some(at) = first else { return Ok(None) };

    // With the lent lifetimes out of the way, any mention of one is a second.
    let is_own =
        |name: &Lifetime| name.ident != "static" && lifetimes.contains(&Some(name.clone()));
    let parameters = std::mem::take(&mut signature.generics.params).into_iter();
    let (own, others): (Vec<_>, Vec<_>) = parameters.partition(|parameter| {
        matches!(parameter, GenericParam::Lifetime(it) if is_own(&it.lifetime) && it.bounds.is_empty())
    });
    signature.generics.params.extend(others);
    signature.generics.params.extend(namer.added);
    check_results(&signature, options)?;
    let (yields, answers, clause) = (
        &options.yields,
        &options.answers,
        &signature.generics.where_clause,
    );
    let rest = code!(#signature #clause #yields #answers);
    for lifetime in lifetimes.iter().flatten().filter(|it| is_own(it)) {
        let is_same = |name: &syn::Ident, around: tokens::Around<'_>| {
            *name == lifetime.ident && around.is_member()
        };
        let is_declared = lifetime.ident.to_string().starts_with("_l")
            || (own.iter()).any(|it| tokens::find_ident(code!(#it), &is_same).is_some());
        if !is_declared || tokens::find_ident(rest.clone(), &is_same).is_some() {
            let message = format!(
                "a lent reference lasts for one step, so nothing else can have its lifetime; \
                 remove this `{lifetime}`"
            );
            return Err(Error::new(lifetime.span(), message));
        }
    }
    for (input, own) in signature.inputs.iter_mut().zip(&lifetimes) {
        if let Some(lifetime) = own.is_some().then(|| outer_lifetime(input)).flatten() {
            lifetime.clone_from(own);
        }
    }
    function.signature = signature;
    let mut lifetimes: Vec<_> = lifetimes.into_iter().flatten().collect();
    lifetimes.retain(|it| it.ident != "static");
    sort_distinct(&mut lifetimes);
    Ok(Some(Lending {
        at,
        is_lent,
        lifetimes,
        of_trait,
    }))
}

fn check_attribute(
    at: Span,
    is_context: bool,
    is_reference: bool,
    options: &Options,
) -> syn::Result<()> {
    let message = if is_context {
        "the context comes with each step already; remove this"
    } else if !is_reference {
        "only a `&` or a `&mut` can be lent; remove this, or take a reference"
    } else if options.name.is_some() {
        "a coroutine with `name =` cannot be lent a reference; take it as the `#[context]`"
    } else {
        return Ok(());
    };
    Err(Error::new(at, message))
}

/// An elided lifetime there would be that of a parameter, and so perhaps of a lent one.
fn check_results(signature: &syn::Signature, options: &Options) -> syn::Result<()> {
    let output = match &signature.output {
        syn::ReturnType::Type(_, ty) => Some(&**ty),
        syn::ReturnType::Default => None,
    };
    for ty in output.into_iter().chain(&options.yields) {
        if syntax::elides_a_lifetime(ty) {
            let message = "a lent reference lasts for one step, so this cannot borrow from it; \
                           give it a lifetime of its own, such as `'static`, or make it an owned value";
            return Err(Error::new_spanned(ty, message));
        }
    }
    Ok(())
}

/// Names the elided lifetimes and the `impl Trait`s of parameters.
struct Namer {
    /// A loaded machine borrows nothing.
    is_loaded: bool,
    added: Vec<GenericParam>,
}

impl Namer {
    fn input(&mut self, input: &mut FnArg) {
        if let FnArg::Receiver(receiver) = input
            && let ReceiverKind::Reference(_, lifetime @ None, _) = &mut receiver.kind
        {
            *lifetime = Some(self.lifetime());
        }
        Elided(|| self.lifetime()).visit_fn_arg(input);
        self.visit_fn_arg(input);
    }

    fn lifetime(&mut self) -> Lifetime {
        if self.is_loaded {
            return Lifetime::new("'static", Span::call_site());
        }
        let lifetime = Lifetime::new(&format!("'_a{}", self.added.len() + 1), Span::call_site());
        let parameter = syn::LifetimeParam::new(lifetime.clone());
        self.added.push(GenericParam::Lifetime(parameter));
        lifetime
    }
}

impl Visitor for Namer {
    fn visit_type(&mut self, ty: &mut Type) {
        syntax::walk_type(self, ty);
        if let Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) = ty {
            let name = quote::format_ident!("__Impl{}", self.added.len() + 1);
            if let (Ok(parameter), Ok(named)) = (
                syn::parse2(code!(#name: #bounds)),
                syn::parse2(name.to_token_stream()),
            ) {
                self.added.push(parameter);
                *ty = named;
            }
        }
    }
}
