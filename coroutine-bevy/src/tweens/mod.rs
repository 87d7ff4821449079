//! Tweens of components and resources, and of Bevy's own kinds of value.

#[cfg(feature = "asset")]
pub(crate) mod asset;
#[cfg(feature = "color")]
pub(crate) mod color;
#[cfg(feature = "curve")]
pub(crate) mod curve;
pub(crate) mod lens;
pub(crate) mod methods;
#[cfg(feature = "ui")]
pub(crate) mod node;
pub(crate) mod offsets;
#[cfg(any(feature = "sprite", feature = "text"))]
pub(crate) mod tint;
mod transform;
#[cfg(feature = "ui")]
mod ui_offsets;
#[cfg(feature = "ui")]
mod ui_transform;
pub(crate) mod value;
