//! Reduces the branches and loops that suspend to a [`Flow`].
//!
//! A condition or a scrutinee that suspends is evaluated first, in a statement of its own. If no branch suspends
//! after that, the expression stays as the user wrote it.

use proc_macro2::Span;
use syn::BinOp;

use super::{Flow, Lowerer, Repeat, Statement};
use crate::prelude::*;
use crate::tree::{Arm, Branch, Expr, If, Labelled, Leaf, Link, Loop, LoopKind, Match, Mode};

impl Lowerer {
    fn branch(&mut self, branch: Branch<Expr>) -> Branch<Flow> {
        Branch {
            scope: branch.scope,
            body: self.flow(branch.body),
            end: branch.end,
        }
    }

    pub(super) fn labelled(&mut self, Labelled { target, body }: Labelled<Expr>) -> Flow {
        let body = self.branch(body);
        Flow::Labelled(Box::new(Labelled { target, body }))
    }

    /// Only its first link can suspend.
    pub(super) fn if_(&mut self, mut node: If<Expr>, prefix: &mut Vec<Statement>) -> Flow {
        let is_chain = node.links.len() > 1;
        if let Some(Link { pattern, value, .. }) =
            node.links.first_mut().filter(|link| link.value.suspends())
        {
            let mode = pattern.as_ref().map_or(Mode::Value, |_| Mode::Place);
            *value = self.operand(value.take(), mode, prefix);
            if is_chain || pattern.is_some() {
                *value = value.take().grouped();
            }
        }
        if !node.then.body.suspends() && !node.otherwise.body.suspends() {
            return Flow::Plain(Expr::If(Box::new(node)));
        }
        Flow::If(Box::new(If {
            token: node.token,
            links: node.links,
            then: self.branch(node.then),
            otherwise: self.branch(node.otherwise),
        }))
    }

    pub(super) fn match_(&mut self, mut node: Match<Expr>, prefix: &mut Vec<Statement>) -> Flow {
        if node.scrutinee.suspends() {
            node.scrutinee = self.operand(node.scrutinee.take(), Mode::Place, prefix);
        }
        if !node.arms.iter().any(|arm| arm.branch.body.suspends()) {
            return Flow::Plain(Expr::Match(Box::new(node)));
        }
        let mut arms = Vec::new();
        for arm in node.arms {
            arms.push(Arm {
                branch: self.branch(arm.branch),
                attrs: arm.attrs,
                pattern: arm.pattern,
                guard: arm.guard,
            });
        }
        Flow::Match(Box::new(Match {
            token: node.token,
            scrutinee: node.scrutinee,
            braces: node.braces,
            inner_attrs: node.inner_attrs,
            arms,
        }))
    }

    /// It is a `loop`, or a `for` whose head alone suspends.
    pub(super) fn loop_(&mut self, mut node: Loop, prefix: &mut Vec<Statement>) -> Flow {
        if let LoopKind::For { iterable, .. } = &mut node.kind {
            *iterable = self.operand(iterable.take(), Mode::Value, prefix);
            return Flow::Plain(Expr::Loop(Box::new(node)));
        }
        let head = self.cut(node.token);
        let body = self.branch(node.body);
        self.cuts[head].span = self.latest_span();
        Flow::Loop(Box::new(Repeat {
            token: node.token,
            target: node.target,
            head,
            body,
        }))
    }

    /// `a && b` is `if a { b } else { false }`, and `a || b` is `if a { true } else { b }`.
    pub(super) fn lazy_as_if(&mut self, op: BinOp, mut operands: Vec<Expr>) -> Expr {
        let (is_or, span) = (matches!(op, BinOp::Or(_)), Span::mixed_site());
        let decided = Leaf::Literal(syn::Lit::Bool(syn::LitBool::new(is_or, span)));
        let mut then = self.tables.braced(operands.remove(1).regrouped());
        let mut otherwise = self.tables.braced(Expr::leaf(decided));
        if is_or {
            std::mem::swap(&mut then, &mut otherwise);
        }
        let links = vec![self.tables.link(operands.remove(0).regrouped())];
        self.tables.if_(span, links, then, Some(otherwise))
    }
}
