//! What a coroutine returned when nobody was waiting for the value.

use core::any::Any;
use core::fmt;
use core::panic::Location;

/// What a coroutine has returned, as [`on_output`](crate::Scheduler::on_output) sees it.
pub struct Output<'a> {
    /// An `Option` of the coroutine's return type.
    pub(in crate::scheduler) value: &'a mut dyn Any,
    pub(in crate::scheduler) name: &'a str,
    pub(in crate::scheduler) site: &'static Location<'static>,
}

impl Output<'_> {
    /// Takes the value, if it is an `R` and has not been taken.
    pub fn take<R: Any>(&mut self) -> Option<R> {
        self.value.downcast_mut::<Option<R>>()?.take()
    }

    /// The run's name, or else that of its coroutine.
    #[must_use]
    pub fn name(&self) -> &str {
        self.name
    }

    /// Where the run was started.
    #[must_use]
    pub fn started_at(&self) -> &'static Location<'static> {
        self.site
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the output of `{}`, started at {}", self.name, self.site)
    }
}
