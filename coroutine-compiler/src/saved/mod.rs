//! Decides what each piece's entry saves, so that every value drops where Rust would drop it.
//!
//! | A local in scope | Is saved as |
//! | --- | --- |
//! | used later | [`Form::Value`] |
//! | surely moved, or surely without a destructor | nothing |
//! | not used again | [`Form::Held`] |
//! | not used again, and moved or assigned on some paths only | [`Form::Flag`] |
//!
//! The borrow checker refuses to move a local that may be moved already. So a flagged local goes
//! into its flag earlier, by a [`Store`] on each edge where a path that still has it meets one that
//! does not.

mod flow;
mod resident;

use std::collections::HashMap;

use self::flow::Flow;
pub use self::resident::Residence;
use crate::resolve::{Declared, Graph, Node, START, SuspectId};
use crate::site::{CutId, LocalId, NodeId};
use crate::split::Piece;
use crate::syntax::Errors;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Value,
    /// Kept for its destructor, if its type may have one.
    Held,
    /// The same, where it may be there or not.
    Flag,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Saved {
    pub local: LocalId,
    pub form: Form,
    pub is_used: bool,
}

/// When a store happens, as a question for the type checker.
#[derive(Clone, Default, PartialEq)]
pub struct Condition {
    /// Not if one of these has moved the local on this path.
    pub unless: Vec<SuspectId>,
    /// Only if one of these moves it on some path; `None` if it surely is.
    pub only_if: Option<Vec<SuspectId>>,
}

/// Moves a local into its flag.
#[derive(Clone, Copy)]
pub struct Store {
    pub local: LocalId,
    /// An index into [`Keeping::conditions`].
    pub condition: usize,
}

#[derive(Clone, Default)]
pub struct Keeping {
    /// Whether it is in scope at the entry of any piece.
    pub crosses: bool,
    pub is_flagged: bool,
    /// With `name =` and no known type there can be no field, so its type must need none.
    pub must_be_skipped: bool,
    /// Empty unless the local is held or flagged somewhere.
    pub conditions: Vec<Condition>,
}

pub struct Plan {
    /// By cut, in order of declaration.
    pub saved: Vec<Vec<Saved>>,
    /// By local.
    pub keeping: Vec<Keeping>,
    stores: HashMap<NodeId, Vec<Store>>,
    pub residences: Vec<Residence>,
}

impl Plan {
    pub fn stores(&self, edge: NodeId) -> &[Store] {
        self.stores.get(&edge).map_or(&[], Vec::as_slice)
    }

    pub fn residence_of(&self, graph: &Graph, cut: CutId) -> Option<usize> {
        self.residences.iter().position(|residence| {
            graph.targets[residence.target]
                .nodes
                .contains(&graph.cuts[cut].node)
        })
    }
}

pub fn plan(graph: &Graph, pieces: &[Piece], is_named: bool) -> syn::Result<Plan> {
    let mut plan = Plan {
        saved: vec![Vec::new(); graph.cuts.len()],
        keeping: vec![Keeping::default(); graph.locals.len()],
        stores: HashMap::new(),
        residences: Vec::new(),
    };
    let mut is_cut = vec![false; graph.nodes.len()];
    let mut cuts_of = vec![Vec::new(); graph.locals.len()];
    for piece in pieces.iter().filter(|piece| piece.cut != START) {
        is_cut[graph.cuts[piece.cut].node] = true;
        graph
            .locals_at(piece.cut)
            .into_iter()
            .for_each(|local| cuts_of[local].push(piece.cut));
    }
    for local in graph.locals_at(START) {
        plan.saved[START].push(Saved {
            local,
            form: Form::Value,
            is_used: true,
        });
        plan.keeping[local].crosses = true;
    }
    check(graph, pieces, &cuts_of)?;

    let mut flows = HashMap::new();
    for (local, cuts) in cuts_of
        .iter()
        .enumerate()
        .filter(|(_, cuts)| !cuts.is_empty())
    {
        let flow = Flow::new(graph, local, &is_cut);
        plan.add(graph, &flow, local, cuts, is_named);
        flows.insert(local, flow);
    }
    // A named enum is matched by its users, so it stays flat.
    if !is_named {
        plan.residences = resident::choose(graph, pieces, &plan, &flows);
    }
    Ok(plan)
}

