//! Every failure of a run goes to Bevy's error handler, once.

use std::cell::RefCell;
use std::panic::Location;

use bevy_ecs::error::{ErrorContext, FallbackErrorHandler, match_severity};
use bevy_ecs::prelude::*;
use coroutine_core::scheduler::{Output, Panic};

/// They wait until the scheduler is back in the world, since a handler may panic to end the app.
#[derive(Default)]
pub(crate) struct Failures(RefCell<Vec<(String, BevyError)>>);

impl Failures {
    pub(crate) fn note(&self, name: String, error: BevyError) {
        self.0.borrow_mut().push((name, error));
    }

    /// Bevy's own `Result` keeps its error's type and severity. Of any other there is the text.
    pub(crate) fn note_output(&self, mut output: Output<'_>) {
        if let Some(Err(error)) = output.take::<Result>() {
            self.note(name(output.name(), output.started_at()), error);
        }
    }

    pub(crate) fn note_fault(&self, fault: &Panic) {
        // Bevy drops the name in a context unless its feature `debug` is on.
        let text = fault.to_string();
        let error = match fault.is_error() {
            true => text.into(),
            false => BevyError::panic(text.clone(), Box::new(text)),
        };
        self.note(name(fault.name(), fault.started_at()), error);
    }

    pub(crate) fn report(&self, world: &World) {
        for (name, error) in self.0.take() {
            hand_over(world, name, error);
        }
    }
}

fn name(run: &str, site: &Location<'_>) -> String {
    format!("{run}, started at {site}")
}

pub(crate) fn hand_over(world: &World, name: String, error: BevyError) {
    let (name, last_run) = (name.into(), world.last_change_tick());
    let context = ErrorContext::System { name, last_run };
    match world.get_resource::<FallbackErrorHandler>() {
        Some(handler) => handler(error, context),
        // Bevy's default, but for its panic, which an app has to ask for here.
        None if error.severity() < Severity::Error => match_severity(error, context),
        None if log::log_enabled!(log::Level::Error) => bevy_ecs::error::error(error, context),
        None => eprintln!("error: {context}: {error}"),
    }
}
