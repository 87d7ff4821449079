//! Punch and shake: the tracks that leave a value and come back to it.

use alloc::vec::Vec;
use core::f32::consts::PI;
use core::mem;

use libm::{floorf, sinf};

use super::property::Property;
use crate::Mark;
use crate::tween::clock::builder::Tween;
use crate::tween::clock::layers::Presence;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{
    Gone, Layer, Motion, Nanos, Progress, Role, Track, Writer, share,
};
use crate::tween::targets::{Target, place::Place, place_of};
use crate::tween::value::tweenable::Tweenable;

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
                stop(index).lerp(
                    &stop(index.saturating_add(1)),
                    part * part * (3.0 - 2.0 * part),
                )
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

/// What the value has on it.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Laid {
    Nothing,
    /// The offset for this share of the run.
    At(f32),
    /// An offset that a save of format 1 does not record.
    #[cfg(feature = "serde")]
    Something,
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Sway {
    pattern: Pattern,
    /// The share of the run that was last shown.
    shown: f32,
    laid: Laid,
    is_hidden: bool,
    /// Whether a move that cannot have this layer lifted was last seen on the value.
    rides_a_move: bool,
}

impl Sway {
    fn new(pattern: Pattern, laid: Laid) -> Self {
        Self {
            pattern,
            shown: 0.0,
            laid,
            is_hidden: false,
            rides_a_move: false,
        }
    }
}

/// Format 1 has only a [`Pattern`] where the sway is. A positional format leaves no room for a new
/// field, but it does for a new variant.
#[cfg(feature = "serde")]
mod saved_sway {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Laid, Pattern, Sway};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Pattern")]
    enum Saved {
        Punch { swings: u32 },
        Shake { jolts: u32, seed: u64 },
        Layer(Sway),
    }

    pub(super) fn serialize<S: Serializer>(sway: &Sway, serializer: S) -> Result<S::Ok, S::Error> {
        Saved::Layer(*sway).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Sway, D::Error> {
        let pattern = match Saved::deserialize(from)? {
            Saved::Punch { swings } => Pattern::Punch { swings },
            Saved::Shake { jolts, seed } => Pattern::Shake { jolts, seed },
            Saved::Layer(sway) => return Ok(sway),
        };
        Ok(Sway::new(pattern, Laid::Something))
    }
}

/// The track of a [`Tween`] that punches or shakes the value of the target `T`.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Wobble<T: Target> {
    target: T,
    strength: T::Value,
    /// The value beneath the offset, while one is laid.
    rest: T::Value,
    has_begun: bool,
    length: Nanos,
    #[cfg_attr(feature = "serde", serde(rename = "pattern", with = "saved_sway"))]
    sway: Sway,
    #[cfg_attr(feature = "serde", serde(skip))]
    _presence: Presence,
    /// Between a lift of only some components and the next lay: what is [left](Self::left).
    #[cfg_attr(feature = "serde", serde(skip, default = "Option::default"))]
    remains: Option<T::Value>,
    /// For the moment of a forced lift: the share that was laid, and the value that was found.
    #[cfg_attr(feature = "serde", serde(skip, default = "Option::default"))]
    forced: Option<(f32, T::Value)>,
}

impl<T: Target<Value: Tweenable>> Wobble<T> {
    /// `value` with the offset for `t` added, or for a `sign` of -1, taken away.
    fn displaced(&self, value: &T::Value, t: f32, sign: f32) -> T::Value {
        let mut component = 0;
        value.displace(&self.strength, &mut || {
            component += 1;
            sign * self.sway.pattern.weight(t, component)
        })
    }

    /// What the offset for `t` left. A component that is the same as in `rest` carries none of it.
    fn left(&self, t: f32) -> T::Value {
        (self.remains.clone()).unwrap_or_else(|| self.displaced(&self.rest, t, 1.0))
    }

    /// `found`, with what was left in the components that carry the offset.
    fn expected(&self, t: f32, found: &T::Value) -> T::Value {
        let left = self.left(t);
        left.pick_where_same(&self.rest, found, &left)
    }

    /// How far the value is from what this left there, if it left anything.
    fn drift(&self, world: &mut T::World) -> Option<f32> {
        match self.sway.laid {
            Laid::Nothing => None,
            Laid::At(t) => {
                let found = self.target.get(world)?;
                Some(self.expected(t, &found).distance(&found))
            }
            #[cfg(feature = "serde")]
            Laid::Something => Some(0.0),
        }
    }
}

