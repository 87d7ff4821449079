//! When the steps of a sequence start follows from their anchors and lengths alone.
//!
//! So it is not saved, and when a step that goes at a speed learns its length, those after it move.

use alloc::vec::Vec;

use crate::tween::clock::timeline::Nanos;

/// Where a step starts.
#[derive(Clone, Copy)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Place")
)]
pub(crate) enum Anchor {
    /// When all steps added before it have ended.
    Then,
    /// With the last step that was placed by `Then`.
    Join,
    At(Nanos),
    /// At the start, pushing back all steps added before it.
    Before,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The step's index, in the order added.
    pub(super) step: usize,
    pub(super) anchor: Anchor,
    pub(super) start: Nanos,
    length: Nanos,
    /// How many steps had been prepended when this one was added.
    prepended: usize,
    after: Totals,
}

/// All that a slot's start depends on, of the slots before it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Totals {
    end: Nanos,
    join_at: Nanos,
}

#[derive(Clone, Default)]
pub(super) struct Layout {
    /// The prepended steps, the last added first, and then the others in the order added.
    pub(super) slots: Vec<Slot>,
    prepended: usize,
    /// The last slot has this too, but a frame has no other reason to fetch that.
    length: Nanos,
}

impl Layout {
    #[inline]
    pub(super) fn length(&self) -> Nanos {
        self.length
    }

    pub(super) fn push(&mut self, anchor: Anchor, length: Nanos) {
        let slot = Slot {
            step: self.slots.len(),
            anchor,
            start: 0,
            length,
            prepended: self.prepended,
            after: Totals::default(),
        };
        let index = match anchor {
            Anchor::Before => 0,
            _ => self.slots.len(),
        };
        self.prepended += usize::from(matches!(anchor, Anchor::Before));
        self.slots.insert(index, slot);
        (index..self.slots.len()).for_each(|index| _ = self.place(index));
    }

    /// Changes the length of one slot, and returns the index after the last that may have moved.
    pub(super) fn resize(&mut self, index: usize, length: Nanos) -> usize {
        if self.slots[index].length == length {
            return index + 1;
        }
        self.slots[index].length = length;
        // A prepended step also moves those that were inserted at a time, however late they come.
        let moves_all = index < self.prepended;
        let count = self.slots.len();
        let settled = (index..count).find(|&index| !self.place(index) && !moves_all);
        settled.map_or(count, |last| last + 1)
    }

    /// Works out where a slot starts. Returns whether the next one is affected.
    fn place(&mut self, index: usize) -> bool {
        let after = |count: usize| count.checked_sub(1).map(|last| self.slots[last].after);
        let (slot, before) = (self.slots[index], after(index).unwrap_or_default());
        let start = match slot.anchor {
            Anchor::Then | Anchor::Before => before.end,
            Anchor::Join => before.join_at,
            Anchor::At(at) => {
                let pushed_back = after(self.prepended - slot.prepended).unwrap_or_default();
                pushed_back.end.saturating_add(at)
            }
        };
        let end = start.saturating_add(slot.length);
        let after = Totals {
            end: before.end.max(end),
            join_at: match slot.anchor {
                Anchor::Then => start,
                Anchor::Before => end,
                Anchor::Join | Anchor::At(_) => before.join_at,
            },
        };
        self.slots[index] = Slot {
            start,
            after,
            ..slot
        };
        if index + 1 == self.slots.len() {
            self.length = after.end;
        }
        after != slot.after
    }

    /// The anchors, in the order added.
    pub(super) fn anchors(&self) -> Vec<Anchor> {
        let mut anchors = alloc::vec![Anchor::Then; self.slots.len()];
        (self.slots.iter()).for_each(|slot| anchors[slot.step] = slot.anchor);
        anchors
    }
}
