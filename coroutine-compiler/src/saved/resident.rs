//! Chooses the locals that stay in place while a loop runs, rather than move out and back each step.
//!
//! The states of such a loop share one variant, which holds the *resident* locals beside an inner
//! enum for the rest. In the loop, `x` is then written `(*x)`. That must change nothing, so a
//! resident is never moved or assigned there. It drops after all that is on the stack, so every
//! local declared before it must be resident too, or have no destructor.

use std::collections::HashMap;

use super::flow::Flow;
use super::{Form, Plan, Saved};
use crate::resolve::{Access, Graph, Hint, Node};
use crate::site::{LocalId, TargetId};
use crate::split::{Entry, Piece};

pub struct Residence {
    pub target: TargetId,
    pub residents: Vec<Saved>,
}

/// At most one loop of a nest, the outermost that has something worth keeping in place.
pub fn choose(
    graph: &Graph,
    pieces: &[Piece],
    plan: &Plan,
    flows: &HashMap<LocalId, Flow<'_>>,
) -> Vec<Residence> {
    let mut residences = Vec::new();
    let mut covered = 0;
    for (index, piece) in pieces.iter().enumerate() {
        let Entry::Head(target) = piece.entry else {
            continue;
        };
        let looped = &graph.targets[target];
        // The residents come back out just after the loop, so that must be the only way on.
        if looped.nodes.start < covered || looped.has_value || looped.is_escaped {
            continue;
        }
        let inside = || {
            pieces[index..]
                .iter()
                .take_while(|piece| looped.nodes.contains(&graph.cuts[piece.cut].node))
        };
        // An iterator that moved between two layouts would be read back before its stores had
        // landed, which stalls the processor. Within one layout it is faster in registers.
        let mut states = inside().filter(|piece| matches!(piece.entry, Entry::Resume(_)));
        let has_several_states = states.nth(1).is_some();
        let (mut residents, mut is_worth_it) = (Vec::new(), false);
        for local in graph.locals_at(piece.cut) {
            let saved_at = |piece: &Piece| {
                plan.saved[piece.cut]
                    .iter()
                    .find(|saved| saved.local == local)
                    .copied()
            };
            let (saved, is_small) = (
                saved_at(piece),
                graph.locals[local].hint.has_no_destructor(),
            );
            let is_steady =
                !plan.keeping[local].is_flagged && inside().all(|other| saved_at(other) == saved);
            let stays = is_steady
                && (!is_small || (has_several_states && graph.locals[local].is_generated))
                && flows
                    .get(&local)
                    .is_some_and(|flow| can_stay(graph, flow, local, target));
            if stays {
                residents.extend(saved);
                is_worth_it |= !is_small && saved.is_some_and(|saved| saved.form == Form::Value);
            } else if !is_small {
                break;
            }
        }
        if is_worth_it {
            covered = looped.nodes.end;
            residences.push(Residence { target, residents });
        }
    }
    residences
}

fn can_stay(graph: &Graph, flow: &Flow<'_>, id: LocalId, target: TargetId) -> bool {
    let local = &graph.locals[id];
    // An immutable local is reached through `&`, which fails if it hides a `&mut` that is written to.
    let is_writable = local.mutable || local.hint == Hint::Sequence;
    let (mut refills, mut may_move_part) = (false, false);
    for node in graph.targets[target].nodes.clone() {
        let usage = match &graph.nodes[node] {
            Node::Assign(assigned, _) if *assigned == id => return false,
            Node::Use(used, usage) if *used == id => usage,
            _ => continue,
        };
        let can_stay = match usage.access {
            Access::Move | Access::Opaque => false,
            Access::Shared => true,
            Access::Unique | Access::Refill(_) => local.mutable,
            // What is used again was not moved.
            Access::Inspect | Access::Method | Access::Suspect(_) => {
                is_writable && flow.is_live_after(node)
            }
        };
        refills |= matches!(usage.access, Access::Refill(_));
        may_move_part |= !usage.whole
            && matches!(
                usage.access,
                Access::Inspect | Access::Method | Access::Suspect(_)
            );
        if !can_stay || (refills && may_move_part) {
            return false;
        }
    }
    true
}
