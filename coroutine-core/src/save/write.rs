//! Writing a save.

use alloc::format;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use super::error::Unregistered;
use super::format::v2::{Header, Run};
use super::state::Writer;
use super::{FORMAT_VERSION, Registry, SaveError};
use crate::Scheduler;
use crate::private::packed::{Encoder, Medium};
use crate::scheduler::description::{self as plain, AnyCallback, Description, Label};

/// A scheduler that is ready to be written to any serde format. Made by [`Scheduler::save`].
pub struct Save<'a, W = ()>(Runs<'a, W>);

struct Runs<'a, W> {
    scheduler: &'a Scheduler<W>,
    registry: &'a Registry<W>,
    description: Description,
    /// Each run's position in the description and its entry in the registry, in start order.
    states: Vec<(usize, &'a (Label, Writer))>,
}

impl<W> Scheduler<W> {
    /// The clock and every run that is not transient, as a value to serialize. The world is the
    /// host's to save.
    ///
    /// # Errors
    ///
    /// If such a run or its [clean-up](crate::Frame::finally_start) is not of a registered type, or
    /// it has a [`Task`](crate::Task), or a closure as a handler or `finally`.
    pub fn save<'a>(&'a self, registry: &'a Registry<W>) -> Result<Save<'a, W>, SaveError> {
        let mut states = Vec::with_capacity(self.len());
        let description = self.describe(
            |instruction| {
                states.push((states.len(), registry.writer(instruction)?));
                Ok(())
            },
            |callback| match callback {
                AnyCallback::Start(instruction) => registry.writer(instruction).map(drop),
                AnyCallback::Closure(_) => Err(Unregistered::Saves),
            },
        );
        let description = description.map_err(SaveError)?;
        states.sort_unstable_by_key(|&(position, _)| description.runs[position].order);
        Ok(Save(Runs {
            scheduler: self,
            registry,
            description,
            states,
        }))
    }
}

impl<W> Registry<W> {
    fn writer(&self, instruction: &dyn Any) -> Result<&(Label, Writer), Unregistered> {
        let writer = self.writers.get(&Any::type_id(instruction));
        writer.ok_or(Unregistered::Saves)
    }
}

impl<W> Serialize for Save<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (FORMAT_VERSION, Header::new(&self.0.description), &self.0).serialize(serializer)
    }
}

impl<W> Serialize for Runs<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (medium, mut encoder) = (Medium::of(&serializer), Encoder::default());
        let mut runs = serializer.serialize_seq(Some(self.states.len()))?;
        for &(position, (name, writer)) in &self.states {
            let run = &self.description.runs[position];
            let written = self.scheduler.with_instruction(run, |instruction| {
                let prepared = writer.prepare(instruction, medium, &mut encoder);
                let (packing, state) = prepared.map_err(S::Error::custom)?;
                let cleanups = Cleanups(self, run);
                runs.serialize_element(&(Run::new(run, name.clone(), packing), state, cleanups))
            });
            written.map_err(|error| {
                let site = run.site;
                S::Error::custom(format!("cannot save `{name}`, started at {site}: {error}"))
            })?;
        }
        runs.end()
    }
}

/// The instructions that a run starts when it ends.
struct Cleanups<'a, W>(&'a Runs<'a, W>, &'a plain::Run);

impl<W> Serialize for Cleanups<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(runs, run) = self;
        let count = run.details.as_ref().map_or(0, |it| it.callbacks.len());
        let medium = Medium::of(&serializer);
        let mut cleanups = serializer.serialize_seq(Some(count))?;
        runs.scheduler.try_for_each_cleanup(run, |instruction| {
            let (name, writer) = runs.registry.writer(instruction).expect("`save` found it");
            let mut encoder = Encoder::default();
            let prepared = writer.prepare(instruction, medium, &mut encoder);
            let (packing, state) = prepared.map_err(S::Error::custom)?;
            cleanups.serialize_element(&(name, packing, state))
        })?;
        cleanups.end()
    }
}

impl<W> fmt::Debug for Save<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut save = f.debug_struct("Save");
        save.field("frame", &self.0.description.clock.frame);
        save.field("runs", &self.0.states.len()).finish()
    }
}
