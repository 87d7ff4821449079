//! What one run of a tween does to its values.

pub(crate) mod batch;
pub(crate) mod pace;
pub(crate) mod property;
pub(crate) mod setter;
pub(crate) mod travel;

/// The value that a step of a sequence jumped away from.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Found<V> {
    Unwanted,
    Unread,
    Value(V),
}
