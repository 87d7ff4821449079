//! A panic ends only the run that raised it, and is always reported.

use alloc::boxed::Box;
use alloc::string::String;
use core::any::Any;
use core::fmt;

use super::select::Label;
use crate::Handle;

pub(crate) type Payload = Box<dyn Any + Send>;

/// Where in the source a run was started.
pub(crate) type Site = &'static core::panic::Location<'static>;

/// The scheduler's own state is whole whenever it calls out, so unwinding cannot break it.
#[inline]
#[cfg(feature = "std")]
pub(crate) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Payload> {
    std::panic::catch_unwind(core::panic::AssertUnwindSafe(call))
}

/// Only `std` can catch a panic.
#[inline]
#[cfg(not(feature = "std"))]
pub(crate) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Payload> {
    Ok(call())
}

/// Goes on with a panic that was caught.
#[cold]
pub(crate) fn rethrow(payload: Payload) -> ! {
    #[cfg(feature = "std")]
    std::panic::resume_unwind(payload);
    #[cfg(not(feature = "std"))]
    panic!("{}", panic_text(&*payload));
}

/// A panic that the scheduler caught in a run's body, hook, handler or destructor, or an `Err` that
/// a run returned and nobody took.
pub struct Panic {
    pub(in crate::scheduler) handle: Handle,
    pub(in crate::scheduler) name: Label,
    pub(in crate::scheduler) site: Site,
    pub(in crate::scheduler) payload: Payload,
    pub(in crate::scheduler) is_error: bool,
}

impl Panic {
    /// The run that panicked.
    #[must_use]
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// The run's name, or else that of its coroutine or type.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the run was started.
    #[must_use]
    pub fn started_at(&self) -> &'static core::panic::Location<'static> {
        self.site
    }

    /// Whether it is an `Err`, and no panic.
    #[must_use]
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// A copy with the text for a payload.
    pub(in crate::scheduler) fn copy(&self) -> Self {
        Self {
            name: self.name.clone(),
            payload: Box::new(String::from(self.message())),
            ..*self
        }
    }

    /// The text of the panic, or of the error. That is empty for an error that has none.
    #[must_use]
    pub fn message(&self) -> &str {
        panic_text(&*self.payload)
    }

    /// Panics again, with the original payload.
    pub fn raise(self) -> ! {
        rethrow(self.payload)
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, site, message) = (&self.name, self.site, self.message());
        write!(f, "`{name}`, started at {site}, ")?;
        match (self.is_error, message) {
            (false, _) => write!(f, "panicked: {message}"),
            (true, "") => write!(f, "failed with an `Err`"),
            (true, _) => write!(f, "failed: {message}"),
        }
    }
}

impl fmt::Debug for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Panic {}

/// The message in a panic's payload.
pub(crate) fn panic_text(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let literal = || payload.downcast_ref::<&str>().copied();
    owned.or_else(literal).unwrap_or("a value that is not text")
}

/// Logs an error, or prints it if no logger would take it.
pub(crate) fn complain(error: fmt::Arguments<'_>) {
    #[cfg(feature = "std")]
    if !log::log_enabled!(log::Level::Error) {
        return std::eprintln!("error: {error}");
    }
    log::error!("{error}");
}
