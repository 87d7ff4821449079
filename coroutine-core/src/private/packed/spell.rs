//! A packed value in a text format. It looks as it would in JSON, but for what JSON cannot say:
//!
//! | Value | Spelling |
//! | --- | --- |
//! | `Some` of a null | `{"$some": null}` |
//! | a float that is not finite | `{"$float": "inf"}`, or `-inf`, `NaN`, `-NaN` |
//! | an integer past 64 bits | `{"$int": "18446744073709551616"}` |
//! | bytes | `{"$bytes": [1, 2]}` |
//! | a map with a key that is no text, or begins with `$` | `{"$map": [key, value, ..]}` |

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Formatter};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, Serialize, Serializer};

use super::bytes::{Error, Input, Item, Output, tag, text};

/// One value.
#[derive(Clone, Copy)]
pub(super) struct Spelled<'a>(pub Input<'a>);

fn parts(mut content: Input<'_>) -> Result<Vec<Spelled<'_>>, Error> {
    let next = || (!content.0.is_empty()).then(|| content.value().map(Spelled));
    core::iter::from_fn(next).collect()
}

fn special<S: Serializer>(to: S, key: &str, value: impl Serialize) -> Result<S::Ok, S::Error> {
    to.collect_map([(key, value)])
}

fn float<S: Serializer>(to: S, is_nan: bool, is_negative: bool) -> Result<S::Ok, S::Error> {
    let words = [["inf", "-inf"], ["NaN", "-NaN"]];
    special(
        to,
        "$float",
        words[usize::from(is_nan)][usize::from(is_negative)],
    )
}

impl Serialize for Spelled<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (mut rest, failed) = (self.0, <S::Error as ser::Error>::custom::<Error>);
        match rest.item().map_err(failed)? {
            Item::Null => to.serialize_none(),
            Item::Some => special(to, "$some", Self(rest)),
            Item::Bool(value) => to.serialize_bool(value),
            Item::Natural(number) => match number.try_into() {
                Ok(number) => to.serialize_u64(number),
                Err(_) => special(to, "$int", number.to_string()),
            },
            Item::Negative(number) => match number.try_into() {
                Ok(number) => to.serialize_i64(number),
                Err(_) => special(to, "$int", number.to_string()),
            },
            Item::F32(number) if number.is_finite() => to.serialize_f32(number),
            Item::F64(number) if number.is_finite() => to.serialize_f64(number),
            Item::F32(number) => float(to, number.is_nan(), number.is_sign_negative()),
            Item::F64(number) => float(to, number.is_nan(), number.is_sign_negative()),
            Item::Text(bytes) => to.serialize_str(text(bytes).map_err(failed)?),
            Item::Bytes(bytes) => special(to, "$bytes", bytes),
            Item::List(content) => to.collect_seq(parts(content).map_err(failed)?),
            Item::Map(content) => {
                let parts = parts(content).map_err(failed)?;
                let is_plain = |[Self(mut key), _]: [Self; 2]| matches!(key.item(), Ok(Item::Text(key)) if !key.starts_with(b"$"));
                let entries = parts.as_chunks().0.iter().copied();
                match entries.clone().all(is_plain) {
                    true => to.collect_map(entries.map(|[key, value]| (key, value))),
                    false => special(to, "$map", &parts),
                }
            }
        }
    }
}

/// Reads one value, and adds it to these bytes.
pub(super) struct Unspell<'a>(pub &'a mut Output);

impl<'de> DeserializeSeed<'de> for Unspell<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($output:ident; $($method:ident($($value:ident: $type:ty)?) => $write:expr;)*) => {$(
        fn $method<E>(self $(, $value: $type)?) -> Result<(), E> {
            let $output = self.0;
            $write;
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Unspell<'_> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a spelled value")
    }

    scalars! { output;
        visit_unit() => output.0.push(tag::NULL);
        visit_none() => output.0.push(tag::NULL);
        visit_bool(value: bool) => output.0.push(if value { tag::TRUE } else { tag::FALSE });
        visit_u64(value: u64) => output.natural(value.into());
        visit_i64(value: i64) => output.integer(value.into());
        visit_f64(value: f64) => output.fixed(tag::F64, &value.to_le_bytes());
        visit_str(value: &str) => output.sized(tag::TEXT, value.as_bytes());
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let start = self.0.open(tag::LIST);
        while list.next_element_seed(Unspell(self.0))?.is_some() {}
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
            map.next_value_seed(Unspell(self.0))?;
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
                map.next_value_seed(Unspell(output))?;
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
                map.next_value_seed(Unspell(output))?;
                let list = output.0.get_mut(start).filter(|tag| **tag == tag::LIST);
                *list.ok_or_else(wrong)? = tag::MAP;
            }
            _ => return Err(wrong()),
        }
        Ok(())
    }
}
