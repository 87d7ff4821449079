//! Gives names to the lifetimes that a signature elides, since the machine's type must say which it keeps.

use proc_macro2::Span;
use syn::{FnArg, GenericParam, Lifetime, Type};

use super::Printer;
use crate::prelude::*;
use crate::syntax::{self, Elided, Visitor};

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
    if results.iter().any(syntax::elides_a_lifetime) {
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
