//! The layout of a tree, which is part of the save format: a tag, and what that calls for.
//!
//! The model is JSON's. A unit is null, a struct is a map by field names, a newtype is what it wraps, and
//! a variant is its name or a map from that to its content. Numbers and lengths are LEB128, and floats
//! little-endian. Text, bytes, lists and maps begin with their length in bytes, so passing over them is
//! one jump.

use alloc::vec::Vec;

use super::Error;

pub(crate) mod tag {
    pub const NULL: u8 = 0;
    /// Stands only before `NULL` or itself. Any other value in an option is `Some` without it.
    pub const SOME: u8 = 1;
    pub const FALSE: u8 = 2;
    pub const TRUE: u8 = 3;
    pub const NATURAL: u8 = 4;
    /// The number is `-1 - n`.
    pub const NEGATIVE: u8 = 5;
    pub const F32: u8 = 6;
    pub const F64: u8 = 7;
    pub const TEXT: u8 = 8;
    pub const BYTES: u8 = 9;
    pub const LIST: u8 = 10;
    /// Keys and values in turn.
    pub const MAP: u8 = 11;
    /// The same, for a type that keeps its entries in an order, which no tool must change.
    pub const ORDERED: u8 = 12;
    /// This and the tags above it are the numbers from 0 to 127.
    pub const SMALL: u8 = 128;
}

/// Bytes that are being written.
#[derive(Default)]
pub(crate) struct Output(pub Vec<u8>);

impl Output {
    #[inline]
    fn number(&mut self, mut number: u128) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    #[inline]
    pub fn natural(&mut self, number: u128) {
        if number < 0x80 {
            self.0.push(tag::SMALL | number as u8);
        } else {
            self.0.push(tag::NATURAL);
            self.number(number);
        }
    }

    #[inline]
    pub fn integer(&mut self, number: i128) {
        if number < 0 {
            self.0.push(tag::NEGATIVE);
            self.number((!number).cast_unsigned());
        } else {
            self.natural(number.cast_unsigned());
        }
    }

    #[inline]
    pub fn fixed(&mut self, tag: u8, content: &[u8]) {
        self.0.push(tag);
        self.0.extend_from_slice(content);
    }

    #[inline(always)]
    pub fn sized(&mut self, tag: u8, content: &[u8]) {
        match u8::try_from(content.len()) {
            Ok(short @ ..0x80) => self.0.extend_from_slice(&[tag, short]),
            _ => {
                self.0.push(tag);
                self.number(content.len() as u128);
            }
        }
        self.0.extend_from_slice(content);
    }

    /// Begins a value whose length is not known yet, and returns where its content starts.
    #[inline]
    pub fn open(&mut self, tag: u8) -> usize {
        self.0.extend_from_slice(&[tag, 0]);
        self.0.len()
    }

    #[inline]
    pub fn close(&mut self, start: usize) {
        let end = self.0.len();
        let length = end - start;
        self.0[start - 1] = length as u8;
        if length >= 0x80 {
            self.widen(start, end);
        }
    }

    /// Makes room for a length of more than one byte.
    #[inline(never)]
    fn widen(&mut self, start: usize, end: usize) {
        self.0[start - 1] |= 0x80;
        self.number((end - start) as u128 >> 7);
        let (added, mut rest) = (self.0.len() - end, [0; 10]);
        rest[..added].copy_from_slice(&self.0[end..]);
        self.0.copy_within(start..end, start + added);
        self.0[start..start + added].copy_from_slice(&rest[..added]);
    }

    #[inline]
    pub fn boolean(&mut self, value: bool) {
        self.0.push(if value { tag::TRUE } else { tag::FALSE });
    }

    /// Makes the value that was written from `start` on the content of a `Some`.
    #[inline]
    pub fn wrap_in_some(&mut self, start: usize) {
        if matches!(self.0.get(start), Some(&(tag::NULL | tag::SOME))) {
            self.0.insert(start, tag::SOME);
        }
    }
}

/// Bytes that are yet to be read.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a>(pub &'a [u8]);

