//! Goes through the body backwards: given the paths from after an expression, finds those from
//! before it.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{BinOp, Ident, Pat, UnOp};

use super::Conditions;
use super::paths::{Goal, MAX_GOALS, Path, Paths, Step};
use super::text::{Source, Test};
use crate::collections::{Map, sort_distinct};
use crate::ids::{IdVec, TargetId};
use crate::prelude::*;
use crate::syntax;
use crate::tree::{Expr, Link, Loop, LoopKind, Match, Operation, Operator, Stmt, Tables};

/// How many earlier arms a label lists as not taken.
const MAX_MISSED_ARMS: usize = 3;

struct Walk<'a> {
    source: Source<'a>,
    found: Conditions,
    /// The loops and labelled blocks round the current place.
    enclosing: Vec<TargetId>,
    /// The macros defined in the body that may jump.
    jumping: Vec<&'a Ident>,
    /// Whether a path ends at the next test, as in a chart, and not only at a state.
    stops_at_tests: bool,
}

pub fn body(body: &Expr, tables: &Tables, stops_at_tests: bool) -> Conditions {
    let nowhere = Paths::nowhere();
    let mut walk = Walk {
        source: Source::new(tables),
        found: Conditions {
            tests: IdVec::default(),
            resumed: tables.points.table(nowhere.clone()),
            heads: tables.targets.table(nowhere.clone()),
            afters: tables.targets.table(nowhere.clone()),
            branches: IdVec::default(),
            is_dead: tables.points.table(false),
            may_hide_breaks: (tables.targets.values().iter()).any(|it| it.has_opaque_macro),
            start: nowhere,
        },
        enclosing: Vec::new(),
        jumping: Vec::new(),
        stops_at_tests,
    };
    walk.found.start = walk.expr(body, Paths::straight_to(Goal::Done));
    walk.found
}

impl<'a> Walk<'a> {
    fn expr(&mut self, expr: &'a Expr, after: Paths) -> Paths {
        let after = self.branch(after);
        match expr {
            Expr::Leaf(_) | Expr::Local(_) | Expr::Closure(_) => after,
            Expr::Operation(operation) => self.operation(operation, after),
            Expr::Macro(opaque) => self.unparsed(opaque.call.to_token_stream(), after),
            Expr::Block(block) => self.block(&block.stmts, after),
            Expr::Labelled(node) => {
                let end = Goal::After(node.target);
                self.enclosing.push(node.target);
                let inside = self.expr(&node.body.body, Paths::straight_to(end));
                self.leave(node.target, inside, after)
            }
            Expr::If(node) => {
                let then = self.expr(&node.then.body, after.clone());
                let otherwise = self.expr(&node.otherwise.body, after);
                self.links(&node.links, then, &otherwise)
            }
            Expr::Match(node) => self.match_(node, &after),
            Expr::Loop(node) => {
                // A loop that never suspends is within one step, so a chart too shows only its last iteration.
                let inside = self.stops_at_tests && expr.suspends();
                let outside = std::mem::replace(&mut self.stops_at_tests, inside);
                let paths = self.loop_(node, after);
                self.stops_at_tests = outside;
                paths
            }
        }
    }

    /// In a chart, paths that part are kept once, and whatever comes before leads to them.
    fn branch(&mut self, paths: Paths) -> Paths {
        match self.stops_at_tests && paths.goals().nth(1).is_some() {
            true => Paths::straight_to(Goal::Branch(self.found.branches.push(paths))),
            false => paths,
        }
    }

