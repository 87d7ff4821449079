//! Values that Rust keeps although the body cannot name them: temporaries, and the rest of a local that
//! a part was moved out of.
//!
//! Each is saved if that cannot make the program fail to compile. If not it drops early, with a warning
//! if its type has a destructor of its own.

use syn::{Member, Pat};

use super::{Asker, Refusal, Report};
use crate::analyse::{Hole, MaybeMove, MoveKind, Place, Projection};
use crate::ids::{LocalId, MoveId};
use crate::plan::{Question, Subject};
use crate::syntax;
use crate::tree::Role;

/// Looking further back would make a long body quadratic.
const RECENT_MOVES: usize = 64;

const ELEMENTS: [&str; 4] = ["element0", "element1", "element2", "element3"];

impl<'a> Asker<'a, '_> {
    /// Whether a temporary that `is_there` is saved.
    pub(super) fn leftover(&mut self, local: LocalId, is_there: Question<'a>) -> Question<'a> {
        let (subject, declared) = (
            Subject::local(local),
            &self.context.lowered.tables.locals[local],
        );
        let is_there = self.decisions.answers.push(is_there);
        let can_save = self.can_save(local);
        let can_save = self.decisions.answers.push(can_save);
        let at = declared.ident.span();
        let (value, fix) = match at.source_text().filter(|text| text == "_") {
            Some(_) => ("what this `_` ignores", "give it a name in the pattern"),
            None => ("this temporary", "bind it with a `let` first"),
        };
        let message = format!(
            "{value} drops at the next yield, where plain Rust would keep it, because it may borrow a local or lacks a derived trait; \
             {fix}, and `drop` it where it should end"
        );
        // A warning needs its answer at once. For a type with an `{integer}` in it, only the first is known.
        let is_lost = vec![
            subject.is_observable(),
            Question::Answered(is_there),
            Question::Answered(can_save).negated(),
        ];
        self.decisions.reports.push(Report {
            question: Question::All(is_lost),
            at,
            message,
            refusal: None,
        });
        Question::All(vec![
            Question::Answered(can_save),
            subject.ask("is_harmless").negated(),
            Question::Answered(is_there),
        ])
    }

    /// Whether it has the derived traits, and borrows only through shared references.
    fn can_save(&mut self, local: LocalId) -> Question<'a> {
        let (analysis, tables, derives) = (
            self.context.analysis,
            &self.context.lowered.tables,
            self.derives,
        );
        let traits = [
            (derives.clone, "can_clone"),
            (derives.debug, "can_debug"),
            (derives.send, "can_send"),
            (derives.serialize, "can_serialize"),
            (derives.deserialize, "can_deserialize"),
        ];
        let traits = traits
            .into_iter()
            .filter_map(|(derived, question)| derived.map(|_| Subject::local(local).ask(question)));
        let mut all: Vec<_> = traits.collect();

        let facts = &analysis.graph.locals[local];
        for &lender in &facts.lenders {
            let (known, role) = (&analysis.graph.locals[lender], tables.locals[lender].role);
            if !analysis.keeping[lender].crosses
                || role == Role::Context
                || known.hint.has_closure()
            {
                return Question::NO;
            }
            // A method that has consumed it cannot have borrowed it.
            let consumes = |&id: &MoveId| {
                let MaybeMove { place, kind, .. } = &analysis.graph.moves[id];
                place.local == lender
                    && place.path.is_empty()
                    && matches!(kind, MoveKind::Method { .. })
                    && !known.is_assigned
            };
            let latest = (0..facts.earlier_moves)
                .map(MoveId)
                .rev()
                .take(RECENT_MOVES)
                .find(consumes);
            all.push(
                Subject::local(lender)
                    .ask("is_shared")
                    .or(self.any_moves(latest.as_slice())),
            );
        }
        Question::All(all)
    }

    pub(super) fn refill(&mut self, hole: &Hole) {
        let place = &self.context.analysis.graph.moves[hole.moved].place;
        let is_moved = self.is_move(hole.moved);
        let is_moved = self.decisions.answers.push(is_moved);
        let is_vacant = || Subject::Place(place.clone()).ask("is_vacant");
        let mut all = vec![Question::Answered(is_moved), is_vacant()];
        if !hole.is_needed {
            all.extend([
                self.can_save(place.local),
                Subject::local(place.local).ask("is_harmless").negated(),
            ]);
        }
        self.decisions
            .refills
            .insert(hole.moved, self.decisions.answers.push(Question::All(all)));
        if let Some(cut) = hole.blocks {
            let (name, field) = (
                &self.context.lowered.tables.locals[place.local].name,
                self.spelled(place),
            );
            self.decisions.reports.push(Report {
                question: Question::Answered(is_moved).and(is_vacant().negated()),
                at: self.span_of(place),
                message: format!("`{field}` is moved out of `{name}` before a yield, and the rest of `{name}` is used after it"),
                refusal: Some(Refusal { label: "a coroutine cannot save part of a value", fix: format!("take `{name}` apart first, with a `let` whose pattern binds its fields"), cut }),
            });
        }
    }

    /// Warns if a move leaves something in a finished local that is known to have a destructor.
    pub(super) fn remainder(&mut self, local: LocalId) {
        let analysis = self.context.analysis;
        let mut moves: Vec<_> = analysis.keeping[local]
            .conditions
            .iter()
            .flat_map(|condition| &condition.unless)
            .copied()
            .collect();
        moves.sort_unstable();
        moves.dedup();
        let declared = &self.context.lowered.tables.locals[local];
        let name = if declared.is_generated() {
            "this value".to_owned()
        } else {
            format!("`{}`", declared.name)
        };
        for &id in &moves {
            let Some(is_left) = self.is_left(id, &moves) else {
                continue;
            };
            let message = format!(
                "what is left of {name} after this move drops at the next yield, where plain Rust would keep it; \
                 take it apart with a pattern that names every part"
            );
            let (question, at) = (
                self.is_move(id).and(is_left),
                self.span_of(&analysis.graph.moves[id].place),
            );
            self.decisions.reports.push(Report {
                question,
                at,
                message,
                refusal: None,
            });
        }
    }

    /// Only of a tuple or a pattern can the other parts be told.
    fn is_left(&mut self, id: MoveId, all: &[MoveId]) -> Option<Question<'a>> {
        let moves = &self.context.analysis.graph.moves;
        let (place, subject) = (&moves[id].place, Subject::local(moves[id].place.local));
        let position = |place: &Place| match place.path.first() {
            Some(Projection::Field(Member::Unnamed(position))) => Some(position.index as usize),
            _ => None,
        };
        let mut parts = Vec::new();
        if let MoveKind::Pattern { pat, .. } = &moves[id].kind {
            let (mut pending, part) = (
                vec![&**pat],
                syn::Ident::new("part", proc_macro2::Span::mixed_site()),
            );
            while let Some(inner) = pending.pop() {
                pending.extend(syntax::subpatterns(inner));
                let select = |other: &Pat| std::ptr::eq(other, inner).then(|| code!(#part));
                if let Some(pattern) = matches!(inner, Pat::Wild(_))
                    .then(|| syntax::narrowed(pat, &select))
                    .flatten()
                {
                    let is_observable = Box::new(Subject::Binding(part.clone()).is_observable());
                    parts.push(self.within(
                        moves[id].top,
                        Question::Matched(Subject::Place(place.clone()), pattern, is_observable),
                    ));
                }
            }
            if let Pat::Tuple(tuple) = syntax::bare_pattern(pat)
                && let Some(named) = tuple
                    .elems
                    .iter()
                    .position(|part| matches!(part, Pat::Rest(_)))
            {
                let whole = Subject::Place(place.clone());
                // Where fields follow the `..`, only its first position is known to be skipped.
                let count = if named + 1 == tuple.elems.len() {
                    ELEMENTS.len()
                } else {
                    1
                };
                let skipped = ELEMENTS
                    .iter()
                    .skip(named)
                    .take(count)
                    .map(|element| whole.clone().converted(element).is_observable());
                parts.extend(skipped);
            }
        } else if position(place).is_some() && !matches!(moves[id].kind, MoveKind::Owned) {
            for (index, element) in ELEMENTS.into_iter().enumerate() {
                let own: Vec<_> = all
                    .iter()
                    .copied()
                    .filter(|&other| position(&moves[other].place) == Some(index))
                    .collect();
                parts.push(
                    self.any_moves(&own)
                        .negated()
                        .and(subject.clone().converted(element).is_observable()),
                );
            }
        }
        (!parts.is_empty()).then_some(Question::Any(parts))
    }

    fn spelled(&self, place: &Place) -> String {
        let mut text = self.context.lowered.tables.locals[place.local]
            .name
            .to_string();
        for step in &place.path {
            if let Projection::Field(member) = step {
                text += &format!(".{}", code!(#member));
            }
        }
        text
    }

    fn span_of(&self, place: &Place) -> proc_macro2::Span {
        match place.path.last() {
            Some(Projection::Field(Member::Named(name))) => name.span(),
            Some(Projection::Field(Member::Unnamed(position))) => position.span,
            _ => self.context.lowered.tables.locals[place.local].ident.span(),
        }
    }
}
