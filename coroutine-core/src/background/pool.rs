//! A bounded set of threads, and the queue that feeds them.

use core::fmt;
use core::num::NonZero;
use core::panic::AssertUnwindSafe;
use core::time::Duration;
use std::boxed::Box;
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::{io, panic, thread};

use super::lock;

/// How long an idle thread waits for more work before it exits.
const LINGER: Duration = Duration::from_secs(2);

type Work = Box<dyn FnOnce() + Send>;

/// Runs jobs on at most a fixed number of threads; further jobs wait their turn, oldest first.
///
/// Threads start when there is work and exit when there has been none for a while. Clones share
/// the threads. Dropping a pool never blocks, and the jobs already given to it still run.
#[derive(Clone)]
pub struct WorkerPool {
    shared: Arc<Shared>,
}

struct Shared {
    max_threads: usize,
    queue: Mutex<Queue>,
    work_added: Condvar,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Work>,
    threads: usize,
    idle_threads: usize,
}

impl WorkerPool {
    /// A pool that runs at most `max_threads` jobs at a time.
    ///
    /// # Panics
    ///
    /// If `max_threads` is zero.
    #[must_use]
    #[track_caller]
    pub fn new(max_threads: usize) -> Self {
        assert!(max_threads > 0, "a worker pool needs at least one thread");
        let shared = Arc::new(Shared {
            max_threads,
            queue: Mutex::default(),
            work_added: Condvar::new(),
        });
        Self { shared }
    }

    /// Queues `work`, or fails if the pool has no thread and cannot start one.
    ///
    /// It is `inline` so that only a program with background work compiles the start of a thread.
    #[inline]
    pub(super) fn submit(&self, work: Work) -> io::Result<()> {
        let mut queue = lock(&self.shared.queue);
        let all_spoken_for = queue.waiting.len() >= queue.idle_threads;
        if all_spoken_for && queue.threads < self.shared.max_threads {
            let shared = Arc::clone(&self.shared);
            let builder = thread::Builder::new().name("coroutine-worker".into());
            match builder.spawn(move || shared.serve()) {
                Ok(_) => queue.threads += 1,
                Err(error) if queue.threads == 0 => return Err(error),
                // The threads that exist will get to it.
                Err(_) => {}
            }
        }
        queue.waiting.push_back(work);
        self.shared.work_added.notify_one();
        Ok(())
    }
}

impl Shared {
    #[inline]
    fn serve(&self) {
        while let Some(work) = self.next_work() {
            // A job reports its own panic. This catches one from the destructor of a cancelled
            // job or of an unwanted result, which must not cost the pool a thread.
            drop(panic::catch_unwind(AssertUnwindSafe(work)));
        }
    }

    /// `None` tells the thread to exit; it has then been struck off the count.
    #[inline]
    fn next_work(&self) -> Option<Work> {
        let mut queue = lock(&self.queue);
        queue.idle_threads += 1;
        let (mut queue, _) = (self.work_added)
            .wait_timeout_while(queue, LINGER, |queue| queue.waiting.is_empty())
            .unwrap_or_else(PoisonError::into_inner);
        queue.idle_threads -= 1;
        let work = queue.waiting.pop_front();
        if work.is_none() {
            queue.threads -= 1;
        }
        work
    }
}

impl Default for WorkerPool {
    /// One thread for each core but the one that runs the frames, and at least two, so that a
    /// single blocked job does not hold up all others.
    fn default() -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        Self::new((cores - 1).max(2))
    }
}

impl fmt::Debug for WorkerPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorkerPool")
            .field("max_threads", &self.shared.max_threads)
            .finish_non_exhaustive()
    }
}
