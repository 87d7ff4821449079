//! Finds the bindings that may borrow from a local, and says how to make them again after a yield.
//!
//! A machine cannot point into itself, but it can borrow again. While such a binding is in use, Rust
//! lets nothing change what it borrows, so the same expression gives the same reference. Whether it
//! does borrow from the machine depends on types, so each gets a [`Route`].

use syn::{Ident, Pat};

use super::names::first_variable;
use super::sources::{self, Copier};
use super::{Lowerer, cursors};
use crate::ids::{LocalId, PointId, RouteId, TargetId};
use crate::prelude::*;
use crate::syntax::{self, Visitor};
use crate::tree::views::{self, Shape};
use crate::tree::{
    Borrow, Cursor, Expr, Intrinsic, LetHead, Link, Operator, Pattern, Reborrow, Role, Route, Stmt,
    Test,
};

/// A loop whose head is read, and whose iterator is yet to be declared.
pub(super) struct Resumable {
    reborrow: Reborrow,
    is_in_text: bool,
    pub position: LocalId,
}

impl Lowerer {
    fn shape_of_borrow(&self, value: &Expr) -> Option<Shape> {
        (self.shape(value)).filter(|_| self.can_reborrow && self.may_borrow_a_local(value))
    }

    /// Gives a route to the bindings of a `let`, if one that `is_wanted` borrows from a local.
    pub(super) fn reborrow_let(
        &mut self,
        pattern: &Pattern,
        value: &mut Expr,
        is_wanted: &dyn Fn(LocalId) -> bool,
    ) {
        match self.as_let_else(pattern, value) {
            Some((pattern, scrutinee)) => self.reborrow_matched(&[&pattern], scrutinee, is_wanted),
            None => self.reborrow_matched(&[pattern], value, is_wanted),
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
    ) {
        let is_coerced = patterns
            .iter()
            .any(|pattern| matches!(pattern.syntax, Pat::Type(_)));
        // A stated type coerces each branch, and without it they may not agree.
        let Some(shape) = self
            .shape_of_borrow(value)
            .filter(|_| !(is_coerced && matches!(value, Expr::If(_))))
        else {
            return;
        };
        // A `ref` would borrow what the view gave, and not what that refers to.
        if shape != Shape::Place && patterns.iter().any(|it| syntax::has_ref(&it.syntax)) {
            return;
        }
        let root = self.tables.local_of(value);
        let is_reference =
            root.is_some_and(|root| root.route.is_some() || root.is_unique_reference);
        let is_constant = self.starts_from_constant(value);
        let is_made_again = is_constant || root.is_some_and(|root| root.route.is_some());
        let borrowing = |pattern: &Pattern| {
            let is_whole = syntax::is_whole(&pattern.syntax);
            let is_borrow = shape != Shape::Place
                || if is_whole {
                    is_made_again
                } else {
                    is_reference
                };
            borrowing(pattern, is_borrow, false)
        };
        let mut found: Vec<_> = patterns
            .iter()
            .map(|pattern| (*pattern, borrowing(pattern)))
            .collect();
        found.retain(|(_, bindings)| bindings.iter().any(|&local| is_wanted(local)));
        let Some((first, _)) = found.first() else {
            return;
        };
        let mut source = self.source(&first.syntax);
        let copy = source.copy(value);
        let (roots, tests) = (source.roots, source.tests);
        for (pattern, bindings) in found {
            let mut source = self.source(&pattern.syntax);
            (source.roots, source.tests) = (roots.clone(), tests.clone());
            source.matched(&pattern.syntax, &copy);
            let (roots, mut tests, mut source) = (source.roots, source.tests, copy.clone());
            let is_whole = matches!(syntax::bare_pattern(&pattern.syntax), Pat::Ident(name) if name.by_ref.is_none());
            if is_whole && copy.as_local().is_some() {
                source = source.inside(Intrinsic::Reborrow);
            } else if is_whole && shape == Shape::Place {
                tests.push(Test::Is("is_shared", copy.clone()));
            }
            self.route(Reborrow {
                source,
                is_constant,
                pattern: pattern.syntax.clone(),
                bindings,
                of_loop: None,
                cursor: None,
                gives_values: false,
                roots,
                tests,
            });
        }
    }

    /// Reads the head of a `for`.
    pub(super) fn resumable(
        &mut self,
        item: &Pattern,
        iterable: &mut Expr,
        target: TargetId,
        body: &Expr,
    ) -> Option<Resumable> {
        let is_in_text = self.shape_of_borrow(iterable)? == Shape::Chars;
        if !is_in_text && !self.is_iterable(iterable) {
            return None;
        }
        let (variable, at) = (first_variable(&item.syntax), iterable.span());
        let position = self.named_for(variable, "position", Role::Position, true, at);
        let gives_only_values = is_in_text
            || syntax::has_ref(&item.syntax)
            || matches!(iterable.operator(), Some(Operator::Method(method)) if method.name == "copied" || method.name == "bytes");
        let is_value = |name: &String| views::is_in("bytes copied enumerate zip", name);
        let gives_values = iterable.calls().iter().any(is_value);
        let is_constant = self.starts_from_constant(iterable);
        let bindings = match (is_constant, gives_only_values) {
            _ if iterable.calls().iter().any(|name| name == "cloned") => Vec::new(),
            // A copy of an element may well be a reference.
            (true, _) if !is_in_text => borrowing(item, true, true),
            (_, true) => Vec::new(),
            _ => borrowing(item, true, false),
        };
        let mut source = self.source(&item.syntax);
        source.position = Some(position);
        let reborrow = Reborrow {
            source: source.iterable(iterable),
            pattern: item.syntax.clone(),
            bindings,
            is_constant,
            of_loop: Some(target),
            cursor: None,
            gives_values,
            roots: source.roots,
            tests: source.tests,
        };
        if !is_in_text && cursors::seek(&reborrow.source).1.known() != Some(false) {
            let may_conflict = |root| self.may_conflict(root, body);
            let may_conflict = reborrow.roots.iter().any(may_conflict);
            self.notes.cursors_need_whole_check |= may_conflict;
        }
        // On one way the loop goes on using it.
        if iterable.as_local().is_some() {
            *iterable = iterable.take().inside(Intrinsic::Reborrow);
        }
        Some(Resumable {
            reborrow,
            is_in_text,
            position,
        })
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
            is_in_text,
            position,
        }: Resumable,
        iter: LocalId,
        wrap: &dyn Fn(Expr) -> Expr,
        point: Option<PointId>,
        stmts: &mut Vec<Stmt>,
    ) -> RouteId {
        let (at, id) = (reborrow.source.span(), self.tables.routes.next_id());
        let start = match is_in_text {
            true => sources::start_of_text(),
            false => Expr::intrinsic(Intrinsic::Start(id), at, Vec::new()),
        };
        stmts.push(LetHead::of(self.tables.pattern(position)).with(start));
        let (items, is_needed) = cursors::seek(&reborrow.source);
        let point = point.filter(|_| !is_in_text && is_needed.known() != Some(false));
        let position = self.tables.mention(position);
        reborrow.cursor = point.map(|_| Cursor {
            route: RouteId(id.0 + 1),
            items,
            position: position.clone(),
            pattern: syntax::some(reborrow.pattern.clone(), at),
        });
        let operands = vec![wrap(reborrow.source), position.borrowed(Borrow::Shared, at)];
        reborrow.source = Expr::intrinsic(Intrinsic::Resume, at, operands);
        let iterator = syntax::binding(&self.tables.locals[iter].ident, false);
        reborrow.pattern = syntax::tuple(vec![iterator, syntax::some(reborrow.pattern, at)]);
        reborrow.bindings.insert(0, iter);
        self.route(reborrow);
        if let Some(point) = point {
            let test = Test::All(vec![Test::Takes(id), is_needed]);
            self.tables.routes.push(Route::Plain(test, point));
        }
        id
    }

