//! `emit`, `signal` and inboxes.

use std::rc::Rc;

use coroutine_core::prelude::*;
use coroutine_core::scheduler::WaitingFor;
use coroutine_core::{Inbox, Owner, Winner, all, all_many, race, signal, signal_to};

use crate::rig::{Rig, World, act, say};

#[derive(Clone, Debug, PartialEq)]
struct Slain(u32);

#[co::coroutine]
fn hunter(#[context] cx: &mut Frame<'_, World>, name: &'static str) {
    let Slain(who) = yield_from!(signal());
    say(cx, format!("{name} {who}"));
}

#[co::coroutine]
fn reader(#[context] cx: &mut Frame<'_, World>, inbox: Inbox<Slain>, rest: Wait) {
    loop {
        let Slain(who) = yield_from!(inbox.next());
        say(cx, who);
        yield_!(rest);
    }
}

#[test]
fn every_waiter_gets_the_first_value_in_start_order_and_in_the_same_pass() {
    let mut rig = Rig::new();
    rig.cx().emit(Slain(0));
    rig.start(hunter("a"));
    rig.start(act(|cx| {
        [1, 2].into_iter().for_each(|who| cx.emit(Slain(who)))
    }));
    rig.start(hunter("b"));
    rig.cx().emit(9_u32);
    rig.tick(1);
    assert_eq!(rig.log(), "1 acted, 1 a 1, 1 b 1");
}

#[test]
fn a_waiter_is_not_stepped_while_it_waits() {
    let (mut rig, mut wait) = (Rig::new(), signal::<Slain>());
    rig.start(co::scheduler::from_fn(move |cx| {
        say(cx, "step");
        wait.step(cx)
    }));
    rig.tick(5);
    let waits = &rig.scheduler.runs()[0].waiting_for;
    assert!(matches!(waits[..], [WaitingFor::Signal(name)] if name.ends_with("Slain")));
    rig.cx().emit(Slain(1));
    rig.tick(2);
    assert_eq!(
        (rig.log().as_str(), rig.scheduler.len()),
        ("0 step, 6 step", 0)
    );
}

#[test]
fn a_paused_waiter_keeps_its_value_until_it_resumes() {
    let mut rig = Rig::new();
    let run = rig.start(hunter("a"));
    rig.cx().pause(run);
    rig.cx().emit(Slain(1));
    rig.tick(2);
    rig.cx().resume(run);
    rig.tick(1);
    assert_eq!(rig.log(), "3 a 1");
}

#[test]
fn scripts_that_answer_each_other_take_a_pass_for_each_round() {
    #[co::coroutine]
    fn echo(#[context] cx: &mut Frame<'_, World>) {
        loop {
            let Slain(who) = yield_from!(signal());
            say(cx, who);
            cx.emit(Slain(who + 1));
        }
    }

    let mut rig = Rig::new();
    rig.start(echo());
    rig.cx().emit(Slain(0));
    rig.start(echo());
    rig.tick(2);
    assert_eq!(rig.log(), "1 0, 1 1, 2 2, 2 3");
}

#[test]
fn an_aimed_signal_reaches_the_runs_of_its_owner_and_those_that_listen_in() {
    let mut rig = Rig::new();
    let mut cx = rig.cx();
    cx.prepare(hunter("one")).owner(Owner(1)).start();
    cx.prepare(hunter("two")).owner(Owner(2)).start();
    let adopted = cx.start(hunter("adopted"));
    cx.set_owner(adopted, Owner(1));
    cx.start(hunter("free"));
    let [of_one, of_two] = [1, 2].map(|owner| cx.start_task(signal_to::<Slain>(Owner(owner))));
    let inbox = cx.inbox_to::<Slain>(Owner(1));
    cx.emit_to(Owner(1), Slain(1));
    cx.emit(Slain(0));
    rig.tick(1);
    assert_eq!(rig.log(), "1 one 1, 1 two 0, 1 adopted 1, 1 free 0");
    assert_eq!(
        (of_one.take_output(), of_two.ending()),
        (Some(Slain(1)), None)
    );
    assert_eq!(
        [(); 2].map(|()| inbox.try_next(&mut rig.cx())),
        [Some(Slain(1)), None]
    );
}

