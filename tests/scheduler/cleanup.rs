//! How children end, and clean-up that is an instruction.

use coroutine_core::prelude::*;
use coroutine_core::scheduler::{Startable, from_fn};
use coroutine_core::{Ending, all, all3, race, race_many, race3, timeout, wait_for};

use crate::rig::{Cx, Rig, World, logged, probe, say};

/// Registers a `finally` and a child, which log their ends, and then runs `rest`.
#[co::coroutine]
fn scene<I>(#[context] cx: &mut Frame<'_, World>, name: &'static str, rest: I)
where
    I: for<'a> Instruction<Cx<'a>, Yield = Wait>,
{
    cx.finally(move |cx, ending| say(cx, format!("{name} {ending:?}")));
    let child = cx.start_child(wait_for(Wait::Forever));
    cx.on(child, co::Event::Terminated, move |cx| {
        say(cx, format!("{name}'s child"))
    });
    yield_from!(rest);
}

fn lasting(
    name: &'static str,
    seconds: f32,
) -> impl for<'a> Instruction<Cx<'a>, Yield = Wait, Output = ()> {
    scene(name, wait_for(Wait::seconds(seconds)))
}

/// The log of a run that runs `inner`, says so, and ends in frame 9.
fn log_of(inner: impl for<'a> Instruction<Cx<'a>, Yield = Wait> + 'static) -> String {
    #[co::coroutine]
    fn outer<I>(#[context] cx: &mut Frame<'_, World>, inner: I)
    where
        I: for<'a> Instruction<Cx<'a>, Yield = Wait>,
    {
        yield_from!(inner);
        say(cx, "goes on");
        wait_until!(cx.time.frame() == 9);
    }

    let mut rig = Rig::new();
    rig.start(outer(inner));
    rig.tick(9);
    assert!(rig.scheduler.is_empty());
    rig.log()
}

#[test]
fn the_winner_and_then_the_loser_are_cleaned_up_before_the_parent_goes_on() {
    let expected = "2 a's child, 2 a Done, 2 b's child, 2 b Terminated, 2 goes on";
    assert_eq!(log_of(race(lasting("a", 0.2), lasting("b", 5.0))), expected);
    assert_eq!(log_of(race(lasting("b", 5.0), lasting("a", 0.2))), expected);
    assert_eq!(
        log_of(race_many([lasting("b", 5.0), lasting("a", 0.2)])),
        expected
    );
    assert_eq!(
        log_of(timeout(0.2, lasting("a", 5.0))),
        "2 a's child, 2 a Terminated, 2 goes on"
    );
}

#[test]
fn a_child_that_returns_is_cleaned_up_then_however_it_was_run() {
    let expected = "2 a's child, 2 a Done, 2 goes on";
    assert_eq!(log_of(lasting("a", 0.2)), expected);
    assert_eq!(log_of(scene("a", Wait::seconds(0.2)).boxed()), expected);
    assert_eq!(log_of(timeout(1, lasting("a", 0.2))), expected);
    assert_eq!(
        log_of(all(lasting("a", 0.1), Wait::seconds(0.2))),
        "1 a's child, 1 a Done, 2 goes on"
    );
}

#[test]
fn nested_children_end_one_by_one_and_leave_their_parents_alone() {
    assert_eq!(
        log_of(scene(
            "a",
            all(scene("b", lasting("c", 0.1)), Wait::seconds(0.2))
        )),
        "1 c's child, 1 c Done, 1 b's child, 1 b Done, 2 a's child, 2 a Done, 2 goes on"
    );
}

#[test]
fn a_loser_takes_along_all_that_is_still_open_inside_it() {
    let won_inside = race(lasting("a", 0.1), Wait::Forever);
    let still_racing = scene("b", race(scene("c", lasting("d", 5.0)), Wait::Forever));
    assert_eq!(
        log_of(timeout(0.3, all(won_inside, still_racing))),
        "1 a's child, 1 a Done, 3 d's child, 3 c's child, 3 b's child, \
         3 d Terminated, 3 c Terminated, 3 b Terminated, 3 goes on"
    );
}

#[test]
fn a_loser_ends_in_the_order_in_which_a_run_does() {
    let log = log_of(timeout(0.1, scene("a", probe("p", Wait::Forever, 1))));
    let end = "1 a's child, 1 p.on_terminated, p.drop, 1 a Terminated, 1 goes on";
    assert!(log.ends_with(end), "{log}");
}

#[test]
fn a_child_leaves_its_free_runs_alone() {
    let starts_a_run = from_fn(|cx: &mut Cx<'_>| {
        cx.start(lasting("free", 0.5));
        Step::<_, ()>::Yielded(Wait::Forever)
    });
    assert_eq!(
        log_of(scene("own", timeout(0.1, starts_a_run))),
        "1 own's child, 1 own Done, 1 goes on, 5 free's child, 5 free Done"
    );
}

#[test]
fn a_run_that_ends_during_a_race_cleans_up_each_side_once() {
    let mut rig = Rig::new();
    let run = rig.start(race(lasting("a", 5.0), lasting("b", 5.0)));
    rig.cx().terminate(run);
    assert_eq!(
        rig.log(),
        "0 b's child, 0 a's child, 0 a Terminated, 0 b Terminated"
    );
}

#[test]
fn a_panic_in_a_losers_finally_is_reported_and_the_rest_goes_on() {
    let fails = from_fn(|cx: &mut Cx<'_>| {
        cx.finally(|_, _| panic!("boom"));
        cx.finally(|cx, _| say(cx, "next"));
        Step::<_, ()>::Yielded(Wait::Forever)
    });
    let errors = logged(|| assert_eq!(log_of(timeout(0.1, fails)), "1 next, 1 goes on"));
    assert!(
        errors.len() == 1 && errors[0].ends_with("boom"),
        "{errors:?}"
    );
}

