//! Random bodies behave as coroutines exactly as they do as plain functions.
//!
//! None may differ. A few may be refused, for a value that no machine could keep.
//!
//! Each seed gives a narrow program, a wide one, and two scripts with edits.
//! `RANDOM_PROGRAMS_SEED` is the first seed and
//! `RANDOM_PROGRAMS_COUNT` the number of them, so a count of 1 repeats one failure.
//! `RANDOM_PROGRAMS_GRAMMAR`, set to `narrow` or `wide`, leaves the other out.
//!
//! ```text
//! RANDOM_PROGRAMS_COUNT=10000 cargo test --features serde --test random_programs -- --nocapture
//! ```

mod coverage;
mod edits;
mod generate;
#[allow(dead_code)] // Its users are the programs, which link to it as a crate.
mod oracle;
mod places;
mod scratch;

use std::collections::BTreeMap;

use self::generate::{Grammar, Program};
use self::scratch::{Module, Scratch};

/// Bounds the memory that rustc takes.
const BATCH: usize = 300;

/// Seeds whose narrow programs once failed. The default run includes them.
const REGRESSIONS: [u64; 6] = [316, 679, 1381, 20333, 22470, 31546];

/// The share of the programs that may be refused, in percent.
const MOST_REFUSED: usize = 5;

/// What marks an error that the macro has worded itself, or one about a borrow of the machine's own.
const REFUSALS: [&str; 4] = [
    "SurvivesThisYield",
    "as `derive` requires",
    "[E0505]",
    "[E0597]",
];

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    let number = text.parse();
    Some(number.unwrap_or_else(|_| panic!("{name} must be a whole number, not `{text}`")))
}

fn grammars() -> Vec<Grammar> {
    let Ok(name) = std::env::var("RANDOM_PROGRAMS_GRAMMAR") else {
        return Grammar::ALL.to_vec();
    };
    let grammar = Grammar::ALL.into_iter().find(|it| it.name() == name);
    vec![grammar.unwrap_or_else(|| {
        panic!("RANDOM_PROGRAMS_GRAMMAR must be `narrow` or `wide`, not `{name}`")
    })]
}

fn programs() -> Vec<Program> {
    let (first, count) = (
        setting("RANDOM_PROGRAMS_SEED"),
        setting("RANDOM_PROGRAMS_COUNT"),
    );
    let mut programs = Vec::new();
    if first.is_none() && count.is_none() {
        programs.extend(REGRESSIONS.map(|seed| Program::new(seed, Grammar::Narrow)));
    }
    let (first, grammars) = (first.unwrap_or(0), grammars());
    for seed in first..first + count.unwrap_or(120) {
        programs.extend(grammars.iter().map(|&grammar| Program::new(seed, grammar)));
    }
    programs
}

#[test]
fn coroutines_behave_as_plain_functions() {
    let (programs, scratch) = (programs(), Scratch::new());
    let (mut failed, mut refused) = (Vec::new(), Vec::new());
    for batch in programs.chunks(BATCH) {
        let module = |program: &Program| Module {
            name: program.name(),
            edition: program.edition,
            text: program.module(),
        };
        let modules: Vec<_> = batch.iter().map(module).collect();
        for (program, verdict) in batch.iter().zip(scratch.verdicts(&modules)) {
            let (name, edition) = (program.name(), program.edition);
            let is_refusal = |error: &String| REFUSALS.iter().any(|mark| error.contains(mark));
            if verdict.error.as_ref().is_some_and(is_refusal) {
                refused.push(name);
            } else if let Some(reason) = verdict.error.or(verdict.difference) {
                println!(
                    "--- {name}, edition {edition}\n{}\n{reason}\n",
                    program.coroutine()
                );
                failed.push(name);
            }
        }
        println!("checked up to seed {}", batch[batch.len() - 1].seed);
    }
    let (total, count) = (programs.len(), refused.len());
    println!("{total} programs, {count} refused: {refused:?}");
    assert!(failed.is_empty(), "these programs fail: {failed:?}");
    // A short run says little about the share.
    assert!(
        count * 100 <= total.max(100) * MOST_REFUSED,
        "too many programs are refused"
    );
}

#[test]
fn a_save_resumes_rightly_after_an_edit_or_is_refused() {
    let first = setting("RANDOM_PROGRAMS_SEED").unwrap_or(0);
    let seeds = first..first + setting("RANDOM_PROGRAMS_COUNT").unwrap_or(90);
    let (modules, scratch): (Vec<_>, _) = (seeds.map(edits::module).collect(), Scratch::new());
    let mut failed = Vec::new();
    for batch in modules.chunks(BATCH) {
        for (module, verdict) in batch.iter().zip(scratch.verdicts(batch)) {
            if let Some(reason) = verdict.error.or(verdict.difference) {
                println!("--- {}\n{}\n{reason}\n", module.name, module.text);
                failed.push(&module.name);
            }
        }
    }
    assert!(failed.is_empty(), "these edits fail: {failed:?}");
}

#[test]
fn an_unnamed_state_is_never_taken_for_another_and_mostly_loads() {
    let first = setting("RANDOM_PROGRAMS_SEED").unwrap_or(0);
    let seeds = first..first + setting("RANDOM_PROGRAMS_COUNT").unwrap_or(90);
    let (scripts, scratch): (Vec<_>, _) = (seeds.map(places::module).collect(), Scratch::new());
    let (edits, modules): (Vec<_>, Vec<_>) = scripts.into_iter().unzip();
    let verdicts = modules
        .chunks(BATCH)
        .flat_map(|batch| scratch.verdicts(batch));
    let (mut failed, mut shares) = (Vec::new(), BTreeMap::<_, (u32, u32)>::new());
    for ((edit, module), verdict) in edits.into_iter().zip(&modules).zip(verdicts) {
        let report = verdict.error.or(verdict.difference).unwrap_or_default();
        match serde_json::from_str::<(u32, u32)>(&report) {
            Ok((loaded, all)) => {
                let share = shares.entry(edit).or_default();
                *share = (share.0 + loaded, share.1 + all);
            }
            Err(_) => {
                println!("--- {}\n{}\n{report}\n", module.name, module.text);
                failed.push(&module.name);
            }
        }
    }
    let (loaded, all) = (shares.values()).fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    println!("{loaded} of {all} saves load whose yield is still there: {shares:?}");
    assert!(failed.is_empty(), "these edits fail: {failed:?}");
    assert!(all < 100 || loaded * 100 >= all * 85, "too few saves load");
}

#[test]
fn the_oracle_notices_an_early_drop() {
    #[coroutine_core::coroutine(yields = u32)]
    fn machine() {
        drop(oracle::make());
        yield_!(1);
    }

    fn plain() {
        let _guard = oracle::make();
        oracle::stops_at(1);
    }

    let difference = oracle::compare(machine, &[], plain).unwrap_err();
    assert!(difference.contains("a full run"), "{difference}");
}
