//! Each child of a combinator has a wait of its own. The combinator keeps that, as the scheduler does
//! for a run.

use super::beat::Beat;
use super::clock::Clock;
use super::due::Due;
use super::position::BranchId;

/// When a child is next stepped, and what it carries from step to step.
///
/// This is `Copy`, because giving combinators a destructor would change which locals coroutines
/// hold, and so their saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BranchState {
    pub(crate) due: Due,
    /// The era of the deadline in `due`, which wraps. The scheduler cannot reach in here when one ends.
    pub(crate) era: u32,
    /// The beat that a plain [`Wait`](crate::Wait) waits for, which it hands back to the scope around it.
    pub(crate) beat: Beat,
    /// Given once the child has something in its scope.
    pub(crate) scope: Option<BranchId>,
}

impl From<Due> for BranchState {
    fn from(due: Due) -> Self {
        Self {
            due,
            era: 0,
            beat: Beat(None),
            scope: None,
        }
    }
}

impl BranchState {
    /// The wait, as the clock counts now.
    #[inline]
    pub(crate) fn due(&self, clock: &Clock) -> Due {
        match Self::era_of(self.due, clock).wrapping_sub(self.era) {
            0 => self.due,
            eras => self.due.after_eras(eras.into(), eras.into()),
        }
    }

    #[inline]
    pub(crate) fn set_due(&mut self, due: Due, clock: &Clock) {
        (self.due, self.era) = (due, Self::era_of(due, clock));
    }

    #[inline]
    fn era_of(due: Due, clock: &Clock) -> u32 {
        match due {
            Due::Scaled(_) => clock.scaled.era as u32,
            Due::Real(_) => clock.real.era as u32,
            _ => 0,
        }
    }
}
