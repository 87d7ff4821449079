//! What each run has seen of the world: when it took its last step, and how far its system parameters have read.
//!
//! Bevy's change ticks and messages are not rolled back, so neither is this. A run that is restored or loaded
//! counts changes from then, and its message readers go on where they had come to.

use std::mem;

use bevy_ecs::change_detection::{CHECK_TICK_THRESHOLD, MAX_CHANGE_AGE, Tick};
use bevy_ecs::prelude::*;
use coroutine_core::Handle;
use coroutine_core::scheduler::__plugin::slot;

use crate::params::calls::{Calls, age};

#[derive(Default)]
pub(crate) struct Memory {
    /// By slot.
    runs: Vec<Seen>,
    /// For calls from outside any run.
    hosts: Seen,
    /// When the ticks were last kept from wrapping.
    aged_at: Tick,
}

#[derive(Default)]
pub(crate) struct Seen {
    run: Option<Handle>,
    pub(crate) last_step: Tick,
    /// What was there before this does not count as added.
    pub(crate) restored_at: Option<Tick>,
    pub(crate) calls: Calls,
    /// The frame in which a wait for a release last ended.
    pub(crate) released_in: Option<u64>,
    /// The last run in this slot to have had calls, which a restore may bring back.
    ended: Option<Box<(Handle, Calls)>>,
}

impl Seen {
    /// Puts its run's calls aside, or takes back those of `next`.
    fn pass_to(&mut self, next: Option<Handle>, last_step: Tick) {
        let own = self.ended.take_if(|ended| Some(ended.0) == next);
        let calls = mem::replace(&mut self.calls, own.map_or_else(Calls::default, |it| it.1));
        if let Some(run) = self.run.filter(|_| !calls.is_empty()) {
            self.ended = Some(Box::new((run, calls)));
        }
        (self.run, self.last_step, self.restored_at, self.released_in) =
            (next, last_step, None, None);
    }
}

impl Memory {
    #[inline]
    pub(crate) fn of(&mut self, run: Option<Handle>, world: &World) -> &mut Seen {
        let Some(index) = run.map(slot) else {
            return &mut self.hosts;
        };
        if self.runs.get(index).is_none_or(|seen| seen.run != run) {
            self.begin(index, run, world.last_change_tick());
        }
        &mut self.runs[index]
    }

    #[cold]
    fn begin(&mut self, index: usize, run: Option<Handle>, last_step: Tick) {
        let seen = self.slot(index);
        // A replay gives out the handles of the abandoned frames again.
        seen.ended.take_if(|ended| Some(ended.0) == run);
        seen.pass_to(run, last_step);
    }

    fn slot(&mut self, index: usize) -> &mut Seen {
        if self.runs.len() <= index {
            self.runs.resize_with(index + 1, Seen::default);
        }
        &mut self.runs[index]
    }

    pub(crate) fn restore(&mut self, runs: &[Handle], world: &mut World) {
        let now = world.increment_change_tick();
        self.runs
            .iter_mut()
            .for_each(|seen| seen.restored_at = None);
        for &run in runs {
            let seen = self.slot(slot(run));
            if seen.run != Some(run) {
                seen.pass_to(Some(run), now);
            }
            (seen.last_step, seen.restored_at, seen.released_in) = (now, Some(now), None);
        }
        let abandoned = self
            .runs
            .iter_mut()
            .filter(|seen| seen.restored_at.is_none());
        abandoned.for_each(|seen| seen.pass_to(None, now));
    }

    /// Does for these ticks what Bevy does for those of its systems.
    pub(crate) fn keep_ticks_young(&mut self, world: &mut World) {
        let now = world.change_tick();
        if age(self.aged_at, now) < CHECK_TICK_THRESHOLD {
            return;
        }
        self.aged_at = now;
        for seen in self.runs.iter_mut().chain([&mut self.hosts]) {
            for tick in
                (seen.calls.ticks().chain(&mut seen.restored_at)).chain([&mut seen.last_step])
            {
                tick.set(now.get().wrapping_sub(age(*tick, now).min(MAX_CHANGE_AGE)));
            }
        }
    }
}
