//! A move's value follows from its start, its end and the share of the run, and never from the last frame.
//!
//! So it can be shown at any moment, in either direction.

use glam::Vec3;

use super::Property;
use crate::tween::clock::timeline::{Lap, VELOCITY_INTERVAL};
use crate::tween::curve::{Curve, Spring, pinned};
use crate::tween::targets::Target;
use crate::tween::value::blend::{Blend, Offsets};
use crate::tween::value::color::ColorSpace;

/// What the start and end values alone cannot say.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Way<V> {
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
    /// The same for a value that has no offsets: where it was at two moments, a [`VELOCITY_INTERVAL`] apart.
    Carried([V; 2]),
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Jump<V> {
    pub(crate) height: V,
    pub(crate) hops: u32,
}

/// In one run, the end that the value heads for slides to the true one, from the share `at` on.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bend<V> {
    pub(super) from: V,
    pub(super) at: f32,
    pub(super) run: u64,
}

impl<T: Target, E: Curve, B> Property<T, E, B> {
    fn curve(&self) -> Option<&E> {
        self.extras.as_ref()?.curve.as_ref()
    }

    fn color(&self) -> Option<ColorSpace> {
        self.extras.as_ref()?.color
    }

    pub(super) fn spring(&self) -> Option<&Spring> {
        self.curve()?.as_spring()
    }

    pub(super) fn way(&self) -> &Way<T::Value> {
        self.extras
            .as_ref()
            .map_or(&Way::Direct, |extras| &extras.way)
    }

    fn eased(&self, t: f32) -> f32 {
        self.curve()
            .map_or_else(|| self.ease.inside(t), |curve| curve.inside(t))
    }
}

impl<T: Target, E: Curve, B: Blend<T::Value>> Property<T, E, B> {
    /// A colour has none, even if its type has.
    pub(super) fn offsets(&self) -> Option<Offsets<T::Value>> {
        self.blend.offsets().filter(|_| self.color().is_none())
    }

    /// The straight way, with no curve or jump.
    pub(super) fn mix(&self, start: &T::Value, end: &T::Value, t: f32) -> T::Value {
        match self
            .color()
            .and_then(|space| Some((space, self.blend.color_access()?)))
        {
            Some((space, color_access)) => (color_access.join)(space.mix(
                (color_access.split)(start),
                (color_access.split)(end),
                t,
            )),
            None => self.blend.blend(start, end, t),
        }
    }

    /// The value at a `t` strictly between 0 and 1, if it needs no more than an `Ease` and a blend.
    #[inline(always)]
    pub(super) fn plainly_inside(&self, t: f32) -> Option<T::Value> {
        let eased = self.extras.is_none().then(|| self.ease.inside(t))?;
        // Blending at 1 could round to just past the end. One compare of bits is the cheapest test.
        (eased.to_bits() != 1.0_f32.to_bits())
            .then(|| self.blend.blend(&self.start, &self.end, eased))
    }

    /// Out of line with its write, so that a plain value stays in registers.
    #[cold]
    #[inline(never)]
    pub(super) fn write_inside(&self, t: f32, world: &mut T::World) -> Option<usize> {
        self.target
            .set_and_locate(world, self.inside(&self.start, &self.end, t))
    }

    fn inside(&self, start: &T::Value, end: &T::Value, t: f32) -> T::Value {
        let eased = self.eased(t);
        if eased == 1.0 {
            return end.clone();
        }
        let value = self.mix(start, end, eased);
        let Some((jump, offsets)) = self.jump().and_then(|jump| Some((jump, self.offsets()?)))
        else {
            return value;
        };
        // A curve that overshoots slides along the ground, and begins no further hop.
        let along = eased.clamp(0.0, 1.0) * jump.hops as f32;
        let hop = along - libm::floorf(along);
        offsets.add(&value, &jump.height, 4.0 * hop * (1.0 - hop))
    }

    fn laps(&self, lap: Lap) -> u64 {
        let first = self.extras.as_ref().map_or(0, |extras| extras.first_run);
        if lap.is_incremental {
            lap.run.saturating_sub(first)
        } else {
            0
        }
    }

