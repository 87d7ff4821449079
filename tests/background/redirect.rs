//! Which redirects are followed, where to, and with which headers.

use std::net::TcpListener;
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use coroutine_core::http::{Download, DownloadError, Request};

use crate::download::failure;
use crate::server::{
    Identity, listen, read_head, redirect_or_echo, reply, send, serve, serve_raw, stall,
};
use crate::{PATIENCE, finish};

const STATUSES: [u16; 7] = [300, 301, 302, 303, 307, 308, 399];
const HEADERS: [&str; 4] = ["authorization", "cookie", "x-api-key", "x-session"];

fn server() -> String {
    serve(redirect_or_echo)
}

/// The head of the last request.
#[track_caller]
fn echo(request: Request) -> String {
    finish(request.send()).unwrap().text().unwrap().to_owned()
}

/// How many of [`HEADERS`] reach the last server.
#[track_caller]
fn secrets_sent(request: Request) -> usize {
    let request = (HEADERS.iter()).fold(request, |request, &name| request.header(name, "secret"));
    echo(request).matches(": secret\r\n").count()
}

#[test]
fn headers_are_kept_within_an_origin() {
    let home = server();
    let (shouted, schemeless) = (home.to_uppercase(), home.replace("http:", ""));
    for status in STATUSES {
        for to in ["end", "/end", "/302?to=/end", &home, &shouted, &schemeless] {
            let request = Request::get(format!("{home}/{status}?to={to}"));
            assert_eq!(secrets_sent(request), HEADERS.len(), "{status} {to}");
        }
    }
}

#[test]
fn headers_are_dropped_for_good_at_another_port() {
    let (home, away) = (server(), server());
    for status in STATUSES {
        for to in [
            away.clone(),
            away.replace("http:", ""),
            format!("{away}/302?to=/end"),
            format!("{away}/302?to={home}/end"),
            format!("/302?to={away}"),
        ] {
            let request = Request::get(format!("{home}/{status}?to={to}"));
            assert_eq!(secrets_sent(request), 0, "{status} {to}");
        }
    }
}

#[test]
fn headers_are_dropped_when_only_the_host_changes() {
    // Bound by name, so that the first address of the name is this server's.
    let listener = TcpListener::bind("localhost:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            redirect_or_echo(&read_head(&mut stream), &mut stream);
        }
    });
    let url = format!("http://{address}/302?to=//localhost:{}", address.port());
    assert_eq!(secrets_sent(Request::get(url)), 0);
}

#[test]
fn headers_are_dropped_when_only_the_scheme_changes() {
    let identity = Identity::new(&["127.0.0.1"]);
    let pem = identity.pem.clone();
    let mut is_tls = [false, true, true, true].into_iter();
    let address = listen(move |mut socket| {
        if is_tls.next().unwrap() {
            let mut stream = identity.accept(socket);
            redirect_or_echo(&read_head(&mut stream), &mut stream);
        } else {
            redirect_or_echo(&read_head(&mut socket), &mut socket);
        }
    });
    for (scheme, expected) in [("http", 0), ("https", HEADERS.len())] {
        let request = Request::get(format!("{scheme}://{address}/301?to=https://{address}"));
        assert_eq!(secrets_sent(request.trust_only(&*pem)), expected);
    }
}

#[test]
fn harmless_headers_follow_to_any_origin() {
    let (home, away) = (server(), server());
    for name in [
        "Range",
        "If-Range",
        "If-None-Match",
        "If-Modified-Since",
        "Accept",
        "Accept-Encoding",
        "Accept-Language",
        "Cache-Control",
        "User-Agent",
    ] {
        let request = Request::get(format!("{home}/302?to={away}/307?to={home}/end"));
        let head = echo(request.header(name, "one").header(name, "two"));
        let name = name.to_lowercase();
        assert!(
            head.contains(&format!("{name}: one\r\n{name}: two\r\n")),
            "{head}"
        );
    }
}

#[test]
fn a_download_is_resumed_at_a_mirror() {
    let mirror = serve(|head, stream| match head.contains("range: bytes=5-\r\n") {
        true => send(stream, reply(206, "", "56789")),
        false => send(stream, reply(200, "", "0123456789")),
    });
    let request = Request::get(format!("{}/302?to={mirror}", server()));
    let rest = finish(request.header("Range", "bytes=5-").send()).unwrap();
    assert_eq!((rest.status(), rest.text()), (206, Ok("56789")));
}

#[test]
fn credentials_in_a_url_stay_with_its_origin() {
    let (home, away) = (server(), server());
    let login = |url: &str, who| url.replace("//", &format!("//{who}@"));
    let authorization = |request| {
        let head = echo(request);
        let values = (head.lines()).filter_map(|line| line.strip_prefix("authorization: "));
        values.collect::<Vec<_>>().join(", ")
    };
    let start = login(&home, "me:p%40ss=");
    let (mine, yours) = ("Basic bWU6cEBzcz0=", "Basic eW91OmE9Yg==");
    for (to, expected) in [
        ("/end".to_owned(), mine),
        (home.clone(), mine),
        (away.clone(), ""),
        (away.replace("http:", ""), ""),
        (format!("{away}/302?to={home}"), ""),
        (login(&home, "you:a=b"), yours),
        (login(&away, "you:a=b"), yours),
        (format!("{}/302?to={home}", login(&away, "you:a=b")), ""),
    ] {
        let request = Request::get(format!("{start}/302?to={to}"));
        assert_eq!(authorization(request), expected, "{to}");
    }

    let request = Request::get(format!("{start}/302?to=/end"));
    assert_eq!(authorization(request.header("Authorization", "own")), "own");
    let two_lines = Request::get(login(&home, "a%0D%0Ab"));
    assert_eq!(authorization(two_lines), "Basic YQ0KYjo=");
}

