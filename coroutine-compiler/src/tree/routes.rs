//! What only the types can settle: which of two ways some code goes, and whether it is refused.
//!
//! A macro sees no types. Where they decide what code means, lowering writes it in both ways and records a
//! [`Route`], with a [`Test`] by which rustc picks one. The borrow checker sees only the way that is picked.
//! A [`Requirement`] is a test that must hold, or the body does not compile.

use proc_macro2::{Span, TokenStream};
use syn::{Member, Pat};

use super::Expr;
use crate::ids::{CallId, LocalId, PointId, RouteId, TargetId};
use crate::prelude::*;

/// Code that is written in two ways. Each kind says when the first is taken.
pub enum Route {
    Reborrow(Box<Reborrow>),
    Operand(Box<Operand>),
    Lent(Box<Lent>),
    /// For a `#[lent]` parameter. No state saves it, as if the first way were always taken.
    Parameter,
    /// If the test holds. What it names is in scope at the point.
    Plain(Test, PointId),
}

/// A place that is named before a suspension and used after it. If Rust has moved or copied its value
/// by then, that is saved in `early`. The first way is to name it again.
pub struct Operand {
    pub early: LocalId,
    pub place: Expr,
    /// The call whose receiver it is.
    pub call: Option<CallId>,
    /// Whether that could move it.
    pub can_move: bool,
    pub may_be_assigned: bool,
    /// Whether a copy, too, is as good when it is made after the suspension.
    pub is_unchanged: Test,
}

/// An error, unless the test holds.
pub struct Requirement {
    pub test: Test,
    pub at: Span,
    /// One of the runtime's, and the name that it shows.
    pub refusal: (&'static str, Option<syn::Ident>),
    /// The suspension that is in the way.
    pub point: PointId,
}

/// Bindings that may borrow from a local. If they do, no state saves them: each piece makes them
/// again, by evaluating `source` and matching it against `pattern`.
pub struct Reborrow {
    pub source: Expr,
    pub pattern: Pat,
    /// In order of declaration. For a loop, its iterator comes first.
    pub bindings: Vec<LocalId>,
    pub of_loop: Option<TargetId>,
    /// For a loop that may have to do without its iterator: the route on whose first way it does, and what
    /// it then asks for its items.
    pub cursor: Option<Cursor>,
    /// Whether a binding may be a value, such as a count, which keeps nothing borrowed.
    pub gives_values: bool,
    /// Whether it starts from a constant, which no save could refer to.
    pub is_constant: bool,
    pub roots: Vec<Root>,
    /// If all hold, evaluating the source runs none of the user's code.
    pub tests: Vec<Test>,
}

pub struct Cursor {
    pub route: RouteId,
    pub items: Expr,
    pub position: Expr,
    /// The pattern of an item, in a `Some`.
    pub pattern: Pat,
}

/// An argument of a child. If the function takes it as `#[lent]` and all tests hold, the child does not keep
/// it, and `source` is evaluated for each of its steps.
pub struct Lent {
    pub point: PointId,
    pub position: usize,
    pub source: Expr,
    /// Whether it is a place that a method call borrows.
    pub is_receiver: bool,
    pub roots: Vec<Root>,
    pub tests: Vec<Test>,
}

/// A local that a source borrows from.
#[derive(Clone)]
pub struct Root {
    pub local: LocalId,
    pub is_borrowed_uniquely: bool,
    /// The fields that the borrow goes through.
    pub fields: Vec<Member>,
    /// The values that it goes through. If one is a shared reference, it leaves the machine.
    pub way: Vec<Passed>,
}

#[derive(Clone)]
pub struct Passed {
    pub value: Expr,
    /// Whether the source has made this reference itself, so that only what is behind it counts.
    pub is_ours: bool,
}

/// A fact about types.
#[derive(Clone)]
pub enum Test {
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    /// The answer to this question of the runtime's, about the expression's type, is yes.
    Is(&'static str, Expr),
    /// Looking for a field or a method in it, or coercing it, calls no `Deref` of the user's.
    IsPlain(Expr),
    /// Indexing it calls none of the user's code.
    IsIndexedPlainly(Expr),
    /// It is a `Copy` value in a box.
    IsBoxedCopy(Expr),
    /// No save can hold it, or the elements of it.
    IsUnsavable(Expr),
    /// Nothing can tell when it drops.
    IsExcused(Expr),
    /// This call of a view finds the standard method.
    IsUnshadowed(Expr),
    AreSame(Expr, Expr),
    /// Always holds, but unless the test does, the borrow checker refuses a constant with a destructor.
    IsStatic(Expr, Box<Self>),
    /// The call moves its receiver.
    Moves(CallId),
    /// The call borrows its receiver uniquely.
    Changes(CallId),
    /// Whether lookup may go on through a `Deref` to find the method.
    Derefs(CallId),
    /// The route goes its first way.
    Takes(RouteId),
    /// What this pattern binds as `part` of the expression is no reference to elsewhere, so what is
    /// inside it is still borrowed from the root.
    StaysInside(Expr, TokenStream),
}

impl Route {
    pub fn reborrow(&self) -> Option<&Reborrow> {
        match self {
            Self::Reborrow(reborrow) => Some(reborrow),
            _ => None,
        }
    }
}

impl Test {
    pub const YES: Self = Self::All(Vec::new());
    pub const NO: Self = Self::Any(Vec::new());

    pub fn is_any(questions: &[&'static str], expr: &Expr) -> Self {
        let is = |question: &&'static str| Self::Is(question, expr.clone());
        Self::Any(questions.iter().map(is).collect())
    }

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    pub fn or(self, other: Self) -> Self {
        Self::Any(vec![self, other])
    }

    /// The answer, if it does not depend on any type.
    pub fn known(&self) -> Option<bool> {
        match self {
            Self::All(parts) | Self::Any(parts) => {
                let decisive = matches!(self, Self::Any(_));
                let is_decided = parts.iter().any(|part| part.known() == Some(decisive));
                let is_known = is_decided || parts.iter().all(|part| part.known().is_some());
                is_known.then_some(is_decided == decisive)
            }
            Self::Not(inner) => inner.known().map(|answer| !answer),
            _ => None,
        }
    }
}
