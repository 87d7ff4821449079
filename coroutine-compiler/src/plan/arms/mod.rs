//! Plans the arm that runs each piece: its code, with the locals brought back each in its own scope and
//! in the order of declaration, so that they drop in Rust's order however the piece ends.

mod exits;
mod locals;

use std::collections::{HashMap, HashSet};

use super::prologue::{Arrives, Prologue};
use super::{Action, Arm, Block, Code, Context, Label, Let, Line, Slots, Summary, Variant};
use crate::ids::{CutId, EdgeId, GroupId, IdVec, LocalId, ScopeId, TargetId};
use crate::lower::Flow;
use crate::split::{self, Entry, Piece};
use crate::tree::{Branch, Expr, LetHead, PARAMETERS, Stmt};

pub(super) struct Inputs<'a, 'b> {
    pub context: &'b Context<'a, 'b>,
    pub variants: &'b [Variant],
    pub positions: &'b IdVec<CutId, usize>,
    pub slots: &'b Slots,
    pub prologues: &'b [Prologue<'a, 'b>],
    pub is_tied: &'b IdVec<LocalId, bool>,
    pub returns_unit: bool,
}

/// Where a local is at the current point of an arm.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    /// In its variable, if it has a value.
    Variable,
    /// In its cell, or for a flagged local perhaps in its variable.
    Cell,
    InPlace,
}

/// Something that drops at the end of the current scope or of one round it.
#[derive(Clone, Copy, PartialEq)]
enum Dropped {
    Variable,
    Guard(GroupId),
    /// Slots that drop last of all, which the runtime sees to.
    Unguarded(GroupId),
}

struct Builder<'a, 'b> {
    inputs: &'b Inputs<'a, 'b>,
    piece: &'b Piece<'a>,
    summary: &'b Summary,
    prologue: &'b Prologue<'a, 'b>,
    /// How much of the prologue has been written.
    written: usize,
    status: &'b mut IdVec<LocalId, Status>,
    stack: Vec<Dropped>,
    /// The scope of the function's block, if nothing can tell its end from the function's.
    outermost: Option<ScopeId>,
    /// The locals that come out of their slots after each loop.
    releases: HashMap<TargetId, Vec<LocalId>>,
    /// The locals that some exit takes from their variables, and whether any does so for later use.
    saved_at_exits: HashMap<LocalId, bool>,
    aliased: HashSet<LocalId>,
    guarded: Vec<GroupId>,
}

pub(super) fn build<'a>(inputs: &Inputs<'a, '_>) -> Vec<Arm<'a>> {
    let context = inputs.context;
    let graph = &context.analysis.graph;
    let repeats = |summary: &Summary, variant: &Variant| {
        variant.entry.is_state() && (variant.child().is_some() || !summary.loops.is_empty())
    };
    let any_repeats = context
        .summaries
        .iter()
        .zip(inputs.variants)
        .any(|(it, variant)| repeats(it, variant));
    let dispatches = inputs
        .variants
        .iter()
        .any(|it| !it.entry.is_state() || it.child().is_some());
    let mut status = context.lowered.tables.locals.table(Status::Variable);
    let mut arms = Vec::new();
    for (((piece, summary), prologue), variant) in
        context.each().zip(inputs.prologues).zip(inputs.variants)
    {
        let outermost = match &piece.body {
            split::Code::Block(block) if !leaves_temporaries(&piece.body) => {
                Some(block.scope.scope)
            }
            _ => None,
        };
        let mut builder = Builder {
            inputs,
            piece,
            summary,
            prologue,
            written: 0,
            status: &mut status,
            stack: Vec::new(),
            outermost,
            releases: HashMap::new(),
            saved_at_exits: HashMap::new(),
            aliased: HashSet::new(),
            guarded: Vec::new(),
        };
        builder.look_at_exits();
        let mut body = builder.body();
        if dispatches && summary.has_opaque_macro {
            let sealed = Code::Labelled(Label::NoHiddenJumps, Box::new(body));
            body = Block::new(Vec::new(), Some(sealed));
        }
        let is_unread = |local: &&super::prologue::Incoming| {
            local.arrives == Arrives::Moved
                && !builder.is_read(local.id, summary.incoming.get(&local.id))
        };
        arms.push(Arm {
            unread: prologue
                .locals()
                .filter(is_unread)
                .map(|local| local.id)
                .collect(),
            body,
            bound: Vec::new(),
            named: summary
                .incoming
                .keys()
                .chain(summary.declared.keys())
                .copied()
                .collect(),
            aliased: builder.aliased,
            guarded: builder.guarded,
            is_dead: !graph.is_reachable[graph.cuts[piece.cut].node],
            is_cold: any_repeats
                && piece.entry.is_state()
                && !repeats(summary, variant)
                && !summary.has_plain_loop,
        });
    }
    arms
}

