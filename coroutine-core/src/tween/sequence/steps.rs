//! The track of a sequence: its steps, on a time that may follow a curve.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::any::Any;

use super::lineup::Lineup;
use super::step_list::StepList;
use super::warp::{Warp, has_reached};
use crate::Frame;
use crate::tween::book::losses::Losses;
use crate::tween::book::stage::Stage;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{
    Contents, Course, FOREVER, LeafVisitor, Moment, Motion, Nanos, Parts, Progress, Search,
    Timeline, Track, Written,
};
use crate::tween::curve::{Curve, Easing};

/// The track of a [`Sequence`](crate::Sequence) on the world `W`, whose steps are held in `L`. `E` is
/// other than the default only for a curve of your own.
pub struct Steps<W, L, E = Easing> {
    pub(crate) lineup: Lineup<W, L>,
    pub(crate) warp: Option<Box<Warp<E>>>,
}

impl<W, L, E> From<Lineup<W, L>> for Steps<W, L, E> {
    fn from(lineup: Lineup<W, L>) -> Self {
        Self { lineup, warp: None }
    }
}

impl<W, L: Clone, E: Clone> Clone for Steps<W, L, E> {
    fn clone(&self) -> Self {
        self.with_list(self.lineup.steps.clone())
    }
}

impl<W, L, E> Steps<W, L, E> {
    pub(super) fn map<M>(
        self,
        change: impl FnOnce(Lineup<W, L>) -> Lineup<W, M>,
    ) -> Steps<W, M, E> {
        let (lineup, warp) = (change(self.lineup), self.warp);
        Steps { lineup, warp }
    }

    /// A copy, given copies of the steps.
    pub(crate) fn with_list<M>(&self, steps: M) -> Steps<W, M, E>
    where
        E: Clone,
    {
        let (lineup, warp) = (self.lineup.with_list(steps), self.warp.clone());
        Steps { lineup, warp }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        match self.warp.is_some() && self.lineup.layout.length() == FOREVER {
            true => Err("a sequence with an endless or `at_speed` step has no length to ease"),
            false => Ok(()),
        }
    }
}

impl<E: Curve> Warp<E> {
    /// The time of the steps' next event, if this stretch gets that far.
    fn inner_event<W: 'static>(
        &self,
        lineup: &mut Lineup<W, impl StepList<W>>,
        motion: Motion,
    ) -> Option<Nanos> {
        let inner = self.inner_motion(motion);
        let (_, limit) = self.knot(motion.forward, lineup.length());
        lineup
            .next_event(inner)
            .filter(|&time| has_reached(limit, time, inner))
    }

    /// The steps' time for a moment, but not past their next event.
    fn inner_time<W: 'static>(
        &self,
        lineup: &mut Lineup<W, impl StepList<W>>,
        at: Nanos,
        motion: Motion,
    ) -> Nanos {
        let (time, inner) = (self.time_at(at, lineup.length()), self.inner_motion(motion));
        match lineup.next_event(inner) {
            Some(event) if has_reached(time, event, inner) => event,
            _ => time,
        }
    }
}

impl<W: 'static, L: StepList<W>, E: Curve + 'static> Track for Steps<W, L, E> {
    type World = W;

    fn summary(&self) -> String {
        format!("sequence of {}", self.lineup.steps.count())
    }

    #[inline(always)]
    fn has_steps(&self) -> bool {
        true
    }

    fn length(&self) -> Nanos {
        self.lineup.length()
    }

    fn is_endless(&self) -> bool {
        let steps = &self.lineup.steps;
        (0..steps.count()).any(|index| steps.step(index).is_endless())
    }

    fn hasten(&mut self, speed: Speed) {
        self.lineup.hasten(speed);
    }

    fn contents(&self) -> Contents {
        self.lineup.contents
    }

    #[inline]
    fn next_event(&mut self, motion: Motion) -> Option<Nanos> {
        let Some(warp) = &mut self.warp else {
            return self.lineup.next_event(motion);
        };
        let length = self.lineup.length();
        match warp.inner_event(&mut self.lineup, motion) {
            Some(time) => Some(warp.moment_of(time, motion, length)),
            None => warp
                .next_stretch(motion)
                .map(|_| warp.knot(motion.forward, length).0),
        }
    }

    fn fire_next(&mut self, motion: Motion, cx: &mut Frame<'_, W>) -> bool {
        let lineup = &mut self.lineup;
        let is_heard = self.warp.as_ref().is_none_or(|warp| {
            (warp.inner_event(lineup, motion))
                .is_some_and(|time| warp.is_first_at(time, motion, lineup.length()))
        });
        is_heard
            && lineup
                .next_step(motion)
                .is_some_and(|step| step.fire_next(motion, cx))
    }

    #[inline]
    fn show(&mut self, moment: Moment<'_>, stage: &mut Stage<'_, '_, W>) -> Written {
        let (mut at, mut motion) = (moment.at, moment.motion);
        if let Some(warp) = &mut self.warp {
            if !motion.is_peek {
                warp.position = at;
            }
            at = warp.inner_time(&mut self.lineup, at, motion);
            motion = warp.inner_motion(motion);
        }
        self.lineup.show(at, motion, stage).map(|()| 0)
    }

    fn cross(&mut self, motion: Motion, stage: &mut Stage<'_, '_, W>) -> Progress {
        let (lineup, Some(warp)) = (&mut self.lineup, &mut self.warp) else {
            return self.lineup.cross(motion, stage);
        };
        if warp.inner_event(lineup, motion).is_some() {
            lineup.cross(warp.inner_motion(motion), stage)?;
        } else if let Some(next) = warp.next_stretch(motion) {
            warp.stretch = next;
        }
        // Where the curve is steep, one moment holds several of the steps' times.
        let time = warp.inner_time(lineup, warp.position, motion);
        if time != lineup.position {
            lineup.show(time, warp.inner_motion(motion), stage)?;
        }
        Ok(())
    }

    fn undo_jumps(&mut self, _: &Losses, world: &mut W) -> Progress {
        self.lineup.undo_jumps(world)
    }

    fn visit_steps(&mut self, all: bool, visit: &mut dyn FnMut(&mut dyn Timeline<W>)) {
        self.lineup.visit_steps(all, visit);
    }

    fn visit_leaves(
        &mut self,
        search: Search,
        course: Course,
        world: &mut W,
        visit: LeafVisitor<'_, W>,
    ) -> bool {
        self.lineup.visit_leaves(search, course, world, visit)
    }

    fn outline(&self) -> Option<Parts<'_, W>> {
        let warp = (&self.warp as &dyn Any)
            .downcast_ref::<Option<Box<Warp<Easing>>>>()?
            .clone();
        let (lineup, steps) = (self.lineup.with_list(()), &self.lineup.steps);
        let steps = (0..steps.count()).map(|index| steps.step(index)).collect();
        Some((Box::new(Steps { lineup, warp }), steps))
    }
}
