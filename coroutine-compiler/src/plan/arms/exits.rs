//! The ends of an arm: what goes into each field and slot there.
//!
//! A local that has stayed in its slot needs nothing. Any other moves from its variable or its cell.

use super::{Builder, Dropped, Status};
use crate::analyse::Form;
use crate::ids::{CutId, LocalId, PointId, RouteId};
use crate::plan::prologue::Arrives;
use crate::plan::{Code, Content, Exit, ExitKind, Line, Value};
use crate::prelude::*;
use crate::tree::{Expr, Role};

impl<'a> Builder<'a, '_> {
    /// Finds which variables the exits need, and which of them are hidden there.
    pub(super) fn look_at_exits(&mut self) {
        let graph = &self.analysis.graph;
        for local in self.prologue.locals() {
            self.status[local.id] = match local.arrives {
                Arrives::InPlace { until: None } => Status::InPlace,
                _ => Status::Variable,
            };
        }
        for &exit in &self.summary.exits {
            for saved in &self.analysis.saved[exit] {
                let is_in_place = self.status[saved.local] == Status::InPlace
                    && graph.is_in_scope(saved.local, self.piece.cut)
                    && self.summary.loops.is_empty();
                if is_in_place {
                    continue;
                }
                if saved.form != Form::Flag {
                    *self.saved_at_exits.get_or_default(saved.local) |= saved.form == Form::Value;
                }
                let is_hidden = || {
                    graph
                        .locals_at(exit)
                        .any(|inner| graph.locals[inner].shadows == Some(saved.local))
                };
                if graph.locals[saved.local].is_shadowed && is_hidden() {
                    self.aliased.insert(saved.local);
                }
            }
        }
        // Stores and releases can be anywhere.
        for (&local, mention) in self.summary.mentions() {
            let is_released = mention.by_value.is_some()
                && self.slots.of(local).is_some()
                && !self.summary.loops.is_empty();
            if graph.locals[local].is_shadowed
                && (mention.changes_flag || mention.is_refilled || is_released)
            {
                self.aliased.insert(local);
            }
        }
    }

    pub(super) fn suspend(&self, point: PointId, cut: CutId, value: &'a Expr) -> Code<'a> {
        match self.tables.points[point].is_child {
            true => self.exit(ExitKind::Child(value), cut, true),
            false => self.exit(ExitKind::Yield(value), cut, true),
        }
    }

    pub(super) fn exit(&self, kind: ExitKind<'a>, cut: CutId, is_entered: bool) -> Code<'a> {
        let (mut slots, mut fields) = (Vec::new(), Vec::new());
        for field in &self.inputs.variants[self.inputs.positions[cut]].fields {
            let Content::Local(local, form) = field.content else {
                continue;
            };
            match (self.value(local, form), field.is_in_slot) {
                (Value::Take(_) | Value::EmptyCell(_), true) => {}
                (value, true) => slots.push((self.path(local), value)),
                (value, false) => fields.push(value),
            }
        }
        let guard = |dropped: &Dropped| match *dropped {
            Dropped::Guard(group) => Some(group),
            _ => None,
        };
        let exit = Exit {
            kind,
            cut,
            borrows: self.borrows(cut),
            stores: self
                .stores(self.context.lowered.cuts[cut].edge)
                .filter(|_| is_entered),
            slots,
            guards: self.stack.iter().rev().filter_map(guard).collect(),
            fields,
            jumps: true,
        };
        Code::block(vec![Line::Exit(Box::new(exit))], None)
    }

    /// A binding that only another route needs may have been moved, and that route's borrow covers it.
    fn borrows(&self, cut: CutId) -> Vec<(RouteId, LocalId)> {
        let is_held = |local: &LocalId| {
            let is_named = self.summary.incoming.contains_key(local)
                || self.summary.declared.contains_key(local);
            (is_named && self.tables.locals[*local].role == Role::Iterator)
                || self.analysis.saved[cut]
                    .iter()
                    .any(|saved| saved.local == *local && saved.is_used)
        };
        let remade = self.analysis.routes.remade[cut].iter().rev();
        let all = remade
            .flat_map(|(route, bindings)| bindings.iter().rev().map(|local| (*route, *local)));
        all.filter(|(_, local)| is_held(local)).collect()
    }

    fn value(&self, local: LocalId, form: Form) -> Value {
        match (self.status[local], form) {
            (Status::InPlace, _) => Value::Take(self.path(local)),
            (_, Form::Value) => Value::Variable(local),
            (_, Form::Optional) => Value::Optional(local),
            (Status::Cell, _) => Value::Cell(local),
            (Status::Variable, Form::Held) => Value::Keep(local),
            (Status::Variable, Form::Flag) => Value::EmptyCell(local),
        }
    }
}
