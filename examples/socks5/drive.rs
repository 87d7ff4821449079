//! Runs a protocol over any blocking stream.

use std::io::{self, Read, Write};

use coroutine_core::prelude::*;

use super::handshake::Request;

pub fn drive<T>(
    mut protocol: impl for<'a> Answer<&'a [u8], Yield = Request, Output = T>,
    stream: &mut (impl Read + Write),
) -> io::Result<T> {
    let (mut step, mut buffer) = (protocol.step(&mut ()), [0; 256]);
    loop {
        let received = match step {
            Step::Done(output) => return Ok(output),
            Step::Yielded(Request::Send(bytes)) => stream.write_all(&bytes).map(|()| 0),
            Step::Yielded(Request::Receive(most)) => read(stream, &mut buffer[..most.min(256)]),
        };
        step = protocol.answer(&buffer[..received?], &mut ());
    }
}

fn read(stream: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match stream.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}
