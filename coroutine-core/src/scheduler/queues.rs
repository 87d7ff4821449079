//! How a pass finds the runs that are due without looking at those that sleep.
//!
//! An entry in a queue is only a hint: nothing is removed when a run is paused or ends. The slot
//! has the last word when the entry comes up.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::{Ordering, Reverse};
use core::mem;

use super::awake::Awake;
use super::due::Due;
use super::slot::{Flags, Key, Storage, growth, push_snugly};
use super::state::Core;
use super::time::Phase;

/// Twelve bytes, where a `u64` would pad it to sixteen. Timers are ordered by deadline alone.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Timer {
    at: u64,
    index: u32,
}

impl Ord for Timer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        u64::cmp(&{ self.at }, &{ other.at })
    }
}

impl PartialOrd for Timer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Timer {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Timer {}

/// The kind of deadline in each heap of timers.
const DEADLINES: [fn(u64) -> Due; 2] = [Due::Scaled, Due::Real];

pub(super) struct Queues {
    /// For each phase, the slots that may be waiting for it. No slot is listed twice.
    phases: [Vec<u32>; 3],
    timers: [BinaryHeap<Reverse<Timer>>; 2],
    /// For each heap, at most how many of its timers nobody waits for any more.
    abandoned: [usize; 2],
}

impl Queues {
    pub(super) const fn new() -> Self {
        Self {
            phases: [const { Vec::new() }; 3],
            timers: [const { BinaryHeap::new() }; 2],
            abandoned: [0; 2],
        }
    }

    /// Notes that a run has left this wait, though its timer may still be queued.
    #[inline]
    pub(super) fn abandon(&mut self, due: Due) {
        self.abandoned[0] += usize::from(matches!(due, Due::Scaled(_) | Due::Several));
        self.abandoned[1] += usize::from(matches!(due, Due::Real(_) | Due::Several));
    }
}

/// The phase whose queue lists a run with this wait.
fn queue_of(due: Due) -> Option<Phase> {
    match due {
        Due::Update(_) => Some(Phase::Update),
        Due::Fixed(_) => Some(Phase::FixedUpdate),
        Due::EndOfFrame(_) => Some(Phase::EndOfFrame),
        _ => None,
    }
}

impl<W> Core<W> {
    /// Makes sure that a pass finds this run when the clock reaches `due`.
    #[inline]
    pub(super) fn enqueue(&mut self, index: u32, due: Due) {
        match (due, queue_of(due)) {
            (Due::Scaled(at), _) => self.set_timer(0, Timer { at, index }),
            (Due::Real(at), _) => self.set_timer(1, Timer { at, index }),
            (_, Some(phase)) => {
                let (flags, queued) = (&mut self.record_mut(index).flags, queued(phase));
                if !flags.any(queued) {
                    flags.set(queued, true);
                    push_snugly(&mut self.queues.phases[phase as usize], index);
                }
            }
            (_, None) => {}
        }
    }

    fn set_timer(&mut self, heap: usize, timer: Timer) {
        let timers = &self.queues.timers[heap];
        if timers.len() == timers.capacity() {
            self.make_room_for_timers(heap);
        }
        self.queues.timers[heap].push(Reverse(timer));
    }

    /// Grows a heap, unless dropping abandoned timers makes enough room.
    #[cold]
    fn make_room_for_timers(&mut self, heap: usize) {
        let mut timers = mem::take(&mut self.queues.timers[heap]);
        if self.queues.abandoned[heap] > timers.len() / 4 {
            self.queues.abandoned[heap] = 0;
            let mut kept = timers.into_vec();
            kept.retain(|&Reverse(timer)| {
                let deadline = DEADLINES[heap](timer.at);
                self.is_waiting(timer.index, |due| due == deadline)
            });
            kept.sort_unstable_by_key(|Reverse(timer)| timer.index);
            kept.dedup_by_key(|Reverse(timer)| (timer.index, timer.at));
            timers = kept.into();
        }
        timers.reserve_exact(growth(timers.len()));
        self.queues.timers[heap] = timers;
    }

    /// Whether a slot holds a run that is not paused, and has a wait that passes the test.
    #[inline]
    fn is_waiting(&self, index: u32, test: impl Fn(Due) -> bool) -> bool {
        let record = self.record(index);
        record.place == Storage::Slot
            && !record.flags.any(Flags::PAUSED)
            && self.any_due(index, test)
    }

    #[inline]
    pub(super) fn is_due(&self, index: u32, phase: Phase) -> bool {
        self.is_waiting(index, |due| due.holds(&self.clock, phase))
    }

    /// Fills the pass's list with the runs that are due, apart from those in the awake list.
    pub(super) fn gather(&mut self, phase: Phase) {
        let mut queue = mem::take(&mut self.queues.phases[phase as usize]);
        if phase == Phase::Update {
            self.renumber();
            self.admit_to_awake(&mut queue);
            self.gather_timers();
        }
        queue.retain(|&index| {
            let is_due = self.is_due(index, phase);
            if is_due {
                let key = self.key(index);
                push_snugly(&mut self.pass.due, key);
            }
            let stays = !is_due && self.is_waiting(index, |due| queue_of(due) == Some(phase));
            self.record_mut(index).flags.set(queued(phase), stays);
            stays
        });
        self.queues.phases[phase as usize] = queue;
        self.pass.due.sort_unstable_by_key(|&key| Reverse(key));
    }

    fn gather_timers(&mut self) {
        let clocks = [self.clock.elapsed, self.clock.real_elapsed];
        for (heap, now) in clocks.into_iter().enumerate() {
            while let Some(&Reverse(timer)) = self.queues.timers[heap].peek()
                && timer.at <= now
            {
                self.queues.timers[heap].pop();
                push_snugly(&mut self.pass.due, Key::new(0, timer.index));
            }
        }
        // In a loop of their own, the cache misses on these slots overlap.
        for key in &mut self.pass.due {
            *key = self.slots[key.index() as usize].record.key(key.index());
        }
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
        let newcomers = &mut queue[stay..];
        newcomers.sort_unstable_by_key(|&index| self.record(index).order);
        Awake::between_passes(&mut self.awake).admit(newcomers, &mut self.slots);
        queue.truncate(stay);
    }

    /// Closes the gaps in start order before its numbers run out.
    fn renumber(&mut self) {
        if self.next_order < u32::MAX / 2 {
            return;
        }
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
    Flags::queued(phase as usize)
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
