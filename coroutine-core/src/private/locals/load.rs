//! Reads a machine in the form that `key` describes.

use core::any::Any;
use core::fmt::{self, Formatter};
use core::marker::PhantomData;

pub use serde::de::{DeserializeOwned, MapAccess};
use serde::de::{DeserializeSeed, Error, IgnoredAny, Visitor};
pub use serde::{Deserialize, Deserializer};

use super::key::{Keys, Reason};
use super::{Form, Keyed, Names};
use crate::inspect::State;
use crate::private::{Cell, Inferred, Slot};

/// `V` is the type of the machine's slots.
pub trait Load<V>: Keyed {
    /// The result means nothing if `locals` has met an error.
    fn load<'de, M: MapAccess<'de>>(slots: &mut V, locals: &mut LoadLocals<'de, M>) -> Self;
}

/// Reads a string without allocating, and hands it to a function.
struct Text<F>(F);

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

/// Generated code hands over the places for a state's locals several times: once for each local in the
/// save, and once more to see that none is missing.
pub struct LoadLocals<'de, M: MapAccess<'de>> {
    map: M,
    index: usize,
    state: &'static State,
    names: Names,
    pass: Pass,
    error: Option<M::Error>,
    input: PhantomData<&'de ()>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    None,
    /// The value of this local comes next.
    Reads(&'static str),
    /// That of a temporary which the state no longer has.
    ReadsTemporary,
    Checks,
}

impl<'de, M: MapAccess<'de>> LoadLocals<'de, M> {
    /// The position of the state, as long as there is another pass.
    pub fn next_pass(&mut self) -> Option<usize> {
        if self.error.is_some() || self.pass == Pass::Checks {
            return None;
        }
        self.names = Names::of(self.state);
        let skipped = if self.pass == Pass::ReadsTemporary {
            self.skip()
        } else {
            Ok(())
        };
        self.pass = skipped
            .and_then(|()| self.read_name())
            .map_err(|error| self.error = Some(error))
            .ok()?;
        Some(self.index)
    }

    /// The position of the state, or after an error that of none.
    pub fn loaded_state(&self) -> usize {
        if self.error.is_some() {
            usize::MAX
        } else {
            self.index
        }
    }

    /// A local that the body no longer saves is passed over.
    fn read_name(&mut self) -> Result<Pass, M::Error> {
        let State {
            locals,
            held,
            child,
            ..
        } = self.state;
        let find = |name: &str| {
            let known = locals
                .iter()
                .chain(*held)
                .chain(child)
                .find(|known| **known == name);
            Ok(known
                .map(|known| Pass::Reads(known))
                .or_else(|| is_temporary(name).then_some(Pass::ReadsTemporary)))
        };
        loop {
            match self.map.next_key_seed(Text(find))? {
                Some(Some(pass)) => return Ok(pass),
                Some(None) => self.skip()?,
                None => return Ok(Pass::Checks),
            }
        }
    }

    fn skip(&mut self) -> Result<(), M::Error> {
        let failed = |error| {
            Error::custom(format_args!(
                "cannot pass over a local that it no longer has: {error}"
            ))
        };
        self.map
            .next_value::<IgnoredAny>()
            .map(drop)
            .map_err(failed)
    }

    pub fn value<T: Deserialize<'de>>(&mut self, slot: &mut Slot<T>, form: Form) {
        self.cell(slot, form);
    }

