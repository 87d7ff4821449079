//! A tree in a text format, which is part of the save format.
//!
//! It is written with only what every format has and no tool changes: booleans, integers that a double
//! holds, text, lists, and maps with text keys, none of them nested deeply. The rest begins with `$`:
//!
//! | Value | Spelling |
//! | --- | --- |
//! | `None` or `()` | `"$none"`, and in a `Some` `"$some none"` |
//! | a longer integer | `"$18446744073709551615"` |
//! | a float | `"$1.5"`, `"$0.1f32"`, `"$-inf"`; a NaN by its bits, as `"$NaN 7fc00000f32"` |
//! | bytes | `"$bytes 01ff"` |
//! | text that begins with `$` | with a second `$` |
//! | a map with a key that is no text, or whose order counts | `{"$map": [key, value, ..]}` |
//! | a list or a map below [`MAX_TEXT_NESTING`] | `{"$flat": ["$[", 1, "${", "key", 2, "$}", "$]"]}` |

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Formatter, Write};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, Serialize, SerializeMap, SerializeSeq, Serializer};

use super::bytes::{Input, Item, Output, tag, text};
use super::{Error, MAX_NESTING};

/// The readers of JSON, RON and TOML give up somewhere between 40 and 128 levels, and the user's own
/// file takes some of those.
const MAX_TEXT_NESTING: usize = 24;

const MAX_EXACT: u64 = (1 << 53) - 1;

/// The depth of what lies inside a value at this one.
#[inline]
pub(super) fn deeper<E: de::Error>(depth: usize) -> Result<usize, E> {
    match depth < MAX_NESTING {
        true => Ok(depth + 1),
        false => Err(E::custom(Error::too_deep())),
    }
}

/// One value, and how deep the format has it.
pub(super) struct AsText<'a>(Input<'a>, usize);

impl<'a> AsText<'a> {
    pub fn new(value: Input<'a>) -> Self {
        Self(value, 0)
    }
}

/// The content of a list, or the keys and values of a map in turn.
struct Items<'a>(Input<'a>, usize);

/// A list or a map, as a list of its scalars between brackets.
struct Flat<'a>(Input<'a>);

#[inline]
fn checked<T, E: ser::Error>(result: Result<T, Error>) -> Result<T, E> {
    result.map_err(E::custom)
}

fn special<S: Serializer>(to: S, key: &str, value: impl Serialize) -> Result<S::Ok, S::Error> {
    to.collect_map([(key, value)])
}

/// `$`, the digits and the suffix.
fn float<S: Serializer>(to: S, digits: &str, suffix: &str) -> Result<S::Ok, S::Error> {
    let (mut buffer, middle) = ([b'$'; 40], 1 + digits.len());
    let end = middle + suffix.len();
    buffer[1..middle].copy_from_slice(digits.as_bytes());
    buffer[middle..end].copy_from_slice(suffix.as_bytes());
    to.serialize_str(checked(text(&buffer[..end]))?)
}

fn has_text_keys(mut entries: Input<'_>) -> Result<bool, Error> {
    while let [tag::TEXT, ..] = entries.0 {
        entries.value()?;
        entries.value()?;
    }
    Ok(entries.0.is_empty())
}

impl Serialize for AsText<'_> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(Input(value), depth) = *self;
        let is_shallow = depth < MAX_TEXT_NESTING;
        // Most of a save is of these four kinds.
        match value {
            [small @ tag::SMALL..=u8::MAX] => to.serialize_u8(small - tag::SMALL),
            [tag::TEXT, ..0x80, content @ ..] if !content.starts_with(b"$") => {
                to.serialize_str(checked(text(content))?)
            }
            [tag::LIST, ..0x80, items @ ..] if is_shallow => {
                Items(Input(items), depth + 1).serialize(to)
            }
            [tag::MAP, ..0x80, entries @ ..] if is_shallow => map(Input(entries), depth + 1, to),
            _ => self.any(to),
        }
    }
}

fn map<S: Serializer>(mut entries: Input<'_>, depth: usize, to: S) -> Result<S::Ok, S::Error> {
    if !checked(has_text_keys(entries))? {
        return special(to, "$map", Items(entries, depth + 1));
    }
    let mut map = to.serialize_map(None)?;
    while !entries.0.is_empty() {
        map.serialize_key(&AsText(checked(entries.value())?, depth))?;
        map.serialize_value(&AsText(checked(entries.value())?, depth))?;
    }
    map.end()
}

