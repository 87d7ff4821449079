use std::fmt::Debug;

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::glam::{DVec3, Vec2, Vec3, Vec3A, Vec4};
use coroutine_core::tween::{Animation, Field, TweenEnd, Tweenable};

use crate::stage::{Game, Stage, X, ms, say, say_x, to};

/// The world after each quarter of a second.
fn quarters<V: Clone>(mut world: V, tween: impl Animation<V>) -> [V; 4] {
    let mut scheduler = Scheduler::new();
    scheduler.start(&mut world, tween);
    std::array::from_fn(|_| {
        scheduler.tick(&mut world, ms(250));
        scheduler.present(&mut world, |world| world.clone())
    })
}

#[test]
fn a_closure_target_with_every_common_setting() {
    #[derive(Default)]
    struct World {
        x: f32,
        loops: u32,
        done: u32,
    }
    let tween = Tween::field(|world: &mut World| Some(&mut world.x), 10.0_f32, ms(1000))
        .ease(Ease::OutQuad)
        .delay(ms(250))
        .repeat(3)
        .on_loop(|cx| cx.world.loops += 1)
        .on_complete(|cx| cx.world.done += 1);
    let (mut world, mut scheduler) = (World::default(), Scheduler::new());
    scheduler.start(&mut world, tween);
    scheduler.tick(&mut world, ms(1750));
    assert_eq!((world.x, world.loops, world.done), (7.5, 1, 0));
    scheduler.tick(&mut world, ms(1500));
    assert_eq!((world.x, world.loops, world.done), (10.0, 3, 1));
    assert!(scheduler.is_empty());
}

#[test]
fn the_step_inside_start_adds_no_time() {
    let mut stage = Stage::new();
    stage.tick(500);
    stage.cx().start(to(X, 8.0, 1000));
    assert_eq!(stage.x(), 0.0);
    assert_eq!(stage.trace(250), [2.0, 4.0, 6.0, 8.0]);
    assert!(stage.scheduler.is_empty());
}

#[test]
fn the_start_value_is_read_when_the_delay_ends() {
    let (mut stage, _) = Stage::playing(to(X, 8.0, 1000).delay(ms(500)).on_start(say_x("start")));
    stage.tick(250);
    stage.game.values[0] = 4.0;
    assert_eq!(stage.trace(500), [5.0, 7.0, 8.0]);
    assert_eq!(stage.game.log, ["start 4"]);
}

#[test]
fn the_last_write_is_exactly_the_end_value() {
    // In `f32`, 1e8 + (0.1 - 1e8) is 0.
    for &ease in Ease::ALL {
        let (mut stage, _) = Stage::playing(to(X, 0.1, 100).from(1e8).ease(ease));
        assert_eq!(stage.trace::<7>(16)[6], 0.1, "{ease:?}");
    }
}

#[test]
fn numbers_arrays_and_vectors_move() {
    fn halfway<V: Tweenable + PartialEq + Debug + 'static>(start: V, middle: V, end: V) {
        let trace = quarters(
            start,
            Tween::field(|v: &mut V| Some(v), end.clone(), ms(1000)),
        );
        assert_eq!((&trace[1], &trace[3]), (&middle, &end));
    }
    halfway(1.0_f64, 2.0, 3.0);
    halfway(200_u8, 100, 0);
    halfway(i64::MAX - 10, i64::MAX - 5, i64::MAX);
    halfway([0.0_f32, 8.0], [1.0, 4.0], [2.0, 0.0]);
    halfway(Vec2::ZERO, Vec2::X, Vec2::X * 2.0);
    halfway(Vec3::ZERO, Vec3::Y, Vec3::Y * 2.0);
    halfway(Vec3A::ZERO, Vec3A::Z, Vec3A::Z * 2.0);
    halfway(Vec4::ZERO, Vec4::W, Vec4::W * 2.0);
    halfway(DVec3::ONE, DVec3::ZERO, DVec3::NEG_ONE);
}

#[test]
fn an_integer_saturates_where_an_easing_overshoots() {
    let tween = Tween::field(|v: &mut u8| Some(v), 255, ms(1000)).ease(Ease::OutBack);
    assert_eq!(quarters(0, tween), [208, 255, 255, 255]);
}

#[test]
fn any_type_moves_with_a_lerp_function() {
    let typewriter = Tween::field(|text: &mut String| Some(text), "door".into(), ms(1000))
        .lerp(|_, end, t| end[..(end.len() as f32 * t) as usize].into());
    assert_eq!(
        quarters(String::new(), typewriter),
        ["d", "do", "doo", "door"]
    );
}

#[test]
fn a_setter_gets_the_eased_time() {
    let tween = Tween::setter(|volume: &mut f32, t| *volume = 16.0 * t, ms(1000));
    assert_eq!(
        quarters(-1.0, tween.ease(Ease::InQuad)),
        [1.0, 4.0, 9.0, 16.0]
    );
    let counter = Tween::setter(|laps: &mut f32, t| *laps = t, ms(500));
    assert_eq!(
        quarters(0.0, counter.repeat(2).incremental()),
        [0.5, 1.0, 1.5, 2.0]
    );
}

