//! Writes a machine in the form that `key` describes.

use serde::ser::Error;
pub use serde::ser::SerializeMap;
pub use serde::{Serialize, Serializer};

use super::{Form, Keyed, Names, Stable};
use crate::private::packed::{self, Medium, Packing};
use crate::private::{Cell, Inferred, Level, Need, Slot, Type};

/// `V` is the type of the machine's slots.
pub trait Save<V>: Keyed {
    fn save<M: SerializeMap>(&self, slots: &V, locals: &mut SaveLocals<M>);
}

pub struct SaveLocals<M: SerializeMap> {
    names: Names,
    stable: Option<&'static Stable<'static>>,
    medium: Medium,
    count: usize,
    /// Absent in a first pass that only counts, since some formats need the length of a map first.
    map: Option<Result<M, M::Error>>,
}

impl<M: SerializeMap> SaveLocals<M> {
    pub fn value(&mut self, value: &impl Serialize, form: Form) {
        let label = self.names.next(form);
        self.count += 1;
        let Some(Ok(map)) = &mut self.map else {
            return;
        };
        let key = self.stable.map_or(label, |stable| stable.key(label));
        let is_lossy = || packed::is_lossy(value);
        let written = match self.medium.packing(false, is_lossy) {
            Packing::Plain => map.serialize_entry(key, value),
            #[cfg(feature = "alloc")]
            packing => write_packed(map, &super::key::PackedKey(key, packing), value, packing),
            #[cfg(not(feature = "alloc"))]
            _ => Err(Error::custom(format_args!(
                "`{label}` would not load as it is; saving it as text needs the feature `alloc`"
            ))),
        };
        if let Err(error) = written {
            self.map = Some(Err(error));
        }
    }

    pub fn cell<C: Cell<Stored: Serialize>>(&mut self, cell: &C, form: Form) {
        self.stored(cell.stored().filter(|_| form.counts::<C>()), form, C::NEED);
    }

    /// For the cell of a named enum, whose type does not have its level.
    pub fn cell_at<T, L>(&mut self, _: Type<L>, cell: &Slot<T>, form: Form)
    where
        L: Level<Stored<T>: Serialize>,
    {
        self.stored(cell.value().and_then(L::stored), form, L::NEED);
    }

    /// The same for a plain field.
    pub fn value_at<T, L>(&mut self, _: Type<L>, value: &T, form: Form)
    where
        L: Level<Stored<T>: Serialize>,
    {
        self.stored(L::stored(value), form, L::NEED);
    }

    fn stored(&mut self, value: Option<&impl Serialize>, form: Form, need: Need) {
        // One that may have been moved is written all the same, so that the copy knows whether it was.
        match value.filter(|_| (form, need) != (Form::Held, Need::Freed)) {
            Some(value) => self.value(value, form),
            None => _ = self.names.next(form),
        }
    }
}

#[cfg(feature = "alloc")]
fn write_packed<M: SerializeMap>(
    map: &mut M,
    key: &impl Serialize,
    value: &impl Serialize,
    packing: Packing,
) -> Result<(), M::Error> {
    let mut encoder = packed::Encoder::default();
    encoder.restart(packing);
    encoder.value(value).map_err(Error::custom)?;
    map.serialize_entry(key, &packed::Packed(&encoder))
}

struct Locals<'a, S, V>(&'a S, &'a V);

impl<T: Save<V>, V> Serialize for Locals<'_, T, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (index, medium) = (self.0.index(), Medium::of(&serializer));
        let pass = |map| {
            let mut locals = SaveLocals::<S::SerializeMap> {
                names: Names::of(&T::LAYOUT.states[index]),
                stable: T::KEYS.stable(index),
                medium,
                count: 0,
                map,
            };
            self.0.save(self.1, &mut locals);
            locals
        };
        let count = (medium != Medium::Packed).then(|| pass(None).count);
        let map = serializer.serialize_map(count);
        pass(Some(map)).map.expect("a pass keeps its map")?.end()
    }
}

pub fn save<T: Save<V>, V, S: Serializer>(
    state: &T,
    slots: &V,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let medium = Medium::of(&serializer);
    let mut map = serializer.serialize_map(Some(1))?;
    let (index, locals) = (state.index(), Locals(state, slots));
    let packing = medium.packing(T::KEYS.stable(index).is_some(), || false);
    let key = T::KEYS.key(index, packing);
    match packing {
        _ if medium == Medium::Scan => {}
        #[cfg(feature = "alloc")]
        Packing::Bytes => write_packed(&mut map, &key, &locals, packing)?,
        _ => map.serialize_entry(key, &locals)?,
    }
    map.end()
}

impl<T: Save<V>, V, F, R, L> Serialize for Inferred<T, V, F, R, L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        save(&self.state, &self.slots, serializer)
    }
}
