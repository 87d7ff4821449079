//! The instructions that come with the scheduler.

pub(super) mod branch;
pub(super) mod combinators;
pub(super) mod custom;
pub(super) mod limit;
pub(super) mod many;
pub(super) mod reusable;
