//! Plans the blocks, branches and loops of an arm.
//!
//! Each construct that the piece begins inside is opened again, and binds its own locals. What the arm is past,
//! such as the test of an `if`, is left out.

use super::{Builder, Status, leaves_temporaries};
use crate::ids::{EdgeId, TargetId};
use crate::lower::Flow;
use crate::plan::{Action, Block, Code, ExitKind, Label, Let, Line, has_stores};
use crate::prelude::*;
use crate::split;
use crate::tree::{Branch, Expr, LetHead, Stmt};

impl<'a> Builder<'a, '_> {
    fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let height = self.stack.len();
        let built = build(self);
        self.stack.truncate(height);
        built
    }

    pub(super) fn code(&mut self, code: &split::Code<'a>) -> Code<'a> {
        let lowered = self.context.lowered;
        match code {
            split::Code::Plain(expr) => Code::User(expr),
            split::Code::Resumed(point) if lowered.tables.points[*point].has_value() => {
                Code::Output(lowered.tables.points[*point].span)
            }
            split::Code::Nothing | split::Code::Resumed(_) => Code::block(Vec::new(), None),
            split::Code::Suspend { point, cut, value } => self.suspend(*point, *cut, value),
            split::Code::Goto { cut, is_entered } => self.exit(ExitKind::Goto, *cut, *is_entered),
            split::Code::Block(block) => {
                Code::Block(Box::new(self.scoped(|this| this.block(block))))
            }
            split::Code::Labelled(node, body) => {
                let planned = self.branch(&node.body, body, false, |_| Vec::new());
                let planned = match (planned, &node.body.body) {
                    // Their edition says whether they end temporaries.
                    (stored @ Code::Stores { .. }, Flow::Scope(scope)) => {
                        Code::Block(Box::new(Block {
                            braces: scope.braces,
                            ..Block::of(stored)
                        }))
                    }
                    (planned, _) => planned,
                };
                labelled(Label::Break(node.target), body, planned)
            }
            split::Code::If(node, branches) => {
                let bindings: Vec<_> = node.bindings().collect();
                let then = self.branch(&node.then, &branches[0], true, |this| {
                    this.declared(&bindings, false)
                });
                let otherwise = self.branch(&node.otherwise, &branches[1], true, |_| Vec::new());
                Code::If(node, Box::new([Block::of(then), Block::of(otherwise)]))
            }
            split::Code::Match(node, bodies) => {
                let arm = |(arm, body): (&crate::tree::Arm<Flow>, _)| {
                    let bindings: Vec<_> = arm.bindings().collect();
                    self.branch(&arm.branch, body, true, |this| {
                        this.declared(&bindings, false)
                    })
                };
                Code::Match(node, node.arms.iter().zip(bodies).map(arm).collect())
            }
            split::Code::Loop {
                node,
                body,
                is_entered,
            } => {
                let mut body = Block::of(self.branch(&node.body, body, true, |_| Vec::new()));
                // Only some pieces have the real loop, so a jump that a macro hides must not compile.
                if lowered.tables.targets[node.target].has_opaque_macro {
                    body = Block::of(Code::Labelled(Label::NoHiddenJumps, Box::new(body)));
                }
                let looped = Code::Loop {
                    token: node.token,
                    target: node.target,
                    condition: None,
                    body: Box::new(body),
                };
                match self
                    .stores(lowered.cuts[node.head].edge)
                    .filter(|_| *is_entered)
                {
                    Some(edge) => {
                        Code::block(vec![Line::Action(Action::Stores(edge))], Some(looped))
                    }
                    None => looped,
                }
            }
            split::Code::RestOfBranch {
                branch,
                ends_temporaries,
                rest,
            } => {
                // Without its `if`, a branch needs a block to end its temporaries.
                let planned = self.branch(branch, rest, *ends_temporaries, |this| {
                    this.rebind(branch.scope)
                });
                match *ends_temporaries && leaves_temporaries(rest) {
                    true => Code::block(Vec::new(), Some(planned)),
                    false => planned,
                }
            }
            split::Code::RestOfLabelled(target, rest) => {
                labelled(Label::Break(*target), rest, self.code(rest))
            }
            split::Code::RestOfLoop {
                target,
                iteration,
                again,
            } => self.rest_of_loop(*target, iteration.as_deref(), again.as_deref()),
            split::Code::Never(rest) => Code::Diverge(Box::new(self.code(rest))),
        }
    }

    /// The edge, if anything is stored on it.
    pub(super) fn stores(&self, edge: EdgeId) -> Option<EdgeId> {
        has_stores(self.analysis, self.context.is_flagged, edge).then_some(edge)
    }

    fn branch(
        &mut self,
        branch: &Branch<Flow>,
        body: &split::Code<'a>,
        ends_temporaries: bool,
        enter: impl FnOnce(&mut Self) -> Vec<Line<'a>>,
    ) -> Code<'a> {
        let code = self.scoped(|this| match (enter(this), this.code(body)) {
            (lines, code) if lines.is_empty() => code,
            (lines, code) => Code::block(lines, Some(code)),
        });
        match self
            .stores(branch.end)
            .filter(|_| !body.diverges(self.tables))
        {
            Some(edge) => Code::Stores {
                value: Box::new(code),
                edge,
                ends_temporaries,
            },
            None => code,
        }
    }

    /// ```text
    /// 'break: { 'continue: { rest of the iteration }; the other iterations }
    /// ```
    fn rest_of_loop(
        &mut self,
        target: TargetId,
        iteration: Option<&split::Code<'a>>,
        again: Option<&split::Code<'a>>,
    ) -> Code<'a> {
        let rest = iteration.map(|iteration| {
            labelled(Label::Continue(target), iteration, self.code(iteration)).statement()
        });
        let mut code = Code::block(
            rest.into_iter().collect(),
            again.map(|again| self.code(again)),
        );
        if let Some(iteration) = iteration {
            code = labelled(Label::Break(target), iteration, code);
        }
        let Some(released) = self.releases.remove(&target) else {
            return code;
        };
        let mut lines = vec![code.statement()];
        for local in released {
            let has_flag = self
                .summary
                .mention(local)
                .is_some_and(|mention| mention.changes_flag);
            self.status[local] = if has_flag {
                Status::Cell
            } else {
                Status::Variable
            };
            lines.push(Line::Action(Action::Release(self.path(local))));
        }
        Code::block(lines, None)
    }

    fn block(&mut self, block: &split::Block<'a>) -> Block<'a> {
        let mut lines = if block.holds_entry {
            self.rebind(block.scope.scope)
        } else {
            Vec::new()
        };
        for line in &block.lines {
            match line {
                split::Line::Plain(Stmt::Let(node)) => {
                    let user = |expr: &'a Option<Expr>| expr.as_ref().map(Code::User);
                    self.let_(
                        &node.head,
                        user(&node.value),
                        user(&node.otherwise),
                        &mut lines,
                    );
                }
                split::Line::Plain(Stmt::Import(import)) => {
                    lines.push(Line::Action(Action::Import(import)))
                }
                split::Line::Plain(Stmt::Macro(definition)) => {
                    lines.push(Line::Action(Action::Macro(definition)))
                }
                split::Line::Plain(stmt) => lines.push(Line::User(stmt)),
                split::Line::Let {
                    head,
                    value,
                    otherwise,
                } => {
                    let (value, otherwise) = (
                        self.code(value),
                        otherwise.as_ref().map(|code| self.code(code)),
                    );
                    self.let_(head, Some(value), otherwise, &mut lines);
                }
                split::Line::Code { code, is_unit } => lines.push(Line::Code {
                    code: self.code(code),
                    is_unit: *is_unit,
                }),
                split::Line::Passes(cut) => {
                    let stores = self.stores(self.context.lowered.cuts[*cut].edge);
                    lines.extend(stores.map(|edge| Line::Action(Action::Stores(edge))));
                }
            }
        }
        let tail = block.tail.as_ref().map(|tail| self.code(tail));
        Block {
            braces: block.scope.braces,
            unsafety: block.scope.unsafety,
            is_lowered: !block.scope.is_written,
            lines,
            tail,
        }
    }

    fn let_(
        &mut self,
        head: &'a LetHead,
        value: Option<Code<'a>>,
        otherwise: Option<Code<'a>>,
        lines: &mut Vec<Line<'a>>,
    ) {
        let (bindings, has_value) = (&head.pattern.bindings, value.is_some());
        lines.push(Line::Let(Box::new(Let {
            head,
            value,
            otherwise,
        })));
        lines.extend(self.declared(bindings, has_value));
    }
}

/// Labels `code` if `source`, which it was planned from, jumps to that label.
fn labelled<'a>(label: Label, source: &split::Code<'_>, code: Code<'a>) -> Code<'a> {
    let is_used = match label {
        Label::Break(target) => source.jumps_to(target, false),
        Label::Continue(target) => source.jumps_to(target, true),
        Label::NoHiddenJumps => true,
    };
    if is_used {
        Code::Labelled(label, Box::new(Block::of(code)))
    } else {
        code
    }
}
