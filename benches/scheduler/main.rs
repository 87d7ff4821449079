//! What a frame and a start cost, beside a loop over boxed closures and three async executors.

mod growth;
mod peers;
#[path = "../support/mod.rs"]
mod support;

use std::time::{Duration, Instant};

use allocation_counter::measure;
use coroutine_core::prelude::*;
use coroutine_core::scheduler::Startable;
use coroutine_core::{timeout, wait_for};
use support::{Contender, Measurement, compare, report_target, selected};

const FRAME: Duration = Duration::from_millis(16);
const ROUNDS: u32 = 12;
/// How many steps a round takes, so that small crowds are timed over several frames.
const STEPS: u64 = 1_000_000;

/// How many coroutines there are, and one in how many of them is awake.
#[derive(Clone, Copy)]
struct Crowd {
    size: u64,
    one_in: u64,
}

impl Crowd {
    fn ids(self) -> std::ops::Range<u64> {
        0..self.size
    }

    fn is_awake(self, id: u64) -> bool {
        id.is_multiple_of(self.one_in)
    }
}

/// One step's work: next to nothing, so that what is measured is the cost of getting there.
#[inline]
fn work(world: &mut u64, count: &mut u64) {
    *count += 1;
    *world = world.wrapping_add(*count);
}

#[co::coroutine]
fn actor(#[context] cx: &mut Frame<'_, u64>, mut count: u64) {
    loop {
        work(cx.world, &mut count);
        yield_!();
    }
}

#[co::coroutine]
fn sleeper(#[context] cx: &mut Frame<'_, u64>, mut count: u64, wait: Wait) {
    loop {
        work(cx.world, &mut count);
        yield_!(wait);
    }
}

#[co::coroutine]
fn in_turn(waits: [Wait; 2]) {
    for wait in waits {
        yield_!(wait);
    }
}

fn ours(crowd: Crowd) -> impl FnMut() {
    let (mut scheduler, mut world) = (Scheduler::new(), 0);
    for id in crowd.ids() {
        if crowd.is_awake(id) {
            scheduler.start(&mut world, actor(id));
        } else {
            scheduler.start(&mut world, sleeper(id, Wait::seconds(1e6)));
        }
    }
    move || scheduler.tick(&mut world, FRAME)
}

/// Borrows `frame`, so that tearing it down is not counted as part of a round.
fn contender<'a>(name: &'static str, frames: u64, frame: &'a mut dyn FnMut()) -> Contender<'a> {
    (0..2).for_each(|_| frame());
    Contender::new(name, move || (0..frames).for_each(|_| frame()))
}

fn print(results: &[Measurement], steps: u64) {
    for result in results {
        let (name, nanos) = (result.name, result.nanos_per(steps));
        let (ratio, allocations) = (result.ratio_to(&results[0]), result.allocations);
        println!("  {name:<26}{nanos:>8.2} ns a step{ratio:>8.2}x{allocations:>9} allocations");
    }
}

fn frames(title: &str, crowd: Crowd, target: Option<f64>) {
    let title = format!("{title}, {} coroutines", crowd.size);
    if !selected(&title) {
        return;
    }
    println!("{title}");
    let frames = STEPS * crowd.one_in / crowd.size;
    let closures: Box<dyn FnMut()> = Box::new(peers::closures(crowd));
    let mut worlds = vec![
        ("closures", closures),
        ("coroutine-core", Box::new(ours(crowd))),
        ("LocalPool", Box::new(peers::local_pool(crowd))),
        ("async-executor", Box::new(peers::async_executor(crowd))),
        ("cosync", Box::new(peers::cosync(crowd))),
    ];
    if crowd.one_in > 1 {
        let frame = Box::new(peers::closures_among_sleepers(crowd));
        worlds.insert(2, ("closures among sleepers", frame));
    }
    let contenders = worlds
        .iter_mut()
        .map(|(name, frame)| contender(name, frames, frame));
    let results = compare(ROUNDS, contenders.collect());
    print(&results, STEPS);
    if let Some(target) = target {
        report_target("against closures", results[1].ratio_to(&results[0]), target);
    }
}

#[co::coroutine]
fn flicker(#[context] cx: &mut Frame<'_, u64>, mut count: u64) {
    loop {
        work(cx.world, &mut count);
        yield_!();
        work(cx.world, &mut count);
        yield_!();
    }
}

#[co::coroutine]
fn parent(#[context] _cx: &mut Frame<'_, u64>, count: u64) {
    yield_from!(actor(count));
}

#[co::coroutine]
fn parent_of_a_box(#[context] _cx: &mut Frame<'_, u64>, count: u64) {
    yield_from!(actor(count).boxed());
}

#[co::coroutine]
fn parent_of_a_timeout(#[context] _cx: &mut Frame<'_, u64>, count: u64) {
    yield_from!(timeout(1e6, actor(count)));
}