impl Plan {
    fn add(
        &mut self,
        graph: &Graph,
        flow: &Flow<'_>,
        local: LocalId,
        cuts: &[CutId],
        is_named: bool,
    ) {
        let node = |cut: CutId| graph.cuts[cut].node;
        let may_drop = !graph.locals[local].hint.has_no_destructor();
        let unforced = flow.ownership(false);
        let is_uncertain = |&cut: &CutId| {
            !flow.is_live(node(cut))
                && unforced.owned(node(cut)).is_some_and(|suspects| {
                    !suspects.is_empty() || flow.is_assigned_later(node(cut))
                })
        };
        let needs_flag =
            may_drop && (cuts.iter().any(is_uncertain) || !flow.stores(&unforced).is_empty());
        let stores = if needs_flag {
            flow.stores(&flow.ownership(true))
        } else {
            Vec::new()
        };
        let filled = flow.reached_from(stores.iter().map(|(edge, _)| *edge).collect());

        let is_typed = graph.locals[local].ty.is_some();
        let keeping = &mut self.keeping[local];
        keeping.crosses = true;
        keeping.must_be_skipped = is_named && !is_typed;
        keeping.is_flagged = !stores.is_empty() && !keeping.must_be_skipped;
        for (edge, condition) in stores {
            let index = keeping
                .conditions
                .iter()
                .position(|known| *known == condition)
                .unwrap_or_else(|| {
                    keeping.conditions.push(condition);
                    keeping.conditions.len() - 1
                });
            if keeping.is_flagged {
                self.stores.entry(edge).or_default().push(Store {
                    local,
                    condition: index,
                });
            }
        }
        for &cut in cuts {
            let is_used = flow.is_live(node(cut));
            let is_held = may_drop && !needs_flag && unforced.owned(node(cut)).is_some();
            let form = if is_used || (is_held && is_named && is_typed) {
                Form::Value
            } else if is_held {
                keeping.conditions = vec![Condition::default()];
                Form::Held
            } else if filled(node(cut)) {
                Form::Flag
            } else {
                continue;
            };
            if form == Form::Value || !keeping.must_be_skipped {
                self.saved[cut].push(Saved {
                    local,
                    form,
                    is_used,
                });
            }
        }
    }
}

/// Refuses what would otherwise go unnoticed once the body is in pieces.
fn check(graph: &Graph, pieces: &[Piece], cuts_of: &[Vec<CutId>]) -> syn::Result<()> {
    let mut errors = Errors::default();
    let in_scope = pieces
        .iter()
        .flat_map(|piece| graph.declarations_from(graph.cuts[piece.cut].top));
    let unknown = in_scope
        .filter_map(|declaration| {
            if let Declared::Unknown(span) = declaration.what {
                Some(span)
            } else {
                None
            }
        })
        .next();
    if let Some(span) = unknown {
        errors.at(span, "a macro in a pattern may bind locals that a later yield could not save; write the pattern out");
    }
    for node in &graph.nodes {
        let &Node::Assign(id, span) = node else {
            continue;
        };
        let local = &graph.locals[id];
        if local.is_context {
            errors.at(span, format!("cannot assign to the context; it is borrowed anew on every step, so assign to `*{}`", local.name));
        } else if !cuts_of[id].is_empty() && local.initialised && !local.mutable {
            errors.at(
                span,
                format!(
                    "cannot assign twice to immutable variable `{0}`; declare it as `mut {0}`",
                    local.name
                ),
            );
        }
    }
    errors.finish()
}
