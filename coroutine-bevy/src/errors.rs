//! Hands what coroutines return as `Err` to Bevy's error handler.

use std::mem;

use bevy_ecs::error::{ErrorContext, FallbackErrorHandler, match_severity};
use bevy_ecs::prelude::*;
use coroutine_core::scheduler::Output;

#[derive(Default, Resource)]
pub(crate) struct Failures {
    /// One for each type of `Result` that is reported.
    finders: Vec<fn(&mut Output<'_>) -> Option<BevyError>>,
    /// Kept until the scheduler is back in the world, since a handler may panic to end the app,
    /// and the scheduler would catch that.
    unreported: Vec<(BevyError, ErrorContext)>,
}

impl Failures {
    pub(crate) fn recognise<T: 'static, E: Into<BevyError> + 'static>(&mut self) {
        self.finders
            .push(|output| Some(output.take::<Result<T, E>>()?.err()?.into()));
    }

    pub(crate) fn note(world: &mut World, mut output: Output<'_>) {
        let last_run = world.last_change_tick();
        let mut failures = world.resource_mut::<Self>();
        if let Some(error) = failures.finders.iter().find_map(|find| find(&mut output)) {
            let name = format!("{}, started at {}", output.name(), output.started_at()).into();
            let context = ErrorContext::System { name, last_run };
            failures.unreported.push((error, context));
        }
    }

    pub(crate) fn report(world: &mut World) {
        for (error, context) in mem::take(&mut world.resource_mut::<Self>().unreported) {
            match world.get_resource::<FallbackErrorHandler>() {
                Some(handler) => handler(error, context),
                // Bevy's default, but for its panic, which an app has to ask for here.
                None => {
                    let severity = error.severity().min(Severity::Error);
                    match_severity(error.with_severity(severity), context);
                }
            }
        }
    }
}
