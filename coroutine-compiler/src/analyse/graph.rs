//! The flow graph: what happens to each local, on every path.
//!
//! It covers code that does not suspend as well, since a move or an assignment there decides what a
//! later yield saves. Its nodes are numbered in the order of evaluation, so the scope of a local is a
//! range of them.

use std::ops::Range;

use proc_macro2::Span;
use syn::{Ident, ItemMacro, ItemUse, Member, Pat, Type};

use crate::collections::{Map, Set};
use crate::ids::{
    BlockId, CallId, CutId, DeclarationId, EdgeId, IdVec, LocalId, MoveId, NodeId, PointId,
    ScopeId, UseId,
};
use crate::lower::Lowered;
use crate::prelude::*;
use crate::tree::{Expr, PARAMETERS};

pub struct Graph<'a> {
    pub nodes: IdVec<NodeId, Node>,
    pub successors: IdVec<NodeId, Vec<NodeId>>,
    /// Whether any path from the start gets there.
    pub is_reachable: IdVec<NodeId, bool>,
    pub edges: IdVec<EdgeId, NodeId>,
    pub cuts: IdVec<CutId, CutNode>,
    pub locals: IdVec<LocalId, Facts<'a>>,
    pub declarations: IdVec<DeclarationId, Declaration<'a>>,
    pub moves: IdVec<MoveId, MaybeMove<'a>>,
    /// The value of each `yield_from!`.
    pub children: Vec<(PointId, &'a Expr)>,
    /// Where a local, or the part of it that these fields lead to, may be assigned to.
    pub assignments: Vec<(NodeId, LocalId, Vec<&'a Member>)>,
    /// For each `co::block!`, the latest declaration that is in scope.
    pub blocks: Map<BlockId, Option<DeclarationId>>,
    /// The captures that a closure would move only after this point, since it is made anew at each use.
    pub late_moves: Vec<(MoveId, PointId)>,
    /// The methods that are called on a whole local, with numbers alone.
    pub plain_calls: Set<CallId>,
    pub has_imports: bool,
    /// Whether the body may make a raw pointer, through which it could tell when memory is freed.
    pub has_raw_pointers: bool,
}

pub enum Node {
    Nothing,
    /// Has one successor, where paths may meet.
    Edge(EdgeId),
    Declare(LocalId),
    Use(LocalId, Usage),
    /// Gives the whole local a new value.
    Assign(LocalId, Span),
    /// Ends a branch in a call or a macro, which might never return.
    MayDiverge,
}

#[derive(Clone)]
pub struct CutNode {
    pub node: NodeId,
    /// The latest declaration that is in scope.
    pub top: Option<DeclarationId>,
    pub scope: ScopeId,
}

#[derive(Clone)]
pub struct Usage {
    /// Absent for a mention in unparsed tokens.
    pub id: Option<UseId>,
    pub access: Access,
    /// Whether the use proves that no part of the local has been moved.
    pub is_whole: bool,
    /// The part that is used.
    pub path: Vec<Projection>,
}

#[derive(Clone, PartialEq)]
pub enum Access {
    /// Moves the local, unless its type has no destructor to care about.
    Move,
    /// Moves out of it or not, depending on its type.
    MaybeMove(MoveId),
    Shared,
    Unique,
    /// The same, by `+=` or one of its kin.
    Update,
    /// Assigns to a field, which undoes a move out of that field.
    Refill(Vec<Projection>),
    /// Borrows in a way that the types decide.
    Method,
    /// The same, on the first way of a route. It keeps nothing alive.
    Late,
    /// Matches it against a pattern, which may look at a part only.
    Inspect,
    /// Names it in tokens that cannot be rewritten, or in a closure that takes it along.
    Opaque,
}

#[derive(Clone, PartialEq)]
pub enum Projection {
    Field(Member),
    Deref,
}

/// A local, or a part of one that can be moved out.
#[derive(Clone)]
pub struct Place {
    pub local: LocalId,
    pub usage: Option<UseId>,
    pub path: Vec<Projection>,
}

/// A use that may be a move. Generated code asks the type checker.
pub struct MaybeMove<'a> {
    pub place: Place,
    pub kind: MoveKind<'a>,
    /// The latest declaration that is in scope, for the imports that the question may need.
    pub top: Option<DeclarationId>,
}

