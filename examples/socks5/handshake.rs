//! The client's side of a SOCKS5 handshake (RFC 1928 and RFC 1929), with no I/O of its own.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

use coroutine_core::prelude::*;

const VERSION: u8 = 5;
const LOGIN_VERSION: u8 = 1;
const NO_LOGIN: u8 = 0;
const PASSWORD: u8 = 2;
const NO_METHOD: u8 = 0xff;
const CONNECT: u8 = 1;
const IPV4: u8 = 1;
const DOMAIN: u8 = 3;
const IPV6: u8 = 4;

/// What the handshake needs from its driver.
#[derive(Debug)]
pub enum Request {
    /// Send all of this, and answer with no bytes.
    Send(Vec<u8>),
    /// Answer with at most so many bytes, or with none if the stream has ended. What follows the
    /// handshake is so left in the stream.
    Receive(usize),
}

#[derive(Debug, PartialEq)]
pub enum Error {
    /// This part of the request is empty, or longer than 255 bytes.
    Length(&'static str),
    Closed,
    /// The proxy sent nonsense for this.
    Malformed(&'static str),
    LoginNeeded,
    LoginRefused,
    /// The proxy could not connect, for the reason with this code.
    Failed(u8),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length(part) => write!(f, "the {part} must have 1 to 255 bytes"),
            Self::Closed => write!(f, "the proxy closed the connection"),
            Self::Malformed(part) => write!(f, "the proxy sent an invalid {part}"),
            Self::LoginNeeded => write!(f, "the proxy accepts none of the offered ways to log in"),
            Self::LoginRefused => write!(f, "the proxy refused the user name or password"),
            Self::Failed(code) => write!(f, "the proxy could not connect, with code {code}"),
        }
    }
}

impl std::error::Error for Error {}

/// Asks the proxy to connect to a host. Returns the address that the proxy has bound for that.
#[co::coroutine(yields = Request, answers = &[u8])]
pub fn handshake<'a>(
    host: &'a str,
    port: u16,
    login: Option<(&'a str, &'a str)>,
) -> Result<(String, u16), Error> {
    let target = [
        &[VERSION, CONNECT, 0, DOMAIN],
        &*counted(host, "host")?,
        &port.to_be_bytes(),
    ]
    .concat();
    let (greeting, login) = match login {
        Some((user, password)) => {
            let login = [
                vec![LOGIN_VERSION],
                counted(user, "user name")?,
                counted(password, "password")?,
            ];
            (vec![VERSION, 2, NO_LOGIN, PASSWORD], Some(login.concat()))
        }
        None => (vec![VERSION, 1, NO_LOGIN], None),
    };

    yield_!(Request::Send(greeting));
    yield_from!(expect(VERSION, "version"))?;
    match (yield_from!(byte())?, login) {
        (NO_LOGIN, _) => {}
        (PASSWORD, Some(login)) => {
            yield_!(Request::Send(login));
            yield_from!(expect(LOGIN_VERSION, "login version"))?;
            if yield_from!(byte())? != 0 {
                return Err(Error::LoginRefused);
            }
        }
        (NO_METHOD, _) => return Err(Error::LoginNeeded),
        _ => return Err(Error::Malformed("way to log in")),
    }

    yield_!(Request::Send(target));
    yield_from!(expect(VERSION, "version"))?;
    if let code @ 1.. = yield_from!(byte())? {
        return Err(Error::Failed(code));
    }
    yield_from!(expect(0, "reserved byte"))?;
    let address = match yield_from!(byte())? {
        IPV4 => Ipv4Addr::from(yield_from!(fill([0; 4]))?).to_string(),
        IPV6 => Ipv6Addr::from(yield_from!(fill([0; 16]))?).to_string(),
        DOMAIN => {
            let length = usize::from(yield_from!(byte())?);
            String::from_utf8(yield_from!(fill(vec![0; length]))?)
                .map_err(|_| Error::Malformed("host name"))?
        }
        _ => return Err(Error::Malformed("kind of address")),
    };
    Ok((address, u16::from_be_bytes(yield_from!(fill([0; 2]))?)))
}

/// The text after its length.
fn counted(text: &str, part: &'static str) -> Result<Vec<u8>, Error> {
    match u8::try_from(text.len()) {
        Ok(length @ 1..) => Ok([&[length], text.as_bytes()].concat()),
        _ => Err(Error::Length(part)),
    }
}

/// The only place that knows that bytes arrive in pieces.
#[co::coroutine(yields = Request, answers = &[u8])]
fn fill<B: AsMut<[u8]>>(mut buffer: B) -> Result<B, Error> {
    let (length, mut filled) = (buffer.as_mut().len(), 0);
    while filled < length {
        let piece = yield_!(Request::Receive(length - filled));
        if piece.is_empty() {
            return Err(Error::Closed);
        }
        buffer.as_mut()[filled..][..piece.len()].copy_from_slice(piece);
        filled += piece.len();
    }
    Ok(buffer)
}

#[co::coroutine(yields = Request, answers = &[u8])]
fn byte() -> Result<u8, Error> {
    Ok(yield_from!(fill([0]))?[0])
}

#[co::coroutine(yields = Request, answers = &[u8])]
fn expect(wanted: u8, part: &'static str) -> Result<(), Error> {
    match yield_from!(byte())? == wanted {
        true => Ok(()),
        false => Err(Error::Malformed(part)),
    }
}
