//! A tween as an instruction: frames move it on, and orders move it anywhere.

use core::any::Any;

use super::builder::{Phase, Tween};
use super::callbacks::Callbacks;
use super::glide::Glide;
use super::plan::Speed;
use super::timeline::{FOREVER, Gone, Motion, Nanos, Progress, Stage, Timeline, Track};
use crate::scheduler::complain;
use crate::{Frame, Instruction, Mark, Step, Wait};

/// The latest moment that a tween can reach.
const LAST_MOMENT: Nanos = FOREVER - 1;

/// How a tween ended, unless it was killed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum TweenEnd {
    /// It played to its end.
    Completed,
    /// Its target, or that of one of its steps, was gone.
    TargetGone,
}

/// Any tween or sequence on the world `W`, for a function that returns one.
///
/// ```
/// use std::time::Duration;
/// use coroutine_core::{prelude::*, tween::Animation};
///
/// fn fade_to(alpha: f32) -> impl Animation<f32> {
///     Tween::to(|alpha: &mut f32| Some(alpha), alpha, Duration::from_secs(1))
/// }
///
/// let blink = Sequence::new().then(fade_to(0.0)).then(fade_to(1.0));
/// ```
pub trait Animation<W>:
    Timeline<W> + for<'a> Instruction<Frame<'a, W>, Yield = Wait, Output = TweenEnd> + 'static
{
}

impl<K: Track + 'static, C: Callbacks<K::World> + 'static> Animation<K::World> for Tween<K, C> {}

/// The mark that every tween has.
pub(super) fn tween_mark() -> Mark {
    #[derive(Hash)]
    struct AnyTween;

    Mark::of(&AnyTween)
}

/// What [`Tweens`](super::Tweens) sends to a tween that is on a scheduler.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Seek(Nanos),
    Complete,
    SetSpeed(Speed),
}

impl<K: Track, C: Callbacks<K::World>> Tween<K, C> {
    /// Where this frame takes the tween.
    #[inline]
    fn goal(&mut self, cx: &Frame<'_, K::World>) -> Nanos {
        let elapsed = match &mut self.plan {
            None => cx.time.delta_nanos(),
            Some(plan) if plan.unscaled => plan.apply_speed(cx.time.real_delta_nanos()),
            Some(plan) => plan.apply_speed(cx.time.delta_nanos()),
        };
        self.position.saturating_add(elapsed)
    }

    /// Moves forward with callbacks. It stops early if one of them kills or pauses the run, just
    /// as it would if the frame had ended there.
    fn play_to(&mut self, goal: Nanos, cx: &mut Frame<'_, K::World>) -> Progress {
        let goal = goal.min(LAST_MOMENT);
        let run = cx.handle();
        let heeds_pause = goal < LAST_MOMENT && run.is_some_and(|run| !cx.is_paused(run));
        while let Some(at) = self.next_event(Motion::PLAY).filter(|&at| at <= goal) {
            self.position = at;
            self.show(at, Motion::PLAY, cx.world)?;
            self.cross(Motion::PLAY, &mut Stage::Live(cx))?;
            if run.is_some_and(|run| cx.is_terminating(run) || (heeds_pause && cx.is_paused(run))) {
                return Ok(());
            }
        }
        if self.phase == Phase::Complete {
            return Ok(());
        }
        self.position = goal;
        self.show(goal, Motion::PLAY, cx.world)
    }

    /// Moves either way without callbacks, and leaves completion to the next step.
    fn seek(&mut self, goal: Nanos, world: &mut K::World) -> Progress {
        let goal = goal.min(LAST_MOMENT);
        let (back, on) = (Motion::quiet(false), Motion::quiet(true));
        if goal < self.position || goal == 0 {
            if self.phase == Phase::Complete {
                self.cross(back, &mut Stage::Quiet(world))?;
            }
            self.coast_to(goal, false, world)?;
            if goal <= self.plan().delay {
                self.cross(back, &mut Stage::Quiet(world))?;
            }
        }
        // At zero nothing has happened yet. At any other moment, all that is due by then has.
        if goal > 0 {
            let plan = self.plan();
            if self.phase == Phase::Waiting && goal >= plan.delay && plan.runs > 0 {
                self.cross(on, &mut Stage::Quiet(world))?;
            }
            self.coast_to(goal, true, world)?;
        }
        self.position = goal.min(self.length());
        Ok(())
    }

