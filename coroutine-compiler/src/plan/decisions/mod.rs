//! Puts the questions: for each local that may not be needed, whether to keep it, and for each route,
//! which way to go.

mod moves;
mod routes;

use std::collections::HashMap;

use super::{Context, Question, Slots, Subject};
use crate::analyse::{Condition, Declared, Form, Hint};
use crate::ids::{AnswerId, DeclarationId, IdVec, LocalId, MoveId, RouteId};

pub struct Decisions<'a> {
    /// Each depends only on those before it.
    pub answers: IdVec<AnswerId, Question<'a>>,
    /// `None` for one that is sure to go the second way.
    pub routes: IdVec<RouteId, Option<AnswerId>>,
    pub locals: Vec<Decision<'a>>,
}

pub struct Decision<'a> {
    pub local: LocalId,
    pub cell: Cell<'a>,
    /// Whether it is kept once it is finished.
    pub keeps: Question<'a>,
    /// If its stores have conditions of their own, one question for each.
    pub stores: Vec<Question<'a>>,
    /// Whether it is there where its form is [`Form::Optional`].
    pub is_there: Option<AnswerId>,
}

/// What holds the local.
pub enum Cell<'a> {
    /// A cell that has room only if the local is kept.
    Chosen,
    /// The same, with room if the answer is yes.
    ChosenBy(Question<'a>),
    /// The slot that held it while it was in use.
    OwnSlot,
    /// The field of a named enum.
    Named,
    /// Nothing, so it is an error if the local must be kept.
    None,
}

struct Asker<'a, 'b> {
    context: &'b Context<'a, 'b>,
    decisions: Decisions<'a>,
    calls: HashMap<MoveId, AnswerId>,
}

pub(super) fn decide<'a>(
    context: &Context<'a, '_>,
    slots: &Slots,
    is_named: bool,
) -> Decisions<'a> {
    let (analysis, tables) = (context.analysis, &context.lowered.tables);
    let decisions = Decisions {
        answers: IdVec::default(),
        routes: tables.routes.table(None),
        locals: Vec::new(),
    };
    let mut asker = Asker {
        context,
        decisions,
        calls: HashMap::new(),
    };
    for id in tables.routes.ids() {
        asker.decisions.routes[id] = asker
            .route(id)
            .map(|question| asker.decisions.answers.push(question));
    }
    let (mut has_cell, mut is_optional) = (tables.locals.table(false), tables.locals.table(false));
    for saved in context
        .pieces
        .iter()
        .flat_map(|piece| &analysis.saved[piece.cut])
    {
        has_cell[saved.local] |= saved.form != Form::Value;
        is_optional[saved.local] |= saved.form == Form::Optional;
    }
    for local in analysis.graph.locals_in_order() {
        let keeping = &analysis.keeping[local];
        let cell = match slots.of(local) {
            _ if keeping.must_be_skipped && !keeping.conditions.is_empty() => Cell::None,
            _ if !has_cell[local] => continue,
            _ if is_named => Cell::Named,
            Some(slot) if slot.holds_value => Cell::OwnSlot,
            _ => Cell::Chosen,
        };
        let decision = asker.decision(local, cell, is_optional[local]);
        asker.decisions.locals.push(decision);
    }
    asker.decisions
}

