//! Each run has a slot, which is used again after it ends. A handle is the slot's index and a
//! generation, which goes up at each end. The size of a slot is most of what a run costs.

use alloc::boxed::Box;

use crate::Handle;
use crate::scheduler::values::due::{Due, PackedDue};
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::panic::Site;

/// A run's place in start order above the index of its slot, so that keys sort in start order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(u64);

impl Key {
    pub(crate) const FIRST: Self = Self(0);
    pub(crate) const LAST: Self = Self(u64::MAX);

    #[inline]
    pub(crate) fn new(order: u32, index: u32) -> Self {
        Self(u64::from(order) << 32 | u64::from(index))
    }

    #[inline]
    pub(crate) fn index(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Free,
    /// The body is in the slot, unless it is running.
    Slot,
    /// The body is in the awake list, unless it is running, and the slot's `due` means nothing.
    Awake,
    /// The run has ended, and its last hook and handlers are being called.
    Ending,
}

/// Facts about a run, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(u16);

impl Flags {
    pub(crate) const NONE: Self = Self(0);
    /// The run itself was asked to pause.
    pub(crate) const OWN_PAUSE: Self = Self(1);
    /// An ancestor was.
    pub(crate) const PARENT_PAUSE: Self = Self(1 << 1);
    /// The pauses that a child shares.
    pub(crate) const SHARED_PAUSE: Self = Self::OWN_PAUSE.and(Self::PARENT_PAUSE);
    /// A plugin keeps the run paused, whatever the game asks for.
    pub(crate) const HELD: Self = Self(1 << 10);
    pub(crate) const WANTS_PAUSE: Self = Self::SHARED_PAUSE.and(Self::HELD);
    /// The pause has taken effect: the wait is frozen and the hook has been called.
    pub(crate) const PAUSED: Self = Self(1 << 2);
    pub(crate) const TERMINATE: Self = Self(1 << 3);
    /// The run ends with no hook and no event.
    pub(crate) const SILENT: Self = Self(1 << 4);
    pub(crate) const TRANSIENT: Self = Self(1 << 5);
    /// The run began to wait for another in the pass in progress.
    pub(crate) const RAN: Self = Self(1 << 6);
    /// The first of three bits that say which queues list this slot.
    const QUEUED: u16 = 7;
    /// The top five bits hold two digits in base five: how the slot's previous run ended, and how the
    /// run that this one last waited for did.
    const ENDINGS: u16 = 11;

    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn queued(queue: usize) -> Self {
        Self(1 << Self::QUEUED << queue)
    }

    #[inline]
    pub(crate) fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    #[inline]
    pub(crate) fn set(&mut self, flags: Self, on: bool) {
        self.0 = if on {
            self.0 | flags.0
        } else {
            self.0 & !flags.0
        };
    }

    /// Adds the flags of a new run to those of a vacant slot. Its digit adds to the slot's.
    #[inline]
    pub(crate) fn occupy(&mut self, run: Self) {
        self.0 += run.0;
    }

    /// Forgets the run, and keeps what describes the slot.
    fn vacate(&mut self) {
        self.set_awaited(None);
        self.0 &= 0b111 << Self::QUEUED | u16::MAX << Self::ENDINGS;
    }

    pub(crate) fn awaited(self) -> Option<Ending> {
        ending(self.digits().1)
    }

    pub(crate) fn set_awaited(&mut self, ending: Option<Ending>) {
        self.set_digits(self.digits().0, digit(ending));
    }

    pub(crate) fn previous(self) -> Option<Ending> {
        ending(self.digits().0)
    }

    pub(crate) fn set_previous(&mut self, ending: Option<Ending>) {
        self.set_digits(digit(ending), self.digits().1);
    }

    fn digits(self) -> (u16, u16) {
        let both = self.0 >> Self::ENDINGS;
        (both / 5, both % 5)
    }

    fn set_digits(&mut self, previous: u16, awaited: u16) {
        self.0 = self.0 & !(u16::MAX << Self::ENDINGS) | (previous * 5 + awaited) << Self::ENDINGS;
    }
}

fn ending(digit: u16) -> Option<Ending> {
    match digit {
        0 => None,
        1 => Some(Ending::Done),
        2 => Some(Ending::Terminated),
        3 => Some(Ending::Panicked),
        _ => Some(Ending::Failed),
    }
}

fn digit(ending: Option<Ending>) -> u16 {
    match ending {
        None => 0,
        Some(Ending::Done) => 1,
        Some(Ending::Terminated) => 2,
        Some(Ending::Panicked) => 3,
        Some(Ending::Failed) => 4,
    }
}

/// Everything in a slot but the body.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) site: Site,
    /// In a free slot: the index of the next free one.
    pub(crate) order: u32,
    /// Goes up when a run ends, which makes its handles stale.
    pub(crate) generation: u32,
    /// When it began to sleep, or to poll in its present state, in unscaled milliseconds.
    /// It wraps, and only the tracker reads it.
    pub(crate) since: u32,
    pub(crate) due: PackedDue,
    pub(crate) storage: Storage,
    pub(crate) flags: Flags,
}

impl Record {
    pub(crate) fn new(site: Site) -> Self {
        Self {
            site,
            order: 0,
            generation: 0,
            since: 0,
            due: Due::Never.into(),
            storage: Storage::Free,
            flags: Flags::NONE,
        }
    }

    #[inline]
    pub(crate) fn due(&self) -> Due {
        self.due.into()
    }

    #[inline]
    pub(crate) fn set_due(&mut self, due: Due) {
        self.due = due.into();
    }

    /// The key of this slot, whose index is given.
    #[inline]
    pub(crate) fn key(&self, index: u32) -> Key {
        Key::new(self.order, index)
    }

    #[inline]
    pub(crate) fn is_live(&self) -> bool {
        matches!(self.storage, Storage::Slot | Storage::Awake)
    }

    /// Whether the slot has run out of generations. It is not used again, so that no handle comes
    /// back to life.
    #[inline]
    pub(crate) fn is_retired(&self) -> bool {
        self.generation == u32::MAX
    }

    /// Makes the run's handles stale.
    #[inline]
    pub(crate) fn end(&mut self, ending: Ending) {
        self.storage = Storage::Ending;
        self.generation += 1;
        self.flags.set_previous(Some(ending));
    }

    /// Puts this slot, whose index is given, at the head of its list of free ones. The second list is
    /// of the slots for transient runs.
    #[inline]
    pub(crate) fn free(&mut self, index: u32, first_free: &mut [u32; 2]) {
        self.storage = Storage::Free;
        self.flags.vacate();
        if !self.is_retired() {
            let list = usize::from(Handle::TRANSIENT.contains(&self.generation));
            self.order = core::mem::replace(&mut first_free[list], index);
        }
    }
}

pub(crate) struct Slot<B: ?Sized> {
    pub(crate) body: Option<Box<B>>,
    pub(crate) record: Record,
}
