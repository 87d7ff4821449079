//! The layouts of a tween of one value. All begin with its target and two values.
//!
//! | Layout | Then |
//! | --- | --- |
//! | today's | a [`LayoutTag`], and its state |
//! | an older move | length, rate, pending, curve, blend, and extras if the rate has a minus sign |
//! | an older punch or shake | whether it has begun, length, pattern |

use alloc::boxed::Box;
use core::any::{Any, TypeId};
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::untyped::{RonOr, Untyped};
use super::{Kind, LayoutTag, SavedOffset, former, next, next_curve, some};
use crate::tween::clock::timeline::Nanos;
use crate::tween::curve::{Curve, Ease};
use crate::tween::targets::Target;
use crate::tween::track::Found;
use crate::tween::track::pace::Pace;
use crate::tween::track::property::offset::{Offset, Pattern};
use crate::tween::track::property::save::State;
use crate::tween::track::property::way::{Jump, Way};
use crate::tween::track::property::{Extras, Pending, Property};
use crate::tween::value::blend::Builtin;
use crate::tween::value::color::{Channels, ColorAccess, ColorSpace};

/// More than any layout has, so that a format which knows the number of fields shows that it does.
const FIELDS: &[&str] = &[
    "target",
    "start",
    "end",
    "mark",
    "state",
    "length",
    "rate",
    "pending",
    "curve",
    "blend",
    "extras",
    "strength",
    "rest",
    "has_begun",
    "pattern",
];

pub(in crate::tween) fn read<'de, T, E, B, D>(from: D) -> Result<Property<T, E, B>, D::Error>
where
    T: Target<Value: Deserialize<'de> + Any> + Deserialize<'de>,
    E: Curve + Deserialize<'de> + Any,
    B: Deserialize<'de> + Any,
    D: Deserializer<'de>,
{
    from.deserialize_struct("Property", FIELDS, Layouts(PhantomData))
}

#[derive(Deserialize)]
struct OldExtras<V> {
    aims: bool,
    found: Found<V>,
    way: Way<V>,
}

