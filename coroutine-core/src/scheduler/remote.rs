//! Control of a scheduler from other threads, and from code that has no world at hand.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::fmt;
use core::panic::Location;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::panic::{catch, complain};
use super::slot::Flags;
use super::{Frame, Owner, Scheduler, Select, Startable};
use crate::Handle;

type Command<W> = Box<dyn FnOnce(&mut Frame<'_, W>) + Send>;
pub(super) type Inbox<W> = Arc<Mutex<Vec<Command<W>>>>;

/// Queues commands for a scheduler. Made by [`Scheduler::remote`]; `Clone`, `Send` and `Sync`.
///
/// Commands are carried out in order, just before the next phase. Once the scheduler has been
/// dropped, so are they.
pub struct Remote<W = ()> {
    inbox: Weak<Mutex<Vec<Command<W>>>>,
}

/// Stands for a run that a [`Remote`] was asked to start.
#[derive(Clone, Debug)]
pub struct Ticket(Arc<OnceLock<Handle>>);

impl Ticket {
    /// The run's handle, once it has started.
    #[must_use]
    pub fn handle(&self) -> Option<Handle> {
        self.0.get().copied()
    }
}

/// Which runs a queued command applies to: anything that a [`Select`] is made from, or a [`Ticket`].
#[derive(Clone, Debug)]
pub struct RemoteSelect(Target);

#[derive(Clone, Debug)]
enum Target {
    Select(Select<'static>),
    Label(String),
    Ticket(Ticket),
}

impl<'a, T: Into<Select<'a>>> From<T> for RemoteSelect {
    fn from(runs: T) -> Self {
        Self(match runs.into() {
            Select::Label(label) => Target::Label(label.into()),
            Select::Run(run) => Target::Select(Select::Run(run)),
            Select::Owner(Owner(id)) => Target::Select(Select::Owner(Owner(id))),
            Select::Mark(mark) => Target::Select(Select::Mark(mark)),
            Select::All => Target::Select(Select::All),
        })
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
            Target::Select(runs) => Some(*runs),
            Target::Label(label) => Some(Select::Label(label)),
            Target::Ticket(ticket) => ticket.handle().map(Select::Run),
        }
    }
}

impl<W> Remote<W> {
    /// Queues any work, such as the start of a coroutine that is not `Send` or needs a name.
    pub fn queue(&self, command: impl FnOnce(&mut Frame<'_, W>) + Send + 'static) {
        if let Some(inbox) = self.inbox.upgrade() {
            let mut commands = inbox.lock().unwrap_or_else(PoisonError::into_inner);
            commands.push(Box::new(command));
        }
    }

    /// Queues a [`Frame::start`].
    #[track_caller]
    pub fn start(&self, instruction: impl Startable<W> + Send) -> Ticket {
        let (site, started) = (Location::caller(), Arc::new(OnceLock::new()));
        let ticket = Ticket(Arc::clone(&started));
        self.queue(move |cx| {
            started.get_or_init(|| cx.launch(Box::new(instruction), site, Flags::NONE, None));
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
        self.inbox.strong_count() > 0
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
        let inbox = Weak::clone(&self.inbox);
        Self { inbox }
    }
}

impl<W> fmt::Debug for Remote<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").finish_non_exhaustive()
    }
}

impl<W> Scheduler<W> {
    /// A way to control this scheduler from any thread.
    pub fn remote(&mut self) -> Remote<W> {
        let inbox = Arc::downgrade(self.core.services.inbox.get_or_insert_default());
        Remote { inbox }
    }
}

impl<W> Frame<'_, W> {
    /// Carries out the commands queued so far. Those that they queue wait for the next phase.
    pub(super) fn obey_remotes(&mut self) {
        let Some(inbox) = &self.core.services.inbox else {
            return;
        };
        let commands = core::mem::take(&mut *inbox.lock().unwrap_or_else(PoisonError::into_inner));
        for command in commands {
            if catch(|| command(self)).is_err() {
                complain(format_args!("a command from a remote panicked"));
            }
        }
    }
}
