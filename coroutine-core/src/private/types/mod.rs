//! Asks rustc what the macro cannot see. The answers are types.

#[macro_use]
mod probe;

mod checks;
mod destructors;
mod logic;
mod methods;
mod operand;
mod places;
mod report;

pub use self::{
    checks::*, destructors::*, logic::*, methods::*, operand::*, places::*, probe::*, report::*,
};
