//! Adds blocks, branches, loops and jumps to the graph, whether they suspend or not.

use super::hints::Typing;
use super::{Builder, Enclosing, patterns};
use crate::analyse::{Access, Declared, Node};
use crate::ids::{NodeId, PointId, TargetId};
use crate::lower::{Flow, Statement};
use crate::prelude::*;
use crate::tree::{
    Block, Branch, Expr, If, Jump, Labelled, Let, Link, Loop, LoopKind, Match, Operator, Stmt,
};

/// The body of a branch, or the value of a `let`.
pub(super) trait Body {
    fn add<'a>(&'a self, builder: &mut Builder<'a>);
    /// Itself, unless it suspends.
    fn plain(&self) -> Option<&Expr>;
    /// The last statement, if it is a block and that statement does not suspend.
    fn last(&self) -> Option<&Stmt>;

    /// The suspension point, if it is no more than that.
    fn point(&self) -> Option<PointId> {
        None
    }
}

impl Body for Expr {
    fn add<'a>(&'a self, builder: &mut Builder<'a>) {
        builder.value(self);
    }

    fn plain(&self) -> Option<&Expr> {
        Some(self)
    }

    fn last(&self) -> Option<&Stmt> {
        match self {
            Self::Block(block) => block.stmts.last(),
            _ => None,
        }
    }
}

impl Body for Flow {
    fn add<'a>(&'a self, builder: &mut Builder<'a>) {
        builder.flow(self);
    }

    fn point(&self) -> Option<PointId> {
        match self {
            Self::Suspend { point, .. } => Some(*point),
            _ => None,
        }
    }

    fn plain(&self) -> Option<&Expr> {
        match self {
            Self::Plain(expr) => Some(expr),
            _ => None,
        }
    }

    fn last(&self) -> Option<&Stmt> {
        match self {
            Self::Plain(expr) => expr.last(),
            Self::Scope(scope) => match scope.statements.last()? {
                Statement::Plain(stmt) => Some(stmt),
                _ => None,
            },
            _ => None,
        }
    }
}

impl<'a> Builder<'a> {
    pub(super) fn flow(&mut self, flow: &'a Flow) {
        match flow {
            Flow::Plain(expr) => self.value(expr),
            Flow::Suspend { point, cut, value } => {
                if self.lowered.tables.points[*point].is_child {
                    self.graph.children.push((*point, value));
                }
                self.value(value);
                self.cut(*cut);
            }
            Flow::Scope(scope) => self.scoped(scope.scope, |this| {
                for statement in &scope.statements {
                    if let Statement::Plain(stmt) = statement {
                        this.import(stmt);
                    }
                }
                scope
                    .statements
                    .iter()
                    .for_each(|statement| this.statement(statement));
            }),
            Flow::Labelled(node) => self.labelled(node),
            Flow::If(node) => self.if_(node),
            Flow::Match(node) => self.match_(node),
            Flow::Loop(node) => {
                let head = self.cut(node.head);
                self.target(node.target, Some(head), false, |this| {
                    let end = this.branch(&node.body, |_| {});
                    this.graph.successors[end].push(head);
                    None
                });
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Plain(stmt) => self.stmt(stmt),
            Statement::Let { node, after } => {
                self.let_(node);
                self.cut(*after);
            }
            Statement::Flow { flow, after, .. } => {
                self.flow(flow);
                self.cut(*after);
            }
        }
    }

    pub(super) fn block(&mut self, block: &'a Block) {
        self.scoped(block.scope, |this| {
            block.stmts.iter().for_each(|stmt| this.import(stmt));
            block.stmts.iter().for_each(|stmt| this.stmt(stmt));
        });
    }

    /// An import is visible in its whole block, also before it.
    fn import(&mut self, stmt: &'a Stmt) {
        if let Stmt::Import(import) = stmt {
            self.add_declaration(Declared::Import(import));
            self.graph.has_imports = true;
        }
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::Let(node) => self.let_(node),
            Stmt::Expr(expr, _) => self.value(expr),
            Stmt::Macro(definition) => self.add_declaration(Declared::Macro(definition)),
            Stmt::Import(_) | Stmt::Item(_) => {}
        }
    }

    fn let_<B: Body>(
        &mut self,
        Let {
            head,
            value,
            otherwise,
        }: &'a Let<B>,
    ) {
        let (first_node, first_capture) = (self.graph.nodes.next_id(), self.captured.len());
        let mut typing = Typing::default();
        if let Some(value) = value {
            let answer = value
                .point()
                .and_then(|point| self.lowered.tables.points[point].answer.as_ref());
            typing = match (value.plain(), answer) {
                (Some(expr), _) => self.typing(expr),
                (None, Some(ty)) => Typing::stated(ty),
                (None, None) => Typing::of_block(value.last()),
            };
            let place = match value.plain() {
                Some(expr) => self.scrutinee(expr),
                None => {
                    value.add(self);
                    None
                }
            };
            if let Some(otherwise) = otherwise {
                let fork = self.current;
                self.pattern_failed(place.as_ref(), &head.pattern.syntax);
                otherwise.add(self);
                self.current = fork;
            }
            self.pattern_matched(
                place.as_ref(),
                &head.pattern.syntax,
                head.pattern.is_refutable,
            );
            self.note_closures(&mut typing, first_node, first_capture);
        }
        self.bind(&head.pattern, typing, value.is_some());
        self.note_contents(&head.pattern, value.as_ref().and_then(Body::plain));
        self.note_borrow(&head.pattern, value.as_ref().and_then(Body::plain));
    }

