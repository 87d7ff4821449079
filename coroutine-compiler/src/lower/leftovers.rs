//! Names the temporaries that Rust keeps alive through a branch, a loop or a block that suspends.
//!
//! ```text
//! match lock().state { .. }   =>   match lock() { mut guard => match guard.state { .. } }
//! ```
//!
//! As a local, such a value can be saved. If the types do not allow that, it drops at the next cut, with
//! a warning if that can be observed.

use proc_macro2::Span;
use syn::Pat;

use super::temporaries::{ignores_a_part, is_made_at_run_time, makes_value};
use super::{Lowerer, Statement};
use crate::ids::LocalId;
use crate::syntax;
use crate::tree::{
    Arm, Borrow, Doubt, Expr, Intrinsic, Leaf, Let, LetHead, LoopKind, Match, Mode, Operator,
    Pattern, Role, Route, Stmt, Test, generated_braces, methods,
};

/// The temporaries of one scrutinee, in the order of evaluation.
struct Named {
    all: Vec<(LocalId, Expr)>,
    /// Whether all that has been passed is either named or without effects, so that a later temporary can
    /// be made before it.
    is_in_order: bool,
    /// Whether each must be dropped before an `else`, for which it must be known if it is consumed.
    is_exact: bool,
}

impl Lowerer {
    /// For an `if`, a `match` or a `for` that suspends.
    pub(super) fn name_leftovers(&mut self, mut expr: Expr) -> Expr {
        let first = match &expr {
            Expr::If(node) => Some(node.then.scope),
            Expr::Loop(node) => Some(node.body.scope),
            Expr::Match(node) => node.arms.first().map(|arm| arm.branch.scope),
            _ => None,
        };
        if !first.is_some_and(|scope| self.seen.insert(scope)) {
            return expr;
        }
        let is_ours = |body: &Expr| matches!(body, Expr::Block(block) if !block.is_written);
        let mut named = Named {
            all: Vec::new(),
            is_in_order: !self.is_named,
            is_exact: false,
        };
        let mut parts = Vec::new();
        match &mut expr {
            Expr::Match(node) if node.arms.iter().any(|arm| arm.branch.body.suspends()) => {
                self.name_temporaries(&mut node.scrutinee, false, &mut named);
                let arms = node
                    .arms
                    .iter_mut()
                    .filter(|arm| arm.branch.body.suspends());
                let arms = arms
                    .map(|arm| (&mut arm.pattern, &mut arm.branch.body))
                    .collect();
                parts = self.name_ignored(&mut node.scrutinee, arms, &mut named);
                self.doubt_scrutinee(&node.scrutinee);
            }
            Expr::If(node)
                if [&node.then.body, &node.otherwise.body]
                    .iter()
                    .any(|body| !is_ours(body) && body.suspends()) =>
            {
                named.is_exact = !is_ours(&node.otherwise.body);
                let [first, others @ ..] = &mut node.links[..] else {
                    return expr;
                };
                if let Some((_, pattern)) = &mut first.pattern {
                    self.name_temporaries(&mut first.value, false, &mut named);
                    if node.then.body.suspends() && others.is_empty() && !named.is_exact {
                        parts = self.name_ignored(
                            &mut first.value,
                            vec![(pattern, &mut node.then.body)],
                            &mut named,
                        );
                    } else if node.then.body.suspends() && others.is_empty() {
                        parts = self.name_wildcards(&first.value, pattern, &mut node.then.body);
                    }
                }
                node.links
                    .iter()
                    .filter(|link| link.pattern.is_some())
                    .for_each(|link| self.doubt_scrutinee(&link.value));
                if named.is_exact && !named.all.is_empty() {
                    let mut stmts: Vec<_> = named
                        .all
                        .iter()
                        .rev()
                        .map(|(local, _)| self.end(*local, node.token))
                        .collect();
                    stmts.push(Stmt::Expr(node.otherwise.body.take(), None));
                    node.otherwise.body = self.tables.block(stmts);
                }
            }
            Expr::Loop(node) if node.body.body.suspends() => {
                if let LoopKind::For { iterable, .. } = &mut node.kind {
                    self.name_temporaries(iterable, false, &mut named);
                    self.doubt_scrutinee(iterable);
                }
            }
            _ => {}
        }
        self.around(expr, parts, named)
    }

