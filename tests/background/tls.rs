use std::time::Duration;

use coroutine_core::http::{DownloadError, Request};

use crate::download::failure;
use crate::finish;
use crate::server::{Identity, listen, reply, send, stall};

/// A server whose self-signed certificate is for `name`: its URL, and the certificate as PEM.
/// It closes each connection without TLS's closing message.
fn serve_tls(name: &str, answer: String) -> (String, String) {
    let identity = Identity::new(&[name]);
    let url = identity.serve(move |_, stream| send(stream, &answer));
    (url, identity.pem)
}

#[test]
fn https_works_with_a_trusted_certificate() {
    let (url, pem) = serve_tls("127.0.0.1", reply(200, "", "secret"));
    let response = finish(Request::get(url).trust_only(pem).send()).unwrap();
    assert_eq!(response.text(), Ok("secret"));
}

#[test]
fn an_unknown_issuer_and_a_wrong_name_are_refused() {
    let (url, _) = serve_tls("127.0.0.1", reply(200, "", "secret"));
    let (misnamed_url, pem) = serve_tls("other.invalid", reply(200, "", "secret"));
    for (request, reason) in [
        (Request::get(url), "UnknownIssuer"),
        (Request::get(misnamed_url).trust_only(pem), "not valid for"),
    ] {
        let error = failure(request);
        assert!(matches!(error, DownloadError::Tls(_)), "{error}");
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn a_body_cut_short_under_tls_is_an_error() {
    let answer = "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\n01234";
    let (url, pem) = serve_tls("127.0.0.1", answer.into());
    let error = failure(Request::get(url).trust_only(pem));
    assert!(matches!(error, DownloadError::Truncated), "{error}");
}

#[test]
fn a_stalled_handshake_times_out() {
    let address = listen(|mut stream| stall(&mut stream));
    let request = Request::get(format!("https://{address}"));
    let error = failure(request.stall_timeout(Duration::from_millis(100)));
    assert!(matches!(error, DownloadError::TimedOut), "{error}");
}

#[test]
fn text_without_a_certificate_cannot_be_trusted() {
    let (url, _) = serve_tls("127.0.0.1", reply(200, "", "secret"));
    let error = failure(Request::get(url).trust_only("hello"));
    let expected = "bad request: `trust_only` was given no PEM certificate";
    assert_eq!(error.to_string(), expected);
}
