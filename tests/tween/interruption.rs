//! Finding tweens by what they move, taking over from them, retargeting and reversing them.

use coroutine_core::prelude::*;
use coroutine_core::tween::glam::{Quat, Vec3};
use coroutine_core::tween::{
    Field, IntoRotation, Place, Scale, Target, TargetExt, Transform, TransformMut, Translation,
    TweenEnd,
};
use coroutine_core::{Ease, Mark};

use crate::stage::{Game, Stage, X, Y, assert_close, errors_of, ms, say, say_x, to};

#[derive(Clone, Default)]
struct Fleet {
    ships: [Transform; 2],
    glow: [f32; 2],
}

/// An id, with an identity if `KNOWN`.
#[derive(Clone, Copy)]
struct Ship<const KNOWN: bool>(usize);

impl<const KNOWN: bool> TransformId for Ship<KNOWN> {
    type World = Fleet;

    fn transform<'w>(&self, fleet: &'w mut Fleet) -> Option<TransformMut<'w>> {
        fleet.ships.get_mut(self.0).map(Into::into)
    }

    fn identity(&self) -> Option<Mark> {
        KNOWN.then(|| Mark::of(&self.0))
    }
}

/// Another value of a ship.
struct Glow(usize);

impl Target for Glow {
    type World = Fleet;
    type Value = f32;

    fn get(&self, fleet: &mut Fleet) -> Option<f32> {
        Some(fleet.glow[self.0])
    }

    fn set(&self, fleet: &mut Fleet, glow: f32) -> Option<()> {
        fleet.glow[self.0] = glow;
        Some(())
    }

    fn identity(&self) -> Option<Mark> {
        Some(Mark::of(&self.0))
    }

    fn place(&self, fleet: &mut Fleet) -> Option<Place> {
        Some(Place::of(&fleet.glow[self.0]))
    }
}

fn finds_by_id_part_and_field<const KNOWN: bool>() {
    let (mut fleet, mut scheduler) = (Fleet::default(), Scheduler::new());
    let mut cx = scheduler.frame(&mut fleet);
    let (ship, other) = (Ship::<KNOWN>(0), Ship::<KNOWN>(1));
    let rise = cx.start(Tween::target(Translation::of(ship).y(), 1.0, 1));
    let grow = cx.start(ship.do_scale([2.0; 3], 1).delay(5));
    let stranger = cx.start(other.do_scale([2.0; 3], 1));
    let x = Tween::field(
        |fleet: &mut Fleet| Some(&mut fleet.ships[0].translation.x),
        1.0,
        1,
    );
    let slide = cx.start(x);
    let both = Sequence::new().then(other.do_rotate_2d(9.0, 1));
    let both = cx.start(both.then(ship.do_scale([1.0; 3], 1).punch(2)));

    assert_eq!(cx.tweens_of(ship).handles(), [rise, grow, slide, both]);
    assert_eq!(cx.tweens_of(other).handles(), [stranger, both]);
    assert_eq!(cx.tweens_of(Scale::of(ship)).handles(), [grow, both]);
    assert_eq!(cx.tweens_of(Translation::of(ship).x()).handles(), [slide]);
    let whole = Field::new(|fleet: &mut Fleet| Some(&mut fleet.ships[0].translation));
    assert_eq!(cx.tweens_of(whole).kill(), 2);
    assert_eq!(cx.all_tweens().handles(), [grow, stranger, both]);
    assert_eq!(cx.tweens_of(Ship::<KNOWN>(7)).kill(), 0);
}

#[test]
fn tweens_are_found_by_their_id_their_part_and_their_field() {
    finds_by_id_part_and_field::<false>();
    finds_by_id_part_and_field::<true>();
}

#[test]
fn an_identity_gathers_the_values_of_one_object_and_places_tell_them_apart() {
    let (mut fleet, mut scheduler) = (Fleet::default(), Scheduler::new());
    let mut cx = scheduler.frame(&mut fleet);
    let glow = cx.start(Tween::target(Glow(0), 1.0, 1));
    let grow = cx.start(Ship::<true>(0).do_scale([2.0; 3], 1).take_over());
    cx.start(Tween::target(Glow(1), 1.0, 1));
    assert_eq!(cx.tweens_of(Ship::<true>(0)).handles(), [glow, grow]);
    assert_eq!(cx.tweens_of(Glow(0)).handles(), [glow]);
}

#[test]
fn a_target_that_cannot_be_compared_says_so() {
    struct Nameless;

    impl Target for Nameless {
        type World = Game;
        type Value = f32;

        fn get(&self, game: &mut Game) -> Option<f32> {
            X.get(game)
        }

        fn set(&self, game: &mut Game, value: f32) -> Option<()> {
            X.set(game, value)
        }
    }

    let errors = errors_of(|| {
        let (mut stage, _) = Stage::playing(Tween::target(Nameless, 1.0, 1).take_over());
        assert_eq!(stage.cx().tweens_of(Nameless).kill(), 0);
    });
    assert_eq!(errors.len(), 2);
    assert!(errors[0].contains("neither an `identity` nor a `place`"));
}

#[test]
fn taking_over_kills_the_other_when_the_delay_ends_and_goes_on_from_there() {
    let (mut stage, _) = Stage::playing(to(X, 8.0, 800).on_kill(say_x("killed")));
    let other = stage.cx().start(to(Y, 8.0, 800));
    stage.cx().start(to(X, 0.0, 200).delay(ms(200)).take_over());
    assert_eq!(stage.trace(100), [1.0, 2.0, 1.0, 0.0, 0.0]);
    assert_eq!(stage.game.log, ["killed 2"]);
    assert_eq!(stage.cx().all_tweens().handles(), [other]);
}

