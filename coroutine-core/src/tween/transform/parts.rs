//! The parts of a transform, as targets. They share the identity of their id, and differ in their places.

use core::fmt;
use core::marker::PhantomData;

use glam::{Quat, Vec3};

use super::TransformId;
use crate::Mark;
use crate::tween::clock::builder::Tween;
use crate::tween::targets::{Target, place::Place};
use crate::tween::track::travel::{Steering, Travel};
use crate::tween::value::facing::Facing;

macro_rules! part_of_transform {
    ($name:ident, $field:ident: $value:ty, $nth:literal) => {
        #[doc = concat!("The [`Target`] that is the ", stringify!($field), " of a transform.")]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(transparent))]
        pub struct $name<Id, Marker = ()>(
            #[cfg_attr(
                feature = "serde",
                serde(serialize_with = "crate::private::encoding::show_id")
            )]
            #[cfg_attr(feature = "serde", serde(bound(serialize = "Id: serde::Serialize")))]
            Id,
            #[cfg_attr(feature = "serde", serde(skip))] PhantomData<fn() -> Marker>,
        );

        impl<Id: TransformId<Marker>, Marker> $name<Id, Marker> {
            #[doc = concat!("The ", stringify!($field), " of the transform with this id.")]
            pub fn of(id: Id) -> Self {
                Self(id, PhantomData)
            }
        }

        impl<Id: TransformId<Marker>, Marker> Target for $name<Id, Marker> {
            type World = Id::World;
            type Value = $value;

            fn get(&self, world: &mut Id::World) -> Option<$value> {
                self.0.__read(world).map(|transform| transform.$field)
            }

            #[inline]
            fn set(&self, world: &mut Id::World, value: $value) -> Option<()> {
                self.set_and_locate(world, value).map(drop)
            }

            fn identity(&self) -> Option<Mark> {
                self.0.identity()
            }

            fn place(&self, world: &mut Id::World) -> Option<Place> {
                Some(self.0.__places(world)?[$nth])
            }

            #[inline(always)]
            fn set_and_locate(&self, world: &mut Id::World, value: $value) -> Option<usize> {
                (self.0).__write(world, |parts| Place::write(parts.$field, value))
            }

            fn expect(&self, world: &mut Id::World) {
                self.0.__expect(world);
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

part_of_transform!(Translation, translation: Vec3, 0);
part_of_transform!(Rotation, rotation: Quat, 1);
part_of_transform!(Scale, scale: Vec3, 2);

/// The [`Target`] of [`do_look_at`](TransformId::do_look_at): the rotation `R`, and a point.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LookAt<R> {
    pub(super) rotation: R,
    pub(super) point: Vec3,
    pub(super) facing: Facing,
}

impl<Id: TransformId<Marker>, Marker> Target for LookAt<Rotation<Id, Marker>> {
    type World = Id::World;
    type Value = Quat;

    fn get(&self, world: &mut Id::World) -> Option<Quat> {
        self.rotation.get(world)
    }

    fn set(&self, world: &mut Id::World, value: Quat) -> Option<()> {
        self.rotation.set(world, value)
    }

    fn identity(&self) -> Option<Mark> {
        self.rotation.identity()
    }

    fn place(&self, world: &mut Id::World) -> Option<Place> {
        self.rotation.place(world)
    }

    fn set_and_locate(&self, world: &mut Id::World, value: Quat) -> Option<usize> {
        self.rotation.set_and_locate(world, value)
    }

    fn expect(&self, world: &mut Id::World) {
        self.rotation.expect(world);
    }

    fn point_mut(&mut self) -> Option<&mut Vec3> {
        Some(&mut self.point)
    }

    fn aim(&self, world: &mut Id::World) -> Option<Quat> {
        let transform = self.rotation.0.__read(world)?;
        let end = self.facing.towards(self.point - transform.translation);
        Some(end.unwrap_or(transform.rotation))
    }
}

/// Turns a transform the way that its path goes.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Forwards {
    facing: Facing,
    found: Quat,
}

impl<Id: TransformId<Marker>, Marker> Steering<Translation<Id, Marker>> for Forwards {
    const TURNS: bool = true;

    fn begin(&mut self, target: &Translation<Id, Marker>, world: &mut Id::World) {
        if let Some(transform) = target.0.__read(world) {
            self.found = transform.rotation;
        }
    }

    fn steer(&self, direction: Vec3, target: &Translation<Id, Marker>, world: &mut Id::World) {
        let rotation = self.facing.towards(direction).unwrap_or(self.found);
        (target.0).__write(world, |parts| Place::write(parts.rotation, rotation));
    }

    fn place(&self, target: &Translation<Id, Marker>, world: &mut Id::World) -> Option<Place> {
        let [_, rotation, _] = target.0.__places(world)?;
        Some(rotation.owned_by(target.identity()))
    }
}

impl<Id, Marker, E, C> Tween<Travel<Translation<Id, Marker>, E>, C> {
    /// Turns the transform so that its front points the way that it goes, also on the way back.
    #[doc(alias = "SetLookAt")]
    pub fn facing(self, facing: Facing) -> Tween<Travel<Translation<Id, Marker>, E, Forwards>, C> {
        let found = Quat::IDENTITY;
        self.map_track(|track| track.map(|curve, ()| (curve, Forwards { facing, found })))
    }
}
