//! Gives the saves of a lock to today's code.

use std::collections::BTreeMap;
use std::io;

use coroutine_core::__private::lock::{Report, Request, Shape};

use super::program::Program;
use super::record::{Lock, name_in};

/// Saves that would be refused.
pub enum Break<'a> {
    /// Nothing loads those of this path.
    Gone(&'a str),
    Refused {
        by: &'a Report,
        /// The key of their state, if they are of a coroutine.
        key: Option<&'a str>,
        /// Absent if they are of format 1 or 2, of which the lock has only the key.
        saves: Option<&'a Shape>,
        reason: String,
    },
}

/// The key of the state that these saves are in.
pub fn key_of(saves: &Shape) -> Option<&str> {
    match saves {
        Shape::Map(entry) => entry.first()?.as_text().filter(|key| key.contains("::")),
        _ => None,
    }
}

/// What follows the function in a key, without the question and the borrows.
pub fn state_in(key: &str) -> &str {
    let (_, state) = key.split_once("::").unwrap_or_default();
    state.split(['?', '&', '!']).next().unwrap_or_default()
}

/// A save knows a function by its name alone, so that may have moved. If several could be it, all must do.
fn successors<'a>(path: &str, lock: &Lock, reports: &'a [Report]) -> Vec<&'a Report> {
    if let Some(same) = reports.iter().find(|report| report.path == path) {
        return vec![same];
    }
    let named = reports
        .iter()
        .filter(|report| report.names.iter().any(|name| name == name_in(path)));
    let is_own = |report: &Report| report.names[0] == name_in(path);
    let is_taken = |report: &Report| {
        lock.saves.contains_key(&report.path) || lock.older.contains_key(&report.path)
    };
    named
        .filter(|report| !(is_own(report) && is_taken(report)))
        .collect()
}

pub fn compare<'a>(
    lock: &'a Lock,
    reports: &'a [Report],
    program: &Program<'_>,
) -> io::Result<Vec<Break<'a>>> {
    let (mut breaks, mut attempts) = (Vec::new(), Vec::new());
    for (path, states) in &lock.saves {
        let successors = successors(path, lock, reports);
        breaks.extend(successors.is_empty().then_some(Break::Gone(path)));
        attempts.extend(
            successors
                .into_iter()
                .flat_map(|by| states.iter().map(move |saves| (by, saves))),
        );
    }
    let refusals = program.load(
        attempts
            .iter()
            .map(|&(by, saves)| (&*by.path, saves.clone()))
            .collect(),
    )?;
    for ((by, saves), reason) in attempts.into_iter().zip(refusals) {
        let (key, saves) = (key_of(saves), Some(saves));
        breaks.extend(reason.map(|reason| Break::Refused {
            by,
            key,
            saves,
            reason,
        }));
    }
    for (path, keys) in &lock.older {
        let is_gone = successors(path, lock, reports).is_empty() && !lock.saves.contains_key(path);
        breaks.extend((is_gone && !keys.is_empty()).then_some(Break::Gone(path)));
    }
    for (_, by, lost) in older(lock, reports, program)? {
        breaks.extend(lost.into_iter().map(|key| Break::Refused {
            by,
            key: Some(key),
            saves: None,
            reason: "an earlier release wrote them, and the body has been edited".to_owned(),
        }));
    }
    Ok(breaks)
}

/// The keys of one coroutine, the one that takes most of them, and those that it does not.
type Older<'a> = (&'a [String], &'a Report, Vec<&'a str>);

pub fn older<'a>(
    lock: &'a Lock,
    reports: &'a [Report],
    program: &Program<'_>,
) -> io::Result<Vec<Older<'a>>> {
    let mut older = BTreeMap::<_, Vec<_>>::new();
    for (path, keys) in &lock.older {
        for by in successors(path, lock, reports) {
            older
                .entry(by.path.clone())
                .or_default()
                .extend_from_slice(keys);
        }
    }
    let answers = if older.is_empty() {
        Vec::new()
    } else {
        program.ask(&Request {
            keys: older,
            ..Request::default()
        })?
    };
    let best = |(path, keys): (&String, &'a Vec<String>)| {
        let tried = successors(path, lock, reports).into_iter().map(|by| {
            let is_lost = |key: &&String| {
                answers
                    .iter()
                    .any(|it| it.path == by.path && it.lost.contains(key))
            };
            (
                &keys[..],
                by,
                Vec::from_iter(keys.iter().filter(is_lost).map(String::as_str)),
            )
        });
        tried.min_by_key(|(.., lost)| lost.len())
    };
    Ok(lock.older.iter().filter_map(best).collect())
}

/// The savable coroutines that no test has reached, by name, and why.
pub fn unreached(reports: &[Report], program: &Program<'_>) -> BTreeMap<String, String> {
    let mut left: Vec<_> = program.savable.iter().collect();
    for report in reports {
        let is_own = |it: &&super::program::Savable| {
            report.site.as_ref() == Some(&it.site) && name_in(&report.path) == it.name
        };
        if let Some(at) = left.iter().position(is_own) {
            left.swap_remove(at);
        }
    }
    // Another coroutine of that name, with a test of its own, would be met in its place.
    let is_met = |name: &String| {
        let has_test = reports.iter().any(|it| it.names.first() == Some(name));
        !has_test && reports.iter().any(|it| it.met.contains(name))
    };
    let left = left.into_iter().filter(|it| !is_met(&it.name));
    left.map(|it| (it.name.clone(), format!("{UNREACHED}{}", it.site)))
        .collect()
}

pub const UNREACHED: &str = "no test can name the type of the coroutine at ";
