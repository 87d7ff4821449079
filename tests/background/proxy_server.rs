//! Mock proxies. They forward nothing: after the handshake they play the server too, and answer
//! with the head of the request, under a line that tells what the handshake asked for.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr};

use crate::server::{Identity, listen, read_head, redirect_or_echo, send};

/// The `127.0.0.1:port` of a proxy that knows HTTP's `CONNECT` and SOCKS5.
pub fn proxy(name: &'static str) -> String {
    listen(move |mut stream| {
        let asked = handshake(&mut stream);
        answer(name, &asked, &mut stream);
    })
}

/// One that is itself reached by TLS.
pub fn tls_proxy(name: &'static str, identity: Identity) -> String {
    listen(move |socket| {
        let mut stream = identity.accept(socket);
        let asked = handshake(&mut stream);
        answer(name, &asked, &mut stream);
    })
}

/// One whose tunnel leads to a TLS server.
pub fn proxy_to_tls(name: &'static str, identity: Identity) -> String {
    listen(move |mut socket| {
        let asked = handshake(&mut socket);
        answer(name, &asked, &mut identity.accept(socket));
    })
}

fn answer(name: &str, asked: &str, stream: &mut (impl Read + Write)) {
    let head = read_head(stream);
    redirect_or_echo(&format!("{name}:{asked}\n{head}"), stream);
}

fn handshake(stream: &mut (impl Read + Write)) -> String {
    match take(stream) {
        [5] => socks5(stream),
        _ => connect(stream),
    }
}

fn connect(stream: &mut (impl Read + Write)) -> String {
    let head = read_head(stream);
    send(stream, "HTTP/1.1 200 OK\r\n\r\n");
    let login = (head.lines()).find_map(|line| line.strip_prefix("Proxy-Authorization: Basic "));
    let login = login.map(|login| format!("{login}@")).unwrap_or_default();
    format!("connect:{login}{}", head.split(' ').nth(1).unwrap())
}

fn socks5(stream: &mut (impl Read + Write)) -> String {
    const PASSWORD: u8 = 2;
    let mut login = String::new();
    if counted(stream).as_bytes().contains(&PASSWORD) {
        send(stream, [5, PASSWORD]);
        let [_version] = take(stream);
        login = format!("{}:{}@", counted(stream), counted(stream));
        send(stream, [1, 0]);
    } else {
        send(stream, [5, 0]);
    }
    let host = match take(stream) {
        [5, 1, 0, 1] => Ipv4Addr::from(take::<4>(stream)).to_string(),
        [5, 1, 0, 3] => counted(stream),
        // Spelt as in a URL, which has no dotted form.
        [5, 1, 0, 4] => {
            format!("[{}]", Ipv6Addr::from(take::<16>(stream))).replace("127.0.0.1", "7f00:1")
        }
        other => panic!("not a SOCKS5 request: {other:?}"),
    };
    let port = u16::from_be_bytes(take(stream));
    send(stream, [5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
    format!("socks5:{login}{host}:{port}")
}

fn take<const N: usize>(stream: &mut impl Read) -> [u8; N] {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

fn counted(stream: &mut impl Read) -> String {
    let [count] = take(stream);
    (0..count).map(|_| next_char(stream)).collect()
}

fn next_char(stream: &mut impl Read) -> char {
    let [byte] = take(stream);
    byte.into()
}
