//! The dataflow of one local over its scope.
//!
//! A backward pass finds what lies ahead of each node: whether the local is live, and which cuts want it. A forward
//! pass then finds whether it is initialised, moved or maybe moved there.

use std::rc::Rc;

use super::{Access, Condition, Contents, Entries, Graph, Hint, MoveKind, Node, Usage};
use crate::collections::sort_distinct;
use crate::ids::{CallId, CutId, EdgeId, LocalId, MoveId, NodeId, UseId};
use crate::prelude::*;
use crate::split::Entry;

/// Some path uses the local before assigning to it.
const LIVE: u8 = 1;
/// Some such use is of the whole local, so nothing can have been moved out of it.
const WHOLE: u8 = 2;
/// Some path reaches a cut before assigning to it.
const WANTED: u8 = 4;
/// Some path assigns to it.
const ASSIGNED: u8 = 8;
/// Some path reaches a suspension point at which it is live.
const SAVED: u8 = 16;
/// Some such path has no call that might never return, so the value cannot have been moved.
const SURELY_SAVED: u8 = 32;
/// Some path reaches a cut at which a route needs it, before assigning to it.
const ROUTED: u8 = 64;
/// Some path reaches a cut of any kind at which it is live.
const CARRIED: u8 = 128;

pub struct Dataflow<'a> {
    pub graph: &'a Graph<'a>,
    pub local: LocalId,
    pub entries: &'a Entries,
    /// The cuts at which a route needs it. Sorted.
    routed: Vec<NodeId>,
    first: usize,
    /// The last node that is looked at. What holds there holds for the rest of the scope.
    last: usize,
    /// What holds before each node.
    ahead: Vec<u8>,
}

/// What the variable holds at some point.
#[derive(Clone, PartialEq)]
enum Holds {
    /// No path gets here.
    Unreached,
    /// The value, unless one of these uses was a move. Sorted.
    Value(Rc<[MoveId]>),
    /// Nothing that needs saving: the value is moved, not there yet, or in the flag.
    Nothing,
}

impl Holds {
    fn meet(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Unreached, only) | (only, Self::Unreached) => only.clone(),
            (Self::Value(ours), Self::Value(theirs)) if ours == theirs => self.clone(),
            (Self::Value(ours), Self::Value(theirs)) => {
                let mut moves = [&ours[..], theirs].concat();
                sort_distinct(&mut moves);
                Self::Value(moves.into())
            }
            _ => Self::Nothing,
        }
    }
}

/// What the variable holds before each node.
pub struct Ownership<'a> {
    flow: &'a Dataflow<'a>,
    before: Vec<Holds>,
}

impl Ownership<'_> {
    /// The uses that may have moved the local, or `None` if it has no value to save.
    pub fn owned(&self, node: NodeId) -> Option<&[MoveId]> {
        match &self.before[self.flow.position(node)] {
            Holds::Value(moves) if self.flow.is_covered(node) => Some(moves),
            _ => None,
        }
    }
}

impl<'a> Dataflow<'a> {
    /// `cuts` are those in the local's scope at which a piece begins, and a route needs it at `routed`.
    pub fn new(
        graph: &'a Graph<'a>,
        local: LocalId,
        entries: &'a Entries,
        cuts: &[CutId],
        routed: &[CutId],
    ) -> Self {
        let facts = &graph.locals[local];
        let mut routed: Vec<_> = routed.iter().map(|&cut| graph.cuts[cut].node).collect();
        sort_distinct(&mut routed);
        let last_mention = facts.last_mention.max(routed.last().copied());
        // Every path through the rest of a block passes a cut that stands directly in it. Stopping at
        // the first one after the last mention keeps a long body of short-lived locals linear.
        let mut nodes = cuts.iter().map(|&cut| &graph.cuts[cut]);
        let end = nodes.find(|cut| cut.scope == facts.scope && Some(cut.node) > last_mention);
        let (first, last) = (
            facts.nodes.start.0,
            end.map_or(facts.nodes.end.0 - 1, |cut| cut.node.0),
        );
        let ahead = vec![0; last + 1 - first];
        let mut flow = Self {
            graph,
            local,
            entries,
            routed,
            first,
            last,
            ahead,
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for node in flow.nodes().rev() {
                let before = flow.transfer_back(node, flow.after(node));
                changed |= std::mem::replace(&mut flow.ahead[node.0 - first], before) != before;
            }
        }
        flow
    }