    fn obey(&mut self, order: Order, cx: &mut Frame<'_, K::World>) -> Progress {
        match order {
            Order::Seek(goal) => self.seek(goal, cx.world),
            Order::Complete if self.is_endless() => {
                complain(format_args!(
                    "an endless tween cannot complete; kill it instead"
                ));
                Ok(())
            }
            Order::Complete => self.play_to(LAST_MOMENT, cx),
            Order::SetSpeed(speed) => {
                self.plan_mut().speed = speed;
                Ok(())
            }
        }
    }

    /// Any step but a glide. Kept out of line, so that a glide has few registers to save.
    #[cold]
    #[inline(never)]
    fn full_step(
        &mut self,
        order: Option<Order>,
        cx: &mut Frame<'_, K::World>,
    ) -> Step<Wait, TweenEnd> {
        self.stop_gliding();
        let progress = match order {
            Some(order) => self.obey(order, cx),
            None => self.advance(cx),
        };
        self.conclude(progress, cx)
    }

    fn advance(&mut self, cx: &mut Frame<'_, K::World>) -> Progress {
        let goal = if self.is_ticking {
            self.goal(cx)
        } else {
            self.position
        };
        self.is_ticking = true;
        if K::HAS_EVENTS || self.phase != Phase::Playing || goal >= self.run_end() {
            return self.play_to(goal, cx);
        }
        self.position = goal;
        self.try_gliding();
        self.show_run(goal, Motion::PLAY, cx.world)
    }

    fn try_gliding(&mut self) {
        let plan = self.plan();
        let is_plain = plan.speed == Speed::NORMAL && !plan.unscaled && plan.laps() == 0;
        let (is_backward, start) = (plan.is_mirrored(), self.run_start());
        let into_run = self.position.saturating_sub(start);
        if is_plain && let Some(glide) = Glide::new(into_run, self.track.length(), is_backward) {
            self.position = self.position.saturating_add_signed(-glide.clock());
            self.glide = glide;
        }
    }

    fn conclude(&self, progress: Progress, cx: &mut Frame<'_, K::World>) -> Step<Wait, TweenEnd> {
        let Ok(()) = progress else {
            return Step::Done(TweenEnd::TargetGone);
        };
        if self.phase != Phase::Complete {
            return Step::Yielded(Wait::NextFrame);
        }
        // Inside a coroutine no order could reach it, so there it is never kept.
        let is_the_run = |run| cx.has_mark(run, tween_mark());
        if !self.plan().auto_kill && cx.handle().is_some_and(is_the_run) {
            Step::Yielded(Wait::Idle)
        } else {
            Step::Done(TweenEnd::Completed)
        }
    }
}

impl<'a, W, K, C> Instruction<Frame<'a, W>> for Tween<K, C>
where
    K: Track<World = W> + 'static,
    C: Callbacks<W> + 'static,
{
    type Yield = Wait;
    type Output = TweenEnd;

    #[inline]
    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, TweenEnd> {
        if K::HAS_EVENTS {
            return self.full_step(None, cx);
        }
        let Some(t) = self.glide.advance(cx.time.delta_nanos()) else {
            return self.full_step(None, cx);
        };
        match self.track.show_inside(t, cx.world) {
            Ok(()) => Step::Yielded(Wait::NextFrame),
            Err(Gone) => Step::Done(TweenEnd::TargetGone),
        }
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        visit(tween_mark());
    }

    fn step_for_message(
        &mut self,
        message: &mut dyn Any,
        cx: &mut Frame<'a, W>,
    ) -> Option<Step<Wait, TweenEnd>> {
        Some(self.full_step(Some(*message.downcast_ref()?), cx))
    }

    fn on_started(&mut self, cx: &mut Frame<'a, W>) {
        self.stop_gliding();
        self.is_ticking = false;
        // A tween that was kept after it completed plays again.
        if self.phase == Phase::Complete {
            // If the target is gone, the first step finds that out as well.
            let (Ok(()) | Err(Gone)) = self.seek(0, cx.world);
        }
    }

    fn on_terminated(&mut self, cx: &mut Frame<'a, W>) {
        self.fire_kill(cx);
    }

    fn on_done(&mut self, cx: &mut Frame<'a, W>) {
        self.fire_kill(cx);
    }
}
