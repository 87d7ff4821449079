//! A hash of what trees mean, which is part of the save format.
//!
//! It is the same whatever format has carried them, and in whatever order a map has its entries. It is
//! there to notice damage, and is no defence against someone who means to change a save.

use super::bytes::{Input, Item, tag};
use super::{MAX_NESTING, Tree};

/// Leaves out the entry that an outermost map has under `own_key`, which is where the result is kept.
///
/// There is none if a tree is malformed, or nested too deeply.
pub(crate) fn checksum(trees: &[Tree], own_key: &str) -> Option<u64> {
    trees.iter().try_fold(0, |hash, tree| {
        let mut input = Input(&tree.bytes);
        let Item::Map(mut entries) = input.item().ok()? else {
            return Some(mix(hash, list(Input(&tree.bytes), 0)?));
        };
        let mut sum = 0_u64;
        while !entries.0.is_empty() {
            let is_own = { entries }.key() == Some(own_key.as_bytes());
            let entry = entry(&mut entries, 1)?;
            sum = sum.wrapping_add(if is_own { 0 } else { entry });
        }
        input.0.is_empty().then_some(mix(hash, sum))
    })
}

/// With either argument fixed it is one-to-one in the other, so a single changed word always shows.
#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .rotate_left(29)
}

/// Keeps values of different kinds apart, also where all else is zero.
#[inline(always)]
fn tagged(hash: u64, tag: u8, number: u64) -> u64 {
    mix(hash, number << 8 | u64::from(!tag))
}

#[inline(always)]
fn bytes(hash: u64, tag: u8, content: &[u8]) -> u64 {
    let hash = tagged(hash, tag, content.len() as u64);
    // The last word overlaps the others, which spares a loop over single bytes.
    if let Some(&last) = content.last_chunk() {
        let words = content.as_chunks().0.iter();
        let hash = words.fold(hash, |hash, &word| mix(hash, u64::from_le_bytes(word)));
        return mix(hash, u64::from_le_bytes(last).swap_bytes());
    }
    match (content.first_chunk(), content.last_chunk()) {
        (Some(&low), Some(&high)) => {
            let [low, high] = [low, high].map(|half| u64::from(u32::from_le_bytes(half)));
            mix(hash, high << 32 | low)
        }
        _ => mix(
            hash,
            (content.iter()).fold(0, |word, &byte| word << 8 | u64::from(byte)),
        ),
    }
}

#[inline(always)]
fn value(hash: u64, input: &mut Input<'_>, nesting: usize) -> Option<u64> {
    // Most of a save is of these kinds, and short.
    match input.0 {
        [small @ tag::SMALL..=u8::MAX, rest @ ..] => {
            input.0 = rest;
            Some(tagged(hash, tag::SMALL, (small - tag::SMALL).into()))
        }
        [tag @ tag::TEXT..=tag::MAP, length @ ..0x80, rest @ ..] => {
            let content;
            (content, input.0) = rest.split_at_checked(usize::from(*length))?;
            sized(hash, *tag, content, nesting)
        }
        [tag::F32, a, b, c, d, rest @ ..] => {
            input.0 = rest;
            Some(tagged(
                hash,
                tag::F32,
                u32::from_le_bytes([*a, *b, *c, *d]).into(),
            ))
        }
        _ => any(hash, input, nesting),
    }
}

#[inline(always)]
fn sized(hash: u64, tag: u8, content: &[u8], nesting: usize) -> Option<u64> {
    let inner = match tag {
        tag::TEXT | tag::BYTES => return Some(bytes(hash, tag, content)),
        _ if nesting >= MAX_NESTING => return None,
        tag::LIST => list(Input(content), nesting + 1)?,
        _ => map(Input(content), nesting + 1)?,
    };
    Some(mix(tagged(hash, tag, 0), inner))
}

#[inline(never)]
fn any(mut hash: u64, input: &mut Input<'_>, nesting: usize) -> Option<u64> {
    while let [tag::SOME, rest @ ..] = input.0 {
        (hash, input.0) = (tagged(hash, tag::SOME, 0), rest);
    }
    let wide = |tag, number: u128| {
        mix(
            mix(tagged(hash, tag, 0), number as u64),
            (number >> 64) as u64,
        )
    };
    Some(match input.item().ok()? {
        Item::Null | Item::Some => tagged(hash, tag::NULL, 0),
        Item::Bool(value) => tagged(hash, tag::TRUE, value.into()),
        Item::Natural(small @ ..0x80) => tagged(hash, tag::SMALL, small as u64),
        Item::Natural(number) => wide(tag::NATURAL, number),
        Item::Negative(number) => wide(tag::NEGATIVE, number.cast_unsigned()),
        Item::F32(number) => tagged(hash, tag::F32, number.to_bits().into()),
        Item::F64(number) => wide(tag::F64, number.to_bits().into()),
        Item::Text(content) => bytes(hash, tag::TEXT, content),
        Item::Bytes(content) => bytes(hash, tag::BYTES, content),
        Item::List(items) => sized(hash, tag::LIST, items.0, nesting)?,
        Item::Map(entries) => sized(hash, tag::MAP, entries.0, nesting)?,
    })
}

fn list(mut items: Input<'_>, nesting: usize) -> Option<u64> {
    let mut hash = 0;
    while !items.0.is_empty() {
        hash = value(hash, &mut items, nesting)?;
    }
    Some(hash)
}

fn map(mut entries: Input<'_>, nesting: usize) -> Option<u64> {
    let mut sum = 0_u64;
    while !entries.0.is_empty() {
        sum = sum.wrapping_add(entry(&mut entries, nesting)?);
    }
    Some(sum)
}

#[inline(always)]
fn entry(entries: &mut Input<'_>, nesting: usize) -> Option<u64> {
    let key = match entries.key() {
        Some(name) => bytes(0, tag::TEXT, name),
        None => any(0, entries, nesting)?,
    };
    // Without a last round, two entries could swap their values and keep their sum.
    let hash = value(key, entries, nesting)?;
    Some(mix(hash, hash >> 32))
}
