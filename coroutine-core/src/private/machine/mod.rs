//! Joins a generated enum to its transition, and steps it.

mod abandoned;
mod answers;
#[cfg(feature = "alloc")]
mod boxed;
mod child;
mod fallible;
mod inferred;
mod layout;
mod named;
#[cfg(feature = "alloc")]
mod recursion;
mod reports;
mod scopes;
mod sharing;
mod states;
mod step;
mod stub;
mod wire;

pub use self::{
    abandoned::*, answers::*, child::*, fallible::*, inferred::*, layout::*, named::*, reports::*,
    scopes::*, sharing::*, states::*, step::*, stub::*, wire::*,
};
#[cfg(feature = "alloc")]
pub use self::{boxed::*, recursion::*};
