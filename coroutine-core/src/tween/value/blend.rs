//! How a tween gets from its start value to its end value.

use glam::Vec3;

use super::tweenable::Tweenable;

/// The way between two values of a tween. See [`Tween::blend`](crate::Tween::blend).
pub trait Blend<V> {
    #[doc(hidden)]
    const HAS_DISTANCE: bool = true;

    /// The value at `t` on the way from `start` at 0 to `end` at 1. `t` may overshoot.
    fn blend(&self, start: &V, end: &V, t: f32) -> V;

    /// How far apart two values are. Retargeting to an end that is no distance away does nothing.
    fn distance(&self, _start: &V, _end: &V) -> Option<f32> {
        None
    }

    #[doc(hidden)]
    fn offsets(&self) -> Option<Offsets<V>> {
        None
    }
}

/// The part of [`Tweenable`] that treats values as offsets, for code that cannot ask for the bound.
pub struct Offsets<V> {
    /// A value, plus an offset times a weight.
    pub add: fn(&V, &V, f32) -> V,
    pub between: fn(&V, &V) -> V,
    pub turn: fn(&V, Vec3) -> V,
}

impl<V: Tweenable> Offsets<V> {
    const OF_TWEENABLE: Self = Self {
        add: |value, offset, weight| value.displace(offset, &mut || weight),
        between: V::offset_towards,
        turn: V::turned_by_euler,
    };
}

/// A blend that has both a distance and offsets.
pub trait Arithmetic {}

/// The straight way of a [`Tweenable`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Builtin;

impl Arithmetic for Builtin {}

impl<V: Tweenable> Blend<V> for Builtin {
    #[inline]
    fn blend(&self, start: &V, end: &V, t: f32) -> V {
        start.lerp(end, t)
    }

    #[inline]
    fn distance(&self, start: &V, end: &V) -> Option<f32> {
        Some(start.distance(end))
    }

    fn offsets(&self) -> Option<Offsets<V>> {
        Some(Offsets::OF_TWEENABLE)
    }
}

#[derive(Clone)]
pub struct LerpFn<F>(pub(crate) F);

impl<V, F: Fn(&V, &V, f32) -> V> Blend<V> for LerpFn<F> {
    const HAS_DISTANCE: bool = false;

    #[inline]
    fn blend(&self, start: &V, end: &V, t: f32) -> V {
        (self.0)(start, end, t)
    }
}

/// The way of a tween that [jumps](crate::Tween::jump).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Jump<V> {
    pub(crate) height: V,
    pub(crate) hops: u32,
}

impl<V> Arithmetic for Jump<V> {}

impl<V: Tweenable> Blend<V> for Jump<V> {
    fn blend(&self, start: &V, end: &V, t: f32) -> V {
        // A curve that overshoots slides along the ground, and begins no further hop.
        let along = t.clamp(0.0, 1.0) * self.hops as f32;
        let hop = along - libm::floorf(along);
        let mut lift = || 4.0 * hop * (1.0 - hop);
        start.lerp(end, t).displace(&self.height, &mut lift)
    }

    fn distance(&self, start: &V, end: &V) -> Option<f32> {
        Builtin.distance(start, end)
    }

    fn offsets(&self) -> Option<Offsets<V>> {
        Builtin.offsets()
    }
}
