//! How each local that is in scope arrives in a piece.
//!
//! A local in a slot stays there, and is reached through a reference, unless the piece needs it by value. Any
//! other that is saved moves into a variable.

use super::{Context, Summary, Variant};
use crate::analyse::{Declaration, Form, Saved};
use crate::collections::Set;
use crate::ids::{LocalId, TargetId};
use crate::prelude::*;
use crate::split::Piece;

pub struct Prologue<'a, 'b> {
    /// What is in scope, outermost first.
    pub entries: Vec<(&'b Declaration<'a>, Option<Incoming>)>,
}

/// A local that is in scope where a piece begins.
#[derive(Clone, Copy)]
#[allow(clippy::struct_excessive_bools)] // They are independent facts.
pub struct Incoming {
    pub id: LocalId,
    /// Absent if it is not saved.
    pub form: Option<Form>,
    pub is_in_slot: bool,
    pub arrives: Arrives,
    /// Whether the piece needs a variable for it, though no value comes with it.
    pub is_declared: bool,
    /// Whether the piece needs a drop flag for it, though none comes with it.
    pub needs_flag: bool,
    /// Whether a name that a macro makes up would find an outer local in its place.
    pub must_hide: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arrives {
    Not,
    Moved,
    /// It stays in its slot, at least until the end of this loop.
    InPlace {
        until: Option<TargetId>,
    },
}

impl Incoming {
    fn has_variable(&self) -> bool {
        self.is_declared || (self.arrives == Arrives::Moved && self.form == Some(Form::Value))
    }

    pub fn is_on_the_stack(&self) -> bool {
        self.arrives == Arrives::Moved || self.is_declared || self.needs_flag
    }
}

impl Context<'_, '_> {
    /// How a piece would have a local that is in a slot.
    pub(super) fn in_place(&self, summary: &Summary, local: LocalId, form: Form) -> Arrives {
        let Some(mention) = summary.mention(local) else {
            return Arrives::InPlace { until: None };
        };
        let depth = match (form, mention.by_value) {
            (Form::Value | Form::Optional, None) => return Arrives::InPlace { until: None },
            (Form::Value, Some(depth))
                if mention.borrow_depth.is_none_or(|borrow| borrow > depth) =>
            {
                depth
            }
            _ => return Arrives::Moved,
        };
        // It comes out of its slot just after the loop, so that must be the only way on.
        let targets = &self.lowered.tables.targets;
        let is_plain =
            |&&target: &&TargetId| !targets[target].has_value && !targets[target].is_escaped;
        match summary.loops.get(depth).filter(is_plain) {
            Some(&target) => Arrives::InPlace {
                until: Some(target),
            },
            None => Arrives::Moved,
        }
    }
}

impl<'a, 'b> Prologue<'a, 'b> {
    pub(super) fn new(
        context: &Context<'a, 'b>,
        piece: &Piece<'_>,
        summary: &Summary,
        variant: &Variant,
    ) -> Self {
        let (analysis, locals) = (context.analysis, &context.lowered.tables.locals);
        let mut declarations: Vec<_> = analysis.graph.declarations_at(piece.cut).collect();
        declarations.reverse();
        let wanted = wanted_in_dead_code(context, piece, summary);

        let (mut fields, mut bound) = (variant.fields.iter().peekable(), Set::default());
        let mut entries = Vec::with_capacity(declarations.len());
        for declaration in declarations {
            let Some(id) = declaration
                .local()
                .filter(|&id| !locals[id].comes_with_step())
            else {
                entries.push((declaration, None));
                continue;
            };
            let field = fields.next_if(|field| field.local() == Some(id));
            let (form, is_in_slot) = (
                field.and_then(|field| field.form()),
                field.is_some_and(|field| field.is_in_slot),
            );
            let is_wanted = wanted.contains(&id);
            let arrives = match form {
                None => Arrives::Not,
                Some(form) if is_in_slot && !is_wanted => context.in_place(summary, id, form),
                Some(_) => Arrives::Moved,
            };
            let mention = summary.mention(id);
            let mut local = Incoming {
                id,
                form,
                is_in_slot,
                arrives,
                is_declared: matches!(arrives, Arrives::InPlace { until: Some(_) })
                    || match form {
                        Some(Form::Value) => false,
                        Some(Form::Optional) => arrives == Arrives::Moved,
                        _ => mention.is_some() || is_wanted,
                    },
                needs_flag: form != Some(Form::Flag)
                    && arrives != (Arrives::InPlace { until: None })
                    && mention.is_some_and(|mention| mention.changes_flag),
                must_hide: false,
            };
            if summary.has_opaque_macro && local.has_variable() {
                bound.insert(&locals[id].spelling);
            } else if summary.has_opaque_macro {
                local.must_hide = bound.remove(&&locals[id].spelling);
            }
            entries.push((declaration, Some(local)));
        }
        Self { entries }
    }

    pub fn locals(&self) -> impl Iterator<Item = &Incoming> {
        self.entries.iter().filter_map(|(_, local)| local.as_ref())
    }

    /// How many locals it brings onto the stack.
    pub fn moves(&self) -> usize {
        self.locals()
            .filter(|local| local.is_on_the_stack())
            .count()
    }
}

/// The locals that an exit needs a variable for, although no value arrives. Unless the piece assigns to
/// them, the way to that exit is dead code, which must compile all the same.
fn wanted_in_dead_code(
    context: &Context<'_, '_>,
    piece: &Piece<'_>,
    summary: &Summary,
) -> Vec<LocalId> {
    let (saved, graph) = (&context.analysis.saved, &context.analysis.graph);
    let declared = |saved: &Saved| graph.locals[saved.local].nodes.start.0;
    let mut wanted = Vec::new();
    for (&exit, first_own) in summary.exits.iter().zip(&summary.own_at_exits) {
        let mut arriving = saved[piece.cut].as_slice();
        for needed in saved[exit]
            .iter()
            .take_while(|needed| declared(needed) < first_own.0)
        {
            while let [earlier, later @ ..] = arriving
                && declared(earlier) < declared(needed)
            {
                arriving = later;
            }
            let form = arriving
                .first()
                .filter(|first| first.local.0 == needed.local.0)
                .map(|first| first.form);
            match (needed.form, form) {
                (Form::Flag, _)
                | (_, Some(Form::Value))
                | (Form::Optional | Form::Held, Some(Form::Optional))
                | (Form::Held, Some(Form::Held)) => {}
                _ => wanted.push(needed.local),
            }
        }
    }
    wanted
}
