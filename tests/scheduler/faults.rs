//! Panics, runaway nesting and impossible numbers.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::scheduler::from_fn;
use coroutine_core::{Event, Handle, Owner, wait_for};

use crate::rig::{
    Cx, EVENTS, Rig, World, act, every_frame, logged, once, probe, repeat, say, waiter,
};

fn reporting_rig() -> Rig {
    let mut rig = Rig::new();
    rig.scheduler
        .on_panic(|cx, panic| say(cx, format!("caught {}", panic.message())));
    rig
}

#[test]
fn a_panic_ends_that_run_only_and_is_never_silent() {
    let mut rig = reporting_rig();
    let run = rig.watch(act(|_| panic!("boom")));
    rig.start(waiter(run));
    rig.start(every_frame("other"));
    rig.log();
    let errors = logged(|| rig.tick(2));
    assert_eq!(
        rig.log(),
        "1 caught boom, 1 Panicked, 1 woke in Update: Panicked, 1 other, 2 other"
    );
    assert_eq!(errors.len(), 1);
    assert!(errors[0].starts_with("ERROR: `act`, started at ") && errors[0].ends_with("boom"));
}

/// Takes a run through every event, with one of the two endings.
fn exercise(rig: &mut Rig, run: Handle, terminate: bool) -> String {
    rig.cx().pause(run);
    rig.cx().resume(run);
    if terminate {
        rig.cx().terminate(run);
    }
    rig.tick(2);
    assert!(rig.scheduler.is_empty());
    rig.log()
}

#[test]
fn a_panic_in_any_hook_is_the_one_ending() {
    for hook in [
        "on_started",
        "step",
        "on_paused",
        "on_resumed",
        "on_terminated",
        "on_done",
    ] {
        let mut rig = reporting_rig();
        let run = rig.watch(probe("a", Wait::NextFrame, 1).failing_in(hook));
        let log = exercise(&mut rig, run, hook == "on_terminated");
        let frame = u8::from(hook == "on_done");
        let end = format!("a.{hook}, {frame} caught {hook} fails, {frame} Panicked, a.drop");
        assert!(log.ends_with(&end), "{log}");
        assert!(
            !log.contains("Done") && !log.contains("Terminated"),
            "{log}"
        );
    }
}

#[test]
fn a_panic_in_a_handler_spares_the_other_handlers() {
    for &event in &EVENTS[..5] {
        let mut rig = reporting_rig();
        let mut cx = rig.cx();
        let run = cx.prepare(wait_for(())).on(event, |_| panic!("boom"));
        let run = run.on(event, |cx| say(cx, "next handler"));
        let run = run
            .finally(|cx, ending| say(cx, format!("{ending:?}")))
            .start();
        let log = exercise(&mut rig, run, event == Event::Terminated);
        let expected = match event {
            // These come after the end, and cannot change it.
            Event::Terminated => "0 caught boom, 0 next handler, 0 Terminated",
            Event::Done => "1 caught boom, 1 next handler, 1 Done",
            _ => "0 next handler, 0 caught boom, 0 Panicked",
        };
        assert_eq!(log, expected);
    }
}

#[test]
fn a_panic_in_a_destructor_or_finally_is_reported_and_waiters_wake() {
    let mut rig = reporting_rig();
    let mut cx = rig.cx();
    let run = cx.prepare(probe("a", Wait::Forever, 1).failing_in("drop"));
    let run = run.finally(|_, _| panic!("boom")).start();
    rig.start(waiter(run));
    rig.log();
    rig.cx().stop(run);
    rig.tick(1);
    assert_eq!(
        rig.log(),
        "a.drop, 0 caught drop fails, 0 caught boom, 1 woke in Update: Terminated"
    );
}

#[test]
fn a_panic_in_a_started_run_does_not_reach_its_starter() {
    let mut rig = Rig::new();
    rig.start(act(|cx| {
        _ = cx.start(from_fn::<_, (), _>(|_| panic!("boom")))
    }));
    rig.tick(2);
    assert_eq!(rig.log(), "1 acted, 2 went on");
}

