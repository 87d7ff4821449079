//! Keeps the rest of a value, when a pattern moves only a part out of it.
//!
//! Rust drops that rest at the end of the value's scope. But a partly moved value cannot be moved into a state. So
//! either the pattern is made to bind every part, or empty values are put in the place of those that it takes.

use syn::Pat;
use syn::spanned::Spanned;

use super::Lowerer;
use crate::prelude::*;
use crate::syntax;
use crate::tree::{Expr, LetHead, Link, LoopKind, Operator, Pattern, Purpose, Role, Stmt};

impl Lowerer {
    /// Binds each `_` of a pattern that has bindings too, if then nothing of a temporary is left:
    ///
    /// ```text
    /// (n, _) => body   =>   (n, part) => { temporary2 = part; body }
    /// ```
    pub(super) fn name_ignored(&mut self, pattern: &mut Pattern, body: &mut Expr) {
        let pat = &mut pattern.syntax;
        if pattern.bindings.is_empty() || !syntax::ignores_a_part(pat) || !can_bind_all(pat) {
            return;
        }
        let written = std::mem::take(&mut pattern.bindings);
        let (mut written, mut stmts, first) =
            (written.into_iter(), Vec::new(), self.pending.in_scope.len());
        syntax::each_leaf(pat, &mut |leaf| {
            if !matches!(leaf, Pat::Wild(_)) {
                let count = syntax::bindings(leaf, pattern.is_refutable).len();
                return pattern.bindings.extend(written.by_ref().take(count));
            }
            let part = self.generate("part", Role::Operand, false, leaf.span());
            let ignored = self.numbered(Role::Temporary, Purpose::Ignored, leaf.span());
            *leaf = self.tables.pattern(part).syntax;
            pattern.bindings.push(part);
            // The fields of a value drop from first to last.
            self.pending.in_scope.insert(first, ignored);
            let (ignored, part) = (self.tables.usage(ignored), self.tables.mention(part));
            let temporary = Expr::new(Operator::Temporary(ignored), vec![part]);
            stmts.push(Stmt::of(temporary.inside(crate::tree::Intrinsic::Make)));
        });
        stmts.push(Stmt::Expr(body.take(), None));
        *body = self.tables.block(stmts);
    }

    /// Notes the locals that are declared before a suspension point in their scope, and says whether the
    /// expression has one.
    pub(super) fn find_crossing(&mut self, expr: &Expr) -> bool {
        let mut suspends = matches!(expr.operator(), Some(Operator::Suspend(..)));
        if let Expr::Block(block) = expr {
            for stmt in block.stmts.iter().rev() {
                if let (Stmt::Let(node), true) = (stmt, suspends) {
                    self.crossing
                        .extend(node.head.pattern.bindings.iter().copied());
                }
                stmt.exprs()
                    .for_each(|expr| suspends |= self.find_crossing(expr));
            }
            return suspends;
        }
        expr.each_child(&mut |child| suspends |= self.find_crossing(child));
        match expr {
            Expr::If(node) if suspends => self.crossing.extend(node.bindings()),
            Expr::Match(node) if suspends => self
                .crossing
                .extend(node.arms.iter().flat_map(|arm| arm.bindings())),
            _ => {}
        }
        suspends
    }

    /// Lets each other pattern that leaves a rest of a local take its parts afterwards, when empty values
    /// can be put in their place:
    ///
    /// ```text
    /// Job { name, .. } => body   =>   Job { name: _, .. } => { let (name,) = parts; body }
    /// ```
    pub(super) fn separate_parts(&mut self, expr: &mut Expr) {
        expr.each_child_mut(&mut |child| self.separate_parts(child));
        match expr {
            Expr::Match(node) => {
                for arm in node.arms.iter_mut().filter(|arm| arm.guard.is_none()) {
                    self.separate_in(&mut arm.pattern, &node.scrutinee, &mut arm.branch.body);
                }
            }
            Expr::If(node) => {
                if let Some(Link {
                    pattern: Some((_, pattern)),
                    value,
                    ..
                }) = node.links.last_mut()
                {
                    self.separate_in(pattern, value, &mut node.then.body);
                }
            }
            Expr::Loop(node) => {
                if let LoopKind::While(Link {
                    pattern: Some((_, pattern)),
                    value,
                    ..
                }) = &mut node.kind
                {
                    self.separate_in(pattern, value, &mut node.body.body);
                }
            }
            Expr::Block(block) => {
                for mut stmt in std::mem::take(&mut block.stmts) {
                    let parts = match &mut stmt {
                        Stmt::Let(node) if node.head.attrs.is_empty() => (node.value.as_ref())
                            .and_then(|value| self.separate(&mut node.head.pattern, value)),
                        _ => None,
                    };
                    block.stmts.extend([stmt].into_iter().chain(parts));
                }
            }
            _ => {}
        }
    }

    fn separate_in(&mut self, pattern: &mut Pattern, place: &Expr, body: &mut Expr) {
        let parts = self.separate(pattern, place);
        self.tables.prepend(Vec::from_iter(parts), body);
    }

    /// Takes the bindings out of the pattern, and returns their `let`.
    fn separate(&mut self, pattern: &mut Pattern, place: &Expr) -> Option<Stmt> {
        let root = place.root().as_local()?.local;
        let locals = &self.tables.locals;
        let is_owned = !locals[root].is_reference();
        if pattern.bindings.is_empty()
            || !(is_owned && place.is_local_or_field() && self.crossing.contains(&root))
            || !syntax::ignores_a_part(&pattern.syntax)
            || (pattern.bindings.iter()).any(|&binding| locals[binding].route.is_some())
        {
            return None;
        }
        let (mut bare, mut parts, mut is_simple) = (pattern.syntax.clone(), pattern.clone(), true);
        syntax::each_leaf(&mut parts.syntax, &mut |leaf| match leaf {
            Pat::Ident(name) if name.by_ref.is_none() && name.subpat.is_none() => {
                name.mutability = None
            }
            other => {
                is_simple &= syntax::bindings(other, pattern.is_refutable).is_empty()
                    && !matches!(other, Pat::Reference(_) | Pat::Macro(_))
            }
        });
        if !is_simple {
            return None;
        }
        syntax::each_leaf(&mut bare, &mut |leaf| {
            if !syntax::bindings(leaf, pattern.is_refutable).is_empty() {
                *leaf = Pattern::wildcard().syntax;
            }
        });
        (pattern.syntax, pattern.bindings) = (bare, Vec::new());
        let (head, place) = (
            self.tables.tuple_of(&parts.bindings),
            self.tables.mention_again(place),
        );
        Some(LetHead::of(head).with(Expr::new(Operator::Parts(Box::new(parts)), vec![place])))
    }
}

/// Only of the standard types is it known that they have no destructor, which would forbid moving a part
/// out. If the variant is the user's after all, rustc refuses that.
fn can_bind_all(pat: &Pat) -> bool {
    match pat {
        Pat::Wild(_) => true,
        _ if matches!(pat, Pat::Tuple(_) | Pat::Slice(_)) || syntax::is_standard_variant(pat) => {
            syntax::subpatterns(pat).into_iter().all(can_bind_all)
        }
        _ => !syntax::ignores_a_part(pat) && !syntax::has_ref(pat),
    }
}
