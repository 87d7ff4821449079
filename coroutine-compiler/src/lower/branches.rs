//! Names the temporaries of a `match`, an `if let` or a loop, if one of its branches suspends.
//!
//! Those of a scrutinee live to the end of the enclosing statement, and so through the branches. From edition 2024
//! on, those of an `if let` end before its `else`. A `while` or a `for` is first rewritten as a `loop`, as in rustc.

use proc_macro2::Span;
use syn::{Pat, RangeLimits};

use super::Lowerer;
use super::names::first_variable;
use super::scopes::Site;
use super::temporaries::PlaceUse;
use crate::collections::Set;
use crate::ids::{LocalId, PointId, TargetId};
use crate::prelude::*;
use crate::syntax;
use crate::tree::{
    Borrow, Expr, If, Intrinsic, Labelled, LetHead, LoopKind, Operator, Pattern, Purpose, Role,
    Route, Stmt, Target, Test,
};

impl Lowerer {
    /// `purpose` is that of a scrutinee that the user did not write.
    pub(super) fn name_in_match(&mut self, expr: &mut Expr, site: Site, purpose: Option<Purpose>) {
        let Expr::Match(node) = expr else { return };
        let mut follows = site.follows;
        let mut kept = Vec::new();
        for arm in &mut node.arms {
            let point = arm.branch.body.point();
            follows = follows.or(point);
            if let Some((_, links)) = &mut arm.guard {
                self.pending.is_guard = true;
                for link in links {
                    let Some((_, pattern)) = &link.pattern else {
                        continue;
                    };
                    if syntax::takes_everything(&pattern.syntax, true, syntax::is_standard_variant)
                    {
                        self.name(&mut link.value, Site::before(point));
                    } else {
                        let usage = PlaceUse::matched(&[&pattern.syntax]);
                        self.name_in_place(&mut link.value, Site::before(point), &usage);
                    }
                }
                self.pending.is_guard = false;
            }
            if point.or(site.follows).is_some() {
                kept.push((&mut arm.pattern, &mut arm.branch.body));
            }
        }
        let make = self.name_in_scrutinee(&mut node.scrutinee, kept, follows, false, purpose);
        for arm in &mut node.arms {
            self.name_alone(&mut arm.branch.body, site.extends);
        }
        self.tables.prepend(Vec::from_iter(make), expr);
    }

    pub(super) fn name_in_if(&mut self, expr: &mut Expr, site: Site) {
        let Expr::If(node) = expr else { return };
        if let Some(split) = self.split_of_chain(node) {
            return self.nest(expr, split, site.extends);
        }
        let has_pattern = node.links.iter().any(|link| link.pattern.is_some());
        if has_pattern && self.is_2024(node.token) {
            let mut make = None;
            let locals = self.in_scope(|this| make = this.name_in_condition(node, None));
            self.name_alone(&mut node.then.body, site.extends);
            self.name_alone(&mut node.otherwise.body, site.extends);
            let has_temporaries = locals
                .iter()
                .any(|&it| self.tables.locals[it].is_temporary());
            let otherwise = has_temporaries.then(|| self.detach_else(node)).flatten();
            self.tables.prepend(Vec::from_iter(make), expr);
            self.declare(&locals, expr, None);
            self.attach_else(expr, otherwise);
        } else {
            let make = self.name_in_condition(node, node.otherwise.body.point().or(site.follows));
            self.name_alone(&mut node.then.body, site.extends);
            self.name_alone(&mut node.otherwise.body, site.extends);
            self.tables.prepend(Vec::from_iter(make), expr);
        }
    }

    /// `after` is a point that its temporaries live through even if it fails.
    fn name_in_condition(&mut self, node: &mut If<Expr>, after: Option<PointId>) -> Option<Stmt> {
        let (follows, mut make) = (node.then.body.point().or(after), None);
        let may_fail = after.is_some() || node.links.len() > 1;
        for link in &mut node.links {
            let Some((_, pattern)) = &mut link.pattern else {
                self.name_alone(&mut link.value, None);
                continue;
            };
            let arms = follows.map(|_| (pattern, &mut node.then.body));
            let arms = Vec::from_iter(arms);
            make = make.or(self.name_in_scrutinee(&mut link.value, arms, follows, may_fail, None));
        }
        make
    }

