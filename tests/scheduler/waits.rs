//! When each kind of wait resumes.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::scheduler::Phase;

use crate::rig::{Rig, World, every_frame, ms, once, repeat, say, waiter};

#[test]
fn a_loop_started_in_frame_1_logs_frames_1_2_3() {
    let mut rig = Rig::new();
    assert_eq!(rig.scheduler.time().frame(), 0);
    rig.tick(1);
    rig.start(every_frame("a"));
    rig.tick(2);
    assert_eq!(rig.log(), "1 a, 2 a, 3 a");
}

#[co::coroutine]
fn inner(#[context] cx: &mut Frame<'_, World>) {
    say(cx, "inner");
}

#[test]
fn waiting_for_a_start_costs_a_frame_and_yield_from_does_not() {
    #[co::coroutine]
    fn by_start(#[context] cx: &mut Frame<'_, World>) {
        for _ in 0..3 {
            yield_!(cx.start(inner()));
        }
    }
    #[co::coroutine]
    fn inline(#[context] _cx: &mut Frame<'_, World>) {
        for _ in 0..3 {
            yield_from!(inner());
        }
    }

    let mut rig = Rig::new();
    rig.tick(1);
    rig.start(inline());
    assert_eq!(rig.log(), "1 inner, 1 inner, 1 inner");
    rig.start(by_start());
    rig.tick(5);
    assert_eq!(rig.log(), "1 inner, 2 inner, 3 inner");
}

#[test]
fn a_parent_ends_in_the_pass_in_which_its_child_does() {
    #[co::coroutine]
    fn parent(#[context] cx: &mut Frame<'_, World>) {
        say(cx, "parent");
        yield_!(cx.start(repeat("child", Wait::seconds(1.0), 3)));
        say(cx, "parent ends");
    }

    let mut rig = Rig::new();
    rig.start(parent());
    rig.tick(40);
    assert_eq!(
        rig.log(),
        "0 parent, 0 child, 10 child, 20 child, 30 child ends, 30 parent ends"
    );
}

#[test]
fn conditions_are_tested_each_frame_and_cost_none_if_they_hold() {
    #[co::coroutine]
    fn conditions(#[context] cx: &mut Frame<'_, World>) {
        wait_until!(cx.time.frame() >= 10);
        say(cx, "until");
        wait_until!(cx.time.frame() >= 10);
        let end = cx.time.frame() + 2;
        wait_while!(cx.time.frame() < end);
        say(cx, "while");
    }

    let mut rig = Rig::new();
    rig.start(conditions());
    rig.tick(20);
    assert_eq!(rig.log(), "10 until, 12 while");
}

#[test]
fn a_fade_takes_one_step_a_frame() {
    #[co::coroutine]
    fn fade(#[context] cx: &mut Frame<'_, f32>) {
        for tenths in (0..=10_u8).rev() {
            *cx.world = f32::from(tenths) / 10.0;
            yield_!();
        }
    }

    let (mut scheduler, mut alpha) = (Scheduler::new(), 0.5);
    scheduler.start(&mut alpha, fade());
    let mut seen = Vec::new();
    while !scheduler.is_empty() {
        seen.push(alpha);
        scheduler.tick(&mut alpha, ms(16));
    }
    assert_eq!(
        seen,
        [1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.0]
    );
}

#[test]
fn numbers_and_strings_wait_one_frame_with_or_without_a_context() {
    #[co::coroutine]
    fn values() {
        yield_!(0);
        yield_!(25_u8);
        yield_!("later");
        yield_!(String::from("later still"));
    }
    #[co::coroutine(yields = u64)]
    fn typed() {
        yield_!(1000);
    }

    let mut rig = Rig::new();
    let (values, typed) = (rig.start(values()), rig.start(typed()));
    rig.start(waiter(values));
    rig.start(waiter(typed));
    rig.tick(5);
    assert_eq!(rig.log(), "1 woke in Update: Done, 4 woke in Update: Done");
}

#[test]
fn decimal_seconds_are_exact_as_f32_and_f64() {
    for millis in (1..5000).chain([100_100, 3_600_700]) {
        let (exact, text) = (Wait::seconds(ms(millis)), format!("{millis}e-3"));
        assert_eq!(Wait::seconds(text.parse::<f32>().unwrap()), exact);
        assert_eq!(Wait::seconds(text.parse::<f64>().unwrap()), exact);
    }
    assert_eq!(Wait::seconds(2), Wait::seconds(2.0));

    let mut rig = Rig::new();
    rig.start(once("a", Wait::seconds(0.1_f32)));
    rig.start(once("b", Wait::seconds(0.100_000_001_f64)));
    rig.tick(2);
    assert_eq!(rig.log(), "0 a, 0 b, 1 a ends, 2 b ends");
}

