//! `do_translate`, `do_rotate` and `do_scale`, for any world that has transforms.

use core::fmt;
use core::marker::PhantomData;

use glam::{Quat, Vec3};

use super::{Property, Target, Tween, quat};
use crate::Seconds;

/// A position, rotation and scale, for programs that have no engine to supply one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Transform {
    /// The position.
    pub translation: Vec3,
    /// The rotation, as a unit quaternion.
    pub rotation: Quat,
    /// The scale along each local axis.
    pub scale: Vec3,
}

impl Transform {
    /// At the origin, not rotated, and of scale 1. This is also the default.
    pub const IDENTITY: Self = Self {
        translation: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
    };
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The parts of a transform of any type, borrowed from its world.
#[derive(Debug)]
pub struct TransformMut<'w> {
    /// The position.
    pub translation: &'w mut Vec3,
    /// The rotation, as a unit quaternion.
    pub rotation: &'w mut Quat,
    /// The scale along each local axis.
    pub scale: &'w mut Vec3,
}

impl<'w> From<&'w mut Transform> for TransformMut<'w> {
    #[inline]
    fn from(transform: &'w mut Transform) -> Self {
        Self {
            translation: &mut transform.translation,
            rotation: &mut transform.rotation,
            scale: &mut transform.scale,
        }
    }
}

/// A rotation: a quaternion, or Euler angles in degrees, as a `Vec3` or an array.
///
/// As in Unity, Euler angles turn about z, then x, then y, all of them fixed axes.
pub trait IntoRotation {
    /// The rotation as a quaternion.
    fn into_rotation(self) -> Quat;
}

impl IntoRotation for Quat {
    fn into_rotation(self) -> Quat {
        self
    }
}

impl IntoRotation for [f32; 3] {
    fn into_rotation(self) -> Quat {
        quat::from_euler(self.into())
    }
}

impl IntoRotation for Vec3 {
    fn into_rotation(self) -> Quat {
        self.to_array().into_rotation()
    }
}

/// An id by which a world looks up a transform. It gains the three `do_` methods.
///
/// ```
/// use std::time::Duration;
/// use coroutine_core::prelude::*;
/// use coroutine_core::tween::{Transform, TransformMut};
///
/// struct Game { ships: Vec<Transform> }
///
/// #[derive(Clone, Copy)]
/// struct Ship(usize);
///
/// impl TransformId for Ship {
///     type World = Game;
///
///     fn transform<'w>(&self, game: &'w mut Game) -> Option<TransformMut<'w>> {
///         game.ships.get_mut(self.0).map(Into::into)
///     }
/// }
///
/// let tween = Ship(0).do_translate([3.0, 4.0, 5.0], Duration::from_secs(5));
/// ```
///
/// If the id's type belongs to another crate, as `usize` and an engine's entity do, name any type
/// of your own as `Marker` to satisfy the orphan rule: `impl TransformId<MyPlugin> for Entity`.
pub trait TransformId<Marker = ()>: Sized {
    /// The world that holds the transforms.
    type World;

    /// The transform with this id. `None` means that it is gone, and ends the tween.
    fn transform<'w>(&self, world: &'w mut Self::World) -> Option<TransformMut<'w>>;

    /// A tween of the position.
    #[doc(alias = "DOMove")]
    fn do_translate(
        self,
        end: impl Into<Vec3>,
        duration: impl Seconds,
    ) -> Tween<Property<Translation<Self, Marker>>> {
        Tween::target(Translation(self, PhantomData), end.into(), duration)
    }

    /// A tween of the rotation, which slerps the shorter way round.
    #[doc(alias = "DORotate", alias = "DORotateQuaternion")]
    fn do_rotate(
        self,
        end: impl IntoRotation,
        duration: impl Seconds,
    ) -> Tween<Property<Rotation<Self, Marker>>> {
        Tween::target(Rotation(self, PhantomData), end.into_rotation(), duration)
    }

    /// A tween of the scale.
    #[doc(alias = "DOScale")]
    fn do_scale(
        self,
        end: impl Into<Vec3>,
        duration: impl Seconds,
    ) -> Tween<Property<Scale<Self, Marker>>> {
        Tween::target(Scale(self, PhantomData), end.into(), duration)
    }
}

macro_rules! part_of_transform {
    ($name:ident, $field:ident: $value:ty) => {
        #[doc = concat!("The [`Target`] that is the ", stringify!($field), " of a transform.")]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(transparent))]
        pub struct $name<Id, Marker = ()>(
            Id,
            #[cfg_attr(feature = "serde", serde(skip))] PhantomData<fn() -> Marker>,
        );

        impl<Id: TransformId<Marker>, Marker> Target for $name<Id, Marker> {
            type World = Id::World;
            type Value = $value;

            fn get(&self, world: &mut Id::World) -> Option<$value> {
                self.0.transform(world).map(|transform| *transform.$field)
            }

            #[inline]
            fn set(&self, world: &mut Id::World, value: $value) -> Option<()> {
                *self.0.transform(world)?.$field = value;
                Some(())
            }
        }

        impl<Id: Clone, Marker> Clone for $name<Id, Marker> {
            fn clone(&self) -> Self {
                Self(self.0.clone(), PhantomData)
            }
        }

        impl<Id: fmt::Debug, Marker> fmt::Debug for $name<Id, Marker> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.0).finish()
            }
        }
    };
}

part_of_transform!(Translation, translation: Vec3);
part_of_transform!(Rotation, rotation: Quat);
part_of_transform!(Scale, scale: Vec3);
