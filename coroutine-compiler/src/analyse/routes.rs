//! Finds the cuts that each route's bindings cross, and so what else those cuts must save.
//!
//! A binding that is made again needs the locals of its source. They count as used only if the types
//! take that route, so that other programs save no more than they use.

use super::{Dataflow, Entries, Graph};
use crate::ids::{CutId, IdVec, LocalId, RouteId};
use crate::lower::Lowered;
use crate::tree::{Expr, Operand, Reborrow, Route, Tables, Taking};

pub struct Routes {
    /// `None` for one that no cut has any use for.
    pub taken: IdVec<RouteId, Option<Taken>>,
    /// The bindings that each piece makes again, outermost route first.
    pub remade: IdVec<CutId, Vec<(RouteId, Vec<LocalId>)>>,
    /// For each local, the routes that need it, and at which cuts.
    pub needs: IdVec<LocalId, Needs>,
}

#[derive(Clone)]
pub struct Taken {
    /// For each root, at how many of the route's cuts the user's own code still needs it.
    pub roots: Vec<Used>,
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
                Route::Plain(_) | Route::EndsBeforeElse(_) | Route::EndsInTail(_) => {
                    finder.routes.taken[id] = Some(Taken { roots: Vec::new() })
                }
            }
        }
        finder.routes
    }

    /// The route on one side of which no state saves the local.
    pub fn of(&self, local: LocalId, tables: &Tables) -> Option<RouteId> {
        tables.locals[local]
            .route
            .filter(|&route| self.taken[route].is_some())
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
        self.routes.taken[id] = Some(Taken { roots: Vec::new() });
        if let Taking::Moved = operand.taking {
            self.need(id, &operand.place, &self.crossed(operand.early));
        }
    }

    fn need(&mut self, id: RouteId, expr: &Expr, cuts: &[CutId]) {
        expr.each_local(&mut |local| {
            let needs = &mut self.routes.needs[local];
            needs.routes.push(id);
            needs.cuts.extend(cuts);
        });
    }

    fn reborrow(&mut self, id: RouteId, reborrow: &Reborrow) {
        let mut crossed: Vec<_> = reborrow
            .bindings
            .iter()
            .map(|&local| self.crossed(local))
            .collect();
        let cuts = sorted(crossed.concat());
        if reborrow.of_loop.is_some() {
            // It is the iterator that keeps the whole source borrowed.
            crossed[0].clone_from(&cuts);
        }
        let Some(roots) = self.roots(reborrow, &cuts) else {
            return;
        };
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
        self.routes.taken[id] = Some(Taken { roots });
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
        let (mut roots, mut may_be_inside) = (Vec::new(), false);
        for root in reborrow.roots.iter().filter(|_| !cuts.is_empty()) {
            let (local, flow) = (&self.tables.locals[root.local], self.flow(root.local, cuts));
            // Rust allows that only if the borrow went through it to somewhere else.
            let is_borrowed = |node| {
                let mut flows = reborrow
                    .bindings
                    .iter()
                    .filter(|&&binding| !self.cuts_of[binding].is_empty())
                    .map(|&binding| self.flow(binding, &self.routes.needs[binding].cuts));
                flows.any(|flow| flow.contains(node) && flow.is_needed(node))
            };
            let is_copied =
                local.is_shared_reference || local.route.is_some() || root.way.is_empty();
            if flow.is_lost_to_route(is_copied, is_borrowed) {
                return None;
            }
            let used = match cuts
                .iter()
                .filter(|&&cut| flow.is_live(self.graph.cuts[cut].node))
                .count()
            {
                0 => Used::Never,
                count if count == cuts.len() => Used::Always,
                _ => Used::Sometimes,
            };
            let leads_out =
                local.is_shared_reference || (local.is_unique_reference && used == Used::Never);
            may_be_inside |= local.route.is_some() || root.way.is_empty() || !leads_out;
            roots.push(used);
        }
        may_be_inside.then_some(roots)
    }
}

fn sorted(mut cuts: Vec<CutId>) -> Vec<CutId> {
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}
