//! What a frame of a sequence costs, as its steps and its depth grow.

use std::time::Duration;

use coroutine_core::Ease;
use coroutine_core::prelude::*;
use coroutine_core::tween::Animation;
use coroutine_core::tween::glam::Vec3;

use crate::support::{Contender, compare, selected};
use crate::{FRAME_SECS, Position};

/// How many are played side by side.
const RUNS: usize = 100;
const FRAMES: u32 = 100;
const ROUNDS: u32 = 40;

fn step(index: usize, secs: f32) -> impl Animation<Vec<Vec3>> {
    Tween::target(Position(index), Vec3::ONE, secs)
        .relative()
        .ease(Ease::OutQuad)
}

struct Entry(&'static str, Scheduler<Vec<Vec3>>, Vec<Vec3>);

fn entry<A: Animation<Vec<Vec3>>>(name: &'static str, make: impl Fn(usize) -> A) -> Entry {
    let (mut scheduler, mut positions) = (Scheduler::new(), vec![Vec3::ZERO; RUNS * 10]);
    (0..RUNS).for_each(|index| _ = scheduler.start(&mut positions, make(index)));
    Entry(name, scheduler, positions)
}

fn contender(Entry(name, scheduler, positions): &mut Entry) -> Contender<'_> {
    Contender::new(name, move || {
        (0..FRAMES).for_each(|_| scheduler.tick(positions, Duration::from_secs_f32(FRAME_SECS)));
        assert_eq!(scheduler.len(), RUNS, "{name} ended while it was measured");
    })
}

pub fn run() {
    if !selected("sequences") {
        return;
    }
    let chain =
        |steps| move |index| Sequence::chain((0..steps).map(|_| step(index, 0.5))).repeat_forever();
    let nest = |depth| {
        move |index| {
            let wrap = |inner, _| Sequence::default().then(inner).then(step(index, 0.5));
            (1..depth).fold(Sequence::default().then(step(index, 1e4)), wrap)
        }
    };
    let joined = |index| Sequence::stagger(0, (0..10).map(|n| step(index * 10 + n, 1e4)));
    let mut entries = [
        entry("a tween alone", |index| step(index, 1e4)),
        entry("10 steps in a row", chain(10)),
        entry("1,000 steps in a row", chain(1000)),
        entry("10 steps at once", joined),
        entry("10 in a row, eased", |index| {
            chain(10)(index).ease(Ease::InOutQuad)
        }),
        entry("nested 10 deep", nest(10)),
        entry("nested 100 deep", nest(100)),
    ];
    let results = compare(ROUNDS, entries.iter_mut().map(contender).collect());
    println!("sequences: {RUNS} of each, whose steps in a row last half a second");
    for result in &results {
        println!(
            "  {:<22} {:7.1} ns a frame  {:6.1} x a tween  {} allocations",
            result.name,
            result.nanos_per(RUNS as u64 * u64::from(FRAMES)),
            result.ratio_to(&results[0]),
            result.allocations,
        );
    }
}
