//! What it costs to snapshot, save and load 10,000 coroutines. `--instructions` counts with callgrind.

#[path = "../support/mod.rs"]
mod support;

use std::cell::RefCell;
use std::hint::black_box;
use std::time::Duration;

use coroutine_core::Registry;
use coroutine_core::prelude::*;
use support::{Contender, Measurement, callgrind, compare, report_target};

const COUNT: u32 = 10_000;
const FRAME: Duration = Duration::from_millis(16);

#[co::coroutine(derive(Clone, Serialize, Deserialize))]
fn patrol(#[context] cx: &mut Frame<'_, f32>, id: u32, mut x: f32) {
    loop {
        for _ in 0..id % 60 {
            x += cx.time.delta_secs();
            yield_!((), state = Walking);
        }
        *cx.world += x;
        yield_!(Wait::seconds(0.5), state = Resting);
    }
}

/// A machine behind a box, which is the least that a list of different coroutines needs.
trait Machine {
    fn clone_box(&self) -> Box<dyn Machine>;
}

impl<M: Clone + 'static> Machine for M {
    fn clone_box(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }
}

/// About half of the coroutines are asleep at any time.
fn crowd() -> Scheduler<f32> {
    let mut scheduler = Scheduler::new();
    for id in 0..COUNT {
        scheduler.start(&mut 0.0, patrol(id, 0.0));
    }
    (0..100).for_each(|_| scheduler.tick(&mut 0.0, FRAME));
    scheduler
}

fn print(results: &[Measurement]) {
    for result in results {
        let (name, time, nanos) = (result.name, result.time, result.nanos_per(COUNT.into()));
        println!("  {name:<28}{time:>10.1?}{nanos:>8.1} ns a coroutine");
    }
}

fn snapshots(scheduler: &Scheduler<f32>, registry: &Registry<f32>) {
    let stepped = |id| {
        let mut machine = patrol(id, 0.0);
        _ = machine.step(&mut Scheduler::new().frame(&mut 0.0));
        Box::new(machine) as Box<dyn Machine>
    };
    let boxed: Vec<Box<dyn Machine>> = (0..COUNT).map(stepped).collect();
    let clone = || {
        boxed
            .iter()
            .map(|machine| (**machine).clone_box())
            .collect::<Vec<_>>()
    };
    let (snapshot, mut restored) = (scheduler.snapshot(registry).unwrap(), crowd());

    println!("snapshots of {COUNT} coroutines, each with the drop of what it replaces");
    let results = compare(
        200,
        vec![
            Contender::new("clone of a Vec of boxes", || drop(black_box(clone()))),
            Contender::new("snapshot", || drop(black_box(scheduler.snapshot(registry)))),
            Contender::new("restore", || restored.restore(&snapshot)),
        ],
    );
    print(&results);
    report_target(
        "snapshot against the clone",
        results[1].ratio_to(&results[0]),
        3.0,
    );
}

fn saves(scheduler: &Scheduler<f32>, registry: &Registry<f32>) {
    let to_json = || serde_json::to_vec(&scheduler.save(registry).unwrap()).unwrap();
    let to_postcard = || postcard::to_allocvec(&scheduler.save(registry).unwrap()).unwrap();
    let (json, postcard) = (to_json(), to_postcard());
    let load = |read: Result<_, _>| Scheduler::new().load(read.unwrap());

    println!("saves of {COUNT} coroutines");
    print(&compare(
        20,
        vec![
            Contender::new("save as postcard", || drop(black_box(to_postcard()))),
            Contender::new("load from postcard", || {
                load(registry.read(&mut postcard::Deserializer::from_bytes(&postcard)));
            }),
            Contender::new("save as JSON", || drop(black_box(to_json()))),
            Contender::new("load from JSON", || {
                load(registry.read(&mut serde_json::Deserializer::from_slice(&json)));
            }),
        ],
    ));
    let (postcard, json) = (postcard.len() / COUNT as usize, json.len() / COUNT as usize);
    println!("  bytes a coroutine: {postcard} in postcard, {json} in JSON");
}

fn frames(registry: &Registry<f32>) {
    let (mut original, mut restored) = (crowd(), Scheduler::new());
    restored.restore(&original.snapshot(registry).unwrap());
    let play =
        |scheduler: &mut Scheduler<f32>| (0..60).for_each(|_| scheduler.tick(&mut 0.0, FRAME));
    let results = compare(
        40,
        vec![
            Contender::new("original", || play(&mut original)),
            Contender::new("restored", || play(&mut restored)),
        ],
    );
    let ratio = results[1].ratio_to(&results[0]);
    println!(
        "frames: {:.1?} each, and {ratio:.2} times that once restored",
        results[0].time / 60
    );
}

fn registry() -> Registry<f32> {
    let mut registry = Registry::new();
    registry.add("patrol", patrol);
    registry
}

thread_local! {
    static CROWD: Scheduler<f32> = crowd();
    static FILE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Each load reads what the round before it wrote.
const ROUNDS: [(&str, fn()); 6] = [
    ("starting and 100 frames", || CROWD.with(|_| ())),
    ("snapshot", || {
        drop(CROWD.with(|it| it.snapshot(&registry())));
    }),
    ("save as postcard", || {
        FILE.set(CROWD.with(|it| postcard::to_allocvec(&it.save(&registry()).unwrap()).unwrap()));
    }),
    ("load from postcard", || {
        let read = registry().read(&mut postcard::Deserializer::from_bytes(&FILE.take()));
        Scheduler::new().load(read.unwrap());
    }),
    ("save as JSON", || {
        FILE.set(CROWD.with(|it| serde_json::to_vec(&it.save(&registry()).unwrap()).unwrap()));
    }),
    ("load from JSON", || {
        let read = registry().read(&mut serde_json::Deserializer::from_slice(&FILE.take()));
        Scheduler::new().load(read.unwrap());
    }),
];

fn main() {
    if let Some(counts) = callgrind::if_asked(&ROUNDS.map(|(_, round)| round)) {
        for ((name, _), count) in ROUNDS.iter().zip(counts) {
            let each = count / u64::from(COUNT);
            println!("  {name:<28}{each:>8} instructions a coroutine");
        }
        return;
    }
    let (scheduler, registry) = (crowd(), registry());
    snapshots(&scheduler, &registry);
    saves(&scheduler, &registry);
    frames(&registry);
}
