//! Asks whether a use has moved out of a local, and refuses to lose what is left of it.
//!
//! A local that a part is missing from cannot be saved. If the part has an empty value, as a `String` has, that is
//! put in its place. If not, what is left must be of types whose drop has no visible effect.

use quote::ToTokens;
use syn::{Ident, Member, Pat};

use super::{Asker, Message};
use crate::analyse::{Hole, MaybeMove, MoveKind, Place, Projection};
use crate::collections::sort_distinct;
use crate::ids::{CallId, CutId, LocalId, MoveId};
use crate::plan::{Question, Subject, Taking};
use crate::prelude::*;
use crate::syntax;

/// The runtime's conversions to each element of a tuple.
pub const ELEMENTS: [&str; 4] = ["element0", "element1", "element2", "element3"];

impl<'a> Asker<'a, '_> {
    pub(super) fn any_moves(&mut self, moves: &[MoveId]) -> Question<'a> {
        Question::Any(moves.iter().map(|&id| self.is_gone(id)).collect())
    }

    pub(super) fn takes(&mut self, call: CallId, taking: Taking) -> Question<'a> {
        let asked = &mut self.decisions.probes.get_or_default(call).asked;
        asked.extend((!asked.contains(&taking)).then_some(taking));
        Question::Takes(call, taking)
    }

    /// Whether the use leaves no whole value that is worth keeping.
    fn is_gone(&mut self, id: MoveId) -> Question<'a> {
        let MaybeMove { place, kind, .. } = &self.analysis.graph.moves[id];
        match kind {
            MoveKind::Pattern {
                may_empty: true, ..
            } => self.leaves_hole(id).or(self.is_left(id, &[]).negated()),
            MoveKind::Unmatched => Subject::Place(place.clone()).ask("is_option"),
            _ => self.leaves_hole(id),
        }
    }

    fn leaves_hole(&mut self, id: MoveId) -> Question<'a> {
        let is_moved = self.is_move(id);
        match self.decisions.refills.get(&id) {
            Some(&is_refilled) => is_moved.and(Question::Answered(is_refilled).negated()),
            None => is_moved,
        }
    }

    fn is_move(&mut self, id: MoveId) -> Question<'a> {
        let graph = &self.analysis.graph;
        let MaybeMove { place, kind, .. } = &graph.moves[id];
        let (is_whole, subject) = (place.path.is_empty(), Subject::Place(place.clone()));
        match kind {
            MoveKind::Owned if is_whole => self.has_destructor(place.local),
            MoveKind::Owned => subject.ask("may_drop"),
            MoveKind::Value if is_whole && graph.locals[place.local].hint.has_closure() => {
                self.has_destructor(place.local)
            }
            MoveKind::Value => subject.ask("is_moved"),
            &MoveKind::Call(call, _) => {
                self.decisions.probes.get_or_default(call).place = Some(place.clone());
                self.takes(call, Taking::Moves)
            }
            MoveKind::Pattern { .. } => self.of_bindings(id, |each| {
                Question::Any(each.iter().map(|it| it.ask("is_moved")).collect())
            }),
            MoveKind::Unmatched => Question::NO,
            MoveKind::Shown(path) => Subject::Shown(place.local, path).ask("are_same"),
        }
    }

    /// A question about what a pattern binds by value.
    fn of_bindings(&self, id: MoveId, ask: fn(&[Subject<'a>]) -> Question<'a>) -> Question<'a> {
        match &self.analysis.graph.moves[id].kind {
            MoveKind::Pattern { pat, bindings, .. } if !bindings.is_empty() => {
                let bindings: Vec<_> = bindings.iter().cloned().map(Subject::Binding).collect();
                self.matched(id, pat.to_token_stream(), ask(&bindings))
            }
            _ => ask(&[]),
        }
    }

    fn matched(
        &self,
        id: MoveId,
        pattern: proc_macro2::TokenStream,
        question: Question<'a>,
    ) -> Question<'a> {
        let MaybeMove { place, top, .. } = &self.analysis.graph.moves[id];
        self.within(
            *top,
            Question::Matched(Subject::Place(place.clone()), pattern, Box::new(question)),
        )
    }

    pub(super) fn refill(&mut self, hole: &Hole) {
        let moved = &self.analysis.graph.moves[hole.moved];
        let (place, is_moved) = (&moved.place, self.is_move(hole.moved));
        let is_moved = self.decisions.answers.push(is_moved);
        let is_vacant = || Subject::Place(place.clone()).ask("is_vacant");
        let mut all = vec![Question::Answered(is_moved)];
        if moved.is_separate() {
            all.push(self.of_bindings(hole.moved, |each| {
                Question::All(
                    each.iter()
                        .map(|part| part.ask("is_copy").or(part.ask("is_vacant")))
                        .collect(),
                )
            }));
            all.extend((!hole.is_needed).then(|| self.is_left(hole.moved, &[])));
        } else {
            all.push(is_vacant());
            all.extend((!hole.is_needed).then(|| self.matters(place.local)));
        }
        let answer = self.decisions.answers.push(Question::All(all));
        self.decisions.refills.insert(hole.moved, answer);
        if let Some(cut) = hole.blocks {
            self.report(
                Question::Answered(is_moved).and(is_vacant().negated()),
                self.span_of(place),
                self.about("rest_is_used", place.local),
                cut,
            );
        }
    }

    /// Refuses a move that leaves something in a finished local, which is in scope at `cut`.
    pub(super) fn refuse_rests(&mut self, local: LocalId, cut: CutId) {
        let analysis = self.analysis;
        let conditions = analysis.keeping[local]
            .conditions
            .iter()
            .chain(&analysis.keeping[local].unrouted);
        let mut moves: Vec<_> = conditions.flat_map(|it| &it.unless).copied().collect();
        sort_distinct(&mut moves);
        let mut earlier = Question::NO;
        for &id in &moves {
            let is_left = self.is_left(id, &moves);
            if matches!(&is_left, Question::Any(parts) if parts.is_empty()) {
                continue;
            }
            let is_lost = Question::All(vec![self.leaves_hole(id), is_left, self.matters(local)]);
            let place = &analysis.graph.moves[id].place;
            let (question, at) = (self.is_first(is_lost, &mut earlier), self.span_of(place));
            self.report(question, at, self.about("rest_is_kept", local), cut);
        }
    }

    /// A closure that is made where it is used leaves what it would have taken to drop in another order.
    pub(super) fn refuse_late_moves(&mut self) {
        let (graph, mut earlier) = (&self.analysis.graph, Question::NO);
        for &(id, point) in &graph.late_moves {
            let place = &graph.moves[id].place;
            let question = self
                .is_move(id)
                .and(Subject::Place(place.clone()).matters());
            let name = self.tables.locals[place.local].ident.clone();
            let question = self.is_first(question, &mut earlier);
            self.report(
                question,
                self.span_of(place),
                Message::Known("closure_takes", Some(name)),
                self.tables.points[point].cut,
            );
        }
    }

    /// Whether the use leaves a part of its local that matters, and that none of `others` moves.
    fn is_left(&mut self, id: MoveId, others: &[MoveId]) -> Question<'a> {
        let moves = &self.analysis.graph.moves;
        let MaybeMove { place, kind, .. } = &moves[id];
        let mut parts = Vec::new();
        for (depth, step) in place.path.iter().enumerate() {
            let whole = Subject::Place(Place {
                path: place.path[..depth].to_vec(),
                ..place.clone()
            });
            match step {
                // A box leaves only its memory.
                Projection::Deref => {}
                Projection::Field(Member::Named(_)) => parts.push(whole.matters()),
                Projection::Field(Member::Unnamed(own)) => {
                    for (index, element) in ELEMENTS.iter().enumerate() {
                        let mut path = place.path[..depth].to_vec();
                        path.push(Projection::Field(index.into()));
                        let taken = others
                            .iter()
                            .filter(|&&it| moves[it].place.path.starts_with(&path));
                        if index != own.index as usize {
                            let is_taken = self.any_moves(&taken.copied().collect::<Vec<_>>());
                            parts.push(
                                is_taken
                                    .negated()
                                    .and(whole.clone().converted(element).matters()),
                            );
                        }
                    }
                }
            }
        }
        if let MoveKind::Pattern { pat, .. } = kind {
            match &**pat {
                Pat::Or(node) => node
                    .cases
                    .iter()
                    .for_each(|case| self.left_by(id, case, case, &mut parts)),
                pat => self.left_by(id, pat, pat, &mut parts),
            }
        }
        Question::Any(parts)
    }

    /// Adds a question for each way in which `part` of the pattern `whole` may leave something.
    fn left_by(&self, id: MoveId, whole: &Pat, part: &Pat, found: &mut Vec<Question<'a>>) {
        let name = Ident::new("part", proc_macro2::Span::mixed_site());
        let (subject, inner) = (Subject::Binding(name.clone()), syntax::subpatterns(part));
        let rest = inner.iter().position(|it| matches!(it, Pat::Rest(_)));
        let (question, goes_on) = match (part, rest) {
            _ if syntax::takes_everything(part, true, |_| false) => return,
            (Pat::Rest(_), _) => return,
            (Pat::Tuple(_), Some(first)) => {
                // Where fields follow the `..`, those are counted as left too.
                let skipped = ELEMENTS[first.min(ELEMENTS.len() - 1)..].iter();
                let skipped = skipped.map(|element| subject.clone().converted(element).matters());
                (Some(Question::Any(skipped.collect())), true)
            }
            (Pat::Struct(node), _) if node.rest.is_some() => (Some(subject.matters()), false),
            (Pat::Paren(_) | Pat::Slice(_) | Pat::Tuple(_), None) => (None, true),
            (Pat::Path(_) | Pat::Struct(_) | Pat::TupleStruct(_), None) => {
                (Some(subject.ask("has_destructor")), true)
            }
            (Pat::Ident(name), _) if name.by_ref.is_none() => {
                (Some(subject.ask("has_destructor")), false)
            }
            _ => (Some(subject.matters()), false),
        };
        let select = |other: &Pat| std::ptr::eq(other, part).then(|| code!(#name));
        found.extend(
            question.map(|question| match syntax::narrowed(whole, &select) {
                Some(pattern) => self.matched(id, pattern, question),
                None => Question::Yes,
            }),
        );
        for inner in inner.into_iter().filter(|_| goes_on) {
            self.left_by(id, whole, inner, found);
        }
    }

    fn about(&self, refusal: &'static str, local: LocalId) -> Message<'a> {
        let local = &self.tables.locals[local];
        match local.is_generated() {
            true => Message::Known("rest_of_value", None),
            false => Message::Known(refusal, Some(local.ident.clone())),
        }
    }

    fn span_of(&self, place: &Place) -> proc_macro2::Span {
        match place.path.last() {
            Some(Projection::Field(Member::Named(name))) => name.span(),
            Some(Projection::Field(Member::Unnamed(position))) => position.span,
            _ => self.tables.locals[place.local].ident.span(),
        }
    }
}
