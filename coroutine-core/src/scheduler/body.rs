//! An instruction with its type erased.

use alloc::boxed::Box;
use core::any::{Any, type_name};

use super::{Ending, Event, Frame, Panic};
use crate::inspect::Location;
use crate::{Instruction, IntoWait, Mark, Step, Wait};

/// An instruction that a [`Scheduler<W>`](super::Scheduler) can run.
///
/// Implemented for every instruction that runs under a [`Frame`], yields something to wait for,
/// and borrows nothing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be started on a scheduler whose world is `{W}`",
    note = "a coroutine can be started if its `#[context]` is `&mut Frame<'_, {W}>` or it has none, and it yields something to wait for"
)]
pub trait Startable<W>: for<'a> Instruction<Frame<'a, W>, Yield: IntoWait> + 'static {}

impl<W, I> Startable<W> for I where I: for<'a> Instruction<Frame<'a, W>, Yield: IntoWait> + 'static {}

/// What a step came to, in one register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signal {
    NextFrame,
    /// Some other wait, which is in `Core::yielded`.
    Wait,
    Done,
}

impl Signal {
    #[inline]
    pub(super) fn of<W, R>(step: Step<impl IntoWait, R>, cx: &mut Frame<'_, W>) -> Self {
        let Step::Yielded(value) = step else {
            return Self::Done;
        };
        let wait = value.into_wait();
        if matches!(wait, Wait::NextFrame) {
            return Self::NextFrame;
        }
        cx.core.yielded = wait;
        Self::Wait
    }
}

pub(crate) type BoxedBody<W> = Box<dyn Body<W>>;

pub(crate) trait Body<W> {
    fn step(&mut self, cx: &mut Frame<'_, W>) -> Signal;
    fn step_for_message(&mut self, message: &mut dyn Any, cx: &mut Frame<'_, W>) -> Option<Signal>;
    fn visit_marks(&self, visit: &mut dyn FnMut(Mark));
    fn hook(&mut self, cx: &mut Frame<'_, W>, event: Event);
    /// Learns how the run ended, after the last hook.
    fn conclude(&mut self, _ending: Ending, _panic: Option<Panic>) {}
    fn inspect(&self, visit: &mut dyn FnMut(Location));
    fn type_name(&self) -> &'static str;
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    /// The instruction, unless a [`Task`](super::Task) is tied to this very copy of it.
    fn unobserved(&self) -> Option<&dyn Any> {
        Some(self.as_any())
    }
}

/// Calls the hook that matches an event.
pub(super) fn call_hook<Cx, I: Instruction<Cx>>(instruction: &mut I, cx: &mut Cx, event: Event) {
    match event {
        Event::Started => instruction.on_started(cx),
        Event::Paused => instruction.on_paused(cx),
        Event::Resumed => instruction.on_resumed(cx),
        Event::Terminated => instruction.on_terminated(cx),
        Event::Done => instruction.on_done(cx),
        Event::Panicked => {}
    }
}

impl<W, I: Startable<W>> Body<W> for I {
    #[inline]
    fn step(&mut self, cx: &mut Frame<'_, W>) -> Signal {
        Signal::of(Instruction::step(self, cx), cx)
    }

    fn step_for_message(&mut self, message: &mut dyn Any, cx: &mut Frame<'_, W>) -> Option<Signal> {
        Instruction::step_for_message(self, message, cx).map(|step| Signal::of(step, cx))
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        Instruction::<Frame<'_, W>>::visit_marks(self, visit);
    }

    fn hook(&mut self, cx: &mut Frame<'_, W>, event: Event) {
        call_hook(self, cx, event);
    }

    fn inspect(&self, visit: &mut dyn FnMut(Location)) {
        Instruction::<Frame<'_, W>>::inspect(self, visit);
    }

    fn type_name(&self) -> &'static str {
        type_name::<I>()
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}

/// What to call a run that has no name: its coroutine's function, or else its type.
pub(crate) fn describe<W>(body: &dyn Body<W>) -> &'static str {
    let mut outermost = None;
    body.inspect(&mut |location| {
        outermost.get_or_insert(location.coroutine());
    });
    outermost.unwrap_or_else(|| body.type_name())
}
