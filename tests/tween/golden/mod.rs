//! Saves of format 1 go on as they did in the release that wrote them.

mod scenes;

use coroutine_core::prelude::*;
use coroutine_core::tween::Transform;

use scenes::{FRAME, Golden, SCENES, registry};

fn goldens() -> impl Iterator<Item = Golden> {
    let lines = include_str!("v1.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap())
}

/// That release took its sines from the platform, so the last bits may differ.
fn assert_goes_on(golden: &Golden, mut scheduler: Scheduler<Transform>, mut world: Transform) {
    for (frame, expected) in golden.rest.iter().enumerate() {
        scheduler.tick(&mut world, FRAME);
        let is_near = world.translation.abs_diff_eq(expected.translation, 1e-5)
            && world.rotation.abs_diff_eq(expected.rotation, 1e-5)
            && world.scale.abs_diff_eq(expected.scale, 1e-5);
        let (scene, saved) = (golden.scene, golden.frames);
        assert!(
            is_near,
            "scene {scene}, frame {saved} + {frame}: {world:?} for {expected:?}"
        );
    }
}

#[test]
fn they_load_from_json_and_from_postcard() {
    let registry = registry();
    for golden in goldens() {
        let mut bytes = postcard::Deserializer::from_bytes(&golden.postcard);
        let snapshots = [
            registry.read(&golden.json).unwrap(),
            registry.read(&mut bytes).unwrap(),
        ];
        assert_eq!(bytes.finalize().unwrap(), [0_u8; 0]);
        for snapshot in snapshots {
            let mut scheduler = Scheduler::new();
            scheduler.load(snapshot);
            assert_goes_on(&golden, scheduler, golden.world);
        }
    }
}

#[test]
fn the_same_programs_still_play_the_same() {
    for golden in goldens().filter(|golden| golden.frames == 0) {
        let (mut world, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
        SCENES[golden.scene](&mut scheduler.frame(&mut world));
        assert_goes_on(&golden, scheduler, world);
    }
}
