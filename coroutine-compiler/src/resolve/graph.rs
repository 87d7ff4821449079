//! The output of name resolution.

use std::ops::Range;

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Attribute, Ident, ItemMacro, ItemUse, Lifetime, Member, Pat, Type};

use crate::site::{CutId, LocalId, NodeId, ScopeId, TargetId};

pub type DeclarationId = usize;
pub type SuspectId = usize;

/// The cut before the first statement.
pub const START: CutId = 0;
/// The scope of the parameters.
pub const PARAMETERS: ScopeId = 0;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub successors: Vec<Vec<NodeId>>,
    pub locals: Vec<Local>,
    pub declarations: Vec<Declaration>,
    pub suspects: Vec<Suspect>,
    pub cuts: Vec<Cut>,
    /// The cut of each suspension point.
    pub point_cuts: Vec<CutId>,
    pub targets: Vec<Target>,
    /// Each place that a closure may own, and whether calling the closure may consume it.
    pub(super) captured: Vec<(SuspectId, bool)>,
    pub(super) suspensions: usize,
    pub(super) last_suspension: Option<Span>,
}

impl Graph {
    pub(super) fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.successors.push(Vec::new());
        self.nodes.len() - 1
    }

    /// What is in scope, innermost first.
    pub fn declarations_from(
        &self,
        top: Option<DeclarationId>,
    ) -> impl Iterator<Item = &Declaration> {
        let get = |id: Option<DeclarationId>| id.map(|id| &self.declarations[id]);
        std::iter::successors(get(top), move |declaration| get(declaration.previous))
    }

    pub fn locals_from(&self, top: Option<DeclarationId>) -> impl Iterator<Item = LocalId> {
        self.declarations_from(top)
            .filter_map(|declaration| match declaration.what {
                Declared::Local(id) => Some(id),
                _ => None,
            })
    }

    /// The locals in scope at a cut, outermost first, without the context.
    pub fn locals_at(&self, cut: CutId) -> Vec<LocalId> {
        let mut locals: Vec<_> = self
            .locals_from(self.cuts[cut].top)
            .filter(|&id| !self.locals[id].is_context)
            .collect();
        locals.reverse();
        locals
    }
}

pub enum Node {
    Nothing,
    /// Has one successor, where paths may meet. Generated code can be placed on it.
    Edge,
    Declare(LocalId),
    Use(LocalId, Use),
    /// Gives the whole local a new value.
    Assign(LocalId, Span),
}

#[derive(Clone)]
pub struct Use {
    pub access: Access,
    /// Whether the use proves that no part of the local has been moved.
    pub whole: bool,
}

#[derive(Clone, PartialEq)]
pub enum Access {
    /// Moves the local, unless its type has no destructor to care about.
    Move,
    /// Moves out of it or not, depending on its type.
    Suspect(SuspectId),
    Shared,
    Unique,
    /// Assigns to a field, which undoes a move out of that field.
    Refill(Vec<Projection>),
    /// Borrows in a way that the types decide.
    Method,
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

#[derive(Clone)]
pub struct Place {
    pub local: LocalId,
    pub path: Vec<Projection>,
}

impl Place {
    pub fn whole(local: LocalId) -> Self {
        let path = Vec::new();
        Self { local, path }
    }
}

/// A use that may be a move. Generated code asks the type checker.
#[derive(Clone)]
pub struct Suspect {
    pub place: Place,
    pub kind: SuspectKind,
}

#[derive(Clone)]
pub enum SuspectKind {
    /// Used as a value.
    Value,
    /// The receiver of a method, which consumes it if any of these questions is answered yes.
    Method(&'static [&'static str]),
    /// Matched by a pattern that binds by value, with the imports that the pattern may need.
    Pattern {
        pat: Box<Pat>,
        bindings: Vec<Ident>,
        imports: Vec<ItemUse>,
    },
    /// A closure that is called.
    Call,
    /// Not a use, but the question whether what a `move` closure took may have a destructor.
    Owned,
}

