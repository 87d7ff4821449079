//! Keeps the scheduler's clock and Bevy's in step, also through a load, a restore or a `run_if`.

use std::cell::Cell;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, Virtual};
use coroutine_core::Scheduler;

/// How the scheduler's time stands to Bevy's.
///
/// A frame begins only once the last has had its update. So while a `run_if` holds that back, no
/// time passes, and a save from early in a frame carries on with the rest of that frame.
///
/// The time scale and the fixed step are each one value, whichever side sets it.
#[derive(Default)]
pub(crate) struct Pace {
    /// Whether the scheduler has a clock of its own, and leaves Bevy's alone.
    pub(crate) is_apart: Cell<bool>,
    /// Each of these is the scheduler's when both sides last agreed, or `None` if its present one counts.
    scale: Cell<Option<f32>>,
    fixed_step: Cell<Option<Duration>>,
    /// Whether the scheduler's fixed step does not count, since it is from a save.
    is_loaded: Cell<bool>,
    /// Whether there has been a restore or a load since the frame was last looked at.
    is_restored: Cell<bool>,
    /// Whether an update has been held back since an earlier frame of Bevy's.
    is_stalled: Cell<bool>,
}

impl Pace {
    /// Takes the scheduler's present rates for unchanged.
    pub(crate) fn note_rates(&self, scheduler: &Scheduler<World>) {
        self.scale.set(Some(scheduler.time().scale()));
        self.fixed_step.set(Some(scheduler.fixed_delta()));
    }

    pub(crate) fn note_restore(&self, is_load: bool) {
        self.scale.set(None);
        self.fixed_step.set(None);
        self.is_loaded.set(is_load);
        self.is_restored.set(true);
    }

    /// Gives Bevy the rates that the scheduler has changed, and the scheduler the others.
    pub(crate) fn agree(&self, scheduler: &mut Scheduler<World>, world: &mut World) {
        /// The most that `set_time_scale` takes.
        const MAX_SCALE: f64 = 1e6;

        if self.is_apart.get() {
            return;
        }
        let (scale, fixed_step) = (scheduler.time().scale(), scheduler.fixed_delta());
        if let Some(mut clock) = world.get_resource_mut::<Time<Virtual>>()
            && clock.relative_speed() != scale
        {
            if self.scale.get() != Some(scale) {
                // Through its shortest decimal, so that 0.1 does not become 0.100000001.
                clock.set_relative_speed_f64(scale.to_string().parse().unwrap_or(scale.into()));
            } else {
                let speed = clock.relative_speed_f64().min(MAX_SCALE);
                scheduler.frame(world).set_time_scale(speed);
            }
        }
        if let Some(mut clock) = world.get_resource_mut::<Time<Fixed>>() {
            if self.is_loaded.take() || self.fixed_step.get() == Some(fixed_step) {
                scheduler.set_fixed_delta(clock.timestep());
            } else {
                clock.set_timestep(fixed_step);
            }
        }
        self.note_rates(scheduler);
    }

    /// Begins a frame if one is due. Later in Bevy's frame, it is only after a load or a restore.
    fn keep(&self, scheduler: &mut Scheduler<World>, world: &World, is_new_frame: bool) -> bool {
        let is_restored = self.is_restored.take();
        if is_new_frame || is_restored {
            self.is_stalled.set(!scheduler.is_updated() && !is_restored);
            if scheduler.is_updated() {
                let scaled = world.resource::<Time<Virtual>>().delta();
                scheduler.begin_scaled_frame(scaled, world.resource::<Time<Real>>().delta());
            }
        }
        !self.is_stalled.get()
    }

    pub(crate) fn begin_frame(&self, scheduler: &mut Scheduler<World>, world: &mut World) {
        assert!(
            world.contains_resource::<Time<Virtual>>(),
            "`CoroutinePlugin` needs Bevy's clocks; add `TimePlugin`, `MinimalPlugins` or `DefaultPlugins`"
        );
        self.keep(scheduler, world, true);
    }

    pub(crate) fn fixed_step(&self, scheduler: &mut Scheduler<World>, world: &mut World) {
        if self.keep(scheduler, world, false) {
            let delta = world.resource::<Time<Fixed>>().delta();
            scheduler.fixed_step(world, delta);
        }
    }

    pub(crate) fn update(&self, scheduler: &mut Scheduler<World>, world: &mut World) {
        self.keep(scheduler, world, false);
        if !scheduler.is_updated() {
            scheduler.update(world);
        }
    }

    pub(crate) fn late_update(&self, scheduler: &mut Scheduler<World>, world: &mut World) {
        if scheduler.is_updated() {
            scheduler.late_update(world);
        }
    }

    pub(crate) fn end_frame(&self, scheduler: &mut Scheduler<World>, world: &mut World) {
        if scheduler.is_updated() {
            scheduler.end_frame(world);
        }
    }
}

/// All of one frame, with one fixed step that is as long as the frame.
pub(crate) fn whole_frame(scheduler: &mut Scheduler<World>, world: &mut World, delta: Duration) {
    scheduler.begin_frame(delta);
    let scaled = scheduler.time().delta();
    if !scaled.is_zero() {
        scheduler.fixed_step(world, scaled);
    }
    scheduler.update(world);
    scheduler.end_frame(world);
}
