//! Taking a tween that is no step of another to any moment: with its callbacks, or without.

use super::builder::Tween;
use super::callbacks::Callbacks;
use super::layers::Lifted;
use super::timeline::{FOREVER, Motion, Nanos, Phase, Progress, Timeline, Track};
use crate::Frame;
use crate::scheduler::complain;

/// The latest moment that a tween can reach.
pub(super) const LAST_MOMENT: Nanos = FOREVER - 1;

/// A loop is two events, so this is a million of them. Whatever the cause, be it the speed, the
/// frame or the shortness of a run, a tween that has more would hang the frame.
const MAX_EVENTS: u32 = 2_000_000;

impl<K: Track, C: Callbacks<K::World>> Tween<K, C> {
    /// Moves with callbacks. It stops early if one of them kills or pauses the run, just as it
    /// would if the frame had ended there.
    pub(super) fn play_to(&mut self, goal: Nanos, cx: &mut Frame<'_, K::World>) -> Progress {
        let mut lifted = Lifted::default();
        let progress = self.cross_events(goal.min(LAST_MOMENT), &mut lifted, cx);
        if self.contents().updates {
            lifted.go_beneath(self, cx);
        }
        progress.and(lifted.lay(self, cx))?;
        let is_killed = || cx.handle().is_some_and(|run| cx.is_terminating(run));
        if self.contents().updates && self.is_in_runs() && !is_killed() {
            self.fire_update(cx);
        }
        Ok(())
    }

    fn cross_events(
        &mut self,
        goal: Nanos,
        lifted: &mut Lifted,
        cx: &mut Frame<'_, K::World>,
    ) -> Progress {
        let motion = Motion::live(!self.plan().is_backward);
        let is_due = |&at: &Nanos| at == goal || (at < goal) == motion.forward;
        let run = cx.handle();
        let heeds_pause = goal < LAST_MOMENT && run.is_some_and(|run| !cx.is_paused(run));
        let (mut shown, mut events) = (None, 0);
        while let Some(at) = self.next_event(motion).filter(is_due) {
            events += 1;
            if events == MAX_EVENTS {
                complain(format_args!(
                    "a tween has over a million loops or steps in one frame, so the rest are \
                     skipped without their callbacks; lower its speed"
                ));
                lifted.lift_all(self, cx);
                self.coast_to(goal, motion.forward, cx.world)?;
                shown = None;
                continue;
            }
            lifted.lift(self, cx);
            if shown.replace(at) != Some(at) {
                self.halt_at(at);
                self.show(at, motion, cx.world)?;
            }
            let upcoming = self.upcoming(motion);
            if upcoming.is_heard {
                lifted.go_beneath(self, cx);
                lifted.lay(self, cx)?;
                self.fire_next(motion, cx);
                lifted.lift(self, cx);
            }
            if upcoming.takes_a_value {
                lifted.lift_all(self, cx);
            }
            if self.cross_nearest(motion, cx.world)? {
                shown = None;
            }
            let is_stopped = |run| cx.is_terminating(run) || (heeds_pause && cx.is_paused(run));
            if upcoming.is_heard && run.is_some_and(is_stopped) {
                return Ok(());
            }
        }
        match (self.phase, motion.forward) {
            (Phase::Complete, true) => return Ok(()),
            // Going backwards, the delay takes no time.
            (Phase::Waiting, false) => self.halt_at(0),
            _ => {
                lifted.lift(self, cx);
                self.halt_at(goal);
            }
        }
        self.show(goal, motion, cx.world)
    }

    /// Moves either way without callbacks, and leaves completion to the next step.
    pub(super) fn seek(&mut self, goal: Nanos, cx: &mut Frame<'_, K::World>) -> Progress {
        let goal = goal.min(LAST_MOMENT);
        self.on_bare_values(cx, |tween, world| {
            let (back, on) = (Motion::quiet(false), Motion::quiet(true));
            if goal < tween.position() || goal == 0 {
                if tween.phase == Phase::Complete {
                    tween.cross(back, world)?;
                }
                tween.coast_to(goal, false, world)?;
                if goal <= tween.plan().delay {
                    tween.cross(back, world)?;
                }
            }
            // At zero nothing has happened yet. At any other moment, all that is due by then has.
            if goal > 0 {
                let plan = tween.plan();
                if tween.phase == Phase::Waiting && goal >= plan.delay && plan.runs > 0 {
                    tween.cross(on, world)?;
                }
                tween.coast_to(goal, true, world)?;
            }
            tween.halt_at(goal.min(tween.length()));
            Ok(())
        })
    }

    /// Does `work` with every punch and shake lifted off.
    pub(super) fn on_bare_values(
        &mut self,
        cx: &mut Frame<'_, K::World>,
        work: impl FnOnce(&mut Self, &mut K::World) -> Progress,
    ) -> Progress {
        let mut lifted = Lifted::default();
        lifted.lift_all(self, cx);
        let progress = work(self, cx.world);
        progress.and(lifted.lay(self, cx))
    }
}