impl MaybeMove<'_> {
    pub fn is_separate(&self) -> bool {
        matches!(
            self.kind,
            MoveKind::Pattern {
                is_separate: true,
                ..
            }
        )
    }
}

pub enum MoveKind<'a> {
    /// Used as a value.
    Value,
    /// It is called, or a method of this name is called on it.
    Call(CallId, Option<&'a Ident>),
    /// Matched by a pattern. With `may_empty`, it also counts as moved if nothing of it is left that has
    /// a destructor.
    Pattern {
        pat: Box<Pat>,
        bindings: Vec<Ident>,
        may_empty: bool,
        /// Whether the bindings can be taken out in another way, which leaves empty values.
        is_separate: bool,
    },
    /// It has failed to match any `Some`, so if it is an `Option`, nothing is in it.
    Unmatched,
    /// Handed to `dbg!`, which may be the user's own.
    Shown(&'a syn::Path),
    /// Not a use, but the question whether what a `move` closure took may have a destructor.
    Owned,
}

/// What the syntax gives away about the type of a local.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hint {
    #[default]
    Unknown,
    /// A primitive number, `bool` or `char`.
    Scalar,
    /// A reference, or something else that is small and has no destructor.
    Reference,
    /// An array or a `Vec`.
    Sequence,
    Closure,
    /// Has a closure as a part, so asking whether it is `Copy` would get no answer in time.
    HoldsClosure,
}

impl Hint {
    pub fn has_no_destructor(self) -> bool {
        matches!(self, Self::Scalar | Self::Reference)
    }

    pub fn has_closure(self) -> bool {
        matches!(self, Self::Closure | Self::HoldsClosure)
    }
}

/// What the syntax gives away about the references in a local, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contents {
    Unknown,
    /// It is made from none, but may be given some, as a `Vec::new()` may.
    Fresh,
    /// Its type has none.
    Owned,
    /// It is a scalar or an array of them, and so `Copy` too.
    Numbers,
}

/// What the body shows about a local.
#[derive(Clone)]
#[allow(clippy::struct_excessive_bools)] // They are independent facts.
pub struct Facts<'a> {
    pub scope: ScopeId,
    /// The nodes of its scope, from its declaration on.
    pub nodes: Range<NodeId>,
    /// The declaration before its own.
    pub follows: Option<DeclarationId>,
    /// The last node that uses it or assigns to it.
    pub last_mention: Option<NodeId>,
    pub is_initialised: bool,
    pub is_assigned: bool,
    /// Whether `+=` or one of its kin changes it, or something assigns to a part of it.
    pub is_updated: bool,
    /// The outer local of the same spelling.
    pub shadows: Option<LocalId>,
    pub is_shadowed: bool,
    /// The local that its value looks like a borrow of, and where that is named.
    pub seems_to_borrow: Option<(LocalId, UseId)>,
    /// The locals that its value may borrow, or may borrow through.
    pub lenders: Vec<LocalId>,
    /// What its value surely borrows, if the types are the standard ones.
    pub loan: Option<Loan<'a>>,
    pub hint: Hint,
    pub contents: Contents,
    /// Its type, where the syntax states it.
    pub ty: Option<Type>,
    /// What the closures in its initialiser may own.
    pub owns: Vec<MoveId>,
    /// Whether a closure may be part of its type, whose traits cannot be asked about.
    pub may_hold_closure: bool,
}

