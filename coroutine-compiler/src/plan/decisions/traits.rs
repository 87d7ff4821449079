//! Asks whether what a cell holds has the derived traits, and whether it must.
//!
//! A value that the body cannot name is kept whatever its traits, so that it drops in time. Unless it has
//! a destructor of its own, a copy of the machine that cannot have it does without.

use super::{Asker, Cell, Decision};
use crate::ids::AnswerId;
use crate::plan::{Question, Subject};
use crate::prelude::*;

/// A derived trait, and a local in a cell.
pub struct Trait<'a> {
    /// The runtime's check.
    pub check: &'static str,
    pub is_implemented: AnswerId,
    pub is_required: Question<'a>,
}

impl<'a> Asker<'a, '_> {
    pub(super) fn traits(&mut self, decision: &Decision<'a>) -> Vec<Trait<'a>> {
        let (local, analysis) = (decision.local, self.context.analysis);
        if !matches!(decision.cell, Cell::Chosen | Cell::ChosenBy(_)) {
            return Vec::new();
        }
        let has_hole =
            |hole: &crate::analyse::Hole| analysis.graph.moves[hole.moved].place.local == local;
        let refills = analysis.holes.iter().filter(|hole| has_hole(hole));
        let refills: Vec<_> = refills
            .map(|hole| self.decisions.refills[&hole.moved])
            .collect();
        let is_temporary = self.context.lowered.tables.locals[local].is_temporary();
        let is_nameless = || match is_temporary {
            true => Question::Yes,
            false => Question::Any(refills.iter().copied().map(Question::Answered).collect()),
        };
        let (subject, mut traits) = (Subject::local(local), Vec::new());
        for (check, question) in self.derives.checks() {
            let is_exempt = match check {
                "is_send" => Question::NO,
                "is_debug" => is_nameless(),
                // Its policy says whether a save can do without it.
                "is_serialize" | "is_deserialize" if decision.policy.is_some() => {
                    subject.is_observable().negated()
                }
                _ => is_nameless().and(subject.is_observable().negated()),
            };
            let is_used = decision.is_there.map_or(Question::NO, Question::Answered);
            let is_exempt = match check {
                "is_debug" => is_exempt,
                _ => is_exempt.and(self.is_lent(local).negated()),
            };
            // Asking about a closure would be taken for a demand.
            let is_implemented = match analysis.graph.locals[local].may_hold_closure {
                true if is_temporary && decision.is_there.is_none() && check != "is_send" => {
                    Question::NO
                }
                true => Question::Yes,
                false => subject.ask(question),
            };
            traits.push(Trait {
                check,
                is_implemented: self.decisions.answers.push(is_implemented),
                is_required: is_used
                    .or(Question::Answered(decision.keeps).and(is_exempt.negated())),
            });
        }
        traits
    }
}
