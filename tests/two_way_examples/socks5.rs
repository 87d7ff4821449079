//! Drives the handshake of `examples/socks5` over a socket, and from bytes in memory.

#[path = "../../examples/socks5/drive.rs"]
mod drive;
#[path = "../../examples/socks5/handshake.rs"]
mod handshake;
#[path = "../../examples/socks5/proxy.rs"]
mod proxy;

use std::io::{self, Read, Write};
use std::net::TcpStream;

use drive::drive;
use handshake::{Error, handshake};

const LOGIN: Option<(&str, &str)> = Some(("me", "sesame"));
const WITH_IPV4: &[u8] = &[5, 2, 1, 0, 5, 0, 0, 1, 10, 0, 0, 7, 1, 2];
const WITH_DOMAIN: &[u8] = &[5, 0, 5, 0, 0, 3, 4, b'a', b'.', b'i', b'o', 0, 80];

/// A stream whose reads stop at each position that has a bit in `cuts`.
struct Cut<'a> {
    bytes: &'a [u8],
    cuts: u32,
    sent: Vec<u8>,
}

impl Read for Cut<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.cuts.trailing_zeros() as usize + 1);
        let count = self.bytes.read(&mut buffer[..most])?;
        self.cuts >>= count;
        Ok(count)
    }
}

impl Write for Cut<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sent.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn run(bytes: &[u8], cuts: u32) -> (Result<(String, u16), Error>, Cut<'_>) {
    let mut stream = Cut {
        bytes,
        cuts,
        sent: Vec::new(),
    };
    (
        drive(handshake("a.io", 443, LOGIN), &mut stream).unwrap(),
        stream,
    )
}

#[test]
fn over_a_loopback_socket() {
    let mut stream = TcpStream::connect(proxy::start().unwrap()).unwrap();
    let bound = drive(handshake("a.io", 80, LOGIN), &mut stream).unwrap();
    assert_eq!(bound, Ok(("127.0.0.1".to_owned(), 1080)));
    assert_eq!(io::read_to_string(stream).unwrap(), "hello from a.io");

    let mut stream = TcpStream::connect(proxy::start().unwrap()).unwrap();
    let refused = drive(handshake("a.io", 80, Some(("me", "barley"))), &mut stream).unwrap();
    assert_eq!(refused, Err(Error::LoginRefused));
}

#[test]
fn from_bytes_that_are_cut_in_every_possible_way() {
    let login = &b"\x01\x02me\x06sesame"[..];
    for (reply, login, address, port) in [
        (WITH_IPV4, login, "10.0.0.7", 258),
        (WITH_DOMAIN, &[], "a.io", 80),
    ] {
        let bytes = [reply, b"next"].concat();
        let sent = [&[5, 2, 0, 2], login, b"\x05\x01\x00\x03\x04a.io\x01\xbb"].concat();
        for cuts in 0..1 << reply.len() {
            let (bound, stream) = run(&bytes, cuts);
            assert_eq!(bound, Ok((address.to_owned(), port)), "cut at {cuts:b}");
            assert_eq!((&stream.sent, stream.bytes), (&sent, &b"next"[..]));
        }
    }
}

#[test]
fn an_ipv6_address() {
    let reply = [&[5, 0, 5, 0, 0, 4][..], &[0; 15], &[1, 0, 9]].concat();
    for cut in 0..reply.len() {
        assert_eq!(run(&reply, 1 << cut).0, Ok(("::1".to_owned(), 9)));
    }
}

#[test]
fn a_reply_that_ends_early_is_an_error() {
    for reply in [WITH_IPV4, WITH_DOMAIN] {
        for length in 0..reply.len() {
            assert_eq!(run(&reply[..length], 0).0, Err(Error::Closed));
        }
    }
}

#[test]
fn each_wrong_byte_has_its_error() {
    for (reply, at, byte, error) in [
        (WITH_IPV4, 0, b'H', Error::Malformed("version")),
        (WITH_IPV4, 1, 1, Error::Malformed("way to log in")),
        (WITH_IPV4, 1, 0xff, Error::LoginNeeded),
        (WITH_IPV4, 2, 5, Error::Malformed("login version")),
        (WITH_IPV4, 3, 1, Error::LoginRefused),
        (WITH_IPV4, 4, 4, Error::Malformed("version")),
        (WITH_IPV4, 5, 5, Error::Failed(5)),
        (WITH_IPV4, 6, 1, Error::Malformed("reserved byte")),
        (WITH_IPV4, 7, 2, Error::Malformed("kind of address")),
        (WITH_DOMAIN, 6, 200, Error::Closed),
        (WITH_DOMAIN, 7, 0xff, Error::Malformed("host name")),
    ] {
        let mut reply = reply.to_vec();
        reply[at] = byte;
        assert_eq!(run(&reply, 0).0, Err(error));
    }
}

#[test]
fn a_host_that_does_not_fit_is_refused_before_anything_is_sent() {
    for host in [String::new(), "a".repeat(256)] {
        let mut stream = io::Cursor::new(Vec::new());
        assert_eq!(
            drive(handshake(&host, 80, None), &mut stream).unwrap(),
            Err(Error::Length("host"))
        );
        assert!(stream.get_ref().is_empty());
    }
}
