//! Bodies are not decoded, whichever of ureq's features are on. CI runs these tests with and
//! without the feature `ureq-gzip`.

use coroutine_core::http::{Download, DownloadError, Request};

use crate::download::failure;
use crate::finish;
use crate::server::{redirect_or_echo, serve, serve_raw};

/// A thousand `a`s.
const GZIP: &[u8] = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x4b\x4c\x1c\x05\xa3\
    \x60\x14\x0c\x77\x00\x00\x03\xda\x38\x9a\xe8\x03\x00\x00";

fn serve_encoded(header: &str) -> String {
    let length = GZIP.len();
    let head = format!("HTTP/1.1 200 OK\r\n{header}\r\nContent-Length: {length}\r\n\r\n");
    serve_raw([head.as_bytes(), GZIP].concat())
}

/// Or else the two runs would test the same thing.
#[test]
fn ureq_itself_decompresses_only_with_the_feature() {
    let agent = ureq::Agent::config_builder()
        .proxy(None)
        .build()
        .new_agent();
    let answer = agent.get(serve_encoded("Content-Encoding: gzip")).call();
    let body = answer.unwrap().into_body().read_to_vec().unwrap();
    let decompresses = cfg!(feature = "ureq-gzip");
    assert_eq!(body, if decompresses { &[b'a'; 1000] } else { GZIP });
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
    assert_eq!(asked(request.clone()), "");
    assert_eq!(asked(request.header("Accept-Encoding", "br")), "br");
}

#[test]
fn an_encoded_body_keeps_its_bytes_headers_and_length() {
    for (name, value) in [
        ("Content-Encoding", "gzip"),
        ("Content-Encoding", "br"),
        ("Content-Type", "text/plain; charset=iso-8859-1"),
    ] {
        let mut download = Download::get(serve_encoded(&format!("{name}: {value}")));
        let response = finish(&mut download).unwrap();
        assert_eq!(response.bytes(), GZIP);
        assert_eq!(response.header(name), Some(value));
        let length = GZIP.len().to_string();
        assert_eq!(response.header("Content-Length"), Some(&*length));
        assert_eq!(download.total_bytes(), Some(GZIP.len() as u64));
    }
}

#[test]
fn the_limit_counts_the_bytes_as_sent() {
    let request = Request::get(serve_encoded("Content-Encoding: gzip"));
    let length = GZIP.len() as u64;
    let whole = finish(request.clone().max_bytes(length).send()).unwrap();
    assert_eq!(whole.bytes(), GZIP);
    let error = failure(request.max_bytes(length - 1));
    assert!(matches!(error, DownloadError::TooLarge { .. }), "{error}");
}
