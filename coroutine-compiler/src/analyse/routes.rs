//! Finds the cuts that each route's bindings cross, and so what else those cuts must save.
//!
//! A binding that is made again needs the locals of its source. They count as used only if the types
//! take that route, so that other programs save no more than they use.

use super::{Dataflow, Entries, Graph};
use crate::collections::sort_distinct;
use crate::ids::{CutId, IdVec, LocalId, MoveId, NodeId, RouteId};
use crate::lower::Lowered;
use crate::prelude::*;
use crate::tree::{Expr, Lent, Operand, Reborrow, Root, Route, Tables};

pub struct Routes {
    /// `None` for one that no cut has any use for.
    pub taken: IdVec<RouteId, Option<Taken>>,
    /// The bindings that each piece makes again, outermost route first.
    pub remade: IdVec<CutId, Vec<(RouteId, Vec<LocalId>)>>,
    /// For each local, the routes that need it, and at which cuts.
    pub needs: IdVec<LocalId, Needs>,
    /// The bindings that are saved although their route is taken.
    excluded: Vec<LocalId>,
}

#[derive(Clone, Default)]
pub struct Taken {
    /// For each root, at how many of the route's cuts the user's own code still needs it.
    pub roots: Vec<Used>,
    /// The roots in which a reference on the way may be replaced while the borrow lasts.
    pub reassigned: Vec<LocalId>,
    /// For each root of a lent argument: the uses that may have moved it, or `None` if one surely has.
    pub moves: Vec<Option<Vec<MoveId>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Used {
    Never,
    Sometimes,
    Always,
}

#[derive(Clone, Default)]
pub struct Needs {
    pub routes: Vec<RouteId>,
    pub cuts: Vec<CutId>,
    pub loans: Vec<LentAt>,
}

/// A child at this cut is lent a local, or what is made from it, if all these routes go their first way.
///
/// The body itself may have finished with the local. So this counts as no use, but as one more reason to
/// keep it, beside a destructor.
#[derive(Clone)]
pub struct LentAt {
    pub cut: CutId,
    pub routes: Vec<RouteId>,
}

struct Finder<'a> {
    graph: &'a Graph<'a>,
    tables: &'a Tables,
    entries: &'a Entries,
    cuts_of: &'a IdVec<LocalId, Vec<CutId>>,
    routes: Routes,
}

impl Routes {
    pub(super) fn find(
        graph: &Graph<'_>,
        lowered: &Lowered,
        entries: &Entries,
        cuts_of: &IdVec<LocalId, Vec<CutId>>,
    ) -> Self {
        let tables = &lowered.tables;
        let routes = Self {
            taken: tables.routes.table(None),
            remade: lowered.cuts.table(Vec::new()),
            needs: tables.locals.table(Needs::default()),
            excluded: Vec::new(),
        };
        let mut finder = Finder {
            graph,
            tables,
            entries,
            cuts_of,
            routes,
        };
        // A later source may start from an earlier binding.
        for id in tables.routes.ids().rev() {
            match &tables.routes[id] {
                Route::Reborrow(reborrow) => finder.reborrow(id, reborrow),
                Route::Operand(operand) => finder.operand(id, operand),
                Route::Lent(lent) => finder.lent(id, lent),
                Route::Plain(..) | Route::Parameter => {
                    finder.routes.taken[id] = Some(Taken::default())
                }
            }
        }
        finder.routes
    }

    /// Whether it is for the value of an operand that is neither moved nor changed.
    pub fn is_never_early(&self, local: LocalId, tables: &Tables) -> bool {
        let is_never = |route: RouteId| match (&tables.routes[route], &self.taken[route]) {
            (Route::Operand(operand), Some(taken)) => {
                operand.is_unchanged.known() == Some(true)
                    && taken.roots.iter().all(|used| *used == Used::Always)
            }
            _ => false,
        };
        tables.locals[local].route.is_some_and(is_never)
    }

