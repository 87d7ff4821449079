//! Delay and loops: how a tween moves its track through time, in either direction.
//!
//! ```text
//! Waiting <-> Playing <-> RunEnded <-> Playing <-> RunEnded <-> Complete
//!             `---- run 0 ----'        `---- run 1 ----'
//! ```
//!
//! Once its first run has read all start values, a tween whose loops nobody listens to *coasts*:
//! it reports only its outer edges as events and skips whole runs by arithmetic, so that a long
//! frame over a short loop costs no more than a short one.

use alloc::vec::Vec;
use core::mem;

use super::builder::Tween;
use super::callbacks::{Callbacks, Event};
use super::plan::{ENDLESS, Looping, Plan, Speed};
use super::search;
use super::timeline::{
    Contents, FOREVER, Gone, Layer, Motion, Nanos, Owners, Phase, Progress, Role, Timeline, Track,
    Upcoming, share,
};
use crate::scheduler::complain;
use crate::tween::targets::place::Place;
use crate::{Frame, Mark};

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
        let forward = motion.forward != self.plan().is_mirrored();
        Motion { forward, ..motion }
    }

    /// Converts between the time into the current run and the track's time, either way.
    #[inline]
    fn mirror(&self, time: Nanos) -> Nanos {
        if self.plan().is_mirrored() {
            self.track.length().saturating_sub(time)
        } else {
            time
        }
    }

    pub(super) fn is_in_runs(&self) -> bool {
        matches!(self.phase, Phase::Playing | Phase::RunEnded)
    }

    fn is_coasting(&self, motion: Motion) -> bool {
        let is_heard = || self.callbacks.listens(Event::Loop) || self.track.contents().callbacks;
        self.plan().run > 0 && self.is_in_runs() && !(motion.live && is_heard())
    }

    /// The next event, even if coasting would hide it.
    fn nearest_event(&mut self, motion: Motion) -> Nanos {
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
        let is_on_seam = plan.looping == Looping::Restart && plan.run > 0 && into_run == 0;
        if is_on_seam && !K::HAS_STEPS {
            length
        } else {
            self.mirror(into_run)
        }
    }

    /// The share of the track that is shown at `at` in the current run.
    pub(super) fn track_share(&self, at: Nanos) -> f32 {
        let motion = self.track_motion(Motion::quiet(true));
        share(self.track_time(at), self.track.length(), motion)
    }

    /// Writes the values for `at` in the current run, which must be playing.
    #[inline]
    pub(super) fn show_run(&mut self, at: Nanos, motion: Motion, world: &mut K::World) -> Progress {
        let (laps, motion) = (self.plan().laps(), self.track_motion(motion));
        self.track.show(self.track_time(at), laps, motion, world)
    }

    fn show_if_playing(&mut self, at: Nanos, motion: Motion, world: &mut K::World) -> Progress {
        if self.phase == Phase::Playing {
            self.show_run(at, motion, world)?;
        }
        Ok(())
    }

    /// Moves to `goal` without callbacks, but stops short of the outer edges.
    pub(super) fn coast_to(
        &mut self,
        goal: Nanos,
        forward: bool,
        world: &mut K::World,
    ) -> Progress {
        let (motion, mut shown) = (Motion::quiet(forward), None);
        while self.is_in_runs() {
            self.skip_runs(goal, forward);
            let at = self.nearest_event(motion);
            let is_due = if forward { at <= goal } else { at >= goal };
            if !is_due || at == FOREVER || self.is_at_outer_edge(motion) {
                break;
            }
            if shown.replace(at) != Some(at) {
                self.show_if_playing(at, motion, world)?;
            }
            if self.cross_nearest(motion, world)? {
                shown = None;
            }
        }
        self.show_if_playing(goal, motion, world)
    }

    /// Jumps towards the run that holds `goal`. It goes in pairs, to keep a yoyo's direction, and
    /// stops at least a run short, so that the track still passes a seam and is wholly rewritten.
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
    fn cross_seam(&mut self, forward: bool, world: &mut K::World) -> Progress {
        let plan = self.plan_mut();
        plan.run = if forward { plan.run + 1 } else { plan.run - 1 };
        if plan.looping == Looping::Yoyo {
            return Ok(());
        }
        let (motion, mut shown) = (Motion::quiet(!forward), None);
        while let Some(at) = self.track.next_event(motion) {
            if shown.replace(at) != Some(at) {
                self.track.show(at, 0, motion, world)?;
            }
            self.track.cross(motion, world)?;
        }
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

    fn is_about_to_begin(&self, motion: Motion) -> bool {
        motion.forward && self.phase == Phase::Waiting && self.plan().runs > 0
    }

    /// Handles the nearest event, and returns whether it was the tween's own. A step shows what
    /// its event changes, but the tween's own has yet to be shown.
    pub(super) fn cross_nearest(
        &mut self,
        motion: Motion,
        world: &mut K::World,
    ) -> Result<bool, Gone> {
        let is_own = !self.has_inner_event(motion);
        match (is_own, motion.forward) {
            (false, _) => self.track.cross(self.track_motion(motion), world)?,
            (true, true) => self.phase = self.phase_after(world)?,
            (true, false) => self.phase = self.phase_before(world)?,
        }
        Ok(is_own)
    }

    fn phase_after(&mut self, world: &mut K::World) -> Result<Phase, Gone> {
        Ok(match self.phase {
            Phase::Waiting if self.plan().runs > 0 => {
                self.track.begin(world)?;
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
                self.cross_seam(true, world)?;
                Phase::Playing
            }
            Phase::Waiting | Phase::RunEnded | Phase::Complete => Phase::Complete,
        })
    }

    fn phase_before(&mut self, world: &mut K::World) -> Result<Phase, Gone> {
        Ok(match self.phase {
            Phase::Complete if self.plan().runs > 0 => Phase::RunEnded,
            Phase::RunEnded => Phase::Playing,
            Phase::Playing if self.plan().run > 0 => {
                self.cross_seam(false, world)?;
                Phase::RunEnded
            }
            Phase::Playing | Phase::Complete | Phase::Waiting => Phase::Waiting,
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
        let updates = self.callbacks.listens(Event::Update);
        let others = [Event::Start, Event::Loop, Event::Complete, Event::Cue];
        let listens = updates || others.iter().any(|&event| self.callbacks.listens(event));
        let own = Contents {
            callbacks: listens || self.plan().takes_over,
            updates,
            layers: K::ROLE == Some(Role::Adds),
        };
        own | self.track.contents()
    }

    fn current_phase(&self) -> Phase {
        self.phase
    }

    fn next_event(&mut self, motion: Motion) -> Option<Nanos> {
        let at = match (self.is_coasting(motion), motion.forward) {
            (true, true) => self.length(),
            (true, false) => self.plan().delay,
            (false, _) => self.nearest_event(motion),
        };
        (at < FOREVER).then_some(at)
    }

    fn show(&mut self, at: Nanos, motion: Motion, world: &mut K::World) -> Progress {
        if self.is_coasting(motion) {
            self.coast_to(at, motion.forward, world)
        } else {
            self.show_if_playing(at, motion, world)
        }
    }

    fn upcoming(&mut self, motion: Motion) -> Upcoming {
        // A sequence takes the events of such a step together, so it cannot say what they are.
        if K::HAS_STEPS && !self.contents().callbacks {
            let (is_heard, takes_a_value) = (false, true);
            return Upcoming {
                is_heard,
                takes_a_value,
            };
        }
        if self.has_inner_event(motion) {
            let step = self.track.next_step(self.track_motion(motion));
            return step.map_or_else(Upcoming::default, |(step, motion)| step.upcoming(motion));
        }
        let listens = |event: &Event| self.callbacks.listens(*event);
        let takes_over = self.plan().takes_over && self.is_about_to_begin(motion);
        let is_on_seam = self.is_in_runs() && (self.plan().run > 0 || !self.plan().is_last_run());
        Upcoming {
            is_heard: takes_over || self.next_callbacks(motion.forward).iter().any(listens),
            takes_a_value: match K::ROLE {
                Some(role) => role == Role::Moves && !self.is_in_runs(),
                None => K::HAS_STEPS && is_on_seam,
            },
        }
    }

    fn fire_next(&mut self, motion: Motion, cx: &mut Frame<'_, K::World>) {
        if self.has_inner_event(motion) {
            if let Some((step, motion)) = self.track.next_step(self.track_motion(motion)) {
                step.fire_next(motion, cx);
            }
            return;
        }
        if self.plan().takes_over && self.is_about_to_begin(motion) {
            search::take_over(self, cx);
        }
        for &event in self.next_callbacks(motion.forward) {
            self.callbacks.fire(event, cx);
        }
    }

    fn cross(&mut self, motion: Motion, world: &mut K::World) -> Progress {
        let at = self.nearest_event(motion);
        if self.cross_nearest(motion, world)? {
            self.show(at, motion, world)?;
        }
        Ok(())
    }

    fn undo_jumps(&mut self, world: &mut K::World) -> Progress {
        match self.phase {
            Phase::Waiting if self.plan().runs > 0 => self.track.undo_jumps(world),
            _ => Ok(()),
        }
    }

    fn become_step(&mut self) {
        let take = |plan: &mut Plan| mem::replace(&mut plan.speed, Speed::NORMAL);
        let speed = self.plan.as_deref_mut().map_or(Speed::NORMAL, take);
        if speed != Speed::NORMAL {
            self.hasten(speed);
        }
        self.track.become_step();
    }

    fn hasten(&mut self, speed: Speed) {
        if let Some(plan) = &mut self.plan {
            plan.delay = speed.time_for(plan.delay);
        }
        self.track.hasten(speed);
    }

    fn fire_update(&mut self, cx: &mut Frame<'_, K::World>) {
        if self.track.contents().updates {
            (self.track).visit_playing(true, &mut |step, _| step.fire_update(cx));
        }
        self.callbacks.fire(Event::Update, cx);
    }

    fn fire_kill(&mut self, cx: &mut Frame<'_, K::World>) {
        self.track.fire_kill(cx);
        self.callbacks.fire(Event::Kill, cx);
    }

    fn disturbance(&mut self, at: Nanos, world: &mut K::World) -> f32 {
        if !self.is_in_runs() {
            return 0.0;
        }
        let mut sum = (self.track).disturbance(self.track_share(at), self.plan().laps(), world);
        (self.track).visit_playing(true, &mut |step, at| sum += step.disturbance(at, world));
        sum
    }

    fn visit_layers(&mut self, upwards: bool, visit: &mut dyn FnMut(&mut dyn Layer<K::World>)) {
        if self.track.contents().layers {
            (self.track).visit_playing(upwards, &mut |step, _| step.visit_layers(upwards, visit));
        } else if self.is_in_runs() {
            self.track.as_layer().into_iter().for_each(visit);
        }
    }

    fn owners(&self) -> Owners {
        match K::ROLE {
            Some(_) => self.track.identity().map_or(Owners::Anyone, Owners::One),
            None => self.track.owners_of_steps(),
        }
    }

    #[inline]
    fn visit_identities(&self, visit: &mut dyn FnMut(Role, Option<Mark>)) {
        match K::ROLE {
            Some(role) => visit(role, self.track.identity()),
            None => (self.track).visit_steps(&mut |step| step.visit_identities(visit)),
        }
    }

    fn gather_places(&self, role: Option<Role>, world: &mut K::World, places: &mut Vec<Place>) {
        if role.is_none() || role == K::ROLE {
            self.track.gather_places(world, places);
        }
        // In a loop, a step that has finished is yet to come again.
        let is_last_time = self.plan().is_last_run() && !self.plan().is_mirrored();
        self.track.visit_steps(&mut |step| {
            if role.is_none() || !is_last_time || step.current_phase() != Phase::Complete {
                step.gather_places(role, world, places);
            }
        });
    }
}