/// What the syntax gives away about the type of a local.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Hint {
    #[default]
    Unknown,
    /// A primitive number, `bool` or `char`, or a range of them.
    Scalar,
    /// A reference, or something else that is small and has no destructor.
    Reference,
    /// An array or a `Vec`.
    Sequence,
    Closure,
    /// Has a closure as a part, so asking whether it is `Copy` would get no answer in time.
    HoldsClosure,
    /// Consumed by a call.
    CalledOnce,
}

impl Hint {
    pub fn has_no_destructor(self) -> bool {
        matches!(self, Self::Scalar | Self::Reference)
    }
}

#[allow(clippy::struct_excessive_bools)] // They are independent facts.
pub struct Local {
    pub ident: Ident,
    /// How the body writes it.
    pub spelling: String,
    /// How `Debug` and saves show it.
    pub name: String,
    pub mutable: bool,
    pub initialised: bool,
    pub is_context: bool,
    /// Whether an earlier stage made it up.
    pub is_generated: bool,
    pub is_mentioned: bool,
    pub is_assigned: bool,
    pub is_shadowed: bool,
    pub shadows: bool,
    pub hint: Hint,
    /// Its type, where the syntax states it.
    pub ty: Option<Type>,
    pub attrs: Vec<Attribute>,
    /// Its scope.
    pub nodes: Range<NodeId>,
    /// What the closures in its initialiser may own, and what calling it may consume.
    pub owns: Vec<SuspectId>,
    pub consumes: Vec<SuspectId>,
}

impl Local {
    pub(super) fn new(ident: &Ident) -> Self {
        Self {
            ident: ident.clone(),
            spelling: ident.unraw().to_string(),
            name: ident.unraw().to_string(),
            mutable: false,
            initialised: true,
            is_context: false,
            is_generated: false,
            is_mentioned: false,
            is_assigned: false,
            is_shadowed: false,
            shadows: false,
            hint: Hint::Unknown,
            ty: None,
            attrs: Vec::new(),
            nodes: 0..0,
            owns: Vec::new(),
            consumes: Vec::new(),
        }
    }
}

/// One link in the chain of what is in scope.
pub struct Declaration {
    pub previous: Option<DeclarationId>,
    pub scope: ScopeId,
    pub what: Declared,
}

pub enum Declared {
    Local(LocalId),
    Import(ItemUse),
    /// A `macro_rules!`, and the locals that it names.
    Macro(ItemMacro, Vec<LocalId>),
    /// A capitalised name in a pattern, taken for a constant or a variant.
    Constant(Ident),
    /// A macro in a pattern, which may bind anything.
    Unknown(Span),
}

pub struct Cut {
    /// The way in, or for the head of a loop the way in from outside.
    pub edge: NodeId,
    pub node: NodeId,
    pub top: Option<DeclarationId>,
    /// The yield that it is, or that makes it one.
    pub span: Span,
}

#[derive(Default)]
#[allow(clippy::struct_excessive_bools)] // They are independent facts.
pub struct Target {
    pub label: Option<Lifetime>,
    /// Present for a loop.
    pub head: Option<CutId>,
    /// The edge on which a `while` or a `for` runs out.
    pub exit: Option<NodeId>,
    pub nodes: Range<NodeId>,
    pub suspends: bool,
    pub has_value: bool,
    /// Whether a jump from inside it goes to a target further out.
    pub is_escaped: bool,
    /// The first macro inside it that may hide a jump.
    pub opaque_macro: Option<NodeId>,
    /// The failing edges of the let chains directly inside it.
    pub chains: Vec<NodeId>,
}

impl Target {
    /// Where a macro may break out of it. If it suspends, such a jump is made a compile error.
    pub fn hidden_exit(&self) -> Option<NodeId> {
        self.opaque_macro.filter(|_| !self.suspends)
    }
}

impl Graph {
    /// By node, whether any path from the start gets there.
    pub fn reachable(&self) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.nodes.len()], vec![0]);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                pending.extend(&self.successors[node]);
            }
        }
        reached
    }

    pub fn head_of(&self, target: TargetId) -> CutId {
        self.targets[target].head.unwrap_or(START)
    }
}
