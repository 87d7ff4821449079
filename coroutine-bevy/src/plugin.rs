//! The systems that drive the scheduler.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::TimeSystems;
use coroutine_core::{Registry, Scheduler};

use crate::CoroutineApp;
use crate::clock::{self, Pace};
use crate::entity::{owner_exists, owner_name};
use crate::errors::Failures;
use crate::scope::{Backlog, LastSeen, SchedulerScope};
use crate::tweens::offsets;
use crate::waits::inbox::fill_inboxes;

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
    /// In `FixedUpdate`: steps the coroutines that yielded `Wait::FixedUpdate`.
    FixedUpdate,
    /// In `Update`: steps tweens, and the coroutines that wait for a frame or a time.
    ///
    /// While a `run_if` holds this back, the other sets rest too, and no time passes for any run.
    Update,
    /// In `Last`: steps the coroutines that yielded `Wait::EndOfFrame`.
    EndOfFrame,
}

impl Plugin for CoroutinePlugin {
    fn build(&self, app: &mut App) {
        use CoroutineSystems as Set;

        let mut scheduler = Scheduler::<World>::new();
        scheduler.set_owner_check(owner_exists);
        scheduler.set_owner_names(owner_name);
        scheduler.on_output(Failures::note);
        let begin_frame = pass(clock::begin_frame).in_set(Set::BeginFrame);
        app.insert_resource(LastSeen::of(&scheduler))
            .insert_non_send(scheduler)
            .init_non_send::<Registry<World>>()
            .init_resource::<Backlog>()
            .init_resource::<Pace>()
            .report_coroutine_errors::<(), BevyError>()
            .add_systems(First, begin_frame.after(TimeSystems))
            .add_systems(
                FixedUpdate,
                pass(clock::fixed_step).in_set(Set::FixedUpdate),
            )
            .add_systems(Update, pass(clock::update).in_set(Set::Update))
            .add_systems(Last, pass(clock::end_frame).in_set(Set::EndOfFrame));

        #[cfg(feature = "serde")]
        crate::save::register_tweens(&mut app.world_mut().non_send_mut());

        // A system may have loaded the scheduler, and Bevy's clocks must know before they advance.
        let before_fixed = catch_up.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
        app.add_systems(PreStartup, catch_up)
            .add_systems(First, (catch_up, fill_inboxes).chain().before(TimeSystems))
            .add_systems(RunFixedMainLoop, before_fixed);
        offsets::add_to_propagation(app);
    }

    fn finish(&self, app: &mut App) {
        offsets::add_to_extraction(app);
    }
}

fn pass(work: impl Fn(&mut Scheduler<World>, &mut World)) -> impl Fn(&mut World) {
    move |world| world.scheduler_scope(&work)
}

/// Every loan of the scheduler does that.
fn catch_up(world: &mut World) {
    world.scheduler_scope(|_, _| ());
}
