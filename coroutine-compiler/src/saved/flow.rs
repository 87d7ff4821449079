//! The dataflow of one local over its scope: backwards for liveness, then forwards for ownership.

use std::ops::Range;

use super::Condition;
use crate::resolve::{Access, Graph, Node, SuspectId, SuspectKind};
use crate::site::{LocalId, NodeId};

/// Some path uses the local before assigning to it.
const LIVE: u8 = 1;
/// Some such use is of the whole local, so nothing can have been moved out of it.
const WHOLE: u8 = 2;
/// Some path reaches a cut before assigning to it.
const WANTED: u8 = 4;
/// Some path assigns to it.
const ASSIGNED: u8 = 8;

pub struct Flow<'a> {
    graph: &'a Graph,
    local: LocalId,
    is_cut: &'a [bool],
    nodes: Range<NodeId>,
    /// What holds before each node.
    ahead: Vec<u8>,
}

/// What the variable holds at some point.
#[derive(Clone, PartialEq)]
enum Holds {
    /// No path gets here.
    Unreached,
    /// The value, unless one of these uses was a move. Sorted.
    Value(Vec<SuspectId>),
    /// Nothing that needs saving: the value is moved, not there yet, or in the flag.
    Nothing,
}

impl Holds {
    fn meet(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Unreached, only) | (only, Self::Unreached) => only.clone(),
            (Self::Value(ours), Self::Value(theirs)) => {
                let mut suspects = [&ours[..], theirs].concat();
                suspects.sort_unstable();
                suspects.dedup();
                Self::Value(suspects)
            }
            _ => Self::Nothing,
        }
    }
}

/// What the variable holds before each node.
pub struct Ownership {
    first: NodeId,
    before: Vec<Holds>,
}

impl Ownership {
    /// The uses that may have moved the local, or `None` if it has no value to save.
    pub fn owned(&self, node: NodeId) -> Option<&[SuspectId]> {
        match &self.before[node - self.first] {
            Holds::Value(suspects) => Some(suspects),
            _ => None,
        }
    }
}

impl<'a> Flow<'a> {
    pub fn new(graph: &'a Graph, local: LocalId, is_cut: &'a [bool]) -> Self {
        let nodes = graph.locals[local].nodes.clone();
        let mut flow = Self {
            graph,
            local,
            is_cut,
            ahead: vec![0; nodes.len()],
            nodes,
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for node in flow.nodes.clone().rev() {
                let after = flow.after(node);
                let before = match &graph.nodes[node] {
                    Node::Declare(id) if *id == local => 0,
                    Node::Assign(id, _) if *id == local => ASSIGNED,
                    Node::Use(id, usage) if *id == local => {
                        after | LIVE | if usage.whole { WHOLE } else { 0 }
                    }
                    _ if is_cut[node] => after | WANTED,
                    _ => after,
                };
                changed |=
                    std::mem::replace(&mut flow.ahead[node - flow.nodes.start], before) != before;
            }
        }
        flow
    }

    fn successors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.graph.successors[node]
            .iter()
            .copied()
            .filter(|next| self.nodes.contains(next))
    }

    fn before(&self, node: NodeId) -> u8 {
        self.ahead[node - self.nodes.start]
    }

    fn after(&self, node: NodeId) -> u8 {
        self.successors(node)
            .fold(0, |facts, next| facts | self.before(next))
    }

    pub fn is_live(&self, node: NodeId) -> bool {
        self.before(node) & LIVE != 0
    }

    pub fn is_live_after(&self, node: NodeId) -> bool {
        self.after(node) & LIVE != 0
    }

    pub fn is_assigned_later(&self, node: NodeId) -> bool {
        self.before(node) & ASSIGNED != 0
    }

    /// With `forced`, the local is in its flag at every cut after which it is not used.
    pub fn ownership(&self, forced: bool) -> Ownership {
        let first = self.nodes.start;
        let mut before = vec![Holds::Unreached; self.nodes.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for node in self.nodes.clone() {
                let after = self.transfer(node, &before[node - first]);
                for next in self.successors(node).filter(|_| after != Holds::Unreached) {
                    let is_stored = forced && self.is_cut[next] && !self.is_live(next);
                    let met = if is_stored {
                        Holds::Nothing
                    } else {
                        before[next - first].meet(&after)
                    };
                    // A change further on is seen in this same sweep.
                    changed |= next <= node && met != before[next - first];
                    before[next - first] = met;
                }
            }
        }
        Ownership { first, before }
    }

    /// A local that is used again has not been moved, whatever the use looked like: it was copied or
    /// reborrowed, or the path is one that never runs.
    fn transfer(&self, node: NodeId, before: &Holds) -> Holds {
        let intact = Holds::Value(Vec::new());
        match (&self.graph.nodes[node], before) {
            (Node::Declare(id), _) if *id == self.local => {
                if self.graph.locals[*id].initialised || self.is_live_after(node) {
                    intact
                } else {
                    Holds::Nothing
                }
            }
            (_, Holds::Unreached) => Holds::Unreached,
            (Node::Assign(id, _), _) if *id == self.local => intact,
            (Node::Use(id, usage), Holds::Value(suspects)) if *id == self.local => {
                match &usage.access {
                    Access::Move if !self.is_live_after(node) => Holds::Nothing,
                    Access::Suspect(suspect) if self.after(node) & WHOLE == 0 => {
                        before.meet(&Holds::Value(vec![*suspect]))
                    }
                    Access::Refill(path) => {
                        let stays = |id: &SuspectId| {
                            let suspect = &self.graph.suspects[*id];
                            !suspect.place.path.starts_with(path)
                                || matches!(suspect.kind, SuspectKind::Call)
                        };
                        Holds::Value(suspects.iter().copied().filter(stays).collect())
                    }
                    _ => before.clone(),
                }
            }
            _ => before.clone(),
        }
    }

    /// The edges on which the variable still has a value that the place it leads to does not expect.
    pub fn stores(&self, ownership: &Ownership) -> Vec<(NodeId, Condition)> {
        let edges = self
            .nodes
            .clone()
            .filter(|&node| matches!(self.graph.nodes[node], Node::Edge));
        let store = |edge: NodeId| {
            let next = self
                .successors(edge)
                .next()
                .filter(|&next| self.before(next) & (LIVE | WANTED) == WANTED)?;
            let (unless, expected) = (ownership.owned(edge)?, ownership.owned(next));
            let only_if = expected.map(|all| {
                all.iter()
                    .copied()
                    .filter(|id| !unless.contains(id))
                    .collect()
            });
            (expected != Some(unless)).then(|| {
                (
                    edge,
                    Condition {
                        unless: unless.to_vec(),
                        only_if,
                    },
                )
            })
        };
        edges.filter_map(store).collect()
    }

    /// Tells whether a path leads from one of `pending` to a node without assigning to the local.
    pub fn reached_from(&self, mut pending: Vec<NodeId>) -> impl Fn(NodeId) -> bool {
        let mut reached = vec![false; self.nodes.len()];
        while let Some(node) = pending.pop() {
            let is_reset = matches!(self.graph.nodes[node], Node::Assign(id, _) | Node::Declare(id) if id == self.local);
            if !is_reset && !std::mem::replace(&mut reached[node - self.nodes.start], true) {
                pending.extend(self.successors(node));
            }
        }
        let first = self.nodes.start;
        move |node| reached[node - first]
    }
}
