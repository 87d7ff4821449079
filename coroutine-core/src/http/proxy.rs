//! Chooses the proxy for a URL, from the environment.
//!
//! ureq's own choice ignores the URL's scheme, and skips a variable that it cannot read.

use std::string::{String, ToString};
use std::{env, format};

use ureq::Proxy;
use ureq::http::Uri;

use super::source::{is_https, is_loopback, web_address};
use super::{DownloadError, no_proxy};

pub(super) fn for_uri(uri: &Uri) -> Result<Option<Proxy>, DownloadError> {
    let is_exempt = |(_, list): (_, String)| no_proxy::covers(&list, uri);
    if is_loopback(uri) || variable("NO_PROXY").is_some_and(is_exempt) {
        return Ok(None);
    }
    // The other scheme's proxy is the last resort, so that only `NO_PROXY` goes round a proxy.
    let names = if is_https(uri) {
        ["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY"]
    } else {
        ["HTTP_PROXY", "ALL_PROXY", "HTTPS_PROXY"]
    };
    let Some((name, value)) = names.into_iter().find_map(variable) else {
        return Ok(None);
    };
    // The value is not shown, since it may hold a password.
    parse(&value).map(Some).ok_or_else(|| {
        DownloadError::BadRequest(format!(
            "the variable {name} names no proxy; write scheme://host:port, \
             with http, https, socks4, socks4a, socks5 or socks5h"
        ))
    })
}

fn parse(value: &str) -> Option<Proxy> {
    let proxy = Proxy::new(value).ok()?;
    web_address(&proxy.uri().to_string()).ok().and(Some(proxy))
}

/// The name and value of a variable that is not blank, in upper case or else in lower.
fn variable(name: &str) -> Option<(String, String)> {
    let spellings = [name.to_string(), name.to_ascii_lowercase()];
    spellings.into_iter().find_map(|name| {
        let value = env::var_os(&name)?.to_string_lossy().trim().to_string();
        (!value.is_empty()).then_some((name, value))
    })
}

// Tested here, where a wrong answer cannot turn into a connection.
#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_port_or_host_that_ureq_would_guess_at_is_refused() {
        for value in [
            "socks5://",
            "socks5://:1",
            "localhost:99999",
            "http://localhost:x",
        ] {
            assert!(parse(value).is_none(), "{value}");
        }
        assert_eq!(parse("socks5://localhost").unwrap().port(), 1080);
    }
}
