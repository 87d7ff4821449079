//! What the attribute accepts, and that it behaves as plain Rust.

mod answers;
mod blocks;
mod borrows;
mod closures;
mod contexts;
mod control_flow;
mod differences;
mod drops;
mod evaluation_order;
mod exactness;
mod found_by_fuzzing;
mod functions;
mod generators;
mod hygiene;
mod inference;
mod inspection;
mod lending;
mod lints;
mod loops_over_locals;
mod macros;
mod maps;
mod moves;
mod named;
mod outputs;
mod pieces;
mod reborrows;
#[cfg(feature = "serde")]
mod resuming;
#[cfg(feature = "serde")]
mod saved_borrows;
#[cfg(feature = "serde")]
mod saving;
mod slots;
mod support;
mod temporaries;
mod ways_round;
