//! The runs that keep yielding the next frame, and the loop that a frame spends its time in.
//!
//! Their bodies lie side by side in start order, so that an update touches no slot. The list is
//! behind an `Rc`, and changes through `Cell`s during a pass. That way the loop can hold it in
//! registers while each step borrows the whole scheduler; reaching it through the scheduler after
//! every step took more than twice as long.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::Cell;

use super::Frame;
use super::body::{Body, BoxedBody, Signal};
use super::panic::{Payload, catch};
use super::slot::{Key, Slot, Storage, growth};

pub(super) struct Entry<W> {
    pub(super) key: Key,
    /// Empty while the run is running, and once it has left the list.
    pub(super) body: Cell<Option<BoxedBody<W>>>,
}

/// A body that is out of its entry, and goes back even if its borrower panics.
struct Lent<'a, W>(&'a Entry<W>, Option<BoxedBody<W>>);

impl<W> Drop for Lent<'_, W> {
    #[inline(always)]
    fn drop(&mut self) {
        // The entry is empty. Forgetting its content spares the loop a test for that.
        core::mem::forget(self.0.body.replace(self.1.take()));
    }
}

impl<W> Entry<W> {
    #[inline]
    pub(super) fn with_body<T>(&self, read: impl FnOnce(Option<&dyn Body<W>>) -> T) -> T {
        let lent = Lent(self, self.body.take());
        read(lent.1.as_deref())
    }
}

pub(super) struct Awake<W> {
    pub(super) entries: Vec<Entry<W>>,
    /// How many entries have been left by their runs.
    pub(super) holes: Cell<usize>,
    /// The latest in start order of the runs that the pass in progress has stepped.
    pub(super) turn: Cell<Key>,
    /// A walk stops at this key, because something else comes first.
    pub(super) limit: Cell<Key>,
}

impl<W> Awake<W> {
    pub(super) fn new() -> Rc<Self> {
        Rc::new(Self {
            entries: Vec::new(),
            holes: Cell::new(0),
            turn: Cell::new(Key::FIRST),
            limit: Cell::new(Key::LAST),
        })
    }

    pub(super) fn between_passes(this: &mut Rc<Self>) -> &mut Self {
        Rc::get_mut(this).expect("only a pass shares the list")
    }

    /// The place of the first entry whose key is not less than this one.
    pub(super) fn position(&self, key: Key) -> usize {
        self.entries.partition_point(|entry| entry.key < key)
    }

    /// The entry of a run that is in the list.
    pub(super) fn entry(&self, key: Key) -> &Entry<W> {
        &self.entries[self.position(key)]
    }

    /// Steps runs from `position` on, until the limit, or one that does not yield the next frame.
    /// Returns where to go on from, and what the last step came to.
    pub(super) fn walk(
        &self,
        cx: &mut Frame<'_, W>,
        position: usize,
    ) -> (usize, Result<Signal, Payload>) {
        match catch(|| self.step_each(cx, &self.entries[position..])) {
            Ok((left, signal)) => (self.entries.len() - left, Ok(signal)),
            Err(payload) => (self.position(self.turn.get()) + 1, Err(payload)),
        }
    }

    #[inline(never)]
    fn step_each(&self, cx: &mut Frame<'_, W>, mut entries: &[Entry<W>]) -> (usize, Signal) {
        while let [entry, rest @ ..] = entries
            && entry.key < self.limit.get()
        {
            entries = rest;
            let mut lent = Lent(entry, entry.body.take());
            let Some(body) = &mut lent.1 else {
                continue;
            };
            self.turn.set(entry.key);
            let signal = body.step(cx);
            if signal != Signal::NextFrame {
                return (entries.len(), signal);
            }
        }
        (entries.len(), Signal::NextFrame)
    }

    pub(super) fn close_holes(&mut self) {
        if self.holes.take() > 0 {
            self.entries
                .retain_mut(|entry| entry.body.get_mut().is_some());
        }
    }

    /// Merges in the runs of these slots, which are in start order.
    pub(super) fn admit(&mut self, newcomers: &[u32], slots: &mut [Slot<W>]) {
        // A hole may have the key of a run that is coming back, so only appending can leave them.
        let last = self.entries.last().map_or(Key::FIRST, |entry| entry.key);
        let first = newcomers
            .first()
            .map(|&index| slots[index as usize].record.key(index));
        if first.is_some_and(|first| first <= last) || self.holes.get() > self.entries.len() / 8 {
            self.close_holes();
        }

        let entries = &mut self.entries;
        let mut old = entries.len();
        if entries.capacity() < old + newcomers.len() {
            entries.reserve_exact(newcomers.len().max(growth(old)));
        }
        let entry = |key, body| Entry {
            key,
            body: Cell::new(body),
        };
        entries.resize_with(old + newcomers.len(), || entry(Key::LAST, None));
        for (earlier, &index) in newcomers.iter().enumerate().rev() {
            let slot = &mut slots[index as usize];
            let key = slot.record.key(index);
            while old > 0 && entries[old - 1].key > key {
                entries.swap(old - 1, old + earlier);
                old -= 1;
            }
            slot.record.place = Storage::Awake;
            entries[old + earlier] = entry(key, slot.body.take());
        }
    }
}
