//! A tween as an instruction.
//!
//! Each step takes the fast path if the tween has no commands and meets no event. Any other step carries
//! out the commands, moves by the frame's time, and brings the tween's entry in the index up to date.

use alloc::format;
use core::any::Any;

use super::builder::Tween;
use super::callbacks::Callbacks;
use super::fast_path::RunTime;
use super::plan::{ENDLESS, Speed};
use super::remainder::Remainder;
use super::timeline::{Gone, Motion, Nanos, Phase, Progress, Timeline, Track};
use crate::scheduler::description::AnyInstruction;
use crate::scheduler::{FastStep, RunCommands, Summary};
use crate::tween::index::context::Context;
use crate::tween::index::{Id, Query, Registration};
use crate::{Frame, Instruction, Mark, Step, Wait};

/// How a tween ended.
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
    /// Newer moves took all that it had left to move.
    Replaced,
    /// It was [killed](crate::tween::Tweens::kill) inside a coroutine or a combinator. One that was started
    /// itself is terminated, and has no output.
    Killed,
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

impl<K: Track, C: Callbacks<K::World>> Animation<K::World> for Tween<K, C> {}

/// Asks a tween for a copy in a type that a registry has.
pub(crate) struct StandIn<W> {
    pub(crate) copy: fn(&dyn Timeline<W>) -> Option<AnyInstruction<W>>,
    pub(crate) made: Option<AnyInstruction<W>>,
}

pub(super) fn is_fixed_step<W>(cx: &Frame<'_, W>) -> bool {
    cx.time.phase() == Some(crate::scheduler::Phase::FixedUpdate)
}

impl<K: Track, C: Callbacks<K::World>> Tween<K, C> {
    /// The length of this frame, on the clock that the tween follows.
    pub(super) fn delta(&self, cx: &Frame<'_, K::World>) -> Nanos {
        match self.plan().unscaled {
            _ if self.plan().is_fixed && !is_fixed_step(cx) => 0,
            true => cx.time.real_delta_nanos(),
            false => cx.time.delta_nanos(),
        }
    }

    /// Where `elapsed` takes the tween.
    fn goal(&mut self, mut elapsed: Nanos) -> Nanos {
        if let Some(plan) = &mut self.plan {
            elapsed = plan.apply_speed(elapsed);
        }
        if self.plan().runs == ENDLESS {
            elapsed = self.make_room(elapsed);
        }
        match self.plan().is_backward {
            true => self.position().saturating_sub(elapsed),
            false => self.position().saturating_add(elapsed),
        }
    }

    /// Keeps the clock of an endless tween from running out, by forgetting runs once centuries of them
    /// have passed. Returns as much of `elapsed` as fits.
    fn make_room(&mut self, elapsed: Nanos) -> Nanos {
        const QUARTER: Nanos = Nanos::MAX / 4;
        if self.position() > QUARTER {
            let plan = self.plan_mut();
            // In pairs, to keep a yoyo's direction.
            let runs = plan.run.saturating_sub(2) & !1;
            (plan.run, plan.forgotten) = (plan.run - runs, plan.forgotten.saturating_add(runs));
            let forgotten = runs.saturating_mul(self.track.length());
            self.halt_at(self.position().saturating_sub(forgotten));
        }
        elapsed.min(QUARTER)
    }

    /// Does some work as a tween that is in the index, after the commands that wait for it.
    fn with_context(
        &mut self,
        cx: &mut Frame<'_, K::World>,
        work: &mut dyn FnMut(&mut Self, &mut Context<'_, '_, K::World>) -> Progress,
    ) {
        if self.has_ended {
            return;
        }
        self.register(cx);
        let cx = &mut Context::new(cx, self.registration.0, self.track.has_steps());
        if let Err(Gone) = self.run_commands(cx).and_then(|()| work(self, cx)) {
            self.plan_mut().ending = Some(TweenEnd::TargetGone);
        }
        self.update_entry(cx);
        self.run_urgent_commands(cx);
    }