    /// `arms` are those that it is alive in or after at a suspension. If `may_fail`, it may also be left
    /// whole. Returns what must run just before the match.
    fn name_in_scrutinee(
        &mut self,
        scrutinee: &mut Expr,
        mut arms: Vec<(&mut Pattern, &mut Expr)>,
        follows: Option<PointId>,
        may_fail: bool,
        purpose: Option<Purpose>,
    ) -> Option<Stmt> {
        let (site, pats): (_, Vec<_>) = (
            Site::before(follows),
            arms.iter().map(|it| &it.0.syntax).collect(),
        );
        let takes_everything = |pat: &&Pat| syntax::takes_everything(pat, true, |_| false);
        let mut usage = PlaceUse::matched(&pats);
        usage.purpose = purpose.unwrap_or(usage.purpose);
        if scrutinee.is_place() || may_fail || !pats.iter().all(takes_everything) {
            self.name_in_place(scrutinee, site, &usage);
        } else {
            self.name_operand(scrutinee, site);
        }
        let suspending = arms.iter().filter(|(_, body)| body.suspends());
        let patterns: Vec<_> = suspending.map(|(pattern, _)| &**pattern).collect();
        self.reborrow_matched(&patterns, scrutinee, &|_| true);
        if scrutinee.as_temporary().is_some() && !may_fail {
            for (pattern, body) in &mut arms {
                self.name_ignored(pattern, body);
            }
        }
        self.make_root(scrutinee).map(Stmt::of)
    }

    /// The first link of a let chain that cannot stand behind the others: it suspends, it has temporaries
    /// that drop before their bindings, or it hides one of those or may need its drop flag.
    fn split_of_chain(&self, node: &If<Expr>) -> Option<usize> {
        let (mut bound, mut spellings) = (Vec::new(), Set::default());
        let last = node.links.iter().rposition(|link| link.value.suspends());
        let last = if node.then.body.suspends() {
            Some(node.links.len())
        } else {
            last
        };
        if last.is_none() && !node.otherwise.body.suspends() {
            return None;
        }
        node.links.iter().enumerate().position(|(index, link)| {
            let needs_flag = may_need_flag(&link.value, &bound);
            let bindings = link.pattern.iter().flat_map(|(_, it)| &it.bindings);
            bound.extend(bindings.clone());
            let spelling = |id: &LocalId| &self.tables.locals[*id].spelling;
            let hides = bindings
                .filter(|id| !spellings.insert(spelling(id)))
                .count()
                > 0;
            let keeps =
                Some(index) < last && link.pattern.is_some() && !link.value.is_local_or_field();
            index > 0 && (hides || needs_flag || keeps || link.value.suspends())
        })
    }

    /// `if first && rest { then }` is `if first { if rest { then } }`.
    fn nest(&mut self, expr: &mut Expr, split: usize, extends: Option<PointId>) {
        let Expr::If(node) = expr else { return };
        for link in &mut node.links {
            link.value = link.value.take().regrouped();
        }
        // Behind a `break` it would no longer be seen to extend anything.
        if let (Expr::Block(block), Some(_)) = (&node.then.body, extends) {
            let scope = block.scope;
            self.name_alone(&mut node.then.body, extends);
            self.named.insert(scope);
        }
        let (mut otherwise, rest) = (self.detach_else(node), node.links.split_off(split));
        let inner = (self.tables).if_(node.token, rest, node.then.body.take(), None);
        node.then.body = self.tables.braced(inner);
        self.name_in_if(expr, Site::default());
        if let Some((_, otherwise)) = &mut otherwise {
            self.name_alone(otherwise, extends);
        }
        self.attach_else(expr, otherwise);
    }

