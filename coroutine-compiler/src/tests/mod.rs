//! Tests that call the whole compiler, and helpers for those of each stage.

mod api;
mod fuzz;
mod prelude;
mod snapshots;
pub mod stages;
