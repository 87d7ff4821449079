//! The scheduler holds each run's instruction as a boxed [`Body`]. All that needs the instruction's
//! type is done here, on the inner side of that box.

use alloc::boxed::Box;
use core::any::{Any, type_name};
use core::fmt::Debug;

use super::state::{Body, BoxedBody, Frame, Notice, Stepped};
use crate::inspect::Location;
use crate::instruction::Kind;
use crate::scheduler::values::event::Event;
use crate::{Instruction, InstructionExt, IntoWait, Mark, Step, Wait};

/// An instruction that a [`Scheduler<W>`](crate::Scheduler) can run.
///
/// Implemented for every instruction that runs under a [`Frame`], yields something to wait for,
/// and borrows nothing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be started on a scheduler whose world is `{W}`",
    note = "a coroutine can be started if its `#[context]` is `&mut Frame<'_, {W}>` or it has none, and it yields something to wait for"
)]
pub trait Startable<W>: for<'a> Instruction<Frame<'a, W>, Yield: IntoWait> + 'static {}

impl<W, I> Startable<W> for I where I: for<'a> Instruction<Frame<'a, W>, Yield: IntoWait> + 'static {}

/// Steps a run's instruction or a combinator's child, and notes for the tracker if it has come to
/// another state.
///
/// This is done here, where the type is known, since it then comes to comparing two tags.
#[inline(always)]
pub(crate) fn step_and_track<'a, W, I: Instruction<Frame<'a, W>>>(
    instruction: &mut I,
    cx: &mut Frame<'a, W>,
) -> Step<I::Yield, I::Output> {
    let (before, moves) = (instruction.__digest(), cx.cursor.moves.count);
    let settle = |cx: &mut Frame<'a, W>| {
        // In a step that only goes through its children, the optimiser can tell.
        if cx.cursor.moves.count != moves {
            cx.settle_moves();
        }
    };
    match instruction.__step(cx, false) {
        Step::Yielded(value) => {
            if instruction.__digest() != before {
                cx.core.note_progress();
            }
            settle(cx);
            Step::Yielded(value)
        }
        Step::Done(output) => {
            cx.core.last_remainder = cx.cursor.moves.remainder;
            settle(cx);
            Step::Done(output)
        }
    }
}

/// Steps a run's instruction.
#[inline(always)]
pub(crate) fn step_root<'a, W, I: Instruction<Frame<'a, W>>>(
    instruction: &mut I,
    cx: &mut Frame<'a, W>,
) -> Step<I::Yield, I::Output> {
    if instruction.__kind() != Kind::Combinator {
        return step_and_track(instruction, cx);
    }
    cx.core.is_combining = true;
    let step = step_and_track(instruction, cx);
    cx.core.is_combining = false;
    step
}

/// Takes what a run's instruction has yielded or returned. `()` gives it to the scheduler alone, and a
/// task, which knows the types, keeps it too.
pub(crate) trait Sink<Cx, I: Instruction<Cx>> {
    fn take(&self, instruction: &I, step: Step<I::Yield, I::Output>, cx: &mut Cx) -> Stepped;
}

impl<'a, W, I: Instruction<Frame<'a, W>, Yield: IntoWait> + 'static> Sink<Frame<'a, W>, I> for () {
    #[inline(always)]
    fn take(
        &self,
        instruction: &I,
        step: Step<I::Yield, I::Output>,
        cx: &mut Frame<'a, W>,
    ) -> Stepped {
        match step {
            Step::Yielded(value) => Stepped::yielding(value.into_wait(), cx),
            Step::Done(output) => cx.handle_output(instruction, output, |output, visit| {
                instruction.show_output(output, visit);
            }),
        }
    }
}

impl Stepped {
    #[inline(always)]
    pub(crate) fn yielding<W>(wait: Wait, cx: &mut Frame<'_, W>) -> Self {
        if matches!(wait, Wait::NextFrame) {
            return Self::NextFrame;
        }
        cx.core.yielded = wait;
        Self::Wait
    }
}

/// Calls the hook that matches a notice.
pub(crate) fn call_hook<Cx>(instruction: &mut impl Instruction<Cx>, cx: &mut Cx, notice: Notice) {
    match notice {
        Notice::Event(Event::Started) => instruction.on_started(cx),
        Notice::Event(Event::Paused) => instruction.on_paused(cx),
        Notice::Event(Event::Resumed) => instruction.on_resumed(cx),
        Notice::Event(Event::Terminated) => instruction.on_terminated(cx),
        Notice::Event(Event::Done) => instruction.on_done(cx),
        #[cfg(feature = "tween")]
        Notice::Relay => instruction.relay(cx),
        _ => {}
    }
}

/// An instruction as a [`Body`], with its [`Sink`].
pub(crate) struct Run<I, S = ()>(pub(crate) I, pub(crate) S);

/// Out of line, this takes the step into a codegen unit of its own, where it is optimised less well.
#[inline(always)]
pub(crate) fn boxed<W>(instruction: impl Startable<W>) -> BoxedBody<W> {
    Box::new(Run(instruction, ()))
}

impl<W, I: Startable<W>, S: for<'a> Sink<Frame<'a, W>, I> + 'static> Body<W> for Run<I, S> {
    #[inline]
    fn step(&mut self, cx: &mut Frame<'_, W>) -> Stepped {
        let step = step_root(&mut self.0, cx);
        self.1.take(&self.0, step, cx)
    }

    fn step_for_message(
        &mut self,
        message: &mut dyn Any,
        cx: &mut Frame<'_, W>,
    ) -> Option<Stepped> {
        let step = self.0.step_for_message(message, cx)?;
        Some(self.1.take(&self.0, step, cx))
    }

    fn notify(&mut self, cx: &mut Frame<'_, W>, notice: Notice) {
        call_hook(&mut self.0, cx, notice);
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        Instruction::<Frame<'_, W>>::visit_marks(&self.0, visit);
    }

    fn inspect(&self, visit: &mut dyn FnMut(Location)) {
        Instruction::<Frame<'_, W>>::inspect(&self.0, visit);
    }

    fn show_locals(&self, visit: &mut dyn FnMut(Location, &dyn Debug)) {
        Instruction::<Frame<'_, W>>::__show_locals(&self.0, visit);
    }

    fn provide(&self, request: &mut dyn Any) {
        Instruction::<Frame<'_, W>>::__provide(&self.0, request);
    }

    fn prefetch(&self) {
        core::hint::black_box(Instruction::<Frame<'_, W>>::__digest(&self.0));
    }

    fn type_name(&self) -> &'static str {
        type_name::<I>()
    }

    fn as_any(&self) -> &dyn Any {
        &self.0
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        &mut self.0
    }

    #[cfg(feature = "tween")]
    fn tween_type(&self) -> Option<core::any::TypeId> {
        let mut is_tween = false;
        Body::<W>::visit_marks(self, &mut |mark| is_tween |= mark == Mark::TWEEN);
        is_tween.then(core::any::TypeId::of::<Self>)
    }

    #[cfg(feature = "tween")]
    fn into_tween(self: Box<Self>) -> Option<Box<dyn Any>> {
        Some(self)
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

/// The same for an instruction whose type is known.
pub(crate) fn name_of<Cx, I: Instruction<Cx>>(instruction: &I) -> &'static str {
    (instruction.location()).map_or(type_name::<I>(), Location::coroutine)
}
