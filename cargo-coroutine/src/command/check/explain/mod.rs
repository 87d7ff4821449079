//! Tells the errors that a yield causes from those that plain Rust has too, and words them anew.
//!
//! rustc knows that there is a borrow or a move, and the compiler knows what each state saves. An error
//! is the machine's if it names generated code, or points at code that has a yield's or the attribute's place.

mod borrows;
mod holders;

use std::ops::Range;

use cargo_coroutine::{Cfg, Machine, Site, Source, State};
use coroutine_compiler::{Description, Reason};

use self::holders::Holders;
use super::diagnostic::Diagnostic;
use crate::report::Report;

/// The errors of the borrow checker that a saved borrow can cause.
const BORROWS: [&str; 11] = [
    "E0373", "E0499", "E0502", "E0503", "E0505", "E0506", "E0515", "E0521", "E0597", "E0713",
    "E0716",
];

pub fn explain(error: &Diagnostic, path: &str, source: &Source, site: &Site) -> Option<Report> {
    let code = error.code.as_ref().map(|code| code.code.clone());
    let compiled = site.compile(&Cfg::default()).ok()?;
    let mark = |span: &super::diagnostic::Span| {
        let mut ranges = span
            .outwards()
            .filter(|span| span.file_name == path)
            .filter_map(|span| span.range(source));
        let range = ranges.find(|range| site.range.contains(&range.start))?;
        Some(Mark {
            range,
            label: span.label.clone().unwrap_or_default(),
            is_primary: span.is_primary,
        })
    };
    let case = Case {
        error,
        marks: error
            .parts()
            .flat_map(|part| &part.spans)
            .filter_map(mark)
            .collect(),
        text: source.text(),
        site,
        machine: &compiled.machine?,
        description: &compiled.description?,
        holders: Holders::of(site.body.as_ref()?),
    };
    let report = match code.as_deref() {
        Some("E0277") if error.mentions("SurvivesThisYield") => case.own_error(),
        Some("E0700") => case.two_lifetimes(),
        Some("E0382") => case.moved(),
        Some(code) if BORROWS.contains(&code) => case.borrowed(),
        _ => None,
    }?;
    Some(Report { code, ..report })
}

struct Mark {
    range: Range<usize>,
    label: String,
    is_primary: bool,
}

/// One error in one coroutine.
struct Case<'a> {
    error: &'a Diagnostic,
    /// The error's spans, and then those of its notes.
    marks: Vec<Mark>,
    text: &'a str,
    site: &'a Site,
    machine: &'a Machine,
    description: &'a Description,
    holders: Holders,
}

/// A yield's position among the states.
type Yield = usize;

