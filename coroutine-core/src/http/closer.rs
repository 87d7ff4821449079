//! Closes the socket of a cancelled download, which frees its thread even from a stalled read.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use ureq::unversioned::transport::ShutdownHandle;

use crate::background::Job;

#[derive(Clone, Default)]
pub(super) struct Closer(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_cancelled: bool,
    socket: Option<Weak<dyn ShutdownHandle>>,
}

impl Closer {
    pub(super) fn new(job: &Job) -> Self {
        let closer = Self::default();
        let shared = closer.clone();
        job.on_cancel(move || shared.update(|state| state.is_cancelled = true));
        closer
    }

    /// Takes the place of the last socket, since a download has one at a time.
    pub(super) fn watch(&self, socket: Weak<dyn ShutdownHandle>) {
        self.update(|state| state.socket = Some(socket));
    }

    /// The cancellation and the socket may come in either order.
    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut state);
        if state.is_cancelled
            && let Some(socket) = state.socket.as_ref().and_then(Weak::upgrade)
        {
            socket.shutdown();
        }
    }
}
