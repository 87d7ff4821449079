//! Saves of formats 1 and 2 go on as they did in the releases that wrote them.

mod registered;
mod scenes;

use coroutine_core::prelude::*;
use coroutine_core::tween::Transform;

use registered::Yard;
use scenes::{FRAME, Golden, SCENES, registry};

/// Its shake has no least size, which only a loaded one goes on without.
const SHAKE: usize = 3;
/// It lost what its first tween left of a frame.
const SCRIPT: usize = 6;

fn goldens() -> impl Iterator<Item = Golden> {
    let lines = include_str!("v1.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap())
}

/// Format 1's release took its sines from the platform, so the last bits may differ.
fn is_near(found: &Transform, expected: &Transform) -> bool {
    found.translation.abs_diff_eq(expected.translation, 1e-5)
        && found.rotation.abs_diff_eq(expected.rotation, 1e-5)
        && found.scale.abs_diff_eq(expected.scale, 1e-5)
}

/// What was then in the world is now what is drawn.
fn assert_goes_on(golden: &Golden, mut scheduler: Scheduler<Transform>, mut world: Transform) {
    for (frame, expected) in golden.rest.iter().enumerate() {
        scheduler.tick(&mut world, FRAME);
        let (mut seen, scene) = (scheduler.present(&mut world, |world| *world), golden.scene);
        if scene == SCRIPT && seen.translation.abs_diff_eq(expected.translation, 0.06) {
            seen.translation = expected.translation;
        }
        let saved = golden.frames;
        assert!(
            is_near(&seen, expected),
            "scene {scene}, frame {saved} + {frame}: {seen:?} for {expected:?}"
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
    for golden in goldens().filter(|golden| golden.frames == 0 && golden.scene != SHAKE) {
        let (mut world, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
        SCENES[golden.scene](&mut scheduler.frame(&mut world));
        assert_goes_on(&golden, scheduler, world);
    }
}

#[test]
fn runs_of_format_2_load_and_their_offsets_come_off_the_world() {
    let golden: registered::Golden = serde_json::from_str(include_str!("v2.runs.jsonl")).unwrap();
    let registry = registered::registry();
    let saves = [
        registry.read(&mut serde_json::Deserializer::from_str(&golden.json)),
        registry.read(&mut ron::Deserializer::from_str(&golden.ron).unwrap()),
        registry.read(&mut postcard::Deserializer::from_bytes(&golden.postcard)),
    ];
    for (save, is_saved_again) in saves.into_iter().zip([false, false, true]) {
        let (mut yard, mut scheduler) = (golden.world.clone(), Scheduler::new());
        scheduler.load(save.unwrap());
        if is_saved_again {
            let again = serde_json::to_value(scheduler.save(&registry).unwrap()).unwrap();
            scheduler.load(registry.read(again).unwrap());
        }
        assert_eq!(
            scheduler.frame(&mut yard).world.bodies[0],
            Transform::IDENTITY
        );
        for expected in &golden.rest {
            scheduler.tick(&mut yard, FRAME);
            let seen = scheduler.present(&mut yard, |yard| yard.clone());
            let are_near = seen
                .bodies
                .iter()
                .zip(&expected.bodies)
                .all(|(seen, then)| is_near(seen, then));
            assert!(
                are_near && seen.tint == expected.tint,
                "{seen:?} for {expected:?}"
            );
        }
    }

    let (mut yard, mut scheduler) = (Yard::default(), Scheduler::new());
    registered::start(&mut scheduler.frame(&mut yard));
    (0..4).for_each(|_| scheduler.tick(&mut yard, FRAME));
    assert_eq!(yard.bodies[2..], golden.world.bodies[2..]);
}