    fn block(&mut self, stmts: &'a [Stmt], mut after: Paths) -> Paths {
        let tables = self.source.tables;
        let before_last = &stmts[..stmts.len().saturating_sub(1)];
        if let Some(last) = before_last.iter().position(|stmt| stmt.diverges(tables)) {
            for dead in stmts[last + 1..].iter().flat_map(Stmt::exprs) {
                dead.each(&mut |expr| {
                    if let Some(Operator::Suspend(point, _)) = expr.operator() {
                        self.found.is_dead[*point] = true;
                    }
                });
            }
        }
        for stmt in stmts {
            if let Stmt::Macro(definition) = stmt
                && self.may_jump(definition.mac.tokens.clone())
            {
                self.jumping.extend(&definition.ident);
            }
        }
        for stmt in stmts.iter().rev() {
            if let Stmt::Let(node) = stmt
                && let (Some(value), Some(otherwise)) = (&node.value, &node.otherwise)
            {
                let otherwise = self.expr(otherwise, Paths::nowhere());
                let pattern = &node.head.pattern.syntax;
                after = self.fork(after, otherwise, &|source| source.is(value, pattern));
            }
            if let Some(first) = stmt.exprs().next() {
                after = self.expr(first, after);
            }
        }
        after
    }

    fn operation(&mut self, operation: &'a Operation, after: Paths) -> Paths {
        let Operation { operator, operands } = operation;
        let done = || Paths::straight_to(Goal::Done);
        let mut paths = match (operator, &operands[..]) {
            (Operator::Lazy { op, .. }, [left, right]) => {
                let goes_on = self.expr(right, after.clone());
                return self.lazy(op, left, goes_on, after.clone(), after);
            }
            (Operator::Try(_), [value]) => self.fork(after, done(), &|it| it.succeeds(value)),
            (Operator::Return(_), _) => done(),
            (Operator::Jump(jump), _) => Paths::straight_to(match jump.is_continue {
                true => Goal::Head(jump.target),
                false => Goal::After(jump.target),
            }),
            (Operator::Suspend(point, _), _) => {
                self.found.resumed[*point] = after;
                Paths::straight_to(Goal::State(*point))
            }
            (Operator::Macro(known), _) if known.is("bail") => done(),
            (Operator::Macro(known), _) if known.diverges => Paths::nowhere(),
            (Operator::Macro(known), _) => self.unparsed(known.rest.clone(), after),
            _ => after,
        };
        for index in 0..operands.len() {
            let from_last = operands.len() - 1 - index;
            let operand = &operands[if operator.assigns() { index } else { from_last }];
            paths = self.expr(operand, paths);
        }
        paths
    }

    /// A chain is one test, up to a link that can leave it.
    fn links(&mut self, links: &'a [Link], mut then: Paths, otherwise: &Paths) -> Paths {
        let mut end = links.len();
        for (index, link) in links.iter().enumerate().rev() {
            if index == 0 || self.may_leave(&link.value) {
                let (chain, otherwise) = (&links[index..end], otherwise.clone());
                then = match chain {
                    [only] if only.pattern.is_none() => self.test(&only.value, then, otherwise),
                    _ => {
                        let paths = self.fork(then, otherwise, &|it| it.chain(None, chain));
                        self.expr(&link.value, paths)
                    }
                };
                end = index;
            }
        }
        then
    }

    /// A test that can be left halfway is taken apart, so that no path skips a part that it needs.
    fn test(&mut self, test: &'a Expr, holds: Paths, fails: Paths) -> Paths {
        match test.bare().parts() {
            Some((Operator::Lazy { op, .. }, [left, right])) if self.may_leave(test) => {
                let goes_on = self.test(right, holds.clone(), fails.clone());
                self.lazy(op, left, goes_on, holds, fails)
            }
            Some((Operator::Unary(UnOp::Not(_)), [inner])) if self.may_leave(inner) => {
                self.test(inner, fails, holds)
            }
            _ => {
                let paths = self.fork(holds, fails, &|source| source.holds(test));
                self.expr(test, paths)
            }
        }
    }

    /// The left side of `&&` or `||`, which either settles the outcome or `goes_on` to the right side.
    fn lazy(
        &mut self,
        op: &BinOp,
        left: &'a Expr,
        goes_on: Paths,
        holds: Paths,
        fails: Paths,
    ) -> Paths {
        match op {
            BinOp::Or(_) => self.test(left, holds, goes_on),
            _ => self.test(left, goes_on, fails),
        }
    }

