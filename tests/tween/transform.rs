use std::collections::HashMap;

use coroutine_core::prelude::*;
use coroutine_core::tween::glam::{Quat, Vec3};
use coroutine_core::tween::{Animation, IntoRotation, Transform, TransformMut, Tweenable};

use crate::stage::ms;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ship;

impl TransformId for Ship {
    type World = Transform;

    fn transform<'w>(&self, world: &'w mut Transform) -> Option<TransformMut<'w>> {
        Some(world.into())
    }
}

fn after(mut ship: Transform, tween: impl Animation<Transform>, millis: u64) -> Transform {
    let mut scheduler = Scheduler::new();
    scheduler.start(&mut ship, tween);
    scheduler.tick(&mut ship, ms(millis));
    scheduler.present(&mut ship, |ship| *ship)
}

#[track_caller]
fn assert_near(found: Quat, expected: Quat) {
    assert!(
        found.distance(&expected) < 0.01,
        "{found} is not {expected}"
    );
}

fn yaw(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

#[test]
fn each_method_starts_from_its_own_property_and_leaves_the_others() {
    let ship = Transform {
        translation: Vec3::splat(10.0),
        rotation: yaw(20.0),
        scale: Vec3::splat(2.0),
    };
    let moved = after(ship, Ship.do_translate([20.0; 3], ms(100)), 50);
    let translation = Vec3::splat(15.0);
    assert_eq!(
        moved,
        Transform {
            translation,
            ..ship
        }
    );

    let grown = after(ship, Ship.do_scale(Vec3::splat(4.0), ms(100)), 50);
    let scale = Vec3::splat(3.0);
    assert_eq!(grown, Transform { scale, ..ship });

    let turned = after(ship, Ship.do_rotate([0.0, 60.0, 0.0], ms(100)), 50);
    assert_near(turned.rotation, yaw(40.0));
    assert_eq!(
        (turned.translation, turned.scale),
        (ship.translation, ship.scale)
    );
}

#[test]
fn euler_angles_turn_about_z_then_x_then_y() {
    let [x, y, z] = [10.0_f32, 20.0, 30.0].map(f32::to_radians);
    let expected = Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
    assert_near(Vec3::new(10.0, 20.0, 30.0).into_rotation(), expected);
}

#[test]
fn rotation_slerps_the_shorter_way_round() {
    let turn = |end: Quat| after(Transform::IDENTITY, Ship.do_rotate(end, ms(100)), 25).rotation;
    assert_near(turn(yaw(160.0)), yaw(40.0));
    assert_near(turn(yaw(200.0)), yaw(-40.0));
    assert_near(turn(Quat::IDENTITY), Quat::IDENTITY);
    let tilted = [50.0; 3].into_rotation();
    assert_near(turn(tilted), Quat::IDENTITY.slerp(tilted, 0.25));
}

#[test]
fn rotation_can_be_relative_incremental_speed_based_and_punched() {
    let rotation = yaw(10.0);
    let ship = Transform {
        rotation,
        ..Transform::IDENTITY
    };
    let quarter = || Ship.do_rotate(yaw(90.0), ms(100));
    assert_near(after(ship, quarter().relative(), 100).rotation, yaw(100.0));
    let spin = quarter().relative().incremental().repeat_forever();
    assert_near(after(ship, spin, 4350).rotation, yaw(10.0 + 3.5 * 90.0));
    assert_near(
        after(ship, quarter().at_speed(40.0), 500).rotation,
        yaw(30.0),
    );
    assert_near(after(ship, quarter().punch(1), 50).rotation, yaw(100.0));
}

#[test]
fn together_they_never_overshoot_and_end_exactly() {
    let end = Transform {
        translation: Vec3::new(3.0, 4.0, 5.0),
        rotation: [50.0; 3].into_rotation(),
        scale: Vec3::splat(5.0),
    };
    let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
    scheduler.start(&mut ship, Ship.do_translate(end.translation, ms(5000)));
    scheduler.start(&mut ship, Ship.do_rotate([50.0; 3], ms(5000)));
    scheduler.start(&mut ship, Ship.do_scale(end.scale, ms(5000)));
    for _ in 0..295 {
        let before = ship;
        scheduler.tick(&mut ship, ms(17));
        assert!(ship.translation.cmple(end.translation).all() && ship.scale.cmple(end.scale).all());
        assert!(ship.rotation.distance(&end.rotation) < before.rotation.distance(&end.rotation));
    }
    assert_eq!((ship, scheduler.len()), (end, 0));
}

/// As an engine's adapter must: the id, the world and the transform all belong to other crates.
#[test]
fn a_marker_lets_a_third_crate_join_foreign_types() {
    enum Adapter {}
    type Foreign = HashMap<u64, (Vec3, Quat, Vec3)>;

    impl TransformId<Adapter> for u64 {
        type World = Foreign;

        fn transform<'w>(&self, world: &'w mut Foreign) -> Option<TransformMut<'w>> {
            let (translation, rotation, scale) = world.get_mut(self)?;
            Some(TransformMut {
                translation,
                rotation,
                scale,
            })
        }
    }

    let mut world = Foreign::from([(7, Default::default())]);
    let mut scheduler = Scheduler::new();
    let tween = 7_u64.do_translate(Vec3::X, ms(100));
    let tween = tween.on_complete(|cx| _ = cx.world.insert(8, cx.world[&7]));
    std::thread::scope(|scope| {
        let copy = tween.clone();
        let sent = scope.spawn(move || copy).join().unwrap();
        scheduler.start(&mut world, sent);
    });
    scheduler.tick(&mut world, ms(100));
    assert_eq!(world[&8].0, Vec3::X);
}
