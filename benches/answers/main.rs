//! Coroutines that take an answer at each yield, compiled by this crate, by its peers and by rustc.
//!
//! `RUSTC_BOOTSTRAP=1` adds rustc's coroutines. `-- --instructions` adds callgrind's counts.

#![cfg_attr(gen_blocks, feature(coroutines, coroutine_trait))]

#[macro_use]
mod workloads;

mod diapause;
mod genawaiter;
mod ours;
#[cfg(gen_blocks)]
mod rustc;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;

use support::{Contender, compare, report_target, selected};
use workloads::{CASES, Rounds, STEPS};

const ROUNDS: u32 = 1000;

/// This crate is first. A target is at most so many times that contender's cost.
const LIBRARIES: &[(&str, Rounds, Option<f64>)] = &[
    ("coroutine-core", ours::ROUNDS, None),
    #[cfg(gen_blocks)]
    ("rustc", rustc::ROUNDS, Some(1.1)),
    ("diapause", diapause::ROUNDS, None),
    ("genawaiter", genawaiter::ROUNDS, None),
];

fn judge(unit: &str, costs: &[f64]) {
    for ((name, _, target), cost) in LIBRARIES.iter().zip(costs) {
        if let Some(at_most) = *target {
            report_target(&format!("{unit} over {name}"), costs[0] / cost, at_most);
        }
    }
}

fn report(case: usize, instructions: Option<&[u64]>) {
    let (title, expected) = (CASES[case], ours::ROUNDS[case]());
    let contenders = LIBRARIES.iter().map(|&(name, rounds, _)| {
        assert_eq!(
            rounds[case](),
            expected,
            "{name} computes something else for {title}"
        );
        Contender::new(name, move || _ = black_box(rounds[case]()))
    });
    let measurements = compare(ROUNDS, contenders.collect());
    let times: Vec<_> = measurements.iter().map(|it| it.nanos_per(STEPS)).collect();
    let per_step = |count: &u64| *count as f64 / STEPS as f64;
    let counts: Option<Vec<_>> = instructions.map(|all| all.iter().map(per_step).collect());

    let heading = if counts.is_some() { "instructions" } else { "" };
    println!(
        "\n{title:<30}{:>9}{:>13}{heading:>14}",
        "ns/step", "allocations"
    );
    for (index, measurement) in measurements.iter().enumerate() {
        let count = counts
            .as_ref()
            .map(|all| format!("{:.1}", all[index]))
            .unwrap_or_default();
        println!(
            "  {:<28}{:>9.2}{:>13}{count:>14}",
            measurement.name, times[index], measurement.allocations
        );
    }
    judge("time", &times);
    if let Some(counts) = counts {
        judge("instructions", &counts);
    }
}

fn main() {
    let cases: Vec<_> = (0..CASES.len())
        .filter(|&case| selected(CASES[case]))
        .collect();
    let of_case = |&case: &usize| LIBRARIES.iter().map(move |(_, rounds, _)| rounds[case]);
    let counts = support::callgrind::if_asked(&cases.iter().flat_map(of_case).collect::<Vec<_>>());
    if !cfg!(gen_blocks) {
        println!("Set RUSTC_BOOTSTRAP=1 to compare with rustc's coroutines as well.");
    }
    for (index, &case) in cases.iter().enumerate() {
        let own = index * LIBRARIES.len()..(index + 1) * LIBRARIES.len();
        report(case, counts.as_ref().map(|counts| &counts[own]));
    }
}
