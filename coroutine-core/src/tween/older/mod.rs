//! Reading the tweens in saves of formats 1 and 2.
//!
//! In those, a tween's layout followed from its type, which changed with its curve, jump or punch. Where
//! a save names its fields, as JSON, RON, MessagePack and every scheduler's save of format 2 do, the layout
//! is plain to see. postcard and bincode name nothing, in a save of format 1 or of a tween by itself. There
//! a tween is read as a move with an [`Ease`] or a sequence with none, unless its bytes rule that out or
//! it says what it was [`formerly`](Tween::formerly).

mod easing;
pub(super) mod property;
pub(super) mod sequence;
mod untyped;

use core::any::{Any, TypeId};
use core::marker::PhantomData;

use serde::de::{Error, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::curve::{CubicBezier, Curve, Ease, Easing, Spring, TunedEase};
use super::sequence::eased_time::EasedTime;
use super::sequence::steps::Steps;
use super::targets::Target;
use super::track::property::Property;
use super::value::blend::Blend;
use crate::Tween;

/// Stands where older layouts have a time, and says that what follows is of today's.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum LayoutTag {
    /// A text format names its fields.
    Needless,
    Time(u64),
    /// What was a punch has a flag there instead.
    Flag(u8),
}

impl LayoutTag {
    const TIME: u64 = u64::MAX - 2;
    const FLAG: u8 = 2;

    /// For a tween with the curve `E`.
    pub(super) fn new<E: Any>(serializer: &impl Serializer) -> Self {
        match former::<E>() {
            _ if serializer.is_human_readable() => Self::Needless,
            Some((Kind::Offset, _)) => Self::Flag(Self::FLAG),
            _ => Self::Time(Self::TIME),
        }
    }

    pub(super) fn is_needless(&self) -> bool {
        matches!(self, Self::Needless)
    }
}

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields
        .next_element()?
        .ok_or_else(|| A::Error::custom("a tween has too few fields"))
}

/// For a field that only some layouts have.
fn some<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// An offset that an older release had written to the world when that was saved.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Stuck")]
pub(crate) struct SavedOffset<V> {
    /// The value beneath it.
    rest: V,
    /// Format 1 does not record the offset itself.
    is_known: bool,
}

impl<V> SavedOffset<V> {
    /// `found` without the offset, which `displace` adds or takes away.
    pub(super) fn bare(
        self,
        found: V,
        displace: impl Fn(&V, f32) -> V,
        blend: &impl Blend<V>,
    ) -> V {
        let is_on_top = || blend.distance(&displace(&self.rest, 1.0), &found) == Some(0.0);
        if !self.is_known || is_on_top() {
            self.rest
        } else {
            displace(&found, -1.0)
        }
    }
}

/// The [shape](Shape) of a punch or a shake.
pub enum Offset {}

/// The [shape](Shape) of a jump along the curve `C`.
pub struct Jumping<C>(PhantomData<C>);

/// What a tween was: [`Ease`], [`TunedEase`], [`CubicBezier`] or [`Spring`] for a move or a sequence with
/// that curve, [`Jumping`] of one of those, or [`Offset`].
pub trait Shape: 'static {}

/// The library's curves, in a tween that knows what it was [`formerly`](Tween::formerly).
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Formerly<S>(Easing, #[serde(skip)] PhantomData<fn() -> S>);

impl<S> Clone for Formerly<S> {
    fn clone(&self) -> Self {
        Self(self.0, PhantomData)
    }
}

impl<S> Curve for Formerly<S> {
    fn at(&self, t: f32) -> f32 {
        self.0.at(t)
    }

    fn as_spring(&self) -> Option<&Spring> {
        self.0.as_spring()
    }
}

impl<T: Target, B, C> Tween<Property<T, Easing, B>, C> {
    /// Says what this tween was when saves of format 1 or 2 were written, for [those](self) that do not
    /// show it. It comes after the curve.
    pub fn formerly<S: Shape>(self) -> Tween<Property<T, Formerly<S>, B>, C> {
        self.map_track(|track| track.map(|curve| Some(Formerly(curve, PhantomData)), |blend| blend))
    }
}

impl<W, L, C> Tween<Steps<W, L>, C> {
    /// Says which curve this sequence had when saves of format 2 were written, for [those](self) that do
    /// not show it. It comes after the curve.
    pub fn formerly<S: Shape>(self) -> Tween<Steps<W, L, Formerly<S>>, C> {
        self.map_track(|Steps { schedule, eased }| {
            let eased =
                eased.map(|eased| EasedTime::new(Formerly(eased.curve, PhantomData)).into());
            Steps { schedule, eased }
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Ease,
    Tuned,
    Bezier,
    Spring,
    Offset,
}

macro_rules! shapes {
    ($($shape:ty: $kind:ident $jumps:literal,)*) => {
        $(impl Shape for $shape {})*

        /// What a tween with the curve `E` says that it was, and whether that jumped.
        fn former<E: Any>() -> Option<(Kind, bool)> {
            let shapes = [$((TypeId::of::<Formerly<$shape>>(), (Kind::$kind, $jumps))),*];
            shapes.into_iter().find_map(|(id, shape)| (id == TypeId::of::<E>()).then_some(shape))
        }

        /// `None` if `E` is the user's.
        fn from_easing<E: Any>(easing: Easing) -> Option<E> {
            fn take<E: Any>(value: impl Any) -> Option<E> {
                (&mut Some(value) as &mut dyn Any).downcast_mut::<Option<E>>()?.take()
            }
            take(easing)$(.or_else(|| take(Formerly::<$shape>(easing, PhantomData))))*
        }
    };
}

shapes! {
    Ease: Ease false,
    TunedEase: Tuned false,
    CubicBezier: Bezier false,
    Spring: Spring false,
    Offset: Offset false,
    Jumping<Ease>: Ease true,
    Jumping<TunedEase>: Tuned true,
    Jumping<CubicBezier>: Bezier true,
    Jumping<Spring>: Spring true,
}

/// Reads the curve of an older layout.
fn next_curve<'de, E: Deserialize<'de> + Any, A: SeqAccess<'de>>(
    fields: &mut A,
) -> Result<E, A::Error> {
    let easing = match former::<E>() {
        Some((Kind::Tuned, _)) => Easing::Tuned(next(fields)?),
        Some((Kind::Bezier, _)) => Easing::Bezier(next(fields)?),
        Some((Kind::Spring, _)) => Easing::Spring(next(fields)?),
        _ => return next(fields),
    };
    Ok(from_easing(easing).expect("only the library's curves have a former shape"))
}