    fn match_(&mut self, node: &'a Match<Expr>, after: &Paths) -> Paths {
        let mut outcomes = Vec::new();
        for arm in &node.arms {
            let outcome = self.expr(&arm.branch.body, after.clone());
            outcomes.push(self.branch(outcome));
        }
        let (source, tests) = (&self.source, &mut self.found.tests);
        let max_goals = if self.stops_at_tests {
            usize::MAX
        } else {
            MAX_GOALS
        };
        let mut paths = Paths::fork(&outcomes, max_goals, &mut || {
            let (mut earlier, mut missed, mut all) = (Earlier::default(), Vec::new(), Vec::new());
            for (index, arm) in node.arms.iter().enumerate() {
                let pattern = &arm.pattern.syntax;
                let overlapping = earlier.overlapping(index, heads(pattern));
                let mut path: Path = match overlapping.len() > MAX_MISSED_ARMS {
                    true => vec![Step::Gap],
                    false => overlapping.into_iter().map(|arm| missed[arm]).collect(),
                };
                let is_catch_all = is_catch_all(pattern);
                let matched = (!matches!(pattern, Pat::Wild(_)) || arm.guard.is_none())
                    .then_some((&node.scrutinee, pattern));
                let Test { holds, fails } = source.chain(matched, arm.links());
                missed.push(Step::Test(tests.push(fails)));
                if !is_catch_all || arm.guard.is_some() {
                    path.push(Step::Test(tests.push(holds)));
                }
                all.push(path);
            }
            all
        });
        paths = self.branch(paths);
        // Which guards run is not tracked, so a jump out of one has no test to show.
        for link in node.arms.iter().flat_map(|arm| arm.links()) {
            if self.may_leave(&link.value) {
                let left = self.expr(&link.value, paths.clone());
                paths = unknown(&[paths, left]);
            }
        }
        self.expr(&node.scrutinee, paths)
    }

    fn loop_(&mut self, node: &'a Loop, after: Paths) -> Paths {
        let target = node.target;
        let end = Paths::straight_to(Goal::After(target));
        self.enclosing.push(target);
        let body = self.expr(&node.body.body, Paths::straight_to(Goal::Head(target)));
        let iteration = match &node.kind {
            LoopKind::Endless => body,
            LoopKind::While(link) => self.links(std::slice::from_ref(link), body, &end),
            LoopKind::For {
                pattern, iterable, ..
            } => self.fork(body, end.clone(), &|it| it.item(&pattern.syntax, iterable)),
        };
        let mut iteration = match self.stops_at_tests {
            true => self.branch(iteration),
            false => iteration.leaving(target),
        };
        if iteration.is_nowhere() && self.source.tables.targets[target].has_opaque_macro {
            iteration = end;
        }
        let head = self.leave(target, iteration, after);
        self.found.heads[target] = head.clone();
        match &node.kind {
            LoopKind::For { iterable, .. } => self.expr(iterable, head),
            _ => head,
        }
    }

    fn leave(&mut self, target: TargetId, inside: Paths, after: Paths) -> Paths {
        self.enclosing.pop();
        let paths = inside.through(Goal::After(target), &after);
        self.found.afters[target] = after;
        paths
    }

