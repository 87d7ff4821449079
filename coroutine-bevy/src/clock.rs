//! Keeps the scheduler's clock and Bevy's in step, also through a load, a restore or a `run_if`.

use std::mem;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, Virtual};
use coroutine_core::Scheduler;

/// The time scale and the fixed step, each of which is one value, whichever side sets it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rates {
    scale: f32,
    fixed_step: Duration,
}

impl Rates {
    pub(crate) fn of(scheduler: &Scheduler<World>) -> Self {
        Self {
            scale: scheduler.time().scale(),
            fixed_step: scheduler.fixed_delta(),
        }
    }

    /// Gives Bevy the rates that the scheduler has changed since `agreed`, or all if there is no
    /// such time. Gives the scheduler the others.
    pub(crate) fn agree(
        agreed: Option<Self>,
        scheduler: &mut Scheduler<World>,
        world: &mut World,
    ) -> Self {
        /// The most that `set_time_scale` takes.
        const MAX_SCALE: f64 = 1e6;

        let Self { scale, fixed_step } = Self::of(scheduler);
        if let Some(mut clock) = world.get_resource_mut::<Time<Virtual>>() {
            if agreed.is_none_or(|agreed| agreed.scale != scale) {
                if clock.relative_speed() != scale {
                    // Through its shortest decimal, so that 0.1 does not become 0.100000001.
                    clock.set_relative_speed_f64(scale.to_string().parse().unwrap_or(scale.into()));
                }
            } else {
                let speed = clock.relative_speed_f64().min(MAX_SCALE);
                scheduler.frame(world).set_time_scale(speed);
            }
        }
        if let Some(mut clock) = world.get_resource_mut::<Time<Fixed>>() {
            if agreed.is_none_or(|agreed| agreed.fixed_step != fixed_step) {
                clock.set_timestep(fixed_step);
            } else {
                scheduler.set_fixed_delta(clock.timestep());
            }
        }
        Self::of(scheduler)
    }
}

/// How the scheduler's frame stands to Bevy's.
///
/// A frame begins only once the last has had its update. So while a `run_if` holds that back, no
/// time passes, and a save from early in a frame carries on with the rest of that frame.
#[derive(Default, Resource)]
pub(crate) struct Pace {
    /// [`Scheduler::restores`] when the frame was last looked at.
    restores: u64,
    /// Whether an update has been held back since an earlier frame of Bevy's.
    is_stalled: bool,
}

impl Pace {
    /// Begins a frame if one is due. Later in Bevy's frame, it is only after a load or a restore.
    fn keep(scheduler: &mut Scheduler<World>, world: &mut World, is_new_frame: bool) -> bool {
        let mut pace = world.resource_mut::<Self>();
        let restores = scheduler.restores();
        let is_restored = mem::replace(&mut pace.restores, restores) != restores;
        if !is_new_frame && !is_restored {
            return !pace.is_stalled;
        }
        let is_stalled = !scheduler.is_updated() && !is_restored;
        pace.is_stalled = is_stalled;
        if scheduler.is_updated() {
            let scaled = world.resource::<Time<Virtual>>().delta();
            scheduler.begin_scaled_frame(scaled, world.resource::<Time<Real>>().delta());
        }
        !is_stalled
    }
}

pub(crate) fn begin_frame(scheduler: &mut Scheduler<World>, world: &mut World) {
    assert!(
        world.contains_resource::<Time<Virtual>>(),
        "`CoroutinePlugin` needs Bevy's clocks; add `TimePlugin`, `MinimalPlugins` or `DefaultPlugins`"
    );
    Pace::keep(scheduler, world, true);
}

pub(crate) fn fixed_step(scheduler: &mut Scheduler<World>, world: &mut World) {
    if Pace::keep(scheduler, world, false) {
        let delta = world.resource::<Time<Fixed>>().delta();
        scheduler.fixed_step(world, delta);
    }
}

pub(crate) fn update(scheduler: &mut Scheduler<World>, world: &mut World) {
    Pace::keep(scheduler, world, false);
    if !scheduler.is_updated() {
        scheduler.update(world);
    }
}

pub(crate) fn end_frame(scheduler: &mut Scheduler<World>, world: &mut World) {
    if scheduler.is_updated() {
        scheduler.end_frame(world);
    }
}
