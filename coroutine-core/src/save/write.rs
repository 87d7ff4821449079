//! A save is written whole or not at all: the first run that cannot be written is the error.
//!
//! Runs are written in start order, so that a parent comes before its children.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::Any;

use super::error::Cause;
use super::expect::Copies;
use super::format::{CHECKSUM, Header, Run};
use super::state::Writer;
use super::value::Contents;
use super::{Registry, Save, SaveError};
use crate::private::encoding::{Encoder, Error, Tree, checksum};
use crate::scheduler::description::{
    self as plain, AnyCallback, AnyInstruction, AnyValue, Description, Label, Obstacle, Refusal,
    Shown, search_on,
};
use crate::{Handle, Scheduler};

/// An instruction's entry in the registry, and what is written in its place if its own type has none.
struct Entry<'a, W>(&'a (Label, Writer), Option<AnyInstruction<W>>);

impl<W> Entry<'_, W> {
    fn write(&self, state: &dyn Any, to: &mut Encoder<'_>) -> Result<(), Error> {
        let Self((_, write), stand_in) = self;
        write(stand_in.as_ref().map_or(state, AnyInstruction::as_any), to)
    }

    fn write_named(&self, state: &dyn Any, to: &mut Encoder<'_>) -> Result<(), Error> {
        to.list(|to| to.value(&self.0.0).and_then(|()| self.write(state, to)))
    }
}

impl<W> Registry<W> {
    fn entry(&self, instruction: Shown<'_, W>) -> Result<Entry<'_, W>, Cause> {
        let writer = |instruction| self.writers.get(&Any::type_id(instruction));
        if let Some(writer) = writer(instruction.any) {
            return Ok(Entry(writer, None));
        }
        let stand_in = self.stand_in(&instruction).ok_or(Cause::NotForSaves)?;
        let writer = writer(stand_in.as_any()).ok_or(Cause::NotForSaves)?;
        Ok(Entry(writer, Some(stand_in)))
    }
}

impl<W> Scheduler<W> {
    /// The clock and every run that is not transient, as a value to serialize. The world is the
    /// host's to save.
    ///
    /// # Errors
    ///
    /// If such a run or its [clean-up](crate::Frame::finally_start) is not of a registered type, or
    /// it has a closure as a handler or `finally`, or a signal or a scope state that is not registered, or
    /// something outside those runs holds its [`Task`](crate::Task). Also if a `Serialize` fails, or a
    /// state is nested more deeply than [`MAX_NESTING`](crate::MAX_NESTING).
    pub fn save(&self, registry: &Registry<W>) -> Result<Save, SaveError> {
        self.expect(registry, Copies::Saves);
        self.write(registry).map_err(SaveError)
    }

    fn write(&self, registry: &Registry<W>) -> Result<Save, Refusal<Cause>> {
        let mut entries = Vec::with_capacity(self.len());
        let mut description = self.describe(
            |instruction| {
                entries.push((entries.len(), registry.entry(instruction)?));
                Ok(())
            },
            |callback| match callback {
                AnyCallback::Start(instruction) => registry.entry(instruction).map(drop),
                AnyCallback::Closure(_) => Err(Cause::NotForSaves),
            },
        )?;
        // They come as a few sorted stretches, which a stable sort merges.
        entries.sort_by_key(|&(position, _)| description.runs[position].order);
        let order = entries.iter().map(|&(position, _)| position);

        let mut runs = Encoder::default();
        let (written, found) = search_on(description.hand_out_carried(), || {
            // An inbox of the host's is saved if something that is saved holds it, which may be a value.
            for (_, value) in values(&description, order.clone()) {
                let entry = registry.entry(value.as_any().into());
                _ = entry.map(|entry| entry.write(value.as_any(), &mut Encoder::default()));
            }
            runs.list(|to| {
                entries.iter().try_for_each(|(position, entry)| {
                    let run = &description.runs[*position];
                    let written = self.write_run(run, entry, registry, to);
                    written.map_err(|error| self.refuse(run.handle, unwritable(&error)))
                })
            })
        });
        written?;
        (description.inboxes).retain(|inbox| inbox.is_part_of_copy(&found));
        self.check_tasks(&description, &found)?;

        let mut all_values = Encoder::default();
        all_values.list(|to| {
            values(&description, order).try_for_each(|(holder, value)| {
                let refuse = |obstacle| self.refuse_value(holder, obstacle);
                let entry = registry.entry(value.as_any().into());
                let entry = entry.map_err(|_| refuse(Obstacle::Value(value.label())))?;
                (entry.write_named(value.as_any(), to)).map_err(|error| refuse(unwritable(&error)))
            })
        })?;
        Ok(sealed(
            Header::new(&description),
            runs.finish(),
            all_values.finish(),
        ))
    }

    fn write_run(
        &self,
        run: &plain::Run,
        entry: &Entry<'_, W>,
        registry: &Registry<W>,
        to: &mut Encoder<'_>,
    ) -> Result<(), Error> {
        to.list(|to| {
            to.value(&Run::new(run, entry.0.0.clone()))?;
            self.with_instruction(run, |instruction| entry.write(instruction, to))?;
            to.list(|to| {
                self.try_for_each_cleanup(run, |cleanup| {
                    let state = cleanup.any;
                    let entry = registry.entry(cleanup).expect("describing it has found it");
                    entry.write_named(state, to)
                })
            })
        })
    }

    fn refuse_value(&self, holder: Holder<'_>, obstacle: Obstacle<Cause>) -> Refusal<Cause> {
        match holder {
            Ok(run) => self.refuse(run, obstacle),
            Err(inbox) => Refusal {
                handle: Handle::NONE,
                name: "inbox".into(),
                site: inbox.site,
                obstacle,
            },
        }
    }
}

fn unwritable(error: &Error) -> Obstacle<Cause> {
    Obstacle::Instruction(Cause::Unwritable(error.to_string()))
}

/// A run, or else an inbox that has none.
type Holder<'a> = Result<Handle, &'a plain::Inbox>;

/// The contents of the inboxes, and then the states of the scopes of the runs at these positions.
fn values(
    description: &Description,
    order: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (Holder<'_>, &AnyValue)> {
    let inboxes = description.inboxes.iter();
    let unread = inboxes.map(|inbox| (inbox.run.ok_or(inbox), &inbox.unread));
    let runs = order.map(|position| &description.runs[position]);
    let detailed = runs.filter_map(|run| Some((run.handle, run.details.as_ref()?)));
    unread.chain(detailed.flat_map(|(run, details)| {
        let states = details.scopes.iter().flat_map(|scope| &scope.states);
        states.map(move |state| (Ok(run), state))
    }))
}

/// Gives the header the checksum of all three.
fn sealed(mut header: Header, runs: Tree, values: Tree) -> Save {
    let encoded = |header: &Header| Tree::of(header).expect("a header is plain data");
    let mut trees = [encoded(&header), runs, values];
    let sum = checksum(&trees, CHECKSUM).expect("the encoder keeps to the limit");
    header.checksum = Some(format!("{sum:016x}"));
    trees[0] = encoded(&header);
    Save(Contents::Current(trees))
}
