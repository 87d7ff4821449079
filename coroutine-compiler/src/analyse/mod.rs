//! Stage 5: decides what each piece's entry saves, so that every value drops where Rust would drop it.
//!
//! | A local in scope | Is saved as |
//! | --- | --- |
//! | used later | [`Form::Value`] |
//! | surely moved, or surely without a destructor | nothing |
//! | used later, or not, depending on a [route](crate::tree::Route) | [`Form::Optional`] |
//! | not used again | [`Form::Held`] |
//! | not used again, and moved or assigned on some paths only | [`Form::Flag`] |
//!
//! The borrow checker refuses to move a local that may be moved already. So a flagged local goes
//! into its flag earlier, by a [`Store`] on each edge where a path that still has it meets one that
//! does not.
//!
//! Where it cannot tell, this stage chooses what makes rustc refuse the program, never what could drop a
//! value early.

mod build;
mod checks;
mod dataflow;
mod graph;
mod holes;
mod routes;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

pub use self::build::{assignee_pattern, loan};
use self::dataflow::Dataflow;
pub use self::graph::*;
pub use self::holes::Hole;
pub use self::routes::{Routes, Taken, Used};

use crate::collections::sort_by_key;
use crate::ids::{CallId, CutId, EdgeId, IdVec, LocalId, MoveId, UseId};
use crate::lower::{Lowered, START};
use crate::parse::Header;
use crate::prelude::*;
use crate::split::{Entry, Piece};
use crate::tree::{Expr, Reborrow, Role, Route, Tables};

/// The limit on the locals in scope at a cut, summed over all cuts.
const MAX_PAIRS: usize = 500_000;

/// The error for a body whose cost would grow with the square of its length.
pub fn too_long(at: proc_macro2::Span) -> syn::Error {
    let message = "too many locals are in scope at too many yields, which would take minutes to compile; \
                   end their scopes with `{ .. }`, or move part of the body into a coroutine of its own";
    syn::Error::new(at, message)
}

/// The output of this stage.
pub struct Analysis<'a> {
    pub graph: Graph<'a>,
    pub routes: Routes,
    pub holes: Vec<Hole>,
    /// What is saved at each cut where a piece begins, in order of declaration.
    pub saved: IdVec<CutId, Vec<Saved>>,
    pub keeping: IdVec<LocalId, Keeping>,
    pub stores: IdVec<EdgeId, Vec<Store>>,
    /// Whether a use would mean the same through a reference to its local.
    pub works_in_place: IdVec<UseId, bool>,
    /// Whether the pieces may compile although the whole would not.
    pub needs_whole_check: bool,
    /// The same, but only if a loop does without its iterator.
    pub cursors_need_whole_check: bool,
}

impl Analysis<'_> {
    pub fn has_whole_check(&self) -> bool {
        self.needs_whole_check || self.cursors_need_whole_check
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Value,
    /// Its variable has a value or not, as the types decide.
    Optional,
    /// Kept for its destructor, if its type may have one.
    Held,
    /// The same, where it may be there or not.
    Flag,
}

#[derive(Clone, Copy)]
pub struct Saved {
    pub local: LocalId,
    pub form: Form,
    pub is_used: bool,
    /// Whether a state saves this value here or later. If not, it is free to borrow what no state can.
    pub outlives_step: bool,
    /// Whether a flag is full if it has room at all, so that a save without it is damaged.
    pub is_sure: bool,
}

/// When a finished local is kept, as a question for the type checker.
#[derive(Clone, Default, PartialEq)]
pub struct Condition {
    /// Not if one of these has moved the local on this path.
    pub unless: Vec<MoveId>,
    /// Only if one of these moves it on some path; `None` if it surely is.
    pub only_if: Option<Vec<MoveId>>,
}

/// What happens to a local on an edge.
#[derive(Clone, Copy)]
pub struct Store {
    pub local: LocalId,
    pub kind: StoreKind,
}

#[derive(Clone, Copy)]
pub enum StoreKind {
    /// Moves it into its flag, under the condition at this position in [`Keeping::conditions`].
    Flag(usize),
    /// Fills the [`Hole`] that this use may have left.
    Refill(MoveId),
}

impl Store {
    /// A flag that no state needs is left out.
    pub fn is_made(&self, is_flagged: &IdVec<LocalId, bool>) -> bool {
        is_flagged[self.local] || matches!(self.kind, StoreKind::Refill(_))
    }
}

#[derive(Clone, Default)]
#[allow(clippy::struct_excessive_bools)] // They are independent facts.
pub struct Keeping {
    /// Whether it is in scope at the entry of any piece.
    pub crosses: bool,
    pub is_flagged: bool,
    /// With `name =` and no known type there can be no field, so its type must need none.
    pub must_be_skipped: bool,
    /// Whether every value that it is given may be read.
    pub has_no_dead_store: bool,
    /// Empty unless the local is held or flagged somewhere.
    pub conditions: Vec<Condition>,
    /// If a route alone needs it somewhere: when it is kept there on the other route.
    pub unrouted: Option<Condition>,
    /// The calls that take it out of its slot if they turn out to move it, and otherwise leave it there.
    pub last_calls: Vec<CallId>,
}

