//! The scheduler holds a task weakly and without its types. So a task that nobody keeps costs nothing,
//! and one that is kept always hears how its run ended.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::any::Any;
use core::cell::{Cell, RefCell};

use super::event::Ending;
use super::panic::Panic;
use crate::Wait;

pub(crate) trait AnyTask: Any {
    /// Notes what the run has yielded, if the task is of that type.
    fn note(&self, wait: Wait);
    /// Takes the output out of an `Option`, if the task is of that type.
    fn keep(&self, output: &mut dyn Any);
    /// `fault` is the panic that the run ended in, or what to report if its error is never taken.
    fn end(&self, ending: Ending, fault: Option<Panic>);
    /// Ends the task, if it has not ended, because its run is no more.
    fn discard(&self);
    fn has_ended(&self) -> bool;
    /// Whether [`note`](Self::note) and [`keep`](Self::keep) can tell it all about a copy of its run.
    fn can_follow_a_copy(&self) -> bool;
    /// Until this is called, it is part of a snapshot or a save, and reports nothing.
    fn report_to(&self, unclaimed: &Rc<Unclaimed>);
}

/// A run's way to its task. A run that is dropped without an end lets the task know.
pub(crate) struct TaskLink(pub(crate) Weak<dyn AnyTask>);

impl Drop for TaskLink {
    fn drop(&mut self) {
        if let Some(task) = self.0.upgrade() {
            task.discard();
        }
    }
}

/// The errors that tasks were dropped with, on their way to the host's handler.
#[derive(Default)]
pub(crate) struct Unclaimed {
    pub(crate) errors: RefCell<Vec<Panic>>,
    /// Set while a restore drops the runs of a time that is undone, with its errors.
    pub(crate) is_muted: Cell<bool>,
}
