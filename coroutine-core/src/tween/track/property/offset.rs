//! Punch and shake: offsets that lie on a value only while the world is drawn.

use core::f32::consts::PI;

use libm::{copysignf, floorf, sinf};

use crate::tween::value::blend::{Blend, Offsets};
use crate::tween::value::tweenable::Tweenable;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Pattern {
    Punch {
        swings: u32,
    },
    /// The shake of formats 1 and 2, whose jolts can be of any size.
    #[cfg(feature = "serde")]
    Shake {
        jolts: u32,
        seed: u64,
    },
    Jolts {
        jolts: u32,
        seed: u64,
    },
}

impl Pattern {
    /// The share of the strength by which one component is displaced at `t`.
    fn weight(self, t: f32, component: u64) -> f32 {
        match self {
            Self::Punch { swings } => {
                let along = t * swings as f32;
                fade(floorf(along), swings) * sinf(along * PI)
            }
            #[cfg(feature = "serde")]
            Self::Shake { jolts, seed } => shake(t, jolts, |index| noise(seed, index, component)),
            // Each is of at least half its strength, and each second one goes against the one before.
            Self::Jolts { jolts, seed } => shake(t, jolts, |index| {
                let side = match index % 2 {
                    0 => -noise(seed, index - 1, component),
                    _ => noise(seed, index, component),
                };
                copysignf(0.5 + noise(seed, index, component).abs() / 2.0, side)
            }),
        }
    }
}

/// Goes smoothly from rest through jolts that count from 1, and back to rest.
fn shake(t: f32, jolts: u32, jolt: impl Fn(u64) -> f32) -> f32 {
    let stop = |index: u64| match index {
        0 => 0.0,
        _ => fade((index - 1) as f32, jolts) * jolt(index),
    };
    let along = t * (jolts as f32 + 1.0);
    let (index, part) = (along as u64, along - floorf(along));
    stop(index).lerp(
        &stop(index.saturating_add(1)),
        part * part * (3.0 - 2.0 * part),
    )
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

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Offset<V> {
    pub(crate) pattern: Pattern,
    /// The share of the run that was last shown.
    pub(crate) shown: f32,
    /// While the world is drawn: the value without any offset.
    #[cfg_attr(feature = "serde", serde(skip, default = "Option::default"))]
    pub(super) bare: Option<V>,
    /// The same with all offsets.
    #[cfg_attr(feature = "serde", serde(skip, default = "Option::default"))]
    pub(super) drawn: Option<V>,
    #[cfg(feature = "serde")]
    pub(crate) stuck: Option<crate::tween::older::SavedOffset<V>>,
}

impl<V> Offset<V> {
    pub(crate) fn new(pattern: Pattern) -> Self {
        Self {
            pattern,
            shown: 0.0,
            bare: None,
            drawn: None,
            #[cfg(feature = "serde")]
            stuck: None,
        }
    }

    /// Copies into the bare value the components of `now` that are not as they were drawn.
    pub(super) fn keep_writes(&mut self, now: Option<V>, blend: &impl Blend<V>)
    where
        V: Clone,
    {
        let (Some(drawn), Some(bare), Some(now)) = (self.drawn.take(), &mut self.bare, now) else {
            return;
        };
        // Values have no `==`. One that is not finite is NaN away from itself, and `max` makes a number of that.
        let distance = |from: &V, to: &V| blend.distance(from, to).map(|it| it.max(-1.0));
        let are_same = |a: &V, b: &V| [a, b].iter().all(|it| distance(it, it) == distance(a, b));
        if are_same(&drawn, &now) {
            return;
        }
        for index in 0..blend.components() {
            let mut unwritten = now.clone();
            blend.copy_component(&mut unwritten, &drawn, index);
            if !are_same(&unwritten, &now) {
                blend.copy_component(bare, &now, index);
            }
        }
    }

    /// `value` with the offset added, or for a `sign` of -1, taken away.
    pub(crate) fn displaced(&self, value: &V, strength: &V, sign: f32, offsets: &Offsets<V>) -> V {
        let mut component = 0;
        (offsets.displace)(value, strength, &mut || {
            component += 1;
            sign * self.pattern.weight(self.shown, component)
        })
    }
}
