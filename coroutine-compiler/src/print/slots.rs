//! Writes the slots: a tuple of groups, each of which is one slot or a tuple of several.
//!
//! Later locals come first, so that they drop first. A struct would have names, but also a declaration and a
//! derive for rustc to check in every coroutine, and functions that no two machines can share.

use proc_macro2::TokenStream;

use super::Printer;
use crate::ids::{GroupId, LocalId};
use crate::plan::{Group, Slot, SlotPath};
use crate::prelude::*;

/// The longest tuple that has `Default`. Any longer is cut into a tuple of tuples.
const MAX_ARITY: usize = 12;

fn tuple(parts: &[TokenStream]) -> TokenStream {
    match parts.len() {
        0..=MAX_ARITY => code!((#(#parts,)*)),
        _ => tuple(&Vec::from_iter(parts.chunks(MAX_ARITY).map(tuple))),
    }
}

/// The part with this index of a [`tuple`] of `count` parts.
fn part(whole: TokenStream, index: usize, count: usize) -> TokenStream {
    let whole = match count {
        0..=MAX_ARITY => whole,
        _ => part(whole, index / MAX_ARITY, count.div_ceil(MAX_ARITY)),
    };
    let index = proc_macro2::Literal::usize_unsuffixed(index % MAX_ARITY);
    code!(#whole.#index)
}

impl Printer<'_> {
    /// The slots as a type or as a value, given each one.
    pub(super) fn all_slots(&self, each: &dyn Fn(&Slot) -> TokenStream) -> TokenStream {
        let slots = &self.machine.slots;
        let group = |group: &Group| {
            let members = group.members.iter().rev().filter_map(|&it| slots.of(it));
            let mut members: Vec<_> = members.map(each).collect();
            match members.len() {
                1 => members.remove(0),
                _ => tuple(&members),
            }
        };
        tuple(&Vec::from_iter(
            slots.groups.values().iter().rev().map(group),
        ))
    }

    /// The type of the slots, as far as the transition must know it before it infers the rest.
    pub(super) fn slots_type(&self) -> TokenStream {
        self.all_slots(
            &|slot| match self.machine.variables[slot.local].decisions[..] {
                _ if !slot.holds_value => code!(_),
                [] => code!(__co::Slot<_>),
                _ => code!(__co::Slot<_, _>),
            },
        )
    }

    pub(super) fn group_path(&self, group: GroupId) -> TokenStream {
        let (all, count) = (
            &self.machine.slots.name,
            self.machine.slots.groups.values().len(),
        );
        part(code!(#all), count - 1 - group.0, count)
    }

    pub(super) fn slot(&self, SlotPath { local, is_guarded }: SlotPath) -> TokenStream {
        let slots = &self.machine.slots;
        let Some(slot) = slots.of(local) else {
            return code!();
        };
        let Group { members, guard } = &slots.groups[slot.group];
        let group = match is_guarded {
            true => code!((*#guard.0)),
            false => self.group_path(slot.group),
        };
        match members.len() {
            1 => group,
            count => part(group, count - 1 - slot.index, count),
        }
    }

    /// The slot, where no guard has borrowed it.
    pub(super) fn slot_of(&self, local: LocalId) -> TokenStream {
        let is_guarded = false;
        self.slot(SlotPath { local, is_guarded })
    }
}
