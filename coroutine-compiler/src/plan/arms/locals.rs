//! What an arm does for the locals that it begins with, and for those that it declares.
//!
//! Each must drop where Rust would drop it, however the arm ends. A variable does so by itself. A local in a slot
//! gets a guard in its place, unless it would be the last to drop anyway.

use super::{Builder, Dropped, Status};
use crate::analyse::{Declared, Form};
use crate::ids::{GroupId, LocalId, ScopeId};
use crate::plan::prologue::{Arrives, Incoming};
use crate::plan::summary::Mention;
use crate::plan::{Action, Line, SlotPath};
use crate::prelude::*;
use crate::tree::PARAMETERS;

impl<'a> Builder<'a, '_> {
    /// Brings back what the piece begins with in this scope. Scopes come outermost first.
    pub(super) fn rebind(&mut self, scope: ScopeId) -> Vec<Line<'a>> {
        let mut actions = Vec::new();
        while let Some((declaration, local)) = self
            .prologue
            .entries
            .get(self.written)
            .filter(|(it, _)| it.scope == scope)
        {
            self.written += 1;
            match (&declaration.what, local) {
                (_, Some(local)) => self.incoming(local, &mut actions),
                (&Declared::Local(given), None) => {
                    let is_lent = self.tables.locals[given].is_lent;
                    actions.extend(is_lent.then_some(Action::Lend(given)));
                    actions.extend(self.tie(given).filter(|_| self.is_start()))
                }
                (Declared::Import(import), None) => actions.push(Action::Import(import)),
                (Declared::Macro(definition), None) => actions.push(Action::Macro(definition)),
                (Declared::Constant(name), None) => actions.push(Action::Constant(name)),
                (Declared::Unknown(_), None) => {}
            }
        }
        actions.into_iter().map(Line::Action).collect()
    }

    fn incoming(&mut self, incoming: &Incoming, actions: &mut Vec<Action<'a>>) {
        let &Incoming {
            id: local,
            form,
            arrives,
            ..
        } = incoming;
        let remade = &self.analysis.routes.remade[self.piece.cut];
        let remade = remade
            .iter()
            .find(|(_, bindings)| bindings.contains(&local));
        if let Some((route, bindings)) = remade.filter(|(_, bindings)| bindings[0] == local) {
            actions.push(Action::Remake(*route, bindings.clone()));
        }
        self.status[local] = match (arrives, form) {
            (Arrives::InPlace { .. }, _) => Status::InPlace,
            (Arrives::Moved, Some(Form::Held | Form::Flag)) => Status::Cell,
            _ if incoming.needs_flag => Status::Cell,
            _ => Status::Variable,
        };
        if let Arrives::InPlace { until } = arrives {
            actions.extend(self.guard(local));
            if self.summary.mention(local).is_some() {
                let is_optional = form == Some(Form::Optional);
                actions.push(self.borrow(local, false, until.is_none(), is_optional));
            }
            if let Some(target) = until {
                self.releases.get_or_default(target).push(local);
            }
        }
        let slot = incoming.is_in_slot.then(|| self.path(local));
        let bind = |is_cell| Action::Bind {
            local,
            is_cell,
            slot,
        };
        if incoming.is_declared {
            actions.push(Action::Declare(local));
            actions.extend(self.touch(local, None, false, false));
            actions.extend(self.alias(local).into_iter().chain(self.tie(local)));
        }
        match (arrives, form) {
            (Arrives::Moved, Some(Form::Value)) => {
                actions.push(bind(false));
                actions.extend(self.touch(local, self.summary.incoming.get(&local), true, false));
                actions.extend(self.alias(local));
                // Where an import has taken its name, something else would have been saved.
                let may_be_hidden = self.tables.locals[local].precedes_glob;
                actions.extend(self.tie(local).filter(|_| self.is_start() || may_be_hidden));
            }
            (Arrives::Moved, Some(Form::Optional)) => actions.push(Action::Unpack { local, slot }),
            (Arrives::Moved, _) => actions.push(bind(true)),
            (Arrives::InPlace { .. }, _) if self.is_start() => {
                actions.extend(self.inputs.is_tied[local].then_some(Action::Tie(local, slot)))
            }
            _ => {}
        }
        actions.extend(remade.map(|(route, _)| Action::Restore(*route, local)));
        actions.extend(incoming.needs_flag.then_some(Action::EmptyFlag(local)));
        actions.extend(incoming.must_hide.then_some(Action::Hide(local)));
        if incoming.is_on_the_stack() && self.context.may_drop(local) {
            self.stack.push(Dropped::Variable);
        }
    }

    /// What follows the user's own declaration of these locals. With `may_fill`, the last of them can go
    /// straight into its slot, which spares a large value a copy.
    pub(super) fn declared(&mut self, locals: &[LocalId], may_fill: bool) -> Vec<Line<'a>> {
        let (mut actions, mut follows_flag) = (Vec::new(), false);
        for (index, &local) in locals.iter().enumerate() {
            self.status[local] = Status::Variable;
            let mention = self.summary.declared.get(&local);
            // A flag must drop just where its local would, so the later bindings are declared after it.
            follows_flag |=
                !self.tables.locals[local].mutable && mention.is_some_and(|it| it.is_refilled);
            let has_value = self.analysis.graph.locals[local].is_initialised;
            let touch = |is_written| self.touch(local, mention, has_value, is_written);
            actions.extend(touch(true));
            if follows_flag {
                actions.extend([Action::Redeclare(local)].into_iter().chain(touch(false)));
            }
            actions.extend(self.alias(local).into_iter().chain(self.tie(local)));
            if mention.is_some_and(|it| it.changes_flag) {
                self.status[local] = Status::Cell;
                actions.push(Action::EmptyFlag(local));
                follows_flag = true;
            }
            if may_fill && index + 1 == locals.len() && self.can_fill(local) {
                self.status[local] = Status::InPlace;
                actions.extend(self.guard(local));
                actions.push(self.borrow(local, true, true, false));
            } else if self.context.may_drop(local) {
                self.stack.push(Dropped::Variable);
            }
        }
        actions.into_iter().map(Line::Action).collect()
    }

    fn can_fill(&self, local: LocalId) -> bool {
        let Some(slot) = self.slots.of(local).filter(|slot| slot.holds_value) else {
            return false;
        };
        let is_borrowed = self
            .summary
            .declared
            .get(&local)
            .is_some_and(|mention| mention.by_value.is_none());
        // If its group is in use already, nothing else may have to drop in between.
        let opened = self
            .stack
            .iter()
            .rposition(|dropped| dropped.group() == Some(slot.group));
        is_borrowed
            && self.saved_at_exits.get(&local) == Some(&true)
            && self.context.may_drop(local)
            && opened.is_none_or(|position| position + 1 == self.stack.len())
    }

    /// Sees to it that the local's slot drops at this point of the current scope.
    fn guard(&mut self, local: LocalId) -> Option<Action<'a>> {
        let slot = self.slots.of(local);
        let group = slot.filter(|_| self.context.may_drop(local))?.group;
        let last = self.stack.last();
        if last.is_some_and(|last| last.group() == Some(group)) {
            return None;
        }
        let scope = self.analysis.graph.locals[local].scope;
        let drops_last = last.is_none_or(|last| matches!(last, Dropped::Unguarded(_)));
        if drops_last && (scope == PARAMETERS || Some(scope) == self.outermost) {
            self.stack.push(Dropped::Unguarded(group));
            return None;
        }
        self.stack.push(Dropped::Guard(group));

        Some(Action::Guard(group))
    }

    /// The reference takes the local's own name, unless that is needed, or a macro could make it up.
    fn borrow(
        &self,
        local: LocalId,
        fills: bool,
        is_name_free: bool,
        is_optional: bool,
    ) -> Action<'a> {
        let has_own_name = is_name_free && !self.summary.has_opaque_macro;
        Action::Borrow {
            slot: self.path(local),
            fills,
            has_own_name,
            is_optional,
        }
    }

    pub(super) fn path(&self, local: LocalId) -> SlotPath {
        let guard = self.slots.of(local).map(|slot| Dropped::Guard(slot.group));
        SlotPath {
            local,
            is_guarded: guard.is_some_and(|guard| self.stack.contains(&guard)),
        }
    }

    /// Unless the arm surely reads the variable, and needs no `mut` for it.
    fn touch(
        &self,
        local: LocalId,
        mention: Option<&Mention>,
        has_value: bool,
        is_written: bool,
    ) -> Option<Action<'a>> {
        let (declared, crosses) = (
            &self.tables.locals[local],
            self.analysis.keeping[local].crosses,
        );
        let is_read = mention.map_or(self.saved_at_exits.contains_key(&local), |it| {
            it.is_named && !it.may_be_skipped
        });
        let is_changed = declared.mutable
            || self.analysis.graph.locals[local].is_updated
            || [&self.summary.incoming, &self.summary.declared]
                .iter()
                .any(|all| all.get(&local).is_some_and(|it| it.is_refilled));
        (crosses && !declared.is_generated() && (is_changed || !is_read || !has_value)).then_some(
            Action::Touch {
                local,
                has_value,
                is_written,
            },
        )
    }

    fn alias(&self, local: LocalId) -> Option<Action<'a>> {
        self.aliased
            .contains(&local)
            .then_some(Action::Alias(local))
    }

    fn tie(&self, local: LocalId) -> Option<Action<'a>> {
        self.inputs.is_tied[local].then_some(Action::Tie(local, None))
    }
}

impl Dropped {
    fn group(self) -> Option<GroupId> {
        match self {
            Self::Guard(group) | Self::Unguarded(group) => Some(group),
            Self::Variable => None,
        }
    }
}
