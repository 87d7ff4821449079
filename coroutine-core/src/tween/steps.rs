//! The track of a sequence: tweens laid out on one timeline.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem;

use super::plan::Speed;
use super::step_list::{Push, StepList};
use super::timeline::{FOREVER, Motion, Nanos, Progress, Stage, Timeline, Track};
use crate::Frame;

/// Where a step starts.
#[derive(Clone, Copy)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Place")
)]
pub(super) enum Anchor {
    /// When all steps added before it have ended.
    Then,
    /// With the last step that was placed by `Then`.
    Join,
    At(Nanos),
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) place: Anchor,
    start: Nanos,
    end: Nanos,
}

/// The times of the steps, which follow from their places and lengths.
#[derive(Clone, Default)]
pub(super) struct Layout {
    pub(super) slots: Vec<Slot>,
    length: Nanos,
    join_at: Nanos,
}

impl Layout {
    fn push(&mut self, place: Anchor, length: Nanos) {
        let start = match place {
            Anchor::Then => {
                self.join_at = self.length;
                self.length
            }
            Anchor::Join => self.join_at,
            Anchor::At(start) => start,
        };
        let end = start.saturating_add(length);
        self.length = self.length.max(end);
        self.slots.push(Slot { place, start, end });
    }
}

/// The track of a [`Sequence`](super::Sequence) on the world `W`, whose steps are held in `L`.
pub struct Steps<W, L> {
    pub(super) steps: L,
    pub(super) layout: Layout,
    /// The moment last shown. Steps that end before it are complete, and later ones are waiting.
    pub(super) position: Nanos,
    world: PhantomData<fn(&mut W)>,
}

impl<W, L: StepList<W>> Steps<W, L> {
    /// `places` has at most one entry for each step.
    pub(super) fn new(steps: L, places: impl IntoIterator<Item = Anchor>) -> Self {
        let mut layout = Layout::default();
        for (index, place) in places.into_iter().enumerate() {
            layout.push(place, steps.step(index).length());
        }
        Self {
            steps,
            layout,
            position: 0,
            world: PhantomData,
        }
    }

    pub(super) fn push<S: Timeline<W>>(mut self, place: Anchor, mut step: S) -> Steps<W, L::Out>
    where
        L: Push<S>,
    {
        absorb_speed(&mut step);
        self.layout.push(place, step.length());
        Steps {
            steps: self.steps.push_step(step),
            layout: self.layout,
            position: self.position,
            world: PhantomData,
        }
    }

    fn lay_out_again(&mut self) {
        let old = mem::take(&mut self.layout);
        self.layout.slots.reserve_exact(old.slots.len());
        for (index, slot) in old.slots.iter().enumerate() {
            self.layout
                .push(slot.place, self.steps.step(index).length());
        }
    }

    fn all_steps(&self) -> impl Iterator<Item = &dyn Timeline<W>> {
        (0..self.steps.count()).map(|index| self.steps.step(index))
    }

    /// The next event, and the index of its step. At one moment, steps take turns in the order in
    /// which they start, and then in the order added; going backwards, in the opposite order.
    fn next_turn(&self, motion: Motion) -> Option<(Nanos, usize)> {
        let slots = self.layout.slots.iter().enumerate();
        let turn = |index: usize, slot: &Slot| {
            let at = self.steps.step(index).next_event(motion)?;
            let at = slot.start.saturating_add(at);
            (at < FOREVER).then_some((at, slot.start, index))
        };
        // Comparing times first spares a long sequence a call into each step in each frame.
        let mut best: Option<(Nanos, Nanos, usize)> = None;
        if motion.forward {
            for (index, slot) in slots.filter(|(_, slot)| slot.end >= self.position) {
                if best.is_none_or(|(at, ..)| slot.start <= at) {
                    best = best.into_iter().chain(turn(index, slot)).min();
                }
            }
        } else {
            for (index, slot) in slots.rev().filter(|(_, slot)| slot.start <= self.position) {
                if best.is_none_or(|(at, ..)| slot.end >= at) {
                    best = best.max(turn(index, slot));
                }
            }
        }
        best.map(|(at, _, index)| (at, index))
    }
}

/// Turns a step's own speed into shorter lengths.
pub(super) fn absorb_speed<W>(step: &mut impl Timeline<W>) {
    let speed = step.take_speed();
    if speed != Speed::NORMAL {
        step.hasten(speed);
    }
}

impl<W, L: StepList<W>> Track for Steps<W, L> {
    type World = W;

    const HAS_EVENTS: bool = true;

    fn length(&self) -> Nanos {
        self.layout.length
    }

    fn is_endless(&self) -> bool {
        self.all_steps().any(Timeline::is_endless)
    }

    fn has_callbacks(&self) -> bool {
        self.all_steps().any(Timeline::has_callbacks)
    }

    fn hasten(&mut self, speed: Speed) {
        for (index, slot) in self.layout.slots.iter_mut().enumerate() {
            self.steps.step_mut(index).hasten(speed);
            if let Anchor::At(start) = &mut slot.place {
                *start = speed.time_for(*start);
            }
        }
        self.lay_out_again();
    }

    fn next_event(&self, motion: Motion) -> Option<Nanos> {
        self.next_turn(motion).map(|(at, _)| at)
    }

    fn show(&mut self, at: Nanos, _: u64, motion: Motion, world: &mut W) -> Progress {
        self.position = at;
        let slots = self.layout.slots.iter().enumerate();
        for (index, slot) in slots.filter(|(_, slot)| (slot.start..=slot.end).contains(&at)) {
            let step = self.steps.step_mut(index);
            step.show(at - slot.start, motion, world)?;
        }
        Ok(())
    }

    fn cross(&mut self, motion: Motion, stage: &mut Stage<'_, '_, W>) -> Progress {
        let Some((_, index)) = self.next_turn(motion) else {
            return Ok(());
        };
        let step = self.steps.step_mut(index);
        let length = step.length();
        step.cross(motion, stage)?;
        // A step that goes at a speed learns its length as it starts. Only later steps move.
        if step.length() != length {
            self.lay_out_again();
        }
        Ok(())
    }

    fn fire_kill(&mut self, cx: &mut Frame<'_, W>) {
        for index in 0..self.steps.count() {
            self.steps.step_mut(index).fire_kill(cx);
        }
    }
}

impl<W, L: Clone> Clone for Steps<W, L> {
    fn clone(&self) -> Self {
        Self {
            steps: self.steps.clone(),
            layout: self.layout.clone(),
            position: self.position,
            world: PhantomData,
        }
    }
}
