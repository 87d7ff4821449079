//! Prints the size of each workload as a `gen` block. It is no module: the test compiles it alone,
//! since it needs an unstable feature.

#![feature(gen_blocks)]

#[macro_use]
#[path = "../../benches/generators/bodies.rs"]
mod bodies;
#[macro_use]
#[path = "../../benches/generators/workloads.rs"]
mod workloads;

#[path = "../../benches/generators/contenders/rustc.rs"]
mod rustc;

fn main() {
    for entry in rustc::ENTRIES {
        println!("{}", (entry.count_and_size)().1);
    }
}
