//! Refuses a borrow that no state could save, where the types make that sure.
//!
//! That is a borrow of a part of the machine or of the context, which is kept through a yield and is not made
//! again after it. rustc would refuse it too, but in terms of the generated code, and without a way round.

use super::{Asker, Message};
use crate::advice::{Crossing, Keeper, Lender};
use crate::analyse::{Form, Loan, LoanKind, Saved};
use crate::ids::{CutId, LocalId};
use crate::plan::{Question, Subject};
use crate::prelude::*;
use crate::tree::{Expr, Operator, Role};

/// A borrow of `place` that is an error, if the answer is yes.
pub(super) struct Refusal<'a> {
    pub question: Question<'a>,
    pub place: &'a Expr,
    pub keeper: Keeper<'a>,
    pub cut: CutId,
}

impl<'a> Asker<'a, '_> {
    pub(super) fn loans(&mut self, is_named: bool) {
        let (analysis, graph) = (self.analysis, &self.analysis.graph);
        let mut is_seen = self.tables.locals.table(false);
        let mut refusals = Vec::new();
        for cut in self
            .context
            .states()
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
                    refusals.push(Refusal {
                        question: is_saved.and(is_sure),
                        place: loan.place,
                        keeper: self.keeper(saved.local, loan, is_named),
                        cut,
                    });
                }
            }
        }
        for &(point, child) in &graph.children {
            let cut = self.tables.points[point].cut;
            if graph.is_reachable[graph.cuts[cut].node] {
                self.child(point, child, &mut refusals);
            }
        }
        let mut earlier = Question::NO;
        for Refusal {
            question,
            place,
            keeper,
            cut,
        } in refusals
        {
            let question = self.is_first(self.within(graph.cuts[cut].top, question), &mut earlier);
            let lender = self.lender(place);
            self.report(
                question,
                place.root().span(),
                Message::Crossing(Crossing { lender, keeper }),
                cut,
            );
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
    pub(super) fn is_sure(
        &self,
        loan: &Loan<'a>,
        cut: CutId,
        is_argument: bool,
    ) -> Option<Question<'a>> {
        let (analysis, tables) = (self.analysis, self.tables);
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
        let is_used = declared.comes_with_step()
            || analysis.saved[cut]
                .iter()
                .any(|saved| saved.local == root && saved.is_used && saved.form == Form::Value);
        let route = analysis
            .routes
            .of(root, tables)
            .and_then(|route| self.decisions.routes[route]);
        let is_outside = route.is_none()
            && (declared.is_shared_reference || (declared.is_unique_reference && !is_used));
        if !has_types || has_paths || is_outside {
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
            let is_borrowed = std::ptr::eq(value, loan.place) && loan.kind == LoanKind::Reference;
            let is_copied = if is_borrowed { Question::NO } else { is_copied };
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
            LoanKind::Implied => behind.ask("is_plain").and(Question::Any(vec![
                place.ask("is_unique"),
                place.ask("is_shared"),
            ])),
            LoanKind::Reference => Question::Yes,
            LoanKind::Items => Question::Any(vec![
                place.ask("is_sequence"),
                place.ask("is_text"),
                behind.ask("is_collection"),
            ]),
            LoanKind::Guard => behind.ask("is_lock"),
            // A method may copy what it is called on.
            LoanKind::Receiver => behind.ask("is_plain").and(behind.ask("is_copy").negated()),
        });
        Some(Question::All(all))
    }

    fn lender(&self, place: &Expr) -> Lender<'a> {
        let locals = &self.tables.locals;
        match place.root().as_local().map(|usage| &locals[usage.local]) {
            Some(root) if root.is_lent => Lender::Lent(&root.name),
            Some(root) if root.role == Role::Context => Lender::Context(&root.name),
            Some(root) if root.is_generated() => Lender::Temporary,
            Some(root) if root.is_unique_reference => Lender::Reference(&root.name),
            Some(root) => Lender::Local(&root.name),
            None => Lender::Temporary,
        }
    }

    fn keeper(&self, local: LocalId, loan: &Loan<'_>, is_named: bool) -> Keeper<'a> {
        let local = &self.tables.locals[local];
        let name = (!local.is_generated()).then_some(&*local.name);
        match (local.role, loan.kind) {
            (_, LoanKind::Guard) => Keeper::Guard(name),
            (Role::Iterator, _) if is_named => Keeper::NamedLoop,
            (Role::Iterator, _) => Keeper::Loop,
            _ => Keeper::Used(name),
        }
    }
}
