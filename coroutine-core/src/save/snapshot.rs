//! A snapshot is the description of a scheduler, with a clone of each instruction.
//!
//! Restoring clones those again, so one snapshot serves any number of times.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use super::error::Cause;
use super::expect::Copies;
use super::registry::Copier;
use super::{Registry, SaveError};
use crate::Scheduler;
use crate::private::take_shared;
use crate::scheduler::description::{AnyCallback, AnyInstruction, Description, Shown, search};

/// A scheduler as it was at one moment. It can be restored any number of times.
///
/// Cloning a snapshot is cheap: the clones share their contents.
pub struct Snapshot<W = ()>(Rc<Contents<W>>);

struct Contents<W> {
    description: Description,
    instructions: Vec<Original<W>>,
    callbacks: Vec<AnyCallback<W, Original<W>>>,
}

/// An instruction, with the means to copy it.
struct Original<W>(AnyInstruction<W>, Copier<W>);

impl<W> Original<W> {
    #[inline(always)]
    fn of(shown: Shown<'_, W>, registry: &Registry<W>) -> Result<Self, Cause> {
        let instruction = shown.any;
        let copier = |instruction| registry.copiers.get(&Any::type_id(instruction)).copied();
        if let Some(copier) = copier(instruction) {
            return Ok(Self(copier(instruction), copier));
        }
        let stand_in = registry.stand_in(&shown).ok_or(Cause::NotForSnapshots)?;
        let copier = copier(stand_in.as_any()).ok_or(Cause::NotForSnapshots)?;
        Ok(Self(stand_in, copier))
    }

    #[inline]
    fn copy(&self) -> AnyInstruction<W> {
        (self.1)(self.0.as_any())
    }
}

impl<W> Scheduler<W> {
    /// Copies the clock and every run that is not transient. The world is the host's to copy.
    ///
    /// # Errors
    ///
    /// If such a run or its [clean-up](crate::Frame::finally_start) is not of a registered type, or
    /// something outside those runs holds its [`Task`](crate::Task). Also if it has a local such as an
    /// `Rc<Cell<_>>`, through which the snapshot would go on changing.
    pub fn snapshot(&self, registry: &Registry<W>) -> Result<Snapshot<W>, SaveError> {
        self.expect(registry, Copies::Snapshots);
        // Any clone of a machine leaves this note.
        take_shared();
        let (mut instructions, mut callbacks) = (Vec::with_capacity(self.len()), Vec::new());
        let (description, found) = search(|| {
            self.describe(
                |instruction| {
                    instructions.push(Original::of(instruction, registry)?);
                    Ok(())
                },
                |callback| {
                    callbacks.push(match callback {
                        AnyCallback::Closure(closure) => AnyCallback::Closure(closure),
                        AnyCallback::Start(it) => AnyCallback::Start(Original::of(it, registry)?),
                    });
                    Ok(())
                },
            )
        });
        let description = description.map_err(SaveError)?;
        if take_shared().is_some() || !registry.sharing.is_empty() {
            self.find_sharing(registry)?;
        }
        self.check_tasks(&description, &found).map_err(SaveError)?;
        Ok(Snapshot(Rc::new(Contents {
            description,
            instructions,
            callbacks,
        })))
    }

    /// Copies each run and clean-up once more, to see which of them shares something.
    #[cold]
    fn find_sharing(&self, registry: &Registry<W>) -> Result<(), SaveError> {
        let check = |instruction: Shown<'_, W>| {
            let shown = registry.sharing.get(&instruction.any.type_id()).copied();
            drop(Original::of(instruction, registry)?);
            take_shared()
                .or(shown)
                .map_or(Ok(()), |ty| Err(Cause::Shares(ty)))
        };
        let check_callback = |callback: AnyCallback<W, Shown<'_, W>>| match callback {
            AnyCallback::Start(instruction) => check(instruction),
            AnyCallback::Closure(_) => Ok(()),
        };
        let (described, _) = search(|| self.describe(check, check_callback));
        described.map(drop).map_err(SaveError)
    }

    /// Goes back to a snapshot. Handles from that moment are valid again.
    ///
    /// The present runs are dropped, with no hook or handler. Only the transient ones, which no copy
    /// brings back, get their clean-ups: as soon as the scheduler is next given the world.
    ///
    /// The handles of lasting runs that were made after the snapshot will be given out again, so restore
    /// whatever holds them too.
    pub fn restore(&mut self, snapshot: &Snapshot<W>) {
        let instructions = snapshot.0.instructions.iter().map(Original::copy);
        let callbacks = snapshot.0.callbacks.iter().map(|callback| match callback {
            AnyCallback::Closure(closure) => AnyCallback::Closure(closure.clone()),
            AnyCallback::Start(original) => AnyCallback::Start(original.copy()),
        });
        self.rebuild(&snapshot.0.description, instructions, callbacks, None);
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
