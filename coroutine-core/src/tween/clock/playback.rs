//! Delay and loops: how a tween moves its track through time, in either direction.
//!
//! ```text
//! Waiting <-> Playing <-> RunEnded <-> Playing <-> RunEnded <-> Complete
//!             `---- run 0 ----'        `---- run 1 ----'
//! ```
//!
//! Once its first run has read all start values, a tween whose loops nobody listens to reports
//! only its outer edges as events. It skips whole runs by arithmetic, so that a long frame over a short
//! loop costs no more than a short one.

use core::mem;

use super::builder::Tween;
use super::callbacks::{Callbacks, Event};
use super::plan::{ENDLESS, Looping, Plan, Speed};
use super::timeline::{
    Contents, FOREVER, Gone, Leaf, LeafVisitor, LoopState, Motion, Nanos, Outline, Phase, Progress,
    Role, Search, Timeline, Track,
};
use crate::Frame;
use crate::scheduler::complain;
use crate::tween::index::OffsetAction;
use crate::tween::index::context::Context;
use crate::tween::index::losses::Loss;

impl<K: Track, C: Callbacks<K::World>> Tween<K, C> {
    #[inline]
    pub(super) fn run_start(&self) -> Nanos {
        self.plan().start_of(self.plan().run, self.track.length())
    }

    #[inline]
    pub(super) fn run_end(&self) -> Nanos {
        self.run_start().saturating_add(self.track.length())
    }

    #[inline]
    fn track_motion(&self, motion: Motion) -> Motion {
        let plan = self.plan();
        Motion {
            forward: motion.forward != plan.is_mirrored(),
            heads_back: motion.heads_back != plan.is_mirrored(),
            is_again: motion.is_again || plan.run > 0,
            ..motion
        }
    }

    /// Converts between the time into the current run and the track's time, either way.
    #[inline]
    pub(super) fn mirror(&self, time: Nanos) -> Nanos {
        if self.plan().is_mirrored() {
            self.track.length().saturating_sub(time)
        } else {
            time
        }
    }

    pub(super) fn is_in_runs(&self) -> bool {
        matches!(self.phase, Phase::Playing | Phase::RunEnded)
    }

    fn is_skipping_loops(&self, motion: Motion) -> bool {
        let is_heard = || self.callbacks.listens(Event::Loop) || self.track.contents().callbacks;
        self.plan().run > 0 && self.is_in_runs() && !(motion.live && is_heard())
    }

    /// The next event, even in a loop that is skipped.
    pub(super) fn nearest_event(&mut self, motion: Motion) -> Nanos {
        let inner = self.track_motion(motion);
        match (self.phase, motion.forward) {
            (Phase::Waiting, false) | (Phase::Complete, true) => FOREVER,
            (Phase::Waiting, true) => self.plan().delay,
            (Phase::Complete, false) => self.length(),
            (Phase::RunEnded, _) => self.run_end(),
            (Phase::Playing, forward) => match self.track.next_event(inner) {
                Some(at) => self.run_start().saturating_add(self.mirror(at)),
                None if forward => self.run_end(),
                None => self.run_start(),
            },
        }
    }

    /// Whether the next event leaves the runs, for `Complete` or for `Waiting`.
    fn is_at_outer_edge(&mut self, motion: Motion) -> bool {
        if motion.forward {
            self.phase == Phase::RunEnded && self.plan().is_last_run()
        } else {
            let in_first_run = self.phase == Phase::Playing && self.plan().run == 0;
            in_first_run && self.track.next_event(motion).is_none()
        }
    }

    /// The track's time for `at` in the current run.
    #[inline]
    fn track_time(&self, at: Nanos) -> Nanos {
        let (plan, length) = (self.plan(), self.track.length());
        let into_run = at.saturating_sub(self.run_start()).min(length);
        // A frame that lands on a restart shows the end value, which would else never be seen.
        let is_on_boundary = plan.looping == Looping::Restart && plan.run > 0 && into_run == 0;
        if is_on_boundary && !self.track.has_steps() {
            length
        } else {
            self.mirror(into_run)
        }
    }

