//! Many awake tweens of one type are kept unboxed in a *dense array*, and stepped by one loop.
//!
//! To call a run through its box costs more than all that most steps of a tween do. So runs that follow
//! one another in start order, and are of one type that has a [`FastStep`], are moved out of their boxes.
//! They keep their places in start order, and each is boxed again as soon as anything asks for it.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::TypeId;
use core::cell::{Cell, Ref, RefCell};
use core::ops::{Range, RangeInclusive};

use super::body::{Run, Startable};
use super::state::{Body, BoxedBody, Core, Frame, Stepped};
use crate::scheduler::tables::slot::{Key, Storage};
use crate::scheduler::values::due::Due;
use crate::scheduler::values::panic::catch;
use crate::scheduler::values::position::Cursor;

/// Fewer runs gain less than it costs a pass to turn to an array.
const SHORTEST: usize = 16;

pub(crate) trait FastStep<W>: Startable<W> {
    /// Takes a step that needs nothing of the scheduler and yields the next frame, or else returns `false`.
    /// If `IS_PLAIN`, it takes only a step that makes no call.
    fn fast_step<const IS_PLAIN: bool>(&mut self, delta: u64, world: &mut W) -> bool;
}

/// An element is empty while its run is running, and while it is elsewhere.
struct Elements<I>(RefCell<Vec<Option<Run<I>>>>);

trait AnyElements<W> {
    fn put(&self, at: usize, body: BoxedBody<W>);
    fn take(&self, at: usize) -> Option<BoxedBody<W>>;
    fn get(&self, at: usize) -> Option<Ref<'_, dyn Body<W> + '_>>;
    /// Takes fast steps from the start of `rest`, and leaves that at the first run that cannot.
    fn fast_step(&self, rest: &mut Range<usize>, delta: u64, world: &mut W);
    fn step(&self, at: usize, cx: &mut Frame<'_, W>) -> Stepped;
}

impl<W, I: FastStep<W>> AnyElements<W> for Elements<I> {
    fn put(&self, at: usize, body: BoxedBody<W>) {
        let mut runs = self.0.borrow_mut();
        let count = runs.len().max(at + 1);
        runs.resize_with(count, || None);
        let run = body.into_tween().and_then(|run| run.downcast().ok());
        runs[at] = Some(*run.expect("an array has one type"));
    }

    fn take(&self, at: usize) -> Option<BoxedBody<W>> {
        Some(Box::new(self.0.borrow_mut()[at].take()?))
    }

    fn get(&self, at: usize) -> Option<Ref<'_, dyn Body<W> + '_>> {
        let run = Ref::filter_map(self.0.borrow(), |runs| runs[at].as_ref());
        Some(run.ok()?)
    }

    fn fast_step(&self, rest: &mut Range<usize>, delta: u64, world: &mut W) {
        let runs = &mut self.0.borrow_mut()[..rest.end];
        while rest.start < runs.len() {
            let from = rest.start;
            step_fast::<true, _, _>(runs, &mut rest.start, delta, world);
            // Where none is plain, neither are the next, most likely.
            let count = if rest.start == from { SHORTEST } else { 1 };
            let end = runs.len().min(rest.start + count);
            step_fast::<false, _, _>(&mut runs[..end], &mut rest.start, delta, world);
            if rest.start < end {
                return;
            }
        }
    }

    fn step(&self, at: usize, cx: &mut Frame<'_, W>) -> Stepped {
        /// Puts it back even after a panic.
        struct Lent<'s, I>(&'s Elements<I>, usize, Option<Run<I>>);

        impl<I> Drop for Lent<'_, I> {
            fn drop(&mut self) {
                self.0.0.borrow_mut()[self.1] = self.2.take();
            }
        }

        let run = self.0.borrow_mut()[at].take();
        let mut lent = Lent(self, at, run);
        (lent.2.as_mut()).map_or(Stepped::NextFrame, |run| run.step(cx))
    }
}

/// Stops with `next` at the first run that cannot. If `IS_PLAIN` the loop has no calls, and keeps all
/// that it needs in registers.
#[inline(never)]
fn step_fast<const IS_PLAIN: bool, W, I: FastStep<W>>(
    runs: &mut [Option<Run<I>>],
    next: &mut usize,
    delta: u64,
    world: &mut W,
) {
    for run in &mut runs[*next..] {
        if let Some(Run(run, ())) = run
            && !run.fast_step::<IS_PLAIN>(delta, world)
        {
            return;
        }
        *next += 1;
    }
}

