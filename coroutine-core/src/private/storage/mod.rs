//! Holds locals between steps.
//!
//! A local is a field of the state enum, or lies in a [`Slot`] beside it. One that is in scope but is not
//! used again is *finished*. It goes into a *cell*, a field or a slot whose type rustc chooses: a `Slot` if the
//! local must be kept for its destructor, and [`Skipped`] if not.

#[cfg(feature = "serde")]
mod adaptors;
mod decision;
mod keys;
mod policy;
mod position;
#[cfg(feature = "serde")]
mod savable;
mod slot;
#[cfg(feature = "serde")]
mod sources;
mod stand_in;
mod vacant;

pub use self::{decision::*, keys::*, policy::*, position::*, slot::*, stand_in::*, vacant::*};
#[cfg(feature = "serde")]
pub use self::{savable::*, sources::Elements};