/// One value, with its content unread.
pub(crate) enum Item<'a> {
    Null,
    /// Its content follows.
    Some,
    Bool(bool),
    Natural(u128),
    Negative(i128),
    F32(f32),
    F64(f64),
    Text(&'a [u8]),
    Bytes(&'a [u8]),
    List(Input<'a>),
    Map(Input<'a>),
}

pub(crate) fn text(bytes: &[u8]) -> Result<&str, Error> {
    str::from_utf8(bytes).map_err(|_| Error::damaged())
}

impl<'a> Input<'a> {
    #[inline]
    fn fixed<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (content, rest) = self.0.split_first_chunk().ok_or_else(Error::damaged)?;
        self.0 = rest;
        Ok(*content)
    }

    #[inline]
    fn number(&mut self) -> Result<u128, Error> {
        // Nearly all fit in one register.
        let mut short = 0;
        for (at, &byte) in self.0.iter().take(9).enumerate() {
            short |= u64::from(byte & 0x7f) << (7 * at);
            if byte < 0x80 {
                self.0 = &self.0[at + 1..];
                return Ok(short.into());
            }
        }
        self.long_number()
    }

    #[cold]
    fn long_number(&mut self) -> Result<u128, Error> {
        let mut number = 0;
        for shift in (0..u128::BITS).step_by(7) {
            let [byte] = self.fixed()?;
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Error::damaged())
    }

    #[inline]
    fn sized(&mut self) -> Result<&'a [u8], Error> {
        let length = match self.0 {
            [short @ ..0x80, rest @ ..] => {
                self.0 = rest;
                usize::from(*short)
            }
            _ => usize::try_from(self.number()?).unwrap_or(usize::MAX),
        };
        self.0.split_off(..length).ok_or_else(Error::damaged)
    }

    #[inline(always)]
    pub fn item(&mut self) -> Result<Item<'a>, Error> {
        let [tag] = self.fixed()?;
        Ok(match tag {
            tag::SMALL.. => Item::Natural((tag - tag::SMALL).into()),
            tag::NULL => Item::Null,
            tag::SOME => Item::Some,
            tag::FALSE | tag::TRUE => Item::Bool(tag == tag::TRUE),
            tag::NATURAL => Item::Natural(self.number()?),
            tag::NEGATIVE => {
                Item::Negative(!i128::try_from(self.number()?).map_err(|_| Error::damaged())?)
            }
            tag::F32 => Item::F32(f32::from_le_bytes(self.fixed()?)),
            tag::F64 => Item::F64(f64::from_le_bytes(self.fixed()?)),
            tag::TEXT => Item::Text(self.sized()?),
            tag::BYTES => Item::Bytes(self.sized()?),
            tag::LIST => Item::List(Input(self.sized()?)),
            tag::MAP | tag::ORDERED => Item::Map(Input(self.sized()?)),
            _ => return Err(Error::damaged()),
        })
    }

    /// Takes the next value if it is short text. Keys are, and this spares them the other cases of [`Self::item`].
    #[inline]
    pub fn key(&mut self) -> Option<&'a [u8]> {
        let [tag::TEXT, length @ ..0x80, rest @ ..] = self.0 else {
            return None;
        };
        let (key, rest) = rest.split_at_checked(usize::from(*length))?;
        self.0 = rest;
        Some(key)
    }

    /// Passes over one value, and returns its bytes.
    #[inline(always)]
    pub fn value(&mut self) -> Result<Self, Error> {
        let length = match *self.0 {
            [tag::SMALL..=u8::MAX, ..] => 1,
            [tag::TEXT..=tag::MAP, short @ ..0x80, ..] => 2 + usize::from(short),
            _ => self.measure()?,
        };
        let value = self.0.split_off(..length);
        value.map(Self).ok_or_else(Error::damaged)
    }

    /// Whether there are values, and none has a null or an empty text, list or map in it.
    pub fn is_filled(mut self) -> bool {
        while let Ok(item) = self.item() {
            match item {
                Item::Null | Item::Text([]) | Item::Bytes([]) => break,
                Item::List(content) | Item::Map(content) if !content.is_filled() => break,
                _ if self.0.is_empty() => return true,
                _ => {}
            }
        }
        false
    }

    #[inline(never)]
    fn measure(mut self) -> Result<usize, Error> {
        let all = self.0.len();
        while let Item::Some = self.item()? {}
        Ok(all - self.0.len())
    }
}
