//! The steps of a sequence, laid out on one timeline.
//!
//! A frame looks only at the steps that are playing, and at the head of a queue of their events.

use alloc::boxed::Box;
use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::layout::{Anchor, Layout};
use super::step_list::{Push, StepList};
use crate::tween::clock::plan::Speed;
use crate::tween::clock::timeline::{
    Contents, FOREVER, LeafVisitor, LoopState, Motion, Nanos, Phase, Progress, Search, Timeline,
};
use crate::tween::index::context::Context;
use crate::tween::index::multimap::{Keys, Multimap};
use crate::tween::targets::place::Place;

/// Up to this many steps, looking at all of them is faster than an index.
const FEW: usize = 32;

/// The next event of a slot's step. At one moment, steps take turns in the order in which they
/// start, and then in that of their slots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct StepEvent {
    at: Nanos,
    start: Nanos,
    slot: usize,
}

impl StepEvent {
    /// To and from a form in which the event that comes first is the greatest.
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
struct Cache {
    /// Whether the motion that the rest was worked out for is forward, and live. `None` if it has yet to be.
    motion: Option<(bool, bool)>,
    /// For each slot.
    events: Vec<Option<StepEvent>>,
    /// Ranked. Those that are no longer in `events` are dropped as they reach the head.
    queue: BinaryHeap<StepEvent>,
    /// The slots whose steps are in their runs, in order.
    playing: VecDeque<usize>,
    /// The slots by the places of their values, and a buffer for what is found. It is made when it is needed.
    by_place: Option<Box<(Multimap, Vec<u32>)>>,
    /// The slot in which the last [`Search::Again`] ended.
    last_found: usize,
}

pub(crate) struct Schedule<W, L> {
    pub(crate) steps: L,
    pub(super) layout: Layout,
    /// The moment last shown.
    pub(crate) position: Nanos,
    pub(super) contents: Contents,
    cache: Cache,
    world: PhantomData<fn(&mut W)>,
}

impl<W, L> Schedule<W, L> {
    fn of(steps: L, layout: Layout, position: Nanos, contents: Contents) -> Self {
        Self {
            steps,
            layout,
            position,
            contents,
            cache: Cache::default(),
            world: PhantomData,
        }
    }

    /// The same, around what `change` makes of the steps.
    pub(super) fn map<M>(self, change: impl FnOnce(L) -> M) -> Schedule<W, M> {
        let steps = change(self.steps);
        Schedule::of(steps, self.layout, self.position, self.contents)
    }

    /// A copy, given copies of the steps.
    pub(super) fn with_list<M>(&self, steps: M) -> Schedule<W, M> {
        Schedule::of(steps, self.layout.clone(), self.position, self.contents)
    }
}

impl<W: 'static, L: StepList<W>> Schedule<W, L> {
    /// `anchors` has one entry for each step.
    pub(crate) fn new(steps: L, anchors: impl IntoIterator<Item = Anchor>) -> Self {
        let (mut layout, mut contents) = (Layout::default(), Contents::default());
        for (index, anchor) in anchors.into_iter().enumerate() {
            layout.push(anchor, steps.step(index).length());
            contents = contents | steps.step(index).contents();
        }
        Self::of(steps, layout, 0, contents)
    }

    pub(super) fn push<S: Timeline<W>>(mut self, anchor: Anchor, mut step: S) -> Schedule<W, L::Out>
    where
        L: Push<S>,
    {
        step.become_step();
        self.layout.push(anchor, step.length());
        self.contents = self.contents | step.contents();
        self.map(|steps| steps.push_step(step))
    }

    /// Brings the cache up to date for `motion`. That takes work only where the sequence turns round.
    #[inline]
    fn prepare(&mut self, motion: Motion) -> Motion {
        // Only callbacks make a live step's events differ from a quiet one's.
        let live = motion.live && self.contents.callbacks;
        let motion = Motion { live, ..motion };
        if self.cache.motion != Some((motion.forward, live)) {
            self.fill_cache(motion);
        }
        motion
    }

