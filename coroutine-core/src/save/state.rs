//! Writes and reads the state of one instruction or value, whose type only the registry knows.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::older;
use super::registry::downcast;
use crate::private::encoding::{Decoder, Encoder, Error};

pub(super) type Writer = fn(&dyn Any, &mut Encoder<'_>) -> Result<(), Error>;

pub(super) fn write<I: Any + Serialize>(
    state: &dyn Any,
    to: &mut Encoder<'_>,
) -> Result<(), Error> {
    to.value(downcast::<I>(state))
}

pub(super) enum Source<'a, 'de> {
    Tree(Decoder<'a>),
    Older(older::Plain<'a, 'de>),
}

/// Gives the instruction or value, or why its state is refused.
type Read<R> = dyn Fn(Source<'_, '_>) -> Result<R, String>;

pub(super) struct Reader<R>(pub(super) Box<Read<R>>);

impl<R> Reader<R> {
    pub(super) fn new<T: DeserializeOwned>(convert: impl Fn(T) -> R + 'static) -> Self {
        Self(Box::new(move |source| {
            Ok(convert(match source {
                Source::Tree(state) => state.value().map_err(|error| error.to_string())?,
                Source::Older(state) => older::read_plain(state)?,
            }))
        }))
    }

    pub(super) fn read(&self, state: Decoder<'_>) -> Result<R, String> {
        (self.0)(Source::Tree(state))
    }
}
