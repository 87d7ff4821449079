//! A tween is a clock around a track. The clock adds delay, loops and callbacks, and moves any track
//! through time, on the scheduler or in a sequence.

pub(crate) mod builder;
pub(crate) mod callbacks;
mod claims;
mod commands;
mod drive;
mod fast_path;
pub(crate) mod plan;
mod playback;
mod remainder;
pub(crate) mod run;
#[cfg(feature = "serde")]
mod save;
pub(crate) mod timeline;
