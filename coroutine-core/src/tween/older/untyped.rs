//! Older saves wrap and tag a curve in many ways, but its name and its numbers always tell which it is.
//!
//! So it is read as just those, from any format that describes itself.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};

/// The numbers in a value and its one bare name, however they are wrapped and tagged.
#[derive(Default, Deserialize)]
#[serde(from = "Loose")]
pub(super) struct Untyped {
    pub(super) name: Option<String>,
    pub(super) numbers: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a curve")]
enum Loose {
    Number(f32),
    Name(String),
    List(Vec<Untyped>),
    Tagged(BTreeMap<String, Untyped>),
}

impl From<Loose> for Untyped {
    fn from(loose: Loose) -> Self {
        let (name, numbers) = Default::default();
        let join = |all: Self, part: Self| Self {
            name: part.name.or(all.name),
            numbers: [all.numbers, part.numbers].concat(),
        };
        match loose {
            Loose::Number(number) => Self {
                name,
                numbers: [number].into(),
            },
            Loose::Name(name) => Self {
                name: Some(name),
                numbers,
            },
            Loose::List(parts) => parts.into_iter().fold(Self::default(), join),
            Loose::Tagged(parts) => parts.into_values().fold(Self::default(), join),
        }
    }
}

/// RON shows a name only to one who expects it there, but it hands over the text of a value when asked
/// for the newtype of its `RawValue`. To other formats that newtype is nothing, and they give a `T`.
pub(super) enum RonOr<T> {
    Ron(Untyped),
    Other(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for RonOr<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_newtype_struct("$ron::private::RawValue", Reader(PhantomData))
    }
}

struct Reader<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reader<T> {
    type Value = RonOr<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a setting of a tween")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<RonOr<T>, D::Error> {
        T::deserialize(from).map(RonOr::Other)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<RonOr<T>, E> {
        let mut untyped = Untyped::default();
        let parts = text.split_inclusive(['(', ')', ':', ',']);
        for part in parts.filter(|part| !part.ends_with(['(', ':'])) {
            let word = part.trim_end_matches([')', ',']).trim();
            match word.parse() {
                Ok(number) => untyped.numbers.push(number),
                Err(_) if word.is_empty() => {}
                Err(_) => untyped.name = Some(word.into()),
            }
        }
        Ok(RonOr::Ron(untyped))
    }
}