    pub fn cell<C: Cell<Value: Deserialize<'de>>>(&mut self, cell: &mut C, form: Form) {
        let (name, counts) = (self.names.next(form), form.counts::<C>());
        let (alias, is_required) = match form {
            Form::Receiver { early, is_late } => (Some(early).filter(|_| is_late), is_late),
            _ => (None, !matches!(form, Form::Flag | Form::FormerTemporary)),
        };
        let result = match self.pass {
            Pass::Reads(next) if alias == Some(next) => {
                self.pass = Pass::None;
                self.read(cell, name)
            }
            Pass::ReadsTemporary
                if matches!(
                    form,
                    Form::FormerTemporary | Form::Receiver { early: "", .. }
                ) && counts
                    && cell.value().is_none() =>
            {
                self.pass = Pass::None;
                self.read(cell, name)
            }
            Pass::Reads(next) if next == name && counts => self.read(cell, name),
            Pass::Reads(next) if next == name && is_temporary(name) => {
                self.pass = Pass::ReadsTemporary;
                return;
            }
            Pass::Reads(next) if next == name => self.skip(),
            Pass::Checks if counts && is_required && cell.value().is_none() => Err(Error::custom(
                format_args!("the save has no value for `{name}`"),
            )),
            _ => return,
        };
        self.error = self.error.take().or(result.err());
    }

    fn read<C: Cell<Value: Deserialize<'de>>>(
        &mut self,
        cell: &mut C,
        name: &str,
    ) -> Result<(), M::Error> {
        let value = self
            .map
            .next_value()
            .map_err(|error| Error::custom(format_args!("in `{name}`: {error}")))?;
        if cell.value().is_some() {
            return Err(Error::custom(format_args!("`{name}` is given twice")));
        }
        cell.set(value);
        Ok(())
    }
}

fn is_temporary(name: &str) -> bool {
    name.starts_with("temp")
}

/// Reads the outer map if it has no state yet, and else the locals of that state.
struct Reader<'a, T, V>(Option<usize>, &'a mut V, PhantomData<T>);

impl<'de, T: Load<V>, V> DeserializeSeed<'de> for Reader<'_, T, V> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, T: Load<V>, V> Visitor<'de> for Reader<'_, T, V> {
    type Value = T;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() {
            "a map of locals"
        } else {
            "a map from a state to its locals"
        })
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<T, M::Error> {
        let Some(index) = self.0 else {
            let index = read_state(&mut map, Keys::of::<T>())?;
            let loaded = map.next_value_seed(Self(Some(index), self.1, PhantomData))?;
            let extra = map.next_key_seed(Text(second_state));
            return extra.map(|_| loaded);
        };
        let state = &T::LAYOUT.states[index];
        let names = Names::of(state);
        let mut locals = LoadLocals {
            map,
            index,
            state,
            names,
            pass: Pass::None,
            error: None,
            input: PhantomData,
        };
        let loaded = T::load(self.1, &mut locals);
        match locals.error {
            Some(error) => Err(error),
            None if index == T::DONE => Ok(T::ended(true)),
            None => Ok(loaded),
        }
    }
}

fn read_state<'de, M: MapAccess<'de>>(map: &mut M, keys: Keys) -> Result<usize, M::Error> {
    let state = map.next_key_seed(Text(|key: &str| keys.state(key)))?;
    state.ok_or_else(|| Error::custom("the save has no state"))
}

fn second_state(_: &str) -> Result<(), Reason> {
    Err(Reason("is a second state"))
}

/// `slots` must be empty.
pub fn load<'de, T: Load<V>, V, D: Deserializer<'de>>(
    slots: &mut V,
    deserializer: D,
) -> Result<T, D::Error> {
    let failed = |error| {
        Error::custom(format_args!(
            "cannot load coroutine `{}`: {error}",
            T::LAYOUT.name
        ))
    };
    Reader(None, slots, PhantomData)
        .deserialize(deserializer)
        .map_err(failed)
}

/// Makes a finished machine, for the sake of its transition: a closure, which has no other source.
pub trait Loader {
    /// `slot` is an `Option` of the machine, whose type the implementation cannot name.
    fn hand_over(slot: &mut dyn Any);
}

pub fn hand_over<M: Any>(machine: M, slot: &mut dyn Any) {
    if let Some(slot) = slot.downcast_mut() {
        *slot = Some(machine);
    }
}

impl<'de, T: Load<V> + 'static, V: 'static, F: 'static, R: 'static, L: Loader + 'static>
    Deserialize<'de> for Inferred<T, V, F, R, L>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut blank: Option<Self> = None;
        L::hand_over(&mut blank);
        let mut machine = blank.expect("a loader makes the machine that names it");
        machine.state = load(&mut machine.slots, deserializer)?;
        Ok(machine)
    }
}
