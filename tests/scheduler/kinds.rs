//! A kind of run that is defined outside the crate, and found and controlled as tweens are.

use std::any::Any;

use coroutine_core::prelude::*;
use coroutine_core::{Mark, Registry, race, wait_for};

use crate::rig::{Cx, Rig, every_frame, ms, say, waiter};

#[derive(Hash)]
struct AnyAlarm;

#[derive(Clone, Copy, Hash)]
struct Room(u8);

enum Order {
    Report,
    Snooze(f32),
    Dismiss,
    /// Has the alarm send itself two more orders.
    Echo,
    Fail,
}

/// Rings after a second, and is then kept.
#[derive(Clone)]
struct Alarm {
    room: Room,
    is_set: bool,
}

fn alarm(room: u8) -> Alarm {
    let (room, is_set) = (Room(room), false);
    Alarm { room, is_set }
}

impl Instruction<Cx<'_>> for Alarm {
    type Yield = Wait;
    type Output = u8;

    fn step(&mut self, cx: &mut Cx<'_>) -> Step<Wait, u8> {
        if !std::mem::replace(&mut self.is_set, true) {
            return Step::Yielded(Wait::seconds(1));
        }
        say(cx, format!("{} rings", self.room.0));
        Step::Yielded(Wait::Idle)
    }

    fn visit_marks(&self, visit: &mut dyn FnMut(Mark)) {
        visit(Mark::of(&AnyAlarm));
        visit(Mark::of(&self.room));
    }

    fn step_for_message(&mut self, order: &mut dyn Any, cx: &mut Cx<'_>) -> Option<Step<Wait, u8>> {
        match *order.downcast_ref()? {
            Order::Report => say(cx, format!("{} here", self.room.0)),
            Order::Snooze(seconds) => return Some(Step::Yielded(Wait::seconds(seconds))),
            Order::Dismiss => return Some(Step::Done(self.room.0)),
            Order::Echo => {
                let own = cx.handle().unwrap();
                assert!(cx.send(own, Order::Report) && cx.send(own, Order::Dismiss));
                say(cx, "sent");
            }
            Order::Fail => panic!("broken"),
        }
        None
    }
}

#[test]
fn runs_are_selected_by_the_marks_of_their_own_instructions() {
    let mut rig = Rig::new();
    let (any, kitchen) = (Mark::of(&AnyAlarm), Mark::of(&Room(1)));
    let first = rig.start(alarm(1));
    let nested = rig.start(race(alarm(1), wait_for(Wait::Forever)));
    assert_eq!(rig.cx().select(kitchen), [first]);

    let [second, third] = [2, 1].map(|room| rig.start(alarm(room)));
    assert_eq!(rig.cx().select(any), [first, second, third]);
    assert!(rig.cx().has_mark(second, any) && !rig.cx().has_mark(second, kitchen));
    assert_eq!(rig.cx().terminate(kitchen), 2);

    let in_a_used_slot = rig.start(every_frame("a"));
    assert_eq!(rig.cx().select(any), [second]);
    for run in [third, nested, in_a_used_slot] {
        assert!(!rig.cx().has_mark(run, any));
    }
}

#[test]
fn a_message_reaches_a_sleeping_or_paused_run_and_can_change_its_wait() {
    let mut rig = Rig::new();
    let [kept, snoozed] = [1, 2].map(|room| rig.start(alarm(room)));
    rig.tick(2);
    rig.cx().send(kept, Order::Report);
    rig.cx().send(kept, "not an order");
    rig.cx().pause(snoozed);
    rig.cx().send(snoozed, Order::Snooze(0.2));
    rig.tick(3);
    rig.cx().resume(snoozed);
    rig.tick(9);
    assert_eq!(rig.log(), "2 1 here, 7 2 rings, 10 1 rings");
}

#[test]
fn messages_to_a_running_run_wait_for_its_yield_and_can_end_it() {
    let mut rig = Rig::new();
    let task = rig.cx().start_task(alarm(4));
    assert!(rig.cx().send(task.handle(), Order::Echo));
    assert_eq!(rig.log(), "0 sent, 0 4 here");
    assert_eq!(task.take_output(), Some(4));
    assert!(!rig.cx().send(task.handle(), Order::Report));
}

#[test]
fn a_panic_over_a_message_ends_the_receiver_only() {
    let mut rig = Rig::new();
    let run = rig.watch(alarm(1));
    rig.cx().send(run, Order::Fail);
    assert_eq!(rig.log(), "0 Started, 0 Panicked");
}

#[test]
fn an_idle_run_counts_as_done_until_it_has_more_to_do() {
    let mut rig = Rig::new();
    let run = rig.start(alarm(1));
    rig.start(waiter(run));
    rig.tick_for(ms(1000));
    rig.start(waiter(run));
    rig.tick(1);
    assert!(rig.cx().is_idle(run));
    assert_eq!(
        rig.log(),
        "1 1 rings, 1 woke in Update: Done, 2 woke in Update: Done"
    );

    rig.cx().send(run, Order::Snooze(0.3));
    assert!(!rig.cx().is_idle(run));
    rig.start(waiter(run));
    rig.tick(3);
    assert_eq!(rig.log(), "5 1 rings, 5 woke in Update: Done");
}

#[test]
fn a_child_of_a_combinator_does_not_make_its_run_idle() {
    let mut rig = Rig::new();
    let run = rig.start(race(alarm(1), wait_for(Wait::Forever)));
    rig.tick(11);
    assert!(rig.cx().is_executing(run) && !rig.cx().is_idle(run));
}

#[test]
fn marks_and_idleness_come_back_with_a_snapshot() {
    let (mut rig, mut registry) = (Rig::new(), Registry::new());
    registry.add_clone(alarm);
    let run = rig.start(alarm(1));
    rig.tick(10);
    let mut copy = Rig::new();
    copy.scheduler
        .restore(&rig.scheduler.snapshot(&registry).unwrap());
    assert_eq!(copy.cx().select(Mark::of(&Room(1))), [run]);
    assert!(copy.cx().is_idle(run));
}
