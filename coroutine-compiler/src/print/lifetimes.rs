//! Gives names to the lifetimes that a signature elides.

use proc_macro2::Span;
use syn::{FnArg, GenericParam, Lifetime, Type};

use super::Printer;
use crate::syntax::{self, Visitor};

/// Replaces each elided lifetime, except those that a function type binds itself.
pub struct Elided<F>(pub F);

impl<F: FnMut() -> Lifetime> Visitor for Elided<F> {
    fn visit_type_reference(&mut self, node: &mut syn::TypeReference) {
        node.lifetime
            .get_or_insert_with(|| Lifetime::new("'_", Span::call_site()));
        syntax::walk_type_reference(self, node);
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

impl Printer<'_> {
    /// Gives one lifetime to the parameters whose borrows meet in a saved value.
    pub(super) fn share_lifetimes(&self, signature: &mut syn::Signature) {
        let is_saved = |local| {
            let mut fields = self.machine.states().flat_map(|state| &state.fields);
            fields.any(|field| field.local() == Some(local) && !field.is_cell())
        };
        let merges = self.lowered.notes.merges.iter();
        let saved = merges.filter(|merge| merge.holder.is_none_or(is_saved));
        let positions: Vec<_> = saved.flat_map(|merge| &merge.parameters).collect();
        if positions.is_empty() {
            return;
        }
        let shared = syn::Lifetime::new("'arguments", Span::call_site());
        for &position in positions {
            if let FnArg::Typed(typed) = &mut signature.inputs[position]
                && let Type::Reference(reference) = &mut *typed.ty
            {
                reference.lifetime = Some(shared.clone());
            }
        }
        let parameter = GenericParam::Lifetime(syn::LifetimeParam::new(shared));
        signature.generics.params.insert(0, parameter);
    }
}

/// Names the lifetimes that the parameters elide, and returns all of the function's own. If the `results`
/// elide one too, they name what is borrowed already, and the two spellings would set off a lint.
pub fn name_lifetimes(signature: &mut syn::Signature, results: [Type; 2]) -> Vec<Lifetime> {
    let mut is_elided = false;
    for mut ty in results {
        Elided(|| {
            is_elided = true;
            Lifetime::new("'_", Span::call_site())
        })
        .visit_type(&mut ty);
    }
    if is_elided {
        return Vec::new();
    }
    let mut added = Vec::new();
    let mut fresh = || {
        let lifetime = Lifetime::new(&format!("'_a{}", added.len() + 1), Span::call_site());
        added.push(lifetime.clone());
        lifetime
    };
    for input in &mut signature.inputs {
        if let FnArg::Receiver(receiver) = input
            && let syn::ReceiverKind::Reference(_, lifetime @ None, _) = &mut receiver.kind
        {
            *lifetime = Some(fresh());
        }
        Elided(&mut fresh).visit_fn_arg(input);
    }
    let written = signature.generics.lifetimes().count();
    for (index, lifetime) in added.into_iter().enumerate() {
        let parameter = GenericParam::Lifetime(syn::LifetimeParam::new(lifetime));
        signature.generics.params.insert(written + index, parameter);
    }
    let all = signature.generics.lifetimes();
    all.map(|parameter| parameter.lifetime.clone()).collect()
}
