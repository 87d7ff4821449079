//! Lists the questions that generated code asks of the type checker.
//!
//! There are three kinds: whether a local that nothing uses again must be kept for its destructor, which way
//! each [`Route`] goes, and whether the body must be refused. An answer is a type, so this only writes the
//! question down, and the rest of the plan must be right for either answer.

mod children;
mod lending;
mod loans;
mod moves;
mod policies;
mod room;
mod routes;
mod traits;

use proc_macro2::Span;

use super::{Content, Context, Probe, Question, Slots, Subject, Taking, older};
use crate::analyse::{Analysis, Condition, Declared, Form, Hint};
use crate::collections::Map;
use crate::ids::{AnswerId, CallId, CutId, DeclarationId, IdVec, LocalId, MoveId, RouteId};
use crate::parse::Derives;
use crate::parse::HAS_SERDE;
use crate::prelude::*;
use crate::tree::{Route, Tables};

pub use self::lending::Reach;
pub use self::policies::SavePolicy;
use self::traits::Trait;

#[derive(Default)]
pub struct Decisions<'a> {
    /// Each depends only on those before it.
    pub answers: IdVec<AnswerId, Question<'a>>,
    /// `None` for one that is sure to go the second way.
    pub routes: IdVec<RouteId, Option<AnswerId>>,
    /// Whether each hole is filled.
    pub refills: Map<MoveId, AnswerId>,
    /// Whether each operand that is taken early is moved, and not copied.
    pub early_moves: Map<LocalId, AnswerId>,
    /// The locals that an older save has whole, and that its loader must take such operands from.
    pub wholes: Vec<older::Whole>,
    /// Whether each of the last calls on a local in a slot moves it.
    pub last_calls: Map<CallId, AnswerId>,
    pub probes: Map<CallId, Probe>,
    /// What a step of each child does to reach the locals that it is lent, in order.
    pub reaches: Map<CutId, Vec<Reach>>,
    pub locals: Vec<Decision<'a>>,
    /// The finished fields of a named enum.
    pub fields: Vec<(Content, SavePolicy<'a>)>,
    pub reports: Vec<Report<'a>>,
    /// The `yield_from!`s whose child a question is about.
    pub children: Vec<CutId>,
    /// Whether the body must be checked as a whole, if it is written again for that.
    pub is_whole_checked: Question<'a>,
}

/// An error, if the answer is yes.
pub struct Report<'a> {
    pub question: Question<'a>,
    pub at: Span,
    pub message: Message<'a>,
    /// The yield that is in the way.
    pub cut: CutId,
}

pub enum Message<'a> {
    /// One of the runtime's refusals, and the name that it shows.
    Known(&'static str, Option<syn::Ident>),
    Crossing(crate::advice::Crossing<'a>),
}

pub struct Decision<'a> {
    pub local: LocalId,
    pub cell: Cell,
    /// Whether it is kept once it is finished.
    pub keeps: AnswerId,
    /// If its stores have conditions of their own, one question for each.
    pub stores: Vec<Question<'a>>,
    /// Whether it is there where its form is [`Form::Optional`].
    pub is_there: Option<AnswerId>,
    /// Whether a save needs it once it is finished. Without this it does.
    pub policy: Option<SavePolicy<'a>>,
    pub traits: Vec<Trait<'a>>,
    /// Whether a clone or a save goes without it, if one may.
    pub is_left_out: Option<Question<'a>>,
    /// The first cut that it is finished or optional at.
    pub cut: CutId,
}

/// What holds the local.
pub enum Cell {
    /// A cell that has room only if the local is kept.
    Chosen,
    /// The same, with room if the answer is yes.
    ChosenBy(AnswerId),
    /// The slot that held it while it was in use.
    OwnSlot,
    /// The field of a named enum.
    Named,
    /// Nothing, so it is an error if the local must be kept.
    None,
}

struct Asker<'a, 'b> {
    context: &'b Context<'a, 'b>,
    tables: &'a Tables,
    analysis: &'b Analysis<'a>,
    decisions: Decisions<'a>,
    derives: &'b Derives,
}

