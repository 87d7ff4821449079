//! Visits the parts of an expression, and answers the questions that only need such a walk.

use super::{Expr, Link, LoopKind, Operator, Stmt};
use crate::ids::{EdgeId, LocalId, PointId};
use crate::prelude::*;

fn values(links: &[Link]) -> impl Iterator<Item = &Expr> {
    links.iter().map(|link| &link.value)
}

impl Stmt {
    /// The expressions that the statement evaluates.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let (first, second) = match self {
            Self::Let(node) => (node.value.as_ref(), node.otherwise.as_ref()),
            Self::Expr(expr, _) => (Some(expr), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let (first, second) = match self {
            Self::Let(node) => (node.value.as_mut(), node.otherwise.as_mut()),
            Self::Expr(expr, _) => (Some(expr), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

impl Expr {
    /// Calls `visit` on each expression directly inside this one, in source order.
    pub fn each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        match self {
            Self::Leaf(_) | Self::Local(_) | Self::Macro(_) => {}
            Self::Operation(operation) => {
                for operand in &operation.operands {
                    visit(operand);
                }
            }
            Self::Closure(closure) => visit(&closure.body),
            Self::Block(block) => block.stmts.iter().flat_map(Stmt::exprs).for_each(visit),
            Self::Labelled(labelled) => visit(&labelled.body.body),
            Self::If(node) => {
                values(&node.links).for_each(&mut *visit);
                visit(&node.then.body);
                visit(&node.otherwise.body);
            }
            Self::Match(node) => {
                visit(&node.scrutinee);
                for arm in &node.arms {
                    values(arm.links()).for_each(&mut *visit);
                    visit(&arm.branch.body);
                }
            }
            Self::Loop(node) => {
                match &node.kind {
                    LoopKind::Endless => {}
                    LoopKind::While(link) => visit(&link.value),
                    LoopKind::For { iterable, .. } => visit(iterable),
                }
                visit(&node.body.body);
            }
        }
    }

    /// The same, to change them. It does not go into closures.
    pub fn each_child_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::Leaf(_) | Self::Local(_) | Self::Macro(_) | Self::Closure(_) => {}
            Self::Operation(operation) => operation.operands.iter_mut().for_each(visit),
            Self::Block(block) => block
                .stmts
                .iter_mut()
                .flat_map(Stmt::exprs_mut)
                .for_each(visit),
            Self::Labelled(labelled) => visit(&mut labelled.body.body),
            Self::If(node) => {
                node.links.iter_mut().for_each(|it| visit(&mut it.value));
                visit(&mut node.then.body);
                visit(&mut node.otherwise.body);
            }
            Self::Match(node) => {
                visit(&mut node.scrutinee);
                (node.arms.iter_mut()).for_each(|arm| visit(&mut arm.branch.body));
            }
            Self::Loop(node) => {
                if let LoopKind::While(Link { value, .. })
                | LoopKind::For {
                    iterable: value, ..
                } = &mut node.kind
                {
                    visit(value);
                }
                visit(&mut node.body.body);
            }
        }
    }

    /// Whether `test` holds for the expression or for one inside it.
    pub fn any(&self, test: &mut dyn FnMut(&Self) -> bool) -> bool {
        let mut is_found = test(self);
        self.each_child(&mut |child| is_found = is_found || child.any(test));
        is_found
    }

    /// Calls `visit` on the expression and then on each one inside it.
    pub fn each<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        self.each_child(&mut |child| child.each(visit));
    }

    /// Calls `visit` on each local that it names, in macros too.
    pub fn each_local(&self, visit: &mut dyn FnMut(LocalId)) {
        self.each(&mut |expr| match (expr, expr.operator()) {
            (Self::Local(usage), _) | (_, Some(Operator::Temporary(usage))) => visit(usage.local),
            _ => {
                for &local in expr.unparsed_mentions() {
                    visit(local);
                }
            }
        });
    }

    /// If it is a macro call, the locals that it names in tokens that are no operands.
    pub fn unparsed_mentions(&self) -> &[LocalId] {
        match (self, self.operator()) {
            (Self::Macro(opaque), _) => &opaque.mentions,
            (_, Some(Operator::Macro(known))) => &known.mentions,
            _ => &[],
        }
    }

