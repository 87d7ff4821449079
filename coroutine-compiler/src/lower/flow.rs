//! The skeleton of a body that suspends.
//!
//! A [`Flow`] has only the scopes, branches and loops that lead to a suspension point. All other code hangs
//! off it as whole expressions, which no later stage cuts.

use proc_macro2::Span;
use proc_macro2::extra::DelimSpan;
use syn::Token;

use crate::ids::{CutId, EdgeId, PointId, ScopeId, TargetId};
use crate::prelude::*;
use crate::tree::{Branch, Expr, If, Labelled, Let, Match, Stmt};

/// The cut before the first statement.
pub const START: CutId = CutId(0);

/// An expression in which no operand suspends: only statements, branches and loop bodies do.
pub enum Flow {
    /// The user's code, with no suspension point in it.
    Plain(Expr),
    /// `value` is what is yielded, or the child.
    Suspend {
        point: PointId,
        cut: CutId,
        value: Expr,
    },
    Scope(Box<Scope>),
    Labelled(Box<Labelled<Flow>>),
    If(Box<If<Flow>>),
    Match(Box<Match<Flow>>),
    Loop(Box<Repeat>),
}

/// A block.
pub struct Scope {
    pub is_written: bool,
    pub braces: DelimSpan,
    pub unsafety: Option<Token![unsafe]>,
    pub scope: ScopeId,
    pub statements: Vec<Statement>,
}

/// `after` is where the paths out of a statement can be joined.
pub enum Statement {
    Plain(Stmt),
    /// Either the value or the `else` suspends, never both.
    Let {
        node: Box<Let<Flow>>,
        after: CutId,
    },
    Flow {
        flow: Flow,
        semicolon: Option<Token![;]>,
        after: CutId,
    },
}

/// A `loop`, to which `while` and `for` are lowered.
pub struct Repeat {
    pub token: Span,
    pub target: TargetId,
    pub head: CutId,
    pub body: Branch<Flow>,
}

pub struct Cut {
    /// The way in, or for the head of a loop the way in from outside.
    pub edge: EdgeId,
    /// The yield that it is, or that makes it one.
    pub span: Span,
    /// Whether it follows a `let`, whose value each path gives in its own way.
    pub follows_let: bool,
}

impl Flow {
    /// The token that errors about its value point to.
    pub(super) fn span(&self, cuts: &crate::ids::IdVec<CutId, Cut>) -> Span {
        match self {
            Self::Plain(expr) => expr.span(),
            Self::Suspend { cut, .. } => cuts[*cut].span,
            Self::Scope(scope) => scope.braces.open(),
            Self::Labelled(labelled) => labelled.body.body.span(cuts),
            Self::If(node) => node.token,
            Self::Match(node) => node.token,
            Self::Loop(node) => node.token,
        }
    }
}
