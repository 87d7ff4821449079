//! Reads a URL, before anything is looked up or opened.

use core::net::IpAddr;
use std::format;
use std::path::PathBuf;
use std::string::{String, ToString};

use percent_encoding::percent_decode_str;
use ureq::http::Uri;
use ureq::http::uri::Scheme;

use super::DownloadError;

/// Where a download comes from.
pub(super) enum Source {
    Web(Uri),
    File(PathBuf),
}

impl Source {
    pub(super) fn parse(url: &str) -> Result<Self, DownloadError> {
        let (scheme, rest) = url.split_once(':').unwrap_or_default();
        let source = match scheme.to_ascii_lowercase().as_str() {
            "http" | "https" => web_address(url).map(Self::Web),
            "file" => file_path(rest).map(Self::File),
            _ => Err("it must begin with http://, https:// or file://".into()),
        };
        source.map_err(|reason| DownloadError::BadUrl(format!("{url:?}: {reason}")))
    }
}

pub(super) fn web_address(url: &str) -> Result<Uri, String> {
    let uri = url.parse::<Uri>().map_err(|error| error.to_string())?;
    let authority = (uri.authority())
        .filter(|authority| uri.scheme().is_some() && !authority.host().is_empty())
        .ok_or("it names no host")?;
    // `Uri` reads a port such as 99999 as no port, which would send the request to the default one.
    let host_and_port = authority.as_str().rsplit('@').next().unwrap_or_default();
    let has_port = host_and_port.len() > authority.host().len() + ":".len();
    if has_port && authority.port_u16().is_none() {
        return Err("its port is not a number from 0 to 65535".into());
    }
    Ok(uri)
}

/// Takes what follows `file:`, in the forms of RFC 8089: `///path`, `//localhost/path`, `/path`.
fn file_path(rest: &str) -> Result<PathBuf, String> {
    let mut path = rest.split(['?', '#']).next().unwrap_or_default();
    if let Some(located) = path.strip_prefix("//") {
        let host;
        (host, path) = located.split_at(located.find('/').unwrap_or(located.len()));
        if !host.is_empty() && !host.eq_ignore_ascii_case("localhost") {
            return Err("a file URL names no other host; write file:///absolute/path".into());
        }
    }
    if !path.starts_with('/') {
        return Err("its path is not absolute; write file:///absolute/path".into());
    }
    let path = percent_decode_str(path).decode_utf8();
    let path = path.map_err(|_| "its path is not UTF-8")?;
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    Ok(PathBuf::from(&path[usize::from(has_drive)..]))
}

pub(super) fn is_https(uri: &Uri) -> bool {
    uri.scheme() == Some(&Scheme::HTTPS)
}

/// The host, without the brackets of an IPv6 address.
pub(super) fn bare_host(uri: &Uri) -> &str {
    uri.host().unwrap_or_default().trim_matches(['[', ']'])
}

/// Whether `uri` names this machine, which a proxy could not reach.
pub(super) fn is_loopback(uri: &Uri) -> bool {
    let host = bare_host(uri);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

// Tested here, where a wrong answer cannot turn into a connection.
#[cfg(test)]
mod tests {
    use super::{is_loopback, web_address};

    #[test]
    fn a_port_or_host_that_ureq_would_guess_at_is_refused() {
        for url in [
            "http://a:99999/",
            "http://a:x/",
            "http://a:-1",
            "http://a:a",
            "http://:80/",
            "http:80",
            "http://",
            "http:///a",
        ] {
            assert!(web_address(url).is_err(), "{url}");
        }
        for url in [
            "http://a",
            "http://a:/",
            "HTTPS://u:p@a:65535/",
            "http://u:p@a",
            "http://[::1]/",
        ] {
            assert!(web_address(url).is_ok(), "{url}");
        }
    }

    #[test]
    fn only_this_machine_is_loopback() {
        let loopback = |url| is_loopback(&web_address(url).unwrap());
        assert!(
            loopback("http://127.0.0.1:1")
                && loopback("http://[::1]")
                && loopback("http://LocalHost")
        );
        assert!(!loopback("http://192.0.2.1") && !loopback("http://localhost.invalid"));
    }
}
