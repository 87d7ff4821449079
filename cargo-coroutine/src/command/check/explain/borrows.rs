//! Finds what is borrowed, what keeps the borrow, and past which yield.

use std::ops::Range;

use cargo_coroutine::State;
use coroutine_compiler::Reason;
use coroutine_compiler::advice::{Crossing, Keeper, Lender};

use super::holders::{Holder, Kind};
use super::{Case, Mark, Yield};
use crate::report::Report;

/// How rustc labels the place where a borrow begins.
const BEGINNINGS: [&str; 6] = [
    "does not live long enough",
    "borrow of ",
    "is borrowed here",
    "creates a temporary",
    "first mutable borrow",
    "may outlive borrowed",
];

impl Case<'_> {
    /// Whether the machine has a part in the error. One that asks for `'static` is there without it too.
    fn involves_machine(&self) -> bool {
        let is_declaration = |mark: &Mark| {
            let declares =
                |other: &Mark| other.range == mark.range && other.label.contains("declared here");
            // Only generated code moves a value that has no name.
            mark.label.starts_with("move out of value")
                || (mark.label.starts_with("move out of") && self.marks.iter().any(declares))
        };
        let is_involved = ["__Coroutine", "saved_across_yields"]
            .iter()
            .any(|name| self.error.mentions(name))
            || self.marked_yield().is_some()
            || self
                .marks
                .iter()
                .any(|mark| self.is_generated(mark) || is_declaration(mark));
        is_involved && !self.error.mentions("`'static`")
    }

    fn is_generated(&self, mark: &Mark) -> bool {
        mark.range.start == self.site.attribute.start
    }

    pub(super) fn borrowed(&self) -> Option<Report> {
        if !self.involves_machine() {
            return None;
        }
        let subject = self
            .subject()
            .filter(|_| !self.error.message.starts_with("temporary"));
        let lender = self.lender(subject.as_deref());
        let begins = |mark: &&Mark| {
            BEGINNINGS
                .iter()
                .any(|words| mark.label.contains(words) && !mark.label.contains("requires"))
                || (!mark.is_primary && mark.label.ends_with("borrow occurs here"))
        };
        let borrow = match self.marks.iter().find(begins) {
            // A temporary in generated code has the attribute's place at one end.
            Some(mark) if self.is_generated(mark) => {
                let has_end = |holder: &&Holder| {
                    holder.value.start < mark.range.end && mark.range.end <= holder.value.end
                };
                self.holders.all.iter().find(has_end)?.value.clone()
            }
            Some(mark) => mark.range.clone(),
            None => self.escaping(subject.as_deref()?)?,
        };
        let (keeper, at) = self.keeper(&borrow, lender)?;
        if self.ends_sooner(&borrow, lender, keeper, at) {
            return None;
        }
        let crossing = Crossing { lender, keeper };
        Some(self.report(
            crossing.message(),
            (borrow, crossing.reason().to_owned()),
            (at, crossing.at_yield()),
            crossing.help(),
        ))
    }

    fn lender<'a>(&self, subject: Option<&'a str>) -> Lender<'a> {
        let is_parameter = |name| {
            let declares = |mark: &Mark| {
                mark.label.contains("only valid in the closure")
                    && &self.text[mark.range.clone()] == name
            };
            self.marks.iter().any(declares)
        };
        let is_written = |name| words(&self.text[self.site.range.clone()]).any(|word| word == name);
        match subject {
            Some(name) if is_parameter(name) && !self.error.mentions("borrow_of_") => {
                Lender::Context(name)
            }
            Some("answer")
                if self
                    .error
                    .mentions("`answer` is a reference that is only valid") =>
            {
                Lender::Answer
            }
            Some(name) if is_written(name) => Lender::Local(name),
            _ => Lender::Temporary,
        }
    }

    /// Whether plain Rust refuses the borrow too, because the lender is gone or changed before the yield.
    fn ends_sooner(
        &self,
        borrow: &Range<usize>,
        lender: Lender<'_>,
        keeper: Keeper<'_>,
        at: Yield,
    ) -> bool {
        let suspends = self.machine.states[at].range.start;
        let is_conflict = |mark: &Mark| {
            mark.is_primary
                && !mark.label.contains("closure")
                && (borrow.end..suspends).contains(&mark.range.start)
        };
        let is_gone = match lender {
            Lender::Local(name) => {
                let declares = |holder: &&Holder| {
                    holder.scope.start > 0
                        && holder.scope.contains(&borrow.start)
                        && holder.value.end <= borrow.start
                        && holder.names.iter().any(|own| own == name)
                };
                self.holders
                    .all
                    .iter()
                    .rfind(declares)
                    .is_some_and(|holder| holder.scope.end <= suspends)
            }
            Lender::Temporary => {
                self.error.message.starts_with("temporary")
                    && (matches!(keeper, Keeper::Unknown) || self.is_in_statement(borrow, at))
            }
            _ => false,
        };
        is_gone || self.marks.iter().any(is_conflict)
    }

    /// Whether it is a plain statement that keeps the borrow, and so ends its temporaries.
    fn is_in_statement(&self, borrow: &Range<usize>, at: Yield) -> bool {
        let mut around = self.holders.all.iter().rev();
        let holder = around.find(|holder| {
            holder.value.start <= borrow.start
                && borrow.end <= holder.value.end
                && self.kept_by(holder, at).is_some()
        });
        holder.is_some_and(|holder| holder.kind == Kind::Statement)
    }

    /// rustc does not say where a borrow begins that escapes from a step. It is most likely in the last
    /// saved value that was made from the lender, directly or through other locals.
    fn escaping(&self, name: &str) -> Option<Range<usize>> {
        let at = self.marked_yield();
        let mut sources = vec![name.to_owned()];
        sources.extend((name == "answer").then(|| "yield_".to_owned()));
        let mut last = None;
        for holder in &self.holders.all {
            if words(&self.text[holder.value.clone()])
                .any(|word| sources.iter().any(|source| source == word))
            {
                let mut yields = self
                    .yields()
                    .map(|(state, _)| state)
                    .filter(|state| at.is_none_or(|at| at == *state));
                if holder.names.iter().all(|own| own != name)
                    && yields.any(|state| self.kept_by(holder, state).is_some())
                {
                    last = Some(holder.value.clone());
                }
                sources.extend(holder.names.iter().map(ToString::to_string));
            }
        }
        let child = || {
            at.map(|at| &self.machine.states[at])
                .filter(|state| state.child.is_some())
        };
        last.or_else(|| Some(child()?.range.clone()))
    }

    fn kept_by(&self, holder: &Holder, at: Yield) -> Option<Keeper<'_>> {
        let place = self.machine.states[at].range.start;
        if holder.value.contains(&place) || !holder.scope.contains(&place) {
            return None;
        }
        if holder.kind == Kind::Loop {
            return Some(Keeper::Loop);
        }
        let saved = self.description.states[at].saved.iter();
        let bound = saved.filter(|saved| holder.names.iter().any(|name| *name == saved.name));
        let local = bound.min_by_key(|saved| saved.reason != Reason::Used)?;
        Some(match (holder.kind, local.reason) {
            (Kind::Closure, _) => Keeper::Closure(&local.name),
            (_, Reason::Used) => Keeper::Used(Some(&local.name)),
            _ => Keeper::Finished(&local.name),
        })
    }

    /// What keeps the borrow that begins at `borrow`, and past which yield.
    fn keeper(&self, borrow: &Range<usize>, lender: Lender<'_>) -> Option<(Keeper<'_>, Yield)> {
        let marked = self.marked_yield();
        let encloses =
            |outer: &Range<usize>| outer.start <= borrow.start && borrow.end <= outer.end;
        let around = || {
            self.holders
                .all
                .iter()
                .rev()
                .filter(|holder| encloses(&holder.value))
        };
        let is_operand = |(_, state): &(Yield, &State)| {
            encloses(&state.range) && !matches!(lender, Lender::Answer)
        };
        if let Some((at, state)) = self.yields().find(is_operand) {
            return Some((
                if state.child.is_some() {
                    Keeper::Child(None)
                } else {
                    Keeper::Driver
                },
                at,
            ));
        }
        let later = || {
            self.yields()
                .filter(|(_, state)| state.range.start >= borrow.end)
                .map(|(at, _)| at)
        };
        let candidates = || {
            marked
                .into_iter()
                .chain(later())
                .chain(self.yields().map(|(at, _)| at))
        };
        let kept = around()
            .find_map(|holder| candidates().find_map(|at| Some((self.kept_by(holder, at)?, at))));
        let branch = || {
            around().find_map(|holder| {
                self.yields()
                    .find(|(_, state)| holder.value.contains(&state.range.start))
            })
        };
        kept.or_else(|| Some((Keeper::Branch, branch()?.0)))
            .or_else(|| Some((Keeper::Unknown, marked.or_else(|| later().next())?)))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
}
