//! Chooses the join points and loop heads whose code is written again in each piece that gets there.
//!
//! A jump from one arm to another costs a trip round the dispatch loop, which optimisers do not see
//! through, and a reader has to follow it. Short code is better repeated.

use super::{Context, Summary};
use crate::analyse::{Analysis, Hint};
use crate::ids::{CutId, IdVec, LocalId};
use crate::lower::{Lowered, START};
use crate::prelude::*;
use crate::split::{Entry, Piece};
use crate::tree::PARAMETERS;

/// The most expressions that are copied from one piece.
const MAX_SIZE: usize = 48;
/// A head is copied only if the pieces inside its loop are this few.
const MAX_PIECES_IN_LOOP: usize = 12;
/// Copies of join points pile up along a chain, so a function with more gets none.
const MAX_JOINS: usize = 4;

/// For each cut, whether a piece still begins there. `None` if all stay.
pub fn choose<'a>(
    lowered: &'a Lowered,
    analysis: &Analysis<'a>,
    pieces: &[Piece<'a>],
    is_flagged: &IdVec<LocalId, bool>,
) -> Option<IdVec<CutId, bool>> {
    let joins = pieces
        .iter()
        .filter(|piece| piece.entry == Entry::Join)
        .count();
    let has_head = pieces
        .iter()
        .any(|piece| matches!(piece.entry, Entry::Head(_)));
    if !has_head && !(1..=MAX_JOINS).contains(&joins) {
        return None;
    }
    let context = Context::new(lowered, analysis, pieces, is_flagged);
    let mut kept = lowered.cuts.table(false);
    // For each cut, the first piece that would get its code.
    let mut earliest: IdVec<CutId, Option<CutId>> = lowered.cuts.table(None);
    // The latest piece that has any code so far. What comes after may rely on the types that it infers.
    let mut latest = START;
    for (piece, summary) in context.each() {
        let host = earliest[piece.cut].unwrap_or(START);
        let can_move_up = || latest <= host || context.needs_no_inference(summary);
        // Starting a child is a jump itself, so a copy of that would gain little.
        let is_copied = !summary.is_unique
            && !summary.starts_child
            && summary.size <= MAX_SIZE
            && match piece.entry {
                Entry::Start | Entry::Resume(_) => false,
                Entry::Head(target) => {
                    let inside = context
                        .summaries
                        .iter()
                        .filter(|other| other.loops.contains(&target));
                    inside.count() <= MAX_PIECES_IN_LOOP && can_move_up()
                }
                // Only a field makes the paths agree on the type of what a `let` binds.
                Entry::Join => {
                    joins <= MAX_JOINS && !lowered.cuts[piece.cut].follows_let && can_move_up()
                }
            };
        kept[piece.cut] = !is_copied;
        let host = if is_copied { host } else { piece.cut };
        let has_value =
            matches!(piece.entry, Entry::Resume(point) if lowered.tables.points[point].has_value());
        if piece.has_code || has_value {
            latest = latest.max(host);
        }
        for &exit in &summary.exits {
            earliest[exit] = Some(earliest[exit].map_or(host, |known| known.min(host)));
        }
    }
    pieces.iter().any(|piece| !kept[piece.cut]).then_some(kept)
}

impl Context<'_, '_> {
    /// Whether all that a piece needs to know of the types of its locals is known from the start.
    fn needs_no_inference(&self, summary: &Summary) -> bool {
        let graph = &self.analysis.graph;
        let is_known = |&local: &LocalId| {
            let facts = &graph.locals[local];
            facts.scope == PARAMETERS || (facts.hint == Hint::Scalar && !summary.looks_into_types)
        };
        summary.incoming.keys().all(is_known)
    }
}
