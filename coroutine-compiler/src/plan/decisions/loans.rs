//! Refuses a borrow that no state could save, where the types make that sure.
//!
//! rustc would refuse it too, but in terms of the generated code, and without a way round.

use super::{Asker, Report, Words};
use crate::analyse::{Form, Loan, LoanKind, Saved};
use crate::ids::{CutId, LocalId};
use crate::plan::{Question, Subject};
use crate::tree::{Expr, Operator, Role};

/// What keeps a borrow alive.
#[derive(Clone, Copy)]
enum Holder {
    Local(LocalId),
    Child,
}

impl<'a> Asker<'a, '_> {
    pub(super) fn loans(&mut self, is_named: bool) {
        let (analysis, graph) = (self.context.analysis, &self.context.analysis.graph);
        let mut is_seen = self.context.lowered.tables.locals.table(false);
        let mut refusals = Vec::new();
        let states = self
            .context
            .pieces
            .iter()
            .filter(|piece| piece.entry.is_state());
        for cut in states
            .map(|piece| piece.cut)
            .filter(|&cut| graph.is_reachable[graph.cuts[cut].node])
        {
            for saved in &analysis.saved[cut] {
                if let Some(loan) = graph.locals[saved.local]
                    .loan
                    .as_ref()
                    .filter(|_| !graph.locals[saved.local].is_assigned)
                    && let Some(is_saved) =
                        self.is_saved(saved, loan).filter(|_| !is_seen[saved.local])
                    && let Some(is_sure) = self.is_sure(loan, cut, false)
                {
                    is_seen[saved.local] = true;
                    refusals.push((is_saved.and(is_sure), loan, Holder::Local(saved.local), cut));
                }
            }
        }
        for (cut, loan) in graph
            .children
            .iter()
            .filter(|(cut, _)| graph.is_reachable[graph.cuts[*cut].node])
        {
            if let Some(is_sure) = self.is_sure(loan, *cut, true) {
                refusals.push((
                    Subject::Child(*cut).ask("is_machine").and(is_sure),
                    loan,
                    Holder::Child,
                    *cut,
                ));
                self.decisions.children.push(*cut);
            }
        }
        self.decisions.children.dedup();
        let mut earlier = Question::NO;
        for (question, loan, holder, cut) in refusals {
            let question = self.is_first(self.within(graph.cuts[cut].top, question), &mut earlier);
            let (message, label, fix) = self.words(loan, holder, is_named);
            self.decisions.reports.push(Report {
                question,
                at: loan.place.root().span(),
                words: Words::Own(message, label, fix),
                cut,
            });
        }
    }

    fn is_saved(&self, saved: &Saved, loan: &Loan<'_>) -> Option<Question<'a>> {
        let decision = || {
            self.decisions
                .locals
                .iter()
                .find(|decision| decision.local == saved.local)
        };
        match saved.form {
            Form::Value => saved.is_used.then_some(Question::Yes),
            Form::Optional => decision()?.is_there.map(Question::Answered),
            Form::Held | Form::Flag => {
                let is_guard = Subject::local(saved.local).ask("is_guard");
                let keeps = decision().filter(|_| loan.kind == LoanKind::Guard)?.keeps;
                Some(is_guard.and(Question::Answered(keeps)))
            }
        }
    }

    /// Whether the place is part of the machine or of the context, or of what a saved `&mut` points to.
    fn is_sure(&self, loan: &Loan<'a>, cut: CutId, is_argument: bool) -> Option<Question<'a>> {
        let (analysis, tables) = (self.context.analysis, &self.context.lowered.tables);
        let place = Subject::Expr(loan.place);
        let Some(root) = loan.place.root().as_local().map(|usage| usage.local) else {
            let (usage, values) = loan.place.as_temporary()?;
            let owner = Subject::local(usage.local);
            let is_owned = owner.ask("is_owner").and(owner.ask("is_copy").negated());
            return (values.len() == 1).then_some(is_owned);
        };
        let (declared, mut has_types) = (&tables.locals[root], true);
        loan.place
            .each_local(&mut |local| has_types &= self.has_type(local));
        // Only a plain place can be written again, and one that is assigned to may be another by then.
        let is_plain = |part: &Expr| {
            part.operator()
                .map_or(matches!(part, Expr::Leaf(_) | Expr::Local(_)), |it| {
                    !matches!(it, Operator::Intrinsic(..) | Operator::Temporary(_))
                })
        };
        let has_paths = loan.place.any(&mut |part| !is_plain(part))
            || (analysis.graph.locals[root].is_assigned && !declared.is_generated());
        let is_used = declared.role == Role::Context
            || analysis.saved[cut]
                .iter()
                .any(|saved| saved.local == root && saved.is_used && saved.form == Form::Value);
        let route = analysis
            .routes
            .of(root, tables)
            .and_then(|route| self.decisions.routes[route]);
        let is_outside = route.is_none()
            && (declared.is_shared_reference || (declared.is_unique_reference && !is_used));
        if !has_types || has_paths || is_outside || (loan.kind == LoanKind::Implied && !is_used) {
            return None;
        }
        let mut passed: Vec<_> = loan.place.bases().collect();
        passed.extend((is_argument || loan.kind != LoanKind::Reference).then_some(loan.place));
        let mut all = Vec::new();
        for value in passed {
            let subject = Subject::Expr(value);
            let subject = match route.filter(|_| value.as_local().is_some()) {
                Some(route) => Subject::Either(
                    route,
                    Box::new([subject.clone().converted("referent"), subject]),
                ),
                None => subject,
            };
            // A raw pointer is `Copy` too, and so may be a reference of the user's.
            let is_copied = subject
                .ask("is_copy")
                .and(subject.ask("is_sequence").negated());
            all.push(subject.ask("leads_out").or(is_copied).negated());
            all.extend((!is_used).then(|| subject.ask("is_unique").negated()));
            all.extend((!std::ptr::eq(value, loan.place)).then(|| {
                subject
                    .converted("pointee")
                    .converted("pointee")
                    .ask("is_plain")
            }));
        }
        let behind = place.clone().converted("pointee").converted("pointee");
        all.push(match loan.kind {
            LoanKind::Reference if is_argument => behind.ask("is_plain"),
            LoanKind::Reference => Question::Yes,
            LoanKind::Items => Question::Any(vec![
                place.ask("is_sequence"),
                place.ask("is_text"),
                behind.ask("is_collection"),
            ]),
            LoanKind::Guard => behind.ask("is_lock"),
            LoanKind::Implied => behind.ask("is_plain").and(behind.ask("is_copy").negated()),
        });
        Some(Question::All(all))
    }

    /// The message, the label of the borrow, and a way round.
    fn words(
        &self,
        loan: &Loan<'_>,
        holder: Holder,
        is_named: bool,
    ) -> (String, &'static str, String) {
        let locals = &self.context.lowered.tables.locals;
        let root = loan
            .place
            .root()
            .as_local()
            .map(|usage| &locals[usage.local]);
        let name = root.filter(|root| !root.is_generated()).map_or_else(
            || "a temporary".to_owned(),
            |root| format!("`{}`", root.name),
        );
        let (holder, is_loop, is_child) = match holder {
            Holder::Child => ("this child".to_owned(), false, true),
            Holder::Local(local) if locals[local].role == Role::Iterator => {
                ("this loop".to_owned(), true, false)
            }
            Holder::Local(local) => (self.name_of(local), false, false),
        };
        let (role, is_unique) = (
            root.map(|root| root.role),
            root.is_some_and(|root| root.is_unique_reference),
        );
        let label = match role {
            Some(Role::Context) => "the context is borrowed anew on every step",
            _ if is_unique => "this is used again after the yield, so the machine must save it too",
            _ => "a machine can be moved, so it cannot point into itself",
        };
        let fix = match (role, loan.kind) {
            (Some(Role::Context), _) if is_child => {
                "let the child take `#[context]` too, and leave this argument out".to_owned()
            }
            (Some(Role::Receiver), _) if is_child && is_unique => {
                "take `#[context] this: &mut Self` in place of `&mut self`, here and in the child"
                    .to_owned()
            }
            _ if is_child && is_unique => {
                format!("take {name} as the `#[context]`, here and in the child")
            }
            _ if is_child => {
                "let the child take the value itself, and hand it over, or a `.clone()` of it"
                    .to_owned()
            }
            (_, LoanKind::Guard) if holder == "this value" => format!(
                "bind what you need with a `let` first, which ends the guard; or take {name} as a `&` argument"
            ),
            (_, LoanKind::Guard) => format!(
                "copy out what you need, and `drop` the guard before the yield; or take {name} as a `&` argument"
            ),
            (Some(Role::Context), _) if is_loop => {
                "loop over the indices, as in `for index in 0..items.len()`, or over a `.clone()`"
                    .to_owned()
            }
            _ if is_loop && is_named => {
                "with `name =`, loop over the indices, as in `for index in 0..items.len()`"
                    .to_owned()
            }
            _ if is_loop => format!(
                "`.collect()` owned items into a `Vec` first; or, if {name} is a collection, loop over it by value or by index"
            ),
            _ => "copy or `.clone()` what you need, or borrow again after the yield".to_owned(),
        };
        (
            format!("{holder} borrows {name} across a yield"),
            label,
            fix,
        )
    }
}
