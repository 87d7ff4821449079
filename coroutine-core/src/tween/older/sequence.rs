//! The layouts of a sequence: today's, an older one, and an older eased one, which lay around that.

use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{LayoutTag, next, next_curve, some};
use crate::tween::clock::timeline::Nanos;
use crate::tween::curve::Easing;
use crate::tween::sequence::layout::Anchor;
use crate::tween::sequence::save::{Saved, State};

const FIELDS: &[&str] = &[
    "list", "places", "mark", "state", "steps", "position", "curve", "stretch",
];

pub(in crate::tween) fn read<'de, L, E, D>(from: D) -> Result<Saved<L, E>, D::Error>
where
    L: Deserialize<'de>,
    E: Deserialize<'de> + Any,
    D: Deserializer<'de>,
{
    from.deserialize_struct("Steps", FIELDS, Layouts(PhantomData))
}

#[derive(Deserialize)]
struct Plain<L> {
    steps: L,
    places: Vec<Anchor>,
    position: Nanos,
}

impl<L> Plain<L> {
    fn with_curve<E>(self, eased: Option<(E, usize, Nanos)>) -> Saved<L, E> {
        let position = self.position;
        saved(self.steps, self.places, State { position, eased })
    }
}

fn saved<L, E>(steps: L, places: Vec<Anchor>, state: State<E>) -> Saved<L, E> {
    Saved {
        steps,
        places,
        mark: LayoutTag::Needless,
        state,
    }
}

/// What an older layout has under `steps`.
enum Inner<L> {
    List(L),
    Plain(Plain<L>),
}

struct InnerReader<L>(PhantomData<L>);

impl<'de, L: Deserialize<'de>> Visitor<'de> for InnerReader<L> {
    type Value = Inner<L>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the steps of a sequence")
    }

    fn visit_unit<E: Error>(self) -> Result<Inner<L>, E> {
        L::deserialize(().into_deserializer()).map(Inner::List)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, steps: A) -> Result<Inner<L>, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(steps)).map(Inner::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Inner<L>, A::Error> {
        Plain::deserialize(MapAccessDeserializer::new(fields)).map(Inner::Plain)
    }
}

fn inner<'de, L: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<Inner<L>>, D::Error> {
    from.deserialize_any(InnerReader(PhantomData)).map(Some)
}

#[derive(Deserialize)]
#[serde(bound = "L: Deserialize<'de>, E: Deserialize<'de>")]
struct Named<L, E> {
    #[serde(default, deserialize_with = "some")]
    list: Option<L>,
    #[serde(default)]
    places: Vec<Anchor>,
    #[serde(default, deserialize_with = "some")]
    state: Option<State<E>>,
    #[serde(default, deserialize_with = "inner")]
    steps: Option<Inner<L>>,
    #[serde(default)]
    position: Nanos,
    #[serde(default, deserialize_with = "some")]
    curve: Option<E>,
    #[serde(default)]
    stretch: usize,
}

struct Layouts<L, E>(PhantomData<(L, E)>);

impl<'de, L: Deserialize<'de>, E: Deserialize<'de> + Any> Visitor<'de> for Layouts<L, E> {
    type Value = Saved<L, E>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Saved<L, E>, A::Error> {
        let named = Named::deserialize(MapAccessDeserializer::new(fields))?;
        let (places, position) = (named.places, named.position);
        match (named.list.zip(named.state), named.steps, named.curve) {
            (Some((steps, state)), ..) => Ok(saved(steps, places, state)),
            (_, Some(Inner::List(steps)), None) => Ok(saved(
                steps,
                places,
                State {
                    position,
                    eased: None,
                },
            )),
            (_, Some(Inner::Plain(plain)), Some(curve)) => {
                Ok(plain.with_curve(Some((curve, named.stretch, position))))
            }
            _ => Err(A::Error::custom(
                "a sequence lacks its steps or their state",
            )),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Saved<L, E>, A::Error> {
        let fields = &mut fields;
        let (steps, places, position) = (next(fields)?, next(fields)?, next(fields)?);
        if position == LayoutTag::TIME {
            return Ok(saved(steps, places, next(fields)?));
        }
        let eased = match TypeId::of::<E>() == TypeId::of::<Easing>() {
            true => None,
            false => Some((next_curve(fields)?, next(fields)?, next(fields)?)),
        };
        Ok(saved(steps, places, State { position, eased }))
    }
}
