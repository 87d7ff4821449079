//! The systems that drive the scheduler.
//!
//! Each is exclusive, and so conflicts with every other. Which of two runs first is left to the app, so none
//! of them counts as ambiguous.

use std::rc::Rc;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel};
use bevy_ecs::system::ScheduleSystem;
use bevy_time::{Time, TimeSystems};
use bevy_transform::TransformSystems;
use coroutine_core::{Registry, Scheduler};

use crate::clock::{self, Pace};
use crate::entity::owner_name;
use crate::host::Host;
use crate::scope::lend;
use crate::tweens::offsets;

/// Runs a [`Scheduler<World>`] on Bevy's clocks. Needs Bevy's `TimePlugin`.
///
/// The scheduler is non-send data of the world, so a system reads it as
/// `NonSend<Scheduler<World>>`.
#[derive(Clone, Copy, Debug, Default)]
pub struct CoroutinePlugin;

/// The plugin's systems, to order others against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, SystemSet)]
#[non_exhaustive]
pub enum CoroutineSystems {
    /// In `First`, after Bevy's clocks have advanced: begins the frame, and steps nothing.
    BeginFrame,
    /// In `FixedUpdate`: steps `fixed` tweens, and the coroutines that yielded `Wait::FixedUpdate`.
    FixedUpdate,
    /// In `Update`: steps tweens, and the coroutines that wait for a frame or a time.
    ///
    /// While a `run_if` holds this back, the other sets rest too, and no time passes for any run.
    Update,
    /// In `PostUpdate`, before transforms are propagated: steps the coroutines that yielded
    /// `Wait::LateUpdate`.
    LateUpdate,
    /// In `Last`: steps the coroutines that yielded `Wait::EndOfFrame`.
    EndOfFrame,
}

impl CoroutinePlugin {
    /// The plugin for a game that runs its own frames, as one with rollback does.
    ///
    /// Each run of `schedule` is one whole frame of the scheduler, in the set [`CoroutineSystems::Update`], with
    /// one fixed step. It is as long as the generic `Time` says there, times the scheduler's time scale.
    /// Nothing steps in any other schedule, and Bevy's clocks are left alone.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> ScheduledCoroutinePlugin {
        ScheduledCoroutinePlugin {
            schedule: schedule.intern(),
            clock: |world| world.resource::<Time>().delta(),
        }
    }
}

/// Made by [`CoroutinePlugin::in_schedule`].
#[derive(Clone, Copy, Debug)]
pub struct ScheduledCoroutinePlugin {
    schedule: InternedScheduleLabel,
    clock: fn(&World) -> Duration,
}

impl ScheduledCoroutinePlugin {
    /// Has `clock` give the length of each frame.
    #[must_use]
    pub fn with_clock(self, clock: fn(&World) -> Duration) -> Self {
        Self { clock, ..self }
    }
}

impl Plugin for CoroutinePlugin {
    fn build(&self, app: &mut App) {
        use CoroutineSystems as Set;

        add_scheduler(app);
        // A system may have loaded the scheduler, and Bevy's clocks must know before they advance.
        let agree = || pass(|_, _, _| ());
        let before_fixed = agree().in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
        let begin_frame = pass(Pace::begin_frame).in_set(Set::BeginFrame);
        let fixed_step = pass(Pace::fixed_step).in_set(Set::FixedUpdate);
        let late = Set::LateUpdate.before(TransformSystems::Propagate);
        #[cfg(feature = "ui")]
        let late = late.before(bevy_ui::UiSystems::Layout);
        app.add_systems(PreStartup, agree())
            .add_systems(First, agree().before(TimeSystems))
            .add_systems(First, begin_frame.after(TimeSystems))
            .add_systems(RunFixedMainLoop, before_fixed)
            .add_systems(FixedUpdate, fixed_step)
            .add_systems(Update, pass(Pace::update).in_set(Set::Update))
            .configure_sets(PostUpdate, late)
            .add_systems(PostUpdate, pass(Pace::late_update).in_set(Set::LateUpdate))
            .add_systems(Last, pass(Pace::end_frame).in_set(Set::EndOfFrame));
    }

    fn finish(&self, app: &mut App) {
        offsets::add_to_extraction(app);
    }
}

impl Plugin for ScheduledCoroutinePlugin {
    fn build(&self, app: &mut App) {
        add_scheduler(app).pace.is_apart.set(true);
        let length = self.clock;
        let frame = pass(move |_, scheduler, world| {
            clock::whole_frame(scheduler, world, length(world));
        });
        // Bevy drops messages as its own frames pass, however seldom that schedule runs.
        app.add_systems(First, pass(|_, _, _| ()))
            .add_systems(self.schedule, frame.in_set(CoroutineSystems::Update));
    }

    fn finish(&self, app: &mut App) {
        offsets::add_to_extraction(app);
    }

    /// So that Bevy refuses an app that has both.
    fn name(&self) -> &str {
        CoroutinePlugin.name()
    }
}

fn add_scheduler(app: &mut App) -> Rc<Host> {
    let (mut scheduler, host) = (Scheduler::<World>::new(), Rc::new(Host::default()));
    host.pace.note_rates(&scheduler);
    scheduler.__set_plugin(host.clone());
    scheduler.set_owner_names(owner_name);
    let outputs = host.clone();
    scheduler.on_output(move |_, output| outputs.failures.note_output(output));
    app.insert_non_send(scheduler)
        .insert_non_send(host.clone())
        .init_non_send::<Registry<World>>();
    #[cfg(feature = "serde")]
    crate::save::register_tweens(&mut app.world_mut().non_send_mut());
    offsets::add_to_propagation(app);
    host
}

fn pass(
    work: impl Fn(&Pace, &mut Scheduler<World>, &mut World) + Send + Sync + 'static,
) -> ScheduleConfigs<ScheduleSystem> {
    let system = move |world: &mut World| {
        lend(world, |host, scheduler, world| {
            host.memory.borrow_mut().keep_ticks_young(world);
            host.owners.poll(&host.feeds, &mut scheduler.frame(world));
            work(&host.pace, scheduler, world);
        });
    };
    system.ambiguous_with_all()
}