/// Where an older move has its blend, a jump or a colour space may stand, also under the tag that one
/// registration for many shapes gave it.
enum OldBlend<V, B> {
    Users(B),
    Ours(Ours<V>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Ours<V> {
    Straight(()),
    Color(ColorSpace),
    /// As RON shows a tag.
    Wrapped([Jump<V>; 1]),
    Tagged(Tagged<V>),
    Jump(Jump<V>),
}

#[derive(Deserialize)]
enum Tagged<V> {
    Straight,
    Jump(Jump<V>),
    Color(ColorSpace),
}

fn is_builtin<B: Any>() -> bool {
    TypeId::of::<B>() == TypeId::of::<Builtin>()
}

fn is_color<B: Any>() -> bool {
    [TypeId::of::<Channels<3>>(), TypeId::of::<Channels<4>>()].contains(&TypeId::of::<B>())
}

impl<'de, V: Deserialize<'de> + Clone + Any, B: Deserialize<'de> + Any> Deserialize<'de>
    for OldBlend<V, B>
{
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let color_access = ColorAccess::<V>::known();
        if !is_builtin::<B>() && !is_color::<B>() {
            return B::deserialize(from).map(Self::Users);
        } else if !from.is_human_readable() || color_access.is_none() && !is_color::<B>() {
            return Ours::deserialize(from).map(Self::Ours);
        }
        let Untyped { name, numbers } = match RonOr::deserialize(from)? {
            RonOr::Ron(untyped) => untyped,
            RonOr::Other(ours) => return Ok(Self::Ours(ours)),
        };
        Ok(Self::Ours(
            match (name.as_deref(), &numbers[..], color_access) {
                (None | Some("Straight"), [], _) => Ours::Straight(()),
                (Some(space), [], _) => {
                    Ours::Color(ColorSpace::deserialize(StrDeserializer::<D::Error>::new(
                        space,
                    ))?)
                }
                (_, &[x, y, z, ref rest @ .., hops], Some(ColorAccess { join, .. })) => {
                    let height = join([x, y, z, rest.first().copied().unwrap_or(0.0)].into());
                    Ours::Jump(Jump {
                        height,
                        hops: hops as u32,
                    })
                }
                _ => return Err(D::Error::custom("expected a jump or a colour space")),
            },
        ))
    }
}

/// Format 1 has only a pattern.
#[derive(Deserialize)]
enum OldPattern {
    Punch { swings: u32 },
    Shake { jolts: u32, seed: u64 },
    Layer(Sway),
}

#[derive(Deserialize)]
struct Sway {
    pattern: Pattern,
    shown: f32,
    laid: Laid,
    #[serde(rename = "is_hidden")]
    _is_hidden: bool,
    #[serde(rename = "rides_a_move")]
    _rides_a_move: bool,
}

#[derive(Deserialize)]
enum Laid {
    Nothing,
    At(f32),
    Something,
}

/// The fields of every layout.
#[derive(Deserialize)]
#[serde(
    bound = "T: Deserialize<'de>, V: Deserialize<'de> + Clone + Any, E: Deserialize<'de>, B: Deserialize<'de> + Any"
)]
struct Fields<T, V, E, B> {
    target: T,
    #[serde(alias = "rest")]
    start: V,
    #[serde(alias = "strength")]
    end: V,
    #[serde(default, deserialize_with = "some")]
    state: Option<State<B, Box<Extras<V, E>>>>,
    #[serde(default, deserialize_with = "some")]
    length: Option<Nanos>,
    #[serde(default)]
    rate: f32,
    #[serde(default)]
    pending: Pending,
    #[serde(default, deserialize_with = "some")]
    curve: Option<E>,
    #[serde(default, deserialize_with = "some")]
    blend: Option<OldBlend<V, B>>,
    #[serde(default)]
    extras: Option<OldExtras<V>>,
    #[serde(default, deserialize_with = "some")]
    pattern: Option<OldPattern>,
}

impl<'de, T: Target, E: Curve + Any, B: Deserialize<'de>> Fields<T, T::Value, E, B> {
    fn finish<Fault: Error>(self) -> Result<Property<T, E, B>, Fault> {
        let Self {
            target, start, end, ..
        } = self;
        let length = match (self.state, self.length) {
            (Some(state), _) => return Ok(Property::from_state(target, [start, end], state)),
            (None, Some(length)) if self.curve.is_some() || self.pattern.is_some() => length,
            _ => return Err(Fault::missing_field("state")),
        };
        let (blend, ours) = match self.blend.unwrap_or(OldBlend::Ours(Ours::Straight(()))) {
            OldBlend::Users(blend) => (blend, Ours::Straight(())),
            OldBlend::Ours(ours) => (
                B::deserialize(IntoDeserializer::<Fault>::into_deserializer(()))?,
                ours,
            ),
        };
        let (rate, pending) = (self.rate.abs(), self.pending);
        let mut track = Property {
            target,
            start,
            end,
            pace: Pace { length, rate },
            pending,
            ease: Ease::Linear,
            blend,
            extras: None,
        };
        self.curve
            .into_iter()
            .for_each(|curve| track.keep_curve(curve));
        match ours {
            Ours::Straight(()) | Ours::Tagged(Tagged::Straight) => {}
            Ours::Color(space) | Ours::Tagged(Tagged::Color(space)) => {
                track.extras().color = Some(space)
            }
            Ours::Jump(jump) | Ours::Wrapped([jump]) | Ours::Tagged(Tagged::Jump(jump)) => {
                track.extras().jump = Some(jump)
            }
        }
        if let Some(OldExtras { aims, found, way }) = self.extras {
            let extras = track.extras();
            (extras.aims, extras.found, extras.way) = (aims, found, way);
        }
        if let Some(pattern) = self.pattern {
            let (pattern, shown, laid) = match pattern {
                OldPattern::Punch { swings } => (Pattern::Punch { swings }, 0.0, Laid::Something),
                OldPattern::Shake { jolts, seed } => {
                    (Pattern::Shake { jolts, seed }, 0.0, Laid::Something)
                }
                OldPattern::Layer(sway) => (sway.pattern, sway.shown, sway.laid),
            };
            let (rest, mut offset) = (track.start.clone(), Offset::new(pattern));
            let stuck = |is_known| Some(SavedOffset { rest, is_known });
            (offset.shown, offset.stuck) = match laid {
                Laid::Nothing => (shown, None),
                Laid::At(shown) => (shown, stuck(true)),
                Laid::Something => (shown, stuck(false)),
            };
            track.extras().offset = Some(offset);
        }
        Ok(track)
    }
}

