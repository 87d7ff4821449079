//! Snapshots and saves of a whole scheduler.

mod cleanup;
mod damage;
mod edits;
#[cfg(feature = "tween")]
mod fair;
mod golden;
mod ids;
mod machines;
mod refusals;
mod resume;
mod rollback;
#[cfg(feature = "tween")]
mod save_game;
mod scene;
mod tickets;
mod time;
