//! The harness that all benchmarks share.
//!
//! Contenders run in turns and each keeps its fastest round, so that noise from the machine,
//! which only ever adds time, falls on all of them alike.

// Each benchmark uses a different part.
#![allow(dead_code)]

pub mod callgrind;

use std::time::{Duration, Instant};

/// One entry of a comparison: a name, and one round of its work.
pub struct Contender<'a> {
    name: &'static str,
    round: Box<dyn FnMut() + 'a>,
}

impl<'a> Contender<'a> {
    pub fn new(name: &'static str, round: impl FnMut() + 'a) -> Self {
        Self {
            name,
            round: Box::new(round),
        }
    }
}

/// What one contender measured.
pub struct Measurement {
    pub name: &'static str,
    /// The fastest round.
    pub time: Duration,
    /// Allocations in one round, after all timed ones.
    pub allocations: u64,
}

impl Measurement {
    pub fn nanos_per(&self, items: u64) -> f64 {
        self.time.as_secs_f64() * 1e9 / items as f64
    }

    pub fn ratio_to(&self, peer: &Self) -> f64 {
        self.time.as_secs_f64() / peer.time.as_secs_f64()
    }
}

/// Runs every contender `rounds` times, interleaved. `BENCH_ROUNDS` overrides the count.
pub fn compare(rounds: u32, mut contenders: Vec<Contender<'_>>) -> Vec<Measurement> {
    let rounds = std::env::var("BENCH_ROUNDS").map_or(rounds, |text| {
        text.parse().expect("BENCH_ROUNDS must be a whole number")
    });
    let mut fastest = vec![Duration::MAX; contenders.len()];
    for _ in 0..rounds {
        for (contender, fastest) in contenders.iter_mut().zip(&mut fastest) {
            let start = Instant::now();
            (contender.round)();
            *fastest = start.elapsed().min(*fastest);
        }
    }
    let measure = |(contender, time): (Contender<'_>, Duration)| Measurement {
        name: contender.name,
        time,
        allocations: allocation_counter::measure(contender.round).count_total,
    };
    contenders.into_iter().zip(fastest).map(measure).collect()
}

/// Whether `cargo bench -- <words>` selects the workload with this name.
pub fn selected(workload: &str) -> bool {
    let mut words = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'));
    words.all(|word| workload.contains(&word))
}

/// Prints whether a ratio keeps to its target.
pub fn report_target(what: &str, ratio: f64, at_most: f64) {
    let outcome = if ratio <= at_most { "met" } else { "MISSED" };
    println!("  {what}: {ratio:.2}, target at most {at_most}: {outcome}");
}
