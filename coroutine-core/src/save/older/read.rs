//! Reads the runs one by one, each with the registered type of its state.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{v1, v2};
use crate::private::encoding::older::Packing;
use crate::private::notice_restart;
use crate::save::format::Run;
use crate::save::read::{Instructions, Refusal, Unchecked, reader};
use crate::save::state::Source;
use crate::save::{LoadError, Registry};
use crate::scheduler::description::{AnyInstruction, Label};

/// Reads what follows the version.
pub(in crate::save) fn read<'de, W, A: SeqAccess<'de>>(
    version: u32,
    parts: &mut A,
    registry: &Registry<W>,
    refusal: &Refusal,
) -> Result<Unchecked<W>, A::Error> {
    let reading = Reading {
        registry,
        version,
        refusal,
    };
    let header = reading.next::<v1::Header, v2::Header, _>(parts, "the header")?;
    let runs = parts.next_element_seed(AllRuns(&reading))?;
    let (runs, instructions) = reading.require(runs, "the list of runs")?;
    Ok(Unchecked {
        header: header.into(),
        runs,
        instructions,
        values: Vec::new(),
    })
}

struct Reading<'a, W> {
    registry: &'a Registry<W>,
    version: u32,
    refusal: &'a Refusal,
}

impl<W> Reading<'_, W> {
    fn has_cleanups(&self) -> bool {
        self.version == 2
    }

    /// Reads a part that is a `V1` in format 1.
    fn next<'de, V1, V2, A>(&self, parts: &mut A, what: &str) -> Result<V2, A::Error>
    where
        V1: Deserialize<'de> + Into<V2>,
        V2: Deserialize<'de>,
        A: SeqAccess<'de>,
    {
        let part = match self.version {
            1 => parts.next_element()?.map(V1::into),
            _ => parts.next_element()?,
        };
        self.require(part, what)
    }

    fn require<T, E: Error>(&self, part: Option<T>, what: &str) -> Result<T, E> {
        part.ok_or_else(|| (self.refusal).keep(LoadError::corrupt(format!("{what} is missing"))))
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
        let run = reading.next::<v1::Run, v2::Run, _>(&mut parts, "a run")?;
        let state = State(reading, &run.coroutine, run.packing);
        let (instruction, restarts) = notice_restart(|| parts.next_element_seed(state));
        of_runs.push(reading.require(instruction?, "the state of a run")?);
        let mut run = Run {
            restarts,
            ..run.into()
        };
        if reading.has_cleanups() {
            let count = parts.next_element_seed(Cleanups(reading, cleanups))?;
            run.cleanups = reading.require(count, "the list of a run's clean-ups")?;
        }
        Ok(run)
    }
}

/// Adds clean-up instructions to a list, and counts them.
struct Cleanups<'a, W>(&'a Reading<'a, W>, &'a mut Vec<AnyInstruction<W>>);

impl<'de, W> DeserializeSeed<'de> for Cleanups<'_, W> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, list: D) -> Result<usize, D::Error> {
        list.deserialize_seq(self)
    }
}

impl<'de, W> Visitor<'de> for Cleanups<'_, W> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of clean-ups")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<usize, A::Error> {
        let before = self.1.len();
        while let Some(item) = list.next_element_seed(Cleanup(self.0))? {
            self.1.push(item);
        }
        Ok(self.1.len() - before)
    }
}

struct Cleanup<'a, W>(&'a Reading<'a, W>);

impl<'de, W> DeserializeSeed<'de> for Cleanup<'_, W> {
    type Value = AnyInstruction<W>;

    fn deserialize<D: Deserializer<'de>>(self, named: D) -> Result<Self::Value, D::Error> {
        named.deserialize_tuple(3, self)
    }
}

impl<'de, W> Visitor<'de> for Cleanup<'_, W> {
    type Value = AnyInstruction<W>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a clean-up and its state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Self::Value, A::Error> {
        let reading = self.0;
        let name: Label = reading.require(parts.next_element()?, "the name of a clean-up")?;
        let packing = reading.require(parts.next_element()?, "the packing of a clean-up")?;
        let state = parts.next_element_seed(State(reading, &name, packing))?;
        reading.require(state, "the state of a clean-up")
    }
}

/// The state of what is registered under this name.
struct State<'a, W>(&'a Reading<'a, W>, &'a str, Packing);

impl<'de, W> DeserializeSeed<'de> for State<'_, W> {
    type Value = AnyInstruction<W>;

    fn deserialize<D: Deserializer<'de>>(self, state: D) -> Result<Self::Value, D::Error> {
        let Self(
            Reading {
                registry, refusal, ..
            },
            name,
            packing,
        ) = self;
        let reader = reader(&registry.readers, name).map_err(|it| refusal.keep(it))?;
        let read = match packing {
            Packing::Plain => {
                let mut state = <dyn erased_serde::Deserializer<'_>>::erase(state);
                (reader.0)(Source::Older(&mut state))
            }
            packing => (packing
                .deserialize(state)
                .map_err(|error| error.to_string()))
            .and_then(|tree| reader.read(tree.decoder())),
        };
        read.map_err(|reason| {
            refusal.keep(LoadError::State {
                name: name.into(),
                reason,
            })
        })
    }
}