    /// The route on one side of which no state saves the local.
    pub fn of(&self, local: LocalId, tables: &Tables) -> Option<RouteId> {
        tables.locals[local]
            .route
            .filter(|&route| self.taken[route].is_some() && !self.excluded.contains(&local))
    }
}

impl Finder<'_> {
    fn flow(&self, local: LocalId, routed: &[CutId]) -> Dataflow<'_> {
        Dataflow::new(
            self.graph,
            local,
            self.entries,
            &self.cuts_of[local],
            routed,
        )
    }

    /// The cuts at which the user's code or a later route needs the local, sorted.
    fn crossed(&self, local: LocalId) -> Vec<CutId> {
        let mut cuts = self.routes.needs[local].cuts.clone();
        if !self.cuts_of[local].is_empty() {
            let flow = self.flow(local, &[]);
            cuts.extend(
                self.cuts_of[local]
                    .iter()
                    .filter(|&&cut| flow.is_live(self.graph.cuts[cut].node)),
            );
        }
        sorted(cuts)
    }

    fn operand(&mut self, id: RouteId, operand: &Operand) {
        let (cuts, mut taken) = (self.crossed(operand.early), Taken::default());
        if let Some(root) = operand.place.root().as_local().filter(|_| operand.can_move) {
            taken
                .roots
                .push(self.used(&self.flow(root.local, &cuts), &cuts));
            self.need(id, &operand.place, &cuts);
        }
        self.routes.taken[id] = Some(taken);
    }

    fn lent(&mut self, id: RouteId, lent: &Lent) {
        let (cut, mut taken) = (self.tables.points[lent.point].cut, Taken::default());
        for root in &lent.roots {
            let flow = self.flow(root.local, &[]);
            let ownership = flow.ownership(false);
            let moves = ownership.owned(self.graph.cuts[cut].node);
            taken.roots.push(self.used(&flow, &[cut]));
            taken.moves.push(moves.map(<[_]>::to_vec));
        }
        let routes = vec![id];
        self.lend(&lent.source, &[LentAt { cut, routes }]);
        self.routes.taken[id] = Some(taken);
    }

    fn lend(&mut self, source: &Expr, loans: &[LentAt]) {
        source.each_local(&mut |local| self.routes.needs[local].loans.extend_from_slice(loans));
    }

    fn used(&self, flow: &Dataflow<'_>, cuts: &[CutId]) -> Used {
        let is_live = |&&cut: &&CutId| flow.is_live(self.graph.cuts[cut].node);
        match cuts.iter().filter(is_live).count() {
            0 => Used::Never,
            count if count == cuts.len() => Used::Always,
            _ => Used::Sometimes,
        }
    }

    /// Whether one of the bindings is still to be used at the node.
    fn is_borrowed(&self, bindings: &[LocalId], node: NodeId) -> bool {
        let crossing = bindings.iter().filter(|&&it| !self.cuts_of[it].is_empty());
        let mut flows = crossing.map(|&it| self.flow(it, &self.routes.needs[it].cuts));
        flows.any(|flow| flow.contains(node) && flow.is_needed(node))
    }

    /// Once a loop is sure to end, only a reference among its items keeps its source from changing.
    fn exclude_values(&mut self, reborrow: &Reborrow) {
        let (iterator, items) = reborrow.bindings.split_at(1);
        let flows: Vec<_> =
            (reborrow.roots.iter().map(|root| self.flow(root.local, &[]))).collect();
        let scope = &self.graph.locals[iterator[0]].nodes;
        let changes = flows.iter().flat_map(Dataflow::possible_changes);
        let changes: Vec<_> = changes
            .filter(|node| scope.contains(node) && !self.is_borrowed(iterator, *node))
            .collect();
        let is_exposed = |item: &&LocalId| {
            changes
                .iter()
                .any(|&node| self.is_borrowed(&[**item], node))
        };
        let exposed: Vec<_> = items.iter().filter(is_exposed).collect();
        self.routes.excluded.extend(exposed);
    }

    fn need(&mut self, id: RouteId, expr: &Expr, cuts: &[CutId]) {
        expr.each_local(&mut |local| {
            let needs = &mut self.routes.needs[local];
            needs.routes.push(id);
            needs.cuts.extend(cuts);
        });
    }

    fn reborrow(&mut self, id: RouteId, reborrow: &Reborrow) {
        if reborrow.gives_values {
            self.exclude_values(reborrow);
        }
        let crossed = |local: &LocalId| match self.routes.excluded.contains(local) {
            true => Vec::new(),
            false => self.crossed(*local),
        };
        let mut crossed: Vec<_> = reborrow.bindings.iter().map(crossed).collect();
        let cuts = sorted(crossed.concat());
        if reborrow.of_loop.is_some() {
            // It is the iterator that keeps the whole source borrowed.
            crossed[0].clone_from(&cuts);
        }
        let bindings = reborrow.bindings.iter();
        let bindings = bindings.filter(|local| !self.routes.excluded.contains(local));
        let loans = bindings.flat_map(|&local| &self.routes.needs[local].loans);
        let mut loans: Vec<_> = loans.cloned().collect();
        let lending = sorted(loans.iter().map(|loan| loan.cut).collect());
        let Some(roots) = self.roots(reborrow, if cuts.is_empty() { &lending } else { &cuts })
        else {
            return;
        };
        loans.iter_mut().for_each(|loan| loan.routes.push(id));
        self.lend(&reborrow.source, &loans);
        self.need(id, &reborrow.source, &cuts);
        // One that is saved there anyway must not be saved elsewhere on account of this route.
        for (root, _) in reborrow
            .roots
            .iter()
            .zip(&roots)
            .filter(|(_, used)| **used == Used::Always)
        {
            self.routes.needs[root.local]
                .routes
                .retain(|&route| route != id);
        }
        let is_reassigned = |root: &&Root| {
            self.graph.assignments.iter().any(|(node, local, fields)| {
                *local == root.local
                    && fields.len() <= root.fields.len()
                    && fields
                        .iter()
                        .zip(&root.fields)
                        .all(|(assigned, passed)| *assigned == passed)
                    && self.is_borrowed(&reborrow.bindings, *node)
            })
        };
        let reassigned = reborrow.roots.iter().filter(is_reassigned);
        let reassigned = reassigned.map(|root| root.local).collect();
        self.routes.taken[id] = Some(Taken {
            roots,
            reassigned,
            moves: Vec::new(),
        });
        for cut in cuts {
            let bindings = reborrow
                .bindings
                .iter()
                .zip(&crossed)
                .filter(|(_, cuts)| cuts.binary_search(&cut).is_ok());
            self.routes.remade[cut].insert(0, (id, bindings.map(|(local, _)| *local).collect()));
        }
    }

    /// `None` if it is sure that the bindings do not borrow from the machine at these cuts.
    fn roots(&self, reborrow: &Reborrow, cuts: &[CutId]) -> Option<Vec<Used>> {
        let (mut roots, mut may_be_inside) = (Vec::new(), reborrow.is_constant && !cuts.is_empty());
        for root in reborrow.roots.iter().filter(|_| !cuts.is_empty()) {
            let (local, flow) = (&self.tables.locals[root.local], self.flow(root.local, cuts));
            // Rust allows that only if the borrow went through it to somewhere else.
            let held: Vec<_> = (reborrow.bindings.iter().copied())
                .filter(|it| !self.routes.excluded.contains(it))
                .collect();
            let is_borrowed = |node| self.is_borrowed(&held, node);
            let is_copied =
                local.is_shared_reference || local.route.is_some() || root.way.is_empty();
            if flow.is_lost_to_route(is_copied, is_borrowed) {
                return None;
            }
            let used = self.used(&flow, cuts);
            let leads_out =
                local.is_shared_reference || (local.is_unique_reference && used == Used::Never);
            may_be_inside |= local.route.is_some() || root.way.is_empty() || !leads_out;
            roots.push(used);
        }
        may_be_inside.then_some(roots)
    }
}

fn sorted(mut cuts: Vec<CutId>) -> Vec<CutId> {
    sort_distinct(&mut cuts);
    cuts
}
