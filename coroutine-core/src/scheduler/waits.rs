//! Putting a run to sleep, and waking those that wait for another.

use alloc::borrow::ToOwned;
use core::cmp::Reverse;
use core::mem;

use super::Ending;
use super::body::{BoxedBody, Signal};
use super::due::Due;
use super::slot::{Flags, Record, Storage};
use super::state::Core;
use crate::{Handle, Wait};

impl<W> Core<W> {
    /// Records what a run has yielded. `lodged` is the height of that stack before the step.
    #[inline]
    pub(super) fn suspend(&mut self, index: u32, signal: Signal, lodged: usize) {
        let wait = match signal {
            Signal::Wait => self.yielded,
            _ => Wait::NextFrame,
        };
        let mut due = Due::new(wait, &self.clock);
        if due == Due::Several {
            due = self.collect_lodged(index, lodged);
        }
        self.lodged.truncate(lodged);

        let record = &mut self.slots[index as usize].record;
        record.set_due(due);
        record.since = Record::now(&self.clock);
        if matches!(due, Due::Run(_) | Due::Several) && self.pass.phase.is_some() {
            record.flags.set(Flags::RAN, true);
            self.pass.ran.push(index);
        }
        if due == Due::Idle {
            self.wake_waiters(self.handle(index), Ending::Done);
        }
    }

    /// Turns the waits that a combinator lodged into as few as will wake it in time.
    fn collect_lodged(&mut self, index: u32, from: usize) -> Due {
        let next_update = self.clock.next_update();
        let lodged = self.lodged.get(from..).unwrap_or_default();
        // `None` if it takes both.
        let sooner = |a, b| match (a, b) {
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
        if lodged.is_empty() {
            return Due::new(Wait::NextFrame, &self.clock);
        }
        let single = lodged.iter().copied().try_fold(Due::Never, sooner);
        single.unwrap_or_else(|| {
            lodged.clone_into(&mut self.extras.entry(index).dues);
            Due::Several
        })
    }

    /// Puts a body back in its slot, to be stepped when it is due.
    #[inline]
    pub(crate) fn park(&mut self, index: u32, body: BoxedBody<W>) {
        self.slots[index as usize].body = Some(body);
        match self.record(index).due() {
            Due::Several => {
                for position in 0..self.dues(index).len() {
                    let due = self.register(index, self.dues(index)[position]);
                    self.extras.entry(index).dues[position] = due;
                }
            }
            due => {
                let due = self.register(index, due);
                self.record_mut(index).set_due(due);
            }
        }
        // A run that is resumed before its turn in a pass does not miss that turn.
        if let Some(phase) = self.pass.phase
            && self.key(index) > self.awake.turn.get()
            && self.is_due(index, phase)
        {
            self.step_in_this_pass(index);
        }
    }

    /// Arranges for one wait to wake its run, and returns what the wait has become.
    #[inline]
    fn register(&mut self, index: u32, mut due: Due) -> Due {
        if let Due::Run(target) = due {
            if self.is_pending(target) {
                self.add_waiter(target, index);
                return due;
            }
            let ending = self.ending(target);
            self.record_mut(index).flags.set_awaited(ending);
            due = Due::Update(self.clock.next_update());
        }
        if !self.record(index).flags.any(Flags::PAUSED) {
            self.enqueue(index, due);
        }
        due
    }

    fn waits_for(&self, index: u32, target: Handle) -> bool {
        self.record(index).place == Storage::Slot
            && self.any_due(index, |due| due == Due::Run(target))
    }

    fn add_waiter(&mut self, target: Handle, index: u32) {
        let mut waiters = mem::take(&mut self.extras.entry(target.index).waiters);
        if waiters.len() == waiters.capacity() {
            // Without this, short-lived waiters on a long-lived run would add up for ever.
            waiters.retain(|&waiter| self.waits_for(waiter, target));
            waiters.sort_unstable();
            waiters.dedup();
            waiters.reserve(waiters.len());
        }
        waiters.push(index);
        self.extras.entry(target.index).waiters = waiters;
    }

    #[inline]
    pub(super) fn wake_waiters(&mut self, target: Handle, ending: Ending) {
        let Some(extra) = self.extras.get_mut(target.index) else {
            return;
        };
        let mut waiters = mem::take(&mut extra.waiters);
        for index in waiters.drain(..) {
            if self.waits_for(index, target) {
                self.wake(index, target, ending);
            }
        }
        self.extras.entry(target.index).waiters = waiters;
    }

    fn wake(&mut self, index: u32, target: Handle, ending: Ending) {
        let flags = &mut self.slots[index as usize].record.flags;
        flags.set_awaited(Some(ending));
        let at_once = self.pass.phase.is_some() && !flags.any(Flags::RAN.and(Flags::PAUSED));
        let woken = if at_once {
            self.step_in_this_pass(index);
            Due::Now
        } else {
            Due::Update(self.clock.next_update())
        };
        self.map_dues(
            index,
            |due| if due == Due::Run(target) { woken } else { due },
        );
        self.enqueue(index, woken);
    }

    fn step_in_this_pass(&mut self, index: u32) {
        let key = self.key(index);
        self.pass.woken.push(Reverse(key));
        self.awake.limit.update(|limit| limit.min(key));
    }
}
