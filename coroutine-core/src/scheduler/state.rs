//! The scheduler's state, and where it keeps each run's body.
//!
//! Whoever calls into a body takes it out of its place first. So a body that is missing is
//! running, further up the stack, and a request to its run is left in its flags until it returns.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::awake::Awake;
use super::body::{Body, BoxedBody};
use super::catalog::Catalog;
use super::due::Due;
use super::extras::Extras;
use super::marks::Marks;
use super::messages::Mail;
use super::panic::{OnPanic, catch, complain};
use super::pass::Pass;
use super::queues::Queues;
use super::remote::Inbox;
use super::slot::{Flags, Key, Record, Site, Slot, Storage, push_snugly};
use super::time::{Clock, Phase};
use super::{Ending, Owner};
use crate::{Handle, Wait};

/// The end of the list of free slots.
pub(crate) const NO_SLOT: u32 = u32::MAX;

pub(super) type OwnerCheck<W> = Box<dyn Fn(&W, Owner) -> bool>;

/// What the host has set up. Restoring a snapshot keeps it.
pub(crate) struct Services<W> {
    pub(super) owner_check: Option<OwnerCheck<W>>,
    pub(super) on_panic: Option<OnPanic<W>>,
    pub(super) catalog: Catalog<W>,
    pub(super) inbox: Option<Inbox<W>>,
}

pub(crate) struct Core<W> {
    pub(crate) clock: Clock,
    pub(crate) slots: Vec<Slot<W>>,
    pub(crate) first_free: u32,
    pub(crate) live: usize,
    pub(crate) next_order: u32,
    pub(super) awake: Rc<Awake<W>>,
    pub(super) queues: Queues,
    pub(crate) extras: Extras<W>,
    pub(super) pass: Pass,
    /// The slot of the innermost running run, unless that is the awake list's `turn`.
    pub(super) current: Option<u32>,
    /// How many starts and requests are in progress, one inside the other.
    pub(super) depth: u32,
    /// Runs whose requests came too deep in the stack to be carried out there.
    pub(super) deferred: Vec<Handle>,
    /// The wait behind [`Signal::Wait`](super::body::Signal::Wait).
    pub(super) yielded: Wait,
    /// A stack of the waits behind [`Wait::Several`].
    pub(super) lodged: Vec<Due>,
    pub(super) mail: Mail,
    pub(super) marks: Marks,
    pub(crate) services: Services<W>,
}

impl<W> Core<W> {
    pub(crate) fn new() -> Self {
        Self {
            clock: Clock::new(),
            slots: Vec::new(),
            first_free: NO_SLOT,
            live: 0,
            next_order: 1,
            awake: Awake::new(),
            queues: Queues::new(),
            extras: Extras::new(),
            pass: Pass::new(),
            current: None,
            depth: 0,
            deferred: Vec::new(),
            yielded: Wait::NextFrame,
            lodged: Vec::new(),
            mail: Mail::default(),
            marks: Marks::default(),
            services: Services {
                owner_check: None,
                on_panic: None,
                catalog: Catalog::new(),
                inbox: None,
            },
        }
    }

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

    /// Whether a run that waits for this handle has to go on waiting.
    pub(crate) fn is_pending(&self, handle: Handle) -> bool {
        self.find(handle).is_some_and(|run| run.due() != Due::Idle)
    }

    pub(super) fn is_idle(&self, handle: Handle) -> bool {
        self.find(handle).is_some_and(|run| run.due() == Due::Idle)
    }

    #[inline]
    pub(super) fn note_marks(&mut self, index: u32, body: &dyn Body<W>) {
        body.visit_marks(&mut |mark| self.marks.add(index, mark));
    }

    /// How a run ended, for as long as its slot remembers.
    pub(super) fn ending(&self, handle: Handle) -> Option<Ending> {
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
        let generation = record.generation - u32::from(record.place == Storage::Ending);
        Handle { index, generation }
    }

