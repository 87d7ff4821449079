//! Reads from the syntax what a value borrows. Names are good enough here: a wrong guess costs a copy or
//! a worse error, and a [`Loan`] counts only once the types confirm it.

use super::Builder;
use crate::analyse::{Hint, Loan, LoanKind};
use crate::collections::sort_distinct;
use crate::ids::{LocalId, UseId};
use crate::prelude::*;
use crate::syntax;
use crate::tree::views::is_in;
use crate::tree::{Borrow, Expr, Intrinsic, Mode, Operator, Pattern};

/// How the methods begin that return a borrow of their receiver, and those that end a borrow.
const BORROWING: &str = "as_ borrow bytes char chunks drain entry first get iter keys last lines lock peek split values windows";
const OWNING: &str =
    "all any clone collect copied count fold is_ len parse position product sum to_";

/// How the methods begin whose result does not borrow their receiver itself.
const DETACHING: &str =
    "clone expect into is_ len next ok pop recv remove swap_remove to_ try_recv unwrap";

/// The standard methods that give an iterator over their receiver, those that keep one, and those that
/// give an element.
const ITERATING: &str = "bytes char_indices chars chunks drain iter iter_mut keys lines matches range split \
    split_whitespace splitn values values_mut windows";
const LAZY: &str = "chain cloned copied cycle enumerate filter filter_map flat_map flatten inspect map map_while peekable rev \
    skip skip_while step_by take take_while zip";
const LOCKING: &str = "borrow borrow_mut lock read write";
const FINDING: &str = "as_slice as_str entry first first_mut get get_mut last last_mut trim";

impl<'a> Builder<'a> {
    pub(super) fn note_borrow(&mut self, pattern: &Pattern, value: Option<&'a Expr>) {
        let Some(value) = value else { return };
        let may_hold_closure = self.may_hold_closure(value);
        let (usage, lenders) = (borrowed(value, false), self.lenders(value));
        // Further inside, a pattern may go on through a reference.
        let inner = match syntax::bare_pattern(&pattern.syntax) {
            syn::Pat::TupleStruct(variant)
                if variant.elems.len() == 1
                    && !matches!(value.operator(), Some(Operator::Borrow(..))) =>
            {
                &variant.elems[0]
            }
            whole => whole,
        };
        let is_coerced = matches!(pattern.syntax, syn::Pat::Type(_));
        // A scrutinee that is kept in a temporary hands its loan on.
        let kept = value.as_temporary().map(|it| it.0).or(value.as_local());
        let kept = kept.filter(|it| self.lowered.tables.locals[it.local].is_generated());
        let kept = || self.graph.locals[kept?.local].loan.clone();
        let loan = loan(value)
            .or_else(kept)
            .filter(|_| matches!(inner, syn::Pat::Ident(_)) && !is_coerced);
        for &local in &pattern.bindings {
            let facts = &mut self.graph.locals[local];
            facts.may_hold_closure = may_hold_closure;
            (facts.seems_to_borrow, facts.lenders, facts.loan) =
                (usage, lenders.clone(), loan.clone());
        }
    }

    pub(super) fn note_assignment(&mut self, place: &Expr, value: &Expr) {
        if let Some(root) = place.root().as_local() {
            let lenders = self.lenders(value);
            let facts = &mut self.graph.locals[root.local];
            facts.lenders.extend(lenders);
            sort_distinct(&mut facts.lenders);
        }
    }

    fn lenders(&self, value: &Expr) -> Vec<LocalId> {
        let mut lenders = Vec::new();
        self.find_lenders(value, false, &mut lenders);
        sort_distinct(&mut lenders);
        // More would make a long body quadratic, and the first of so many is hardly a shared reference.
        lenders.truncate(MAX_LENDERS);
        lenders
    }

