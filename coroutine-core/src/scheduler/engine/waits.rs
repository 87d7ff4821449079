//! Putting a run to sleep, and waking those that wait for another.

use core::cmp::Reverse;
use core::mem;

use super::state::{BoxedBody, Core, Signal};
use crate::scheduler::tables::agendas::AgendaId;
use crate::scheduler::tables::extras::Waiter;
use crate::scheduler::tables::slot::{Flags, Storage};
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::growth::push_pruning;
use crate::{Handle, Wait};

impl<W> Core<W> {
    /// Records what a run has yielded. `registered` is the height of that stack before the step.
    #[inline]
    pub(super) fn suspend(&mut self, index: u32, signal: Signal, registered: usize) {
        let mut due = match signal {
            Signal::Wait => match self.yielded {
                Wait::Every { nanos } => self.next_beat(index, nanos),
                wait => Due::new(wait, &self.clock),
            },
            _ => Due::new(Wait::NextFrame, &self.clock),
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
            Due::Run(_) | Due::Several if self.pass.phase.is_some() => {
                record.flags.set(Flags::RAN, true);
                self.pass.ran.push(index);
            }
            Due::Idle => self.wake_waiters(self.handle(index), Ending::Done),
            _ => {}
        }
    }

    #[inline(never)]
    fn next_beat(&mut self, index: u32, period: u64) -> Due {
        let wait = self.extras.entry(index).beat.advance(period, &self.clock);
        Due::new(wait, &self.clock)
    }

    /// Turns the waits that a combinator registered into as few as will wake it in time. Also says
    /// whether one of them is just for a pass.
    #[inline(never)]
    fn collect_registered(&mut self, index: u32, from: usize) -> (Due, bool) {
        let next_update = self.clock.next_update();
        let registered = self.registered.get(from..).unwrap_or_default();
        // `None` if it takes both.
        let sooner = |a, b| match (a, b) {
            (Due::Agenda(_), _) | (_, Due::Agenda(_)) => None,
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
            if let Due::Agenda(serial) = due
                && let Some(agenda) = self.agendas.get_mut(AgendaId { index, serial })
            {
                agenda.position = dues.len() - 1;
                // An awaited run has ended since its waiter's part of this step.
                if !agenda.woken.is_empty() {
                    dues.push(Due::Update(next_update));
                }
            }
        }
        (Due::Several, dues.iter().any(|due| due.phase().is_some()))
    }

    /// For a pause: deadlines become the time that remains.
    pub(super) fn freeze(&mut self, index: u32) {
        let clock = self.clock;
        self.map_dues(index, |due| due.frozen(&clock));
        if let Some(extra) = self.extras.get_mut(index) {
            extra.beat = extra.beat.frozen(&clock);
        }
    }

    pub(super) fn thaw(&mut self, index: u32) {
        let clock = self.clock;
        self.map_dues(index, |due| due.thawed(&clock));
        if let Some(extra) = self.extras.get_mut(index) {
            extra.beat = extra.beat.thawed(&clock);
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
                    self.arrange(Waiter { index, position }, due);
                }
            }
            due => self.arrange(Waiter { index, position: 0 }, due),
        }
        // A run that is resumed before its turn in a pass does not miss that turn.
        if let Some(phase) = self.pass.phase
            && self.key(index) > self.awake.turn.get()
            && self.is_due(index, phase)
        {
            self.step_in_this_pass(index);
        }
    }

    /// Arranges for one wait to wake its run.
    #[inline(always)]
    fn arrange(&mut self, waiter: Waiter, mut due: Due) {
        if let Due::Run(target) = due {
            if self.is_pending(target) {
                return self.add_waiter(target, waiter);
            }
            due = Due::Update(self.clock.next_update());
            self.end_wait(waiter, due, self.ending(target));
        }
        if !self.record(waiter.index).flags.any(Flags::PAUSED) {
            self.enqueue(waiter.index, due);
        }
    }

    fn waits_for(&self, Waiter { index, position }: Waiter, target: Handle) -> bool {
        let due = match self.record(index).due() {
            Due::Several => self.dues(index).get(position as usize).copied(),
            due => Some(due),
        };
        self.record(index).place == Storage::Slot && due == Some(Due::Run(target))
    }

    /// Replaces a wait for a run that has ended.
    fn end_wait(&mut self, Waiter { index, position }: Waiter, due: Due, ending: Option<Ending>) {
        let record = self.record_mut(index);
        record.flags.set_awaited(ending);
        match record.due() {
            Due::Several => self.extras.entry(index).dues[position as usize] = due,
            _ => record.set_due(due),
        }
    }

    #[inline(never)]
    fn add_waiter(&mut self, target: Handle, waiter: Waiter) {
        let mut waiters = mem::take(&mut self.extras.entry(target.index).waiters);
        push_pruning(&mut waiters, waiter, |waiters| {
            waiters.retain(|&waiter| self.waits_for(waiter, target));
            waiters.sort_unstable();
            waiters.dedup();
        });
        self.extras.entry(target.index).waiters = waiters;
    }

    #[inline]
    pub(super) fn wake_waiters(&mut self, target: Handle, ending: Ending) {
        if self.agendas.has_watchers() {
            self.wake_agendas(target, ending);
        }
        let Some(extra) = self.extras.get_mut(target.index) else {
            return;
        };
        let mut waiters = mem::take(&mut extra.waiters);
        for waiter in waiters.drain(..) {
            if self.waits_for(waiter, target) {
                self.wake(waiter, ending);
            }
        }
        self.extras.entry(target.index).waiters = waiters;
    }

    /// An agenda stays among the waits of its run, so the wait that has ended is added to them.
    #[inline(never)]
    fn wake_agendas(&mut self, target: Handle, ending: Ending) {
        for id @ AgendaId { index, serial } in self.agendas.wake_watchers(target) {
            let record = self.record(index);
            if record.place == Storage::Slot
                && record.due() == Due::Several
                && let Some(agenda) = self.agendas.get(id)
                && self.dues(index).get(agenda.position) == Some(&Due::Agenda(serial))
            {
                let position = self.dues(index).len() as u32;
                self.extras.entry(index).dues.push(Due::Run(target));
                self.wake(Waiter { index, position }, ending);
            }
        }
    }

    fn wake(&mut self, waiter: Waiter, ending: Ending) {
        let flags = self.record(waiter.index).flags;
        let at_once = self.pass.phase.is_some() && !flags.any(Flags::RAN.and(Flags::PAUSED));
        let woken = if at_once {
            self.step_in_this_pass(waiter.index);
            Due::Now
        } else {
            Due::Update(self.clock.next_update())
        };
        self.end_wait(waiter, woken, Some(ending));
        self.enqueue(waiter.index, woken);
    }

    fn step_in_this_pass(&mut self, index: u32) {
        let key = self.key(index);
        self.pass.woken.push(Reverse(key));
        self.awake.limit.update(|limit| limit.min(key));
    }
}
