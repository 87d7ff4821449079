//! What it costs to borrow across a yield, beside the same coroutine with the data outside the machine.
//!
//! `-- --instructions` adds callgrind's counts.

#[path = "../support/mod.rs"]
mod support;

use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;

use coroutine_core::prelude::*;
use support::{Contender, compare, selected};

const ROUNDS: u32 = 300;
const STEPS: u64 = 4096;

type Pair = [fn() -> u64; 2];

/// Two coroutines with one body. The first owns `$data`, and the second is given a reference to it.
macro_rules! pair {
    ($module:ident, $data:ident: $ty:ty = $make:expr, { $($inside:tt)* }, { $($outside:tt)* }) => {
        mod $module {
            use super::*;

            #[co::coroutine(yields = u64)]
            fn inside(#[allow(unused_mut)] mut $data: $ty) { $($inside)* }

            #[co::coroutine(yields = u64)]
            fn outside($data: &mut $ty) { $($outside)* }

            pub const BOTH: Pair = [
                || sum(&mut inside(black_box($make))),
                || sum(&mut outside(&mut black_box($make))),
            ];
        }
    };
    ($module:ident, $data:ident: $ty:ty = $make:expr, $body:tt) => {
        pair!($module, $data: $ty = $make, $body, $body);
    };
}

fn sum(values: &mut dyn Iterator<Item = u64>) -> u64 {
    black_box(values).fold(0, u64::wrapping_add)
}

#[co::coroutine(yields = u64)]
fn lent(#[lent] totals: &mut [u64], steps: u64) {
    for step in 0..steps {
        totals[step as usize % totals.len()] += step;
        yield_!(totals[0]);
    }
}

#[co::coroutine(yields = u64)]
fn kept(totals: &mut [u64], steps: u64) {
    for step in 0..steps {
        totals[step as usize % totals.len()] += step;
        yield_!(totals[0]);
    }
}

pair!(
    child,
    totals: Vec<u64> = vec![0; 7],
    { yield_from!(lent(&mut totals[1..], black_box(STEPS))); },
    { yield_from!(kept(&mut totals[1..], black_box(STEPS))); }
);
pair!(b_tree, map: BTreeMap<u64, u64> = (0..STEPS).map(|n| (n, n)).collect::<BTreeMap<_, _>>(), {
    for (key, value) in map.iter() {
        yield_!(key + value);
    }
});
pair!(hash_map, map: HashMap<u64, u64> = (0..STEPS).map(|n| (n, n)).collect::<HashMap<_, _>>(), {
    for (key, value) in map.iter() {
        yield_!(key + value);
    }
});
pair!(lines, text: String = "one line\n".repeat(STEPS as usize), {
    for line in text.lines() {
        yield_!(line.len() as u64);
    }
});

const CASES: [(&str, Pair); 4] = [
    ("A child that is lent a slice", child::BOTH),
    ("Building a BTreeMap and a loop over it", b_tree::BOTH),
    ("Building a HashMap and a loop over it", hash_map::BOTH),
    ("A loop over the lines of a string", lines::BOTH),
];

fn main() {
    let cases: Vec<_> = CASES.iter().filter(|(name, _)| selected(name)).collect();
    let rounds: Vec<_> = cases.iter().flat_map(|(_, both)| *both).collect();
    let counts = support::callgrind::if_asked(&rounds);
    for (index, &&(name, [inside, outside])) in cases.iter().enumerate() {
        assert_eq!(inside(), outside(), "{name}");
        let contenders = [("inside", inside), ("outside", outside)]
            .map(|(name, round)| Contender::new(name, move || _ = black_box(round())));
        let measured = compare(ROUNDS, contenders.into());
        println!("\n{name}: {:.2} times", measured[0].ratio_to(&measured[1]));
        for (which, it) in measured.iter().enumerate() {
            let count = counts.as_ref().map(|all| all[2 * index + which] as f64);
            let count = count.map(|count| format!(", {:.1} instructions", count / STEPS as f64));
            let (time, count) = (it.nanos_per(STEPS), count.unwrap_or_default());
            println!("  {:<10}{time:>8.2} ns a step{count}", it.name);
        }
    }
}