impl AsText<'_> {
    #[inline(never)]
    fn any<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(mut rest, depth) = *self;
        match checked(rest.item())? {
            Item::Null => to.serialize_str("$none"),
            Item::Some => {
                let somes = "some ".repeat(rest.0.len());
                to.collect_str(&format_args!("${somes}none"))
            }
            Item::Bool(value) => to.serialize_bool(value),
            Item::Natural(number) if number <= MAX_EXACT.into() => to.serialize_u64(number as u64),
            Item::Negative(number) if number >= -i128::from(MAX_EXACT) => {
                to.serialize_i64(number as i64)
            }
            Item::Natural(number) => to.collect_str(&format_args!("${number}")),
            Item::Negative(number) => to.collect_str(&format_args!("${number}")),
            Item::F32(nan) if nan.is_nan() => float(to, &format!("NaN {:x}", nan.to_bits()), "f32"),
            Item::F64(nan) if nan.is_nan() => float(to, &format!("NaN {:x}", nan.to_bits()), ""),
            Item::F32(number) => float(to, zmij::Buffer::new().format(number), "f32"),
            Item::F64(number) => float(to, zmij::Buffer::new().format(number), ""),
            Item::Text(bytes @ [b'$', ..]) => {
                to.collect_str(&format_args!("${}", checked(text(bytes))?))
            }
            Item::Text(bytes) => to.serialize_str(checked(text(bytes))?),
            Item::Bytes(bytes) => {
                let mut spelled = String::from("$bytes ");
                bytes
                    .iter()
                    .for_each(|byte| _ = write!(spelled, "{byte:02x}"));
                to.serialize_str(&spelled)
            }
            Item::List(_) | Item::Map(_) if depth >= MAX_TEXT_NESTING => {
                special(to, "$flat", Flat(self.0))
            }
            Item::List(items) => Items(items, depth + 1).serialize(to),
            Item::Map(entries) if self.0.0[0] == tag::ORDERED => {
                special(to, "$map", Items(entries, depth + 2))
            }
            Item::Map(entries) => map(entries, depth + 1, to),
        }
    }
}

impl Serialize for Items<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (mut items, mut list) = (self.0, to.serialize_seq(None)?);
        while !items.0.is_empty() {
            list.serialize_element(&AsText(checked(items.value())?, self.1))?;
        }
        list.end()
    }
}

impl Serialize for Flat<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (mut rest, mut outer, mut list) = (self.0, Vec::new(), to.serialize_seq(None)?);
        loop {
            if rest.0.is_empty() {
                let Some((after, bracket)) = outer.pop() else {
                    return list.end();
                };
                list.serialize_element(bracket)?;
                rest = after;
                continue;
            }
            let value = checked(rest.value())?;
            let (content, [open, close]) = match checked({ value }.item())? {
                Item::List(items) => (items, ["$[", "$]"]),
                Item::Map(entries) => (entries, ["${", "$}"]),
                _ => {
                    list.serialize_element(&AsText::new(value))?;
                    continue;
                }
            };
            list.serialize_element(open)?;
            outer.push((core::mem::replace(&mut rest, content), close));
        }
    }
}

/// Reads one value, and adds it to some bytes.
pub(super) struct FromText<'a>(&'a mut Output, Place<'a>);

enum Place<'a> {
    /// It is a value that lies this deep.
    Value(usize),
    /// It is the list of a `$map`, whose items lie this deep.
    Entries(usize),
    /// It is the list of a `$flat`.
    Flat,
    /// It is an item of that, inside these brackets: the tag of each, and where its content starts.
    Token(&'a mut Vec<(u8, usize)>),
}

impl<'a> FromText<'a> {
    pub fn new(output: &'a mut Output) -> Self {
        Self(output, Place::Value(0))
    }
}

impl<'de> DeserializeSeed<'de> for FromText<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

#[cold]
fn misspelled<E: de::Error>(word: &str) -> E {
    E::custom(format_args!("`${word}` is misspelled or out of place"))
}

