//! Reading a save. Nothing here touches a scheduler until all of the save has been accepted.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;
use core::panic::Location;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::format::v3::{Header, Run};
use super::format::{v1, v2};
use super::state::Reader;
use super::{FORMAT_VERSION, LoadError, Registry, check};
use crate::Scheduler;
use crate::private::packed::Packing;
use crate::scheduler::description::{
    AnyCallback, AnyInstruction, AnyValue, Description, Found, Label, search,
};

/// A save that has been read and checked, for [`Scheduler::load`]. Made by [`Registry::read`].
#[must_use = "reading a save changes nothing until it is given to `Scheduler::load`"]
pub struct Loaded<W = ()> {
    pub(super) description: Description,
    pub(super) instructions: Instructions<W>,
    /// The tasks and inboxes in the instructions.
    pub(super) found: Found,
}

/// What goes with a description, in its order.
pub(super) struct Instructions<W> {
    pub(super) of_runs: Vec<AnyInstruction<W>>,
    pub(super) cleanups: Vec<AnyInstruction<W>>,
}

impl<W> Registry<W> {
    /// Reads and checks a save. No scheduler is touched, so the host can read its world too before
    /// it commits to either.
    ///
    /// To read a save inside another value, use `&Registry` as a [`DeserializeSeed`].
    ///
    /// # Errors
    ///
    /// If the save is damaged or too new, or holds a coroutine that is unknown or has been edited.
    pub fn read<'de>(&self, save: impl Deserializer<'de>) -> Result<Loaded<W>, LoadError> {
        let refusal = Cell::new(None);
        let reading = Reading {
            registry: self,
            version: Cell::new(FORMAT_VERSION),
            refusal: &refusal,
        };
        let (read, found) = search(|| save.deserialize_tuple(4, Whole(&reading)));
        let (description, instructions) =
            read.map_err(|error| refusal.take().unwrap_or_else(|| corrupt(error.to_string())))?;
        Ok(Loaded {
            description,
            instructions,
            found,
        })
    }
}

impl<'de, W> DeserializeSeed<'de> for &Registry<W> {
    type Value = Loaded<W>;

    fn deserialize<D: Deserializer<'de>>(self, save: D) -> Result<Loaded<W>, D::Error> {
        self.read(save).map_err(D::Error::custom)
    }
}

impl<W> Scheduler<W> {
    /// Carries on from a save. Handles that were saved with it are valid here.
    ///
    /// The present runs end as they do in a [`restore`](Self::restore).
    #[track_caller]
    pub fn load(&mut self, mut loaded: Loaded<W>) {
        let site = Location::caller();
        for run in &mut loaded.description.runs {
            run.site = site;
        }
        for inbox in &mut loaded.description.inboxes {
            inbox.site = site;
        }
        let Instructions { of_runs, cleanups } = loaded.instructions;
        let cleanups = cleanups.into_iter().map(AnyCallback::Start);
        self.rebuild(
            &loaded.description,
            of_runs.into_iter(),
            cleanups,
            loaded.found,
        );
    }
}

impl<W> fmt::Debug for Loaded<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut loaded = f.debug_struct("Loaded");
        loaded.field("frame", &self.description.clock.frame);
        loaded.field("runs", &self.description.runs.len()).finish()
    }
}

fn corrupt(reason: String) -> LoadError {
    LoadError::Corrupt { reason }
}

struct Reading<'a, W> {
    registry: &'a Registry<W>,
    version: Cell<u32>,
    /// Kept beside the format's own error, since some formats drop the text of a custom one.
    refusal: &'a Cell<Option<LoadError>>,
}

impl<W> Reading<'_, W> {
    fn refuse<E: Error>(&self, refusal: LoadError) -> E {
        let error = E::custom(&refusal);
        self.refusal.set(Some(refusal));
        error
    }

    fn has_cleanups(&self) -> bool {
        self.version.get() >= 2
    }

    /// Reads a part that is a `V1` in format 1, and a `V2` in format 2.
    fn next<'de, V1, V2, New, A>(&self, parts: &mut A, what: &str) -> Result<New, A::Error>
    where
        V1: Deserialize<'de> + Into<V2>,
        V2: Deserialize<'de> + Into<New>,
        New: Deserialize<'de>,
        A: SeqAccess<'de>,
    {
        let part = match self.version.get() {
            1 => parts.next_element()?.map(V1::into).map(V2::into),
            2 => parts.next_element()?.map(V2::into),
            _ => parts.next_element()?,
        };
        self.require(part, what)
    }

    fn require<T, E: Error>(&self, part: Option<T>, what: impl fmt::Display) -> Result<T, E> {
        part.ok_or_else(|| self.refuse(corrupt(format!("{what} is missing"))))
    }
}

struct Whole<'a, W>(&'a Reading<'a, W>);

