use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::TweenEnd;

use crate::stage::{Stage, Value, X, Y, assert_close, ms, say, say_x, to};

#[test]
fn then_reads_its_start_value_when_its_turn_comes() {
    let sequence = Sequence::new()
        .then(to(X, 8.0, 1000))
        .then(to(X, 0.0, 1000));
    let (mut stage, _) = Stage::playing(sequence);
    assert_eq!(stage.trace(750), [6.0, 4.0, 0.0]);
    assert!(stage.scheduler.is_empty());
}

#[test]
fn join_starts_with_the_last_step_and_then_waits_for_both() {
    let sequence = Sequence::new()
        .interval(ms(500))
        .then(to(X, 8.0, 500))
        .join(to(Y, 8.0, 1000))
        .then(to(X, 0.0, 500));
    let (mut stage, _) = Stage::playing(sequence);
    let trace = [(); 4].map(|()| (stage.tick(500), stage.y()));
    assert_eq!(trace, [(0.0, 0.0), (8.0, 4.0), (8.0, 8.0), (0.0, 8.0)]);
}

#[test]
fn inserted_steps_and_callbacks_see_the_world_of_their_moment() {
    let sequence = Sequence::new()
        .call_at(ms(750), say_x("late"))
        .insert(ms(500), to(Y, 8.0, 1000).on_start(say_x("inserted")))
        .insert(ms(0), to(X, 8.0, 1000))
        .call_at(ms(250), say_x("early"))
        .call(say("end"));
    let (mut stage, _) = Stage::playing(sequence);
    stage.tick(1250);
    assert_eq!(stage.game.log, ["early 2", "inserted 4", "late 6"]);
    assert_eq!(stage.y(), 6.0);
    stage.tick(250);
    assert_eq!(stage.game.log[3..], ["end"]);
}

#[test]
fn steps_keep_their_own_delay_loops_and_speed() {
    let inner = Sequence::new().interval(ms(1000)).then(to(X, 8.0, 1000));
    let sequence = Sequence::new()
        .then(to(X, 4.0, 1000).delay(ms(500)).yoyo().repeat(2).speed(2.0))
        .then(inner.speed(2.0));
    let (mut stage, _) = Stage::playing(sequence);
    assert_eq!(
        stage.trace(250),
        [0.0, 2.0, 4.0, 2.0, 0.0, 0.0, 0.0, 4.0, 8.0]
    );
}

#[test]
fn steps_after_a_speed_based_one_wait_for_as_long_as_it_takes() {
    let path = [2.0, 8.0, 6.0].map(|stop| to(X, stop, 0).at_speed(2.0));
    let (mut stage, handle) = Stage::playing(Sequence::chain(path).call(say("there")));
    assert_eq!(stage.trace(1000), [2.0, 4.0, 6.0, 8.0]);
    assert!(stage.game.log.is_empty());
    stage.cx().tweens(handle).complete();
    assert_eq!(
        (stage.x(), &stage.game.log[..]),
        (6.0, &["there".to_owned()][..])
    );
}

#[test]
fn a_restarting_sequence_puts_every_value_back() {
    let sequence = Sequence::new()
        .then(to(X, 8.0, 1000))
        .then(to(Y, 8.0, 1000));
    let (mut stage, _) = Stage::playing(sequence.repeat(2));
    stage.tick(2500);
    assert_eq!((stage.x(), stage.y()), (4.0, 0.0));
}

#[test]
fn a_yoyo_sequence_plays_its_steps_and_calls_backwards() {
    let sequence = Sequence::new()
        .call(say_x("a"))
        .then(to(X, 2.0, 1000).on_complete(say("step")))
        .call(say_x("b"))
        .then(to(X, 8.0, 1000))
        .yoyo()
        .repeat(2)
        .on_loop(say_x("loop"));
    let (mut stage, _) = Stage::playing(sequence);
    assert_eq!(stage.trace(500), [1.0, 2.0, 5.0, 8.0, 5.0, 2.0, 1.0, 0.0]);
    assert_eq!(
        stage.game.log,
        ["a 0", "step", "b 2", "loop 8", "b 2", "a 0", "loop 0"]
    );
}