/// Whether temporaries of the code may outlive the block whose tail it is, as before edition 2024.
fn leaves_temporaries(code: &split::Code<'_>) -> bool {
    use split::Code::{Block, If, Labelled, Match, Plain, RestOfBranch, RestOfLabelled};
    match code {
        Plain(expr) => expr.leaves_temporaries(),
        Block(block) => block.tail.as_ref().is_some_and(leaves_temporaries),
        If(node, _) => node.links.iter().any(|link| link.pattern.is_some()),
        Match(..) => true,
        Labelled(_, inner) | RestOfLabelled(_, inner) => leaves_temporaries(inner),
        RestOfBranch {
            ends_temporaries,
            rest,
            ..
        } => !ends_temporaries && leaves_temporaries(rest),
        _ => false,
    }
}

impl<'a> Builder<'a, '_> {
    fn body(&mut self) -> Block<'a> {
        let mut lines = self.rebind(PARAMETERS);
        let (body, tables) = (&self.piece.body, &self.inputs.context.lowered.tables);
        // A tail that is never reached still gets its type from the function's.
        let has_tail = matches!(body, split::Code::Block(block) if block.tail.is_some());
        let (finishes, code) = (!body.diverges(tables), self.code(body));
        if self.inputs.returns_unit || !(finishes || has_tail) {
            lines.push(Line::Code {
                code,
                is_unit: self.inputs.returns_unit,
            });
            lines.extend(finishes.then(|| Code::Finish(None).statement()));
        } else {
            lines.push(Code::Finish(Some(Box::new(code))).statement());
        }
        Block::new(lines, None)
    }

    fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let height = self.stack.len();
        let built = build(self);
        self.stack.truncate(height);
        built
    }

    fn code(&mut self, code: &split::Code<'a>) -> Code<'a> {
        let lowered = self.inputs.context.lowered;
        match code {
            split::Code::Plain(expr) => Code::User(expr),
            split::Code::Resumed(point) if lowered.tables.points[*point].is_child => {
                Code::Output(lowered.tables.points[*point].span)
            }
            split::Code::Nothing | split::Code::Resumed(_) => Code::block(Vec::new(), None),
            split::Code::Suspend { point, cut, value } => self.suspend(*point, *cut, value),
            split::Code::Goto { cut, is_entered } => self.goto(*cut, *is_entered),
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
                turn,
                again,
            } => self.rest_of_loop(*target, turn.as_deref(), again.as_deref()),
            split::Code::Never(rest) => Code::Diverge(Box::new(self.code(rest))),
        }
    }

    /// The edge, if anything is stored on it.
    fn stores(&self, edge: EdgeId) -> Option<EdgeId> {
        let context = self.inputs.context;
        context.analysis.stores[edge]
            .iter()
            .any(|store| context.is_flagged[store.local])
            .then_some(edge)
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
            .filter(|_| !body.diverges(&self.inputs.context.lowered.tables))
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
    /// 'break: { 'continue: { rest of the turn }; the other turns }
    /// ```
    fn rest_of_loop(
        &mut self,
        target: TargetId,
        turn: Option<&split::Code<'a>>,
        again: Option<&split::Code<'a>>,
    ) -> Code<'a> {
        let rest =
            turn.map(|turn| labelled(Label::Continue(target), turn, self.code(turn)).statement());
        let mut code = Code::block(
            rest.into_iter().collect(),
            again.map(|again| self.code(again)),
        );
        if let Some(turn) = turn {
            code = labelled(Label::Break(target), turn, code);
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
                    let stores = self.stores(self.inputs.context.lowered.cuts[*cut].edge);
                    lines.extend(stores.map(|edge| Line::Action(Action::Stores(edge))));
                }
            }
        }
        let tail = block.tail.as_ref().map(|tail| self.code(tail));
        Block {
            braces: block.scope.braces,
            unsafety: block.scope.unsafety,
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
        let is_unread = |&local: &LocalId| {
            self.inputs.context.analysis.keeping[local].crosses
                && !self.is_read(local, self.summary.declared.get(&local))
        };
        let may_be_unread = bindings.iter().any(is_unread);
        lines.push(Line::Let(Box::new(Let {
            head,
            value,
            otherwise,
            may_be_unread,
        })));
        lines.extend(self.declared(bindings, has_value));
    }

    fn is_start(&self) -> bool {
        self.piece.entry == Entry::Start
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
