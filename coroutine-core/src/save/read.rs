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
use crate::scheduler::description::{AnyInstruction, Description};

/// A save that has been read and checked, for [`Scheduler::load`]. Made by [`Registry::read`].
#[must_use = "reading a save changes nothing until it is given to `Scheduler::load`"]
pub struct Loaded<W = ()> {
    pub(super) description: Description,
    pub(super) instructions: Vec<AnyInstruction<W>>,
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
        self.rebuild(&loaded.description, loaded.instructions.into_iter());
    }
}

impl<W> fmt::Debug for Loaded<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut loaded = f.debug_struct("Loaded");
        loaded.field("frame", &self.description.clock.frame);
        loaded.field("runs", &self.instructions.len()).finish()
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
    type Value = (Vec<Run>, Vec<AnyInstruction<W>>);

    fn deserialize<D: Deserializer<'de>>(self, runs: D) -> Result<Self::Value, D::Error> {
        runs.deserialize_seq(self)
    }
}

impl<'de, W> Visitor<'de> for AllRuns<'_, W> {
    type Value = (Vec<Run>, Vec<AnyInstruction<W>>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of runs")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        // The length that the input claims is not trusted to reserve anything.
        let (mut runs, mut instructions) = (Vec::new(), Vec::new());
        while let Some((run, instruction)) = list.next_element_seed(OneRun(self.0))? {
            instructions.push(instruction);
            runs.push(run);
        }
        Ok((runs, instructions))
    }
}

struct OneRun<'a, W>(&'a Reading<'a, W>);

impl<'de, W> DeserializeSeed<'de> for OneRun<'_, W> {
    type Value = (Run, AnyInstruction<W>);

    fn deserialize<D: Deserializer<'de>>(self, run: D) -> Result<Self::Value, D::Error> {
        run.deserialize_tuple(2, self)
    }
}

impl<'de, W> Visitor<'de> for OneRun<'_, W> {
    type Value = (Run, AnyInstruction<W>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a run and its state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Self::Value, A::Error> {
        let run = self.0.next::<v1::Run, Run, _>(&mut parts, "a run")?;
        let instruction = parts.next_element_seed(State(self.0, &run.coroutine, run.packing))?;
        Ok((run, self.0.require(instruction, "the state of a run")?))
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
