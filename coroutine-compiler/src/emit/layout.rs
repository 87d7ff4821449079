//! Writes the constant that describes the states to `inspect`.

use proc_macro2::{Literal, Span, TokenStream};
use syn::ext::IdentExt;

use super::Emitter;
use super::states::Content;

/// A set of states, one bit each.
#[derive(Clone, PartialEq)]
struct Set(Vec<u64>);

impl Set {
    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    fn extend(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(ours, theirs)| *ours |= theirs);
    }

    /// Each run of members, as a range.
    fn runs(&self) -> Vec<TokenStream> {
        let mut bounds = Vec::new();
        let mut carry = 0;
        for (index, word) in self.0.iter().chain([&0]).enumerate() {
            let mut changes = word ^ (word << 1 | carry);
            carry = word >> 63;
            while changes != 0 {
                bounds.push(Literal::usize_unsuffixed(
                    index * 64 + changes.trailing_zeros() as usize,
                ));
                changes &= changes - 1;
            }
        }
        bounds.chunks(2).map(|run| code!(#(#run)..*)).collect()
    }
}

impl Emitter<'_> {
    /// For each piece, the states that a step which runs it can end in.
    fn successors(&self) -> Vec<Set> {
        let variants = &self.states.variants;
        let mut count = 0;
        let index_of: Vec<_> = variants
            .iter()
            .map(|variant| {
                count += usize::from(variant.is_state());
                count - 1
            })
            .collect();
        let mut successors = vec![Set(vec![0; count / 64 + 1]); variants.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (piece, census) in self.census.iter().enumerate().rev() {
                let mut set = successors[piece].clone();
                for to in census.leads_to.iter().map(|cut| self.states.by_cut[cut]) {
                    if variants[to].is_state() {
                        set.insert(index_of[to])
                    } else {
                        set.extend(&successors[to])
                    }
                }
                if variants[piece].child().is_some() {
                    set.insert(index_of[piece]);
                }
                if census.may_return {
                    set.insert(count);
                }
                changed |= set != successors[piece];
                successors[piece] = set;
            }
        }
        successors
    }

    pub(super) fn layout(&self) -> TokenStream {
        // `line!` reports the place of its own tokens, unless they come from a macro.
        let line = |at: Span| quote::quote_spanned!(at=> __co::line!());
        let states = self
            .states
            .variants
            .iter()
            .zip(self.successors())
            .filter(|(variant, _)| variant.is_state());
        let states = states.map(|(state, next)| {
            let (name, line, next) = (
                state.name.unraw().to_string(),
                line(self.graph.cuts[state.cut].span),
                next.runs(),
            );
            let locals = |is_used| {
                state
                    .fields
                    .iter()
                    .filter(move |field| {
                        field.is_used == is_used && matches!(field.content, Content::Local(..))
                    })
                    .map(|field| &field.label)
            };
            let (used, held) = (locals(true), locals(false));
            code!(__co::state(#name, #line, &[#(#used),*], &[#(#held),*], &[#(#next),*]))
        });
        let function = &self.header.function;
        let (name, at) = (
            function.signature.ident.unraw().to_string(),
            function.signature.ident.span(),
        );
        let end = line(
            function
                .body
                .as_ref()
                .map_or(at, proc_macro2::Group::span_close),
        );
        let file = quote::quote_spanned!(at=> __co::file!());
        code! {
            &__co::layout(#name, #file, &[
                #(#states,)*
                __co::state("Done", #end, &[], &[], &[]),
                __co::state("Panicked", #end, &[], &[], &[]),
            ])
        }
    }
}
