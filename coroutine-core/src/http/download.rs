//! The half of a download that frames see.

use core::sync::atomic::Ordering;
use std::string::String;
use std::sync::{Arc, LazyLock};

use super::transfer::{Arrival, Transfer};
use super::{DownloadError, Request, Response};
use crate::background::{AsyncOperation, Monitor, OperationError, WorkerPool};
use crate::{Instruction, Step, Wait};

/// Apart from the pool for jobs, so that slow servers never hold up computation.
static SHARED_POOL: LazyLock<WorkerPool> = LazyLock::new(|| WorkerPool::new(6));

type Downloaded = Result<Response, DownloadError>;

/// A download that is under way. As an instruction, it waits for the whole response.
///
/// Dropping or terminating it cancels it, and closes its connection.
#[derive(Debug)]
#[must_use = "dropping a download cancels it"]
#[doc(alias = "UnityWebRequest", alias = "WWW")]
pub struct Download {
    operation: AsyncOperation<Downloaded>,
    arrival: Arc<Arrival>,
}

impl Download {
    /// Begins to download `url` with the default settings of a [`Request`].
    pub fn get(url: impl Into<String>) -> Self {
        Request::get(url).send()
    }

    pub(super) fn begin(mut request: Request) -> Self {
        let pool = request.pool.take().unwrap_or_else(|| SHARED_POOL.clone());
        let arrival = Arc::new(Arrival::default());
        let reported = Arc::clone(&arrival);
        let operation =
            AsyncOperation::spawn_on(&pool, move |job| Transfer::run(&request, job, &reported));
        Self { operation, arrival }
    }

    /// The share of the body that has arrived, and 1 once the transfer has succeeded or failed.
    /// If the server gives no length, it is 0 until then.
    #[must_use]
    pub fn progress(&self) -> f32 {
        self.operation.progress()
    }

    /// How much of the body has arrived.
    #[must_use]
    pub fn received_bytes(&self) -> u64 {
        self.arrival.received_bytes.load(Ordering::Acquire)
    }

    /// The length of the body, once the server has given one.
    #[must_use]
    pub fn total_bytes(&self) -> Option<u64> {
        self.arrival.total_bytes.get().copied()
    }

    /// The HTTP status code, once the headers have arrived.
    #[must_use]
    pub fn status(&self) -> Option<u16> {
        self.arrival.status.get().copied()
    }

    /// Whether the download has succeeded, failed or been cancelled.
    #[must_use]
    pub fn is_done(&self) -> bool {
        self.operation.is_done()
    }

    /// Ends the download with [`DownloadError::Cancelled`], unless it has ended already.
    #[doc(alias = "Abort")]
    pub fn cancel(&self) {
        self.operation.cancel();
    }

    /// A way to watch or cancel the download after this value has been handed on.
    #[must_use]
    pub fn monitor(&self) -> Monitor {
        self.operation.monitor()
    }

    /// The result, once: `None` until the download is done, and again after it has been taken.
    pub fn take(&mut self) -> Option<Result<Response, DownloadError>> {
        self.operation.take().map(flatten)
    }
}

fn flatten(result: Result<Downloaded, OperationError>) -> Downloaded {
    result.map_err(DownloadError::from_operation)?
}

impl<Cx: ?Sized> Instruction<Cx> for Download {
    type Yield = Wait;
    type Output = Result<Response, DownloadError>;

    fn step(&mut self, cx: &mut Cx) -> Step<Wait, Self::Output> {
        match self.operation.step(cx) {
            Step::Yielded(wait) => Step::Yielded(wait),
            Step::Done(result) => Step::Done(flatten(result)),
        }
    }

    fn on_terminated(&mut self, _: &mut Cx) {
        self.cancel();
    }

    fn describe_error(
        &self,
        output: &Self::Output,
        text: &mut dyn std::fmt::Write,
    ) -> std::fmt::Result {
        (output.as_ref().err()).map_or(Ok(()), |error| write!(text, "{error}"))
    }
}
