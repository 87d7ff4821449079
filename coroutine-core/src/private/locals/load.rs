//! Reads the locals of a state by name, in any order.
//!
//! A saved value that the state no longer has is passed over. A local that the state needs and the save
//! lacks is an error, unless it has a default.

use core::fmt;
use core::marker::PhantomData;

pub use serde::de::{DeserializeOwned, MapAccess};
use serde::de::{Error, IgnoredAny};
pub use serde::{Deserialize, Deserializer};

use super::key::{Keys, Match, Reason, SCOPES};
use super::older::{Renamed, Suffix};
use super::read::Text;
use super::restart::is_key_of_child;
use super::{Defaults, Form, Found, Keyed, Names, Stable, shadowed_name};
use crate::inspect::State;
use crate::private::{Cell, Keep, Need, Refills, SavePolicy, Slot, Type};

/// `V` is the type of the machine's slots.
pub trait Load<V>: Keyed {
    /// The result means nothing if `locals` has met an error.
    fn load<'de, M: MapAccess<'de>>(
        slots: &mut V,
        locals: &mut LoadLocals<'de, M>,
        defaults: Defaults<'_>,
    ) -> Self;
}

/// Generated code hands over the places for a state's locals several times: once for each local in the
/// save, and once more to see that none is missing.
pub struct LoadLocals<'de, M: MapAccess<'de>> {
    map: M,
    keys: &'static Keys,
    found: Match,
    /// Present if the save is of format 1 or 2.
    renamed: Option<Renamed>,
    names: Names,
    pass: Pass,
    /// That of the value which comes next.
    suffix: Suffix,
    /// Whether the save has a local that the state does not.
    has_unknown: bool,
    /// The name of one whose key has another mark than in the save, or `""` if there are several.
    changed: Option<&'static str>,
    /// A local that is missing, which is in order if an operand has taken it.
    taken: Option<&'static str>,
    has_child: bool,
    /// How many were open in the child.
    pub(super) scopes: u16,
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
    #[inline]
    pub(super) fn new(map: M, keys: &'static Keys, found: Match, is_older: bool) -> Self {
        let renamed = || Renamed::new(keys.older.get(found.state).copied().unwrap_or_default());
        Self {
            map,
            keys,
            found,
            renamed: is_older.then(renamed),
            names: Names::of(&keys.layout.states[found.state]),
            pass: Pass::None,
            suffix: Suffix::default(),
            has_unknown: false,
            changed: None,
            taken: None,
            has_child: false,
            scopes: 0,
            error: None,
            input: PhantomData,
        }
    }

    #[inline]
    pub(super) fn finish(&mut self) -> Result<(), M::Error> {
        self.error.take().map_or(Ok(()), Err)
    }

    pub(super) fn is_checking(&self) -> bool {
        self.pass == Pass::Checks
    }

