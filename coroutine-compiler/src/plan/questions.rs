//! What is asked of the type checker: for each finished local, whether to keep it.
//!
//! The answers are types, which are inferred after the user's code.

use syn::{Ident, ItemUse, Pat};

use super::{Context, Slots};
use crate::analyse::{Condition, Form, Hint, MoveKind, Place};
use crate::ids::{LocalId, MoveId};

pub struct Decision<'a> {
    pub local: LocalId,
    pub cell: Cell,
    pub keeps: Question<'a>,
    /// If its stores have several conditions, one question for each.
    pub stores: Vec<Question<'a>>,
}

/// What holds the finished local.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// A cell that has room only if the local is kept.
    Chosen,
    /// The slot that held it while it was in use.
    OwnSlot,
    /// The field of a named enum.
    Named,
    /// Nothing, so it is an error if the local must be kept.
    None,
}

pub enum Question<'a> {
    Yes,
    /// No, on the claim that the type has no destructor.
    Inert,
    Not(Box<Self>),
    Both(Box<[Self; 2]>),
    Any(Vec<Self>),
    /// One of the runtime's questions, about the type of a place.
    Ask(&'static str, Place),
    /// Whether matching the place against the pattern moves into any of the bindings.
    Binds {
        place: Place,
        pat: Box<Pat>,
        bindings: Vec<Ident>,
        imports: Vec<&'a ItemUse>,
    },
}

impl Question<'_> {
    fn and(self, other: Self) -> Self {
        Self::Both(Box::new([self, other]))
    }

    /// Calls `visit` on each local whose type it depends on.
    pub fn each_local(&self, visit: &mut dyn FnMut(LocalId)) {
        match self {
            Self::Yes | Self::Inert => {}
            Self::Not(inner) => inner.each_local(visit),
            Self::Both(parts) => parts.iter().for_each(|part| part.each_local(visit)),
            Self::Any(parts) => parts.iter().for_each(|part| part.each_local(visit)),
            Self::Ask(_, place) | Self::Binds { place, .. } => visit(place.local),
        }
    }
}

pub(super) fn decisions<'a>(
    context: &Context<'a, '_>,
    slots: &Slots,
    is_named: bool,
) -> Vec<Decision<'a>> {
    let analysis = context.analysis;
    let mut has_cell = context.lowered.tables.locals.table(false);
    for saved in context
        .pieces
        .iter()
        .flat_map(|piece| &analysis.saved[piece.cut])
    {
        has_cell[saved.local] |= saved.form != Form::Value;
    }
    let decide = |local: LocalId| {
        let keeping = &analysis.keeping[local];
        let cell = match slots.of(local) {
            _ if keeping.must_be_skipped && !keeping.conditions.is_empty() => Cell::None,
            _ if !has_cell[local] => return None,
            _ if is_named => Cell::Named,
            Some(slot) if slot.holds_value => Cell::OwnSlot,
            _ => Cell::Chosen,
        };
        let when = |conditions: &[Condition]| {
            let answers: Option<Vec<_>> = conditions
                .iter()
                .map(|condition| context.holds(condition))
                .collect();
            let may_drop = context.has_destructor(local);
            match answers {
                Some(answers) => Question::Any(answers).and(may_drop),
                None => may_drop,
            }
        };
        let several = keeping
            .conditions
            .chunks(1)
            .filter(|_| keeping.conditions.len() > 1 && cell != Cell::None);
        Some(Decision {
            local,
            cell,
            keeps: when(&keeping.conditions),
            stores: several.map(when).collect(),
        })
    };
    analysis
        .graph
        .locals_in_order()
        .filter_map(decide)
        .collect()
}

impl<'a> Context<'a, '_> {
    /// `None` if it always does.
    fn holds(&self, condition: &Condition) -> Option<Question<'a>> {
        let is_intact = (!condition.unless.is_empty())
            .then(|| Question::Not(Box::new(self.any_moves(&condition.unless))));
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
    fn has_destructor(&self, local: LocalId) -> Question<'a> {
        let facts = &self.analysis.graph.locals[local];
        let ask = |question| {
            Question::Ask(
                question,
                Place {
                    local,
                    usage: None,
                    path: Vec::new(),
                },
            )
        };
        let owns = || self.any_moves(&facts.owns);
        match facts.hint {
            Hint::Closure => Question::Any(vec![owns(), Question::Inert]),
            Hint::HoldsClosure => Question::Yes,
            _ if facts.owns.is_empty() => ask("may_drop"),
            _ => Question::Any(vec![ask("is_moved").and(owns()), ask("may_drop")]),
        }
    }

    fn any_moves(&self, moves: &[MoveId]) -> Question<'a> {
        Question::Any(moves.iter().map(|&id| self.is_move(id)).collect())
    }

    fn is_move(&self, id: MoveId) -> Question<'a> {
        let graph = &self.analysis.graph;
        let (place, kind) = (&graph.moves[id].place, &graph.moves[id].kind);
        let (facts, is_whole) = (&graph.locals[place.local], place.path.is_empty());
        let ask = |question| Question::Ask(question, place.clone());
        match kind {
            MoveKind::Call => self.any_moves(&facts.consumes),
            MoveKind::Owned if is_whole => self.has_destructor(place.local),
            MoveKind::Owned => ask("may_drop"),
            MoveKind::Value if is_whole && facts.hint.has_closure() => {
                self.has_destructor(place.local)
            }
            MoveKind::Value => ask("is_moved"),
            MoveKind::Method(questions) => {
                Question::Any(questions.iter().copied().map(ask).collect())
            }
            MoveKind::Pattern {
                pat,
                bindings,
                imports,
            } => Question::Binds {
                place: place.clone(),
                pat: pat.clone(),
                bindings: bindings.clone(),
                imports: imports.clone(),
            },
        }
    }
}
