//! Reads the function under the attribute: its parameters, its context, and what no coroutine can be.
//!
//! Each parameter becomes a local with a plain name, also `self` and one that is written as a pattern.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};

use syn::spanned::Spanned;
use syn::{
    Attribute, Error, FnArg, Generics, Ident, Pat, ReceiverKind, Token, Type, TypeParamBound,
    Visibility,
};

use super::lending::Lending;
use crate::prelude::*;
use crate::syntax::{Errors, Names, Saved, Visitor, tokens};

/// The `impl` block round a method, which only `#[coroutines]` can see.
pub struct Owner {
    pub generics: Generics,
    pub self_type: Type,
    pub implements_trait: bool,
}

/// A function whose body is still tokens, so that a syntax error there leaves the signature usable.
pub struct Function {
    pub attrs: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: syn::Signature,
    /// Absent for a required method of a trait.
    pub body: Option<Group>,
}

impl Function {
    pub fn parse(item: TokenStream) -> syn::Result<Self> {
        let parser = |input: ParseStream<'_>| {
            let attrs = input.call(Attribute::parse_outer)?;
            let visibility = input.parse()?;
            let start = input.span();
            let signature = input.parse().map_err(|_| {
                Error::new(
                    start,
                    "`#[coroutine]` goes on a function; \
                     on a `mod` or an `impl`, use `#[coroutines]`",
                )
            })?;
            let body = match input.parse::<Option<Token![;]>>()? {
                Some(_) => None,
                None => Some(braces(input.parse()?)?),
            };
            Ok(Self {
                attrs,
                visibility,
                signature,
                body,
            })
        };
        parser.parse2(item)
    }
}

/// Looks through the invisible brackets of a `$body:block`.
fn braces(token: TokenTree) -> syn::Result<Group> {
    let missing = Error::new(token.span(), "expected the body of the function");
    match token {
        TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::Brace => Ok(group),
        TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::None => {
            braces(group.stream().into_iter().next().ok_or(missing)?)
        }
        _ => Err(missing),
    }
}

pub struct Parameter {
    pub attrs: Vec<Attribute>,
    pub saved: Saved,
    /// The local that holds the whole argument.
    pub ident: Ident,
    pub mutable: bool,
    /// What takes that local apart, unless the user wrote a plain name or `_`.
    pub pattern: Option<Pat>,
    pub ty: Type,
    pub is_receiver: bool,
    pub is_lent: bool,
}

#[derive(Clone)]
pub struct Context {
    pub ident: Ident,
    /// The `C` of `&mut C`.
    pub ty: Type,
}

pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub context: Option<Context>,
    /// Whether the box of a recursive call cannot be a trait object.
    pub boxes_by_callee: bool,
}

impl Signature {
    /// Returns what could be read even on an error, for the fallback expansion.
    pub fn analyse(
        function: &Function,
        lending: Option<&Lending>,
        names: &mut Names,
    ) -> (Self, syn::Result<()>) {
        let signature = &function.signature;
        let mut errors = Errors::default();
        if let Some(token) = signature.asyncness {
            errors.at(
                token.span,
                "a coroutine cannot be `async`; remove this, and suspend with `yield_!`",
            );
        }
        if let Some(token) = signature.constness {
            errors.at(token.span, "a coroutine cannot be `const`; remove this");
        }
        if let Some(abi) = &signature.abi {
            errors.at(
                abi.extern_token.span,
                "a coroutine cannot be `extern`; remove this",
            );
        }
        let mut this = Self {
            parameters: Vec::new(),
            context: None,
            boxes_by_callee: false,
        };
        for input in &signature.inputs {
            match input {
                FnArg::Receiver(receiver) => {
                    if let Some(attr) = receiver.attrs.iter().find(|attr| is_context(attr)) {
                        errors.push(Error::new_spanned(
                            attr,
                            "`self` cannot be the context; \
                             take `#[context] this: &mut Self` instead",
                        ));
                    }
                    let is_shown = function
                        .body
                        .iter()
                        .any(|body| may_show_self(body.stream()));
                    let name = names.claim(if is_shown { "self_" } else { "coroutine_self" });
                    this.parameters
                        .push(receiver_parameter(receiver, name, &mut errors));
                }
                FnArg::Typed(typed) => match typed.attrs.iter().find(|attr| is_context(attr)) {
                    Some(attr) if this.context.is_some() => {
                        errors.push(Error::new_spanned(
                            attr,
                            "a coroutine has one context; put both in a struct or a tuple",
                        ));
                    }
                    Some(_) => this.context = Some(context(typed, names, &mut errors)),
                    None => this.parameters.push(parameter(typed, names, &mut errors)),
                },
            }
        }
        let is_lent = lending.iter().flat_map(|lending| &lending.is_lent);
        for (parameter, &is_lent) in this.parameters.iter_mut().zip(is_lent) {
            parameter.is_lent = is_lent;
        }
        // An `unsafe fn` implements no `Fn` trait.
        this.boxes_by_callee = !matches!(signature.safety, syn::Safety::Unsafe(_))
            && !this.has_common_lifetime(&signature.generics);
        (this, errors.finish())
    }

