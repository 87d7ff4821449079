//! Plans the arm that runs each piece: its code, with the locals brought back each in its own scope and
//! in the order of declaration, so that they drop in Rust's order however the piece ends.

mod code;
mod exits;
mod locals;

use super::prologue::Prologue;
use super::{Arm, Block, Code, Context, Label, Line, Slots, Summary, Variant};
use crate::analyse::Analysis;
use crate::collections::{Map, Set};
use crate::ids::{CutId, GroupId, IdVec, LocalId, ScopeId, TargetId};
use crate::prelude::*;
use crate::split::{self, Entry, Piece};
use crate::tree::{PARAMETERS, Tables};

pub(super) struct Inputs<'a, 'b> {
    pub context: &'b Context<'a, 'b>,
    pub variants: &'b [Variant],
    pub positions: &'b IdVec<CutId, usize>,
    pub slots: &'b Slots,
    pub prologues: &'b [Prologue<'a, 'b>],
    pub is_tied: &'b IdVec<LocalId, bool>,
    pub returns_unit: bool,
}

/// Where a local is at the current point of an arm.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    /// In its variable, if it has a value.
    Variable,
    /// In its cell, or for a flagged local perhaps in its variable.
    Cell,
    InPlace,
}

/// Something that drops at the end of the current scope or of one round it.
#[derive(Clone, Copy, PartialEq)]
enum Dropped {
    Variable,
    Guard(GroupId),
    /// Slots that drop last of all, which the runtime sees to.
    Unguarded(GroupId),
}

struct Builder<'a, 'b> {
    inputs: &'b Inputs<'a, 'b>,
    context: &'b Context<'a, 'b>,
    tables: &'a Tables,
    analysis: &'b Analysis<'a>,
    slots: &'b Slots,
    piece: &'b Piece<'a>,
    summary: &'b Summary,
    prologue: &'b Prologue<'a, 'b>,
    /// How much of the prologue has been written.
    written: usize,
    status: &'b mut IdVec<LocalId, Status>,
    stack: Vec<Dropped>,
    /// The scope of the function's block, if nothing can tell its end from the function's.
    outermost: Option<ScopeId>,
    /// The locals that come out of their slots after each loop.
    releases: Map<TargetId, Vec<LocalId>>,
    /// The locals that some exit takes from their variables, and whether any does so for later use.
    saved_at_exits: Map<LocalId, bool>,
    aliased: Set<LocalId>,
}

pub(super) fn build<'a>(inputs: &Inputs<'a, '_>) -> Vec<Arm<'a>> {
    let context = inputs.context;
    let graph = &context.analysis.graph;
    let repeats = |summary: &Summary, variant: &Variant| {
        variant.entry.is_state() && (variant.child().is_some() || !summary.loops.is_empty())
    };
    let any_repeats = context
        .summaries
        .iter()
        .zip(inputs.variants)
        .any(|(it, variant)| repeats(it, variant));
    let dispatches = inputs.variants.iter().any(Variant::is_jumped_to);
    let mut status = context.lowered.tables.locals.table(Status::Variable);
    let mut arms = Vec::new();
    for (((piece, summary), prologue), variant) in
        context.each().zip(inputs.prologues).zip(inputs.variants)
    {
        let outermost = match &piece.body {
            split::Code::Block(block) if !leaves_temporaries(&piece.body) => {
                Some(block.scope.scope)
            }
            _ => None,
        };
        let mut builder = Builder {
            inputs,
            context,
            tables: &context.lowered.tables,
            analysis: context.analysis,
            slots: inputs.slots,
            piece,
            summary,
            prologue,
            written: 0,
            status: &mut status,
            stack: Vec::new(),
            outermost,
            releases: Map::default(),
            saved_at_exits: Map::default(),
            aliased: Set::default(),
        };
        builder.look_at_exits();
        let mut body = builder.body();
        if dispatches && summary.has_opaque_macro {
            let sealed = Code::Labelled(Label::NoHiddenJumps, Box::new(body));
            body = Block::new(Vec::new(), Some(sealed));
        }
        arms.push(Arm {
            body,
            bound: Vec::new(),
            named: summary.mentions().map(|(local, _)| *local).collect(),
            refilled: (summary.mentions().filter(|(_, it)| it.is_refilled))
                .map(|(local, _)| *local)
                .collect(),
            aliased: builder.aliased,

            is_dead: !graph.is_reachable[graph.cuts[piece.cut].node],
            is_cold: any_repeats
                && piece.entry.is_state()
                && !repeats(summary, variant)
                && !summary.has_plain_loop,
        });
    }
    arms
}

/// Whether temporaries of the code may outlive the block whose tail it is, as before edition 2024.
fn leaves_temporaries(code: &split::Code<'_>) -> bool {
    use split::Code::{Block, If, Labelled, Match, Plain, RestOfBranch, RestOfLabelled};
    match code {
        Plain(expr) => expr.leaves_temporaries(),
        Block(block) => block.tail.as_ref().is_some_and(leaves_temporaries),
        If(node, _) => node.links.iter().any(|link| link.pattern.is_some()),
        Match(..) => true,
        Labelled(_, inner) | RestOfLabelled(_, inner) => leaves_temporaries(inner),
        RestOfBranch {
            ends_temporaries,
            rest,
            ..
        } => !ends_temporaries && leaves_temporaries(rest),
        _ => false,
    }
}

impl<'a> Builder<'a, '_> {
    fn body(&mut self) -> Block<'a> {
        let mut lines = self.rebind(PARAMETERS);
        let (body, tables) = (&self.piece.body, self.tables);
        // A tail that is never reached still gets its type from the function's.
        let has_tail = matches!(body, split::Code::Block(block) if block.tail.is_some());
        let (finishes, code) = (!body.diverges(tables), self.code(body));
        if self.inputs.returns_unit || !(finishes || has_tail) {
            lines.push(Line::Code {
                code,
                is_unit: self.inputs.returns_unit,
            });
            lines.extend(finishes.then(|| Code::Finish(None).statement()));
        } else {
            lines.push(Code::Finish(Some(Box::new(code))).statement());
        }
        Block::new(lines, None)
    }

    fn is_start(&self) -> bool {
        self.piece.entry == Entry::Start
    }
}
