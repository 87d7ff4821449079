//! The types that tweens know how to move.

use core::array;

use glam::{DVec2, DVec3, DVec4, Quat, Vec2, Vec3, Vec3A, Vec4};

use super::quat;

/// A value that a tween can move without being told how: a number, an array, or one of glam's
/// vectors or its quaternion.
///
/// A type from another crate needs no impl; give the tween a [`lerp`](crate::Tween::lerp) function.
#[diagnostic::on_unimplemented(
    message = "a tween does not know how to move a `{Self}`",
    note = "give it a function with `.lerp(|start, end, t| ..)`, or implement `Tweenable`"
)]
pub trait Tweenable: Clone {
    /// How many components of one size it consists of. A newer move can take some and leave the rest.
    const COMPONENTS: usize = 1;

    /// The value at `t` on the way from `self` at 0 to `end` at 1. Overshooting easings and
    /// incremental loops pass a `t` outside that range.
    #[must_use]
    fn lerp(&self, end: &Self, t: f32) -> Self;

    /// `self` plus `offset`, each component of which is first multiplied by a call of `weight`.
    /// Relative tweens, punches and shakes use this.
    #[must_use]
    fn displace(&self, offset: &Self, weight: &mut dyn FnMut() -> f32) -> Self;

    /// How far it is to `end`, in the units of [`at_speed`](crate::Tween::at_speed).
    fn distance(&self, end: &Self) -> f32;

    /// The offset that displaces `self` to `end`.
    #[doc(hidden)]
    #[must_use]
    fn offset_towards(&self, end: &Self) -> Self {
        end.displace(self, &mut || -1.0)
    }

    /// Copies the component with this index, in the order in which they lie in memory.
    fn copy_component(&mut self, from: &Self, _index: usize) {
        self.clone_from(from);
    }

    /// The value after going from `self` to `end` this many times, which an `f32` could not count.
    #[doc(hidden)]
    #[must_use]
    fn after_laps(&self, end: &Self, laps: u64) -> Self {
        self.lerp(end, laps as f32)
    }

    /// A rotation, turned on about its own axes by Euler angles, which can say more than half a turn.
    #[doc(hidden)]
    #[must_use]
    fn turned_by_euler(&self, _degrees: Vec3) -> Self {
        self.clone()
    }
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Tweenable for $float {
            #[inline]
            fn lerp(&self, end: &Self, t: f32) -> Self {
                self + (end - self) * Self::from(t)
            }

            fn displace(&self, offset: &Self, weight: &mut dyn FnMut() -> f32) -> Self {
                self + offset * Self::from(weight())
            }

            #[inline]
            fn distance(&self, end: &Self) -> f32 {
                (end - self).abs() as f32
            }

            fn after_laps(&self, end: &Self, laps: u64) -> Self {
                let (start, end) = (f64::from(*self), f64::from(*end));
                (start + (end - start) * laps as f64) as Self
            }
        }
    )*};
}

floats!(f32, f64);