    /// Whether there seems to be one lifetime that all arguments outlive, as a trait object needs.
    fn has_common_lifetime(&self, generics: &Generics) -> bool {
        let (mut lifetimes, mut borrowed) = (Lifetimes::default(), TokenStream::new());
        for parameter in &self.parameters {
            match &parameter.ty {
                // What it refers to need outlive nothing that the machine's type can name.
                _ if parameter.is_lent && parameter.is_receiver => return false,
                Type::Reference(reference) if parameter.is_lent => {
                    lifetimes.visit_type(&mut reference.elem.clone())
                }
                Type::Reference(reference) => {
                    lifetimes.add(reference.lifetime.as_ref());
                    reference.elem.to_tokens(&mut borrowed);
                }
                Type::ImplTrait(ty) if !ty.bounds.iter().any(is_lifetime) => return false,
                // The generics of the `impl` block are out of sight.
                _ if parameter.is_receiver => return false,
                owned => lifetimes.visit_type(&mut owned.clone()),
            }
        }
        let outlives = |parameter: &syn::TypeParam| {
            has_lifetime_bound(parameter, generics)
                || tokens::contains(borrowed.clone(), &parameter.ident.to_string())
        };
        lifetimes.elided + lifetimes.named.len() <= 1 && generics.type_params().all(outlives)
    }

    /// The parameters that the machine starts with.
    pub fn stored(&self) -> impl Iterator<Item = &Parameter> + Clone {
        self.parameters.iter().filter(|it| !it.is_lent)
    }

    pub fn receiver(&self) -> Option<&Parameter> {
        self.parameters
            .first()
            .filter(|parameter| parameter.is_receiver)
    }
}

/// Counts the different lifetimes other than `'static`.
#[derive(Default)]
struct Lifetimes {
    elided: usize,
    named: Vec<Ident>,
}

impl Lifetimes {
    fn add(&mut self, lifetime: Option<&syn::Lifetime>) {
        match lifetime.map(|it| &it.ident).filter(|name| *name != "_") {
            None => self.elided += 1,
            Some(name) if name == "static" || self.named.contains(name) => {}
            Some(name) => self.named.push(name.clone()),
        }
    }
}

impl Visitor for Lifetimes {
    fn visit_type_reference(&mut self, node: &mut syn::TypeReference) {
        self.add(node.lifetime.as_ref());
    }

    fn visit_lifetime(&mut self, lifetime: &mut syn::Lifetime) {
        self.add(Some(lifetime));
    }

    fn visit_type_fn_ptr(&mut self, _: &mut syn::TypeFnPtr) {}

