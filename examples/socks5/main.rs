//! A protocol with no I/O of its own: a SOCKS5 handshake, driven over a loopback socket.

mod drive;
mod handshake;
mod proxy;

use std::io;
use std::net::TcpStream;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut stream = TcpStream::connect(proxy::start()?)?;
    let protocol = handshake::handshake("example.org", 80, Some(("guest", "sesame")));
    let (address, port) = drive::drive(protocol, &mut stream)??;
    println!("connected through {address}:{port}");
    println!("{}", io::read_to_string(stream)?);
    Ok(())
}