impl<'a> Asker<'a, '_> {
    fn decision(&mut self, local: LocalId, mut cell: Cell<'a>, is_optional: bool) -> Decision<'a> {
        let analysis = self.context.analysis;
        let conditions = &analysis.keeping[local].conditions;
        let mut keeps = self.keeps(local, conditions);
        let mut has_forks = conditions.len() > 1 && !matches!(cell, Cell::None);
        let is_there = is_optional.then(|| self.is_there(local));
        if let Some(is_there) = is_there {
            if analysis
                .routes
                .of(local, &self.context.lowered.tables)
                .is_some()
            {
                cell =
                    Cell::ChosenBy(Question::Answered(is_there).or(self.keeps(local, conditions)));
            } else {
                // It is shown and saved if this says so, whichever form it has.
                keeps = Question::Answered(is_there).or(keeps);
                has_forks = true;
                if let Cell::Chosen = cell {
                    let room = self
                        .decisions
                        .answers
                        .push(std::mem::replace(&mut keeps, Question::NO));
                    (keeps, cell) = (
                        Question::Answered(room),
                        Cell::ChosenBy(Question::Answered(room)),
                    );
                }
            }
        }
        let forks = conditions.chunks(1).filter(|_| has_forks);
        let stores = forks
            .map(|condition| self.keeps(local, condition))
            .collect();
        Decision {
            local,
            cell,
            keeps,
            stores,
            is_there,
        }
    }

    fn is_there(&mut self, local: LocalId) -> AnswerId {
        let analysis = self.context.analysis;
        let question = match analysis.routes.of(local, &self.context.lowered.tables) {
            Some(route) => self.goes_first_way(route).negated(),
            None => {
                let routes = analysis.routes.needs[local].routes.iter();
                let is_needed =
                    Question::Any(routes.map(|&route| self.goes_first_way(route)).collect());
                let unrouted = analysis.keeping[local].unrouted.as_slice();
                is_needed.or(self.keeps(
                    local,
                    if self.context.may_drop(local) {
                        unrouted
                    } else {
                        &[]
                    },
                ))
            }
        };
        self.decisions.answers.push(question)
    }

    fn goes_first_way(&self, route: RouteId) -> Question<'a> {
        self.decisions.routes[route].map_or(Question::NO, Question::Answered)
    }

    /// Whether the finished local is kept under any of these conditions.
    fn keeps(&mut self, local: LocalId, conditions: &[Condition]) -> Question<'a> {
        if conditions.is_empty() {
            return Question::NO;
        }
        let answers: Option<Vec<_>> = conditions
            .iter()
            .map(|condition| self.holds(condition))
            .collect();
        let may_drop = self.has_destructor(local);
        match answers {
            Some(answers) => Question::Any(answers).and(may_drop),
            None => may_drop,
        }
    }

    /// `None` if it always does.
    fn holds(&mut self, condition: &Condition) -> Option<Question<'a>> {
        let is_intact =
            (!condition.unless.is_empty()).then(|| self.any_moves(&condition.unless).negated());
        let is_needed = condition
            .only_if
            .as_ref()
            .map(|moves| self.any_moves(moves));
        match (is_intact, is_needed) {
            (Some(is_intact), Some(is_needed)) => Some(is_intact.and(is_needed)),
            (first, second) => first.or(second),
        }
    }

    /// A closure's traits are not known until the whole function is checked, so what it captured
    /// answers for it.
    fn has_destructor(&mut self, local: LocalId) -> Question<'a> {
        let (facts, subject) = (
            &self.context.analysis.graph.locals[local],
            Subject::local(local),
        );
        match facts.hint {
            Hint::Closure => self.any_moves(&facts.owns).or(Question::Inert),
            Hint::HoldsClosure => Question::Yes,
            _ if facts.owns.is_empty() => subject.ask("may_drop"),
            _ => subject
                .ask("is_moved")
                .and(self.any_moves(&facts.owns))
                .or(subject.ask("may_drop")),
        }
    }

    /// The question, with the imports that are in scope after a declaration.
    fn within(&self, top: Option<DeclarationId>, question: Question<'a>) -> Question<'a> {
        let graph = &self.context.analysis.graph;
        let imports =
            graph
                .declarations_from(top)
                .filter_map(|declaration| match declaration.what {
                    Declared::Import(import) => Some((declaration.scope, import)),
                    _ => None,
                });
        let imports: Vec<_> = if graph.has_imports {
            imports.collect()
        } else {
            Vec::new()
        };
        let blocks = imports.chunk_by(|first, second| first.0 == second.0);
        Question::Within(
            blocks
                .map(|block| block.iter().map(|(_, import)| *import).collect())
                .collect(),
            Box::new(question),
        )
    }
}
