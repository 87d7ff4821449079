use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::scheduler::from_fn;
use coroutine_core::{Handle, Owner};

use crate::stage::{Game, Stage, X, Y, errors_of, ms, say, say_x, to};

/// Tweens of x and y, named for them, and a run that is named "x" too but is no tween.
fn crowd() -> (Stage, [Handle; 3]) {
    let mut stage = Stage::new();
    let mut cx = stage.cx();
    let idle = from_fn(|_: &mut Frame<'_, Game>| Step::<Wait, ()>::Yielded(Wait::NextFrame));
    let handles = [
        cx.prepare(to(X, 8.0, 1000)).name("x").start(),
        cx.prepare(to(Y, 8.0, 1000))
            .name("y")
            .owner(Owner(7))
            .start(),
        cx.prepare(idle).name("x").start(),
    ];
    (stage, handles)
}

#[test]
fn pause_play_and_kill_by_handle() {
    let (mut stage, [x, ..]) = crowd();
    stage.tick(250);
    stage.cx().tweens(x).pause();
    assert_eq!((stage.tick(250), stage.y()), (2.0, 4.0));
    stage.cx().tweens(x).play();
    assert_eq!(stage.tick(250), 4.0);
    assert_eq!(stage.cx().tweens(x).kill(), 1);
    assert_eq!((stage.tick(250), stage.y()), (4.0, 8.0));
    assert_eq!(stage.cx().tweens(x).kill(), 0);
}

#[test]
fn names_owners_and_all_leave_other_runs_alone() {
    let (mut stage, [x, y, idle]) = crowd();
    let mut cx = stage.cx();
    assert_eq!(cx.tweens(Owner(7)).handles(), [y]);
    assert_eq!(cx.tweens(idle).handles(), []);

    assert_eq!(cx.tweens("x").pause(), 1);
    assert_eq!(
        [x, y, idle].map(|run| cx.is_paused(run)),
        [true, false, false]
    );
    assert_eq!(cx.all_tweens().pause(), 2);
    cx.pause(idle);
    cx.all_tweens().play();
    assert_eq!(
        [x, y, idle].map(|run| cx.is_paused(run)),
        [false, false, true]
    );
    cx.tweens("x").kill();
    assert_eq!(
        [x, y, idle].map(|run| cx.is_executing(run)),
        [false, true, true]
    );
    cx.all_tweens().kill();
    assert_eq!(
        [x, y, idle].map(|run| cx.is_executing(run)),
        [false, false, true]
    );
}

#[test]
fn callbacks_run_in_the_order_added_and_auto_kill_follows() {
    let mut boxed = Sequence::new().then(to(Y, 1.0, 10)).boxed();
    boxed = boxed.on_kill(say("kill"));
    for number in 1..=3 {
        boxed = boxed.on_complete(say(number));
    }
    let typed = to(X, 1.0, 10).on_complete(say(4)).on_complete(say(5));
    let (mut stage, _) = Stage::playing(boxed);
    stage.cx().start(typed);
    stage.tick(10);
    assert_eq!(stage.game.log, ["1", "2", "3", "kill", "4", "5"]);
    assert!(stage.scheduler.is_empty());
}

#[test]
fn without_auto_kill_a_finished_tween_wakes_its_waiters_and_restarts() {
    let tween = to(X, 8.0, 1000).auto_kill(false);
    let (mut stage, handle) = Stage::playing(tween.on_complete(say("done")).on_kill(say("kill")));
    for _ in 0..2 {
        stage.game.log.clear();
        stage.await_end(handle);
        assert_eq!(stage.trace(500), [4.0, 8.0]);
        assert_eq!(stage.game.log, ["done", "awaited Done"]);
        assert!(stage.cx().tweens(handle).is_complete());

        stage.game.values[0] = 99.0;
        stage.await_end(handle);
        assert_eq!(stage.tick(500), 99.0);
        assert_eq!(stage.game.log[2..], ["awaited Done"]);

        stage.cx().tweens(handle).restart();
        assert_eq!(stage.x(), 0.0);
        assert!(!stage.cx().tweens(handle).is_complete());
    }
    stage.cx().tweens(handle).kill();
    assert_eq!(stage.game.log[3..], ["kill"]);
}

#[test]
fn a_tween_can_restart_itself_from_on_complete() {
    let tween = to(X, 8.0, 1000).auto_kill(false).on_complete(|cx| {
        let own = cx.handle().unwrap();
        cx.tweens(own).restart();
    });
    let (mut stage, _) = Stage::playing(tween);
    assert_eq!(stage.trace(500), [4.0, 0.0, 4.0, 0.0]);
}

#[test]
fn complete_ends_a_tween_now_even_if_it_is_paused_or_delayed() {
    let tween = to(X, 8.0, 1000).delay(ms(500)).repeat(2);
    let (mut stage, handle) = Stage::playing(tween.on_loop(say_x("loop")).on_complete(say("done")));
    stage.cx().tweens(handle).pause();
    stage.cx().tweens(handle).complete();
    assert_eq!(stage.game.log, ["loop 8", "loop 8", "done"]);
    assert!(stage.scheduler.is_empty());
}

#[test]
fn an_endless_tween_refuses_to_complete() {
    let endless = Sequence::new().then(to(X, 8.0, 1000).repeat_forever());
    let (mut stage, handle) = Stage::playing(endless);
    let errors = errors_of(|| _ = stage.cx().tweens(handle).complete());
    assert_eq!(
        errors,
        ["an endless tween cannot complete; kill it instead"]
    );
    assert_eq!(stage.tick(250), 2.0);
}

#[test]
fn rewind_goes_back_to_the_start_and_pauses() {
    let (mut stage, handle) = Stage::playing(to(X, 8.0, 1000).delay(ms(250)).on_start(say("go")));
    stage.tick(750);
    stage.cx().tweens(handle).rewind();
    assert_eq!((stage.x(), stage.tick(500)), (0.0, 0.0));
    stage.cx().tweens(handle).play();
    assert_eq!(stage.trace(250), [0.0, 2.0]);
    assert_eq!(stage.game.log, ["go", "go"]);
}

#[test]
fn a_paused_sequence_can_be_scrubbed_without_callbacks() {
    let sequence = Sequence::new()
        .then(to(X, 8.0, 1000))
        .call(say("middle"))
        .then(to(Y, 8.0, 1000))
        .on_complete(say("done"));
    let (mut stage, handle) = Stage::playing(sequence);
    stage.cx().tweens(handle).pause();
    for (time, values) in [
        (ms(1500), [8.0, 4.0]),
        (Duration::MAX, [8.0, 8.0]),
        (ms(250), [2.0, 0.0]),
    ] {
        stage.cx().tweens(handle).seek(time);
        stage.tick(100);
        assert_eq!(stage.game.values, values);
    }
    assert!(stage.game.log.is_empty());
    stage.cx().tweens(handle).play();
    stage.tick(1750);
    assert_eq!(stage.game.log, ["middle", "done"]);
}

#[test]
fn speed_can_change_in_every_frame_without_costing_one() {
    let mut stage = Stage::new();
    stage.cx().start(from_fn(|cx: &mut Frame<'_, Game>| {
        let factor = cx.time.frame() as f32 - 1.0;
        cx.all_tweens().set_speed(factor.max(0.0));
        Step::<Wait, ()>::Yielded(Wait::NextFrame)
    }));
    stage.cx().start(to(X, 8.0, 800));
    assert_eq!(stage.trace(100), [0.0, 1.0, 3.0, 6.0]);

    let errors = errors_of(|| assert_eq!(stage.cx().all_tweens().set_speed(f32::NAN), 0));
    assert_eq!(errors.len(), 1);
}

#[test]
fn a_decimal_speed_ends_on_the_frame_that_arithmetic_says() {
    let (mut stage, _) = Stage::playing(to(X, 1.0, 700).speed(0.7));
    stage.trace::<10>(100);
    assert!(stage.scheduler.is_empty());
}

#[test]
fn an_unscaled_tween_plays_while_time_stands_still() {
    let (mut stage, _) = Stage::playing(to(X, 8.0, 1000).unscaled());
    stage.cx().start(to(Y, 8.0, 1000));
    stage.cx().set_time_scale(0.0);
    assert_eq!((stage.tick(500), stage.y()), (4.0, 0.0));
    stage.cx().set_time_scale(0.5);
    assert_eq!((stage.tick(250), stage.y()), (6.0, 1.0));
}

#[test]
fn a_tween_that_is_kept_after_it_completed_plays_again() {
    let mut tween = to(X, 8.0, 1000);
    let mut stage = Stage::new();
    stage.tick(1000);
    while let Step::Yielded(_) = tween.step(&mut stage.cx()) {}
    assert_eq!(stage.x(), 8.0);
    stage.cx().start(tween);
    assert_eq!(stage.trace(500), [4.0, 8.0]);
}
