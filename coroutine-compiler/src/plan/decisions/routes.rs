//! Asks which way each route goes.

use proc_macro2::Span;
use syn::Ident;

use super::Asker;
use crate::analyse::Used;
use crate::ids::RouteId;
use crate::plan::{Question, Subject};
use crate::tree::{Passed, Reborrow, Root, Route, Test};

impl<'a> Asker<'a, '_> {
    pub(super) fn route(&mut self, id: RouteId) -> Option<Question<'a>> {
        let (lowered, analysis) = (self.context.lowered, self.context.analysis);
        let taken = analysis.routes.taken[id].as_ref()?;
        let route = &lowered.tables.routes[id];
        let question = match route {
            Route::Reborrow(reborrow) => self.is_made_again(reborrow, &taken.roots),
        };
        Some(self.within(analysis.graph.locals[route.bindings()[0]].follows, question))
    }

    /// Whether the source borrows from the machine, and gives the same when it is evaluated again.
    fn is_made_again(&mut self, reborrow: &'a Reborrow, used: &[Used]) -> Question<'a> {
        let mut all: Vec<_> = reborrow
            .tests
            .iter()
            .map(|test| passes(test, reborrow))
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
        if used != Used::AtNone {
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
            .filter(|_| used != Used::AtAll)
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

fn passes<'a>(test: &'a Test, reborrow: &'a Reborrow) -> Question<'a> {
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
        Test::StaysInside(pattern) => {
            let part = Subject::Binding(Ident::new("part", Span::mixed_site()));
            // Only a place is matched by value, and there a reference is the user's own.
            let part = if reborrow.source.is_place() && reborrow.source.as_local().is_none() {
                part
            } else {
                part.converted("referent")
            };
            Question::Matched(
                Subject::Expr(&reborrow.source),
                pattern.clone(),
                Box::new(part.ask("leads_out").negated()),
            )
        }
    }
}
