//! A combinator with many children keeps the waits of those that sleep in a *wait set*.
//!
//! A narrow one registers all its children's waits anew in each step. With thousands of children that
//! wake one by one that would be quadratic. In a wait set, a wait stays until it ends, and the set tells
//! which children have woken. Children go by their positions.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::any::Any;
use core::ops::Range;

use crate::Handle;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::inbox::InboxId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WaitSetId {
    /// The slot of its run.
    pub(crate) index: u32,
    /// What is in its [`Due::WaitSet`].
    pub(crate) serial: u64,
}

/// What the scheduler asks of [`WaitSets`]. Behind this trait, they are compiled only for a program
/// that has a combinator which may need one.
pub(crate) trait AnyWaitSets: Any {
    /// The waits for runs and signals in a set.
    fn events(&self, id: WaitSetId) -> Vec<Due>;
    /// Notes where its run lists a set among its waits. Returns whether a child has woken already.
    fn set_position(&mut self, id: WaitSetId, position: usize) -> bool;
    /// Wakes the children that wait for a run or a signal. Returns their sets, each with its position.
    fn wake(&mut self, event: Due) -> Vec<(WaitSetId, usize)>;
    /// Closes the sets of a run that has ended.
    fn close_all(&mut self, index: u32);
}

/// A wait that a set can hold.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Item {
    Scaled(u64),
    Real(u64),
    /// The index and generation of a handle.
    Run(u32, u32),
    Signal(InboxId),
}

impl Item {
    const FIRST: Self = Self::Scaled(0);
    const FIRST_RUN: Self = Self::Run(0, 0);

    #[inline]
    pub(crate) fn new(due: Due) -> Option<Self> {
        match due {
            Due::Scaled(at) => Some(Self::Scaled(at)),
            Due::Real(at) => Some(Self::Real(at)),
            Due::Run(run) => Some(Self::Run(run.index, run.generation)),
            Due::Signal(inbox) => Some(Self::Signal(inbox)),
            _ => None,
        }
    }

    #[inline]
    fn due(self) -> Due {
        match self {
            Self::Scaled(at) => Due::Scaled(at),
            Self::Real(at) => Due::Real(at),
            Self::Run(index, generation) => Due::Run(Handle { index, generation }),
            Self::Signal(inbox) => Due::Signal(inbox),
        }
    }
}

#[derive(Default)]
pub(crate) struct WaitSet {
    by_item: BTreeSet<(Item, usize)>,
    by_child: BTreeSet<(usize, Item)>,
    /// The children that have had a wait end, and have not been looked at since.
    woken: BTreeSet<usize>,
    /// Where its run last listed it among its waits.
    position: usize,
}

impl WaitSet {
    /// The first deadline on each clock.
    #[inline]
    pub(crate) fn deadlines(&self) -> [Option<Due>; 2] {
        let first = |from, to| self.by_item.range((from, 0)..(to, 0)).next();
        let scaled = first(Item::FIRST, Item::Real(0));
        [scaled, first(Item::Real(0), Item::FIRST_RUN)].map(|it| it.map(|(item, _)| item.due()))
    }

    /// Whether its deadlines alone would wake its run in time.
    #[inline]
    pub(crate) fn has_only_deadlines(&self) -> bool {
        let last = self.by_item.last();
        self.woken.is_empty() && last.is_none_or(|&(item, _)| item < Item::FIRST_RUN)
    }

    /// Ends the waits that are equal to this one.
    #[inline]
    pub(crate) fn wake(&mut self, item: Item) {
        for (_, child) in self.by_item.extract_if(Self::all_of(item), |_| true) {
            self.by_child.remove(&(child, item));
            self.woken.insert(child);
        }
    }

    #[inline]
    fn all_of(item: Item) -> Range<(Item, usize)> {
        (item, 0)..(item, usize::MAX)
    }
}

#[derive(Default)]
pub(crate) struct WaitSets {
    open: BTreeMap<WaitSetId, WaitSet>,
    /// The sets in which each run or signal is waited for.
    watchers: BTreeSet<(Item, WaitSetId)>,
}

impl WaitSets {
    #[inline]
    pub(crate) fn open(&mut self, id: WaitSetId) {
        self.open.insert(id, WaitSet::default());
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: WaitSetId) -> Option<&mut WaitSet> {
        self.open.get_mut(&id)
    }

    #[inline]
    pub(crate) fn insert(&mut self, id: WaitSetId, child: usize, item: Item) {
        if let Some(set) = self.open.get_mut(&id) {
            set.by_item.insert((item, child));
            set.by_child.insert((child, item));
            if item >= Item::FIRST_RUN {
                self.watchers.insert((item, id));
            }
        }
    }

    /// Takes out the first woken child in a range, with the waits that it still has.
    #[inline]
    pub(crate) fn take_woken(&mut self, id: WaitSetId, among: Range<usize>) -> Option<usize> {
        let set = self.open.get_mut(&id)?;
        let child = *set.woken.range(among).next()?;
        set.woken.remove(&child);
        let own = (child, Item::FIRST)..(child + 1, Item::FIRST);
        for (_, item) in set.by_child.extract_if(own, |_| true) {
            set.by_item.remove(&(item, child));
            if set.by_item.range(WaitSet::all_of(item)).next().is_none() {
                self.watchers.remove(&(item, id));
            }
        }
        Some(child)
    }

    #[inline]
    pub(crate) fn close(&mut self, id: WaitSetId) {
        for (item, _) in self.open.remove(&id).unwrap_or_default().by_item {
            self.watchers.remove(&(item, id));
        }
    }
}

impl AnyWaitSets for WaitSets {
    #[inline]
    fn events(&self, id: WaitSetId) -> Vec<Due> {
        self.open.get(&id).map_or(Vec::new(), |set| {
            let items = set.by_item.range((Item::FIRST_RUN, 0)..);
            items.map(|(item, _)| item.due()).collect()
        })
    }

    #[inline]
    fn set_position(&mut self, id: WaitSetId, position: usize) -> bool {
        self.get_mut(id).is_some_and(|set| {
            set.position = position;
            !set.woken.is_empty()
        })
    }

    #[inline]
    fn wake(&mut self, event: Due) -> Vec<(WaitSetId, usize)> {
        let Some(item) = Item::new(event).filter(|_| !self.watchers.is_empty()) else {
            return Vec::new();
        };
        let key = |index, serial| (item, WaitSetId { index, serial });
        let watchers = (self.watchers).extract_if(key(0, 0)..=key(u32::MAX, u64::MAX), |_| true);
        let wake = |(_, id)| {
            let set = self
                .open
                .get_mut(&id)
                .expect("`close` removes its watchers");
            set.wake(item);
            (id, set.position)
        };
        watchers.map(wake).collect()
    }

    #[inline]
    fn close_all(&mut self, index: u32) {
        let id = |serial| WaitSetId { index, serial };
        while !self.open.is_empty()
            && let Some((&id, _)) = self.open.range(id(0)..=id(u64::MAX)).next()
        {
            self.close(id);
        }
    }
}
