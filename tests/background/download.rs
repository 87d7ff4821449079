use std::io::Write;
use std::process::Command;
use std::sync::mpsc::channel;
use std::time::Duration;
use std::{env, thread};

use coroutine_core::background::WorkerPool;
use coroutine_core::http::{Download, DownloadError, Request};
use coroutine_core::{Instruction, Step};

use crate::server::{listen, reply, send, serve, serve_raw, stall};
use crate::{PATIENCE, eventually, finish};

const HALF_OF_TEN: &str = "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\n01234";
const CHUNKED: &str = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

#[track_caller]
pub fn failure(request: Request) -> DownloadError {
    finish(request.send()).unwrap_err()
}

#[test]
fn a_response_has_status_headers_bytes_and_text() {
    let url = serve_raw(reply(200, "ETag: v1\r\n", "\u{feff}héllo"));
    let response = finish(Download::get(url)).unwrap();
    assert_eq!(response.status(), 200);
    assert_eq!(response.header("ETAG"), Some("v1"));
    assert_eq!(response.header("Age"), None);
    assert_eq!(response.bytes(), "\u{feff}héllo".as_bytes());
    assert_eq!(response.text(), Ok("héllo"));
}

#[test]
fn a_large_binary_body_is_kept_whole_and_is_not_text() {
    let body: Vec<u8> = (0..1_000_000_u32).map(|i| (i % 251) as u8).collect();
    let url = serve_raw([b"HTTP/1.0 200 OK\r\n\r\n", &body[..]].concat());
    let response = finish(Download::get(url)).unwrap();
    assert!(response.text().is_err());
    assert_eq!(response.into_bytes(), body);
}

#[test]
fn request_headers_reach_the_server_and_bad_ones_are_refused() {
    let url = serve(|head, stream| send(stream, reply(200, "", head)));
    let echo = finish(Request::get(&url).header("x-player", "7").send()).unwrap();
    assert!(echo.text().unwrap().contains("x-player: 7\r\n"));

    let error = failure(Request::get(url).header("x-player", "7\n8"));
    assert!(matches!(error, DownloadError::BadRequest(_)), "{error}");
}

#[test]
fn frames_go_on_and_see_progress_while_the_body_arrives() {
    let (release, released) = channel();
    let mut download = Download::get(serve(move |_, stream| {
        send(stream, HALF_OF_TEN);
        released.recv().unwrap();
        send(stream, "56789");
    }));
    eventually(|| download.received_bytes() == 5);
    assert!(matches!(download.step(&mut ()), Step::Yielded(_)));
    assert_eq!(download.status(), Some(200));
    assert_eq!(download.total_bytes(), Some(10));
    assert_eq!(download.progress(), 0.5);

    release.send(()).unwrap();
    eventually(|| download.is_done());
    assert_eq!(download.progress(), 1.0);
    assert_eq!(download.take().unwrap().unwrap().text(), Ok("0123456789"));
}

#[test]
fn a_404_is_an_error_that_keeps_the_response() {
    let url = serve_raw(reply(404, "", "no such level"));
    let error = failure(Request::get(format!("{url}/9")));
    assert_eq!(error.to_string(), format!("status 404 from {url}/9"));
    let DownloadError::Status(response) = error else {
        panic!("{error}");
    };
    assert_eq!(response.text(), Ok("no such level"));
}

#[test]
fn a_redirect_is_followed() {
    let url = serve(|head, stream| match head.starts_with("GET /new ") {
        true => send(stream, reply(200, "", "moved here")),
        false => send(stream, reply(302, "Location: /new\r\n", "")),
    });
    let response = finish(Download::get(format!("{url}/old"))).unwrap();
    assert_eq!(response.text(), Ok("moved here"));
    assert_eq!(response.url(), format!("{url}/new"));
}

#[test]
fn a_redirect_loop_and_a_server_that_is_not_http_are_errors() {
    let circle = reply(302, "Location: /again\r\n", "");
    for answer in [circle.as_str(), "220 mail service ready\r\n\r\n"] {
        let error = failure(Request::get(serve_raw(answer)));
        assert!(matches!(error, DownloadError::Protocol(_)), "{error}");
    }
}

