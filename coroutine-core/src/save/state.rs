//! Writes and reads the state of one instruction or value, whose type only the registry knows.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::any::Any;

use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer};
use serde::{Serialize, Serializer};

use super::reason;
use super::registry::downcast;
use crate::private::packed::{self, Decoder, Encoder, Medium, Packed, Packing, Unpack};

#[derive(Clone, Copy)]
pub(super) struct Writer {
    plain: fn(&dyn Any) -> &dyn erased_serde::Serialize,
    is_lossy: fn(&dyn Any) -> bool,
    pub(super) pack: fn(&dyn Any, &mut Encoder<'_>) -> Result<(), packed::Error>,
}

/// A state that is ready to be written.
pub(super) enum State<'a> {
    Plain(&'a dyn erased_serde::Serialize),
    Packed(Packed<'a>),
}

impl Writer {
    pub(super) fn of<I: Any + Serialize>() -> Self {
        Self {
            plain: |instruction| downcast::<I>(instruction),
            is_lossy: |instruction| packed::is_lossy(downcast::<I>(instruction)),
            pack: |instruction, encoder| encoder.value(downcast::<I>(instruction)),
        }
    }

    /// In a binary format all of the state is packed, so that a migration can read it as any type that fits.
    pub(super) fn prepare<'a>(
        &self,
        instruction: &'a dyn Any,
        medium: Medium,
        encoder: &'a mut Encoder<'static>,
    ) -> Result<(Packing, State<'a>), packed::Error> {
        let packing = medium.packing(true, || (self.is_lossy)(instruction));
        if packing == Packing::Plain {
            return Ok((packing, State::Plain((self.plain)(instruction))));
        }
        encoder.restart(packing);
        (self.pack)(instruction, encoder)?;
        Ok((packing, State::Packed(Packed(encoder))))
    }
}

impl Serialize for State<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(state) => state.serialize(serializer),
            Self::Packed(state) => state.serialize(serializer),
        }
    }
}

enum Source<'a, 'de> {
    Plain(&'a mut dyn erased_serde::Deserializer<'de>),
    Packed(Decoder<'a>),
}

/// The instruction or value, or why its state is refused.
type Read<R> = Result<R, String>;

type ReadFrom<R> = dyn Fn(Source<'_, '_>) -> Read<R>;

pub(super) struct Reader<R>(Box<ReadFrom<R>>);

impl<R> Reader<R> {
    pub(super) fn new<T: DeserializeOwned>(convert: impl Fn(T) -> R + 'static) -> Self {
        Self(Box::new(move |source| {
            Ok(convert(match source {
                Source::Plain(state) => reason::read(state)?,
                Source::Packed(state) => state.value().map_err(|error| error.to_string())?,
            }))
        }))
    }

    pub(super) fn unpack(&self, state: Decoder<'_>) -> Read<R> {
        (self.0)(Source::Packed(state))
    }

    pub(super) fn read<'de>(&self, packing: Packing, state: impl Deserializer<'de>) -> Read<R> {
        if packing == Packing::Plain {
            let mut state = <dyn erased_serde::Deserializer<'_>>::erase(state);
            return (self.0)(Source::Plain(&mut state));
        }
        let read = Unpack(packing, |state: Decoder<'_>| self.unpack(state)).deserialize(state);
        read.map_err(|error| error.to_string())?
    }
}
