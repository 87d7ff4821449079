//! A pause, a resume or an end of a selection is a request to each of its runs, in start order. A pause
//! also goes to their descendants.

use super::state::{Core, Frame};
use crate::Handle;
use crate::scheduler::tables::group_calls::Action;
use crate::scheduler::tables::nesting::MAX_DEPTH;
use crate::scheduler::tables::slot::Flags;
use crate::scheduler::values::select::Select;

/// From this depth on, a repeated call leaves its work to the call that it repeats. The handlers
/// that are still to come then have the other half of the stack.
pub(super) const DEEP: u32 = MAX_DEPTH / 2;

impl<W> Frame<'_, W> {
    /// Returns how many runs were selected. Those that start meanwhile are not among them.
    pub(in crate::scheduler) fn act_on(&mut self, runs: Select<'_>, action: Action) -> usize {
        self.catch_up();
        if let Select::Run(run) = runs {
            let selected = self.core.find(run).is_some();
            self.act(run, action);
            return usize::from(selected);
        }
        let selected = self.core.count(runs);
        match self.core.group_calls.find(action, runs) {
            _ if selected == 0 => {}
            Some(call) => self.repeat_call(call, runs),
            None => {
                let members = self.core.select(runs);
                let call = self.core.group_calls.begin(action, runs, members);
                // A repeat may have been at a run already, but a handler may also have undone that.
                let mut position = 0;
                while self.act_at(call, position) {
                    position += 1;
                }
                self.core.group_calls.end();
            }
        }
        selected
    }

    fn repeat_call(&mut self, call: usize, runs: Select<'_>) {
        let core = &mut *self.core;
        let changed = core.group_calls.changed[core.group_calls.stack[call].considered..].iter();
        let added = changed.filter(|&&run| core.selects(runs, run));
        let added = core.sorted(added.map(|run| run.index));
        let repeated = &mut core.group_calls.stack[call];
        repeated.considered = core.group_calls.changed.len();
        repeated.runs.extend(added);
        while self.core.depth < DEEP && self.act_at(call, self.core.group_calls.stack[call].done) {}
    }

    /// Acts on one run of a call. Returns `false` if it has none at that position.
    fn act_at(&mut self, call: usize, position: usize) -> bool {
        let call = &mut self.core.group_calls.stack[call];
        let (Some(&run), action) = (call.runs.get(position), call.action) else {
            return false;
        };
        call.done = call.done.max(position + 1);
        self.act(run, action);
        true
    }

    fn act(&mut self, run: Handle, action: Action) {
        match action {
            Action::Pause | Action::Resume => self.set_paused(run, action == Action::Pause),
            Action::Terminate | Action::Stop => self.end(run, action == Action::Stop),
        }
    }

    fn set_paused(&mut self, run: Handle, paused: bool) {
        if self.core.find(run).is_none() || self.core.has(run, Flags::OWN_PAUSE) == paused {
            return;
        }
        self.core.group_calls.note_change(run);
        // Whether this changes the run's pause. If not, it changes nothing for its descendants.
        let set = |core: &mut Core<W>, run: Handle, reason| {
            let flags = &mut core.record_mut(run.index).flags;
            let before = flags.any(Flags::SHARED_PAUSE);
            flags.set(reason, paused);
            flags.any(Flags::SHARED_PAUSE) != before
        };
        if !set(self.core, run, Flags::OWN_PAUSE) {
            return;
        }
        // All flags are set before any hook runs, since a hook may change them again.
        let inherit = |core: &mut Core<W>, child| set(core, child, Flags::PARENT_PAUSE);
        let descendants = self.core.descendants(run, inherit);
        self.handle_requests(run);
        for descendant in descendants {
            self.handle_requests(descendant);
        }
    }
}