/// Each component is a stack of its own, since a tween on one axis cannot see what lies on another.
impl<T: Target<Value: Tweenable>> Layer<T::World> for Wobble<T> {
    fn lift(&mut self, world: &mut T::World) -> bool {
        if self.sway.laid == Laid::Nothing {
            return false;
        }
        let (left, found) = match (self.sway.laid, self.target.get(world)) {
            (Laid::At(t), Some(found)) => (self.left(t), found),
            #[cfg(feature = "serde")]
            (Laid::Something, Some(found)) => (found.clone(), found),
            _ => return false,
        };
        let remains = left.pick_where_same(&found, &self.rest, &left);
        let is_bare = remains.distance(&self.rest) == 0.0;
        let has_lifted = is_bare || remains.distance(&left) > 0.0;
        if has_lifted {
            let bare = left.pick_where_same(&found, &self.rest, &found);
            self.target.set(world, bare);
            self.remains = (!is_bare).then_some(remains);
        }
        if is_bare {
            (self.sway.laid, self.sway.rides_a_move) = (Laid::Nothing, false);
        }
        has_lifted
    }

    fn force_lift(&mut self, world: &mut T::World) -> bool {
        let laid = mem::replace(&mut self.sway.laid, Laid::Nothing);
        let Laid::At(t) = laid else { return false };
        let Some(found) = self.target.get(world) else {
            return false;
        };
        let bare = self.left(t).pick_where_same(&self.rest, &found, &self.rest);
        self.target.set(world, bare);
        self.forced = Some((t, found));
        true
    }

    fn give_back(&mut self, writer: Writer, world: &mut T::World) {
        let Some((t, found)) = self.forced.take() else {
            return;
        };
        let Some(rest) = self.target.get(world) else {
            return;
        };
        let rode_a_move = mem::replace(&mut self.sway.rides_a_move, writer == Writer::Move);
        let left = self.expected(t, &found);
        let is_still_there = match writer {
            Writer::Move => false,
            // A move that has ended since may have had the last word.
            Writer::Layer => !rode_a_move,
            Writer::Unknown => {
                let change = left.distance(&found);
                change < rest.distance(&found) && change < rest.distance(&left)
            }
        };
        let value = match is_still_there {
            true => self.displaced(&found, t, -1.0),
            false => found.clone(),
        };
        self.target
            .set(world, left.pick_where_same(&found, &rest, &value));
    }

    fn was_hidden(&self) -> bool {
        self.sway.is_hidden
    }

    fn lay(&mut self, is_hidden: bool, world: &mut T::World) -> Progress {
        self.sway.is_hidden = is_hidden;
        if let (Some(remains), Laid::At(t)) = (self.remains.take(), self.sway.laid) {
            let found = self.target.get(world).ok_or(Gone)?;
            let value =
                remains.pick_where_same(&self.rest, &self.displaced(&found, t, 1.0), &found);
            self.rest = remains.pick_where_same(&self.rest, &found, &self.rest);
            return self.target.set(world, value).ok_or(Gone);
        }
        if self.sway.laid != Laid::Nothing {
            return Ok(());
        }
        self.rest = self.target.get(world).ok_or(Gone)?;
        let t = self.sway.shown;
        if 0.0 < t && t < 1.0 {
            let value = self.displaced(&self.rest, t, 1.0);
            // An offset that changes nothing would seem to be on top wherever it lay, and one that is
            // not finite never would.
            let size = value.distance(&self.rest);
            if size > 0.0 && size.is_finite() {
                self.sway.laid = Laid::At(t);
                self.target.set(world, value).ok_or(Gone)?;
            }
        }
        Ok(())
    }
}

impl<T: Target<Value: Tweenable>> Track for Wobble<T> {
    type World = T::World;

    const ROLE: Option<Role> = Some(Role::Adds);

    fn length(&self) -> Nanos {
        self.length
    }

    fn hasten(&mut self, speed: Speed) {
        self.length = speed.time_for(self.length);
    }

    fn begin(&mut self, world: &mut T::World) -> Progress {
        self.has_begun = true;
        self.target.get(world).map(drop).ok_or(Gone)
    }

    fn has_begun(&self) -> bool {
        self.has_begun
    }

    fn show(&mut self, at: Nanos, _: u64, motion: Motion, _: &mut T::World) -> Progress {
        self.sway.shown = share(at, self.length, motion);
        self.sway.laid = Laid::Nothing;
        Ok(())
    }

    fn disturbance(&self, _: f32, _: u64, world: &mut T::World) -> f32 {
        self.drift(world).unwrap_or(0.0)
    }

    fn as_layer(&mut self) -> Option<&mut dyn Layer<T::World>> {
        Some(self)
    }

    fn identity(&self) -> Option<Mark> {
        self.target.identity()
    }

    fn gather_places(&self, world: &mut T::World, places: &mut Vec<Place>) {
        places.extend(place_of(&self.target, world));
    }
}

/// Punch and shake take the tween's value as a strength, and add an offset to whatever else moves
/// the value. They have their own curve, so an easing set earlier has no effect.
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
                sway: Sway::new(pattern, Laid::Nothing),
                _presence: Presence::default(),
                remains: None,
                forced: None,
            }
        })
    }
}
