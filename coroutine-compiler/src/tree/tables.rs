//! What the ids in a tree stand for.
//!
//! `resolve` fills these tables with what the user wrote, and `lower` adds the locals and routes that it makes.
//! Later stages only read them.

use std::rc::Rc;

use proc_macro2::Span;
use syn::{Attribute, Ident, Lifetime, Type};

use super::{Borrow, Expr, Pattern, Requirement, Route, Use};
use crate::collections::Set;
use crate::ids::{
    CallId, Counter, CutId, EdgeId, IdVec, LocalId, PointId, RouteId, ScopeId, TargetId, UseId,
};
use crate::prelude::*;
use crate::syntax::{self, Names, Saved};

/// The scope of the parameters.
pub const PARAMETERS: ScopeId = ScopeId(0);

#[derive(Default)]
pub struct Tables {
    pub locals: IdVec<LocalId, Local>,
    pub targets: IdVec<TargetId, Target>,
    pub points: IdVec<PointId, Point>,
    pub routes: IdVec<RouteId, Route>,
    /// The values that are saved as operands, each with how many come before it in its statement.
    pub operands: Vec<(LocalId, usize)>,
    /// The origins of those that leave temporaries.
    pub origins_with_temporaries: Set<u32>,
    pub requirements: Vec<Requirement>,
    pub scopes: Counter<ScopeId>,
    pub edges: Counter<EdgeId>,
    pub uses: Counter<UseId>,
    pub calls: Counter<CallId>,
    pub names: Names,
}

pub struct Local {
    pub ident: Ident,
    /// The identifier as text, without `r#`.
    pub spelling: Rc<str>,
    /// How `Debug` and saves show it.
    pub name: Rc<str>,
    pub role: Role,
    pub mutable: bool,
    /// Whether its declaration shows that it is a `&mut`.
    pub is_unique_reference: bool,
    /// The same for a `&`.
    pub is_shared_reference: bool,
    /// Whether it is a parameter that comes with each step.
    pub is_lent: bool,
    /// Whether it is made again from a constant.
    pub is_constant: bool,
    /// The route on one side of which no state saves it.
    pub route: Option<RouteId>,
    /// Whether an import of an inner block may take its name over.
    pub may_be_hidden: bool,
    /// Whether an inner block imports all of a module, and so might do that too.
    pub precedes_glob: bool,
    pub attrs: Vec<Attribute>,
    pub saved: Saved,
    /// Whether its declaration shows that it is a range or an iterator.
    pub is_iterator: bool,
    /// A hash of what its value was made from.
    pub origin: u32,
    /// The kind of loop that it drives, or would.
    pub kind_of_loop: Option<Rc<str>>,
    /// `x` and `iter`, for `x_iter`.
    pub named_after: Option<(Rc<str>, &'static str)>,
    /// For a temporary or an operand, what the expression round it does with it.
    pub purpose: Option<Purpose>,
    /// For a temporary: the method that made it, if that was called on another which is no constant.
    pub made_by: Option<Ident>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Written,
    Receiver,
    Context,
    /// The iterator of a `for` loop.
    Iterator,
    /// An index, or how far a loop has come: what it takes to make a borrow again.
    Position,
    /// A value that Rust keeps to the end of a temporary scope, or a part of one that a pattern ignores.
    Temporary,
    /// A value that is on its way into an operator, a pattern or a parameter.
    Operand,
    /// Never has a value. It stands for the type of an expression, so that a question can name that.
    Witness,
}

/// Why a value that the user gave no name is alive at a suspension point.
#[derive(Clone, PartialEq)]
pub enum Purpose {
    /// It is passed on as it is.
    Passed,
    /// A method is called on it, or on a part of it. A function that is called has no name.
    Receiver(Option<Ident>),
    /// A part of it is read.
    Read,
    /// It is compared, formatted, or borrowed with `&`.
    Borrowed,
    /// A `let` keeps it to the end of its block.
    Extended,
    /// Patterns are matched against it, of which one may ignore a part.
    Matched { ignores: bool },
    /// It is the item of a `for` loop with this variable.
    Item(Option<Rc<str>>),
    /// A `_` ignores it.
    Ignored,
}

#[derive(Default)]
#[allow(clippy::struct_excessive_bools)] // They are independent facts.
pub struct Target {
    pub label: Option<Lifetime>,
    pub is_loop: bool,
    /// Whether the user wrote it as `loop`.
    pub is_endless: bool,
    pub has_break: bool,
    pub has_value: bool,
    /// Whether a jump from inside it goes to a target further out.
    pub is_escaped: bool,
    /// Whether a macro inside it may hide a jump.
    pub has_opaque_macro: bool,
    /// For a `for`, the names of its first variable in older saves.
    pub aliases: Vec<String>,
}

#[derive(Clone)]
pub struct Point {
    pub span: Span,
    /// Set by lowering.
    pub cut: CutId,
    /// From `state = Name`.
    pub name: Option<Ident>,
    /// The state's names in older saves.
    pub aliases: Vec<String>,
    /// If only a save that does not fit another point is loaded into this one, that point.
    pub restarts: Option<PointId>,
    /// If it can be saved, the locals in scope that shadow another or are shadowed.
    pub shadowing: Vec<LocalId>,
    pub is_child: bool,
    /// If its child has a `race` or an `all`, the origins of that one's two children.
    pub combined_origins: Option<[u32; 2]>,
    /// Set by lowering, if its child is a call.
    pub call: Option<ChildCall>,
    /// From `type = T`.
    pub child_type: Option<Type>,
    /// What a `yield_!` evaluates to, if not `()`.
    pub answer: Option<Type>,
}

#[derive(Clone)]
pub struct ChildCall {
    pub callee: String,
    pub is_method: bool,
    /// For each argument, and first for the receiver: the route by which it may be lent.
    pub routes: Vec<Option<RouteId>>,
}

impl Point {
    pub fn has_value(&self) -> bool {
        self.is_child || self.answer.is_some()
    }
}

impl Local {
    pub fn new(ident: &Ident, role: Role, mutable: bool) -> Self {
        let spelling: Rc<str> = syntax::spelling(ident).into();
        Self {
            ident: ident.clone(),
            name: spelling.clone(),
            spelling,
            role,
            mutable,
            is_unique_reference: false,
            is_shared_reference: false,
            is_lent: false,
            is_constant: false,
            route: None,
            may_be_hidden: false,
            precedes_glob: false,
            attrs: Vec::new(),
            saved: Saved::default(),
            is_iterator: false,
            origin: 0,
            kind_of_loop: None,
            named_after: None,
            purpose: None,
            made_by: None,
        }
    }

