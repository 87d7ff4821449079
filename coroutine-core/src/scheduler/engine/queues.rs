//! A pass never looks at a run that sleeps. It finds those that are due in the queue of its phase and
//! among the timers that have ended.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

#[cfg(feature = "tween")]
use super::dense::Array;
use super::state::Core;
use crate::scheduler::tables::awake::Awake;
use crate::scheduler::tables::queues::DEADLINES;
use crate::scheduler::tables::slot::{Flags, Key, Storage};
use crate::scheduler::tables::timers::Timer;
use crate::scheduler::values::due::{Due, deadline_after};
use crate::scheduler::values::growth::push_sparingly;
use crate::scheduler::values::panic::catch;
use crate::scheduler::values::time::Phase;

impl<W> Core<W> {
    pub(crate) fn begin_frame(&mut self, delta: u64, real_delta: u64) {
        let eras = self.clock.begin_frame(delta, real_delta);
        self.millis = self.clock.millis();
        if eras != [0, 0] {
            self.move_deadlines(eras);
        }
    }

    /// Counts every deadline from the start of the new era.
    #[cold]
    fn move_deadlines(&mut self, eras: [u64; 2]) {
        for index in 0..self.slots.len() as u32 {
            if self.is_waiting(index, |_| true) {
                self.map_dues(index, |due| due.after_eras(eras[0], eras[1]));
            }
        }
        for (timers, eras) in self.queues.timers.iter_mut().zip(eras) {
            timers.move_all(|at| deadline_after(at, eras));
        }
    }

    /// Makes sure that a pass finds this run when the clock reaches `due`.
    #[inline]
    pub(super) fn enqueue(&mut self, index: u32, due: Due) {
        match (due, due.phase()) {
            (Due::Scaled(at), _) => self.set_timer(0, Timer { at, index }),
            (Due::Real(at), _) => self.set_timer(1, Timer { at, index }),
            (_, Some(phase)) => {
                let (flags, queued) = (&mut self.record_mut(index).flags, queued(phase));
                if !flags.any(queued) {
                    flags.set(queued, true);
                    push_sparingly(&mut self.queues.phases[phase.queue()], index);
                }
            }
            (_, None) => {}
        }
    }

    #[inline]
    fn set_timer(&mut self, clock: usize, timer: Timer) {
        if !self.queues.timers[clock].set(timer, false) {
            self.drop_abandoned_timers(clock);
            self.queues.timers[clock].set(timer, true);
        }
    }

    /// Makes room before the timers of a clock would grow, if there is enough to gain.
    #[cold]
    fn drop_abandoned_timers(&mut self, clock: usize) {
        if self.queues.abandoned[clock] <= self.queues.timers[clock].len() / 4 {
            return;
        }
        self.queues.abandoned[clock] = 0;
        let mut timers = mem::take(&mut self.queues.timers[clock]);
        timers.edit(|all| {
            all.retain(|&Reverse(timer)| {
                let deadline = DEADLINES[clock](timer.at);
                self.is_waiting(timer.index, |due| due == deadline)
            });
            all.sort_unstable_by_key(|Reverse(timer)| timer.index);
            all.dedup_by_key(|Reverse(timer)| (timer.index, timer.at));
        });
        self.queues.timers[clock] = timers;
    }

    /// Whether a slot holds a run that is not paused, and has a wait that passes the test.
    #[inline]
    fn is_waiting(&self, index: u32, test: impl Fn(Due) -> bool) -> bool {
        let record = self.record(index);
        record.storage == Storage::Slot
            && !record.flags.any(Flags::PAUSED)
            && self.any_due(index, test)
    }

    #[inline]
    pub(crate) fn is_due(&self, index: u32, phase: Phase) -> bool {
        self.is_waiting(index, |due| due.holds(&self.clock, phase))
    }

