//! Tweens on one timeline.

pub(crate) mod builder;
pub(crate) mod layout;
pub(crate) mod lineup;
#[cfg(feature = "serde")]
pub(crate) mod save;
pub(crate) mod step_list;
pub(crate) mod steps;
pub(crate) mod warp;
