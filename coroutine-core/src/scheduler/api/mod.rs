//! What coroutines and the host call, through a `Frame`.

pub(super) mod builder;
pub(super) mod callbacks;
pub(super) mod control;
pub(super) mod frame;
pub mod plugin;
pub(super) mod signals;
pub(super) mod task;
