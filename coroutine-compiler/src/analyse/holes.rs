//! Finds the fields that may be moved out of a local before a cut, and where to fill each hole.
//!
//! A local with a hole cannot be moved. With an empty value in the hole it can, so its other fields are
//! saved, and drop when and in the order that Rust drops them.

use super::{Access, Dataflow, Graph, MoveKind, Node, Projection, Usage};
use crate::collections::Set;
use crate::ids::{CutId, EdgeId, IdVec, MoveId, NodeId};
use crate::prelude::*;
use crate::split::Entry;
use crate::syntax;

/// A field that is not named again after a use that may move it.
#[derive(Clone)]
pub struct Hole {
    pub moved: MoveId,
    /// Whether other fields are used after a cut. If not, the local is kept only for its destructor.
    pub is_needed: bool,
    /// A suspension point that surely follows, and needs the local.
    pub blocks: Option<CutId>,
    pub edges: Vec<EdgeId>,
    /// The cuts at which it may be empty.
    pub open_at: Vec<CutId>,
}

pub(super) fn count_predecessors(graph: &Graph<'_>) -> IdVec<NodeId, u32> {
    let mut counts = graph.nodes.table(0);
    for &next in graph.successors.values().iter().flatten() {
        counts[next] += 1;
    }
    counts
}

/// The holes of one local. `cuts` are those in its scope.
pub(super) fn find(
    flow: &Dataflow<'_>,
    predecessors: &IdVec<NodeId, u32>,
    cuts: &[CutId],
) -> Vec<Hole> {
    let hole = |(node, moved): (NodeId, MoveId)| {
        let (graph, path) = (flow.graph, &flow.graph.moves[moved].place.path);
        FieldMove {
            graph,
            flow,
            node,
            path,
        }
        .hole(moved, predecessors, cuts)
    };
    flow.moves_of_fields().filter_map(hole).collect()
}

/// A use that may move a field out of the local.
struct FieldMove<'a> {
    graph: &'a Graph<'a>,
    flow: &'a Dataflow<'a>,
    node: NodeId,
    path: &'a [Projection],
}

impl FieldMove<'_> {
    fn hole(
        &self,
        moved: MoveId,
        predecessors: &IdVec<NodeId, u32>,
        cuts: &[CutId],
    ) -> Option<Hole> {
        let found = &self.graph.moves[moved];
        let node_of = |cut: CutId| self.graph.cuts[cut].node;
        let is_whole_field = match &found.kind {
            MoveKind::Pattern { pat, .. } => !syntax::has_ref(pat) && !syntax::ignores_a_part(pat),
            other => matches!(other, MoveKind::Value | MoveKind::Call(..)),
        };
        let can_refill = is_whole_field && !self.path.contains(&Projection::Deref);
        if !(found.is_separate() || can_refill) || self.is_named_again() {
            return None;
        }
        let (is_needed, is_sure) = self.flow.is_used_after_a_cut(self.node);
        let (mut blocks, mut edges) = (None, Vec::new());
        // A separate one is filled as its parts are taken.
        if !found.is_separate() {
            let reached = self.cuts_reached(false);
            if reached.values().is_empty() {
                return None;
            }
            let needs_it = |at: NodeId| {
                reached.contains(&at)
                    && self.flow.is_live(at)
                    && self.flow.entries[at].is_some_and(Entry::is_state)
            };
            if is_sure && !matches!(found.kind, MoveKind::Pattern { .. }) {
                blocks = cuts.iter().copied().find(|&cut| needs_it(node_of(cut)));
            }
            edges = self.edges(predecessors);
        }
        let reached = self.cuts_reached(true);
        let is_open = |&cut: &CutId| reached.contains(&node_of(cut));
        Some(Hole {
            moved,
            is_needed,
            blocks,
            edges,
            open_at: cuts.iter().copied().filter(is_open).collect(),
        })
    }

    /// Whether a hole stays open through the node: it is in the local's scope, and gives the field no new value.
    fn stays_open(&self, node: NodeId) -> bool {
        let refills = match &self.graph.nodes[node] {
            Node::Declare(id) | Node::Assign(id, _) => *id == self.flow.local,
            _ => self.flow.usage(node).is_some_and(
                |usage| matches!(&usage.access, Access::Refill(filled) if self.path.starts_with(filled)),
            ),
        };
        self.flow.contains(node) && !refills
    }

    /// The first suspension point on each path on which the hole is still open, and the cuts before it.
    /// If it `goes_on`, the later ones too.
    fn cuts_reached(&self, goes_on: bool) -> Set<NodeId> {
        let (mut pending, mut seen, mut cuts) = (vec![self.node], Set::default(), Set::default());
        while let Some(node) = pending.pop() {
            for &next in &self.graph.successors[node] {
                if self.stays_open(next) && seen.insert(next) {
                    let entry = self.flow.entries[next];
                    cuts.extend(entry.map(|_| next));
                    if goes_on || !entry.is_some_and(Entry::is_state) {
                        pending.push(next);
                    }
                }
            }
        }
        cuts
    }

    /// Such a field is `Copy`, or else rustc must refuse the later use.
    fn is_named_again(&self) -> bool {
        let names_it =
            |usage: &Usage| usage.access != Access::Late && overlaps(&usage.path, self.path);
        let (mut pending, mut seen) = (self.graph.successors[self.node].clone(), Set::default());
        while let Some(node) = pending.pop() {
            if self.stays_open(node) && self.flow.is_live(node) && seen.insert(node) {
                if self.flow.usage(node).is_some_and(names_it) {
                    return true;
                }
                pending.extend(&self.graph.successors[node]);
            }
        }
        false
    }

    /// The last edge of each path from the move, before it meets another or leaves the piece.
    fn edges(&self, predecessors: &IdVec<NodeId, u32>) -> Vec<EdgeId> {
        let (mut pending, mut edges) = (vec![self.node], Vec::new());
        while let Some(node) = pending.pop() {
            for &next in &self.graph.successors[node] {
                if predecessors[next] == 1 && self.flow.entries[next].is_none() {
                    pending.extend(self.stays_open(next).then_some(next));
                } else if let Node::Edge(edge) = self.graph.nodes[node] {
                    edges.extend(self.flow.is_wanted_after(node).then_some(edge));
                }
            }
        }
        edges
    }
}

/// A box is dereferenced whether or not that is written.
fn overlaps(first: &[Projection], second: &[Projection]) -> bool {
    let is_field = |step: &&Projection| **step != Projection::Deref;
    let mut pairs = first
        .iter()
        .filter(is_field)
        .zip(second.iter().filter(is_field));
    pairs.all(|(first, second)| first == second)
}
