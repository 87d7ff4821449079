//! Snapshots and saves of a whole scheduler.

mod carriers;
mod cleanup;
mod damage;
mod edits;
mod expectations;
#[cfg(feature = "tween")]
mod fair;
#[path = "../random_programs/oracle/formats.rs"]
mod formats;
mod golden;
mod ids;
mod loops;
mod machines;
mod nesting;
mod older;
mod patches;
mod places;
mod refusals;
mod restarts;
mod resume;
mod rollback;
#[cfg(feature = "tween")]
mod save_game;
mod scene;
mod scopes;
mod sharing;
mod signals;
mod tasks;
mod tickets;
mod time;
mod transients;
mod values;
