//! The runs that keep yielding the next frame.
//!
//! Their bodies lie side by side in start order, so that an update touches no slot. The list is
//! behind an `Rc`, and changes through `Cell`s during a pass. That way its loop can hold it in
//! registers while each step borrows the whole scheduler; reaching it through the scheduler after
//! every step took more than twice as long.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::Cell;

use super::slot::{Key, Slot, Storage};
use crate::scheduler::values::growth::growth;

pub(crate) struct Entry<B: ?Sized> {
    pub(crate) key: Key,
    /// Empty while the run is running, and once it has left the list.
    pub(crate) body: Cell<Option<Box<B>>>,
}

/// A body that is out of its entry, and goes back even if its borrower panics.
pub(crate) struct Lent<'a, B: ?Sized>(&'a Entry<B>, pub(crate) Option<Box<B>>);

impl<B: ?Sized> Drop for Lent<'_, B> {
    #[inline(always)]
    fn drop(&mut self) {
        // The entry is empty. Forgetting its content spares the loop a test for that.
        core::mem::forget(self.0.body.replace(self.1.take()));
    }
}

impl<B: ?Sized> Entry<B> {
    #[inline(always)]
    pub(crate) fn lend(&self) -> Lent<'_, B> {
        Lent(self, self.body.take())
    }

    #[inline]
    pub(crate) fn with_body<T>(&self, read: impl FnOnce(Option<&B>) -> T) -> T {
        read(self.lend().1.as_deref())
    }
}

pub(crate) struct Awake<B: ?Sized> {
    pub(crate) entries: Vec<Entry<B>>,
    /// How many entries have been left by their runs.
    pub(crate) holes: Cell<usize>,
    /// The latest in start order of the runs that the pass in progress has stepped.
    pub(crate) last_stepped: Cell<Key>,
    /// A walk stops at this key, because something else comes first.
    pub(crate) limit: Cell<Key>,
}

impl<B: ?Sized> Awake<B> {
    pub(crate) fn new() -> Rc<Self> {
        Rc::new(Self {
            entries: Vec::new(),
            holes: Cell::new(0),
            last_stepped: Cell::new(Key::FIRST),
            limit: Cell::new(Key::LAST),
        })
    }

    pub(crate) fn between_passes(this: &mut Rc<Self>) -> &mut Self {
        Rc::get_mut(this).expect("only a pass shares the list")
    }

    /// The place of the first entry whose key is not less than this one.
    pub(crate) fn position(&self, key: Key) -> usize {
        self.entries.partition_point(|entry| entry.key < key)
    }

    /// The entry of a run that is in the list.
    pub(crate) fn entry(&self, key: Key) -> &Entry<B> {
        &self.entries[self.position(key)]
    }

    pub(crate) fn close_holes(&mut self) {
        if self.holes.take() > 0 {
            self.entries
                .retain_mut(|entry| entry.body.get_mut().is_some());
        }
    }

    /// Merges in the runs of these slots, which are in start order.
    pub(crate) fn admit(&mut self, added: &[u32], slots: &mut [Slot<B>]) {
        // A hole may have the key of a run that is coming back, so only appending can leave them.
        let last = self.entries.last().map_or(Key::FIRST, |entry| entry.key);
        let first = added
            .first()
            .map(|&index| slots[index as usize].record.key(index));
        if first.is_some_and(|first| first <= last) || self.holes.get() > self.entries.len() / 8 {
            self.close_holes();
        }

        let entries = &mut self.entries;
        let mut old = entries.len();
        if entries.capacity() < old + added.len() {
            entries.reserve_exact(added.len().max(growth(old)));
        }
        let entry = |key, body| Entry {
            key,
            body: Cell::new(body),
        };
        entries.resize_with(old + added.len(), || entry(Key::LAST, None));
        for (earlier, &index) in added.iter().enumerate().rev() {
            let slot = &mut slots[index as usize];
            let key = slot.record.key(index);
            while old > 0 && entries[old - 1].key > key {
                entries.swap(old - 1, old + earlier);
                old -= 1;
            }
            slot.record.storage = Storage::Awake;
            entries[old + earlier] = entry(key, slot.body.take());
        }
    }
}
