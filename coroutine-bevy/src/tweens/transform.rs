//! An entity's `Transform`, or a node's `UiTransform`, as the target of tweens.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use coroutine_core::Mark;
use coroutine_core::tween::{self, Place, TransformId, TransformMut};

use super::lens::{expect, peek};
#[cfg(feature = "ui")]
use super::ui_transform as node;
use crate::CoroutinePlugin;

#[inline]
fn parts(transform: &mut Transform) -> TransformMut<'_> {
    TransformMut {
        translation: &mut transform.translation,
        rotation: &mut transform.rotation,
        scale: &mut transform.scale,
    }
}

/// Gives entities `do_translate`, `do_rotate`, `do_scale` and their like.
impl TransformId<CoroutinePlugin> for Entity {
    type World = World;

    #[inline]
    fn transform<'w>(&self, world: &'w mut World) -> Option<TransformMut<'w>> {
        Some(parts(world.get_mut::<Transform>(*self)?.into_inner()))
    }

    fn identity(&self) -> Option<Mark> {
        Some(Mark::of(self))
    }

    #[inline]
    fn __read(&self, world: &mut World) -> Option<tween::Transform> {
        peek(world.get_mut(*self), |it| parts(it).copied()).or_else(|| node::read(*self, world))
    }

    #[inline(always)]
    fn __write(
        &self,
        world: &mut World,
        write: impl FnOnce(TransformMut<'_>) -> usize,
    ) -> Option<usize> {
        match self.transform(world) {
            Some(parts) => Some(write(parts)),
            // Its identity finds it wherever Bevy moves it.
            None => node::write(*self, world, |parts| _ = write(parts)).map(|()| 0),
        }
    }

    fn __places(&self, world: &mut World) -> Option<[Place; 3]> {
        peek(world.get_mut(*self), |it| parts(it).places()).or_else(|| node::places(*self, world))
    }

    fn __expect(&self, world: &mut World) {
        let is_there = self.__places(world).is_some();
        expect(is_there, Some(*self), "Transform", world);
    }
}

/// Without the feature `ui`, there are no nodes.
#[cfg(not(feature = "ui"))]
mod node {
    use super::{Entity, Place, TransformMut, World, tween};

    pub(super) fn read(_: Entity, _: &World) -> Option<tween::Transform> {
        None
    }

    pub(super) fn write(_: Entity, _: &World, _: impl FnOnce(TransformMut<'_>)) -> Option<()> {
        None
    }

    pub(super) fn places(_: Entity, _: &World) -> Option<[Place; 3]> {
        None
    }
}
