//! A stand-in for a proxy, on the loopback interface. It connects nowhere.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;

/// Serves one client, which must log in, and then greets it in the name of the host that it asked for.
pub fn start() -> io::Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = listener.local_addr()?;
    thread::spawn(move || serve(listener.accept()?.0));
    Ok(address)
}

fn serve(mut client: TcpStream) -> io::Result<()> {
    counted(&mut client, 1)?;
    client.write_all(&[5, 2])?;
    let (_user, password) = (counted(&mut client, 1)?, counted(&mut client, 0)?);
    if password != b"sesame" {
        return client.write_all(&[1, 1]);
    }
    client.write_all(&[1, 0])?;
    let host = counted(&mut client, 4)?;
    client.read_exact(&mut [0; 2])?;
    client.write_all(
        &[
            &[5, 0, 0, 1, 127, 0, 0, 1, 4, 56][..],
            b"hello from ",
            &host,
        ]
        .concat(),
    )
}

/// Skips some bytes, and reads a length and that many more.
fn counted(client: &mut TcpStream, skipped: usize) -> io::Result<Vec<u8>> {
    let mut head = vec![0; skipped + 1];
    client.read_exact(&mut head)?;
    let mut bytes = vec![0; head[skipped].into()];
    client.read_exact(&mut bytes).map(|()| bytes)
}
