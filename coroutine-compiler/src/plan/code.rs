//! What an arm of the transition does, step by step.
//!
//! An arm is the user's code with two things added: [`Action`]s, which bring the locals back where their scopes
//! begin, and [`Exit`]s, which save them again.

use proc_macro2::Span;
use proc_macro2::extra::DelimSpan;
use syn::{Ident, ItemMacro, ItemUse, Token};

use crate::collections::Set;
use crate::ids::{CutId, EdgeId, GroupId, LocalId, RouteId, TargetId};
use crate::lower::Flow;
use crate::prelude::*;
use crate::tree::{Expr, If, Jump, LetHead, Link, Match, Operator, Stmt, generated_braces};

pub struct Arm<'a> {
    pub body: Block<'a>,
    /// The locals that the pattern of the variant binds under their own names.
    pub bound: Vec<LocalId>,
    /// The locals that it names, which alone need to be `mut`.
    pub named: Set<LocalId>,
    /// Those in which it fills a hole, which must be `mut` however they are declared.
    pub refilled: Set<LocalId>,
    /// The locals that generated code reaches through a macro, because others hide them.
    pub aliased: Set<LocalId>,

    /// Whether no path gets here. As in plain Rust, the borrow checker must then not see it.
    pub is_dead: bool,
    /// Whether it starts at most one step of a run, in a machine where others start many.
    pub is_cold: bool,
}

