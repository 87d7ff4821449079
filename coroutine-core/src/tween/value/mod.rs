//! Values, and the ways from one to another. Nothing here knows of time or of a world.

pub(crate) mod blend;
pub(crate) mod color;
pub(crate) mod facing;
pub(crate) mod path;
pub(crate) mod quat;
pub(crate) mod spline;
pub(crate) mod tweenable;
