//! Takes a value out of any deserializer without knowing its type, so that it can be tried as several.
//!
//! From a tree that costs nothing, since the value's bytes are lent. From another format it is copied.

use core::fmt::{self, Formatter};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::bytes::{Output, tag};
use super::decode::UNREAD;
use super::older::Packing;
use super::text::deeper;
use super::{Decoder, Dialect, Error, is_tree};

/// Hands the next value to `read`, which can look at it as often as it likes, and may fail without harm
/// to the rest of the input.
///
/// What is not in a tree is of an older format, and must be in one that says what it holds.
pub(crate) fn with_part<'de, D: Deserializer<'de>, T>(
    from: D,
    read: impl FnOnce(Decoder<'_>) -> Result<T, Error>,
) -> Result<T, D::Error> {
    let read = match is_tree::<D::Error>() {
        true => from.deserialize_newtype_struct(UNREAD, Unread(read))?,
        false => read(Packing::Plain.deserialize(from)?.decoder()),
    };
    read.map_err(de::Error::custom)
}

struct Unread<F>(F);

impl<'de, T, F: FnOnce(Decoder<'_>) -> T> Visitor<'de> for Unread<F> {
    type Value = T;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a saved value")
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let entry = map.next_entry()?;
        let (context, bytes) = entry.ok_or_else(|| de::Error::custom(Error::damaged()))?;
        Ok((self.0)(Decoder::in_context(bytes, context)))
    }

    /// serde has taken the value out of the tree already, for a `flatten` or an `untagged`.
    fn visit_newtype_struct<D: Deserializer<'de>>(self, buffer: D) -> Result<T, D::Error> {
        let mut output = Output::default();
        Capture(&mut output, 0, PlainMaps).deserialize(buffer)?;
        Ok((self.0)(Decoder::new(&output.0, Dialect::Text)))
    }
}

/// Reads one value that lies this deep, and adds it to these bytes as it comes.
pub(super) struct Capture<'a, M>(pub &'a mut Output, pub usize, pub M);

/// How a [`Capture`] reads a map, which is all that the plain and the escaped form of a value differ in.
pub(super) trait Maps: Copy {
    fn read<'de, A: MapAccess<'de>>(to: Capture<'_, Self>, map: A) -> Result<(), A::Error>;
}

#[derive(Clone, Copy)]
pub(super) struct PlainMaps;

impl Maps for PlainMaps {
    fn read<'de, A: MapAccess<'de>>(mut to: Capture<'_, Self>, mut map: A) -> Result<(), A::Error> {
        let start = to.0.open(tag::MAP);
        while map.next_key_seed(to.inner()?)?.is_some() {
            map.next_value_seed(to.inner()?)?;
        }
        to.0.close(start);
        Ok(())
    }
}

impl<M: Maps> Capture<'_, M> {
    /// Reads a part of the value.
    pub fn inner<E: de::Error>(&mut self) -> Result<Capture<'_, M>, E> {
        Ok(Capture(self.0, deeper(self.1)?, self.2))
    }
}

impl<'de, M: Maps> DeserializeSeed<'de> for Capture<'_, M> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de, M: Maps> Visitor<'de> for Capture<'_, M> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_scalars! { output;
        visit_u128(value: u128) => output.natural(value);
        visit_i128(value: i128) => output.integer(value);
        visit_f32(value: f32) => output.fixed(tag::F32, &value.to_le_bytes());
        visit_f64(value: f64) => output.fixed(tag::F64, &value.to_le_bytes());
        visit_str(value: &str) => output.sized(tag::TEXT, value.as_bytes());
        visit_bytes(value: &[u8]) => output.sized(tag::BYTES, value);
    }

    fn visit_some<D: Deserializer<'de>>(mut self, content: D) -> Result<(), D::Error> {
        let start = self.0.0.len();
        self.inner()?.deserialize(content)?;
        self.0.wrap_in_some(start);
        Ok(())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(mut self, content: D) -> Result<(), D::Error> {
        self.inner()?.deserialize(content)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        let start = self.0.open(tag::LIST);
        while list.next_element_seed(self.inner()?)?.is_some() {}
        self.0.close(start);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        M::read(self, map)
    }
}
