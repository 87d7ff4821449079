//! A body is the file's bytes or an error, whichever of ureq's features are on. CI runs these tests
//! with and without the feature `ureq-charset`.

use coroutine_core::http::{Download, DownloadError, Request};

use crate::download::failure;
use crate::finish;
use crate::server::{redirect_or_echo, serve, serve_raw};

const FILE: &[u8] = &[b'a'; 1000];
/// [`FILE`], compressed.
const GZIP: &[u8] = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x4b\x4c\x1c\x05\xa3\
    \x60\x14\x0c\x77\x00\x00\x03\xda\x38\x9a\xe8\x03\x00\x00";

fn get(status: u16, header: &str, body: &[u8]) -> Request {
    let length = body.len();
    let head = format!("HTTP/1.1 {status} X\r\n{header}\r\nContent-Length: {length}\r\n\r\n");
    Request::get(serve_raw([head.as_bytes(), body].concat()))
}

#[test]
fn only_the_caller_asks_for_compression() {
    let request = Request::get(serve(redirect_or_echo));
    let asked = |request: Request| {
        let echo = finish(request.send()).unwrap();
        let lines = echo.text().unwrap().lines();
        let values = lines.filter_map(|line| line.strip_prefix("accept-encoding: "));
        values.collect::<String>()
    };
    assert_eq!(asked(request.clone()), "identity");
    assert_eq!(asked(request.header("Accept-Encoding", "gzip")), "gzip");
}

#[test]
fn gzip_is_undone_even_if_it_was_not_asked_for() {
    let mut download = get(200, "Content-Encoding: gzip", GZIP).send();
    let response = finish(&mut download).unwrap();
    assert!(response.bytes() == FILE);
    assert_eq!(response.header("Content-Encoding"), None);
    assert_eq!(response.header("Content-Length"), None);
    assert_eq!(download.total_bytes(), None);
}

#[test]
fn a_file_that_is_itself_gzip_keeps_its_bytes() {
    for header in [
        "Content-Type: application/gzip",
        "Content-Encoding: Identity",
        "Content-Encoding:",
    ] {
        assert_eq!(finish(get(200, header, GZIP).send()).unwrap().bytes(), GZIP);
    }
}

#[test]
fn the_limit_counts_the_decoded_bytes() {
    let request = get(200, "Content-Encoding: gzip", GZIP);
    let whole = finish(request.clone().max_bytes(1000).send()).unwrap();
    assert!(whole.bytes() == FILE);
    let error = failure(request.max_bytes(999));
    assert!(matches!(error, DownloadError::TooLarge { .. }), "{error}");
}

#[test]
fn gzip_that_is_cut_or_spoilt_is_an_error() {
    for length in 0..GZIP.len() {
        let error = failure(get(200, "Content-Encoding: gzip", &GZIP[..length]));
        assert!(matches!(error, DownloadError::Truncated), "{error}");
    }
    for (status, body) in [(200, FILE), (206, &GZIP[5..])] {
        let error = failure(get(status, "Content-Encoding: gzip", body));
        assert!(matches!(error, DownloadError::Protocol(_)), "{error}");
    }
}

#[test]
fn any_other_coding_is_an_error_that_names_it() {
    for (name, coding) in [
        ("Content-Encoding", "br"),
        ("Content-Encoding", "deflate"),
        ("Content-Encoding", "x-gzip"),
        ("Content-Encoding", "gzip, gzip"),
        ("Content-Encoding: identity\r\nContent-Encoding", "gzip"),
        ("Transfer-Encoding", "gzip"),
    ] {
        let error = failure(get(200, &format!("{name}: {coding}"), GZIP));
        assert!(matches!(error, DownloadError::Protocol(_)), "{error}");
        assert!(error.to_string().contains(coding), "{error}");
    }
    for (version, coding) in [("1.1", "gzip, chunked"), ("1.0", "chunked")] {
        let head = format!("HTTP/{version} 200 OK\r\nTransfer-Encoding: {coding}\r\n\r\n");
        let error = failure(Request::get(serve_raw(head + "1\r\nx\r\n0\r\n\r\n")));
        assert!(error.to_string().contains(coding), "{error}");
    }
}

#[test]
fn a_coding_does_not_hide_a_status() {
    for (status, coding, body) in [
        (304, "gzip", &[][..]),
        (404, "gzip", GZIP),
        (404, "br", FILE),
    ] {
        let error = failure(get(status, &format!("Content-Encoding: {coding}"), body));
        let is_status = matches!(&error, DownloadError::Status(it) if it.status() == status);
        assert!(is_status, "{error}");
    }
}

#[test]
fn text_keeps_its_bytes_or_is_an_error_if_ureq_converts_it() {
    let converts = cfg!(feature = "ureq-charset");
    for (charset, text, is_refused) in [
        ("utf-8", &b"caf\xc3\xa9"[..], false),
        ("iso-8859-1", b"cafe", false),
        ("iso-8859-1", b"caf\xe9", converts),
        ("utf-16le", b"c\0a\0f\0e\0", converts),
    ] {
        let head =
            format!("HTTP/1.1 200 OK\r\nContent-Type: text/plain; charset={charset}\r\n\r\n");
        match finish(Download::get(serve_raw([head.as_bytes(), text].concat()))) {
            Ok(response) => assert_eq!((response.bytes(), is_refused), (text, false)),
            Err(error) => assert!(is_refused && error.to_string().contains(charset), "{error}"),
        }
    }
}
