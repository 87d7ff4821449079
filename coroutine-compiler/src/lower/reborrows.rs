//! Finds the bindings that may borrow from a local, and says how to make them again after a yield.
//!
//! A machine cannot point into itself, but it can borrow again. While such a binding is in use, Rust
//! lets nothing change what it borrows, so the same expression gives the same reference. Whether it
//! does borrow from the machine depends on types, so each gets a [`Route`].

use std::collections::HashSet;

use proc_macro2::Span;
use syn::{Ident, Pat};

use super::sources::{self, Shape, Source};
use super::{Lowerer, Statement};
use crate::ids::{LocalId, RouteId, TargetId};
use crate::syntax::{self, Visitor};
use crate::tree::{
    Expr, Intrinsic, Let, LetHead, Link, Operator, Pattern, Reborrow, Role, Route, Test,
};

/// A loop whose head is read, and whose iterator is yet to be declared.
pub(super) struct Resumable {
    reborrow: Reborrow,
    pub position: LocalId,
}

impl Lowerer {
    pub(super) fn shape(&self, value: &Expr) -> Option<Shape> {
        // The fields of a named enum have one type each, whichever way is taken.
        sources::shape(value, &self.tables)
            .filter(|_| !self.is_named && sources::may_borrow_a_local(value, &self.tables))
    }

    /// Gives a route to the bindings of a `let` that are `wanted`, if they borrow from a local.
    pub(super) fn reborrow_let(
        &mut self,
        node: &mut Let<Expr>,
        wanted: &HashSet<LocalId>,
        prefix: &mut Vec<Statement>,
    ) {
        let (pattern, Some(value)) = (&node.head.pattern, &mut node.value) else {
            return;
        };
        let is_wanted = |local| wanted.contains(&local);
        match self.as_let_else(pattern, value) {
            Some((pattern, scrutinee)) => {
                self.reborrow_matched(&[&pattern], scrutinee, &is_wanted, prefix)
            }
            None => self.reborrow_matched(&[pattern], value, &is_wanted, prefix),
        }
    }

