//! Stage 6: decides on the machine. Its states and their fields, where each local is stored, what each
//! arm of the transition does, and what is asked of the type checker.
//!
//! A local that later code uses is saved as it is. One that is still in scope but is not used again is *finished*,
//! and is saved only if its type may have a destructor. The macro cannot see types, so such a local gets a *cell*:
//! a place that rustc either gives room or leaves empty.
//!
//! Diagrams and `layout()` read this, and nothing is left for the printer to decide.

mod arms;
mod code;
#[cfg(feature = "labels")]
mod conditions;
mod copies;
mod decisions;
pub mod keys;
mod names;
pub mod older;
pub mod places;
mod prologue;
mod questions;
mod slots;
mod states;
mod summary;
#[cfg(test)]
mod tests;
mod transitions;
mod variables;

pub use self::code::*;
#[cfg(feature = "labels")]
pub use self::conditions::Conditions;
#[cfg(feature = "chart")]
pub use self::conditions::{Chart, Way};
pub use self::decisions::{Cell, Decision, Decisions, Message, Reach, Report, SavePolicy};
pub use self::names::{NameList, NameLists};
pub use self::questions::{Probe, Question, Subject, Taking};
pub use self::slots::{Group, Slot, Slots};
pub use self::states::{Content, Field, GAP, Variant};
use self::summary::Summary;
pub use self::variables::Variables;
use crate::analyse::{Analysis, Form, too_long};
use crate::ids::{CutId, EdgeId, IdVec, LocalId};
use crate::lower::Lowered;
use crate::parse::Header;
use crate::prelude::*;
use crate::split::{self, Piece};

/// The limit on how many times, in all, the transition moves a local into or out of the machine.
const MAX_MOVES: usize = 60_000;

/// The output of this stage.
pub struct Machine<'a> {
    /// One for each piece, in source order.
    pub variants: Vec<Variant>,
    /// The position in `variants` of the piece that begins at a cut.
    pub positions: IdVec<CutId, usize>,
    /// One for each variant.
    pub arms: Vec<Arm<'a>>,
    pub slots: Slots,
    pub variables: IdVec<LocalId, Variables>,
    pub decisions: Decisions<'a>,
    /// The locals whose drop flags some state needs.
    pub is_flagged: IdVec<LocalId, bool>,
    pub names: NameLists,
}

impl Machine<'_> {
    pub fn states(&self) -> impl Iterator<Item = &Variant> + Clone {
        self.variants
            .iter()
            .filter(|variant| variant.entry.is_state())
    }

    /// The states that run a child.
    pub fn parents(&self) -> impl Iterator<Item = &Variant> {
        self.states().filter(|state| state.child().is_some())
    }

    /// The variants that are no states, but carry locals from one piece to the next within a step.
    pub fn blocks(&self) -> impl Iterator<Item = &Variant> + Clone {
        self.variants
            .iter()
            .filter(|variant| !variant.entry.is_state())
    }

    /// Whether one step can run several arms.
    pub fn dispatches(&self) -> bool {
        self.variants.iter().any(Variant::is_jumped_to)
    }
}

/// Whether anything moves into a drop flag, or is refilled, on the edge.
pub fn has_stores(
    analysis: &Analysis<'_>,
    is_flagged: &IdVec<LocalId, bool>,
    edge: EdgeId,
) -> bool {
    analysis.stores[edge]
        .iter()
        .any(|it| it.is_made(is_flagged))
}

/// What every part of this stage reads.
struct Context<'a, 'b> {
    lowered: &'a Lowered,
    analysis: &'b Analysis<'a>,
    pieces: &'b [Piece<'a>],
    /// One for each piece.
    summaries: Vec<Summary>,
    is_flagged: &'b IdVec<LocalId, bool>,
}

impl<'a, 'b> Context<'a, 'b> {
    fn new(
        lowered: &'a Lowered,
        analysis: &'b Analysis<'a>,
        pieces: &'b [Piece<'a>],
        is_flagged: &'b IdVec<LocalId, bool>,
    ) -> Self {
        let summary = |piece| Summary::of(piece, lowered, analysis, is_flagged);
        let summaries = pieces.iter().map(summary).collect();
        Self {
            lowered,
            analysis,
            pieces,
            summaries,
            is_flagged,
        }
    }

    fn each(&self) -> impl Iterator<Item = (&'b Piece<'a>, &Summary)> + Clone {
        self.pieces.iter().zip(&self.summaries)
    }

    /// Where each state begins.
    fn states(&self) -> impl DoubleEndedIterator<Item = CutId> {
        let states = self.pieces.iter().filter(|piece| piece.entry.is_state());
        states.map(|piece| piece.cut)
    }

    fn may_drop(&self, local: LocalId) -> bool {
        !self.analysis.graph.locals[local].hint.has_no_destructor()
    }
}

pub fn plan<'a>(
    header: &Header<'_>,
    lowered: &'a Lowered,
    analysis: &Analysis<'a>,
    mut pieces: Vec<Piece<'a>>,
) -> syn::Result<Machine<'a>> {
    let mut is_flagged = lowered.tables.locals.table(false);
    if let Some(kept) = copies::choose(lowered, analysis, &pieces, &is_flagged) {
        pieces = split::split_at(lowered, &kept);
    }
    let mut positions = lowered.cuts.table(0);
    for (position, piece) in pieces.iter().enumerate() {
        positions[piece.cut] = position;
        for saved in &analysis.saved[piece.cut] {
            is_flagged[saved.local] |= saved.form == Form::Flag;
        }
    }
    let context = Context::new(lowered, analysis, &pieces, &is_flagged);
    // A named enum is matched by its users, so all its locals are fields.
    let is_named = header.options.name.is_some();
    let mut names = lowered.tables.names.clone();
    let mut slots = Slots::choose(&context, is_named, &mut names);
    let mut variants = states::variants(&context, &slots);
    if is_named {
        states::require_types(&context, &variants)?;
    }
    transitions::fill(&context, &positions, &mut variants);

    let (mut prologues, mut moves) = (Vec::new(), 0);
    for ((piece, summary), variant) in context.each().zip(&variants) {
        let prologue = prologue::Prologue::new(&context, piece, summary, variant);
        let fields = |cut: &CutId| variants[positions[*cut]].inline().count();
        moves += prologue.moves() + summary.exits.iter().map(fields).sum::<usize>();
        if moves > MAX_MOVES {
            return Err(too_long(lowered.cuts[piece.cut].span));
        }
        prologues.push(prologue);
    }
    slots.group(&context, &prologues, &mut names);
    let decisions = decisions::decide(&context, &slots, &header.options);
    let is_tied = variables::tied(&context, &prologues, &decisions);
    let arms = arms::build(&arms::Inputs {
        context: &context,
        variants: &variants,
        positions: &positions,
        slots: &slots,
        prologues: &prologues,
        is_tied: &is_tied,
        returns_unit: header.returns_unit(),
    });

    let variables = variables::name(&context, &decisions, &is_tied, &mut names);
    let names = NameLists::new(&variants);
    Ok(Machine {
        variants,
        positions,
        arms,
        slots,
        variables,
        decisions,
        is_flagged,
        names,
    })
}
