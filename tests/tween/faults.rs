//! Faults that other tween libraries are known to have had.

use std::time::Duration;

use coroutine_core::Ease;
use coroutine_core::prelude::*;

use crate::stage::{Game, Stage, X, Y, errors_of, ms, say, say_x, to};

fn kill_own(cx: &mut Frame<'_, Game>) {
    let own = cx.handle().unwrap();
    cx.tweens(own).kill();
}

#[test]
fn zero_duration_writes_the_exact_end_and_completes_once() {
    for &ease in Ease::ALL {
        let (mut stage, _) = Stage::playing(to(X, 0.1, 0).ease(ease).on_complete(say_x("done")));
        assert!(stage.scheduler.is_empty());
        stage.tick(16);
        assert_eq!(stage.game.log, ["done 0.1"]);
    }
    let (stage, _) = Stage::playing(to(X, 1.0, 0).yoyo().repeat(3).on_loop(say_x("loop")));
    assert_eq!(stage.game.log, ["loop 1", "loop 0", "loop 1"]);
    let (stage, _) = Stage::playing(to(X, 1.0, 0).yoyo().repeat(u32::MAX - 1));
    assert_eq!((stage.x(), stage.scheduler.len()), (0.0, 0));
}

#[test]
fn zero_duration_looped_for_ever_is_one_run_and_one_error() {
    let endless = || to(X, 8.0, 0).repeat_forever().on_loop(say_x("loop"));
    for sequence in [
        Sequence::default().then(endless()),
        Sequence::default().then(endless().at_speed(1.0).from(8.0)),
        Sequence::default()
            .then(to(X, 8.0, 0))
            .call(say_x("loop"))
            .repeat_forever(),
    ] {
        let errors = errors_of(|| {
            let (mut stage, _) = Stage::playing(sequence);
            stage.trace::<3>(16);
            assert_eq!(stage.game.log, ["loop 8"]);
            assert!(stage.scheduler.is_empty());
        });
        assert_eq!(
            errors,
            ["a tween of no length cannot repeat for ever, so it plays once"]
        );
    }
    assert_eq!(errors_of(|| _ = Stage::playing(endless())).len(), 1);
}

#[test]
fn a_tween_may_kill_itself_from_its_completion_or_kill_callback() {
    for (auto_kill, from_outside) in [(true, false), (false, false), (true, true)] {
        let tween = to(X, 8.0, 100)
            .auto_kill(auto_kill)
            .on_complete(kill_own)
            .on_complete(say("done"))
            .on_kill(kill_own)
            .on_kill(|cx| _ = cx.all_tweens().kill())
            .on_kill(say("kill"));
        let (mut stage, handle) = Stage::playing(tween);
        let errors = errors_of(|| {
            if from_outside {
                stage.cx().tweens(handle).kill();
            }
            stage.trace::<2>(100);
        });
        assert_eq!(errors, [""; 0]);
        assert_eq!(
            stage.game.log,
            ["done", "kill"][usize::from(from_outside)..]
        );
        assert!(stage.scheduler.is_empty());
    }
}

#[test]
fn a_panic_in_a_callback_that_a_command_fires_ends_only_that_run() {
    let broken = || to(X, 8.0, 100).on_complete(|_| panic!("broken"));
    for is_inside in [false, true] {
        let (mut stage, other) = Stage::playing(to(Y, 8.0, 100));
        let run = match is_inside {
            true => stage.cx().start(crate::stage::script(broken())),
            false => stage.cx().start(broken()),
        };
        stage.await_end(run);
        let errors = errors_of(|| _ = stage.cx().tweens(run).complete());
        assert!(errors[0].ends_with("panicked: broken"), "{errors:?}");
        stage.tick(50);
        assert_eq!(stage.game.log, ["awaited Panicked"]);
        assert!(stage.scheduler.is_executing(other));
    }
}

#[test]
fn a_kill_from_a_callback_stops_the_rest_of_a_long_frame() {
    let tween = to(X, 8.0, 10).yoyo().repeat(4).on_loop(say_x("loop"));
    let (mut stage, _) = Stage::playing(tween.on_loop(kill_own).on_complete(say("never")));
    assert_eq!(stage.tick(1000), 8.0);
    assert_eq!(stage.game.log, ["loop 8"]);
}