    fn visit_parenthesized_generic_arguments(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
}

fn is_lifetime(bound: &TypeParamBound) -> bool {
    matches!(bound, TypeParamBound::Lifetime(_))
}

/// Whether its declaration or the `where` clause says that the parameter outlives a lifetime.
fn has_lifetime_bound(parameter: &syn::TypeParam, generics: &Generics) -> bool {
    let mut predicates = generics.where_clause.iter().flat_map(|it| &it.predicates);
    parameter.bounds.iter().any(is_lifetime)
        || predicates.any(|predicate| {
            matches!(predicate, syn::WherePredicate::Type(it)
                if matches!(&it.bounded_ty, Type::Path(ty) if ty.path.is_ident(&parameter.ident))
                    && it.bounds.iter().any(is_lifetime))
        })
}

pub(super) fn is_context(attr: &Attribute) -> bool {
    attr.path().is_ident("context")
}

/// Whether `self` stands in a macro that may print its arguments. There the shortest name misleads least,
/// and otherwise the one that explains itself in an error.
fn may_show_self(code: TokenStream) -> bool {
    let tokens: Vec<_> = code.into_iter().collect();
    tokens
        .iter()
        .enumerate()
        .any(|(index, token)| match (token, &tokens[..index]) {
            (TokenTree::Group(group), [.., TokenTree::Ident(name), TokenTree::Punct(bang)])
                if bang.as_char() == '!'
                    && !NEVER_PRINTS_SOURCE.split(' ').any(|quiet| name == quiet) =>
            {
                tokens::contains(group.stream(), "self")
            }
            (TokenTree::Group(group), _) => may_show_self(group.stream()),
            _ => false,
        })
}

/// What may come before a `!` and brackets, and does not print what is in them.
const NEVER_PRINTS_SOURCE: &str = "assert_eq assert_ne eprint eprintln format if matches panic print println return vec \
    wait_until wait_while while write writeln yield_ yield_from";

/// `self` cannot be bound again after a yield, so the body gets it under another name.
fn receiver_parameter(
    receiver: &syn::Receiver,
    mut ident: Ident,
    errors: &mut Errors,
) -> Parameter {
    let span = receiver.self_token.span;
    let mut ty = Type::Path(syn::TypePath {
        attrs: Vec::new(),
        qself: None,
        path: Ident::new("Self", span).into(),
    });
    match &receiver.kind {
        ReceiverKind::Reference(and_token, lifetime, mutability) => {
            ty = Type::Reference(syn::TypeReference {
                attrs: Vec::new(),
                and_token: *and_token,
                lifetime: lifetime.clone(),
                mutability: *mutability,
                elem: Box::new(ty),
            });
        }
        ReceiverKind::Typed(_, written) => ty = (**written).clone(),
        _ => {}
    }

    ident.set_span(span);
    Parameter {
        attrs: Vec::new(),
        saved: Saved::take(&mut receiver.attrs.clone(), errors),
        ident,
        mutable: receiver.mutability.is_some(),
        pattern: None,
        ty,
        is_receiver: true,
        is_lent: false,
    }
}

fn parameter(typed: &syn::PatType, names: &mut Names, errors: &mut Errors) -> Parameter {
    let mut unnamed = || crate::syntax::located(&names.claim("argument"), typed.pat.span());
    let (ident, mutable, pattern) = match &*typed.pat {
        Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => {
            (name.ident.clone(), name.mutability.is_some(), None)
        }
        Pat::Wild(_) => (unnamed(), false, None),
        pattern => (unnamed(), true, Some(pattern.clone())),
    };
    let mut attrs = typed.attrs.clone();
    let saved = Saved::take(&mut attrs, errors);
    if let Some(at) = saved.span.filter(|_| pattern.is_some()) {
        errors.at(at, "this must be about one local; give the parameter a name, and take it apart in the body");
    }
    Parameter {
        attrs,
        saved,
        ident,
        mutable,
        pattern,
        ty: ungroup(&typed.ty).clone(),
        is_receiver: false,
        is_lent: false,
    }
}

fn context(typed: &syn::PatType, names: &mut Names, errors: &mut Errors) -> Context {
    let ident = match &*typed.pat {
        Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => name.ident.clone(),
        pattern => {
            if !matches!(pattern, Pat::Wild(_)) {
                errors.push(Error::new_spanned(
                    pattern,
                    "give the context a plain name; it is borrowed anew on every step",
                ));
            }
            names.claim("cx")
        }
    };
    let mut ty = match ungroup(&typed.ty) {
        Type::Reference(reference) if reference.mutability.is_some() => {
            if let Some(lifetime) = reference
                .lifetime
                .as_ref()
                .filter(|lifetime| lifetime.ident != "_")
            {
                errors.push(Error::new_spanned(
                    lifetime,
                    "the context is borrowed for one step only; remove this lifetime",
                ));
            }
            ungroup(&reference.elem).clone()
        }
        other => {
            errors.push(Error::new_spanned(
                other,
                "the context must be a `&mut` reference, as in `#[context] cx: &mut Game`",
            ));
            match other {
                Type::Reference(reference) => (*reference.elem).clone(),
                owned => owned.clone(),
            }
        }
    };
    if let Some(token) = tokens::find_ident(ty.to_token_stream(), &|ident, _| ident == "impl") {
        errors.at(
            token.span(),
            "the context cannot be `impl Trait`; use a type parameter or `dyn Trait`",
        );
        ty = Type::Verbatim(code!(()));
    }
    if let Type::TraitObject(object) = &mut ty {
        // Outside a reference, a bare `dyn Trait` would come to mean `dyn Trait + 'static`.
        if !object.bounds.iter().any(is_lifetime) {
            let elided = syn::Lifetime::new("'_", Span::call_site());
            object.bounds.push(TypeParamBound::Lifetime(elided));
        }
        let paren_token = syn::token::Paren::default();
        ty = Type::Paren(syn::TypeParen {
            attrs: Vec::new(),
            paren_token,
            elem: Box::new(ty),
        });
    }
    Context { ident, ty }
}

fn ungroup(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungroup(&group.elem),
        Type::Paren(paren) => ungroup(&paren.elem),
        other => other,
    }
}
