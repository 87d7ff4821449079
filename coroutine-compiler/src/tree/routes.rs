//! Code that is written in two ways, between which the types choose.

use syn::Pat;

use super::Expr;
use crate::ids::{LocalId, TargetId};

pub enum Route {
    Reborrow(Reborrow),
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
    /// What this pattern binds as `part` is no reference to elsewhere, so what is inside it is still
    /// borrowed from the root.
    StaysInside(proc_macro2::TokenStream),
}

impl Route {
    /// The locals that exist on one of the two ways only.
    pub fn bindings(&self) -> &[LocalId] {
        match self {
            Self::Reborrow(reborrow) => &reborrow.bindings,
        }
    }
}