#[test]
fn the_time_scale_stretches_seconds_but_not_real_time() {
    let mut rig = Rig::new();
    rig.start(once("scaled", Wait::seconds(0.7)));
    rig.start(once("real", Wait::realtime(0.3)));
    rig.cx().set_time_scale(0.0);
    rig.tick(5);
    assert_eq!(rig.log(), "0 scaled, 0 real, 3 real ends");

    rig.cx().set_time_scale(0.7_f32);
    rig.tick(10);
    assert_eq!(rig.log(), "15 scaled ends");
    let time = rig.scheduler.time();
    assert_eq!((time.delta(), time.real_delta()), (ms(70), ms(100)));
    assert_eq!((time.delta_secs(), time.scale()), (0.07, 0.7));
    assert_eq!((time.elapsed(), time.real_elapsed()), (ms(700), ms(1500)));
}

#[co::coroutine]
fn phases(#[context] cx: &mut Frame<'_, World>, waits: Vec<Wait>) {
    for wait in waits {
        yield_!(wait);
        let (phase, delta) = (cx.time.phase().unwrap(), cx.time.delta());
        say(cx, format!("{phase:?} {delta:?}"));
    }
}

#[test]
fn a_frame_is_fixed_steps_then_update_then_its_end() {
    use Wait::{EndOfFrame, FixedUpdate, NextFrame};
    let mut rig = Rig::new();
    rig.start(phases(vec![
        FixedUpdate,
        FixedUpdate,
        EndOfFrame,
        EndOfFrame,
        NextFrame,
        EndOfFrame,
    ]));
    (0..3).for_each(|_| rig.tick_for(ms(50)));
    assert_eq!(
        rig.log(),
        "1 FixedUpdate 20ms, 1 FixedUpdate 20ms, 1 EndOfFrame 50ms, 2 EndOfFrame 50ms, \
         3 Update 50ms, 3 EndOfFrame 50ms"
    );
}

#[test]
fn the_next_frame_after_a_fixed_step_is_not_this_one() {
    for wait in [Wait::NextFrame, Wait::seconds(0.0), Wait::seconds(0.001)] {
        let mut rig = Rig::new();
        rig.start(phases(vec![Wait::FixedUpdate, wait]));
        rig.tick(2);
        assert_eq!(rig.log(), "1 FixedUpdate 20ms, 2 Update 100ms");
    }
}

#[test]
fn fixed_steps_carry_left_over_time() {
    let mut rig = Rig::new();
    rig.scheduler.set_fixed_delta(ms(40));
    rig.start(repeat("f", Wait::FixedUpdate, 99));
    rig.tick(2);
    assert_eq!(rig.log(), "0 f, 1 f, 1 f, 2 f, 2 f, 2 f");
}

#[test]
fn the_late_update_comes_once_between_the_update_and_the_end() {
    use Wait::{EndOfFrame, LateUpdate, NextFrame};
    let mut rig = Rig::new();
    rig.start(phases(vec![EndOfFrame, LateUpdate]));
    rig.start(phases(vec![NextFrame, LateUpdate, LateUpdate, EndOfFrame]));
    rig.scheduler.begin_frame(ms(5));
    rig.scheduler.update(&mut rig.world);
    rig.scheduler.late_update(&mut rig.world);
    rig.scheduler.end_frame(&mut rig.world);
    assert_eq!(
        rig.log(),
        "1 Update 5ms, 1 LateUpdate 5ms, 1 EndOfFrame 5ms"
    );
    rig.tick_for(ms(5));
    assert_eq!(
        rig.log(),
        "2 LateUpdate 5ms, 2 LateUpdate 5ms, 2 EndOfFrame 5ms"
    );
}

