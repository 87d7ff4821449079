//! A start that is queued has no handle yet, so it gets a ticket, which is bound to the handle later.
//!
//! A restore gives handles out again. So it voids the tickets of the runs that it undoes.

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering};
use std::sync::OnceLock;

use super::growth::push_pruning;
use crate::Handle;

/// Stands for a run that a [`Remote`](crate::scheduler::Remote) was asked to start.
///
/// A host with a queue of its own makes one with `default`, and later calls
/// [`Frame::bind_ticket`](crate::Frame::bind_ticket).
#[derive(Clone, Debug, Default)]
pub struct Ticket(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    handle: OnceLock<Handle>,
    /// The scheduler has gone to a past without this run, and may give its handle to another.
    is_void: AtomicBool,
}

impl Ticket {
    /// The run's handle, once it has started.
    ///
    /// It is `None` again after a load, and after going back to a snapshot from before that start.
    #[must_use]
    pub fn handle(&self) -> Option<Handle> {
        let is_void = self.0.is_void.load(Ordering::Relaxed);
        self.0.handle.get().copied().filter(|_| !is_void)
    }
}

/// Tickets that have been given handles, for as long as somebody holds them.
#[derive(Default)]
pub(crate) struct Tickets(Vec<Weak<Shared>>);

impl Tickets {
    #[inline]
    pub(crate) fn bind(&mut self, ticket: &Ticket, run: Handle) -> bool {
        let is_new = ticket.0.handle.set(run).is_ok();
        if is_new {
            push_pruning(&mut self.0, Arc::downgrade(&ticket.0), |tickets| {
                tickets.retain(|shared| shared.strong_count() > 0);
            });
        }
        is_new
    }

    /// Those that hold now, in the order that [`go_back_to`](Self::go_back_to) searches.
    #[inline]
    pub(crate) fn valid(&self) -> Self {
        let holds = |shared: &&Weak<Shared>| {
            shared
                .upgrade()
                .and_then(|it| Ticket(it).handle())
                .is_some()
        };
        let mut valid: Vec<_> = self.0.iter().filter(holds).cloned().collect();
        valid.sort_unstable_by_key(Weak::as_ptr);
        Self(valid)
    }

    #[inline]
    pub(crate) fn go_back_to(&self, valid: &Self) {
        for shared in self.0.iter().filter_map(Weak::upgrade) {
            let found = valid
                .0
                .binary_search_by_key(&Arc::as_ptr(&shared), Weak::as_ptr);
            shared.is_void.store(found.is_err(), Ordering::Relaxed);
        }
    }
}
