//! Punches and shakes of a `UiTransform`, which layout propagates.
//!
//! Layout cannot run twice, since it takes each node's measure. So what it has worked out is corrected.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ui::ui_surface::UiSurface;
use bevy_ui::{
    ComputedNode, ComputedUiRenderTargetInfo, FixedNode, UiGlobalTransform, UiSystems, UiTransform,
};

use crate::SchedulerScope;

pub(super) fn add_to_layout(app: &mut App) {
    let correct = correct_layout.run_if(resource_exists::<UiSurface>);
    app.add_systems(
        PostUpdate,
        correct
            .after(UiSystems::Layout)
            .before(UiSystems::PostLayout)
            .ambiguous_with_all(),
    );
}

fn correct_layout(
    world: &mut World,
    touched: &mut QueryState<(Entity, &UiTransform), Changed<UiTransform>>,
) {
    let mut shown = Vec::new();
    world.scheduler_scope(|scheduler, world| {
        if scheduler.has_offsets(world) {
            scheduler.present(world, |world| {
                shown.extend(
                    touched
                        .iter(world)
                        .map(|(node, &transform)| (node, transform)),
                );
            });
        }
    });
    for (node, transform) in shown {
        displace(world, node, transform);
    }
}

/// Moves a node and all that follows it, as if it had been laid out with the transform `shown`.
fn displace(world: &mut World, node: Entity, shown: UiTransform) -> Option<()> {
    let bare = world
        .get::<UiTransform>(node)
        .filter(|&&bare| bare != shown)?;
    let (computed, global) = (
        world.get::<ComputedNode>(node)?,
        world.get::<UiGlobalTransform>(node)?,
    );
    let screen = world
        .get::<ComputedUiRenderTargetInfo>(node)?
        .physical_size()
        .as_vec2();
    let local = |transform: &UiTransform| {
        let scale = computed.inverse_scale_factor.recip();
        transform.compute_affine(
            scale,
            computed.size,
            screen,
            computed.em_size,
            computed.rem_size,
        )
    };
    // A node without an area has nothing to show.
    let undo = global.try_inverse()?;
    let change = global.affine() * local(bare).inverse() * local(&shown) * undo;
    let mut rest = vec![node];
    while let Some(node) = rest.pop() {
        if let Some(mut global) = world.get_mut::<UiGlobalTransform>(node) {
            *global = (change * *global).into();
        }
        let children = world.get::<Children>(node).into_iter().flatten();
        rest.extend(children.filter(|&&child| world.get::<FixedNode>(child).is_none()));
    }
    Some(())
}
