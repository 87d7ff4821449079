//! The list of live runs.

use coroutine_core::prelude::*;
use coroutine_core::scheduler::{Startable, WaitingFor};
use coroutine_core::{Owner, all, race, timeout, wait_for};

use crate::rig::{Rig, World, act, ms, once, probe, repeat, say};

const LOOKING: u32 = line!() + 3;
#[co::coroutine]
fn look() {
    yield_!(Wait::seconds(2), state = Looking);
}

#[co::coroutine]
fn guard() {
    yield_from!(look(), state = OnWatch);
}

#[test]
fn it_lists_name_owner_site_state_and_wait() {
    let mut rig = Rig::new();
    let (mut cx, line) = (rig.cx(), line!() + 1);
    let prepared = cx.prepare(guard());
    let run = prepared.tag("ai").owner(Owner(4)).start();
    rig.tick(5);
    rig.cx().pause(run);
    rig.tick(2);

    let info = &rig.scheduler.runs()[0];
    assert_eq!(
        (info.handle, &*info.name, info.owner),
        (run, "guard", Some(Owner(4)))
    );
    assert_eq!(
        (info.started_at.file(), info.started_at.line()),
        (file!(), line)
    );
    let states: Vec<&str> = info.locations.iter().map(|at| at.state()).collect();
    assert_eq!(
        (states, info.locations[1].line()),
        (vec!["OnWatch", "Looking"], LOOKING)
    );
    assert_eq!(info.waiting_for, [WaitingFor::Seconds(ms(1500))]);
    assert_eq!(
        (info.waited, info.paused, info.deadlocked),
        (ms(700), true, false)
    );

    let text = info.to_string();
    assert!(
        text.starts_with("#0.0 guard [ai], owner 4, started at "),
        "{text}"
    );
    assert!(
        text.ends_with("has waited 700ms and waits for 1.5s more, paused"),
        "{text}"
    );
}

#[test]
fn a_run_without_a_name_goes_by_its_type_and_can_see_itself() {
    let mut rig = Rig::new();
    rig.start(probe("a", Wait::FixedUpdate, 99));
    rig.start(act(|cx| say(cx, format!("{:?}", cx.runs()[1].waiting_for))));
    assert!(rig.scheduler.runs()[0].name.ends_with("Probe"));
    rig.tick(1);
    assert!(rig.log().ends_with("1 [], 1 acted"));
}

#[test]
fn runs_that_wait_on_each_other_are_shown_as_deadlocked() {
    #[co::coroutine]
    fn waits_for(#[context] cx: &mut Frame<'_, World>, other: usize) {
        yield_!();
        yield_!(cx.world.handles[other]);
    }

    let mut rig = Rig::new();
    let sleeper = rig.start(once("a", Wait::seconds(60)));
    let pair = [rig.start(waits_for(1)), rig.start(waits_for(0))];
    rig.world.handles.extend(pair);
    rig.start(wait_for(pair[0]));
    rig.start(wait_for(sleeper));
    rig.start(timeout(60, wait_for(pair[0])));
    rig.tick(3);

    let stuck = |rig: &Rig| -> Vec<bool> {
        rig.scheduler
            .runs()
            .iter()
            .map(|run| run.deadlocked)
            .collect()
    };
    assert_eq!(stuck(&rig), [false, true, true, true, false, false]);
    let line = rig.scheduler.runs()[1].to_string();
    assert!(
        line.ends_with(&format!("waits for {}, DEADLOCKED", pair[1])),
        "{line}"
    );

    rig.cx().terminate(pair[1]);
    assert!(!stuck(&rig).contains(&true));
    rig.tick(1);
    assert_eq!(rig.scheduler.len(), 2);
}

#[test]
fn a_host_can_say_where_a_run_was_started() {
    let (mut rig, site) = (Rig::new(), std::panic::Location::caller());
    rig.cx().prepare(guard()).started_at(site).start();
    assert_eq!(rig.scheduler.runs()[0].started_at, site);
}

#[co::coroutine]
fn knock(#[context] cx: &mut Frame<'_, World>) {
    wait_until!(!cx.world.handles.is_empty(), state = Knocking);
    wait_until!(!cx.world.gone.is_empty(), state = Stuck);
}

#[test]
fn a_run_that_polls_shows_the_time_in_its_state() {
    #[co::coroutine]
    fn visit(#[context] _cx: &mut Frame<'_, World>) {
        yield_from!(knock());
    }

    let mut rig = Rig::new();
    let run = rig.start(knock());
    rig.start(visit());
    rig.start(timeout(600, knock()));
    let _task = rig.cx().start_task(knock());
    let waited =
        |rig: &Rig| -> Vec<_> { rig.scheduler.runs().iter().map(|run| run.waited).collect() };
    rig.tick(600);
    assert_eq!(waited(&rig), [ms(60_000); 4]);
    rig.world.handles.push(run);
    rig.tick(4);
    assert_eq!(waited(&rig), [ms(300); 4]);
}

#[test]
fn a_run_that_sleeps_again_and_again_shows_the_time_of_this_sleep() {
    let mut rig = Rig::new();
    rig.start(repeat("a", Wait::seconds(1), 99));
    rig.tick(23);
    assert_eq!(rig.scheduler.runs()[0].waited, ms(300));
}

