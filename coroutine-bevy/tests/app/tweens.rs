use coroutine_core::tween::TweenEnd;
use coroutine_core::tween::glam::{Quat, Vec3};

use crate::support::*;

#[test]
fn the_three_tweens_move_bevys_transform_and_its_children() {
    let mut app = app();
    let ship = app.world_mut().spawn(Transform::default()).id();
    let turret = (Transform::default(), ChildOf(ship));
    let turret = app.world_mut().spawn(turret).id();
    let turn = Quat::from_rotation_y(1.0);
    start(&mut app, ship.do_translate([4.0, 8.0, 12.0], 4 * FRAME));
    start(&mut app, ship.do_rotate(turn, 4 * FRAME));
    start(&mut app, ship.do_scale(Vec3::splat(5.0), 4 * FRAME));

    frames(&mut app, 2);
    let halfway = app.world().get::<GlobalTransform>(turret).unwrap();
    assert_eq!(halfway.translation(), Vec3::new(2.0, 4.0, 6.0));
    assert!(halfway.scale().abs_diff_eq(Vec3::splat(3.0), 1e-5));
    let half_turn = Quat::from_rotation_y(0.5);
    assert!(halfway.rotation().abs_diff_eq(half_turn, 1e-5));

    frames(&mut app, 2);
    let end = Transform::from_xyz(4.0, 8.0, 12.0).with_rotation(turn);
    let end = end.with_scale(Vec3::splat(5.0));
    assert_eq!(app.world().get(ship), Some(&end));
    assert!(scheduler(&app).is_empty());
}

#[test]
fn a_tween_ends_when_its_entity_despawns() {
    #[co::coroutine]
    fn fly(#[context] cx: &mut Frame<'_, World>, ship: Entity) {
        let end = yield_from!(ship.do_translate(Vec3::X, 10 * FRAME));
        say(cx, &format!("{}", end == TweenEnd::TargetGone));
    }

    let mut app = app();
    let ship = app.world_mut().spawn(Transform::default()).id();
    start(&mut app, fly(ship));
    app.update();
    app.world_mut().despawn(ship);
    app.update();
    assert_eq!(log(&mut app), ["3 true"]);
}

#[test]
fn tweens_reach_disabled_entities_and_the_worlds_of_two_apps() {
    #[derive(Component)]
    struct Frozen;

    let mut apps = [(); 2].map(|()| {
        let mut app = app();
        app.world_mut().register_disabling_component::<Frozen>();
        let ship = app.world_mut().spawn((Transform::default(), Frozen)).id();
        start(&mut app, ship.do_translate(Vec3::X, 2 * FRAME));
        (app, ship)
    });
    for x in [0.5, 1.0] {
        for (app, ship) in &mut apps {
            app.update();
            assert_eq!(
                app.world().get::<Transform>(*ship).unwrap().translation.x,
                x
            );
            let mut enabled = app.world_mut().query::<&Transform>();
            assert_eq!(enabled.iter(app.world()).count(), 0);
        }
    }
}

#[test]
fn waiting_and_searching_do_not_mark_a_transform_as_changed() {
    let mut app = app();
    let door = spawn(&mut app, Transform::default());
    let tick = |app: &App| {
        app.world()
            .entity(door)
            .get_change_ticks::<Transform>()
            .unwrap()
            .changed
    };
    let before = tick(&app);
    start(&mut app, door.do_translate([1.0; 3], 1).delay(60));
    frames(&mut app, 2);
    command(&mut app, |commands| {
        commands.with_coroutines(move |cx| assert_eq!(cx.tweens_of(door).pause(), 1));
    });
    assert_eq!(tick(&app), before);
}

#[test]
fn a_crowd_of_owned_tweens_ends_and_rests_one_by_one() {
    let mut app = app();
    let crowd = [(); 40].map(|()| {
        let slide = |it: Entity| it.do_translate([8.0, 0.0, 0.0], 8 * FRAME);
        spawn(&mut app, (Transform::default(), Script::for_entity(slide)))
    });
    frames(&mut app, 2);
    app.world_mut().despawn(crowd[5]);
    (app.world_mut().entity_mut(crowd[6])).insert(bevy_ecs::entity_disabling::Disabled);
    assert_eq!(scheduler(&app).len(), 39);
    frames(&mut app, 2);
    let x = |nth: usize| {
        app.world()
            .get::<Transform>(crowd[nth])
            .unwrap()
            .translation
            .x
    };
    assert_eq!([4, 6, 7].map(x), [4.0, 2.0, 4.0]);
}

#[test]
fn a_fixed_tween_moves_by_each_fixed_step_also_when_it_is_controlled_in_one() {
    #[co::coroutine]
    fn meddle(#[context] cx: &mut Frame<'_, World>, lift: Entity) {
        loop {
            yield_!(Wait::FixedUpdate);
            cx.tweens_of(lift).set_speed(1.0);
        }
    }

    let mut app = app();
    let lift = spawn(&mut app, Transform::default());
    app.add_systems(
        FixedPostUpdate,
        |lift: Single<&Transform>, mut log: ResMut<Log>| {
            log.0.push(format!("{:.1}", lift.translation.y));
        },
    );
    start(&mut app, meddle(lift));
    start(&mut app, lift.do_translate([0.0, 5.0, 0.0], 0.25).fixed());
    frames(&mut app, 3);
    assert_eq!(log(&mut app), ["1.0", "2.0", "3.0", "4.0", "5.0", "5.0"]);
}