impl<'de> Visitor<'de> for FromText<'_> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a saved value")
    }

    // A null or a fraction is never written, but is what someone who edits a save would put.
    visit_scalars! { output;
        visit_f64(value: f64) => number(output, value);
    }

    #[inline]
    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        match text.strip_prefix('$') {
            Some(word) if !word.starts_with('$') => {
                let read = match self.1 {
                    Place::Token(open) if word.len() == 1 => bracket(self.0, open, word),
                    _ => scalar(self.0, word),
                };
                return read.ok_or_else(|| misspelled(word));
            }
            unescaped => (self.0).sized(tag::TEXT, unescaped.unwrap_or(text).as_bytes()),
        }
        Ok(())
    }

    /// The buffer behind serde's `flatten` and `untagged` passes for text, whatever format has filled it.
    fn visit_bytes<E: de::Error>(self, tree: &[u8]) -> Result<(), E> {
        match self.1 {
            Place::Value(0) => self.0.0.extend_from_slice(tree),
            _ => return Err(E::invalid_type(de::Unexpected::Bytes(tree), &self)),
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self(output, place) = self;
        let (start, depth) = match place {
            Place::Value(depth) => (Some(output.open(tag::LIST)), deeper(depth)?),
            Place::Entries(depth) => (None, depth),
            Place::Flat => {
                let mut open = Vec::new();
                while (list.next_element_seed(FromText(output, Place::Token(&mut open)))?).is_some()
                {
                }
                return open.pop().map_or(Ok(()), |_| Err(misspelled("flat")));
            }
            Place::Token(_) => return Err(misspelled("flat")),
        };
        while (list.next_element_seed(FromText(output, Place::Value(depth)))?).is_some() {}
        start.into_iter().for_each(|start| output.close(start));
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(output, place) = self;
        let before = output.0.len();
        let mut start = Some(output.open(tag::MAP));
        while let Some(key) = map.next_key_seed(ReadKey(output))? {
            let is_first = start == Some(output.0.len());
            match (key, &place) {
                (Key::Plain, &Place::Value(depth)) if start.is_some() => {
                    map.next_value_seed(FromText(output, Place::Value(deeper(depth)?)))?;
                }
                (Key::Map, &Place::Value(depth)) if is_first => {
                    output.0[before] = tag::ORDERED;
                    map.next_value_seed(FromText(output, Place::Entries(deeper(depth)?)))?;
                }
                (Key::Flat, Place::Value(_)) if is_first => {
                    (start, _) = (None, output.0.truncate(before));
                    map.next_value_seed(FromText(output, Place::Flat))?;
                }
                (Key::Number, _) if is_first => {
                    (start, _) = (None, output.0.truncate(before));
                    let digits: String = map.next_value()?;
                    scalar(output, &digits).ok_or_else(|| misspelled(&digits))?;
                }
                _ => return Err(misspelled("flat")),
            }
        }
        start.into_iter().for_each(|start| output.close(start));
        Ok(())
    }
}

enum Key {
    /// It has been added to the bytes.
    Plain,
    Map,
    Flat,
    /// serde_json gives a number as a map with this key, if any crate turns on its `arbitrary_precision`.
    Number,
}

struct ReadKey<'a>(&'a mut Output);

impl<'de> DeserializeSeed<'de> for ReadKey<'_> {
    type Value = Key;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Key, D::Error> {
        from.deserialize_str(self)
    }
}

impl Visitor<'_> for ReadKey<'_> {
    type Value = Key;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_str<E: de::Error>(self, key: &str) -> Result<Key, E> {
        let key = match key.strip_prefix('$') {
            None => key,
            Some(escaped) if escaped.starts_with('$') => escaped,
            Some("map") => return Ok(Key::Map),
            Some("flat") => return Ok(Key::Flat),
            Some("serde_json::private::Number") => return Ok(Key::Number),
            Some(word) => return Err(misspelled(word)),
        };
        self.0.sized(tag::TEXT, key.as_bytes());
        Ok(Key::Plain)
    }
}

/// A tool that has only doubles may write an integer as one.
#[allow(clippy::float_cmp)] // It must be exact.
fn number(output: &mut Output, value: f64) {
    match value as i64 {
        whole if whole as f64 == value && whole.unsigned_abs() <= MAX_EXACT => {
            output.integer(whole.into())
        }
        _ => output.fixed(tag::F64, &value.to_le_bytes()),
    }
}

fn bracket(output: &mut Output, open: &mut Vec<(u8, usize)>, word: &str) -> Option<()> {
    let tag = if "[]".contains(word) {
        tag::LIST
    } else {
        tag::MAP
    };
    match word {
        "[" | "{" if open.len() < MAX_NESTING => open.push((tag, output.open(tag))),
        "]" | "}" => output.close(open.pop().filter(|(opened, _)| *opened == tag)?.1),
        _ => return scalar(output, word),
    }
    Some(())
}

/// Adds the value that follows a `$`.
fn scalar(output: &mut Output, mut word: &str) -> Option<()> {
    let nan = |word: &str| u64::from_str_radix(word.strip_prefix("NaN ")?, 16).ok();
    while let Some(content) = word.strip_prefix("some ").filter(|it| it.ends_with("none")) {
        output.0.push(tag::SOME);
        word = content;
    }
    if word == "none" {
        output.0.push(tag::NULL);
    } else if let Some(digits) = word.strip_prefix("bytes ") {
        let start = output.open(tag::BYTES);
        for at in (0..digits.len()).step_by(2) {
            (output.0).push(u8::from_str_radix(digits.get(at..at + 2)?, 16).ok()?);
        }
        output.close(start);
    } else if let Some(bits) = nan(word).filter(|&bits| f64::from_bits(bits).is_nan()) {
        // This comes first, since the bits of an `f64` can end in `f32`.
        output.fixed(tag::F64, &bits.to_le_bytes());
    } else if let Some(digits) = word.strip_suffix("f32") {
        let number = match nan(digits) {
            Some(bits) => f32::from_bits(bits.try_into().ok()?),
            None => digits.parse().ok()?,
        };
        output.fixed(tag::F32, &number.to_le_bytes());
    } else if let Ok(number) = word.parse() {
        output.natural(number);
    } else if let Ok(number) = word.parse() {
        output.integer(number);
    } else {
        output.fixed(tag::F64, &word.parse::<f64>().ok()?.to_le_bytes());
    }
    Some(())
}
