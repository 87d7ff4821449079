//! The lists and indices that the state is made of. None of them calls into a run.

pub(super) mod agendas;
pub(super) mod awake;
pub(super) mod callbacks;
pub(super) mod extras;
pub(super) mod group_calls;
pub(super) mod groups;
pub(super) mod inboxes;
pub(super) mod lineage;
pub(super) mod pass;
pub(super) mod queues;
pub(super) mod scopes;
pub(super) mod slot;
pub(super) mod timers;
#[cfg(feature = "tween")]
pub(super) mod tweens;
