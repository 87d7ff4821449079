//! A run whose yields and output can be read.

use alloc::rc::Rc;
use core::any::{Any, type_name};
use core::cell::{Cell, RefCell};
use core::fmt;

use crate::inspect::Location;
use crate::scheduler::engine::body::{call_hook, step_and_track};
use crate::scheduler::engine::state::{Body, Frame, Notice, Signal};
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::panic::Panic;
use crate::scheduler::values::select::Select;
use crate::{Handle, Instruction, IntoWait, Mark, Step, Wait};

/// How a [`Task`] ended, with what it left behind.
#[derive(Debug)]
pub enum Outcome<R> {
    /// It returned this.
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
/// reference to it waits for the run. Dropping it leaves the run running.
#[doc(alias = "Coroutine<T>")]
pub struct Task<Y, R> {
    handle: Handle,
    shared: Rc<Shared<Y, R>>,
}

pub(super) struct Shared<Y, R> {
    latest: RefCell<Option<Y>>,
    ending: Cell<Option<Ending>>,
    outcome: Cell<Option<Outcome<R>>>,
    /// The run was dropped without an end, as in a restore, after which its handle is used again.
    is_discarded: Cell<bool>,
}

impl<Y, R> Task<Y, R> {
    pub(super) fn new(start: impl FnOnce(Rc<Shared<Y, R>>) -> Handle) -> Self {
        let shared = Rc::new(Shared {
            latest: RefCell::new(None),
            ending: Cell::new(None),
            outcome: Cell::new(None),
            is_discarded: Cell::new(false),
        });
        let handle = start(Rc::clone(&shared));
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

    /// Takes the outcome. `None` while the run is executing, and once the outcome has been taken.
    #[must_use]
    pub fn take_outcome(&self) -> Option<Outcome<R>> {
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

impl<Y, R> Clone for Task<Y, R> {
    fn clone(&self) -> Self {
        let (handle, shared) = (self.handle, Rc::clone(&self.shared));
        Self { handle, shared }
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

impl<Y, R> Shared<Y, R> {
    pub(super) fn observe<I>(self: Rc<Self>, instruction: I) -> Observed<I, Y, R> {
        Observed {
            instruction,
            output: None,
            shared: self,
        }
    }
}

/// The body of a run that has a [`Task`].
pub(super) struct Observed<I, Y, R> {
    instruction: I,
    /// Held back until `on_done` has returned, since a panic there changes the outcome.
    output: Option<R>,
    shared: Rc<Shared<Y, R>>,
}

impl<I, Y: Clone, R> Observed<I, Y, R> {
    fn note(&mut self, step: Step<Y, R>) -> Step<Y, ()> {
        match step {
            Step::Yielded(value) => {
                self.shared.latest.replace(Some(value.clone()));
                Step::Yielded(value)
            }
            Step::Done(output) => {
                self.output = Some(output);
                Step::Done(())
            }
        }
    }
}

impl<W, I, Y, R> Body<W> for Observed<I, Y, R>
where
    I: for<'a> Instruction<Frame<'a, W>, Yield = Y, Output = R> + 'static,
    Y: IntoWait + Clone + 'static,
    R: 'static,
{
    fn step(&mut self, cx: &mut Frame<'_, W>) -> Signal {
        let step = step_and_track(&mut self.instruction, cx);
        Signal::of(self.note(step), cx)
    }

    fn step_for_message(&mut self, message: &mut dyn Any, cx: &mut Frame<'_, W>) -> Option<Signal> {
        let step = Instruction::step_for_message(&mut self.instruction, message, cx)?;
        Some(Signal::of(self.note(step), cx))
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        Instruction::<Frame<'_, W>>::visit_marks(&self.instruction, visit);
    }

    fn notify(&mut self, cx: &mut Frame<'_, W>, notice: Notice<'_>) {
        let Notice::Outcome(ending, panic) = notice else {
            return call_hook(&mut self.instruction, cx, notice);
        };
        let outcome = panic.take().map(Outcome::Panicked);
        let outcome = outcome.or_else(|| self.output.take().map(Outcome::Done));
        self.shared
            .end(ending, outcome.unwrap_or(Outcome::Terminated));
    }

    fn inspect(&self, visit: &mut dyn FnMut(Location)) {
        Instruction::<Frame<'_, W>>::inspect(&self.instruction, visit);
    }

    fn type_name(&self) -> &'static str {
        type_name::<I>()
    }

    fn as_any(&self) -> &dyn Any {
        &self.instruction
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        &mut self.instruction
    }

    fn unobserved(&self) -> Option<&dyn Any> {
        (Rc::strong_count(&self.shared) == 1).then_some(&self.instruction)
    }
}

impl<Y, R> Shared<Y, R> {
    fn end(&self, ending: Ending, outcome: Outcome<R>) {
        self.ending.set(Some(ending));
        self.outcome.set(Some(outcome));
    }
}

impl<I, Y, R> Drop for Observed<I, Y, R> {
    fn drop(&mut self) {
        if self.shared.ending.get().is_none() {
            self.shared.is_discarded.set(true);
            self.shared.end(Ending::Terminated, Outcome::Terminated);
        }
    }
}
