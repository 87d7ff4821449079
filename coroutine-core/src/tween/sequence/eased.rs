//! The track of a sequence whose time follows a curve.
//!
//! The curve is cut into *stretches*, along each of which the steps' time goes one way: on in the
//! even ones, and back in the odd ones. Within a stretch, an event of the steps has one moment,
//! which bisection finds. The end of a stretch is an event too.

use alloc::vec::Vec;

use super::step_list::StepList;
use super::steps::Steps;
use crate::Frame;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{
    Contents, FOREVER, Motion, Nanos, Owners, Progress, Timeline, Track, VisitPlaying, share,
};
use crate::tween::curve::{Curve, pinned};

/// A curve is searched for its turning points at this many places.
const SAMPLES: u32 = 512;

/// The track of a [`Sequence`](crate::Sequence) whose [`Steps`] follow the curve `E`.
pub struct Eased<W, L, E> {
    pub(super) steps: Steps<W, L>,
    pub(super) curve: E,
    pub(super) stretch: usize,
    /// The moment last shown.
    pub(super) position: Nanos,
    /// The samples at which stretches begin and end.
    knots: Vec<u32>,
    /// The last bisection: its stretch, direction and time of the steps, and then its result.
    known: Option<((usize, bool, Nanos), Nanos)>,
}

/// A sequence has nothing to show beyond its ends. NaN counts as 0.
fn height(curve: &impl Curve, t: f32) -> f32 {
    match pinned(curve, t) {
        1.0.. => 1.0,
        height @ 0.0.. => height,
        _ => 0.0,
    }
}

fn sample(curve: &impl Curve, index: u32) -> f32 {
    height(curve, index as f32 / SAMPLES as f32)
}

impl<W, L: StepList<W>, E: Curve> Eased<W, L, E> {
    pub(super) fn check(steps: &Steps<W, L>) -> Result<(), &'static str> {
        match steps.length() {
            FOREVER => Err("a sequence with an endless or `at_speed` step has no length to ease"),
            _ => Ok(()),
        }
    }

    pub(super) fn new(steps: Steps<W, L>, curve: E) -> Self {
        let mut knots = alloc::vec![0];
        for index in 0..SAMPLES {
            let rise = sample(&curve, index + 1) - sample(&curve, index);
            if rise != 0.0 && (rise > 0.0) != (knots.len() % 2 == 1) {
                knots.push(index);
            }
        }
        knots.push(SAMPLES);
        Self {
            steps,
            curve,
            stretch: 0,
            position: 0,
            knots,
            known: None,
        }
    }

    pub(super) fn stretches(&self) -> usize {
        self.knots.len() - 1
    }

    fn inner_motion(&self, motion: Motion) -> Motion {
        let forward = motion.forward == self.stretch.is_multiple_of(2);
        Motion { forward, ..motion }
    }

    fn scaled(&self, share: f32) -> Nanos {
        let length = self.steps.length();
        match share {
            1.0.. => length,
            _ => ((length as f64 * f64::from(share)) as Nanos).min(length),
        }
    }

    /// The moment at which the stretch begins or ends, and the steps' time there.
    fn knot(&self, at_end: bool) -> (Nanos, Nanos) {
        let index = self.knots[self.stretch + usize::from(at_end)];
        let moment = self.scaled(index as f32 / SAMPLES as f32);
        (moment, self.scaled(sample(&self.curve, index)))
    }

    /// The steps' time at a moment of the stretch.
    fn warp(&self, at: Nanos) -> Nanos {
        let ((from, first), (to, last)) = (self.knot(false), self.knot(true));
        if at <= from || at >= to {
            return if at <= from { first } else { last };
        }
        let t = share(at, self.steps.length(), Motion::quiet(true));
        (self.scaled(height(&self.curve, t))).clamp(first.min(last), first.max(last))
    }

    /// The time of the steps' next event, if this stretch gets that far.
    fn inner_event(&mut self, motion: Motion) -> Option<Nanos> {
        let (inner, (_, limit)) = (self.inner_motion(motion), self.knot(motion.forward));
        (self.steps.next_event(inner)).filter(|&time| has_reached(limit, time, inner))
    }

    /// The first moment, in the direction of `motion`, at which the steps' time reaches `time`.
    fn moment_of(&mut self, time: Nanos, motion: Motion) -> Nanos {
        let question = (self.stretch, motion.forward, time);
        if let Some((_, moment)) = self.known.filter(|&(known, _)| known == question) {
            return moment;
        }
        let is_reached = |at| has_reached(self.warp(at), time, self.inner_motion(motion));
        let (mut short, mut far) = (self.knot(!motion.forward).0, self.knot(motion.forward).0);
        if is_reached(short) {
            far = short;
        }
        while short.abs_diff(far) > 1 {
            let middle = short.midpoint(far);
            *(if is_reached(middle) {
                &mut far
            } else {
                &mut short
            }) = middle;
        }
        self.known = Some((question, far));
        far
    }

    fn next_stretch(&self, motion: Motion) -> Option<usize> {
        let next = self
            .stretch
            .checked_add_signed(if motion.forward { 1 } else { -1 });
        next.filter(|&next| next < self.stretches())
    }

    /// The steps' time for the moment last shown, but not past their next event.
    fn inner_time(&mut self, motion: Motion) -> Nanos {
        let (time, inner) = (self.warp(self.position), self.inner_motion(motion));
        match self.steps.next_event(inner) {
            Some(event) if has_reached(time, event, inner) => event,
            _ => time,
        }
    }
}

