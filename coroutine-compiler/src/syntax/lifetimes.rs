//! The lifetimes that a type elides.

use proc_macro2::Span;
use syn::{Lifetime, Type};

use super::Visitor;
use crate::prelude::*;

/// Replaces each elided lifetime, except those that a function type binds itself.
pub struct Elided<F>(pub F);

impl<F: FnMut() -> Lifetime> Visitor for Elided<F> {
    fn visit_type_reference(&mut self, node: &mut syn::TypeReference) {
        node.lifetime
            .get_or_insert_with(|| Lifetime::new("'_", Span::call_site()));
        super::walk_type_reference(self, node);
    }

    fn visit_lifetime(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = (self.0)();
        }
    }

    fn visit_type_fn_ptr(&mut self, _: &mut syn::TypeFnPtr) {}

    fn visit_parenthesized_generic_arguments(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
}

pub fn elides_a_lifetime(ty: &Type) -> bool {
    let mut is_elided = false;
    Elided(|| {
        is_elided = true;
        Lifetime::new("'_", Span::call_site())
    })
    .visit_type(&mut ty.clone());
    is_elided
}
