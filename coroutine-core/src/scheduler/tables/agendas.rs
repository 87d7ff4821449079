//! What the sleeping children of wide combinators wait for.
//!
//! A combinator registers the waits of its children anew in each step. With thousands of children
//! that wake one by one that would be quadratic, so a wide one files them here, where they stay
//! until they end.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Range;

use crate::Handle;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::inbox::InboxId;

/// Names the agenda of one combinator.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AgendaId {
    /// The slot of its run.
    pub(crate) index: u32,
    /// What is in its [`Due::Agenda`].
    pub(crate) serial: u64,
}

/// A wait that can be filed.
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

    pub(crate) fn new(due: Due) -> Option<Self> {
        match due {
            Due::Scaled(at) => Some(Self::Scaled(at)),
            Due::Real(at) => Some(Self::Real(at)),
            Due::Run(run) => Some(Self::Run(run.index, run.generation)),
            Due::Signal(inbox) => Some(Self::Signal(inbox)),
            _ => None,
        }
    }

    fn due(self) -> Due {
        match self {
            Self::Scaled(at) => Due::Scaled(at),
            Self::Real(at) => Due::Real(at),
            Self::Run(index, generation) => Due::Run(Handle { index, generation }),
            Self::Signal(inbox) => Due::Signal(inbox),
        }
    }
}

/// Children go by their positions.
#[derive(Default)]
pub(crate) struct Agenda {
    by_item: BTreeSet<(Item, usize)>,
    by_child: BTreeSet<(usize, Item)>,
    /// Those that have had a wait end, and have not been looked at since.
    pub(crate) woken: BTreeSet<usize>,
    /// Where its run last listed it among its waits.
    pub(crate) position: usize,
}

impl Agenda {
    /// The first deadline on each clock.
    pub(crate) fn deadlines(&self) -> [Option<Due>; 2] {
        let first = |from, to| self.by_item.range((from, 0)..(to, 0)).next();
        let scaled = first(Item::FIRST, Item::Real(0));
        [scaled, first(Item::Real(0), Item::FIRST_RUN)].map(|it| it.map(|(item, _)| item.due()))
    }

    /// The waits for runs and signals.
    pub(crate) fn events(&self) -> impl Iterator<Item = Due> {
        let items = self.by_item.range((Item::FIRST_RUN, 0)..);
        items.map(|(item, _)| item.due())
    }

    /// Ends the first of the waits that are equal to this one, if there is one.
    pub(crate) fn wake_one(&mut self, item: Item) -> bool {
        let first = self.by_item.range((item, 0)..=(item, usize::MAX)).next();
        let Some(&(_, child)) = first else {
            return false;
        };
        self.by_item.remove(&(item, child));
        self.by_child.remove(&(child, item));
        self.woken.insert(child);
        true
    }
}

#[derive(Default)]
pub(crate) struct Agendas {
    open: BTreeMap<AgendaId, Agenda>,
    /// The agendas in which each run or signal is waited for.
    watchers: BTreeSet<(Item, AgendaId)>,
}

impl Agendas {
    pub(crate) fn open(&mut self, id: AgendaId) {
        self.open.insert(id, Agenda::default());
    }

    pub(crate) fn get(&self, id: AgendaId) -> Option<&Agenda> {
        self.open.get(&id)
    }

    pub(crate) fn get_mut(&mut self, id: AgendaId) -> Option<&mut Agenda> {
        self.open.get_mut(&id)
    }

    pub(crate) fn file(&mut self, id: AgendaId, child: usize, item: Item) {
        if let Some(agenda) = self.open.get_mut(&id) {
            agenda.by_item.insert((item, child));
            agenda.by_child.insert((child, item));
            if item >= Item::FIRST_RUN {
                self.watchers.insert((item, id));
            }
        }
    }

    /// Takes out the first woken child in a range, with the waits that it still has.
    pub(crate) fn take_woken(&mut self, id: AgendaId, among: Range<usize>) -> Option<usize> {
        let agenda = self.open.get_mut(&id)?;
        let child = *agenda.woken.range(among).next()?;
        agenda.woken.remove(&child);
        let own = (child, Item::FIRST)..(child + 1, Item::FIRST);
        for (_, item) in agenda.by_child.extract_if(own, |_| true) {
            agenda.by_item.remove(&(item, child));
            let mut others = agenda.by_item.range((item, 0)..=(item, usize::MAX));
            if others.next().is_none() {
                self.watchers.remove(&(item, id));
            }
        }
        Some(child)
    }

    #[inline]
    pub(crate) fn has_watchers(&self) -> bool {
        !self.watchers.is_empty()
    }

    /// Wakes the children that wait for a run or a signal, and returns their agendas.
    pub(crate) fn wake_watchers(&mut self, item: Item) -> Vec<AgendaId> {
        let id = |index, serial| (item, AgendaId { index, serial });
        let watchers = self
            .watchers
            .extract_if(id(0, 0)..=id(u32::MAX, u64::MAX), |_| true);
        let ids: Vec<AgendaId> = watchers.map(|(_, id)| id).collect();
        for id in &ids {
            let agenda = self.open.get_mut(id).expect("`close` removes its watchers");
            while agenda.wake_one(item) {}
        }
        ids
    }

    pub(crate) fn close(&mut self, id: AgendaId) {
        for (item, _) in self.open.remove(&id).unwrap_or_default().by_item {
            self.watchers.remove(&(item, id));
        }
    }

    /// Closes the agendas of a run that has ended.
    #[inline]
    pub(crate) fn close_all(&mut self, index: u32) {
        let id = |serial| AgendaId { index, serial };
        while !self.open.is_empty()
            && let Some((&id, _)) = self.open.range(id(0)..=id(u64::MAX)).next()
        {
            self.close(id);
        }
    }
}
