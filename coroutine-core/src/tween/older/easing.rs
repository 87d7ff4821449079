//! Saves an [`Easing`] so that one reader takes both it and the bare curves of older layouts.
//!
//! An [`Ease`] is written as itself, and the other curves as further variants of that enum.

use core::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StringDeserializer};
use serde::de::{
    DeserializeSeed, EnumAccess, Error, IntoDeserializer, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::next;
use super::untyped::{RonOr, Untyped};
use crate::tween::curve::{Bounce, CubicBezier, Ease, Easing, Tuning};

/// The names after those of [`Ease`]. The last three are only read.
const OTHERS: [&str; 6] = [
    "TunedEase",
    "CubicBezier",
    "Spring",
    "Ease",
    "Back",
    "Elastic",
];

impl Serialize for Easing {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let first = Ease::ALL.len() as u32;
        match self {
            Self::Ease(ease) => ease.serialize(to),
            Self::Tuned(curve) => to.serialize_newtype_variant("Ease", first, OTHERS[0], curve),
            Self::Bezier(curve) => {
                to.serialize_newtype_variant("Ease", first + 1, OTHERS[1], curve)
            }
            Self::Spring(curve) => {
                to.serialize_newtype_variant("Ease", first + 2, OTHERS[2], curve)
            }
        }
    }
}

impl Untyped {
    fn read_curve<'de, D: Deserializer<'de>>(from: D) -> Result<Easing, D::Error> {
        Self::deserialize(from)?.curve()
    }

    /// A curve's name and numbers tell it from all others.
    fn curve<E: Error>(self) -> Result<Easing, E> {
        let Self { name, numbers } = self;
        let ease = name.map(|name| Ease::deserialize(StringDeserializer::<E>::new(name)));
        let easing = match (ease.transpose()?, &numbers[..]) {
            (Some(ease), []) => Ok(Easing::Ease(ease)),
            (Some(ease), &[overshoot]) => {
                Tuning::Back(ease, overshoot).try_into().map(Easing::Tuned)
            }
            (Some(ease), &[width, period]) => Tuning::Elastic(ease, width, period)
                .try_into()
                .map(Easing::Tuned),
            (None, &[bounce]) => Bounce(bounce).try_into().map(Easing::Spring),
            (None, &[x1, y1, x2, y2]) => CubicBezier::checked([x1, y1, x2, y2]).map(Easing::Bezier),
            _ => Err("expected a curve"),
        };
        easing.map_err(E::custom)
    }
}

impl<'de> Deserialize<'de> for Easing {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if !from.is_human_readable() {
            return from.deserialize_enum("Ease", &OTHERS, Binary);
        }
        let (RonOr::Ron(untyped) | RonOr::Other(untyped)) = RonOr::deserialize(from)?;
        untyped.curve()
    }
}

/// What stands where a binary format has the tag of an enum.
enum Tag {
    Whole(Easing),
    Other(usize),
    /// No tag, but the first bytes of a Bézier, which postcard has taken for a number.
    Bytes(u64),
}

/// Reads a curve, or with [`DeserializeSeed`] its tag. A format that describes itself may show the
/// whole of a bare curve at either point.
struct Binary;
struct TagReader;

macro_rules! whole_curves {
    ($wrap:expr) => {
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a curve")
        }

        fn visit_f64<E: Error>(self, bounce: f64) -> Result<Self::Value, E> {
            Untyped::read_curve(bounce.into_deserializer()).map($wrap)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, points: A) -> Result<Self::Value, A::Error> {
            Untyped::read_curve(SeqAccessDeserializer::new(points)).map($wrap)
        }

        fn visit_map<A: MapAccess<'de>>(self, tagged: A) -> Result<Self::Value, A::Error> {
            Untyped::read_curve(MapAccessDeserializer::new(tagged)).map($wrap)
        }
    };
}

impl<'de> DeserializeSeed<'de> for TagReader {
    type Value = Tag;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Tag, D::Error> {
        from.deserialize_identifier(self)
    }
}

impl<'de> Visitor<'de> for TagReader {
    type Value = Tag;

    whole_curves!(Tag::Whole);

    fn visit_u64<E: Error>(self, index: u64) -> Result<Tag, E> {
        Ok(match index.checked_sub(Ease::ALL.len() as u64) {
            None => Tag::Whole(Easing::Ease(Ease::ALL[index as usize])),
            Some(other @ 0..3) => Tag::Other(other as usize),
            Some(_) => Tag::Bytes(index),
        })
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Tag, E> {
        match OTHERS.iter().position(|&other| other == name) {
            Some(other) => Ok(Tag::Other(other)),
            None => Ease::deserialize(name.into_deserializer())
                .map(Easing::Ease)
                .map(Tag::Whole),
        }
    }
}

impl<'de> Visitor<'de> for Binary {
    type Value = Easing;

    whole_curves!(|easing| easing);

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Easing, A::Error> {
        match tagged.variant_seed(TagReader)? {
            (Tag::Whole(easing), rest) => rest.unit_variant().map(|()| easing),
            (Tag::Other(0), rest) => rest.newtype_variant().map(Easing::Tuned),
            (Tag::Other(1), rest) => rest.newtype_variant().map(Easing::Bezier),
            (Tag::Other(2), rest) => rest.newtype_variant().map(Easing::Spring),
            (Tag::Other(3), rest) => rest.newtype_variant().map(Easing::Ease),
            (Tag::Other(4), rest) => rest.tuple_variant(2, Rest::Back),
            (Tag::Other(_), rest) => rest.tuple_variant(3, Rest::Elastic),
            (Tag::Bytes(number), rest) => rest.tuple_variant(16, Rest::Bezier(number)),
        }
    }
}

/// Reads what follows the tag of a bare curve.
enum Rest {
    Back,
    Elastic,
    Bezier(u64),
}

impl<'de> Visitor<'de> for Rest {
    type Value = Easing;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a curve")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rest: A) -> Result<Easing, A::Error> {
        let rest = &mut rest;
        let tuning = match self {
            Self::Back => Tuning::Back(next(rest)?, next(rest)?),
            Self::Elastic => Tuning::Elastic(next(rest)?, next(rest)?, next(rest)?),
            Self::Bezier(mut number) => {
                let mut bytes = [[0; 4]; 4];
                for byte in bytes.as_flattened_mut() {
                    *byte = match number {
                        0 => next(rest)?,
                        1..0x80 => number as u8,
                        _ => number as u8 | 0x80,
                    };
                    number >>= 7;
                }
                let curve = CubicBezier::checked(bytes.map(f32::from_le_bytes));
                return curve.map(Easing::Bezier).map_err(A::Error::custom);
            }
        };
        tuning
            .try_into()
            .map(Easing::Tuned)
            .map_err(A::Error::custom)
    }
}
