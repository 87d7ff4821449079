//! A piece, and the parts of the body that it is made of.
//!
//! A piece copies nothing. Its [`Code`] refers to the [`Flow`], and has only the branches and statements that can
//! run between the piece's entry and the next cut.

use crate::ids::{CutId, PointId, TargetId};
use crate::lower::{Flow, Repeat, Scope};
use crate::prelude::*;
use crate::tree::{Branch, Expr, If, Labelled, LetHead, Match, Stmt};

pub struct Piece<'a> {
    pub entry: Entry,
    pub cut: CutId,
    pub body: Code<'a>,
    /// Whether it runs any of the user's code. If not, its place in the order of inference is free.
    pub has_code: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Start,
    Resume(PointId),
    Join,
    Head(TargetId),
}

/// What one piece runs of a [`Flow`]. The `Rest` kinds are those that the piece begins in.
#[derive(Clone)]
pub enum Code<'a> {
    Nothing,
    Plain(&'a Expr),
    Suspend {
        point: PointId,
        cut: CutId,
        value: &'a Expr,
    },
    /// What the suspension point evaluates to.
    Resumed(PointId),
    /// Hands over to another piece. `is_entered` is false at the end of a loop's iteration.
    Goto {
        cut: CutId,
        is_entered: bool,
    },
    Block(Box<Block<'a>>),
    Labelled(&'a Labelled<Flow>, Box<Code<'a>>),
    If(&'a If<Flow>, Box<[Code<'a>; 2]>),
    Match(&'a Match<Flow>, Vec<Code<'a>>),
    /// `is_entered` is false if the piece comes here from inside the loop.
    Loop {
        node: &'a Repeat,
        body: Box<Code<'a>>,
        is_entered: bool,
    },
    /// `ends_temporaries` is false for a labelled block, whose tail's temporaries outlive it before
    /// edition 2024.
    RestOfBranch {
        branch: &'a Branch<Flow>,
        ends_temporaries: bool,
        rest: Box<Code<'a>>,
    },
    RestOfLabelled(TargetId, Box<Code<'a>>),
    /// What is left of the current iteration, and what runs the others.
    RestOfLoop {
        target: TargetId,
        iteration: Option<Box<Code<'a>>>,
        again: Option<Box<Code<'a>>>,
    },
    /// What is left of the `else` of a `let`, which must not finish.
    Never(Box<Code<'a>>),
}

#[derive(Clone)]
pub struct Block<'a> {
    pub scope: &'a Scope,
    /// Whether the piece begins inside it.
    pub holds_entry: bool,
    pub lines: Vec<Line<'a>>,
    pub tail: Option<Code<'a>>,
}

#[derive(Clone)]
pub enum Line<'a> {
    Plain(&'a Stmt),
    Let {
        head: &'a LetHead,
        value: Code<'a>,
        otherwise: Option<Code<'a>>,
    },
    /// Without a semicolon a statement must be of the unit type.
    Code {
        code: Code<'a>,
        is_unit: bool,
    },
    /// Goes on past a cut at which no piece begins.
    Passes(CutId),
}

impl<'a> Piece<'a> {
    pub(super) fn new(entry: Entry, cut: CutId, body: Code<'a>) -> Self {
        Self {
            entry,
            cut,
            body,
            has_code: false,
        }
    }
}

impl Entry {
    /// Whether a machine can rest there.
    pub fn is_state(self) -> bool {
        matches!(self, Self::Start | Self::Resume(_))
    }
}

impl<'a> Line<'a> {
    pub(super) fn of(code: Code<'a>) -> Self {
        Self::Code {
            code,
            is_unit: false,
        }
    }
}

/// Something directly inside a [`Code`].
#[derive(Clone, Copy)]
pub enum Part<'a, 'b> {
    Code(&'b Code<'a>),
    Expr(&'a Expr),
}

impl<'a> Code<'a> {
    /// Calls `visit` on what is directly inside, in source order.
    pub fn each_part<'b>(&'b self, visit: &mut dyn FnMut(Part<'a, 'b>)) {
        match self {
            Self::Nothing | Self::Resumed(_) | Self::Goto { .. } => {}
            Self::Plain(expr) | Self::Suspend { value: expr, .. } => visit(Part::Expr(expr)),
            Self::Block(block) => {
                for line in &block.lines {
                    match line {
                        Line::Plain(stmt) => stmt.exprs().for_each(|expr| visit(Part::Expr(expr))),
                        Line::Let {
                            value, otherwise, ..
                        } => {
                            [value]
                                .into_iter()
                                .chain(otherwise)
                                .for_each(|code| visit(Part::Code(code)));
                        }
                        Line::Code { code, .. } => visit(Part::Code(code)),
                        Line::Passes(_) => {}
                    }
                }
                block.tail.iter().for_each(|tail| visit(Part::Code(tail)));
            }
            Self::If(node, branches) => {
                node.links
                    .iter()
                    .for_each(|link| visit(Part::Expr(&link.value)));
                branches.iter().for_each(|branch| visit(Part::Code(branch)));
            }
            Self::Match(node, bodies) => {
                visit(Part::Expr(&node.scrutinee));
                for (arm, body) in node.arms.iter().zip(bodies) {
                    arm.links()
                        .iter()
                        .for_each(|link| visit(Part::Expr(&link.value)));
                    visit(Part::Code(body));
                }
            }
            Self::Labelled(_, inner)
            | Self::Loop { body: inner, .. }
            | Self::RestOfBranch { rest: inner, .. }
            | Self::RestOfLabelled(_, inner)
            | Self::Never(inner) => visit(Part::Code(inner)),
            Self::RestOfLoop {
                iteration, again, ..
            } => {
                iteration
                    .iter()
                    .chain(again)
                    .for_each(|code| visit(Part::Code(code)));
            }
        }
    }
}
