//! Reads a machine in the form that `key` describes.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

pub use serde::de::{DeserializeOwned, MapAccess};
use serde::de::{DeserializeSeed, Error, IgnoredAny, Visitor};
pub use serde::{Deserialize, Deserializer};

use super::key::{self, Keys, Reason};
use super::older::{self, After, Before, Renamed};
use super::{Defaults, Form, Found, Keyed, Names, Stable, shadowed_name};
use crate::inspect::State;
use crate::private::packed::Packing;
use crate::private::{Cell, Keep, Level, Need, Refills, Skipped, Slot, Type};

/// `V` is the type of the machine's slots.
pub trait Load<V>: Keyed {
    /// The result means nothing if `locals` has met an error.
    fn load<'de, M: MapAccess<'de>>(
        slots: &mut V,
        locals: &mut LoadLocals<'de, M>,
        defaults: Defaults<'_>,
    ) -> Self;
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
    stable: &'static Stable<'static>,
    renamed: Renamed,
    names: Names,
    pass: Pass,
    /// That of the value which comes next.
    packing: Packing,
    /// Whether the save has a local that the state does not.
    has_stray: bool,
    /// The name of one whose key has another mark than in the save, or `""` if there are several.
    changed: Option<&'static str>,
    /// A local that is missing, which is in order if an operand has taken it.
    taken: Option<&'static str>,
    error: Option<M::Error>,
    input: PhantomData<&'de ()>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    None,
    /// A value comes next. It goes to the first local with room for it that has this label, or that the
    /// older key leads to.
    Reads {
        label: Option<&'static str>,
        older: Option<&'static str>,
    },
    Checks,
}

