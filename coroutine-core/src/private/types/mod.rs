//! Asks rustc what the macro cannot see. The answers are types.

#[macro_use]
mod probe;

mod calls;
mod checks;
mod destructors;
mod logic;
mod older;
mod operand;
mod places;
pub mod refusals;
mod temporaries;

pub use self::{
    calls::*, checks::*, destructors::*, logic::*, older::*, operand::*, places::*, probe::*,
    temporaries::*,
};
