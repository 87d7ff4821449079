//! The one kind of list in which the scheduler keeps handlers.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use core::cell::RefCell;

use crate::scheduler::values::event::Event;

/// What a callback is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Topic(u8);

impl Topic {
    pub(crate) const PANIC: Self = Self(u8::MAX);
}

impl From<Event> for Topic {
    fn from(event: Event) -> Self {
        Self(event as u8)
    }
}

/// A callback's place in its list. Within a topic, ids are in the order of adding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CallbackId(Topic, u64);

/// Clones share the list. It is not borrowed during a call, so a callback can add to it.
pub(crate) struct Callbacks<C>(Rc<RefCell<List<C>>>);

struct List<C> {
    /// `None` while it is being called.
    entries: BTreeMap<CallbackId, Option<C>>,
    added: u64,
}

impl<C> Callbacks<C> {
    pub(crate) fn add(&self, topic: Topic, callback: C) {
        let list = &mut *self.0.borrow_mut();
        let id = CallbackId(topic, list.added);
        list.added += 1;
        list.entries.insert(id, Some(callback));
    }

    /// Lends `call` each callback that a topic has now, or `None` for one that is lent already.
    pub(crate) fn for_each(&self, topic: Topic, mut call: impl FnMut(Option<&mut C>)) {
        let (mut next, end) = (0, CallbackId(topic, self.0.borrow().added));
        loop {
            let mut list = self.0.borrow_mut();
            let Some((&id, entry)) = list.entries.range_mut(CallbackId(topic, next)..end).next()
            else {
                return;
            };
            let mut lent = entry.take();
            drop(list);
            call(lent.as_mut());
            if lent.is_some() {
                self.0.borrow_mut().entries.insert(id, lent);
            }
            next = id.1 + 1;
        }
    }

    /// Removes the first callback of the first topic.
    pub(crate) fn pop(&self) -> Option<C> {
        self.0.borrow_mut().entries.pop_first()?.1
    }

    /// Shows `visit` each callback that is not being called, in the order of their ids.
    pub(crate) fn try_visit<E>(
        &self,
        mut visit: impl FnMut(Topic, &C) -> Result<(), E>,
    ) -> Result<(), E> {
        let list = self.0.borrow();
        let mut entries = list.entries.iter();
        entries.try_for_each(|(&id, entry)| entry.as_ref().map_or(Ok(()), |it| visit(id.0, it)))
    }
}

impl<C> Default for Callbacks<C> {
    fn default() -> Self {
        let (entries, added) = (BTreeMap::new(), 0);
        Self(Rc::new(RefCell::new(List { entries, added })))
    }
}

impl<C> Clone for Callbacks<C> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}
