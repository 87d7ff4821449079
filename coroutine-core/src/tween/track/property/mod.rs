//! The track that moves one value from its start to its end.

mod retarget;
#[cfg(feature = "serde")]
mod save;
mod settings;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::mem;

use glam::Vec3;

use super::Found;
use super::pace::Pace;
use crate::Mark;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{
    Gone, Motion, Nanos, Progress, Retargeted, Role, Track, share,
};
use crate::tween::curve::{Curve, Ease, Spring, pinned};
use crate::tween::targets::{Target, place::Place, place_of};
use crate::tween::value::blend::{Blend, Builtin};

/// Tells the compiler to lay the calling branch out of the way.
#[cold]
#[inline]
fn rarely() {}

/// What has yet to be done to `start` and `end` when the delay ends.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Pending {
    read_start: bool,
    add_start_to_end: bool,
    swap: bool,
}

/// What few tweens need, kept apart so that the others stay small.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Extras<V> {
    /// Whether the target has yet to be asked for the end value.
    aims: bool,
    found: Found<V>,
    way: Way<V>,
}

/// What the start and end values alone cannot say.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Way<V> {
    Direct,
    /// The Euler angles that the end value was given as, if a quaternion loses some of them.
    Angles(Vec3),
    /// A relative turn by these angles, from the start or, if reversed, back to the end.
    Turn {
        degrees: Vec3,
        is_reversed: bool,
    },
    /// A spring that was moving when it set out: the offset that it would cover in one radian.
    Thrown(V),
}

/// The track of a [`Tween`](crate::Tween) that moves the value of the target `T` along the curve
/// `E`, on the way that `B` takes.
#[derive(Clone)]
pub struct Property<T: Target, E = Ease, B = Builtin> {
    target: T,
    start: T::Value,
    end: T::Value,
    pace: Pace,
    pending: Pending,
    curve: E,
    blend: B,
    extras: Option<Box<Extras<T::Value>>>,
}

impl<T: Target, E, B> Property<T, E, B> {
    fn extras(&mut self) -> &mut Extras<T::Value> {
        self.extras.get_or_insert_with(|| {
            Box::new(Extras {
                aims: false,
                found: Found::Unwanted,
                way: Way::Direct,
            })
        })
    }

    fn way(&self) -> Option<&Way<T::Value>> {
        let way = self.extras.as_ref().map(|extras| &extras.way);
        way.filter(|way| matches!(way, Way::Turn { .. } | Way::Thrown(_)))
    }

    /// Notes that the end value stands for these Euler angles.
    pub(crate) fn keep_angles(&mut self, degrees: Vec3) {
        if degrees.abs().cmpge(Vec3::splat(180.0)).any() {
            self.extras().way = Way::Angles(degrees);
        }
    }

    /// Takes the end value from [`Target::aim`] when the delay ends.
    pub(crate) fn aim_later(&mut self) {
        self.extras().aims = true;
    }

    /// Whether it starts where the target is, and takes the duration that it was given.
    pub(super) fn is_plain(&self) -> bool {
        self.pace.rate == 0.0 && self.pending.read_start && !self.pending.swap
    }

    /// The target, value and length that the user gave, for a track of another kind.
    pub(super) fn into_parts(self) -> (T, T::Value, Nanos) {
        (self.target, self.end, self.pace.length)
    }
}

impl<T: Target, E: Curve, B: Blend<T::Value>> Property<T, E, B> {
    /// The value at `t`. At the ends it is exact, whatever rounding or the curve would make of it.
    fn between(&self, start: &T::Value, end: &T::Value, t: f32) -> T::Value {
        match t {
            ..=0.0 => start.clone(),
            1.0.. => end.clone(),
            _ => self.inside(start, end, t),
        }
    }

    #[inline(always)]
    fn inside(&self, start: &T::Value, end: &T::Value, t: f32) -> T::Value {
        let eased = self.curve.inside(t);
        // Blending at 1 could round to just past the end. One compare of bits is the cheapest test.
        if eased.to_bits() == 1.0_f32.to_bits() {
            rarely();
            return end.clone();
        }
        self.blend.blend(start, end, eased)
    }

    fn directly(&self, t: f32, laps: u64) -> T::Value {
        let seam = |laps: u64| match laps {
            1 => self.end.clone(),
            _ => self.blend.blend(&self.start, &self.end, laps as f32),
        };
        match laps {
            0 => self.between(&self.start, &self.end, t),
            _ => self.between(&seam(laps), &seam(laps.saturating_add(1)), t),
        }
    }

    fn value(&self, t: f32, laps: u64) -> T::Value {
        let is_inside = 0.0 < t && t < 1.0;
        match (self.way(), self.blend.offsets(), self.curve.as_spring()) {
            (
                Some(&Way::Turn {
                    degrees,
                    is_reversed,
                }),
                Some(offsets),
                _,
            ) if is_inside || laps > 0 => {
                let along = laps as f64 + f64::from(pinned(&self.curve, t));
                let (base, along) = match is_reversed {
                    false => (&self.start, along),
                    true => (&self.end, 1.0 - along),
                };
                // Two turns bring a quaternion back, and spare an endless spin its lost digits.
                let angle = |degrees: f32| libm::fmod(f64::from(degrees) * along, 720.0) as f32;
                (offsets.turn)(base, degrees.map(angle))
            }
            (Some(Way::Thrown(velocity)), Some(offsets), Some(spring)) if is_inside => {
                let carried = spring.response(t).carried;
                (offsets.add)(&self.directly(t, laps), velocity, carried)
            }
            _ => self.directly(t, laps),
        }
    }