fn has_reached(time: Nanos, goal: Nanos, motion: Motion) -> bool {
    time == goal || (time > goal) == motion.forward
}

impl<W, L: StepList<W>, E: Curve> Track for Eased<W, L, E> {
    type World = W;

    const HAS_STEPS: bool = true;

    fn length(&self) -> Nanos {
        self.steps.length()
    }

    fn hasten(&mut self, speed: Speed) {
        self.steps.hasten(speed);
        self.known = None;
    }

    fn contents(&self) -> Contents {
        self.steps.contents()
    }

    fn owners_of_steps(&self) -> Owners {
        self.steps.owners_of_steps()
    }

    fn next_event(&mut self, motion: Motion) -> Option<Nanos> {
        match self.inner_event(motion) {
            Some(time) => Some(self.moment_of(time, motion)),
            None => self
                .next_stretch(motion)
                .map(|_| self.knot(motion.forward).0),
        }
    }

    fn next_step(&mut self, motion: Motion) -> Option<(&mut dyn Timeline<W>, Motion)> {
        self.inner_event(motion)?;
        self.steps.next_step(self.inner_motion(motion))
    }

    fn show(&mut self, at: Nanos, _: u64, motion: Motion, world: &mut W) -> Progress {
        self.position = at;
        let time = self.inner_time(motion);
        self.steps.show(time, 0, self.inner_motion(motion), world)
    }

    fn cross(&mut self, motion: Motion, world: &mut W) -> Progress {
        if self.inner_event(motion).is_some() {
            self.steps.cross(self.inner_motion(motion), world)?;
        } else if let Some(next) = self.next_stretch(motion) {
            self.stretch = next;
        }
        // Where the curve is steep, one moment holds several of the steps' times.
        if self.inner_time(motion) != self.steps.position {
            self.show(self.position, 0, motion, world)?;
        }
        Ok(())
    }

    fn undo_jumps(&mut self, world: &mut W) -> Progress {
        self.steps.undo_jumps(world)
    }

    fn visit_playing(&mut self, in_order: bool, visit: &mut VisitPlaying<'_, W>) {
        self.steps.visit_playing(in_order, visit);
    }

    fn visit_steps(&self, visit: &mut dyn FnMut(&dyn Timeline<W>)) {
        self.steps.visit_steps(visit);
    }

    fn fire_kill(&mut self, cx: &mut Frame<'_, W>) {
        self.steps.fire_kill(cx);
    }
}

impl<W, L, E> Eased<W, L, E> {
    pub(crate) fn parts(&self) -> (&Steps<W, L>, &E) {
        (&self.steps, &self.curve)
    }

    /// A copy, given copies of the steps and the curve.
    pub(crate) fn with_parts<M, F>(&self, steps: Steps<W, M>, curve: F) -> Eased<W, M, F> {
        Eased {
            steps,
            curve,
            stretch: self.stretch,
            position: self.position,
            knots: self.knots.clone(),
            known: self.known,
        }
    }
}

impl<W, L: Clone, E: Clone> Clone for Eased<W, L, E> {
    fn clone(&self) -> Self {
        let (steps, curve) = self.parts();
        self.with_parts(steps.clone(), curve.clone())
    }
}