    #[inline(never)]
    fn fill_cache(&mut self, motion: Motion) {
        let (cache, count) = (&mut self.cache, self.layout.slots.len());
        cache.motion = Some((motion.forward, motion.live));
        cache.queue.clear();
        cache.playing.clear();
        cache.events.clear();
        cache.events.resize(count, None);
        for slot in 0..count {
            self.queue_event(slot, motion);
            self.note_phase(slot);
        }
    }

    fn queue_event(&mut self, slot: usize, motion: Motion) {
        let (start, step) = self.slot(slot);
        let at = step.next_event(motion).map(|at| start.saturating_add(at));
        let event = at
            .filter(|&at| at < FOREVER)
            .map(|at| StepEvent { at, start, slot });
        if core::mem::replace(&mut self.cache.events[slot], event) != event {
            (self.cache.queue).extend(event.map(|event| event.ranked(motion)));
        }
    }

    fn note_phase(&mut self, slot: usize) {
        let phase = self.slot(slot).1.current_phase();
        let playing = &mut self.cache.playing;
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
    fn first_event(&mut self, motion: Motion) -> Option<StepEvent> {
        self.prepare(motion);
        loop {
            let event = self.cache.queue.peek()?.ranked(motion);
            if self.cache.events[event.slot] == Some(event) {
                return Some(event);
            }
            self.cache.queue.pop();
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
            .cache
            .by_place
            .take()
            .unwrap_or_else(|| self.make_index(world));
        let (index, slots) = &mut *by_place;
        slots.clear();
        index.find(&place, true, slots);
        slots.sort_unstable();
        slots.dedup();
        let result = work(self, slots, world);
        self.cache.by_place = Some(by_place);
        result
    }

    fn make_index(&mut self, world: &mut W) -> Box<(Multimap, Vec<u32>)> {
        let mut index = Multimap::default();
        for slot in 0..self.layout.slots.len() {
            let mut add =
                |place| index.insert_place(&place, true, slot as u32, &mut Keys::default());
            (self.slot(slot).1).visit_leaves(
                Search::All,
                LoopState::new(true),
                world,
                &mut |leaf| {
                    leaf.visit_places(&mut add);
                    false
                },
            );
        }
        Box::new((index, Vec::new()))
    }

    /// Of two steps on one value the later wins, so those that are playing hear of what one has begun.
    #[cold]
    fn pass_on_claims(&mut self, slot: usize, from: usize, cx: &mut Context<'_, '_, W>) {
        for claim in from..cx.step_claims().len() {
            let (place, loss) = cx.step_claims()[claim];
            let tell = |this: &mut Self, other: usize, world: &mut W| {
                if other != slot && this.cache.playing.binary_search(&other).is_ok() {
                    (this.slot(other).1).visit_leaves(
                        Search::On(place),
                        LoopState::new(true),
                        world,
                        &mut |mut leaf| {
                            _ = leaf.is_playing && leaf.lose(loss, place);
                            false
                        },
                    );
                }
            };
            // An index that does not have the step's own place is out of date.
            let is_told = self.cache.playing.len() > FEW
                && self.with_slots_on(place, cx.frame.world, |this, slots, world| {
                    let is_current = slots.contains(&(slot as u32));
                    for &other in slots.iter().filter(|_| is_current) {
                        tell(this, other as usize, world);
                    }
                    is_current
                });
            if !is_told {
                for index in 0..self.cache.playing.len() {
                    tell(self, self.cache.playing[index], cx.frame.world);
                }
            }
        }
    }
}

/// These match the methods of a [`Track`](crate::tween::clock::timeline::Track).
impl<W: 'static, L: StepList<W>> Schedule<W, L> {
    pub(crate) fn length(&self) -> Nanos {
        self.layout.length()
    }

    pub(super) fn scale_time(&mut self, speed: Speed) {
        let anchors = self.layout.anchors();
        (self.layout, self.cache) = Default::default();
        for (index, mut anchor) in anchors.into_iter().enumerate() {
            let step = self.steps.step_mut(index);
            step.scale_time(speed);
            if let Anchor::At(start) = &mut anchor {
                *start = speed.time_for(*start);
            }
            self.layout.push(anchor, step.length());
        }
    }

    #[inline]
    pub(super) fn next_event(&mut self, motion: Motion) -> Option<Nanos> {
        self.first_event(motion).map(|event| event.at)
    }

    pub(super) fn next_step(&mut self, motion: Motion) -> Option<&mut dyn Timeline<W>> {
        let event = self.first_event(motion)?;
        Some(self.slot(event.slot).1)
    }

    pub(super) fn show(
        &mut self,
        at: Nanos,
        motion: Motion,
        cx: &mut Context<'_, '_, W>,
    ) -> Progress {
        let motion = self.prepare(motion);
        if !motion.is_peek {
            self.position = at;
        } else if let Some(place) = cx.peeked.filter(|_| self.cache.playing.len() > FEW) {
            let slots = self.with_slots_on(place, cx.frame.world, |_, slots, _| slots.to_vec());
            return slots.into_iter().try_for_each(|slot| {
                let (start, step) = self.slot(slot as usize);
                step.show(at.saturating_sub(start), motion, cx)
            });
        }
        for index in 0..self.cache.playing.len() {
            let (slot, before) = (self.cache.playing[index], cx.step_claims().len());
            let (start, step) = self.slot(slot);
            step.show(at.saturating_sub(start), motion, cx)?;
            // A step that skips back into its first run has events again.
            if !motion.forward {
                self.queue_event(slot, motion);
            }
            if cx.step_claims().len() > before {
                self.pass_on_claims(slot, before, cx);
            }
        }
        Ok(())
    }

    pub(super) fn cross(&mut self, motion: Motion, cx: &mut Context<'_, '_, W>) -> Progress {
        let Some(StepEvent { at, slot, .. }) = self.first_event(motion) else {
            return Ok(());
        };
        let (motion, before) = (self.prepare(motion), cx.step_claims().len());
        let (start, step) = self.slot(slot);
        step.cross(motion, cx)?;
        // Nobody can tell a silent step's events of one moment apart, and to take them together
        // spares each a trip through every sequence that it is nested in.
        while !step.contents().callbacks && step.next_event(motion) == Some(at - start) {
            step.cross(motion, cx)?;
        }
        // A step at the very start is still seen there, so its jump is for a parent to undo.
        if !motion.forward && at > 0 && step.current_phase() == Phase::Waiting {
            step.undo_jumps(cx.frame.world)?;
        }
        // A step that goes at a speed learns its length as it starts.
        let length = step.length();
        for moved in slot..self.layout.resize(slot, length) {
            self.queue_event(moved, motion);
        }
        self.note_phase(slot);
        if cx.step_claims().len() > before {
            self.pass_on_claims(slot, before, cx);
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
        loops: LoopState,
        world: &mut W,
        visit: LeafVisitor<'_, W>,
    ) -> bool {
        let count = self.layout.slots.len();
        let mut is_in = |this: &mut Self, slot, world: &mut W| {
            this.slot(slot).1.visit_leaves(search, loops, world, visit)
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
                let first = self.cache.last_found;
                let found = (first..count)
                    .chain(0..first)
                    .find(|&slot| is_in(self, slot, world));
                self.cache.last_found = found.unwrap_or(first);
                found.is_some()
            }
            Search::All | Search::On(_) => {
                // Values that have moved in memory are noticed by such a visit, which costs as much as a new index.
                self.cache.by_place = None;
                (0..count).any(|slot| is_in(self, slot, world))
            }
        }
    }

    pub(super) fn visit_steps(&mut self, all: bool, visit: &mut dyn FnMut(&mut dyn Timeline<W>)) {
        if all {
            return (0..self.layout.slots.len()).for_each(|slot| visit(self.slot(slot).1));
        }
        if self.cache.motion.is_none() {
            self.prepare(Motion::quiet(true));
        }
        for index in 0..self.cache.playing.len() {
            visit(self.slot(self.cache.playing[index]).1);
        }
    }
}
