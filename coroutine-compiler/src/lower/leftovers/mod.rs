//! Names the temporaries that Rust keeps alive through a branch, a loop, a block or an operand that
//! suspends.
//!
//! ```text
//! match lock().state { .. }   =>   match lock() { mut guard => match guard.state { .. } }
//! ```
//!
//! As a local, such a value can be saved. If the types do not allow that, it drops at the next cut, with
//! a warning if that can be observed.

mod doubts;
mod extended;
mod operands;
mod patterns;

use proc_macro2::Span;

use super::temporaries::makes_value;
use super::{Flow, Lowerer};
use crate::ids::LocalId;
use crate::syntax;
use crate::tree::{
    Arm, Block, Expr, If, Intrinsic, LetHead, LoopKind, Match, Operator, Pattern, Role, Route,
    Stmt, Temporary, generated_braces, methods,
};

/// The temporaries of one scrutinee or operand. The fields are in the order of evaluation.
#[derive(Default)]
struct Named {
    /// Those that are taken out of it, with their values.
    first: Vec<(LocalId, Expr)>,
    /// Whether all that has been passed is among those, or has no effects.
    is_first: bool,
    /// Those that it assigns itself.
    declared: Vec<LocalId>,
    /// The one that a scrutinee is a place in.
    last: Option<(LocalId, Expr)>,
    /// What its patterns ignore, which drops from first to last.
    parts: Vec<LocalId>,
    /// The scrutinee itself.
    scrutinee: Option<(LocalId, Expr)>,
}

impl Lowerer {
    /// For an expression whose temporaries end with it. With a `semicolon`, so does its value.
    pub(super) fn name_in_statement(&mut self, expr: &mut Expr, semicolon: Option<syn::Token![;]>) {
        let mut declared = Vec::new();
        if !self.is_named {
            self.name_before_suspension(expr, true, &mut declared);
        }
        if !declared.is_empty() {
            *expr = self.declaring(declared, Stmt::Expr(expr.take(), semicolon));
        }
    }

    /// For an `if`, a `match` or a `for` that suspends. If its temporaries outlive it, they are added to
    /// those of the `statement`.
    pub(super) fn name_leftovers(
        &mut self,
        mut expr: Expr,
        statement: Option<&mut Vec<LocalId>>,
    ) -> Expr {
        let first = match &expr {
            Expr::If(node) => Some(node.then.scope),
            Expr::Loop(node) => Some(node.body.scope),
            Expr::Match(node) => node.arms.first().map(|arm| arm.branch.scope),
            _ => None,
        };
        if !first.is_some_and(|scope| self.seen.insert(scope)) {
            return expr;
        }
        let mut named = Named {
            is_first: true,
            ..Named::default()
        };
        match &mut expr {
            Expr::Match(node) => self.name_in_match(node, &mut named),
            Expr::If(node) => self.name_in_condition(node, &mut named),
            Expr::Loop(node) => {
                if let LoopKind::For { iterable, .. } = &mut node.kind {
                    self.name_in_scrutinee(iterable, Vec::new(), false, &mut named);
                }
            }
            _ => {}
        }
        self.around(expr, named, statement)
    }

    /// Before edition 2024, the temporaries of a `match` that ends a block outlive the block's locals.
    pub(super) fn name_in_tail(&mut self, block: &mut Block) {
        let has_locals =
            block.is_written && block.stmts.iter().any(|stmt| matches!(stmt, Stmt::Let(_)));
        let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut().filter(|_| has_locals) else {
            return;
        };
        let Expr::Match(node) = tail else { return };
        if !node
            .arms
            .first()
            .is_some_and(|arm| self.seen.insert(arm.branch.scope))
        {
            return;
        }
        let (mut named, mut declarations) = (
            Named {
                is_first: true,
                ..Named::default()
            },
            Vec::new(),
        );
        self.name_in_match(node, &mut named);
        for local in named.before_patterns() {
            let (at, span) = (block.braces.open(), self.tables.locals[local].ident.span());
            let (outer, route) = (
                self.leftover("temporary", false, span),
                self.tables.routes.push(Route::EndsInTail(Temporary {
                    local,
                    at,
                    is_matched: true,
                })),
            );
            self.tables.locals[outer].route = Some(route);
            declarations.push(LetHead::of(self.tables.pattern(outer)).deferred());
            // A binding may borrow it.
            for arm in node
                .arms
                .iter_mut()
                .filter(|arm| arm.bindings().next().is_none())
            {
                let both = vec![self.tables.mention(outer), self.tables.mention(local)];
                let moved = Stmt::of(Expr::new(
                    Operator::Intrinsic(Intrinsic::TakeEarly(route), at),
                    both,
                ));
                arm.branch.body = self
                    .tables
                    .block(vec![moved, Stmt::Expr(arm.branch.body.take(), None)]);
            }
        }
        *tail = self.around(tail.take(), named, None);
        block.stmts.splice(..0, declarations);
    }

