//! Writes what lets a save be read after an edit: the keys of states and locals, and the defaults.

use proc_macro2::{Literal, Span, TokenStream};
use syn::Ident;

use super::Printer;
use super::impls::ImplFor;
use crate::ids::LocalId;
use crate::plan::{Variant, keys, older};
use crate::syntax::{self, Fallback};

/// The variable that stands for the type of a local with a default.
fn default_type(local: LocalId) -> Ident {
    quote::format_ident!("default{}_type", local.0, span = Span::mixed_site())
}

impl Printer<'_> {
    pub(super) fn keyed_impl(&self, impl_for: ImplFor<'_>) -> Option<TokenStream> {
        let fingerprints = self
            .surroundings
            .fingerprints?
            .map(|hash| format!("{hash:016x}"));
        let (header, aliases) = (impl_for(code!(__co::Keyed), None), &self.header.aliases);
        let stable = self.machine.states().map(|state| match state.is_stable {
            true => self.stable(state),
            false => code!(__co::None),
        });
        let function = syntax::spelling(&self.header.function.signature.ident);
        let name = |state: &Variant| match (syntax::spelling(&state.name), state.is_stable) {
            (name, true) => name,
            (name, false) => format!("{name}#{}", fingerprints[0]),
        };
        let names = self
            .machine
            .states()
            .map(name)
            .chain(["Done".into(), "Panicked".into()]);
        let states = names.map(|name| format!("{function}::{name}*"));
        let older = older::Keys::new(self.tables);
        let pairs = |state| {
            let pairs = older
                .of(state)
                .into_iter()
                .filter(|_| self.lowered.is_loaded);
            Vec::from_iter(pairs.map(|(key, label)| format!("{key}={label}"))).join(" ")
        };
        let mut older: Vec<_> = self.machine.states().map(pairs).collect();
        while older.pop_if(|pairs| pairs.is_empty()).is_some() {}
        Some(code!(#header {
            const KEYS: &'static __co::Keys = &__co::Keys {
                layout: <Self as __co::States>::LAYOUT,
                states: &[#(#states),*],
                aliases: &[#(#aliases),*],
                fingerprints: [#(#fingerprints),*],
                stable: &[#(#stable),*],
                older: &[#(#older),*],
            };
        }))
    }

    fn stable(&self, state: &Variant) -> TokenStream {
        let aliases = keys::aliases_of(state, self.tables);
        let keys = keys::of(state, self.tables);
        let own = state
            .fields
            .iter()
            .zip(&keys)
            .filter(|(_, keys)| !keys.own.is_empty());
        let marked = own.map(|(field, keys)| {
            let (label, keys) = (&*field.label, &keys.own);
            code!(__co::KeyedLocal { label: #label, keys: &[#(#keys),*] })
        });
        let origins: Vec<_> = keys
            .iter()
            .filter_map(|keys| keys.origin.as_deref())
            .collect();
        let origins = origins.join(" ");
        code!(__co::Some(__co::Stable { aliases: &[#(#aliases),*], marked: &[#(#marked),*], origins: #origins }))
    }

    /// The locals that have a default and that a state saves, if the machine can be loaded.
    fn defaulted(&self) -> impl Iterator<Item = (LocalId, &Fallback)> {
        let is_loaded = self.header.options.derives.deserialize.is_some();
        let saved = (self.tables.locals.ids())
            .filter(move |&id| is_loaded && self.analysis.keeping[id].crosses);
        saved.filter_map(|id| Some((id, self.tables.locals[id].saved.default.as_ref()?)))
    }

    fn default_value(&self, fallback: &Fallback) -> TokenStream {
        let at = fallback.span;
        let standard = || code!(at => __co::Default::default());
        fallback.value.clone().unwrap_or_else(standard)
    }

    /// A closure for the default of a local, for the impl that loads it.
    pub(super) fn default_of(&self, local: LocalId) -> Option<TokenStream> {
        let fallback = self.tables.locals[local].saved.default.as_ref()?;
        if self.header.options.name.is_some() {
            let value = self.header.without_self(self.default_value(fallback));
            return Some(code!(|| #value));
        }
        let number = Literal::usize_unsuffixed(local.0);
        Some(code!(|| __co::default_of(defaults, #number)))
    }

    /// An inferred machine has its defaults in a closure beside the transition, where their types can be
    /// learnt. This goes before both.
    pub(super) fn declare_default_types(&self) -> TokenStream {
        let names = self.defaulted().map(|(local, _)| default_type(local));
        code!(#(let #names = __co::Type::NEW;)*)
    }

    /// This goes among the decisions of the transition.
    pub(super) fn tie_default_types(&self) -> impl Iterator<Item = TokenStream> {
        let inferred = self
            .defaulted()
            .filter(|_| self.header.options.name.is_none());
        inferred.map(|(local, _)| {
            let (name, ty) = (default_type(local), self.type_of(local));
            code!(#name.is(#ty.borrowed());)
        })
    }

    pub(super) fn defaults(&self) -> TokenStream {
        let arms: Vec<_> = self
            .defaulted()
            .map(|(local, fallback)| {
                let number = Literal::usize_unsuffixed(local.0);
                let (ty, value) = (default_type(local), self.default_value(fallback));
                code!(#number => __co::hand_over_default(#ty, slot, #value),)
            })
            .collect();
        match arms.is_empty() {
            true => code!(__co::no_defaults),
            false => code!(move |number, slot| match number { #(#arms)* _ => {} }),
        }
    }
}