pub(crate) struct Array<W> {
    of: TypeId,
    elements: Box<dyn AnyElements<W>>,
    /// For each element, its run, and whether that is in the array now.
    runs: Vec<(Key, Cell<bool>)>,
    /// How many are.
    len: Cell<usize>,
}

impl<W> Array<W> {
    fn last(&self) -> Key {
        self.runs.last().map_or(Key::FIRST, |&(key, _)| key)
    }

    pub(super) fn is_mostly_empty(&self) -> bool {
        self.len.get() * 2 < self.runs.len()
    }
}

/// An array, and a position in it.
pub(crate) type Element = (usize, usize);

type NewElements<W> = fn() -> Box<dyn AnyElements<W>>;

pub(crate) struct Dense<W> {
    /// In start order, and none reaches into another. They are shared during a pass, as the awake list is.
    pub(super) arrays: Rc<Vec<Array<W>>>,
    /// The types that can have one.
    types: Vec<(TypeId, NewElements<W>)>,
}

impl<W> Default for Dense<W> {
    fn default() -> Self {
        let (arrays, types) = Default::default();
        Self { arrays, types }
    }
}

impl<W> Dense<W> {
    fn between_passes(&mut self) -> &mut Vec<Array<W>> {
        Rc::get_mut(&mut self.arrays).expect("only a pass shares the arrays")
    }

    /// The element that a run is in, or has left.
    fn find(&self, key: Key) -> Option<Element> {
        let nth = self.arrays.partition_point(|array| array.last() < key);
        let runs = &self.arrays.get(nth)?.runs;
        Some((nth, runs.binary_search_by_key(&key, |run| run.0).ok()?))
    }

    /// `None` while the run is running.
    pub(crate) fn get(&self, (nth, at): Element) -> Option<Ref<'_, dyn Body<W> + '_>> {
        self.arrays[nth].elements.get(at)
    }

    /// Takes a run, unless it is running, for [`Self::put`] to put back.
    pub(super) fn take(&self, (nth, at): Element) -> Option<BoxedBody<W>> {
        self.arrays[nth].elements.take(at)
    }

    pub(super) fn put(&self, (nth, at): Element, body: BoxedBody<W>) {
        self.arrays[nth].elements.put(at, body);
    }

    /// Takes a run out of its array, unless it is running.
    pub(super) fn remove(&self, element: Element) -> Option<BoxedBody<W>> {
        self.take(element)
            .inspect(|_| self.set_present(element, false))
    }

    fn set_present(&self, (nth, at): Element, is_present: bool) {
        let Array { runs, len, .. } = &self.arrays[nth];
        len.set(len.get() + usize::from(is_present) - usize::from(runs[at].1.replace(is_present)));
    }

    /// The elements of all arrays, the empty ones included.
    pub(crate) fn elements(&self) -> impl Iterator<Item = (Key, Element)> {
        self.arrays.iter().enumerate().flat_map(|(nth, array)| {
            (array.runs.iter().enumerate()).map(move |(at, run)| (run.0, (nth, at)))
        })
    }

    /// The array to add `count` runs to: a new one, or the last if it is younger than `youngest`.
    fn array_for(
        &mut self,
        of: TypeId,
        keys: RangeInclusive<Key>,
        count: usize,
        youngest: Key,
    ) -> Option<usize> {
        let nth = (self.arrays).partition_point(|array| array.last() < *keys.start());
        match (self.arrays.get(nth), self.arrays.last()) {
            (Some(next), _) if next.runs[0].0 <= *keys.end() => return None,
            (None, Some(last)) if last.of == of && last.last() > youngest => return Some(nth - 1),
            _ if count < SHORTEST => return None,
            _ => {}
        }
        let array = Array {
            of,
            elements: self.types.iter().find(|known| known.0 == of)?.1(),
            runs: Vec::with_capacity(count),
            len: Cell::new(0),
        };
        self.between_passes().insert(nth, array);
        Some(nth)
    }
}

impl<W> Core<W> {
    /// The element that a run is in.
    #[inline]
    pub(crate) fn element(&self, index: u32) -> Option<Element> {
        let arrays = &self.dense.arrays;
        let element = (!arrays.is_empty()).then(|| self.dense.find(self.key(index)))?;
        element.filter(|&(nth, at)| arrays[nth].runs[at].1.get())
    }

