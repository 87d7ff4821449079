//! `cargo coroutine lock`: records what saves hold, and tells when an edit would refuse them.

mod compare;
mod package;
mod record;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use cargo_coroutine::{Cfg, Source};
use clap::Args;

use self::compare::Finding;
use self::record::{Coroutine, Lock, VERSION};
use crate::file;
use crate::report::{self, Report};

#[derive(Args)]
pub struct Options {
    /// Write nothing, and fail if an edit since the lock would refuse old saves
    #[arg(long)]
    check: bool,
    /// The lock file [default: coroutines.lock beside Cargo.toml]
    #[arg(long)]
    file: Option<PathBuf>,
    /// The Cargo.toml of the package or workspace [default: the nearest]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// Set an option for `#[cfg]` in a body, such as `unix` or `feature=sound`; the others are unset
    #[arg(long, value_name = "OPTION")]
    cfg: Vec<Cfg>,
}

/// By the names that a lock has for them.
type Sources = BTreeMap<String, Source>;

pub fn run(options: Options) -> io::Result<ExitCode> {
    let (root, files) = package::files(options.manifest_path.as_deref())?;
    let path = options.file.unwrap_or_else(|| root.join("coroutines.lock"));
    let cfg = options.cfg.into_iter().collect();
    let (mut sources, mut coroutines, mut is_refused) = (Sources::new(), Vec::new(), false);
    for path in files {
        let source = file::read(&path)?;
        let parts = path.strip_prefix(&root).unwrap_or(&path).iter();
        let name = parts
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/");
        match savable(&name, &source, &cfg) {
            Ok(found) => coroutines.extend(found),
            Err(problems) => {
                is_refused = true;
                (problems.into_iter())
                    .for_each(|problem| Report::from(problem).print(&name, &source));
            }
        }
        sources.insert(name, source);
    }
    if is_refused {
        return Ok(ExitCode::FAILURE);
    }
    let new = Lock::new(coroutines);
    let old = if options.check || path.exists() {
        Some(read(&path)?)
    } else {
        None
    };
    let findings = old.iter().flat_map(|old| compare::compare(old, &new));
    let mut breaks = 0;
    for finding in findings.chain(new.coroutines.iter().filter_map(unnamed)) {
        breaks += usize::from(finding.is_certain);
        print(finding, options.check, &sources);
    }

    let (text, shown) = (text_of(&new), path.display());
    if !options.check {
        fs::write(&path, text)
            .map_err(|error| io::Error::other(format!("cannot write `{shown}`: {error}")))?;
        report::note(format_args!(
            "wrote `{shown}`; savable coroutines: {}",
            new.coroutines.len()
        ));
    } else if breaks > 0 {
        report::error(
            "old saves would be refused; mend that, or accept it with `cargo coroutine lock`",
        );
        return Ok(ExitCode::FAILURE);
    } else if old.is_some_and(|old| text_of(&old) != text) {
        report::note("found no break; run `cargo coroutine lock` when this version ships");
    }
    Ok(ExitCode::SUCCESS)
}

fn savable(
    name: &str,
    source: &Source,
    cfg: &Cfg,
) -> Result<Vec<Coroutine>, Vec<cargo_coroutine::Problem>> {
    // Such a file has no attribute, and need not be a whole module: it may be for `include!`.
    if !source.text().contains("coroutine") {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for site in source.coroutines().map_err(|problem| vec![problem])? {
        let description = site.compile(cfg)?.description;
        found.extend(description.and_then(|it| Coroutine::new(name, &site.path, it)));
    }
    Ok(found)
}

fn text_of(lock: &Lock) -> String {
    serde_json::to_string_pretty(lock).expect("a lock has only strings for keys") + "\n"
}

fn read(path: &Path) -> io::Result<Lock> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }

    let shown = path.display();
    if !path.exists() {
        return Err(io::Error::other(format!(
            "there is no `{shown}`; make it with `cargo coroutine lock`"
        )));
    }
    let source = file::read(path)?;
    let damaged = |error| {
        io::Error::other(format!(
            "`{shown}` is no lock file: {error}; restore it, or delete it and lock anew"
        ))
    };
    match serde_json::from_str(source.text()).map_err(damaged)? {
        Versioned { version: VERSION } => serde_json::from_str(source.text()).map_err(damaged),
        Versioned { version } => Err(io::Error::other(format!(
            "`{shown}` is of version {version}, and this command reads version {VERSION}; update it"
        ))),
    }
}

fn unnamed(coroutine: &Coroutine) -> Option<Finding<'_>> {
    let mut states = coroutine.states.iter().filter(|state| !state.named);
    let first = states.next()?;
    let which = match states.count() {
        0 => "a state".to_owned(),
        others => format!("{} states", others + 1),
    };
    Some(Finding {
        is_certain: false,
        message: format!(
            "`{}` has {which} with no name, whose saves any edit of it will refuse",
            coroutine.path
        ),
        help: "name each yield that a shipped save can be at, with `state = Name`".to_owned(),
        place: Some((&coroutine.file, first.range.clone())),
    })
}

fn print(finding: Finding<'_>, is_check: bool, sources: &Sources) {
    let report = Report {
        is_warning: !(is_check && finding.is_certain),
        message: finding.message,
        help: Some(finding.help),
        marks: (finding.place.iter())
            .map(|(_, range)| (range.clone(), String::new()))
            .collect(),
        code: None,
    };
    match finding.place {
        Some((file, _)) => report.print(file, &sources[file]),
        None => report.print("", &Source::new("")),
    }
}
