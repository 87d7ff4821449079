//! What a child of a race has registered with its run, so that it can be undone if the child loses.
//!
//! A claim goes into the scope of every race that it was made in. So the scope of a winner is just
//! forgotten, and what it registered stays with whatever is around it.

use alloc::vec::Vec;
use core::mem;

use super::state::{Core, Frame, Notice};
use crate::scheduler::tables::extras::Claim;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::growth::push_pruning;
use crate::scheduler::values::turn::ScopeId;

impl<W> Core<W> {
    /// Adds the claims from this height of the stack up to a scope of the running run.
    #[cold]
    pub(crate) fn add_claims(&mut self, scope: &mut Option<ScopeId>, from: usize) {
        let Some(index) = self.running() else {
            return;
        };
        let scopes = &mut self.extras.entry(index).scopes;
        let unused = || {
            scopes
                .last_key_value()
                .map_or(ScopeId::MIN, |(id, _)| id.saturating_add(1))
        };
        let id = *scope.get_or_insert_with(unused);
        let mut claims = mem::take(scopes.entry(id).or_default());
        for &claim in &self.claims[from..] {
            push_pruning(&mut claims, claim, |claims| {
                claims.retain(|&claim| self.is_open(index, claim));
            });
        }
        self.extras.entry(index).scopes.insert(id, claims);
    }

    fn is_open(&self, index: u32, claim: Claim) -> bool {
        let callbacks = self
            .extras
            .get(index)
            .and_then(|extra| extra.callbacks.as_ref());
        match claim {
            Claim::Child(child) => self.find(child).is_some(),
            Claim::Finally(id) => callbacks.is_some_and(|callbacks| callbacks.contains(id)),
        }
    }

    /// Forgets a scope of the running run, and returns its claims.
    #[inline]
    pub(crate) fn close_scope(&mut self, scope: Option<ScopeId>) -> Vec<Claim> {
        let claims = scope.and_then(|id| self.extras.get_mut(self.running()?)?.scopes.remove(&id));
        claims.unwrap_or_default()
    }
}

impl<W> Frame<'_, W> {
    /// Terminates the runs among these claims, youngest first.
    pub(in crate::scheduler) fn end_children(&mut self, claims: &[Claim]) {
        for &claim in claims.iter().rev() {
            if let Claim::Child(child) = claim {
                self.end(child, false);
            }
        }
    }

    /// Calls the `finally`s among these claims. `kind` names the loser in the report of a panic.
    pub(in crate::scheduler) fn call_finallys(&mut self, claims: &[Claim], kind: &'static str) {
        for &claim in claims {
            if let (Claim::Finally(id), Some(index)) = (claim, self.core.running())
                && let Some(callbacks) = &self.core.extras.entry(index).callbacks
                && let Some(mut finally) = callbacks.remove(id)
            {
                self.guard(index, kind, move |cx| {
                    finally.call(cx, Notice::Cleanup(Ending::Terminated));
                });
            }
        }
    }
}
