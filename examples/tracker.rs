//! Finding out what went wrong: the list of live runs, a deadlock in it, and a panic.

use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::{Owner, race};

#[co::coroutine]
fn look_around() {
    yield_!(Wait::seconds(5.0), state = Looking);
}

#[co::coroutine]
fn doze() {
    yield_!(Wait::seconds(8.0), state = Dozing);
}

#[co::coroutine]
fn guard(#[context] _cx: &mut Frame<'_>) {
    loop {
        yield_from!(race(look_around(), doze()), state = OnWatch);
    }
}

#[co::coroutine]
fn after_you(#[context] cx: &mut Frame<'_>, other: &'static str) {
    yield_!();
    let other = cx.select(other)[0];
    yield_!(other, state = HoldingTheDoor);
}

#[co::coroutine]
fn clumsy(vases: Vec<&'static str>) {
    yield_!();
    println!("admiring {}", vases[0]);
}

fn main() {
    let (mut scheduler, mut world) = (Scheduler::new(), ());
    scheduler.on_panic(|cx, panic| {
        println!("frame {}: only `{}` ends", cx.time.frame(), panic.name());
    });
    scheduler.set_owner_names(|Owner(id), _| Some(format!("Guard {id}")));
    let mut cx = scheduler.frame(&mut world);
    cx.prepare(guard()).owner(Owner(7)).tag("ai").start();
    cx.prepare(after_you("butler")).name("guest").start();
    cx.prepare(after_you("guest")).name("butler").start();
    cx.start(clumsy(Vec::new()));

    for _ in 0..15 {
        scheduler.tick(&mut world, Duration::from_millis(100));
    }
    scheduler.frame(&mut world).set_time_scale(0);
    for run in scheduler.runs() {
        println!("{run}");
    }
}
