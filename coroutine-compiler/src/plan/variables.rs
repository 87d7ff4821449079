//! Names the variables that generated code has for each local.
//!
//! Each name is the local's with a suffix for its job, and differs from every name that the user wrote.

use proc_macro2::Span;
use syn::Ident;

use super::prologue::Prologue;
use super::{Cell, Context, Decisions};
use crate::analyse::Form;
use crate::ids::{IdVec, LocalId};
use crate::prelude::*;
use crate::syntax::Names;
use crate::tree::Role;

#[derive(Clone)]
pub struct Variables {
    /// What the pattern of a variant binds it to, until its own scope is reached.
    pub saved: Ident,
    /// Refers to it in its slot, or has it just after it is made again.
    pub reference: Ident,
    /// A macro that reaches it where it is shadowed.
    pub alias: Ident,
    /// Holds it once it is finished.
    pub cell: Ident,
    /// Decides whether it is kept: first for the cell, then for each condition if there are several.
    pub decisions: Vec<Ident>,
    /// Decides whether its variable has a value, where that is optional.
    pub is_there: Option<Ident>,
    /// Stands for its type, if that is needed and no decision does.
    pub ty: Option<Ident>,
    /// Whether it needs a stand-in to be reported as unused, since saving it counts as a use.
    pub is_unused: bool,
}

impl Variables {
    pub fn decision_for(&self, condition: usize) -> &Ident {
        self.decisions
            .get(condition + 1)
            .unwrap_or(&self.decisions[0])
    }
}

/// The locals for which something must stand for the type: a question, or a variable without a value.
pub(super) fn tied(
    context: &Context<'_, '_>,
    prologues: &[Prologue<'_, '_>],
    decisions: &Decisions<'_>,
) -> IdVec<LocalId, bool> {
    let locals = &context.lowered.tables.locals;
    let mut is_tied = locals.table(false);
    for local in prologues.iter().flat_map(Prologue::locals) {
        is_tied[local.id] |= local.is_declared && local.form != Some(Form::Value);
    }
    for local in locals.ids() {
        let declared = &locals[local];
        is_tied[local] |= declared.role == Role::Witness
            || !context.analysis.routes.needs[local].loans.is_empty();
        is_tied[local] |= context.analysis.keeping[local].crosses
            && (declared.precedes_glob || declared.saved.default.is_some());
    }
    // Keeping a local tells its own decision the type.
    let mut own = decisions.answers.table(None);
    for decision in &decisions.locals {
        own[decision.keeps] = Some(decision.local);
        (decision.traits.iter()).for_each(|it| own[it.is_implemented] = Some(decision.local));
    }
    for id in decisions.answers.ids() {
        decisions.answers[id].each_local(&mut |local| is_tied[local] |= own[id] != Some(local));
    }
    for report in &decisions.reports {
        report
            .question
            .each_local(&mut |local| is_tied[local] = true);
    }
    for decision in &decisions.locals {
        is_tied[decision.local] |=
            matches!(decision.cell, Cell::None) || decision.is_there.is_some();
        let required = decision.traits.iter().map(|it| &it.is_required);
        for question in decision.stores.iter().chain(required) {
            question.each_local(&mut |local| is_tied[local] |= local != decision.local);
        }
    }

    for place in decisions.probes.values().flat_map(|probe| &probe.place) {
        is_tied[place.local] = true;
    }
    for &local in &context.lowered.inputs.parameters {
        is_tied[local] |= context.analysis.has_whole_check();
    }
    is_tied
}

pub(super) fn stem(name: &str) -> String {
    match name.trim_matches('_') {
        stem if stem.starts_with(char::is_alphabetic) => stem.to_owned(),
        stem => format!("local{stem}"),
    }
}

pub(super) fn name(
    context: &Context<'_, '_>,
    decisions: &Decisions<'_>,
    is_tied: &IdVec<LocalId, bool>,
    names: &mut Names,
) -> IdVec<LocalId, Variables> {
    let (analysis, locals) = (context.analysis, &context.lowered.tables.locals);
    let none = Ident::new("unnamed", Span::mixed_site());
    let mut all = locals.table(Variables {
        saved: none.clone(),
        reference: none.clone(),
        alias: none.clone(),
        cell: none,
        decisions: Vec::new(),
        is_there: None,
        ty: None,
        is_unused: false,
    });
    let mut claim =
        |local: LocalId, role: &str| names.claim(&format!("{}_{role}", stem(&locals[local].name)));
    for decision in &decisions.locals {
        let local = decision.local;
        all[local].is_there = decision.is_there.map(|_| claim(local, "is_there"));
        all[local].cell = match context.is_flagged[local] {
            true => claim(local, "flag"),
            false => claim(local, "held"),
        };
        all[local].decisions = (0..=decision.stores.len())
            .map(|_| claim(local, "is_kept"))
            .collect();
    }
    for id in locals.ids() {
        let (variables, local) = (&mut all[id], &locals[id]);
        variables.ty = (is_tied[id] && variables.decisions.is_empty()).then(|| claim(id, "type"));
        if analysis.keeping[id].crosses {
            (variables.saved, variables.reference) = (claim(id, "saved"), claim(id, "ref"));
            variables.alias = claim(id, "shadowed");
            variables.is_unused = analysis.graph.locals[id].last_mention.is_none()
                && local.role == Role::Written
                && !local.spelling.starts_with('_');
        }
    }
    all
}
