//! Asks which way each route goes.

use proc_macro2::Span;
use syn::Ident;

use super::{Asker, Report};
use crate::analyse::{MoveKind, Used};
use crate::ids::{MoveId, RouteId};
use crate::plan::{Question, Subject};
use crate::tree::{
    Doubt, Expr, Operand, Passed, Reborrow, Root, Route, Taking, Temporary, Test, methods,
};

impl<'a> Asker<'a, '_> {
    pub(super) fn route(&mut self, id: RouteId) -> Option<Question<'a>> {
        let (lowered, analysis) = (self.context.lowered, self.context.analysis);
        let taken = analysis.routes.taken[id].as_ref()?;
        let graph = &analysis.graph;
        let (top, question) = match &lowered.tables.routes[id] {
            Route::Reborrow(reborrow) => (
                graph.locals[reborrow.bindings[0]].follows,
                self.is_made_again(reborrow, &taken.roots),
            ),
            Route::Operand(operand) => (
                graph.locals[operand.early].follows,
                self.is_taken_early(operand).negated(),
            ),
            Route::Plain(tests) => (graph.cuts[tests.cut].top, self.pass(&tests.all)),
            &Route::EndsBeforeElse(temporary) => (
                None,
                Question::Is2024(temporary.at).and(self.is_left_whole(temporary)),
            ),
            &Route::EndsInTail(temporary) => (
                None,
                Question::Is2024(temporary.at).or(self.is_left_whole(temporary).negated()),
            ),
        };
        Some(self.within(top, question))
    }

    fn is_left_whole(
        &mut self,
        Temporary {
            local, is_matched, ..
        }: Temporary,
    ) -> Question<'a> {
        let moves = &self.context.analysis.graph.moves;
        let is_use = |&id: &MoveId| {
            moves[id].place.local == local
                && match moves[id].kind {
                    MoveKind::Early(_) | MoveKind::Ended(_) => false,
                    MoveKind::Pattern { .. } => is_matched,
                    _ => true,
                }
        };
        let uses: Vec<_> = moves.ids().filter(is_use).collect();
        self.any_moves(&uses).negated().and(self.may_drop(local))
    }

    /// Warns of each doubt that the types do not clear.
    pub(super) fn doubts(&mut self) {
        for Doubt {
            at,
            message,
            tests,
            route,
        } in &self.context.lowered.tables.doubts
        {
            let is_named_again = route.map_or(Question::Yes, |route| self.goes_first_way(route));
            let fails = self.within(
                self.context.analysis.graph.cuts[tests.cut].top,
                self.pass(&tests.all).negated(),
            );
            self.decisions.reports.push(Report {
                question: is_named_again.and(fails),
                at: *at,
                message: message.clone(),
                refusal: None,
            });
        }
    }

    /// A test of a local that lives inside one operand is taken to hold.
    fn pass(&self, tests: &'a [Test]) -> Question<'a> {
        let can_be_asked = |test: &&Test| {
            let mut has_types = true;
            test.expr()
                .iter()
                .for_each(|expr| expr.each_local(&mut |local| has_types &= self.has_type(local)));
            has_types
        };
        Question::All(
            tests
                .iter()
                .filter(can_be_asked)
                .map(|test| passes(test, None))
                .collect(),
        )
    }

    fn is_taken_early(
        &self,
        Operand {
            place,
            call,
            taking,
            ..
        }: &'a Operand,
    ) -> Question<'a> {
        let place = Subject::Expr(place);
        let is_number = match (call, taking) {
            (Some((method, arguments)), Taking::Moved) => {
                return self.call("takes_early", place, method, arguments, Question::Yes);
            }
            (Some((method, arguments)), _)
                if !methods::is_in(methods::ORDERING, &method.name.to_string()) =>
            {
                let wrapper = place.clone().converted("pointee");
                let asks = place.ask("is_number").and(
                    wrapper
                        .ask("is_primitive")
                        .or(wrapper.ask("is_pointer"))
                        .negated(),
                );
                place.ask("is_number").and(
                    self.call("has_own_method", wrapper, method, arguments, asks)
                        .negated(),
                )
            }
            _ => place.ask("is_primitive"),
        };
        match taking {
            Taking::Read(Some(tests)) => is_number.and(self.pass(tests).negated()),
            _ => is_number,
        }
    }

    /// Whether the source borrows from the machine, and gives the same when it is evaluated again.
    fn is_made_again(&mut self, reborrow: &'a Reborrow, used: &[Used]) -> Question<'a> {
        let mut all: Vec<_> = reborrow
            .tests
            .iter()
            .map(|test| passes(test, Some(&reborrow.source)))
            .collect();
        let mut is_inside = Vec::new();
        for (root, &used) in reborrow.roots.iter().zip(used) {
            is_inside.push(self.is_inside(root, used));
            if reborrow.roots.len() > 1 {
                // Nothing stops the body from changing a shared reference that another root goes through.
                let is_constant = !self.context.lowered.tables.locals[root.local].mutable;
                let is_fixed = if is_constant {
                    Subject::local(root.local).ask("is_shared")
                } else {
                    Question::NO
                };
                all.push(self.on_the_way(root, "leads_out").negated().or(is_fixed));
            }
            all.extend(self.is_available(root, used));
        }
        all.push(Question::Any(is_inside));
        Question::All(all)
    }

    /// Whether no state could save the borrow beside the root.
    fn is_inside(&self, root: &'a Root, used: Used) -> Question<'a> {
        let stays = self.on_the_way(root, "leads_out").negated();
        if used != Used::Never {
            return stays;
        }
        // A `&mut` that nothing needs again can hand its borrow over for good.
        let mut is_needed = vec![self.on_the_way(root, "is_unique").negated()];
        is_needed.extend(self.parent(root).map(Question::Answered));
        is_needed.extend(
            self.context
                .may_drop(root.local)
                .then(|| Subject::local(root.local).ask("may_drop")),
        );
        stays.and(Question::Any(is_needed))
    }

    /// A root that has a route of its own is there only if that makes it again, or the body uses it.
    fn is_available(&self, root: &Root, used: Used) -> Option<Question<'a>> {
        self.parent(root)
            .filter(|_| used != Used::Always)
            .map(Question::Answered)
    }

    fn parent(&self, root: &Root) -> Option<crate::ids::AnswerId> {
        self.decisions.routes[self.context.lowered.tables.locals[root.local].route?]
    }

    fn on_the_way(&self, root: &'a Root, question: &'static str) -> Question<'a> {
        let ask = |Passed { value, is_ours }: &'a Passed| {
            let subject = Subject::Expr(value);
            let behind = subject.clone().converted("referent");
            match self.parent(root).filter(|_| value.as_local().is_some()) {
                Some(parent) => Subject::Either(parent, Box::new([behind, subject])),
                None if *is_ours => behind,
                None => subject,
            }
            .ask(question)
        };
        Question::Any(root.way.iter().map(ask).collect())
    }
}

