//! `race`, `all` and `timeout`.

use coroutine_core::prelude::*;
use coroutine_core::scheduler::{WaitingFor, all_many, race_many};
use coroutine_core::{Winner, all, race, timeout, wait_for};

use crate::rig::{Rig, World, ms, once, probe, repeat, say, waiter};

#[test]
fn a_sleeper_is_not_stepped_early_and_does_not_delay_its_rival() {
    let mut rig = Rig::new();
    let (slow, quick) = (
        probe("slow", Wait::seconds(1), 1),
        repeat("quick", Wait::NextFrame, 2),
    );
    let task = rig.cx().start_task(race(slow, quick));
    rig.tick(20);
    assert_eq!(
        rig.log(),
        "0 slow.on_started, 0 slow.step, 0 quick, 1 quick, 2 quick ends, 2 slow.on_terminated, slow.drop"
    );
    assert_eq!(task.take_output(), Some(Winner::Second(2)));
}

#[test]
fn the_first_child_wins_a_tie_and_the_winner_gets_on_done() {
    let mut rig = Rig::new();
    rig.start(race(
        probe("a", Wait::NextFrame, 1),
        probe("b", Wait::NextFrame, 1),
    ));
    rig.log();
    rig.tick(1);
    assert_eq!(
        rig.log(),
        "1 a.step, 1 a.on_done, a.drop, 1 b.on_terminated, b.drop"
    );
}

#[test]
fn all_gives_every_output_once_the_slowest_has_ended() {
    #[co::coroutine]
    fn both(#[context] cx: &mut Frame<'_, World>) {
        let outputs = yield_from!(all(
            repeat("a", Wait::seconds(0.3), 1),
            repeat("b", Wait::realtime(0.1), 2)
        ));
        say(cx, format!("{outputs:?}"));
    }

    let mut rig = Rig::new();
    rig.start(both());
    rig.tick(5);
    assert_eq!(rig.log(), "0 a, 0 b, 1 b, 2 b ends, 3 a ends, 3 (1, 2)");
}

#[test]
fn a_timeout_terminates_a_slow_child_and_passes_on_a_quick_one() {
    let mut rig = Rig::new();
    let slow = rig
        .cx()
        .start_task(timeout(0.3, probe("slow", Wait::Forever, 1)));
    let on_time = rig
        .cx()
        .start_task(timeout(0.3, repeat("a", Wait::seconds(0.3), 1)));
    rig.log();
    rig.tick(3);
    assert_eq!(rig.log(), "3 slow.on_terminated, slow.drop, 3 a ends");
    assert_eq!(
        (slow.take_output(), on_time.take_output()),
        (Some(None), Some(Some(1)))
    );
}

#[test]
fn any_number_of_children_can_race_or_join() {
    let mut rig = Rig::new();
    let children = |counts: &[u32]| -> Vec<_> {
        counts
            .iter()
            .map(|&n| repeat("", Wait::NextFrame, n))
            .collect()
    };
    let mut cx = rig.cx();
    let races = [&[3, 1, 2][..], &[]].map(|counts| cx.start_task(race_many(children(counts))));
    let joins = [&[3, 1, 2][..], &[]].map(|counts| cx.start_task(all_many(children(counts))));
    rig.tick(3);
    assert_eq!(
        races.map(|task| task.take_output().unwrap()),
        [Some((1, 1)), None]
    );
    assert_eq!(
        joins.map(|task| task.take_output().unwrap()),
        [vec![3, 1, 2], vec![]]
    );
}

#[test]
fn a_race_of_sleepers_sleeps() {
    let mut rig = Rig::new();
    let inner = race(wait_for(Wait::seconds(5)), wait_for(Wait::seconds(2)));
    rig.start(timeout(9, inner));
    rig.tick(1);
    assert_eq!(
        rig.scheduler.runs()[0].waiting_for,
        [WaitingFor::Seconds(ms(1900))]
    );
    assert_eq!(rig.scheduler.runs()[0].waited, ms(100));
}

#[test]
fn hooks_reach_the_children_that_still_run() {
    let mut rig = Rig::new();
    let run = rig.start(all(
        probe("a", Wait::Forever, 0),
        probe("b", Wait::Forever, 1),
    ));
    rig.log();
    rig.cx().pause(run);
    rig.cx().resume(run);
    rig.cx().terminate(run);
    assert_eq!(
        rig.log(),
        "0 b.on_paused, 0 b.on_resumed, 0 b.on_terminated, b.drop"
    );
}

