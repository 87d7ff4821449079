//! `cargo coroutine lock`: records what saves can hold, and tells when an edit would refuse them.
//!
//! Nothing here guesses from source text. The saves are made from the real types, and given to the real loader.

mod compare;
mod fix;
mod package;
mod program;
mod record;
mod rewrite;
mod tell;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use clap::Args;
use coroutine_core::__private::lock::{Report, Request};

use self::compare::Break;
use self::fix::Fixer;
use self::package::Workspace;
use self::program::Program;
use self::record::{Features, Lock};
use self::tell::Teller;
use crate::report;

/// One alias can uncover the need for another: of a function, then of a state, then of each local in it.
const MAX_ROUNDS: usize = 8;

#[derive(Args)]
pub struct Options {
    /// Write nothing, and fail if an edit since the lock would refuse old saves
    #[arg(long)]
    check: bool,
    /// Write the aliases that keep the locked saves into the source, and then check
    #[arg(long, conflicts_with = "check")]
    fix: bool,
    /// The lock file [default: coroutines.lock beside Cargo.toml]
    #[arg(long)]
    file: Option<PathBuf>,
    /// The Cargo.toml of the package or workspace [default: the nearest]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    #[command(flatten)]
    features: Features,
}

pub fn run(options: Options) -> io::Result<ExitCode> {
    let workspace = Workspace::of(options.manifest_path.as_deref())?;
    let path = (options.file).unwrap_or_else(|| workspace.folder.join("coroutines.lock"));
    let is_check = options.check || options.fix;
    let old = if is_check || path.exists() {
        Lock::read(&path)?
    } else {
        Lock::default()
    };
    let features = Some(options.features).filter(|it| *it != Features::default());
    let features = features.unwrap_or_else(|| old.build.clone());
    let request = Request {
        records: true,
        examples: old.examples()?,
        ..Request::default()
    };
    let mut rounds = 0..if options.fix { MAX_ROUNDS } else { 0 };
    loop {
        let program = Program::build(&workspace, &features)?;
        let reports = program.ask(&request)?;
        let breaks = compare::compare(&old, &reports, &program)?;
        let fixer = Fixer {
            lock: &old,
            reports: &reports,
            program: &program,
            breaks: &breaks,
        };
        if rounds.next().is_some() && rewrite::write(&fixer.aliases()?, &program)? > 0 {
            continue;
        }
        let new = relocked(&old, features, &reports, &program)?;
        let teller = Teller {
            program: &program,
            is_warning: !is_check,
        };
        teller.breaks(&breaks);
        return match is_check {
            true => Ok(check(&old, &new, &breaks, &teller)),
            false => write(&new, &path, &teller).map(|()| ExitCode::SUCCESS),
        };
    }
}

/// The lock of today's code. Saves of formats 1 and 2 stay in it for as long as their states are found.
fn relocked(
    old: &Lock,
    features: Features,
    reports: &[Report],
    program: &Program<'_>,
) -> io::Result<Lock> {
    let mut new = Lock::new(features, old.examples.clone(), reports);
    new.unjudged.extend(compare::unreached(reports, program));
    for (keys, by, lost) in compare::older(old, reports, program)? {
        let kept: Vec<_> = keys
            .iter()
            .filter(|key| !lost.contains(&key.as_str()))
            .cloned()
            .collect();
        if kept.iter().any(|key| key.contains('#')) {
            new.older.insert(by.path.clone(), kept);
        }
    }
    Ok(new)
}

fn write(lock: &Lock, path: &Path, teller: &Teller<'_>) -> io::Result<()> {
    lock.unjudged
        .iter()
        .for_each(|(what, reason)| teller.unjudged(what, reason));
    let (shown, count) = (path.display(), teller.program.savable.len());
    fs::write(path, lock.text())
        .map_err(|error| io::Error::other(format!("cannot write `{shown}`: {error}")))?;
    report::note(format_args!("wrote `{shown}`; savable coroutines: {count}"));
    Ok(())
}

fn check(old: &Lock, new: &Lock, breaks: &[Break<'_>], teller: &Teller<'_>) -> ExitCode {
    old.unjudged
        .iter()
        .for_each(|(what, reason)| teller.unjudged(what, reason));
    if !breaks.is_empty() {
        report::error(
            "old saves would be refused; mend that, try `cargo coroutine lock --fix`, or accept it with `cargo coroutine lock`",
        );
    } else if old.is_of_sources {
        report::error(
            "every state of the lock is found, but it has no types to judge; run `cargo coroutine lock`",
        );
    } else if !old.unjudged.is_empty() {
        report::error("found no break, but the lock does not cover all saves");
    } else {
        if old.text() != new.text() {
            report::note("found no break; run `cargo coroutine lock` when this version ships");
        }
        return ExitCode::SUCCESS;
    }
    ExitCode::FAILURE
}
