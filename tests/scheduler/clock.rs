//! The time of fixed steps, and clocks that have run for very long.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::{Select, timeout};

use crate::rig::{Rig, World, ms, once, repeat, say};

#[test]
fn fixed_steps_have_an_elapsed_time_of_their_own() {
    #[co::coroutine]
    fn physics(#[context] cx: &mut Frame<'_, World>) {
        loop {
            yield_!(Wait::FixedUpdate);
            say(cx, cx.time.fixed_elapsed().as_millis());
        }
    }

    let mut rig = Rig::new();
    rig.start(physics());
    rig.tick_for(ms(50));
    rig.tick_for(ms(30));
    rig.scheduler.fixed_step(&mut rig.world, ms(7));
    assert_eq!(rig.log(), "1 20, 1 40, 2 60, 2 80, 2 87");
    assert_eq!(rig.scheduler.time().fixed_elapsed(), ms(87));
}

fn start_timers(rig: &mut Rig) {
    rig.start(once("scaled", Wait::seconds(0.3)));
    rig.start(once("real", Wait::realtime(0.4)));
    rig.start(timeout(9, once("child", Wait::seconds(0.5))));
    rig.start(repeat("beat", Wait::every(0.3), 2));
    rig.log();
}

/// Runs frames of 100 ms until those timers have ended, and checks when they did.
#[track_caller]
fn assert_timers_end_on_time(rig: &mut Rig) {
    let frame = rig.scheduler.time().frame();
    rig.tick(6);
    let lines = [
        (3, "scaled ends"),
        (3, "beat"),
        (4, "real ends"),
        (5, "child ends"),
        (6, "beat ends"),
    ];
    let lines = lines.map(|(after, line)| format!("{} {line}", frame + after));
    assert_eq!(rig.log(), lines.join(", "));
}

#[test]
fn timers_work_after_huge_frames() {
    let mut rig = Rig::new();
    for _ in 0..3 {
        rig.tick_for(Duration::MAX);
        start_timers(&mut rig);
        assert_timers_end_on_time(&mut rig);
    }
}

#[test]
fn timers_work_after_a_day_at_the_top_time_scale() {
    let mut rig = Rig::new();
    rig.cx().set_time_scale(1e6);
    (0..24 * 60).for_each(|_| rig.tick_for(Duration::from_secs(60)));
    assert_eq!(
        rig.scheduler.time().elapsed(),
        Duration::from_secs(86_400_000_000)
    );
    rig.cx().set_time_scale(1);
    start_timers(&mut rig);
    assert_timers_end_on_time(&mut rig);
}

/// Deadlines are counted anew after every 100,000,000 seconds.
#[test]
fn timers_that_are_set_or_paused_keep_their_time_when_deadlines_are_counted_anew() {
    for paused_frames in [0, 9] {
        let mut rig = Rig::new();
        rig.tick_for(Duration::from_secs(100_000_000) - ms(150));
        start_timers(&mut rig);
        rig.cx().pause(Select::All);
        rig.tick(paused_frames);
        rig.cx().resume(Select::All);
        assert_timers_end_on_time(&mut rig);
    }
}

#[test]
fn fast_forward_loses_no_fixed_steps_unless_a_frame_is_late() {
    let steps_in = |scale: f64, frames: u32, frame: Duration| {
        let mut rig = Rig::new();
        rig.start(repeat("step", Wait::FixedUpdate, u32::MAX));
        rig.cx().set_time_scale(scale);
        (0..frames).for_each(|_| rig.tick_for(frame));
        rig.world.log.take().len() - 1
    };
    assert_eq!(steps_in(50.0, 30, Duration::from_micros(33_334)), 2500);
    assert_eq!(steps_in(1000.0, 3, ms(100)), 15_000);
    assert_eq!(steps_in(2.5, 1, ms(60_000)), 160);
    assert_eq!(steps_in(0.5, 1, ms(60_000)), 64);
}

#[test]
fn fixed_steps_that_nobody_waits_for_count_too() {
    let mut rig = Rig::new();
    rig.start(once("step", Wait::FixedUpdate));
    rig.cx().set_time_scale(1e6);
    rig.tick(10);
    assert_eq!(rig.scheduler.time().fixed_elapsed().as_secs(), 1_000_000);
}