#[test]
fn a_child_that_waits_for_a_handle_wakes_as_it_would_alone() {
    let mut rig = Rig::new();
    let ends = rig.start(once("a", Wait::EndOfFrame));
    let terminated = rig.start(once("b", Wait::Forever));
    let busy = || repeat("", Wait::FixedUpdate, 99);
    rig.start(race(waiter(ends), busy()));
    rig.start(race(waiter(terminated), busy()));
    rig.cx().terminate(terminated);
    rig.tick(1);
    let log = rig.log();
    let woken: Vec<&str> = log
        .split(", ")
        .filter(|line| line.contains("woke"))
        .collect();
    assert_eq!(
        woken,
        ["1 woke in Update: Terminated", "1 woke in EndOfFrame: Done"]
    );
}

/// Logs the phase and time of each step, and starts a combinator of its own in each.
#[co::coroutine]
fn script(#[context] cx: &mut Frame<'_, World>, id: usize, waits: Vec<Wait>) {
    for wait in waits {
        yield_!(wait);
        say(cx, format!("{id} {:?}", cx.time.phase()));
        cx.start(timeout(0.05, wait_for(Wait::FixedUpdate)));
    }
}

#[test]
fn nested_children_step_exactly_when_they_would_alone() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut wait = |_| match rng.u8(..5) {
            0 => Wait::NextFrame,
            1 => Wait::FixedUpdate,
            2 => Wait::EndOfFrame,
            3 => Wait::seconds(ms(rng.u64(..90))),
            _ => Wait::realtime(ms(rng.u64(..90))),
        };
        let waits: Vec<Vec<Wait>> = (0..4).map(|_| (0..8).map(&mut wait).collect()).collect();
        let child = |id: usize| script(id, waits[id].clone());

        let (mut alone, mut nested) = (Rig::new(), Rig::new());
        (0..4).for_each(|id| _ = alone.start(child(id)));
        nested.start(all(
            all(child(0), child(1)),
            timeout(99, all(child(2), child(3))),
        ));
        for rig in [&mut alone, &mut nested] {
            let mut rng = rng.clone();
            for frame in 0..150 {
                match rng.u8(..10) {
                    0 if frame < 30 => _ = rig.cx().pause(coroutine_core::Select::All),
                    1 | 2 => _ = rig.cx().resume(coroutine_core::Select::All),
                    3 => _ = rig.cx().set_time_scale(rng.u8(1..3)),
                    _ => {}
                }
                rig.tick_for(ms(rng.u64(5..50)));
            }
            assert!(rig.scheduler.is_empty(), "seed {seed}");
        }
        assert_eq!(alone.log(), nested.log(), "seed {seed}");
    }
}

#[test]
fn combinators_take_waits_and_more_than_two_children() {
    use crate::rig::repeat;

    let mut rig = Rig::new();
    let slow = || repeat("slow", Wait::seconds(0.2), 1);
    let raced = co::race4(
        Wait::Forever,
        slow(),
        Wait::seconds(0.3),
        Wait::realtime(0.1),
    );
    let raced = rig.cx().start_task(raced);
    let joined = co::all3(Wait::EndOfFrame, slow(), timeout(0.3, Wait::Forever));
    let joined = rig.cx().start_task(joined);
    let many = co::race_many([Wait::seconds(0.2), Wait::FixedUpdate]);
    let many = rig.cx().start_task(many);
    rig.tick(2);
    assert_eq!(raced.take_output(), Some(co::Winner4::Fourth(())));
    assert_eq!(
        (many.take_output(), joined.ending()),
        (Some(Some((1, ()))), None)
    );
    rig.tick(1);
    assert_eq!(joined.take_output(), Some(((), 1, None)));
}

#[test]
fn a_limit_that_is_due_in_this_update_is_kept_by_a_child_that_has_just_left_a_fixed_step() {
    #[co::coroutine]
    fn child() {
        yield_!(Wait::FixedUpdate);
        wait_while!(true);
    }

    let mut rig = Rig::new();
    let late = rig.cx().start_task(timeout(0.1, child()));
    rig.tick(1);
    assert_eq!(late.take_output(), Some(None));
}
