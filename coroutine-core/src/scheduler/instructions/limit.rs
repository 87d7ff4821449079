//! The timer of a `timeout`: a branch that waits for some seconds, in a third of the room.
//!
//! Nearly every step of a timeout only finds that the time has not come, and waits for memory to say so.
//! For anything else, the limit is unpacked into the branch that it stands for.

use super::branch::{Branch, Pace};
use super::custom::WaitFor;
use crate::scheduler::engine::state::Frame;
use crate::scheduler::values::branch_state::BranchState;
use crate::scheduler::values::due::{Due, PackedDue};
use crate::{Step, Wait};

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(from = "Branch<WaitFor>", into = "Branch<WaitFor>")
)]
pub(super) struct Limit {
    nanos: u64,
    /// [`Due::Now`] before the first step, and [`Due::Idle`] once it has ended.
    due: PackedDue,
    era: u32,
}

impl Limit {
    pub(super) fn new(nanos: u64) -> Self {
        let (due, era) = (Due::Now.into(), 0);
        Self { nanos, due, era }
    }

    /// See [`Branch::poll`].
    #[inline(always)]
    pub(super) fn poll<W>(&mut self, cx: &mut Frame<'_, W>) -> Step<Pace, ()> {
        let scaled = cx.core.clock.scaled;
        if self.era == scaled.era as u32 && self.due.is_scaled_after(scaled.now) {
            return Step::Yielded(Pace::LaterUpdate);
        }
        self.unpacked(|branch| branch.poll(cx))
    }

    #[cold]
    pub(super) fn unpacked<T>(&mut self, work: impl FnOnce(&mut Branch<WaitFor>) -> T) -> T {
        let mut branch = Branch::from(*self);
        let result = work(&mut branch);
        *self = branch.into();
        result
    }
}

impl From<Limit> for Branch<WaitFor> {
    fn from(Limit { nanos, due, era }: Limit) -> Self {
        let wait = Wait::timed(nanos, |nanos| Wait::Seconds { nanos });
        match due.into() {
            Due::Now => Self::new(WaitFor(Some(wait))),
            Due::Idle => Self::Gone,
            due => Self::Running {
                child: WaitFor(None),
                wait,
                state: BranchState {
                    era,
                    ..BranchState::from(due)
                },
            },
        }
    }
}

impl From<Branch<WaitFor>> for Limit {
    fn from(branch: Branch<WaitFor>) -> Self {
        let Branch::Running { child, wait, state } = branch else {
            let due = Due::Idle.into();
            return Self {
                due,
                ..Self::new(0)
            };
        };
        let nanos = match child.0.unwrap_or(wait) {
            Wait::Seconds { nanos } => nanos,
            Wait::Forever => u64::MAX,
            _ => 0,
        };
        let (due, era) = (state.due.into(), state.era);
        Self { nanos, due, era }
    }
}

impl core::fmt::Debug for Limit {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        Branch::from(*self).fmt(f)
    }
}
