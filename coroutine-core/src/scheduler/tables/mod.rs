//! The lists and indices that the state is made of. None of them calls into a run.
//!
//! Each type of `BTreeMap` takes long to compile. So there are few, and a function that uses one is generic
//! or `#[inline]`, which leaves it to be compiled by the programs that call it.

pub(super) mod awake;
pub(super) mod callbacks;
pub(super) mod extras;
pub(super) mod group_calls;
pub(super) mod groups;
pub(super) mod inboxes;
pub(super) mod mail;
pub(super) mod marks;
pub(super) mod nesting;
pub(super) mod pass;
pub(super) mod queues;
pub(super) mod scopes;
pub(super) mod slot;
pub(super) mod timers;
#[cfg(feature = "tween")]
pub(super) mod tweens;
pub(super) mod wait_sets;
