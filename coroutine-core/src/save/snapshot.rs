//! Copies of a scheduler, by `Clone`.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use super::error::Unregistered;
use super::registry::Copier;
use super::{Registry, SaveError};
use crate::Scheduler;
use crate::scheduler::description::{AnyInstruction, Description};

/// A scheduler as it was at one moment. It can be restored any number of times.
///
/// Cloning a snapshot is cheap: the clones share their contents.
pub struct Snapshot<W = ()>(Rc<Contents<W>>);

struct Contents<W> {
    description: Description,
    instructions: Vec<(AnyInstruction<W>, Copier<W>)>,
}

impl<W> Scheduler<W> {
    /// Copies the clock and every run that is not transient. The world is the host's to copy.
    ///
    /// # Errors
    ///
    /// If such a run is not of a registered type, or has a handler or a [`Task`](crate::Task).
    pub fn snapshot(&self, registry: &Registry<W>) -> Result<Snapshot<W>, SaveError> {
        let mut instructions = Vec::with_capacity(self.len());
        let description = self.describe(|instruction| {
            let copier = registry.copiers.get(&Any::type_id(instruction));
            let copier = *copier.ok_or(Unregistered::Snapshots)?;
            instructions.push((copier(instruction), copier));
            Ok(())
        });
        Ok(Snapshot(Rc::new(Contents {
            description: description.map_err(SaveError)?,
            instructions,
        })))
    }

    /// Goes back to a snapshot. Handles from that moment are valid again.
    ///
    /// The present runs are dropped, with no hook, handler or `finally`. Handles made after the
    /// snapshot will be given out again, so restore whatever holds them too.
    pub fn restore(&mut self, snapshot: &Snapshot<W>) {
        let originals = snapshot.0.instructions.iter();
        let copies = originals.map(|(original, copier)| copier(original.as_any()));
        self.rebuild(&snapshot.0.description, copies);
    }
}

impl<W> Clone for Snapshot<W> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<W> fmt::Debug for Snapshot<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut snapshot = f.debug_struct("Snapshot");
        snapshot.field("frame", &self.0.description.clock.frame);
        snapshot.field("runs", &self.0.instructions.len()).finish()
    }
}