#[test]
fn nested_loops_multiply() {
    let inner = Sequence::new().then(to(X, 1.0, 10).repeat(2).on_loop(say("i")));
    let outer = Sequence::new().then(inner.repeat(2).on_loop(say("m")));
    let (mut stage, _) = Stage::playing(outer.repeat(2).on_loop(say("o")));
    stage.tick(79);
    assert_eq!(stage.game.log.concat(), "iimiimoiimi");
    stage.tick(1);
    assert_eq!(stage.game.log.concat(), "iimiimoiimiimo");
}

#[test]
fn a_sequence_can_be_built_in_a_loop_or_be_empty() {
    let mut sequence = Sequence::new().boxed();
    for stop in 1..=1000 {
        sequence = sequence.then(to(X, stop as f32, 10));
    }
    let (mut stage, _) = Stage::playing(sequence);
    assert_eq!(stage.tick(5005), 500.5);

    let (stage, _) = Stage::playing(Sequence::new().on_complete(say("done")));
    assert_eq!(stage.game.log, ["done"]);
}

#[test]
fn a_step_whose_target_is_gone_ends_the_whole_sequence() {
    let sequence = Sequence::new()
        .then(to(X, 8.0, 100).on_kill(say("step killed")))
        .then(to(Value(9), 1.0, 100))
        .call(say("never"))
        .on_complete(say("never"))
        .on_kill(say("killed"));
    let mut stage = Stage::new();
    let task = stage.cx().start_task(sequence);
    stage.tick(1000);
    assert_eq!(task.take_output(), Some(TweenEnd::TargetGone));
    assert_eq!(stage.game.log, ["step killed", "killed"]);
}

#[test]
fn a_typed_sequence_is_send_and_its_clone_carries_on_alike() {
    fn is_send(_: &impl Send) {}
    let mut sequence = Sequence::new()
        .then(to(X, 8.0, 1000))
        .call(say_x("between"))
        .then(to(X, 0.0, 1000));
    is_send(&sequence);

    let mut first = Stage::new();
    sequence.step(&mut first.cx());
    first.tick(500);
    sequence.step(&mut first.cx());
    let (mut second, _) = Stage::playing(sequence.clone());
    assert_eq!(second.trace(500), [8.0, 4.0, 0.0]);
    assert_eq!(second.game.log, ["between 8"]);
}

#[test]
fn skipping_whole_runs_still_rewrites_every_step() {
    let sequence = Sequence::new().then(to(X, 8.0, 100)).then(to(Y, 8.0, 100));
    let (mut stage, handle) = Stage::playing(sequence.repeat_forever());
    stage.tick(350);
    assert_eq!((stage.tick(300), stage.y()), (4.0, 0.0));
    stage.cx().tweens(handle).seek(ms(350));
    assert_eq!((stage.x(), stage.y()), (8.0, 4.0));
}

#[test]
fn steps_that_jump_look_the_same_in_every_loop_and_after_a_restart() {
    let steps = || {
        let late = Sequence::new().then(to(Y, 1.0, 200).from(3.0));
        let steps = Sequence::new().then(to(X, 1.0, 200).from(3.0)).then(late);
        steps.then(to(X, 7.0, 200).reversed()).repeat_forever()
    };
    for (steps, skipped) in [(steps(), 0), (steps().yoyo(), 600)] {
        let (mut stage, handle) = Stage::playing(steps);
        let look = |stage: &mut Stage| -> [_; 6] {
            std::array::from_fn(|i| (stage.tick(if i == 0 { 50 } else { 100 }), stage.y()))
        };
        let first = look(&mut stage);
        assert_eq!(first[1], (1.5, 0.0));
        stage.tick(50 + skipped);
        assert_eq!(look(&mut stage), first);
        stage.cx().tweens(handle).restart();
        assert_eq!(look(&mut stage), first);
    }
}

