//! Takes an outermost tween to any moment, one event at a time.
//!
//! Playing fires the callbacks of each event on the way, and stops where one of them ends or pauses the
//! tween. Seeking fires none, and so can skip whole loops.

use super::builder::Tween;
use super::callbacks::Callbacks;
use super::timeline::{FOREVER, Motion, Nanos, Phase, Progress, Timeline, Track};
use crate::scheduler::complain;
use crate::tween::index::context::Context;

/// The latest moment that a tween can reach.
pub(super) const LAST_MOMENT: Nanos = FOREVER - 1;

/// A loop is two events, so this is a million of them. Whatever the cause, be it the speed, the
/// frame or the shortness of a run, a tween that has more would hang the frame.
const MAX_EVENTS: u32 = 2_000_000;

impl<K: Track, C: Callbacks<K::World>> Tween<K, C> {
    /// A quiet motion.
    pub(super) fn motion(&self, forward: bool) -> Motion {
        let heads_back = self.plan().is_backward;
        Motion {
            heads_back,
            ..Motion::quiet(forward)
        }
    }

    /// Moves with callbacks. It stops early if one of them kills, pauses or replaces it, just as it
    /// would if the frame had ended there.
    pub(super) fn play_to(&mut self, goal: Nanos, cx: &mut Context<'_, '_, K::World>) -> Progress {
        self.cross_events(goal.min(LAST_MOMENT), cx)?;
        if self.contents().updates && self.is_in_runs() && !self.is_cut_off(cx) {
            self.fire_update(cx.frame);
        }
        Ok(())
    }

    fn is_cut_off(&self, cx: &Context<'_, '_, K::World>) -> bool {
        let run = cx.frame.handle();
        self.plan().ending.is_some() || run.is_some_and(|run| cx.frame.is_terminating(run))
    }

    fn is_paused(&self, cx: &Context<'_, '_, K::World>) -> bool {
        self.plan().is_paused || cx.frame.handle().is_some_and(|run| cx.frame.is_paused(run))
    }

    fn cross_events(&mut self, goal: Nanos, cx: &mut Context<'_, '_, K::World>) -> Progress {
        let motion = Motion {
            live: true,
            ..self.motion(!self.plan().is_backward)
        };
        let is_due = |&at: &Nanos| at == goal || (at < goal) == motion.forward;
        let has_callbacks = self.contents().callbacks;
        let stops_at_pause = has_callbacks && goal < LAST_MOMENT && !self.is_paused(cx);
        let (mut shown, mut events) = (None, 0);
        while let Some(at) = self.next_event(motion).filter(is_due) {
            events += 1;
            if events == MAX_EVENTS {
                complain(format_args!(
                    "a tween has over a million loops or steps in one frame, so the rest are \
                     skipped without their callbacks; lower its speed"
                ));
                self.skip_to(goal, motion, cx)?;
                shown = None;
                continue;
            }
            if shown.replace(at) != Some(at) {
                self.halt_at(at);
                self.show(at, motion, cx)?;
            }
            let is_heard = has_callbacks && self.fire_next(motion, cx.frame);
            if self.cross_nearest(motion, cx)? {
                shown = None;
            }
            // To claim a value ends other tweens, and their callbacks may have something to say too.
            self.run_urgent_commands(cx);
            if self.plan().ending.is_some()
                || is_heard && (self.is_cut_off(cx) || (stops_at_pause && self.is_paused(cx)))
            {
                return Ok(());
            }
        }
        match (self.phase, motion.forward) {
            (Phase::Complete, true) => return Ok(()),
            // Going backwards, the delay takes no time.
            (Phase::Waiting, false) => self.halt_at(0),
            _ => self.halt_at(goal),
        }
        self.show(goal, motion, cx)
    }

    /// Moves either way without callbacks, and leaves completion to the next step.
    pub(super) fn seek(&mut self, goal: Nanos, cx: &mut Context<'_, '_, K::World>) -> Progress {
        let (goal, back, on) = (goal.min(LAST_MOMENT), self.motion(false), self.motion(true));
        if goal < self.position() || goal == 0 {
            self.plan.iter_mut().for_each(|plan| plan.forgotten = 0);
            if self.phase == Phase::Complete {
                self.cross(back, cx)?;
            }
            self.skip_to(goal, back, cx)?;
            if goal <= self.plan().delay {
                self.cross(back, cx)?;
            }
        }
        // At zero nothing has happened yet. At any other moment, all that is due by then has.
        if goal > 0 {
            let plan = self.plan();
            if self.phase == Phase::Waiting && goal >= plan.delay && plan.runs > 0 {
                self.cross(on, cx)?;
            }
            self.skip_to(goal, on, cx)?;
        }
        self.halt_at(goal.min(self.length()));
        Ok(())
    }
}
