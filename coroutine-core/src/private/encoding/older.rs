//! What format 2 wrote for a value that formats lose, which is only read. Nothing here may change.
//!
//! A binary format got the bytes of a tree. A text format got what JSON would have, but for these:
//!
//! | Value | Spelling |
//! | --- | --- |
//! | `Some` of a null | `{"$some": null}` |
//! | a float that is not finite | `{"$float": "inf"}`, or `-inf`, `NaN`, `-NaN` |
//! | an integer past 64 bits | `{"$int": "18446744073709551616"}` |
//! | bytes | `{"$bytes": [1, 2]}` |
//! | a map with a key that is no text, or begins with `$` | `{"$map": [key, value, ..]}` |

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::{self, DeserializeSeed, MapAccess};
use serde::{Deserialize, Serialize};

use super::bytes::{Output, tag};
use super::capture::{Capture, Maps, PlainMaps};
use super::{Bytes, Dialect, Tree};

/// How a value is written. A reader is told this first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Packing {
    /// As the format writes its type.
    #[default]
    Plain,
    Spelled,
    Bytes,
}

/// Reads a value of this packing without knowing its type, which not every format can do for a plain one.
impl<'de> DeserializeSeed<'de> for Packing {
    type Value = Tree;

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<Tree, D::Error> {
        let (mut output, is_text) = (Output::default(), from.is_human_readable());
        match self {
            Self::Plain => Capture(&mut output, 0, PlainMaps).deserialize(from)?,
            Self::Spelled => Capture(&mut output, 0, EscapedMaps).deserialize(from)?,
            Self::Bytes => output.0 = Bytes::deserialize(from)?.0,
        }
        let dialect = match is_text && self != Self::Bytes {
            true => Dialect::OlderText,
            false => Dialect::OlderBinary,
        };
        let bytes = output.0;
        Ok(Tree { bytes, dialect })
    }
}

/// A map whose first key begins with `$` stands for another value.
#[derive(Clone, Copy)]
struct EscapedMaps;

impl Maps for EscapedMaps {
    fn read<'de, A: MapAccess<'de>>(mut to: Capture<'_, Self>, mut map: A) -> Result<(), A::Error> {
        let mut key = map.next_key::<String>()?;
        if let Some(escape) = key.as_deref().filter(|key| key.starts_with('$')) {
            unescape(to, escape, &mut map)?;
            return match map.next_key::<String>()? {
                Some(key) => Err(de::Error::custom(format_args!(
                    "`{key}` follows `{escape}`"
                ))),
                None => Ok(()),
            };
        }
        let start = to.0.open(tag::MAP);
        while let Some(name) = key {
            to.0.sized(tag::TEXT, name.as_bytes());
            map.next_value_seed(to.inner()?)?;
            key = map.next_key()?;
        }
        to.0.close(start);
        Ok(())
    }
}

fn unescape<'de, A: MapAccess<'de>>(
    mut to: Capture<'_, EscapedMaps>,
    key: &str,
    map: &mut A,
) -> Result<(), A::Error> {
    let wrong = || de::Error::custom(format_args!("`{key}` is misspelled"));
    let start = to.0.0.len();
    match key {
        "$some" => {
            map.next_value_seed(to.inner()?)?;
            to.0.wrap_in_some(start);
        }
        "$float" => {
            let number: f32 = map.next_value::<String>()?.parse().map_err(|_| wrong())?;
            to.0.fixed(tag::F32, &number.to_le_bytes());
        }
        "$int" => {
            let digits: String = map.next_value()?;
            match digits.parse() {
                Ok(number) => to.0.natural(number),
                Err(_) => to.0.integer(digits.parse().map_err(|_| wrong())?),
            }
        }
        "$bytes" => to.0.sized(tag::BYTES, &map.next_value::<Vec<u8>>()?),
        "$map" => {
            map.next_value_seed(to.inner()?)?;
            let list = to.0.0.get_mut(start).filter(|tag| **tag == tag::LIST);
            *list.ok_or_else(wrong)? = tag::MAP;
        }
        _ => return Err(wrong()),
    }
    Ok(())
}
