//! Identical generator bodies, compiled by this crate, by its peers and by rustc.
//!
//! `RUSTC_BOOTSTRAP=1` adds rustc's `gen` blocks. `-- --instructions` adds callgrind's counts.

#![cfg_attr(gen_blocks, feature(gen_blocks))]

#[macro_use]
mod bodies;
#[macro_use]
mod workloads;

mod contenders;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;

use contenders::{LIBRARIES, Role};
use support::{Contender, compare, report_target, selected};
use workloads::{Digest, Entry, WORKLOADS};

/// Many short rounds, so that some of each contender's run undisturbed.
const ROUNDS: u32 = 1000;

/// One workload under one consumer.
struct Case {
    title: String,
    workload: usize,
    /// By library.
    rounds: Vec<fn() -> Digest>,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (index, workload) in WORKLOADS.iter().enumerate() {
        let mut add = |consumer: &str, round: fn(&Entry) -> fn() -> Digest| {
            let entries = LIBRARIES.iter().map(|library| &library.entries[index]);
            cases.push(Case {
                title: format!("{}, {consumer}", workload.name),
                workload: index,
                rounds: entries.map(round).collect(),
            });
        };
        add("dyn", |entry| entry.dynamic);
        add("inlined", |entry| entry.inlined);
    }
    cases.retain(|case| selected(&case.title));
    cases
}

/// Compares our cost with that of the cheapest contender in each role that a target names.
fn judge(unit: &str, costs: &[f64], over_rustc: f64) {
    let cheapest = |role: Role| {
        let all = LIBRARIES.iter().zip(costs);
        all.filter(|(library, _)| library.role == role)
            .min_by(|a, b| a.1.total_cmp(b.1))
    };
    let (_, ours) = cheapest(Role::Ours).expect("this crate is a contender");
    for (role, at_most) in [(Role::Rustc, over_rustc), (Role::StablePeer, 1.0)] {
        let Some((library, cost)) = cheapest(role) else {
            continue;
        };
        let what = format!("{unit} over {}", library.name);
        report_target(&what, ours / cost, at_most);
    }
}

fn report(case: &Case, instructions: Option<&[u64]>) {
    let count_and_size =
        |library: usize| (LIBRARIES[library].entries[case.workload].count_and_size)();
    let (expected, (values, _)) = (case.rounds[0](), count_and_size(0));
    let mut contenders = Vec::new();
    for (index, (library, round)) in LIBRARIES.iter().zip(&case.rounds).enumerate() {
        assert_eq!(
            (round(), count_and_size(index).0),
            (expected, values),
            "{} computes something else for {}",
            library.name,
            case.title
        );
        contenders.push(Contender::new(library.name, move || {
            black_box(round());
        }));
    }
    let measurements = compare(ROUNDS, contenders);
    let times: Vec<_> = measurements.iter().map(|m| m.nanos_per(values)).collect();
    let per_value = |count: &u64| *count as f64 / values as f64;
    let counts: Option<Vec<_>> = instructions.map(|all| all.iter().map(per_value).collect());

    let heading = if counts.is_some() { "instructions" } else { "" };
    println!(
        "\n{:<30}{:>9}{:>13}{:>13}{heading:>14}",
        case.title, "ns/value", "state bytes", "allocations"
    );
    for (index, measurement) in measurements.iter().enumerate() {
        let count = counts.as_ref().map(|all| format!("{:.1}", all[index]));
        println!(
            "  {:<28}{:>9.2}{:>13}{:>13}{:>14}",
            measurement.name,
            times[index],
            count_and_size(index).1,
            measurement.allocations,
            count.unwrap_or_default()
        );
    }
    let over_rustc = WORKLOADS[case.workload].over_rustc;
    judge("time", &times, over_rustc);
    if let Some(counts) = counts {
        judge("instructions", &counts, over_rustc);
    }
}

fn main() {
    let cases = cases();
    let rounds: Vec<_> = cases.iter().flat_map(|case| case.rounds.clone()).collect();
    let counts = support::callgrind::if_asked(&rounds);
    if !cfg!(gen_blocks) {
        println!("Set RUSTC_BOOTSTRAP=1 to compare with rustc's `gen` blocks as well.");
    }
    for (index, case) in cases.iter().enumerate() {
        let own = index * LIBRARIES.len()..(index + 1) * LIBRARIES.len();
        report(case, counts.as_ref().map(|counts| &counts[own]));
    }
}
