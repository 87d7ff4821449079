//! A tween needs only a way to blend two values. A [`Tweenable`] can also add them, which jumps, punches
//! and relative moves need.

use glam::Vec3;

use super::color::ColorAccess;
use super::tweenable::Tweenable;

/// The way between two values of a tween. See [`Tween::blend`](crate::Tween::blend).
pub trait Blend<V> {
    /// The value at `t` on the way from `start` at 0 to `end` at 1. `t` may overshoot.
    fn blend(&self, start: &V, end: &V, t: f32) -> V;

    /// How far apart two values are. Retargeting to an end that is no distance away does nothing, and
    /// a spring keeps the velocity only of a value that has distances.
    fn distance(&self, _start: &V, _end: &V) -> Option<f32> {
        None
    }

    /// How many components a value has; see [`Tweenable::COMPONENTS`].
    fn components(&self) -> usize {
        1
    }

    /// Copies one of several components; see [`Tweenable::copy_component`].
    fn copy_component(&self, _value: &mut V, _from: &V, _index: usize) {}

    #[doc(hidden)]
    fn offsets(&self) -> Option<Offsets<V>> {
        None
    }

    #[doc(hidden)]
    fn color_access(&self) -> Option<ColorAccess<V>> {
        None
    }
}

/// The part of [`Tweenable`] that treats values as offsets, for code that cannot ask for the bound.
pub struct Offsets<V> {
    pub displace: fn(&V, &V, &mut Weights<'_>) -> V,
    pub between: fn(&V, &V) -> V,
    pub turn: fn(&V, Vec3) -> V,
    pub after_laps: fn(&V, &V, u64) -> V,
}

type Weights<'a> = dyn FnMut() -> f32 + 'a;

impl<V> Offsets<V> {
    /// A value, plus an offset times a weight.
    pub fn add(&self, value: &V, offset: &V, weight: f32) -> V {
        (self.displace)(value, offset, &mut || weight)
    }

    pub fn scale(&self, offset: &V, weight: f32) -> V {
        self.add(&(self.between)(offset, offset), offset, weight)
    }
}

/// The straight way of a [`Tweenable`].
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Builtin;

impl<V: Tweenable + 'static> Blend<V> for Builtin {
    #[inline]
    fn blend(&self, start: &V, end: &V, t: f32) -> V {
        start.lerp(end, t)
    }

    fn distance(&self, start: &V, end: &V) -> Option<f32> {
        Some(start.distance(end))
    }

    fn components(&self) -> usize {
        V::COMPONENTS
    }

    fn copy_component(&self, value: &mut V, from: &V, index: usize) {
        value.copy_component(from, index);
    }

    fn offsets(&self) -> Option<Offsets<V>> {
        Some(Offsets {
            displace: |value, offset, weights| value.displace(offset, weights),
            between: V::offset_towards,
            turn: V::turned_by_euler,
            after_laps: V::after_laps,
        })
    }

    fn color_access(&self) -> Option<ColorAccess<V>> {
        ColorAccess::known()
    }
}

#[derive(Clone)]
pub struct LerpFn<F>(pub(crate) F);

impl<V, F: Fn(&V, &V, f32) -> V> Blend<V> for LerpFn<F> {
    #[inline]
    fn blend(&self, start: &V, end: &V, t: f32) -> V {
        (self.0)(start, end, t)
    }
}
