//! Every place where a yield can stand, crossed with every kind of expression that makes a value,
//! behaves as the same `async fn` does, or is refused.
//!
//! The places and the values come from the Rust reference, not from what the compiler knows of. By
//! default each pair runs in edition 2024 with one use and one type, and a sample of the pairs in
//! each other mode. A case is named `mode,place,value,use,type`.
//!
//! | Variable | Effect |
//! | --- | --- |
//! | `CROSSING_ONLY` | Picks from the cases whose names have all of these comma-separated words, in every mode. A whole name repeats one case. |
//! | `CROSSING_FULL` | If set, runs every use and type of every pair, in every mode. Unfiltered, that takes hours. |
//! | `CROSSING_REFUSED` | If set, lists what only the attribute refuses, with the first error. |
//!
//! ```text
//! CROSSING_FULL=1 CROSSING_ONLY=2024,let_else cargo test --test crossing -- --nocapture
//! ```

mod case;
mod places;
mod scratch;
#[allow(dead_code)] // Its users are the cases, which link to it as a crate.
mod support;
mod uses;
mod values;
mod verdict;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::{env, thread};

use self::case::{Case, Mode};
use self::places::PLACES;
use self::scratch::Scratch;
use self::values::VALUES;
use self::verdict::Verdict;

/// Of the cases that Rust takes, the percentage that must be the same. Without a floor, refusing
/// everything would pass.
const LEAST_SAME: usize = 72;

/// In the modes other than edition 2024, the default run has one pair in this many.
const SAMPLE: usize = 12;

/// The number of cases in one program.
const BATCH: usize = 100;

/// A pair whose case Rust refuses tries another, up to this many in all.
const TRIES: usize = 3;

fn is_set(name: &str) -> bool {
    env::var_os(name).is_some()
}

/// Lists of cases. Each is tried from the front, until Rust takes a case.
fn plan(mode: Mode, only: &[&str]) -> Vec<Vec<Case>> {
    let is_wanted = |case: &Case| only.iter().all(|word| case.words().contains(word));
    let (mut lists, is_full) = (Vec::new(), is_set("CROSSING_FULL"));
    for (row, &place) in PLACES.iter().enumerate() {
        for (column, value) in VALUES.iter().enumerate() {
            let mut cases = Case::all(mode, place, value);
            cases.retain(is_wanted);
            if is_full {
                lists.extend(cases.into_iter().map(|case| vec![case]));
            } else if mode == Mode::Edition2024
                || !only.is_empty()
                || (row + column + mode as usize).is_multiple_of(SAMPLE)
            {
                // A fixed stride would fall into step with the tables, and miss some uses.
                let seed = (row << 16 | column << 8 | mode as usize) as u64;
                fastrand::Rng::with_seed(seed).shuffle(&mut cases);
                cases.truncate(TRIES);
                lists.push(cases);
            }
        }
    }
    lists
}

/// Judges the cases in batches, on every core.
fn verdicts(scratch: &Scratch, mode: Mode, cases: &[Case]) -> Vec<Verdict> {
    let batches = Mutex::new(cases.chunks(BATCH).enumerate());
    let next = || batches.lock().unwrap().next();
    let judged = Mutex::new(BTreeMap::new());
    let work = |name: String| {
        while let Some((index, batch)) = next() {
            let [plain, coroutines] = [Case::as_async_fn, Case::as_coroutine].map(|write| {
                let modules: Vec<_> = batch.iter().map(write).collect();
                scratch.outcomes(&name, mode.edition(), &modules)
            });
            let pairs = plain.iter().zip(&coroutines);
            let verdicts: Vec<_> = pairs.map(|(a, b)| Verdict::new(a, b)).collect();
            judged.lock().unwrap().insert(index, verdicts);
        }
    };
    thread::scope(|scope| {
        for core in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(move || work(format!("batch{core}")));
        }
    });
    judged
        .into_inner()
        .unwrap()
        .into_values()
        .flatten()
        .collect()
}

fn run(scratch: &Scratch, mode: Mode, mut lists: Vec<Vec<Case>>) -> Vec<(Case, Verdict)> {
    let mut results = Vec::new();
    for attempt in 0..TRIES {
        lists.retain(|list| attempt < list.len());
        let cases: Vec<_> = lists.iter().map(|list| list[attempt]).collect();
        let verdicts = verdicts(scratch, mode, &cases);
        let mut are_refused = verdicts.iter().map(Verdict::rust_refuses);
        lists.retain(|_| are_refused.next().unwrap());
        results.extend(cases.into_iter().zip(verdicts));
    }
    results
}

fn show(case: &Case, verdict: &Verdict) {
    let detail = match verdict {
        Verdict::Refused(error) if is_set("CROSSING_REFUSED") => Some(error.as_str()),
        _ => verdict.fault(),
    };
    if let Some(detail) = detail {
        let (label, name) = (verdict.label(), case.words().join(","));
        println!("--- {label}: {name}\n    {}\n    {detail}", case.body());
    }
}

#[test]
fn every_value_in_every_place_behaves_as_in_plain_rust() {
    let only = env::var("CROSSING_ONLY").unwrap_or_default();
    let only: Vec<_> = only.split_terminator(',').collect();
    let scratch = Scratch::new();
    let (mut summary, mut total, mut faults) = (String::new(), 0, 0);
    let (mut same, mut valid) = (0, 0);
    for mode in Mode::ALL {
        let mut tally = BTreeMap::<_, usize>::new();
        for (case, verdict) in run(&scratch, mode, plan(mode, &only)) {
            show(&case, &verdict);
            *tally.entry(verdict.label()).or_default() += 1;
            total += 1;
            faults += usize::from(verdict.fault().is_some());
            if !mode.has_option() && !verdict.rust_refuses() {
                valid += 1;
                same += usize::from(matches!(verdict, Verdict::Same));
            }
        }
        summary += &format!("{:>5}: {tally:?}\n", mode.name());
    }
    let (places, values) = (PLACES.len(), VALUES.len());
    println!("{places} places, {values} values, {total} cases\n{summary}");
    let share = 100 * same / valid.max(1);
    println!("with no option, {same} of the {valid} that Rust takes are the same: {share}%");
    assert!(total > 0, "no case has all the words {only:?}");
    assert!(faults == 0, "{faults} cases fail");
    // A few places say little about the share.
    assert!(
        share >= LEAST_SAME || !only.is_empty(),
        "fewer than {LEAST_SAME}% are the same; `CROSSING_REFUSED=1` lists the others"
    );
}

#[test]
fn the_harness_notices_each_kind_of_fault() {
    let bodies = [
        "let _kept = part(); suspend::<()>(1).await;",
        "let _ = part(); suspend::<()>(1).await;",
        "let moved = part(); drop(moved); drop(moved);",
        "no_such_function();",
    ];
    let modules = bodies
        .map(|body| format!("pub fn start() -> Machine {{ polled(async {{ {body} None }}) }}"));
    let outcomes = Scratch::new().outcomes("harness", "2024", &modules);
    let [kept, dropped, invalid, ill_formed] = &outcomes[..] else {
        panic!("a module has no outcome");
    };
    for (plain, coroutine, label) in [
        (kept, kept, "same"),
        (kept, dropped, "different"),
        (kept, invalid, "refused"),
        (invalid, invalid, "refused by both"),
        (invalid, kept, "wrongly accepted"),
        (ill_formed, ill_formed, "broken"),
    ] {
        assert_eq!(Verdict::new(plain, coroutine).label(), label);
    }
}
