//! Controlling tweens that are on a scheduler.

use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::plan::Speed;
use super::run::{Order, tween_mark};
use crate::scheduler::complain;
use crate::{Frame, Handle, Seconds, Select};

impl<'a, W> Frame<'a, W> {
    /// The tweens among the runs with this handle, name, tag or owner.
    ///
    /// A run is a tween if a tween or sequence was itself started. A coroutine that runs one with
    /// `yield_from!` is not.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use coroutine_core::prelude::*;
    /// let (mut x, mut scheduler) = (0.0_f32, Scheduler::new());
    /// let mut cx = scheduler.frame(&mut x);
    /// let slide = Tween::to(|x: &mut f32| Some(x), 10.0, Duration::from_secs(4));
    /// cx.prepare(slide).name("slide").start();
    ///
    /// cx.tweens("slide").seek(Duration::from_secs(1));
    /// assert_eq!(*cx.world, 2.5);
    /// ```
    pub fn tweens<'s>(&mut self, runs: impl Into<Select<'s>>) -> Tweens<'_, 'a, W> {
        let mut runs = self.select(runs);
        let mark = tween_mark();
        runs.retain(|&run| self.has_mark(run, mark));
        Tweens { cx: self, runs }
    }

    /// Every tween, and no other run.
    #[doc(
        alias = "PauseAll",
        alias = "PlayAll",
        alias = "KillAll",
        alias = "CompleteAll"
    )]
    pub fn all_tweens(&mut self) -> Tweens<'_, 'a, W> {
        self.tweens(Select::All)
    }
}

/// Some tweens, chosen by [`Frame::tweens`] or [`Frame::all_tweens`].
///
/// Each action goes through them in start order, and returns how many it reached. It takes effect
/// before it returns, also on a paused tween. From a tween's own callback, pausing and killing
/// take effect when the callback returns, and the others at the end of the tween's step.
#[must_use = "choosing tweens does nothing to them"]
pub struct Tweens<'c, 'a, W> {
    cx: &'c mut Frame<'a, W>,
    runs: Vec<Handle>,
}

impl<W> Tweens<'_, '_, W> {
    /// Skips a tween that has ended since it was chosen, as one's callback may end another.
    fn for_each<R>(&mut self, action: impl Fn(&mut Frame<'_, W>, Handle) -> R) -> usize {
        let mut reached = 0;
        for &run in &self.runs {
            if self.cx.is_executing(run) {
                action(self.cx, run);
                reached += 1;
            }
        }
        reached
    }

    fn order(&mut self, order: Order) -> usize {
        self.for_each(|cx, run| cx.send(run, order))
    }

    /// Their handles, in start order.
    #[must_use]
    pub fn handles(&self) -> &[Handle] {
        &self.runs
    }

    /// Whether some were chosen, and all of them have completed and are being kept by
    /// [`auto_kill(false)`](super::Tween::auto_kill).
    #[must_use]
    #[doc(alias = "IsComplete")]
    pub fn is_complete(&self) -> bool {
        !self.runs.is_empty() && self.runs.iter().all(|&run| self.cx.is_idle(run))
    }

    /// Pauses them.
    pub fn pause(&mut self) -> usize {
        self.for_each(|cx, run| cx.pause(run))
    }

    /// Ends their pause, as [`Frame::resume`] does.
    #[doc(alias = "resume")]
    pub fn play(&mut self) -> usize {
        self.for_each(|cx, run| cx.resume(run))
    }

    /// Ends them where they are, as [`Frame::terminate`] does.
    #[doc(alias = "terminate")]
    pub fn kill(&mut self) -> usize {
        self.for_each(|cx, run| cx.terminate(run))
    }

    /// Plays them to their ends now, firing every callback on the way, as one long frame would.
    ///
    /// An endless tween has no end: it logs an error and goes on.
    pub fn complete(&mut self) -> usize {
        self.order(Order::Complete)
    }

    /// Moves them to this time since their start, delay and loops included, and writes the values.
    ///
    /// No callback fires, and those later than `time` are still to come. A tween that is moved to
    /// its end completes in its next frame, so a paused one can be scrubbed there and back.
    #[doc(alias = "Goto")]
    pub fn seek(&mut self, time: impl Seconds) -> usize {
        self.order(Order::Seek(time.nanos()))
    }

    /// Moves them back to their start values, and pauses them.
    pub fn rewind(&mut self) -> usize {
        self.seek(Duration::ZERO);
        self.pause()
    }

    /// Plays them again, delay included, from the start values that they read the first time.
    pub fn restart(&mut self) -> usize {
        self.seek(Duration::ZERO);
        self.play()
    }

    /// Changes their [speed](super::Tween::speed). A factor that is negative or not finite logs an
    /// error, and reaches none.
    pub fn set_speed(&mut self, factor: f32) -> usize {
        match Speed::new(factor) {
            Ok(speed) => self.order(Order::SetSpeed(speed)),
            Err(error) => {
                complain(format_args!("{error}"));
                0
            }
        }
    }
}

impl<W> fmt::Debug for Tweens<'_, '_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tweens").field(&self.runs).finish()
    }
}
