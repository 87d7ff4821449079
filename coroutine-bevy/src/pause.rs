//! Tells when the app is in a state that pauses the game's runs.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_state::state::StateTransitionSystems;

use crate::host::Host;
use crate::scope::submit;

type StateTest = Box<dyn Fn(&World) -> bool + Send + Sync>;

#[derive(Default, Resource)]
struct Pauses(Vec<StateTest>);

pub(crate) fn pause_in<S: States>(app: &mut App, state: S) {
    if !app.world().contains_resource::<Pauses>() {
        // Before `OnExit` and `OnEnter`, so that what those start plays.
        let follow = follow_states
            .after(StateTransitionSystems::DependentTransitions)
            .before(StateTransitionSystems::ExitSchedules);
        bevy_state::state::setup_state_transitions_in_world(app.world_mut());
        app.init_resource::<Pauses>()
            .add_systems(StateTransition, follow.ambiguous_with_all());
    }
    let is_in = move |world: &World| {
        let current = world.get_resource::<State<S>>();
        current.is_some_and(|current| *current.get() == state)
    };
    let mut pauses = app.world_mut().resource_mut::<Pauses>();
    pauses.0.push(Box::new(is_in));
}

fn follow_states(world: &mut World) {
    let is_paused = (world.resource::<Pauses>().0.iter()).any(|is_in| is_in(world));
    if is_paused != Host::of(world).owners.is_paused_for_state() {
        submit(world, move |host, cx| {
            host.owners.pause_for_state(is_paused, cx);
        });
    }
}
