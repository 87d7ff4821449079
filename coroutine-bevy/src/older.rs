//! What saves of formats 1 and 2 have in another way than today's.

use bevy_ecs::prelude::*;
use coroutine_core::Frame;
use coroutine_core::scheduler::__plugin as plugin;
use serde::Deserialize;

/// An inbox without its number. Some formats go by how many fields a struct has.
#[derive(Deserialize)]
pub(crate) struct Inbox<S, T> {
    pub(crate) source: S,
    pub(crate) unread: Vec<T>,
}

/// The same for a wait. One that is saved without its scheduler is still written so.
#[derive(Deserialize)]
pub(crate) struct WaitForMessage<F, T> {
    pub(crate) filter: F,
    pub(crate) found: Option<T>,
}

/// A state used to pause its runs as the game does, and to tell them by a tag.
pub(crate) fn take_over_pauses(cx: &mut Frame<'_, World>) {
    const TAG: &str = "paused by a state";

    let runs = cx.select(TAG);
    for run in plugin::with_descendants(cx, runs.clone()) {
        plugin::hold(cx, run, true);
    }
    for run in runs {
        cx.remove_tag(run, TAG);
        cx.resume(run);
    }
}
