//! Formats 1 and 2, which are only read. Nothing here may change.
//!
//! ```text
//! (version, header, [(run, state, [(name, packing, state), ..]), ..])
//! ```
//!
//! The inner list holds a run's clean-up instructions, which format 1 lacks. A plain state is written as
//! the format writes its type, so some formats can read one only with the registry at hand.

mod read;
mod reason;
mod v1;
mod v2;

use alloc::vec::Vec;

use serde::de::{Error, SeqAccess};

pub(super) use self::read::read;
pub(super) use self::reason::{Plain, read_plain};
use crate::private::encoding::older::Packing;
use crate::private::encoding::{Bytes, Tree};
use crate::scheduler::description::Label;

/// Takes the header and the runs as they are, to be read later.
pub(super) fn capture<'de, A: SeqAccess<'de>>(
    version: u32,
    is_text: bool,
    parts: &mut A,
) -> Result<[Tree; 2], A::Error> {
    type Run = (v2::Run, Bytes, Vec<(Label, Packing, Bytes)>);

    let missing = || A::Error::custom("a part of the save is missing");
    if version == 2 && !is_text {
        let header: v2::Header = parts.next_element()?.ok_or_else(missing)?;
        let runs: Vec<Run> = parts.next_element()?.ok_or_else(missing)?;
        let (header, runs) = (Tree::of(&header), Tree::of(&runs));
        return Ok([header.map_err(Error::custom)?, runs.map_err(Error::custom)?]);
    }
    let mut next = || parts.next_element_seed(Packing::Plain)?.ok_or_else(missing);
    Ok([next()?, next()?])
}