    /// Gives up the arrays that pass the test. Their runs wait in their slots for the update of `frame`.
    pub(crate) fn dissolve_arrays(&mut self, test: fn(&Array<W>) -> bool, frame: u64) {
        let arrays = self.dense.between_passes();
        for array in Vec::from_iter(arrays.extract_if(.., |array| test(array))) {
            for (at, &(key, _)) in array.runs.iter().enumerate() {
                if let Some(body) = array.elements.take(at) {
                    let slot = &mut self.slots[key.index() as usize];
                    (slot.body, slot.record.storage) = (Some(body), Storage::Slot);
                    slot.record.set_due(Due::Update(frame));
                    self.enqueue(key.index(), Due::Update(frame));
                }
            }
        }
    }

    /// The type of a run that could be in an array, where no owner is checked.
    fn dense_type(&self, index: u32) -> Option<TypeId> {
        let is_checked = self.services.owner_check.is_some() && self.extras.owner(index).is_some();
        let body = self.slots[index as usize].body.as_ref()?;
        body.tween_type().filter(|_| !is_checked)
    }

    /// Moves into arrays those of the runs that fit there, and returns the others.
    pub(super) fn fill_arrays<'n>(&mut self, runs: &'n mut [u32]) -> &'n [u32] {
        if self.dense.types.is_empty() {
            return runs;
        }
        let youngest = (self.awake.entries.last()).map_or(Key::FIRST, |entry| entry.key);
        let (mut left, mut next) = (0, 0);
        while let Some(&first) = runs.get(next) {
            let of = self.dense_type(first);
            let is_alike = |index: &&u32| self.dense_type(**index) == of;
            let end = next + runs[next..].iter().take_while(is_alike).count();
            let keys = self.key(first)..=self.key(runs[end - 1]);
            let array = of.and_then(|of| self.dense.array_for(of, keys, end - next, youngest));
            for position in next..end {
                let (index, key) = (runs[position], self.key(runs[position]));
                if let Some(nth) = array {
                    (self.dense.between_passes()[nth].runs).push((key, Cell::new(false)));
                }
                // The key of a run that has ended comes again only after the arrays have been dissolved.
                let slot = &mut self.slots[index as usize];
                if let Some(element) = of.and_then(|_| self.dense.find(key))
                    && let Some(body) = slot.body.take()
                {
                    slot.record.storage = Storage::Awake;
                    self.dense.put(element, body);
                    self.dense.set_present(element, true);
                } else {
                    runs[left] = index;
                    left += 1;
                }
            }
            next = end;
        }
        &runs[..left]
    }
}

impl<W> Frame<'_, W> {
    /// Lets runs of this type form arrays.
    pub(crate) fn allow_arrays<I: FastStep<W>>(&mut self) {
        let (types, of) = (&mut self.core.dense.types, TypeId::of::<Run<I>>());
        if !types.iter().any(|known| known.0 == of) {
            types.push((of, || Box::new(Elements::<I>(RefCell::default()))));
        }
    }

    /// Steps the runs from this element on that come before `limit` and not after `entry`, until one needs
    /// a whole step. Returns the next element.
    pub(super) fn walk_array(
        &mut self,
        arrays: &[Array<W>],
        (nth, from): Element,
        limit: Key,
        entry: Key,
    ) -> Element {
        let (Array { elements, runs, .. }, awake) = (&arrays[nth], Rc::clone(&self.core.awake));
        let count = runs[from..].partition_point(|&(key, _)| key < limit && key <= entry);
        let mut rest = from..from + count;
        self.core.pass.has_requests = false;
        let outcome = catch(|| {
            elements.fast_step(&mut rest, self.time.delta_nanos(), self.world);
            let at = rest.clone().next()?;
            awake.last_stepped.set(runs[at].0);
            Some(self.step_body(runs[at].0.index(), |cx| elements.step(at, cx)))
        });
        let at = rest.start.min(rest.end - 1);
        let (key, index) = (runs[at].0, runs[at].0.index());
        awake.last_stepped.set(key.max(awake.last_stepped.get()));
        if outcome.is_err() {
            (self.core.caller, self.cursor) = (None, Cursor::TRUNK);
        }
        if let Some(outcome) = outcome.transpose()
            && (self.core.pass.has_requests || !matches!(outcome, Ok(Stepped::NextFrame)))
            && let Some(body) = self.core.take(index)
        {
            self.enter(index, |cx| cx.after_step(index, body, outcome, 0));
        }
        if at + 1 < runs.len() {
            (nth, at + 1)
        } else {
            (nth + 1, 0)
        }
    }
}

/// The run of an element, or what comes after every run.
pub(super) fn key_at<W>(arrays: &[Array<W>], (nth, at): Element) -> Key {
    arrays.get(nth).map_or(Key::LAST, |array| array.runs[at].0)
}
