//! The queues that signals go into. A waiter for one signal has a queue too, which takes one value.
//!
//! A queue lasts while somebody holds its [`Lease`](crate::scheduler::values::inbox::Lease), or if it
//! has none, as long as its run.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::any::TypeId;

use super::extras::Waiter;
use crate::scheduler::values::inbox::{InboxId, LeaseWatch};
use crate::scheduler::values::panic::Site;
use crate::scheduler::values::select::Owner;
use crate::scheduler::values::value::{AnyValue, ValueLabel};

pub(crate) struct Queue {
    /// The slot of the run that opened it, or that took it over by reading it.
    pub(crate) run: Option<u32>,
    /// If there is one, it takes just the signals that are aimed at this owner.
    pub(crate) aim: Option<Owner>,
    pub(crate) takes_one: bool,
    /// If a save has its values with its holder, and not in a list of their own: what to call them.
    pub(crate) carried_as: Option<&'static str>,
    pub(crate) lease: Option<LeaseWatch>,
    pub(crate) site: Site,
    pub(crate) unread: AnyValue,
    /// Those that wait for it, and some that no longer do.
    pub(crate) waiters: Vec<Waiter>,
}

/// Which signals a queue takes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Audience {
    /// Those that are not aimed.
    Anyone,
    /// Those, and the ones that are aimed at the owner of the run in this slot.
    Run(u32),
    Owner(Owner),
}

impl Queue {
    #[inline]
    pub(crate) fn is_abandoned(&self) -> bool {
        self.lease.as_ref().is_some_and(|lease| !lease.is_held())
    }

    #[inline]
    pub(crate) fn label(&self) -> ValueLabel {
        (self.carried_as).map_or_else(|| self.unread.label(), ValueLabel::Signal)
    }

    #[inline]
    fn key(&self, id: InboxId) -> (Option<TypeId>, Audience, InboxId) {
        let audience = (self.aim.map(Audience::Owner)).or(self.run.map(Audience::Run));
        let kind = self.unread.as_any().type_id();
        (Some(kind), audience.unwrap_or(Audience::Anyone), id)
    }
}

#[derive(Default)]
pub(crate) struct Inboxes {
    queues: BTreeMap<InboxId, Queue>,
    /// By the type of their contents and their audience. With no type, they are listed by their run.
    index: BTreeSet<(Option<TypeId>, Audience, InboxId)>,
    /// How many runs have opened.
    pub(crate) opened: u64,
    /// At this many queues, the abandoned ones are looked for.
    prune_at: usize,
}

impl Inboxes {
    #[inline]
    pub(crate) fn insert(&mut self, id: InboxId, queue: Queue) {
        if self.queues.len() >= self.prune_at {
            let abandoned = self.iter().filter(|(_, queue)| queue.is_abandoned());
            for id in abandoned.map(|(id, _)| id).collect::<Vec<_>>() {
                self.remove(id);
            }
            self.prune_at = 2 * self.queues.len() + 8;
        }
        self.index.insert(queue.key(id));
        if let Some(run) = queue.run {
            self.index.insert((None, Audience::Run(run), id));
        }
        self.queues.insert(id, queue);
    }

    #[inline]
    pub(crate) fn remove(&mut self, id: InboxId) -> Option<Queue> {
        let queue = self.queues.remove(&id)?;
        self.index.remove(&queue.key(id));
        if let Some(run) = queue.run {
            self.index.remove(&(None, Audience::Run(run), id));
        }
        Some(queue)
    }

    #[inline]
    pub(crate) fn get(&self, id: InboxId) -> Option<&Queue> {
        self.queues.get(&id)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: InboxId) -> Option<&mut Queue> {
        self.queues.get_mut(&id)
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (InboxId, &Queue)> {
        self.queues.iter().map(|(&id, queue)| (id, queue))
    }

    /// Whether a run that waits for this queue has to go on waiting.
    #[inline]
    pub(crate) fn is_pending(&self, id: InboxId) -> bool {
        self.get(id).is_some_and(|queue| !queue.unread.has_unread())
    }

    /// Stops a queue from taking more.
    #[inline]
    pub(crate) fn seal(&mut self, id: InboxId) {
        if let Some(queue) = self.queues.get(&id) {
            self.index.remove(&queue.key(id));
        }
    }

    /// The queues for a type of contents whose audience is in a range.
    #[inline]
    pub(crate) fn listening(
        &self,
        kind: Option<TypeId>,
        first: Audience,
        last: Audience,
    ) -> impl Iterator<Item = InboxId> {
        let range = (kind, first, InboxId::MIN)..=(kind, last, InboxId::MAX);
        self.index.range(range).map(|&(.., id)| id)
    }

    #[inline]
    pub(crate) fn first_of_run(&self, run: u32) -> Option<InboxId> {
        if self.index.is_empty() {
            return None;
        }
        let run = Audience::Run(run);
        self.listening(None, run, run).next()
    }
}
