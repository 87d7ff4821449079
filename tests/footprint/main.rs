//! What a generator costs in memory, for every workload of the generator benchmark.

#[macro_use]
#[path = "../../benches/generators/bodies.rs"]
mod bodies;
#[macro_use]
#[allow(dead_code)] // The rest is for the benchmark's report.
#[path = "../../benches/generators/workloads.rs"]
mod workloads;

#[path = "../../benches/generators/contenders/ours.rs"]
mod ours;

use std::env;
use std::path::Path;
use std::process::Command;

use coroutine_core::prelude::*;
use workloads::WORKLOADS;

/// The size of each workload as a `gen` block, from the compiler that cargo uses.
fn rustc_sizes() -> Vec<usize> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/footprint/rustc_sizes.rs");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("rustc_sizes")
        .with_extension(env::consts::EXE_EXTENSION);
    let mut compile = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    compile.env("RUSTC_BOOTSTRAP", "1").arg("--edition=2024");
    stdout_of(compile.arg(source).arg("-o").arg(&program));
    let sizes = stdout_of(&mut Command::new(program));
    sizes.lines().map(|size| size.parse().unwrap()).collect()
}

fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed:\n{errors}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_state_is_at_most_one_word_larger_than_rustcs() {
    let theirs = rustc_sizes();
    assert_eq!(theirs.len(), WORKLOADS.len());
    for ((workload, entry), theirs) in WORKLOADS.iter().zip(ours::ENTRIES).zip(theirs) {
        let (_, ours) = (entry.count_and_size)();
        assert!(
            ours <= theirs + size_of::<usize>(),
            "{} takes {ours} bytes, and {theirs} as a `gen` block",
            workload.name
        );
    }
}

#[test]
fn creating_running_and_dropping_allocate_nothing() {
    let boxing = allocation_counter::measure(|| drop(std::hint::black_box(Box::new(0))));
    assert_eq!(boxing.count_total, 1, "the counter must see allocations");

    for (workload, entry) in WORKLOADS.iter().zip(ours::ENTRIES) {
        let allocations = allocation_counter::measure(|| {
            assert_eq!((entry.inlined)(), (entry.dynamic)());
        });
        assert_eq!(allocations.count_total, 0, "{}", workload.name);
    }
}

#[test]
fn answering_allocates_nothing() {
    #[co::coroutine(yields = usize, answers = &str)]
    fn length() -> usize {
        yield_!(0).len()
    }

    #[co::coroutine(yields = usize, answers = &str)]
    fn lengths() -> usize {
        yield_from!(length()) + yield_from!(length())
    }

    let allocations = allocation_counter::measure(|| {
        let mut machine = lengths();
        machine.step(&mut ());
        machine.answer("a", &mut ());
        assert_eq!(machine.answer("bc", &mut ()), Step::Done(3));
    });
    assert_eq!(allocations.count_total, 0);
}
