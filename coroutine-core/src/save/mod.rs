//! Snapshots of a whole scheduler for rollback, and saves of one for files.
//!
//! A scheduler erases the types of its coroutines, so both need a [`Registry`] of them.
//! [`Scheduler::snapshot`](crate::Scheduler::snapshot) copies by `Clone`. With the feature `serde`,
//! `Scheduler::save` writes to any serde format.

#[cfg(feature = "serde")]
mod check;
mod error;
mod expect;
#[cfg(feature = "serde")]
mod format;
#[cfg(feature = "serde")]
mod ids;
#[cfg(all(feature = "serde", feature = "std"))]
mod lock;
#[cfg(feature = "serde")]
mod older;
#[cfg(feature = "serde")]
mod read;
mod registry;
mod snapshot;
#[cfg(feature = "serde")]
mod state;
#[cfg(feature = "serde")]
mod value;
#[cfg(feature = "serde")]
mod write;

#[cfg(feature = "serde")]
pub use error::LoadError;
pub use error::SaveError;
#[cfg(feature = "serde")]
pub use format::FORMAT_VERSION;
#[cfg(feature = "serde")]
pub use read::{Loaded, SaveSource};
pub use registry::{Constructor, Registry};
pub use snapshot::Snapshot;
#[cfg(feature = "serde")]
pub use value::Save;
