//! What only the host has: the scheduler itself, remotes, the tracker and descriptions.

pub(super) mod catalog;
pub(super) mod description;
pub(super) mod rebuild;
#[cfg(feature = "std")]
pub(super) mod remote;
pub(super) mod scheduler;
pub(super) mod tracker;