/// The part of a run's line that says where it stands, without files and lines.
fn tree_of(instruction: impl Startable<World>) -> (String, Vec<usize>) {
    let mut rig = Rig::new();
    rig.start(instruction);
    let run = rig.scheduler.runs().remove(0);
    let mut line = run.to_string();
    for at in &run.locations {
        line = line.replace(&at.to_string(), at.coroutine());
    }
    let tree = line.split(", ").find_map(|part| part.strip_prefix("in "));
    (tree.unwrap().into(), run.depths)
}

#[test]
fn the_children_of_combinators_print_as_a_tree() {
    #[co::coroutine]
    fn either(#[context] _cx: &mut Frame<'_, World>) {
        yield_from!(race(guard(), knock()));
    }

    assert_eq!(tree_of(guard()), ("guard > look".into(), vec![0, 1]));
    assert_eq!(
        tree_of(either()),
        ("either > (guard > look | knock)".into(), vec![0, 1, 2, 1])
    );
    assert_eq!(tree_of(timeout(9, guard())).0, "guard > look");
    assert_eq!(
        tree_of(all(race(look(), knock()), guard())).0,
        "(look | knock | guard > look)"
    );
    assert_eq!(
        tree_of(all(either(), either())).0,
        "(either > (guard > look | knock) | either > (guard > look | knock))"
    );
}

#[test]
fn the_host_names_owners() {
    let mut rig = Rig::new();
    rig.scheduler.set_owner_names(|Owner(id), world| {
        let world = world.map_or("no world", |_| "a world");
        (id == 1).then(|| format!("Guard, in {world}"))
    });
    for id in [1, 2] {
        rig.cx().prepare(guard()).owner(Owner(id)).start();
    }
    let runs = rig.cx().runs();
    assert!(
        runs[0]
            .to_string()
            .starts_with("#0.0 guard, owner Guard, in a world,")
    );
    assert!(runs[1].to_string().starts_with("#1.0 guard, owner 2,"));
    assert_eq!(
        rig.scheduler.runs()[0].owner_name.as_deref(),
        Some("Guard, in no world")
    );
}

#[test]
fn waits_that_need_a_stopped_clock_are_marked() {
    let mut rig = Rig::new();
    let sleeper = rig.start(wait_for(Wait::seconds(9)));
    rig.start(wait_for(Wait::FixedUpdate));
    rig.start(wait_for(sleeper));
    rig.start(wait_for(Wait::realtime(9)));
    rig.start(race(wait_for(sleeper), wait_for(Wait::realtime(9))));
    rig.start(wait_for(Wait::Forever));
    rig.start(knock());
    let stopped = |rig: &Rig| -> Vec<_> {
        let runs = rig.scheduler.runs().into_iter().enumerate();
        runs.filter_map(|(nth, run)| run.clock_stopped.then_some(nth))
            .collect()
    };
    assert_eq!(stopped(&rig), []);

    rig.cx().set_time_scale(0);
    assert_eq!(stopped(&rig), [0, 1, 2]);
    let line = rig.scheduler.runs()[0].to_string();
    assert!(
        line.ends_with("waits for 9s more, but the clock is stopped"),
        "{line}"
    );

    // A host that scales time itself stops the clock by the lengths of its frames.
    rig.scheduler.begin_scaled_frame(ms(1), ms(1));
    assert_eq!(stopped(&rig), []);
    rig.cx().set_time_scale(1);
    rig.scheduler.begin_scaled_frame(ms(0), ms(1));
    assert_eq!(stopped(&rig), [0, 1, 2]);
}

#[test]
fn it_shows_the_locals_of_what_derives_debug_and_the_last_few_states() {
    #[co::coroutine(derive(Debug))]
    fn patrol(mut laps: u32) {
        loop {
            yield_!((), state = Out);
            yield_!((), state = Back);
            yield_!(Wait::seconds(0.2), state = Resting);
            laps += 1;
            std::hint::black_box(laps);
        }
    }
    #[co::coroutine(name = Watch, derive(Debug))]
    fn watch(post: u8) -> u8 {
        yield_!(Wait::Forever, state = Watching);
        post
    }
    #[co::coroutine]
    fn guard() {
        yield_from!(patrol(0), state = OnDuty);
    }

    let mut rig = Rig::new();
    rig.scheduler.keep_history(3);
    rig.start(guard());
    rig.start(co::race(watch(7), Wait::Forever));
    rig.tick(5);
    let runs = rig.scheduler.runs();
    let locals: Vec<_> = runs
        .iter()
        .flat_map(|run| &run.locals)
        .map(|(_, text)| text)
        .collect();
    assert_eq!(locals, ["Back { laps: 1 }", "Watching { post: 7 }"]);
    let history = runs[0]
        .history
        .iter()
        .map(|visit| (visit.frame, visit.locations[1].state()));
    assert_eq!(
        history.collect::<Vec<_>>(),
        [(2, "Resting"), (4, "Out"), (5, "Back")]
    );
    let text = format!("{:#}", runs[0]);
    assert!(
        text.contains("\n  patrol::Back { laps: 1 }\n  frame 2, in guard::OnDuty at"),
        "{text}"
    );
    assert_eq!(runs[0].to_string().lines().count(), 1);
}
