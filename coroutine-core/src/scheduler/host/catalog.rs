//! Coroutines that are started by a string.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::panic::Location;

use super::scheduler::Scheduler;
use crate::Handle;
use crate::scheduler::api::builder::RunBuilder;
use crate::scheduler::engine::body::{Startable, boxed};
use crate::scheduler::engine::state::Frame;
use crate::scheduler::values::select::Label;

/// No coroutine is registered under the name that was to be started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    name: String,
    known: Vec<String>,
}

impl UnknownName {
    /// The name that was asked for.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The registered names, sorted.
    #[must_use]
    pub fn known(&self) -> &[String] {
        &self.known
    }
}

impl fmt::Display for UnknownName {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no coroutine is registered as `{}`; ", self.name)?;
        if self.known.is_empty() {
            return write!(f, "none is registered at all");
        }
        write!(f, "the known names are `{}`", self.known.join("`, `"))
    }
}

impl core::error::Error for UnknownName {}

impl<W> Scheduler<W> {
    /// Lets [`Frame::start_named`] start what `make` returns. Replaces an earlier one of that name.
    pub fn register<I: Startable<W>>(
        &mut self,
        name: impl Into<Label>,
        make: impl Fn() -> I + 'static,
    ) {
        let catalog = &mut self.core.services.catalog;
        catalog.insert(name.into(), Box::new(move || boxed(make())));
    }
}

impl<W> Frame<'_, W> {
    /// Starts a coroutine that was [registered](Scheduler::register), and gives the run that name.
    ///
    /// # Errors
    ///
    /// If nothing is registered under the name. The error lists the names that are.
    #[track_caller]
    pub fn start_named(&mut self, name: &str) -> Result<Handle, UnknownName> {
        let catalog = &self.core.services.catalog;
        let Some((name, make)) = catalog.get_key_value(name) else {
            return Err(UnknownName {
                name: name.to_string(),
                known: catalog.keys().map(ToString::to_string).collect(),
            });
        };
        let (name, body) = (name.clone(), make());
        let run = RunBuilder::new(self, body, Location::caller());
        Ok(run.name(name).launch(|body| body))
    }
}