    /// Makes the arm of a `for` loop keep what its pattern leaves of the item.
    pub(super) fn name_rest_of_item(&mut self, item: &mut Pattern, body: &mut Expr, next: &Expr) {
        if self.is_named || item.bindings.is_empty() || !ignores_a_part(&item.syntax) {
            return;
        }
        let parts = self.name_wildcards(next, item, body);
        if !parts.is_empty() {
            // They drop after the bindings, and so must be declared before them.
            let whole = self.named_after(&item.syntax, "item", Role::Temporary, false, next.span());
            let matched = self.single_arm(whole, item, body.take());
            *body = self.around(
                matched,
                parts,
                Named {
                    all: Vec::new(),
                    is_in_order: false,
                    is_exact: false,
                },
            );
        } else {
            let whole = self.named_after(
                &item.syntax,
                "item",
                Role::Leftover { is_probed: false },
                true,
                item_span(&item.syntax),
            );
            *body = self.single_arm(whole, item, body.take());
        }
    }

    /// `match whole { item => body }`, and `whole` in place of the item's pattern.
    fn single_arm(&mut self, whole: LocalId, item: &mut Pattern, body: Expr) -> Expr {
        let (pattern, value) = (
            std::mem::replace(item, self.tables.pattern(whole)),
            self.tables.mention(whole),
        );
        self.matched(value, pattern, body)
    }

    fn matched(&mut self, scrutinee: Expr, pattern: Pattern, body: Expr) -> Expr {
        let arm = Arm {
            attrs: Vec::new(),
            pattern,
            guard: None,
            branch: self.tables.branch(body),
        };
        self.seen.insert(arm.branch.scope);
        Expr::Match(Box::new(Match {
            token: syntax::generated(scrutinee.span()),
            scrutinee,
            braces: generated_braces(),
            inner_attrs: Vec::new(),
            arms: vec![arm],
        }))
    }

    fn around(&mut self, mut expr: Expr, parts: Vec<LocalId>, named: Named) -> Expr {
        if !parts.is_empty() {
            let mut stmts: Vec<_> = parts
                .iter()
                .rev()
                .map(|&part| LetHead::of(self.tables.pattern(part)).deferred())
                .collect();
            stmts.push(Stmt::Expr(expr, None));
            expr = self.tables.block(stmts);
        }
        named
            .all
            .into_iter()
            .rev()
            .fold(expr, |inner, (local, value)| {
                self.matched(value, self.tables.pattern(local), inner)
            })
    }

    /// Drops the temporary before an `else`, as edition 2024 does.
    fn end(&mut self, local: LocalId, at: Span) -> Stmt {
        let route = self.tables.routes.push(Route::EndsBeforeElse(local, at));
        Stmt::of(Expr::new(
            Operator::Intrinsic(Intrinsic::End(route), at),
            vec![self.tables.mention(local)],
        ))
    }

    /// `is_place` tells whether the expression is borrowed or looked into, rather than moved.
    fn name_temporaries(&mut self, expr: &mut Expr, is_place: bool, named: &mut Named) {
        named.is_in_order &= !expr.suspends();
        let Expr::Operation(operation) = expr else {
            named.is_in_order &= matches!(expr, Expr::Leaf(_) | Expr::Local(_) | Expr::Closure(_));
            return;
        };
        let (operator, was_in_order) = (&operation.operator, named.is_in_order);
        if matches!(
            operator,
            Operator::Lazy { .. } | Operator::Macro(_) | Operator::Intrinsic(..)
        ) {
            operation.operands.iter().for_each(|operand| {
                named.is_in_order &= !leaves_borrowed_temporaries(operand, true)
            });
        } else {
            for (index, operand) in operation.operands.iter_mut().enumerate() {
                let is_place = match (operator, operator.mode(index)) {
                    _ if operator.is_transparent() => is_place,
                    (Operator::Method(method), Mode::Receiver) => {
                        may_borrow(&method.name.to_string())
                    }
                    (Operator::Call(_), _) | (_, Mode::Value) => false,
                    _ => true,
                };
                let is_receiver = index == 0 && matches!(operator, Operator::Method(_));
                match is_place
                    && is_receiver
                    && named.is_exact
                    && !is_surely_probed(operand)
                    && !operand.is_place()
                {
                    true => named.is_in_order = false,
                    false => self.name_temporaries(operand, is_place, named),
                }
            }
        }
        let has_effect = matches!(
            operator,
            Operator::Call(_) | Operator::Macro(_) | Operator::Method(_) | Operator::Try(_)
        ) || operator.assigns();
        if is_place
            && was_in_order
            && is_made_at_run_time(expr)
            && !(named.is_exact && leaves_borrowed_temporaries(expr, false))
        {
            let local = self.leftover("temporary", named.is_exact, expr.span());
            named
                .all
                .push((local, std::mem::replace(expr, self.tables.mention(local))));
            named.is_in_order = true;
        } else {
            named.is_in_order &= !has_effect;
        }
    }

