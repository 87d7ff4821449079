//! The tween itself: a clock that moves any track through time, on the scheduler or in a sequence.

pub(crate) mod builder;
pub(crate) mod callbacks;
mod drive;
mod glide;
pub(crate) mod layers;
pub(crate) mod orders;
pub(crate) mod plan;
mod playback;
pub(crate) mod run;
#[cfg(feature = "serde")]
mod save;
pub(crate) mod search;
pub(crate) mod timeline;
