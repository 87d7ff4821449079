//! Holds locals between steps.

#[cfg(feature = "serde")]
mod adaptors;
mod decision;
mod keys;
mod level;
mod position;
#[cfg(feature = "serde")]
mod savable;
mod slot;
#[cfg(feature = "serde")]
mod sources;
mod stand_in;
mod vacant;

pub use self::{decision::*, keys::*, level::*, position::*, slot::*, stand_in::*, vacant::*};
#[cfg(feature = "serde")]
pub use self::{savable::*, sources::Elements};
