//! The handlers of one run, or of one `Reusable`.
//!
//! A handler is taken out of the list while it is called. So it can add others, and is never re-entered.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use crate::scheduler::values::event::Event;

/// A list for each event, in the order of adding. Clones share the lists.
pub(crate) struct Callbacks<C>(Rc<RefCell<[Vec<Option<C>>; Event::ALL.len()]>>);

impl<C> Callbacks<C> {
    pub(crate) fn add(&self, event: Event, callback: C) {
        self.0.borrow_mut()[event as usize].push(Some(callback));
    }

    /// Lends `call` each callback that an event has now, or `None` for one that is lent already.
    pub(crate) fn for_each(&self, event: Event, mut call: impl FnMut(Option<&mut C>)) {
        let count = self.0.borrow()[event as usize].len();
        for at in 0..count {
            let mut lent = self.0.borrow_mut()[event as usize][at].take();
            call(lent.as_mut());
            if lent.is_some() {
                self.0.borrow_mut()[event as usize][at] = lent;
            }
        }
    }

    /// Takes out all callbacks. None may be lent.
    pub(crate) fn take_all(&self) -> impl Iterator<Item = C> + use<C> {
        self.0.take().into_iter().flatten().flatten()
    }

    /// Shows `visit` each callback that is not being called.
    pub(crate) fn try_visit<E>(
        &self,
        mut visit: impl FnMut(Event, &C) -> Result<(), E>,
    ) -> Result<(), E> {
        for event in Event::ALL {
            for callback in self.0.borrow()[event as usize].iter().flatten() {
                visit(event, callback)?;
            }
        }
        Ok(())
    }
}

impl<C> Default for Callbacks<C> {
    fn default() -> Self {
        Self(Rc::default())
    }
}

impl<C> Clone for Callbacks<C> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}
