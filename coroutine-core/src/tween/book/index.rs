//! Finding the entries that may be on a place, without a look at the others.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::any::TypeId;
use core::ops::Bound::{Excluded, Unbounded};

use crate::Mark;
use crate::tween::targets::place::Place;

/// `holds` keeps those that are moving apart, so that a claim pays nothing for the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    /// What is shorter than `2 << class` bytes can reach an address only from that near before it.
    Memory {
        holds: bool,
        class: u8,
        start: usize,
        end: usize,
    },
    Identity {
        holds: bool,
        identity: Mark,
    },
    /// The index and generation of a run.
    Run(u32, u32),
    Offsets,
    /// The type of a tween whose values are known only by their addresses. This sorts last.
    Kind(TypeId),
}

impl Key {
    pub(super) fn of(place: &Place, holds: bool) -> impl Iterator<Item = Self> + use<> {
        let memory = place.memory().and_then(|bytes| {
            let (class, start, end) = (bytes.len().checked_ilog2()? as u8, bytes.start, bytes.end);
            Some(Self::Memory {
                holds,
                class,
                start,
                end,
            })
        });
        let identity = place
            .identity()
            .map(|identity| Self::Identity { holds, identity });
        memory.into_iter().chain(identity)
    }
}

#[derive(Default)]
pub(super) struct Index {
    slots: BTreeSet<(Key, u32)>,
    /// A bit for each class that has been used.
    classes: u64,
}

impl Index {
    pub(super) fn insert(&mut self, key: Key, slot: u32) {
        if let Key::Memory { class, .. } = key {
            self.classes |= 1 << class;
        }
        self.slots.insert((key, slot));
    }

    pub(super) fn remove(&mut self, key: Key, slot: u32) {
        self.slots.remove(&(key, slot));
    }

    pub(super) fn under(&self, key: Key) -> impl Iterator<Item = u32> {
        self.slots
            .range((key, 0)..=(key, u32::MAX))
            .map(|&(_, slot)| slot)
    }

    /// Adds the slots that have this place's identity or some of its memory.
    pub(super) fn find(&self, place: &Place, holds: bool, found: &mut Vec<u32>) {
        if let Some(identity) = place.identity() {
            found.extend(self.under(Key::Identity { holds, identity }));
        }
        let Some(bytes) = place.memory() else { return };
        for class in (0..usize::BITS as u8 - 1).filter(|class| self.classes >> class & 1 == 1) {
            let at = |start| {
                (
                    Key::Memory {
                        holds,
                        class,
                        start,
                        end: 0,
                    },
                    0,
                )
            };
            for &(key, slot) in self
                .slots
                .range(at(bytes.start.saturating_sub(2 << class))..at(bytes.end))
            {
                found.extend(
                    matches!(key, Key::Memory { end, .. } if end > bytes.start).then_some(slot),
                );
            }
        }
    }

    pub(super) fn kind_after(&self, last: Option<TypeId>) -> Option<TypeId> {
        let from = Excluded((last.map_or(Key::Offsets, Key::Kind), u32::MAX));
        match self.slots.range((from, Unbounded)).next()? {
            &(Key::Kind(kind), _) => Some(kind),
            _ => None,
        }
    }
}