pub enum Code<'a> {
    User(&'a Expr),
    /// What the child of this arm ended with, or the answer that its yield was given.
    Output(Span),
    Block(Box<Block<'a>>),
    If(&'a If<Flow>, Box<[Block<'a>; 2]>),
    /// An `if` that has only an `else`.
    Unless(Span, &'a Expr, Box<Block<'a>>),
    Match(&'a Match<Flow>, Vec<Code<'a>>),
    /// A `loop`, or with a condition a `while`.
    Loop {
        token: Span,
        target: TargetId,
        condition: Option<&'a Link>,
        body: Box<Block<'a>>,
    },
    Labelled(Label, Box<Block<'a>>),
    /// A value, and then the stores on an edge.
    Stores {
        value: Box<Code<'a>>,
        edge: EdgeId,
        ends_temporaries: bool,
    },
    /// Makes it a type error if this finishes.
    Diverge(Box<Code<'a>>),
    /// Ends the coroutine with this output.
    Finish(Option<Box<Code<'a>>>),
}

/// What leaving a labelled block stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Break(TargetId),
    Continue(TargetId),
    /// Nothing. Inside it a `break` or `continue` that a macro hides does not compile.
    NoHiddenJumps,
}

pub struct Block<'a> {
    pub braces: DelimSpan,
    pub unsafety: Option<Token![unsafe]>,
    /// Whether lowering made it, to end the operands and temporaries of a statement.
    pub is_lowered: bool,
    pub lines: Vec<Line<'a>>,
    pub tail: Option<Code<'a>>,
}

pub enum Line<'a> {
    /// A statement that is no `let`.
    User(&'a Stmt),
    Let(Box<Let<'a>>),
    /// Without a semicolon a statement must be of the unit type.
    Code {
        code: Code<'a>,
        is_unit: bool,
    },
    Action(Action<'a>),
    Exit(Box<Exit<'a>>),
}

pub struct Let<'a> {
    pub head: &'a LetHead,
    pub value: Option<Code<'a>>,
    pub otherwise: Option<Code<'a>>,
}

/// A slot, and how to get at it from here.
#[derive(Clone, Copy)]
pub struct SlotPath {
    pub local: LocalId,
    pub is_guarded: bool,
}

/// The generated statements that stand between the user's.
pub enum Action<'a> {
    /// Brings a saved local back as a variable, or as the cell of a finished one: from its slot, or else
    /// from the variant.
    Bind {
        local: LocalId,
        is_cell: bool,
        slot: Option<SlotPath>,
    },
    /// Borrows a lent parameter.
    Lend(LocalId),
    /// Gives a declared variable the value that was saved for it, if there is one.
    Unpack {
        local: LocalId,
        slot: Option<SlotPath>,
    },
    /// Evaluates the source of a route again, for these of its bindings.
    Remake(RouteId, Vec<LocalId>),
    /// Gives a declared variable what was made again for it, if the route goes that way.
    Restore(RouteId, LocalId),
    /// Makes a group of slots drop at the end of this scope, unless the arm gets to an exit first.
    Guard(GroupId),
    /// From here on the local is used through a reference into its slot. With `fills`, it is put there.
    Borrow {
        slot: SlotPath,
        fills: bool,
        has_own_name: bool,
        is_optional: bool,
    },
    /// Moves the local from its slot to its variable.
    Release(SlotPath),
    /// A variable for a local that arrives without a value.
    Declare(LocalId),
    /// Uses the variable, since another arm may be the one that reads or changes the local.
    Touch {
        local: LocalId,
        has_value: bool,
        /// Whether it is the user's own declaration.
        is_written: bool,
    },
    /// Declares the local again, so that it drops before the flag of an earlier one.
    Redeclare(LocalId),
    /// Keeps a name that a macro makes up from falling through to an outer local.
    Hide(LocalId),
    Alias(LocalId),
    /// Makes every variable of one local have the same type, as that of this variable or slot.
    Tie(LocalId, Option<SlotPath>),
    EmptyFlag(LocalId),
    Stores(EdgeId),
    Import(&'a ItemUse),
    Macro(&'a ItemMacro),
    /// Checks that a name in a pattern is a constant: as a binding it would not have been saved.
    Constant(&'a Ident),
}

/// The end of a piece, where its locals move into a state or on to another piece.
pub struct Exit<'a> {
    pub kind: ExitKind<'a>,
    pub cut: CutId,
    /// The borrows that will be made again, and so must hold up to here. Innermost first.
    pub borrows: Vec<(RouteId, LocalId)>,
    pub stores: Option<EdgeId>,
    pub slots: Vec<(SlotPath, Value)>,
    pub guards: Vec<GroupId>,
    /// One for each field of the variant that is in no slot, except a child.
    pub fields: Vec<Value>,
    /// False where control comes to the top of the dispatch loop anyway.
    pub jumps: bool,
}

#[derive(Clone, Copy)]
pub enum ExitKind<'a> {
    Yield(&'a Expr),
    Child(&'a Expr),
    Goto,
}

/// What goes into a field or a slot.
#[derive(Clone, Copy)]
pub enum Value {
    Variable(LocalId),
    Cell(LocalId),
    /// The variable in a cell, if its type is to be kept.
    Keep(LocalId),
    /// The same, if the variable has a value.
    Optional(LocalId),
    EmptyCell(LocalId),
    Take(SlotPath),
}

impl<'a> Block<'a> {
    pub fn new(lines: Vec<Line<'a>>, tail: Option<Code<'a>>) -> Self {
        Self {
            braces: generated_braces(),
            unsafety: None,
            is_lowered: false,
            lines,
            tail,
        }
    }

    /// The code itself if it is a block, or else a block round it.
    pub fn of(code: Code<'a>) -> Self {
        match code {
            Code::Block(block) if block.unsafety.is_none() => *block,
            code => Self::new(Vec::new(), Some(code)),
        }
    }

    /// `test` gets each jump, and whether it has a value.
    pub fn any_jump(&self, test: &mut dyn FnMut(&Jump, bool) -> bool) -> bool {
        let mut is_found = false;
        self.each_expr(&mut |expr| {
            is_found |= expr.any(&mut |expr| {
                matches!(expr.parts(), Some((Operator::Jump(jump), value)) if test(jump, !value.is_empty()))
            });
        });
        is_found
    }

    /// Calls `visit` on each of the user's expressions that is not inside another.
    fn each_expr(&self, visit: &mut dyn FnMut(&'a Expr)) {
        for line in &self.lines {
            match line {
                Line::User(stmt) => stmt.exprs().for_each(&mut *visit),
                Line::Let(node) => node
                    .value
                    .iter()
                    .chain(&node.otherwise)
                    .for_each(|code| code.each_expr(visit)),
                Line::Code { code, .. } => code.each_expr(visit),
                Line::Action(_) => {}
                Line::Exit(exit) => match exit.kind {
                    ExitKind::Yield(value) | ExitKind::Child(value) => visit(value),
                    ExitKind::Goto => {}
                },
            }
        }
        self.tail.iter().for_each(|tail| tail.each_expr(visit));
    }
}

impl<'a> Code<'a> {
    pub fn block(lines: Vec<Line<'a>>, tail: Option<Self>) -> Self {
        Self::Block(Box::new(Block::new(lines, tail)))
    }

    pub fn statement(self) -> Line<'a> {
        Line::Code {
            code: self,
            is_unit: false,
        }
    }

    fn each_expr(&self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::User(expr) => visit(expr),
            Self::Output(_) | Self::Finish(None) => {}
            Self::Block(block) | Self::Labelled(_, block) => block.each_expr(visit),
            Self::Loop {
                condition, body, ..
            } => {
                condition.iter().for_each(|link| visit(&link.value));
                body.each_expr(visit);
            }
            Self::If(node, branches) => {
                node.links.iter().for_each(|link| visit(&link.value));
                branches.iter().for_each(|branch| branch.each_expr(visit));
            }
            Self::Unless(_, condition, body) => {
                visit(condition);
                body.each_expr(visit);
            }
            Self::Match(node, bodies) => {
                visit(&node.scrutinee);
                node.arms
                    .iter()
                    .flat_map(|arm| arm.links())
                    .for_each(|link| visit(&link.value));
                bodies.iter().for_each(|body| body.each_expr(visit));
            }
            Self::Stores { value: inner, .. }
            | Self::Diverge(inner)
            | Self::Finish(Some(inner)) => inner.each_expr(visit),
        }
    }

    /// Whether it is written with braces and its value is `()`, so that it can as well be a statement.
    pub fn has_no_value(&self) -> bool {
        let is_empty = |block: &Block<'a>| block.tail.as_ref().is_none_or(Self::has_no_value);
        match self {
            Self::User(Expr::Block(block)) => {
                !matches!(block.stmts.last(), Some(Stmt::Expr(_, None)))
            }
            Self::Block(block)
            | Self::Labelled(Label::Continue(_) | Label::NoHiddenJumps, block) => is_empty(block),
            Self::If(_, branches) => branches.iter().all(is_empty),
            Self::Unless(..) => true,
            Self::Match(_, arms) => arms.iter().all(Self::has_no_value),
            Self::Loop { target, body, .. } => {
                !body.any_jump(&mut |jump, has_value| jump.target == *target && has_value)
            }
            _ => false,
        }
    }

    /// Whether it may make temporaries that outlive the block whose tail it is, as before edition 2024.
    pub fn leaves_temporaries(&self) -> bool {
        match self {
            Self::User(expr) => expr.leaves_temporaries(),
            Self::Block(block) | Self::Labelled(_, block) => {
                block.tail.as_ref().is_some_and(Self::leaves_temporaries)
            }
            Self::If(node, _) => node.links.iter().any(|link| link.pattern.is_some()),
            Self::Match(..)
            | Self::Stores {
                ends_temporaries: false,
                ..
            }
            | Self::Diverge(_)
            | Self::Finish(_) => true,
            Self::Output(_) | Self::Unless(..) | Self::Loop { .. } | Self::Stores { .. } => false,
        }
    }
}
