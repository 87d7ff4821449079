//! Any instruction as the body of a run.

use core::any::{Any, type_name};

use super::state::{Body, Frame, Notice, Signal};
use crate::inspect::Location;
use crate::scheduler::values::event::Event;
use crate::scheduler::values::output::Output;
use crate::{Instruction, IntoWait, Mark, Step, Wait};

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

impl Signal {
    #[inline]
    pub(crate) fn of<W, R>(step: Step<impl IntoWait, R>, cx: &mut Frame<'_, W>) -> Self {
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

/// Steps a run's instruction or a combinator's child, and notes for the tracker if it has come to another state.
///
/// This is done here, where the type is known, since it then comes to comparing two tags.
#[inline(always)]
pub(crate) fn step_and_track<'a, W, I: Instruction<Frame<'a, W>>>(
    instruction: &mut I,
    cx: &mut Frame<'a, W>,
) -> Step<I::Yield, I::Output> {
    let before = instruction.__digest();
    let step = instruction.step(cx);
    if matches!(step, Step::Yielded(_)) && instruction.__digest() != before {
        cx.core.note_progress();
    }
    step
}

/// Calls the hook that matches a notice.
pub(crate) fn call_hook<Cx>(
    instruction: &mut impl Instruction<Cx>,
    cx: &mut Cx,
    notice: Notice<'_>,
) {
    match notice {
        Notice::Event(Event::Started) => instruction.on_started(cx),
        Notice::Event(Event::Paused) => instruction.on_paused(cx),
        Notice::Event(Event::Resumed) => instruction.on_resumed(cx),
        Notice::Event(Event::Terminated) => instruction.on_terminated(cx),
        Notice::Event(Event::Done) => instruction.on_done(cx),
        _ => {}
    }
}

impl<W, I: Startable<W>> Body<W> for I {
    #[inline]
    fn step(&mut self, cx: &mut Frame<'_, W>) -> Signal {
        match step_and_track(self, cx) {
            Step::Done(output) if cx.core.services.on_output.is_some() => {
                Instruction::show_output(self, output, &mut |value| offer(self, value, cx));
                Signal::Done
            }
            step => Signal::of(step, cx),
        }
    }

    fn step_for_message(&mut self, message: &mut dyn Any, cx: &mut Frame<'_, W>) -> Option<Signal> {
        Instruction::step_for_message(self, message, cx).map(|step| Signal::of(step, cx))
    }

    fn notify(&mut self, cx: &mut Frame<'_, W>, notice: Notice<'_>) {
        call_hook(self, cx, notice);
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        Instruction::<Frame<'_, W>>::visit_marks(self, visit);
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

/// Shows the host what the calling run has returned.
fn offer<W>(body: &dyn Body<W>, value: &mut dyn Any, cx: &mut Frame<'_, W>) {
    let core = &*cx.core;
    if let (Some(handler), Some(index)) = (&core.services.on_output, core.running()) {
        let extra = core.extras.get(index);
        let name = extra.and_then(|extra| extra.links().name.as_deref());
        let name = name.unwrap_or_else(|| describe(body));
        let site = core.record(index).site;
        handler(cx.world, Output { value, name, site });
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