    #[inline]
    pub(super) fn key(&self, index: u32) -> Key {
        self.record(index).key(index)
    }

    /// The slot of the run whose body, hook or handler is being called.
    #[inline]
    pub(super) fn running(&self) -> Option<u32> {
        let turn = self.awake.turn.get();
        self.current.or((turn != Key::FIRST).then(|| turn.index()))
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
    pub(super) fn occupy(&mut self, site: Site, flags: Flags) -> u32 {
        let order = self.next_order;
        assert!(order < u32::MAX, "too many starts without an update");
        self.next_order += 1;
        let index = if self.first_free == NO_SLOT {
            let record = Record::new(site);
            push_snugly(&mut self.slots, Slot { body: None, record });
            self.slots.len() as u32 - 1
        } else {
            let next = self.record(self.first_free).order;
            core::mem::replace(&mut self.first_free, next)
        };
        self.live += 1;
        let record = self.record_mut(index);
        (record.site, record.order, record.place) = (site, order, Storage::Slot);
        record.flags.set(flags, true);
        index
    }

    /// Frees the slot of a run that has ended.
    #[inline]
    pub(crate) fn vacate(&mut self, index: u32) {
        self.extras.release(index);
        self.marks.clear(index);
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
        match self.record(index).place {
            Storage::Awake => self.awake.entry(self.key(index)).with_body(read),
            _ => read(self.slots[index as usize].body.as_deref()),
        }
    }

    /// Takes a live run's body, unless it is running. [`park`](Self::park) puts it back.
    #[inline]
    pub(super) fn take(&mut self, index: u32) -> Option<BoxedBody<W>> {
        if self.record(index).place != Storage::Awake {
            return self.slots[index as usize].body.take();
        }
        let body = self.awake.entry(self.key(index)).body.take()?;
        self.leave_awake(index);
        Some(body)
    }

    pub(super) fn leave_awake(&mut self, index: u32) {
        self.awake.holes.update(|holes| holes + 1);
        let due = self.due(index);
        self.slots[index as usize]
            .record
            .leave_awake(due, &self.clock);
    }

    /// When a live run is next to be stepped.
    pub(crate) fn due(&self, index: u32) -> Due {
        let record = self.record(index);
        if record.place != Storage::Awake {
            return record.due();
        }
        let turn_to_come =
            self.pass.phase == Some(Phase::Update) && self.key(index) > self.awake.turn.get();
        Due::Update(self.clock.next_update() - u64::from(turn_to_come))
    }

    /// Whether any wait of a run that is not in the awake list passes the test.
    #[inline]
    pub(super) fn any_due(&self, index: u32, test: impl Fn(Due) -> bool) -> bool {
        match self.record(index).due() {
            Due::Several => self.dues(index).iter().any(|&due| test(due)),
            due => test(due),
        }
    }

    /// The waits behind a run's [`Due::Several`].
    pub(crate) fn dues(&self, index: u32) -> &[Due] {
        self.extras.get(index).map_or(&[], |extra| &extra.dues)
    }

    /// Changes each wait of a run that is not in the awake list.
    pub(super) fn map_dues(&mut self, index: u32, change: impl Fn(Due) -> Due) {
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

impl<W> Drop for Core<W> {
    /// Drops each body on its own, since two destructors that panic in one `Vec` would abort.
    fn drop(&mut self) {
        let awake = self
            .awake
            .entries
            .iter()
            .map(|entry| (entry.key, entry.body.take()));
        let others = (0..).zip(self.slots.drain(..));
        let others = others.map(|(index, slot)| (slot.record.key(index), slot.body));
        let places = awake.chain(others);
        let mut bodies: Vec<_> = places.filter(|(_, body)| body.is_some()).collect();
        bodies.sort_unstable_by_key(|&(key, _)| key);
        for (_, body) in bodies {
            if catch(|| drop(body)).is_err() {
                complain(format_args!("a coroutine panicked as it was dropped"));
            }
        }
    }
}
