//! The track that moves one value from its start to its end.

use core::mem;

use super::callbacks::BoxedCallbacks;
use super::plan::{Looping, Speed};
use super::timeline::{FOREVER, Gone, Motion, Nanos, Progress, Track, share};
use super::{Curve, Ease, Field, Target, Tween, Tweenable};
use crate::Seconds;

/// The arithmetic of a track's value: [`Builtin`], or the user's lerp function.
pub trait Blend<V> {
    fn blend(&self, start: &V, end: &V, t: f32) -> V;

    fn add(&self, start: &V, offset: &V) -> V;

    fn distance(&self, start: &V, end: &V) -> f32;
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Builtin;

impl<V: Tweenable> Blend<V> for Builtin {
    #[inline]
    fn blend(&self, start: &V, end: &V, t: f32) -> V {
        start.lerp(end, t)
    }

    fn add(&self, start: &V, offset: &V) -> V {
        start.displace(offset, &mut || 1.0)
    }

    fn distance(&self, start: &V, end: &V) -> f32 {
        start.distance(end)
    }
}

#[derive(Clone)]
pub struct LerpFn<F>(F);

const NO_LERP_HERE: &str = "`lerp` cannot be combined with `relative` or `at_speed`, which take \
                            their arithmetic from `Tweenable`; implement that instead";

impl<V, F: Fn(&V, &V, f32) -> V> Blend<V> for LerpFn<F> {
    #[inline]
    fn blend(&self, start: &V, end: &V, t: f32) -> V {
        (self.0)(start, end, t)
    }

    fn add(&self, _: &V, _: &V) -> V {
        unreachable!("{NO_LERP_HERE}")
    }

    fn distance(&self, _: &V, _: &V) -> f32 {
        unreachable!("{NO_LERP_HERE}")
    }
}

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

/// The track of a [`Tween`] that moves the value of the target `T` along the curve `E`.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Property<T: Target, E = Ease, B = Builtin> {
    target: T,
    start: T::Value,
    end: T::Value,
    length: Nanos,
    /// Units a second, while the length has yet to be worked out from it. Otherwise zero.
    rate: f32,
    pending: Pending,
    curve: E,
    blend: B,
}

impl<T: Target> Property<T> {
    fn new(target: T, end: T::Value, duration: impl Seconds) -> Self {
        Self {
            target,
            start: end.clone(),
            end,
            length: duration.nanos(),
            rate: 0.0,
            pending: Pending {
                read_start: true,
                ..Pending::default()
            },
            curve: Ease::Linear,
            blend: Builtin,
        }
    }
}

impl<T: Target, E, B> Property<T, E, B> {
    fn map<F, C>(self, change: impl FnOnce(E, B) -> (F, C)) -> Property<T, F, C> {
        let (curve, blend) = change(self.curve, self.blend);
        Property {
            target: self.target,
            start: self.start,
            end: self.end,
            length: self.length,
            rate: self.rate,
            pending: self.pending,
            curve,
            blend,
        }
    }

    /// Whether it starts where the target is, and takes the duration that it was given.
    pub(super) fn is_plain(&self) -> bool {
        self.rate == 0.0 && self.pending.read_start && !self.pending.swap
    }

    /// The target, value and length that the user gave, for a track of another kind.
    pub(super) fn into_parts(self) -> (T, T::Value, Nanos) {
        (self.target, self.end, self.length)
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

    fn after_laps(&self, laps: u64, t: f32) -> T::Value {
        let seam = |laps: u64| match laps {
            1 => self.end.clone(),
            _ => self.blend.blend(&self.start, &self.end, laps as f32),
        };
        self.between(&seam(laps), &seam(laps.saturating_add(1)), t)
    }
}

impl<T: Target, E: Curve, B: Blend<T::Value>> Track for Property<T, E, B> {
    type World = T::World;

    #[inline]
    fn length(&self) -> Nanos {
        self.length
    }

    fn is_endless(&self) -> bool {
        self.length == FOREVER && self.rate == 0.0
    }

    fn hasten(&mut self, speed: Speed) {
        self.length = speed.time_for(self.length);
        self.rate = (f64::from(self.rate) * speed.factor()) as f32;
    }