    /// Whether it is a macro call that may jump, return, or assign to its [`Self::unparsed_mentions`].
    pub fn hides_effects(&self) -> bool {
        matches!(self, Self::Macro(_))
            || matches!(self.operator(), Some(Operator::Macro(known)) if known.hides_effects)
    }

    pub fn has_closure(&self) -> bool {
        self.any(&mut |part| matches!(part, Self::Closure(_)))
    }

    /// The names of the functions and methods that it calls, outermost first.
    pub fn calls(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.each(&mut |expr| {
            let name = match expr.parts() {
                Some((Operator::Call(_), [callee, ..])) => callee.last_name(),
                Some((Operator::Method(method), _)) => Some(&method.name),
                _ => None,
            };
            names.extend(name.map(crate::syntax::spelling));
        });
        names
    }

    pub fn mentions(&self, local: LocalId) -> bool {
        let mut is_found = false;
        self.each_local(&mut |other| is_found |= other == local);
        is_found
    }

    /// Whether it names the local, other than in a field that lies apart from these.
    pub fn overlaps(&self, local: LocalId, fields: &[&syn::Member]) -> bool {
        if self
            .root()
            .as_local()
            .is_some_and(|usage| usage.local == local)
        {
            let is_apart = self
                .fields()
                .iter()
                .zip(fields)
                .any(|(own, other)| own != other);
            let is_in_index = |place: &Self| matches!(place.bare().parts(), Some((_, [_, index])) if index.mentions(local));
            return !is_apart || [self].into_iter().chain(self.bases()).any(is_in_index);
        }
        let mut is_found = self.unparsed_mentions().contains(&local);
        self.each_child(&mut |child| is_found = is_found || child.overlaps(local, fields));
        is_found
    }

    /// The first suspension point in it.
    pub fn point(&self) -> Option<PointId> {
        let mut found = None;
        self.each_child(&mut |child| {
            if found.is_none() {
                found = child.point();
            }
        });
        match self.operator() {
            Some(&Operator::Suspend(point, _)) if found.is_none() => Some(point),
            _ => found,
        }
    }

    pub fn suspends(&self) -> bool {
        self.point().is_some()
    }

    /// Whether it may make temporaries that outlive it, to the end of the enclosing statement.
    pub fn leaves_temporaries(&self) -> bool {
        match self.bare() {
            Self::Leaf(_) | Self::Local(_) | Self::Loop(_) => false,
            Self::Block(block) => block.tail().is_some_and(Self::leaves_temporaries),
            Self::If(node) => node.links.iter().any(|link| link.pattern.is_some()),
            other => !matches!(
                other.parts(),
                Some((Operator::Tuple(_) | Operator::Jump(_), []))
            ),
        }
    }

    /// The edges of the expression itself, without those of its parts.
    pub fn edges(&self) -> Vec<EdgeId> {
        match self {
            Self::Operation(operation) => match operation.operator {
                Operator::Lazy {
                    skips, finishes, ..
                } => vec![skips, finishes],
                Operator::Jump(jump) => vec![jump.edge],
                _ => Vec::new(),
            },
            Self::Labelled(labelled) => vec![labelled.body.end],
            Self::If(node) => {
                let failures = node.links.iter().map(|link| link.fails);
                failures
                    .chain([node.then.end, node.otherwise.end])
                    .collect()
            }
            Self::Match(node) => node.arms.iter().map(|arm| arm.branch.end).collect(),
            Self::Loop(node) => [node.entry, node.body.end]
                .into_iter()
                .chain(node.kind.exit())
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The parts of the left side of a destructuring assignment that are places.
    pub fn assignees(&self) -> Vec<&Self> {
        match self.bare().parts() {
            _ if self.is_place() => vec![self],
            Some((Operator::Call(_), [_, parts @ ..]))
            | Some((Operator::Array(_) | Operator::Struct(_) | Operator::Tuple(_), parts)) => {
                parts.iter().flat_map(Self::assignees).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl LoopKind {
    /// The edge on which a `while` or a `for` runs out.
    pub fn exit(&self) -> Option<EdgeId> {
        match self {
            Self::Endless => None,
            Self::While(link) => Some(link.fails),
            Self::For { runs_out, .. } => Some(*runs_out),
        }
    }
}
