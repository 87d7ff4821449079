//! The blocking half of a download, which runs on a worker thread.

use core::sync::atomic::{AtomicU64, Ordering};
use core::time::Duration;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::string::ToString;
use std::sync::OnceLock;
use std::time::Instant;
use std::vec::Vec;
use std::{format, vec};

use super::fetch::fetch;
use super::request::Source;
use super::{DownloadError, Request, Response};
use crate::background::Job;

const CHUNK_BYTES: usize = 64 << 10;

/// What is known of a response while it arrives.
#[derive(Debug, Default)]
pub(super) struct Arrival {
    pub(super) status: OnceLock<u16>,
    pub(super) total_bytes: OnceLock<u64>,
    pub(super) received_bytes: AtomicU64,
}

pub(super) struct Transfer<'a> {
    pub(super) request: &'a Request,
    pub(super) job: &'a Job,
    arrival: &'a Arrival,
    deadline: Instant,
}

impl<'a> Transfer<'a> {
    pub(super) fn run(
        request: &'a Request,
        job: &'a Job,
        arrival: &'a Arrival,
    ) -> Result<Response, DownloadError> {
        let transfer = Self {
            request,
            job,
            arrival,
            deadline: Instant::now() + request.timeout,
        };
        match &request.source {
            Source::Url(url) => fetch(&transfer, url),
            Source::File(path) => transfer.read_file(path),
        }
    }

    fn read_file(&self, path: &Path) -> Result<Response, DownloadError> {
        let named = |error: io::Error| {
            let message = format!("{}: {error}", path.display());
            DownloadError::Io(io::Error::new(error.kind(), message))
        };
        let metadata = fs::metadata(path).map_err(named)?;
        // Opening a pipe could block this thread for good, beyond the reach of cancellation.
        if !metadata.is_file() {
            return Err(named(io::Error::other("not a regular file")));
        }
        let file = File::open(path).map_err(named)?;
        Ok(Response {
            url: path.display().to_string(),
            status: 200,
            headers: Vec::new(),
            body: self.read_body(200, Some(metadata.len()), file)?,
        })
    }

    /// Reads a body within the request's limits, and reports on it as it arrives.
    pub(super) fn read_body(
        &self,
        status: u16,
        total: Option<u64>,
        mut reader: impl Read,
    ) -> Result<Vec<u8>, DownloadError> {
        if let Some(total) = total {
            self.arrival.total_bytes.get_or_init(|| total);
        }
        self.arrival.status.get_or_init(|| status);
        self.check_size(total.unwrap_or(0))?;

        // The body grows as bytes arrive: the announced length is only the server's word.
        let (mut body, mut chunk) = (Vec::new(), vec![0; CHUNK_BYTES]);
        loop {
            self.time_left()?;
            let count = match reader.read(&mut chunk) {
                Ok(0) => return Ok(body),
                Ok(count) => count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(DownloadError::from_ureq(error.into())),
            };
            let received = (body.len() + count) as u64;
            self.check_size(received)?;
            body.extend_from_slice(&chunk[..count]);
            if let Some(total) = total {
                self.job.set_progress(received as f32 / total as f32);
            }
            (self.arrival.received_bytes).store(received, Ordering::Release);
        }
    }

    /// The time until the deadline, or the reason to stop now.
    pub(super) fn time_left(&self) -> Result<Duration, DownloadError> {
        if self.job.is_cancelled() {
            return Err(DownloadError::Cancelled);
        }
        (self.deadline.checked_duration_since(Instant::now())).ok_or(DownloadError::TimedOut)
    }

    fn check_size(&self, bytes: u64) -> Result<(), DownloadError> {
        let max_bytes = self.request.max_bytes;
        if bytes > max_bytes {
            return Err(DownloadError::TooLarge { max_bytes });
        }
        Ok(())
    }
}