    fn transfer_back(&self, node: NodeId, after: u8) -> u8 {
        match (&self.graph.nodes[node], self.entries[node]) {
            (Node::Declare(id), _) if *id == self.local => 0,
            (Node::Assign(id, _), _) if *id == self.local => ASSIGNED,
            (Node::Use(id, usage), _) if *id == self.local && usage.access != Access::Late => {
                after | LIVE | if usage.is_whole { WHOLE } else { 0 }
            }
            (Node::MayDiverge, _) => after & !SURELY_SAVED,
            (_, Some(entry)) => {
                let is_saved = matches!(entry, Entry::Resume(_)) && after & LIVE != 0;
                let is_routed = !self.routed.is_empty() && self.is_routed(node);
                after
                    | WANTED
                    | if after & LIVE != 0 { CARRIED } else { 0 }
                    | if is_saved { SAVED | SURELY_SAVED } else { 0 }
                    | if is_routed { ROUTED } else { 0 }
            }
            (_, None) => after,
        }
    }

    fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (self.first..self.last + 1).map(NodeId)
    }

    /// How the node uses the local, if it does.
    pub fn usage(&self, node: NodeId) -> Option<&'a Usage> {
        match &self.graph.nodes[node] {
            Node::Use(id, usage) if *id == self.local => Some(usage),
            _ => None,
        }
    }

    /// Each use of the local, in the order of evaluation.
    fn uses(&self) -> impl Iterator<Item = (NodeId, &'a Usage)> {
        self.nodes()
            .filter_map(|node| Some((node, self.usage(node)?)))
    }

    fn position(&self, node: NodeId) -> usize {
        if node.0 < self.last {
            node.0 - self.first
        } else {
            self.last - self.first
        }
    }

    /// Whether what holds at the node's position holds at the node.
    fn is_covered(&self, node: NodeId) -> bool {
        node.0 <= self.last || self.graph.is_reachable[node]
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.first <= node.0 && node.0 <= self.last
    }

    fn successors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.graph.successors[node]
            .iter()
            .copied()
            .filter(|next| self.contains(*next))
    }

    fn before(&self, node: NodeId) -> u8 {
        self.ahead[self.position(node)]
    }

    fn after(&self, node: NodeId) -> u8 {
        let mut facts = 0;
        for &next in self.graph.successors[node].as_slice() {
            if self.contains(next) {
                facts |= self.ahead[next.0 - self.first];
            }
        }
        facts
    }

    pub fn is_live(&self, node: NodeId) -> bool {
        self.before(node) & LIVE != 0
    }

    pub fn is_routed(&self, node: NodeId) -> bool {
        self.routed.binary_search(&node).is_ok()
    }

    /// Whether it is live, or must be there for a route.
    pub fn is_needed(&self, node: NodeId) -> bool {
        self.before(node) & (LIVE | ROUTED) != 0
    }

    fn is_live_after(&self, node: NodeId) -> bool {
        self.after(node) & (LIVE | ROUTED) != 0
    }

    /// Whether it may be replaced, or moved for good, on the way to a cut at which a route needs it,
    /// at a node where it `is_borrowed`.
    pub fn is_lost_to_route(&self, is_copy: bool, is_borrowed: impl Fn(NodeId) -> bool) -> bool {
        let is_lost = |&node: &NodeId| match &self.graph.nodes[node] {
            Node::Assign(id, _) if *id == self.local => self.after(node) & ROUTED != 0,
            Node::Use(id, usage)
                if *id == self.local && usage.access == Access::Move && !is_copy =>
            {
                self.after(node) & (LIVE | ROUTED) == ROUTED
            }
            _ => false,
        };
        self.nodes().filter(is_lost).any(is_borrowed)
    }

    /// The uses that may have moved it at these nodes, and that every path there passes.
    pub fn sure_moves(&self, ownership: &Ownership<'_>, nodes: &[NodeId]) -> Vec<MoveId> {
        let owned = |node| ownership.owned(node).unwrap_or_default();
        let mut moves: Vec<_> = nodes
            .iter()
            .flat_map(|&node| owned(node))
            .copied()
            .collect();
        sort_distinct(&mut moves);
        for node in self
            .nodes()
            .filter(|&node| matches!(self.graph.nodes[node], Node::Edge(_)))
        {
            if let Some(ours) = ownership.owned(node)
                && let Some(next) = self
                    .successors(node)
                    .find(|&next| self.before(next) & ROUTED != 0)
            {
                moves.retain(|id| ours.contains(id) || !owned(next).contains(id));
            }
        }
        moves
    }

    /// The nodes that do more to it than borrow it with `&`.
    pub fn possible_changes(&self) -> impl Iterator<Item = NodeId> {
        self.nodes().filter(|&node| match &self.graph.nodes[node] {
            Node::Assign(id, _) => *id == self.local,
            Node::Use(id, usage) => *id == self.local && usage.access != Access::Shared,
            _ => false,
        })
    }

    /// Whether it is used in a way that may need it to be `mut`.
    pub fn may_be_changed(&self) -> bool {
        self.uses().any(|(_, usage)| match usage.access {
            Access::MaybeMove(id) => !matches!(self.graph.moves[id].kind, MoveKind::Value),
            _ => !matches!(usage.access, Access::Move | Access::Shared),
        })
    }

    pub fn is_assigned_later(&self, node: NodeId) -> bool {
        self.before(node) & ASSIGNED != 0
    }

    pub fn is_saved_again(&self, node: NodeId) -> bool {
        self.before(node) & SAVED != 0
    }

    pub fn has_no_dead_store(&self) -> bool {
        self.nodes().all(|node| match &self.graph.nodes[node] {
            Node::Declare(id) if !self.graph.locals[*id].is_initialised => true,
            Node::Declare(id) | Node::Assign(id, _) => {
                *id != self.local || self.is_live_after(node)
            }
            Node::Use(id, usage)
                if matches!(
                    usage.access,
                    Access::Unique | Access::Update | Access::Refill(_)
                ) =>
            {
                *id != self.local || self.is_live_after(node)
            }
            _ => true,
        })
    }

    /// With `forced`, the local is in its flag at every cut after which it is not used.
    pub fn ownership(&self, forced: bool) -> Ownership<'_> {
        let mut before = vec![Holds::Unreached; self.ahead.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for node in self.nodes() {
                let after = self.transfer(node, &before[node.0 - self.first]);
                for next in self
                    .successors(node)
                    .filter(|_| !matches!(after, Holds::Unreached))
                {
                    let is_stored = forced && self.entries[next].is_some() && !self.is_needed(next);
                    let known = &mut before[next.0 - self.first];
                    let met = if is_stored {
                        Holds::Nothing
                    } else {
                        known.meet(&after)
                    };
                    // A change further on is seen in this same sweep.
                    changed |= next <= node && met != *known;
                    *known = met;
                }
            }
        }
        Ownership { flow: self, before }
    }

    /// A local that is used again has not been moved, whatever the use looked like: it was copied or
    /// reborrowed, or the path is one that never runs.
    fn transfer(&self, node: NodeId, before: &Holds) -> Holds {
        let intact = || Holds::Value(Rc::new([]));
        match (&self.graph.nodes[node], before) {
            (Node::Declare(id), _) if *id == self.local => {
                match self.graph.locals[*id].is_initialised || self.is_live_after(node) {
                    true => intact(),
                    false => Holds::Nothing,
                }
            }
            (_, Holds::Unreached) => Holds::Unreached,
            (Node::Assign(id, _), _) if *id == self.local => intact(),
            (Node::Use(id, usage), Holds::Value(moves)) if *id == self.local => match &usage.access
            {
                Access::Move if !self.is_live_after(node) => Holds::Nothing,
                Access::MaybeMove(id) if self.after(node) & self.evidence_against(*id) == 0 => {
                    before.meet(&Holds::Value(Rc::new([*id])))
                }
                Access::Refill(path) => {
                    let stays = |id: &MoveId| !self.graph.moves[*id].place.path.starts_with(path);
                    Holds::Value(moves.iter().copied().filter(stays).collect())
                }
                _ => before.clone(),
            },
            _ => before.clone(),
        }
    }

    /// The later uses which show that this one has left something behind.
    fn evidence_against(&self, id: MoveId) -> u8 {
        match self.graph.moves[id].kind {
            MoveKind::Pattern {
                may_empty: true,
                is_separate: false,
                ..
            }
            | MoveKind::Unmatched => LIVE,
            _ => WHOLE,
        }
    }

    /// The uses that may move a field out, and after which a cut may still want the local.
    pub fn moves_of_fields(&self) -> impl Iterator<Item = (NodeId, MoveId)> {
        self.uses().filter_map(|(node, usage)| {
            let Access::MaybeMove(moved) = usage.access else {
                return None;
            };
            let is_of_field = !usage.path.is_empty() || self.graph.moves[moved].is_separate();
            (is_of_field && self.is_wanted_after(node)).then_some((node, moved))
        })
    }

    /// Whether a later cut needs the local for use, and whether a suspension point surely does.
    pub fn is_used_after_a_cut(&self, node: NodeId) -> (bool, bool) {
        (
            self.after(node) & (CARRIED | ROUTED) != 0,
            self.after(node) & SURELY_SAVED != 0,
        )
    }

    pub fn is_wanted_after(&self, node: NodeId) -> bool {
        self.after(node) & WANTED != 0
    }

    /// The edges on which the variable still has a value that the place it leads to does not expect.
    pub fn stores(&self, ownership: &Ownership<'_>) -> Vec<(EdgeId, Condition)> {
        let store = |node: NodeId| {
            let Node::Edge(edge) = self.graph.nodes[node] else {
                return None;
            };
            let is_finished =
                |next: &NodeId| self.before(*next) & (LIVE | ROUTED | WANTED) == WANTED;
            let next = self.successors(node).next().filter(is_finished)?;
            let (unless, expected) = (ownership.owned(node)?, ownership.owned(next));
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
        self.nodes().filter_map(store).collect()
    }

    /// Tells whether a path leads from one of `pending` to a node without assigning to the local.
    pub fn reached_from(&self, mut pending: Vec<NodeId>) -> impl Fn(NodeId) -> bool {
        let mut reached = vec![false; self.ahead.len()];
        while let Some(node) = pending.pop() {
            let is_reset = matches!(self.graph.nodes[node], Node::Assign(id, _) | Node::Declare(id) if id == self.local);
            if !is_reset && !std::mem::replace(&mut reached[node.0 - self.first], true) {
                pending.extend(self.successors(node));
            }
        }
        move |node| reached[self.position(node)] && self.is_covered(node)
    }

    /// The call, if it can be made on a local in its slot whether it borrows that or takes it.
    fn plain_call(&self, usage: &Usage) -> Option<CallId> {
        let Access::MaybeMove(id) = usage.access else {
            return None;
        };
        let MoveKind::Call(call, Some(_)) = self.graph.moves[id].kind else {
            return None;
        };
        let is_closed = self.graph.locals[self.local].contents >= Contents::Fresh;
        (is_closed && self.graph.plain_calls.contains(&call)).then_some(call)
    }

    /// Those of which no later use shows that they borrow.
    pub fn last_calls(&self) -> impl Iterator<Item = CallId> {
        let is_copy = self.graph.locals[self.local].contents == Contents::Numbers;
        self.uses().filter_map(move |(node, usage)| {
            let is_last = |_: &CallId| !is_copy && self.after(node) & SURELY_SAVED == 0;
            self.plain_call(usage).filter(is_last)
        })
    }

    /// The uses for which `(*reference)` would not do in place of the local. With `all`, every use.
    ///
    /// A value that a later state saves has not been moved, and cannot have been given a shorter
    /// lifetime. So any borrow of it works in place.
    pub fn uses_by_value(&self, mutable: bool, all: bool) -> Vec<UseId> {
        let uses: Vec<_> = self.uses().collect();
        let refills = uses
            .iter()
            .any(|(_, usage)| matches!(usage.access, Access::Refill(_)));
        let is_sequence = self.graph.locals[self.local].hint == Hint::Sequence;
        let contents = self.graph.locals[self.local].contents;
        let works = |node: NodeId, usage: &Usage| {
            let is_saved_again = self.after(node) & SAVED != 0;
            match usage.access {
                Access::Opaque => false,
                _ if contents == Contents::Numbers => true,
                Access::Move => false,
                _ if self.plain_call(usage).is_some() && !refills => true,
                Access::Shared => is_saved_again || is_sequence || contents >= Contents::Fresh,
                Access::Update if contents >= Contents::Fresh => mutable,
                Access::Unique | Access::Update | Access::Refill(_) => {
                    (is_saved_again || (contents >= Contents::Owned && !refills)) && mutable
                }
                // An immutable local is reached through `&`, which fails if it hides a `&mut`.
                Access::Inspect | Access::Late | Access::Method | Access::MaybeMove(_) => {
                    self.after(node) & SURELY_SAVED != 0
                        && (mutable || is_sequence || contents >= Contents::Fresh)
                        && (usage.is_whole || !refills)
                }
            }
        };
        let by_value = uses
            .iter()
            .filter(|(node, usage)| all || !works(*node, usage));
        by_value.filter_map(|(_, usage)| usage.id).collect()
    }
}
