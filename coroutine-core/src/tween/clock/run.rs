//! A tween as an instruction.

use core::any::Any;

use super::builder::Tween;
use super::callbacks::{Callbacks, Event};
use super::glide::Glide;
use super::layers::{self, Request};
use super::orders::Order;
use super::plan::{ENDLESS, Speed};
use super::search::{self, Question};
use super::timeline::{Gone, Motion, Nanos, Phase, Progress, Role, Timeline, Track};
use crate::{Frame, Instruction, Mark, Step, Wait};

/// How a tween ended, unless it was killed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum TweenEnd {
    /// It played to its end.
    Completed,
    /// Its target, or that of one of its steps, was gone.
    TargetGone,
    /// It [played backwards](crate::tween::Tweens::play_backwards) to its start.
    Rewound,
}

/// Any tween or sequence on the world `W`, for a function that returns one.
///
/// ```
/// use std::time::Duration;
/// use coroutine_core::{prelude::*, tween::Animation};
///
/// fn fade_to(alpha: f32) -> impl Animation<f32> {
///     Tween::field(|alpha: &mut f32| Some(alpha), alpha, Duration::from_secs(1))
/// }
///
/// let blink = Sequence::new().then(fade_to(0.0)).then(fade_to(1.0));
/// ```
pub trait Animation<W>:
    Timeline<W> + for<'a> Instruction<Frame<'a, W>, Yield = Wait, Output = TweenEnd> + 'static
{
}

impl<K: Track + 'static, C: Callbacks<K::World> + 'static> Animation<K::World> for Tween<K, C> {}

impl<K: Track, C: Callbacks<K::World>> Tween<K, C> {
    /// Where this frame takes the tween.
    #[inline]
    fn goal(&mut self, cx: &Frame<'_, K::World>) -> Nanos {
        let elapsed = match &mut self.plan {
            _ if !self.is_ticking => 0,
            None => cx.time.delta_nanos(),
            Some(plan) if plan.unscaled => plan.apply_speed(cx.time.real_delta_nanos()),
            Some(plan) => plan.apply_speed(cx.time.delta_nanos()),
        };
        let elapsed = if self.plan().runs == ENDLESS {
            self.make_room(elapsed)
        } else {
            elapsed
        };
        let position = self.position();
        if self.plan().is_backward {
            position.saturating_sub(elapsed)
        } else {
            position.saturating_add(elapsed)
        }
    }

    /// Keeps the clock of an endless tween from running out, by forgetting runs once centuries of them
    /// have passed. Returns as much of `elapsed` as fits.
    fn make_room(&mut self, elapsed: Nanos) -> Nanos {
        const QUARTER: Nanos = Nanos::MAX / 4;
        if self.position() > QUARTER && self.plan().laps() == 0 {
            // In pairs, to keep a yoyo's direction.
            let runs = self.plan().run.saturating_sub(2) & !1;
            self.plan_mut().run -= runs;
            self.halt_at(
                self.position()
                    .saturating_sub(runs.saturating_mul(self.track.length())),
            );
        }
        elapsed.min(QUARTER)
    }

    #[inline(always)]
    fn glide_on(&mut self, cx: &mut Frame<'_, K::World>) -> Step<Wait, TweenEnd> {
        let Some(t) = self.glide.advance(cx.time.delta_nanos()) else {
            return self.full_step(cx);
        };
        match self.track.show_inside(t, cx.world) {
            Ok(()) => Step::Yielded(Wait::NextFrame),
            Err(Gone) => Step::Done(TweenEnd::TargetGone),
        }
    }

    /// Glides on if the value is as the last step left it, and so has no layer on it.
    #[inline(never)]
    fn wary_step(&mut self, cx: &mut Frame<'_, K::World>) -> Step<Wait, TweenEnd> {
        match self.glide.advance(0) {
            Some(t) if self.track.is_undisturbed_inside(t, cx.world) => self.glide_on(cx),
            _ => self.full_step(cx),
        }
    }

