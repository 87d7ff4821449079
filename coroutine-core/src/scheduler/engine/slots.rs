//! A run's record stays in its slot. Its body is there too, unless it is running, or is awake and so in
//! the awake list or a dense array. These methods find either wherever it is.

use alloc::vec::Vec;

use super::state::{Body, BoxedBody, Core, NO_SLOT};
use crate::Handle;
use crate::scheduler::tables::slot::{Flags, Key, Record, Slot, Storage};
use crate::scheduler::tables::wait_sets::WaitSetId;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::growth::push_sparingly;
use crate::scheduler::values::panic::Site;
use crate::scheduler::values::time::Phase;

impl<W> Core<W> {
    #[inline]
    pub(crate) fn record(&self, index: u32) -> &Record {
        &self.slots[index as usize].record
    }

    #[inline]
    pub(crate) fn record_mut(&mut self, index: u32) -> &mut Record {
        &mut self.slots[index as usize].record
    }

    /// The record of a run that has not ended.
    #[inline]
    pub(crate) fn find(&self, handle: Handle) -> Option<&Record> {
        let record = &self.slots.get(handle.index as usize)?.record;
        (record.generation == handle.generation && record.is_live()).then_some(record)
    }

    #[inline]
    pub(crate) fn has(&self, handle: Handle, flags: Flags) -> bool {
        self.find(handle).is_some_and(|run| run.flags.any(flags))
    }

    /// Whether this is a wait for a run or a signal that is still to come.
    pub(crate) fn is_pending(&self, event: Due) -> bool {
        match event {
            Due::Run(run) => self.find(run).is_some_and(|run| run.due() != Due::Idle),
            Due::Signal(inbox) => self.inboxes.is_pending(inbox),
            _ => false,
        }
    }

    pub(crate) fn is_idle(&self, handle: Handle) -> bool {
        self.find(handle).is_some_and(|run| run.due() == Due::Idle)
    }

    #[inline]
    pub(crate) fn note_marks(&mut self, index: u32, body: &dyn Body<W>) {
        body.visit_marks(&mut |mark| self.marks.add(index, mark));
    }

    /// How a run ended, for as long as its slot remembers.
    pub(crate) fn ending(&self, handle: Handle) -> Option<Ending> {
        if self.is_idle(handle) {
            return Some(Ending::Done);
        }
        let record = &self.slots.get(handle.index as usize)?.record;
        let is_previous = record.generation.checked_sub(1) == Some(handle.generation);
        record.flags.previous().filter(|_| is_previous)
    }

    #[inline]
    pub(crate) fn handle(&self, index: u32) -> Handle {
        let record = self.record(index);
        let generation = record.generation - u32::from(record.storage == Storage::Ending);
        Handle { index, generation }
    }

    #[inline]
    pub(crate) fn key(&self, index: u32) -> Key {
        self.record(index).key(index)
    }

    /// The slot of the run whose body, hook or handler is being called.
    #[inline]
    pub(crate) fn running(&self) -> Option<u32> {
        self.entered().filter(|&index| index != NO_SLOT)
    }

    /// The same, or [`NO_SLOT`] while a plugin acts as the host in the middle of a pass.
    #[inline]
    fn entered(&self) -> Option<u32> {
        let last = self.awake.last_stepped.get();
        self.caller.or((last != Key::FIRST).then(|| last.index()))
    }

    /// Notes that the running run has come to another state.
    ///
    /// It neither calls nor panics, so that a short step needs no stack frame for its sake.
    #[inline(always)]
    pub(crate) fn note_progress(&mut self) {
        if let Some(index) = self.entered()
            && let Some(slot) = self.slots.get_mut(index as usize)
        {
            slot.record.since = self.millis;
        }
    }

    /// For how many unscaled milliseconds a run has slept, or polled in its present state.
    #[inline]
    pub(crate) fn waited_ms(&self, index: u32) -> u32 {
        self.millis.wrapping_sub(self.record(index).since)
    }

    /// The slots of all live runs, in start order.
    pub(crate) fn in_order(&self) -> Vec<u32> {
        let indices = 0..self.slots.len() as u32;
        let mut live: Vec<u32> = indices.filter(|&i| self.record(i).is_live()).collect();
        live.sort_unstable_by_key(|&index| self.record(index).order);
        live
    }

    /// Makes a slot for a run whose body the caller holds.
    #[inline]
    pub(crate) fn occupy(&mut self, site: Site, flags: Flags) -> u32 {
        let order = self.next_order;
        assert!(order < u32::MAX, "too many starts without an update");
        self.next_order += 1;
        let is_transient = flags.any(Flags::TRANSIENT);
        let first_free = &mut self.first_free[usize::from(is_transient)];
        let index = if *first_free == NO_SLOT {
            let record = Record::new(site);
            push_sparingly(&mut self.slots, Slot { body: None, record });
            self.slots.len() as u32 - 1
        } else {
            let next = self.slots[*first_free as usize].record.order;
            core::mem::replace(first_free, next)
        };
        self.live += 1;
        let record = &mut self.slots[index as usize].record;
        if is_transient && record.generation < self.services.transient_generation {
            record.generation = self.services.transient_generation;
            record.flags.set_previous(None);
        }
        record.since = self.millis;
        record.set_due(Due::Never);
        (record.site, record.order, record.storage) = (site, order, Storage::Slot);
        record.flags.occupy(flags);
        index
    }

