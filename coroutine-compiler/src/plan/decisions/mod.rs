//! Puts the questions: for each local that may not be needed, whether to keep it, and for each route,
//! which way to go.

mod leftovers;
mod levels;
mod loans;
mod moves;
mod routes;

use std::collections::{BTreeMap, HashMap};

use proc_macro2::Span;

use super::{Content, Context, Question, Slots, Subject};
use crate::analyse::{Condition, Declared, Form, Hint};
use crate::ids::{AnswerId, CutId, DeclarationId, IdVec, LocalId, MoveId, RouteId};
use crate::parse::Derives;
use crate::tree::Role;

pub use self::levels::Level;

pub struct Decisions<'a> {
    /// Each depends only on those before it.
    pub answers: IdVec<AnswerId, Question<'a>>,
    /// `None` for one that is sure to go the second way.
    pub routes: IdVec<RouteId, Option<AnswerId>>,
    /// Whether each hole is filled.
    pub refills: BTreeMap<MoveId, AnswerId>,
    pub locals: Vec<Decision<'a>>,
    /// The finished fields of a named enum.
    pub fields: Vec<(Content, Level<'a>)>,
    pub reports: Vec<Report<'a>>,
    /// The `yield_from!`s whose child a question is about.
    pub children: Vec<CutId>,
}

/// What the user is told if the answer is yes.
pub struct Report<'a> {
    pub question: Question<'a>,
    pub at: Span,
    pub message: String,
    /// Makes it an error.
    pub refusal: Option<Refusal>,
}

pub struct Refusal {
    pub label: &'static str,
    pub fix: String,
    /// The yield that is in the way.
    pub cut: CutId,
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
    /// Whether a save needs it once it is finished. Without this it does.
    pub level: Option<Level<'a>>,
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
    derives: &'b Derives,
    calls: HashMap<MoveId, AnswerId>,
}

pub(super) fn decide<'a>(
    context: &Context<'a, '_>,
    slots: &Slots,
    options: &crate::parse::Options,
) -> Decisions<'a> {
    let is_named = options.name.is_some();
    let (analysis, tables) = (context.analysis, &context.lowered.tables);
    let decisions = Decisions {
        answers: IdVec::default(),
        routes: tables.routes.table(None),
        refills: BTreeMap::new(),
        locals: Vec::new(),
        fields: Vec::new(),
        reports: Vec::new(),
        children: Vec::new(),
    };
    let mut asker = Asker {
        context,
        decisions,
        derives: &options.derives,
        calls: HashMap::new(),
    };
    for id in tables.routes.ids() {
        asker.decisions.routes[id] = asker
            .route(id)
            .map(|question| asker.decisions.answers.push(question));
    }
    analysis.holes.iter().for_each(|hole| asker.refill(hole));
    let (mut has_cell, mut is_optional) = (tables.locals.table(false), tables.locals.table(false));
    let mut is_ever_used = tables.locals.table(false);
    for saved in context
        .pieces
        .iter()
        .flat_map(|piece| &analysis.saved[piece.cut])
    {
        has_cell[saved.local] |= saved.form != Form::Value;
        is_ever_used[saved.local] |= saved.is_used || saved.form == Form::Value;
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
        let mut decision = asker.decision(local, cell, is_optional[local]);
        decision.level = asker.level_of_cell(&decision, is_ever_used[local] || is_optional[local]);
        asker.decisions.locals.push(decision);
    }
    if is_named {
        asker.levels_of_fields();
    }
    asker.doubts();
    asker.loans(is_named);
    asker.decisions
}

impl<'a> Asker<'a, '_> {
    fn decision(&mut self, local: LocalId, mut cell: Cell<'a>, is_optional: bool) -> Decision<'a> {
        let analysis = self.context.analysis;
        let conditions = &analysis.keeping[local].conditions;
        let mut keeps = self.keeps(local, conditions);
        let mut has_forks = conditions.len() > 1 && !matches!(cell, Cell::None);
        let is_there = is_optional.then(|| self.is_there(local));
        if self.context.lowered.tables.locals[local].is_leftover() {
            // Its stores take it whether or not there is room, so that it is gone before its lender moves.
            let room = self.leftover(local, keeps);
            let room = self
                .decisions
                .answers
                .push(is_there.map_or(Question::NO, Question::Answered).or(room));
            (keeps, has_forks) = (Question::Answered(room), true);
            if let Cell::Chosen = cell {
                cell = Cell::ChosenBy(Question::Answered(room));
            }
        } else if let Some(is_there) = is_there {
            if analysis
                .routes
                .of(local, &self.context.lowered.tables)
                .is_some()
            {
                cell = Cell::ChosenBy(Question::Answered(is_there));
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
        self.remainder(local);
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
            level: None,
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
        let mut may_drop = self.has_destructor(local);
        if let Some(route) = self
            .context
            .analysis
            .routes
            .of(local, &self.context.lowered.tables)
        {
            // On the first way it has no value of its own to keep.
            may_drop = may_drop.and(self.goes_first_way(route).negated());
        }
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
            _ if facts.owns.is_empty() => self.may_drop(local),
            _ => subject
                .ask("is_moved")
                .and(self.any_moves(&facts.owns))
                .or(subject.ask("may_drop")),
        }
    }

    /// A list of references only frees memory, and saving it would keep its borrows alive.
    fn may_drop(&self, local: LocalId) -> Question<'a> {
        let (graph, subject) = (&self.context.analysis.graph, Subject::local(local));
        let (facts, declared) = (
            &graph.locals[local],
            &self.context.lowered.tables.locals[local],
        );
        if let Role::Leftover { is_constant: true } = declared.role {
            // Otherwise it is never given a value.
            return subject.is_observable();
        }
        let may_borrow = facts.scope != crate::tree::PARAMETERS
            && (declared.mutable || !facts.lenders.is_empty());
        if graph.has_raw_pointers || !may_borrow {
            return subject.ask("may_drop");
        }
        let mut borrows = vec![subject.ask("holds_borrows")];
        // Whether other elements borrow is unknown, so they go only where nothing shows them.
        let is_shown = self.derives.debug.is_some() || self.derives.uses_serde();
        borrows
            .extend((!is_shown && !facts.lenders.is_empty()).then(|| subject.ask("holds_copies")));
        Question::Any(borrows)
            .negated()
            .and(subject.ask("may_drop"))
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