    fn leftover(&mut self, name: &str, is_probed: bool, at: Span) -> LocalId {
        self.generate(name, Role::Leftover { is_probed }, true, at)
    }

    /// Keeps what the patterns leave of a scrutinee that is itself a temporary. Returns the locals that
    /// must be declared before it.
    fn name_ignored(
        &mut self,
        scrutinee: &mut Expr,
        arms: Vec<(&mut Pattern, &mut Expr)>,
        named: &mut Named,
    ) -> Vec<LocalId> {
        let (mut parts, mut needs_whole) = (Vec::new(), false);
        for (pattern, body) in arms {
            let own = self.name_wildcards(scrutinee, pattern, body);
            needs_whole |=
                own.is_empty() && !pattern.bindings.is_empty() && ignores_a_part(&pattern.syntax);
            parts.extend(own);
        }
        if needs_whole && !self.is_named && makes_value(scrutinee) && !scrutinee.suspends() {
            let local = self.leftover("scrutinee", false, scrutinee.span());
            named.all.push((
                local,
                std::mem::replace(scrutinee, self.tables.mention(local)),
            ));
        }
        parts
    }

    /// Binds each `_` of a pattern that has bindings too, if all that it ignores can be bound:
    ///
    /// ```text
    /// (n, _) => body   =>   (n, part) => { ignored = part; body }
    /// ```
    fn name_wildcards(
        &mut self,
        scrutinee: &Expr,
        pattern: &mut Pattern,
        body: &mut Expr,
    ) -> Vec<LocalId> {
        let (mut syntax, mut wildcards) = (pattern.syntax.clone(), Vec::new());
        if self.is_named
            || pattern.bindings.is_empty()
            || !makes_value(scrutinee)
            || !find_wildcards(&mut syntax, &mut wildcards)
        {
            return Vec::new();
        }
        let (mut stmts, mut parts, mut bound) = (Vec::new(), Vec::new(), Vec::new());
        for wildcard in wildcards {
            let at = item_span(wildcard);
            let (part, ignored) = (
                self.generate("part", Role::Temporary, false, at),
                self.leftover("ignored", false, at),
            );
            *wildcard = self.tables.pattern(part).syntax;
            stmts.push(Stmt::of(
                self.tables
                    .mention(ignored)
                    .assigned(self.tables.mention(part)),
            ));
            parts.push(ignored);
            bound.push(part);
        }
        if !parts.is_empty() {
            let (mut bound, mut written) = (
                bound.into_iter().peekable(),
                std::mem::take(&mut pattern.bindings).into_iter(),
            );
            let local = |name: &syn::PatIdent| {
                bound
                    .next_if(|&part| self.tables.locals[part].ident == name.ident)
                    .or_else(|| written.next())
            };
            pattern.bindings = syntax::bindings(&syntax, pattern.is_refutable)
                .into_iter()
                .filter_map(local)
                .collect();
            pattern.syntax = syntax;
            stmts.push(Stmt::Expr(body.take(), None));
            *body = self.tables.block(stmts);
        }
        parts
    }

