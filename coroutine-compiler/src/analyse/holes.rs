//! Finds the fields that may be moved out of a local before a cut, and where to fill each hole.
//!
//! A local with a hole cannot be moved. With an empty value in the hole it can, so its other fields are
//! saved, and drop when and in the order that Rust drops them.

use super::{Access, Dataflow, Entries, Graph, MoveKind, Node, Projection};
use crate::collections::Set;
use crate::ids::{CutId, EdgeId, IdVec, LocalId, MoveId, NodeId};
use crate::prelude::*;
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

pub(super) struct Finder<'a> {
    graph: &'a Graph<'a>,
    entries: &'a Entries,
    predecessors: IdVec<NodeId, u32>,
}

impl<'a> Finder<'a> {
    pub fn new(graph: &'a Graph<'a>, entries: &'a Entries) -> Self {
        let mut predecessors = graph.nodes.table(0);
        graph
            .successors
            .values()
            .iter()
            .flatten()
            .for_each(|&next| predecessors[next] += 1);
        Self {
            graph,
            entries,
            predecessors,
        }
    }

    pub fn holes(&self, flow: &Dataflow<'_>, local: LocalId, cuts: &[CutId]) -> Vec<Hole> {
        let hole = |(node, moved): (NodeId, MoveId)| {
            let found = &self.graph.moves[moved];
            let path = &found.place.path;
            let open_at = || {
                let reached = self.cuts_reached(flow, node, local, path, true);
                let (reached, cuts) = (Set::<_>::from_iter(reached), cuts.iter().copied());
                cuts.filter(|&cut| reached.contains(&self.graph.cuts[cut].node))
                    .collect()
            };
            let is_matched = matches!(found.kind, MoveKind::Pattern { .. });
            let is_whole_field = match &found.kind {
                MoveKind::Pattern { pat, .. } => {
                    syntax::bindings(pat, true)
                        .iter()
                        .all(|name| name.by_ref.is_none())
                        && !syntax::ignores_a_part(pat)
                }
                other => matches!(other, MoveKind::Value | MoveKind::Call(..)),
            };
            if found.is_separate() {
                // It is filled as its parts are taken. A later use of another part is not enough.
                let is_finished = !self.is_named_again(flow, node, local, path);
                return is_finished.then(|| Hole {
                    moved,
                    is_needed: flow.is_used_after_a_cut(node).0,
                    blocks: None,
                    edges: Vec::new(),
                    open_at: open_at(),
                });
            }
            if !is_whole_field
                || path.contains(&Projection::Deref)
                || self.is_named_again(flow, node, local, path)
            {
                return None;
            }
            let reached = self.cuts_reached(flow, node, local, path, false);
            if reached.is_empty() {
                return None;
            }
            let (is_needed, is_sure) = flow.is_used_after_a_cut(node);
            let blocks = |&&cut: &&CutId| {
                let at = self.graph.cuts[cut].node;
                is_sure
                    && !is_matched
                    && reached.contains(&at)
                    && flow.is_live(at)
                    && self.entries[at].is_some_and(|entry| entry.is_state())
            };
            let edges = self.edges(flow, node, local, path);
            Some(Hole {
                moved,
                is_needed,
                blocks: cuts.iter().find(blocks).copied(),
                edges,
                open_at: open_at(),
            })
        };
        flow.moves_of_fields().filter_map(hole).collect()
    }

    /// Whether the node gives the field a new value.
    fn refills(&self, node: NodeId, local: LocalId, path: &[Projection]) -> bool {
        match &self.graph.nodes[node] {
            Node::Declare(id) | Node::Assign(id, _) => *id == local,
            Node::Use(id, usage) => {
                *id == local
                    && matches!(&usage.access, Access::Refill(filled) if path.starts_with(filled))
            }
            _ => false,
        }
    }

    /// The first suspension point on each path on which the hole is still open, and the cuts before it.
    /// If it `goes_on`, the later ones too.
    fn cuts_reached(
        &self,
        flow: &Dataflow<'_>,
        from: NodeId,
        local: LocalId,
        path: &[Projection],
        goes_on: bool,
    ) -> Vec<NodeId> {
        let (mut pending, mut seen, mut cuts) = (vec![from], Set::default(), Vec::new());
        while let Some(node) = pending.pop() {
            for &next in &self.graph.successors[node] {
                if flow.contains(next) && !self.refills(next, local, path) && seen.insert(next) {
                    let entry = self.entries[next];
                    cuts.extend(entry.map(|_| next));
                    pending.extend(
                        entry
                            .is_none_or(|entry| goes_on || !entry.is_state())
                            .then_some(next),
                    );
                }
            }
        }
        cuts
    }

    /// Such a field is `Copy`, or else rustc must refuse the later use.
    fn is_named_again(
        &self,
        flow: &Dataflow<'_>,
        from: NodeId,
        local: LocalId,
        path: &[Projection],
    ) -> bool {
        let (mut pending, mut seen) = (self.graph.successors[from].clone(), Set::default());
        while let Some(node) = pending.pop() {
            if !flow.contains(node)
                || !flow.is_live(node)
                || self.refills(node, local, path)
                || !seen.insert(node)
            {
                continue;
            }
            if matches!(&self.graph.nodes[node], Node::Use(id, usage) if *id == local && usage.access != Access::Late && overlaps(&usage.path, path))
            {
                return true;
            }
            pending.extend(&self.graph.successors[node]);
        }
        false
    }

    /// The last edge of each path from the move, before it meets another or leaves the piece.
    fn edges(
        &self,
        flow: &Dataflow<'_>,
        from: NodeId,
        local: LocalId,
        path: &[Projection],
    ) -> Vec<EdgeId> {
        let (mut pending, mut edges) = (vec![from], Vec::new());
        while let Some(node) = pending.pop() {
            for &next in &self.graph.successors[node] {
                if self.predecessors[next] == 1 && self.entries[next].is_none() {
                    pending.extend(
                        (flow.contains(next) && !self.refills(next, local, path)).then_some(next),
                    );
                } else if let Node::Edge(edge) = self.graph.nodes[node] {
                    edges.extend(flow.is_wanted_after(node).then_some(edge));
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
