//! Names the variables that generated code has for each local.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use syn::Ident;

use super::{Census, Emitter};
use crate::resolve::{Graph, SuspectId, SuspectKind};
use crate::saved::{Form, Plan};
use crate::site::LocalId;
use crate::split::Piece;
use crate::syntax::{self, Names};

pub struct Variables {
    /// Takes it out of a state, or refers to it there if it is resident.
    pub saved: Ident,
    /// Holds it once it is not used any more.
    pub cell: Ident,
    /// Decides whether it is kept: first for the cell, then for each condition if there are several.
    pub keepers: Vec<Ident>,
    /// Stands for its type.
    pub ty: Option<Ident>,
    /// A macro that reaches it where it is shadowed.
    pub alias: Option<Ident>,
}

impl Variables {
    pub fn for_all(
        graph: &Graph,
        plan: &Plan,
        pieces: &[Piece],
        census: &[Census],
        names: &mut Names,
    ) -> Vec<Self> {
        let mut needs_type = vec![false; graph.locals.len()];
        let mut needs_alias = vec![false; graph.locals.len()];
        for (local, keeping) in plan
            .keeping
            .iter()
            .enumerate()
            .filter(|(_, keeping)| !keeping.conditions.is_empty())
        {
            needs_type[local] |= keeping.must_be_skipped;
            needs_alias[local] |= keeping.is_flagged && graph.locals[local].is_shadowed;
            let asked = keeping.conditions.iter().flat_map(|condition| {
                condition
                    .unless
                    .iter()
                    .chain(condition.only_if.iter().flatten())
            });
            asked
                .chain(&graph.locals[local].owns)
                .for_each(|&suspect| mark_types(graph, suspect, &mut needs_type));
        }
        for (piece, census) in pieces.iter().zip(census) {
            let mut visible = HashSet::new();
            for local in graph.locals_at(piece.cut).into_iter().rev() {
                let form = plan.saved[piece.cut]
                    .iter()
                    .find(|saved| saved.local == local)
                    .map(|saved| saved.form);
                needs_alias[local] |=
                    !visible.insert(&graph.locals[local].spelling) && form.is_some();
                needs_type[local] |= form != Some(Form::Value) && census.mentioned.contains(&local);
            }
        }
        let unused = Ident::new("unused", Span::mixed_site());
        let name_all = |(id, local): (LocalId, &crate::resolve::Local)| {
            let keeping = &plan.keeping[id];
            let stem = local.name.trim_matches('_');
            let stem = if stem.starts_with(char::is_alphabetic) {
                stem.to_owned()
            } else {
                format!("local{stem}")
            };
            let mut claim = |role: &str| {
                if keeping.crosses {
                    names.claim(&format!("{stem}_{role}"))
                } else {
                    unused.clone()
                }
            };
            let keepers = keeping.conditions.len() + usize::from(keeping.conditions.len() > 1);
            Self {
                saved: claim("saved"),
                cell: if keepers == 0 {
                    unused.clone()
                } else {
                    claim(if keeping.is_flagged { "flag" } else { "held" })
                },
                keepers: (0..keepers).map(|_| claim("keeper")).collect(),
                ty: needs_type[id].then(|| claim("type")),
                alias: needs_alias[id].then(|| claim("shadowed")),
            }
        };
        graph.locals.iter().enumerate().map(name_all).collect()
    }

    pub fn keeper_for(&self, condition: usize) -> &Ident {
        self.keepers.get(condition + 1).unwrap_or(&self.keepers[0])
    }
}

/// Marks the locals whose types the verdict on a suspect depends on.
fn mark_types(graph: &Graph, suspect: SuspectId, needs_type: &mut [bool]) {
    let suspect = &graph.suspects[suspect];
    let was_marked = std::mem::replace(&mut needs_type[suspect.place.local], true);
    if !was_marked || matches!(suspect.kind, SuspectKind::Call) {
        graph.locals[suspect.place.local]
            .owns
            .iter()
            .for_each(|&owned| mark_types(graph, owned, needs_type));
    }
}

impl Emitter<'_> {
    /// The local's own variable, from wherever it is in scope. Errors about it point to `at`.
    pub(super) fn reach(&self, local: LocalId, at: Span) -> TokenStream {
        match &self.variables[local].alias {
            Some(alias) => {
                let alias = syntax::located(alias, at);
                code!(at => #alias!())
            }
            None => {
                let ident = syntax::located(&self.graph.locals[local].ident, at);
                code!(#ident)
            }
        }
    }
}
