//! A task and its run share one cell. The run writes what it yields and how it ends, and the task reads
//! that.

#[cfg(feature = "serde")]
mod save;

use alloc::rc::{Rc, Weak};
use core::any::{Any, TypeId};
use core::cell::{Cell, RefCell};
use core::fmt;

use crate::instruction::Kind;
use crate::scheduler::engine::body::Sink;
use crate::scheduler::engine::state::{Frame, Stepped};
use crate::scheduler::values::any_task::{AnyTask, Unclaimed};
use crate::scheduler::values::copying::in_search;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::panic::{Panic, complain};
use crate::scheduler::values::select::Select;
use crate::{Handle, Instruction, IntoWait, Step, Wait};

/// How a [`Task`] ended, with what it left behind.
#[derive(Debug)]
pub enum Outcome<R> {
    /// It returned this, which may be an `Err`.
    Done(R),
    /// It was ended early, or its scheduler was dropped.
    Terminated,
    /// It panicked.
    Panicked(Panic),
}

impl<R> Outcome<R> {
    /// The output, or `None` if the run was terminated.
    ///
    /// # Panics
    ///
    /// If the run panicked: that panic is raised again.
    pub fn output(self) -> Option<R> {
        match self {
            Self::Done(output) => Some(output),
            Self::Terminated => None,
            Self::Panicked(panic) => panic.raise(),
        }
    }
}

/// A view of one run: its latest yielded value `Y`, and its outcome with the output `R`.
///
/// Made by [`Frame::start_task`] or [`RunBuilder::task`](crate::scheduler::RunBuilder::task). Yielding a
/// reference to it waits for the run. Dropping it leaves the run running. An `Err` that has not been taken
/// when the last clone is dropped is reported.
///
/// A coroutine can keep one in a local through a snapshot or a save. The copy reads the copy of the run.
#[doc(alias = "Coroutine<T>")]
pub struct Task<Y, R> {
    handle: Handle,
    shared: Rc<Shared<Y, R>>,
}

pub(super) struct Shared<Y, R> {
    latest: RefCell<Option<Y>>,
    ending: Cell<Option<Ending>>,
    /// An output comes before the ending, and is not given out until then: `on_done` may still panic.
    outcome: RefCell<Option<Outcome<R>>>,
    /// What to report if the outcome is never taken.
    error: RefCell<Option<Panic>>,
    /// `None` in a snapshot or a save.
    unclaimed: RefCell<Option<Weak<Unclaimed>>>,
    /// The run was dropped without an end, as in a restore, after which its handle is used again.
    is_discarded: Cell<bool>,
    can_follow_a_copy: bool,
}

/// A snapshot goes by this, and has a copy of its own of what the clones share.
impl<Y, R> core::panic::UnwindSafe for Task<Y, R> {}

impl<Y, R> Task<Y, R> {
    pub(super) fn new(handle: Handle, shared: Rc<Shared<Y, R>>) -> Self {
        Self { handle, shared }
    }

    /// The run's handle.
    #[must_use]
    pub fn handle(&self) -> Handle {
        self.handle
    }

    fn own_handle(&self) -> Handle {
        if self.shared.is_discarded.get() {
            Handle::NONE
        } else {
            self.handle
        }
    }

    /// The value that the run yielded last, if it has yielded.
    #[doc(alias = "Current")]
    #[must_use]
    pub fn latest(&self) -> Option<Y>
    where
        Y: Clone,
    {
        self.shared.latest.borrow().clone()
    }

    /// How the run ended, or `None` while it is executing.
    #[must_use]
    pub fn ending(&self) -> Option<Ending> {
        self.shared.ending.get()
    }

    /// Takes the outcome, and with it the care for an `Err`. `None` while the run is executing, and once the outcome has been taken.
    #[must_use]
    pub fn take_outcome(&self) -> Option<Outcome<R>> {
        self.ending()?;
        self.shared.error.take();
        self.shared.outcome.take()
    }

    /// Takes the output, if the run is done and its outcome has not been taken.
    ///
    /// # Panics
    ///
    /// If the run panicked: that panic is raised again.
    #[doc(alias = "Value")]
    #[must_use]
    pub fn take_output(&self) -> Option<R> {
        self.take_outcome()?.output()
    }
}

impl<Y: 'static, R: 'static> Task<Y, R> {
    /// The task for a copy of the scheduler, if one is being made. Holders of one task share one copy.
    fn in_copy(
        handle: Handle,
        is_discarded: bool,
        copy: impl FnOnce() -> Shared<Y, R>,
    ) -> Option<Self> {
        // A discarded task may have the handle of another's run.
        let made = in_search(|found| (!is_discarded).then(|| found.meet_task(handle))?)?;
        let made = made.and_then(|made| (made as Rc<dyn Any>).downcast().ok());
        let shared = made.unwrap_or_else(|| {
            let shared = Rc::new(copy());
            if !is_discarded {
                in_search(|found| found.add_task(handle, shared.clone()));
            }
            shared
        });
        Some(Self { handle, shared })
    }
}

/// Clones share the outcome. Only a snapshot clones that, which is what the bounds are for.
impl<Y: Clone + 'static, R: Clone + 'static> Clone for Task<Y, R> {
    fn clone(&self) -> Self {
        let Self { handle, shared } = self;
        let copy = Self::in_copy(*handle, shared.is_discarded.get(), || shared.copy());
        copy.unwrap_or_else(|| Self::new(*handle, Rc::clone(shared)))
    }
}

