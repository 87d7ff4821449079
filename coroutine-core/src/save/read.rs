//! Reading a save. Nothing here touches a scheduler until all of the save has been accepted.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;
use core::panic::Location;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::format::v1;
use super::format::v2::{Header, Run};
use super::{FORMAT_VERSION, LoadError, Registry, check};
use crate::Scheduler;
use crate::private::packed::Packing;
use crate::scheduler::description::{AnyCallback, AnyInstruction, Description, Label};

/// A save that has been read and checked, for [`Scheduler::load`]. Made by [`Registry::read`].
#[must_use = "reading a save changes nothing until it is given to `Scheduler::load`"]
pub struct Loaded<W = ()> {
    pub(super) description: Description,
    pub(super) instructions: Instructions<W>,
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
        let loaded = save.deserialize_tuple(3, Whole(&reading));
        loaded.map_err(|error| refusal.take().unwrap_or_else(|| corrupt(error.to_string())))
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
    /// The present runs are dropped, with no hook, handler or `finally`.
    #[track_caller]
    pub fn load(&mut self, mut loaded: Loaded<W>) {
        let site = Location::caller();
        for run in &mut loaded.description.runs {
            run.site = site;
        }
        let Instructions { of_runs, cleanups } = loaded.instructions;
        let cleanups = cleanups.into_iter().map(AnyCallback::Start);
        self.rebuild(&loaded.description, of_runs.into_iter(), cleanups);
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

    /// Reads a part that is an `Old` in format 1.
    fn next<'de, Old, New, A>(&self, parts: &mut A, what: &str) -> Result<New, A::Error>
    where
        Old: Deserialize<'de> + Into<New>,
        New: Deserialize<'de>,
        A: SeqAccess<'de>,
    {
        let part = match self.version.get() {
            1 => parts.next_element()?.map(Old::into),
            _ => parts.next_element()?,
        };
        self.require(part, what)
    }

    fn require<T, E: Error>(&self, part: Option<T>, what: &str) -> Result<T, E> {
        part.ok_or_else(|| self.refuse(corrupt(format!("{what} is missing"))))
    }
}

struct Whole<'a, W>(&'a Reading<'a, W>);

impl<'de, W> Visitor<'de> for Whole<'_, W> {
    type Value = Loaded<W>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a saved scheduler: a version, a header and a list of runs"
        )
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Loaded<W>, A::Error> {
        let reading = self.0;
        match reading.require(parts.next_element()?, "the version")? {
            version @ 1..=FORMAT_VERSION => reading.version.set(version),
            0 => return Err(reading.refuse(corrupt("there is no format 0".into()))),
            version => return Err(reading.refuse(LoadError::NewerFormat { version })),
        }
        let header = reading.next::<v1::Header, Header, _>(&mut parts, "the header")?;
        let runs = parts.next_element_seed(AllRuns(reading))?;
        let (runs, instructions) = reading.require(runs, "the list of runs")?;
        match check::describe(header, runs) {
            Ok(description) => Ok(Loaded {
                description,
                instructions,
            }),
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
        let mut run = reading.next::<v1::Run, Run, _>(&mut parts, "a run")?;
        let instruction = parts.next_element_seed(State(reading, &run.coroutine, run.packing))?;
        of_runs.push(reading.require(instruction, "the state of a run")?);
        if reading.has_cleanups() {
            let count = parts.next_element_seed(AllCleanups(reading, cleanups))?;
            run.cleanups = reading.require(count, "the list of a run's clean-ups")?;
        }
        Ok(run)
    }
}

/// Adds a run's clean-up instructions to a list, and counts them.
struct AllCleanups<'a, W>(&'a Reading<'a, W>, &'a mut Vec<AnyInstruction<W>>);

impl<'de, W> DeserializeSeed<'de> for AllCleanups<'_, W> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, cleanups: D) -> Result<usize, D::Error> {
        cleanups.deserialize_seq(self)
    }
}

impl<'de, W> Visitor<'de> for AllCleanups<'_, W> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of clean-ups")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<usize, A::Error> {
        let before = self.1.len();
        while let Some(cleanup) = list.next_element_seed(OneCleanup(self.0))? {
            self.1.push(cleanup);
        }
        Ok(self.1.len() - before)
    }
}

struct OneCleanup<'a, W>(&'a Reading<'a, W>);

impl<'de, W> DeserializeSeed<'de> for OneCleanup<'_, W> {
    type Value = AnyInstruction<W>;

    fn deserialize<D: Deserializer<'de>>(self, cleanup: D) -> Result<Self::Value, D::Error> {
        cleanup.deserialize_tuple(3, self)
    }
}

impl<'de, W> Visitor<'de> for OneCleanup<'_, W> {
    type Value = AnyInstruction<W>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the name of a clean-up and its state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Self::Value, A::Error> {
        let name: Label = self
            .0
            .require(parts.next_element()?, "the name of a clean-up")?;
        let packing = self
            .0
            .require(parts.next_element()?, "the packing of a clean-up")?;
        let instruction = parts.next_element_seed(State(self.0, &name, packing))?;
        self.0.require(instruction, "the state of a clean-up")
    }
}

/// The state of a coroutine that is registered under this name.
struct State<'a, W>(&'a Reading<'a, W>, &'a str, Packing);

impl<'de, W> DeserializeSeed<'de> for State<'_, W> {
    type Value = AnyInstruction<W>;

    fn deserialize<D: Deserializer<'de>>(self, state: D) -> Result<AnyInstruction<W>, D::Error> {
        let Self(reading, name, packing) = self;
        let readers = &reading.registry.readers;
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
