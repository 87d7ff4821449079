//! Asks whether a cell needs room for a value that only a save of format 1 or 2 has.
//!
//! A format such as postcard cannot pass over a value, so loading must have somewhere to read it into.

use super::Asker;
use super::moves::ELEMENTS;
use crate::analyse::Place;
use crate::ids::{AnswerId, LocalId, MoveId};
use crate::plan::{Question, Subject, older};
use crate::prelude::*;

impl<'a> Asker<'a, '_> {
    /// A local that is gone needs room all the same if an older save has it whole.
    pub(super) fn has_room(&mut self, local: LocalId, keeps: AnswerId) -> AnswerId {
        let wholes = self.decisions.wholes.iter().filter(|it| it.local == local);
        let moved = wholes.flat_map(|whole| &whole.parts);
        let borrows: Vec<_> = moved.map(|&(_, id)| self.leaves_borrows(id)).collect();
        if borrows.is_empty() {
            return keeps;
        }
        let is_read = self
            .can_be_read(local)
            .and(Question::Any(borrows).negated());
        (self.decisions.answers).push(Question::Answered(keeps).or(is_read))
    }

    pub(super) fn may_be_in_save(&self, local: LocalId) -> Question<'a> {
        match older::may_have(&self.tables.locals[local]) {
            true => (Subject::local(local).ask("may_drop")).and(self.can_be_read(local)),
            false => Question::NO,
        }
    }

    fn can_be_read(&self, local: LocalId) -> Question<'a> {
        let (analysis, subject) = (self.analysis, Subject::local(local));
        if !self.context.lowered.is_loaded
            || analysis.keeping[local].must_be_skipped
            || analysis.graph.locals[local].may_hold_closure
        {
            return Question::NO;
        }
        (subject.ask("holds_borrows").negated()).and(subject.ask("can_deserialize"))
    }

    /// Whether a tuple that the use moves a part out of has a reference in it.
    fn leaves_borrows(&self, id: MoveId) -> Question<'a> {
        let (place, mut parts) = (&self.analysis.graph.moves[id].place, Vec::new());
        for depth in 0..place.path.len() {
            let whole = Subject::Place(Place {
                path: place.path[..depth].to_vec(),
                ..place.clone()
            });
            let borrows = |element| whole.clone().converted(element).ask("holds_borrows");
            parts.extend(ELEMENTS.map(borrows));
        }
        Question::Any(parts)
    }
}
