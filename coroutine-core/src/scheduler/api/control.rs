//! What a [`Frame`] can do to runs: select, pause, resume, end and send to them.

use alloc::vec::Vec;

use crate::Handle;
use crate::scheduler::engine::state::Frame;
use crate::scheduler::tables::group_calls::Action;
use crate::scheduler::values::select::IntoSelect;

impl<W> Frame<'_, W> {
    /// Pauses runs and their children, and returns how many runs were selected.
    ///
    /// A paused run keeps the remaining time of its wait. One that is running goes on to its next
    /// yield first.
    pub fn pause<'s, M>(&mut self, runs: impl IntoSelect<'s, M>) -> usize {
        self.act_on(runs.into_select(), Action::Pause)
    }

    /// Ends the pause of runs, and returns how many runs were selected.
    ///
    /// A child stays paused for as long as its parent is, and also if it was paused itself.
    pub fn resume<'s, M>(&mut self, runs: impl IntoSelect<'s, M>) -> usize {
        self.act_on(runs.into_select(), Action::Resume)
    }

    /// Ends runs and their children early, and returns how many runs were selected.
    ///
    /// Hooks, handlers and destructors run before this returns, except that a run that is running
    /// goes on to its next yield first.
    #[doc(alias = "StopCoroutine")]
    pub fn terminate<'s, M>(&mut self, runs: impl IntoSelect<'s, M>) -> usize {
        self.act_on(runs.into_select(), Action::Terminate)
    }

    /// Like [`terminate`](Self::terminate), but calls no hook and fires no event.
    ///
    /// Destructors and `finally` still run, and waiters wake.
    pub fn stop<'s, M>(&mut self, runs: impl IntoSelect<'s, M>) -> usize {
        self.act_on(runs.into_select(), Action::Stop)
    }

    /// The handles of the selected runs that have not ended, in start order.
    pub fn select<'s, M>(&self, runs: impl IntoSelect<'s, M>) -> Vec<Handle> {
        self.core.select(runs.into_select())
    }
}