    /// Calls the track. What its steps begin in a later run is no news to a sequence around this one.
    #[inline]
    fn in_track<T>(
        &mut self,
        cx: &mut Context<'_, '_, K::World>,
        call: impl FnOnce(&mut K, &Plan, &mut Context<'_, '_, K::World>) -> T,
    ) -> T {
        let (plan, before) = (Plan::of(self.plan.as_deref()), cx.step_claims().len());
        let result = call(&mut self.track, plan, cx);
        if self.track.has_steps() && plan.run > 0 {
            cx.forget_step_claims(before);
        }
        result
    }

    /// Writes the values for `at` in the current run, which must be playing.
    #[inline]
    pub(super) fn show_run(
        &mut self,
        at: Nanos,
        motion: Motion,
        cx: &mut Context<'_, '_, K::World>,
    ) -> Progress {
        if self.plan().losses.is_all() {
            return Ok(());
        }
        let (at, motion) = (self.track_time(at), self.track_motion(motion));
        let address = self.in_track(cx, |track, plan, cx| {
            track.show(plan.moment(at, motion), cx)
        })?;
        if !motion.is_peek {
            let before = mem::replace(&mut self.address, address);
            cx.has_moved |= before != address && before != 0;
        }
        Ok(())
    }

    fn show_if_playing(
        &mut self,
        at: Nanos,
        motion: Motion,
        cx: &mut Context<'_, '_, K::World>,
    ) -> Progress {
        if self.phase == Phase::Playing {
            self.show_run(at, motion, cx)?;
        }
        Ok(())
    }

    /// Moves to `goal` without callbacks, but stops short of the outer edges.
    pub(super) fn skip_to(
        &mut self,
        goal: Nanos,
        motion: Motion,
        cx: &mut Context<'_, '_, K::World>,
    ) -> Progress {
        let (live, forward, mut shown) = (false, motion.forward, None);
        let motion = Motion { live, ..motion };
        while self.is_in_runs() {
            self.skip_runs(goal, forward);
            let at = self.nearest_event(motion);
            let is_due = if forward { at <= goal } else { at >= goal };
            if !is_due || at == FOREVER || self.is_at_outer_edge(motion) {
                break;
            }
            if shown.replace(at) != Some(at) {
                self.show_if_playing(at, motion, cx)?;
            }
            if self.cross_nearest(motion, cx)? {
                shown = None;
            }
        }
        self.show_if_playing(goal, motion, cx)
    }

    /// Jumps towards the run that holds `goal`. It goes in pairs, to keep a yoyo's direction, and
    /// stops at least a run short, so that the track still passes a loop boundary and is wholly rewritten.
    fn skip_runs(&mut self, goal: Nanos, forward: bool) {
        let length = self.track.length();
        let Some(plan) = self.plan.as_mut().filter(|plan| plan.run > 0) else {
            return;
        };
        let last = plan.runs.saturating_sub(1);
        let wanted = goal.saturating_sub(plan.delay).checked_div(length);
        let pairs_within = |gap: u64| gap.saturating_sub(1) & !1;
        if forward {
            let wanted = wanted.unwrap_or(last).min(last);
            plan.run += pairs_within(wanted.saturating_sub(plan.run));
        } else if length > 0 || goal <= plan.delay {
            plan.run -= pairs_within(plan.run.saturating_sub(wanted.unwrap_or(0)));
        }
    }

    /// Enters the next or the previous run. Unless it turns round, the track goes to its far end.
    fn cross_loop_boundary(
        &mut self,
        forward: bool,
        cx: &mut Context<'_, '_, K::World>,
    ) -> Progress {
        let plan = self.plan_mut();
        plan.run = if forward { plan.run + 1 } else { plan.run - 1 };
        if plan.looping == Looping::Yoyo {
            return Ok(());
        }
        let motion = Motion {
            is_again: true,
            ..Motion::quiet(!forward)
        };
        let (before, mut shown) = (cx.step_claims().len(), None);
        while let Some(at) = self.track.next_event(motion) {
            if shown.replace(at) != Some(at) {
                let moment = Plan::of(self.plan.as_deref()).moment(at, motion);
                self.track.show(moment, cx)?;
            }
            self.track.cross(motion, cx)?;
        }
        cx.forget_step_claims(before);
        Ok(())
    }

    fn has_inner_event(&mut self, motion: Motion) -> bool {
        let inner = self.track_motion(motion);
        self.phase == Phase::Playing && self.track.next_event(inner).is_some()
    }

