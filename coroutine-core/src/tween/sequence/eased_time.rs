//! The time of a sequence that follows a curve.
//!
//! The curve is cut into *stretches*, along each of which the steps' time goes one way: on in the
//! even ones, and back in the odd ones. Within a stretch, an event of the steps has one moment,
//! which bisection finds. The end of a stretch is an event too.

use alloc::vec::Vec;

use crate::tween::clock::timeline::{Motion, Nanos, share};
use crate::tween::curve::{Curve, pinned};

/// A curve is searched for its turning points at this many places.
const SAMPLES: u32 = 512;

/// Every `length` here is that of the sequence.
#[derive(Clone)]
pub(crate) struct EasedTime<E> {
    pub(crate) curve: E,
    pub(crate) stretch: usize,
    /// The moment last shown.
    pub(crate) position: Nanos,
    /// The samples at which stretches begin and end.
    knots: Vec<u32>,
    /// The last bisection: its stretch, direction, time of the steps and length, and then its result.
    known: Option<((usize, bool, Nanos, Nanos), Nanos)>,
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

fn scaled(share: f32, length: Nanos) -> Nanos {
    match share {
        1.0.. => length,
        _ => ((length as f64 * f64::from(share)) as Nanos).min(length),
    }
}

pub(super) fn has_reached(time: Nanos, goal: Nanos, motion: Motion) -> bool {
    time == goal || (time > goal) == motion.forward
}

impl<E: Curve> EasedTime<E> {
    pub(crate) fn new(curve: E) -> Self {
        let mut knots = alloc::vec![0];
        for index in 0..SAMPLES {
            let rise = sample(&curve, index + 1) - sample(&curve, index);
            if rise != 0.0 && (rise > 0.0) != (knots.len() % 2 == 1) {
                knots.push(index);
            }
        }
        knots.push(SAMPLES);
        Self {
            curve,
            stretch: 0,
            position: 0,
            knots,
            known: None,
        }
    }

    pub(crate) fn stretches(&self) -> usize {
        self.knots.len() - 1
    }

    pub(super) fn inner_motion(&self, motion: Motion) -> Motion {
        let forward = motion.forward == self.stretch.is_multiple_of(2);
        Motion { forward, ..motion }
    }

    /// The moment at which the stretch begins or ends, and the steps' time there.
    pub(super) fn knot(&self, at_end: bool, length: Nanos) -> (Nanos, Nanos) {
        let index = self.knots[self.stretch + usize::from(at_end)];
        let moment = scaled(index as f32 / SAMPLES as f32, length);
        (moment, scaled(sample(&self.curve, index), length))
    }

    /// The steps' time at a moment of the stretch.
    pub(super) fn time_at(&self, at: Nanos, length: Nanos) -> Nanos {
        let ((from, first), (to, last)) = (self.knot(false, length), self.knot(true, length));
        if at <= from || at >= to {
            return if at <= from { first } else { last };
        }
        let t = share(at, length, Motion::quiet(true));
        scaled(height(&self.curve, t), length).clamp(first.min(last), first.max(last))
    }

    /// The first moment, in the direction of `motion`, at which the steps' time reaches `time`.
    pub(super) fn moment_of(&mut self, time: Nanos, motion: Motion, length: Nanos) -> Nanos {
        let question = (self.stretch, motion.forward, time, length);
        if let Some((_, moment)) = self.known.filter(|&(known, _)| known == question) {
            return moment;
        }
        let is_reached =
            |at| has_reached(self.time_at(at, length), time, self.inner_motion(motion));
        let [mut short, mut far] =
            [false, true].map(|on| self.knot(on == motion.forward, length).0);
        if is_reached(short) {
            far = short;
        }
        while short.abs_diff(far) > 1 {
            let middle = short.midpoint(far);
            (short, far) = if is_reached(middle) {
                (short, middle)
            } else {
                (middle, far)
            };
        }
        self.known = Some((question, far));
        far
    }

    pub(super) fn next_stretch(&self, motion: Motion) -> Option<usize> {
        let next = (self.stretch).checked_add_signed(if motion.forward { 1 } else { -1 });
        next.filter(|&next| next < self.stretches())
    }

    /// Whether no earlier stretch of this run has taken the steps as far as `time`.
    pub(super) fn is_first_at(&self, time: Nanos, motion: Motion, length: Nanos) -> bool {
        let earlier = match motion.forward {
            true => &self.knots[1..=self.stretch],
            false => &self.knots[self.stretch + 1..self.stretches()],
        };
        let has_passed =
            |&knot: &u32| has_reached(scaled(sample(&self.curve, knot), length), time, motion);
        self.stretch.is_multiple_of(2) && !earlier.iter().any(has_passed)
    }
}
