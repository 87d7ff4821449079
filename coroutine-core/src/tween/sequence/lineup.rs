//! The steps of a sequence, laid out on one timeline.
//!
//! A frame looks only at the steps that are playing, and at the head of a queue of their events.

use alloc::boxed::Box;
use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::layout::{Anchor, Layout};
use super::step_list::{Push, StepList};
use crate::tween::book::index::{Filed, Index};
use crate::tween::book::stage::Stage;
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{
    Contents, Course, FOREVER, LeafVisitor, Motion, Nanos, Phase, Progress, Search, Timeline,
};
use crate::tween::targets::place::Place;

/// Up to this many steps, looking at all of them is faster than an index.
const FEW: usize = 32;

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
#[derive(Default)]
struct Agenda {
    /// Whether the motion that the rest was worked out for is forward, and live. `None` if it has yet to be.
    motion: Option<(bool, bool)>,
    /// For each slot.
    turns: Vec<Option<Turn>>,
    /// Ranked. Those that are no longer in `turns` are dropped as they reach the head.
    queue: BinaryHeap<Turn>,
    /// The slots whose steps are in their runs, in order.
    playing: VecDeque<usize>,
    /// The slots by the places of their values, and a buffer for what is found. It is made when it is needed.
    by_place: Option<Box<(Index, Vec<u32>)>>,
    /// The slot in which the last [`Search::Again`] ended.
    last_found: usize,
}

pub(crate) struct Lineup<W, L> {
    pub(crate) steps: L,
    pub(super) layout: Layout,
    /// The moment last shown.
    pub(crate) position: Nanos,
    pub(super) contents: Contents,
    agenda: Agenda,
    world: PhantomData<fn(&mut W)>,
}

impl<W, L> Lineup<W, L> {
    fn of(steps: L, layout: Layout, position: Nanos, contents: Contents) -> Self {
        Self {
            steps,
            layout,
            position,
            contents,
            agenda: Agenda::default(),
            world: PhantomData,
        }
    }

    /// The same, around what `change` makes of the steps.
    pub(super) fn map<M>(self, change: impl FnOnce(L) -> M) -> Lineup<W, M> {
        let steps = change(self.steps);
        Lineup::of(steps, self.layout, self.position, self.contents)
    }

    /// A copy, given copies of the steps.
    pub(super) fn with_list<M>(&self, steps: M) -> Lineup<W, M> {
        Lineup::of(steps, self.layout.clone(), self.position, self.contents)
    }
}

impl<W: 'static, L: StepList<W>> Lineup<W, L> {
    /// `anchors` has one entry for each step.
    pub(crate) fn new(steps: L, anchors: impl IntoIterator<Item = Anchor>) -> Self {
        let (mut layout, mut contents) = (Layout::default(), Contents::default());
        for (index, anchor) in anchors.into_iter().enumerate() {
            layout.push(anchor, steps.step(index).length());
            contents = contents | steps.step(index).contents();
        }
        Self::of(steps, layout, 0, contents)
    }

    pub(super) fn push<S: Timeline<W>>(mut self, anchor: Anchor, mut step: S) -> Lineup<W, L::Out>
    where
        L: Push<S>,
    {
        step.become_step();
        self.layout.push(anchor, step.length());
        self.contents = self.contents | step.contents();
        self.map(|steps| steps.push_step(step))
    }

    /// Brings the agenda up to date for `motion`. That takes work only where the sequence turns.
    #[inline]
    fn prepare(&mut self, motion: Motion) -> Motion {
        // Only callbacks make a live step's events differ from a quiet one's.
        let live = motion.live && self.contents.callbacks;
        let motion = Motion { live, ..motion };
        if self.agenda.motion != Some((motion.forward, live)) {
            self.draw_up_agenda(motion);
        }
        motion
    }

    #[inline(never)]
    fn draw_up_agenda(&mut self, motion: Motion) {
        let (agenda, count) = (&mut self.agenda, self.layout.slots.len());
        agenda.motion = Some((motion.forward, motion.live));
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

    /// Lends `work` the slots whose steps were on `place` when the index was made, in order.
    fn with_slots_on<T>(
        &mut self,
        place: Place,
        world: &mut W,
        work: impl FnOnce(&mut Self, &[u32], &mut W) -> T,
    ) -> T {
        let mut by_place = self
            .agenda
            .by_place
            .take()
            .unwrap_or_else(|| self.make_index(world));
        let (index, slots) = &mut *by_place;
        slots.clear();
        index.find(&place, true, slots);
        slots.sort_unstable();
        slots.dedup();
        let result = work(self, slots, world);
        self.agenda.by_place = Some(by_place);
        result
    }

    fn make_index(&mut self, world: &mut W) -> Box<(Index, Vec<u32>)> {
        let mut index = Index::default();
        for slot in 0..self.layout.slots.len() {
            let mut add =
                |place| index.insert_place(&place, true, slot as u32, &mut Filed::default());
            (self.slot(slot).1).visit_leaves(Search::All, Course::new(true), world, &mut |leaf| {
                leaf.visit_places(&mut add);
                false
            });
        }
        Box::new((index, Vec::new()))
    }

    /// Of two steps on one value the later wins, so those that are playing hear of what one has begun.
    #[cold]
    fn pass_on_crossings(&mut self, slot: usize, from: usize, stage: &mut Stage<'_, '_, W>) {
        for crossing in from..stage.crossings().len() {
            let (place, loss) = stage.crossings()[crossing];
            let tell = |this: &mut Self, other: usize, world: &mut W| {
                if other != slot && this.agenda.playing.binary_search(&other).is_ok() {
                    (this.slot(other).1).visit_leaves(
                        Search::On(place),
                        Course::new(true),
                        world,
                        &mut |mut leaf| {
                            _ = leaf.is_playing && leaf.lose(loss, place);
                            false
                        },
                    );
                }
            };
            // An index that does not have the step's own place is out of date.
            let is_told = self.agenda.playing.len() > FEW
                && self.with_slots_on(place, stage.cx.world, |this, slots, world| {
                    let is_current = slots.contains(&(slot as u32));
                    for &other in slots.iter().filter(|_| is_current) {
                        tell(this, other as usize, world);
                    }
                    is_current
                });
            if !is_told {
                for index in 0..self.agenda.playing.len() {
                    tell(self, self.agenda.playing[index], stage.cx.world);
                }
            }
        }
    }
}

