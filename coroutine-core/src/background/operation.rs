//! One job on a worker pool, as an instruction.

use core::error::Error;
use core::fmt;
use core::panic::AssertUnwindSafe;
use std::boxed::Box;
use std::panic;
use std::string::{String, ToString};
use std::sync::{Arc, LazyLock, Mutex};

use super::{Job, Monitor, WorkerPool, lock};
use crate::scheduler::panic_text;
use crate::{Instruction, Step, Wait};

static SHARED_POOL: LazyLock<WorkerPool> = LazyLock::new(WorkerPool::default);

type Slot<T> = Mutex<Option<Result<T, OperationError>>>;

/// A job that runs on another thread. As an instruction, it waits for the job's result.
///
/// The job is queued when this is created, and is not held up by pausing. Dropping or terminating
/// the operation cancels it.
///
/// ```
/// use coroutine_core::background::AsyncOperation;
/// use coroutine_core::{Instruction, Step};
///
/// let mut sum = AsyncOperation::spawn(|_job| (1..=100).sum::<u32>());
/// let result = loop {
///     if let Step::Done(result) = sum.step(&mut ()) {
///         break result;
///     }
/// };
/// assert_eq!(result, Ok(5050));
/// ```
#[must_use = "dropping an operation cancels it"]
pub struct AsyncOperation<T> {
    monitor: Monitor,
    /// `None` once the result has been taken.
    result: Option<Arc<Slot<T>>>,
}

impl<T: Send + 'static> AsyncOperation<T> {
    /// Queues `work` on a [default](WorkerPool::default) pool that the whole process shares.
    pub fn spawn(work: impl FnOnce(&Job) -> T + Send + 'static) -> Self {
        Self::spawn_on(&SHARED_POOL, work)
    }

    /// Queues `work` on `pool`.
    pub fn spawn_on(pool: &WorkerPool, work: impl FnOnce(&Job) -> T + Send + 'static) -> Self {
        let (monitor, slot) = (Monitor::new(), Arc::new(Slot::default()));
        let job = Job {
            monitor: monitor.clone(),
        };
        let job_slot = Arc::clone(&slot);
        if let Err(error) = pool.submit(Box::new(move || run(work, &job, &job_slot))) {
            *lock(&slot) = Some(Err(OperationError::NoThread(error.to_string())));
            monitor.finish();
        }
        let result = Some(slot);
        Self { monitor, result }
    }
}

fn run<T>(work: impl FnOnce(&Job) -> T, job: &Job, slot: &Slot<T>) {
    if job.is_cancelled() {
        return;
    }
    let result = panic::catch_unwind(AssertUnwindSafe(|| work(job)))
        .map_err(|payload| OperationError::Panicked(panic_text(&*payload).into()));
    if job.is_cancelled() {
        return;
    }
    if result.is_ok() {
        job.set_progress(1.0);
    }
    *lock(slot) = Some(result);
    job.monitor.finish();
}

impl<T> AsyncOperation<T> {
    /// From 0 to 1: what the job last reported, and 1 once it has returned.
    #[must_use]
    pub fn progress(&self) -> f32 {
        self.monitor.progress()
    }

    /// Whether the job has returned, panicked or been cancelled.
    #[must_use]
    #[doc(alias = "isDone")]
    pub fn is_done(&self) -> bool {
        self.monitor.is_done()
    }

    /// Cancels the job; see [`Monitor::cancel`].
    pub fn cancel(&self) {
        self.monitor.cancel();
    }

    /// A way to watch or cancel the job after this value has been handed on.
    #[must_use]
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    /// The result, once: `None` until the operation is done, and again after it has been taken.
    pub fn take(&mut self) -> Option<Result<T, OperationError>> {
        let slot = self.result.take_if(|_| self.monitor.is_done())?;
        if self.monitor.is_cancelled() {
            return Some(Err(OperationError::Cancelled));
        }
        lock(&slot).take()
    }
}

impl<Cx: ?Sized, T> Instruction<Cx> for AsyncOperation<T> {
    type Yield = Wait;
    type Output = Result<T, OperationError>;

    fn step(&mut self, _: &mut Cx) -> Step<Wait, Self::Output> {
        assert!(
            self.result.is_some(),
            "background work was stepped after its result was taken"
        );
        self.take()
            .map_or(Step::Yielded(Wait::NextFrame), Step::Done)
    }

    fn on_terminated(&mut self, _: &mut Cx) {
        self.cancel();
    }

    fn describe_error(&self, output: &Self::Output, text: &mut dyn fmt::Write) -> fmt::Result {
        (output.as_ref().err()).map_or(Ok(()), |error| write!(text, "{error}"))
    }
}

impl<T> Drop for AsyncOperation<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<T> fmt::Debug for AsyncOperation<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AsyncOperation")
            .field(&self.monitor)
            .finish()
    }
}

/// Why an [`AsyncOperation`] has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OperationError {
    /// It was cancelled before the job returned.
    Cancelled,
    /// The job panicked with this message.
    Panicked(String),
    /// No thread could be started, for this reason. `wasm32-unknown-unknown` has none.
    NoThread(String),
}

impl fmt::Display for OperationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("the job was cancelled"),
            Self::Panicked(message) => write!(f, "the job panicked: {message}"),
            Self::NoThread(reason) => write!(f, "no thread could be started for the job: {reason}"),
        }
    }
}

impl Error for OperationError {}
