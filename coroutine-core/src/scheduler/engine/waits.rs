//! What a run yields decides what wakes it: the queue of a phase, a timer, or the list of waiters of a
//! run or an inbox.
//!
//! A waiter goes on in the pass that wakes it, unless it has had its step in that pass.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

use super::state::{BoxedBody, Core, Stepped};
use crate::Wait;
use crate::scheduler::tables::extras::Waiter;
use crate::scheduler::tables::slot::{Flags, Storage};
use crate::scheduler::tables::wait_sets::WaitSetId;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::growth::push_pruning;
use crate::scheduler::values::position::{Position, TRUNK};

impl<W> Core<W> {
    /// Records what a run has yielded. `registered` is the height of that stack before the step.
    #[inline]
    pub(super) fn suspend(&mut self, index: u32, stepped: Stepped, registered: usize) {
        if stepped == Stepped::NextFrame {
            self.yielded = Wait::NextFrame;
        }
        // A run that is restored has no wrapper to do this. In the awake list nothing changes it.
        if let Some(task) = self.task(index) {
            task.note(self.yielded);
        }
        let mut due = match self.yielded {
            // The commonest reason to be here.
            Wait::Seconds { nanos: nanos @ 1.. } => return self.sleep(index, nanos, registered),
            Wait::Every { nanos } => self.next_beat(index, nanos),
            wait => Due::new(wait, &self.clock),
        };
        let mut polls = due.phase().is_some();
        if due == Due::Several {
            (due, polls) = self.collect_registered(index, registered);
        }
        self.registered.truncate(registered);

        let record = &mut self.slots[index as usize].record;
        record.set_due(due);
        if !polls {
            record.since = self.millis;
        }
        match due {
            Due::Run(_) | Due::Signal(_) | Due::Several if self.pass.phase.is_some() => {
                record.flags.set(Flags::RAN, true);
                self.pass.ran.push(index);
            }
            Due::Idle => {
                let ending = self.unless_cut_short(index, Ending::Done);
                self.wake_waiters(Due::Run(self.handle(index)), Some(ending));
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn sleep(&mut self, index: u32, nanos: u64, registered: usize) {
        self.registered.truncate(registered);
        let record = &mut self.slots[index as usize].record;
        record.set_due(Due::Scaled(nanos).thawed(&self.clock));
        record.since = self.millis;
    }

    #[inline(never)]
    fn next_beat(&mut self, index: u32, period: u64) -> Due {
        let scopes = &mut self.extras.entry(index).scopes;
        let (branch, depth) = (TRUNK, scopes.innermost(TRUNK));
        let beat = &mut scopes.entry(Position { branch, depth }).beat;
        Due::new(beat.advance(period, &self.clock), &self.clock)
    }

    /// Turns the waits that a combinator registered into as few as will wake it in time. Also says
    /// whether one of them is just for a pass.
    #[inline(never)]
    fn collect_registered(&mut self, index: u32, from: usize) -> (Due, bool) {
        let next_update = self.clock.next_update();
        let registered = self.registered.get(from..).unwrap_or_default();
        // `None` if it takes both.
        let sooner = |a, b| match (a, b) {
            (Due::WaitSet(_), _) | (_, Due::WaitSet(_)) => None,
            (Due::Never, other) | (other, Due::Never) => Some(other),
            (Due::Scaled(a), Due::Scaled(b)) => Some(Due::Scaled(a.min(b))),
            (Due::Real(a), Due::Real(b)) => Some(Due::Real(a.min(b))),
            (Due::Update(a), Due::Update(b)) => Some(Due::Update(a.min(b))),
            (Due::Update(frame), Due::Scaled(_) | Due::Real(_))
            | (Due::Scaled(_) | Due::Real(_), Due::Update(frame)) => {
                (frame <= next_update).then_some(Due::Update(frame))
            }
            _ => (a == b).then_some(a),
        };
        if registered.is_empty() {
            return (Due::new(Wait::NextFrame, &self.clock), true);
        }
        if let Some(due) = registered.iter().copied().try_fold(Due::Never, sooner) {
            return (due, due.phase().is_some());
        }
        // Only the first timer on each clock is kept, so that a run never has many in a queue.
        let (dues, mut timers) = (&mut self.extras.entry(index).dues, [None; 2]);
        dues.clear();
        for &due in registered {
            if let Due::Scaled(_) | Due::Real(_) = due {
                let first = &mut timers[usize::from(matches!(due, Due::Real(_)))];
                let first = *first.get_or_insert(dues.len());
                if let Some(earlier) = dues.get_mut(first) {
                    *earlier = sooner(*earlier, due).unwrap_or(due);
                    continue;
                }
            }
            dues.push(due);
            // An awaited run may have ended since its waiter's part of this step.
            if let (Due::WaitSet(serial), Some(sets)) = (due, &mut self.wait_sets)
                && sets.set_position(WaitSetId { index, serial }, dues.len() - 1)
            {
                dues.push(Due::Update(next_update));
            }
        }
        (Due::Several, dues.iter().any(|due| due.phase().is_some()))
    }

    /// For a pause: deadlines become the time that remains.
    pub(super) fn freeze(&mut self, index: u32) {
        let clock = self.clock;
        self.map_dues(index, |due| due.frozen(&clock));
        if let Some(extra) = self.extras.get_mut(index) {
            extra.scopes.map_beats(|beat| beat.frozen(&clock));
        }
    }

    pub(super) fn thaw(&mut self, index: u32) {
        let clock = self.clock;
        self.map_dues(index, |due| due.thawed(&clock));
        if let Some(extra) = self.extras.get_mut(index) {
            extra.scopes.map_beats(|beat| beat.thawed(&clock));
        }
    }

    /// Puts a body back in its slot, to be stepped when it is due.
    #[inline]
    pub(crate) fn park(&mut self, index: u32, body: BoxedBody<W>) {
        self.slots[index as usize].body = Some(body);
        match self.record(index).due() {
            Due::Several => {
                for position in 0..self.dues(index).len() as u32 {
                    let due = self.dues(index)[position as usize];
                    self.schedule_wait(Waiter { index, position }, due);
                }
            }
            due => self.schedule_wait(Waiter { index, position: 0 }, due),
        }
        // A run that is resumed before its turn in a pass does not miss that turn.
        if let Some(phase) = self.pass.phase
            && self.key(index) > self.awake.last_stepped.get()
            && self.is_due(index, phase)
        {
            self.step_in_this_pass(index);
        }
    }

    /// Arranges for one wait to wake its run.
    #[inline(always)]
    fn schedule_wait(&mut self, waiter: Waiter, mut due: Due) {
        if let Due::Run(_) | Due::Signal(_) = due {
            if self.is_pending(due) {
                return self.add_waiter(due, waiter);
            }
            if let Due::Run(target) = due {
                let ending = self.ending(target);
                self.record_mut(waiter.index).flags.set_awaited(ending);
            }
            due = Due::Update(self.clock.next_update());
            self.end_wait(waiter, due);
        }
        if !self.record(waiter.index).flags.any(Flags::PAUSED) {
            self.enqueue(waiter.index, due);
        }
    }

    fn waits_for(&self, Waiter { index, position }: Waiter, event: Due) -> bool {
        let due = match self.record(index).due() {
            Due::Several => self.dues(index).get(position as usize).copied(),
            due => Some(due),
        };
        self.record(index).storage == Storage::Slot && due == Some(event)
    }

    /// Replaces a wait for a run or a signal that has come.
    fn end_wait(&mut self, Waiter { index, position }: Waiter, due: Due) {
        let record = self.record_mut(index);
        match record.due() {
            Due::Several => self.extras.entry(index).dues[position as usize] = due,
            _ => record.set_due(due),
        }
    }

    /// The list of those that wait for a run or a signal, if it has one.
    #[inline]
    fn waiters(&mut self, event: Due) -> Option<&mut Vec<Waiter>> {
        match event {
            Due::Run(run) => Some(&mut self.extras.get_mut(run.index)?.waiters),
            Due::Signal(inbox) => Some(&mut self.inboxes.get_mut(inbox)?.waiters),
            _ => None,
        }
    }

    #[inline(never)]
    fn add_waiter(&mut self, event: Due, waiter: Waiter) {
        if let Due::Run(run) = event {
            self.extras.entry(run.index);
        }
        let mut waiters = self.waiters(event).map(mem::take).unwrap_or_default();
        push_pruning(&mut waiters, waiter, |waiters| {
            waiters.retain(|&waiter| self.waits_for(waiter, event));
            waiters.sort_unstable();
            waiters.dedup();
        });
        if let Some(list) = self.waiters(event) {
            *list = waiters;
        }
    }

    /// Wakes those that wait for a run, which has this ending, or for a signal.
    #[inline]
    pub(crate) fn wake_waiters(&mut self, event: Due, ending: Option<Ending>) {
        if self.wait_sets.is_some() {
            self.wake_in_sets(event, ending);
        }
        let Some(mut waiters) = self.waiters(event).map(mem::take) else {
            return;
        };
        for waiter in waiters.drain(..) {
            if self.waits_for(waiter, event) {
                self.wake(waiter, ending);
            }
        }
        if let Some(list) = self.waiters(event) {
            *list = waiters;
        }
    }

    /// A wait set stays among the waits of its run, so the wait that has ended is added to them.
    #[inline(never)]
    fn wake_in_sets(&mut self, event: Due, ending: Option<Ending>) {
        let woken = self.wait_sets.as_mut().map(|sets| sets.wake(event));
        for (WaitSetId { index, serial }, position) in woken.unwrap_or_default() {
            let position = position as u32;
            if self.waits_for(Waiter { index, position }, Due::WaitSet(serial)) {
                let position = self.dues(index).len() as u32;
                self.extras.entry(index).dues.push(event);
                self.wake(Waiter { index, position }, ending);
            }
        }
    }

    fn wake(&mut self, waiter: Waiter, ending: Option<Ending>) {
        let flags = &mut self.slots[waiter.index as usize].record.flags;
        if ending.is_some() {
            flags.set_awaited(ending);
        }
        let at_once = self.pass.phase.is_some() && !flags.any(Flags::RAN.and(Flags::PAUSED));
        let woken = if at_once {
            self.step_in_this_pass(waiter.index);
            Due::Now
        } else {
            Due::Update(self.clock.next_update())
        };
        self.end_wait(waiter, woken);
        self.enqueue(waiter.index, woken);
    }

    fn step_in_this_pass(&mut self, index: u32) {
        let key = self.key(index);
        self.pass.woken.push(Reverse(key));
        self.awake.limit.update(|limit| limit.min(key));
    }
}
