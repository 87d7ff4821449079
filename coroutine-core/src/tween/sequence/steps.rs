//! The track of a sequence: tweens laid out on one timeline.
//!
//! A frame looks only at the steps that are playing, and at the head of a queue of their events.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::layout::{Anchor, Layout};
use super::step_list::{Push, StepList};
use crate::Frame;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{
    Contents, FOREVER, Motion, Nanos, Owners, Phase, Progress, Timeline, Track, VisitPlaying,
};

/// The next event of a slot's step. At one moment, steps take turns in the order in which they
/// start, and then in that of their slots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    at: Nanos,
    start: Nanos,
    slot: usize,
}

impl Turn {
    /// To and from a form in which the turn that comes first is the greatest.
    fn ranked(self, motion: Motion) -> Self {
        let Self { at, start, slot } = self;
        match motion.forward {
            true => Self {
                at: !at,
                start: !start,
                slot: !slot,
            },
            false => self,
        }
    }
}

/// What follows from the steps' own states.
#[derive(Clone, Default)]
struct Agenda {
    /// The motion that the rest was worked out for. `None` if it has yet to be.
    motion: Option<Motion>,
    /// For each slot.
    turns: Vec<Option<Turn>>,
    /// Ranked. Those that are no longer in `turns` are dropped as they reach the head.
    queue: BinaryHeap<Turn>,
    /// The slots whose steps are in their runs, in order.
    playing: VecDeque<usize>,
}

/// The track of a [`Sequence`](crate::Sequence) on the world `W`, whose steps are held in `L`.
pub struct Steps<W, L> {
    pub(super) steps: L,
    pub(super) layout: Layout,
    /// The moment last shown.
    pub(super) position: Nanos,
    contents: Contents,
    owners: Owners,
    agenda: Agenda,
    world: PhantomData<fn(&mut W)>,
}

impl<W, L: StepList<W>> Steps<W, L> {
    /// `anchors` has one entry for each step.
    pub(super) fn new(steps: L, anchors: impl IntoIterator<Item = Anchor>) -> Self {
        let (mut layout, mut contents) = (Layout::default(), Contents::default());
        let mut owners = Owners::Nobody;
        for (index, anchor) in anchors.into_iter().enumerate() {
            layout.push(anchor, steps.step(index).length());
            contents = contents | steps.step(index).contents();
            owners = owners | steps.step(index).owners();
        }
        Self {
            steps,
            layout,
            position: 0,
            contents,
            owners,
            agenda: Agenda::default(),
            world: PhantomData,
        }
    }

    pub(super) fn push<S: Timeline<W>>(mut self, anchor: Anchor, mut step: S) -> Steps<W, L::Out>
    where
        L: Push<S>,
    {
        step.become_step();
        self.layout.push(anchor, step.length());
        Steps {
            contents: self.contents | step.contents(),
            owners: self.owners | step.owners(),
            steps: self.steps.push_step(step),
            layout: self.layout,
            position: self.position,
            agenda: Agenda::default(),
            world: PhantomData,
        }
    }

    /// Brings the agenda up to date for `motion`. That takes work only where the sequence turns.
    #[inline]
    fn prepare(&mut self, motion: Motion) -> Motion {
        // Only callbacks make a live step's events differ from a quiet one's.
        let live = motion.live && self.contents.callbacks;
        let motion = Motion { live, ..motion };
        if self.agenda.motion != Some(motion) {
            self.draw_up_agenda(motion);
        }
        motion
    }

    #[inline(never)]
    fn draw_up_agenda(&mut self, motion: Motion) {
        let (agenda, count) = (&mut self.agenda, self.layout.slots.len());
        agenda.motion = Some(motion);
        agenda.queue.clear();
        agenda.playing.clear();
        agenda.turns.clear();
        agenda.turns.resize(count, None);
        for slot in 0..count {
            self.note_turn(slot, motion);
            self.note_phase(slot);
        }
    }

    fn note_turn(&mut self, slot: usize, motion: Motion) {
        let (start, step) = self.slot(slot);
        let at = step.next_event(motion).map(|at| start.saturating_add(at));
        let turn = at
            .filter(|&at| at < FOREVER)
            .map(|at| Turn { at, start, slot });
        if core::mem::replace(&mut self.agenda.turns[slot], turn) != turn {
            (self.agenda.queue).extend(turn.map(|turn| turn.ranked(motion)));
        }
    }

    fn note_phase(&mut self, slot: usize) {
        let phase = self.slot(slot).1.current_phase();
        let playing = &mut self.agenda.playing;
        match (playing.binary_search(&slot), phase) {
            (Err(index), Phase::Playing | Phase::RunEnded) => playing.insert(index, slot),
            (Ok(index), Phase::Waiting | Phase::Complete) => _ = playing.remove(index),
            _ => {}
        }
    }

    /// A slot's start, and its step.
    #[inline]
    fn slot(&mut self, slot: usize) -> (Nanos, &mut dyn Timeline<W>) {
        let slot = &self.layout.slots[slot];
        (slot.start, self.steps.step_mut(slot.step))
    }