    /// Frees the slot of a run that has ended.
    #[inline]
    pub(crate) fn vacate(&mut self, index: u32) {
        self.extras.release(index);
        if let Some(sets) = &mut self.wait_sets {
            sets.close_all(index);
        }
        if let Some(visits) = self.history.get_mut(index as usize) {
            visits.clear();
        }
        let record = &mut self.slots[index as usize].record;
        record.free(index, &mut self.first_free);
    }

    /// Shows `visit` every body that is not running, with its slot, in no particular order.
    #[inline]
    pub(crate) fn try_for_each_body<E>(
        &self,
        mut visit: impl FnMut(u32, &dyn Body<W>) -> Result<(), E>,
    ) -> Result<(), E> {
        for entry in &self.awake.entries {
            entry.with_body(|body| body.map_or(Ok(()), |body| visit(entry.key.index(), body)))?;
        }
        #[cfg(feature = "tween")]
        for (key, element) in self.dense.elements() {
            if let Some(body) = self.dense.get(element) {
                visit(key.index(), &*body)?;
            }
        }
        for (index, slot) in (0..).zip(&self.slots) {
            if let Some(body) = &slot.body {
                visit(index, &**body)?;
            }
        }
        Ok(())
    }

    /// Shows `read` a live run's body, unless it is running.
    pub(crate) fn with_body<T>(
        &self,
        index: u32,
        read: impl FnOnce(Option<&dyn Body<W>>) -> T,
    ) -> T {
        #[cfg(feature = "tween")]
        if let Some(element) = self.element(index) {
            return read(self.dense.get(element).as_deref());
        }
        match self.record(index).storage {
            Storage::Awake => self
                .awake
                .entry(self.key(index))
                .with_body(|body| read(body.map(|body| body as _))),
            _ => read(self.slots[index as usize].body.as_deref()),
        }
    }

    /// Takes a live run's body, unless it is running. Parking puts it back.
    #[inline(always)]
    pub(crate) fn take(&mut self, index: u32) -> Option<BoxedBody<W>> {
        if self.record(index).storage != Storage::Awake {
            return self.slots[index as usize].body.take();
        }
        self.take_awake(index)
    }

    fn take_awake(&mut self, index: u32) -> Option<BoxedBody<W>> {
        #[cfg(feature = "tween")]
        if let Some(element) = self.element(index) {
            return self
                .dense
                .remove(element)
                .inspect(|_| self.leave_awake(index));
        }
        let body = self.awake.entry(self.key(index)).body.take()?;
        self.leave_awake(index);
        Some(body)
    }

    /// The ending of a step, unless a tween has said that it was cut short.
    #[inline]
    pub(crate) fn unless_cut_short(&mut self, _index: u32, ending: Ending) -> Ending {
        #[cfg(feature = "tween")]
        if (self.services.tweens.cut_short).is_some_and(|run| run == self.handle(_index)) {
            self.services.tweens.cut_short = None;
            return Ending::Terminated;
        }
        ending
    }

    pub(crate) fn leave_awake(&mut self, index: u32) {
        self.awake.holes.update(|holes| holes + 1);
        let due = self.due(index);
        let record = self.record_mut(index);
        record.storage = Storage::Slot;
        record.set_due(due);
    }

    /// When a live run is next to be stepped.
    #[inline]
    pub(crate) fn due(&self, index: u32) -> Due {
        let record = self.record(index);
        if record.storage != Storage::Awake {
            return record.due();
        }
        let is_yet_to_step = self.pass.phase == Some(Phase::Update)
            && self.key(index) > self.awake.last_stepped.get();
        Due::Update(self.clock.next_update() - u64::from(is_yet_to_step))
    }

    /// Whether any wait of a run that is not in the awake list passes the test.
    #[inline]
    pub(crate) fn any_due(&self, index: u32, test: impl Fn(Due) -> bool) -> bool {
        match self.record(index).due() {
            Due::Several => self.dues(index).iter().any(|&due| test(due)),
            due => test(due),
        }
    }

    /// The waits behind a run's [`Due::Several`].
    pub(crate) fn dues(&self, index: u32) -> &[Due] {
        self.extras.get(index).map_or(&[], |extra| &extra.dues)
    }

    /// The same, with the runs and signals in each wait set spelt out.
    pub(crate) fn plain_dues(&self, index: u32) -> Vec<Due> {
        let mut plain = Vec::new();
        for &due in self.dues(index) {
            match (due, &self.wait_sets) {
                (Due::WaitSet(serial), Some(sets)) => {
                    plain.extend(sets.events(WaitSetId { index, serial }))
                }
                _ => plain.push(due),
            }
        }
        if plain.is_empty() {
            plain.push(Due::Never);
        }
        plain
    }

    /// Changes each wait of a run that is not in the awake list.
    pub(crate) fn map_dues(&mut self, index: u32, change: impl Fn(Due) -> Due) {
        match self.record(index).due() {
            Due::Several => {
                for due in &mut self.extras.entry(index).dues {
                    *due = change(*due);
                }
            }
            due => self.record_mut(index).set_due(change(due)),
        }
    }
}