    /// In `let x = &*make();` and `let x = (&make(), 1);` the temporary lives to the end of the block.
    pub(super) fn name_extended(&mut self, node: &mut Let<Expr>, before: &mut Vec<Statement>) {
        let (pat, Some(value)) = (&node.head.pattern.syntax, &mut node.value) else {
            return;
        };
        let (borrow, is_typed) = (
            value.operator().and_then(borrow),
            matches!(pat, Pat::Type(_)),
        );
        let is_referred_to = syntax::bindings(pat, false)
            .iter()
            .any(|name| name.by_ref.is_some());
        let place = match (value, borrow) {
            (Expr::Operation(operation), Some(_)) => &mut operation.operands[0],
            (value, _) if is_referred_to && value.is_place() => value,
            (value, _) => return self.name_inner_extended(value, before),
        };
        // Without a stated type, nothing is expected of the value, so it means the same in a `let`.
        let is_whole = !place.is_place()
            && !is_typed
            && !place.any(&mut |part| matches!(part, Expr::Closure(_) | Expr::Macro(_)));
        let is_promoted = match borrow {
            Some(Borrow::Unique) => matches!(place.parts(), Some((Operator::Array(_), []))),
            _ => {
                !place.any(&mut |part| matches!(part, Expr::Local(_)) || is_made_at_run_time(part))
            }
        };
        let root = place.root_mut();
        if self.is_named {
            self.doubt_guard(
                root,
                "at the next yield",
                "bind it with a `let` of its own, with its type",
            );
        } else if is_made_at_run_time(root) || (is_whole && !is_promoted) {
            let local = self.named_after(
                pat,
                "temporary",
                Role::Leftover { is_probed: false },
                true,
                root.span(),
            );
            let value = std::mem::replace(root, self.tables.mention(local));
            before.push(Statement::Plain(
                LetHead::of(self.tables.pattern(local)).with(value.regrouped()),
            ));
        }
    }

