//! Saving the scheduler beside a scene, and loading it into a world whose entities have other ids.

use std::cell::RefCell;

use bevy_ecs::entity::{EntityHashMap, SceneEntityMapper};
use bevy_ecs::prelude::*;
use coroutine_core::save::{LoadError, SaveSource};
use coroutine_core::{IdMap, Registry};
use serde::ser::Error;
use serde::{Serialize, Serializer};

use crate::SchedulerScope;
use crate::entity::{as_entity, as_owner};
use crate::scope::lend;

/// What a [`World`] gains for save files. The types of run are those that were
/// [registered](crate::CoroutineApp::register_coroutine).
///
/// Both methods panic inside a coroutine, since a run cannot be saved in the middle of a step. Have
/// it write a message for an exclusive system.
pub trait SaveCoroutines {
    /// Writes the clock and every run that is not transient to any serde format.
    ///
    /// # Errors
    ///
    /// If a run [cannot be saved](coroutine_core::Scheduler::save), or the format fails.
    fn save_coroutines<S: Serializer>(&mut self, serializer: S) -> Result<S::Ok, S::Error>;

    /// Replaces all runs with those of a save, and gives them their entities' new ids.
    ///
    /// `entity_map` is the one that Bevy filled as it wrote the scene to this world. An entity that
    /// is not in it becomes one that has despawned, as it does in a component. So add those that the
    /// scene leaves out, but that scripts name. A run whose owner is such an entity goes on without one.
    ///
    /// # Errors
    ///
    /// If the save is damaged or too new, or holds a coroutine that is unknown or has been edited.
    /// The present runs then go on.
    fn load_coroutines<'de>(
        &mut self,
        save: impl SaveSource<'de>,
        entity_map: &mut EntityHashMap<Entity>,
    ) -> Result<(), LoadError>;
}

impl SaveCoroutines for World {
    #[track_caller]
    fn save_coroutines<S: Serializer>(&mut self, serializer: S) -> Result<S::Ok, S::Error> {
        self.scheduler_scope(|scheduler, world| {
            let save = scheduler.save(world.non_send()).map_err(S::Error::custom)?;
            save.serialize(serializer)
        })
    }

    #[track_caller]
    fn load_coroutines<'de>(
        &mut self,
        save: impl SaveSource<'de>,
        entity_map: &mut EntityHashMap<Entity>,
    ) -> Result<(), LoadError> {
        lend(self, |host, scheduler, world| {
            let loaded = world.non_send::<Registry<World>>().read(save)?;
            let loaded = SceneEntityMapper::world_scope(entity_map, world, |world, mapper| {
                let mapper = RefCell::new(mapper);
                let new = |old| match old == Entity::PLACEHOLDER {
                    true => old,
                    false => mapper.borrow_mut().get_mapped(old),
                };
                let mut ids = IdMap::new()
                    .ids(|entity| Some(new(entity)))
                    .ids(|owner| Some(as_entity(owner).map_or(owner, |old| as_owner(new(old)))));
                loaded.map_ids(world.non_send(), &mut ids)
            })?;
            scheduler.load(loaded);
            host.owners.keeps_orphans.set(true);
            scheduler.frame(world);
            host.owners.keeps_orphans.set(false);
            Ok(())
        })
    }
}

/// Registers the tweens that the plugin makes, for when they are started by themselves.
///
/// These names are part of the format.
pub(crate) fn register_tweens(registry: &mut Registry<World>) {
    registry.add_transform_tweens("bevy transform", |entity: Entity| entity);
    #[cfg(any(feature = "sprite", feature = "text"))]
    registry.add_tweens("bevy opacity", crate::Opacity);

    // What those cover has only the core's own curves and blends.
    #[cfg(feature = "curve")]
    macro_rules! with_ease_function {
        ($name:literal, $method:ident($end:expr)) => {
            registry.add(concat!("bevy eased ", $name), |entity: Entity| {
                entity
                    .$method($end, 0)
                    .ease(bevy_curve::EaseFunction::Linear)
            })
        };
    }
    #[cfg(feature = "curve")]
    {
        use coroutine_core::tween::TransformId;

        with_ease_function!("translation", do_translate([0.0; 3]));
        with_ease_function!("rotation", do_rotate([0.0; 3]));
        with_ease_function!("scale", do_scale([0.0; 3]));
        with_ease_function!("translation 2d", do_translate_2d([0.0; 2]));
        with_ease_function!("scale 2d", do_scale_2d([0.0; 2]));
    }
    #[cfg(any(feature = "sprite", feature = "text"))]
    {
        use crate::EntityTweens;

        let color = bevy_color::Color::NONE;
        registry.add("bevy color", |entity: Entity| entity.do_color(color, 0));
        with_ease_function!("color", do_color(color));
        with_ease_function!("opacity", do_fade(0.0));
        #[cfg(feature = "ui")]
        {
            let length = bevy_ui::Val::ZERO;
            registry.add("bevy node", |entity: Entity| entity.do_left(length, 0));
            with_ease_function!("node", do_left(length));
        }
    }
}
