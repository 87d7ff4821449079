//! Turns each [`Route`] and each requirement into a question for the type checker.
//!
//! A borrow is made again after a yield only if it points into the machine, and if evaluating its source a
//! second time runs none of the user's code. An operand is saved only if Rust has moved or copied it by the yield.

use proc_macro2::Span;
use syn::Ident;

use super::{Asker, Message};
use crate::analyse::Used;
use crate::ids::{LocalId, RouteId};
use crate::plan::{Question, Subject, Taking, older};
use crate::prelude::*;
use crate::tree::{Operand, Passed, Reborrow, Role, Root, Route, Test};

impl<'a> Asker<'a, '_> {
    pub(super) fn route(&mut self, id: RouteId) -> Option<Question<'a>> {
        let (lowered, analysis) = (self.context.lowered, self.analysis);
        let taken = analysis.routes.taken[id].as_ref()?;
        let graph = &analysis.graph;
        let (top, question) = match &lowered.tables.routes[id] {
            Route::Reborrow(reborrow) => (
                graph.locals[reborrow.bindings[0]].follows,
                self.is_made_again(reborrow, &taken.roots, &taken.reassigned),
            ),
            Route::Operand(operand) => (
                graph.locals[operand.early].follows,
                self.is_taken_early(operand).negated(),
            ),
            Route::Lent(lent) => (
                graph.cuts[lowered.tables.points[lent.point].cut].top,
                self.is_lent_again(lent, taken),
            ),
            Route::Parameter => (None, Question::Yes),
            Route::Plain(test, point) => (
                graph.cuts[lowered.tables.points[*point].cut].top,
                self.passes(test),
            ),
        };
        Some(self.within(top, question))
    }

    /// Refuses the body for each requirement that the types do not meet.
    pub(super) fn requirements(&mut self) {
        let (analysis, tables) = (self.analysis, self.tables);
        for requirement in &tables.requirements {
            let (cut, passes) = (
                tables.points[requirement.point].cut,
                self.passes(&requirement.test),
            );
            let question = self.within(analysis.graph.cuts[cut].top, passes.negated());
            if let Test::IsStatic(..) = requirement.test {
                self.decisions.answers.push(question);
                continue;
            }
            self.report(
                question,
                requirement.at,
                Message::Known(requirement.refusal.0, requirement.refusal.1.clone()),
                cut,
            );
        }
        for route in tables.routes.ids() {
            if let Route::Operand(operand) = &tables.routes[route]
                && analysis.keeping[operand.early].must_be_skipped
            {
                self.refuse(
                    self.goes_first_way(route).negated(),
                    operand.place.span(),
                    "untyped",
                    self.last_cut(operand.early),
                );
            }
        }
    }

    /// Whether a question can name the local's type, for which it must be declared between the cuts.
    pub(super) fn has_type(&self, local: LocalId) -> bool {
        let role = self.tables.locals[local].role;
        self.analysis.keeping[local].crosses
            || matches!(
                role,
                Role::Context | Role::Operand | Role::Temporary | Role::Witness
            )
    }

    fn is_taken_early(&mut self, operand: &'a Operand) -> Question<'a> {
        let (analysis, early) = (self.analysis, operand.early);
        let is_saved_anyway = self.derives.uses_serde()
            && !analysis.keeping[early].must_be_skipped
            && older::has_receiver(&self.tables.locals[early]);
        let is_wanted = match is_saved_anyway {
            true => Question::Yes,
            false => self.passes(&operand.is_unchanged).negated(),
        };
        // A closure is taken for `Copy` when that is asked, and then must be.
        let read = match operand.call {
            Some(_) => Subject::Expr(&operand.place).converted("behind_unique"),
            None => Subject::Expr(&operand.place),
        };
        let is_copied = match analysis.graph.locals[early].may_hold_closure
            && operand.place.as_local().is_some()
            && !operand.may_be_assigned
        {
            true => Question::NO,
            false => is_wanted.and(read.ask("is_copy")),
        };
        let Some(call) = operand.call else {
            return is_copied;
        };
        let is_copied = is_copied.and(self.takes(call, Taking::Changes).negated());
        if !operand.can_move {
            return is_copied;
        }
        let is_moved = self.takes(call, Taking::Moves);
        let is_moved = self.decisions.answers.push(is_moved);
        self.decisions.early_moves.insert(early, is_moved);
        is_copied.or(Question::Answered(is_moved))
    }

    pub(super) fn passes(&mut self, test: &'a Test) -> Question<'a> {
        let behind = |expr| Subject::Expr(expr).converted("pointee");
        match test {
            Test::All(parts) => Question::All(parts.iter().map(|part| self.passes(part)).collect()),
            Test::Any(parts) => Question::Any(parts.iter().map(|part| self.passes(part)).collect()),
            Test::Not(inner) => self.passes(inner).negated(),
            Test::Is(question, expr) => Subject::Expr(expr).ask(question),
            Test::IsPlain(expr) => behind(expr).converted("pointee").ask("is_plain"),
            Test::IsIndexedPlainly(expr) => {
                let subject = Subject::Expr(expr);
                Question::Any(vec![
                    subject.ask("is_sequence"),
                    subject.ask("is_text"),
                    behind(expr).ask("is_plain_map"),
                ])
            }
            Test::IsBoxedCopy(expr) => Subject::Expr(expr)
                .ask("is_box")
                .and(behind(expr).ask("is_copy")),
            Test::IsUnsavable(expr) => {
                let (whole, item) = (
                    Subject::Expr(expr),
                    Subject::Expr(expr).converted("content"),
                );
                let can_load = self
                    .derives
                    .deserialize
                    .map(|_| item.ask("can_deserialize"));
                let can_save = item
                    .ask("can_serialize")
                    .and(can_load.unwrap_or(Question::Yes));
                Question::Any(vec![
                    whole.ask("is_shared"),
                    whole.ask("holds_borrows"),
                    can_save.negated(),
                ])
            }
            Test::IsExcused(expr) => Subject::Expr(expr).matters().negated(),
            Test::IsStatic(path, unless) => Question::Static(path, Box::new(self.passes(unless))),
            Test::IsUnshadowed(call) => Subject::Unshadowed(call).ask("is_unshadowed"),
            Test::AreSame(first, second) => {
                Subject::Both(Box::new([first, second].map(Subject::Expr))).ask("are_same")
            }
            &Test::Moves(call) => self.takes(call, Taking::Moves),
            &Test::Changes(call) => self.takes(call, Taking::Changes),
            &Test::Derefs(call) => self.takes(call, Taking::Derefs),
            &Test::Takes(route) => self.goes_first_way(route),
            Test::StaysInside(source, pattern) => {
                let part = Subject::Binding(Ident::new("part", Span::mixed_site()));
                // Only a place is matched by value, and there a reference is the user's own.
                let part = match source.is_place() && source.as_local().is_none() {
                    true => part,
                    false => part.converted("referent"),
                };
                Question::Matched(
                    Subject::Expr(source),
                    pattern.clone(),
                    Box::new(part.ask("leads_out").negated()),
                )
            }
        }
    }

    /// Whether the source borrows from the machine, and gives the same when it is evaluated again.
    fn is_made_again(
        &mut self,
        reborrow: &'a Reborrow,
        used: &[Used],
        reassigned: &[LocalId],
    ) -> Question<'a> {
        let mut all: Vec<_> = reborrow
            .tests
            .iter()
            .map(|test| self.passes(test))
            .collect();
        let mut is_inside = Vec::from_iter(
            (reborrow.is_constant && reborrow.roots.is_empty()).then_some(Question::Yes),
        );
        for (root, &used) in reborrow.roots.iter().zip(used) {
            is_inside.push(self.is_inside(root, used));
            if reborrow.roots.len() > 1 {
                // Nothing stops the body from changing a shared reference that another root goes through.
                let is_constant = !self.tables.locals[root.local].mutable;
                let is_fixed = if is_constant {
                    Subject::local(root.local).ask("is_shared")
                } else {
                    Question::NO
                };
                all.push(self.on_the_way(root, "leads_out").negated().or(is_fixed));
            }
            if reassigned.contains(&root.local) {
                // Rust lets a `&mut` be replaced while what it led to stays borrowed.
                let is_fixed = !self.tables.locals[root.local].mutable;
                let way = root
                    .way
                    .iter()
                    .filter(|it| !(it.is_ours || (is_fixed && it.value.as_local().is_some())));
                all.extend(way.map(|it| {
                    Subject::Expr(&it.value)
                        .converted("pointer")
                        .ask("is_unique")
                        .negated()
                }));
            }
            all.extend(self.is_available(root, used));
        }
        all.push(Question::Any(is_inside));
        Question::All(all)
    }

    /// Whether no state could save the borrow beside the root.
    fn is_inside(&self, root: &'a Root, used: Used) -> Question<'a> {
        let stays = self.on_the_way(root, "leads_out").negated();
        // No save could hold a borrow of what lies outside either.
        let is_remade = self.derives.uses_serde() && self.parent(root).is_some();
        let stays = if is_remade {
            stays.or(self.is_fixed(root))
        } else {
            stays
        };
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

    /// Whether nothing can change the references on the way from the root, though no borrow forbids it.
    pub(super) fn is_fixed(&self, root: &'a Root) -> Question<'a> {
        let (local, routes) = (&self.tables.locals[root.local], &self.tables.routes);
        if local.mutable {
            return Question::NO;
        }
        let is_unique = Subject::local(root.local).ask("is_unique");
        let mut all = vec![is_unique.or(self.on_the_way(root, "is_unique")).negated()];
        if let (Some(parent), Some(route)) = (self.parent(root), local.route) {
            let outer = routes[route]
                .reborrow()
                .into_iter()
                .flat_map(|it| &it.roots);
            let outer = Question::All(outer.map(|root| self.is_fixed(root)).collect());
            all.push(Question::Answered(parent).negated().or(outer));
        }
        Question::All(all)
    }

    /// A root that has a route of its own is there only if that makes it again, or the body uses it.
    fn is_available(&self, root: &Root, used: Used) -> Option<Question<'a>> {
        self.parent(root)
            .filter(|_| used != Used::Always)
            .map(Question::Answered)
    }

    fn parent(&self, root: &Root) -> Option<crate::ids::AnswerId> {
        self.decisions.routes[self.tables.locals[root.local].route?]
    }

    pub(super) fn on_the_way(&self, root: &'a Root, question: &'static str) -> Question<'a> {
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