    #[inline]
    fn next_turn(&mut self, motion: Motion) -> Option<Turn> {
        self.prepare(motion);
        loop {
            let turn = self.agenda.queue.peek()?.ranked(motion);
            if self.agenda.turns[turn.slot] == Some(turn) {
                return Some(turn);
            }
            self.agenda.queue.pop();
        }
    }
}

impl<W, L: StepList<W>> Track for Steps<W, L> {
    type World = W;

    const HAS_STEPS: bool = true;

    fn length(&self) -> Nanos {
        self.layout.length()
    }

    fn is_endless(&self) -> bool {
        (0..self.steps.count()).any(|index| self.steps.step(index).is_endless())
    }

    fn contents(&self) -> Contents {
        self.contents
    }

    fn owners_of_steps(&self) -> Owners {
        self.owners
    }

    fn hasten(&mut self, speed: Speed) {
        let anchors = self.layout.anchors();
        (self.layout, self.agenda) = Default::default();
        for (index, mut anchor) in anchors.into_iter().enumerate() {
            let step = self.steps.step_mut(index);
            step.hasten(speed);
            if let Anchor::At(start) = &mut anchor {
                *start = speed.time_for(*start);
            }
            self.layout.push(anchor, step.length());
        }
    }

    #[inline]
    fn next_event(&mut self, motion: Motion) -> Option<Nanos> {
        self.next_turn(motion).map(|turn| turn.at)
    }

    fn next_step(&mut self, motion: Motion) -> Option<(&mut dyn Timeline<W>, Motion)> {
        let turn = self.next_turn(motion)?;
        Some((self.slot(turn.slot).1, motion))
    }

    fn show(&mut self, at: Nanos, _: u64, motion: Motion, world: &mut W) -> Progress {
        let motion = self.prepare(motion);
        self.position = at;
        for index in 0..self.agenda.playing.len() {
            let slot = self.agenda.playing[index];
            let (start, step) = self.slot(slot);
            step.show(at.saturating_sub(start), motion, world)?;
            // A step that coasts back into its first run has events again.
            if !motion.forward {
                self.note_turn(slot, motion);
            }
        }
        Ok(())
    }

    fn cross(&mut self, motion: Motion, world: &mut W) -> Progress {
        let Some(Turn { at, slot, .. }) = self.next_turn(motion) else {
            return Ok(());
        };
        let motion = self.prepare(motion);
        let (start, step) = self.slot(slot);
        step.cross(motion, world)?;
        // Nobody can tell a silent step's events of one moment apart, and to take them together
        // spares each a trip through every sequence that it is nested in.
        while !step.contents().callbacks && step.next_event(motion) == Some(at - start) {
            step.cross(motion, world)?;
        }
        // A step at the very start is still seen there, so its jump is for a parent to undo.
        if !motion.forward && at > 0 && step.current_phase() == Phase::Waiting {
            step.undo_jumps(world)?;
        }
        // A step that goes at a speed learns its length as it starts.
        let length = step.length();
        for moved in slot..self.layout.resize(slot, length) {
            self.note_turn(moved, motion);
        }
        self.note_phase(slot);
        Ok(())
    }

    fn undo_jumps(&mut self, world: &mut W) -> Progress {
        for slot in (0..self.layout.slots.len()).rev() {
            if let (0, step) = self.slot(slot)
                && step.next_event(Motion::quiet(true)) == Some(0)
            {
                step.undo_jumps(world)?;
            }
        }
        Ok(())
    }

    fn visit_playing(&mut self, in_order: bool, visit: &mut VisitPlaying<'_, W>) {
        self.prepare(self.agenda.motion.unwrap_or(Motion::live(true)));
        let (count, position) = (self.agenda.playing.len(), self.position);
        for index in 0..count {
            let index = if in_order { index } else { count - 1 - index };
            let (start, step) = self.slot(self.agenda.playing[index]);
            visit(step, position.saturating_sub(start));
        }
    }

    fn visit_steps(&self, visit: &mut dyn FnMut(&dyn Timeline<W>)) {
        (0..self.steps.count()).for_each(|index| visit(self.steps.step(index)));
    }

    fn fire_kill(&mut self, cx: &mut Frame<'_, W>) {
        (0..self.layout.slots.len()).for_each(|slot| self.slot(slot).1.fire_kill(cx));
    }
}

impl<W, L> Steps<W, L> {
    pub(crate) fn list(&self) -> &L {
        &self.steps
    }

    /// A copy, given copies of the steps.
    pub(crate) fn with_list<M>(&self, steps: M) -> Steps<W, M> {
        Steps {
            steps,
            layout: self.layout.clone(),
            position: self.position,
            contents: self.contents,
            owners: self.owners,
            agenda: Agenda::default(),
            world: PhantomData,
        }
    }
}

impl<W, L: Clone> Clone for Steps<W, L> {
    fn clone(&self) -> Self {
        self.with_list(self.list().clone())
    }
}
