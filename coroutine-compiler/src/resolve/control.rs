//! Reads blocks, branches, loops and jumps.
//!
//! Each loop and labelled block gets a target, and each jump is bound to one, so no later stage looks at labels.

use proc_macro2::Span;
use quote::ToTokens;
use syn::{Attribute, BinOp, Error, Expr as Syntax, Item, Lifetime, Pat};

use super::{Resolver, adaptors, reference};
use crate::ids::TargetId;
use crate::parse::{HAS_SERDE, find_yield, refuse_yields_in_item};
use crate::prelude::*;
use crate::syntax::{self, Saved};
use crate::tree::{
    Arm, Block, Expr, Jump, Labelled, Let, LetHead, Link, Loop, LoopKind, Match, Operator, Stmt,
    Target,
};

impl Resolver<'_> {
    pub(super) fn control(&mut self, expr: Syntax, inner_attrs: Vec<Attribute>) -> Expr {
        match expr {
            Syntax::Block(syn::ExprBlock {
                label: None, block, ..
            }) => self.block(block, inner_attrs),
            Syntax::Block(node) => self.target(node.label, false, |this, target| {
                let body = this.block(node.block, inner_attrs);
                let body = this.tables.branch(body);
                Expr::Labelled(Box::new(Labelled { target, body }))
            }),
            Syntax::Unsafe(node) => {
                let mut expr = self.block(node.block, inner_attrs);
                if let Expr::Block(block) = &mut expr {
                    block.unsafety = Some(node.unsafe_token);
                }
                expr
            }
            Syntax::If(node) => {
                let (links, then) = self.scoped(|this| {
                    (
                        this.links(*node.cond),
                        this.block(node.then_branch, Vec::new()),
                    )
                });
                let otherwise = node.else_branch.map(|(_, otherwise)| self.expr(*otherwise));
                self.tables.if_(node.if_token.span, links, then, otherwise)
            }
            Syntax::Match(node) => Expr::Match(Box::new(Match {
                token: node.match_token.span,
                scrutinee: self.expr(*node.expr),
                braces: node.brace_token.span,
                inner_attrs,
                arms: node
                    .arms
                    .into_iter()
                    .map(|arm| self.scoped(|this| this.arm(arm)))
                    .collect(),
            })),
            Syntax::Loop(node) => self.target(node.label, true, |this, target| {
                this.tables.targets[target].is_endless = true;
                let body = this.block(node.body, inner_attrs);
                this.loop_(node.loop_token.span, target, LoopKind::Endless, body)
            }),
            Syntax::While(node) => self.target(node.label, true, |this, target| {
                let (token, links) = (node.while_token.span, this.links(*node.cond));
                let body = this.block(node.body, inner_attrs);
                match <[Link; 1]>::try_from(links) {
                    Ok([link]) => this.loop_(token, target, LoopKind::While(link), body),
                    // With several ways to fail, each needs an edge of its own.
                    Err(links) => this.tables.while_as_loop(token, target, links, body),
                }
            }),
            Syntax::ForLoop(node) => {
                let yields = || find_yield(node.body.to_token_stream()).is_some();
                let sources = self.sources(&node.expr, None);
                if sources.len() > 1 && yields() {
                    self.note_merge(sources, None);
                }
                let is_saved = self.is_saved() && yields();
                let mut iterable = match self.header.signature.boxes_by_callee && yields() {
                    true => self.saved_value(*node.expr),
                    false => self.expr(*node.expr),
                };
                if HAS_SERDE && is_saved {
                    adaptors::make_savable(&mut iterable, &self.tables);
                }
                self.target(node.label, true, |this, target| {
                    let kind = LoopKind::For {
                        pattern: this.pattern(*node.pat, false),
                        iterable,
                        runs_out: this.tables.edges.next(),
                    };
                    let body = this.block(node.body, inner_attrs);
                    this.loop_(node.for_token.span, target, kind, body)
                })
            }
            Syntax::Break(node) => {
                let value = node.expr.map(|value| self.operand(*value));
                self.jump(node.break_token.span, node.label, false, value)
            }
            Syntax::Continue(node) => self.jump(node.continue_token.span, node.label, true, None),
            other => self.unsupported(&other),
        }
    }

    pub(super) fn block(&mut self, block: syn::Block, inner_attrs: Vec<Attribute>) -> Expr {
        let scope = self.tables.scopes.next();
        let stmts = self.scoped(|this| this.statements(block.stmts));
        Expr::Block(Box::new(Block {
            is_written: true,
            braces: block.brace_token.span,
            unsafety: None,
            inner_attrs,
            scope,
            stmts,
        }))
    }

    fn statements(&mut self, mut stmts: Vec<syn::Stmt>) -> Vec<Stmt> {
        for index in 0..stmts.len() {
            let (before, [stmt, after @ ..]) = stmts.split_at_mut(index) else {
                break;
            };
            let is_import = |stmt: &&syn::Stmt| matches!(stmt, syn::Stmt::Item(Item::Use(_)));
            let others = before.iter().chain(&*after).filter(|stmt| !is_import(stmt));
            if let syn::Stmt::Item(item) = stmt {
                self.declare_item(item, &|| {
                    others.clone().map(ToTokens::to_token_stream).collect()
                });
            }
        }
        let mut resolved = Vec::new();
        // The macros that may declare a local, and that no yield has followed yet.
        let mut declaring = Vec::new();
        for stmt in stmts {
            let points = self.tables.points.next_id();
            let Some(stmt) = self.statement(stmt) else {
                continue;
            };
            if self.tables.points.next_id() > points {
                while let Some(index) = declaring.pop() {
                    forbid_hidden_locals(&mut resolved[index]);
                }
            }
            if let Stmt::Expr(Expr::Macro(opaque), _) = &stmt
                && self
                    .scopes
                    .own_macro(&opaque.call.path)
                    .is_none_or(|own| own.may_declare)
            {
                declaring.push(resolved.len());
            }
            resolved.push(stmt);
        }
        resolved
    }

    fn statement(&mut self, stmt: syn::Stmt) -> Option<Stmt> {
        Some(match stmt {
            syn::Stmt::Local(local) => Stmt::Let(Box::new(self.let_(local))),
            // A lone `;`.
            syn::Stmt::Expr(Syntax::Verbatim(tokens), _) if tokens.is_empty() => return None,
            syn::Stmt::Expr(expr, semicolon) => Stmt::Expr(self.expr(expr), semicolon),
            syn::Stmt::Macro(mut call) => {
                let saved = Saved::take(&mut call.attrs, &mut self.errors);
                self.lift_attributes(call.attrs);
                let expr = self.macro_call(call.mac);
                let expr = self.apply_saved(saved, expr, true);
                Stmt::Expr(expr, call.semi_token)
            }
            syn::Stmt::Item(item) => {
                let tokens = item.to_token_stream();
                if let Err(error) = refuse_yields_in_item(tokens.clone()) {
                    self.errors.push(error);
                }
                match item {
                    Item::Use(import) => Stmt::Import(Box::new(import)),
                    Item::Macro(definition) => Stmt::Macro(Box::new(self.macro_rules(definition))),
                    _ => Stmt::Item(tokens),
                }
            }
        })
    }

    fn let_(&mut self, mut local: syn::Local) -> Let<Expr> {
        let saved = Saved::take(&mut local.attrs, &mut self.errors);
        self.check_default(&saved);
        let merged = (local.init.as_ref()).map(|init| self.merged_by_let(&local.pat, &init.expr));
        let (value, otherwise) = match local.init {
            Some(syn::LocalInit {
                expr,
                diverge: Some((_, otherwise)),
                ..
            }) => (Some(self.operand(*expr)), Some(self.expr(*otherwise))),
            init => (init.map(|init| self.expr(*init.expr)), None),
        };
        let kind = match (&local.pat, value.as_ref().and_then(Expr::operator)) {
            (Pat::Type(typed), _) if matches!(*typed.pat, Pat::Ident(_)) => reference(&typed.ty),
            (Pat::Ident(_), Some(Operator::Borrow(kind, _))) => Some(*kind),
            _ => None,
        };
        let is_iterator =
            matches!(local.pat, Pat::Ident(_)) && value.as_ref().is_some_and(adaptors::is_iterator);
        let pattern = self.pattern(local.pat, otherwise.is_some());
        self.save_as(&saved, &pattern.bindings);
        for &id in &pattern.bindings {
            self.tables.locals[id].attrs.clone_from(&local.attrs);
            self.tables.locals[id].note_reference(kind);
            self.tables.locals[id].is_iterator = is_iterator;
        }
        for (parameters, &id) in merged.into_iter().flatten().zip(&pattern.bindings) {
            self.note_merge(parameters, Some(id));
        }
        let head = LetHead {
            attrs: local.attrs,
            token: local.let_token.span,
            pattern,
            semicolon: local.semi_token.span,
            witness: None,
        };
        Let {
            head,
            value,
            otherwise,
        }
    }

    /// Reads a condition, and declares what it binds.
    pub(super) fn links(&mut self, condition: Syntax) -> Vec<Link> {
        fn has_let(expr: &Syntax) -> bool {
            match expr {
                Syntax::Binary(node) if matches!(node.op, BinOp::And(_)) => {
                    has_let(&node.right) || has_let(&node.left)
                }
                other => matches!(other, Syntax::Let(_)),
            }
        }
        let (mut rest, mut tests) = (condition, Vec::new());
        while has_let(&rest) {
            let Syntax::Binary(node) = rest else { break };
            tests.push(*node.right);
            rest = *node.left;
        }
        tests.push(rest);
        let is_chain = tests.len() > 1;
        let link = |test| match test {
            Syntax::Let(test) => {
                let value = self.operand(*test.expr);
                let pattern = Some((test.let_token.span, self.pattern(*test.pat, true)));
                Link {
                    pattern,
                    ..self.tables.link(value)
                }
            }
            test => {
                let value = if is_chain {
                    self.operand(test)
                } else {
                    self.expr(test)
                };
                self.tables.link(value)
            }
        };
        tests.into_iter().rev().map(link).collect()
    }

    fn arm(&mut self, arm: syn::Arm) -> Arm<Expr> {
        let (pat, guard) = match arm.pat {
            Pat::Guard(guarded) => (*guarded.pat, Some((guarded.if_token.span, *guarded.guard))),
            pat => (pat, None),
        };
        let pattern = self.pattern(pat, true);
        let outer = self
            .barrier
            .replace("a match guard; test this inside the arm");
        let guard = guard.map(|(token, condition)| (token, self.links(condition)));
        self.barrier = outer;
        let body = self.expr(*arm.body);
        Arm {
            attrs: arm.attrs,
            pattern,
            guard,
            branch: self.tables.branch(body),
        }
    }

    fn target(
        &mut self,
        label: Option<syn::Label>,
        is_loop: bool,
        visit: impl FnOnce(&mut Self, TargetId) -> Expr,
    ) -> Expr {
        let target = self.tables.targets.push(Target {
            label: label.map(|label| label.name),
            is_loop,
            ..Target::default()
        });
        self.enclosing.push(target);
        let expr = self.scoped(|this| visit(this, target));
        self.enclosing.pop();
        expr
    }

    /// The target of a loop that the user did not write, round code that has been read already.
    pub(super) fn generated_loop(&mut self, parts: &[&Expr], has_value: bool) -> TargetId {
        let has = |test: fn(&Expr) -> bool| parts.iter().any(|part| part.any(&mut { test }));
        self.tables.targets.push(Target {
            is_loop: true,
            has_value,
            is_escaped: has(|expr| matches!(expr.operator(), Some(Operator::Jump(_)))),
            has_opaque_macro: has(Expr::hides_effects),
            ..Target::default()
        })
    }

    fn loop_(&mut self, token: Span, target: TargetId, kind: LoopKind, body: Expr) -> Expr {
        Expr::Loop(Box::new(Loop {
            token,
            target,
            entry: self.tables.edges.next(),
            kind,
            body: self.tables.branch(body),
        }))
    }

    /// The position in `enclosing` of what a jump goes to.
    fn find_target(&self, label: Option<&Lifetime>) -> Option<usize> {
        let target = |position: usize| &self.tables.targets[self.enclosing[position]];
        let mut positions = (0..self.enclosing.len()).rev();
        let Some(label) = label else {
            return positions.find(|&position| target(position).is_loop);
        };
        let name = |position: usize| {
            target(position)
                .label
                .as_ref()
                .filter(|name| name.ident == label.ident)
        };
        let hygiene = syntax::hygiene_of(label.ident.span());
        let is_same = |name: &Lifetime| syntax::hygiene_of(name.ident.span()) == hygiene;
        let same = positions
            .clone()
            .find(|&position| name(position).is_some_and(is_same));
        same.or_else(|| positions.find(|&position| name(position).is_some()))
    }

    fn jump(
        &mut self,
        token: Span,
        label: Option<Lifetime>,
        is_continue: bool,
        value: Option<Expr>,
    ) -> Expr {
        let is_valid = |&position: &usize| {
            !is_continue || self.tables.targets[self.enclosing[position]].is_loop
        };
        let Some(position) = self.find_target(label.as_ref()).filter(is_valid) else {
            let message = "there is no enclosing loop or label for this to jump to";
            return self.refuse(Error::new(token, message));
        };
        for &inner in &self.enclosing[position + 1..] {
            self.tables.targets[inner].is_escaped = true;
        }
        let target = self.enclosing[position];
        self.tables.targets[target].has_break |= !is_continue;
        self.tables.targets[target].has_value |= value.is_some();
        let jump = Jump {
            token,
            target,
            is_continue,
            is_labelled: label.is_some(),
            is_implied: false,
            edge: self.tables.edges.next(),
        };
        Expr::new(Operator::Jump(jump), value.into_iter().collect())
    }
}

/// A statement macro can declare a local that the attribute cannot see, and so could not save. In
/// the position of an expression, rustc refuses such an expansion. That of a tuple's field still lets it
/// have a `#[cfg]`, as logging macros do.
fn forbid_hidden_locals(stmt: &mut Stmt) {
    if let Stmt::Expr(call, semicolon) = stmt {
        let at = call.span();
        *call = Expr::tuple(vec![call.take()], at);
        semicolon.get_or_insert_default();
    }
}