    /// The callbacks of the tween's own next event.
    fn next_callbacks(&self, forward: bool) -> &'static [Event] {
        let plan = self.plan();
        match (self.phase, forward) {
            (Phase::Waiting, true) if plan.runs > 0 => &[Event::Cue, Event::Start],
            (Phase::Waiting, true) => &[Event::Complete],
            (Phase::Playing, true) => &[Event::Loop],
            (Phase::RunEnded, true) if plan.is_last_run() => &[Event::Update, Event::Complete],
            (Phase::Playing, false) if plan.run == 0 => &[Event::Update, Event::Cue],
            _ => &[],
        }
    }

    /// Handles the nearest event, and returns whether it was the tween's own. A step shows what
    /// its event changes, but the tween's own has yet to be shown.
    pub(super) fn cross_nearest(
        &mut self,
        motion: Motion,
        cx: &mut Context<'_, '_, K::World>,
    ) -> Result<bool, Gone> {
        let is_own = !self.has_inner_event(motion);
        match (is_own, motion.forward) {
            (false, _) => {
                let motion = self.track_motion(motion);
                self.in_track(cx, |track, _, cx| track.cross(motion, cx))?;
            }
            (true, true) => self.phase = self.phase_after(motion, cx)?,
            (true, false) => self.phase = self.phase_before(cx)?,
        }
        Ok(is_own)
    }

    fn phase_after(
        &mut self,
        motion: Motion,
        cx: &mut Context<'_, '_, K::World>,
    ) -> Result<Phase, Gone> {
        Ok(match self.phase {
            Phase::Waiting if self.plan().runs > 0 => {
                if self.track.role() == Some(Role::Moves) {
                    self.claim(motion, cx);
                }
                self.track.begin(cx.frame.world)?;
                Phase::Playing
            }
            Phase::Playing => {
                if self.plan().runs == ENDLESS && self.track.length() == 0 {
                    complain(format_args!(
                        "a tween of no length cannot repeat for ever, so it plays once"
                    ));
                    self.plan_mut().runs = self.plan().run + 1;
                }
                Phase::RunEnded
            }
            Phase::RunEnded if !self.plan().is_last_run() => {
                self.cross_loop_boundary(true, cx)?;
                Phase::Playing
            }
            Phase::Waiting | Phase::RunEnded | Phase::Complete => Phase::Complete,
        })
    }

    fn phase_before(&mut self, cx: &mut Context<'_, '_, K::World>) -> Result<Phase, Gone> {
        Ok(match self.phase {
            Phase::Complete if self.plan().runs > 0 => Phase::RunEnded,
            Phase::RunEnded => Phase::Playing,
            Phase::Playing if self.plan().run > 0 => {
                self.cross_loop_boundary(false, cx)?;
                Phase::RunEnded
            }
            Phase::Playing => {
                self.tell_sequence(Loss::Uncovered, cx);
                Phase::Waiting
            }
            Phase::Complete | Phase::Waiting => Phase::Waiting,
        })
    }
}

impl<K: Track, C: Callbacks<K::World>> Timeline<K::World> for Tween<K, C> {
    fn length(&self) -> Nanos {
        match (self.plan().runs, self.track.length()) {
            (ENDLESS, 1..) => FOREVER,
            (runs, length) => self.plan().start_of(runs, length),
        }
    }

    fn is_endless(&self) -> bool {
        let plan = self.plan();
        let loops_for_ever = plan.runs == ENDLESS && self.track.length() > 0;
        loops_for_ever || plan.delay == FOREVER || (plan.runs > 0 && self.track.is_endless())
    }

    #[inline]
    fn contents(&self) -> Contents {
        let own = Contents {
            callbacks: self.callbacks.listens_to_play(),
            updates: self.callbacks.listens(Event::Update),
            moves: self.track.role() == Some(Role::Moves),
            offsets: self.track.role() == Some(Role::Adds),
        };
        own | self.track.contents()
    }

    fn current_phase(&self) -> Phase {
        self.phase
    }

    fn next_event(&mut self, motion: Motion) -> Option<Nanos> {
        let at = match (self.is_skipping_loops(motion), motion.forward) {
            (true, true) => self.length(),
            (true, false) => self.plan().delay,
            (false, _) => self.nearest_event(motion),
        };
        (at < FOREVER).then_some(at)
    }