    fn name_in_match(&mut self, node: &mut Match<Expr>, named: &mut Named) {
        let arms = node
            .arms
            .iter_mut()
            .filter(|arm| arm.branch.body.suspends());
        let arms: Vec<_> = arms
            .map(|arm| (&mut arm.pattern, &mut arm.branch.body))
            .collect();
        if !arms.is_empty() {
            self.name_in_scrutinee(&mut node.scrutinee, arms, false, named);
        }
    }

    /// `arms` are those that suspend. If `may_fail`, so does what follows a failed match.
    fn name_in_scrutinee(
        &mut self,
        scrutinee: &mut Expr,
        arms: Vec<(&mut Pattern, &mut Expr)>,
        may_fail: bool,
        named: &mut Named,
    ) {
        if self.leaves_to_route(scrutinee) {
            return;
        }
        if scrutinee.suspends() && !self.is_named {
            self.name_before_suspension(scrutinee, false, &mut named.declared);
        } else if !self.is_named {
            self.name_temporaries(scrutinee, named);
        }
        self.doubt_scrutinee(scrutinee);
        self.name_ignored(scrutinee, arms, may_fail, named);
    }

    fn name_in_condition(&mut self, node: &mut If<Expr>, named: &mut Named) {
        let is_written = |body: &Expr| !matches!(body, Expr::Block(block) if !block.is_written);
        let suspends = |body: &Expr| is_written(body) && body.suspends();
        let (then_suspends, else_suspends) =
            (suspends(&node.then.body), suspends(&node.otherwise.body));
        let is_chain = node.links.len() > 1;
        let can_end = node
            .links
            .first()
            .is_some_and(|first| !first.value.suspends());
        for (index, link) in node.links.iter_mut().enumerate() {
            match &mut link.pattern {
                None if link.value.suspends() => self.name_in_statement(&mut link.value, None),
                None => {}
                // To end them before the `else` would be a use, for which they would have to be saved.
                Some(_)
                    if link.value.suspends()
                        && is_written(&node.otherwise.body)
                        && !link.value.is_place() =>
                {
                    self.name_in_statement(&mut link.value, None);
                }
                Some(_) if !then_suspends && !else_suspends && !link.value.suspends() => {}
                // A later link gets a scope of its own, in which it is the first.
                Some(_) if index > 0 => {}
                Some((_, pattern)) => {
                    let arm =
                        (then_suspends && !is_chain).then_some((pattern, &mut node.then.body));
                    self.name_in_scrutinee(
                        &mut link.value,
                        Vec::from_iter(arm),
                        else_suspends && !is_chain,
                        named,
                    );
                }
            }
        }
        let ended: Vec<_> = named.before_patterns().collect();
        if can_end && !ended.is_empty() {
            let mut stmts: Vec<_> = ended
                .iter()
                .rev()
                .map(|&local| {
                    self.end(Temporary {
                        local,
                        at: node.token,
                        is_matched: is_chain,
                    })
                })
                .collect();
            stmts.push(Stmt::Expr(node.otherwise.body.take(), None));
            node.otherwise.body = self.tables.block(stmts);
        }
    }

    /// Prepares a value to be the tail of a block that the user did not write. A panic there would drop
    /// its temporaries before its operands, and anywhere else drops them after.
    pub(super) fn as_tail(&mut self, value: Flow) -> Flow {
        match value {
            Flow::Plain(value @ Expr::Operation(_))
                if !value.is_place() && self.has_temporaries(&value) =>
            {
                Flow::Plain(self.matched(Expr::unit(value.span()), Pattern::wildcard(), value))
            }
            other => other,
        }
    }

