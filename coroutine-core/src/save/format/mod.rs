//! The types that a save is written in.
//!
//! ```text
//! (version, header, [(run, state, [(name, packing, state), ..]), ..])
//! ```
//!
//! The last list holds a run's clean-up instructions. Format 1 has none.
//!
//! These are tuples so that no format, and no tool that sorts keys, can put a part before the one
//! that says how to read it. The fields and variants here, and those of `Wait`, `Handle` and the
//! combinators, are the format: changing them needs a new version.

mod due;
pub(super) mod v1;
pub(super) mod v2;

/// The version of the format that [`Scheduler::save`](crate::Scheduler::save) writes.
pub const FORMAT_VERSION: u32 = 2;