    /// Reads `let x = match value { Some(inner) => inner, None => return }` as
    /// `let Some(x) = value else { return }`, and likewise an `if let`.
    fn as_let_else<'a>(
        &self,
        outer: &Pattern,
        value: &'a mut Expr,
    ) -> Option<(Pattern, &'a mut Expr)> {
        let (Pat::Ident(name), &[local]) = (&outer.syntax, &outer.bindings[..]) else {
            return None;
        };
        let (inner, result, scrutinee) = match value {
            Expr::Match(node) => {
                let mut arms = node
                    .arms
                    .iter()
                    .filter(|arm| !arm.branch.body.diverges(&self.tables));
                let arm = arms.next().filter(|_| arms.next().is_none())?;
                (&arm.pattern, &arm.branch.body, &mut node.scrutinee)
            }
            Expr::If(node) if node.otherwise.body.diverges(&self.tables) => {
                match &mut node.links[..] {
                    [
                        Link {
                            pattern: Some((_, pattern)),
                            value,
                            ..
                        },
                    ] => (&*pattern, &node.then.body, value),
                    _ => return None,
                }
            }
            _ => return None,
        };
        let result = result.unbraced().as_local()?.local;
        let mut pattern = inner.clone();
        *pattern
            .bindings
            .iter_mut()
            .find(|binding| **binding == result)? = local;
        let is_alone =
            inner.bindings.len() == 1 && name.by_ref.is_none() && name.mutability.is_none();
        Rename(&self.tables.locals[result].ident, &name.ident).visit_pat(&mut pattern.syntax);
        is_alone.then_some((pattern, scrutinee))
    }

    /// Gives a route to each pattern that is matched against `value`, if it has a binding that borrows
    /// from it and that `is_wanted`.
    pub(super) fn reborrow_matched(
        &mut self,
        patterns: &[&Pattern],
        value: &mut Expr,
        is_wanted: &dyn Fn(LocalId) -> bool,
        prefix: &mut Vec<Statement>,
    ) {
        let is_coerced = patterns
            .iter()
            .any(|pattern| matches!(pattern.syntax, Pat::Type(_)));
        // A stated type coerces each branch, and without it they may not agree.
        let Some(shape) = self
            .shape(value)
            .filter(|_| !(is_coerced && matches!(value, Expr::If(_))))
        else {
            return;
        };
        // The pattern of a loop has its route already.
        if patterns
            .iter()
            .flat_map(|pattern| &pattern.bindings)
            .any(|&local| self.tables.locals[local].route.is_some())
        {
            return;
        }
        let root = value
            .as_local()
            .map(|usage| &self.tables.locals[usage.local]);
        let is_reference =
            root.is_some_and(|root| root.route.is_some() || root.is_unique_reference);
        let is_made_again = root.is_some_and(|root| root.route.is_some());
        let borrowing = |pattern: &Pattern| {
            let is_whole = matches!(syntax::bare_pattern(&pattern.syntax), Pat::Ident(_));
            let is_borrow = shape != Shape::Place
                || if is_whole {
                    is_made_again
                } else {
                    is_reference
                };
            borrowing(pattern, is_borrow)
        };
        let mut found: Vec<_> = patterns
            .iter()
            .map(|pattern| (*pattern, borrowing(pattern)))
            .collect();
        found.retain(|(_, bindings)| bindings.iter().any(|&local| is_wanted(local)));
        let Some((first, _)) = found.first() else {
            return;
        };
        let mut source = self.source(&first.syntax, None, prefix);
        let copy = source.copy(value);
        let (roots, tests) = (source.roots, source.tests);
        for (pattern, bindings) in found {
            let mut source = Source {
                roots: roots.clone(),
                tests: tests.clone(),
                ..self.source(&pattern.syntax, None, prefix)
            };
            source.matched(&pattern.syntax, &copy);
            let (roots, tests) = (source.roots, source.tests);
            self.route(Reborrow {
                source: copy.clone(),
                pattern: pattern.syntax.clone(),
                bindings,
                of_loop: None,
                roots,
                tests,
            });
        }
    }

    /// Reads the head of a `for`, and declares its position.
    pub(super) fn resumable(
        &mut self,
        item: &Pattern,
        iterable: &mut Expr,
        target: TargetId,
        prefix: &mut Vec<Statement>,
    ) -> Option<Resumable> {
        let is_in_text = self.shape(iterable)? == Shape::Letters;
        if !is_in_text && !sources::is_iterable(iterable, &self.tables) {
            return None;
        }
        let position = self.named_after(
            &item.syntax,
            "position",
            Role::Position,
            true,
            iterable.span(),
        );
        let declaration =
            LetHead::of(self.tables.pattern(position)).with(sources::start(is_in_text));
        prefix.push(Statement::Plain(declaration));
        let gives_values = is_in_text
            || matches!(iterable.operator(), Some(Operator::Method(method)) if method.name == "copied" || method.name == "bytes");
        let mut source = self.source(&item.syntax, Some(position), prefix);
        let reborrow = Reborrow {
            source: source.iterable(iterable),
            pattern: item.syntax.clone(),
            bindings: if gives_values {
                Vec::new()
            } else {
                borrowing(item, true)
            },
            of_loop: Some(target),
            roots: source.roots,
            tests: source.tests,
        };
        Some(Resumable { reborrow, position })
    }

    /// Makes the iterator and the item again together, since both may borrow uniquely:
    ///
    /// ```text
    /// let (iter, Some(item)) = resume(into_iter(head), position);
    /// ```
    pub(super) fn resume(
        &mut self,
        Resumable {
            mut reborrow,
            position,
        }: Resumable,
        iter: LocalId,
        wrap: &dyn Fn(Expr) -> Expr,
    ) -> RouteId {
        let at = reborrow.source.span();
        let operands = vec![wrap(reborrow.source), self.tables.mention(position)];
        reborrow.source = Expr::new(Operator::Intrinsic(Intrinsic::Resume, at), operands);
        reborrow.pattern = Pat::Tuple(syn::PatTuple {
            attrs: Vec::new(),
            paren_token: syn::token::Paren(Span::mixed_site()),
            elems: [
                syntax::binding(&self.tables.locals[iter].ident, false),
                syntax::some(reborrow.pattern, at),
            ]
            .into_iter()
            .collect(),
        });
        reborrow.bindings.insert(0, iter);
        self.route(reborrow)
    }

    fn source<'a>(
        &'a mut self,
        namesake: &'a Pat,
        position: Option<LocalId>,
        prefix: &'a mut Vec<Statement>,
    ) -> Source<'a> {
        Source {
            lowerer: self,
            prefix,
            namesake,
            position,
            roots: Vec::new(),
            tests: Vec::new(),
        }
    }

    fn route(&mut self, reborrow: Reborrow) -> RouteId {
        let id = self.tables.routes.next_id();
        for &local in &reborrow.bindings {
            self.tables.locals[local].route = Some(id);
        }
        self.tables.routes.push(Route::Reborrow(Box::new(reborrow)))
    }
}

