//! The runs that may be waiting for a phase or a time.
//!
//! An entry is only a hint: nothing is removed when a run is paused or ends. The slot has the last
//! word when the entry comes up.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::{Ordering, Reverse};

use crate::scheduler::values::due::Due;

/// Twelve bytes, where a `u64` would pad it to sixteen. Timers are ordered by deadline alone.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
pub(crate) struct Timer {
    pub(crate) at: u64,
    pub(crate) index: u32,
}

impl Ord for Timer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        u64::cmp(&{ self.at }, &{ other.at })
    }
}

impl PartialOrd for Timer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Timer {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Timer {}

/// The kind of deadline in each heap of timers.
pub(crate) const DEADLINES: [fn(u64) -> Due; 2] = [Due::Scaled, Due::Real];

#[derive(Default)]
pub(crate) struct Queues {
    /// For each phase, the slots that may be waiting for it. No slot is listed twice.
    pub(crate) phases: [Vec<u32>; 3],
    pub(crate) timers: [BinaryHeap<Reverse<Timer>>; 2],
    /// For each heap, at most how many of its timers nobody waits for any more.
    pub(crate) abandoned: [usize; 2],
}

impl Queues {
    /// Notes that a run has left this wait, though its timer may still be queued.
    #[inline]
    pub(crate) fn abandon(&mut self, due: Due) {
        self.abandoned[0] += usize::from(matches!(due, Due::Scaled(_) | Due::Several));
        self.abandoned[1] += usize::from(matches!(due, Due::Real(_) | Due::Several));
    }
}
