//! What a job and its watchers share: progress, the end, and cancellation.

use core::sync::atomic::{AtomicU32, Ordering};
use core::{fmt, mem};
use std::boxed::Box;
use std::sync::{Arc, Mutex};
use std::vec::Vec;

use super::lock;

enum State {
    /// Holds what to call on cancellation.
    Pending(Vec<Box<dyn FnOnce() + Send>>),
    Finished,
    Cancelled,
}

struct Shared {
    /// The bits of an `f32`.
    progress: AtomicU32,
    state: Mutex<State>,
}

/// Watches or cancels background work from elsewhere, such as the code that draws a progress bar.
///
/// Dropping a monitor has no effect on the work.
#[derive(Clone)]
pub struct Monitor {
    shared: Arc<Shared>,
}

impl Monitor {
    pub(super) fn new() -> Self {
        let shared = Arc::new(Shared {
            progress: AtomicU32::new(0.0_f32.to_bits()),
            state: Mutex::new(State::Pending(Vec::new())),
        });
        Self { shared }
    }

    /// From 0 to 1: what the job last reported, and 1 once it has returned.
    #[must_use]
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.shared.progress.load(Ordering::Relaxed))
    }

    /// Whether the work has ended in any way, cancellation included.
    #[must_use]
    pub fn is_done(&self) -> bool {
        !matches!(*lock(&self.shared.state), State::Pending(_))
    }

    /// Whether the work was cancelled before it could end.
    #[must_use]
    pub fn is_cancelled(&self) -> bool {
        matches!(*lock(&self.shared.state), State::Cancelled)
    }

    /// Ends the work as cancelled, unless it has ended already.
    ///
    /// A job that is still queued never runs. One that is running goes on until it looks at
    /// [`Job::is_cancelled`] or returns, and its result is dropped.
    pub fn cancel(&self) {
        let mut state = lock(&self.shared.state);
        let State::Pending(interrupts) = &mut *state else {
            return;
        };
        let interrupts = mem::take(interrupts);
        *state = State::Cancelled;
        drop(state);
        interrupts.into_iter().for_each(|interrupt| interrupt());
    }

    /// Ends the work as finished, unless it was cancelled first.
    pub(super) fn finish(&self) {
        let mut state = lock(&self.shared.state);
        if matches!(*state, State::Pending(_)) {
            let unused_interrupts = mem::replace(&mut *state, State::Finished);
            // Their destructors are the user's code, so they run unlocked.
            drop(state);
            drop(unused_interrupts);
        }
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor")
            .field("progress", &self.progress())
            .field("is_done", &self.is_done())
            .field("is_cancelled", &self.is_cancelled())
            .finish()
    }
}

/// A running job's line to whoever waits for it.
#[derive(Debug)]
pub struct Job {
    pub(super) monitor: Monitor,
}

impl Job {
    /// Reports how far the job is. The value is clamped between 0 and 1, and NaN is ignored.
    pub fn set_progress(&self, progress: f32) {
        if !progress.is_nan() {
            let bits = progress.clamp(0.0, 1.0).to_bits();
            self.monitor.shared.progress.store(bits, Ordering::Relaxed);
        }
    }

    /// Whether the result is no longer wanted. A long job should look often, and return if so.
    #[must_use]
    pub fn is_cancelled(&self) -> bool {
        self.monitor.is_cancelled()
    }

    /// Arranges for `interrupt` to be called on cancellation, to wake a job that is blocked.
    ///
    /// It runs on the thread that cancels, or here and now if that has happened already.
    pub fn on_cancel(&self, interrupt: impl FnOnce() + Send + 'static) {
        if let State::Pending(interrupts) = &mut *lock(&self.monitor.shared.state) {
            interrupts.push(Box::new(interrupt));
            return;
        }
        interrupt();
    }
}
