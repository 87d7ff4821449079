//! Values, and the ways from one to another. Nothing here knows of time or of a world.

pub(crate) mod blend;
pub(crate) mod color;
pub(crate) mod facing;
pub(crate) mod path;
pub(crate) mod quat;
pub(crate) mod spline;
pub(crate) mod tweenable;

use core::any::Any;

/// `value` as a `B`, if it is one. For types that are known, this compiles to nothing.
#[inline]
pub(crate) fn cast<B: Any + Clone>(value: &impl Any) -> Option<B> {
    (value as &dyn Any).downcast_ref().cloned()
}
