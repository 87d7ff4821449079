//! What a [`Frame`] can do to runs: select, pause, resume, end and send to them.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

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

    /// Gives a message to the [`step_for_message`](crate::Instruction::step_for_message) of a
    /// run's instruction, whatever the run waits for, and also if it is paused. Returns `false`,
    /// and drops the message, if the run has ended.
    ///
    /// That happens before this returns, except that a run that is running goes on to its next
    /// yield first.
    pub fn send(&mut self, run: Handle, message: impl Any) -> bool {
        self.catch_up();
        let is_executing = self.is_executing(run);
        if is_executing {
            self.core.mail.push(run.index, Box::new(message));
            self.handle_requests(run);
        }
        is_executing
    }
}
