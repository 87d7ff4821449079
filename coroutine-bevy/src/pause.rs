//! Pausing the game's runs while the app is in some states.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_state::state::StateTransitionSystems;
use coroutine_core::Frame;

use crate::SchedulerScope;

/// The tag of runs that [`pause_coroutines_in`](crate::CoroutineApp::pause_coroutines_in) leaves
/// alone, with their children.
pub const KEEP_PLAYING: &str = "keep playing";

/// Tells these runs from those that the game has paused. Being a tag, it is saved with them.
const HELD: &str = "paused by a state";

type StateTest = Box<dyn Fn(&World) -> bool + Send + Sync>;

#[derive(Default, Resource)]
struct Pauses {
    states: Vec<StateTest>,
    /// While runs are held, the scheduler's count of restores. A restore brings other runs.
    held_since: Option<u64>,
}

pub(crate) fn pause_in<S: States>(app: &mut App, state: S) {
    if !app.world().contains_resource::<Pauses>() {
        // Before `OnExit` and `OnEnter`, so that what those start plays.
        let follow = follow_states
            .after(StateTransitionSystems::DependentTransitions)
            .before(StateTransitionSystems::ExitSchedules);
        bevy_state::state::setup_state_transitions_in_world(app.world_mut());
        app.init_resource::<Pauses>()
            .add_systems(StateTransition, follow);
    }
    let is_in = move |world: &World| {
        let current = world.get_resource::<State<S>>();
        current.is_some_and(|current| *current.get() == state)
    };
    let mut pauses = app.world_mut().resource_mut::<Pauses>();
    pauses.states.push(Box::new(is_in));
}

fn follow_states(world: &mut World) {
    // A coroutine may run the transition itself. The next one catches up.
    if !world.contains_non_send::<coroutine_core::Scheduler<World>>() {
        return;
    }
    world.scheduler_scope(|scheduler, world| {
        let pauses = world.resource::<Pauses>();
        let is_paused = pauses.states.iter().any(|is_in| is_in(world));
        let since = is_paused.then(|| scheduler.restores());
        let before = std::mem::replace(&mut world.resource_mut::<Pauses>().held_since, since);
        match since {
            None => release(&mut scheduler.frame(world)),
            Some(_) if since != before => hold(&mut scheduler.frame(world)),
            Some(_) => {}
        }
    });
}

fn hold(cx: &mut Frame<'_, World>) {
    for run in cx.runs() {
        let is_exempt = run.tags.iter().any(|tag| tag == KEEP_PLAYING);
        if run.parent.is_none() && !run.paused && !is_exempt {
            cx.add_tag(run.handle, HELD);
            cx.pause(run.handle);
        }
    }
}

fn release(cx: &mut Frame<'_, World>) {
    for run in cx.select(HELD) {
        cx.remove_tag(run, HELD);
        cx.resume(run);
    }
}