pub(super) fn decide<'a>(
    context: &Context<'a, '_>,
    slots: &Slots,
    options: &crate::parse::Options,
) -> Decisions<'a> {
    let is_named = options.name.is_some();
    let (analysis, tables) = (context.analysis, &context.lowered.tables);
    let decisions = Decisions {
        routes: tables.routes.table(None),
        ..Decisions::default()
    };
    let mut asker = Asker {
        context,
        tables,
        analysis,
        decisions,
        derives: &options.derives,
    };
    for id in tables.routes.ids() {
        asker.decisions.routes[id] = asker
            .route(id)
            .map(|question| asker.decisions.answers.push(question));
    }
    analysis.holes.iter().for_each(|hole| asker.refill(hole));
    let (mut first_cell, mut is_optional) = (tables.locals.table(None), tables.locals.table(false));
    let mut is_ever_used = tables.locals.table(false);
    let joins = context.pieces.iter().filter(|it| !it.entry.is_state());
    if HAS_SERDE && context.lowered.is_loaded && !is_named {
        for cut in context.states() {
            (asker.decisions.wholes).extend(older::wholes(cut, analysis, tables));
        }
    }
    // An error names a yield if it can.
    for cut in context.states().chain(joins.map(|piece| piece.cut)) {
        for saved in &analysis.saved[cut] {
            first_cell[saved.local] =
                first_cell[saved.local].or((saved.form != Form::Value).then_some(cut));
            is_ever_used[saved.local] |= saved.is_used || saved.form == Form::Value;
            is_optional[saved.local] |= saved.form == Form::Optional;
        }
    }
    for local in analysis.graph.locals_in_order() {
        let keeping = &analysis.keeping[local];
        let (cell, cut) = match (slots.of(local), first_cell[local]) {
            _ if keeping.must_be_skipped && !keeping.conditions.is_empty() => {
                (Cell::None, asker.last_cut(local))
            }
            (_, None) => continue,
            (_, Some(cut)) if is_named => (Cell::Named, cut),
            (Some(slot), Some(cut)) if slot.holds_value => (Cell::OwnSlot, cut),
            (_, Some(cut)) => (Cell::Chosen, cut),
        };
        let mut decision = asker.decision(local, cell, is_optional[local], cut);
        decision.policy =
            asker.policy_of_cell(&decision, is_ever_used[local] || is_optional[local]);
        asker.ask_traits(&mut decision);
        asker.decisions.locals.push(decision);
    }
    if is_named {
        asker.policies_of_fields();
    }
    for slot in &slots.all {
        for &call in &analysis.keeping[slot.local].last_calls {
            let moves = asker.takes(call, Taking::Moves);
            let moves = asker.decisions.answers.push(moves);
            asker.decisions.last_calls.insert(call, moves);
        }
    }
    asker.reaches();
    asker.requirements();
    asker.refuse_late_moves();
    asker.loans(is_named);
    if !analysis.needs_whole_check {
        // A loop that has its iterator shows a conflict itself, and one error is enough.
        let loops = tables.routes.values().iter().filter_map(Route::reborrow);
        let cursors = loops.filter_map(|it| Some(asker.goes_first_way(it.cursor.as_ref()?.route)));
        asker.decisions.is_whole_checked = Question::Any(cursors.collect());
    }
    asker.decisions
}

