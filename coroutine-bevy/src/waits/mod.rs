//! Instructions that wait for something to happen in the world.

#[cfg(feature = "asset")]
pub(crate) mod asset;
pub(crate) mod change;
pub(crate) mod entity;
pub(crate) mod feed;
pub(crate) mod inbox;
pub(crate) mod listen;
pub(crate) mod press;
pub(crate) mod source;
#[cfg(feature = "state")]
pub(crate) mod state;
