//! Holds locals between steps.

#[cfg(feature = "serde")]
mod adaptors;
mod decision;
mod lent;
mod level;
mod position;
#[cfg(feature = "serde")]
mod savable;
mod slot;
#[cfg(feature = "serde")]
mod sources;
mod vacant;

#[cfg(feature = "serde")]
pub use self::savable::*;
pub use self::{decision::*, lent::*, level::*, position::*, slot::*, vacant::*};
