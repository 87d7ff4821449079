//! Giving a tween another end, and the springs that keep their velocity through that.

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::glam::{Quat, Vec3};
use coroutine_core::tween::{ColorSpace, Facing, IntoRotation, Transform};

use crate::stage::{Stage, X, assert_close, errors_of, ms, say, to};
use crate::transform::Ship;

#[test]
fn retargeting_goes_on_from_where_the_value_is() {
    let (mut stage, bar) = Stage::playing(to(X, 8.0, 400).on_start(say("start")).auto_kill(false));
    assert_eq!(stage.tick(200), 4.0);
    stage.cx().tweens(bar).retarget(0.0);
    assert_eq!(stage.x(), 4.0);
    let trace: [f32; 5] = std::array::from_fn(|_| {
        stage.cx().tweens(bar).retarget(0.0_f32);
        stage.tick(100)
    });
    assert_eq!(trace, [3.0, 2.0, 1.0, 0.0, 0.0]);
    assert!(stage.cx().tweens(bar).is_complete());
    stage.cx().tweens_of(X).retarget(4.0);
    assert_eq!(stage.trace(200), [2.0, 4.0]);
    assert_eq!(stage.game.log, ["start"]);
}

#[test]
fn retargeting_keeps_a_speed_and_a_delay_that_is_still_to_come() {
    let (mut stage, walk) = Stage::playing(to(X, 1.0, 0).at_speed(10.0).delay(ms(100)));
    stage.cx().tweens(walk).retarget(9.0);
    assert_close(stage.trace(100), [0.0, 1.0, 2.0]);
    stage.cx().tweens(walk).retarget(-1.0);
    assert_close(stage.trace(100), [1.0, 0.0, -1.0]);
    assert!(stage.scheduler.is_empty());
}

#[test]
fn retargeting_takes_an_array_for_a_vector_and_refuses_what_does_not_fit() {
    let (mut point, mut scheduler) = (Vec3::ZERO, Scheduler::new());
    let mut cx = scheduler.frame(&mut point);
    let slide = cx.start(Tween::field(|point: &mut Vec3| Some(point), Vec3::ONE, 1));
    let pause = cx.start(Sequence::new().interval(1));
    let errors = errors_of(|| {
        cx.tweens(slide).retarget([1.0, 2.0, 3.0]);
        cx.tweens(slide).retarget("far");
        cx.tweens(pause).retarget(1.0);
    });
    assert!(
        errors[0].contains("Vec3` cannot be retargeted to a `&str`"),
        "{errors:?}"
    );
    assert!(errors[1].contains("moves one value") && errors.len() == 2);
    cx.all_tweens().complete();
    assert_eq!(point, Vec3::new(1.0, 2.0, 3.0));
}

#[test]
fn retargeting_takes_literals_for_any_number_and_angles_for_a_rotation() {
    let (mut world, mut scheduler) = ((0_u8, 0.0_f32, Quat::IDENTITY), Scheduler::new());
    type World = (u8, f32, Quat);
    let mut cx = scheduler.frame(&mut world);
    cx.start(Tween::field(|world: &mut World| Some(&mut world.0), 1, 1));
    cx.start(Tween::field(|world: &mut World| Some(&mut world.1), 1.0, 1));
    cx.all_tweens().retarget(200);
    let turn = cx.start(Tween::field(
        |world: &mut World| Some(&mut world.2),
        Quat::IDENTITY,
        1,
    ));
    cx.tweens(turn).retarget([0.0, 90.0, 0.0]);
    cx.all_tweens().complete();
    assert_eq!(world, (200, 200.0, [0.0, 90.0, 0.0].into_rotation()));
}

#[test]
fn a_rotation_on_a_spring_keeps_its_velocity() {
    let angles = |retargets: bool| {
        let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
        let turn = scheduler.start(&mut ship, Ship.do_rotate_2d(90.0, 1).spring(0.3));
        scheduler.tick(&mut ship, ms(200));
        if retargets {
            scheduler
                .frame(&mut ship)
                .tweens(turn)
                .retarget([0.0, 0.0, 90.001]);
        }
        scheduler.tick(&mut ship, ms(200));
        ship.rotation.to_array()
    };
    assert_close(angles(true), angles(false));
}