    fn show(&mut self, at: Nanos, motion: Motion, cx: &mut Context<'_, '_, K::World>) -> Progress {
        if self.is_skipping_loops(motion) && !motion.is_peek {
            self.skip_to(at, motion, cx)
        } else {
            self.show_if_playing(at, motion, cx)
        }
    }

    fn fire_next(&mut self, motion: Motion, cx: &mut Frame<'_, K::World>) -> bool {
        if self.has_inner_event(motion) {
            return self.track.fire_next(self.track_motion(motion), cx);
        }
        let mut is_heard = false;
        for &event in self.next_callbacks(motion.forward) {
            // A step that has been replaced gets nowhere.
            if self.callbacks.listens(event) && !self.plan().losses.is_all_taken() {
                self.callbacks.fire(event, cx);
                is_heard = true;
            }
        }
        is_heard
    }

    fn cross(&mut self, motion: Motion, cx: &mut Context<'_, '_, K::World>) -> Progress {
        let at = self.nearest_event(motion);
        if self.cross_nearest(motion, cx)? {
            self.show(at, motion, cx)?;
        }
        Ok(())
    }

    fn undo_jumps(&mut self, world: &mut K::World) -> Progress {
        let plan = Plan::of(self.plan.as_deref());
        if self.phase == Phase::Waiting && plan.runs > 0 && !plan.losses.is_all() {
            self.track.undo_jumps(&plan.losses, world)?;
        }
        Ok(())
    }

    fn become_step(&mut self) {
        let take = |plan: &mut Plan| mem::replace(&mut plan.speed, Speed::NORMAL);
        let speed = self.plan.as_deref_mut().map_or(Speed::NORMAL, take);
        if speed != Speed::NORMAL {
            self.scale_time(speed);
        }
        self.track.become_step();
    }

    fn scale_time(&mut self, speed: Speed) {
        if let Some(plan) = &mut self.plan {
            plan.delay = speed.time_for(plan.delay);
        }
        self.track.scale_time(speed);
    }

    fn fire_update(&mut self, cx: &mut Frame<'_, K::World>) {
        if self.track.contents().updates {
            self.track
                .visit_steps(false, &mut |step| step.fire_update(cx));
        }
        if !self.plan().losses.is_all_taken() {
            self.callbacks.fire(Event::Update, cx);
        }
    }

    fn fire_kill(&mut self, cx: &mut Frame<'_, K::World>) {
        self.track.visit_steps(true, &mut |step| step.fire_kill(cx));
        self.callbacks.fire(Event::Kill, cx);
    }

    fn draw(&mut self, act: OffsetAction, world: &mut K::World) {
        if self.is_in_runs() && self.plan().ending.is_none() && self.contents().offsets {
            self.track.draw(act, world);
            self.track
                .visit_steps(false, &mut |step| step.draw(act, world));
        }
    }

    fn visit_leaves(
        &mut self,
        search: Search,
        loops: LoopState,
        world: &mut K::World,
        visit: LeafVisitor<'_, K::World>,
    ) -> bool {
        let (plan, is_playing) = (self.plan(), self.is_in_runs());
        let (end, has_runs_left) = match loops.forward {
            true => (Phase::Complete, !plan.is_last_run()),
            false => (Phase::Waiting, plan.run > 0),
        };
        let inner = LoopState {
            has_repeated: loops.has_repeated || plan.run > 0,
            will_repeat: loops.will_repeat || has_runs_left,
            forward: loops.forward != plan.is_mirrored(),
        };
        if plan.runs == 0 {
            false
        } else if self.track.has_steps() {
            self.track.visit_leaves(search, inner, world, visit)
        } else {
            visit(Leaf {
                track: &self.track,
                plan: &mut self.plan,
                world,
                has_begun: loops.has_repeated || self.phase != Phase::Waiting,
                is_playing,
                is_unfinished: loops.will_repeat || self.phase != end,
            })
        }
    }

    fn outline(&self) -> Option<Outline<'_, K::World>> {
        let has_callbacks = self.callbacks.listens_to_play() || self.callbacks.listens(Event::Kill);
        let (track, steps) = self.track.outline().filter(|_| !has_callbacks)?;
        let frame = self.with_track(track);
        Some(Outline { frame, steps })
    }
}