#[test]
fn a_redirect_from_https_to_http_is_refused_before_connecting() {
    let (announce, connections) = channel();
    let plain = listen(move |_| announce.send(()).unwrap());
    let identity = Identity::new(&["127.0.0.1"]);
    let secure = identity.serve(redirect_or_echo);
    for start in [secure.clone(), format!("{}/302?to={secure}", server())] {
        for status in STATUSES {
            for scheme in ["http", "HTTP"] {
                let request = Request::get(format!("{start}/{status}?to={scheme}://{plain}"));
                let error = failure(request.trust_only(&*identity.pem));
                assert!(matches!(error, DownloadError::Protocol(_)), "{error}");
                assert!(error.to_string().contains("from https to http"), "{error}");
            }
        }
    }
    assert_eq!(connections.try_iter().count(), 0);
}

#[test]
fn a_location_is_resolved_as_a_browser_would() {
    for (location, target) in [
        (&b"d"[..], "/a/b/d"),
        (b"./d/", "/a/b/d/"),
        (b"..", "/a/"),
        (b"../../../d", "/d"),
        (b"?page=2", "/a/b/c?page=2"),
        (b"d?up=/../x#part", "/a/b/d?up=/../x"),
        (b"/d?ids[]=1|2&sum=%2F", "/d?ids[]=1|2&sum=%2F"),
        (b"/a level", "/a%20level"),
        (b"/caf\xc3\xa9/caf\xe9", "/caf%C3%A9/caf%E9"),
    ] {
        let url = serve(move |head, stream| {
            if head.starts_with("GET /a/b/c?first ") {
                let head = b"HTTP/1.1 303 X\r\nLocation: ";
                send(stream, [head, location, b"\r\n\r\n"].concat());
            } else {
                send(stream, reply(200, "", head));
            }
        });
        let response = finish(Download::get(format!("{url}/a/b/c?first"))).unwrap();
        let line = response.text().unwrap().lines().next().unwrap();
        assert_eq!(line, format!("GET {target} HTTP/1.1"));
        assert_eq!(response.url(), format!("{url}{target}"));
    }
}

#[test]
fn a_location_that_is_refused_is_named() {
    let home = server();
    let to = home.replace("http", "ftp");
    let error = failure(Request::get(format!("{home}/302?to={to}")));
    assert!(matches!(error, DownloadError::Protocol(_)), "{error}");
    assert!(error.to_string().contains(&to), "{error}");
}

#[test]
fn ten_redirects_are_followed_and_no_more() {
    let home = server();
    let chain = |length| Request::get(format!("{home}{}/end", "/302?to=".repeat(length)));
    assert!(echo(chain(10)).starts_with("GET /end "));
    assert!(matches!(failure(chain(11)), DownloadError::Protocol(_)));
}

#[test]
fn a_3xx_that_leads_nowhere_is_a_status() {
    let nowhere = STATUSES.map(|status| (status, "", "choose"));
    let not_modified = [(304, "", ""), (304, "Location: /\r\n", "")];
    for (status, headers, body) in nowhere.into_iter().chain(not_modified) {
        let error = failure(Request::get(serve_raw(reply(status, headers, body))));
        let DownloadError::Status(response) = error else {
            panic!("{status}: {error}");
        };
        assert_eq!((response.status(), response.text()), (status, Ok(body)));
    }
}

#[test]
fn the_body_of_a_redirect_is_not_waited_for_limited_or_reported() {
    let end = serve_raw(reply(200, "", "end"));
    for rest in [
        "\r\n",
        "Content-Length: 1000\r\n\r\nmoved",
        "Transfer-Encoding: chunked\r\n\r\n",
        "Content-Encoding: gzip\r\n\r\n",
    ] {
        let answer = format!("HTTP/1.1 302 X\r\nLocation: {end}\r\n{rest}");
        let request = Request::get(serve(move |_, stream| {
            send(stream, &answer);
            stall(stream);
        }));
        let mut download = request.stall_timeout(Duration::MAX).max_bytes(3).send();
        assert_eq!(finish(&mut download).unwrap().text(), Ok("end"));
        assert_eq!(download.status(), Some(200));
        assert_eq!(download.total_bytes(), Some(3));
        assert_eq!(download.received_bytes(), 3);
    }
}

#[test]
fn a_redirect_that_is_cut_short_after_its_head_is_followed() {
    let identity = Identity::new(&["127.0.0.1"]);
    let end = identity.serve(redirect_or_echo);
    for rest in ["\r\nmoved", "Content-Length: 10\r\n\r\nmoved"] {
        let answer = format!("HTTP/1.1 302 X\r\nLocation: {end}/end\r\n{rest}");
        let url = identity.serve(move |_, stream| send(stream, &answer));
        let head = echo(Request::get(url).trust_only(&*identity.pem));
        assert!(head.starts_with("GET /end "), "{head}");
    }
}

#[test]
fn cancelling_closes_the_connection_that_a_redirect_led_to() {
    let (announce, news) = channel();
    let away = serve(move |_, stream| {
        announce.send("stalling").unwrap();
        stall(stream);
        announce.send("closed").unwrap();
    });
    let request = Request::get(format!("{}/302?to={away}", server()));
    let download = request.stall_timeout(Duration::MAX).send();
    assert_eq!(news.recv_timeout(PATIENCE), Ok("stalling"));
    download.cancel();
    assert_eq!(news.recv_timeout(PATIENCE), Ok("closed"));
}