    fn source(&mut self, pattern: &Pat) -> Copier<'_> {
        Copier::new(self, first_variable(pattern))
    }

    fn route(&mut self, reborrow: Reborrow) {
        let id = self.tables.routes.next_id();
        for &local in &reborrow.bindings {
            let local = &mut self.tables.locals[local];
            (local.route, local.is_constant) = (Some(id), reborrow.is_constant);
        }
        self.tables.routes.push(Route::Reborrow(Box::new(reborrow)));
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

impl Copier<'_> {
    /// Notes what the pattern looks into. It sees through references, and may so leave the machine.
    fn matched(&mut self, pat: &Pat, value: &Expr) {
        let (is_whole, is_coerced) = (syntax::is_whole(pat), matches!(pat, Pat::Type(_)));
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
                self.tests.extend(
                    syntax::narrowed(pat, &select)
                        .map(|part| Test::StaysInside(value.clone(), part)),
                );
                pending.extend(syntax::subpatterns(part));
            }
        }
        let is_unique = syntax::has_ref_mut(pat);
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
/// do those without `ref`. `with_copies` adds those that a `&` copies out.
fn borrowing(pattern: &Pattern, is_borrow: bool, with_copies: bool) -> Vec<LocalId> {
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
            Pat::Reference(node) if with_copies => pending.push(&node.pat),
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
