//! The track of a sequence: its steps, on a time that may follow a curve.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::any::Any;

use super::eased_time::{EasedTime, has_reached};
use super::schedule::Schedule;
use super::step_list::StepList;
use crate::Frame;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{
    Contents, FOREVER, LeafVisitor, LoopState, Moment, Motion, Nanos, Parts, Progress, Search,
    Timeline, Track, Written,
};
use crate::tween::curve::{Curve, Easing};
use crate::tween::index::context::Context;
use crate::tween::index::losses::Losses;

/// The track of a [`Sequence`](crate::Sequence) on the world `W`, whose steps are held in `L`. `E` is
/// other than the default only for a curve of your own.
pub struct Steps<W, L, E = Easing> {
    pub(crate) schedule: Schedule<W, L>,
    pub(crate) eased: Option<Box<EasedTime<E>>>,
}

impl<W, L, E> From<Schedule<W, L>> for Steps<W, L, E> {
    fn from(schedule: Schedule<W, L>) -> Self {
        Self {
            schedule,
            eased: None,
        }
    }
}

impl<W, L: Clone, E: Clone> Clone for Steps<W, L, E> {
    fn clone(&self) -> Self {
        self.with_list(self.schedule.steps.clone())
    }
}

impl<W, L, E> Steps<W, L, E> {
    pub(super) fn map<M>(
        self,
        change: impl FnOnce(Schedule<W, L>) -> Schedule<W, M>,
    ) -> Steps<W, M, E> {
        let (schedule, eased) = (change(self.schedule), self.eased);
        Steps { schedule, eased }
    }

    /// A copy, given copies of the steps.
    pub(crate) fn with_list<M>(&self, steps: M) -> Steps<W, M, E>
    where
        E: Clone,
    {
        let (schedule, eased) = (self.schedule.with_list(steps), self.eased.clone());
        Steps { schedule, eased }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        match self.eased.is_some() && self.schedule.layout.length() == FOREVER {
            true => Err("a sequence with an endless or `at_speed` step has no length to ease"),
            false => Ok(()),
        }
    }
}

impl<E: Curve> EasedTime<E> {
    /// The time of the steps' next event, if this stretch gets that far.
    fn inner_event<W: 'static>(
        &self,
        schedule: &mut Schedule<W, impl StepList<W>>,
        motion: Motion,
    ) -> Option<Nanos> {
        let inner = self.inner_motion(motion);
        let (_, limit) = self.knot(motion.forward, schedule.length());
        schedule
            .next_event(inner)
            .filter(|&time| has_reached(limit, time, inner))
    }

    /// The steps' time for a moment, but not past their next event.
    fn inner_time<W: 'static>(
        &self,
        schedule: &mut Schedule<W, impl StepList<W>>,
        at: Nanos,
        motion: Motion,
    ) -> Nanos {
        let (time, inner) = (
            self.time_at(at, schedule.length()),
            self.inner_motion(motion),
        );
        match schedule.next_event(inner) {
            Some(event) if has_reached(time, event, inner) => event,
            _ => time,
        }
    }
}

impl<W: 'static, L: StepList<W>, E: Curve + 'static> Track for Steps<W, L, E> {
    type World = W;

    fn summary(&self) -> String {
        format!("sequence of {}", self.schedule.steps.count())
    }

    #[inline(always)]
    fn has_steps(&self) -> bool {
        true
    }

    fn length(&self) -> Nanos {
        self.schedule.length()
    }

    fn is_endless(&self) -> bool {
        let steps = &self.schedule.steps;
        (0..steps.count()).any(|index| steps.step(index).is_endless())
    }

    fn scale_time(&mut self, speed: Speed) {
        self.schedule.scale_time(speed);
    }

    fn contents(&self) -> Contents {
        self.schedule.contents
    }

    #[inline]
    fn next_event(&mut self, motion: Motion) -> Option<Nanos> {
        let Some(eased) = &mut self.eased else {
            return self.schedule.next_event(motion);
        };
        let length = self.schedule.length();
        match eased.inner_event(&mut self.schedule, motion) {
            Some(time) => Some(eased.moment_of(time, motion, length)),
            None => eased
                .next_stretch(motion)
                .map(|_| eased.knot(motion.forward, length).0),
        }
    }

    fn fire_next(&mut self, motion: Motion, cx: &mut Frame<'_, W>) -> bool {
        let schedule = &mut self.schedule;
        let is_heard = self.eased.as_ref().is_none_or(|eased| {
            (eased.inner_event(schedule, motion))
                .is_some_and(|time| eased.is_first_at(time, motion, schedule.length()))
        });
        is_heard
            && schedule
                .next_step(motion)
                .is_some_and(|step| step.fire_next(motion, cx))
    }

    #[inline]
    fn show(&mut self, moment: Moment<'_>, cx: &mut Context<'_, '_, W>) -> Written {
        let (mut at, mut motion) = (moment.at, moment.motion);
        if let Some(eased) = &mut self.eased {
            if !motion.is_peek {
                eased.position = at;
            }
            at = eased.inner_time(&mut self.schedule, at, motion);
            motion = eased.inner_motion(motion);
        }
        self.schedule.show(at, motion, cx).map(|()| 0)
    }

    fn cross(&mut self, motion: Motion, cx: &mut Context<'_, '_, W>) -> Progress {
        let (schedule, Some(eased)) = (&mut self.schedule, &mut self.eased) else {
            return self.schedule.cross(motion, cx);
        };
        if eased.inner_event(schedule, motion).is_some() {
            schedule.cross(eased.inner_motion(motion), cx)?;
        } else if let Some(next) = eased.next_stretch(motion) {
            eased.stretch = next;
        }
        // Where the curve is steep, one moment holds several of the steps' times.
        let time = eased.inner_time(schedule, eased.position, motion);
        if time != schedule.position {
            schedule.show(time, eased.inner_motion(motion), cx)?;
        }
        Ok(())
    }

    fn undo_jumps(&mut self, _: &Losses, world: &mut W) -> Progress {
        self.schedule.undo_jumps(world)
    }

    fn visit_steps(&mut self, all: bool, visit: &mut dyn FnMut(&mut dyn Timeline<W>)) {
        self.schedule.visit_steps(all, visit);
    }

    fn visit_leaves(
        &mut self,
        search: Search,
        loops: LoopState,
        world: &mut W,
        visit: LeafVisitor<'_, W>,
    ) -> bool {
        self.schedule.visit_leaves(search, loops, world, visit)
    }

    fn outline(&self) -> Option<Parts<'_, W>> {
        let eased = (&self.eased as &dyn Any)
            .downcast_ref::<Option<Box<EasedTime<Easing>>>>()?
            .clone();
        let (schedule, steps) = (self.schedule.with_list(()), &self.schedule.steps);
        let steps = (0..steps.count()).map(|index| steps.step(index)).collect();
        Some((Box::new(Steps { schedule, eased }), steps))
    }
}
