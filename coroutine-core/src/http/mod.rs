//! Downloads that do not block a frame, from `http` and `https` URLs and from files.
//!
//! ```no_run
//! use std::time::Duration;
//! use coroutine_core::http::Request;
//!
//! let download = Request::get("https://example.com/levels/2.json")
//!     .timeout(Duration::from_secs(10))
//!     .max_bytes(1 << 20)
//!     .send();
//! // In a coroutine: `let response = yield_from!(download)?;`
//! ```

mod cut;
mod download;
mod error;
mod fetch;
mod proxy;
mod request;
mod response;
mod route;
mod transfer;

pub use download::Download;
pub use error::DownloadError;
pub use request::Request;
pub use response::Response;
