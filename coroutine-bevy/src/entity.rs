//! Entities as the owners of runs.

use bevy_ecs::prelude::*;
use coroutine_core::scheduler::{__plugin as plugin, IntoSelect, Startable};
use coroutine_core::{Frame, Handle, Owner, Select};

use crate::CoroutinePlugin;

/// The [`Owner`] that stands for an entity, as in `cx.prepare(i).owner(as_owner(entity))`.
///
/// To select runs, the entity itself will do: `cx.terminate(entity)`.
///
/// In Bevy every owner is an entity: a run with any other ends at once.
#[must_use]
pub fn as_owner(entity: Entity) -> Owner {
    Owner(entity.to_bits())
}

pub(crate) fn as_entity(Owner(bits): Owner) -> Option<Entity> {
    Entity::try_from_bits(bits)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    /// Its id has been given out, and a command that is still queued will spawn it.
    Queued,
    Spawned,
    Gone,
}

impl Presence {
    pub(crate) fn of(entity: Entity, world: &World) -> Self {
        match world.entities().get(entity) {
            Ok(Some(_)) => Self::Spawned,
            // The placeholder and the bits of a small number are valid ids too, but Bevy counts up from zero.
            Ok(None) if entity.index_u32() < u32::MAX / 2 => Self::Queued,
            _ => Self::Gone,
        }
    }
}

pub(crate) fn owner_name(owner: Owner, world: Option<&World>) -> Option<String> {
    let entity = as_entity(owner)?;
    Some(match world.and_then(|world| world.get::<Name>(entity)) {
        Some(name) => format!("{name} ({entity})"),
        None => entity.to_string(),
    })
}

/// Selects the runs that were started on the entity.
impl<'a> IntoSelect<'a, CoroutinePlugin> for Entity {
    fn into_select(self) -> Select<'a> {
        Select::Owner(as_owner(self))
    }
}

/// What a coroutine's `cx` gains for runs on entities.
pub trait EntityCoroutines {
    /// Starts an instruction that is terminated when `entity` despawns.
    fn start_on(&mut self, entity: Entity, instruction: impl Startable<World>) -> Handle;

    /// The entity that the calling run was started on, or else that of its nearest ancestor.
    #[doc(alias = "gameObject")]
    fn entity(&self) -> Option<Entity>;
}

impl EntityCoroutines for Frame<'_, World> {
    #[track_caller]
    fn start_on(&mut self, entity: Entity, instruction: impl Startable<World>) -> Handle {
        self.prepare(instruction).owner(as_owner(entity)).start()
    }

    fn entity(&self) -> Option<Entity> {
        as_entity(plugin::owners(self, self.handle()?).next()?)
    }
}
