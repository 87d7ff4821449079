//! Handlers that act on the group that is being acted on.

use coroutine_core::prelude::*;
use coroutine_core::{Event, Handle, Owner, Select, wait_for};

use crate::rig::{Cx, Rig, say};

/// More runs than calls can nest.
const SQUAD: usize = 1000;

fn squad(event: Event, handler: impl Fn(&mut Cx<'_>) + Copy + 'static) -> (Rig, Vec<Handle>) {
    let mut rig = Rig::new();
    let mut cx = rig.cx();
    let mut start = |_| {
        let run = cx
            .prepare(wait_for(Wait::Forever))
            .tag("squad")
            .owner(Owner(1));
        let handler = move |cx: &mut Cx<'_>| {
            handler(cx);
            // This panics if the handler was called too deep in the stack.
            cx.start(wait_for(()));
            let own = cx.handle().unwrap();
            cx.world.handles.push(own);
        };
        run.on(event, handler).start()
    };
    let runs = (0..SQUAD).map(&mut start).collect();
    (rig, runs)
}

#[track_caller]
fn assert_each_was_heard_once(rig: &Rig, runs: &[Handle]) {
    assert_eq!(rig.world.handles.len(), runs.len());
    assert!(runs.iter().all(|run| rig.world.handles.contains(run)));
}

#[test]
fn handlers_that_terminate_their_own_group_all_run() {
    let groups = [Select::Label("squad"), Select::Owner(Owner(1)), Select::All];
    for inner in groups {
        for outer in groups.map(Some).into_iter().chain([None]) {
            let (mut rig, runs) = squad(Event::Terminated, move |cx| _ = cx.terminate(inner));
            rig.cx().terminate(outer.unwrap_or(runs[7].into()));
            assert_each_was_heard_once(&rig, &runs);
        }
    }
}

#[test]
fn so_do_those_that_pause_or_resume_it() {
    let (mut rig, runs) = squad(Event::Paused, |cx| _ = cx.pause("squad"));
    assert_eq!(rig.cx().pause("squad"), SQUAD);
    assert_each_was_heard_once(&rig, &runs);

    let (mut rig, runs) = squad(Event::Resumed, |cx| _ = cx.resume("squad"));
    rig.cx().pause("squad");
    rig.cx().resume(runs[0]);
    assert_each_was_heard_once(&rig, &runs);
}

#[test]
fn so_do_those_of_a_chain_in_which_each_terminates_the_next() {
    let (mut rig, runs) = squad(Event::Terminated, |cx| {
        if let Some(&next) = cx.select("squad").first() {
            cx.terminate(next);
        }
    });
    rig.cx().terminate(runs[0]);
    assert_each_was_heard_once(&rig, &runs);
}

#[test]
fn a_repeated_call_also_reaches_the_runs_that_have_joined_since() {
    let mut rig = Rig::new();
    let mut cx = rig.cx();
    let outsider = cx.start(wait_for(Wait::Forever));
    let first = cx.prepare(wait_for(Wait::Forever)).tag("squad");
    let first = first.on(Event::Terminated, move |cx| {
        cx.prepare(wait_for(Wait::Forever)).tag("squad").start();
        cx.add_tag(outsider, "squad");
        let count = cx.terminate("squad");
        say(
            cx,
            format!("{count} ended, {} left", cx.select("squad").len()),
        );
    });
    first.start();
    cx.prepare(wait_for(Wait::Forever)).tag("squad").start();
    assert_eq!(cx.terminate("squad"), 2);
    assert_eq!(rig.log(), "0 3 ended, 0 left");
}
