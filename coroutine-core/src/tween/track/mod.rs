//! A track is what one run of a tween does to its values. It knows nothing of delay, loops or callbacks.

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