    /// Fills the pass's list with the runs that are due, apart from those in the awake list.
    pub(super) fn collect_due(&mut self, phase: Phase) {
        if phase == Phase::Update {
            #[cfg(feature = "tween")]
            self.dissolve_arrays(Array::is_mostly_empty, self.clock.frame);
            self.renumber();
        }
        let mut queue = mem::take(&mut self.queues.phases[phase.queue()]);
        if phase == Phase::Update {
            self.admit_to_awake(&mut queue);
            self.collect_timers();
        }
        queue.retain(|&index| {
            let is_due = self.is_due(index, phase);
            if is_due {
                let key = self.key(index);
                push_sparingly(&mut self.pass.due, key);
            }
            let is_listed_here = |due: Due| due.phase().map(Phase::queue) == Some(phase.queue());
            let stays = !is_due && self.is_waiting(index, is_listed_here);
            self.record_mut(index).flags.set(queued(phase), stays);
            stays
        });
        self.queues.phases[phase.queue()] = queue;
        self.pass.due.sort_unstable_by_key(|&key| Reverse(key));
        self.pass.due.dedup();
    }

    fn collect_timers(&mut self) {
        let clocks = [self.clock.scaled.now, self.clock.real.now];
        for (timers, now) in self.queues.timers.iter_mut().zip(clocks) {
            timers.end_until(now, |index| {
                push_sparingly(&mut self.pass.due, Key::new(0, index))
            });
        }
        // In a loop of their own, the cache misses on these slots overlap.
        for key in &mut self.pass.due {
            *key = self.slots[key.index() as usize].record.key(key.index());
        }
        // So do those on their bodies. One that panics here does so again in its step.
        let due = self.pass.due.iter();
        let bodies = due.filter_map(|key| self.slots[key.index() as usize].body.as_ref());
        _ = catch(|| bodies.for_each(|body| body.prefetch()));
    }

    /// Moves the runs that wait for just this update out of `queue` and into the awake list.
    fn admit_to_awake(&mut self, queue: &mut Vec<u32>) {
        // Those that stay go to the front. They are few, so the rest keep most of their order.
        let mut stay = 0;
        for position in 0..queue.len() {
            let index = queue[position];
            let is_plain = matches!(self.record(index).due(), Due::Update(_));
            if is_plain && self.is_due(index, Phase::Update) {
                self.record_mut(index)
                    .flags
                    .set(queued(Phase::Update), false);
            } else {
                queue.swap(stay, position);
                stay += 1;
            }
        }
        let added = &mut queue[stay..];
        added.sort_unstable_by_key(|&index| self.record(index).order);
        #[cfg(feature = "tween")]
        let added = self.fill_arrays(added);
        Awake::between_passes(&mut self.awake).admit(added, &mut self.slots);
        queue.truncate(stay);
    }

    /// Closes the gaps in start order before its numbers run out.
    fn renumber(&mut self) {
        if self.next_order < u32::MAX / 2 {
            return;
        }
        #[cfg(feature = "tween")]
        self.dissolve_arrays(|_| true, self.clock.frame);
        self.next_order = 1;
        for index in self.in_order() {
            self.record_mut(index).order = self.next_order;
            self.next_order += 1;
        }
        let awake = Awake::between_passes(&mut self.awake);
        awake.close_holes();
        for entry in &mut awake.entries {
            let index = entry.key.index();
            entry.key = self.slots[index as usize].record.key(index);
        }
    }
}

fn queued(phase: Phase) -> Flags {
    Flags::queued(phase.queue())
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;
    use core::time::Duration;

    use crate::scheduler::from_fn;
    use crate::{Frame, Scheduler, Step, Wait};

    #[test]
    fn start_order_survives_running_out_of_numbers() {
        let (mut scheduler, mut log) = (Scheduler::new(), Vec::new());
        let mut runs = Vec::new();
        for (id, wait) in (0..).zip([Wait::NextFrame, Wait::seconds(0.001)].repeat(3)) {
            scheduler.core.next_order += u32::MAX / 8;
            let step = move |cx: &mut Frame<'_, Vec<u8>>| {
                cx.world.push(id);
                Step::<_, ()>::Yielded(wait)
            };
            runs.push(scheduler.start(&mut log, from_fn(step)));
            log.clear();
            scheduler.tick(&mut log, Duration::from_millis(1));
            assert!(log.iter().copied().eq(0..=id));
        }
        assert!(scheduler.core.next_order < u32::MAX / 2);
        assert_eq!(scheduler.frame(&mut log).terminate(runs[2]), 1);
        log.clear();
        scheduler.tick(&mut log, Duration::from_millis(1));
        assert_eq!(log, [0, 1, 3, 4, 5]);
    }
}
