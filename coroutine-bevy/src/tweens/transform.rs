//! An entity's `Transform` as the target of tweens.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use coroutine_core::Mark;
use coroutine_core::tween::{TransformId, TransformMut};

use crate::CoroutinePlugin;

/// Gives entities `do_translate`, `do_rotate`, `do_scale` and their like.
impl TransformId<CoroutinePlugin> for Entity {
    type World = World;

    #[inline]
    fn transform<'w>(&self, world: &'w mut World) -> Option<TransformMut<'w>> {
        let transform = world.get_mut::<Transform>(*self)?.into_inner();
        Some(TransformMut {
            translation: &mut transform.translation,
            rotation: &mut transform.rotation,
            scale: &mut transform.scale,
        })
    }

    fn identity(&self) -> Option<Mark> {
        Some(Mark::of(self))
    }
}