impl<Y, R> fmt::Debug for Task<Y, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut task = f.debug_struct("Task");
        task.field("handle", &self.handle)
            .field("ending", &self.ending());
        task.finish_non_exhaustive()
    }
}

impl<Y, R> IntoWait for &Task<Y, R> {
    fn into_wait(self) -> Wait {
        Wait::Run(self.own_handle())
    }
}

impl<Y, R> IntoWait for Task<Y, R> {
    fn into_wait(self) -> Wait {
        Wait::Run(self.own_handle())
    }
}

impl<Y, R> From<&Task<Y, R>> for Select<'_> {
    fn from(task: &Task<Y, R>) -> Self {
        Self::Run(task.own_handle())
    }
}

impl<Y: 'static, R: 'static> Shared<Y, R> {
    /// `kind` is that of the run's instruction.
    pub(super) fn new(kind: Kind, unclaimed: &Rc<Unclaimed>) -> Rc<Self> {
        // Only a coroutine shows its output to code that does not know its type, and `()` is known anyway.
        let shows_output = kind == Kind::Coroutine || TypeId::of::<R>() == TypeId::of::<()>();
        let mut shared = Self::pending();
        shared.can_follow_a_copy = shows_output && TypeId::of::<Y>() == TypeId::of::<Wait>();
        shared.report_to(unclaimed);
        Rc::new(shared)
    }

    fn pending() -> Self {
        Self {
            latest: RefCell::new(None),
            ending: Cell::new(None),
            outcome: RefCell::new(None),
            error: RefCell::new(None),
            unclaimed: RefCell::new(None),
            is_discarded: Cell::new(false),
            can_follow_a_copy: true,
        }
    }

    fn copy(&self) -> Self
    where
        Y: Clone,
        R: Clone,
    {
        let copy = Self::pending();
        copy.latest.replace(self.latest.borrow().clone());
        copy.ending.set(self.ending.get());
        copy.outcome
            .replace(self.outcome.borrow().as_ref().map(|outcome| match outcome {
                Outcome::Done(output) => Outcome::Done(output.clone()),
                Outcome::Terminated => Outcome::Terminated,
                Outcome::Panicked(panic) => Outcome::Panicked(panic.copy()),
            }));
        copy.error
            .replace(self.error.borrow().as_ref().map(Panic::copy));
        copy.is_discarded.set(self.is_discarded.get());
        copy
    }
}

impl<Y: 'static, R: 'static> AnyTask for Shared<Y, R> {
    fn note(&self, wait: Wait) {
        if let Some(latest) = (&self.latest as &dyn Any).downcast_ref::<RefCell<Option<Wait>>>() {
            latest.replace(Some(wait));
        }
    }

    fn keep(&self, output: &mut dyn Any) {
        let mut unit = Some(());
        let shown = output.downcast_mut::<Option<R>>();
        let output = shown.or((&mut unit as &mut dyn Any).downcast_mut());
        self.outcome
            .replace(output.and_then(Option::take).map(Outcome::Done));
    }

    fn end(&self, ending: Ending, fault: Option<Panic>) {
        self.ending.set(Some(ending));
        let returned = self.outcome.take();
        let outcome = match fault {
            Some(panic) if !panic.is_error => Some(Outcome::Panicked(panic)),
            error => {
                self.error.replace(error);
                returned
            }
        };
        self.outcome.replace(outcome.or(Some(Outcome::Terminated)));
    }

    fn discard(&self) {
        if !self.has_ended() {
            self.is_discarded.set(true);
            self.end(Ending::Terminated, None);
        }
    }

    fn has_ended(&self) -> bool {
        self.ending.get().is_some()
    }

    fn can_follow_a_copy(&self) -> bool {
        self.can_follow_a_copy
    }

    fn report_to(&self, unclaimed: &Rc<Unclaimed>) {
        self.unclaimed.replace(Some(Rc::downgrade(unclaimed)));
    }
}

impl<Y, R> Drop for Shared<Y, R> {
    fn drop(&mut self) {
        let (Some(error), Some(unclaimed)) = (self.error.take(), self.unclaimed.take()) else {
            return;
        };
        let unclaimed = unclaimed.upgrade();
        if !unclaimed.as_ref().is_some_and(|it| it.is_muted.get()) {
            complain(format_args!("{error}"));
            if let Some(unclaimed) = unclaimed {
                unclaimed.errors.borrow_mut().push(error);
            }
        }
    }
}

impl<'a, W, I, Y, R> Sink<Frame<'a, W>, I> for Weak<Shared<Y, R>>
where
    I: Instruction<Frame<'a, W>, Yield = Y, Output = R>,
    Y: IntoWait + Clone,
    R: 'static,
{
    #[inline]
    fn take(&self, instruction: &I, step: Step<Y, R>, cx: &mut Frame<'a, W>) -> Stepped {
        match step {
            Step::Yielded(value) => {
                if let Some(shared) = self.upgrade() {
                    shared.latest.replace(Some(value.clone()));
                }
                Stepped::yielding(value.into_wait(), cx)
            }
            Step::Done(output) => cx.handle_output(instruction, output, |output, visit| {
                visit(&mut Some(output));
            }),
        }
    }
}
