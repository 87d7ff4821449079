//! The blocking half of a download, which runs on a worker thread.

use core::sync::atomic::{AtomicU64, Ordering};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::string::{String, ToString};
use std::sync::OnceLock;
use std::time::Instant;
use std::vec::Vec;
use std::{format, vec};

use ureq::http::Uri;

use super::connector::Connector;
use super::exchange::Exchange;
use super::route::{Route, location};
use super::source::Source;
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
    request: &'a Request,
    job: &'a Job,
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
        match Source::parse(&request.url)? {
            Source::Web(uri) => transfer.fetch(uri),
            Source::File(path) => transfer.read_file(&path),
        }
    }

    fn fetch(&self, uri: Uri) -> Result<Response, DownloadError> {
        let connector = Connector::new(self.request, self.deadline, self.job)?;
        let mut route = Route::new(uri, &self.request.headers)?;
        let (head, body) = loop {
            self.check_wanted()?;
            let (head, body) = Exchange::prepare(&route)?.send(connector.connect(&route.uri)?)?;
            let Some(location) = location(&head) else {
                break (head, body);
            };
            route.follow(location)?;
            match self.read_within_limits(body.remaining(), body, |_| {}) {
                // Nobody sees this body, so nobody misses its end.
                Ok(_) | Err(DownloadError::Truncated) => {}
                Err(error) => return Err(error),
            }
        };

        let status = head.status();
        let body = self.read_body(status.as_u16(), body.remaining(), body)?;
        let headers = head.headers().iter().map(|(name, value)| {
            let value = String::from_utf8_lossy(value.as_bytes());
            (name.to_string(), value.into_owned())
        });
        let response = Response {
            url: route.uri.to_string(),
            status: status.as_u16(),
            headers: headers.collect(),
            body,
        };
        if status.is_success() {
            Ok(response)
        } else {
            Err(DownloadError::Status(response))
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
            url: self.request.url.clone(),
            status: 200,
            headers: Vec::new(),
            body: self.read_body(200, Some(metadata.len()), file)?,
        })
    }

    /// Reads the body of the final response, and reports on it as it arrives.
    fn read_body(
        &self,
        status: u16,
        total: Option<u64>,
        reader: impl Read,
    ) -> Result<Vec<u8>, DownloadError> {
        if let Some(total) = total {
            self.arrival.total_bytes.get_or_init(|| total);
        }
        self.arrival.status.get_or_init(|| status);
        self.read_within_limits(total, reader, |received| {
            if let Some(total) = total {
                self.job.set_progress(received as f32 / total as f32);
            }
            (self.arrival.received_bytes).store(received, Ordering::Release);
        })
    }

    fn read_within_limits(
        &self,
        total: Option<u64>,
        mut reader: impl Read,
        report: impl Fn(u64),
    ) -> Result<Vec<u8>, DownloadError> {
        self.check_size(total.unwrap_or(0))?;

        // The body grows as bytes arrive: the announced length is only the server's word.
        let (mut body, mut chunk) = (Vec::new(), vec![0; CHUNK_BYTES]);
        loop {
            self.check_wanted()?;
            let count = match reader.read(&mut chunk) {
                Ok(0) => return Ok(body),
                Ok(count) => count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(DownloadError::from_io(error)),
            };
            let received = (body.len() + count) as u64;
            self.check_size(received)?;
            body.extend_from_slice(&chunk[..count]);
            report(received);
        }
    }

    fn check_wanted(&self) -> Result<(), DownloadError> {
        if self.job.is_cancelled() {
            return Err(DownloadError::Cancelled);
        }
        if Instant::now() >= self.deadline {
            return Err(DownloadError::TimedOut);
        }
        Ok(())
    }

    fn check_size(&self, bytes: u64) -> Result<(), DownloadError> {
        let max_bytes = self.request.max_bytes;
        if bytes > max_bytes {
            return Err(DownloadError::TooLarge { max_bytes });
        }
        Ok(())
    }
}