/// These match the methods of a [`Track`](crate::tween::clock::timeline::Track).
impl<W: 'static, L: StepList<W>> Lineup<W, L> {
    pub(crate) fn length(&self) -> Nanos {
        self.layout.length()
    }

    pub(super) fn hasten(&mut self, speed: Speed) {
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
    pub(super) fn next_event(&mut self, motion: Motion) -> Option<Nanos> {
        self.next_turn(motion).map(|turn| turn.at)
    }

    pub(super) fn next_step(&mut self, motion: Motion) -> Option<&mut dyn Timeline<W>> {
        let turn = self.next_turn(motion)?;
        Some(self.slot(turn.slot).1)
    }

    pub(super) fn show(
        &mut self,
        at: Nanos,
        motion: Motion,
        stage: &mut Stage<'_, '_, W>,
    ) -> Progress {
        let motion = self.prepare(motion);
        if !motion.is_peek {
            self.position = at;
        } else if let Some(place) = stage.peeked.filter(|_| self.agenda.playing.len() > FEW) {
            let slots = self.with_slots_on(place, stage.cx.world, |_, slots, _| slots.to_vec());
            return slots.into_iter().try_for_each(|slot| {
                let (start, step) = self.slot(slot as usize);
                step.show(at.saturating_sub(start), motion, stage)
            });
        }
        for index in 0..self.agenda.playing.len() {
            let (slot, before) = (self.agenda.playing[index], stage.crossings().len());
            let (start, step) = self.slot(slot);
            step.show(at.saturating_sub(start), motion, stage)?;
            // A step that coasts back into its first run has events again.
            if !motion.forward {
                self.note_turn(slot, motion);
            }
            if stage.crossings().len() > before {
                self.pass_on_crossings(slot, before, stage);
            }
        }
        Ok(())
    }

    pub(super) fn cross(&mut self, motion: Motion, stage: &mut Stage<'_, '_, W>) -> Progress {
        let Some(Turn { at, slot, .. }) = self.next_turn(motion) else {
            return Ok(());
        };
        let (motion, before) = (self.prepare(motion), stage.crossings().len());
        let (start, step) = self.slot(slot);
        step.cross(motion, stage)?;
        // Nobody can tell a silent step's events of one moment apart, and to take them together
        // spares each a trip through every sequence that it is nested in.
        while !step.contents().callbacks && step.next_event(motion) == Some(at - start) {
            step.cross(motion, stage)?;
        }
        // A step at the very start is still seen there, so its jump is for a parent to undo.
        if !motion.forward && at > 0 && step.current_phase() == Phase::Waiting {
            step.undo_jumps(stage.cx.world)?;
        }
        // A step that goes at a speed learns its length as it starts.
        let length = step.length();
        for moved in slot..self.layout.resize(slot, length) {
            self.note_turn(moved, motion);
        }
        self.note_phase(slot);
        if stage.crossings().len() > before {
            self.pass_on_crossings(slot, before, stage);
        }
        Ok(())
    }

    pub(super) fn undo_jumps(&mut self, world: &mut W) -> Progress {
        for slot in (0..self.layout.slots.len()).rev() {
            if let (0, step) = self.slot(slot)
                && step.next_event(Motion::quiet(true)) == Some(0)
            {
                step.undo_jumps(world)?;
            }
        }
        Ok(())
    }

    pub(super) fn visit_leaves(
        &mut self,
        search: Search,
        course: Course,
        world: &mut W,
        visit: LeafVisitor<'_, W>,
    ) -> bool {
        let count = self.layout.slots.len();
        let mut is_in = |this: &mut Self, slot, world: &mut W| {
            this.slot(slot).1.visit_leaves(search, course, world, visit)
        };
        match search {
            Search::On(place) if count > FEW => {
                self.with_slots_on(place, world, |this, slots, world| {
                    slots.iter().any(|&slot| is_in(this, slot as usize, world))
                })
            }
            Search::Sample => (0..count)
                .step_by(count.div_ceil(FEW).max(1))
                .any(|slot| is_in(self, slot, world)),
            Search::Again => {
                let first = self.agenda.last_found;
                let found = (first..count)
                    .chain(0..first)
                    .find(|&slot| is_in(self, slot, world));
                self.agenda.last_found = found.unwrap_or(first);
                found.is_some()
            }
            Search::All | Search::On(_) => {
                // Values that have moved in memory are noticed by such a visit, which costs as much as a new index.
                self.agenda.by_place = None;
                (0..count).any(|slot| is_in(self, slot, world))
            }
        }
    }

    pub(super) fn visit_steps(&mut self, all: bool, visit: &mut dyn FnMut(&mut dyn Timeline<W>)) {
        if all {
            return (0..self.layout.slots.len()).for_each(|slot| visit(self.slot(slot).1));
        }
        if self.agenda.motion.is_none() {
            self.prepare(Motion::quiet(true));
        }
        for index in 0..self.agenda.playing.len() {
            visit(self.slot(self.agenda.playing[index]).1);
        }
    }
}
