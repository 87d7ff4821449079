//! A coroutine as a component.

use std::fmt;
use std::panic::Location;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_platform::cell::SyncCell;
use coroutine_core::scheduler::__plugin::has_label;
use coroutine_core::scheduler::{Startable, Ticket};
use coroutine_core::{Frame, Handle};

use crate::{CoroutineCommands, as_owner};

/// Tells the component's run from the entity's others, also after a restore or a load. Saves have it.
const TAG: &str = "Script component";

type Start = Box<dyn FnOnce(&mut Frame<'_, World>, Entity) -> Handle + Send>;

/// Starts an instruction on the entity that it is inserted on.
///
/// The run ends when the entity despawns, or when this is removed or replaced.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_transform::prelude::*};
/// use coroutine_bevy::prelude::*;
///
/// #[co::coroutine]
/// fn expire(#[context] cx: &mut Frame<'_, World>, entity: Entity) {
///     yield_!(Wait::seconds(3));
///     cx.world.despawn(entity);
/// }
///
/// fn spark() -> impl Bundle {
///     (Transform::default(), Script::for_entity(expire))
/// }
/// ```
#[derive(Component)]
#[component(on_insert = start, on_discard = end)]
#[doc(alias = "MonoBehaviour")]
pub struct Script {
    start: Option<SyncCell<Start>>,
    ticket: Ticket,
}

impl Script {
    /// A script that runs this instruction.
    #[must_use]
    #[track_caller]
    pub fn new(instruction: impl Startable<World> + Send) -> Self {
        Self::for_entity(|_| instruction)
    }

    /// A script that runs what `make` returns for its entity.
    #[must_use]
    #[track_caller]
    pub fn for_entity<I: Startable<World>>(
        make: impl FnOnce(Entity) -> I + Send + 'static,
    ) -> Self {
        let site = Location::caller();
        let start: Start = Box::new(move |cx, entity| {
            let run = cx.prepare(make(entity)).started_at(site);
            run.owner(as_owner(entity)).tag(TAG).start()
        });
        Self {
            start: Some(SyncCell::new(start)),
            ticket: Ticket::default(),
        }
    }

    /// Stands for its run, until a load.
    #[must_use]
    pub fn ticket(&self) -> &Ticket {
        &self.ticket
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Script")
            .field(&self.ticket.handle())
            .finish()
    }
}

fn start(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let Some(mut script) = world.get_mut::<Script>(entity) else {
        return;
    };
    let (Some(start), ticket) = (script.start.take(), script.ticket.clone()) else {
        return;
    };
    world.commands().with_coroutines(move |cx| {
        terminate(entity, cx);
        let run = SyncCell::to_inner(start)(cx, entity);
        cx.bind_ticket(&ticket, run);
    });
}

fn end(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    (world.commands()).with_coroutines(move |cx| terminate(entity, cx));
}

fn terminate(entity: Entity, cx: &mut Frame<'_, World>) {
    for run in cx.select(entity) {
        if has_label(cx, run, TAG) {
            cx.terminate(run);
        }
    }
}