#[test]
fn from_reversed_and_relative_choose_the_ends() {
    let tween = || Tween::target(Field::new(|x: &mut f32| Some(x)), 8.0, ms(1000));
    assert_eq!(quarters(4.0, tween().from(0.0)), [2.0, 4.0, 6.0, 8.0]);
    assert_eq!(quarters(4.0, tween().reversed()), [7.0, 6.0, 5.0, 4.0]);
    assert_eq!(quarters(4.0, tween().relative()), [6.0, 8.0, 10.0, 12.0]);
    assert_eq!(
        quarters(4.0, tween().relative().reversed()),
        [10.0, 8.0, 6.0, 4.0]
    );
}

#[test]
fn a_from_tween_jumps_to_its_start_at_once() {
    let (stage, _) = Stage::playing(to(X, 8.0, 1000).reversed());
    assert_eq!(stage.x(), 8.0);
}

#[test]
fn a_speed_based_tween_takes_as_long_as_the_way_needs() {
    let tween = Tween::field(|v: &mut [f32; 2]| Some(v), [3.0, 4.0], ms(0)).at_speed(10.0);
    let trace = quarters([0.0; 2], tween);
    assert_eq!(trace[..2], [[1.5, 2.0], [3.0, 4.0]]);

    let (stage, _) = Stage::playing(to(X, 0.0, 1000).at_speed(1.0).on_complete(say("there")));
    assert_eq!(stage.game.log, ["there"]);
}

#[test]
fn a_target_that_is_gone_ends_the_tween_without_on_complete() {
    for delay in [0, 500] {
        let mut stage = Stage::new();
        let tween = to(X, 8.0, 1000).delay(ms(delay));
        let tween = tween.on_complete(say("complete")).on_kill(say("kill"));
        let task = stage.cx().start_task(tween);
        stage.tick(250);
        stage.game.values.clear();
        stage.scheduler.tick(&mut stage.game, ms(250));
        assert_eq!(task.take_output(), Some(TweenEnd::TargetGone));
        assert_eq!(stage.game.log, ["kill"]);
    }
    let setter = Tween::setter(
        |game: &mut Game, t| game.values.get_mut(9).map(|v| *v = t),
        ms(9),
    );
    let task = Stage::new().cx().start_task(setter);
    assert_eq!(task.take_output(), Some(TweenEnd::TargetGone));
}

#[test]
fn a_punch_swings_out_by_its_strength_and_dies_away() {
    let mut stage = Stage::new();
    stage.game.values[0] = 0.1;
    stage.cx().start(to(X, 8.0, 800).punch(4));
    let trace: [f32; 8] = stage.trace(100);
    for (x, offset) in trace.into_iter().zip([8.0, 0.0, -6.0, 0.0, 4.0, 0.0, -2.0]) {
        assert!((x - 0.1 - offset).abs() < 1e-4, "{trace:?}");
    }
    assert_eq!(trace[7], 0.1);
}

#[test]
fn a_shake_follows_its_seed_stays_within_its_strength_and_ends_at_rest() {
    let (rest, strength) = (Vec3::splat(0.1), Vec3::new(2.0, 2.0, 0.0));
    let shake = |seed| {
        let tween = Tween::field(|v: &mut Vec3| Some(v), strength, ms(1000));
        quarters(rest, tween.shake(10, seed))
    };
    assert_eq!(shake(1), shake(1));
    assert_ne!(shake(1), shake(2));
    let all: Vec<Vec3> = (0..1000).flat_map(shake).map(|v| v - rest).collect();
    assert!(all.iter().all(|offset| offset.abs().cmple(strength).all()));
    assert!(all.iter().any(|offset| offset.x > 1.0 && offset.y < -1.0));
    assert_eq!(shake(1)[3], rest);
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    let builds: [(fn(), &str); 5] = [
        (|| drop(to(X, 1.0, 1).speed(f32::NAN)), "must be finite"),
        (|| drop(to(X, 1.0, 1).speed(-1.0)), "not negative"),
        (|| drop(to(X, 1.0, 1).at_speed(0.0)), "above zero"),
        (
            || drop(to(X, 1.0, 1).relative().lerp(|a, _, _| *a)),
            "cannot be combined",
        ),
        (
            || drop(to(X, 1.0, 1).at_speed(1.0).punch(2)),
            "cannot be combined",
        ),
    ];
    for (build, reason) in builds {
        let payload = std::panic::catch_unwind(build).unwrap_err();
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted
            .or(payload.downcast_ref::<&str>().copied())
            .unwrap();
        assert!(message.contains(reason), "{message}");
    }
}
