//! What saves of format 2 have in another way than today's.

use bevy_ecs::prelude::*;
use coroutine_core::Frame;
use coroutine_core::scheduler::__plugin as plugin;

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