impl Case<'_> {
    fn primary(&self) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.is_primary)
    }

    fn yields(&self) -> impl Iterator<Item = (Yield, &State)> {
        let states = &self.machine.states;
        states[..states.len() - 1].iter().enumerate().skip(1)
    }

    /// The yield whose generated code the error points at.
    fn marked_yield(&self) -> Option<Yield> {
        let is_marked = |at: &Yield| {
            self.marks
                .iter()
                .any(|mark| mark.range == self.description.states[*at].span.byte_range())
        };
        self.yields().map(|(at, _)| at).find(is_marked)
    }

    fn reason(&self, at: Yield, name: &str) -> Option<Reason> {
        let saved = self.description.states[at].saved.iter();
        saved
            .rev()
            .find(|saved| &*saved.name == name)
            .map(|saved| saved.reason)
    }

    /// The first yield after `offset` that saves `name`, or in a loop the first at all.
    fn yield_saving(&self, name: &str, offset: usize) -> Option<Yield> {
        let saving = self
            .yields()
            .filter(|(at, _)| self.reason(*at, name).is_some());
        saving
            .min_by_key(|(_, state)| state.range.end <= offset)
            .map(|(at, _)| at)
    }

    /// The local that rustc names first.
    fn subject(&self) -> Option<String> {
        let labels = self
            .marks
            .iter()
            .filter(|mark| mark.is_primary || mark.label.contains("only valid in the closure"))
            .map(|mark| &mark.label);
        let quoted = [&self.error.message]
            .into_iter()
            .chain(labels)
            .filter_map(|words| words.split('`').nth(1))
            .find(|name| *name != "saved_across_yields" && *name != "slots")?;
        let root = quoted
            .trim_start_matches(['*', '('])
            .trim_start_matches("borrow_of_")
            .split(['.', '[', ')'])
            .next()?;
        Some(
            if root == "coroutine_self" {
                "self"
            } else {
                root
            }
            .to_owned(),
        )
    }

    fn report(
        &self,
        message: String,
        place: (Range<usize>, String),
        (at, label): (Yield, String),
        help: String,
    ) -> Report {
        let state = &self.machine.states[at];
        let name = self.description.states[at].span.byte_range();
        let mut marks = vec![place, (name, label)];
        marks.dedup_by(|a, b| a.0 == b.0);
        Report {
            is_warning: false,
            message: format!("{message} the yield on line {}", state.line),
            code: None,
            marks,
            help: Some(help),
        }
    }

    /// The attribute has the words, but can only give them as a missing trait.
    fn own_error(&self) -> Option<Report> {
        let (place, message) = (
            self.primary()?,
            self.error.message.strip_suffix(" a yield")?,
        );
        let help = self
            .error
            .children
            .iter()
            .find(|child| child.level == "note" && child.spans.is_empty())?;
        let label = "the borrow would have to be saved here".to_owned();
        Some(self.report(
            message.to_owned(),
            (place.range.clone(), place.label.clone()),
            (self.marked_yield()?, label),
            help.message.clone(),
        ))
    }

    fn hidden_move(&self, name: &str, place: Range<usize>, at: Yield, help: String) -> Report {
        self.report(
            format!("`{name}` is moved where the attribute cannot see it, before"),
            (place, format!("this moves `{name}`")),
            (
                at,
                format!("so `{name}` is still saved here, to be dropped later"),
            ),
            format!("braces show the move: {help}"),
        )
    }

    fn moved(&self) -> Option<Report> {
        let (name, used) = (self.subject()?, &self.primary()?.range);
        let moved = self
            .marks
            .iter()
            .find(|mark| !mark.is_primary && mark.label.contains("moved"))?;
        // A local goes into its slot under the place of its declaration.
        let mut saved = self
            .description
            .states
            .iter()
            .flat_map(|state| &state.saved);
        let is_generated =
            *used == self.site.attribute || saved.any(|saved| saved.span.byte_range() == *used);
        let at = self.marked_yield().or_else(|| {
            self.yield_saving(&name, moved.range.end)
                .filter(|_| is_generated)
        })?;
        if self.reason(at, &name) == Some(Reason::Used) {
            return Some(self.report(
                format!("`{name}` is moved, but is used again after"),
                (moved.range.clone(), moved.label.clone()),
                (
                    at,
                    format!("`{name}` is saved here, since later code uses it"),
                ),
                format!("only borrow `{name}` there, or move it after its last use"),
            ));
        }
        let is_hidden = self
            .holders
            .macros
            .iter()
            .any(|call| call.contains(&moved.range.start));
        let help = if is_hidden || self.text[moved.range.clone()].starts_with("move") {
            format!("write `{{ let {name} = {name}; .. }}` round the expression that takes it")
        } else {
            format!("write `{{ {name} }}` in place of `{name}`")
        };
        Some(self.hidden_move(&name, moved.range.clone(), at, help))
    }

    fn two_lifetimes(&self) -> Option<Report> {
        self.primary()
            .filter(|mark| mark.range == self.site.attribute)?;
        Some(Report {
            is_warning: false,
            message: format!(
                "`{}` saves a value that borrows from two parameters",
                self.machine.name
            ),
            code: None,
            marks: vec![(
                self.machine.states[0].range.clone(),
                "its machine has no name for the lifetime that they share".to_owned(),
            )],
            help: Some(
                "give the parameters one lifetime, as in `fn f<'a>(a: &'a str, b: &'a str)`"
                    .to_owned(),
            ),
        })
    }
}
