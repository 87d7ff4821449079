//! One `GET` and its response, on a connection of their own.
//!
//! This drives ureq's protocol crate, not its agent. The agent decodes bodies if any crate in the
//! program turns on `gzip`, `brotli` or `charset`, and takes a broken connection for a body's end.

use std::io::{self, ErrorKind, Read, Write};
use std::string::ToString;
use std::vec;
use std::vec::Vec;

use ureq::http::header::{ACCEPT, USER_AGENT};
use ureq::http::{self, HeaderValue};
use ureq_proto::BodyMode;
use ureq_proto::client::state::{RecvBody, RecvResponse};
use ureq_proto::client::{Call, RecvResponseResult, SendRequestResult};

use super::DownloadError;
use super::input::Input;
use super::route::Route;

const CLIENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));
/// The longest line of a request's head.
const MAX_LINE_BYTES: usize = 128 << 10;

/// A request that is written out, so that its faults are found before a connection is opened.
pub(super) struct Exchange {
    request: Vec<u8>,
    call: Call<RecvResponse>,
}

impl Exchange {
    pub(super) fn prepare(route: &Route) -> Result<Self, DownloadError> {
        let mut message = http::Request::new(());
        *message.uri_mut() = route.uri.clone();
        *message.headers_mut() = route.headers.clone();
        for (name, default) in [(USER_AGENT, CLIENT), (ACCEPT, "*/*")] {
            let header = message.headers_mut().entry(name);
            header.or_insert(HeaderValue::from_static(default));
        }

        let bad = |error: ureq_proto::Error| DownloadError::BadRequest(error.to_string());
        let mut call = Call::new(message).map_err(bad)?.proceed();
        let (mut request, mut lines) = (Vec::new(), vec![0; MAX_LINE_BYTES]);
        while !call.can_proceed() {
            let count = call.write(&mut lines).map_err(bad)?;
            request.extend_from_slice(&lines[..count]);
        }
        match call.proceed().map_err(bad)? {
            Some(SendRequestResult::RecvResponse(call)) => Ok(Self { request, call }),
            _ => Err(bad(ureq_proto::Error::BodyNotAllowed)),
        }
    }

    /// Sends the request, and waits for the head of the response.
    pub(super) fn send<S: Read + Write>(
        self,
        mut stream: S,
    ) -> Result<(http::Response<()>, Body<S>), DownloadError> {
        let Self { request, mut call } = self;
        stream.write_all(&request).map_err(DownloadError::from_io)?;
        let mut input = Input::new(stream);
        let head = loop {
            // Some servers leave out the blank line after the head of a redirect.
            let allow_partial_redirect = true;
            let (used, head) = (call.try_response(input.unread(), allow_partial_redirect))
                .map_err(|error| DownloadError::Protocol(error.to_string()))?;
            input.consume(used);
            match head {
                Some(head) => break head,
                None if used > 0 => {} // an interim response, such as 103
                None if input.fill().map_err(DownloadError::from_io)? => {}
                None => return Err(DownloadError::Truncated),
            }
        };
        let call = match call.proceed() {
            Some(RecvResponseResult::RecvBody(call)) => Some(call),
            _ => None,
        };
        Ok((head, Body { input, call }))
    }
}

/// The bytes of a body as the server sent them, without the framing of its chunks.
pub(super) struct Body<S> {
    input: Input<S>,
    /// `None` if the response has no body.
    call: Option<Call<RecvBody>>,
}

impl<S> Body<S> {
    /// How much more the server has announced.
    pub(super) fn remaining(&self) -> Option<u64> {
        match self.call.as_ref()?.body_mode() {
            BodyMode::LengthDelimited(length) => Some(length),
            _ => None,
        }
    }
}

impl<S: Read> Read for Body<S> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let Some(call) = &mut self.call else {
            return Ok(0);
        };
        let ends_at_close = call.body_mode() == BodyMode::CloseDelimited;
        loop {
            let (used, count) = (call.read(self.input.unread(), output))
                .map_err(|error| io::Error::other(DownloadError::Protocol(error.to_string())))?;
            self.input.consume(used);
            if count > 0 || (!ends_at_close && call.can_proceed()) {
                return Ok(count);
            }
            if used > 0 {
                continue;
            }
            match self.input.fill() {
                Ok(true) => {}
                Ok(false) if ends_at_close => return Ok(0),
                Err(error) if !is_cut(&error) => return Err(error),
                // Some servers hang up before the blank line that follows the last chunk.
                _ if call.is_ended_chunked() => return Ok(0),
                _ => return Err(ErrorKind::UnexpectedEof.into()),
            }
        }
    }
}

/// Whether the connection ended without being closed in good order. rustls reports the lack of
/// TLS's closing message as `UnexpectedEof`.
fn is_cut(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted
    )
}
