//! Reads a machine in the form that `key` describes.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

pub use serde::de::{DeserializeOwned, MapAccess};
use serde::de::{DeserializeSeed, Error, IgnoredAny, Visitor};
pub use serde::{Deserialize, Deserializer};

use super::key::{Keys, Reason, VERSION};
use super::older::{Nesting, Renamed, Suffix};
use super::{Defaults, Form, Found, Keyed, Names, Stable, shadowed_name};
use crate::inspect::State;
#[cfg(feature = "alloc")]
use crate::private::encoding::{Tree, is_tree, with_part};
use crate::private::{Cell, Keep, Level, Need, Refills, Slot, Type};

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
    /// Present if the save is of format 1 or 2.
    renamed: Option<Renamed>,
    names: Names,
    pass: Pass,
    /// That of the value which comes next.
    suffix: Suffix,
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
        let stable = self.stable;
        let find = |renamed: &mut Option<Renamed>, key: &str| {
            let (key, suffix, older) = match renamed {
                Some(renamed) => {
                    let (key, suffix) = Suffix::split(key);
                    (key, suffix, renamed.find(key)?)
                }
                None => (key, Suffix::default(), None),
            };
            let label = match stable.find(key, labels.clone()) {
                Found::Local(label) => Some(label),
                _ if older.is_some() => None,
                Found::Shadowed => return Err(Reason(SHADOWED)),
                Found::Changed(label) => return Ok((None, suffix, Some(label))),
                Found::Stray => return Ok((None, suffix, None)),
            };
            Ok((Some(Pass::Reads { label, older }), suffix, None))
        };
        while let Some((pass, suffix, changed)) =
            (self.map).next_key_seed(Text(|key: &str| find(&mut self.renamed, key)))?
        {
            self.suffix = suffix;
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
        if let Some(Err(Reason(reason))) = self.renamed.as_ref().map(Renamed::finish) {
            return Err(Error::custom(format_args!("a value {reason}")));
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
        self.suffix.next_value(&mut self.map, PhantomData)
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
                return self.read(name, cell, |value| value);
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
        matches!((self.pass, &self.renamed), (Pass::Reads { older: Some(key), .. }, Some(it)) if it.leads(key, name))
    }

    /// The label of the local that is visited next, if the value that comes has an older key for it.
    pub(super) fn renamed_next(&self, form: Form) -> Option<&'static str> {
        Some(self.names.clone().next(form)).filter(|name| self.is_renamed_to(name))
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

    pub(super) fn read<C: Cell, T: DeserializeOwned>(
        &mut self,
        name: &str,
        cell: &mut C,
        unwrap: impl FnOnce(T) -> C::Stored,
    ) {
        self.pass = Pass::None;
        match self.next_value() {
            Ok(value) if cell.value().is_none() => cell.restore(unwrap(value)),
            Ok(_) => self.fail(format_args!("`{name}` is given twice")),
            Err(error) => self.fail(format_args!("in `{name}`: {error}")),
        }
    }

    #[cold]
    fn fail(&mut self, reason: fmt::Arguments<'_>) {
        self.error.get_or_insert_with(|| Error::custom(reason));
    }
}

const SHADOWED: &str =
    "was shadowed by a local of the same name, and it is not known which of the two is left";

/// Reads the outer map if it has no state yet, and else the locals of that state.
struct Reader<'a, T, V> {
    state: Option<usize>,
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
            Some(index) => self.locals(index, map),
            None => self.machine(map),
        }
    }
}

impl<T: Load<V>, V> Reader<'_, T, V> {
    fn machine<'de, M: MapAccess<'de>>(mut self, mut map: M) -> Result<T, M::Error> {
        let (state, suffix) = read_state(&mut map, T::KEYS)?;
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

    fn locals<'de, M: MapAccess<'de>>(self, index: usize, map: M) -> Result<T, M::Error> {
        let state = &T::LAYOUT.states[index];
        let renamed = || Renamed::new(T::KEYS.older.get(index).copied().unwrap_or_default());
        let mut locals = LoadLocals {
            map,
            index,
            state,
            stable: T::KEYS.stable(index).unwrap_or(&Stable::PLAIN),
            renamed: self.is_older.then(renamed),
            names: Names::of(state),
            pass: Pass::None,
            suffix: Suffix::default(),
            has_stray: false,
            changed: None,
            taken: None,
            error: None,
            input: PhantomData,
        };
        let loaded = T::load(self.slots, &mut locals, self.defaults);
        match locals.error {
            Some(error) => Err(error),
            None if index == T::DONE => Ok(T::ended(true)),
            None => Ok(loaded),
        }
    }
}

/// There is no suffix if the locals are a tree of their own.
fn read_state<'de, M: MapAccess<'de>>(
    map: &mut M,
    keys: &Keys,
) -> Result<(usize, Option<Suffix>), M::Error> {
    let state = map.next_key_seed(Text(|key: &str| match key.strip_suffix(VERSION) {
        Some(key) => Ok((keys.state(key)?, None)),
        None => {
            let (key, suffix) = Suffix::split(key);
            Ok((keys.state(key)?, Some(suffix)))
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
    let _nesting = Nesting::enter()?;
    reader.deserialize(deserializer).map_err(failed)
}
