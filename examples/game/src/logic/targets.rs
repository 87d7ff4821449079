//! What the scripts tween. These are data and not closures, so a tween can be saved half-way.

use std::time::Duration;

use coroutine_core::Tween;
use coroutine_core::tween::glam::Vec2;
use coroutine_core::tween::{Place, Property, Target};
use serde::{Deserialize, Serialize};

use super::world::World;

/// A position in the world.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Spot {
    Player,
    Guard(usize),
    Boss,
    Camera,
}

/// A number in the world.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Dial {
    Facing(usize),
    BossRadius,
    Bars,
    Typed,
}

impl Spot {
    fn find(self, world: &mut World) -> Option<&mut Vec2> {
        Some(match self {
            Self::Player => &mut world.player.at,
            Self::Guard(id) => &mut world.guards.get_mut(id)?.at,
            Self::Boss => &mut world.boss.at,
            Self::Camera => &mut world.camera,
        })
    }
}

impl Dial {
    fn find(self, world: &mut World) -> Option<&mut f32> {
        Some(match self {
            Self::Facing(id) => &mut world.guards.get_mut(id)?.facing,
            Self::BossRadius => &mut world.boss.radius,
            Self::Bars => &mut world.bars,
            Self::Typed => &mut world.typed,
        })
    }
}

macro_rules! target {
    ($target:ty: $value:ty) => {
        impl $target {
            pub fn to(self, end: $value, seconds: f32) -> Tween<Property<Self>> {
                Tween::target(self, end, Duration::from_secs_f32(seconds))
            }
        }

        impl Target for $target {
            type World = World;
            type Value = $value;

            fn get(&self, world: &mut World) -> Option<$value> {
                self.find(world).copied()
            }

            fn set(&self, world: &mut World, value: $value) -> Option<()> {
                self.find(world).map(|place| *place = value)
            }

            fn place(&self, world: &mut World) -> Option<Place> {
                self.find(world).map(|value| Place::of(value))
            }
        }
    };
}

target!(Spot: Vec2);
target!(Dial: f32);

pub fn camera_shake() -> Tween<Property<Spot>> {
    Spot::Camera.to(Vec2::splat(9.0), 0.4).shake(9, 1)
}