    /// Any step but a glide. Kept out of line, so that a glide has few registers to save.
    #[cold]
    #[inline(never)]
    fn full_step(&mut self, cx: &mut Frame<'_, K::World>) -> Step<Wait, TweenEnd> {
        self.stop_gliding();
        let progress = self.advance(cx);
        self.conclude(progress, cx)
    }

    fn advance(&mut self, cx: &mut Frame<'_, K::World>) -> Progress {
        let goal = self.goal(cx);
        self.is_ticking = true;
        let is_eventless = !K::HAS_STEPS
            && self.phase == Phase::Playing
            && !self.plan().is_backward
            && goal < self.run_end()
            && !self.callbacks.listens(Event::Update);
        if !is_eventless || self.may_be_covered(cx.world) {
            return self.play_to(goal, cx);
        }
        self.halt_at(goal);
        self.try_gliding();
        self.show_run(goal, Motion::live(true), cx.world)
    }

    fn may_be_covered(&self, world: &mut K::World) -> bool {
        let mut is_disturbed = || {
            let t = self.track_share(self.position());
            self.track.disturbance(t, self.plan().laps(), world) > 0.0
        };
        K::ROLE == Some(Role::Adds) || layers::exist() && is_disturbed()
    }

    fn try_gliding(&mut self) {
        let plan = self.plan();
        let is_plain = plan.speed == Speed::NORMAL && !plan.unscaled && plan.laps() == 0;
        let (is_backward, start) = (plan.is_mirrored(), self.run_start());
        let origin = if is_backward { self.run_end() } else { start };
        let into_run = self.position().saturating_sub(start);
        if is_plain
            && self.track.can_glide()
            && let Some(glide) = Glide::new(into_run, self.track.length(), is_backward)
        {
            self.glide = glide;
            if let Some(plan) = &mut self.plan {
                plan.glide_origin = origin;
            }
        }
    }

    fn conclude(&self, progress: Progress, cx: &mut Frame<'_, K::World>) -> Step<Wait, TweenEnd> {
        let end = match (progress, self.phase, self.plan().is_backward) {
            (Err(Gone), ..) => return Step::Done(TweenEnd::TargetGone),
            (_, Phase::Complete, false) => TweenEnd::Completed,
            (_, Phase::Waiting, true) => TweenEnd::Rewound,
            _ => return Step::Yielded(Wait::NextFrame),
        };
        // Inside a coroutine no order could reach it, so there it is never kept.
        if !self.plan().auto_kill && search::is_in_own_run(cx) {
            Step::Yielded(Wait::Idle)
        } else {
            Step::Done(end)
        }
    }

    fn end(&mut self, cx: &mut Frame<'_, K::World>) {
        if self.is_in_runs() {
            layers::remove(self, cx);
        }
        self.fire_kill(cx);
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
        if K::HAS_STEPS || K::ROLE == Some(Role::Adds) {
            self.full_step(cx)
        } else if layers::exist() {
            self.wary_step(cx)
        } else {
            self.glide_on(cx)
        }
    }

    #[inline]
    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        search::visit_marks(self, visit);
    }

    fn step_for_message(
        &mut self,
        message: &mut dyn Any,
        cx: &mut Frame<'a, W>,
    ) -> Option<Step<Wait, TweenEnd>> {
        if let Some(request) = message.downcast_ref::<Request>() {
            request.grant(self, cx.world);
        } else if let Some(question) = message.downcast_ref::<Question>() {
            question.answer(self, cx);
        } else if let Some(order) = message.downcast_ref::<Order>() {
            self.stop_gliding();
            let progress = self.obey(order, cx);
            return Some(self.conclude(progress, cx));
        }
        None
    }

    fn on_started(&mut self, cx: &mut Frame<'a, W>) {
        self.stop_gliding();
        self.is_ticking = false;
        // A tween that was kept after it completed plays again.
        if self.phase == Phase::Complete {
            // If the target is gone, the first step finds that out as well.
            let (Ok(()) | Err(Gone)) = self.seek(0, cx);
        }
    }

    fn on_terminated(&mut self, cx: &mut Frame<'a, W>) {
        self.end(cx);
    }

    fn on_done(&mut self, cx: &mut Frame<'a, W>) {
        self.end(cx);
    }
}
