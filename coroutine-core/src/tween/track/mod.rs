//! What one run of a tween does to its values.

pub(crate) mod batch;
mod pace;
pub(crate) mod property;
pub(crate) mod setter;
pub(crate) mod travel;
pub(crate) mod wobble;

/// The value that a step of a sequence jumped away from.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Found<V> {
    Unwanted,
    Unread,
    Value(V),
}
