//! Writes a machine in the form that `key` describes.

pub use serde::ser::SerializeMap;
pub use serde::{Serialize, Serializer};

use super::key::{Key, Keys};
use super::{Form, Keyed, Names};
use crate::private::{Cell, Inferred};

/// `V` is the type of the machine's slots.
pub trait Save<V>: Keyed {
    fn save<M: SerializeMap>(&self, slots: &V, locals: &mut SaveLocals<M>);
}

pub struct SaveLocals<M: SerializeMap> {
    names: Names,
    count: usize,
    /// Absent in a first pass that only counts, since some formats need the length of a map first.
    map: Option<Result<M, M::Error>>,
}

impl<M: SerializeMap> SaveLocals<M> {
    pub fn value(&mut self, value: &impl Serialize, form: Form) {
        let name = self.names.next(form);
        self.count += 1;
        if let Some(Ok(map)) = &mut self.map
            && let Err(error) = map.serialize_entry(name, value)
        {
            self.map = Some(Err(error));
        }
    }

    pub fn cell<C: Cell<Value: Serialize>>(&mut self, cell: &C, form: Form) {
        match cell.value().filter(|_| form.counts::<C>()) {
            Some(value) => self.value(value, form),
            None => _ = self.names.next(form),
        }
    }
}

struct Locals<'a, S, V>(&'a S, &'a V);

impl<T: Save<V>, V> Serialize for Locals<'_, T, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pass = |map| {
            let names = Names::of(&T::LAYOUT.states[self.0.index()]);
            let mut locals = SaveLocals::<S::SerializeMap> {
                names,
                count: 0,
                map,
            };
            self.0.save(self.1, &mut locals);
            locals
        };
        let map = serializer.serialize_map(Some(pass(None).count));
        pass(Some(map)).map.expect("a pass keeps its map")?.end()
    }
}

pub fn save<T: Save<V>, V, S: Serializer>(
    state: &T,
    slots: &V,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(1))?;
    map.serialize_entry(&Key(Keys::of::<T>(), state.index()), &Locals(state, slots))?;
    map.end()
}

impl<T: Save<V>, V, F, R, L> Serialize for Inferred<T, V, F, R, L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        save(&self.state, &self.slots, serializer)
    }
}
