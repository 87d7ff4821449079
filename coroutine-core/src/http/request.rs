//! What to download, and within which limits.

use core::fmt;
use core::time::Duration;
use std::path::PathBuf;
use std::string::String;
use std::vec::Vec;

use super::Download;
use super::route::redact;
use crate::background::WorkerPool;

/// Timeouts are cut to this, since adding `Duration::MAX` to an `Instant` overflows.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// The settings of a download that has not begun.
#[derive(Clone)]
#[must_use = "a request does nothing until `send` is called"]
pub struct Request {
    pub(super) source: Source,
    pub(super) headers: Vec<(String, String)>,
    pub(super) timeout: Duration,
    pub(super) stall_timeout: Duration,
    pub(super) max_bytes: u64,
    pub(super) trusted_pem: Option<Vec<u8>>,
    pub(super) pool: Option<WorkerPool>,
}

#[derive(Clone)]
pub(super) enum Source {
    Url(String),
    File(PathBuf),
}

impl Request {
    /// A request for an `http` or `https` URL. Any other is reported as the download's result.
    pub fn get(url: impl Into<String>) -> Self {
        Self::new(Source::Url(url.into()))
    }

    /// A request for a regular file on this machine. Its response has status 200 and no headers.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Source::File(path.into()))
    }

    fn new(source: Source) -> Self {
        Self {
            source,
            headers: Vec::new(),
            timeout: LONGEST_TIMEOUT,
            stall_timeout: Duration::from_secs(30),
            max_bytes: 64 << 20,
            trusted_pem: None,
            pool: None,
        }
    }

    /// Adds a request header. A redirect to another scheme, host or port drops it, unless it is
    /// known to hold no credential, as `Range`, `Accept` and `User-Agent` are.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Limits the whole transfer in wall-clock time, not counting its wait for a free thread.
    /// By default only [stalls](Self::stall_timeout) are limited.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout.min(LONGEST_TIMEOUT);
        self
    }

    /// Limits how long the server may stay silent. The default is 30 seconds.
    pub fn stall_timeout(mut self, timeout: Duration) -> Self {
        self.stall_timeout = timeout.min(LONGEST_TIMEOUT);
        self
    }

    /// Limits the size of the body, which is held in memory. The default is 64 MiB.
    pub fn max_bytes(mut self, max_bytes: u64) -> Self {
        self.max_bytes = max_bytes;
        self
    }

    /// Trusts the root certificates in this PEM text, in place of Mozilla's.
    pub fn trust_only(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.trusted_pem = Some(pem.into());
        self
    }

    /// Runs the transfer on `pool`, in place of the six threads that downloads share.
    pub fn pool(mut self, pool: &WorkerPool) -> Self {
        self.pool = Some(pool.clone());
        self
    }

    /// Begins the download, and returns at once.
    #[doc(alias = "SendWebRequest")]
    pub fn send(self) -> Download {
        Download::begin(self)
    }
}

impl fmt::Debug for Request {
    // Headers are left out, since they often hold tokens.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut request = f.debug_struct("Request");
        match &self.source {
            Source::Url(url) => request.field("url", &redact(url)),
            Source::File(path) => request.field("file", path),
        }
        .finish_non_exhaustive()
    }
}
