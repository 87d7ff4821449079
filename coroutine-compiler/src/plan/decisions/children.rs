//! Finds the borrows that a child would keep, because it is not lent them.
//!
//! A coroutine keeps all its arguments, and a combinator all its children.

use super::Asker;
use super::loans::Refusal;
use crate::advice::{Keeper, Parameter};
use crate::analyse::{Loan, LoanKind, loan};
use crate::ids::{CutId, LocalId, PointId};
use crate::plan::{Question, Subject, Taking};
use crate::prelude::*;
use crate::tree::{Borrow, Expr, Intrinsic, Operator};

/// The operands of the call that makes a child, and that call.
fn call(child: &Expr) -> Option<(&Operator, &[Expr])> {
    match child.unnamed().unlike().parts()? {
        (Operator::Method(method), [inner]) if method.name == "boxed" => call(inner),
        (operator @ (Operator::Method(_) | Operator::Array(_)), operands)
        | (operator @ Operator::Call(_), [_, operands @ ..]) => Some((operator, operands)),
        _ => None,
    }
}

fn witness(operand: &Expr) -> Option<LocalId> {
    match operand.operator()? {
        &Operator::Intrinsic(Intrinsic::Like(witness), _) => Some(witness),
        _ => None,
    }
}

impl<'a> Asker<'a, '_> {
    pub(super) fn child(&mut self, point: PointId, child: &'a Expr, found: &mut Vec<Refusal<'a>>) {
        let at = &self.tables.points[point];
        let (Some((operator, operands)), Some(called), cut) = (call(child), &at.call, at.cut)
        else {
            return;
        };
        let count = found.len();
        for (position, operand) in operands.iter().enumerate() {
            let route = called.routes.get(position).copied().flatten();
            let is_kept = || route.map_or(Question::Yes, |it| self.goes_first_way(it).negated());
            let is_marked = || match called.routes.iter().any(Option::is_some) {
                true => Subject::Parameter(point, position).ask("is_reference_parameter"),
                false => Question::NO,
            };
            let (is_stuck, is_unmarked) = (is_marked().and(is_kept()), is_marked().negated());
            let kept = self.kept_argument(operator, operands, position, cut);
            let is_saved = self.derives.deserialize.is_some();
            let is_refused = match &kept {
                _ if is_saved => Question::Yes,
                // A `Deref` may give something that lies elsewhere, but not for longer than its owner lives.
                Some((loan, _))
                    if loan.kind == LoanKind::Reference && loan.place.as_temporary().is_none() =>
                {
                    let is_inside = Subject::Expr(loan.place).ask("leads_out").negated();
                    self.is_sure(loan, cut, false)
                        .map_or(Question::NO, |it| it.and(is_inside))
                }
                Some((_, is_sure)) => Question::Answered(*is_sure),
                None => Question::NO,
            };
            self.refuse(is_stuck.and(is_refused), operand.span(), "not_lent", cut);
            if let Some((loan, is_sure)) = kept {
                let parameter = match (called.is_method, position) {
                    (true, 0) => Parameter::Receiver,
                    (is_method, _) => Parameter::Argument(position + usize::from(!is_method)),
                };
                let is_machine = Subject::Child(cut).ask("is_machine");
                found.push(Refusal {
                    question: Question::All(vec![
                        is_machine,
                        is_unmarked,
                        Question::Answered(is_sure),
                    ]),
                    place: loan.place,
                    keeper: Keeper::Child(Some((&called.callee, parameter))),
                    cut,
                });
            }
            self.combined(operand, cut, found);
        }
        // With no route, nothing has asked about the parameters, and no save can hold what the child keeps.
        let is_unasked =
            self.derives.deserialize.is_some() && called.routes.iter().all(Option::is_none);
        let unasked = operands.iter().find(|it| is_unasked && !it.is_literal());
        if let Some(operand) = unasked {
            let is_lending = Subject::Child(cut).ask("is_lending");
            self.refuse(is_lending, operand.span(), "not_lent", cut);
        }
        let is_asked = found.len() > count || unasked.is_some();
        self.decisions.children.extend(is_asked.then_some(cut));
    }

    /// The same for an operand that may be a child of a combinator.
    fn combined(&mut self, operand: &'a Expr, cut: CutId, found: &mut Vec<Refusal<'a>>) {
        let Some((operator, operands)) = call(operand) else {
            return;
        };
        for (position, inner) in operands.iter().enumerate() {
            self.combined(inner, cut, found);
            let Some(made) = witness(operand).map(Subject::local) else {
                continue;
            };
            let (place, is_kept) = match self.kept_argument(operator, operands, position, cut) {
                Some((loan, is_sure)) => (
                    loan.place,
                    Question::Answered(is_sure).and(made.ask("is_machine")),
                ),
                None if inner.is_text() && self.derives.deserialize.is_some() => {
                    (inner, made.ask("is_lending"))
                }
                None => continue,
            };
            found.push(Refusal {
                question: Subject::Child(cut).ask("is_combinator").and(is_kept),
                place,
                keeper: Keeper::Combined,
                cut,
            });
        }
    }

    /// What an operand of the call borrows, and whether it is sure that no state could save that.
    fn kept_argument(
        &mut self,
        operator: &Operator,
        operands: &'a [Expr],
        position: usize,
        cut: CutId,
    ) -> Option<(Loan<'a>, crate::ids::AnswerId)> {
        let (operand, locals) = (&operands[position], &self.tables.locals);
        let is_reference = operand.as_local().is_some_and(|usage| {
            let local = &locals[usage.local];
            local.is_unique_reference || local.route.is_some()
        });
        let is_receiver = operator.is_method() && position == 0;
        let loan = match operand.bare().parts() {
            Some((Operator::Borrow(Borrow::Shared | Borrow::Unique, _), [place])) => Loan {
                place,
                kind: LoanKind::Reference,
            },
            _ if is_reference || is_receiver => Loan {
                place: operand,
                kind: if is_receiver {
                    LoanKind::Receiver
                } else {
                    LoanKind::Implied
                },
            },
            _ => loan(operand)?,
        };
        if loan.kind == LoanKind::Receiver && !operand.is_place() {
            return None;
        }
        let mut all = vec![self.is_sure(&loan, cut, true)?];
        if loan.kind == LoanKind::Receiver {
            all.push(self.takes(operator.call()?, Taking::Moves).negated());
        }
        // Otherwise the function may just hand on a coroutine that it is given.
        for other in operands
            .iter()
            .filter(|it| call(it).is_some() && crate::analyse::loan(it).is_none())
        {
            all.push(Subject::local(witness(other)?).ask("is_machine").negated());
        }
        let question = self.within(self.analysis.graph.cuts[cut].top, Question::All(all));
        Some((loan, self.decisions.answers.push(question)))
    }
}
