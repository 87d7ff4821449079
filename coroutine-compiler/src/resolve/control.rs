//! Resolves branches, loops and jumps, and gives each path an edge to end in.

use proc_macro2::Span;
use syn::{Expr, Label, Lifetime, Pat};

use super::{Access, Resolver, Target, as_expr, hint};
use crate::site::{Jump, LocalId, NodeId, Site, TargetId};
use crate::syntax;

impl Resolver<'_> {
    /// Returns whether the expression was control flow.
    pub(super) fn control(&mut self, expr: &mut Expr) -> bool {
        // With several ways for the condition to fail, each needs an edge of its own.
        if matches!(expr, Expr::While(node) if is_chain(&node.cond))
            && let Expr::While(node) = syntax::take(expr)
        {
            *expr = syntax::while_to_loop(node);
        }
        match expr {
            Expr::Block(syn::ExprBlock { label: Some(_), .. }) => self.labelled(expr),
            Expr::Block(_) => self.block(expr),
            Expr::Unsafe(node) => self.value(as_expr(&mut node.block)),
            Expr::If(_) => self.if_(expr),
            Expr::Match(node) => self.match_(node),
            Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => self.loop_(expr),
            Expr::Break(_) | Expr::Continue(_) => self.jump(expr),
            Expr::Return(node) => {
                node.expr.iter_mut().for_each(|value| self.value(value));
                self.current = None;
                if self.closures.is_empty() {
                    self.sites.wrap_in_place(Site::Return, expr);
                }
            }
            _ => return false,
        }
        true
    }

    /// A path through an `if`, a `match` or a loop, all of which end its temporaries.
    fn branch(&mut self, body: &mut Expr, enter: impl FnOnce(&mut Self) -> Vec<LocalId>) -> NodeId {
        self.path(body, true, enter)
    }

    /// Resolves one path, in a scope that `enter` fills with its bindings. Returns its edge.
    fn path(
        &mut self,
        body: &mut Expr,
        ends_temporaries: bool,
        enter: impl FnOnce(&mut Self) -> Vec<LocalId>,
    ) -> NodeId {
        let mut declared = Vec::new();
        let scope = self.scoped(|this| {
            declared = enter(this);
            this.value(body);
        });
        let edge = self.edge();
        self.sites.wrap_in_place(
            Site::Branch {
                scope,
                declared,
                edge,
                ends_temporaries,
            },
            body,
        );
        edge
    }

    /// Resolves a condition. Returns its bindings, and adds each way that it fails to `failures`.
    fn condition(&mut self, condition: &mut Expr, failures: &mut Vec<NodeId>) -> Vec<LocalId> {
        let mut declared = Vec::new();
        for link in syntax::conjuncts(condition) {
            if let Expr::Let(test) = link {
                let source = self.source(&test.expr);
                let place = self.scrutinee(&mut test.expr);
                let fork = self.current;
                self.pattern_failed(place.as_ref(), &test.pat);
                failures.push(self.edge());
                self.current = fork;
                self.pattern_matched(place.as_ref(), &test.pat, true);
                declared.extend(self.bind(&test.pat, source, true, true));
            } else {
                self.value(link);
                let fork = self.current;
                failures.push(self.edge());
                self.current = fork;
            }
        }
        declared
    }

    fn if_(&mut self, expr: &mut Expr) {
        let Expr::If(node) = expr else { return };
        let mut failures = Vec::new();
        let then = self.branch(as_expr(&mut node.then_branch), |this| {
            this.condition(&mut node.cond, &mut failures)
        });
        self.merge(&failures);
        let empty = || {
            (
                syn::token::Else(syntax::generated(node.if_token.span)),
                Box::new(syntax::block(syntax::braces(Vec::new()))),
            )
        };
        let otherwise = self.branch(&mut node.else_branch.get_or_insert_with(empty).1, |_| {
            Vec::new()
        });
        self.merge(&[then, otherwise]);
        if failures.len() > 1 {
            if let Some(target) = self.innermost_loop() {
                self.graph.targets[target].chains.extend(&failures);
            }
            self.sites.wrap_in_place(Site::Chain(failures), expr);
        }
    }

    fn match_(&mut self, node: &mut syn::ExprMatch) {
        let source = self.source(&node.expr);
        let place = self.scrutinee(&mut node.expr);
        if let Some(place) = &place
            && super::pattern::tells_variants_apart(&node.arms)
        {
            self.capture(place);
        }
        let mut untried = self.current;
        let mut ends = Vec::new();
        for arm in &mut node.arms {
            self.current = untried;
            let end = self.branch(&mut arm.body, |this| {
                let mut declared = this.bind(&arm.pat, source.clone(), true, true);
                if let Pat::Guard(guarded) = &mut arm.pat {
                    let outer = std::mem::replace(&mut this.in_guard, true);
                    declared.extend(this.guard(&mut guarded.guard));
                    this.in_guard = outer;
                    untried = this.current.or(untried);
                }
                this.pattern_matched(place.as_ref(), &arm.pat, true);
                declared
            });
            ends.push(end);
        }
        self.merge(&ends);
    }

    /// Like a condition, but taken as a straight line: nothing is moved in it.
    fn guard(&mut self, guard: &mut Expr) -> Vec<LocalId> {
        let mut declared = Vec::new();
        for link in syntax::conjuncts(guard) {
            if let Expr::Let(test) = link {
                self.borrow(&mut test.expr, Access::Method);
                declared.extend(self.bind(&test.pat, hint::Source::default(), true, true));
            } else {
                self.value(link);
            }
        }
        declared
    }

    pub(super) fn lazy(&mut self, expr: &mut Expr) {
        let Expr::Binary(node) = expr else { return };
        self.value(&mut node.left);
        let fork = self.current;
        let skip = self.edge();
        self.current = fork;
        self.value(&mut node.right);
        let end = self.edge();
        self.merge(&[skip, end]);
        self.sites.wrap_in_place(Site::Lazy { skip, end }, expr);
    }

    /// Runs `visit` inside a new target, and goes on from where the paths out of it meet.
    fn target(
        &mut self,
        label: Option<&Label>,
        is_loop: bool,
        visit: impl FnOnce(&mut Self, TargetId) -> Option<NodeId>,
    ) -> TargetId {
        let (id, suspensions) = (self.graph.targets.len(), self.graph.suspensions);
        let head = is_loop.then(|| self.cut(Span::call_site()));
        let first = self.current.unwrap_or(self.graph.nodes.len());
        self.graph.targets.push(Target {
            label: label.map(|label| label.name.clone()),
            head,
            ..Target::default()
        });
        self.enclosing.push((id, Vec::new()));
        let exit = visit(self, id);
        let mut exits = self
            .enclosing
            .pop()
            .map(|(_, breaks)| breaks)
            .unwrap_or_default();
        exits.extend(exit);

        let target = &mut self.graph.targets[id];
        target.nodes = first..self.graph.nodes.len();
        target.suspends = self.graph.suspensions > suspensions;
        exits.extend(target.hidden_exit());
        if let Some((head, span)) = head.zip(self.graph.last_suspension) {
            self.graph.cuts[head].span = span;
        }
        self.merge(&exits);
        id
    }

    fn labelled(&mut self, expr: &mut Expr) {
        let Expr::Block(node) = expr else { return };
        let id = self.target(node.label.as_ref(), false, |this, _| {
            Some(this.path(as_expr(&mut node.block), false, |_| Vec::new()))
        });
        self.sites.wrap_in_place(Site::Labelled(id), expr);
    }

    fn loop_(&mut self, expr: &mut Expr) {
        let mut source = hint::Source::default();
        let (label, body, condition, item) = match expr {
            Expr::Loop(node) => (&node.label, &mut node.body, None, None),
            Expr::While(node) => (&node.label, &mut node.body, Some(&mut *node.cond), None),
            Expr::ForLoop(node) => {
                source = hint::Source::item_of(&self.source(&node.expr));
                self.value(&mut node.expr);
                (&node.label, &mut node.body, None, Some(&*node.pat))
            }
            _ => return,
        };
        let id = self.target(label.as_ref(), true, |this, id| {
            let mut exits = Vec::new();
            let end = this.branch(as_expr(body), |this| match (condition, item) {
                (Some(condition), _) => this.condition(condition, &mut exits),
                (_, Some(item)) => {
                    let fork = this.current;
                    exits.push(this.edge());
                    this.current = fork;
                    this.bind(item, source, false, true)
                }
                _ => Vec::new(),
            });
            this.repeat(id, end);
            this.graph.targets[id].exit = exits.first().copied();
            exits.first().copied()
        });
        self.sites.wrap_in_place(Site::Loop(id), expr);
    }

    fn repeat(&mut self, target: TargetId, edge: NodeId) {
        let head = self.graph.cuts[self.graph.head_of(target)].node;
        self.graph.successors[edge].push(head);
    }

    fn innermost_loop(&self) -> Option<TargetId> {
        self.enclosing
            .iter()
            .map(|(id, _)| *id)
            .rfind(|&id| self.graph.targets[id].head.is_some())
    }

    fn find_target(&self, label: Option<&Lifetime>) -> Option<TargetId> {
        let Some(label) = label else {
            return self.innermost_loop();
        };
        let named = |id: &TargetId| {
            self.graph.targets[*id]
                .label
                .as_ref()
                .filter(|name| name.ident == label.ident)
        };
        let candidates: Vec<_> = self
            .enclosing
            .iter()
            .rev()
            .map(|(id, _)| *id)
            .filter(|id| named(id).is_some())
            .collect();
        let hygiene = syntax::hygiene_of(label.ident.span());
        let same = candidates.iter().find(|id| {
            named(id).is_some_and(|name| syntax::hygiene_of(name.ident.span()) == hygiene)
        });
        same.or(candidates.first()).copied()
    }

    fn jump(&mut self, expr: &mut Expr) {
        let (span, label, value, is_continue) = match expr {
            Expr::Break(node) => (
                node.break_token.span,
                &node.label,
                node.expr.as_deref_mut(),
                false,
            ),
            Expr::Continue(node) => (node.continue_token.span, &node.label, None, true),
            _ => return,
        };
        let has_value = value.is_some();
        value.into_iter().for_each(|value| self.value(value));
        let is_valid = |&id: &TargetId| !is_continue || self.graph.targets[id].head.is_some();
        let Some(target) = self.find_target(label.as_ref()).filter(is_valid) else {
            return self.errors.at(
                span,
                "there is no enclosing loop or label for this to jump to",
            );
        };
        let edge = self.edge();
        self.graph.targets[target].has_value |= has_value;
        for (id, breaks) in self.enclosing.iter_mut().rev() {
            if *id == target {
                breaks.extend((!is_continue).then_some(edge));
                break;
            }
            self.graph.targets[*id].is_escaped = true;
        }
        if is_continue {
            self.repeat(target, edge);
        }
        self.sites.wrap_in_place(
            Site::Jump(Jump {
                target,
                is_continue,
                edge,
            }),
            expr,
        );
    }
}

fn is_chain(condition: &Expr) -> bool {
    syntax::conjuncts(&mut condition.clone()).len() > 1
}