    /// Whether the expression seems to borrow a temporary.
    pub(super) fn has_temporaries(&self, expr: &Expr) -> bool {
        let is_temporary = |expr: &Expr| {
            makes_value(expr) || matches!(expr.bare().operator(), Some(Operator::Suspend(..)))
        };
        let borrows_one = &mut |expr: &Expr| match expr.parts() {
            Some((Operator::Method(method), [inner, ..])) => {
                may_borrow(&method.name.to_string()) && is_temporary(inner.root())
            }
            Some((Operator::Borrow(..), [inner])) => is_temporary(inner),
            _ => expr.projected().is_some_and(is_temporary),
        };
        self.shape(expr).is_none() && expr.any(borrows_one)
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

    /// `{ let a; let b; last }`
    fn declaring(&mut self, locals: Vec<LocalId>, last: Stmt) -> Expr {
        match last {
            Stmt::Expr(expr, None) if locals.is_empty() => expr,
            last => {
                let declare = |&local: &LocalId| LetHead::of(self.tables.pattern(local)).deferred();
                let stmts = locals.iter().map(declare).chain([last]).collect();
                self.tables.block(stmts)
            }
        }
    }

    fn around(
        &mut self,
        mut expr: Expr,
        named: Named,
        statement: Option<&mut Vec<LocalId>>,
    ) -> Expr {
        let Some(statement) = statement else {
            expr = self.holding(named.scrutinee, expr);
            expr = self.declaring(named.parts, Stmt::Expr(expr, None));
            expr = self.holding(named.last, expr);
            expr = self.declaring(named.declared, Stmt::Expr(expr, None));
            return named
                .first
                .into_iter()
                .rev()
                .fold(expr, |inner, held| self.holding(Some(held), inner));
        };
        statement.extend(named.before_patterns().chain(named.parts.iter().copied()));
        let held = named
            .first
            .into_iter()
            .chain(named.last)
            .chain(named.scrutinee);
        held.rev().fold(expr, |inner, (local, value)| {
            let part = self.generate("part", Role::Temporary, false, value.span());
            self.comes_from(local, &value);
            let assignment = self
                .tables
                .mention(local)
                .assigned(self.tables.mention(part));
            let body = self
                .tables
                .block(vec![Stmt::of(assignment), Stmt::Expr(inner, None)]);
            self.matched(value, self.tables.pattern(part), body)
        })
    }

    /// Unlike a `let`, a `match` leaves alive the temporaries that the value borrows.
    fn holding(&mut self, held: Option<(LocalId, Expr)>, inner: Expr) -> Expr {
        match held {
            Some((local, value)) => {
                self.comes_from(local, &value);
                self.matched(value, self.tables.pattern(local), inner)
            }
            None => inner,
        }
    }

    /// Drops the temporary before an `else`, as edition 2024 does.
    fn end(&mut self, temporary: Temporary) -> Stmt {
        let (Temporary { local, at, .. }, route) = (
            temporary,
            self.tables.routes.push(Route::EndsBeforeElse(temporary)),
        );
        Stmt::of(Expr::new(
            Operator::Intrinsic(Intrinsic::End(route), at),
            vec![self.tables.mention(local)],
        ))
    }

    fn leftover(&mut self, name: &str, is_constant: bool, at: Span) -> LocalId {
        self.generate(name, Role::Leftover { is_constant }, true, at)
    }
}

impl Named {
    /// Those that have a value even if no pattern matches.
    fn before_patterns(&self) -> impl Iterator<Item = LocalId> {
        let local = |(local, _): &(LocalId, Expr)| *local;
        let later = self.last.iter().chain(&self.scrutinee).map(local);
        self.first
            .iter()
            .map(local)
            .chain(self.declared.iter().copied())
            .chain(later)
    }
}

/// The adaptors of iterators and the like take `self`. The few names that a guard has too do not count.
fn may_borrow(method: &str) -> bool {
    let consumers = methods::consumers(method);
    !methods::is_conventional(method)
        && (consumers.iter().all(|question| *question == "is_builder")
            || methods::is_in("last take", method))
}