#[test]
fn a_panic_in_the_hosts_own_callbacks_is_logged() {
    let mut rig = Rig::new();
    rig.scheduler.on_panic(|_, _| panic!("worse"));
    rig.start(act(|_| panic!("boom")));
    rig.cx().prepare(every_frame("a")).owner(Owner(1)).start();
    rig.scheduler.set_owner_check(|_, _| panic!("no idea"));
    assert_eq!(logged(|| rig.tick(1)).len(), 3);
    assert!(rig.scheduler.is_empty());
}

#[test]
fn starts_nested_too_deep_get_an_error_and_no_stack_overflow() {
    fn nest(cx: &mut Cx<'_>) -> Step<Wait, ()> {
        let own = cx.handle().unwrap();
        cx.world.handles.push(own);
        cx.start(from_fn(nest));
        Step::Done(())
    }

    let mut rig = reporting_rig();
    rig.start(from_fn(nest));
    assert_eq!(rig.world.handles.len(), 128);
    assert!(rig.log().contains("is nested more than 128 deep"));
    assert!(rig.scheduler.is_empty());
}

#[test]
fn a_coroutine_that_starts_itself_twice_ends_with_a_message() {
    fn in_its_body(cx: &mut Cx<'_>) -> Step<Wait, ()> {
        cx.start(from_fn(in_its_body));
        cx.start(from_fn(in_its_body));
        Step::Done(())
    }
    fn in_its_clean_up(cx: &mut Cx<'_>) -> Step<Wait, ()> {
        cx.finally_start(from_fn(in_its_clean_up));
        cx.finally_start(from_fn(in_its_clean_up));
        Step::Done(())
    }
    fn when_it_is_terminated(cx: &mut Cx<'_>) -> Step<Wait, ()> {
        for _ in 0..2 {
            let run = cx.start(wait_for(Wait::Forever));
            cx.on(run, Event::Terminated, |cx| _ = when_it_is_terminated(cx));
            cx.terminate(run);
        }
        Step::Done(())
    }

    let bodies: [fn(&mut Cx<'_>) -> _; 3] = [in_its_body, in_its_clean_up, when_it_is_terminated];
    for body in bodies {
        let mut rig = reporting_rig();
        let errors = logged(|| _ = rig.start(from_fn(body)));
        assert!(errors.len() < 1000, "{} errors", errors.len());
        assert!(
            errors.last().unwrap().contains("as if without end"),
            "{errors:?}"
        );

        rig.cx().stop(co::Select::All);
        rig.log();
        rig.start(once("next", Wait::NextFrame));
        rig.tick(1);
        assert_eq!(rig.log(), "0 next, 1 next ends");
    }
}

#[test]
fn a_wide_tree_of_starts_is_no_runaway() {
    #[co::coroutine]
    fn tree(#[context] cx: &mut Frame<'_, World>, depth: u32) {
        for _ in 0..2 * depth.min(1) {
            branch(cx, depth - 1);
        }
        yield_!(Wait::Forever);
    }
    fn branch(cx: &mut Cx<'_>, depth: u32) {
        cx.start(tree(depth));
    }

    let mut rig = reporting_rig();
    rig.start(tree(14));
    assert_eq!(
        (rig.scheduler.len(), rig.log()),
        ((1 << 15) - 1, String::new())
    );
}

#[test]
fn boxed_recursion_reaches_the_depth_that_the_manual_states() {
    #[co::coroutine]
    fn dive(#[context] cx: &mut Frame<'_, World>, levels: u32) {
        if levels == 0 {
            yield_!();
            say(cx, "bottom");
        } else {
            yield_from!(dive(levels - 1).boxed());
        }
    }

    let thread = std::thread::Builder::new().stack_size(1 << 20);
    let dives = || {
        let mut rig = Rig::new();
        let [_, ended] = [(); 2].map(|()| rig.start(dive(1000)));
        assert_eq!(rig.scheduler.runs()[0].locations.len(), 1001);
        rig.cx().terminate(ended);
        rig.tick(1);
        assert_eq!(rig.log(), "1 bottom");
    };
    thread.spawn(dives).unwrap().join().unwrap();
}

#[test]
fn long_chains_of_children_handlers_and_waiters_need_no_stack() {
    type Link = fn(&mut Cx<'_>, Handle) -> Handle;
    let links: [Link; 3] = [
        |cx, last| cx.prepare(wait_for(Wait::Forever)).parent(last).start(),
        |cx, last| cx.start(wait_for(last)),
        |cx, last| {
            let next = cx.start(wait_for(Wait::Forever));
            cx.on(last, Event::Terminated, move |cx| _ = cx.terminate(next));
            next
        },
    ];
    for link in links {
        let mut rig = Rig::new();
        let first = rig.start(wait_for(Wait::Forever));
        (0..20_000).fold(first, |last, _| link(&mut rig.cx(), last));
        rig.cx().pause(first);
        rig.cx().terminate(first);
        rig.tick(1);
        assert!(rig.scheduler.is_empty());
    }
}

#[test]
fn handlers_that_undo_each_other_for_ever_end_the_run() {
    let mut rig = reporting_rig();
    let run = rig.start(wait_for(Wait::Forever));
    rig.cx()
        .on(run, Event::Paused, move |cx| _ = cx.resume(run));
    rig.cx()
        .on(run, Event::Resumed, move |cx| _ = cx.pause(run));
    rig.cx().pause(run);
    assert!(rig.log().ends_with("without end") && rig.scheduler.is_empty());
}

#[test]
fn nan_and_negative_seconds_are_one_frame_and_infinity_is_for_ever() {
    for seconds in [f64::NAN, -1.0, f64::NEG_INFINITY, 0.0, -0.0] {
        assert_eq!(Wait::seconds(seconds), Wait::NextFrame);
        assert_eq!(Wait::realtime(seconds as f32), Wait::NextFrame);
    }
    assert_eq!(Wait::seconds(-3), Wait::NextFrame);
    assert_eq!(Wait::seconds(f32::INFINITY), Wait::Forever);
    assert_eq!(Wait::realtime(1e30), Wait::Forever);
    assert_eq!(Wait::seconds(Duration::MAX), Wait::Forever);
}

#[test]
fn an_impossible_time_scale_is_refused_with_an_error() {
    let mut rig = Rig::new();
    rig.cx().set_time_scale(2.0);
    for scale in [f32::NAN, -1.0, f32::INFINITY, 1e30] {
        let errors = logged(|| assert!(!rig.cx().set_time_scale(scale)));
        assert!(errors[0].ends_with("it stays at 2"), "{errors:?}");
    }
    rig.tick(1);
    assert_eq!(rig.scheduler.time().delta_secs(), 0.2);
}

#[test]
fn a_one_hour_frame_steps_each_run_once_and_caps_fixed_steps() {
    let mut rig = Rig::new();
    rig.start(repeat("timer", Wait::seconds(1), 99));
    rig.start(repeat("fixed", Wait::FixedUpdate, 999));
    rig.log();
    rig.tick_for(Duration::from_secs(3600));
    assert_eq!(rig.log(), "1 fixed, ".repeat(64) + "1 timer");
    assert_eq!(rig.scheduler.time().delta(), Duration::from_secs(3600));

    // No debt is carried into the next frame.
    rig.tick_for(Duration::from_millis(20));
    assert_eq!(rig.log(), "2 fixed");
    rig.scheduler.set_max_fixed_steps(2);
    rig.tick(1);
    assert_eq!(rig.log(), "3 fixed, 3 fixed");
}

#[test]
fn the_longest_frame_overflows_nothing() {
    let mut rig = Rig::new();
    rig.start(once("finite", Wait::seconds(1e9)));
    rig.start(once("endless", Wait::seconds(f64::INFINITY)));
    rig.cx().set_time_scale(1e6);
    rig.tick_for(Duration::MAX);
    rig.start(once("after", Wait::seconds(1)));
    rig.tick_for(Duration::MAX);
    assert_eq!(
        rig.log(),
        "0 finite, 0 endless, 1 finite ends, 1 after, 2 after ends"
    );
}

#[test]
fn a_second_update_in_one_frame_steps_nothing() {
    let mut rig = Rig::new();
    rig.start(every_frame("a"));
    rig.tick(1);
    let errors = logged(|| rig.scheduler.update(&mut rig.world));
    assert_eq!((rig.log().as_str(), errors.len()), ("0 a, 1 a", 1));
}
