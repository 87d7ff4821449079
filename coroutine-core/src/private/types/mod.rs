//! Asks rustc what the macro cannot see. The answers are types.

mod checks;
mod logic;
mod operand;
mod probe;

pub use self::{checks::*, logic::*, operand::*, probe::*};