pub fn analyse<'a>(
    header: &Header<'_>,
    lowered: &'a Lowered,
    pieces: &[Piece<'_>],
) -> syn::Result<Analysis<'a>> {
    let (graph, tables) = (build::build(lowered, header), &lowered.tables);

    let mut entries = graph.nodes.table(None);
    let mut cuts_of = tables.locals.table(Vec::new());
    let mut pairs = 0;
    for piece in &pieces[1..] {
        entries[graph.cuts[piece.cut].node] = Some(piece.entry);
        for local in graph.locals_at(piece.cut) {
            cuts_of[local].push(piece.cut);
            pairs += 1;
        }
        if pairs > MAX_PAIRS {
            return Err(too_long(lowered.cuts[piece.cut].span));
        }
    }
    let inputs = lowered
        .inputs
        .context
        .iter()
        .chain(&lowered.inputs.parameters);
    for &local in inputs.filter(|&&it| tables.locals[it].comes_with_step()) {
        cuts_of[local].clear();
    }
    checks::check(&graph, tables, pieces)?;
    let mut analysis = Analysis {
        holes: Vec::new(),
        routes: Routes::find(&graph, lowered, &entries, &cuts_of),
        saved: lowered.cuts.table(Vec::new()),
        keeping: tables.locals.table(Keeping::default()),
        stores: tables.edges.table(Vec::new()),
        works_in_place: tables.uses.table(true),
        needs_whole_check: lowered.notes.needs_whole_check,
        cursors_need_whole_check: lowered.notes.cursors_need_whole_check,
        graph: Graph::new(lowered),
    };
    for &local in &lowered.inputs.parameters {
        analysis.keeping[local].crosses = true;
        if tables.locals[local].is_lent {
            continue;
        }
        analysis.saved[START].push(Saved {
            local,
            form: Form::Value,
            is_used: true,
            outlives_step: true,
            is_sure: false,
        });
    }
    let is_named = header.options.name.is_some();
    let predecessors = std::cell::LazyCell::new(|| holes::count_predecessors(&graph));
    for local in graph
        .locals_in_order()
        .filter(|&local| !cuts_of[local].is_empty())
    {
        let is_remade = analysis.routes.of(local, tables).is_some();
        let routed = if is_remade {
            &[][..]
        } else {
            &analysis.routes.needs[local].cuts
        };
        let dataflow = Dataflow::new(&graph, local, &entries, &cuts_of[local], routed);
        let declared = &tables.locals[local];
        // Each piece declares it anew, and so would let it be assigned again.
        analysis.needs_whole_check |=
            declared.role == Role::Written && !declared.mutable && graph.locals[local].is_assigned;
        if !is_remade && dataflow.moves_of_fields().next().is_some() {
            for hole in holes::find(&dataflow, &predecessors, &cuts_of[local]) {
                // A refill makes the local `mut`, which must not excuse a change to it.
                analysis.needs_whole_check |= !declared.mutable && dataflow.may_be_changed();
                analysis.add_hole(&graph, hole);
            }
        }
        analysis.add(&graph, tables, &dataflow, &cuts_of[local], is_named);
        for usage in dataflow.uses_by_value(declared.mutable, declared.may_be_hidden) {
            analysis.works_in_place[usage] = false;
        }
    }
    // A temporary may borrow what was declared before it, and so goes first.
    for edge in analysis.stores.ids() {
        sort_by_key(&mut analysis.stores[edge], |store| {
            Reverse(
                tables.locals[store.local]
                    .is_temporary()
                    .then_some(store.local),
            )
        });
    }
    analysis.expose_saved_borrows(&graph, pieces);
    analysis.expose_unique_roots(tables);
    Ok(Analysis { graph, ..analysis })
}

