//! Chooses the locals that stay in place from step to step, each in a *slot* beside the enum.
//!
//! A field of a variant moves out and back on every step. That costs nothing for a scalar, but a copy
//! for a large value, and N locals past N yields make N² fields for rustc to check. An arm borrows a
//! local in its slot, or leaves it alone; only if it needs the value itself does it take it out.
//!
//! A machine drops its enum and then its slots. So whatever has a destructor and is declared before a
//! local in a slot has a slot too.

use proc_macro2::Span;
use syn::Ident;

use super::Context;
use super::prologue::{Arrives, Prologue};
use crate::analyse::{Form, Saved};
use crate::collections::{Map, Set};
use crate::ids::{CutId, GroupId, IdVec, LocalId};
use crate::prelude::*;
use crate::split::{Entry, Piece};
use crate::syntax::Names;
use crate::tree::Role;

/// So many arms that pass a local on without needing it make a slot worth while for any type.
const MANY_ARMS: usize = 8;
/// The same for a local that may have a destructor.
const SEVERAL_ARMS: usize = 3;

pub struct Slots {
    /// The variable that has them all.
    pub name: Ident,
    /// A name for the same as a parameter, if something that is saved may borrow from one. It is all that
    /// rustc shows of such a borrow.
    pub parameter: Option<Ident>,
    /// In order of declaration.
    pub all: Vec<Slot>,
    positions: IdVec<LocalId, Option<usize>>,
    pub groups: IdVec<GroupId, Group>,
}

pub struct Slot {
    pub local: LocalId,
    /// Whether it ever holds the local for later use. If not, it is a cell that may have no room.
    pub holds_value: bool,
    pub group: GroupId,
    /// Its position in that.
    pub index: usize,
}

/// Slots of one scope that no arm needs to drop anything between.
pub struct Group {
    /// In order of declaration.
    pub members: Vec<LocalId>,
    /// The variable that empties them at the end of their scope.
    pub guard: Ident,
}

/// What the arms do with a local.
#[derive(Clone, Copy, Default)]
struct Usage {
    in_a_state: bool,
    /// How many arms pass it on and could leave it in place, and how many could not.
    stays: usize,
    moves: usize,
    /// Whether a step can pass it on for later use.
    is_carried: bool,
}

impl Slots {
    pub(super) fn choose(context: &Context<'_, '_>, is_named: bool, names: &mut Names) -> Self {
        let (analysis, locals) = (context.analysis, &context.lowered.tables.locals);
        let mut has_slot = locals.table(false);
        if !is_named {
            let usage = usage(context);
            for local in locals.ids() {
                let Usage {
                    in_a_state,
                    stays,
                    moves,
                    is_carried,
                } = usage[local];
                let is_worth_it =
                    (is_carried && moves == 0) || (stays >= SEVERAL_ARMS && stays > moves);
                has_slot[local] =
                    in_a_state && (stays >= MANY_ARMS || (is_worth_it && context.may_drop(local)));
            }
            add_counters(context, &mut has_slot);
            while add_outer_locals(context, &mut has_slot) {}
        }
        let mut holds_value = locals.table(false);
        for saved in context
            .pieces
            .iter()
            .flat_map(|piece| &analysis.saved[piece.cut])
        {
            holds_value[saved.local] |= saved.form == Form::Value && saved.outlives_step;
        }
        let mut slots = Self {
            name: Ident::new("slots", Span::mixed_site()),
            parameter: parameter_name(context, &has_slot).map(|name| names.claim(&name)),
            all: Vec::new(),
            positions: locals.table(None),
            groups: IdVec::default(),
        };
        if slots.parameter.is_some() {
            // Of a variable from a macro, rustc says only "value".
            slots.name = names.claim("saved_in_place");
            slots.name.set_span(context.lowered.cuts[CutId(0)].span);
        }

        for local in analysis
            .graph
            .locals_in_order()
            .filter(|&local| has_slot[local])
        {
            slots.positions[local] = Some(slots.all.len());
            slots.all.push(Slot {
                local,
                holds_value: holds_value[local],
                group: GroupId(0),
                index: 0,
            });
        }
        slots
    }

    pub fn position(&self, local: LocalId) -> Option<usize> {
        self.positions[local]
    }

    pub fn of(&self, local: LocalId) -> Option<&Slot> {
        self.position(local).map(|position| &self.all[position])
    }

    pub(super) fn holds(&self, saved: &Saved, entry: Entry) -> bool {
        self.positions[saved.local].is_some() && (saved.outlives_step || entry.is_state())
    }

