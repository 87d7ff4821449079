//! Holds locals between steps.

mod decision;
mod lent;
mod position;
#[cfg(feature = "serde")]
mod savable;
mod slot;
mod vacant;

#[cfg(feature = "serde")]
pub use self::savable::*;
pub use self::{decision::*, lent::*, position::*, slot::*, vacant::*};