impl<'de, W> Visitor<'de> for Whole<'_, W> {
    type Value = (Description, Instructions<W>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a saved scheduler: a version, a header and a list of runs"
        )
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Self::Value, A::Error> {
        let reading = self.0;
        match reading.require(parts.next_element()?, "the version")? {
            version @ 1..=FORMAT_VERSION => reading.version.set(version),
            0 => return Err(reading.refuse(corrupt("there is no format 0".into()))),
            version => return Err(reading.refuse(LoadError::NewerFormat { version })),
        }
        let header = reading.next::<v1::Header, v2::Header, Header, _>(&mut parts, "the header")?;
        let runs = parts.next_element_seed(AllRuns(reading))?;
        let (runs, instructions) = reading.require(runs, "the list of runs")?;
        let mut values: Vec<AnyValue> = Vec::new();
        if reading.version.get() >= 3 {
            let named = Named(reading, &reading.registry.value_readers, "a value");
            reading.require(
                parts.next_element_seed(AllNamed(named, &mut values))?,
                "the list of values",
            )?;
        }
        match check::describe(header, runs, values) {
            Ok(description) => Ok((description, instructions)),
            Err(reason) => Err(reading.refuse(corrupt(reason))),
        }
    }
}

struct AllRuns<'a, W>(&'a Reading<'a, W>);

impl<'de, W> DeserializeSeed<'de> for AllRuns<'_, W> {
    type Value = (Vec<Run>, Instructions<W>);

    fn deserialize<D: Deserializer<'de>>(self, runs: D) -> Result<Self::Value, D::Error> {
        runs.deserialize_seq(self)
    }
}

impl<'de, W> Visitor<'de> for AllRuns<'_, W> {
    type Value = (Vec<Run>, Instructions<W>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of runs")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        // The length that the input claims is not trusted to reserve anything.
        let (of_runs, cleanups, mut runs) = (Vec::new(), Vec::new(), Vec::new());
        let mut instructions = Instructions { of_runs, cleanups };
        while let Some(run) = list.next_element_seed(OneRun(self.0, &mut instructions))? {
            runs.push(run);
        }
        Ok((runs, instructions))
    }
}

/// Adds a run's instructions to those that have been read.
struct OneRun<'a, W>(&'a Reading<'a, W>, &'a mut Instructions<W>);

impl<'de, W> DeserializeSeed<'de> for OneRun<'_, W> {
    type Value = Run;

    fn deserialize<D: Deserializer<'de>>(self, run: D) -> Result<Run, D::Error> {
        run.deserialize_tuple(2 + usize::from(self.0.has_cleanups()), self)
    }
}

impl<'de, W> Visitor<'de> for OneRun<'_, W> {
    type Value = Run;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a run and its state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Run, A::Error> {
        let Self(reading, Instructions { of_runs, cleanups }) = self;
        let mut run = reading.next::<v1::Run, v2::Run, Run, _>(&mut parts, "a run")?;
        let named = Named(reading, &reading.registry.readers, "a clean-up");
        let instruction = parts.next_element_seed(State(named, &run.coroutine, run.packing))?;
        of_runs.push(reading.require(instruction, "the state of a run")?);
        if reading.has_cleanups() {
            let count = parts.next_element_seed(AllNamed(named, cleanups))?;
            run.cleanups = reading.require(count, "the list of a run's clean-ups")?;
        }
        Ok(run)
    }
}

/// Adds clean-up instructions or values to a list, and counts them.
struct AllNamed<'a, W, R>(Named<'a, W, R>, &'a mut Vec<R>);

impl<'de, W, R> DeserializeSeed<'de> for AllNamed<'_, W, R> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, list: D) -> Result<usize, D::Error> {
        list.deserialize_seq(self)
    }
}

impl<'de, W, R> Visitor<'de> for AllNamed<'_, W, R> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list in which each item is {}", self.0.2)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<usize, A::Error> {
        let before = self.1.len();
        while let Some(item) = list.next_element_seed(self.0)? {
            self.1.push(item);
        }
        Ok(self.1.len() - before)
    }
}

/// Something that is written with its name: the readers for that, and what to call it.
struct Named<'a, W, R>(
    &'a Reading<'a, W>,
    &'a BTreeMap<Label, Reader<R>>,
    &'static str,
);

impl<W, R> Clone for Named<'_, W, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W, R> Copy for Named<'_, W, R> {}

impl<'de, W, R> DeserializeSeed<'de> for Named<'_, W, R> {
    type Value = R;

    fn deserialize<D: Deserializer<'de>>(self, named: D) -> Result<R, D::Error> {
        named.deserialize_tuple(3, self)
    }
}

impl<'de, W, R> Visitor<'de> for Named<'_, W, R> {
    type Value = R;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the name of {} and its state", self.2)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<R, A::Error> {
        let Self(reading, _, what) = self;
        let name: Label =
            reading.require(parts.next_element()?, format_args!("the name of {what}"))?;
        let packing =
            reading.require(parts.next_element()?, format_args!("the packing of {what}"))?;
        let state = parts.next_element_seed(State(self, &name, packing))?;
        reading.require(state, format_args!("the state of {what}"))
    }
}

/// The state of what is registered under this name.
struct State<'a, W, R>(Named<'a, W, R>, &'a str, Packing);

impl<'de, W, R> DeserializeSeed<'de> for State<'_, W, R> {
    type Value = R;

    fn deserialize<D: Deserializer<'de>>(self, state: D) -> Result<R, D::Error> {
        let Self(Named(reading, readers, _), name, packing) = self;
        let Some(reader) = readers.get(name) else {
            return Err(reading.refuse(LoadError::UnknownName {
                name: name.into(),
                known: readers.keys().map(ToString::to_string).collect(),
            }));
        };
        reader.read(packing, state).map_err(|reason| {
            let name = name.into();
            reading.refuse(LoadError::State { name, reason })
        })
    }
}