impl<'a> Asker<'a, '_> {
    fn decision(
        &mut self,
        local: LocalId,
        mut cell: Cell,
        is_optional: bool,
        cut: CutId,
    ) -> Decision<'a> {
        let (analysis, tables) = (self.analysis, self.tables);
        let (conditions, is_temporary) = (
            &analysis.keeping[local].conditions,
            tables.locals[local].is_temporary(),
        );
        let is_there = is_optional.then(|| self.is_there(local));
        let is_routed = is_optional && analysis.routes.of(local, tables).is_some();
        let mut keeps = self.keeps(local, conditions);
        if is_temporary {
            keeps = self
                .matters(local)
                .or(self.is_lent(local))
                .and(keeps)
                .or(self.may_be_in_save(local));
        }
        if let Some(&moves) = self.decisions.early_moves.get(&local).filter(|_| is_routed) {
            // No save can do without it.
            keeps = Question::Answered(moves);
        }
        let is_in_every_save =
            older::operand(local, tables).is_some() && !older::may_lack(&tables.locals[local]);
        if let Some(is_there) = is_there.filter(|_| !is_routed || is_in_every_save) {
            // It is shown and saved if this says so, whichever form it has.
            keeps = Question::Answered(is_there).or(keeps);
        }
        let keeps = self.decisions.answers.push(keeps);
        match (is_there, &cell) {
            (Some(is_there), _) if is_routed => cell = Cell::ChosenBy(is_there),
            (Some(_), Cell::Chosen) => cell = Cell::ChosenBy(self.has_room(local, keeps)),
            (_, Cell::None) if tables.locals[local].is_generated() => self.refuse(
                Question::Answered(keeps),
                tables.locals[local].ident.span(),
                "untyped",
                cut,
            ),
            _ => {}
        }
        self.refuse_rests(local, cut);
        // A temporary is taken whether or not there is room, so that it is gone before its lender moves.
        let has_forks = (conditions.len() > 1 || is_temporary || (is_optional && !is_routed))
            && !matches!(cell, Cell::None);
        let forks = conditions.chunks(1).filter(|_| has_forks);
        Decision {
            stores: forks
                .map(|condition| self.keeps(local, condition))
                .collect(),
            local,
            cell,
            keeps,
            is_there,
            policy: None,
            traits: Vec::new(),
            is_left_out: None,
            cut,
        }
    }

    /// Refuses the body in the runtime's words, if the answer is yes.
    fn refuse(&mut self, question: Question<'a>, at: Span, refusal: &'static str, cut: CutId) {
        self.report(question, at, Message::Known(refusal, None), cut);
    }

    fn report(&mut self, question: Question<'a>, at: Span, message: Message<'a>, cut: CutId) {
        self.decisions.reports.push(Report {
            question,
            at,
            message,
            cut,
        });
    }

    fn last_cut(&self, local: LocalId) -> CutId {
        self.context
            .states()
            .rfind(|&cut| self.analysis.graph.is_in_scope(local, cut))
            .unwrap_or(crate::lower::START)
    }

    /// The question, unless one of the `earlier` ones is an error already. Later errors often follow from the first.
    fn is_first(&mut self, question: Question<'a>, earlier: &mut Question<'a>) -> Question<'a> {
        let own = self.decisions.answers.push(question);
        let before = (self.decisions.answers).push(std::mem::replace(earlier, Question::NO));
        *earlier = Question::Answered(before).or(Question::Answered(own));
        Question::Answered(own).and(Question::Answered(before).negated())
    }

    /// Whether anything may be able to tell when the local drops. A raw pointer can, if memory is freed.
    fn matters(&mut self, local: LocalId) -> Question<'a> {
        let may_drop = self.has_destructor(local);
        match self.analysis.graph.has_raw_pointers {
            true => may_drop,
            false => Subject::local(local)
                .ask("is_harmless")
                .negated()
                .and(may_drop),
        }
    }

    fn is_there(&mut self, local: LocalId) -> AnswerId {
        let analysis = self.analysis;
        let question = match analysis.routes.of(local, self.tables) {
            Some(route) => self.goes_first_way(route).negated(),
            None => {
                let routes = analysis.routes.needs[local].routes.iter();
                let is_needed =
                    Question::Any(routes.map(|&route| self.needs_roots(route)).collect())
                        .or(self.is_lent(local));
                match self.context.may_drop(local) {
                    true => {
                        is_needed.or(self.keeps(local, analysis.keeping[local].unrouted.as_slice()))
                    }
                    false => is_needed,
                }
            }
        };
        self.decisions.answers.push(question)
    }

    fn needs_roots(&mut self, route: RouteId) -> Question<'a> {
        let tables = self.tables;
        match &tables.routes[route] {
            Route::Operand(operand)
                if self.derives.deserialize.is_some()
                    && older::may_lack(&tables.locals[operand.early]) =>
            {
                operand.call.map_or(Question::Yes, |call| {
                    self.takes(call, Taking::Moves).negated()
                })
            }
            _ => self.goes_first_way(route),
        }
    }

    fn goes_first_way(&self, route: RouteId) -> Question<'a> {
        self.decisions.routes[route].map_or(Question::NO, Question::Answered)
    }

    /// Whether the finished local is kept under any of these conditions.
    fn keeps(&mut self, local: LocalId, conditions: &[Condition]) -> Question<'a> {
        if conditions.is_empty() {
            return Question::NO;
        }
        let answers: Vec<_> = conditions.iter().map_while(|it| self.holds(it)).collect();
        let mut may_drop = self.has_destructor(local);
        if let Some(route) = self.analysis.routes.of(local, self.tables) {
            // On the first way it has no value of its own to keep.
            may_drop = may_drop.and(self.goes_first_way(route).negated());
        }
        may_drop = self.is_lent(local).or(may_drop);
        match answers.len() == conditions.len() {
            true => Question::Any(answers).and(may_drop),
            false => may_drop,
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
        let (facts, subject) = (&self.analysis.graph.locals[local], Subject::local(local));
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
        let (graph, subject) = (&self.analysis.graph, Subject::local(local));
        let (facts, declared) = (&graph.locals[local], &self.tables.locals[local]);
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
        let graph = &self.analysis.graph;
        let declarations = graph.declarations_from(top.filter(|_| graph.has_imports));
        let imports = declarations.filter_map(|declaration| match declaration.what {
            Declared::Import(import) => Some((declaration.scope, import)),
            _ => None,
        });
        let imports: Vec<_> = imports.collect();
        let blocks = imports.chunk_by(|first, second| first.0 == second.0);
        Question::Within(
            blocks
                .map(|block| block.iter().map(|(_, import)| *import).collect())
                .collect(),
            Box::new(question),
        )
    }
}