    pub fn note_reference(&mut self, kind: Option<Borrow>) {
        self.is_unique_reference = kind == Some(Borrow::Unique);
        self.is_shared_reference = kind == Some(Borrow::Shared);
    }

    pub fn is_reference(&self) -> bool {
        self.is_shared_reference || self.is_unique_reference
    }

    /// Whether anything can be changed through it. One that is not `mut` may be a `&mut`, or hold one.
    pub fn may_change(&self) -> bool {
        self.mutable || !self.is_shared_reference
    }

    pub fn is_generated(&self) -> bool {
        !matches!(self.role, Role::Written | Role::Receiver | Role::Context)
    }

    /// Whether it is borrowed anew for each step, and so no state has it.
    pub fn comes_with_step(&self) -> bool {
        self.role == Role::Context || self.is_lent
    }

    pub fn is_temporary(&self) -> bool {
        self.role == Role::Temporary
    }
}

impl Tables {
    pub fn usage(&mut self, local: LocalId) -> Use {
        Use {
            id: self.uses.next(),
            local,
            ident: self.locals[local].ident.clone(),
        }
    }

    /// A new mention of the local.
    pub fn mention(&mut self, local: LocalId) -> Expr {
        Expr::Local(self.usage(local))
    }

    /// The local that the expression is, if it is one.
    pub fn local_of(&self, expr: &Expr) -> Option<&Local> {
        Some(&self.locals[expr.as_local()?.local])
    }

    /// A copy of a place, whose mentions are uses of their own.
    pub fn mention_again(&mut self, place: &Expr) -> Expr {
        match place {
            Expr::Local(usage) => Expr::Local(Use {
                id: self.uses.next(),
                ..usage.clone()
            }),
            Expr::Operation(operation) => {
                let operands = operation.operands.iter();
                let operands = operands.map(|operand| self.mention_again(operand));
                Expr::new(operation.operator.clone(), operands.collect())
            }
            other => other.clone(),
        }
    }

    /// The pattern `(a, b)`.
    pub fn tuple_of(&self, locals: &[LocalId]) -> Pattern {
        let fields = locals.iter().map(|&local| self.pattern(local).syntax);
        Pattern {
            syntax: syntax::tuple(fields.collect()),
            is_refutable: false,
            bindings: locals.to_vec(),
        }
    }

    /// The pattern that binds just this local.
    pub fn pattern(&self, local: LocalId) -> Pattern {
        let Local { ident, mutable, .. } = &self.locals[local];
        Pattern {
            syntax: syntax::binding(ident, *mutable),
            is_refutable: false,
            bindings: vec![local],
        }
    }
}
