//! The tween itself: a clock that moves any track through time, on the scheduler or in a sequence.

pub(crate) mod builder;
pub(crate) mod callbacks;
mod claims;
mod drive;
mod fast_path;
mod orders;
pub(crate) mod plan;
mod playback;
pub(crate) mod run;
#[cfg(feature = "serde")]
mod save;
mod spare;
pub(crate) mod timeline;