    /// Adds one path, in a scope that `enter` fills with its bindings. Returns its end.
    fn branch<B: Body>(&mut self, branch: &'a Branch<B>, enter: impl FnOnce(&mut Self)) -> NodeId {
        self.scoped(branch.scope, |this| {
            enter(this);
            branch.body.add(this);
        });
        let last = match branch.body.last() {
            Some(Stmt::Expr(last, _)) => Some(last),
            _ => branch.body.plain(),
        };
        let may_diverge = |expr: &Expr| {
            matches!(expr.bare(), Expr::Macro(_))
                || matches!(expr.bare().operator(), Some(Operator::Call(_)))
        };
        if last.is_some_and(may_diverge) {
            self.push(Node::MayDiverge);
        }
        self.edge(branch.end)
    }

    /// Adds one test of a condition, and returns the end of the path on which it fails.
    fn link(&mut self, link: &'a Link) -> NodeId {
        let Some((_, pattern)) = &link.pattern else {
            self.value(&link.value);
            return self.fork(link.fails);
        };
        let typing = self.typing(&link.value);
        let place = self.scrutinee(&link.value);
        let fork = self.current;
        self.pattern_failed(place.as_ref(), &pattern.syntax);
        let failure = self.edge(link.fails);
        self.current = fork;
        self.pattern_matched(place.as_ref(), &pattern.syntax, true);
        self.bind(pattern, typing, true);
        self.note_borrow(pattern, Some(&link.value));
        failure
    }

    pub(super) fn if_<B: Body>(&mut self, node: &'a If<B>) {
        let mut failures = Vec::new();
        let then = self.branch(&node.then, |this| {
            failures.extend(node.links.iter().map(|link| this.link(link)));
        });
        self.merge(&failures);
        let otherwise = self.branch(&node.otherwise, |_| {});
        self.merge(&[then, otherwise]);
    }

    pub(super) fn match_<B: Body>(&mut self, node: &'a Match<B>) {
        let typing = self.typing(&node.scrutinee);
        let place = self.scrutinee(&node.scrutinee);
        if let Some(place) = &place
            && patterns::tell_variants_apart(&mut node.arms.iter().map(|arm| &arm.pattern.syntax))
        {
            self.capture(place);
        }
        let (mut untried, mut ends) = (self.current, Vec::new());
        for arm in &node.arms {
            self.current = untried;
            ends.push(self.branch(&arm.branch, |this| {
                this.bind(&arm.pattern, typing.clone(), true);
                this.note_borrow(&arm.pattern, Some(&node.scrutinee));
                if let Some((_, links)) = &arm.guard {
                    this.guard(links);
                    untried = this.current.or(untried);
                }
                this.pattern_matched(place.as_ref(), &arm.pattern.syntax, true);
            }));
        }
        self.merge(&ends);
    }

    /// Like a condition, but taken as a straight line: nothing is moved in it.
    fn guard(&mut self, links: &'a [Link]) {
        let outer = std::mem::replace(&mut self.in_guard, true);
        for link in links {
            match &link.pattern {
                Some((_, pattern)) => {
                    self.borrow(&link.value, Access::Method);
                    self.bind(pattern, Typing::default(), true);
                }
                None => self.value(&link.value),
            }
        }
        self.in_guard = outer;
    }

    /// Runs `visit` inside a loop or a labelled block, and goes on from where the paths out of it meet.
    fn target(
        &mut self,
        target: TargetId,
        head: Option<NodeId>,
        awaits_macro: bool,
        visit: impl FnOnce(&mut Self) -> Option<NodeId>,
    ) {
        self.enclosing.push(Enclosing {
            target,
            head,
            exits: Vec::new(),
            awaits_macro,
        });
        let exit = visit(self);
        let mut exits = self
            .enclosing
            .pop()
            .map(|left| left.exits)
            .unwrap_or_default();
        exits.extend(exit);
        self.merge(&exits);
    }

    pub(super) fn labelled<B: Body>(&mut self, node: &'a Labelled<B>) {
        let is_plain = node.body.body.plain().is_some();
        self.target(node.target, None, is_plain, |this| {
            Some(this.branch(&node.body, |_| {}))
        });
    }

    pub(super) fn loop_(&mut self, node: &'a Loop) {
        let mut item = Typing::default();
        if let LoopKind::For { iterable, .. } = &node.kind {
            item = self.typing(iterable).item();
            self.value(iterable);
        }
        let entry = self.edge(node.entry);
        let head = self.merge(&[entry]);
        self.target(node.target, Some(head), true, |this| {
            let mut exit = None;
            let end = this.branch(&node.body, |this| match &node.kind {
                LoopKind::Endless => {}
                LoopKind::While(link) => exit = Some(this.link(link)),
                LoopKind::For {
                    pattern, runs_out, ..
                } => {
                    exit = Some(this.fork(*runs_out));
                    this.bind(pattern, item, true);
                }
            });
            this.graph.successors[end].push(head);
            exit
        });
    }

    pub(super) fn jump(&mut self, jump: Jump) {
        let end = self.edge(jump.edge);
        match self
            .enclosing
            .iter_mut()
            .rfind(|enclosing| enclosing.target == jump.target)
        {
            Some(Enclosing {
                head: Some(head), ..
            }) if jump.is_continue => self.graph.successors[end].push(*head),
            Some(enclosing) => enclosing.exits.push(end),
            None => {}
        }
    }
}
