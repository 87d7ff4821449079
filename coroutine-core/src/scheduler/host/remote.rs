//! Control of a scheduler from other threads, and from code that has no world at hand.

use alloc::boxed::Box;
use alloc::sync::{Arc, Weak};
use core::fmt;
use core::panic::Location;
use std::sync::PoisonError;

use crate::scheduler::engine::body::{Startable, boxed};
use crate::scheduler::engine::state::{Commands, Frame};
use crate::scheduler::tables::slot::Flags;
use crate::scheduler::values::panic::{catch, complain};
use crate::scheduler::values::select::{OwnedSelect, Select};
use crate::scheduler::values::ticket::Ticket;

/// Queues commands for a scheduler. Made by [`Scheduler::remote`](crate::Scheduler::remote); `Clone`, `Send` and `Sync`.
///
/// Commands are carried out in order, just before the next phase. Once the scheduler has been
/// dropped, so are they.
pub struct Remote<W = ()> {
    queue: Weak<Commands<W>>,
}

/// Which runs a queued command applies to: anything that a [`Select`] is made from, or a [`Ticket`].
#[derive(Clone, Debug)]
pub struct RemoteSelect(Target);

#[derive(Clone, Debug)]
enum Target {
    Select(OwnedSelect),
    Ticket(Ticket),
}

impl<'a, T: Into<Select<'a>>> From<T> for RemoteSelect {
    fn from(runs: T) -> Self {
        Self(Target::Select(runs.into().into()))
    }
}

impl From<&Ticket> for RemoteSelect {
    fn from(ticket: &Ticket) -> Self {
        Self(Target::Ticket(ticket.clone()))
    }
}

impl RemoteSelect {
    fn resolve(&self) -> Option<Select<'_>> {
        match &self.0 {
            Target::Select(runs) => Some(runs.get()),
            Target::Ticket(ticket) => ticket.handle().map(Select::Run),
        }
    }
}

impl<W> Remote<W> {
    pub(super) fn new(queue: &Arc<Commands<W>>) -> Self {
        let queue = Arc::downgrade(queue);
        Self { queue }
    }

    /// Queues any work, such as the start of a coroutine that is not `Send` or needs a name.
    pub fn queue(&self, command: impl FnOnce(&mut Frame<'_, W>) + Send + 'static) {
        if let Some(queue) = self.queue.upgrade() {
            let mut commands = queue.lock().unwrap_or_else(PoisonError::into_inner);
            commands.push(Box::new(command));
        }
    }

    /// Queues a [`Frame::start`].
    #[track_caller]
    pub fn start(&self, instruction: impl Startable<W> + Send) -> Ticket {
        let (site, ticket) = (Location::caller(), Ticket::default());
        let queued = ticket.clone();
        self.queue(move |cx| {
            let run = cx.launch(boxed(instruction), site, Flags::NONE, None);
            cx.bind_ticket(&queued, run);
        });
        ticket
    }

    /// Queues a [`Frame::pause`].
    pub fn pause(&self, runs: impl Into<RemoteSelect>) {
        self.apply(runs.into(), |cx, runs| cx.pause(runs));
    }

    /// Queues a [`Frame::resume`].
    pub fn resume(&self, runs: impl Into<RemoteSelect>) {
        self.apply(runs.into(), |cx, runs| cx.resume(runs));
    }

    /// Queues a [`Frame::terminate`].
    pub fn terminate(&self, runs: impl Into<RemoteSelect>) {
        self.apply(runs.into(), |cx, runs| cx.terminate(runs));
    }

    /// Whether the scheduler still exists.
    #[must_use]
    pub fn is_connected(&self) -> bool {
        self.queue.strong_count() > 0
    }

    fn apply(
        &self,
        runs: RemoteSelect,
        action: impl FnOnce(&mut Frame<'_, W>, Select<'_>) -> usize + Send + 'static,
    ) {
        self.queue(move |cx| {
            if let Some(runs) = runs.resolve() {
                action(cx, runs);
            }
        });
    }
}

impl<W> Clone for Remote<W> {
    fn clone(&self) -> Self {
        let queue = Weak::clone(&self.queue);
        Self { queue }
    }
}

impl<W> fmt::Debug for Remote<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").finish_non_exhaustive()
    }
}

impl<W> Frame<'_, W> {
    /// Carries out the commands queued so far. Those that they queue wait for the next phase.
    pub(super) fn run_remote_commands(&mut self) {
        let Some(queue) = &self.core.services.commands else {
            return;
        };
        let commands = core::mem::take(&mut *queue.lock().unwrap_or_else(PoisonError::into_inner));
        for command in commands {
            if catch(|| command(self)).is_err() {
                complain(format_args!("a command from a remote panicked"));
            }
        }
    }
}
