//! Options are gathered before the start, so that they hold from the run's first hook on.

use alloc::boxed::Box;
use alloc::rc::Rc;

use super::task::{Shared, Task};
use crate::scheduler::engine::body::{Run, Startable, boxed};
use crate::scheduler::engine::start::Setup;
use crate::scheduler::engine::state::{BoxedBody, Callback, Frame};
use crate::scheduler::tables::callbacks::Callbacks;
use crate::scheduler::tables::slot::Flags;
use crate::scheduler::values::any_task::TaskLink;
use crate::scheduler::values::event::{Ending, Event};
use crate::scheduler::values::panic::Site;
use crate::scheduler::values::position::Position;
use crate::scheduler::values::select::{Label, Owner};
use crate::{Handle, Instruction, IntoWait};

/// A run that is about to start. Made by [`Frame::prepare`].
#[must_use = "nothing runs until `start` or `task` is called"]
pub struct RunBuilder<'f, 'a, W, I> {
    frame: &'f mut Frame<'a, W>,
    instruction: I,
    site: Site,
    flags: Flags,
    setup: Setup<W>,
}

impl<'f, 'a, W, I> RunBuilder<'f, 'a, W, I> {
    pub(in crate::scheduler) fn new(
        frame: &'f mut Frame<'a, W>,
        instruction: I,
        site: Site,
    ) -> Self {
        Self {
            frame,
            instruction,
            site,
            flags: Flags::NONE,
            setup: Setup::default(),
        }
    }

    /// Names the run, for selecting it and for the tracker. Runs may share a name.
    pub fn name(mut self, name: impl Into<Label>) -> Self {
        self.setup.links.name = Some(name.into());
        self
    }

    /// Adds a tag, which selects the run as its name does.
    pub fn tag(mut self, tag: impl Into<Label>) -> Self {
        self.setup.links.tags.push(tag.into());
        self
    }

    /// Gives the run an owner to end with; see [`set_owner_check`](crate::Scheduler::set_owner_check).
    pub fn owner(mut self, owner: Owner) -> Self {
        self.setup.links.owner = Some(owner);
        self
    }

    /// Makes the run pause, resume and end with another.
    ///
    /// If the parent has ended, the run is terminated before its first step.
    pub fn parent(mut self, parent: Handle) -> Self {
        self.setup.links.parent = Some(parent);
        self
    }

    /// Lets snapshots and saves leave out the run and its children. Where one is restored, they
    /// have been terminated: a restore or a load ends the transient runs with their clean-ups.
    pub fn transient(mut self) -> Self {
        self.flags.set(Flags::TRANSIENT, true);
        self
    }

    /// Says where the run was started, for a host that starts it on someone's behalf. By default
    /// that is the caller of [`Frame::prepare`].
    pub fn started_at(mut self, site: &'static core::panic::Location<'static>) -> Self {
        self.site = site;
        self
    }

    /// Adds a handler. Those of one event are called in the order they were added. A snapshot clones it.
    pub fn on(
        mut self,
        event: Event,
        handler: impl FnMut(&mut Frame<'_, W>) + Clone + 'static,
    ) -> Self {
        let handlers = self.setup.callbacks.get_or_insert_default();
        handlers.add(event, Callback::handler(handler));
        self
    }

    /// Has `cleanup` called when the run ends, however it ends, after its handlers and destructor.
    /// A snapshot clones it.
    pub fn finally(
        self,
        cleanup: impl FnOnce(&mut Frame<'_, W>, Ending) + Clone + 'static,
    ) -> Self {
        self.cleanup(Callback::finally(cleanup))
    }

    /// Like [`finally`](Self::finally), but starts an instruction, and so lets the run go into
    /// saves too; see [`Frame::finally_start`].
    pub fn finally_start(self, cleanup: impl Startable<W>) -> Self {
        self.cleanup(Callback::Start(Some(boxed(cleanup))))
    }

    fn cleanup(mut self, cleanup: Callback<W>) -> Self {
        let scope = self.setup.scopes.entry(Position::START);
        scope.cleanups.push_back(cleanup);
        self
    }

    /// Gives the run handlers that outlive it.
    pub(in crate::scheduler) fn inherit(mut self, handlers: Callbacks<Callback<W>>) -> Self {
        self.setup.inherited = Some(handlers);
        self
    }

    /// Starts the run, as [`Frame::start`] does.
    pub fn start(self) -> Handle
    where
        I: Startable<W>,
    {
        self.launch(boxed)
    }

    /// Starts the run, and returns a view of what it yields and how it ends.
    pub fn task<Y, R>(mut self) -> Task<Y, R>
    where
        I: for<'b> Instruction<Frame<'b, W>, Yield = Y, Output = R> + 'static,
        Y: IntoWait + Clone + 'static,
        R: 'static,
    {
        let kind = self.instruction.__kind();
        let shared = Shared::new(kind, &self.frame.core.services.unclaimed);
        let sink = Rc::downgrade(&shared);
        self.setup.task = Some(TaskLink(sink.clone()));
        let handle = self.launch(|instruction| Box::new(Run(instruction, sink)));
        Task::new(handle, shared)
    }

    pub(in crate::scheduler) fn launch(self, erase: impl FnOnce(I) -> BoxedBody<W>) -> Handle {
        let body = erase(self.instruction);
        self.frame
            .launch(body, self.site, self.flags, Some(self.setup))
    }
}