/// A spring with a period of half a second, by small steps of Newton's law.
fn simulate(bounce: f32, ends: [(f64, u32); 3]) -> f32 {
    let (omega, bounce) = (std::f64::consts::TAU / 0.5, f64::from(bounce));
    let damping = if bounce < 0.0 {
        1.0 / (1.0 + bounce)
    } else {
        1.0 - bounce
    };
    let (mut x, mut velocity) = (0.0, 0.0);
    for (end, millis) in ends {
        for _ in 0..millis * 200 {
            velocity += (omega * omega * (end - x) - 2.0 * damping * omega * velocity) * 5e-6;
            x += velocity * 5e-6;
        }
    }
    x as f32
}

#[test]
fn a_retargeted_spring_obeys_newton_at_any_frame_rate() {
    let ends = [(10.0, 120), (-3.0, 60), (4.0, 180)];
    for bounce in [-0.5, 0.0, 0.3, 0.9] {
        let at_rates = [1, 20, 60].map(|frame| {
            let (mut stage, spring) = Stage::playing(to(X, 0.0, 500).spring(bounce));
            for (end, millis) in ends {
                stage.cx().tweens(spring).retarget(end);
                (0..millis / frame).for_each(|_| _ = stage.tick(frame.into()));
            }
            stage.x()
        });
        assert_eq!(at_rates, [at_rates[0]; 3]);
        let expected = simulate(bounce, ends);
        assert!(
            (at_rates[0] - expected).abs() < 2e-3,
            "{bounce}: {at_rates:?}, {expected}"
        );
    }
}

#[test]
fn a_spring_passes_its_end_only_with_a_bounce_and_settles_without_a_jump() {
    for (bounce, passes) in [(-0.5, false), (0.0, false), (0.5, true)] {
        let (mut stage, _) = Stage::playing(to(X, 1.0, 500).spring(bounce));
        let mut trace = Vec::new();
        while !stage.scheduler.is_empty() {
            trace.push(stage.tick(5));
        }
        assert_eq!(trace.iter().any(|&x| x > 1.0), passes);
        assert_eq!(trace.pop(), Some(1.0));
        assert!((trace.pop().unwrap() - 1.0).abs() < 2e-4);
        assert!(
            bounce != 0.0 || (195..205).contains(&trace.len()),
            "{}",
            trace.len()
        );
    }
}

#[test]
fn a_flat_turn_is_retargeted_in_degrees() {
    let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
    let turn = scheduler.start(&mut ship, Ship.do_rotate_2d(90.0, 1));
    scheduler.tick(&mut ship, ms(500));
    scheduler.frame(&mut ship).tweens(turn).retarget(-30.0);
    scheduler.tick(&mut ship, ms(1000));
    assert!(
        ship.rotation
            .abs_diff_eq(Quat::from_rotation_z(-30_f32.to_radians()), 1e-6)
    );
}

#[test]
fn a_loop_keeps_its_count_its_rhythm_and_its_near_end() {
    let (mut stage, pulse) = Stage::playing(to(X, 4.0, 400).yoyo().repeat(4).on_loop(say("loop")));
    assert_eq!(stage.tick(200), 2.0);
    stage.cx().tweens(pulse).retarget(8.0);
    assert_close(stage.trace(100), [5.0, 8.0, 6.0]);
    stage.cx().tweens(pulse).retarget(-4.0);
    assert_close(stage.trace(100), [4.0, 2.0, 0.0, -1.0]);
    assert_close(stage.trace(350), [-3.5, 0.0]);
    assert_eq!((stage.game.log.len(), stage.scheduler.len()), (4, 0));

    let (mut stage, stairs) = Stage::playing(to(X, 1.0, 200).incremental().repeat(4));
    assert_eq!(stage.tick(500), 2.5);
    stage.cx().tweens(stairs).retarget(6.0);
    assert_close(stage.trace(100), [6.0, 8.0, 10.0, 10.0]);
}