#[test]
fn a_host_can_call_each_phase_and_drive_the_clocks() {
    let mut rig = Rig::new();
    rig.start(phases(vec![Wait::FixedUpdate, Wait::EndOfFrame]));
    rig.start(phases(vec![Wait::seconds(0.005)]));
    rig.start(phases(vec![Wait::seconds(0.006)]));
    rig.scheduler.begin_scaled_frame(ms(5), ms(500));
    rig.scheduler.fixed_step(&mut rig.world, ms(7));
    say(&rig.cx(), "host update");
    rig.start(once("late", Wait::NextFrame));
    rig.scheduler.update(&mut rig.world);
    say(&rig.cx(), "host render");
    assert_eq!(rig.cx().time.phase(), None::<Phase>);
    rig.scheduler.end_frame(&mut rig.world);
    assert_eq!(
        rig.log(),
        "1 FixedUpdate 7ms, 1 host update, 1 late, 1 Update 5ms, 1 host render, 1 EndOfFrame 5ms"
    );
}

#[test]
fn due_runs_go_in_start_order_whatever_they_waited_for() {
    let mut rig = Rig::new();
    let first = rig.start(once("gone", Wait::Forever));
    rig.start(once("a", Wait::seconds(0.09)));
    rig.start(once("b", Wait::NextFrame));
    rig.start(once("c", Wait::realtime(0.01)));
    // The last run takes over the first one's slot.
    rig.cx().terminate(first);
    rig.start(once("d", Wait::seconds(0.001)));
    rig.log();
    rig.tick(1);
    assert_eq!(rig.log(), "1 a ends, 1 b ends, 1 c ends, 1 d ends");
}

#[test]
fn any_number_of_waiters_wake_in_the_pass_of_the_end() {
    let mut rig = Rig::new();
    let run = rig.start(once("a", Wait::EndOfFrame));
    rig.start(waiter(run));
    rig.start(waiter(run));
    rig.tick(1);
    assert_eq!(
        rig.log(),
        "0 a, 1 a ends, 1 woke in EndOfFrame: Done, 1 woke in EndOfFrame: Done"
    );
}

#[test]
fn a_waiter_that_has_run_in_the_pass_wakes_in_the_next_update() {
    #[co::coroutine]
    fn late_waiter(#[context] cx: &mut Frame<'_, World>) {
        yield_!();
        yield_from!(waiter(cx.world.handles[0]));
    }

    let mut rig = Rig::new();
    rig.start(late_waiter());
    let run = rig.start(once("a", Wait::NextFrame));
    rig.world.handles.push(run);
    rig.tick(2);
    assert_eq!(rig.log(), "0 a, 1 a ends, 2 woke in Update: Done");
}

#[test]
fn an_end_between_passes_or_before_the_wait_wakes_in_the_next_update() {
    let mut rig = Rig::new();
    let run = rig.start(once("a", Wait::Forever));
    rig.start(waiter(run));
    rig.cx().terminate(run);
    rig.start(waiter(run));
    rig.tick_for(Duration::from_secs(1));
    assert_eq!(
        rig.log(),
        "0 a, 1 woke in Update: Terminated, 1 woke in Update: Terminated"
    );
}

#[test]
fn a_pause_keeps_the_remaining_time() {
    for wait in [Wait::seconds(0.5), Wait::realtime(0.5)] {
        let mut rig = Rig::new();
        let run = rig.start(once("a", wait));
        rig.tick(2);
        rig.cx().pause(run);
        rig.tick(10);
        assert!(rig.cx().is_paused(run) && rig.cx().is_executing(run));
        rig.cx().resume(run);
        rig.tick(10);
        assert_eq!(rig.log(), "0 a, 15 a ends");
    }
}

#[test]
fn a_woken_run_that_is_paused_before_its_step_goes_on_in_the_next_update() {
    #[co::coroutine]
    fn meddler(#[context] cx: &mut Frame<'_, World>) {
        yield_!();
        let [awaited, waiter] = [cx.world.handles[0], cx.world.handles[1]];
        cx.terminate(awaited);
        cx.pause(waiter);
        cx.resume(waiter);
    }

    let mut rig = Rig::new();
    let awaited = rig.start(once("a", Wait::Forever));
    rig.world.handles = vec![awaited, rig.start(waiter(awaited))];
    rig.start(meddler());
    rig.tick(2);
    assert_eq!(rig.log(), "0 a, 2 woke in Update: Terminated");
}

#[test]
fn a_duration_is_that_much_scaled_time() {
    #[co::coroutine]
    fn fuse(#[context] cx: &mut Frame<'_, World>) {
        yield_!(ms(250));
        say(cx, "bang");
    }

    let mut rig = Rig::new();
    rig.cx().set_time_scale(0.5);
    rig.start(fuse());
    rig.tick(6);
    assert_eq!(rig.log(), "5 bang");
}