/// A borrow that no state could save, unless it goes through a shared reference.
#[derive(Clone)]
pub struct Loan<'a> {
    pub place: &'a Expr,
    pub kind: LoanKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoanKind {
    /// Written with `&` or `&mut`.
    Reference,
    /// By a loop, or by a method that gives an iterator or an element.
    Items,
    Guard,
    /// By a local that is handed on, and is a reference.
    Implied,
    /// By a method, unless that moves or copies it.
    Receiver,
}

/// One link in the chain of what is in scope.
pub struct Declaration<'a> {
    pub previous: Option<DeclarationId>,
    pub scope: ScopeId,
    pub what: Declared<'a>,
}

pub enum Declared<'a> {
    Local(LocalId),
    Import(&'a ItemUse),
    Macro(&'a ItemMacro),
    /// A capitalised name in a pattern, taken for a constant or a variant.
    Constant(&'a Ident),
    /// A macro in a pattern, which may bind anything.
    Unknown(Span),
}

impl<'a> Graph<'a> {
    pub(super) fn new(lowered: &Lowered) -> Self {
        let start = NodeId(0);
        let facts = Facts {
            scope: PARAMETERS,
            nodes: start..start,
            follows: None,
            last_mention: None,
            is_initialised: true,
            is_assigned: false,
            is_updated: false,
            shadows: None,
            is_shadowed: false,
            seems_to_borrow: None,
            lenders: Vec::new(),
            loan: None,
            hint: Hint::Unknown,
            contents: Contents::Unknown,
            ty: None,
            owns: Vec::new(),
            may_hold_closure: false,
        };
        Self {
            nodes: IdVec::default(),
            successors: IdVec::default(),
            is_reachable: IdVec::default(),
            edges: lowered.tables.edges.table(start),
            cuts: lowered.cuts.table(CutNode {
                node: start,
                top: None,
                scope: PARAMETERS,
            }),
            locals: lowered.tables.locals.table(facts),
            declarations: IdVec::default(),
            moves: IdVec::default(),
            children: Vec::new(),
            assignments: Vec::new(),
            blocks: Map::default(),
            late_moves: Vec::new(),
            plain_calls: Set::default(),
            has_imports: false,
            has_raw_pointers: false,
        }
    }

    /// What is in scope, innermost first.
    pub fn declarations_from(
        &self,
        top: Option<DeclarationId>,
    ) -> impl Iterator<Item = &Declaration<'a>> {
        let get = |id: Option<DeclarationId>| id.map(|id| &self.declarations[id]);
        std::iter::successors(get(top), move |declaration| get(declaration.previous))
    }

    /// What is in scope at a cut, innermost first.
    pub fn declarations_at(&self, cut: CutId) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations_from(self.cuts[cut].top)
    }

    /// The locals in scope at a cut, innermost first.
    pub fn locals_at(&self, cut: CutId) -> impl Iterator<Item = LocalId> {
        self.declarations_at(cut).filter_map(Declaration::local)
    }

    /// The imports in scope at a cut. An inner one hides an outer one of its name only in a block of its own.
    pub fn imports_at(&self, cut: CutId) -> Vec<&'a ItemUse> {
        let top = self.cuts[cut].top.filter(|_| self.has_imports);
        let import = |declaration: &Declaration<'a>| match declaration.what {
            Declared::Import(import) => Some(import),
            _ => None,
        };
        self.declarations_from(top).filter_map(import).collect()
    }

    /// Every local, in order of declaration.
    pub fn locals_in_order(&self) -> impl Iterator<Item = LocalId> {
        self.declarations
            .values()
            .iter()
            .filter_map(Declaration::local)
    }

    pub fn is_in_scope(&self, local: LocalId, cut: CutId) -> bool {
        self.locals[local].nodes.contains(&self.cuts[cut].node)
    }
}

impl Facts<'_> {
    pub fn may_drop(&self) -> bool {
        !self.hint.has_no_destructor() && self.contents != Contents::Numbers
    }
}

impl Declaration<'_> {
    pub fn local(&self) -> Option<LocalId> {
        match self.what {
            Declared::Local(local) => Some(local),
            _ => None,
        }
    }
}
