use std::time::Duration;

use coroutine_core::Ease;
use coroutine_core::prelude::*;

use crate::stage::{Stage, X, Y, ms, say, say_x, to};

#[test]
fn a_restart_loop_shows_its_end_value_on_the_seam() {
    let (mut stage, _) = Stage::playing(to(X, 8.0, 1000).repeat(2));
    assert_eq!(stage.trace(500), [4.0, 8.0, 4.0, 8.0]);
    assert!(stage.scheduler.is_empty());
}

#[test]
fn a_yoyo_retraces_its_curve_and_ends_exactly_at_its_start() {
    let tween = to(X, 16.0, 1000).ease(Ease::InQuad).yoyo().repeat(2);
    let (mut stage, _) = Stage::playing(tween);
    assert_eq!(stage.trace(250), [1.0, 4.0, 9.0, 16.0, 9.0, 4.0, 1.0, 0.0]);
}

#[test]
fn an_incremental_loop_builds_on_each_run() {
    let (mut stage, _) = Stage::playing(to(X, 3.0, 1000).from(1.0).incremental().repeat(3));
    assert_eq!(stage.trace(500), [2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 7.0]);
}

#[test]
fn left_over_time_carries_through_the_delay_and_the_loops() {
    let (mut stage, _) = Stage::playing(to(X, 8.0, 800).delay(ms(100)).repeat(3));
    assert_eq!(stage.trace(700), [6.0, 5.0, 4.0, 8.0]);
}

#[test]
fn a_long_frame_fires_each_loop_once_with_that_moments_value() {
    let tween = to(X, 8.0, 10).yoyo().repeat(3);
    let (mut stage, _) = Stage::playing(tween.on_complete(say("done")).on_loop(say_x("loop")));
    stage.tick(60_000);
    assert_eq!(stage.game.log, ["loop 8", "loop 0", "loop 8", "done"]);
}

#[test]
fn no_runs_write_nothing_and_complete_after_the_delay() {
    let tween = to(X, 8.0, 1000).from(5.0).delay(ms(100)).repeat(0);
    let (mut stage, _) = Stage::playing(tween.on_loop(say("loop")).on_complete(say_x("done")));
    assert!(stage.game.log.is_empty());
    stage.tick(100);
    assert_eq!(stage.game.log, ["done 0"]);
}

/// Crossing each of these 10¹⁵ seams in turn would never finish.
#[test]
fn a_very_long_frame_over_very_short_loops_ends() {
    let flicker = |value| Tween::target(value, 8.0, Duration::from_nanos(4)).yoyo();
    let pair = Sequence::new().then(flicker(Y).repeat(2)).repeat_forever();
    let both = Sequence::new().then(flicker(X).repeat_forever()).join(pair);
    let (mut stage, handle) = Stage::playing(both);
    let fortnights = Duration::from_secs(4_000_000) + Duration::from_nanos(5);
    stage.scheduler.tick(&mut stage.game, fortnights);
    assert_eq!((stage.x(), stage.y()), (6.0, 6.0));

    stage.cx().tweens(handle).seek(Duration::from_nanos(1));
    assert_eq!((stage.x(), stage.y()), (2.0, 2.0));
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut stage = Stage::new();
    let pair = Sequence::new()
        .then(to(Y, 1.0, 30))
        .call(|_| {})
        .then(to(Y, 2.0, 30));
    stage.cx().start(pair.repeat_forever());
    stage
        .cx()
        .start(to(X, 1.0, 50).yoyo().repeat_forever().speed(1.5));
    stage.cx().start(to(X, 1.0, 60_000));
    stage.trace::<3>(16);
    let counted = allocation_counter::measure(|| {
        stage.trace::<100>(16);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn an_endless_tween_plays_on_after_any_speed() {
    let (mut stage, tween) = Stage::playing(to(X, 1.0, 1000).repeat_forever());
    stage.cx().tweens(tween).set_speed(f32::MAX);
    (0..10).for_each(|_| _ = stage.tick(16));
    stage.cx().tweens(tween).set_speed(1.0);
    let [first, second] = stage.trace(250);
    assert!(
        ((second - first).rem_euclid(1.0) - 0.25).abs() < 1e-5,
        "{first} {second}"
    );
}

#[test]
fn an_endless_incremental_tween_neither_stops_nor_miscounts() {
    let (mut count, mut scheduler) = ((0_u64, [0.0_f64]), Scheduler::new());
    let whole = Tween::field(|count: &mut (u64, [f64; 1])| Some(&mut count.0), 3, ms(1));
    let real = Tween::field(|count: &mut (u64, [f64; 1])| Some(&mut count.1), [0.5], 1);
    scheduler.start(&mut count, whole.incremental().repeat_forever());
    scheduler.start(&mut count, real.incremental().repeat_forever());
    // Two thousand years in all, which is more than 64 bits of nanoseconds.
    for decades in 1..=200_u64 {
        scheduler.tick(&mut count, Duration::from_secs(315_360_001));
        let seconds = decades * 315_360_001;
        assert_eq!(count, (seconds * 3000, [seconds as f64 / 2.0]));
    }
}
