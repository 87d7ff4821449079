//! Writing a save.

use alloc::format;
use alloc::vec::Vec;
use core::any::Any;
use core::convert::Infallible;
use core::fmt;

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use super::error::Unregistered;
use super::format::v3::{Header, Run};
use super::state::Writer;
use super::{FORMAT_VERSION, Registry, SaveError};
use crate::private::packed::{Encoder, Medium, Packing};
use crate::scheduler::description::{
    self as plain, AnyCallback, AnyInstruction, AnyValue, Description, Found, Label, Obstacle,
    Refusal, Shown, search,
};
use crate::{Handle, Scheduler};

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
    /// it has a closure as a handler or `finally`, or a signal or a scope state that is not registered, or
    /// something outside those runs holds its [`Task`](crate::Task).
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
        let mut runs = Runs {
            scheduler: self,
            registry,
            description,
            states,
        };
        let found = runs.find_holders();
        runs.description
            .inboxes
            .retain(|inbox| inbox.is_part_of_copy(&found));
        self.check_tasks(&runs.description, &found)
            .map_err(SaveError)?;
        runs.check_values().map_err(SaveError)?;
        Ok(Save(runs))
    }
}

impl<W> Runs<'_, W> {
    /// Finds the tasks and inboxes that the runs hold, by writing them to nowhere, if anything depends on that.
    fn find_holders(&self) -> Found {
        let Description { runs, inboxes, .. } = &self.description;
        if !runs.iter().any(plain::Run::has_task) && inboxes.iter().all(|it| it.run.is_some()) {
            return Found::default();
        }
        let mut encoder = Encoder::default();
        let mut look_into = |state: &dyn Any| {
            if let Ok(((_, writer), stand_in)) = self.registry.writer(state.into()) {
                encoder.restart(Packing::Bytes);
                // What cannot be written fails again when it is written for good.
                _ = (writer.pack)(
                    stand_in.as_ref().map_or(state, AnyInstruction::as_any),
                    &mut encoder,
                );
            }
            Ok::<(), Infallible>(())
        };
        let ((), found) = search(|| {
            for run in runs {
                let Ok(()) = self.scheduler.with_instruction(run, &mut look_into);
                let Ok(()) = self
                    .scheduler
                    .try_for_each_cleanup(run, |it| look_into(it.any));
            }
            let Ok(()) = self
                .values()
                .try_for_each(|(_, value)| look_into(value.as_any()));
        });
        found
    }

    /// The contents of the inboxes and then the states of the scopes, each with whose it is.
    fn values(&self) -> impl Iterator<Item = (Holder<'_>, &AnyValue)> {
        let inboxes = self.description.inboxes.iter();
        let unread = inboxes.map(|inbox| (inbox.run.ok_or(inbox), &inbox.unread));
        let runs = (self.states.iter()).map(|&(position, ..)| &self.description.runs[position]);
        unread.chain(runs.flat_map(|run| {
            let scopes = run.details.iter().flat_map(|details| &details.scopes);
            scopes
                .flat_map(|scope| &scope.states)
                .map(|state| (Ok(run.handle), state))
        }))
    }

    fn check_values(&self) -> Result<(), Refusal<Unregistered>> {
        let is_known = |value: &AnyValue| {
            self.registry
                .writers
                .contains_key(&value.as_any().type_id())
        };
        let Some((holder, value)) = self.values().find(|(_, value)| !is_known(value)) else {
            return Ok(());
        };
        let obstacle = Obstacle::Value(value.label());
        Err(match holder {
            Ok(run) => self.scheduler.refuse(run, obstacle),
            Err(inbox) => Refusal {
                handle: Handle::NONE,
                name: "inbox".into(),
                site: inbox.site,
                obstacle,
            },
        })
    }
}

/// A run, or else an inbox that has none.
type Holder<'a> = Result<Handle, &'a plain::Inbox>;

impl<W> Registry<W> {
    fn writer(
        &self,
        instruction: Shown<'_, W>,
    ) -> Result<(&(Label, Writer), StandIn<W>), Unregistered> {
        let writer = |instruction| self.writers.get(&Any::type_id(instruction));
        if let Some(writer) = writer(instruction.any) {
            return Ok((writer, None));
        }
        let stand_in = self.stand_in(&instruction).ok_or(Unregistered::Saves)?;
        let writer = writer(stand_in.as_any()).ok_or(Unregistered::Saves)?;
        Ok((writer, Some(stand_in)))
    }

    /// Adds a clean-up instruction or a value to a list.
    fn write_named<S: SerializeSeq>(
        &self,
        shown: Shown<'_, W>,
        medium: Medium,
        list: &mut S,
    ) -> Result<(), S::Error> {
        let state = shown.any;
        let ((name, writer), stand_in) = self.writer(shown).expect("`save` found it");
        let state = stand_in.as_ref().map_or(state, AnyInstruction::as_any);
        let mut encoder = Encoder::default();
        let prepared = writer.prepare(state, medium, &mut encoder);
        let (packing, state) = prepared.map_err(S::Error::custom)?;
        list.serialize_element(&(name, packing, state))
    }
}

impl<W> Serialize for Save<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let header = Header::new(&self.0.description);
        (FORMAT_VERSION, header, &self.0, Values(&self.0)).serialize(serializer)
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
        let count = run.details.as_ref().map_or(0, |it| it.cleanups);
        let medium = Medium::of(&serializer);
        let mut cleanups = serializer.serialize_seq(Some(count))?;
        runs.scheduler.try_for_each_cleanup(run, |instruction| {
            runs.registry
                .write_named(instruction, medium, &mut cleanups)
        })?;
        cleanups.end()
    }
}

struct Values<'a, W>(&'a Runs<'a, W>);

impl<W> Serialize for Values<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let medium = Medium::of(&serializer);
        let mut values = serializer.serialize_seq(Some(self.0.values().count()))?;
        for (_, value) in self.0.values() {
            (self.0.registry).write_named(value.as_any().into(), medium, &mut values)?;
        }
        values.end()
    }
}

impl<W> fmt::Debug for Save<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut save = f.debug_struct("Save");
        save.field("frame", &self.0.description.clock.frame);
        save.field("runs", &self.0.states.len()).finish()
    }
}
