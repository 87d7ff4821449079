//! A node's `UiTransform` in the terms of a transform: x and y, and the turn about z.
//!
//! Each length is a number in the unit that it has, which is pixels unless the game has set another.

use bevy_ecs::prelude::*;
use bevy_ui::{UiTransform, Val};
use coroutine_core::tween::{Place, Transform, TransformMut};

use super::node::split;

pub(super) fn read(node: Entity, world: &World) -> Option<Transform> {
    world.get(node).map(convert)
}

fn convert(node: &UiTransform) -> Transform {
    let mut transform = Transform::IDENTITY;
    transform.translation.x = split(node.translation.x).0;
    transform.translation.y = split(node.translation.y).0;
    (transform.scale.x, transform.scale.y) = node.scale.into();
    // The half angle, by square roots alone, which give the same bits on every machine.
    let (cos, sin) = (f64::from(node.rotation.cos), f64::from(node.rotation.sin));
    let (z, w) = match cos >= 0.0 {
        true => (sin, 1.0 + cos),
        false => ((1.0 - cos).copysign(sin), sin.abs()),
    };
    let length = (z * z + w * w).sqrt();
    (transform.rotation.z, transform.rotation.w) = ((z / length) as f32, (w / length) as f32);
    transform
}

#[cold]
pub(super) fn write(
    node: Entity,
    world: &mut World,
    write: impl FnOnce(TransformMut<'_>),
) -> Option<()> {
    let node = world.get_mut::<UiTransform>(node)?.into_inner();
    let old = convert(node);
    let mut new = old;
    write((&mut new).into());
    for (length, number) in [
        (&mut node.translation.x, new.translation.x),
        (&mut node.translation.y, new.translation.y),
    ] {
        *length = match *length {
            Val::Auto if number != 0.0 => Val::Px(number),
            length => split(length).1(number),
        };
    }
    (node.scale.x, node.scale.y) = (new.scale.x, new.scale.y);
    let (z, w) = (f64::from(new.rotation.z), f64::from(new.rotation.w));
    let square = z * z + w * w;
    if new.rotation != old.rotation && square > 0.0 {
        node.rotation.cos = ((w * w - z * z) / square) as f32;
        node.rotation.sin = (2.0 * z * w / square) as f32;
    }
    Some(())
}

pub(super) fn places(node: Entity, world: &World) -> Option<[Place; 3]> {
    let UiTransform {
        translation,
        rotation,
        scale,
    } = world.get(node)?;
    Some([
        Place::of(translation),
        Place::of(rotation),
        Place::of(scale),
    ])
}