#[test]
fn an_inbox_misses_nothing_through_sleep_and_pause() {
    let mut rig = Rig::new();
    let inbox = rig.cx().inbox();
    let run = rig.start(reader(inbox, Wait::seconds(0.2)));
    (1..=2).for_each(|who| rig.cx().emit(Slain(who)));
    rig.tick(1);
    rig.cx().pause(run);
    rig.cx().emit(Slain(3));
    rig.cx().resume(run);
    rig.tick(9);
    assert_eq!(rig.log(), "1 1, 3 2, 5 3");
}

#[test]
fn an_inbox_lasts_as_long_as_it_is_held_wherever_it_was_opened() {
    #[co::coroutine]
    fn subscribe(#[context] cx: &mut Frame<'_, World>) -> Inbox<Slain> {
        cx.inbox()
    }
    #[co::coroutine]
    fn set_up(#[context] cx: &mut Frame<'_, World>) {
        let inbox = yield_from!(subscribe());
        cx.start(reader(inbox, Wait::NextFrame));
    }

    let mut rig = Rig::new();
    rig.start(set_up());
    rig.cx().emit(Slain(1));
    rig.tick(1);
    assert_eq!(rig.log(), "1 1");
}

#[test]
fn nothing_is_kept_for_listeners_that_are_gone() {
    #[co::coroutine]
    fn fickle(#[context] cx: &mut Frame<'_, World>) {
        drop(cx.inbox::<Rc<()>>());
        yield_from!(race(signal::<Rc<()>>(), Wait::NextFrame));
        yield_!(Wait::Forever);
    }

    let (mut rig, value) = (Rig::new(), Rc::new(()));
    rig.start(fickle());
    let stopped = rig.start(signal::<Rc<()>>());
    rig.tick(1);
    rig.cx().emit(Rc::clone(&value));
    rig.cx().stop(stopped);
    assert_eq!(Rc::strong_count(&value), 1);
}

#[test]
fn a_read_that_loses_a_race_takes_nothing() {
    let mut rig = Rig::new();
    let mut cx = rig.cx();
    let inbox = cx.inbox::<Slain>();
    let raced = cx.start_task(race(signal::<u8>(), inbox.next()));
    cx.emit(Slain(1));
    cx.emit(2_u8);
    rig.tick(1);
    assert_eq!(raced.take_output(), Some(Winner::First(2)));
    assert_eq!(inbox.try_next(&mut rig.cx()), Some(Slain(1)));
}

#[test]
fn a_child_of_a_combinator_hears_its_siblings() {
    #[co::coroutine]
    fn shout(#[context] cx: &mut Frame<'_, World>, frames: u32) {
        wait_until!(cx.time.frame() == u64::from(frames));
        cx.emit(Slain(frames));
    }

    for frames in [0, 1] {
        let mut rig = Rig::new();
        rig.start(all(hunter("before"), all(shout(frames), signal::<Slain>())));
        rig.tick(2);
        assert!(rig.scheduler.is_empty());
    }
}

#[test]
fn the_children_of_a_wide_combinator_wake_one_by_one() {
    let mut rig = Rig::new();
    let each = (0..100).map(|owner| signal_to::<Slain>(Owner(owner)));
    let all = rig.cx().start_task(all_many(each));
    for who in (0..100).rev() {
        assert_eq!(all.ending(), None);
        rig.cx().emit_to(Owner(who.into()), Slain(who));
        rig.tick(1);
    }
    assert_eq!(all.take_output(), Some((0..100).map(Slain).collect()));
}
