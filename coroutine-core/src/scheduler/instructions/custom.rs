//! Short ways to write an instruction by hand.

use core::ops::{Deref, DerefMut};

use crate::instruction::Kind;
use crate::scheduler::engine::state::Frame;
use crate::{Instruction, IntoWait, Step, Wait};

/// An instruction that updates once a frame, and says whether to keep waiting.
///
/// ```
/// use coroutine_core::prelude::*;
/// use std::time::Duration;
///
/// struct WaitForFrame(u64);
///
/// impl<W> KeepWaiting<W> for WaitForFrame {
///     fn keep_waiting(&mut self, cx: &mut Frame<'_, W>) -> bool {
///         cx.time.frame() < self.0
///     }
/// }
///
/// let mut scheduler = Scheduler::new();
/// let run = scheduler.start(&mut (), coroutine_core::scheduler::Waiting(WaitForFrame(1)));
/// assert!(scheduler.is_executing(run));
/// scheduler.tick(&mut (), Duration::from_millis(16));
/// assert!(!scheduler.is_executing(run));
/// ```
#[doc(alias = "CustomYieldInstruction")]
pub trait KeepWaiting<W = ()> {
    /// Does one frame's work. Called at the start, and then in each update while it returns `true`.
    #[doc(alias = "keepWaiting")]
    fn keep_waiting(&mut self, cx: &mut Frame<'_, W>) -> bool;

    /// See [`Instruction::on_started`].
    fn on_started(&mut self, _cx: &mut Frame<'_, W>) {}

    /// See [`Instruction::on_paused`].
    fn on_paused(&mut self, _cx: &mut Frame<'_, W>) {}

    /// See [`Instruction::on_resumed`].
    fn on_resumed(&mut self, _cx: &mut Frame<'_, W>) {}

    /// See [`Instruction::on_terminated`].
    fn on_terminated(&mut self, _cx: &mut Frame<'_, W>) {}

    /// See [`Instruction::on_done`].
    fn on_done(&mut self, _cx: &mut Frame<'_, W>) {}
}

/// Makes an [`Instruction`] of a [`KeepWaiting`], to start or to run with `yield_from!`.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Waiting<T>(pub T);

macro_rules! keep_waiting_hooks {
    ($($hook:ident)*) => {$(
        fn $hook(&mut self, cx: &mut Frame<'_, W>) {
            self.0.$hook(cx);
        }
    )*};
}

impl<W, T: KeepWaiting<W>> Instruction<Frame<'_, W>> for Waiting<T> {
    type Yield = Wait;
    type Output = ();

    #[inline]
    fn step(&mut self, cx: &mut Frame<'_, W>) -> Step<Wait, ()> {
        if self.0.keep_waiting(cx) {
            Step::Yielded(Wait::NextFrame)
        } else {
            Step::Done(())
        }
    }

    keep_waiting_hooks!(on_started on_paused on_resumed on_terminated on_done);
}

impl<T> Deref for Waiting<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Waiting<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// An instruction whose steps are the calls of a closure.
pub fn from_fn<W, R, F>(step: F) -> FromFn<F>
where
    F: FnMut(&mut Frame<'_, W>) -> Step<Wait, R>,
{
    FromFn(step)
}

/// The instruction that [`from_fn`] makes.
#[derive(Clone, Copy)]
pub struct FromFn<F>(F);

impl<W, R, F> Instruction<Frame<'_, W>> for FromFn<F>
where
    F: FnMut(&mut Frame<'_, W>) -> Step<Wait, R>,
{
    type Yield = Wait;
    type Output = R;

    #[inline]
    fn step(&mut self, cx: &mut Frame<'_, W>) -> Step<Wait, R> {
        (self.0)(cx)
    }
}

/// An instruction that yields once, so that a handle, a task or a `Duration` can be given to a combinator.
/// A [`Wait`] can be as it is.
pub fn wait_for(wait: impl IntoWait) -> WaitFor {
    WaitFor(Some(wait.into_wait()))
}

/// The instruction that [`wait_for`] makes.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WaitFor(pub(super) Option<Wait>);

impl<Cx: ?Sized> Instruction<Cx> for WaitFor {
    type Yield = Wait;
    type Output = ();

    #[inline]
    fn step(&mut self, _: &mut Cx) -> Step<Wait, ()> {
        self.0.take().map_or(Step::Done(()), Step::Yielded)
    }

    #[inline]
    fn __kind(&self) -> Kind {
        Kind::Wait
    }
}