impl<'de, M: MapAccess<'de>> LoadLocals<'de, M> {
    /// The position of the state, as long as there is another pass.
    pub fn next_pass(&mut self) -> Option<usize> {
        if let Some(name) = self.taken.take() {
            self.error = self
                .error
                .take()
                .or(self.lacks(name, Form::Used, Need::Required).err());
        }
        if self.error.is_some() || self.pass == Pass::Checks {
            return None;
        }
        self.names = Names::of(self.state);
        let skipped = if matches!(self.pass, Pass::Reads { .. }) {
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
        let labels = locals.iter().chain(*held).chain(child).copied();
        let (stable, renamed) = (self.stable, self.renamed);
        let find = |key: &str| {
            let (key, packing) = key::packing(key);
            let older = renamed.find(key);
            let label = match stable.find(key, labels.clone()) {
                Found::Local(label) => Some(label),
                _ if older.is_some() => None,
                Found::Shadowed => return Err(Reason(SHADOWED)),
                Found::Changed(label) => return Ok((None, packing, Some(label))),
                Found::Stray if older::class(key).is_some() => None,
                Found::Stray => return Ok((None, packing, None)),
            };
            Ok((Some(Pass::Reads { label, older }), packing, None))
        };
        while let Some((pass, packing, changed)) = self.map.next_key_seed(Text(find))? {
            self.packing = packing;
            match pass {
                Some(pass) => return Ok(pass),
                None => self.skip()?,
            }
            self.has_stray = true;
            self.changed = match (self.changed, changed) {
                (Some(first), Some(second)) if first != second => Some(""),
                (first, second) => first.or(second),
            };
        }
        Ok(Pass::Checks)
    }

    fn skip(&mut self) -> Result<(), M::Error> {
        let failed = |error| {
            Error::custom(format_args!(
                "cannot pass over a local that it no longer has: {error}"
            ))
        };
        self.next_value::<IgnoredAny>().map(drop).map_err(failed)
    }

    fn next_value<T: DeserializeOwned>(&mut self) -> Result<T, M::Error> {
        read_value(&mut self.map, self.packing, PhantomData)
    }

    #[inline]
    pub fn value<T: DeserializeOwned>(&mut self, slot: &mut Slot<T>, form: Form) {
        self.cell(slot, form);
    }

    #[inline]
    pub fn cell<C: Cell<Stored: DeserializeOwned>>(&mut self, cell: &mut C, form: Form) {
        let name = self.names.next(form);
        // Each local is visited in each pass, and most of those are about another.
        match self.pass {
            Pass::None => {}
            Pass::Reads { label, older: None } if label != Some(name) => {}
            Pass::Checks if cell.value().is_some() => {
                self.taken.take_if(|_| form == Form::Early && C::KEEPS);
            }
            _ => self.visit(cell, name, form),
        }
    }

    fn visit<C: Cell<Stored: DeserializeOwned>>(
        &mut self,
        cell: &mut C,
        name: &'static str,
        form: Form,
    ) {
        let (counts, is_empty) = (form.counts::<C>(), cell.value().is_none());
        let result = match self.pass {
            Pass::Reads { label, .. } if counts && C::IS_STORED => {
                if label != Some(name) && !(is_empty && self.is_renamed_to(name)) {
                    return;
                }
                self.read(name, cell, |value| value)
            }
            Pass::Checks
                if counts && is_empty && form == Form::Borrowed && self.taken.is_none() =>
            {
                self.taken = Some(name);
                return;
            }
            Pass::Checks if counts && is_empty => self.lacks(name, form, form.need::<C>()),
            _ => return,
        };
        self.error = self.error.take().or(result.err());
    }

    fn is_renamed_to(&self, name: &str) -> bool {
        matches!(self.pass, Pass::Reads { older: Some(key), .. } if self.renamed.leads(key, name))
    }

    /// Goes before the visit of an operand that older saves have in a wrapper.
    pub fn wrapped<C: Cell<Stored: DeserializeOwned>>(&mut self, cell: &mut C, form: Form) {
        let name = self.names.clone().next(form);
        if self.is_renamed_to(name) {
            let result = match C::HAS_ROOM {
                true => self.read(name, cell, |Before(value)| value),
                false => self.read(name, &mut Skipped, |After| ()),
            };
            self.error = self.error.take().or(result.err());
        }
    }

    /// The same for one that they have as the second of a pair.
    pub fn paired<C: Cell<Stored: DeserializeOwned>>(&mut self, cell: &mut C, form: Form) {
        let name = self.names.clone().next(form);
        if form.counts::<C>() && cell.value().is_none() && self.is_renamed_to(name) {
            let result = self.read(name, cell, |((), value)| value);
            self.error = self.error.take().or(result.err());
        }
    }

    /// For the cell of a named enum, whose type does not have its level.
    pub fn cell_at<T, L>(&mut self, _: Type<L>, cell: &mut Slot<T>, form: Form)
    where
        L: Level<Stored<T>: DeserializeOwned>,
    {
        let mut levelled: Slot<T, Keep<L>> = cell.moved();
        self.cell(&mut levelled, form);
        *cell = levelled.moved();
    }

    /// The same for a plain field.
    pub fn value_at<T, L>(&mut self, level: Type<L>, slot: &mut Slot<T>, form: Form)
    where
        L: Refills<T> + Level<Stored<T>: DeserializeOwned>,
    {
        self.cell_at(level, slot, form);
        if let Some(empty) =
            L::empty().filter(|_| self.pass == Pass::Checks && slot.value().is_none())
        {
            slot.set(empty);
        }
    }

    /// Goes before the visit of a local that has a `#[saved(default)]`, and gives the form for that.
    pub fn or_else<C: Cell>(
        &self,
        cell: &mut C,
        form: Form,
        value: impl FnOnce() -> C::Value,
    ) -> Form {
        // A save that lacks this one may have moved it.
        if form == Form::Flag {
            return Form::Temporary;
        }
        let is_absent = self.pass == Pass::Checks && form.counts::<C>() && cell.value().is_none();
        if is_absent && !self.has_changed(self.names.clone().next(form)) {
            cell.set(value());
        }
        form
    }

    /// Whether the save may have this local after all, under another mark.
    fn has_changed(&self, label: &str) -> bool {
        self.changed.is_some_and(|name| {
            name.is_empty() || name == label || shadowed_name(label) == Some(name)
        })
    }

    fn lacks(&self, name: &str, form: Form, need: Need) -> Result<(), M::Error> {
        match (need, form) {
            (Need::Required, _) if self.has_changed(name) => Err(Error::custom(format_args!(
                "the save has no value for `{name}`, only one that other code made under that name"
            ))),
            (Need::Required, _) => Err(Error::custom(format_args!(
                "the save has no value for `{name}`"
            ))),
            // Its destructor would be lost.
            (Need::Optional, Form::Held | Form::Flag) if self.has_stray => {
                Err(Error::custom(format_args!(
                    "the save has no value for `{name}`, but has one that may be its own under another name"
                )))
            }
            _ => Ok(()),
        }
    }

    fn read<C: Cell, T: DeserializeOwned>(
        &mut self,
        name: &str,
        cell: &mut C,
        unwrap: impl FnOnce(T) -> C::Stored,
    ) -> Result<(), M::Error> {
        self.pass = Pass::None;
        let value = self
            .next_value()
            .map_err(|error| Error::custom(format_args!("in `{name}`: {error}")))?;
        if cell.value().is_some() {
            return Err(Error::custom(format_args!("`{name}` is given twice")));
        }
        cell.restore(unwrap(value));
        Ok(())
    }
}

