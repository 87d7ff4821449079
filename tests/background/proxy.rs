//! The proxy variables. Each download runs in a process of its own, since they are global.
//!
//! `127.0.0.1` is never proxied, so the URLs here spell that same address as IPv6.

use std::env;
use std::process::Command;

use coroutine_core::http::Request;

use crate::finish;
use crate::proxy_server::{proxy, proxy_to_tls, tls_proxy};
use crate::server::{Identity, listen, redirect_or_echo, reply, send, serve, serve_raw, stall};

const MAPPED: &str = "[::ffff:7f00:1]";

/// A server that answers `direct`: its `host:port`.
fn server(host: &str) -> String {
    serve_raw(reply(200, "", "direct")).replace("http://127.0.0.1", host)
}

/// The first line of the body, or the error.
fn download(url: &str, variables: &[(&str, &str)]) -> String {
    let mut child = Command::new(env::current_exe().unwrap());
    for name in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"] {
        child.env_remove(name).env_remove(name.to_lowercase());
    }
    child.args(["--exact", "proxy::child", "--ignored", "--nocapture"]);
    let child = child.env("CHILD_URL", url).envs(variables.iter().copied());
    let report = String::from_utf8(child.output().unwrap().stderr).unwrap();
    report.lines().next().unwrap().to_owned()
}

#[test]
#[ignore = "the other tests run it, in a child process"]
fn child() {
    let Ok(url) = env::var("CHILD_URL") else {
        return;
    };
    let mut request = Request::get(url);
    if let Ok(pem) = env::var("CHILD_PEM") {
        request = request.trust_only(pem);
    }
    match finish(request.send()) {
        Ok(response) => eprintln!("{}", response.text().unwrap()),
        Err(error) => eprintln!("{error}"),
    }
}

#[test]
fn each_kind_of_proxy_is_used() {
    let (proxy, target) = (proxy("p"), server(MAPPED));
    for (start, asked) in [
        ("", "connect:"),
        ("http://", "connect:"),
        ("http://me:p%40ss@", "connect:bWU6cEBzcw==@"),
        ("socks://", "socks5:"),
        ("SOCKS5://", "socks5:"),
        ("socks5h://", "socks5:"),
        ("socks5h://me:p%40ss@", "socks5:me:p@ss@"),
    ] {
        let variables = [("ALL_PROXY", &*format!("{start}{proxy}"))];
        let outcome = download(&format!("http://{target}"), &variables);
        assert_eq!(outcome, format!("p:{asked}{target}"));
    }
}

#[test]
fn a_proxy_may_be_reached_by_tls() {
    let (identity, target) = (Identity::new(&["127.0.0.1"]), server(MAPPED));
    let proxy = format!("https://{}", tls_proxy("p", identity.clone()));
    let variables = [("HTTP_PROXY", &*proxy), ("CHILD_PEM", &identity.pem)];
    let outcome = download(&format!("http://{target}"), &variables);
    assert_eq!(outcome, format!("p:connect:{target}"));
}

#[test]
fn the_variable_nearest_to_the_scheme_wins() {
    let (identity, target) = (Identity::new(&["::ffff:127.0.0.1"]), server(MAPPED));
    let for_http = ["HTTP_PROXY", "http_proxy"];
    let for_https = ["HTTPS_PROXY", "https_proxy"];
    let for_all = ["ALL_PROXY", "all_proxy"];
    for (scheme, names) in [
        ("http", [for_http, for_all, for_https].concat()),
        ("https", [for_https, for_all, for_http].concat()),
    ] {
        let start = |&name| match scheme {
            "http" => format!("socks5h://{}", proxy(name)),
            _ => format!("socks5h://{}", proxy_to_tls(name, identity.clone())),
        };
        let mut values: Vec<_> = names.iter().map(start).collect();
        for (index, name) in names.iter().enumerate() {
            let proxies = (names.iter().copied()).zip(values.iter().map(String::as_str));
            let variables: Vec<_> = proxies.chain([("CHILD_PEM", &*identity.pem)]).collect();
            let outcome = download(&format!("{scheme}://{target}"), &variables);
            assert_eq!(outcome, format!("{name}:socks5:{target}"));
            values[index].clear();
        }
    }
}

#[test]
fn no_proxy_goes_round_any_proxy() {
    let url = format!("http://{}", server(MAPPED));
    assert_eq!(download(&url, &[]), "direct");
    let address = proxy("p");
    for scheme in ["http", "socks5", "unknown"] {
        let proxy = format!("{scheme}://{address}");
        for list in [("NO_PROXY", "*"), ("no_proxy", "localhost, ::ffff:0:0/96")] {
            assert_eq!(download(&url, &[("ALL_PROXY", &proxy), list]), "direct");
        }
    }
    let outcome = download(&url, &[("ALL_PROXY", &address), ("NO_PROXY", "localhost")]);
    assert!(outcome.starts_with("p:connect:"), "{outcome}");
}

#[test]
fn each_redirect_chooses_its_own_proxy() {
    let proxy = format!("socks5h://{}", proxy("p"));
    let variables = [("ALL_PROXY", &*proxy)];
    let (near, far) = (server("127.0.0.1"), server(MAPPED));

    let outward = format!("{}/302?to=http://{far}", serve(redirect_or_echo));
    assert_eq!(download(&outward, &variables), format!("p:socks5:{far}"));
    let inward = format!("http://{far}/302?to=http://{near}");
    assert_eq!(download(&inward, &variables), "direct");
}

#[test]
fn a_malformed_variable_is_an_error_that_hides_its_password() {
    let (url, proxy) = (format!("http://{}", server(MAPPED)), proxy("p"));
    for value in [
        format!("socks6://me:secret@{proxy}"),
        format!("socks5://me:secret word@{proxy}"),
        format!("socks5://me:secret@{proxy}000"),
    ] {
        let outcome = download(&url, &[("all_proxy", &value)]);
        let expected = "bad request: the variable all_proxy names no proxy";
        assert!(outcome.starts_with(expected), "{value}: {outcome}");
        assert!(!outcome.contains("secret"), "{outcome}");
    }
}

#[test]
fn a_proxy_that_refuses_is_not_gone_round() {
    let url = format!("http://{}", server(MAPPED));
    for (scheme, refusal, reason) in [
        ("socks5", &[5, 0xff][..], "no acceptable auth"),
        ("http", b"HTTP/1.1 407 X\r\n\r\n", "407"),
    ] {
        let proxy = listen(move |mut stream| {
            send(&mut stream, refusal);
            stall(&mut stream);
        });
        let outcome = download(&url, &[("ALL_PROXY", &format!("{scheme}://{proxy}"))]);
        assert!(outcome.starts_with("the download failed"), "{outcome}");
        assert!(outcome.contains(reason), "{outcome}");
    }
}
