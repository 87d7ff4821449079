//! Words what the check has found, with the way to settle each.

use cargo_coroutine::{Position, Source};

use super::compare::{Break, UNREACHED, state_in};
use super::fix::{has_no_state, missing};
use super::program::Program;
use super::record::name_in;
use crate::file;
use crate::report::Report;

const MIGRATE: &str = "keep the old code for these saves, or register a migration";

pub struct Teller<'a> {
    pub program: &'a Program<'a>,
    /// A lock that is being written accepts what it finds.
    pub is_warning: bool,
}

impl Teller<'_> {
    fn print(&self, message: String, help: String, place: Option<(&str, Option<u32>)>) {
        let (is_warning, help) = (self.is_warning, Some(help));
        let mut report = Report {
            is_warning,
            message,
            help,
            ..Report::default()
        };
        let marked = place.and_then(|(site, line)| {
            let (name, path, own) = self.program.locate(site)?;
            let (source, line) = (
                file::read(&path).ok()?,
                line.map_or(own, |line| line as usize),
            );
            let (start, text) = (
                source.offset(Position { line, column: 1 })?,
                source.line(line),
            );
            let range = start + text.len() - text.trim_start().len()..start + text.trim_end().len();
            Some((name, range, source))
        });
        match marked.filter(|(_, range, _)| !range.is_empty()) {
            Some((name, range, source)) => {
                report.marks.push((range, String::new()));
                report.print(name, &source);
            }
            None => report.print("", &Source::new("")),
        }
    }

    pub fn breaks(&self, breaks: &[Break<'_>]) {
        let reasons = breaks.iter().filter_map(|found| match found {
            Break::Refused { by, reason, .. } if by.site.is_some() => Some(reason),
            _ => None,
        });
        for found in breaks {
            match found {
                Break::Gone(path) => self.gone(path),
                // What holds a coroutine that is refused would only repeat that.
                Break::Refused { by, reason, .. }
                    if reasons
                        .clone()
                        .any(|it| reason.ends_with(it) && (it != reason || by.site.is_none())) => {}
                Break::Refused {
                    by,
                    key,
                    saves,
                    reason,
                } => {
                    let state = key.map(state_in).unwrap_or_default();
                    let unplaced =
                        |state: &str| state.split('#').next().unwrap_or_default().to_owned();
                    let what = match (key.and_then(|key| key.split_once("::")), &by.site) {
                        (Some((function, _)), Some(_)) => {
                            format!("in `{function}::{}`", unplaced(state))
                        }
                        _ => format!("of {}", by.path),
                    };
                    let own = format!("cannot load coroutine `{}`: ", name_in(&by.path));
                    let shown = reason.strip_prefix(&own).unwrap_or(reason);
                    let help = match missing(reason) {
                        _ if saves.is_none() || has_no_state(reason) => {
                            format!(
                                "put `#[saved(alias = {state:?})]` on the yield that takes its place"
                            )
                        }
                        _ if shown.starts_with("in `child`")
                            || missing(reason) == Some("child") =>
                        {
                            format!("put `#[saved(restart)]` on the yield; or {MIGRATE}")
                        }
                        Some(local) => format!(
                            "if `{local}` is new, put `#[saved(default)]` or `#[saved(default = value)]` on it; \
                             if it was renamed, `#[saved(alias = \"old\")]`"
                        ),
                        None => format!(
                            "let the type take the old values, as `#[serde(default)]` does; or {MIGRATE}"
                        ),
                    };
                    // The loader says how to mend some refusals itself.
                    let (shown, help) = match shown.split_once("; ") {
                        Some((shown, _)) if has_no_state(reason) => (shown, help),
                        Some((shown, advice)) => (shown, advice.to_owned()),
                        None => (shown, help),
                    };
                    let shown = shown.replacen("the save has no", "they have no", 1);
                    let line = by
                        .states
                        .iter()
                        .find(|(key, _)| state_in(key) == state)
                        .map(|it| it.1);
                    let place = by.site.as_deref().map(|site| (site, line));
                    self.print(
                        format!("saves {what} would be refused: {shown}"),
                        help,
                        place,
                    );
                }
            }
        }
    }

    fn gone(&self, path: &str) {
        let (message, help) = match path.contains(' ') {
            true => (
                format!("{path} is gone"),
                "keep that name in the registry, if only for a migration".to_owned(),
            ),
            false => (
                format!("`{path}` is gone, or can no longer be saved"),
                format!(
                    "if it was renamed, put `#[saved(alias = {:?})]` on the function",
                    name_in(path)
                ),
            ),
        };
        self.print(message, help, None);
    }

    pub fn unjudged(&self, what: &str, reason: &str) {
        let site = reason.strip_prefix(UNREACHED);
        let help = match site {
            Some(_) => "move it out of the function that it is in, or put `#[coroutines]` on its `impl`; if it is generic, \
                register it and call `Registry::lock` in a test named `coroutine_lock`; then lock the shipped version again"
                .to_owned(),
            None if what.contains('.') => format!(
                "list a value of each kind that it can have in the lock, as `\"examples\": {{{what:?}: [..]}}`, \
                 and lock the shipped version again"
            ),
            None => "hold the value in a local of a coroutine, for which the lock can be given examples".to_owned(),
        };
        self.print(
            format!("cannot judge the saves of `{what}`: {reason}"),
            help,
            site.map(|site| (site, None)),
        );
    }
}