    fn find_lenders(&self, expr: &Expr, is_borrowed: bool, lenders: &mut Vec<LocalId>) {
        let mut find = |expr: &Expr, is_borrowed| self.find_lenders(expr, is_borrowed, lenders);
        match expr {
            Expr::Block(block) => {
                if let Some(tail) = block.tail() {
                    find(tail, false);
                }
                // Its value cannot borrow from its own locals.
                return lenders.retain(|&lender| self.graph.locals[lender].scope != block.scope);
            }
            Expr::If(node) => {
                let matched = node.links.iter().filter(|link| link.pattern.is_some());
                matched.for_each(|link| find(&link.value, true));
                find(&node.then.body, false);
                return find(&node.otherwise.body, false);
            }
            Expr::Match(node) => {
                find(&node.scrutinee, true);
                return node
                    .arms
                    .iter()
                    .for_each(|arm| find(&arm.branch.body, false));
            }
            _ => {}
        }
        // A copy of what a reference points to borrows only what that does.
        if let (Some((Operator::Deref(_), [Expr::Local(usage)])), false) =
            (expr.parts(), is_borrowed)
        {
            let direct = self.graph.locals[usage.local].lenders.iter();
            return lenders.extend(direct.flat_map(|&lender| &self.graph.locals[lender].lenders));
        }
        let mut add = |local: LocalId, is_borrowed: bool| {
            let facts = &self.graph.locals[local];
            lenders.extend(is_borrowed.then_some(local));
            lenders.extend(facts.lenders.iter().filter(|_| facts.hint != Hint::Scalar));
        };
        let Some((operator, operands)) = expr.parts() else {
            return expr.each_local(&mut |local| {
                add(local, is_borrowed || !matches!(expr, Expr::Local(_)))
            });
        };
        for (index, operand) in operands.iter().enumerate() {
            let is_borrowed = match (operator, operator.mode(index)) {
                (
                    Operator::Intrinsic(
                        Intrinsic::Next | Intrinsic::First | Intrinsic::Advance(_),
                        _,
                    ),
                    _,
                )
                | (_, Mode::Shared) => continue,
                (Operator::Method(method), Mode::Receiver) => {
                    !begins_with(DETACHING, &method.name.to_string())
                }
                (Operator::Borrow(..), _) | (_, Mode::Receiver) => true,
                (_, Mode::Place) => is_borrowed,
                _ => is_borrowed && operator.is_transparent(),
            };
            self.find_lenders(operand, is_borrowed, lenders);
        }
    }
}

const MAX_LENDERS: usize = 16;

fn begins_with(starts: &str, method: &str) -> bool {
    starts.split(' ').any(|start| method.starts_with(start))
}

/// What a value surely borrows, if the types are the standard ones.
pub fn loan(expr: &Expr) -> Option<Loan<'_>> {
    let (operator, [first, ..]) = expr.unnamed().parts()? else {
        return None;
    };
    let of = |place, kind| {
        Some(Loan { place, kind }).filter(|loan| {
            loan.place.root().as_local().is_some() || loan.place.as_temporary().is_some()
        })
    };
    match operator {
        Operator::Borrow(Borrow::Shared | Borrow::Unique, _) => of(first, LoanKind::Reference),
        Operator::Intrinsic(Intrinsic::IntoIter, _) => loan(first).map(|loan| Loan {
            kind: if loan.kind == LoanKind::Reference {
                LoanKind::Items
            } else {
                loan.kind
            },
            ..loan
        }),
        Operator::Intrinsic(
            Intrinsic::Letters | Intrinsic::Like(_) | Intrinsic::Savable | Intrinsic::Adaptable,
            _,
        )
        | Operator::Try(_) => loan(first),
        Operator::Method(method) => match &*method.name.to_string() {
            name if first.unnamed().is_place() && is_in(LOCKING, name) => {
                of(first, LoanKind::Guard)
            }
            name if first.is_place() && (is_in(ITERATING, name) || is_in(FINDING, name)) => {
                of(first, LoanKind::Items)
            }
            name if is_in("expect or_default or_insert or_insert_with unwrap", name)
                || (is_in(LAZY, name) && is_iterator(first)) =>
            {
                loan(first).filter(|loan| loan.kind != LoanKind::Reference)
            }
            _ => None,
        },
        _ => None,
    }
}

fn is_iterator(expr: &Expr) -> bool {
    match expr.unnamed().parts() {
        Some((Operator::Method(method), [first, ..])) => {
            let name = method.name.to_string();
            is_in(ITERATING, &name) || (is_in(LAZY, &name) && is_iterator(first))
        }
        Some((Operator::Intrinsic(Intrinsic::Adaptable, _), [inner])) => is_iterator(inner),
        other => matches!(other, Some((Operator::Intrinsic(Intrinsic::Letters, _), _))),
    }
}

fn borrowed(expr: &Expr, is_borrowed: bool) -> Option<(LocalId, UseId)> {
    let Some((operator, [first, ..])) = expr.unnamed().parts() else {
        return expr
            .as_local()
            .filter(|_| is_borrowed)
            .map(|usage| (usage.local, usage.id));
    };
    match operator {
        Operator::Borrow(..) => borrowed(first, true),
        Operator::Intrinsic(Intrinsic::IntoIter | Intrinsic::Savable | Intrinsic::Adaptable, _)
        | Operator::Try(_) => borrowed(first, is_borrowed),
        Operator::Deref(_) | Operator::Field(..) | Operator::Index(_) if is_borrowed => {
            borrowed(first, true)
        }
        Operator::Method(method) => {
            let name = method.name.to_string();
            let borrows = begins_with(BORROWING, &name) || name.ends_with("_mut");
            borrowed(first, is_borrowed || borrows).filter(|_| !begins_with(OWNING, &name))
        }
        _ => None,
    }
}