#[co::coroutine]
fn fade_in(#[context] cx: &mut Frame<'_, World>) {
    say(cx, format!("fades after {:?}", cx.awaited().unwrap()));
    yield_!();
    say(cx, "has faded");
}

fn log_with_a_fade(instruction: impl Startable<World>, stop: bool) -> String {
    let mut rig = Rig::new();
    let mut cx = rig.cx();
    let run = cx.prepare(instruction).finally(|cx, _| say(cx, "first"));
    let run = run
        .finally_start(fade_in())
        .finally(|cx, _| say(cx, "last"))
        .start();
    if stop {
        cx.stop(run);
    }
    rig.tick(1);
    assert!(rig.scheduler.is_empty());
    rig.log()
}

#[test]
fn a_clean_up_instruction_takes_its_turn_knows_the_ending_and_may_yield() {
    let expected = |ending| format!("0 first, 0 fades after {ending}, 0 last, 1 has faded");
    let (returns, panics) = (
        from_fn(|_| Step::Done(())),
        from_fn::<_, (), _>(|_| panic!("boom")),
    );
    assert_eq!(log_with_a_fade(returns, false), expected("Done"));
    assert_eq!(log_with_a_fade(wait_for(()), true), expected("Terminated"));
    assert_eq!(log_with_a_fade(panics, false), expected("Panicked"));
}

#[test]
fn the_clean_up_of_a_transient_run_is_transient() {
    let mut rig = Rig::new();
    let mut cx = rig.cx();
    let run = cx
        .prepare(wait_for(()))
        .transient()
        .finally_start(fade_in())
        .start();
    cx.terminate(run);
    assert_eq!(rig.scheduler.len(), 1);
    let snapshot = rig.scheduler.snapshot(&co::Registry::new()).unwrap();
    rig.scheduler.restore(&snapshot);
    assert!(rig.scheduler.is_empty());
}

#[test]
fn a_child_written_by_hand_ends_in_the_order_in_which_a_run_does() {
    struct Locks(crate::rig::Probe);

    impl Instruction<Cx<'_>> for Locks {
        type Yield = Wait;
        type Output = &'static str;

        fn step(&mut self, cx: &mut Cx<'_>) -> Step<Wait, &'static str> {
            self.0.step(cx)
        }

        fn on_started(&mut self, cx: &mut Cx<'_>) {
            cx.finally(|cx, _| say(cx, "unlocks"));
            cx.start_child(probe("run", Wait::Forever, 1));
        }

        fn on_done(&mut self, cx: &mut Cx<'_>) {
            self.0.on_done(cx);
            cx.finally(|cx, _| say(cx, "and more"));
        }
    }

    let end =
        "1 run.on_terminated, run.drop, 1 p.on_done, p.drop, 1 unlocks, 1 and more, 1 goes on";
    let locks = || Locks(probe("p", Wait::NextFrame, 1));
    for log in [log_of(locks()), log_of(timeout(9, locks()))] {
        assert!(log.ends_with(end), "{log}");
    }
}