const SHADOWED: &str =
    "was shadowed by a local of the same name, and it is not known which of the two is left";

#[inline]
fn read_value<'de, M: MapAccess<'de>, S, T>(
    map: &mut M,
    packing: Packing,
    seed: S,
) -> Result<T, M::Error>
where
    S: for<'any> DeserializeSeed<'any, Value = T>,
{
    match packing {
        Packing::Plain => map.next_value_seed(seed),
        #[cfg(feature = "alloc")]
        packing => {
            use crate::private::packed::{Decoder, Unpack};
            let unpack = Unpack(packing, |packed: Decoder<'_>| packed.seeded(seed));
            map.next_value_seed(unpack)?.map_err(Error::custom)
        }
        #[cfg(not(feature = "alloc"))]
        _ => Err(Error::custom("loading it needs the feature `alloc`")),
    }
}

/// Reads the outer map if it has no state yet, and else the locals of that state.
struct Reader<'a, T, V>(Option<usize>, &'a mut V, Defaults<'a>, PhantomData<T>);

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
            let (index, packing) = read_state(&mut map, T::KEYS)?;
            let loaded = read_value(
                &mut map,
                packing,
                Self(Some(index), self.1, self.2, PhantomData),
            )?;
            let extra = map.next_key_seed(Text(second_state));
            return extra.map(|_| loaded);
        };
        let state = &T::LAYOUT.states[index];
        let names = Names::of(state);
        let mut locals = LoadLocals {
            map,
            index,
            state,
            stable: T::KEYS.stable(index).unwrap_or(&Stable::PLAIN),
            renamed: Renamed(T::KEYS.older.get(index).copied().unwrap_or_default()),
            names,
            pass: Pass::None,
            packing: Packing::Plain,
            has_stray: false,
            changed: None,
            taken: None,
            error: None,
            input: PhantomData,
        };
        let loaded = T::load(self.1, &mut locals, self.2);
        match locals.error {
            Some(error) => Err(error),
            None if index == T::DONE => Ok(T::ended(true)),
            None => Ok(loaded),
        }
    }
}

fn read_state<'de, M: MapAccess<'de>>(
    map: &mut M,
    keys: &Keys,
) -> Result<(usize, Packing), M::Error> {
    let state = map.next_key_seed(Text(|key: &str| {
        let (key, packing) = key::packing(key);
        Ok((keys.state(key)?, packing))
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
    Reader(None, slots, defaults, PhantomData)
        .deserialize(deserializer)
        .map_err(failed)
}
