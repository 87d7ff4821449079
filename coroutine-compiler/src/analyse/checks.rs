//! Refuses what would compile with another meaning once the body is in pieces: a local that a macro in a
//! pattern may bind, and an assignment to what each step borrows anew.

use super::{Declared, Graph, Node};
use crate::prelude::*;
use crate::split::Piece;
use crate::syntax::Errors;
use crate::tree::{Role, Tables};

pub fn check(graph: &Graph<'_>, tables: &Tables, pieces: &[Piece<'_>]) -> syn::Result<()> {
    let mut errors = Errors::default();
    let unknown = |declaration: &super::Declaration<'_>| match declaration.what {
        Declared::Unknown(span) => Some(span),
        _ => None,
    };
    let has_any = graph
        .declarations
        .values()
        .iter()
        .any(|it| unknown(it).is_some());
    let mut in_scope = pieces
        .iter()
        .filter(|_| has_any)
        .flat_map(|piece| graph.declarations_at(piece.cut));
    if let Some(span) = in_scope.find_map(unknown) {
        let message = "a macro in a pattern may bind locals that a later yield could not save; \
                       write the pattern out";
        errors.at(span, message);
    }
    for node in graph.nodes.values() {
        let &Node::Assign(id, span) = node else {
            continue;
        };
        let (local, name) = (&tables.locals[id], &tables.locals[id].name);
        if local.is_lent {
            let message = format!(
                "cannot assign to `{name}`, which is lent anew on every step; keep an index or a range in a local"
            );
            errors.at(span, message);
        } else if local.role == Role::Context {
            let message = format!(
                "cannot assign to the context; it is borrowed anew on every step, so assign to `*{name}`"
            );
            errors.at(span, message);
        }
    }
    errors.finish()
}
