//! A hash of what trees mean, which is part of the save format.
//!
//! It is the same whatever format has carried them, and in whatever order a map has its entries. It is
//! there to notice damage, and is no defence against someone who means to change a save.

use super::bytes::{Input, Item, tag};
use super::{Error, MAX_NESTING, Tree};

/// Leaves out the entry that the outermost map has under `own_key`, which is where the result is kept.
///
/// It also finds any tree that is malformed, or nested too deeply.
pub(crate) fn checksum(trees: &[Tree], own_key: &str) -> Result<u64, Error> {
    trees.iter().try_fold(0, |hash, tree| {
        let mut input = Input(&tree.bytes);
        let hash = value(hash, &mut input, 0, Some(own_key.as_bytes()))?;
        input
            .0
            .is_empty()
            .then_some(hash)
            .ok_or_else(Error::damaged)
    })
}

/// With either argument fixed it is one-to-one in the other, so a single changed word always shows.
#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ product >> 29).wrapping_add(0x2545_f491_4f6c_dd1d)
}

#[inline(always)]
fn scalar(hash: u64, tag: u8, word: u64) -> u64 {
    mix(mix(hash, tag.into()), word)
}

#[inline(always)]
fn bytes(hash: u64, tag: u8, content: &[u8]) -> u64 {
    let hash = mix(hash, (content.len() as u64) << 8 | u64::from(tag));
    let (words, rest) = content.as_chunks();
    let hash = (words.iter()).fold(hash, |hash, word| mix(hash, u64::from_le_bytes(*word)));
    // The ends overlap, which spares a loop over single bytes.
    let last = match (rest.first_chunk(), rest.last_chunk(), rest) {
        (Some(&low), Some(&high), _) => {
            u64::from(u32::from_le_bytes(low)) << 32 | u64::from(u32::from_le_bytes(high))
        }
        (.., []) => return hash,
        _ => u32::from_le_bytes([rest[0], rest[rest.len() / 2], rest[rest.len() - 1], 0]).into(),
    };
    mix(hash, last)
}

#[inline(always)]
fn value(
    mut hash: u64,
    input: &mut Input<'_>,
    nesting: usize,
    left_out: Option<&[u8]>,
) -> Result<u64, Error> {
    loop {
        return Ok(match input.item()? {
            Item::Some => {
                hash = mix(hash, tag::SOME.into());
                continue;
            }
            Item::Null => mix(hash, tag::NULL.into()),
            Item::Bool(value) => scalar(hash, tag::TRUE, value.into()),
            Item::Natural(number) => mix(
                scalar(hash, tag::NATURAL, number as u64),
                (number >> 64) as u64,
            ),
            Item::Negative(number) => bytes(hash, tag::NEGATIVE, &number.to_le_bytes()),
            Item::F32(number) => scalar(hash, tag::F32, number.to_bits().into()),
            Item::F64(number) => scalar(hash, tag::F64, number.to_bits()),
            Item::Text(content) => bytes(hash, tag::TEXT, content),
            Item::Bytes(content) => bytes(hash, tag::BYTES, content),
            Item::List(_) | Item::Map(_) if nesting >= MAX_NESTING => return Err(Error::too_deep()),
            Item::List(items) => scalar(hash, tag::LIST, list(items, nesting + 1)?),
            Item::Map(entries) => scalar(hash, tag::MAP, map(entries, nesting + 1, left_out)?),
        });
    }
}

fn list(mut items: Input<'_>, nesting: usize) -> Result<u64, Error> {
    let mut hash = 0;
    while !items.0.is_empty() {
        hash = value(hash, &mut items, nesting, None)?;
    }
    Ok(hash)
}

fn map(mut entries: Input<'_>, nesting: usize, left_out: Option<&[u8]>) -> Result<u64, Error> {
    let mut sum = 0_u64;
    while !entries.0.is_empty() {
        let name = entries.key();
        let key = match name {
            Some(name) => bytes(0, tag::TEXT, name),
            None => value(0, &mut entries, nesting, None)?,
        };
        let entry = value(key, &mut entries, nesting, None)?;
        if left_out.is_none() || name != left_out {
            sum = sum.wrapping_add(mix(entry, 0));
        }
    }
    Ok(sum)
}