/// Gives a binding of a pattern another name.
struct Rename<'a>(&'a Ident, &'a Ident);

impl Visitor for Rename<'_> {
    fn visit_pat(&mut self, pat: &mut Pat) {
        match pat {
            Pat::Ident(name) if name.ident == *self.0 => name.ident = self.1.clone(),
            _ => syntax::walk_pat(self, pat),
        }
    }
}

impl Source<'_> {
    /// Notes what the pattern looks into. It sees through references, and may so leave the machine.
    fn matched(&mut self, pat: &Pat, value: &Expr) {
        let (is_whole, is_coerced) = (
            matches!(syntax::bare_pattern(pat), Pat::Ident(_)),
            matches!(pat, Pat::Type(_)),
        );
        let is_by_ref =
            matches!(syntax::bare_pattern(pat), Pat::Ident(name) if name.by_ref.is_some());
        if !is_whole || is_coerced || (value.as_local().is_some() && !is_by_ref) {
            self.look_into(value);
        }
        if is_coerced {
            self.tests.push(Test::IsPlain(value.clone()));
        }
        let mut pending = syntax::subpatterns(syntax::bare_pattern(pat));
        while let Some(part) = pending.pop() {
            if is_destructuring(part) {
                let select = |other: &Pat| std::ptr::eq(other, part).then(|| code!(part));
                self.tests
                    .extend(syntax::narrowed(pat, &select).map(Test::StaysInside));
                pending.extend(syntax::subpatterns(part));
            }
        }
        let is_unique = syntax::bindings(pat, true)
            .iter()
            .any(|name| name.by_ref.is_some() && name.mutability.is_some());
        self.roots
            .iter_mut()
            .for_each(|root| root.is_borrowed_uniquely |= is_unique);
    }
}

fn is_destructuring(pat: &Pat) -> bool {
    match pat {
        Pat::Struct(syn::PatStruct { qself, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { qself, .. }) => qself.is_none(),
        other => matches!(
            other,
            Pat::Paren(_) | Pat::Slice(_) | Pat::Tuple(_) | Pat::Type(_)
        ),
    }
}

/// The bindings that refer into the matched value for as long as they live. If that `is_borrow`, so
/// do those without `ref`.
fn borrowing(pattern: &Pattern, is_borrow: bool) -> Vec<LocalId> {
    let (mut pending, mut found) = (vec![&pattern.syntax], Vec::new());
    while let Some(pat) = pending.pop() {
        match pat {
            Pat::Ident(name)
                if name.by_ref.is_some() || (is_borrow && name.mutability.is_none()) =>
            {
                found.extend(
                    name.subpat
                        .as_ref()
                        .is_none_or(|(_, inner)| matches!(**inner, Pat::Rest(_)))
                        .then_some(name),
                );
            }
            _ if is_destructuring(pat) => pending.extend(syntax::subpatterns(pat)),
            _ => {}
        }
    }
    let all = syntax::bindings(&pattern.syntax, pattern.is_refutable)
        .into_iter()
        .zip(&pattern.bindings);
    all.filter(|(name, _)| found.iter().any(|it| std::ptr::eq(*it, *name)))
        .map(|(_, local)| *local)
        .collect()
}
