//! Asks a server for a URL, through ureq.

use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

use ureq::Body;
use ureq::config::Config;
use ureq::http::header::{CONTENT_ENCODING, LOCATION, TRANSFER_ENCODING};
use ureq::http::{self, StatusCode, Uri, Version};
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use url::Url;

use super::cut::CutWatch;
use super::route::Route;
use super::transfer::Transfer;
use super::{DownloadError, Response, proxy};

const CLIENT: &str = concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION"));

pub(super) fn fetch(transfer: &Transfer<'_>, url: &str) -> Result<Response, DownloadError> {
    let mut route = Route::new(url, &transfer.request.headers)?;
    loop {
        let uri = (Uri::try_from(route.url.as_str()))
            .map_err(|error| DownloadError::BadUrl(format!("\"{}\": {error}", route.url)))?;
        // Each request has its own agent, so that no connection or cookie passes to the next.
        let watch = CutWatch::default();
        let agent = watch.agent(config(transfer, &route.url)?);
        let mut request = agent.get(&uri);
        for (name, value) in &route.headers {
            request = request.header(name, value);
        }
        transfer.job.on_cancel(move || agent.shutdown());
        let answer = request.call().map_err(DownloadError::from_ureq)?;

        let status = answer.status();
        let redirects = status.is_redirection() && status != StatusCode::NOT_MODIFIED;
        match answer.headers().get_all(LOCATION).iter().next_back() {
            Some(location) if redirects => route.follow(location)?,
            _ => return receive(transfer, &uri, answer, &watch),
        }
    }
}

fn config(transfer: &Transfer<'_>, url: &Url) -> Result<Config, DownloadError> {
    let stall_timeout = Some(transfer.request.stall_timeout);
    let roots =
        (transfer.request.trusted_pem.as_deref()).map_or(Ok(RootCerts::WebPki), parse_roots);
    let config = Config::builder()
        .tls_config(TlsConfig::builder().root_certs(roots?).build())
        .proxy(proxy::for_url(url)?)
        .max_redirects(0)
        .max_idle_connections(0)
        .http_status_as_error(false)
        .user_agent(CLIENT)
        // So that the length, and a `Range`, count the file's own bytes.
        .accept_encoding("identity")
        .timeout_global(Some(transfer.time_left()?))
        .timeout_resolve(stall_timeout)
        .timeout_connect(stall_timeout)
        .timeout_per_read(stall_timeout)
        .timeout_per_write(stall_timeout);
    Ok(config.build())
}

fn parse_roots(pem: &[u8]) -> Result<RootCerts, DownloadError> {
    let bad = |reason: &str| DownloadError::BadRequest(format!("`trust_only` was given {reason}"));
    let mut roots = Vec::new();
    for item in ureq::tls::parse_pem(pem) {
        if let PemItem::Certificate(root) = item.map_err(|_| bad("malformed PEM text"))? {
            roots.push(root);
        }
    }
    if roots.is_empty() {
        return Err(bad("no PEM certificate"));
    }
    Ok(RootCerts::new_with_certs(&roots))
}

fn receive(
    transfer: &Transfer<'_>,
    uri: &Uri,
    answer: http::Response<Body>,
    watch: &CutWatch,
) -> Result<Response, DownloadError> {
    let (head, mut body) = answer.into_parts();
    let status = head.status.as_u16();
    let bytes = match status {
        // These have no body, even if they name its coding, and ureq would try to decode one.
        204 | 304 => transfer.read_body(status, None, &[][..])?,
        _ => transfer.read_body(status, body.content_length(), body.as_reader())?,
    };
    // After the last chunk, a cut loses nothing. Before it, ureq has failed already.
    let framing = head.headers.get(TRANSFER_ENCODING);
    if watch.saw_cut() && framing.is_none_or(|framing| framing != "chunked") {
        return Err(DownloadError::Truncated);
    }
    let headers = head.headers.iter().map(|(name, value)| {
        let value = String::from_utf8_lossy(value.as_bytes());
        (name.to_string(), value.into_owned())
    });
    let response = Response {
        url: uri.to_string(),
        status,
        headers: headers.collect(),
        body: bytes,
    };
    if !head.status.is_success() {
        return Err(DownloadError::Status(response));
    }
    check_codings(&response, head.version)?;
    check_charset(&response, &body)?;
    Ok(response)
}

/// Refuses a body that is still coded. ureq has undone chunks, and a gzip whose header it removed.
fn check_codings(response: &Response, version: Version) -> Result<(), DownloadError> {
    for (name, value) in &response.headers {
        let is_undone = |coding: &str| match coding.trim() {
            "" | "identity" => true,
            "chunked" => TRANSFER_ENCODING == **name && version != Version::HTTP_10,
            _ => false,
        };
        if (CONTENT_ENCODING == **name || TRANSFER_ENCODING == **name)
            && !value.to_ascii_lowercase().split(',').all(is_undone)
        {
            let reason = format!("its body has the {name} {value:?}, which cannot be decoded");
            return Err(DownloadError::Protocol(reason));
        }
    }
    Ok(())
}

/// Refuses text that ureq has converted, as it does if any crate turns on its feature `charset`.
/// A conversion that changed the text changes its highest byte too.
fn check_charset(response: &Response, body: &Body) -> Result<(), DownloadError> {
    if let (Some(mime_type), Some(charset)) = (body.mime_type(), body.charset())
        && let Some(&byte) = response.body.iter().max()
        && let sample = Body::builder().mime_type(mime_type).charset(charset)
        && !(sample.data([byte]).read_to_vec()).is_ok_and(|read| read == [byte])
    {
        let reason = format!("ureq's feature `charset` has converted its body from {charset}");
        return Err(DownloadError::Protocol(reason));
    }
    Ok(())
}