#[test]
fn a_pause_from_a_callback_holds_the_sequence_at_that_moment() {
    let sequence = Sequence::new()
        .then(to(X, 8.0, 1000))
        .call_at(ms(250), |cx| _ = cx.all_tweens().pause())
        .call_at(ms(250), say("next"));
    let (mut stage, handle) = Stage::playing(sequence);
    assert_eq!(stage.trace(5000), [2.0, 2.0]);
    assert!(stage.game.log.is_empty());
    stage.cx().tweens(handle).play();
    assert_eq!(stage.tick(250), 4.0);
    assert_eq!(stage.game.log, ["next"]);
}

#[test]
fn callbacks_may_start_tweens() {
    let tween = to(X, 8.0, 500).on_complete(|cx| {
        for _ in 0..100 {
            cx.start(to(Y, 8.0, 1000));
        }
        cx.start(to(X, 0.0, 1000));
    });
    let (mut stage, _) = Stage::playing(tween);
    assert_eq!(stage.trace(500), [8.0, 4.0, 0.0]);
    assert_eq!((stage.y(), stage.scheduler.len()), (8.0, 0));
}

#[test]
fn a_fast_sequence_or_tiny_steps_fire_every_callback_once_and_in_order() {
    let nano = Duration::from_nanos(1);
    for (speed, step, frame) in [
        (15.0, ms(10), ms(16)),
        (1.0, nano, ms(16)),
        (15.0, nano * 100, nano),
        (0.3, nano, nano),
    ] {
        let (mut sequence, mut expected) = (Sequence::new().boxed(), Vec::new());
        for i in 0..50 {
            let tween = Tween::target(X, i as f32, step).on_complete(say(format!("step {i}")));
            sequence = sequence.then(tween).call(say(format!("call {i}")));
            expected.extend([format!("step {i}"), format!("call {i}")]);
        }
        let (mut stage, _) = Stage::playing(sequence.speed(speed));
        for _ in 0..400 {
            stage.scheduler.tick(&mut stage.game, frame);
        }
        assert_eq!(stage.game.log, expected);
        assert_eq!((stage.x(), stage.scheduler.len()), (49.0, 0));
    }
}

#[test]
fn an_endless_yoyo_can_be_the_last_step_of_a_sequence() {
    let sequence = Sequence::new()
        .then(to(X, 4.0, 500))
        .then(to(X, 8.0, 1000).yoyo().repeat_forever())
        .on_complete(say("never"));
    let (mut stage, handle) = Stage::playing(sequence);
    assert_eq!(stage.trace(500), [4.0, 6.0, 8.0, 6.0, 4.0, 6.0]);
    assert_eq!(stage.tick(3_600_500), 8.0);
    assert_eq!(stage.cx().tweens(handle).kill(), 1);
    assert!(stage.game.log.is_empty());
}

#[test]
fn a_waiter_on_a_killed_tween_wakes_and_can_tell() {
    let (mut stage, killed) = Stage::playing(to(X, 8.0, 1000));
    let finished = stage.cx().start(to(Y, 8.0, 200));
    stage.await_end(killed);
    stage.await_end(finished);
    stage.cx().tweens(killed).kill();
    stage.trace::<2>(100);
    assert_eq!(stage.game.log, ["awaited Terminated", "awaited Done"]);
}

#[test]
fn a_frame_with_too_many_loops_to_call_back_is_cut_short_with_an_error() {
    let errors = errors_of(|| {
        let count = |cx: &mut Frame<'_, Game>| cx.world.values[1] += 1.0;
        let (mut stage, _) = Stage::playing(
            to(X, 1.0, 10)
                .repeat(u32::MAX)
                .speed(f32::MAX)
                .on_loop(count),
        );
        assert_eq!(stage.tick(16), 1.0);
        assert_eq!(stage.y(), 1e6);
        assert!(stage.scheduler.is_empty());
    });
    assert!(
        errors.len() == 1 && errors[0].contains("over a million loops"),
        "{errors:?}"
    );
}
