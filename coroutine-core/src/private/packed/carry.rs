//! Writes a packed value to the user's format, and reads it from there.

use core::fmt::{self, Formatter};

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use super::bytes::{Input, Output};
use super::spell::{Spelled, Unspell};
use super::{Decoder, Encoder, Packing};

/// What an encoder holds: spelled if it was for a text format, and else as bytes.
pub(crate) struct Packed<'a>(pub &'a Encoder<'static>);

impl Serialize for Packed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = &self.0.output.0;
        match self.0.is_text {
            true => Spelled(Input(bytes)).serialize(serializer),
            false => serializer.serialize_bytes(bytes),
        }
    }
}

/// Reads a value that is not plain, and hands it to a function.
pub(crate) struct Unpack<F>(pub Packing, pub F);

impl<'de, T, F: FnOnce(Decoder<'_>) -> T> DeserializeSeed<'de> for Unpack<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        if self.0 == Packing::Bytes {
            // Some formats lend no more than a small buffer holds, unless they may allocate.
            return from.deserialize_byte_buf(self);
        }
        let mut output = Output::default();
        Unspell(&mut output).deserialize(from)?;
        Ok((self.1)(Decoder::new(&output.0, true)))
    }
}

impl<'de, T, F: FnOnce(Decoder<'_>) -> T> Visitor<'de> for Unpack<F> {
    type Value = T;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a packed value")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<T, E> {
        Ok((self.1)(Decoder::new(bytes, false)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        let list = de::value::SeqAccessDeserializer::new(list);
        self.visit_bytes(&alloc::vec::Vec::deserialize(list)?)
    }
}
