//! Reduces control flow that suspends to scopes, `if`, `match` and `loop`.

use std::collections::HashSet;

use proc_macro2::Span;
use syn::{BinOp, Pat, RangeLimits};

use super::{Flow, Lowerer, Repeat, Scope, Statement};
use crate::ids::{LocalId, TargetId};
use crate::syntax;
use crate::tree::{
    Arm, Borrow, Branch, Expr, If, Intrinsic, Labelled, Leaf, Let, LetHead, Link, Loop, LoopKind,
    Match, Mode, Operator, Pattern, Role, Route, Stmt, Target, Test, generated_braces,
};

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

    pub(super) fn if_(&mut self, node: If<Expr>, prefix: &mut Vec<Statement>) -> Flow {
        let mut node = match self.nest_chain(node) {
            Expr::If(node) => *node,
            labelled => return self.flatten(labelled, prefix),
        };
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
        if node.then.body.suspends() {
            for link in &mut node.links {
                if let Some((_, pattern)) = &mut link.pattern {
                    self.name_matched_temporary(pattern, &link.value);
                    self.reborrow_matched(&[pattern], &mut link.value, &|_| true, prefix);
                }
            }
        } else if !node.otherwise.body.suspends() {
            return Flow::Plain(Expr::If(Box::new(node)));
        }
        Flow::If(Box::new(If {
            token: node.token,
            links: node.links,
            then: self.branch(node.then),
            otherwise: self.branch(node.otherwise),
        }))
    }

    /// `is_written` is false for the `match` of a `for` loop, which has seen to its own item.
    pub(super) fn match_(
        &mut self,
        mut node: Match<Expr>,
        is_written: bool,
        prefix: &mut Vec<Statement>,
    ) -> Flow {
        if node.scrutinee.suspends() {
            node.scrutinee = self.operand(node.scrutinee.take(), Mode::Place, prefix);
        }
        if !node.arms.iter().any(|arm| arm.branch.body.suspends()) {
            return Flow::Plain(Expr::Match(Box::new(node)));
        }
        let suspending = node.arms.iter().filter(|arm| arm.branch.body.suspends());
        let patterns: Vec<_> = suspending.map(|arm| &arm.pattern).collect();
        self.reborrow_matched(&patterns, &mut node.scrutinee, &|_| true, prefix);
        let mut arms = Vec::new();
        for Arm {
            attrs,
            mut pattern,
            guard,
            branch,
        } in node.arms
        {
            if is_written && branch.body.suspends() {
                self.name_matched_temporary(&mut pattern, &node.scrutinee);
            }
            let branch = self.branch(branch);
            arms.push(Arm {
                attrs,
                pattern,
                guard,
                branch,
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

    pub(super) fn loop_(&mut self, mut node: Loop, prefix: &mut Vec<Statement>) -> Flow {
        match node.kind {
            LoopKind::Endless => {
                self.repeat(node.token, node.target, |this| this.branch(node.body))
            }
            LoopKind::While(link) => {
                let endless =
                    self.tables
                        .while_as_loop(node.token, node.target, vec![link], node.body.body);
                self.flatten(endless, prefix)
            }
            LoopKind::For {
                pattern, iterable, ..
            } if node.body.body.suspends() => {
                self.for_(node.token, node.target, pattern, iterable, node.body.body)
            }
            LoopKind::For {
                ref mut iterable, ..
            } => {
                *iterable = self.operand(iterable.take(), Mode::Value, prefix);
                Flow::Plain(Expr::Loop(Box::new(node)))
            }
        }
    }

    fn repeat(
        &mut self,
        token: Span,
        target: TargetId,
        body: impl FnOnce(&mut Self) -> Branch<Flow>,
    ) -> Flow {
        let head = self.cut(token);
        let body = body(self);
        self.cuts[head].span = self.latest_span();
        Flow::Loop(Box::new(Repeat {
            token,
            target,
            head,
            body,
        }))
    }

    /// Lowers a `for` whose body suspends:
    ///
    /// ```text
    /// let mut iter = IntoIterator::into_iter(iterable);
    /// loop { match Iterator::next(&mut iter) { None => break, Some(item) => body } }
    /// ```
    fn for_(
        &mut self,
        token: Span,
        target: TargetId,
        mut item: Pattern,
        mut iterable: Expr,
        mut body: Expr,
    ) -> Flow {
        let at = iterable.span();
        let intrinsic =
            |intrinsic, operand| Expr::new(Operator::Intrinsic(intrinsic, at), vec![operand]);
        let iter = self.named_after(&item.syntax, "iter", Role::Iterator, true, at);
        let counts = matches!(iterable.bare().operator(), Some(Operator::Range { .. }));
        if let Expr::Operation(parens) = &mut iterable
            && let Operator::Paren(_) = parens.operator
        {
            iterable = parens.operands.remove(0);
        }
        let is_half_open = matches!(
            iterable.operator(),
            Some(Operator::Range {
                limits: RangeLimits::HalfOpen(_),
                ..
            })
        );
        let is_swapped = self.is_saved && !is_half_open;
        let lent = self.lent_iterator(&iterable, &body);
        let into_iter = |iterable| {
            let swaps = [
                (lent.is_some(), Intrinsic::Lend),
                (is_swapped, Intrinsic::Savable),
                (true, Intrinsic::IntoIter),
            ];
            swaps
                .into_iter()
                .filter(|(applies, _)| *applies)
                .fold(iterable, |inner, (_, swap)| intrinsic(swap, inner))
        };
        let (mut statements, temporaries) = (Vec::new(), self.temporaries);
        let resumable = self.resumable(&item, &mut iterable, target, &mut statements);
        self.note_drivers(target, iter, resumable.as_ref().map(|head| head.position));
        let position = resumable.map(|head| (head.position, self.resume(head, iter, &into_iter)));
        let declaration = Let {
            head: LetHead::of(self.tables.pattern(iter)),
            value: Some(into_iter(iterable)),
            otherwise: None,
        };
        let declaration = self.let_(declaration, &mut statements);
        statements.push(declaration);
        self.temporaries = temporaries;

        let borrowed = self.tables.mention(iter).borrowed(Borrow::Unique, at);
        let mut scrutinee = match position {
            Some((position, route)) => Expr::new(
                Operator::Intrinsic(Intrinsic::Advance(route), at),
                vec![borrowed, self.tables.mention(position)],
            ),
            None => intrinsic(Intrinsic::Next, borrowed),
        };
        if let Some(local) = lent {
            let own = intrinsic(
                Intrinsic::IntoIter,
                self.tables.mention(local).borrowed(Borrow::Unique, at),
            );
            let own = intrinsic(Intrinsic::Next, own.borrowed(Borrow::Unique, at));
            let test = Test::Is("is_iterator", self.tables.mention(local));
            let route = self
                .tables
                .routes
                .push(Route::Plain(self.tests(vec![test])));
            scrutinee = Expr::new(
                Operator::Intrinsic(Intrinsic::EitherBorrow(route), at),
                vec![own, scrutinee],
            )
            .grouped();
        }
        if !counts {
            self.name_rest_of_item(&mut item, &mut body, &scrutinee);
            self.name_matched_temporary(&mut item, &scrutinee);
        }
        let end = self.tables.break_(target, None);
        let mut arm = |pattern, body| Arm {
            attrs: Vec::new(),
            pattern,
            guard: None,
            branch: self.tables.branch(body),
        };
        let turn = Match {
            token: syntax::generated(at),
            scrutinee,
            braces: generated_braces(),
            inner_attrs: Vec::new(),
            arms: vec![arm(none(at), end), arm(some(item, at), body)],
        };
        let repeat = self.repeat(syntax::generated(token), target, |this| {
            let turn = this.match_(turn, false, &mut Vec::new());
            this.tables.branch(turn)
        });
        self.temporaries = temporaries;
        statements.push(self.statement(repeat, None));
        Flow::Scope(Box::new(Scope {
            braces: generated_braces(),
            unsafety: None,
            scope: self.tables.scopes.next(),
            statements,
        }))
    }

    /// The local of `&mut local` or `local.by_ref()`, from which a loop can take its items directly if it
    /// is an iterator. Rust does not let the body name it meanwhile.
    fn lent_iterator(&self, head: &Expr, body: &Expr) -> Option<LocalId> {
        let local = match head.parts()? {
            (Operator::Borrow(Borrow::Unique, _), [place]) => place.as_local()?.local,
            (Operator::Method(method), [receiver]) if method.name == "by_ref" => {
                receiver.as_local()?.local
            }
            _ => return None,
        };
        let (declared, mut is_named) = (&self.tables.locals[local], false);
        body.each_local(&mut |other| is_named |= other == local);
        (declared.mutable && !declared.is_unique_reference && !is_named && !self.is_named)
            .then_some(local)
    }

    /// Cuts a let chain before a link that suspends, or that hides or may need the drop flag of an
    /// earlier link's binding. Flags are declared in the block after the chain.
    ///
    /// ```text
    /// 'chain: { if first { if rest { break 'chain then; } }; otherwise }
    /// ```
    fn nest_chain(&mut self, mut node: If<Expr>) -> Expr {
        let (mut bound, mut spellings) = (Vec::new(), HashSet::new());
        let is_kept = node.then.body.suspends();
        let cut = node.links.iter().enumerate().position(|(index, link)| {
            let needs_flag = may_need_flag(&link.value, &bound);
            let bindings = link
                .pattern
                .iter()
                .flat_map(|(_, pattern)| &pattern.bindings);
            bound.extend(bindings.clone());
            let hides = bindings
                .into_iter()
                .any(|&id| !spellings.insert(&self.tables.locals[id].spelling));
            let keeps = is_kept && link.pattern.is_some() && self.has_temporaries(&link.value);
            index > 0 && (hides || needs_flag || keeps || link.value.suspends())
        });
        let Some(cut) = cut else {
            return Expr::If(Box::new(node));
        };
        for link in &mut node.links {
            link.value = link.value.take().regrouped();
        }
        let rest = node.links.split_off(cut);
        let nested = |this: &mut Self, then| {
            let inner = this.tables.if_(node.token, rest, then, None);
            let inner = this.tables.braced(inner);
            this.tables.if_(node.token, node.links, inner, None)
        };
        if matches!(&node.otherwise.body, Expr::Block(block) if block.stmts.is_empty()) {
            return nested(self, node.then.body);
        }
        // The label has a number among the temporaries, whose names saves record.
        self.temporaries += 1;
        let target = self.tables.targets.push(Target {
            has_value: true,
            ..Target::default()
        });
        let exit = Stmt::of(self.tables.break_(target, Some(node.then.body)));
        let then = self.tables.block(vec![exit]);
        let stmts = vec![
            Stmt::of(nested(self, then)),
            Stmt::Expr(node.otherwise.body, None),
        ];
        let body = self.tables.block(stmts);
        let body = self.tables.branch(body);
        Expr::Labelled(Box::new(Labelled { target, body }))
    }

    /// `a && b` is `if a { b } else { false }`, and `a || b` is `if a { true } else { b }`.
    pub(super) fn lazy_as_if(&mut self, op: BinOp, mut operands: Vec<Expr>) -> Expr {
        let (is_or, span) = (matches!(op, BinOp::Or(_)), Span::mixed_site());
        let decided = Leaf::Literal(syn::Lit::Bool(syn::LitBool::new(is_or, span)));
        let mut then = self.tables.braced(operands.remove(1).regrouped());
        let mut otherwise = self.tables.braced(Expr::Leaf(Box::new(decided)));
        if is_or {
            std::mem::swap(&mut then, &mut otherwise);
        }
        let links = vec![self.tables.link(operands.remove(0).regrouped())];
        self.tables.if_(span, links, then, Some(otherwise))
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

fn none(at: Span) -> Pattern {
    Pattern {
        syntax: Pat::Path(syn::parse_quote_spanned!(syntax::generated(at)=> __co::None)),
        is_refutable: false,
        bindings: Vec::new(),
    }
}

/// The item's pattern cannot fail, so a capitalised name in it stays a binding.
fn some(item: Pattern, at: Span) -> Pattern {
    Pattern {
        syntax: syntax::some(item.syntax, at),
        ..item
    }
}