#[test]
fn prepending_pushes_back_what_was_added_before_and_nothing_later() {
    let steps = Sequence::new()
        .call(say("first"))
        .then(to(X, 4.0, 200))
        .call_at(ms(100), say_x("pushed back"))
        .prepend(to(X, 2.0, 0).at_speed(10.0))
        .call_at(ms(100), say_x("in place"))
        .prepend(Sequence::new().call(say("prepended")));
    let (mut stage, _) = Stage::playing(steps);
    assert_eq!(stage.trace(100), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(
        stage.game.log,
        ["prepended", "in place 1", "first", "pushed back 3"]
    );
}

#[test]
fn an_eased_sequence_bends_the_time_of_its_steps_and_calls() {
    let steps = Sequence::new()
        .then(to(X, 4.0, 100))
        .call(say("call"))
        .then(to(X, 16.0, 300));
    let (mut stage, _) = Stage::playing(steps.ease(Ease::InQuad));
    assert_close([stage.tick(100), stage.tick(99)], [1.0, 3.9601]);
    assert!(stage.game.log.is_empty());
    assert_close(
        [stage.tick(1), stage.tick(100), stage.tick(100)],
        [4.0, 9.0, 16.0],
    );
    assert_eq!(stage.game.log, ["call"]);
}

#[test]
fn a_sequence_follows_a_curve_that_turns_round() {
    for &ease in Ease::ALL {
        let steps = Sequence::chain([1.0, 2.0, 3.0, 4.0].map(|end| to(X, end, 250)));
        let (mut stage, _) = Stage::playing(steps.ease(ease));
        for frame in 1..=100 {
            let expected = 4.0 * ease.at(frame as f32 / 100.0).clamp(0.0, 1.0);
            assert!(
                (stage.tick(10) - expected).abs() < 0.01,
                "{ease:?} in frame {frame}"
            );
        }
        assert!(stage.scheduler.is_empty());
    }
}

#[test]
#[should_panic = "no length to ease"]
fn a_sequence_of_unknown_length_cannot_be_eased() {
    drop(
        Sequence::new()
            .then(to(X, 1.0, 0).at_speed(1.0))
            .ease(Ease::InQuad),
    );
}

#[test]
fn closures_keep_a_script_clone_and_send() {
    #[co::coroutine(derive(Clone))]
    fn script(#[context] _cx: &mut Frame<'_, f32>) {
        let slide = Tween::field(|x: &mut f32| Some(x), 2.0, 1).on_complete(|cx| *cx.world += 1.0);
        let set = Tween::setter(|x: &mut f32, t| *x = 3.0 + t, 1);
        yield_from!(
            Sequence::new()
                .then(slide)
                .then(set)
                .call(|cx| *cx.world *= 2.0)
        );
    }

    let original = script();
    let copy = original.clone();
    let elsewhere = std::thread::spawn(move || {
        let (mut x, mut scheduler) = (0.0, Scheduler::new());
        scheduler.start(&mut x, copy);
        scheduler.tick(&mut x, ms(2000));
        x
    });
    assert_eq!(elsewhere.join().unwrap(), 8.0);
}

#[test]
fn in_an_eased_sequence_each_callback_fires_once_a_run() {
    for &ease in Ease::ALL {
        let chest = Sequence::new()
            .then(to(X, 1.0, 100).on_start(say("a")).on_complete(say("b")))
            .call(say("c"))
            .then(to(X, 2.0, 400).repeat(2).on_loop(say("d")))
            .call(say("e"))
            .ease(ease);
        let (mut stage, _) = Stage::playing(chest.clone().repeat(2));
        stage.trace::<190>(10);
        assert_eq!(stage.game.log.concat(), "abcdde".repeat(2), "{ease:?}");
        let (mut stage, _) = Stage::playing(chest.yoyo().repeat(2));
        stage.tick(2000);
        assert_eq!(stage.game.log.concat(), "abcddeec", "{ease:?}");
    }
}

#[test]
fn of_two_steps_on_one_value_the_later_wins_until_time_goes_back_past_it() {
    let steps = Sequence::new()
        .then(to(X, 8.0, 800))
        .insert(ms(200), to(X, 0.0, 200));
    let (mut stage, _) = Stage::playing(steps.clone().yoyo().repeat(2));
    assert_eq!(stage.trace(100), [1.0, 2.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(stage.trace(100), [0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 1.0, 0.0]);
    let (mut stage, _) = Stage::playing(steps.repeat(2));
    stage.tick(800);
    assert_eq!(stage.trace(100), [1.0, 2.0, 1.0, 0.0, 0.0]);
}
