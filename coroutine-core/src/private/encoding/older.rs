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
use core::fmt::{self, Formatter};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::bytes::{Output, tag};
use super::text::deeper;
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
            Self::Plain => super::capture::Capture(&mut output, 0).deserialize(from)?,
            Self::Spelled => Unspell(&mut output, 0).deserialize(from)?,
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

/// Reads one value that lies this deep, and adds it to these bytes.
struct Unspell<'a>(&'a mut Output, usize);

impl<'de> DeserializeSeed<'de> for Unspell<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Unspell<'_> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a spelled value")
    }

    visit_scalars! { output;
        visit_unit() => output.0.push(tag::NULL);
        visit_none() => output.0.push(tag::NULL);
        visit_bool(value: bool) => output.boolean(value);
        visit_u64(value: u64) => output.natural(value.into());
        visit_i64(value: i64) => output.integer(value.into());
        visit_f64(value: f64) => output.fixed(tag::F64, &value.to_le_bytes());
        visit_str(value: &str) => output.sized(tag::TEXT, value.as_bytes());
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let start = self.0.open(tag::LIST);
        while list
            .next_element_seed(Unspell(self.0, deeper(self.1)?))?
            .is_some()
        {}
        self.0.close(start);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut key = map.next_key::<String>()?;
        if let Some(special) = key.as_deref().filter(|key| key.starts_with('$')) {
            self.special(special, &mut map)?;
            return match map.next_key::<String>()? {
                Some(key) => Err(de::Error::custom(format_args!(
                    "`{key}` follows `{special}`"
                ))),
                None => Ok(()),
            };
        }
        let start = self.0.open(tag::MAP);
        while let Some(name) = key {
            self.0.sized(tag::TEXT, name.as_bytes());
            map.next_value_seed(Unspell(self.0, deeper(self.1)?))?;
            key = map.next_key()?;
        }
        self.0.close(start);
        Ok(())
    }
}

impl Unspell<'_> {
    fn special<'de, A: MapAccess<'de>>(self, key: &str, map: &mut A) -> Result<(), A::Error> {
        let (output, wrong) = (self.0, || {
            de::Error::custom(format_args!("`{key}` is misspelled"))
        });
        let start = output.0.len();
        match key {
            "$some" => {
                map.next_value_seed(Unspell(output, deeper(self.1)?))?;
                output.wrap_in_some(start);
            }
            "$float" => {
                let number: f32 = map.next_value::<String>()?.parse().map_err(|_| wrong())?;
                output.fixed(tag::F32, &number.to_le_bytes());
            }
            "$int" => {
                let digits: String = map.next_value()?;
                match digits.parse() {
                    Ok(number) => output.natural(number),
                    Err(_) => output.integer(digits.parse().map_err(|_| wrong())?),
                }
            }
            "$bytes" => output.sized(tag::BYTES, &map.next_value::<Vec<u8>>()?),
            "$map" => {
                map.next_value_seed(Unspell(output, deeper(self.1)?))?;
                let list = output.0.get_mut(start).filter(|tag| **tag == tag::LIST);
                *list.ok_or_else(wrong)? = tag::MAP;
            }
            _ => return Err(wrong()),
        }
        Ok(())
    }
}
