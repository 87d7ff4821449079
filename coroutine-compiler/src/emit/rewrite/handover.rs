//! Writes the ends of a piece, where its locals move into a state or on to another piece.

use proc_macro2::{Span, TokenStream};
use syn::Expr;

use super::{Rewriter, verbatim_block};
use crate::emit::states::{self, Content, Field, Shared};
use crate::saved::Form;
use crate::site::{CutId, NodeId, PointId};
use crate::syntax;

impl Rewriter<'_> {
    /// What goes into a field of the variant at a cut.
    fn field_value(&self, field: &Field, at: Span) -> TokenStream {
        let Content::Local(local, form) = field.content else {
            return code!(at => child);
        };
        let (variable, variables) = (
            self.emitter.reach(local, at),
            &self.emitter.variables[local],
        );
        match (form, variables.keepers.first()) {
            (Form::Value, _) | (_, None) => variable,
            (Form::Held, Some(keeper)) if self.arrival.form(local) != Some(Form::Held) => {
                code!(at => __co::keep!(#keeper, #variable))
            }
            _ => {
                let cell = syntax::located(&variables.cell, at);
                code!(#cell)
            }
        }
    }

    fn moved_fields(&self, cut: CutId) -> TokenStream {
        let at = self.emitter.graph.cuts[cut].span;
        states::list(
            self.emitter.states.at(cut).moved(),
            &|field| Some(self.field_value(field, at)),
            None,
        )
    }

    /// ```text
    /// { let value = ..; put(state, State::Yield1 { a, b }); return Step::Yielded(value) }
    /// ```
    pub(super) fn suspend(&self, point: PointId, value: &Expr) -> Expr {
        let emitter = self.emitter;
        let cut = emitter.graph.point_cuts[point];
        let (variant, at) = (emitter.states.at(cut), emitter.body.points[point].span);
        let (name, fields, stores) = (
            &variant.name,
            self.moved_fields(cut),
            self.stores(emitter.graph.cuts[cut].edge),
        );
        let (place, enum_) = match variant.residence {
            Some(index) => (code!(at => at), &emitter.states.shared[index].inner),
            None => (code!(at => state), &emitter.states.name),
        };
        let save = code!(at => #stores __co::put(#place, #enum_::#name #fields););
        if variant.child().is_some() {
            let resume = emitter
                .stages
                .has_blocks()
                .then(|| code!(next = __Block::Resume;));
            let jump = emitter.stages.jump(self.piece, emitter.states.by_cut[&cut]);
            return verbatim_block(code!(let child = #value; #save fresh = true; #resume #jump;));
        }
        let (value, step) = (
            emitter.yielded(value, at),
            emitter.send(&code!(__co::Step::Yielded(value))),
        );
        verbatim_block(code!(#value #save return #step;))
    }

    pub(super) fn goto(&self, cut: CutId, edge: Option<NodeId>) -> Expr {
        let emitter = self.emitter;
        let variant = emitter.states.at(cut);
        let mut code = edge.map(|edge| self.stores(edge)).unwrap_or_default();
        if let Some(shared) = variant
            .residence
            .filter(|_| !self.is_resident)
            .map(|index| &emitter.states.shared[index])
        {
            let Shared {
                name,
                inner,
                at,
                fields,
            } = shared;
            let span = self.emitter.graph.cuts[cut].span;
            let fields = states::list(
                fields.iter(),
                &|field| Some(self.field_value(field, span)),
                Some(code!(#at: #inner::Panicked)),
            );
            let enum_ = &emitter.states.name;
            code.extend(code!(__co::put(state, #enum_::#name #fields);));
        }
        let (name, fields) = (&variant.name, self.moved_fields(cut));
        let jump = emitter.stages.jump(self.piece, emitter.states.by_cut[&cut]);
        verbatim_block(code!(#code next = __Block::#name #fields; #jump;))
    }

    /// Moves the resident locals back into their variables.
    pub(super) fn leave(&self, shared: &Shared) -> TokenStream {
        let emitter = self.emitter;
        let (enum_, name, at) = (&emitter.states.name, &shared.name, &shared.at);
        let pattern = states::list(
            shared.fields.iter(),
            &|field| self.arrival.pattern(field),
            Some(code!(#at: _)),
        );
        let assignments = shared.fields.iter().filter_map(|field| {
            let Content::Local(local, form) = field.content else {
                return None;
            };
            let (saved, cell) = (
                &emitter.variables[local].saved,
                &emitter.variables[local].cell,
            );
            let variable = if form == Form::Value {
                emitter.reach(local, Span::call_site())
            } else {
                code!(#cell)
            };
            Some(code!(#variable = #saved;))
        });
        code! {
            let #enum_::#name #pattern = __co::take(state) else { __co::never() };
            #(#assignments)*
        }
    }
}
