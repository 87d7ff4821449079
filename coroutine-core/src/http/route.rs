//! Where the next request of a download goes, and which headers go with it.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{CONTROLS, percent_decode_str, percent_encode};
use ureq::http::header::{AUTHORIZATION, LOCATION};
use ureq::http::{self, HeaderMap, HeaderValue, StatusCode, Uri};
use url::Url;

use super::DownloadError;
use super::source::web_address;

const MAX_REDIRECTS: u32 = 10;

pub(super) struct Route {
    pub(super) uri: Uri,
    /// Meant for the origin of `uri` alone. A URL's credentials are one of them.
    pub(super) headers: HeaderMap,
    redirects: u32,
}

impl Route {
    pub(super) fn new(uri: Uri, headers: &[(String, String)]) -> Result<Self, DownloadError> {
        let message = (headers.iter())
            .fold(http::Request::builder(), |message, (name, value)| {
                message.header(name, value)
            })
            .body(())
            .map_err(|error| DownloadError::BadRequest(error.to_string()))?;
        let mut headers = message.into_parts().0.headers;
        if let Some(credentials) = credentials(&uri) {
            headers.entry(AUTHORIZATION).or_insert(credentials);
        }
        Ok(Self {
            uri,
            headers,
            redirects: 0,
        })
    }

    pub(super) fn follow(&mut self, location: &HeaderValue) -> Result<(), DownloadError> {
        // Servers put raw bytes here, in any encoding, and expect the same bytes back.
        let location = percent_encode(location.as_bytes(), CONTROLS).to_string();
        self.move_to(&location).map_err(|reason| {
            DownloadError::Protocol(format!("its redirect to {location:?} is refused: {reason}"))
        })
    }

    fn move_to(&mut self, location: &str) -> Result<(), String> {
        if self.redirects == MAX_REDIRECTS {
            return Err(format!("it comes after {MAX_REDIRECTS} others"));
        }
        let mut from = Url::parse(&self.uri.to_string()).map_err(|error| error.to_string())?;
        // They are in `headers` already. This fails only without a host, and there is one.
        let _ = (from.set_username(""), from.set_password(None));
        let to = from.join(location).map_err(|error| error.to_string())?;
        match (from.scheme(), to.scheme()) {
            ("http", "http") | (_, "https") => {}
            (from, to) => return Err(format!("it leads from {from} to {to}")),
        }

        self.uri = web_address(to.as_str())?;
        self.redirects += 1;
        // For good: if a stranger leads back to the first origin, the stranger chose the URL.
        if to.origin() != from.origin() {
            self.headers.clear();
        }
        if let Some(credentials) = credentials(&self.uri) {
            self.headers.insert(AUTHORIZATION, credentials);
        }
        Ok(())
    }
}

/// Where `head` redirects to, if it does.
pub(super) fn location(head: &http::Response<()>) -> Option<&HeaderValue> {
    let redirects = head.status().is_redirection() && head.status() != StatusCode::NOT_MODIFIED;
    let location = head.headers().get_all(LOCATION).iter().next_back();
    location.filter(|_| redirects)
}

/// The `user:password@` of `uri`, as the value of an `Authorization` header.
fn credentials(uri: &Uri) -> Option<HeaderValue> {
    let (both, _) = uri.authority()?.as_str().rsplit_once('@')?;
    let (user, password) = both.split_once(':').unwrap_or((both, ""));
    let decoded: Vec<u8> = percent_decode_str(&format!("{user}:{password}")).collect();
    HeaderValue::try_from(format!("Basic {}", BASE64_STANDARD.encode(decoded))).ok()
}

// Tested here, where a wrong answer cannot turn into a connection.
#[cfg(test)]
mod tests {
    use super::Route;

    /// Whether the redirect keeps the headers, or `None` if it is refused.
    fn keeps_headers(from: &str, to: &str) -> Option<bool> {
        let mut route = Route::new(from.parse().unwrap(), &[("a".into(), "b".into())]).unwrap();
        route.follow(&to.parse().unwrap()).ok()?;
        Some(route.headers.contains_key("a"))
    }

    #[test]
    fn an_origin_is_a_scheme_host_and_port_however_spelt() {
        for (from, to, expected) in [
            ("http://localhost", "HTTP://LocalHost:80", Some(true)),
            ("https://localhost:443", "//localhost", Some(true)),
            ("http://[::1]", "//[0:0::1]", Some(true)),
            ("http://localhost", "https://localhost", Some(false)),
            ("http://localhost", "//localhost:443", Some(false)),
            ("http://localhost", "//a.localhost", Some(false)),
            ("http://127.0.0.1", "//127.0.0.2", Some(false)),
            ("http://localhost", "//localhost@127.0.0.1", Some(false)),
            ("https://localhost", "http://localhost:443", None),
            ("http://localhost", "//localhost:99999", None),
            ("http://localhost", "http://", None),
        ] {
            assert_eq!(keeps_headers(from, to), expected, "{from} to {to}");
        }
    }
}
