//! Writes what lets a save be read after an edit: the keys of states and locals, and the defaults.

use proc_macro2::{Literal, Span, TokenStream};
use syn::Ident;

use super::Printer;
use super::impls::ImplFor;
use crate::ids::{IdVec, LocalId, PointId};
use crate::plan::places::{self, Place};
use crate::plan::{Variant, keys, older};
use crate::prelude::*;
use crate::syntax::{self, Fallback};

/// The variable that stands for the type of a local with a default.
fn default_type(local: LocalId) -> Ident {
    quote::format_ident!("default{}_type", local.0, span = Span::mixed_site())
}

/// Lists of which each mostly begins with the one before. They share their items, so that the expansion
/// does not grow with the square of the body.
#[derive(Default)]
struct Runs<T> {
    all: Vec<T>,
    /// Where the last run begins.
    start: usize,
}

impl<T: Clone + PartialEq> Runs<T> {
    /// Gives the calls that cut `list` out of `all`.
    fn share(&mut self, list: &[T]) -> TokenStream {
        let run = &self.all[self.start..];
        if !run.starts_with(list) && !list.starts_with(run) {
            self.start = self.all.len();
        }
        let known = self.all.len() - self.start;
        self.all.extend(list.iter().skip(known).cloned());
        let [start, count] = [self.start, list.len()].map(Literal::usize_unsuffixed);
        code!(.split_at(#start).1.split_at(#count).0)
    }
}

/// The locals of all states that are known by more than their labels.
#[derive(Default)]
struct Marked {
    labels: Runs<String>,
    keys: Runs<Vec<String>>,
}

impl Marked {
    /// Gives the fields of a `Stable`.
    fn add(&mut self, marked: Vec<(String, Vec<String>)>) -> Option<TokenStream> {
        // Shadowed locals are numbered from the innermost.
        let labels: Vec<_> = marked.iter().rev().map(|it| it.0.clone()).collect();
        let keys: Vec<_> = marked.into_iter().map(|it| it.1).collect();
        (!labels.is_empty()).then(|| {
            let (labels, keys) = (self.labels.share(&labels), self.keys.share(&keys));
            code!(labels: LABELS #labels, marks: MARKS #keys,)
        })
    }

    /// Puts the lists in scope for `value`.
    fn around(&self, value: TokenStream) -> TokenStream {
        let (labels, keys) = (&self.labels.all, &self.keys.all);
        match labels.is_empty() {
            true => value,
            false => code!({
                const LABELS: __co::Words = &[#(#labels),*];
                const MARKS: &[__co::Words] = &[#(&[#(#keys),*]),*];
                #value
            }),
        }
    }
}

impl Printer<'_> {
    pub(super) fn keyed_impl(&self, impl_for: ImplFor<'_>) -> Option<TokenStream> {
        let (outline, fingerprints) = (&self.surroundings.outline, self.surroundings.fingerprints?);
        let places = places::of(outline, fingerprints[0], self.tables);
        let (header, aliases) = (impl_for(code!(__co::Keyed), None), &self.header.aliases);
        let function = syntax::spelling(&self.header.function.signature.ident);
        let names = self.machine.states().map(|state| self.key(state, &places));
        let states = (names.chain(["Done".into(), "Panicked".into()]))
            .map(|name| format!("{function}::{name}"));
        let mut marked = Marked::default();
        let stable: Vec<_> = (self.machine.states())
            .map(|state| self.stable(state, &places, &mut marked))
            .collect();
        let lines: String = outline
            .lines
            .iter()
            .map(|&line| places::short(line))
            .collect();

        let fingerprints = fingerprints.map(|hash| format!("{hash:016x}"));
        let older = older::Keys::new(self.tables);
        let pairs = |state| {
            let pairs = older
                .of(state, &self.machine.decisions.wholes)
                .into_iter()
                .filter(|_| self.lowered.is_loaded);
            Vec::from_iter(pairs.map(|(key, label)| format!("{key}={label}"))).join(" ")
        };
        let mut older: Vec<_> = self.machine.states().map(pairs).collect();
        while older.pop_if(|pairs| pairs.is_empty()).is_some() {}
        let keys = marked.around(code!(&__co::Keys {
            layout: <Self as __co::States>::LAYOUT,
            states: &[#(#states),*],
            aliases: &[#(#aliases),*],
            stable: &[#(#stable),*],
            lines: #lines,
            fingerprints: [#(#fingerprints),*],
            older: &[#(#older),*],
        }));
        Some(code!(#header { const KEYS: &'static __co::Keys = #keys; }))
    }

    /// The position of the state that a restart of this one goes through.
    pub(super) fn restart_of(&self, state: &Variant) -> Option<usize> {
        let point = state.point()?;
        let restarts = |other: PointId| self.tables.points[other].restarts == Some(point);
        // It is made right after the point that it restarts.
        let again = Some(PointId(point.0 + 1))
            .filter(|it| it.0 < self.tables.points.values().len() && restarts(*it))?;
        self.machine
            .states()
            .position(|it| it.point() == Some(again))
    }

    /// Whether a step from the state can do without an answer.
    pub(super) fn asks_again(&self, state: &Variant) -> bool {
        let point = state.point().map(|point| &self.tables.points[point]);
        point.is_some_and(|it| {
            it.restarts.is_some() || (it.answer.is_some() && self.restart_of(state).is_some())
        })
    }

    /// What follows the name of the function.
    fn key(&self, state: &Variant, places: &IdVec<PointId, Place>) -> String {
        let Some(id) = state.point() else {
            return syntax::spelling(&state.name);
        };
        let (point, place) = (&self.tables.points[id], &places[id]);
        if let Some(original) = self
            .machine
            .states()
            .find(|it| point.restarts.is_some() && it.point() == point.restarts)
        {
            return self.key(original, places) + "!";
        }
        let mut key = syntax::spelling(&state.name);
        key.extend((!state.is_named).then(|| format!("#{}", place.text)));
        key.extend(
            point
                .answer
                .is_some()
                .then(|| format!("?{}", place.question)),
        );
        key.extend(
            (places::borrows(state, self.tables).iter()).map(|(_, hash)| format!("&{hash}")),
        );
        key
    }

    fn stable(
        &self,
        state: &Variant,
        places: &IdVec<PointId, Place>,
        all: &mut Marked,
    ) -> TokenStream {
        let keys = keys::of(state, self.tables);
        let own = state
            .fields
            .iter()
            .zip(&keys)
            .filter(|(_, keys)| !keys.own.is_empty());
        let marked = own.map(|(field, keys)| (field.label.to_string(), keys.own.clone()));
        let origins = keys.iter().filter_map(|keys| keys.origin.clone()).collect();
        let borrows = places::borrows(state, self.tables).into_iter();
        let borrows = borrows
            .map(|(label, hash)| format!("{label}&{hash}"))
            .collect();
        let words = |name: TokenStream, words: Vec<String>| {
            let words = words.join(" ");
            (!words.is_empty()).then(|| code!(#name: #words,))
        };
        let aliases = state
            .point()
            .map_or(&[][..], |point| &self.tables.points[point].aliases);
        let place = state
            .point()
            .map(|point| &places[point])
            .filter(|it| !it.text.is_empty());
        let fields = [
            (!aliases.is_empty()).then(|| code!(aliases: &[#(#aliases),*],)),
            all.add(marked.collect()),
            words(code!(origins), origins),
            words(code!(holes), places::holes(state, self.analysis)),
            words(code!(borrows), borrows),
            place.map(|Place { text, line, .. }| code!(place: #text, line: #line,)),
            self.restart_of(state)
                .map(|again| code!(restart: __co::Some(#again),)),
        ];
        code!(__co::Stable { #(#fields)* ..__co::Stable::PLAIN })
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
        let shared = self.declare_shared_types();
        code!(#(let #names = __co::Type::NEW;)* #shared)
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
        let mut arms: Vec<_> = self
            .defaulted()
            .map(|(local, fallback)| {
                let number = Literal::usize_unsuffixed(local.0);
                let (ty, value) = (default_type(local), self.default_value(fallback));
                code!(#number => __co::hand_over_default(#ty, slot, #value),)
            })
            .collect();
        arms.extend(self.splits());
        match arms.is_empty() {
            true => code!(__co::no_defaults),
            false => code!(move |number, slot| match number { #(#arms)* _ => {} }),
        }
    }
}
