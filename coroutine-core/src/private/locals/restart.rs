//! A save that does not fit a yield with `#[saved(restart)]` is loaded into the state that evaluates the
//! yield again.
//!
//! The saved child is not read. In its place stands an [`Abandoned`], which ends the scopes that it had open.

use core::marker::PhantomData;

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, IgnoredAny, MapAccess};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Form, LoadLocals};
#[cfg(feature = "alloc")]
use crate::private::encoding::{Decoder, is_tree, with_part};
use crate::private::{Abandoned, Cell, Slot};

/// The key under which an [`Abandoned`] is saved, which no child has.
const SCOPES: &str = "abandoned scopes";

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

/// Reads a value as a `T`, or else as what is left of a child.
struct Attempt<T>(Result<T, u32>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Attempt<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[cfg(feature = "std")]
        if super::tracing::is_on() && !is_tree::<D::Error>() {
            return T::deserialize(from).map(|child| Self(Ok(child)));
        }
        // Formats 1 and 2 may have given a binary format a value that it cannot pass over.
        #[cfg(feature = "alloc")]
        if is_tree::<D::Error>() || from.is_human_readable() {
            return with_part(from, |part| {
                Ok(Self(part.value().map_err(|_| scopes_in(part))))
            });
        }
        T::deserialize(from).map(|child| Self(Ok(child)))
    }
}

/// How many scopes were open in a saved child: one for each machine that runs inside another there, and one
/// for the innermost instruction unless that is a wait or a combinator.
#[cfg(feature = "alloc")]
fn scopes_in(mut child: Decoder<'_>) -> u32 {
    let mut machines = 0_u32;
    loop {
        match child.entries().next() {
            Some((SCOPES, count)) => {
                return machines.saturating_add(count.value::<u16>().map_or(0, u32::from));
            }
            Some((state, locals)) if state.contains("::") => {
                machines += 1;
                match locals.entries().find(|(key, _)| is_key_of_child(key)) {
                    Some((_, inner)) => child = inner,
                    None => return machines,
                }
            }
            _ => return machines + u32::from(!is_wait(child) && !is_combinator(child)),
        }
    }
}

/// The child's type is gone, so only its saved form can tell. That of the next value of an inbox is a
/// number, and that of a signal has two fields.
#[cfg(feature = "alloc")]
fn is_wait(child: Decoder<'_>) -> bool {
    child.value::<Option<crate::Wait>>().is_ok()
        || child.value::<u64>().is_ok()
        || child.entries().map(|(key, _)| key).eq(["aim", "inbox"])
}

/// A combinator is a list or a struct of branches, of which one is still running.
#[cfg(feature = "alloc")]
fn is_combinator(child: Decoder<'_>) -> bool {
    let is_running = |branch: Decoder<'_>| {
        let mut fields = branch
            .entries()
            .filter(|(variant, _)| *variant == "Running")
            .flat_map(|(_, it)| it.entries());
        fields.any(|(key, _)| key == "due")
    };
    child
        .items()
        .chain(child.entries().map(|(_, field)| field))
        .any(is_running)
}

pub(super) fn is_key_of_child(key: &str) -> bool {
    let (name, mark) = key.split_once('#').unwrap_or((key, "/"));
    mark.contains('/') && super::shadowed_name(name).unwrap_or(name) == "child"
}

impl<Y> Serialize for Abandoned<Y> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(1))?;
        map.serialize_entry(SCOPES, &self.scopes)?;
        map.end()
    }
}

/// Takes any child.
impl<'de, Y> Deserialize<'de> for Abandoned<Y> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[cfg(feature = "alloc")]
        let scopes = with_part(from, |part| Ok(scopes_in(part)))?;
        #[cfg(not(feature = "alloc"))]
        let scopes = IgnoredAny::deserialize(from).map(|_| 0)?;
        let yields = PhantomData;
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
            Some(Ok(child)) => slot.set(child),
            Some(Err(scopes)) => self.restart(scopes),
            None => {}
        }
    }

    /// The visit of the child of the state that a restart goes through.
    pub fn abandoned<T: DeserializeOwned>(&mut self, slot: &mut Slot<T>) {
        #[cfg(feature = "std")]
        RESTARTS.set(RESTARTS.get().wrapping_add(1));
        if self.is_checking() && slot.value().is_none() {
            let entry = core::iter::once((SCOPES, self.abandoned));
            let child = T::deserialize(MapDeserializer::<_, serde::de::value::Error>::new(entry));
            child.into_iter().for_each(|child| slot.set(child));
        }
        self.value(slot, Form::Child);
    }

    /// Passes over a child that a yield which can be restarted has no place for.
    pub(super) fn abandon_child(&mut self) -> Result<(), M::Error> {
        let child: Abandoned<IgnoredAny> = self.next_value()?;
        self.restart(child.scopes);
        Ok(())
    }
}