    /// Further inside, each is assigned where it stands, to keep the order of evaluation.
    fn name_inner_extended(&mut self, expr: &mut Expr, before: &mut Vec<Statement>) {
        let mut inner = |expr: &mut Expr| self.name_inner_extended(expr, before);
        match expr {
            Expr::Block(block) => {
                if let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut() {
                    inner(tail);
                }
            }
            Expr::If(node) => [&mut node.then.body, &mut node.otherwise.body]
                .into_iter()
                .for_each(inner),
            Expr::Match(node) => node
                .arms
                .iter_mut()
                .for_each(|arm| inner(&mut arm.branch.body)),
            Expr::Operation(operation) => {
                match (&operation.operator, &mut operation.operands[..]) {
                    (Operator::Borrow(Borrow::Shared | Borrow::Unique, _), [place]) => {
                        let root = place.root_mut();
                        if !self.is_named && is_made_at_run_time(root) {
                            let local = self.leftover("temporary", false, root.span());
                            before.push(Statement::Plain(
                                LetHead::of(self.tables.pattern(local)).deferred(),
                            ));
                            let value = std::mem::replace(root, self.tables.mention(local));
                            *expr = expr
                                .take()
                                .after(self.tables.mention(local).assigned(value));
                        }
                    }
                    (Operator::Call(_), [callee, fields @ ..]) if callee.is_constructor() => {
                        fields.iter_mut().for_each(inner)
                    }
                    (
                        Operator::Array(_)
                        | Operator::Cast(..)
                        | Operator::Group
                        | Operator::Paren(_)
                        | Operator::Struct(_)
                        | Operator::Tuple(_),
                        parts,
                    ) => {
                        parts.iter_mut().for_each(inner);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn doubt_scrutinee(&mut self, scrutinee: &Expr) {
        self.doubt_guards(
            scrutinee,
            "at the next yield at the latest",
            "bind it with a `let` first",
        );
    }

    /// Warns of each guard that the expression makes as a temporary, and that has no name.
    pub(super) fn doubt_guards(&mut self, expr: &Expr, when: &str, fix: &str) {
        let Some((operator, operands)) = expr.parts().filter(|(operator, _)| {
            !matches!(operator, Operator::Lazy { .. } | Operator::Suspend(..))
        }) else {
            return;
        };
        for (index, operand) in operands.iter().enumerate() {
            let is_consumed = matches!(operator, Operator::Method(method) if !may_borrow(&method.name.to_string()) && guard_of(operand).is_none_or(|_| is_unwrapping(&method.name)));
            if operator.mode(index) != Mode::Value && !is_consumed {
                self.doubt_guard(operand, when, fix);
            }
            self.doubt_guards(operand, when, fix);
        }
    }

    fn doubt_guard(&mut self, expr: &Expr, when: &str, fix: &str) {
        if let Some(lock) = guard_of(expr) {
            let name = self.name_of(lock.root());
            let message =
                format!("this guard of {name} drops {when}, where plain Rust would keep it; {fix}");
            let tests = self.tests(vec![Test::IsUnobservable(expr.clone())]);
            self.tables.doubts.push(Doubt {
                at: expr.span(),
                message,
                tests,
                route: None,
            });
        }
    }
}

fn borrow(operator: &Operator) -> Option<Borrow> {
    match operator {
        Operator::Borrow(kind @ (Borrow::Shared | Borrow::Unique), _) => Some(*kind),
        _ => None,
    }
}

fn item_span(pat: &Pat) -> Span {
    syn::spanned::Spanned::span(pat)
}

/// The adaptors of iterators and the like take `self`. The few names that a guard has too do not count.
fn may_borrow(method: &str) -> bool {
    let consumers = methods::consumers(method);
    !methods::is_conventional(method)
        && (consumers.iter().all(|question| *question == "is_builder")
            || methods::is_in("last take", method))
}

fn is_unwrapping(method: &syn::Ident) -> bool {
    method == "unwrap" || method == "expect"
}

/// The lock, if the expression looks like `lock.borrow()` or `lock.lock().unwrap()`.
fn guard_of(expr: &Expr) -> Option<&Expr> {
    match expr.bare().parts()? {
        (Operator::Method(method), [lock])
            if methods::is_in(methods::LOCKING, &method.name.to_string()) =>
        {
            let has_no_index =
                !lock.any(&mut |part| matches!(part.operator(), Some(Operator::Index(_))));
            (lock.root().is_name() && has_no_index).then_some(lock)
        }
        (Operator::Method(method), [inner] | [inner, Expr::Leaf(_)])
            if is_unwrapping(&method.name) =>
        {
            guard_of(inner)
        }
        _ => None,
    }
}

/// Whether it is safe to ask of any method on this temporary how it takes it.
fn is_surely_probed(expr: &Expr) -> bool {
    guard_of(expr).is_some()
        || match expr.bare().parts() {
            Some((Operator::Call(_), [callee, ..])) => callee.is_constructor(),
            other => matches!(other, Some((Operator::Struct(_), _))),
        }
}

/// Whether something inside it may make a temporary that is only borrowed.
fn leaves_borrowed_temporaries(expr: &Expr, is_place: bool) -> bool {
    let Some((operator, operands)) = expr.parts() else {
        return matches!(expr, Expr::Macro(_))
            || matches!(expr, Expr::Leaf(leaf) if matches!(**leaf, Leaf::Other(_)));
    };
    let is_borrowed = |index| match operator {
        Operator::Method(method) if index == 0 => !is_unwrapping(&method.name),
        _ => operator.mode(index) != Mode::Value,
    };
    (is_place && is_made_at_run_time(expr))
        || operands
            .iter()
            .enumerate()
            .any(|(index, operand)| leaves_borrowed_temporaries(operand, is_borrowed(index)))
}

/// Collects each `_`. False if something is ignored that cannot be bound: only of the standard types is
/// it known that they have no destructor, which would forbid moving a part out.
fn find_wildcards<'a>(pat: &'a mut Pat, found: &mut Vec<&'a mut Pat>) -> bool {
    let is_standard = match &*pat {
        Pat::TupleStruct(variant) => ["Some", "Ok", "Err"]
            .iter()
            .any(|name| variant.path.is_ident(name)),
        other => matches!(other, Pat::Tuple(_) | Pat::Wild(_)),
    };
    if !is_standard {
        return !ignores_a_part(pat);
    }
    match pat {
        Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => {
            elems.iter_mut().all(|inner| find_wildcards(inner, found))
        }
        wildcard => {
            found.push(wildcard);
            true
        }
    }
}
