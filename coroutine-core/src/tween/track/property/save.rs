//! Saving a [`Property`].
//!
//! Its extras are a ninth field, which is left out when there are none. A positional format cannot
//! tell whether one follows, so the sign of `rate`, which is otherwise never negative, says so.

use alloc::boxed::Box;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Extras, Pace, Pending, Property};
use crate::tween::clock::timeline::Nanos;
use crate::tween::targets::Target;

const FIELDS: &[&str] = &[
    "target", "start", "end", "length", "rate", "pending", "curve", "blend", "extras",
];

#[derive(Serialize, Deserialize)]
#[serde(rename = "Property")]
struct Saved<T, V, E, B, X> {
    target: T,
    start: V,
    end: V,
    length: Nanos,
    rate: f32,
    pending: Pending,
    curve: E,
    blend: B,
    #[serde(skip_serializing_if = "Option::is_none")]
    extras: Option<X>,
}

impl<T, E: Serialize, B: Serialize> Serialize for Property<T, E, B>
where
    T: Target<Value: Serialize> + Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Pace { length, rate } = self.pace;
        let saved = Saved {
            target: &self.target,
            start: &self.start,
            end: &self.end,
            length,
            rate: if self.extras.is_some() { -rate } else { rate },
            pending: self.pending,
            curve: &self.curve,
            blend: &self.blend,
            extras: self.extras.as_ref(),
        };
        saved.serialize(serializer)
    }
}

impl<T: Target + Clone, E, B> Property<T, E, B> {
    pub(crate) fn parts(&self) -> (&E, &B) {
        (&self.curve, &self.blend)
    }

    /// A copy with the same curve and blend in other types.
    pub(crate) fn with_parts<F, C>(&self, curve: F, blend: C) -> Property<T, F, C> {
        Property {
            target: self.target.clone(),
            start: self.start.clone(),
            end: self.end.clone(),
            pace: self.pace,
            pending: self.pending,
            curve,
            blend,
            extras: self.extras.clone(),
        }
    }
}

struct Fields<T, V, E, B>(PhantomData<(T, V, E, B)>);

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
    fields: &mut A,
    index: usize,
) -> Result<T, A::Error> {
    let field = fields.next_element()?;
    field.ok_or_else(|| A::Error::missing_field(FIELDS[index]))
}

impl<'de, T, V, E, B> Visitor<'de> for Fields<T, V, E, B>
where
    T: Deserialize<'de>,
    V: Deserialize<'de>,
    E: Deserialize<'de>,
    B: Deserialize<'de>,
{
    type Value = Saved<T, V, E, B, Box<Extras<V>>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("struct Property")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        Saved::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let fields = &mut fields;
        let mut saved = Saved {
            target: next(fields, 0)?,
            start: next(fields, 1)?,
            end: next(fields, 2)?,
            length: next(fields, 3)?,
            rate: next(fields, 4)?,
            pending: next(fields, 5)?,
            curve: next(fields, 6)?,
            blend: next(fields, 7)?,
            extras: None,
        };
        if saved.rate.is_sign_negative() {
            saved.extras = next(fields, 8)?;
        }
        Ok(saved)
    }
}

impl<'de, T, E: Deserialize<'de>, B: Deserialize<'de>> Deserialize<'de> for Property<T, E, B>
where
    T: Target<Value: Deserialize<'de>> + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = deserializer.deserialize_struct("Property", FIELDS, Fields(PhantomData))?;
        Ok(Self {
            target: saved.target,
            start: saved.start,
            end: saved.end,
            pace: Pace {
                length: saved.length,
                rate: saved.rate.abs(),
            },
            pending: saved.pending,
            curve: saved.curve,
            blend: saved.blend,
            extras: saved.extras,
        })
    }
}