    /// Goes over to the state that evaluates the yield again. It has the same locals, but for its child.
    pub(super) fn restart(&mut self) {
        if let Some(again) = self.keys.stable(self.found.state).restart {
            let unmade = if self.found.unmade == 0 { 0 } else { u64::MAX };
            (self.found.state, self.found.unmade) = (again, unmade);
        }
    }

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
        let skipped = if matches!(self.pass, Pass::Reads { .. }) {
            self.skip()
        } else {
            Ok(())
        };
        self.pass = skipped
            .and_then(|()| self.read_name())
            .map_err(|error| self.error = Some(error))
            .ok()?;
        self.names = Names::of(&self.keys.layout.states[self.found.state]);
        Some(self.found.state)
    }

    /// The position of the state, or after an error that of none.
    pub fn loaded_state(&self) -> usize {
        if self.error.is_some() {
            usize::MAX
        } else {
            self.found.state
        }
    }

    /// A local that the body no longer saves is passed over.
    fn read_name(&mut self) -> Result<Pass, M::Error> {
        loop {
            let (state, stable) = (
                &self.keys.layout.states[self.found.state],
                self.keys.stable(self.found.state),
            );
            let marks = if self.found.has_labels {
                &Stable::PLAIN
            } else {
                stable
            };
            let key = Text(|whole: &str| {
                let (key, older);
                (key, self.suffix, older) = match &mut self.renamed {
                    Some(renamed) => {
                        let (key, suffix) = Suffix::split(whole);
                        (key, suffix, renamed.find(key)?)
                    }
                    None => (whole, Suffix::default(), None),
                };
                Entry::of(key, older, state, marks)
            });
            match self.map.next_key_seed(key)? {
                Some(Entry::Local { label, older }) => {
                    self.has_child |= label.is_some() && label == state.child;
                    return Ok(Pass::Reads { label, older });
                }
                Some(Entry::Scopes) => self.scopes = self.next_value()?,
                Some(Entry::Unknown { is_child: true, .. }) if stable.restart.is_some() => {
                    self.skip()?;
                    self.restart();
                }
                Some(Entry::Unknown { changed, .. }) => {
                    self.skip()?;
                    self.has_unknown = true;
                    self.changed = match (self.changed, changed) {
                        (Some(first), Some(second)) if first != second => Some(""),
                        (first, second) => first.or(second),
                    };
                }
                None => {
                    if state.child.is_some() && !self.has_child {
                        self.restart();
                    }
                    return match self.renamed.as_ref().map(Renamed::finish) {
                        Some(Err(Reason(reason))) => {
                            Err(Error::custom(format_args!("a value {reason}")))
                        }
                        _ => Ok(Pass::Checks),
                    };
                }
            }
        }
    }

    fn skip(&mut self) -> Result<(), M::Error> {
        let failed = |error| {
            Error::custom(format_args!(
                "cannot pass over a local that it no longer has: {error}"
            ))
        };
        self.next_value::<IgnoredAny>().map(drop).map_err(failed)
    }

    pub(super) fn next_value<T: DeserializeOwned>(&mut self) -> Result<T, M::Error> {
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
            Pass::Checks if !counts && self.is_unmade(name) => Err(Error::custom(format_args!(
                "the code that borrows `{name}` has not run for this save, and may fail; \
                 make the borrow after the yield"
            ))),
            _ => return,
        };
        self.error = self.error.take().or(result.err());
    }

    fn is_unmade(&self, label: &str) -> bool {
        let Match { state, unmade, .. } = self.found;
        let position = || {
            self.keys
                .stable(state)
                .borrows()
                .position(|(own, _)| own == label)
        };
        unmade != 0 && position().is_some_and(|at| unmade >> at.min(63) & 1 != 0)
    }

    fn is_renamed_to(&self, name: &str) -> bool {
        matches!((self.pass, &self.renamed), (Pass::Reads { older: Some(key), .. }, Some(it)) if it.leads(key, name))
    }

    /// The label of the local that is visited next, if the value that comes has an older key for it.
    pub(super) fn renamed_next(&self, form: Form) -> Option<&'static str> {
        Some(self.names.clone().next(form)).filter(|name| self.is_renamed_to(name))
    }

    /// For the cell of a named enum, whose type does not have its policy.
    pub fn cell_at<T, L>(&mut self, _: Type<L>, cell: &mut Slot<T>, form: Form)
    where
        L: SavePolicy<Stored<T>: DeserializeOwned>,
    {
        let mut with_policy: Slot<T, Keep<L>> = cell.moved();
        self.cell(&mut with_policy, form);
        *cell = with_policy.moved();
    }

    /// The same for a plain field.
    pub fn value_at<T, L>(&mut self, policy: Type<L>, slot: &mut Slot<T>, form: Form)
    where
        L: Refills<T> + SavePolicy<Stored<T>: DeserializeOwned>,
    {
        self.cell_at(policy, slot, form);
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
            (Need::Optional, Form::Held | Form::Flag) if self.has_unknown => {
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

/// What the key of a local in a save leads to.
enum Entry {
    Scopes,
    Local {
        label: Option<&'static str>,
        older: Option<&'static str>,
    },
    Unknown {
        /// The label of a local with the same name, which other code has made.
        changed: Option<&'static str>,
        is_child: bool,
    },
}

impl Entry {
    #[inline]
    fn of(
        key: &str,
        older: Option<&'static str>,
        state: &State,
        stable: &Stable,
    ) -> Result<Self, Reason> {
        let labels = (state.locals.iter().chain(state.held).chain(&state.child)).copied();
        let (mut found, mut holes) = (stable.find(key, labels.clone()), None);
        if !matches!(found, Found::Local(_))
            && let Some((key, paths)) = key.split_once('~')
        {
            (found, holes) = (stable.find(key, labels), Some(paths));
        }
        let changed = match found {
            Found::Local(label) => {
                let is_read =
                    |paths| state.locals.contains(&label) && stable.lacks_a_hole(label, paths);
                return match holes.is_some_and(is_read) {
                    true => Err(Reason(EMPTIED)),
                    false => Ok(Self::Local {
                        label: Some(label),
                        older,
                    }),
                };
            }
            _ if key == SCOPES => return Ok(Self::Scopes),
            _ if older.is_some() => return Ok(Self::Local { label: None, older }),
            Found::Shadowed => return Err(Reason(SHADOWED)),
            Found::Changed(label) => Some(label),
            Found::Unknown => None,
        };
        let is_child = is_key_of_child(key);
        Ok(Self::Unknown { changed, is_child })
    }
}

const EMPTIED: &str =
    "was saved after the field behind the `~` had been moved out, and the code may now read that";

const SHADOWED: &str =
    "was shadowed by a local of the same name, and it is not known which of the two is left";
