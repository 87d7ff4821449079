//! `Wait::every`.

use coroutine_core::prelude::*;
use coroutine_core::{all, timeout, wait_for};

use crate::rig::{Rig, World, ms, repeat, say};

fn steps(rig: &mut Rig, name: &str) -> usize {
    let log = rig.world.log.borrow();
    log.iter().filter(|line| line.ends_with(name)).count()
}

#[test]
fn a_loop_keeps_its_rate_where_one_over_seconds_drifts() {
    let mut rig = Rig::new();
    rig.start(repeat("every", Wait::every(0.1), u32::MAX));
    rig.start(repeat("seconds", Wait::seconds(0.1), u32::MAX));
    rig.start(all(
        repeat("left", Wait::every(0.1), u32::MAX),
        repeat("right", Wait::every(0.25), u32::MAX),
    ));
    rig.log();
    (0..3750).for_each(|_| rig.tick_for(ms(16)));
    let counts = ["every", "seconds", "left", "right"].map(|name| steps(&mut rig, name));
    assert_eq!(counts, [600, 535, 600, 240]);
}

#[test]
fn a_plain_wait_has_the_beat_of_the_scope_that_wrote_it() {
    #[co::coroutine]
    fn beats(#[context] cx: &mut Frame<'_, World>) {
        loop {
            yield_from!(wait_for(Wait::every(0.1)));
            say(cx, "beat");
            yield_from!(timeout(9, wait_for(Wait::every(0.1))));
            say(cx, "beat");
        }
    }

    let mut rig = Rig::new();
    rig.start(beats());
    (0..3750).for_each(|_| rig.tick_for(ms(16)));
    assert_eq!(steps(&mut rig, "beat"), 600);
}

#[test]
fn a_long_frame_skips_beats_and_keeps_the_rest_in_place() {
    let mut rig = Rig::new();
    rig.start(repeat("a", Wait::every(0.3), 99));
    rig.tick_for(ms(1000));
    rig.tick(5);
    assert_eq!(rig.log(), "0 a, 1 a, 3 a, 6 a");
}

#[test]
fn a_pause_puts_off_all_later_beats() {
    let mut rig = Rig::new();
    rig.start(repeat("run", Wait::every(0.25), 99));
    rig.start(timeout(99, repeat("child", Wait::every(0.25), 99)));
    rig.tick(1);
    rig.cx().pause(co::Select::All);
    rig.tick(7);
    rig.cx().resume(co::Select::All);
    rig.log();
    rig.tick(9);
    let frames = [10, 12, 15, 17].map(|frame| format!("{frame} run, {frame} child"));
    assert_eq!(rig.log(), frames.join(", "));
}

#[test]
fn other_waits_between_beats_do_not_move_them() {
    #[co::coroutine]
    fn blink(#[context] cx: &mut Frame<'_, World>) {
        loop {
            yield_!(Wait::every(0.5));
            say(cx, "on");
            yield_!(Wait::seconds(0.2));
        }
    }

    let mut rig = Rig::new();
    rig.start(blink());
    rig.tick(15);
    assert_eq!(rig.log(), "5 on, 10 on, 15 on");
}

#[test]
fn beats_follow_the_time_scale_and_come_at_most_once_a_frame() {
    let mut rig = Rig::new();
    rig.start(repeat("slow", Wait::every(0.1), 99));
    rig.start(repeat("fast", Wait::every(0.001), 99));
    rig.cx().set_time_scale(0.5);
    rig.log();
    rig.tick(2);
    assert_eq!(rig.log(), "1 fast, 2 slow, 2 fast");
}

#[test]
fn a_run_does_not_inherit_the_beat_of_the_last_one_in_its_slot() {
    let mut rig = Rig::new();
    rig.start(repeat("a", Wait::every(0.25), 1));
    rig.tick(4);
    rig.start(repeat("b", Wait::every(0.25), 1));
    rig.tick(4);
    assert_eq!(rig.log(), "0 a, 3 a ends, 4 b, 7 b ends");
}

#[test]
fn impossible_periods_are_as_for_seconds() {
    for period in [f64::NAN, -1.0, 0.0, f64::INFINITY] {
        assert_eq!(Wait::every(period), Wait::seconds(period));
    }
}

#[test]
fn each_child_has_a_beat_of_its_own_and_leaves_its_parents_alone() {
    #[co::coroutine]
    fn rounds(#[context] cx: &mut Frame<'_, World>) {
        yield_!(Wait::every(1));
        yield_!(Wait::seconds(0.1));
        yield_from!(repeat("child", Wait::every(0.3), 1));
        yield_from!(timeout(9, repeat("raced", Wait::every(0.2), 1)));
        yield_!(Wait::every(1));
        say(cx, "parent");
    }

    let mut rig = Rig::new();
    rig.start(rounds());
    rig.tick(20);
    assert_eq!(
        rig.log(),
        "11 child, 14 child ends, 14 raced, 16 raced ends, 20 parent"
    );
}

#[test]
fn a_beat_that_other_waits_have_let_pass_begins_anew() {
    #[co::coroutine]
    fn gun(#[context] cx: &mut Frame<'_, World>) {
        yield_!(Wait::every(0.5));
        yield_!(Wait::seconds(0.9));
        for _ in 0..3 {
            say(cx, "fire");
            yield_!(Wait::every(0.5));
        }
    }

    let mut rig = Rig::new();
    rig.start(gun());
    rig.tick(24);
    assert_eq!(rig.log(), "14 fire, 19 fire, 24 fire");
}

#[test]
fn a_beat_that_loses_races_stays_where_it_was() {
    #[co::coroutine]
    fn beats(#[context] cx: &mut Frame<'_, World>) {
        loop {
            if let co::Winner::First(()) =
                yield_from!(co::race(Wait::every(0.5), Wait::seconds(0.2)))
            {
                say(cx, "beat");
            }
        }
    }

    let mut rig = Rig::new();
    rig.start(beats());
    rig.tick(15);
    assert_eq!(rig.log(), "5 beat, 10 beat, 15 beat");
}
