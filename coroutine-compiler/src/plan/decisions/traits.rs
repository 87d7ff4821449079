//! Asks whether what a cell holds has the derived traits, and whether it must.
//!
//! A temporary, or the rest of a partly moved local, is kept whatever its traits, so that it drops in time. A
//! clone or a save leaves out one that lacks them, which is an error unless its type shows that no destructor
//! is lost.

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
    pub(super) fn ask_traits(&mut self, decision: &mut Decision<'a>) {
        let (local, analysis) = (decision.local, self.analysis);
        if !matches!(decision.cell, Cell::Chosen | Cell::ChosenBy(_)) {
            return;
        }
        let holes = (analysis.holes.iter())
            .filter(|hole| analysis.graph.moves[hole.moved].place.local == local);
        let refills: Vec<_> = holes.map(|it| self.decisions.refills[&it.moved]).collect();
        let is_temporary = self.tables.locals[local].is_temporary();
        let is_nameless = || match is_temporary {
            true => Question::Yes,
            false => Question::Any(refills.iter().copied().map(Question::Answered).collect()),
        };
        let (subject, mut lacks) = (Subject::local(local), Vec::new());
        for (check, question) in self.derives.checks() {
            // Asking about a closure would be taken for a demand.
            let is_implemented = match analysis.graph.locals[local].may_hold_closure {
                true if is_temporary && decision.is_there.is_none() && check != "is_send" => {
                    Question::NO
                }
                true => Question::Yes,
                false => subject.ask(question),
            };
            let is_implemented = self.decisions.answers.push(is_implemented);
            let is_exempt = match check {
                "is_send" => Question::NO,
                "is_debug" => is_nameless(),
                _ => {
                    // A save can do without any finished local that has a policy.
                    let may_lack = match check != "is_clone" && decision.policy.is_some() {
                        true => Question::Yes,
                        false => is_nameless(),
                    };
                    if may_lack.known() != Some(false) {
                        lacks.push(Question::Answered(is_implemented).negated());
                    }
                    may_lack.and(subject.is_observable().or(self.is_lent(local)).negated())
                }
            };
            let is_used = decision.is_there.map_or(Question::NO, Question::Answered);
            decision.traits.push(Trait {
                check,
                is_implemented,
                is_required: is_used
                    .or(Question::Answered(decision.keeps).and(is_exempt.negated())),
            });
        }
        decision.is_left_out = (!lacks.is_empty())
            .then(|| Question::Answered(decision.keeps).and(Question::Any(lacks)));
    }
}
