//! What a child of a race leaves behind, and clean-up that is an instruction.

use coroutine_core::prelude::*;
use coroutine_core::scheduler::{Startable, from_fn, race_many};
use coroutine_core::{all, race, timeout, wait_for};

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
fn a_loser_is_cleaned_up_before_the_parent_goes_on_and_a_winner_is_not() {
    let expected = "2 b's child, 2 b Terminated, 2 goes on, 9 a's child, 9 a Done";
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
fn what_a_plain_child_or_one_of_all_registers_stays_with_the_run() {
    let expected = "2 goes on, 9 a's child, 9 a Done";
    assert_eq!(log_of(lasting("a", 0.2)), expected);
    assert_eq!(
        log_of(all(lasting("a", 0.1), wait_for(Wait::seconds(0.2)))),
        expected
    );
}

#[test]
fn a_loser_takes_along_all_that_was_registered_inside_it() {
    let won_inside = race(lasting("a", 0.1), lasting("b", 5.0));
    let still_racing = race(lasting("c", 5.0), wait_for(Wait::Forever));
    assert_eq!(
        log_of(timeout(0.3, all(won_inside, still_racing))),
        "1 b's child, 1 b Terminated, \
         3 c's child, 3 a's child, 3 a Terminated, 3 c Terminated, 3 goes on"
    );
}

#[test]
fn a_loser_ends_in_the_order_in_which_a_run_does() {
    let log = log_of(timeout(0.1, scene("a", probe("p", Wait::Forever, 1))));
    let end = "1 a's child, 1 p.on_terminated, p.drop, 1 a Terminated, 1 goes on";
    assert!(log.ends_with(end), "{log}");
}

#[test]
fn a_loser_leaves_the_parents_own_claims_and_its_free_runs_alone() {
    let starts_a_run = from_fn(|cx: &mut Cx<'_>| {
        cx.start(lasting("free", 0.5));
        Step::<_, ()>::Yielded(Wait::Forever)
    });
    assert_eq!(
        log_of(scene("own", timeout(0.1, starts_a_run))),
        "1 goes on, 5 free's child, 5 free Done, 9 own's child, 9 own Done"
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
