//! The ways in which a download fails.

use core::error::Error;
use core::fmt;
use std::io;
use std::string::{String, ToString};

use super::Response;
use crate::background::OperationError;

/// Why a download failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum DownloadError {
    /// The URL is malformed, or is not `http` or `https`. Nothing was sent.
    BadUrl(String),
    /// A header, a trusted certificate or a proxy variable is malformed. The request was not sent.
    BadRequest(String),
    /// The server answered with a status outside 200 to 299. This is its whole answer.
    Status(Response),
    /// The connection closed before the response was whole.
    Truncated,
    /// The body is larger than the request allows.
    TooLarge {
        /// The request's limit.
        max_bytes: u64,
    },
    /// The transfer took too long, or the server was silent for too long.
    TimedOut,
    /// The server's certificate is not trusted, or TLS failed in another way.
    Tls(String),
    /// The server does not speak HTTP, its redirects lead nowhere or away from `https`, or its
    /// body cannot be decoded.
    Protocol(String),
    /// The host or the proxy could not be reached, or the file could not be read.
    Io(io::Error),
    /// The download was cancelled.
    Cancelled,
}

impl DownloadError {
    pub(super) fn from_ureq(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Io(error) => Self::from_io(error),
            ureq::Error::Decompress(_, error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::Truncated
            }
            // What ureq makes of a close in the middle of a chunk's framing.
            ureq::Error::BodyStalled => Self::Truncated,
            ureq::Error::Timeout(_) => Self::TimedOut,
            ureq::Error::Tls(_) | ureq::Error::Rustls(_) => Self::Tls(error.to_string()),
            ureq::Error::HostNotFound
            | ureq::Error::ConnectionFailed
            | ureq::Error::ConnectProxyFailed(_) => Self::Io(io::Error::other(error.to_string())),
            other => Self::Protocol(other.to_string()),
        }
    }

    fn from_io(error: io::Error) -> Self {
        if (error.get_ref()).is_some_and(|cause| cause.is::<rustls::Error>()) {
            return Self::Tls(error.to_string());
        }
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            io::ErrorKind::TimedOut => Self::TimedOut,
            _ => Self::Io(error),
        }
    }

    pub(super) fn from_operation(error: OperationError) -> Self {
        match error {
            OperationError::Cancelled => Self::Cancelled,
            other => Self::Io(io::Error::other(other)),
        }
    }
}

impl fmt::Display for DownloadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadUrl(reason) => write!(f, "bad URL {reason}"),
            Self::BadRequest(reason) => write!(f, "bad request: {reason}"),
            Self::Status(response) => {
                write!(f, "status {} from {}", response.status, response.url)
            }
            Self::Truncated => f.write_str("the connection closed before the response was whole"),
            Self::TooLarge { max_bytes } => write!(
                f,
                "the body is larger than {max_bytes} bytes; raise the limit with `max_bytes`"
            ),
            Self::TimedOut => f.write_str("the download timed out"),
            Self::Tls(reason) => write!(f, "TLS failed: {reason}"),
            Self::Protocol(reason) => write!(f, "the server's answer is unusable: {reason}"),
            Self::Io(error) => write!(f, "the download failed: {error}"),
            Self::Cancelled => f.write_str("the download was cancelled"),
        }
    }
}

impl Error for DownloadError {}
