//! Code that is written in two ways, between which the types choose.

use proc_macro2::Span;
use syn::Pat;

use super::{Expr, Method};
use crate::ids::{CutId, LocalId, RouteId, TargetId};

/// Each says when the first way is taken.
pub enum Route {
    Reborrow(Box<Reborrow>),
    Operand(Box<Operand>),
    /// If all these tests hold.
    Plain(Tests),
    /// If this temporary of an `if let` is still there, and the edition drops it before the `else`.
    EndsBeforeElse(Temporary),
    /// Unless this temporary of a block's tail is still there, and the edition drops it after the block's
    /// locals. Then it moves to a local that is declared before them.
    EndsInTail(Temporary),
}

#[derive(Clone, Copy)]
pub struct Temporary {
    pub local: LocalId,
    /// A token of the user's edition.
    pub at: Span,
    /// Whether a pattern may have matched it by then.
    pub is_matched: bool,
}

/// A place that is named before a suspension and used after it. If Rust has taken its value by then,
/// that is saved in `early`. The first way is to name it again.
pub struct Operand {
    pub early: LocalId,
    pub place: Expr,
    /// The method whose receiver it is, and the arguments.
    pub call: Option<(Method, Vec<Expr>)>,
    pub taking: Taking,
}

pub enum Taking {
    /// The method is named like one that takes `self`.
    Moved,
    /// It may be a primitive. That need not be read early if these tests are given, and hold.
    Read(Option<Vec<Test>>),
}

#[derive(Clone)]
pub struct Tests {
    pub all: Vec<Test>,
    /// The next cut, where what they name is in scope.
    pub cut: CutId,
}

/// A warning, unless the tests hold or the route takes its second way.
pub struct Doubt {
    pub at: Span,
    pub message: String,
    pub tests: Tests,
    pub route: Option<RouteId>,
}

/// Bindings that may borrow from a local. If they do, no state saves them: each piece makes them
/// again, by evaluating `source` and matching it against `pattern`.
pub struct Reborrow {
    pub source: Expr,
    pub pattern: Pat,
    /// In order of declaration. For a loop, its iterator comes first.
    pub bindings: Vec<LocalId>,
    pub of_loop: Option<TargetId>,
    pub roots: Vec<Root>,
    /// If all hold, evaluating the source runs none of the user's code.
    pub tests: Vec<Test>,
}

/// A local that a source borrows from.
#[derive(Clone)]
pub struct Root {
    pub local: LocalId,
    pub is_borrowed_uniquely: bool,
    /// The values that the borrow goes through. If one is a shared reference, it leaves the machine.
    pub way: Vec<Passed>,
}

#[derive(Clone)]
pub struct Passed {
    pub value: Expr,
    /// Whether the source has made this reference itself, so that only what is behind it counts.
    pub is_ours: bool,
}

#[derive(Clone)]
pub enum Test {
    /// The answer to one of these questions about the expression's type is yes.
    Any(&'static [&'static str], Expr),
    Is(&'static str, Expr),
    /// Looking for a field in it, or coercing it, calls no `Deref` of the user's.
    IsPlain(Expr),
    /// Indexing it calls none of the user's code.
    IsIndexedPlainly(Expr),
    /// It is no `&mut` or box through which a method may copy a value.
    IsNotCopied(Expr),
    /// It has no destructor of its own.
    IsUnobservable(Expr),
    /// What this pattern binds as `part` is no reference to elsewhere, so what is inside it is still
    /// borrowed from the root.
    StaysInside(proc_macro2::TokenStream),
}

impl Route {
    /// Whether it is for an operand that may be moved early.
    pub fn moves(&self) -> bool {
        match self {
            Self::Operand(operand) => matches!(operand.taking, Taking::Moved),
            other => matches!(other, Self::EndsInTail(_)),
        }
    }

    pub fn reborrow(&self) -> Option<&Reborrow> {
        match self {
            Self::Reborrow(reborrow) => Some(reborrow),
            _ => None,
        }
    }
}

impl Test {
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Any(_, expr)
            | Self::Is(_, expr)
            | Self::IsPlain(expr)
            | Self::IsIndexedPlainly(expr)
            | Self::IsNotCopied(expr)
            | Self::IsUnobservable(expr) => Some(expr),
            Self::StaysInside(_) => None,
        }
    }
}
