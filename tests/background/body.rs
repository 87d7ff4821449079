//! Where a response begins and ends.

use std::io::Read;
use std::sync::mpsc::channel;

use coroutine_core::http::{Download, DownloadError, Request};

use crate::download::failure;
use crate::server::{Identity, listen, reply, send, serve, serve_raw, stall};
use crate::{eventually, finish};

const NO_LENGTH: &str = "HTTP/1.1 200 OK\r\n\r\n01234";
const CHUNKED: &str = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\n01234\r\n";

#[test]
fn a_tls_body_with_no_length_is_whole_only_with_the_closing_message() {
    let identity = Identity::new(&["127.0.0.1"]);
    let get = |url| Request::get(url).trust_only(&*identity.pem);
    let closed = identity.serve(|_, stream| {
        send(stream, NO_LENGTH);
        stream.conn.send_close_notify();
    });
    assert_eq!(finish(get(closed).send()).unwrap().text(), Ok("01234"));

    let not_chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: identity\r\n\r\n01234";
    for answer in [NO_LENGTH, CHUNKED, not_chunked, "HTTP/1.0 200 OK\r\n\r\n"] {
        let error = failure(get(identity.serve(move |_, stream| send(stream, answer))));
        assert!(matches!(error, DownloadError::Truncated), "{error}");
    }
}

#[test]
fn a_tls_body_is_whole_at_its_last_chunk() {
    let identity = Identity::new(&["127.0.0.1"]);
    for end in ["0\r\n\r\n", "0\r\nTrailer: 1\r\n\r\n", "0\r\n"] {
        let url = identity.serve(move |_, stream| send(stream, format!("{CHUNKED}{end}")));
        let response = finish(Request::get(url).trust_only(&*identity.pem).send());
        assert_eq!(response.unwrap().text(), Ok("01234"));
    }
}

#[test]
fn a_body_with_no_length_that_ends_in_a_reset_is_truncated() {
    let (release, released) = channel();
    // Closing a socket with most of the request unread resets the connection.
    let address = listen(move |mut stream| {
        stream.read_exact(&mut [0]).unwrap();
        send(&mut stream, NO_LENGTH);
        released.recv().unwrap();
    });
    let download = Download::get(format!("http://{address}"));
    eventually(|| download.received_bytes() == 5);
    release.send(()).unwrap();
    assert!(matches!(finish(download), Err(DownloadError::Truncated)));
}

#[test]
fn a_whole_response_does_not_wait_for_the_server_to_close() {
    for (answer, body) in [
        (format!("{CHUNKED}0\r\n\r\n"), "01234"),
        (reply(200, "", "01234") + "more", "01234"),
        (reply(200, "", ""), ""),
        ("HTTP/1.1 204 X\r\n\r\n".into(), ""),
    ] {
        let url = serve(move |_, stream| {
            send(stream, &answer);
            stall(stream);
        });
        assert_eq!(finish(Download::get(url)).unwrap().text(), Ok(body));
    }
}

#[test]
fn chunks_are_joined_wherever_the_reads_fall() {
    let chunks = "3\r\nabc\r\n".repeat(100_000);
    let url = serve_raw(format!("{CHUNKED}{chunks}0\r\n\r\n"));
    let expected = format!("01234{}", "abc".repeat(100_000));
    assert!(finish(Download::get(url)).unwrap().text() == Ok(&expected));
}

#[test]
fn interim_responses_are_skipped() {
    let interim = "HTTP/1.1 100 X\r\n\r\nHTTP/1.1 103 X\r\nLink: </a>\r\n\r\n";
    let url = serve_raw(format!("{interim}{NO_LENGTH}"));
    let response = finish(Download::get(url)).unwrap();
    assert_eq!((response.status(), response.text()), (200, Ok("01234")));
}

#[test]
fn a_huge_header_and_a_bad_chunk_are_errors() {
    let huge = format!("Huge: {}\r\n", "x".repeat(70_000));
    for answer in [reply(200, &huge, ""), format!("{CHUNKED}five\r\n")] {
        let error = failure(Request::get(serve_raw(answer)));
        assert!(matches!(error, DownloadError::Protocol(_)), "{error}");
    }
}

#[test]
fn headers_that_a_get_cannot_have_are_refused_before_connecting() {
    let (announce, connections) = channel();
    let address = listen(move |_| announce.send(()).unwrap());
    let request = Request::get(format!("http://{address}")).header("Host", &address);
    for (name, value) in [
        ("Host", &*address),
        ("Content-Length", "5"),
        ("Transfer-Encoding", "chunked"),
        ("Authorization", "clé"),
        ("Two Words", "1"),
        ("X-Player", "7\r\nCookie: 8"),
    ] {
        let error = failure(request.clone().header(name, value));
        assert!(matches!(error, DownloadError::BadRequest(_)), "{error}");
        assert!(error.to_string().contains(name), "{error}");
    }
    assert_eq!(connections.try_iter().count(), 0);
}
