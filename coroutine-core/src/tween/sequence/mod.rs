//! Tweens on one timeline.

pub(crate) mod builder;
pub(crate) mod eased;
mod layout;
#[cfg(feature = "serde")]
mod save;
pub(crate) mod step_list;
pub(crate) mod steps;
