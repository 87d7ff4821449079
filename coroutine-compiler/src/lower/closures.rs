//! Lets a closure that borrows locals cross a yield, by making it where it is used.
//!
//! A closure without `move` holds only references, and Rust lets nothing change what they refer to. So a
//! new one does the same:
//!
//! ```text
//! let f = |x| x + n; yield_!(); f(1)   =>   yield_!(); (|x| x + n)(1)
//! ```
//!
//! The whole body is checked too, since the copies borrow for a shorter time.

use syn::Pat;

use super::Lowerer;
use crate::ids::LocalId;
use crate::prelude::*;
use crate::syntax;
use crate::tree::{
    Borrow, Closure, Expr, Leaf, Link, LoopKind, Mode, Operator, Pattern, Remade, Stmt, Tables,
    Test,
};

/// Closures that call one another twice would double in size with each.
const MAX_SIZE: usize = 2_000;

impl Lowerer {
    pub(super) fn remake_closures(&mut self, expr: &mut Expr) {
        if let Expr::Block(block) = expr {
            // A later closure may carry an earlier one past a suspension.
            for index in (0..block.stmts.len()).rev() {
                let (earlier, later) = block.stmts.split_at_mut(index + 1);
                if self.remake_closure(&earlier[index], later) {
                    block.stmts.remove(index);
                }
            }
        }
        expr.each_child_mut(&mut |child| self.remake_closures(child));
    }

    /// Puts the closure that `stmt` binds in the place of each later use, if that means the same.
    fn remake_closure(&mut self, stmt: &Stmt, later: &mut [Stmt]) -> bool {
        let Stmt::Let(node) = stmt else { return false };
        let (Pat::Ident(name), &[local], Some(value @ Expr::Closure(closure))) = (
            &node.head.pattern.syntax,
            &node.head.pattern.bindings[..],
            &node.value,
        ) else {
            return false;
        };
        let captures = closure.captures();
        if name.by_ref.is_some() || closure.is_move || closure.is_async_block || captures.is_empty()
        {
            return false;
        }
        let mentions = |stmt: &Stmt| stmt.exprs().any(|expr| expr.mentions(local));
        let Some(last) = later.iter().rposition(mentions) else {
            return false;
        };
        let later = &mut later[..=last];
        let Some(point) = later.iter().flat_map(Stmt::exprs).find_map(Expr::point) else {
            return false;
        };
        let mut check = Check {
            tables: &self.tables,
            local,
            closure: value,
            captures: &captures,
            names: self.names_in(value, &captures),
            required: Vec::new(),
            is_safe: can_be_copied(value),
        };
        later.iter().for_each(|stmt| check.stmt(stmt));
        let Check {
            is_safe, required, ..
        } = check;
        if is_safe {
            for (test, at) in required {
                self.require(test, at, ("closure_is_outlived", None), point);
            }
            let signature = self.new_witness("closure", value.span());
            let copy = Expr::Closure(Box::new(Closure {
                remade: Some(Remade { signature, point }),
                ..(**closure).clone()
            }));
            let exprs = later.iter_mut().flat_map(Stmt::exprs_mut);
            exprs.for_each(|expr| replace(expr, local, &copy));
            self.notes.needs_whole_check = true;
        }
        is_safe
    }

    /// What the closure names outside itself.
    fn names_in(&self, value: &Expr, captures: &[LocalId]) -> Vec<String> {
        let spelling = |&local: &LocalId| self.tables.locals[local].spelling.to_string();
        let mut names: Vec<_> = captures.iter().map(spelling).collect();
        value.each(&mut |part| {
            let name = part.as_path().and_then(|it| it.path.get_ident());
            names.extend(name.map(crate::syntax::spelling));
        });
        names
    }
}

/// A copy of an item or of what a macro hides would be another one.
fn can_be_copied(closure: &Expr) -> bool {
    let mut size = 0;
    !closure.any(&mut |part| {
        size += 1;
        size > MAX_SIZE
            || match part {
                Expr::Block(block) => block.stmts.iter().any(|it| matches!(it, Stmt::Item(_))),
                Expr::Leaf(leaf) => matches!(**leaf, Leaf::Other(_)),
                other => {
                    matches!(other, Expr::Macro(_))
                        || matches!(other.operator(), Some(Operator::Block(..)))
                }
            }
    })
}

/// Looks at the code between a closure and its last use.
///
/// A closure that goes through a `&` captures what that leads to, and Rust lets the reference be replaced. So
/// whatever overlaps a capture may only be read.
struct Check<'a> {
    tables: &'a Tables,
    local: LocalId,
    closure: &'a Expr,
    captures: &'a [LocalId],
    names: Vec<String>,
    /// What must hold for each use of a captured place to leave it alone.
    required: Vec<(Test, proc_macro2::Span)>,
    is_safe: bool,
}