    fn begin(&mut self, world: &mut T::World) -> Progress {
        if self.pending.read_start {
            self.start = self.target.get(world).ok_or(Gone)?;
        }
        let pending = mem::take(&mut self.pending);
        if pending.add_start_to_end {
            self.end = self.blend.add(&self.start, &self.end);
        }
        if pending.swap {
            mem::swap(&mut self.start, &mut self.end);
        }
        let rate = f64::from(mem::take(&mut self.rate));
        if rate != 0.0 {
            let distance = f64::from(self.blend.distance(&self.start, &self.end));
            self.length = libm::round(distance / rate * 1e9) as Nanos;
        }
        Ok(())
    }

    fn has_begun(&self) -> bool {
        !self.pending.read_start && self.rate == 0.0
    }

    #[inline(always)]
    fn show_inside(&mut self, t: f32, world: &mut T::World) -> Progress {
        let value = self.inside(&self.start, &self.end, t);
        self.target.set(world, value).ok_or(Gone)
    }

    fn show(&mut self, at: Nanos, laps: u64, motion: Motion, world: &mut T::World) -> Progress {
        let t = share(at, self.length, motion);
        let value = match laps {
            0 => self.between(&self.start, &self.end, t),
            _ => self.after_laps(laps, t),
        };
        self.target.set(world, value).ok_or(Gone)
    }
}

impl<W, V: Clone, F> Tween<Property<Field<W, V, F>>, BoxedCallbacks<W>>
where
    F: Fn(&mut W) -> Option<&mut V>,
{
    /// Moves the value that `find` returns to `end`. If it returns `None`, the tween ends.
    pub fn to(find: F, end: V, duration: impl Seconds) -> Self {
        Self::from_track(Property::new(Field::new(find), end, duration))
    }
}

impl<T: Target> Tween<Property<T>> {
    /// Moves the value that `target` names to `end`.
    pub fn target(target: T, end: T::Value, duration: impl Seconds) -> Self {
        Self::from_track(Property::new(target, end, duration))
    }
}

/// Settings of a tween that moves one value.
impl<T: Target, E, B, C> Tween<Property<T, E, B>, C> {
    /// Follows `curve`: an [`Ease`], a [`CubicBezier`](super::CubicBezier), or a closure.
    #[doc(alias = "SetEase")]
    pub fn ease<F: Curve>(self, curve: F) -> Tween<Property<T, F, B>, C> {
        self.map_track(|track| track.map(|_, blend| (curve, blend)))
    }

    /// Starts at `start`, in place of the value that the target has.
    pub fn from(mut self, start: T::Value) -> Self {
        self.track.start = start;
        self.track.pending.read_start = false;
        self
    }

    /// Swaps start and end: the target jumps to the given value, and moves to where it was.
    #[doc(alias = "From")]
    pub fn reversed(mut self) -> Self {
        self.track.pending.swap = true;
        self
    }

    /// Starts each run where the last one ended, and goes as far again.
    pub fn incremental(mut self) -> Self {
        self.plan_mut().looping = Looping::Incremental;
        self
    }
}

impl<T: Target, E, C> Tween<Property<T, E>, C> {
    /// Blends with `lerp(start, end, t)`, so that the value can be of any type.
    ///
    /// # Panics
    ///
    /// After [`relative`](Self::relative) or [`at_speed`](Self::at_speed), which need more
    /// arithmetic than that.
    #[track_caller]
    pub fn lerp<F>(self, lerp: F) -> Tween<Property<T, E, LerpFn<F>>, C>
    where
        F: Fn(&T::Value, &T::Value, f32) -> T::Value,
    {
        let only_blends = !self.track.pending.add_start_to_end && self.track.rate == 0.0;
        assert!(only_blends, "{NO_LERP_HERE}");
        self.map_track(|track| track.map(|curve, _| (curve, LerpFn(lerp))))
    }

    /// Takes the given value as an offset from the start value.
    #[doc(alias = "SetRelative")]
    pub fn relative(mut self) -> Self {
        self.track.pending.add_start_to_end = true;
        self
    }

    /// Takes as long as the way needs at this many units a second, or degrees for a rotation, in
    /// place of the given duration.
    ///
    /// # Panics
    ///
    /// Unless `units_per_second` is finite and above zero.
    #[track_caller]
    #[doc(alias = "SetSpeedBased")]
    pub fn at_speed(mut self, units_per_second: f32) -> Self {
        assert!(
            units_per_second.is_finite() && units_per_second > 0.0,
            "`at_speed` needs a finite speed above zero, but it is {units_per_second}"
        );
        self.track.rate = units_per_second;
        self.track.length = FOREVER;
        self
    }
}