/// What stands after the two values of a layout that names nothing.
enum Head {
    Today,
    Move(Nanos, f32),
    Offset(Nanos),
}

/// In postcard, a punch's flag reads as a length of 0 or 1 nanoseconds. Only after a 0 can a move go on,
/// with a rate whose first byte is seldom that of a longer number.
fn head<'de, A: SeqAccess<'de>>(fields: &mut A, is_a_move: bool) -> Result<Head, A::Error> {
    Ok(match next(fields)? {
        LayoutTag::TIME => Head::Today,
        1 if !is_a_move => Head::Offset(next(fields)?),
        0 if !is_a_move => match next(fields)? {
            low @ 0x80..=0xff_u8 => {
                Head::Offset(next::<Nanos, _>(fields)? << 7 | Nanos::from(low & 0x7f))
            }
            low => Head::Move(
                0,
                f32::from_le_bytes([low, next(fields)?, next(fields)?, next(fields)?]),
            ),
        },
        length => Head::Move(length, next(fields)?),
    })
}

struct Layouts<T, E, B>(PhantomData<(T, E, B)>);

impl<'de, T, E, B> Visitor<'de> for Layouts<T, E, B>
where
    T: Target<Value: Deserialize<'de> + Any> + Deserialize<'de>,
    E: Curve + Deserialize<'de> + Any,
    B: Deserialize<'de> + Any,
{
    type Value = Property<T, E, B>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tween of one value")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(fields))?.finish()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let (count, list) = (
            list.size_hint().filter(|&count| count < FIELDS.len()),
            &mut list,
        );
        let mut fields = Fields {
            target: next(list)?,
            start: next(list)?,
            end: next(list)?,
            state: None,
            length: None,
            rate: 0.0,
            pending: Pending::default(),
            curve: None,
            blend: None,
            extras: None,
            pattern: None,
        };
        let shape = former::<E>();
        let head = match (count, shape) {
            (Some(6), _) => Head::Offset(next::<bool, _>(list).and_then(|_| next(list))?),
            (_, Some((Kind::Offset, _))) => match next(list)? {
                LayoutTag::FLAG => Head::Today,
                _ => Head::Offset(next(list)?),
            },
            _ => head(
                list,
                count.is_some() || shape.is_some() || !is_builtin::<B>(),
            )?,
        };
        match head {
            Head::Today => fields.state = Some(next(list)?),
            Head::Offset(length) => {
                (fields.start, fields.end) = (fields.end, fields.start);
                (fields.length, fields.pattern) = (Some(length), Some(next(list)?));
            }
            Head::Move(length, rate) => {
                (fields.length, fields.rate, fields.pending) = (Some(length), rate, next(list)?);
                fields.curve = Some(next_curve(list)?);
                fields.blend = Some(match shape {
                    _ if count.is_some() => next(list)?,
                    Some((_, true)) => OldBlend::Ours(Ours::Jump(next(list)?)),
                    _ if is_color::<B>() => OldBlend::Ours(Ours::Color(next(list)?)),
                    _ => OldBlend::Users(next(list)?),
                });
                if rate.is_sign_negative() {
                    fields.extras = next(list)?;
                }
            }
        }
        fields.finish()
    }
}
