//! What a piece mentions and where it can lead, known before any of it is written.

use std::collections::BTreeSet;

use syn::Expr;

use crate::resolve::Graph;
use crate::saved::{Form, Plan};
use crate::site::{CutId, LocalId, NodeId, Site, Sites};
use crate::split::{self, Piece};
use crate::syntax;

#[derive(Default)]
pub struct Census {
    /// The locals whose variables it names, generated code included.
    pub mentioned: BTreeSet<LocalId>,
    /// Those of them that the user's code names, or that go on to another piece as they are.
    pub read: BTreeSet<LocalId>,
    /// The cuts that it suspends at or hands over to.
    pub leads_to: Vec<CutId>,
    pub may_return: bool,
    pub has_loop: bool,
    /// Whether it gets past the loop that its resident locals belong to.
    pub leaves_residence: bool,
}

impl Census {
    pub fn of(piece: &mut Piece, sites: &Sites, graph: &Graph, plan: &Plan) -> Self {
        let mut census = Self {
            may_return: piece.finishes,
            ..Self::default()
        };
        let residence = plan
            .residence_of(graph, piece.cut)
            .map(|index| plan.residences[index].target);
        let mut edges: Vec<NodeId> = Vec::new();
        syntax::each(&mut piece.body, &mut |expr| match sites.of(expr) {
            Some(Site::Use(local)) => census.read.extend([local]),
            Some(Site::Macro(known)) => {
                census.mentioned.extend(&known.mentions);
                census.may_return |= known.is("bail");
            }
            Some(Site::Opaque(locals)) => {
                census.mentioned.extend(locals);
                // The macro may make up a name, which must not fall through to an outer local.
                census.mentioned.extend(
                    graph
                        .locals_at(piece.cut)
                        .into_iter()
                        .filter(|&local| graph.locals[local].shadows),
                );
            }
            Some(Site::Suspend(point)) => {
                census.leads_to.push(graph.point_cuts[*point]);
                edges.push(graph.cuts[graph.point_cuts[*point]].edge);
            }
            Some(Site::Goto(cut, edge)) => {
                census.leads_to.push(*cut);
                edges.extend(edge);
            }
            Some(Site::Return) => census.may_return = true,
            Some(Site::Branch { edge, .. }) => edges.push(*edge),
            Some(Site::Jump(jump)) => edges.push(jump.edge),
            Some(Site::Chain(failures)) => edges.extend(failures),
            Some(Site::Lazy { skip, end }) => edges.extend([skip, end]),
            Some(site @ (Site::Loop(target) | Site::Labelled(target))) => {
                if let Site::Loop(_) = site {
                    census.has_loop = true;
                    edges.push(graph.cuts[graph.head_of(*target)].edge);
                    edges.extend(graph.targets[*target].exit);
                }
                census.leaves_residence |=
                    residence == Some(*target) && !split::diverges(sites, graph, expr);
            }
            _ => {
                census.may_return |= matches!(expr, Expr::Try(_));
                census.has_loop |= matches!(expr, Expr::Closure(_));
            }
        });
        census.mentioned.extend(
            edges
                .iter()
                .flat_map(|&edge| plan.stores(edge))
                .map(|store| store.local),
        );
        let arrives_held = |local| {
            plan.saved[piece.cut]
                .iter()
                .any(|saved| saved.local == local && saved.form == Form::Held)
        };
        for saved in census.leads_to.iter().flat_map(|&cut| &plan.saved[cut]) {
            match saved.form {
                Form::Value => census.read.extend([saved.local]),
                Form::Held if !arrives_held(saved.local) => census.mentioned.extend([saved.local]),
                _ => {}
            }
        }
        census.mentioned.extend(&census.read);
        census
    }
}
