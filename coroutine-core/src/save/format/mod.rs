//! The types that a save is written in.
//!
//! ```text
//! (version, header, [(run, state, [(name, state), ..]), ..], [(name, value), ..])
//! ```
//!
//! Each part after the version is a tree. The inner list holds a run's clean-up instructions. The last has
//! the contents of the inboxes, and then the states of the scopes.
//!
//! The fields and variants here, and those of `Wait`, `Handle` and the combinators, are the format:
//! changing them needs a new version.

mod due;
mod slots;
mod v3;

pub(super) use self::slots::{Forgotten, MAX_FORGOTTEN, Vacancy};
pub(super) use self::v3::*;

/// The version of the format that [`Scheduler::save`](crate::Scheduler::save) writes.
pub const FORMAT_VERSION: u32 = 3;

/// The field of the header that the checksum does not cover.
pub(super) const CHECKSUM: &str = "checksum";
