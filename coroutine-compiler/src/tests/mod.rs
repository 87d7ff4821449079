//! Tests that call the compiler directly.

mod fuzz;
mod snapshots;
