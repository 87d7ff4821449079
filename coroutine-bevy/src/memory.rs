//! What each run has seen of the world: when it took its last step, and how far its system parameters have read.
//!
//! Bevy's change ticks and messages are not rolled back, so neither is this. A run that is restored or loaded
//! counts changes from then, and its message readers go on where those of its slot had come to.

use std::any::Any;
use std::panic::Location;
use std::rc::{Rc, Weak};

use bevy_ecs::change_detection::{CHECK_TICK_THRESHOLD, MAX_CHANGE_AGE, Tick};
use bevy_ecs::prelude::*;
use coroutine_core::Handle;
use coroutine_core::scheduler::__plugin::slot;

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
    pub(crate) calls: Vec<Call>,
}

/// One place of call of `cx.system`.
pub(crate) struct Call {
    pub(crate) site: &'static Location<'static>,
    pub(crate) state: Rc<dyn Any>,
    /// `None` before the first call.
    pub(crate) last_run: Option<Tick>,
    /// The child of a combinator that has it to itself.
    pub(crate) holder: Weak<()>,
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
        (seen.run, seen.last_step, seen.restored_at) = (run, last_step, None);
        seen.calls.clear();
    }

    fn slot(&mut self, index: usize) -> &mut Seen {
        if self.runs.len() <= index {
            self.runs.resize_with(index + 1, Seen::default);
        }
        &mut self.runs[index]
    }

    pub(crate) fn restore(&mut self, runs: &[Handle], world: &mut World) {
        let now = world.increment_change_tick();
        self.runs.iter_mut().for_each(|seen| seen.run = None);
        for &run in runs {
            let seen = self.slot(slot(run));
            (seen.run, seen.last_step, seen.restored_at) = (Some(run), now, Some(now));
        }
    }

    /// Does for these ticks what Bevy does for those of its systems.
    pub(crate) fn keep_ticks_young(&mut self, world: &mut World) {
        let now = world.change_tick();
        if age(self.aged_at, now) < CHECK_TICK_THRESHOLD {
            return;
        }
        self.aged_at = now;
        for seen in self.runs.iter_mut().chain([&mut self.hosts]) {
            let calls = seen.calls.iter_mut().flat_map(|call| &mut call.last_run);
            for tick in (calls.chain(&mut seen.restored_at)).chain([&mut seen.last_step]) {
                tick.set(now.get().wrapping_sub(age(*tick, now).min(MAX_CHANGE_AGE)));
            }
        }
    }
}

#[inline]
pub(crate) fn age(tick: Tick, now: Tick) -> u32 {
    now.get().wrapping_sub(tick.get())
}
