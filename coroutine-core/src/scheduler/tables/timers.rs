//! The timers on one clock.
//!
//! Those of the next few seconds are in a timing wheel, where setting and ending one take constant
//! time. The others are in a heap, and end from there, so no frame has to move a crowd of them.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::{Ordering, Reverse};
use core::mem;

use crate::scheduler::values::growth::{growth, push_sparingly};

/// Twelve bytes, where a `u64` would pad it to sixteen. Timers are ordered by deadline alone.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
pub(crate) struct Timer {
    pub(crate) at: u64,
    pub(crate) index: u32,
}

impl Ord for Timer {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        u64::cmp(&{ self.at }, &{ other.at })
    }
}

impl PartialOrd for Timer {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Timer {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Timer {}

/// A bucket is 2 to this power nanoseconds long, which is half a frame.
const BUCKET_BITS: u32 = 23;
/// They reach 8.6 seconds ahead.
const BUCKETS: u64 = 1024;
const END: u32 = u32::MAX;

/// Some timers of one bucket, in a cache line. All buckets draw on one pool of these, so that a steady
/// frame allocates nothing, however the timers fall.
#[derive(Clone, Copy)]
struct Chunk {
    /// How far into the bucket each deadline is, and the slot.
    timers: [(u32, u32); 7],
    len: u32,
    next: u32,
}

pub(crate) struct Timers {
    /// The first chunk of each bucket, at its number modulo [`BUCKETS`]. Empty until one is needed.
    buckets: Vec<u32>,
    /// The number of the first bucket that the wheel holds.
    first: u64,
    chunks: Vec<Chunk>,
    unused: u32,
    in_wheel: usize,
    far: BinaryHeap<Reverse<Timer>>,
}

impl Default for Timers {
    fn default() -> Self {
        Self {
            buckets: Vec::new(),
            first: 0,
            chunks: Vec::new(),
            unused: END,
            in_wheel: 0,
            far: BinaryHeap::new(),
        }
    }
}

impl Timers {
    pub(crate) fn len(&self) -> usize {
        self.in_wheel + self.far.len()
    }

    /// Sets a timer, unless that takes more memory and it `may_grow` not. Says whether it has.
    #[inline]
    pub(crate) fn set(&mut self, timer: Timer, may_grow: bool) -> bool {
        let bucket = timer.at >> BUCKET_BITS;
        if bucket.wrapping_sub(self.first) >= BUCKETS {
            return self.set_far(timer, may_grow);
        }
        let place = (bucket % BUCKETS) as usize;
        let head = self.buckets.get(place).copied().unwrap_or(END);
        let entry = ((timer.at % (1 << BUCKET_BITS)) as u32, timer.index);
        if let Some(chunk) = self.chunks.get_mut(head as usize)
            && let Some(free) = chunk.timers.get_mut(chunk.len as usize)
        {
            (*free, chunk.len) = (entry, chunk.len + 1);
        } else if !self.add_chunk(place, entry, may_grow) {
            return false;
        }
        self.in_wheel += 1;
        true
    }

    #[inline(never)]
    fn set_far(&mut self, timer: Timer, may_grow: bool) -> bool {
        if self.far.len() == self.far.capacity() {
            if !may_grow {
                return false;
            }
            self.far.reserve_exact(growth(self.far.len()));
        }
        self.far.push(Reverse(timer));
        true
    }

    #[inline(never)]
    fn add_chunk(&mut self, place: usize, entry: (u32, u32), may_grow: bool) -> bool {
        if self.unused == END && self.chunks.len() == self.chunks.capacity() && !may_grow {
            return false;
        }
        self.buckets.resize(BUCKETS as usize, END);
        let chunk = Chunk {
            timers: [entry; 7],
            len: 1,
            next: self.buckets[place],
        };
        self.buckets[place] = match self.chunks.get_mut(self.unused as usize) {
            Some(unused) => mem::replace(&mut self.unused, mem::replace(unused, chunk).next),
            None => {
                push_sparingly(&mut self.chunks, chunk);
                self.chunks.len() as u32 - 1
            }
        };
        true
    }

    /// Takes the timers of a bucket out of the wheel. `visit` may set them again.
    #[inline]
    fn empty_bucket(&mut self, bucket: u64, mut visit: impl FnMut(&mut Self, Timer)) {
        let mut next = mem::replace(&mut self.buckets[(bucket % BUCKETS) as usize], END);
        while let Some(place) = self.chunks.get_mut(next as usize) {
            let chunk = *place;
            place.next = mem::replace(&mut self.unused, next);
            self.in_wheel -= chunk.len as usize;
            for &(offset, index) in &chunk.timers[..chunk.len as usize] {
                let at = bucket << BUCKET_BITS | u64::from(offset);
                visit(self, Timer { at, index });
            }
            next = chunk.next;
        }
    }

    /// Takes out the timers up to `now`, in no order, and gives `visit` their slots.
    #[inline]
    pub(crate) fn end_until(&mut self, now: u64, mut visit: impl FnMut(u32)) {
        let last = now >> BUCKET_BITS;
        for bucket in self.first..=last {
            if self.in_wheel == 0 {
                break;
            }
            self.empty_bucket(bucket, |timers, timer| match timer.at <= now {
                true => visit(timer.index),
                false => _ = timers.set(timer, true),
            });
        }
        self.first = last;
        while let Some(&Reverse(timer)) = self.far.peek()
            && timer.at <= now
        {
            self.far.pop();
            visit(timer.index);
        }
    }

    /// Lets `edit` change all timers as one list. They are in the heap after that.
    pub(crate) fn edit(&mut self, edit: impl FnOnce(&mut Vec<Reverse<Timer>>)) {
        let mut all = mem::take(&mut self.far).into_vec();
        let mut bucket = self.first;
        while self.in_wheel > 0 {
            self.empty_bucket(bucket, |_, timer| push_sparingly(&mut all, Reverse(timer)));
            bucket += 1;
        }
        edit(&mut all);
        self.far = all.into();
    }

    /// Moves every deadline, when the clock is counted anew.
    pub(crate) fn move_all(&mut self, change: impl Fn(u64) -> u64) {
        self.edit(|all| all.iter_mut().for_each(|Reverse(it)| it.at = change(it.at)));
        self.first = 0;
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::{Timer, Timers};

    #[test]
    fn each_timer_ends_once_and_at_its_time_whatever_the_lengths_of_waits_and_frames() {
        let (mut timers, mut expected, mut now, mut seed) =
            (Timers::default(), Vec::new(), 0, 1_u64);
        // Any length up to a minute, with all magnitudes alike.
        let mut length = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 28) >> ((seed >> 23) % 24)
        };
        for frame in 0..2000 {
            for index in frame * 20..frame * 20 + 20 {
                let at = now + length();
                timers.set(Timer { at, index }, true);
                expected.push((at, index));
            }
            if frame % 300 == 0 {
                timers.edit(|_| {});
            }
            now += length() >> (frame % 7);
            let mut ended = Vec::new();
            timers.end_until(now, |index| ended.push(index));
            ended.sort_unstable();
            let due = expected.extract_if(.., |&mut (at, _)| at <= now);
            assert!(due.map(|(_, index)| index).eq(ended), "{frame}");
            assert_eq!(timers.len(), expected.len());
        }
    }
}