    /// Any step off the fast path. Kept out of line, so that the fast path has few registers to save.
    #[cold]
    #[inline(never)]
    fn full_step(&mut self, cx: &mut Frame<'_, K::World>) -> Step<Wait, TweenEnd> {
        self.leave_fast_path();
        self.with_context(cx, &mut Self::advance);
        self.conclude(cx)
    }

    fn advance(&mut self, cx: &mut Context<'_, '_, K::World>) -> Progress {
        let plan = self.plan();
        if plan.is_paused || plan.ending.is_some() {
            return Ok(());
        }
        let (remainder, elapsed) = match self.is_ticking {
            true => (Remainder::default(), self.delta(cx.frame)),
            false if plan.is_fixed && !is_fixed_step(cx.frame) => (Remainder::default(), 0),
            false => Remainder::take(plan.unscaled, cx.frame),
        };
        let (goal, was_complete) = (self.goal(elapsed), self.phase == Phase::Complete);
        self.is_ticking = true;
        let motion = Motion {
            live: true,
            ..self.motion(true)
        };
        let is_eventless = self.phase == Phase::Playing
            && !self.plan().is_backward
            && !self.contents().updates
            && goal < self.nearest_event(motion);
        if is_eventless {
            self.halt_at(goal);
            self.try_fast_path();
            return self.show_run(goal, motion, cx);
        }
        self.play_to(goal, cx)?;
        if self.phase == Phase::Complete && !was_complete && !self.is_run(cx.frame) {
            let left = self
                .plan()
                .speed
                .time_for(goal.saturating_sub(self.length()));
            remainder.pass_on(left.min(elapsed), self.plan().unscaled, cx.frame);
        }
        Ok(())
    }

    fn try_fast_path(&mut self) {
        let plan = self.plan();
        let has_laps = plan.lap().is_incremental && plan.run > 0;
        let follows_frames = plan.speed == Speed::NORMAL && !plan.unscaled && !plan.is_fixed;
        let is_plain = follows_frames && !has_laps && plan.losses.is_none();
        let (is_backward, start) = (plan.is_mirrored(), self.run_start());
        let origin = if is_backward { self.run_end() } else { start };
        let into_run = self.position().saturating_sub(start);
        if is_plain
            && self.track.has_fast_path()
            && let Some(time) = RunTime::new(into_run, self.track.length(), is_backward)
        {
            self.time = time;
            if let Some(plan) = &mut self.plan {
                plan.fast_path_origin = origin;
            }
        }
    }

    /// Whether it was started itself, and is not inside another instruction.
    fn is_run(&self, cx: &mut Frame<'_, K::World>) -> bool {
        cx.tween_index()
            .get(self.registration.0)
            .is_some_and(|entry| entry.is_run)
    }

    fn conclude(&self, cx: &mut Frame<'_, K::World>) -> Step<Wait, TweenEnd> {
        let plan = self.plan();
        let end = match (plan.ending, self.phase, plan.is_backward) {
            (Some(end), ..) => end,
            (_, Phase::Complete, false) => TweenEnd::Completed,
            (_, Phase::Waiting, true) => TweenEnd::Rewound,
            _ if plan.is_fixed => return Step::Yielded(Wait::FixedUpdate),
            _ => return Step::Yielded(Wait::NextFrame),
        };
        let is_run = self.is_run(cx);
        if is_run && end == TweenEnd::Replaced {
            cx.cut_short();
        }
        // Inside a coroutine it would keep that from going on.
        if is_run && !plan.auto_kill && end != TweenEnd::TargetGone {
            return Step::Yielded(Wait::Idle);
        }
        cx.remove_tween(self.registration.0);
        Step::Done(end)
    }

