//! A save that does not fit a yield with `#[saved(restart)]` is loaded into the state that evaluates the
//! yield again.
//!
//! The saved child is not read. In its place stands an [`Abandoned`], which ends the scopes that it had open.

use core::marker::PhantomData;

use serde::de::value::{self, U16Deserializer};
use serde::de::{DeserializeOwned, MapAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Form, LoadLocals};
#[cfg(feature = "alloc")]
use crate::private::encoding::{is_tree, with_part};
use crate::private::{Abandoned, Cell, Slot};

#[cfg(feature = "std")]
std::thread_local!(static RESTARTS: core::cell::Cell<u64> = const { core::cell::Cell::new(0) });

/// Loads something, and says whether a machine in it is to restart. That one must not finish its old wait.
#[cfg(feature = "scheduler")]
#[inline]
pub(crate) fn notice_restart<T>(load: impl FnOnce() -> T) -> (T, bool) {
    #[cfg(feature = "std")]
    let count = || RESTARTS.get();
    #[cfg(not(feature = "std"))]
    let count = || 0;
    let before = count();
    (load(), count() != before)
}

/// Reads a value as a `T` if it fits, and else passes over it.
struct Attempt<T>(Option<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Attempt<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[cfg(feature = "std")]
        if super::tracing::is_on() && !is_tree::<D::Error>() {
            return T::deserialize(from).map(|child| Self(Some(child)));
        }
        // Formats 1 and 2 may have given a binary format a value that it cannot pass over.
        #[cfg(feature = "alloc")]
        if is_tree::<D::Error>() || from.is_human_readable() {
            return with_part(from, |part| Ok(Self(part.value().ok())));
        }
        T::deserialize(from).map(|child| Self(Some(child)))
    }
}

pub(super) fn is_key_of_child(key: &str) -> bool {
    let (name, mark) = key.split_once('#').unwrap_or((key, "/"));
    mark.contains('/') && super::shadowed_name(name).unwrap_or(name) == "child"
}

/// Its parent writes how many scopes it stands for, as for any child.
impl<Y> Serialize for Abandoned<Y> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_unit()
    }
}

/// Reads that count.
impl<'de, Y> Deserialize<'de> for Abandoned<Y> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (scopes, yields) = (u16::deserialize(from)?, PhantomData);
        Ok(Self { scopes, yields })
    }
}

impl<'de, M: MapAccess<'de>> LoadLocals<'de, M> {
    /// The visit of the child of a yield that can be restarted.
    pub fn child_or_restart<T: DeserializeOwned>(&mut self, slot: &mut Slot<T>) {
        let mut attempt = Slot::<Attempt<T>>::default();
        if self.is_checking() {
            return self.value(slot, Form::Child);
        }
        self.value(&mut attempt, Form::Child);
        match attempt.value().is_some().then(|| attempt.take().0) {
            Some(Some(child)) => slot.set(child),
            Some(None) => self.restart(),
            None => {}
        }
    }

    /// The visit of the child of the state that a restart goes through. Whatever the save has there is passed over.
    pub fn abandoned<T: DeserializeOwned>(&mut self, slot: &mut Slot<T>) {
        #[cfg(feature = "std")]
        RESTARTS.set(RESTARTS.get().wrapping_add(1));
        if self.is_checking() {
            let child = T::deserialize(U16Deserializer::<value::Error>::new(self.scopes));
            child.into_iter().for_each(|child| slot.set(child));
        }
    }
}