#[test]
fn a_jump_that_follows_a_goal_keeps_its_height_and_lands_on_time() {
    let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
    let leap = scheduler.start(
        &mut ship,
        Ship.do_translate([5.0, 0.0, 0.0], 1)
            .jump([0.0, 2.0, 0.0], 1),
    );
    for frame in 1..=100 {
        let (t, before) = (frame as f32 / 100.0, ship.translation.x);
        scheduler
            .frame(&mut ship)
            .tweens(leap)
            .retarget([5.0 + t, 0.0, 0.0]);
        scheduler.tick(&mut ship, ms(10));
        assert_close([ship.translation.y], [8.0 * t * (1.0 - t)]);
        assert!(
            (0.04..0.11).contains(&(ship.translation.x - before)),
            "in frame {frame}"
        );
    }
    assert_eq!((ship.translation, scheduler.len()), (Vec3::X * 6.0, 0));
}

#[test]
fn any_easing_can_follow_a_goal_without_a_jump_and_arrive_on_time() {
    for &ease in Ease::ALL {
        let (mut stage, chase) = Stage::playing(to(X, 1.0, 400).ease(ease));
        for frame in 1..=40 {
            let before = stage.x();
            stage
                .cx()
                .tweens(chase)
                .retarget_in_time(1.0 + frame as f32 / 10.0);
            assert_close([stage.tick(0)], [before]);
            stage.tick(10);
        }
        assert_eq!((stage.x(), stage.scheduler.len()), (5.0, 0), "{ease:?}");
    }
}

#[test]
fn the_same_end_acts_once_the_value_has_left_it() {
    let (mut stage, card) =
        Stage::playing(to(X, 2.0, 200).auto_kill(false).on_complete(say("home")));
    for dragged_to in [0.0, 2.0, 9.0] {
        stage.game.values[0] = dragged_to;
        stage.cx().tweens(card).retarget(2.0);
        assert_eq!(stage.tick(200), 2.0);
    }
    assert_eq!(stage.game.log.len(), 2);
}

#[test]
fn a_look_is_retargeted_to_a_point() {
    for delay in [0.0, 0.4] {
        let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
        let turret = scheduler.start(
            &mut ship,
            Ship.do_look_at([9.0, 0.0, 0.0], Facing::Z, 0.5)
                .delay(delay),
        );
        scheduler.tick(&mut ship, ms(200));
        ship.translation.z = 3.0;
        scheduler
            .frame(&mut ship)
            .tweens(turret)
            .retarget([-9.0, 0.0, 3.0]);
        scheduler.tick(&mut ship, ms(900));
        assert_close((ship.rotation * Vec3::Z).into(), [-1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_colour_on_a_spring_keeps_its_velocity() {
    type Change = fn(&mut Frame<'_, [f32; 3]>);
    fn warm(red: f32) -> impl co::tween::Animation<[f32; 3]> {
        let tween = Tween::field(|color: &mut [f32; 3]| Some(color), [red, 0.4, 0.3], 1);
        tween.color(ColorSpace::Oklab).spring(0.1)
    }
    let changes: [Change; 3] = [
        |_| {},
        |cx| _ = cx.all_tweens().retarget([0.800_01, 0.4, 0.3]),
        |cx| _ = cx.start(warm(0.8)),
    ];
    let [alone, retargeted, replaced] = changes.map(|change| {
        let (mut color, mut scheduler) = ([0.2, 0.3, 0.6], Scheduler::new());
        scheduler.start(&mut color, warm(0.8));
        scheduler.tick(&mut color, ms(150));
        change(&mut scheduler.frame(&mut color));
        scheduler.tick(&mut color, ms(100));
        color
    });
    assert_close(retargeted, alone);
    assert_close(replaced, alone);
}
