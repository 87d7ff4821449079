//! A sequence is a tween whose track is a list of other tweens, its *steps*, on one timeline.

pub(crate) mod builder;
pub(crate) mod eased_time;
pub(crate) mod layout;
#[cfg(feature = "serde")]
pub(crate) mod save;
pub(crate) mod schedule;
pub(crate) mod step_list;
pub(crate) mod steps;