    /// With [`Self::attach_else`], lets the `if` be put in a scope that its `else` is not in:
    ///
    /// ```text
    /// 'if: { { if condition { break 'if then; } }; otherwise }
    /// ```
    fn detach_else(&mut self, node: &mut If<Expr>) -> Option<(TargetId, Expr)> {
        if matches!(&node.otherwise.body, Expr::Block(block) if block.stmts.is_empty()) {
            return None;
        }
        let target = self.tables.targets.push(Target {
            has_value: true,
            ..Target::default()
        });
        let exit = Stmt::of(self.tables.break_(target, Some(node.then.body.take())));
        node.then.body = self.tables.block(vec![exit]);
        let nothing = self.tables.block(Vec::new());
        Some((target, std::mem::replace(&mut node.otherwise.body, nothing)))
    }

    fn attach_else(&mut self, expr: &mut Expr, otherwise: Option<(TargetId, Expr)>) {
        if let Some((target, otherwise)) = otherwise {
            let stmts = vec![Stmt::of(expr.take()), Stmt::Expr(otherwise, None)];
            let body = self.tables.block(stmts);
            let body = self.tables.branch(body);
            *expr = Expr::Labelled(Box::new(Labelled { target, body }));
        }
    }

    /// Writes a `while` or a `for` that suspends as a `loop`.
    pub(super) fn name_in_loop(&mut self, expr: &mut Expr) {
        let Expr::Loop(node) = expr.take() else {
            return;
        };
        let (token, target, body) = (node.token, node.target, node.body.body);
        match node.kind {
            LoopKind::For {
                pattern, iterable, ..
            } => {
                let locals =
                    self.in_scope(|this| *expr = this.for_(token, target, pattern, iterable, body));
                self.declare(&locals, expr, None);
            }
            LoopKind::While(link) => {
                *expr = self.tables.while_as_loop(token, target, vec![link], body);
                self.name(expr, Site::default());
            }
            LoopKind::Endless => {}
        }
    }

