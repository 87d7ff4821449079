//! The tracker as a reflected resource.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectResource;
use bevy_reflect::Reflect;
use coroutine_core::Scheduler;
use coroutine_core::scheduler::RunInfo;

use crate::CoroutineSystems;
use crate::entity::as_entity;

/// Keeps the resource [`RunList`] up to date, for inspectors and the remote protocol.
///
/// It formats every run at the end of each frame, so it is for debugging.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunListPlugin;

/// Every live run, in start order, as of the end of the last frame. Editing it changes nothing.
#[derive(Clone, Debug, Default, Reflect, Resource)]
#[reflect(Resource)]
pub struct RunList(pub Vec<ListedRun>);

/// What the tracker's [`RunInfo`] says of a run.
#[derive(Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct ListedRun {
    /// Its handle, as text.
    pub handle: String,
    /// Its name, or else that of its coroutine.
    pub name: String,
    /// Its tags.
    pub tags: Vec<String>,
    /// The entity that it was started on.
    pub entity: Option<Entity>,
    /// The handle of its parent.
    pub parent: Option<String>,
    /// Where it was started.
    pub started_at: String,
    /// The state and source line of its coroutine, and then those of its children.
    pub states: Vec<String>,
    /// The `Debug` text of the coroutines in it that derive `Debug`.
    pub locals: Vec<String>,
    /// What its next step waits for.
    pub waiting_for: Vec<String>,
    /// Whether it is paused or rests.
    pub paused: bool,
}

impl Plugin for RunListPlugin {
    fn build(&self, app: &mut App) {
        let list = list_runs.after(CoroutineSystems::EndOfFrame);
        app.register_type::<RunList>()
            .init_resource::<RunList>()
            .add_systems(Last, list.ambiguous_with_all());
    }
}

fn list_runs(scheduler: NonSend<Scheduler<World>>, mut list: ResMut<RunList>) {
    list.0 = scheduler.runs().into_iter().map(listed).collect();
}

fn listed(run: RunInfo) -> ListedRun {
    ListedRun {
        handle: run.handle.to_string(),
        name: run.name,
        tags: run.tags,
        entity: run.owner.and_then(as_entity),
        parent: run.parent.map(|parent| parent.to_string()),
        started_at: run.started_at.to_string(),
        states: run.locations.iter().map(ToString::to_string).collect(),
        locals: run.locals.into_iter().map(|(_, text)| text).collect(),
        waiting_for: run.waiting_for.iter().map(ToString::to_string).collect(),
        paused: run.paused,
    }
}
