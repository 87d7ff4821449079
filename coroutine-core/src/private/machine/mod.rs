//! Joins a generated enum to its transition, and steps it.

mod blank;
#[cfg(feature = "alloc")]
mod boxed;
mod child;
mod inferred;
mod layout;
mod named;
#[cfg(feature = "alloc")]
mod recursion;
mod states;
mod step;
mod stub;
mod wire;

#[cfg(feature = "alloc")]
pub use self::{boxed::*, recursion::*};
pub use self::{child::*, inferred::*, layout::*, named::*, states::*, step::*, stub::*, wire::*};
