//! Holds locals between steps.

mod decision;
mod position;
#[cfg(feature = "serde")]
mod savable;
mod slot;

#[cfg(feature = "serde")]
pub use self::savable::*;
pub use self::{decision::*, position::*, slot::*};
