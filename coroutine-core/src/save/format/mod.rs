//! The types that a save is written in.
//!
//! ```text
//! (version, header, [(run, state, [(name, packing, state), ..]), ..], [(name, packing, value), ..])
//! ```
//!
//! The inner list holds a run's clean-up instructions, which format 1 lacks. The last has the contents of
//! the inboxes and then the states of the scopes, which formats 1 and 2 lack.
//!
//! These are tuples so that no format, and no tool that sorts keys, can put a part before the one
//! that says how to read it. The fields and variants here, and those of `Wait`, `Handle` and the
//! combinators, are the format: changing them needs a new version.

mod due;
pub(super) mod v1;
pub(super) mod v2;
pub(super) mod v3;

/// The version of the format that [`Scheduler::save`](crate::Scheduler::save) writes.
pub const FORMAT_VERSION: u32 = 3;