impl Check<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(node) => {
                self.declares(&node.head.pattern.bindings);
                (node.value.iter()).for_each(|value| self.matches(&node.head.pattern, value));
            }
            Stmt::Expr(..) => {}
            Stmt::Import(_) | Stmt::Item(_) | Stmt::Macro(_) => self.is_safe = false,
        }
        stmt.exprs().for_each(|expr| self.expr(expr));
    }

    fn declares(&mut self, locals: &[LocalId]) {
        for &local in locals {
            let spelling = &*self.tables.locals[local].spelling;
            self.is_safe &= !self.names.iter().any(|name| name == spelling);
        }
    }

    fn is_changeable(&self, local: LocalId) -> bool {
        self.captures.contains(&local) && self.tables.locals[local].may_change()
    }

    /// Whether the place may overlap what the closure has captured.
    fn touches(&self, place: &Expr) -> bool {
        let root = place.root().as_local();
        root.is_some_and(|root| {
            self.is_changeable(root.local) && self.closure.overlaps(root.local, &place.fields())
        })
    }

    /// A closure captures all of what it indexes, so rustc sees a change to an element.
    fn is_path_of_capture(&self, place: &Expr) -> bool {
        let is_index = &mut |part: &Expr| matches!(part.operator(), Some(Operator::Index(_)));
        self.touches(place) && !place.any(is_index)
    }

    fn matches(&mut self, pattern: &Pattern, value: &Expr) {
        if self.is_path_of_capture(value) && !pattern.bindings.is_empty() {
            self.is_safe &= !syntax::has_ref_mut(&pattern.syntax);
            self.required
                .push((Test::Is("is_copy", value.clone()), value.span()));
        }
    }

    fn links(&mut self, links: &[Link]) {
        for link in links {
            if let Some((_, pattern)) = &link.pattern {
                self.declares(&pattern.bindings);
                self.matches(pattern, &link.value);
            }
        }
    }

    /// A `&mut` that is used as a value may be borrowed again, where anything else is copied or moved.
    fn passes(&mut self, value: &Expr) {
        if self.is_path_of_capture(value) {
            let is_unique = Test::Is("is_unique", value.clone());
            self.required.push((is_unique.negated(), value.span()));
        }
    }

    fn operand(&mut self, operator: &Operator, index: usize, place: &Expr) {
        match (operator, operator.mode(index)) {
            _ if !self.touches(place) || operator.is_transparent() => {}
            (Operator::Borrow(Borrow::Unique | Borrow::Raw, _), _) => self.is_safe = false,
            (Operator::Method(method), Mode::Receiver) => {
                let changes = Test::Changes(method.id);
                self.required.push((changes.negated(), method.name.span()));
            }
            (Operator::Macro(_), Mode::Receiver) => self.is_safe = false,
            (_, Mode::Place)
                if operator.is_compound_assignment() && self.is_path_of_capture(place) =>
            {
                let test = Test::Is("is_primitive", place.clone());
                self.required.push((test, place.span()));
            }
            (_, Mode::Value) => self.passes(place),
            _ => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.is_safe &= !expr.unparsed_mentions().contains(&self.local);
        match (expr, expr.parts()) {
            (Expr::Block(block), _) => {
                block.tail().inspect(|tail| self.passes(tail));
                return block.stmts.iter().for_each(|stmt| self.stmt(stmt));
            }
            _ if expr.hides_effects() => {
                self.is_safe &= !expr
                    .unparsed_mentions()
                    .iter()
                    .any(|&it| self.is_changeable(it));
            }
            (Expr::If(node), _) => self.links(&node.links),
            (Expr::Match(node), _) => {
                for arm in &node.arms {
                    self.declares(&arm.pattern.bindings);
                    self.matches(&arm.pattern, &node.scrutinee);
                    self.links(arm.links());
                    self.passes(&arm.branch.body);
                }
            }
            (Expr::Loop(node), _) => match &node.kind {
                LoopKind::For {
                    pattern, iterable, ..
                } => {
                    self.declares(&pattern.bindings);
                    self.passes(iterable);
                }
                LoopKind::While(link) => self.links(std::slice::from_ref(link)),
                LoopKind::Endless => {}
            },
            (Expr::Closure(closure), _) => {
                closure
                    .parameters
                    .iter()
                    .for_each(|it| self.declares(&it.bindings));
                self.is_safe &= !(closure.is_move && expr.mentions(self.local));
            }
            (_, Some((Operator::Block(..), _))) => self.is_safe &= !expr.mentions(self.local),
            (_, Some((Operator::Assign(_), [left, _]))) => {
                let is_assigned = |place: &&Expr| self.touches(place) || place.mentions(self.local);
                self.is_safe &= !left.assignees().iter().any(is_assigned);
            }
            _ => {}
        }
        if let Some((operator, operands)) = expr.parts() {
            (operands.iter().enumerate()).for_each(|(index, it)| self.operand(operator, index, it));
        }
        expr.each_child(&mut |child| self.expr(child));
    }
}

fn replace(expr: &mut Expr, local: LocalId, closure: &Expr) {
    match expr {
        Expr::Local(usage) if usage.local == local => return *expr = closure.clone().grouped(),
        Expr::Closure(inner) => replace(&mut inner.body, local, closure),
        Expr::Match(node) => {
            let guards = node.arms.iter_mut().flat_map(|arm| &mut arm.guard);
            for link in guards.flat_map(|(_, links)| links) {
                replace(&mut link.value, local, closure);
            }
        }
        Expr::Operation(operation) => {
            let is_used = operation.operands.iter().any(|it| it.mentions(local));
            match &mut operation.operator {
                Operator::Macro(known) => known.is_lowered |= is_used,
                Operator::Struct(literal) if is_used => {
                    (literal.fields.iter_mut())
                        .for_each(|field| _ = field.2.get_or_insert_default());
                }
                _ => {}
            }
        }
        _ => {}
    }
    expr.each_child_mut(&mut |child| replace(child, local, closure));
}
