//! Reads the list of hosts in `NO_PROXY`.
//!
//! ureq's own reading knows no spaces, subdomains, ports or networks.

use core::net::IpAddr;

use ipnet::IpNet;
use ureq::http::Uri;

use super::source::{bare_host, is_https};

/// Whether any entry of `list` covers `uri`.
pub(super) fn covers(list: &str, uri: &Uri) -> bool {
    let host = bare_host(uri).to_ascii_lowercase();
    let port = (uri.port_u16()).unwrap_or(if is_https(uri) { 443 } else { 80 });
    let list = list.to_ascii_lowercase();
    let entries = list.split([',', ' ', '\t']).map(split_port);
    entries
        .filter(|(_, only)| only.is_none_or(|only| only.parse() == Ok(port)))
        .any(|(pattern, _)| matches(pattern.trim_matches(['[', ']']), &host))
}

fn split_port(entry: &str) -> (&str, Option<&str>) {
    match entry.rsplit_once(':') {
        // Otherwise the colon is part of an IPv6 address.
        Some((host, port)) if host.ends_with(']') || !host.contains(':') => (host, Some(port)),
        _ => (entry, None),
    }
}

fn matches(pattern: &str, host: &str) -> bool {
    let address = host.parse::<IpAddr>();
    if let Ok(network) = (pattern.parse()).or(pattern.parse::<IpAddr>().map(IpNet::from)) {
        address.is_ok_and(|address| network.contains(&address))
    } else if pattern.starts_with(['*', '.']) {
        host.ends_with(pattern.trim_start_matches('*'))
    } else if pattern.ends_with(['*', '.']) {
        host.starts_with(pattern.trim_end_matches('*'))
    } else {
        let is_subdomain = |rest: &str| rest.ends_with('.') && address.is_err();
        let rest = host.strip_suffix(pattern).filter(|_| !pattern.is_empty());
        rest.is_some_and(|rest| rest.is_empty() || is_subdomain(rest))
    }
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