    /// Starts a new group wherever an arm has a variable between two locals that it leaves in place.
    pub(super) fn group(
        &mut self,
        context: &Context<'_, '_>,
        prologues: &[Prologue<'_, '_>],
        names: &mut Names,
    ) {
        let mut starts_group = context.lowered.tables.locals.table(false);
        for prologue in prologues.iter().filter(|_| !self.all.is_empty()) {
            let (mut has_slot_before, mut has_variable_between) = (false, false);
            for local in prologue.locals().filter(|local| context.may_drop(local.id)) {
                if let Arrives::InPlace { .. } = local.arrives {
                    starts_group[local.id] |= has_variable_between;
                    (has_slot_before, has_variable_between) = (true, false);
                }
                has_variable_between |= has_slot_before && local.is_on_the_stack();
            }
        }
        let mut open = Map::default();
        for slot in &mut self.all {
            let (scope, may_drop) = (
                context.analysis.graph.locals[slot.local].scope,
                context.may_drop(slot.local),
            );
            slot.group = match open.get(&scope) {
                Some(&group) if may_drop && !starts_group[slot.local] => group,
                _ => {
                    let stem =
                        super::variables::stem(&context.lowered.tables.locals[slot.local].name);
                    self.groups.push(Group {
                        members: Vec::new(),
                        guard: names.claim(&format!("{stem}_guard")),
                    })
                }
            };
            slot.index = self.groups[slot.group].members.len();
            self.groups[slot.group].members.push(slot.local);
            open.extend(may_drop.then_some((scope, slot.group)));
        }
    }
}

/// `borrow_of_a_or_b`, if saved locals may borrow from `a` and `b`, which have slots.
fn parameter_name(context: &Context<'_, '_>, has_slot: &IdVec<LocalId, bool>) -> Option<String> {
    let (analysis, locals) = (context.analysis, &context.lowered.tables.locals);
    let crossing = locals
        .ids()
        .filter(|&local| analysis.keeping[local].crosses);
    let lenders = crossing.flat_map(|local| &analysis.graph.locals[local].lenders);
    let lenders: Set<_> = lenders
        .filter(|&&local| has_slot[local] && !locals[local].is_generated())
        .map(|&local| super::variables::stem(&locals[local].name))
        .collect();
    match lenders.values().len() {
        0 => None,
        1..=3 => Some(format!("borrow_of_{}", lenders.values().join("_or_"))),
        _ => Some("borrow_of_a_local".to_owned()),
    }
}

fn usage(context: &Context<'_, '_>) -> IdVec<LocalId, Usage> {
    let (analysis, locals) = (context.analysis, &context.lowered.tables.locals);
    let mut usage = locals.table(Usage::default());
    // For each local, the latest piece that passes it on, and whether it does so for later use.
    let mut passed = locals.table((usize::MAX, false));
    for (position, (piece, summary)) in context.each().enumerate().skip(1) {
        for saved in summary.exits.iter().flat_map(|&exit| &analysis.saved[exit]) {
            let was_used = passed[saved.local].0 == position && passed[saved.local].1;
            passed[saved.local] = (position, was_used || saved.is_used);
        }
        for saved in &analysis.saved[piece.cut] {
            let (usage, (by, is_used)) = (&mut usage[saved.local], passed[saved.local]);
            usage.in_a_state |= piece.entry.is_state();
            if by == position {
                let stays = context.in_place(summary, saved.local, saved.form) != Arrives::Moved;
                usage.stays += usize::from(stays);
                // In a state, a borrow that cannot be saved gets an error that points to the yield.
                let may_borrow = !analysis.graph.locals[saved.local].lenders.is_empty();
                usage.moves += usize::from(!stays && (is_used || may_borrow));
                usage.is_carried |= stays && is_used && piece.entry.is_state();
            }
        }
    }
    usage
}

/// Gives a slot to a loop's range if it would move between variants of different layouts. It would be
/// read back whole before the store of its start had landed, which stalls the processor.
fn add_counters(context: &Context<'_, '_>, has_slot: &mut IdVec<LocalId, bool>) {
    let tables = &context.lowered.tables;
    let mut first = tables.locals.table(None);
    let yields = |piece: &&Piece<'_>| matches!(piece.entry, Entry::Resume(point) if !tables.points[point].is_child);
    for saved in context
        .pieces
        .iter()
        .filter(yields)
        .map(|piece| &context.analysis.saved[piece.cut])
    {
        for &Saved { local, .. } in saved {
            if tables.locals[local].role == Role::Iterator && !context.may_drop(local) {
                has_slot[local] |= *first[local].get_or_insert(saved.len()) != saved.len();
            }
        }
    }
}

/// Gives a slot to what must drop after a local that has one. Returns whether there was any.
fn add_outer_locals(context: &Context<'_, '_>, has_slot: &mut IdVec<LocalId, bool>) -> bool {
    let mut has_added = false;
    for cut in context.states() {
        let mut is_outer = false;
        for &Saved { local, .. } in context.analysis.saved[cut].iter().rev() {
            if context.may_drop(local) {
                has_added |= is_outer && !has_slot[local];
                is_outer |= has_slot[local];
                has_slot[local] = is_outer;
            }
        }
    }
    has_added
}