impl Analysis<'_> {
    fn add_hole(&mut self, graph: &Graph<'_>, hole: Hole) {
        let place = &graph.moves[hole.moved].place;
        for &edge in &hole.edges {
            self.stores[edge].push(Store {
                local: place.local,
                kind: StoreKind::Refill(hole.moved),
            });
        }
        place
            .usage
            .iter()
            .for_each(|&usage| self.works_in_place[usage] = false);
        self.holes.push(hole);
    }

    /// Takes a local out of its slot where a saved local seems to borrow it. rustc refuses that either
    /// way, but only then can it name the local and the borrow.
    fn expose_saved_borrows(&mut self, graph: &Graph<'_>, pieces: &[Piece<'_>]) {
        let states = pieces.iter().filter(|piece| piece.entry.is_state());
        for saved in states.flat_map(|piece| &self.saved[piece.cut]) {
            if let Some((_, usage)) = graph.locals[saved.local]
                .seems_to_borrow
                .filter(|_| saved.is_used && saved.form == Form::Value)
            {
                self.works_in_place[usage] = false;
            }
        }
    }

    /// In its slot, an immutable local is reached through `&`, which fails if it hides a `&mut`.
    fn expose_unique_roots(&mut self, tables: &Tables) {
        for Reborrow { source, roots, .. } in
            tables.routes.values().iter().filter_map(Route::reborrow)
        {
            let is_exposed = |local| {
                roots
                    .iter()
                    .any(|root| root.local == local && root.is_borrowed_uniquely)
            };
            source.each(&mut |expr| {
                if let Expr::Local(usage) = expr {
                    self.works_in_place[usage.id] =
                        tables.locals[usage.local].mutable || !is_exposed(usage.local);
                }
            });
        }
    }

    /// Decides how one local is saved at each of the cuts in its scope. `is_named` is for `name =`.
    fn add(
        &mut self,
        graph: &Graph<'_>,
        tables: &Tables,
        flow: &Dataflow<'_>,
        cuts: &[CutId],
        is_named: bool,
    ) {
        let local = flow.local;
        let is_remade = self.routes.of(local, tables).is_some();
        let is_temporary = tables.locals[local].is_temporary();
        let has_field =
            graph.locals[local].ty.is_some() && !self.routes.is_never_early(local, tables);
        let node = |cut: CutId| graph.cuts[cut].node;
        let may_drop = graph.locals[local].may_drop();
        let loans = &self.routes.needs[local].loans;
        let is_lent = |cut| !is_remade && loans.iter().any(|loan| loan.cut == cut);
        let unforced = flow.ownership(false);
        let is_uncertain = |&cut: &CutId| {
            !flow.is_needed(node(cut))
                && unforced
                    .owned(node(cut))
                    .is_some_and(|moves| !moves.is_empty() || flow.is_assigned_later(node(cut)))
        };
        let needs_flag = may_drop
            && (is_temporary
                || cuts.iter().any(is_uncertain)
                || !flow.stores(&unforced).is_empty());
        let stores = if needs_flag {
            flow.stores(&flow.ownership(true))
        } else {
            Vec::new()
        };
        let is_filled =
            flow.reached_from(stores.iter().map(|(edge, _)| graph.edges[*edge]).collect());

        let keeping = &mut self.keeping[local];
        keeping.crosses = true;
        keeping.must_be_skipped = is_named && !has_field;
        keeping.is_flagged = !stores.is_empty() && !keeping.must_be_skipped;
        keeping.last_calls = flow.last_calls().collect();
        keeping.has_no_dead_store = flow.has_no_dead_store();
        let routed = cuts
            .iter()
            .map(|&cut| node(cut))
            .filter(|&node| flow.is_routed(node) && !flow.is_live(node));
        let routed: Vec<_> = routed.collect();
        keeping.unrouted = (!routed.is_empty()).then(|| Condition {
            unless: flow.sure_moves(&unforced, &routed),
            only_if: None,
        });
        for (edge, condition) in stores {
            let known = keeping
                .conditions
                .iter()
                .position(|known| *known == condition);
            let condition = known.unwrap_or_else(|| {
                keeping.conditions.push(condition);
                keeping.conditions.len() - 1
            });
            self.stores[edge].extend(keeping.is_flagged.then_some(Store {
                local,
                kind: StoreKind::Flag(condition),
            }));
        }
        let is_probed = |&id: &MoveId| matches!(graph.moves[id].kind, MoveKind::Call(..));
        let is_sure = !is_temporary
            && routed.is_empty()
            && matches!(&keeping.conditions[..], [Condition { unless, only_if: None }] if !unless.is_empty() && unless.iter().all(is_probed));
        for &cut in cuts {
            let node = node(cut);
            let is_routed = !routed.is_empty() && flow.is_routed(node);
            let is_used = flow.is_live(node) || is_routed;
            let is_owned = unforced.owned(node).is_some();
            let is_held = (may_drop || is_lent(cut)) && !needs_flag && is_owned;
            let form = if is_used && (is_remade || !flow.is_live(node)) {
                Form::Optional
            } else if is_used || (is_held && is_named && has_field) {
                Form::Value
            } else if is_held {
                if keeping.conditions.is_empty() {
                    keeping.conditions.push(Condition::default());
                }
                Form::Held
            } else if is_filled(node) {
                Form::Flag
            } else {
                continue;
            };
            if form == Form::Value || !keeping.must_be_skipped {
                let outlives_step = form != Form::Value || flow.is_saved_again(node);
                self.saved[cut].push(Saved {
                    local,
                    form,
                    is_used,
                    outlives_step,
                    is_sure: is_sure && form == Form::Flag && is_owned,
                });
            }
        }
    }
}

/// For each node at which a piece begins, what kind of piece.
type Entries = IdVec<crate::ids::NodeId, Option<Entry>>;
