//! Reads a machine in the form that `key` describes, as far as its state.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

use super::key::{Keys, Match, Reason, VERSION};
use super::older::{Nesting, Suffix};
use super::{Defaults, Load, LoadLocals};
#[cfg(feature = "alloc")]
use crate::private::encoding::{Tree, is_tree, with_part};

/// Reads a string without allocating, and hands it to a function.
pub(super) struct Text<F>(pub F);

impl<'de, T, F: FnOnce(&str) -> Result<T, Reason>> DeserializeSeed<'de> for Text<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, Reason>> Visitor<'_> for Text<F> {
    type Value = T;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a state or of a local")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        (self.0)(text).map_err(|Reason(reason)| E::custom(format_args!("`{text}` {reason}")))
    }
}

/// Reads the outer map if it has no state yet, and else the locals of that state.
struct Reader<'a, T, V> {
    state: Option<Match>,
    is_older: bool,
    slots: &'a mut V,
    defaults: Defaults<'a>,
    machine: PhantomData<T>,
}

impl<'de, T: Load<V>, V> DeserializeSeed<'de> for Reader<'_, T, V> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, T: Load<V>, V> Visitor<'de> for Reader<'_, T, V> {
    type Value = T;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(if self.state.is_some() {
            "a map of locals"
        } else {
            "a map from a state to its locals"
        })
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<T, M::Error> {
        match self.state {
            Some(state) => self.locals(state, map),
            None => self.machine(map),
        }
    }
}

impl<T: Load<V>, V> Reader<'_, T, V> {
    fn machine<'de, M: MapAccess<'de>>(mut self, mut map: M) -> Result<T, M::Error> {
        let (state, suffix) = read_state(&mut map, T::KEYS, self.is_older)?;
        (self.state, self.is_older) = (Some(state), self.is_older && suffix.is_some());
        let loaded = match suffix {
            Some(suffix) => suffix.next_value(&mut map, self)?,
            #[cfg(feature = "alloc")]
            None => {
                let tree: Tree = map.next_value()?;
                tree.decoder().seeded(self).map_err(Error::custom)?
            }
            #[cfg(not(feature = "alloc"))]
            None => return Err(Error::custom(super::unbuffered::NEEDS_ALLOC)),
        };
        map.next_key_seed(Text(second_state)).map(|_| loaded)
    }

    fn locals<'de, M: MapAccess<'de>>(self, found: Match, map: M) -> Result<T, M::Error> {
        let mut locals = LoadLocals::new(map, T::KEYS, found, self.is_older);
        let loaded = T::load(self.slots, &mut locals, self.defaults);
        locals.finish()?;
        Ok(if found.state == T::DONE {
            T::ended(true)
        } else {
            loaded
        })
    }
}

/// There is no suffix if the locals are a tree of their own.
fn read_state<'de, M: MapAccess<'de>>(
    map: &mut M,
    keys: &Keys,
    is_older: bool,
) -> Result<(Match, Option<Suffix>), M::Error> {
    let state = map.next_key_seed(Text(|key: &str| match key.strip_suffix(VERSION) {
        Some(key) => Ok((keys.find(key, false)?, None)),
        None => {
            let (key, suffix) = Suffix::split(key);
            Ok((keys.find(key, is_older)?, Some(suffix)))
        }
    }))?;
    state.ok_or_else(|| Error::custom("the save has no state"))
}

fn second_state(_: &str) -> Result<(), Reason> {
    Err(Reason("is a second state"))
}

/// `slots` must be empty.
pub fn load<'de, T: Load<V>, V, D: Deserializer<'de>>(
    slots: &mut V,
    defaults: Defaults<'_>,
    deserializer: D,
) -> Result<T, D::Error> {
    let failed = |error| {
        Error::custom(format_args!(
            "cannot load coroutine `{}`: {error}",
            T::LAYOUT.name
        ))
    };
    #[cfg_attr(not(feature = "alloc"), expect(unused_mut))]
    let mut reader = Reader {
        state: None,
        is_older: true,
        slots,
        defaults,
        machine: PhantomData,
    };
    #[cfg(feature = "alloc")]
    if is_tree::<D::Error>() {
        let loaded = with_part(deserializer, |part| {
            reader.is_older = part.is_older();
            part.seeded(reader)
        });
        return loaded.map_err(failed);
    }
    #[cfg(feature = "std")]
    if super::tracing::is_on() {
        super::tracing::announce(T::KEYS);
        reader.is_older = false;
    }
    let _nesting = Nesting::enter()?;
    reader.deserialize(deserializer).map_err(failed)
}
