//! `do_translate` and its kin, for any world that has transforms.

pub(crate) mod parts;

use glam::{Quat, Vec2, Vec3};

use super::clock::builder::Tween;
use super::targets::parts::{Part, Plane, TargetExt};
use super::targets::place::Place;
use super::track::{property::Property, travel::Travel};
use super::value::{facing::Facing, path::Path, quat};
use crate::{Mark, Seconds};
use parts::{LookAt, Rotation, Scale, Translation};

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

impl TransformMut<'_> {
    #[doc(hidden)]
    #[inline]
    pub fn copied(&self) -> Transform {
        Transform {
            translation: *self.translation,
            rotation: *self.rotation,
            scale: *self.scale,
        }
    }

    #[doc(hidden)]
    pub fn places(&self) -> [Place; 3] {
        [
            Place::of(self.translation),
            Place::of(self.rotation),
            Place::of(self.scale),
        ]
    }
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

    /// The angles themselves, which can say more than half a turn.
    #[doc(hidden)]
    fn euler_degrees(&self) -> Option<Vec3> {
        None
    }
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

    fn euler_degrees(&self) -> Option<Vec3> {
        Some(Vec3::from_array(*self))
    }
}

impl IntoRotation for Vec3 {
    fn into_rotation(self) -> Quat {
        self.to_array().into_rotation()
    }

    fn euler_degrees(&self) -> Option<Vec3> {
        Some(*self)
    }
}

/// An id by which a world looks up a transform. It gains the `do_` methods.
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

    /// What the transform belongs to, such as `Some(Mark::of(self))`. This is the
    /// [identity](super::Target::identity) of its parts.
    ///
    /// With one, finding the tweens of this id takes no look at those of others, and also finds
    /// those on any other target with the same identity.
    fn identity(&self) -> Option<Mark> {
        None
    }

    /// A copy of the transform. An engine that notes writes, or has to convert, has its own way to each of these.
    #[doc(hidden)]
    #[inline]
    fn __read(&self, world: &mut Self::World) -> Option<Transform> {
        self.transform(world).map(|parts| parts.copied())
    }

    /// `write` returns the address of what it has written.
    #[doc(hidden)]
    #[inline(always)]
    fn __write(
        &self,
        world: &mut Self::World,
        write: impl FnOnce(TransformMut<'_>) -> usize,
    ) -> Option<usize> {
        self.transform(world).map(write)
    }

    /// Those of the translation, the rotation and the scale.
    #[doc(hidden)]
    fn __places(&self, world: &mut Self::World) -> Option<[Place; 3]> {
        self.transform(world).map(|parts| parts.places())
    }

    /// As `Target::expect`.
    #[doc(hidden)]
    fn __expect(&self, _world: &mut Self::World) {}

    /// A tween of the position.
    #[doc(alias = "DOMove")]
    fn do_translate(
        self,
        end: impl Into<Vec3>,
        duration: impl Seconds,
    ) -> Tween<Property<Translation<Self, Marker>>> {
        Tween::target(Translation::of(self), end.into(), duration)
    }

    /// A tween of the rotation, which slerps the shorter way round. A
    /// [relative](Tween::relative) one with an Euler angle of 180 degrees or more turns as far as
    /// its angles say.
    #[doc(alias = "DORotate", alias = "DORotateQuaternion")]
    fn do_rotate(
        self,
        end: impl IntoRotation,
        duration: impl Seconds,
    ) -> Tween<Property<Rotation<Self, Marker>>> {
        let degrees = end.euler_degrees();
        let mut tween = Tween::target(Rotation::of(self), end.into_rotation(), duration);
        if let Some(degrees) = degrees {
            tween.track.keep_angles(degrees);
        }
        tween
    }

    /// A tween of the scale.
    #[doc(alias = "DOScale")]
    fn do_scale(
        self,
        end: impl Into<Vec3>,
        duration: impl Seconds,
    ) -> Tween<Property<Scale<Self, Marker>>> {
        Tween::target(Scale::of(self), end.into(), duration)
    }

    /// A tween of the position's x and y, which leaves z alone.
    fn do_translate_2d(
        self,
        end: impl Into<Vec2>,
        duration: impl Seconds,
    ) -> Tween<Property<Part<Translation<Self, Marker>, Plane>>> {
        Tween::target(Translation::of(self).xy(), end.into(), duration)
    }

    /// A tween of the rotation to this angle about z, from x towards y.
    fn do_rotate_2d(
        self,
        degrees: f32,
        duration: impl Seconds,
    ) -> Tween<Property<Rotation<Self, Marker>>> {
        self.do_rotate([0.0, 0.0, degrees], duration)
    }

    /// A tween of the scale's x and y, which leaves z alone.
    fn do_scale_2d(
        self,
        end: impl Into<Vec2>,
        duration: impl Seconds,
    ) -> Tween<Property<Part<Scale<Self, Marker>, Plane>>> {
        Tween::target(Scale::of(self).xy(), end.into(), duration)
    }

    /// A tween of the position [along a path](Tween::path). It can [face](Tween::facing) forwards.
    #[doc(alias = "DOLocalPath")]
    fn do_path(
        self,
        path: Path,
        duration: impl Seconds,
    ) -> Tween<Travel<Translation<Self, Marker>>> {
        Tween::path(Translation::of(self), path, duration)
    }

    /// A tween of the rotation that points the front at `point`, from where the transform is when
    /// the delay ends. If it is at `point`, it keeps its rotation.
    #[doc(alias = "DOLookAt")]
    fn do_look_at(
        self,
        point: impl Into<Vec3>,
        facing: Facing,
        duration: impl Seconds,
    ) -> Tween<Property<LookAt<Rotation<Self, Marker>>>> {
        let (rotation, point) = (Rotation::of(self), point.into());
        let target = LookAt {
            rotation,
            point,
            facing,
        };
        let mut tween = Tween::target(target, Quat::IDENTITY, duration);
        tween.track.extras().aims = true;
        tween
    }
}
