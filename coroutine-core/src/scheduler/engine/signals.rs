//! A signal is cloned into each inbox that listens for its type. That wakes the inbox's waiters, but
//! steps none.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::any::TypeId;

use super::state::{Core, Frame};
use crate::scheduler::tables::inboxes::{Audience, Queue};
use crate::scheduler::values::due::Due;
use crate::scheduler::values::inbox::{InboxId, Lease};
use crate::scheduler::values::panic::Site;
use crate::scheduler::values::select::Owner;
use crate::scheduler::values::value::Unread;

/// There is no such inbox, or it is of another type.
pub(crate) struct Closed;

impl<W> Core<W> {
    /// Without a lease, the queue takes one value.
    pub(crate) fn open_inbox<T: Clone + 'static>(
        &mut self,
        aim: Option<Owner>,
        lease: Option<&Lease>,
        site: Site,
    ) -> InboxId {
        let run = self.running();
        let id = match run {
            Some(_) => InboxId::next(&mut self.inboxes.opened, false),
            None => InboxId::next(&mut self.services.inboxes_opened, true),
        };
        let queue = Queue {
            run,
            aim,
            takes_one: lease.is_none(),
            carried_as: None,
            lease: lease.map(Lease::watch),
            site,
            unread: Box::new(Unread::<T>(VecDeque::new())),
            waiters: Vec::new(),
        };
        self.inboxes.insert(id, queue);
        id
    }

    pub(crate) fn read_inbox<T: 'static>(&mut self, id: InboxId) -> Result<Option<T>, Closed> {
        // Whoever opened it is gone, or is the host.
        if let (None, run @ Some(_)) = (self.inboxes.get(id).ok_or(Closed)?.run, self.running())
            && let Some(queue) = self.inboxes.remove(id)
        {
            self.inboxes.insert(id, Queue { run, ..queue });
        }
        let queue = self.inboxes.get_mut(id).ok_or(Closed)?;
        let Unread(unread) = queue.unread.downcast_mut::<Unread<T>>().ok_or(Closed)?;
        Ok(unread.pop_front())
    }

    pub(crate) fn emit<T: Clone + 'static>(&mut self, aim: Option<Owner>, value: T) {
        let listening =
            |first, last| (self.inboxes).listening(Some(TypeId::of::<Unread<T>>()), first, last);
        let mut ids: Vec<InboxId> = match aim {
            None => listening(Audience::Anyone, Audience::Run(u32::MAX)).collect(),
            Some(owner) => {
                let runs = self.extras.owned_by(owner).iter().map(Audience::Run);
                let audiences = runs.chain([Audience::Owner(owner)]);
                audiences.flat_map(|it| listening(it, it)).collect()
            }
        };
        if let Some(last) = ids.pop() {
            ids.into_iter().for_each(|id| self.post(id, value.clone()));
            self.post(last, value);
        }
    }

    fn post<T: 'static>(&mut self, id: InboxId, value: T) {
        let Some(queue) = self.inboxes.get_mut(id) else {
            return;
        };
        if queue.is_abandoned() {
            return drop(self.inboxes.remove(id));
        }
        if let Some(Unread(unread)) = queue.unread.downcast_mut::<Unread<T>>() {
            unread.push_back(value);
        }
        if queue.takes_one {
            self.inboxes.seal(id);
        }
        self.wake_waiters(Due::Signal(id), None);
    }
}

impl<W> Frame<'_, W> {
    /// Closes the inboxes of a run that has ended, unless somebody else holds them.
    #[inline]
    pub(super) fn close_inboxes(&mut self, index: u32, name: &'static str) {
        while let Some(id) = self.core.inboxes.first_of_run(index) {
            let queue = self.core.inboxes.get(id);
            let is_held = queue.is_some_and(|it| it.lease.is_some() && !it.is_abandoned());
            if !is_held {
                self.core.wake_waiters(Due::Signal(id), None);
            }
            match self.core.inboxes.remove(id) {
                Some(queue) if is_held => {
                    (self.core.inboxes).insert(id, Queue { run: None, ..queue })
                }
                queue => self.guard(index, name, |_| drop(queue)),
            }
        }
    }
}
