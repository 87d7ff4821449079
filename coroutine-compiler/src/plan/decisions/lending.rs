//! Asks which arguments of a child are lent, and plans how the parent reaches them while the child runs.
//!
//! The parent's locals stay where they lie in the machine. So a step of the child borrows those that an
//! argument starts from, makes the bindings on the way again, and then the argument.

use super::Asker;
use crate::analyse::{Taken, Used};
use crate::collections::Map;
use crate::ids::{AnswerId, CutId, LocalId, RouteId};
use crate::plan::{Question, Subject};
use crate::prelude::*;
use crate::tree::{Lent, Route};

/// How a step of a child gets at locals, if the answer is yes.
pub enum Reach {
    /// It lies in the state or in its slot, or is a lent parameter.
    Stored(LocalId, AnswerId),
    /// They are bindings of this route.
    Remade(RouteId, Vec<LocalId>, AnswerId),
}

impl<'a> Asker<'a, '_> {
    /// Whether the function takes the argument as lent, and the parent can make it again.
    pub(super) fn is_lent_again(&mut self, lent: &'a Lent, taken: &Taken) -> Question<'a> {
        let (analysis, tables) = (self.analysis, self.tables);
        let parameter = Subject::Parameter(lent.point, lent.position);
        let mut all = vec![parameter.ask("is_reference_parameter")];
        all.extend(lent.tests.iter().map(|test| self.passes(test)));

        // The coercion must not run a `Deref` of the user's.
        let (mut value, target) = (Subject::Expr(&lent.source), parameter.converted("lent"));
        let mut arrives = Vec::new();
        for _ in 0..3 {
            arrives.push(Subject::Both(Box::new([value.clone(), target.clone()])).ask("are_same"));
            value = value.converted("pointee");
        }
        all.push(Question::Any(arrives).or(value.ask("is_plain")));

        for ((root, used), moves) in lent.roots.iter().zip(&taken.roots).zip(&taken.moves) {
            all.push(match (analysis.routes.of(root.local, tables), moves) {
                _ if *used == Used::Always => Question::Yes,
                (Some(route), _) => self.goes_first_way(route),
                (None, Some(moves)) => self.any_moves(moves).negated(),
                (None, None) => Question::NO,
            });
            // The child may change what another argument only went through.
            let leads_out = self.on_the_way(root, "leads_out");
            all.push(leads_out.negated().or(self.is_fixed(root)));
        }
        Question::All(all)
    }

    /// Whether the local is kept because a child is lent it, or something that is made from it.
    pub(super) fn is_lent(&self, local: LocalId) -> Question<'a> {
        match self.remaking(local) {
            Some(_) => Question::NO,
            None => self.is_lent_at(local, None),
        }
    }

    fn remaking(&self, local: LocalId) -> Option<RouteId> {
        let tables = self.tables;
        let route = self.analysis.routes.of(local, tables);
        route.filter(|&it| matches!(tables.routes[it], Route::Reborrow(_)))
    }

    fn is_lent_at(&self, local: LocalId, cut: Option<CutId>) -> Question<'a> {
        let loans = self.analysis.routes.needs[local].loans.iter();
        let loans = loans.filter(|loan| cut.is_none_or(|cut| loan.cut == cut));
        let all = |routes: &[RouteId]| {
            Question::All(routes.iter().map(|&it| self.goes_first_way(it)).collect())
        };
        let is_lent = Question::Any(loans.map(|loan| all(&loan.routes)).collect());
        let declared = &self.tables.locals[local];
        match declared.route.filter(|_| declared.is_temporary()) {
            Some(is_promoted) => is_lent.and(self.goes_first_way(is_promoted).negated()),
            None => is_lent,
        }
    }

    pub(super) fn reaches(&mut self) {
        let (analysis, tables) = (self.analysis, self.tables);
        let mut stored: Map<_, Vec<_>> = Map::default();
        let mut remade: Map<_, Vec<_>> = Map::default();
        for local in tables.locals.ids() {
            let route = self.remaking(local);
            for loan in &analysis.routes.needs[local].loans {
                let locals = match route {
                    Some(route) => remade.get_or_default((loan.cut, route)),
                    None => stored.get_or_default(loan.cut),
                };
                locals.extend((locals.last() != Some(&local)).then_some(local));
            }
        }
        for (&cut, locals) in stored.iter() {
            for &local in locals {
                let reach = Reach::Stored(local, self.any_is_lent(&[local], cut));
                self.decisions.reaches.get_or_default(cut).push(reach);
            }
        }
        for (&(cut, route), locals) in remade.iter() {
            let answer = self.any_is_lent(locals, cut);
            let reach = Reach::Remade(route, locals.clone(), answer);
            self.decisions.reaches.get_or_default(cut).push(reach);
        }
    }

    fn any_is_lent(&mut self, locals: &[LocalId], cut: CutId) -> AnswerId {
        let each = locals.iter().map(|&it| self.is_lent_at(it, Some(cut)));
        let question = Question::Any(each.collect());
        self.decisions.answers.push(question)
    }
}

impl Reach {
    pub fn answer(&self) -> AnswerId {
        match *self {
            Self::Stored(_, answer) | Self::Remade(.., answer) => answer,
        }
    }
}
