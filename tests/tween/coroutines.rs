//! Tweens inside generated coroutines.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::{Handle, all, race};

use crate::stage::{Game, Stage, X, Y, ms, say, script, to};

#[co::coroutine]
fn there_and_back(#[context] cx: &mut Frame<'_, Game>) {
    let end = yield_from!(to(X, 8.0, 1000).auto_kill(false));
    cx.world.log.push(format!("{end:?}"));
    let back = to(X, 0.0, 1000);
    yield_from!(back.on_kill(say("kill")));
}

#[test]
fn yield_from_runs_a_tween_and_passes_on_the_end_of_its_parent() {
    let (mut stage, handle) = Stage::playing(there_and_back());
    assert_eq!(stage.trace(500), [4.0, 8.0, 4.0]);
    stage.cx().terminate(handle);
    assert_eq!(stage.game.log, ["Completed", "kill"]);
}

#[co::coroutine]
fn deep(#[context] cx: &mut Frame<'_, Game>, depth: u32) {
    if depth > 0 {
        yield_from!(deep(depth - 1).boxed());
    } else {
        yield_from!(script(to(X, 8.0, 800).on_kill(say("kill"))));
    }
}

/// Starts a tween of x to 8 in 800 ms, inside each kind of instruction.
const WRAPPERS: [fn(&mut Frame<'_, Game>) -> Handle; 6] = [
    |cx| cx.start(deep(0)),
    |cx| cx.start(deep(3)),
    |cx| cx.start(Box::new(deep(0))),
    |cx| cx.start(race(Wait::Forever, co::timeout(9, deep(0)))),
    |cx| {
        cx.start(co::all_many(
            (0..40).map(|i| co::race_many((i == 7).then(|| deep(0)))),
        ))
    },
    |cx| cx.start_task(deep(0)).handle(),
];

#[test]
fn a_tween_inside_anything_is_found_and_controlled() {
    for start in WRAPPERS {
        let mut stage = Stage::new();
        let run = start(&mut stage.cx());
        assert_eq!(stage.cx().tweens_of(X).handles(), [run]);
        assert_eq!(
            (stage.cx().tweens_of(Y).len(), stage.cx().tweens(run).len()),
            (0, 1)
        );
        assert_eq!(stage.cx().all_tweens().pause(), 1);
        assert_eq!(stage.trace(100), [0.0, 0.0]);
        assert!(!stage.scheduler.is_paused(run));
        stage.cx().tweens_of(X).seek(0.4);
        assert_eq!(stage.x(), 4.0);
        stage.cx().tweens_of(X).play_backwards();
        assert_eq!(stage.tick(100), 3.0);
        stage.cx().tweens_of(X).retarget(11.0);
        assert_eq!(stage.trace(100), [4.0, 5.0]);
        assert_eq!(stage.cx().tweens_of(X).kill(), 1);
        assert_eq!(stage.game.log, ["kill"]);
        assert!(stage.cx().all_tweens().is_empty());
        assert_eq!(stage.tick(100), 5.0);
        assert_eq!(stage.game.log, ["kill", "Killed"]);
    }
}

#[test]
fn a_tween_inside_anything_is_replaced_and_completed() {
    for start in WRAPPERS {
        let mut stage = Stage::new();
        start(&mut stage.cx());
        stage.tick(400);
        stage.cx().start(to(X, 0.0, 200));
        assert_eq!(stage.trace(100), [2.0, 0.0, 0.0]);
        start(&mut stage.cx());
        stage.cx().all_tweens().complete();
        assert_eq!((stage.x(), stage.tick(100)), (8.0, 8.0));
        assert_eq!(stage.game.log, ["kill", "Replaced", "kill", "Completed"]);
    }
}

#[test]
fn a_boxed_tween_is_a_tween() {
    let tween: Box<dyn co::tween::Animation<Game>> = Box::new(to(X, 8.0, 100).auto_kill(false));
    let (mut stage, run) = Stage::playing(tween);
    stage.tick(100);
    assert!(stage.cx().tweens(run).is_complete());
    assert_eq!(
        (stage.cx().tweens_of(X).kill(), stage.scheduler.len()),
        (1, 0)
    );
}

#[test]
fn a_script_controls_the_tweens_beside_it_in_its_own_run() {
    #[co::coroutine]
    fn stop_them(#[context] cx: &mut Frame<'_, Game>) {
        yield_!();
        for _ in 0..2000 {
            cx.tweens_of(X).set_speed(2.0);
        }
        cx.tweens_of(X).kill();
    }
    let (mut stage, _) = Stage::playing(all(stop_them(), script(to(X, 8.0, 800))));
    assert_eq!(stage.trace(100), [0.0, 0.0]);
    assert_eq!(stage.game.log, ["Killed"]);
}

#[test]
fn a_tween_that_is_stepped_by_hand_still_gives_way() {
    let (mut stage, mut tween) = (Stage::new(), to(X, 8.0, 800));
    for _ in 0..3 {
        stage.tick(100);
        tween.step(&mut stage.cx());
    }
    stage.cx().start(to(X, 5.0, 0));
    assert_eq!(
        tween.step(&mut stage.cx()),
        Step::Done(co::tween::TweenEnd::Replaced)
    );
    assert_eq!(stage.x(), 5.0);
}

#[co::coroutine]
fn walk(#[context] cx: &mut Frame<'_, Game>, tiles: u16) {
    for tile in 1..=tiles {
        let step = to(X, tile.into(), 50);
        match tile % 4 {
            0 => _ = yield_from!(step),
            1 => yield_from!(script(step)),
            2 => _ = yield_from!(Sequence::new().then(step)),
            _ => _ = yield_from!(to(X, tile.into(), 100).speed(2.0).unscaled()),
        }
    }
}

#[test]
fn what_is_left_of_a_frame_carries_to_the_next_tween() {
    for frame in [7, 16, 33, 120, 990] {
        let (mut stage, _) = Stage::playing(all(walk(20), Wait::NextFrame));
        for frames in 1..=1000 / frame {
            assert!((stage.tick(frame) - (frames * frame) as f32 / 50.0).abs() < 1e-4);
        }
        assert_eq!((stage.tick(frame), stage.scheduler.len()), (20.0, 0));
    }
}

/// Like `walk`, with each tile inside combinators. Whatever ends sooner, or loses, takes no time of its own.
#[co::coroutine]
fn walk_in_company(#[context] cx: &mut Frame<'_, Game>, tiles: u16) {
    for tile in 1..=tiles {
        let step = to(X, tile.into(), 50);
        let rest = |millis| Sequence::<Game>::new().interval(ms(millis));
        match tile % 7 {
            0 => _ = yield_from!(all(step, rest(20))),
            1 => _ = yield_from!(all(rest(45), script(step))),
            2 => _ = yield_from!(race(Wait::Forever, step)),
            3 => _ = yield_from!(co::timeout(9, step)),
            4 => _ = yield_from!(all(all(race(rest(0), rest(1)), rest(2)), step)),
            5 => _ = yield_from!(co::race_many([step])),
            _ => _ = yield_from!(all(co::all_many((0..40).map(rest)), co::all_many([step]))),
        }
    }
}

#[test]
fn it_carries_into_and_out_of_combinators() {
    for frame in [7, 16, 33, 120, 990] {
        let (mut stage, _) = Stage::playing(walk_in_company(20));
        for frames in 1..=1000 / frame {
            assert!((stage.tick(frame) - (frames * frame) as f32 / 50.0).abs() < 1e-4);
        }
        assert_eq!((stage.tick(frame), stage.scheduler.len()), (20.0, 0));
    }
}

#[test]
fn all_leaves_what_its_last_child_does_on_either_clock() {
    #[co::coroutine]
    fn both(#[context] cx: &mut Frame<'_, Game>, real: u64) {
        let rest = Sequence::<Game>::new().interval(ms(real)).unscaled();
        yield_from!(all(to(Y, 1.0, 100), rest));
        yield_from!(to(X, 1000.0, 1000));
    }
    for (real, expected) in [(10, 300.0), (75, 100.0)] {
        let (mut stage, _) = Stage::playing(both(real));
        stage.cx().set_time_scale(4.0);
        assert!((stage.tick(100) - expected).abs() < 1e-3);
    }
}

#[test]
fn nothing_is_left_after_a_child_that_waits_or_for_the_next_run() {
    #[co::coroutine]
    fn with_a_wait(#[context] cx: &mut Frame<'_, Game>) {
        yield_from!(all(to(Y, 1.0, 10), Wait::NextFrame));
        yield_from!(to(X, 9.0, 900));
    }
    assert_eq!(Stage::playing(with_a_wait()).0.trace(100), [0.0, 1.0]);

    #[co::coroutine]
    fn late(#[context] _cx: &mut Frame<'_, Game>) {
        yield_!();
        yield_from!(to(X, 9.0, 900));
    }
    let starts: [fn(&mut Frame<'_, Game>) -> Handle; 3] = [
        |cx| cx.start(script(to(Y, 1.0, 10))),
        |cx| cx.start(race(to(Y, 1.0, 10), Wait::Forever)),
        |cx| cx.start(all(race(to(Y, 1.0, 10), Wait::Forever), Wait::Forever)),
    ];
    for start in starts {
        let mut stage = Stage::new();
        start(&mut stage.cx());
        stage.cx().start(late());
        assert_eq!(stage.trace(100), [0.0, 1.0]);
    }
}

#[test]
fn but_not_past_a_wait_or_to_another_branch_or_run() {
    #[co::coroutine]
    fn rest_between(#[context] cx: &mut Frame<'_, Game>) {
        yield_from!(to(X, 1.0, 10));
        cx.start(to(Y, 9.0, 900));
        yield_!();
        yield_from!(to(X, 10.0, 900));
    }
    let (mut stage, _) = Stage::playing(rest_between());
    assert_eq!(
        (stage.tick(100), stage.y(), stage.tick(100)),
        (1.0, 0.0, 1.0)
    );

    #[co::coroutine]
    fn late(#[context] _cx: &mut Frame<'_, Game>) {
        yield_!();
        yield_from!(to(Y, 9.0, 900));
    }
    let (mut stage, _) = Stage::playing(all(to(X, 1.0, 10), late()));
    assert_eq!((stage.tick(100), stage.y()), (1.0, 0.0));
}

#[test]
fn a_loop_of_tiny_tweens_cannot_hang_a_long_frame() {
    #[co::coroutine]
    fn flicker(#[context] _cx: &mut Frame<'_, Game>) {
        loop {
            yield_from!(Tween::target(X, 1.0, Duration::from_nanos(1)).relative());
        }
    }
    let (mut stage, _) = Stage::playing(flicker());
    stage.scheduler.tick(&mut stage.game, ms(3_600_000));
    assert_eq!(stage.x(), 8192.0);
}

#[test]
fn the_tracker_shows_a_tween_in_a_few_words() {
    let (mut stage, _) = Stage::playing(to(X, 1.0, 100).spring(0.1));
    stage.cx().start(Box::new(to(Y, 1.0, 100).punch(2)));
    stage
        .cx()
        .start_task(Sequence::new().interval(1).interval(1));
    let names = Vec::from_iter(stage.scheduler.runs().into_iter().map(|run| run.name));
    assert_eq!(
        names,
        [
            "tween: spring of Value",
            "tween: punch of Value",
            "tween: sequence of 2"
        ]
    );
}

#[test]
fn a_coroutine_waits_for_a_tweens_handle_and_learns_how_it_ended() {
    #[co::coroutine]
    fn watch(#[context] cx: &mut Frame<'_, Game>, tween: Handle) {
        yield_!(tween);
        let ending = cx.awaited();
        cx.world.log.push(format!("{ending:?}"));
    }
    let (mut stage, tween) = Stage::playing(to(Y, 8.0, 1000));
    stage.cx().start(watch(tween));
    stage.cx().tweens(tween).kill();
    stage.tick(16);
    assert_eq!(stage.game.log, ["Some(Terminated)"]);
}

#[test]
fn a_coroutine_can_be_cloned_in_the_middle_of_a_tween() {
    #[co::coroutine(derive(Clone))]
    fn slide(#[context] _cx: &mut Frame<'_, Game>) {
        yield_from!(to(X, 8.0, 1000));
    }
    let (mut stage, mut machine) = (Stage::new(), slide());
    for _ in 0..2 {
        stage.tick(250);
        machine.step(&mut stage.cx());
    }
    let mut copy = machine.clone();
    stage.tick(250);
    copy.step(&mut stage.cx());
    assert_eq!(stage.x(), 4.0);
}

#[cfg(feature = "serde")]
#[test]
fn a_coroutine_can_be_saved_in_the_middle_of_a_tween() {
    #[co::coroutine(derive(Serialize, Deserialize))]
    fn slide(#[context] cx: &mut Frame<'_, Game>) {
        yield_from!(to(X, 8.0, 1000));
        cx.world.log.push("there".into());
    }
    let mut registry = co::Registry::new();
    registry.add_serde("slide", slide);
    let (mut stage, _) = Stage::playing(slide());
    stage.trace::<2>(250);
    let saved = serde_json::to_value(stage.scheduler.save(&registry).unwrap()).unwrap();

    let mut loaded = Stage::new();
    loaded.scheduler.load(registry.read(saved).unwrap());
    assert_eq!(loaded.trace(250), [6.0, 8.0]);
    assert_eq!(loaded.game.log, ["there"]);
}
