//! The runs that may be waiting for a phase or a time.
//!
//! An entry is only a hint: nothing is removed when a run is paused or ends. The slot has the last
//! word when the entry comes up.

use alloc::vec::Vec;

use super::timers::Timers;
use crate::scheduler::values::due::Due;

/// The kind of deadline on each clock.
pub(crate) const DEADLINES: [fn(u64) -> Due; 2] = [Due::Scaled, Due::Real];

#[derive(Default)]
pub(crate) struct Queues {
    /// For each phase, the slots that may be waiting for it. No slot is listed twice.
    pub(crate) phases: [Vec<u32>; 3],
    pub(crate) timers: [Timers; 2],
    /// For each clock, at most how many of its timers nobody waits for any more.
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
