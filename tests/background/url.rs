//! How a URL is read, sent and shown.

use coroutine_core::http::{Download, DownloadError, Request};

use crate::download::failure;
use crate::finish;
use crate::server::{redirect_or_echo, reply, serve, serve_raw};

#[test]
fn a_url_is_encoded_once() {
    let server = serve(redirect_or_echo);
    for (written, sent) in [
        ("/a level/café.png", "/a%20level/caf%C3%A9.png"),
        ("/?name=Zoë B&map=森", "/?name=Zo%C3%AB%20B&map=%E6%A3%AE"),
        ("/a%20b%2Fc d?sum=1+1", "/a%20b%2Fc%20d?sum=1+1"),
        ("/<\"a\">?`[1]|{2}^", "/%3C%22a%22%3E?`[1]|{2}^"),
        ("/icon@2x.png#top", "/icon@2x.png"),
        ("/a\r\nCookie: 1", "/aCookie:%201"),
    ] {
        let response = finish(Download::get(format!("{server}{written}"))).unwrap();
        let line = response.text().unwrap().lines().next().unwrap();
        assert_eq!(line, format!("GET {sent} HTTP/1.1"));
        assert_eq!(response.url(), format!("{server}{sent}"));
    }
}

#[test]
fn a_bad_url_fails_in_parsing_with_the_reason() {
    let server = serve_raw(reply(200, "", "reached"));
    for (url, reason) in [
        (String::new(), "must begin with"),
        ("levels/1.json".into(), "must begin with"),
        (server.replace("http://", ""), "must begin with"),
        (server.replace("http", "ftp"), "must begin with"),
        (format!("{server}000"), "invalid port"),
        (format!("{server}x"), "invalid port"),
        ("http://".into(), "empty host"),
    ] {
        let error = failure(Request::get(&url));
        assert!(matches!(error, DownloadError::BadUrl(_)), "{url}: {error}");
        assert!(error.to_string().contains(reason), "{url}: {error}");
    }
}

#[test]
fn a_response_names_its_url_without_credentials() {
    let server = serve(redirect_or_echo);
    let login = server.replace("//", "//ann:sesame@");
    for url in [
        format!("{login}/end"),
        format!("{login}/302?to=/end"),
        format!("{server}/302?to={login}/end"),
    ] {
        let response = finish(Download::get(url)).unwrap();
        assert_eq!(response.url(), format!("{server}/end"));
    }
}

#[test]
fn no_error_or_debug_text_shows_a_password() {
    let host = serve_raw(reply(404, "", "")).replace("http://", "");
    for url in [
        format!("http://ann:sesame@{host}/level"),
        format!("http://ann:open@sesame@{host}"),
        format!("http://sesame@{host}"),
        format!("http://ann:sesame@{host}000"),
        format!("http://ann:sesame/sesame@{host}"),
        format!("http://ann:sesame#sesame@{host}"),
        format!("ftp://ann:sesame@{host}"),
        format!("ann:sesame@{host}"),
    ] {
        let redirect = serve_raw(reply(302, &format!("Location: {url}\r\n"), ""));
        for request in [Request::get(&url), Request::get(redirect)] {
            let mut download = request.clone().send();
            let error = finish(&mut download).unwrap_err();
            let shown = format!("{request:?} {download:?} {error:?} {error}");
            assert!(
                shown.contains(&host) && !shown.contains("sesame"),
                "{shown}"
            );
        }
    }
}
