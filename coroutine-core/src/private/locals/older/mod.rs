//! All that a machine's loader knows of save formats 1 and 2. Nothing here may change.
//!
//! They gave a format each local as its own type, unless the key ends in `$` or `*`. They have other keys
//! for values that had no name, wrappers round some operands, and a whole local where a method is about to
//! consume one of its fields.

mod renamed;
mod whole;

use serde::Deserialize;
use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess};

pub(super) use self::renamed::Renamed;
use super::{Form, LoadLocals};
use crate::private::{Cell, Skipped};

/// The end of a key, if that says how its value is packed.
#[derive(Clone, Copy, Default)]
pub(super) struct Suffix(Option<char>);

impl Suffix {
    pub fn split(key: &str) -> (&str, Self) {
        match key.strip_suffix(['$', '*']) {
            Some(bare) => (bare, Self(key.chars().next_back())),
            None => (key, Self(None)),
        }
    }

    #[inline]
    pub fn next_value<'de, M: MapAccess<'de>, S, T>(
        self,
        map: &mut M,
        seed: S,
    ) -> Result<T, M::Error>
    where
        S: for<'any> DeserializeSeed<'any, Value = T>,
    {
        match self.0 {
            None => map.next_value_seed(seed),
            #[cfg(feature = "alloc")]
            Some(suffix) => {
                use crate::private::encoding::older::Packing::{Bytes, Spelled};
                let tree = map.next_value_seed(if suffix == '$' { Spelled } else { Bytes })?;
                tree.decoder().seeded(seed).map_err(Error::custom)
            }
            #[cfg(not(feature = "alloc"))]
            Some(_) => Err(Error::custom(super::unbuffered::NEEDS_ALLOC)),
        }
    }
}

/// Counts the machines that are being read inside each other, straight from a format that may have no limit.
pub(super) struct Nesting(());

#[cfg(feature = "std")]
std::thread_local!(static MACHINES: core::cell::Cell<usize> = const { core::cell::Cell::new(0) });

impl Nesting {
    pub fn enter<E: Error>() -> Result<Self, E> {
        #[cfg(feature = "std")]
        match MACHINES.get() {
            open if open < crate::MAX_NESTING / 2 => MACHINES.set(open + 1),
            _ => return Err(E::custom(crate::private::encoding::Error::too_deep())),
        }
        Ok(Self(()))
    }
}

#[cfg(feature = "std")]
impl Drop for Nesting {
    fn drop(&mut self) {
        MACHINES.set(MACHINES.get() - 1);
    }
}

/// The value that a `Copy` operand had before the yield.
#[derive(Deserialize)]
struct Before<T>(T);

/// Stands for any other operand, which was borrowed after the yield.
#[derive(Deserialize)]
struct After;

impl<'de, M: MapAccess<'de>> LoadLocals<'de, M> {
    /// Goes before the visit of an operand that they have in a wrapper.
    pub fn wrapped<C: Cell<Stored: DeserializeOwned>>(&mut self, cell: &mut C, form: Form) {
        match self.renamed_next(form) {
            Some(name) if C::HAS_ROOM => self.read(name, cell, |Before(value)| value),
            Some(name) => self.read(name, &mut Skipped, |After| ()),
            None => {}
        }
    }

    /// The same for one that they have as the second of a pair.
    pub fn paired<C: Cell<Stored: DeserializeOwned>>(&mut self, cell: &mut C, form: Form) {
        if let Some(name) = self.renamed_next(form)
            && form.counts::<C>()
            && cell.value().is_none()
        {
            self.read(name, cell, |((), value)| value);
        }
    }
}