#[co::coroutine]
fn purchase(
    #[context] cx: &mut Frame<'_, World>,
    item: &'static str,
    ends: Ending,
) -> Result<(), ()> {
    cx.finally(move |cx, ending| say(cx, format!("{item} {ending:?}")));
    yield_!();
    match ends {
        Ending::Done => return Ok(()),
        Ending::Failed => return Err(()),
        Ending::Panicked => panic!("boom"),
        Ending::Terminated => yield_!(Wait::Forever),
    }
    Ok(())
}

#[test]
fn each_child_is_told_its_own_ending_once() {
    #[co::coroutine]
    fn shop(#[context] cx: &mut Frame<'_, World>) {
        cx.finally(|cx, ending| say(cx, format!("shop {ending:?}")));
        _ = yield_from!(purchase("a", Ending::Done));
        _ = yield_from!(purchase("b", Ending::Failed));
        _ = yield_from!(timeout(9, purchase("c", Ending::Failed)));
        _ = yield_from!(purchase("d", Ending::Terminated));
    }

    for stops in [false, true] {
        let mut rig = Rig::new();
        let run = rig.start(shop());
        rig.tick(4);
        _ = if stops {
            rig.cx().stop(run)
        } else {
            rig.cx().terminate(run)
        };
        assert_eq!(
            rig.log(),
            "1 a Done, 2 b Failed, 3 c Failed, 4 d Terminated, 4 shop Terminated"
        );
    }
}

#[test]
fn a_panic_is_the_ending_of_just_the_scopes_that_it_passes_through() {
    let bystander = purchase("beside", Ending::Terminated);
    let log = log_of(scene(
        "outer",
        all(bystander, scene("inner", purchase("own", Ending::Panicked))),
    ));
    assert_eq!(
        log,
        "1 inner's child, 1 outer's child, \
         1 beside Terminated, 1 own Panicked, 1 inner Panicked, 1 outer Panicked"
    );
}

#[test]
fn a_panic_in_a_child_leaves_the_next_run_its_own_scopes() {
    let mut rig = Rig::new();
    rig.start(scene("a", purchase("b", Ending::Panicked)));
    rig.start(scene("c", purchase("d", Ending::Done)));
    rig.tick(1);
    assert!(rig.log().ends_with("1 d Done, 1 c's child, 1 c Done"));
}

#[test]
fn named_and_recursive_coroutines_have_scopes_too() {
    #[co::coroutine(name = Inner)]
    fn inner(#[context] cx: &mut Frame<'_, World>) {
        cx.finally(|cx, _| say(cx, "inner"));
        yield_!();
    }
    #[co::coroutine(name = Outer)]
    fn outer(#[context] cx: &mut Frame<'_, World>) {
        yield_from!(inner(), type = Inner);
        say(cx, "outer");
    }
    #[co::coroutine]
    fn dive(#[context] cx: &mut Frame<'_, World>, level: u32) {
        cx.finally(move |cx, _| say(cx, level));
        if level > 0 {
            yield_from!(dive(level - 1).boxed());
        }
        yield_!();
    }

    assert_eq!(log_of(outer()), "1 inner, 1 outer, 1 goes on");
    assert_eq!(log_of(dive(2)), "1 0, 2 1, 3 2, 3 goes on");
}

#[test]
fn machines_that_are_stepped_side_by_side_by_hand_do_not_end_each_others_children() {
    #[co::coroutine]
    fn errand(#[context] cx: &mut Frame<'_, World>, name: &'static str, frames: u32) {
        yield_from!(scene(name, crate::rig::repeat("", Wait::NextFrame, frames)));
        say(cx, format!("{name} is back"));
        wait_while!(true);
    }

    for frames in [[1, 3], [3, 1]] {
        let mut both = [errand("a", frames[0]), errand("b", frames[1])];
        let log = log_of(from_fn(move |cx: &mut Cx<'_>| {
            both.iter_mut().for_each(|errand| _ = errand.step(cx));
            match cx.time.frame() {
                4 => Step::Done(()),
                _ => Step::Yielded(Wait::NextFrame),
            }
        }));
        let slow = if frames[0] == 3 { "a" } else { "b" };
        let is_late_enough = |frame| log.contains(&format!("{frame} {slow}'s child"));
        assert!(is_late_enough(3) || is_late_enough(4), "{log}");
        assert!(log.ends_with("4 goes on"), "{log}");
    }
}

