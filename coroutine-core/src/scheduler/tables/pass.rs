//! A pass merges two lists with the awake list, in start order: the runs that were due when it began,
//! and those that have woken since.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::slot::Key;
use crate::scheduler::values::time::Phase;

#[derive(Default)]
pub(crate) struct Pass {
    pub(crate) phase: Option<Phase>,
    /// Whether a request has been left for a run that was running.
    pub(crate) has_requests: bool,
    /// Whether the step in progress was caused by the end of an awaited run in this pass.
    pub(crate) by_waking: bool,
    /// Runs that were due when the pass began and are not in the awake list, latest first.
    pub(crate) due: Vec<Key>,
    /// Runs that have come due since.
    pub(crate) woken: BinaryHeap<Reverse<Key>>,
    /// The slots that have the flag `RAN` set.
    pub(crate) ran: Vec<u32>,
}

impl Pass {
    #[inline]
    pub(crate) fn peek(&self) -> Key {
        let woken = self.woken.peek().map_or(Key::LAST, |&Reverse(key)| key);
        self.due.last().map_or(woken, |&key| key.min(woken))
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Key> {
        let first = self.peek();
        let due = self.due.pop_if(|key| *key == first);
        // A run is listed once for each of its waits that has ended.
        let mut woken = None;
        while self.woken.peek() == Some(&Reverse(first)) {
            woken = self.woken.pop();
        }
        due.or(woken.map(|Reverse(key)| key))
    }
}