/// A step costs more where there are more states, which the scheduler compares for the tracker.
fn shapes(size: u64) {
    fn crowd<I: Startable<u64>>(size: u64, make: impl Fn(u64) -> I) -> impl FnMut() {
        let (mut scheduler, mut world) = (Scheduler::new(), 0);
        (0..size).for_each(|id| _ = scheduler.start(&mut world, make(id)));
        move || scheduler.tick(&mut world, FRAME)
    }

    let title = format!("shapes, {size} coroutines");
    if !selected(&title) {
        return;
    }
    println!("{title}");
    let mut worlds: [(_, Box<dyn FnMut()>); _] = [
        (
            "closures",
            Box::new(peers::closures(Crowd { size, one_in: 1 })),
        ),
        ("one state", Box::new(crowd(size, actor))),
        ("a new state each frame", Box::new(crowd(size, flicker))),
        ("in a child", Box::new(crowd(size, parent))),
        ("in a boxed child", Box::new(crowd(size, parent_of_a_box))),
        ("in a timeout", Box::new(crowd(size, parent_of_a_timeout))),
    ];
    let contenders = worlds
        .iter_mut()
        .map(|(name, frame)| contender(name, STEPS / size, frame));
    let results = compare(ROUNDS, contenders.collect());
    print(&results, STEPS);
    report_target(
        "in a timeout, against closures",
        results[5].ratio_to(&results[0]),
        8.0,
    );
}

/// Every coroutine sleeps for between one and three seconds, again and again.
fn expiring_timers(size: u64) {
    let title = format!("expiring timers, {size} coroutines");
    if !selected(&title) {
        return;
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let frames: Vec<u32> = (0..size).map(|_| rng.u32(60..180)).collect();
    let steps_a_frame: f64 = frames.iter().map(|&frames| 1.0 / f64::from(frames)).sum();
    let length = |frames| FRAME * frames - FRAME.mul_f64(rng.f64() * 0.99);
    let waits: Vec<Duration> = frames.into_iter().map(length).collect();

    let (mut scheduler, mut world) = (Scheduler::new(), 0);
    for (id, &wait) in (0..).zip(&waits) {
        scheduler.start(&mut world, sleeper(id, Wait::seconds(wait)));
    }
    let mut worlds: [(_, Box<dyn FnMut()>); _] = [
        (
            "closures in a heap",
            Box::new(peers::closures_in_a_heap(waits, FRAME)),
        ),
        (
            "coroutine-core",
            Box::new(move || scheduler.tick(&mut world, FRAME)),
        ),
    ];
    // Until the timers are spread as they will stay.
    (0..360).for_each(|_| worlds.iter_mut().for_each(|(_, frame)| frame()));
    let contenders = worlds
        .iter_mut()
        .map(|(name, frame)| contender(name, 20, frame));
    let results = compare(100, contenders.collect());
    let steps = (20.0 * steps_a_frame) as u64;
    println!("{title}");
    print(&results, steps);
    if size == 100_000 {
        report_target("ns a wake-up", results[1].nanos_per(steps), 150.0);
    }
}

fn starts(size: u64) {
    let title = format!("starts, {size} coroutines");
    if !selected(&title) {
        return;
    }
    println!("{title}");
    let (awake, asleep) = (Wait::NextFrame, Wait::seconds(60));
    let crowds = [
        ("awake", [awake; 2]),
        ("asleep", [asleep; 2]),
        ("awake, then asleep", [awake, asleep]),
    ];
    for (name, waits) in crowds {
        let (mut scheduler, mut world) = (Scheduler::new(), 0);
        let used = measure(|| {
            (0..size).for_each(|_| _ = scheduler.start(&mut world, in_turn(waits)));
            scheduler.tick(&mut world, FRAME);
        });
        let allocations = used.count_total as f64 / size as f64;
        let bytes = used.bytes_current as f64 / size as f64 - size_of_val(&in_turn(waits)) as f64;
        println!("  {name}: {allocations:.4} allocations a start, with the growth of tables");
        report_target(
            &format!("{name}: bytes a run beyond its state"),
            bytes,
            96.0,
        );
    }
}

fn fire_and_forget() {
    if !selected("fire and forget") {
        return;
    }
    let (mut scheduler, mut world) = (Scheduler::new(), ());
    let mut run = |frames| {
        for _ in 0..frames {
            (0..1000).for_each(|_| _ = scheduler.start(&mut world, wait_for(())));
            scheduler.tick(&mut world, FRAME);
        }
    };
    run(10);
    let begun = Instant::now();
    let used = measure(|| run(10_000));
    let nanos = begun.elapsed().as_nanos() / 10_000_000;
    println!("fire and forget, ten million starts");
    println!(
        "  {nanos} ns from start to end, {} allocations",
        used.count_total
    );
    report_target("growth in bytes", used.bytes_current as f64, 0.0);
}

fn main() {
    for size in [100_000, 1_000_000] {
        frames("all awake", Crowd { size, one_in: 1 }, Some(1.5));
        // Among a million, what is measured is mostly that each awake run has a memory page of its own.
        let target = (size < 1_000_000).then_some(2.0);
        frames("99% asleep", Crowd { size, one_in: 100 }, target);
        expiring_timers(size);
        starts(size);
    }
    shapes(100_000);
    fire_and_forget();
    growth::report();
}
