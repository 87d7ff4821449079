//! Carries a value through a format that would not bring it back as it was.
//!
//! JSON writes `Some(())` and an infinity as `null`, and postcard cannot pass over a value whose type it is
//! not told. Such a value is *packed*: put into bytes of our own that say what they hold. A binary format
//! gets those bytes, and a text format gets them *spelled* as plain lists and maps.
//!
//! | Module | Job |
//! | --- | --- |
//! | `scan` | finds out whether a value is one that formats lose |
//! | `bytes` | the layout of the bytes |
//! | `encode`, `decode` | a value to bytes and back |
//! | `spell` | bytes to lists and maps, and back |
//! | `carry` | either of the two, through the user's format |

#[cfg(feature = "alloc")]
mod bytes;
#[cfg(feature = "alloc")]
mod carry;
#[cfg(feature = "alloc")]
mod decode;
#[cfg(feature = "alloc")]
mod encode;
mod scan;
#[cfg(feature = "alloc")]
mod spell;

use serde::{Deserialize, Serialize, Serializer};

pub(crate) use self::scan::is_lossy;
#[cfg(feature = "alloc")]
pub(crate) use self::{
    bytes::Error,
    carry::{Packed, Unpack},
    decode::Decoder,
    encode::{Encoder, Substitute},
};

/// How a value is written. A reader is told this first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Packing {
    #[default]
    Plain,
    Spelled,
    Bytes,
}

/// What a value is being written to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Text,
    Binary,
    /// The bytes of a value further out, which lose nothing.
    Packed,
    /// The search of a value further out for what a format would lose.
    Scan,
}

impl Medium {
    /// Goes by the type of error, which the wrappers of serde's `flatten` and `tag` pass on.
    #[inline]
    pub(crate) fn of<S: Serializer>(serializer: &S) -> Self {
        #[cfg(feature = "alloc")]
        if typeid::of::<S::Error>() == typeid::of::<Error>() {
            return Self::Packed;
        }
        if typeid::of::<S::Error>() == typeid::of::<scan::Lossy>() {
            Self::Scan
        } else if serializer.is_human_readable() {
            Self::Text
        } else {
            Self::Binary
        }
    }

    /// `meets_edits` is whether later versions of the program are meant to read the value.
    #[inline]
    pub(crate) fn packing(self, meets_edits: bool, is_lossy: impl Fn() -> bool) -> Packing {
        match self {
            Self::Text if is_lossy() => Packing::Spelled,
            Self::Binary if cfg!(feature = "alloc") && (meets_edits || is_lossy()) => {
                Packing::Bytes
            }
            _ => Packing::Plain,
        }
    }
}

/// Writes the field of a `#[serde(transparent)]` type as that would, but so that an `IdMap` sees it.
#[cfg(feature = "tween")]
pub(crate) fn show_id<S: Serializer>(
    id: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match Medium::of(&serializer) {
        // Packing writes a newtype as its content.
        Medium::Packed => serializer.serialize_newtype_struct("Id", id),
        _ => id.serialize(serializer),
    }
}
