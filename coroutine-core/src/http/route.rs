//! Where the next request of a download goes, and which headers go with it.
//!
//! ureq's own redirects would step from `https` to `http`, and take a header such as `X-Api-Key`
//! to any host.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{CONTROLS, percent_decode_str, percent_encode};
use ureq::http::{HeaderMap, HeaderName, HeaderValue, header};
use url::Url;

use super::DownloadError;

const MAX_REDIRECTS: u32 = 10;

/// The headers that another origin may see. Any other could be a credential.
const HARMLESS: [HeaderName; 13] = [
    header::ACCEPT,
    header::ACCEPT_CHARSET,
    header::ACCEPT_ENCODING,
    header::ACCEPT_LANGUAGE,
    header::CACHE_CONTROL,
    header::IF_MATCH,
    header::IF_MODIFIED_SINCE,
    header::IF_NONE_MATCH,
    header::IF_RANGE,
    header::IF_UNMODIFIED_SINCE,
    header::PRAGMA,
    header::RANGE,
    header::USER_AGENT,
];

pub(super) struct Route {
    /// Safe to show: its credentials have been moved to `headers`.
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    redirects: u32,
}

impl Route {
    pub(super) fn new(text: &str, headers: &[(String, String)]) -> Result<Self, DownloadError> {
        let bad = |reason| DownloadError::BadUrl(format!("{:?}: {reason}", redact(text)));
        let mut url = match Url::parse(text) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => url,
            Ok(url) if url.scheme() == "file" => return Err(bad("use `Request::file` for a file")),
            Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => {
                return Err(bad("it must begin with http:// or https://"));
            }
            Err(error) => return Err(bad(&error.to_string())),
        };
        let mut headers = parse_headers(headers)?;
        if let Some(credentials) = take_credentials(&mut url) {
            headers.entry(header::AUTHORIZATION).or_insert(credentials);
        }
        Ok(Self {
            url,
            headers,
            redirects: 0,
        })
    }

    pub(super) fn follow(&mut self, location: &HeaderValue) -> Result<(), DownloadError> {
        // Servers put raw bytes here, in any encoding, and expect the same bytes back.
        let location = percent_encode(location.as_bytes(), CONTROLS).to_string();
        let refuse = |reason| {
            let shown = redact(&location);
            DownloadError::Protocol(format!("its redirect to {shown:?} is refused: {reason}"))
        };
        if self.redirects == MAX_REDIRECTS {
            return Err(refuse(format!("it comes after {MAX_REDIRECTS} others")));
        }
        let mut to = (self.url.join(&location)).map_err(|error| refuse(error.to_string()))?;
        match (self.url.scheme(), to.scheme()) {
            ("http", "http") | (_, "https") => {}
            (from, to) => return Err(refuse(format!("it leads from {from} to {to}"))),
        }

        // For good: if a stranger leads back to the first origin, the stranger chose the URL.
        if to.origin() != self.url.origin() {
            let kept = (self.headers.iter()).filter(|(name, _)| HARMLESS.contains(name));
            self.headers = kept.map(|(n, value)| (n.clone(), value.clone())).collect();
        }
        if let Some(credentials) = take_credentials(&mut to) {
            self.headers.insert(header::AUTHORIZATION, credentials);
        }
        self.url = to;
        self.redirects += 1;
        Ok(())
    }
}

/// Hides all that could be credentials. In a malformed URL, they may run up to any `@`.
pub(super) fn redact(url: &str) -> String {
    (url.rsplit_once('@')).map_or(url.into(), |(_, rest)| format!("***@{rest}"))
}

/// Removes the `user:password@` of `url`, and returns it as a value for `Authorization`.
fn take_credentials(url: &mut Url) -> Option<HeaderValue> {
    let both = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    // These fail only for a URL without a host, which has no credentials.
    let _ = (url.set_username(""), url.set_password(None));
    let decoded: Vec<u8> = percent_decode_str(&both).collect();
    let value = format!("Basic {}", BASE64_STANDARD.encode(decoded));
    value.try_into().ok().filter(|_| both != ":")
}

fn parse_headers(pairs: &[(String, String)]) -> Result<HeaderMap, DownloadError> {
    let mut headers = HeaderMap::new();
    for (name, value) in pairs {
        let bad = |reason| DownloadError::BadRequest(format!("the header {name:?} {reason}"));
        let name = HeaderName::try_from(name).map_err(|_| bad("has a malformed name"))?;
        let parsed = HeaderValue::try_from(value).map_err(|_| bad("has a control character"))?;
        // ureq refuses these too, but only once connected, and as if the server were at fault.
        match name {
            header::CONTENT_LENGTH | header::TRANSFER_ENCODING => return Err(bad("needs a body")),
            header::HOST if headers.contains_key(&name) => return Err(bad("is given twice")),
            header::HOST | header::AUTHORIZATION if !value.is_ascii() => {
                return Err(bad("must be ASCII"));
            }
            _ => headers.append(name, parsed),
        };
    }
    Ok(headers)
}