    /// What a run goes from, and what it is heading for at `t`.
    pub(super) fn ends(&self, t: f32, lap: Lap) -> [T::Value; 2] {
        let boundary = |laps: u64| match (laps, self.offsets()) {
            (0, _) => self.start.clone(),
            (1, _) => self.end.clone(),
            (_, Some(offsets)) => (offsets.after_laps)(&self.start, &self.end, laps),
            (_, None) => self.mix(&self.start, &self.end, laps as f32),
        };
        let laps = self.laps(lap);
        let (start, end) = (boundary(laps), boundary(laps.saturating_add(1)));
        let bend = self.extras.as_ref().and_then(|extras| extras.bend.as_ref());
        match bend.filter(|bend| bend.run == lap.run) {
            Some(bend) if t <= bend.at => [start, bend.from.clone()],
            // At this rate a value with no easing goes straight to the new end.
            Some(bend) if t < 1.0 => [
                start,
                self.mix(&bend.from, &end, (t - bend.at) / (1.0 - bend.at) / t),
            ],
            _ => [start, end],
        }
    }

    /// The value at `t`. At the ends it is exact, whatever rounding or the curve would make of it.
    pub(super) fn value(&self, t: f32, lap: Lap) -> T::Value {
        let (is_inside, laps) = (0.0 < t && t < 1.0, self.laps(lap));
        if self.extras.is_none() && is_inside && laps == 0 {
            return self.inside(&self.start, &self.end, t);
        }
        if let &Way::Turn {
            degrees,
            is_reversed,
        } = self.way()
            && (is_inside || laps > 0)
            && let Some(offsets) = self.offsets()
        {
            let along = laps as f64 + f64::from(pinned(&|t| self.eased(t), t));
            let (base, along) = match is_reversed {
                false => (&self.start, along),
                true => (&self.end, 1.0 - along),
            };
            // Two turns bring a quaternion back, and spare an endless spin its lost digits.
            let angle = |degrees: f32| libm::fmod(f64::from(degrees) * along, 720.0) as f32;
            return (offsets.turn)(base, degrees.map(angle));
        }
        let [start, end] = self.ends(t, lap);
        if !is_inside {
            return if t <= 0.0 { start } else { end };
        }
        let value = self.inside(&start, &end, t);
        match (
            self.way(),
            self.spring().filter(|_| lap.run == 0),
            self.offsets(),
        ) {
            (Way::Thrown(velocity), Some(spring), Some(offsets)) => {
                offsets.add(&value, velocity, spring.response(t).carried)
            }
            // Three blends come to `value + intervals * (after - before)`.
            (Way::Carried([before, after]), Some(spring), _) => {
                let thrown = self.mix(
                    before,
                    after,
                    spring.response(t).carried * self.intervals_per_radian(spring),
                );
                self.mix(before, &self.mix(&value, &thrown, 0.5), 2.0)
            }
            _ => value,
        }
    }

    /// How many times [`VELOCITY_INTERVAL`] fits in one radian of the spring.
    fn intervals_per_radian(&self, spring: &Spring) -> f32 {
        (spring.radian(self.pace.length) / VELOCITY_INTERVAL as f64) as f32
    }

    /// Keeps a velocity that was seen from outside only if it tells something: a whole number that has
    /// grown by one may be moving at any speed.
    pub(super) fn validate_velocity(&mut self) {
        let (Way::Carried([before, after]), Some(spring)) = (self.way(), self.spring()) else {
            return;
        };
        let middle = self.mix(before, after, 0.5);
        let is_apart = |end| {
            self.blend
                .distance(end, &middle)
                .is_some_and(|distance| distance > 0.0)
        };
        self.extras().way = match self.offsets() {
            _ if !(is_apart(before) && is_apart(after)) => Way::Direct,
            Some(offsets) => Way::Thrown(offsets.scale(
                &(offsets.between)(before, after),
                self.intervals_per_radian(spring),
            )),
            None => return,
        };
    }

    /// Works out the length, if it follows from a speed.
    pub(super) fn measure(&mut self) {
        let mut pace = self.pace;
        pace.measure(|| {
            let distance = match self.way() {
                Way::Turn { degrees, .. } => degrees.length(),
                _ => self.blend.distance(&self.start, &self.end).unwrap_or(0.0),
            };
            f64::from(distance) * self.spring().map_or(1.0, Spring::periods)
        });
        self.pace = pace;
    }
}
