//! Punch and shake: the tracks that leave a value and come back to it.

use core::f32::consts::PI;

use libm::{floorf, sinf};

use super::plan::Speed;
use super::timeline::{Gone, Motion, Nanos, Progress, Track, share};
use super::{Property, Target, Tween, Tweenable};

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Pattern {
    Punch { swings: u32 },
    Shake { jolts: u32, seed: u64 },
}

impl Pattern {
    /// The share of the strength by which one component is displaced at `t`.
    fn weight(self, t: f32, component: u64) -> f32 {
        match self {
            Self::Punch { swings } => {
                let along = t * swings as f32;
                fade(floorf(along), swings) * sinf(along * PI)
            }
            Self::Shake { jolts, seed } => {
                let along = t * (jolts as f32 + 1.0);
                let stop = |index: u64| match index {
                    0 => 0.0,
                    _ => fade((index - 1) as f32, jolts) * noise(seed, index, component),
                };
                let (index, part) = (along as u64, along - floorf(along));
                stop(index).lerp(&stop(index + 1), part * part * (3.0 - 2.0 * part))
            }
        }
    }
}

/// 1 for the first of `count` moves, falling evenly to 0 after the last.
fn fade(index: f32, count: u32) -> f32 {
    (count as f32 - index).max(0.0) / count.max(1) as f32
}

/// A number from -1 to 1 that depends only on the arguments, so that a shake can be rewound and
/// saved. The mixing is SplitMix64's, and saved shakes depend on its staying so.
fn noise(seed: u64, index: u64, component: u64) -> f32 {
    let mix = |state: u64, word: u64| {
        let mut bits = (state ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    };
    let top_24_bits = [seed, index, component].into_iter().fold(0, mix) >> 40;
    top_24_bits as f32 / (1 << 23) as f32 - 1.0
}

/// The track of a [`Tween`] that punches or shakes the value of the target `T`.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Wobble<T: Target> {
    target: T,
    strength: T::Value,
    /// The value at rest, once `has_begun`. An `Option` would be lossy in JSON for some values.
    rest: T::Value,
    has_begun: bool,
    length: Nanos,
    pattern: Pattern,
}

impl<T: Target<Value: Tweenable>> Track for Wobble<T> {
    type World = T::World;

    fn length(&self) -> Nanos {
        self.length
    }

    fn hasten(&mut self, speed: Speed) {
        self.length = speed.time_for(self.length);
    }

    fn begin(&mut self, world: &mut T::World) -> Progress {
        if !self.has_begun {
            self.rest = self.target.get(world).ok_or(Gone)?;
            self.has_begun = true;
        }
        Ok(())
    }

    fn has_begun(&self) -> bool {
        self.has_begun
    }

    fn show(&mut self, at: Nanos, _: u64, motion: Motion, world: &mut T::World) -> Progress {
        let t = share(at, self.length, motion);
        if 0.0 < t && t < 1.0 {
            return self.show_inside(t, world);
        }
        self.target.set(world, self.rest.clone()).ok_or(Gone)
    }

    fn show_inside(&mut self, t: f32, world: &mut T::World) -> Progress {
        let mut component = 0;
        let mut weight = || {
            component += 1;
            self.pattern.weight(t, component)
        };
        let value = self.rest.displace(&self.strength, &mut weight);
        self.target.set(world, value).ok_or(Gone)
    }
}

/// Punch and shake take the tween's value as a strength, and end exactly where they started. They
/// have their own curve, so an easing set earlier has no effect.
impl<T: Target<Value: Tweenable>, C> Tween<Property<T>, C> {
    /// Swings out by the whole strength, then to and fro ever less: `swings` swings in all.
    ///
    /// # Panics
    ///
    /// After `at_speed`, `from` or `reversed`, which would mean nothing here.
    #[track_caller]
    #[doc(
        alias = "DOPunchPosition",
        alias = "DOPunchRotation",
        alias = "DOPunchScale"
    )]
    pub fn punch(self, swings: u32) -> Tween<Wobble<T>, C> {
        self.wobble(Pattern::Punch { swings })
    }

    /// Moves to `jolts` random offsets in turn, each component within its strength and ever less.
    /// The same `seed` gives the same shake.
    ///
    /// # Panics
    ///
    /// After `at_speed`, `from` or `reversed`, which would mean nothing here.
    #[track_caller]
    #[doc(
        alias = "DOShakePosition",
        alias = "DOShakeRotation",
        alias = "DOShakeScale"
    )]
    pub fn shake(self, jolts: u32, seed: u64) -> Tween<Wobble<T>, C> {
        self.wobble(Pattern::Shake { jolts, seed })
    }

    #[track_caller]
    fn wobble(self, pattern: Pattern) -> Tween<Wobble<T>, C> {
        assert!(
            self.track.is_plain(),
            "a punch or shake cannot be combined with `at_speed`, `from` or `reversed`"
        );
        self.map_track(|track| {
            let (target, strength, length) = track.into_parts();
            Wobble {
                target,
                rest: strength.clone(),
                strength,
                has_begun: false,
                length,
                pattern,
            }
        })
    }
}