fn passes<'a>(test: &'a Test, source: Option<&'a Expr>) -> Question<'a> {
    match test {
        Test::Is(question, expr) => Subject::Expr(expr).ask(question),
        Test::Any(questions, expr) => Question::Any(
            questions
                .iter()
                .map(|question| Subject::Expr(expr).ask(question))
                .collect(),
        ),
        Test::IsPlain(expr) => Subject::Expr(expr)
            .converted("pointee")
            .converted("pointee")
            .ask("is_plain"),
        Test::IsIndexedPlainly(expr) => {
            let subject = Subject::Expr(expr);
            let is_map = subject.clone().converted("pointee").ask("is_plain_map");
            Question::Any(vec![
                subject.ask("is_sequence"),
                subject.ask("is_text"),
                is_map,
            ])
        }
        Test::IsNotCopied(expr) => {
            let subject = Subject::Expr(expr);
            subject
                .ask("is_copy")
                .or(subject.converted("pointee").ask("is_copy").negated())
        }
        Test::IsUnobservable(expr) => Subject::Expr(expr).is_observable().negated(),
        Test::StaysInside(pattern) => source.map_or(Question::NO, |source| {
            let part = Subject::Binding(Ident::new("part", Span::mixed_site()));
            // Only a place is matched by value, and there a reference is the user's own.
            let part = if source.is_place() && source.as_local().is_none() {
                part
            } else {
                part.converted("referent")
            };
            Question::Matched(
                Subject::Expr(source),
                pattern.clone(),
                Box::new(part.ask("leads_out").negated()),
            )
        }),
    }
}
