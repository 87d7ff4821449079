//! Tells whether a coroutine ends with a `Result`. Then it is no `Iterator`, which would lose the error.

use proc_macro2::{Span, TokenStream};
use syn::{Lifetime, ReturnType, Type};

use crate::parse::Header;
use crate::prelude::*;
use crate::syntax::{self, Visitor, tokens};

struct Anonymous;

impl Visitor for Anonymous {
    fn visit_lifetime(&mut self, lifetime: &mut Lifetime) {
        *lifetime = Lifetime::new("'_", Span::call_site());
    }

    fn visit_type_fn_ptr(&mut self, _: &mut syn::TypeFnPtr) {}
}

impl Header<'_> {
    /// The written output, if the machine could be iterated.
    fn iterated_output(&self) -> Option<&Type> {
        match &self.function.signature.output {
            ReturnType::Type(_, ty)
                if !self.has_input() && self.block.is_none() && !matches!(**ty, Type::Never(_)) =>
            {
                Some(ty)
            }
            _ => None,
        }
    }

    /// Whether it may have a generic parameter, which a constant in the signature cannot name.
    fn is_generic(&self, ty: &Type) -> bool {
        let parameters = self
            .generic_parameters()
            .map(|it| syntax::name_of(it).to_string());
        let names: Vec<_> = parameters
            .chain(["Self", "impl", "for"].map(String::from))
            .collect();
        // Without `#[co::coroutines]` there may be an `impl` block round it, with parameters of its own.
        let may_have_more = self.owner.is_none() && self.options.name.is_none();
        let is_parameter = |name: &syn::Ident, around: tokens::Around<'_>| {
            names.iter().any(|it| name == it)
                || (may_have_more && syntax::is_capitalised(name) && around.may_be_parameter())
        };
        tokens::find_ident(code!(#ty), &is_parameter).is_some()
    }

    /// The answer as a const argument, unless it is no.
    pub(super) fn fails(&self) -> Option<TokenStream> {
        let mut ty = self.iterated_output()?.clone();
        if is_spelled_result(&ty) {
            return Some(code!(true));
        }
        Anonymous.visit_type(&mut ty);
        let private = self.private();
        (!self.is_generic(&ty)).then(|| code!({ #private::fails!(#ty) }))
    }

    /// Asks in the body about an alias that [`Self::fails`] cannot see through.
    pub(super) fn fails_unseen(&self) -> Option<TokenStream> {
        let ty = self.iterated_output().filter(|_| self.fails().is_none())?;
        let (at, ty) = (
            syn::spanned::Spanned::span(ty),
            crate::parse::in_body(ty.clone()),
        );
        let is_path =
            matches!(ty, Type::Path(_) | Type::Group(_)) && !tokens::contains(code!(#ty), "_");
        is_path.then(|| code!(at => __co::ask!(is_result, __co::Type::<#ty>::NEW)))
    }

    /// A named enum has nothing to carry that answer, so it is refused.
    pub(super) fn confirm_infallible(&self) -> Option<TokenStream> {
        let answer = self
            .fails_unseen()
            .filter(|_| self.options.name.is_some())?;
        Some(code!(__co::is_no_result(#answer);))
    }
}

fn is_spelled_result(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_spelled_result(&group.elem),
        Type::Path(path) => {
            syntax::ends_in(&path.path, "Result")
                && path.path.segments.iter().any(|it| !it.arguments.is_none())
        }
        _ => false,
    }
}