    /// ```text
    /// { let mut iter = IntoIterator::into_iter(head); loop { match Iterator::next(&mut iter) { None => break, Some(item) => body } } }
    /// ```
    fn for_(
        &mut self,
        token: Span,
        target: TargetId,
        mut item: Pattern,
        mut head: Expr,
        mut body: Expr,
    ) -> Expr {
        let (at, point) = (head.span(), body.point());
        let intrinsic = |intrinsic, operands| Expr::intrinsic(intrinsic, at, operands);
        let iter = self.named_for(
            first_variable(&item.syntax),
            "iter",
            Role::Iterator,
            true,
            at,
        );
        let counts = matches!(head.bare().operator(), Some(Operator::Range { .. }));
        if let Expr::Operation(parens) = &mut head
            && let Operator::Paren(_) = parens.operator
        {
            head = parens.operands.remove(0);
        }
        let is_half_open = |limits: &RangeLimits| matches!(limits, RangeLimits::HalfOpen(_));
        let is_swapped = self.is_saved
            && !matches!(head.operator(), Some(Operator::Range { limits, .. }) if is_half_open(limits));
        let lent = self.local_iterator(&head, &body).zip(point);
        let mut lender =
            || lent.map(|(local, _)| self.tables.mention(local).borrowed(Borrow::Shared, at));
        let (lender, again) = (lender(), lender());
        let lend = |lender, head| match lender {
            Some(lender) => intrinsic(Intrinsic::StandIn, vec![lender, head]),
            None => head,
        };
        let into_iter = |mut head| {
            if is_swapped {
                head = intrinsic(Intrinsic::Savable, vec![head]);
            }
            intrinsic(Intrinsic::IntoIter, vec![head])
        };
        self.name_operand(&mut head, Site::before(point));
        let mut stmts = Vec::new();
        let resumable = self.resumable(&item, &mut head, target, &body);
        self.note_drivers(target, iter, resumable.as_ref().map(|head| head.position));
        let position = resumable.map(|head| {
            (
                head.position,
                self.resume(
                    head,
                    iter,
                    &|head| into_iter(lend(again.clone(), head)),
                    point,
                    &mut stmts,
                ),
            )
        });

        let borrowed = self.tables.mention(iter).borrowed(Borrow::Unique, at);
        let mut next = match position {
            Some((position, route)) => intrinsic(
                Intrinsic::Advance(route),
                vec![borrowed, self.tables.mention(position)],
            ),
            None => intrinsic(Intrinsic::Next, vec![borrowed]),
        };
        if let Some((local, point)) = lent {
            let witness = self.new_witness("iterator", at);
            head = lend(lender, head).inside(Intrinsic::Like(witness));
            let test = Test::Is("is_stand_in", self.tables.mention(witness));
            let route = self.tables.routes.push(Route::Plain(test, point));
            let own = self.tables.mention(local).borrowed(Borrow::Unique, at);
            let both = vec![intrinsic(Intrinsic::First, vec![own]), next];
            next = intrinsic(Intrinsic::Either(route), both).grouped();
        }
        stmts.push(LetHead::of(self.tables.pattern(iter)).with(into_iter(head)));

        // The item drops at the end of each iteration, with what the pattern leaves of it.
        let is_taken = counts || syntax::takes_everything(&item.syntax, false, |_| false);
        let is_ignored = !is_taken && item.bindings.is_empty();
        if is_taken {
            self.name_alone(&mut body, None);
        } else if !is_ignored {
            let purpose = Purpose::Item(first_variable(&item.syntax));
            let whole = self.generate("item", Role::Operand, false, at);
            let pattern = std::mem::replace(&mut item, self.tables.pattern(whole));
            let value = self.tables.mention(whole).inside(Intrinsic::Move);
            body = value.matched(vec![self.tables.arm(pattern, body)]);
            let locals =
                self.in_scope(|this| this.name_in_match(&mut body, Site::default(), Some(purpose)));
            self.declare(&locals, &mut body, None);
        }
        // The item's pattern cannot fail, so a capitalised name in it stays a binding.
        item.syntax = syntax::some(item.syntax, at);
        let end = self.tables.break_(target, None);
        let arms = vec![
            self.tables.arm(Pattern::none(at), end),
            self.tables.arm(item, body),
        ];
        let mut iteration = next.matched(arms);
        if is_ignored {
            self.name_alone(&mut iteration, None);
        }
        stmts.push(Stmt::Expr(
            self.tables.endless(token, target, iteration),
            None,
        ));
        self.tables.block(stmts)
    }

    /// The local of `&mut local` or `local.by_ref()`, from which a loop can take its items directly if it
    /// is an iterator. Rust does not let the body name it meanwhile.
    fn local_iterator(&self, head: &Expr, body: &Expr) -> Option<LocalId> {
        let local = match head.parts()? {
            (Operator::Borrow(Borrow::Unique, _), [place]) => place.as_local()?.local,
            (Operator::Method(method), [receiver]) if method.name == "by_ref" => {
                receiver.as_local()?.local
            }
            _ => return None,
        };
        let declared = &self.tables.locals[local];
        (declared.mutable
            && !declared.is_unique_reference
            && !body.mentions(local)
            && self.can_reborrow)
            .then_some(local)
    }
}

/// Whether the test names one of these locals, and may move it on some paths only, assign to it, or
/// move it before it can be declared again after the flag of another.
fn may_need_flag(test: &Expr, locals: &[LocalId]) -> bool {
    let names_one =
        test.any(&mut |expr| matches!(expr, Expr::Local(usage) if locals.contains(&usage.local)));
    let has_paths = test.any(&mut |expr| match expr {
        Expr::Block(_) | Expr::Labelled(_) | Expr::If(_) | Expr::Match(_) | Expr::Loop(_) => true,
        _ => matches!(
            expr.operator(),
            Some(Operator::Lazy { .. } | Operator::Assign(_))
        ),
    });
    names_one && (has_paths || locals.len() > 1)
}
