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
use crate::scheduler::description::{
    self as plain, AnyCallback, AnyInstruction, Description, Label,
};

/// A scheduler that is ready to be written to any serde format. Made by [`Scheduler::save`].
pub struct Save<'a, W = ()>(Runs<'a, W>);

struct Runs<'a, W> {
    scheduler: &'a Scheduler<W>,
    registry: &'a Registry<W>,
    description: Description,
    /// Each run's position in the description and its entry in the registry, in start order.
    states: Vec<(usize, &'a (Label, Writer), StandIn<W>)>,
}

/// What is written in place of an instruction whose own type is not registered.
type StandIn<W> = Option<AnyInstruction<W>>;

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
                let (writer, stand_in) = registry.writer(instruction)?;
                states.push((states.len(), writer, stand_in));
                Ok(())
            },
            |callback| match callback {
                AnyCallback::Start(instruction) => registry.writer(instruction).map(drop),
                AnyCallback::Closure(_) => Err(Unregistered::Saves),
            },
        );
        let description = description.map_err(SaveError)?;
        states.sort_unstable_by_key(|&(position, ..)| description.runs[position].order);
        Ok(Save(Runs {
            scheduler: self,
            registry,
            description,
            states,
        }))
    }
}

impl<W> Registry<W> {
    fn writer(
        &self,
        instruction: &dyn Any,
    ) -> Result<(&(Label, Writer), StandIn<W>), Unregistered> {
        let writer = |instruction| self.writers.get(&Any::type_id(instruction));
        if let Some(writer) = writer(instruction) {
            return Ok((writer, None));
        }
        let stand_in = self.stand_in(instruction).ok_or(Unregistered::Saves)?;
        let writer = writer(stand_in.as_any()).ok_or(Unregistered::Saves)?;
        Ok((writer, Some(stand_in)))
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
        for &(position, (name, writer), ref stand_in) in &self.states {
            let run = &self.description.runs[position];
            let written = self.scheduler.with_instruction(run, |instruction| {
                let instruction = stand_in
                    .as_ref()
                    .map_or(instruction, AnyInstruction::as_any);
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
            let found = runs.registry.writer(instruction);
            let ((name, writer), stand_in) = found.expect("`save` found it");
            let instruction = stand_in
                .as_ref()
                .map_or(instruction, AnyInstruction::as_any);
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
