//! Chooses the proxy for a URL, from the environment.
//!
//! ureq's own choice would send private traffic to the proxy: this machine's, and that of a
//! subdomain or network in `NO_PROXY`. It would also connect directly if a variable is malformed.

use core::net::IpAddr;
use std::string::{String, ToString};
use std::{env, format};

use ipnet::IpNet;
use ureq::Proxy;
use url::Url;

use super::DownloadError;

const LOOPBACK: &str = "localhost,127.0.0.0/8,::1";

pub(super) fn for_url(url: &Url) -> Result<Option<Proxy>, DownloadError> {
    // The other scheme's proxy is the last resort, so that only `NO_PROXY` goes round a proxy.
    let names = match url.scheme() {
        "https" => ["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY"],
        _ => ["HTTP_PROXY", "ALL_PROXY", "HTTPS_PROXY"],
    };
    let (_, exempt) = variable("NO_PROXY").unwrap_or_default();
    let chosen = names.into_iter().find_map(variable);
    let Some((name, value)) = chosen.filter(|_| !covers(LOOPBACK, url) && !covers(&exempt, url))
    else {
        return Ok(None);
    };
    // ureq would take a port such as 99999 for the default one.
    let is_sound = |proxy: &Proxy| Url::parse(&proxy.uri().to_string()).is_ok();
    let proxy = Proxy::new(&value).ok().filter(is_sound);
    // The value is not shown, since it may hold a password.
    proxy.map(Some).ok_or_else(|| {
        DownloadError::BadRequest(format!(
            "the variable {name} names no proxy; write scheme://host:port, \
             with http, https, socks4, socks4a, socks5 or socks5h"
        ))
    })
}

/// Whether any entry of a list such as `NO_PROXY` covers `url`.
fn covers(list: &str, url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let address = host.parse::<IpAddr>();
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let list = list.to_ascii_lowercase();
    let mut entries = list.split([',', ' ']).filter(|entry| !entry.is_empty());
    entries.any(|entry| {
        // The end of an IPv6 address can look like a port.
        let is_address = entry.parse::<IpAddr>().is_ok();
        let entry = (entry.strip_suffix(&port).filter(|_| !is_address)).unwrap_or(entry);
        let entry = entry.trim_matches(['[', ']']);
        match (entry.parse()).or(entry.parse::<IpAddr>().map(IpNet::from)) {
            Ok(network) => address.as_ref().is_ok_and(|ip| network.contains(ip)),
            _ if entry.starts_with(['*', '.']) => host.ends_with(entry.trim_start_matches('*')),
            _ if entry.ends_with(['*', '.']) => host.starts_with(entry.trim_end_matches('*')),
            _ => host == entry || address.is_err() && host.ends_with(&format!(".{entry}")),
        }
    })
}

/// The name and value of a variable that is not blank, in upper case or else in lower.
fn variable(name: &str) -> Option<(String, String)> {
    let spellings = [name.to_string(), name.to_ascii_lowercase()];
    spellings.into_iter().find_map(|name| {
        let value = env::var_os(&name)?.to_string_lossy().trim().to_string();
        (!value.is_empty()).then_some((name, value))
    })
}

// Tested here, since a download from this machine never asks.
#[cfg(test)]
mod tests {
    use super::covers;

    #[test]
    fn an_entry_covers_its_own_hosts_and_no_others() {
        for (list, covered, other) in [
            ("A.localhost", "http://a.LOCALHOST", "http://localhost"),
            ("a.localhost", "http://b.a.localhost", "http://ba.localhost"),
            (".localhost", "http://a.localhost", "http://localhost"),
            ("*.localhost", "http://a.localhost", "http://localhost"),
            ("127.0.0.*", "http://127.0.0.9", "http://127.0.1.9"),
            ("127.0.0.", "http://127.0.0.9", "http://127.0.1.9"),
            ("127.0.0.1", "http://127.0.0.1:1", "http://127.0.0.11"),
            ("127.0.0.0/24", "http://127.0.0.9", "http://127.0.1.9"),
            ("0:0::1", "http://[::1]", "http://127.0.0.1"),
            ("::1/128", "http://[::1]", "http://localhost"),
            ("[::1]", "http://[::1]:1", "http://localhost"),
            ("[::1]:1", "http://[::1]:1", "http://[::1]:2"),
            ("localhost:443", "https://localhost", "http://localhost"),
            ("*:80", "http://localhost", "http://localhost:1"),
            (",1, localhost ,", "http://localhost", "http://127.0.0.1"),
            ("::1,,", "http://[::1]", "http://localhost."),
        ] {
            assert!(covers(list, &covered.parse().unwrap()), "{list} {covered}");
            assert!(!covers(list, &other.parse().unwrap()), "{list} {other}");
        }
    }
}