    fn measure(&mut self) {
        let mut pace = self.pace;
        pace.measure(|| {
            let distance = match self.way() {
                Some(Way::Turn { degrees, .. }) => degrees.length(),
                _ => self.blend.distance(&self.start, &self.end).unwrap_or(0.0),
            };
            f64::from(distance) * self.curve.as_spring().map_or(1.0, Spring::periods)
        });
        self.pace = pace;
    }

    fn begin_extras(&mut self, world: &mut T::World) {
        let Some(extras) = &mut self.extras else {
            return;
        };
        if let Found::Unread = extras.found {
            extras.found = self.target.get(world).map_or(Found::Unwanted, Found::Value);
        }
        if mem::take(&mut extras.aims)
            && let Some(end) = self.target.aim(world)
        {
            self.end = end;
        }
        if let Way::Angles(degrees) = extras.way {
            let is_reversed = self.pending.swap;
            extras.way = match self.pending.add_start_to_end {
                true => Way::Turn {
                    degrees,
                    is_reversed,
                },
                false => Way::Direct,
            };
        }
    }
}

impl<T: Target, E: Curve, B: Blend<T::Value>> Track for Property<T, E, B> {
    type World = T::World;

    const ROLE: Option<Role> = Some(Role::Moves);

    #[inline]
    fn length(&self) -> Nanos {
        self.pace.length
    }

    fn is_endless(&self) -> bool {
        self.pace.is_endless()
    }

    fn hasten(&mut self, speed: Speed) {
        self.pace.hasten(speed);
    }

    fn begin(&mut self, world: &mut T::World) -> Progress {
        if self.pending.read_start {
            self.start = self.target.get(world).ok_or(Gone)?;
        }
        self.begin_extras(world);
        let pending = mem::take(&mut self.pending);
        if pending.add_start_to_end
            && let Some(offsets) = self.blend.offsets()
        {
            self.end = (offsets.add)(&self.start, &self.end, 1.0);
        }
        if pending.swap {
            mem::swap(&mut self.start, &mut self.end);
        }
        if self.pace.is_unmeasured() {
            self.measure();
        }
        Ok(())
    }

    fn has_begun(&self) -> bool {
        !self.pending.read_start && !self.pace.is_unmeasured()
    }

    fn become_step(&mut self) {
        if !self.pending.read_start || self.pending.swap {
            self.extras().found = Found::Unread;
        }
    }

    fn undo_jumps(&mut self, world: &mut T::World) -> Progress {
        let found = match self.extras.as_ref().map(|extras| &extras.found) {
            Some(Found::Value(found)) => found,
            _ if self.has_begun() => &self.start,
            _ => return Ok(()),
        };
        self.target.set(world, found.clone()).ok_or(Gone)
    }

    fn can_glide(&self) -> bool {
        self.way().is_none()
    }

    #[inline(always)]
    fn show_inside(&mut self, t: f32, world: &mut T::World) -> Progress {
        let value = self.inside(&self.start, &self.end, t);
        self.target.set(world, value).ok_or(Gone)
    }

    fn show(&mut self, at: Nanos, laps: u64, motion: Motion, world: &mut T::World) -> Progress {
        let value = self.value(share(at, self.pace.length, motion), laps);
        self.target.set(world, value).ok_or(Gone)
    }

    fn disturbance(&self, t: f32, laps: u64, world: &mut T::World) -> f32 {
        // Without a distance there is nothing to learn, and a user's lerp is spared a call.
        if !B::HAS_DISTANCE {
            return 0.0;
        }
        let found = self.target.get(world);
        let distance = found.and_then(|found| self.blend.distance(&self.value(t, laps), &found));
        distance.unwrap_or(0.0)
    }

    #[inline(always)]
    fn is_undisturbed_inside(&self, t: f32, world: &mut T::World) -> bool {
        let is_as_left = |found| {
            let left = self.inside(&self.start, &self.end, t);
            self.blend.distance(&left, &found) == Some(0.0)
        };
        !B::HAS_DISTANCE || self.target.get(world).is_none_or(is_as_left)
    }

    fn identity(&self) -> Option<Mark> {
        self.target.identity()
    }

    fn gather_places(&self, world: &mut T::World, places: &mut Vec<Place>) {
        places.extend(place_of(&self.target, world));
    }

    fn retarget(
        &mut self,
        end: &dyn Any,
        heading: Option<(f32, bool)>,
        world: &mut T::World,
    ) -> Result<Retargeted, Gone>
    where
        Self: 'static,
    {
        match retarget::convert(end) {
            Some(end) => self.head_for(end, heading, world),
            None => Ok(Retargeted::Refused(
                Some(core::any::type_name::<T::Value>()),
            )),
        }
    }
}
