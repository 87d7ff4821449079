//! Writes a machine in the form that `key` describes.

#[cfg(feature = "alloc")]
use serde::ser::Error;
pub use serde::ser::SerializeMap;
pub use serde::{Serialize, Serializer};

use super::holes::WithHoles;
use super::key::SCOPES;
use super::{Form, Keyed, Names, Stable};
#[cfg(feature = "alloc")]
use crate::private::encoding::{Tree, is_tree};
use crate::private::{Cell, Code, CountsScopes, Inferred, Need, SavePolicy, Slot, Type};

/// `V` is the type of the machine's slots.
pub trait Save<V>: Keyed {
    fn save<M: SerializeMap>(&self, slots: &V, locals: &mut SaveLocals<M>);
}

pub struct SaveLocals<M: SerializeMap> {
    names: Names,
    stable: &'static Stable,
    count: usize,
    /// Absent in a pass that only counts.
    map: Option<Result<M, M::Error>>,
}

impl<M: SerializeMap> SaveLocals<M> {
    pub fn value(&mut self, value: &impl Serialize, form: Form) {
        let label = self.names.next(form);
        self.count += 1;
        let Some(Ok(map)) = &mut self.map else {
            return;
        };
        let stable = self.stable;
        #[cfg(not(feature = "alloc"))]
        let value = &super::unbuffered::Checked(label, value);
        let written = match stable.holes {
            "" => map.serialize_entry(stable.key(label), value),
            _ => map.serialize_entry(
                &WithHoles {
                    stable,
                    label,
                    value,
                },
                value,
            ),
        };
        if let Err(error) = written {
            self.map = Some(Err(error));
        }
    }

    pub fn cell<C: Cell<Stored: Serialize>>(&mut self, cell: &C, form: Form) {
        self.stored(cell.stored().filter(|_| form.counts::<C>()), form, C::NEED);
    }

    /// For the cell of a named enum, whose type does not have its policy.
    pub fn cell_at<T, L>(&mut self, _: Type<L>, cell: &Slot<T>, form: Form)
    where
        L: SavePolicy<Stored<T>: Serialize>,
    {
        self.stored(cell.value().and_then(L::stored), form, L::NEED);
    }

    /// The same for a plain field.
    pub fn value_at<T, L>(&mut self, _: Type<L>, value: &T, form: Form)
    where
        L: SavePolicy<Stored<T>: Serialize>,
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

struct Locals<'a, S, V> {
    state: &'a S,
    slots: &'a V,
    scopes: i32,
}

impl<T: Save<V>, V> Serialize for Locals<'_, T, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let index = self.state.index();
        let pass = |map| {
            let mut locals = SaveLocals::<S::SerializeMap> {
                names: Names::of(&T::LAYOUT.states[index]),
                stable: T::KEYS.stable(index),
                count: 0,
                map,
            };
            self.state.save(self.slots, &mut locals);
            locals
        };
        // Some formats need the length of a map first, and a tree does not.
        let has_scopes = self.scopes > 0;
        let count =
            cfg!(not(feature = "alloc")).then(|| pass(None).count + usize::from(has_scopes));
        let map = serializer.serialize_map(count);
        let mut map = pass(Some(map)).map.expect("a pass keeps its map")?;
        if has_scopes {
            map.serialize_entry(SCOPES, &self.scopes)?;
        }
        map.end()
    }
}

pub fn save<T: Save<V>, V, S: Serializer>(
    state: &T,
    slots: &V,
    scopes: i32,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let key = T::KEYS.states[state.index()];
    let locals = Locals {
        state,
        slots,
        scopes,
    };
    let mut map = serializer.serialize_map(Some(1))?;
    #[cfg(feature = "alloc")]
    if is_tree::<S::Error>() {
        map.serialize_entry(key, &locals)?;
    } else {
        let name = T::LAYOUT.name;
        let failed = |error| Error::custom(format_args!("cannot save coroutine `{name}`: {error}"));
        let tree = Tree::of(&locals).map_err(failed)?;
        map.serialize_entry(&[key, super::key::VERSION].concat(), &tree)?;
    }
    #[cfg(not(feature = "alloc"))]
    if !super::unbuffered::is_scan::<S::Error>() {
        map.serialize_entry(key, &locals)?;
    }
    map.end()
}

impl<T: Save<V>, V, F, N: CountsScopes<T>, E, D, X, R, L> Serialize
    for Inferred<T, V, Code<F, N, E, D, X>, R, L>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        save(
            &self.state,
            &self.slots,
            N::open_in(&self.state),
            serializer,
        )
    }
}
