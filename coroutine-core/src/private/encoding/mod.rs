//! The one encoding of saves.
//!
//! A value goes into a [`Tree`] and comes out of it by our own rules, whatever format holds the file. That
//! format only carries the tree: a binary one as bytes, and a text one as the little that all of them and
//! their tools have in common.
//!
//! | Module | Job |
//! | --- | --- |
//! | `bytes` | the layout of a tree |
//! | `encode`, `decode` | a value to a tree, and back |
//! | `text` | a tree to a text format, and back |
//! | `checksum` | a hash of what a tree means |
//! | `capture` | a tree from a value that is being read as something else |
//! | `older` | what format 2 wrote for the values that formats lose |

/// Writes the methods of a visitor whose first field is an `Output`: those that are the same for all, and these.
macro_rules! visit_scalars {
    ($output:ident; $($own:tt)*) => {
        visit_scalars! { @each $output;
            visit_unit() => $output.0.push(tag::NULL);
            visit_none() => $output.0.push(tag::NULL);
            visit_bool(value: bool) => $output.boolean(value);
            visit_u64(value: u64) => $output.natural(value.into());
            visit_i64(value: i64) => $output.integer(value.into());
            $($own)*
        }
    };
    (@each $output:ident; $($method:ident($($value:ident: $type:ty)?) => $write:expr;)*) => {$(
        #[inline]
        fn $method<E>(self $(, $value: $type)?) -> Result<(), E> {
            let $output = self.0;
            $write;
            Ok(())
        }
    )*};
}

pub(crate) mod bytes;
mod capture;
#[cfg(feature = "scheduler")]
mod checksum;
mod decode;
mod encode;
mod error;
pub(crate) mod older;
mod text;

use alloc::vec::Vec;
use core::fmt::{self, Formatter};

use serde::de::{DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::bytes::{Input, Output};
pub(crate) use self::capture::with_part;
#[cfg(feature = "scheduler")]
pub(crate) use self::checksum::checksum;
pub(crate) use self::decode::{Decoder, Dialect};
pub(crate) use self::encode::{Encoder, Part, Substitute};
pub(crate) use self::error::Error;

/// How many lists and maps of a save can lie inside each other.
///
/// A struct or a tuple counts as one, and so does a variant with content. A coroutine counts as two.
pub const MAX_NESTING: usize = 256;

/// One value.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    bytes: Vec<u8>,
    dialect: Dialect,
}

impl Tree {
    pub(crate) fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, Error> {
        let mut encoder = Encoder::default();
        encoder.value(value)?;
        Ok(encoder.finish())
    }

    #[cfg(feature = "std")]
    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Self {
        let dialect = Dialect::Text;
        Self { bytes, dialect }
    }

    #[cfg(feature = "std")]
    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub(crate) fn decoder(&self) -> Decoder<'_> {
        Decoder::new(&self.bytes, self.dialect)
    }
}

/// Whether a serializer or a deserializer with this type of error works on a tree. The wrappers of serde's
/// `flatten` and `tag` pass that type on.
#[inline]
pub(crate) fn is_tree<E>() -> bool {
    typeid::of::<E>() == typeid::of::<Error>()
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match to.is_human_readable() {
            true => text::AsText::new(Input(&self.bytes)).serialize(to),
            false => to.serialize_bytes(&self.bytes),
        }
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if !from.is_human_readable() {
            let (Bytes(bytes), dialect) = (Bytes::deserialize(from)?, Dialect::Binary);
            return Ok(Self { bytes, dialect });
        }
        let mut output = Output::default();
        text::FromText::new(&mut output).deserialize(from)?;
        let (bytes, dialect) = (output.0, Dialect::Text);
        Ok(Self { bytes, dialect })
    }
}

/// Bytes that a format is given as such, and not as a list.
pub(crate) struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Any;

        impl<'de> Visitor<'de> for Any {
            type Value = Vec<u8>;

            fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.write_str("the bytes of a saved value")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
                Ok(bytes.to_vec())
            }

            fn visit_byte_buf<E>(self, bytes: Vec<u8>) -> Result<Vec<u8>, E> {
                Ok(bytes)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<u8>, A::Error> {
                Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(list))
            }
        }

        // Some formats lend no more than a small buffer holds, unless they may allocate.
        from.deserialize_byte_buf(Any).map(Self)
    }
}

/// Writes the field of a `#[serde(transparent)]` type as that would, but so that an `IdMap` sees it.
#[cfg(feature = "tween")]
pub(crate) fn show_id<S: Serializer>(id: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    match is_tree::<S::Error>() {
        // A tree has a newtype as its content.
        true => to.serialize_newtype_struct("Id", id),
        false => id.serialize(to),
    }
}