    fn end(&mut self, cx: &mut Frame<'_, K::World>) {
        if !core::mem::replace(&mut self.has_ended, true) {
            cx.remove_tween(self.registration.0);
            if self.is_in_runs() && self.contents().offsets {
                Context::new(cx, Id::NONE, false).end_offset();
            }
            self.fire_kill(cx);
        }
    }
}

impl<K: Track, C: Callbacks<K::World>> FastStep<K::World> for Tween<K, C> {
    /// If the value is gone or lies elsewhere in memory, a full step finds that out again.
    #[inline(always)]
    fn fast_step<const IS_PLAIN: bool>(&mut self, delta: Nanos, world: &mut K::World) -> bool {
        let Some(t) = self.time.share_after(delta) else {
            return false;
        };
        let address = match IS_PLAIN {
            true => self.track.show_plainly(t, world),
            false => self.track.show_inside(t, world).ok(),
        };
        let is_written = address == Some(self.address);
        if is_written {
            self.time.advance(delta);
        }
        is_written
    }
}

impl<'a, K: Track, C: Callbacks<K::World>> Instruction<Frame<'a, K::World>> for Tween<K, C> {
    type Yield = Wait;
    type Output = TweenEnd;

    #[inline]
    fn step(&mut self, cx: &mut Frame<'a, K::World>) -> Step<Wait, TweenEnd> {
        if !self.track.has_steps()
            && cx.has_no_commands(self.registration.0)
            && self.fast_step::<false>(cx.time.delta_nanos(), cx.world)
        {
            return Step::Yielded(Wait::NextFrame);
        }
        self.full_step(cx)
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        visit(Mark::TWEEN);
    }

    fn step_for_message(
        &mut self,
        message: &mut dyn Any,
        cx: &mut Frame<'a, K::World>,
    ) -> Option<Step<Wait, TweenEnd>> {
        message.is::<RunCommands>().then(|| {
            self.with_context(cx, &mut |_, _| Ok(()));
            self.conclude(cx)
        })
    }

    fn relay(&mut self, cx: &mut Frame<'a, K::World>) {
        let id = self.registration.0;
        match cx.tween_index().query(id) {
            Some(Some(Query::Locate)) => self.check_places(cx),
            Some(Some(Query::Find(place))) => {
                cx.tween_index().is_found = self.is_on(place, cx.world)
            }
            Some(Some(Query::Peek(side, place))) => self.peek(side, place, cx),
            Some(Some(Query::Draw(act))) => self.draw(act, cx.world),
            None if self.is_ticking && !cx.has_no_commands(id) => {
                self.with_context(cx, &mut |_, _| Ok(()));
                // Its parent learns of that in its next step.
                if self.plan().ending.is_some() && !self.is_run(cx) {
                    self.end(cx);
                }
            }
            _ => {}
        }
    }

    fn on_started(&mut self, cx: &mut Frame<'a, K::World>) {
        self.leave_fast_path();
        (self.is_ticking, self.has_ended, self.registration) =
            (false, false, Registration(Id::NONE));
        // One that has played before is a new move. If it has completed, it plays again.
        if self.phase != Phase::Waiting || self.plan().ending.is_some() {
            self.regain(cx.world);
            self.with_context(cx, &mut |tween, cx| {
                tween.reclaim(cx);
                match tween.phase {
                    Phase::Complete => tween.seek(0, cx),
                    _ => Ok(()),
                }
            });
        }
    }

    fn on_terminated(&mut self, cx: &mut Frame<'a, K::World>) {
        self.end(cx);
    }

    fn on_done(&mut self, cx: &mut Frame<'a, K::World>) {
        self.end(cx);
    }

    fn __provide(&self, request: &mut dyn Any) {
        if let Some(Summary(summary)) = request.downcast_mut() {
            *summary = Some(format!("tween: {}", self.track.summary()));
        } else if let Some(StandIn { copy, made }) = request.downcast_mut::<StandIn<K::World>>() {
            *made = copy(self);
        }
    }
}