#[test]
fn a_loop_over_children_that_begin_things_does_not_grow() {
    #[co::coroutine]
    fn turn(#[context] cx: &mut Frame<'_, World>) {
        cx.finally(|_, _| {});
        cx.start_child(Wait::Forever);
        *cx.scope_state::<u64>() += 1;
        let _unread = cx.inbox::<u8>();
        cx.emit(1_u8);
        yield_!(Wait::every(0.1));
    }
    #[co::coroutine]
    fn turns(#[context] _cx: &mut Frame<'_, World>) {
        loop {
            yield_from!(turn());
            yield_from!(race3(turn(), turn(), co::signal::<u16>()));
        }
    }

    let mut rig = Rig::new();
    rig.start(turns());
    rig.tick(100);
    let used = allocation_counter::measure(|| rig.tick(10_000));
    assert!(used.bytes_current < 1000, "{used:?}");
}

#[test]
fn the_state_of_a_scope_lasts_through_its_hooks_and_clean_ups() {
    struct Counts;

    fn count(cx: &mut Cx<'_>) {
        *cx.scope_state::<u32>() += 1;
    }

    impl Instruction<Cx<'_>> for Counts {
        type Yield = Wait;
        type Output = ();

        fn step(&mut self, cx: &mut Cx<'_>) -> Step<Wait, ()> {
            count(cx);
            cx.finally(|cx, _| {
                let count = *cx.scope_state::<u32>();
                say(cx, count);
            });
            Step::Yielded(Wait::Forever)
        }

        fn on_paused(&mut self, cx: &mut Cx<'_>) {
            count(cx);
        }
    }
    #[co::coroutine]
    fn parent(#[context] cx: &mut Frame<'_, World>) {
        *cx.scope_state::<u32>() = 10;
        yield_from!(Counts);
    }

    let mut rig = Rig::new();
    let run = rig.start(all3(Counts, parent(), Counts));
    rig.cx().pause(run);
    rig.cx().terminate(run);
    assert_eq!(rig.log(), "0 2, 0 2, 0 2");
}

#[test]
fn children_are_scopes_also_inside_a_wrapper_that_is_written_by_hand() {
    let mut inner = scene(
        "a",
        all(
            scene("b", lasting("c", 0.0)),
            crate::rig::repeat("", Wait::NextFrame, 2),
        ),
    );
    let log = log_of(from_fn(move |cx: &mut Cx<'_>| inner.step(cx)));
    let ends = log.split(", ").filter(|line| line.ends_with("Done"));
    assert!(ends.eq(["1 c Done", "1 b Done", "2 a Done"]), "{log}");

    let mut inner = scene("a", scene("b", lasting("c", 0.0)));
    let log = log_of(from_fn(move |cx: &mut Cx<'_>| {
        if cx.time.frame() == 0 {
            let step = inner.step(cx);
            cx.finally(|cx, _| say(cx, "wrapper Done"));
            return step;
        }
        inner.step(cx)
    }));
    let ends = log.split(", ").filter(|line| line.ends_with("Done"));
    assert!(
        ends.eq(["1 c Done", "1 b Done", "1 a Done", "1 wrapper Done"]),
        "{log}"
    );
}

#[test]
fn a_machine_that_is_left_in_the_middle_of_a_child_ends_with_the_scope_that_stepped_it() {
    #[co::coroutine]
    fn impatient(#[context] cx: &mut Frame<'_, World>) {
        scene("a", lasting("b", 5.0)).step(cx);
        yield_!();
    }

    assert_eq!(
        log_of(impatient()),
        "1 b's child, 1 a's child, 1 b Terminated, 1 a Done, 1 goes on"
    );
}

#[test]
fn what_a_handler_begins_is_the_runs_whichever_child_that_is_in() {
    let mut rig = Rig::new();
    let run = rig.start(all(scene("a", Wait::seconds(0.1)), Wait::seconds(0.2)));
    let parent = rig.start(scene("b", all(lasting("c", 0.1), Wait::seconds(0.2))));
    #[co::coroutine]
    fn two_parts(#[context] _cx: &mut Frame<'_, World>) {
        yield_from!(lasting("d", 0.1));
        yield_!(Wait::seconds(0.1));
    }
    let plain = rig.start(two_parts());
    for run in [run, parent, plain] {
        let mut cx = rig.cx();
        cx.on(run, co::Event::Paused, |cx| {
            cx.finally(|cx, ending| say(cx, format!("late {ending:?}")))
        });
        cx.pause(run);
        cx.resume(run);
    }
    rig.tick(2);
    assert_eq!(rig.log().matches("2 late Done").count(), 3);
}
