//! The state, and how runs are started, stepped, paused and ended.

pub(super) mod body;
pub(super) mod control;
#[cfg(feature = "tween")]
pub(super) mod dense;
pub(super) mod history;
pub(super) mod lifecycle;
pub(super) mod notify;
pub(super) mod orphans;
pub(super) mod outputs;
pub(super) mod pass;
pub(super) mod plugin;
pub(super) mod queues;
pub(super) mod scopes;
pub(super) mod selection;
pub(super) mod signals;
pub(super) mod slots;
pub(super) mod start;
pub(super) mod state;
pub(super) mod transients;
#[cfg(feature = "tween")]
mod tweens;
pub(super) mod waits;
