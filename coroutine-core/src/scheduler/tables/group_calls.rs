//! The calls on groups of runs that are in progress.
//!
//! A handler often repeats the call that it is part of, as when each member of a squad terminates
//! the squad. The repeat carries on from where that call is, rather than going through all again.

use alloc::vec::Vec;

use crate::Handle;
use crate::scheduler::values::select::{OwnedSelect, Select};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Pause,
    Resume,
    Terminate,
    Stop,
}

pub(crate) struct GroupCall {
    pub(crate) action: Action,
    pub(crate) select: OwnedSelect,
    pub(crate) runs: Vec<Handle>,
    /// How many of `runs` have been acted on.
    pub(crate) done: usize,
    /// How many of [`GroupCalls::changed`] have been considered for `runs`.
    pub(crate) considered: usize,
}

#[derive(Default)]
pub(crate) struct GroupCalls {
    /// Outermost first.
    pub(crate) stack: Vec<GroupCall>,
    /// Runs that a repeat may have to add, since they have started, changed groups, or been paused
    /// or resumed.
    pub(crate) changed: Vec<Handle>,
}

impl GroupCalls {
    #[inline]
    pub(crate) fn note_change(&mut self, run: Handle) {
        if !self.stack.is_empty() {
            self.changed.push(run);
        }
    }

    pub(crate) fn find(&self, action: Action, select: Select<'_>) -> Option<usize> {
        let is_same = |call: &GroupCall| call.action == action && call.select.get() == select;
        self.stack.iter().position(is_same)
    }

    /// Returns its position.
    pub(crate) fn begin(&mut self, action: Action, select: Select<'_>, runs: Vec<Handle>) -> usize {
        self.stack.push(GroupCall {
            action,
            select: select.into(),
            runs,
            done: 0,
            considered: self.changed.len(),
        });
        self.stack.len() - 1
    }

    pub(crate) fn end(&mut self) {
        self.stack.pop();
        if self.stack.is_empty() {
            self.changed.clear();
        }
    }
}
