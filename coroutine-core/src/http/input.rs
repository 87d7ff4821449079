//! Holds what has come from a server until it can be parsed.

use core::ops::Range;
use std::io::{self, Read};
use std::vec::Vec;
use std::{format, vec};

use super::DownloadError;

/// This also limits what is parsed in one piece: the head of a response, or a trailer.
const BUFFER_BYTES: usize = 64 << 10;

pub(super) struct Input<S> {
    stream: S,
    buffer: Vec<u8>,
    unread: Range<usize>,
}

impl<S: Read> Input<S> {
    pub(super) fn new(stream: S) -> Self {
        Self {
            stream,
            buffer: vec![0; BUFFER_BYTES],
            unread: 0..0,
        }
    }

    pub(super) fn unread(&self) -> &[u8] {
        &self.buffer[self.unread.clone()]
    }

    pub(super) fn consume(&mut self, count: usize) {
        self.unread.start += count;
    }

    /// Reads more, when what is unread is too short to parse. False if the server has closed.
    pub(super) fn fill(&mut self) -> io::Result<bool> {
        if self.unread.len() == BUFFER_BYTES {
            let reason = format!("its headers are longer than {BUFFER_BYTES} bytes");
            return Err(io::Error::other(DownloadError::Protocol(reason)));
        }
        self.buffer.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        let count = self.stream.read(&mut self.buffer[self.unread.end..])?;
        self.unread.end += count;
        Ok(count > 0)
    }
}