#[test]
fn taking_over_spares_punches_finished_steps_and_what_is_queued_behind() {
    let mut stage = Stage::new();
    let done = stage
        .cx()
        .start(Sequence::new().then(to(X, 1.0, 50)).then(to(Y, 1.0, 900)));
    stage
        .cx()
        .start(Sequence::new().interval(5).then(to(X, 1.0, 50)));
    stage.cx().start(to(X, 1.0, 50).delay(5));
    let punch = stage.cx().start(to(X, 1.0, 900).punch(2));
    let taker = stage.cx().start(to(X, 3.0, 900).delay(ms(100)).take_over());
    let queued = stage.cx().start(to(X, 1.0, 50).delay(5));
    stage.tick(100);
    assert_eq!(
        stage.cx().all_tweens().handles(),
        [done, punch, taker, queued]
    );
}

#[test]
fn a_step_a_script_and_a_callback_can_take_over() {
    #[co::coroutine]
    fn script(#[context] _cx: &mut Frame<'_, Game>) {
        yield_from!(to(X, 0.0, 200).delay(ms(200)).take_over());
    }

    let starts: [fn(&mut Frame<'_, Game>); 2] = [
        |cx| _ = cx.start(script()),
        |cx| {
            _ = cx.start(
                Sequence::new()
                    .interval(ms(200))
                    .then(to(X, 0.0, 200).take_over()),
            )
        },
    ];
    for start in starts {
        let (mut stage, _) = Stage::playing(to(X, 8.0, 800));
        start(&mut stage.cx());
        assert_eq!(stage.trace(100), [1.0, 2.0, 1.0, 0.0, 0.0]);
    }
    let back = |cx: &mut Frame<'_, Game>| _ = cx.start(to(X, 0.0, 200).take_over());
    let (mut stage, _) = Stage::playing(to(X, 2.0, 200).repeat_forever().on_loop(back));
    assert_eq!(stage.trace(100), [1.0, 2.0, 1.0, 0.0, 0.0]);
}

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
        let (mut fleet, mut scheduler) = (Fleet::default(), Scheduler::new());
        let turn = scheduler.start(
            &mut fleet,
            Ship::<true>(0).do_rotate_2d(90.0, 1).spring(0.3),
        );
        scheduler.tick(&mut fleet, ms(200));
        if retargets {
            scheduler
                .frame(&mut fleet)
                .tweens(turn)
                .retarget([0.0, 0.0, 90.001]);
        }
        scheduler.tick(&mut fleet, ms(200));
        fleet.ships[0].rotation.to_array()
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
fn playing_backwards_retraces_the_way_and_ends_at_the_start() {
    let steps = Sequence::new()
        .then(to(X, 4.0, 200).ease(Ease::InQuad))
        .call(say_x("call"))
        .then(to(X, 8.0, 100).repeat(2).on_complete(say("step done")))
        .on_complete(say("done"));
    let mut stage = Stage::new();
    let task = stage.cx().start_task(steps.delay(ms(50)));
    assert_eq!(stage.trace(100), [0.25, 2.25, 6.0, 6.0]);
    stage.cx().all_tweens().play_backwards();
    assert_eq!(stage.trace(100), [6.0, 2.25, 0.25, 0.0]);
    assert_eq!(task.take_output(), Some(TweenEnd::Rewound));
    assert_eq!(stage.game.log, ["call 4", "call 4"]);
}

#[test]
fn a_kept_tween_goes_to_and_fro_as_a_hover_does() {
    let (mut stage, hover) = Stage::playing(to(X, 4.0, 200).auto_kill(false));
    for _ in 0..2 {
        assert_eq!(stage.trace(100), [2.0, 4.0, 4.0]);
        stage.cx().tweens(hover).play_backwards();
        assert_eq!(stage.trace(100), [2.0, 0.0, 0.0]);
        stage.cx().tweens(hover).play_forwards();
    }
}

#[test]
fn on_update_sees_each_frames_value_once_and_comes_before_on_complete() {
    let tween = || {
        to(X, 4.0, 200)
            .on_update(say_x("at"))
            .on_complete(say("done"))
    };
    let (mut alone, _) = Stage::playing(tween());
    let (mut nested, _) = Stage::playing(Sequence::new().then(tween()).interval(1));
    for stage in [&mut alone, &mut nested] {
        stage.trace::<4>(100);
        assert_eq!(stage.game.log, ["at 0", "at 2", "at 4", "done"]);
    }
}

#[test]
fn a_flat_turn_is_retargeted_in_degrees() {
    use coroutine_core::tween::{Transform, glam::Quat};

    let (mut ship, mut scheduler) = (Transform::IDENTITY, Scheduler::new());
    let turn = scheduler.start(&mut ship, crate::transform::Ship.do_rotate_2d(90.0, 1));
    scheduler.tick(&mut ship, ms(500));
    scheduler.frame(&mut ship).tweens(turn).retarget(-30.0);
    scheduler.tick(&mut ship, ms(1000));
    assert!(
        ship.rotation
            .abs_diff_eq(Quat::from_rotation_z(-30_f32.to_radians()), 1e-6)
    );
}
