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
use crate::ids::{LocalId, PointId};
use crate::tree::{Borrow, Closure, Expr, Leaf, LoopKind, Operator, Remade, Role, Stmt, Test};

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
        let mut captures = Vec::new();
        value.each_local(&mut |it| captures.extend((it < closure.first_local).then_some(it)));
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
            lowerer: self,
            local,
            closure: value,
            captures: &captures,
            names: self.names_in(value, closure),
            calls: Vec::new(),
            is_safe: can_be_copied(value),
        };
        later.iter().for_each(|stmt| check.stmt(stmt));
        let Check { is_safe, calls, .. } = check;
        if is_safe {
            self.refuse_changes(calls, point);
            let signature = self.generate("closure", Role::Witness, false, value.span());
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

    /// The closure may have gone through a reference in the receiver, which Rust then lets a method replace.
    fn refuse_changes(
        &mut self,
        calls: Vec<(crate::ids::CallId, proc_macro2::Span)>,
        point: PointId,
    ) {
        for (call, at) in calls {
            let test = Test::Changes(call).negated();
            self.require(test, at, ("closure_is_outlived", None), point);
        }
    }

    /// What the closure names outside itself.
    fn names_in(&self, value: &Expr, closure: &Closure) -> Vec<String> {
        let mut names = Vec::new();
        value.each_local(&mut |local| {
            let spelling = self.tables.locals[local].spelling.to_string();
            names.extend((local < closure.first_local).then_some(spelling));
        });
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
struct Check<'a> {
    lowerer: &'a Lowerer,
    local: LocalId,
    closure: &'a Expr,
    captures: &'a [LocalId],
    names: Vec<String>,
    /// The calls on a captured local that might change it.
    calls: Vec<(crate::ids::CallId, proc_macro2::Span)>,
    is_safe: bool,
}

impl Check<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(node) => self.declares(&node.head.pattern.bindings),
            Stmt::Expr(..) => {}
            Stmt::Import(_) | Stmt::Item(_) | Stmt::Macro(_) => self.is_safe = false,
        }
        stmt.exprs().for_each(|expr| self.expr(expr));
    }

    fn declares<'l>(&mut self, locals: impl IntoIterator<Item = &'l LocalId>) {
        for &local in locals {
            let spelling = &*self.lowerer.tables.locals[local].spelling;
            self.is_safe &= !self.names.iter().any(|name| name == spelling);
        }
    }

    fn is_changeable(&self, local: LocalId) -> bool {
        let declared = &self.lowerer.tables.locals[local];
        self.captures.contains(&local) && (declared.mutable || !declared.is_shared_reference)
    }

    /// Whether the place may overlap what the closure has captured.
    fn touches(&self, place: &Expr) -> bool {
        let root = place.root().as_local();
        root.is_some_and(|root| {
            self.is_changeable(root.local) && self.closure.overlaps(root.local, &place.fields())
        })
    }

    fn expr(&mut self, expr: &Expr) {
        let hidden: &[LocalId] = match (expr, expr.parts()) {
            (Expr::Block(block), _) => return block.stmts.iter().for_each(|stmt| self.stmt(stmt)),
            (Expr::Macro(opaque), _) => {
                self.is_safe &= !opaque.mentions.iter().any(|&it| self.is_changeable(it));
                &opaque.mentions
            }
            (_, Some((Operator::Macro(known), _))) => &known.mentions,
            _ => &[],
        };
        self.is_safe &= !hidden.contains(&self.local);
        match (expr, expr.parts()) {
            (Expr::If(node), _) => self.declares(&Vec::from_iter(node.bindings())),
            (Expr::Match(node), _) => {
                self.declares(&Vec::from_iter(
                    node.arms.iter().flat_map(|arm| arm.bindings()),
                ));
            }
            (Expr::Loop(node), _) => match &node.kind {
                LoopKind::For { pattern, .. } => self.declares(&pattern.bindings),
                LoopKind::While(link) => {
                    self.declares(link.pattern.iter().flat_map(|it| &it.1.bindings))
                }
                LoopKind::Endless => {}
            },
            (Expr::Closure(closure), _) => {
                self.declares(closure.parameters.iter().flat_map(|it| &it.bindings));
                self.is_safe &= !(closure.is_move && expr.mentions(self.local));
            }
            (_, Some((Operator::Block(..), _))) => self.is_safe &= !expr.mentions(self.local),
            (_, Some((Operator::Assign(_), [left, _]))) => {
                let is_assigned = |place: &&Expr| self.touches(place) || place.mentions(self.local);
                self.is_safe &= !left.assignees().iter().any(is_assigned);
            }
            (_, Some((Operator::Borrow(Borrow::Unique | Borrow::Raw, _), [place]))) => {
                self.is_safe &= !self.touches(place);
            }
            (_, Some((Operator::Method(method), [receiver, ..]))) if self.touches(receiver) => {
                self.calls.push((method.id, method.name.span()));
            }
            _ => {}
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