/// `base + offset * weight`, rounded. Only the product passes through a float, so a large base
/// loses no digits.
fn weighted_sum(base: i128, offset: i128, weight: f32) -> i128 {
    base.saturating_add(libm::round(offset as f64 * f64::from(weight)) as i128)
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        /// Rounds to the nearest whole number, and saturates where an easing overshoots the type.
        impl Tweenable for $integer {
            fn lerp(&self, end: &Self, t: f32) -> Self {
                let sum = weighted_sum(*self as i128, *end as i128 - *self as i128, t);
                sum.clamp(Self::MIN as i128, Self::MAX as i128) as Self
            }

            fn displace(&self, offset: &Self, weight: &mut dyn FnMut() -> f32) -> Self {
                let sum = weighted_sum(*self as i128, *offset as i128, weight());
                sum.clamp(Self::MIN as i128, Self::MAX as i128) as Self
            }

            fn distance(&self, end: &Self) -> f32 {
                self.abs_diff(*end) as f32
            }

            fn after_laps(&self, end: &Self, laps: u64) -> Self {
                let gone = (*end as i128 - *self as i128).saturating_mul(laps.into());
                gone.saturating_add(*self as i128).clamp(Self::MIN as i128, Self::MAX as i128) as Self
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl<T: Tweenable, const N: usize> Tweenable for [T; N] {
    const COMPONENTS: usize = N * T::COMPONENTS;

    #[inline]
    fn lerp(&self, end: &Self, t: f32) -> Self {
        array::from_fn(|i| self[i].lerp(&end[i], t))
    }

    fn displace(&self, offset: &Self, weight: &mut dyn FnMut() -> f32) -> Self {
        array::from_fn(|i| self[i].displace(&offset[i], weight))
    }

    fn distance(&self, end: &Self) -> f32 {
        let parts = self.iter().zip(end).map(|(from, to)| from.distance(to));
        parts.fold(0.0, libm::hypotf)
    }

    fn copy_component(&mut self, from: &Self, index: usize) {
        let item = index / T::COMPONENTS;
        self[item].copy_component(&from[item], index % T::COMPONENTS);
    }

    fn after_laps(&self, end: &Self, laps: u64) -> Self {
        array::from_fn(|i| self[i].after_laps(&end[i], laps))
    }
}

macro_rules! vectors {
    ($($vector:ty: $float:ty, $length:expr);*) => {$(
        impl Tweenable for $vector {
            // The padding of a `Vec3A` counts as one.
            const COMPONENTS: usize = size_of::<Self>() / size_of::<$float>();

            // glam's own `lerp` weights both ends, and its rounding can pass the end by a hair.
            #[inline]
            fn lerp(&self, end: &Self, t: f32) -> Self {
                *self + (*end - *self) * <$float>::from(t)
            }

            fn displace(&self, offset: &Self, weight: &mut dyn FnMut() -> f32) -> Self {
                Self::from_array(self.to_array().displace(&offset.to_array(), weight))
            }

            #[inline]
            fn distance(&self, end: &Self) -> f32 {
                $length(*end - *self) as f32
            }

            fn copy_component(&mut self, from: &Self, index: usize) {
                if let Some(&component) = from.to_array().get(index) {
                    self[index] = component;
                }
            }

            fn after_laps(&self, end: &Self, laps: u64) -> Self {
                Self::from_array(self.to_array().after_laps(&end.to_array(), laps))
            }
        }
    )*};
}

// glam's length of a `Vec3A` or `Vec4` depends on the machine's SIMD instructions.
vectors! {
    Vec2: f32, Vec2::length;
    Vec3: f32, Vec3::length;
    Vec3A: f32, |vector| Vec3::from(vector).length();
    Vec4: f32, quat::length;
    DVec2: f64, DVec2::length;
    DVec3: f64, DVec3::length;
    DVec4: f64, DVec4::length
}

/// Slerps the shorter way round. Offsets turn about the local axes, and distances are in degrees.
impl Tweenable for Quat {
    fn lerp(&self, end: &Self, t: f32) -> Self {
        quat::slerp(*self, *end, t)
    }

    fn displace(&self, offset: &Self, weight: &mut dyn FnMut() -> f32) -> Self {
        let turn = Vec3::ZERO.displace(&quat::to_scaled_axis(*offset), weight);
        quat::product(*self, quat::from_scaled_axis(turn))
    }

    fn distance(&self, end: &Self) -> f32 {
        (2.0 * quat::shorter_arc(*self, *end).1).to_degrees()
    }

    fn offset_towards(&self, end: &Self) -> Self {
        quat::product(self.conjugate(), *end)
    }

    fn after_laps(&self, end: &Self, laps: u64) -> Self {
        let per_turn = core::f64::consts::TAU / f64::from(quat::shorter_arc(*self, *end).1);
        self.lerp(end, libm::fmod(laps as f64, per_turn) as f32)
    }

    fn turned_by_euler(&self, degrees: Vec3) -> Self {
        quat::product(*self, quat::from_euler(degrees))
    }
}