#[test]
fn a_truncated_response_is_an_error() {
    let half_a_chunk = format!("{CHUNKED}a\r\n01234");
    let no_last_chunk = format!("{CHUNKED}5\r\n01234\r\n");
    let half_a_size = format!("{no_last_chunk}1");
    for answer in [
        HALF_OF_TEN,
        &half_a_chunk,
        &no_last_chunk,
        &half_a_size,
        "HTTP/1.1 2",
        "",
    ] {
        let error = failure(Request::get(serve_raw(answer)));
        let truncated = matches!(error, DownloadError::Truncated);
        assert!(truncated, "{answer:?}: {error}");
    }
}

#[test]
fn a_stall_before_or_within_the_body_times_out() {
    for sent in ["", HALF_OF_TEN] {
        for limit in [Request::timeout, Request::stall_timeout] {
            let url = serve(move |_, stream| {
                send(stream, sent);
                stall(stream);
            });
            let patient = Request::get(url).stall_timeout(Duration::MAX);
            let error = failure(limit(patient, Duration::from_millis(100)));
            assert!(matches!(error, DownloadError::TimedOut), "{error}");
        }
    }
}

#[test]
fn a_body_that_trickles_for_ever_times_out() {
    let url = serve(|_, stream| {
        send(stream, CHUNKED);
        while stream.write_all(b"1\r\nx\r\n").is_ok() {
            thread::sleep(Duration::from_millis(5));
        }
    });
    let error = failure(Request::get(url).timeout(Duration::from_millis(100)));
    assert!(matches!(error, DownloadError::TimedOut), "{error}");
}

#[test]
fn the_size_limit_is_exact_whether_or_not_the_length_is_announced() {
    let chunked = format!("{CHUNKED}5\r\n01234\r\n0\r\n\r\n");
    for answer in [reply(200, "", "01234"), chunked] {
        let request = Request::get(serve_raw(answer));
        let whole = finish(request.clone().max_bytes(5).send()).unwrap();
        assert_eq!(whole.text(), Ok("01234"));
        let error = failure(request.max_bytes(4));
        assert!(matches!(error, DownloadError::TooLarge { max_bytes: 4 }));
    }
}

#[test]
fn a_huge_announced_length_reserves_no_memory() {
    let url = serve_raw("HTTP/1.1 200 OK\r\nContent-Length: 9000000000000000000\r\n\r\nx");
    let error = failure(Request::get(&url));
    assert!(matches!(error, DownloadError::TooLarge { .. }), "{error}");
    let error = failure(Request::get(url).max_bytes(u64::MAX));
    assert!(matches!(error, DownloadError::Truncated), "{error}");
}

#[test]
fn dropping_a_stalled_download_closes_its_connection_and_frees_its_thread() {
    let pool = WorkerPool::new(1);
    for sent in ["", HALF_OF_TEN] {
        let (announce, news) = channel();
        let url = serve(move |_, stream| {
            send(stream, sent);
            announce.send("stalling").unwrap();
            stall(stream);
            announce.send("closed").unwrap();
        });
        let request = Request::get(url).stall_timeout(Duration::MAX);
        let download = request.pool(&pool).send();
        assert_eq!(news.recv_timeout(PATIENCE), Ok("stalling"));
        drop(download);
        assert_eq!(news.recv_timeout(PATIENCE), Ok("closed"));
    }
    let next = Request::get(serve_raw(reply(200, "", "next"))).pool(&pool);
    assert_eq!(finish(next.send()).unwrap().text(), Ok("next"));
}

#[test]
fn a_cancelled_download_says_so() {
    let download = Download::get(serve(|_, stream| stall(stream)));
    download.monitor().cancel();
    assert!(matches!(finish(download), Err(DownloadError::Cancelled)));
}

/// Runs another test in a process of its own, since the environment is global.
#[test]
fn a_proxy_in_the_environment_is_not_used_for_this_machine() {
    let (announce, connections) = channel();
    let proxy = listen(move |_| announce.send(()).unwrap());
    let child = Command::new(env::current_exe().unwrap())
        .args(["--exact", "download::a_redirect_is_followed"])
        .env("ALL_PROXY", format!("http://{proxy}"))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&child.stdout);
    assert!(report.contains("1 passed"), "{report}");
    assert_eq!(connections.try_iter().count(), 0);
}