    fn fork(&mut self, holds: Paths, fails: Paths, test: &dyn Fn(&Source<'_>) -> Test) -> Paths {
        let outcomes = [self.branch(holds), self.branch(fails)];
        Paths::fork(&outcomes, MAX_GOALS, &mut || {
            let Test { holds, fails } = test(&self.source);
            let mut path = |text| vec![Step::Test(self.found.tests.push(text))];
            vec![path(holds), path(fails)]
        })
    }

    /// Tokens that show a jump may go anywhere that one could.
    fn unparsed(&self, tokens: TokenStream, after: Paths) -> Paths {
        if !self.may_jump(tokens) {
            return after;
        }
        let mut outcomes = vec![after, Paths::straight_to(Goal::Done)];
        for &target in &self.enclosing {
            outcomes.push(Paths::straight_to(Goal::After(target)));
            if self.source.tables.targets[target].is_loop {
                outcomes.push(Paths::straight_to(Goal::Head(target)));
            }
        }
        unknown(&outcomes)
    }

    fn may_jump(&self, tokens: TokenStream) -> bool {
        const JUMPS: [&str; 5] = ["bail", "break", "continue", "ensure", "return"];
        let mut follows_operand = false;
        tokens.into_iter().any(|token| {
            let jumps = match &token {
                TokenTree::Group(group) => self.may_jump(group.stream()),
                TokenTree::Ident(name) => {
                    JUMPS.contains(&&*name.to_string()) || self.jumping.contains(&name)
                }
                TokenTree::Punct(punct) => follows_operand && punct.as_char() == '?',
                TokenTree::Literal(_) => false,
            };
            follows_operand = !matches!(token, TokenTree::Punct(_));
            jumps
        })
    }

    fn may_leave(&self, test: &Expr) -> bool {
        use Operator::{Jump, Macro, Return, Suspend, Try};
        test.any(&mut |expr| match (expr, expr.operator()) {
            (Expr::Macro(opaque), _) => self.may_jump(opaque.call.to_token_stream()),
            (_, Some(Macro(known))) => known.is("bail") || self.may_jump(known.rest.clone()),
            (_, operator) => matches!(operator, Some(Jump(_) | Return(_) | Suspend(..) | Try(_))),
        })
    }
}

/// A branch whose test cannot be shown.
fn unknown(outcomes: &[Paths]) -> Paths {
    Paths::fork(outcomes, MAX_GOALS, &mut || {
        vec![vec![Step::Gap]; outcomes.len()]
    })
}

/// The arms of a `match` so far, by their [`heads`].
#[derive(Default)]
struct Earlier {
    by_head: Map<String, Vec<usize>>,
    headless: Vec<usize>,
}

impl Earlier {
    /// Adds an arm, and returns those before it that could take its values. It stops counting once
    /// there are too many to list.
    fn overlapping(&mut self, arm: usize, heads: Option<Vec<String>>) -> Vec<usize> {
        let Some(heads) = heads else {
            self.headless.push(arm);
            return (0..arm).take(MAX_MISSED_ARMS + 1).collect();
        };
        let mut overlapping: Vec<_> = self
            .headless
            .iter()
            .copied()
            .take(MAX_MISSED_ARMS + 1)
            .collect();
        for head in heads {
            let arms = self.by_head.get_or_default(head);
            if arms.last() != Some(&arm) {
                overlapping.extend(arms.iter().take(MAX_MISSED_ARMS + 1));
                arms.push(arm);
            }
        }
        sort_distinct(&mut overlapping);
        overlapping
    }
}

/// The variants or literals that a pattern is limited to, if it shows them.
fn heads(pattern: &Pat) -> Option<Vec<String>> {
    // A name in capitals is a constant, which may equal anything.
    let variant = |name: &Ident| {
        let name = name.to_string();
        (name.len() == 1 || name.contains(char::is_lowercase)).then(|| vec![name])
    };
    let last = |path: &syn::Path| variant(&path.segments.last()?.ident);
    match syntax::bare_pattern(pattern) {
        Pat::Ident(node) if !syntax::binds(node, true) => variant(&node.ident),
        Pat::Ident(node) => heads(&node.subpat.as_ref()?.1),
        Pat::Lit(node) => Some(vec![node.to_token_stream().to_string()]),
        Pat::Or(node) => {
            let mut all = Vec::new();
            for case in &node.cases {
                all.extend(heads(case)?);
            }
            Some(all)
        }
        Pat::Path(node) => last(&node.path),
        Pat::Reference(node) => heads(&node.pat),
        Pat::Struct(node) => last(&node.path),
        Pat::TupleStruct(node) => last(&node.path),
        _ => None,
    }
}

fn is_catch_all(pattern: &Pat) -> bool {
    match syntax::bare_pattern(pattern) {
        Pat::Ident(node) => node.subpat.is_none() && syntax::binds(node, true),
        other => matches!(other, Pat::Wild(_)),
    }
}
