//! What the attribute accepts, and that it behaves as plain Rust.

mod answers;
mod borrows;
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
mod lints;
mod loops_over_locals;
mod macros;
mod moves;
mod named;
mod outputs;
mod reborrows;
#[cfg(feature = "serde")]
mod saving;
mod slots;
mod support;
mod temporaries;
mod ways_round;
