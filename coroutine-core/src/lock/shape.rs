//! Many saves that differ little, as one value with alternatives.

use alloc::{string::String, vec::Vec};
use std::vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::private::encoding::bytes::{Input, Item, Output, tag};
use crate::private::encoding::{Bytes, Error, MAX_NESTING, Tree};

/// The key of the map that stands for [`Shape::OneOf`].
const ONE_OF: &str = "one of";

/// Its first save takes the first of all alternatives. Each other departs from that in one place.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Its bytes.
    Scalar(Vec<u8>),
    List(Vec<Self>),
    /// Keys and values in turn.
    Map(Vec<Self>),
    /// It is never empty.
    OneOf(Vec<Self>),
}

impl Shape {
    pub fn text(text: &str) -> Self {
        let mut output = Output::default();
        output.sized(tag::TEXT, text.as_bytes());
        Self::Scalar(output.0)
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Scalar(bytes) => match Input(bytes).item() {
                Ok(Item::Text(text)) => str::from_utf8(text).ok(),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::OneOf(all) => all,
            only => std::slice::from_ref(only),
        }
    }

    pub(super) fn parse(bytes: &[u8], nesting: usize) -> Result<Self, Error> {
        let (mut content, make): (_, fn(_) -> _) = match Input(bytes).item()? {
            // Alternatives add levels of their own.
            _ if nesting > 4 * MAX_NESTING => return Err(Error::too_deep()),
            Item::List(items) => (items, Self::List),
            Item::Map(entries) => (entries, Self::Map),
            _ => return Ok(Self::Scalar(bytes.to_vec())),
        };
        let mut parts = Vec::new();
        while !content.0.is_empty() {
            parts.push(Self::parse(content.value()?.0, nesting + 1)?);
        }
        Ok(match make(parts) {
            Self::Map(mut entry) if matches!(&entry[..], [key, Self::List(all)] if key.as_text() == Some(ONE_OF) && !all.is_empty()) => {
                Self::OneOf(entry.swap_remove(1).parts().to_vec())
            }
            other => other,
        })
    }

    pub fn parts(&mut self) -> &mut [Self] {
        match self {
            Self::Scalar(_) => &mut [],
            Self::List(parts) | Self::Map(parts) | Self::OneOf(parts) => parts,
        }
    }

    /// With `is_first`, only its first save.
    fn write(&self, to: &mut Output, is_first: bool) {
        let mut compound = |tag, parts: &[Self]| {
            let start = to.open(tag);
            parts.iter().for_each(|part| part.write(to, is_first));
            to.close(start);
        };
        match self {
            Self::Scalar(bytes) => to.0.extend_from_slice(bytes),
            Self::List(items) => compound(tag::LIST, items),
            Self::Map(entries) => compound(tag::MAP, entries),
            Self::OneOf(all) if is_first => all[0].write(to, true),
            Self::OneOf(all) => compound(tag::MAP, &[Self::text(ONE_OF), Self::List(all.clone())]),
        }
    }

    pub(super) fn bytes(&self, is_first: bool) -> Vec<u8> {
        let mut output = Output::default();
        self.write(&mut output, is_first);
        output.0
    }

    /// How many bytes it takes, and a hash of them.
    pub fn digest(&self) -> (usize, u64) {
        let bytes = self.bytes(false);
        let add = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        (bytes.len(), bytes.iter().fold(0xcbf2_9ce4_8422_2325, add))
    }

    fn begins_with(&self, save: &Self) -> bool {
        match (self, save) {
            (Self::OneOf(all), _) => all[0].begins_with(save),
            (Self::List(own), Self::List(other)) | (Self::Map(own), Self::Map(other)) => {
                own.len() == other.len()
                    && own
                        .iter()
                        .zip(other)
                        .all(|(own, other)| own.begins_with(other))
            }
            _ => self == save,
        }
    }

    /// The one item or value in which the save departs from the first.
    fn departure(&self, save: &Self) -> Option<usize> {
        let (own, other, is_map) = match (self, save) {
            (Self::List(own), Self::List(other)) => (own, other, false),
            (Self::Map(own), Self::Map(other)) => (own, other, true),
            _ => return None,
        };
        let mut departures =
            (0..own.len()).filter(|&at| !other.get(at).is_some_and(|it| own[at].begins_with(it)));
        let first = departures.next().filter(|at| !is_map || at % 2 == 1);
        first.filter(|_| own.len() == other.len() && departures.next().is_none())
    }

    /// Adds a save, and no other.
    pub(super) fn add(&mut self, mut save: Self) {
        if self.alternatives().iter().any(|it| it.begins_with(&save)) {
            return;
        }
        match (self.departure(&save), &mut *self) {
            (Some(at), _) => self.parts()[at].add(std::mem::replace(
                &mut save.parts()[at],
                Self::List(Vec::new()),
            )),
            (_, Self::OneOf(all)) => match all.iter_mut().rfind(|it| it.departure(&save).is_some())
            {
                Some(closest) => closest.add(save),
                None => all.push(save),
            },
            _ => *self = Self::OneOf(vec![self.clone(), save]),
        }
    }

    /// Shows `visit` the bytes of each save.
    pub(super) fn try_for_each(
        &self,
        visit: &mut dyn FnMut(&[u8]) -> Result<(), String>,
    ) -> Result<(), String> {
        let (tag, parts) = match self {
            Self::Scalar(bytes) => return visit(bytes),
            Self::OneOf(all) => return all.iter().try_for_each(|it| it.try_for_each(visit)),
            Self::List(items) => (tag::LIST, items),
            Self::Map(entries) => (tag::MAP, entries),
        };
        visit(&self.bytes(true))?;
        let firsts: Vec<_> = parts.iter().map(|part| part.bytes(true)).collect();
        parts.iter().enumerate().try_for_each(|(at, part)| {
            let (before, after, mut is_first) =
                (firsts[..at].concat(), firsts[at + 1..].concat(), true);
            part.try_for_each(&mut |other| {
                if std::mem::take(&mut is_first) {
                    return Ok(());
                }
                let mut output = Output::default();
                output.sized(tag, &[&before, other, &after].concat());
                visit(&output.0)
            })
        })
    }
}

/// A message has its bytes, and a file has it as a save is written.
impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match crate::private::encoding::is_tree::<S::Error>() {
            true => Bytes(self.bytes(false)).serialize(to),
            false => Tree::from_bytes(self.bytes(false)).serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::parse(&Tree::deserialize(from)?.into_bytes(), 0).map_err(de::Error::custom)
    }
}
