//! Punches and shakes lie on the world while transforms are propagated and while it is extracted.
//!
//! Each is one call of `present`, so no system can meet an offset, whatever its order.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
use bevy_transform::systems::{
    StaticTransformOptimizations, mark_dirty_trees, propagate_parent_transforms,
    sync_simple_transforms,
};
use coroutine_core::Scheduler;

use crate::SchedulerScope;

/// Propagates once more, with the offsets on, before anything that waits for Bevy's own propagation.
pub(crate) fn add_to_propagation(app: &mut App) {
    let mut again = Schedule::default();
    again.add_systems(
        (
            mark_dirty_trees,
            propagate_parent_transforms,
            sync_simple_transforms,
        )
            .chain(),
    );
    let propagate = move |world: &mut World| {
        world.scheduler_scope(|scheduler, world| {
            let is_needed = scheduler.has_offsets(world)
                && world.contains_resource::<StaticTransformOptimizations>();
            scheduler.present(world, |world| is_needed.then(|| again.run(world)));
        });
    };
    app.add_systems(
        PostUpdate,
        propagate
            .in_set(TransformSystems::Propagate)
            .after(sync_simple_transforms)
            .ambiguous_with_all(),
    );
    #[cfg(feature = "ui")]
    super::ui_offsets::add_to_layout(app);
}

/// The renderer is a sub-app, which copies what it draws.
pub(crate) fn add_to_extraction(app: &mut App) {
    for sub_app in app.sub_apps_mut().sub_apps.values_mut() {
        let Some(mut extract) = sub_app.take_extract() else {
            continue;
        };
        sub_app.set_extract(move |main, own| {
            // One sub-app may extract for another, and then the offsets are on already.
            if !main.contains_non_send::<Scheduler<World>>() {
                return extract(main, own);
            }
            main.scheduler_scope(|scheduler, main| {
                scheduler.present(main, |main| extract(main, own))
            });
        });
    }
}
