//! Writes the ends of an arm, where its locals move into a state or on to another arm.

use proc_macro2::{Span, TokenStream};

use syn::Ident;

use crate::ids::LocalId;
use crate::plan::{Exit, ExitKind, Value};
use crate::prelude::*;
use crate::print::questions::child_type;
use crate::print::user::{Construct, Writer};
use crate::split::Entry;
use crate::syntax;

impl Writer<'_> {
    /// ```text
    /// let value = ..; put(State::Yield1 { a, b }, state); return Step::Yielded(value);
    /// ```
    pub(super) fn exit(&mut self, exit: &Exit<'_>) -> TokenStream {
        let (printer, machine) = (self.printer, self.printer.machine);
        let (variant, at) = (
            &machine.variants[machine.positions[exit.cut]],
            printer.lowered.cuts[exit.cut].span,
        );
        let first = match exit.kind {
            ExitKind::Yield(value) => printer.yielded(&self.expr(value), at),
            ExitKind::Child(child) => {
                let mut child = self.expr(child);
                if let Entry::Resume(point) = variant.entry {
                    child = printer.split(point, child);
                }
                let child = printer.start_child(&child, &printer.own_input(at), at);
                let ty = machine
                    .decisions
                    .children
                    .contains(&exit.cut)
                    .then(|| child_type(exit.cut))
                    .into_iter();
                code!(at => let child = #child; #(__co::types_only!(#ty.is(&child););)*)
            }
            ExitKind::Goto => code!(),
        };
        let borrows = exit.borrows.iter().map(|&(route, local)| {
            let variable = self.reach(local, at);
            self.if_remade(route, local, code!(at => __co::still_borrowed(&#variable)))
        });
        let mut lines = vec![first];
        lines.extend(borrows);
        lines.extend(exit.stores.and_then(|edge| self.stores(edge)));
        let slots = exit
            .slots
            .iter()
            .map(|&(slot, value)| match (printer.slot(slot), value) {
                (slot, Value::Keep(local) | Value::Optional(local)) => {
                    let (decision, variable) = (self.decision(local, value), self.reach(local, at));
                    code!(at => __co::keep!(#decision, #variable => #slot);)
                }
                (slot, Value::Variable(local)) => {
                    let variable = self.reach(local, at);
                    code!(at => #slot.insert(#variable);)
                }
                (slot, cell) => {
                    let cell = self.saved(cell, at);
                    code!(at => #slot = #cell;)
                }
            });
        lines.extend(slots);
        let mut values = exit.fields.iter();
        let fields = printer.fields(variant, &mut |_| match values.next() {
            Some(&value) => Some(self.saved(value, at)),
            None => Some(code!(at => child)),
        });
        let (name, states, blocks) = (&variant.name, &printer.states, &printer.block_enum);
        lines.push(match exit.kind {
            ExitKind::Goto => code!(next = #blocks::#name #fields;),
            _ => code!(at => __co::put(#states::#name #fields, saved_across_yields);),
        });
        for &group in &exit.guards {
            let guard = &machine.slots.groups[group].guard;
            lines.push(code!(#guard.keep();));
        }
        lines.push(match exit.kind {
            ExitKind::Yield(_) => {
                let step = printer.leave(code!(__co::Step::Yielded(value)), Span::mixed_site());
                code!(#step;)
            }
            ExitKind::Child(_) | ExitKind::Goto => {
                let resumes =
                    matches!(exit.kind, ExitKind::Child(_)) && machine.blocks().next().is_some();
                let resume = resumes.then(|| code!(next = #blocks::Resume;));
                let is_dispatch = |construct| construct == Construct::Dispatch;
                let jump = exit
                    .jumps
                    .then(|| self.jump(Span::mixed_site(), true, false, &is_dispatch))
                    .into_iter();
                code!(#resume #(#jump;)*)
            }
        });
        lines.into_iter().collect()
    }

    fn decision(&self, local: LocalId, value: Value) -> &Ident {
        let variables = &self.printer.machine.variables[local];
        let is_there = variables
            .is_there
            .as_ref()
            .filter(|_| matches!(value, Value::Optional(_)));
        is_there.unwrap_or(&variables.decisions[0])
    }

    fn saved(&self, value: Value, at: Span) -> TokenStream {
        let variables = &self.printer.machine.variables;
        match value {
            Value::Variable(local) => self.reach(local, at),
            Value::Cell(local) => {
                quote::ToTokens::into_token_stream(syntax::located(&variables[local].cell, at))
            }
            Value::Keep(local) | Value::Optional(local) => {
                let (decision, variable) = (self.decision(local, value), self.reach(local, at));
                code!(at => __co::keep!(#decision, #variable))
            }
            Value::EmptyCell(local) => {
                let decision = &variables[local].decisions[0];
                code!((#decision.empty)())
            }
            Value::Take(slot) => {
                let slot = self.printer.slot(slot);
                code!(#slot.take())
            }
        }
    }
}
