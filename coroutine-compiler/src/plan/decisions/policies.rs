//! Asks whether a save needs a finished local, or whether dropping that only frees memory.
//!
//! The answer is a `SavePolicy` of the runtime. A local that no state uses again is *finished*.

use proc_macro2::Span;
use syn::Ident;

use super::{Asker, Cell, Decision};
use crate::analyse::{Form, Hint};
use crate::ids::LocalId;
use crate::plan::{Content, Question, Subject};
use crate::prelude::*;
use crate::tree::Role;

/// The arguments of the runtime's `save_policy`.
pub struct SavePolicy<'a> {
    pub is_required: Question<'a>,
    pub has_serde: Question<'a>,
    pub dropped: Subject<'a>,
}

impl SavePolicy<'_> {
    /// In the policy of a named enum's field, what stands for a value of its type.
    pub fn field() -> Ident {
        Ident::new("finished", Span::mixed_site())
    }
}

impl<'a> Asker<'a, '_> {
    /// A local that some state saves for its use `has_serde`, or the checks refuse it.
    pub(super) fn policy_of_cell(
        &self,
        decision: &Decision<'a>,
        has_serde: bool,
    ) -> Option<SavePolicy<'a>> {
        let is_inferred = !matches!(decision.cell, Cell::None | Cell::Named);
        let local = decision.local;
        let mut policy = (is_inferred && self.has_policy(local))
            .then(|| self.policy(Subject::local(local), has_serde))?;
        policy.is_required = policy.is_required.or(self.is_lent(local));
        Some(policy)
    }

    /// The types of a named enum's fields are fixed, so its impls ask again.
    pub(super) fn policies_of_fields(&mut self) {
        let Self {
            context, analysis, ..
        } = *self;
        for saved in context.states().flat_map(|cut| &analysis.saved[cut]) {
            let content = Content::Local(saved.local, saved.form);
            let is_known = self.decisions.fields.iter().any(|it| it.0 == content);
            if saved.is_used || !self.has_policy(saved.local) || is_known {
                continue;
            }
            let subject = Subject::Binding(SavePolicy::field());
            let mut policy = self.policy(subject.clone(), false);
            if saved.form == Form::Value {
                // A plain field needs something in its place.
                policy.is_required = policy.is_required.or(subject.ask("is_vacant").negated());
            }
            self.decisions.fields.push((content, policy));
        }
    }

    fn has_policy(&self, local: LocalId) -> bool {
        let facts = &self.analysis.graph.locals[local];
        // The traits of a closure cannot be asked for this early.
        let has_closure =
            matches!(facts.hint, Hint::Closure | Hint::HoldsClosure) || !facts.owns.is_empty();
        self.derives.uses_serde() && self.tables.locals[local].role == Role::Written && !has_closure
    }

    fn policy(&self, subject: Subject<'a>, has_serde: bool) -> SavePolicy<'a> {
        let traits = [
            (self.derives.serialize, "can_serialize"),
            (self.derives.deserialize, "can_deserialize"),
        ];
        let traits = traits
            .into_iter()
            .filter_map(|(derived, question)| derived.map(|_| subject.ask(question)));
        // A list of references would pass for `DeserializeOwned` until its lifetimes are checked.
        let implements = subject
            .ask("holds_borrows")
            .negated()
            .and(Question::All(traits.collect()));

        SavePolicy {
            is_required: subject.is_observable(),
            has_serde: if has_serde { Question::Yes } else { implements },
            dropped: subject.dropped(),
        }
    }
}
