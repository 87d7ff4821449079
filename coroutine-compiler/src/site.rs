//! Sites: the expressions of the body that a later stage has to find again.
//!
//! The body stays a `syn` tree throughout, so that what does not suspend keeps the user's tokens.
//! A site is a wrapper in that tree with an index into [`Sites`]. Wrappers are `Expr::Group`s,
//! which is unambiguous because `prepare` removes those that the user's macros made.

use proc_macro2::{Span, TokenStream};
use syn::{Expr, Ident, Macro, Member, Stmt, Type};

use crate::syntax;

pub type SiteId = usize;
/// A suspension point, in source order.
pub type PointId = usize;
pub type LocalId = usize;
pub type ScopeId = usize;
/// A node of the flow graph.
pub type NodeId = usize;
/// A place where a piece may begin: a suspension point, a join or the head of a loop.
pub type CutId = usize;
/// A loop or a labelled block.
pub type TargetId = usize;

/// Each variant says what the wrapped expression is, where that matters.
#[derive(Clone)]
pub enum Site {
    // Made by `prepare`.
    /// Wraps the yielded value, or the child.
    Suspend(PointId),
    /// A macro whose meaning is known. Wraps a tuple of its parsed arguments.
    Macro(Box<KnownMacro>),
    /// A macro that may hide anything, and the locals that it names.
    Opaque(Vec<LocalId>),

    // Made by `resolve`.
    Use(LocalId),
    /// An assignment to whole locals.
    Assign(Vec<LocalId>),
    Return,
    Jump(Jump),
    /// One way through an `if`, a `match` or a loop: the bindings that it starts with, and the edge
    /// that it ends in.
    Branch {
        scope: ScopeId,
        declared: Vec<LocalId>,
        edge: NodeId,
        /// False for a labelled block, whose tail's temporaries outlive it before edition 2024.
        ends_temporaries: bool,
    },
    /// An `if` with a let chain, and the edge on which each link fails.
    Chain(Vec<NodeId>),
    /// `&&` or `||`, and the edges that skip and finish its right side.
    Lazy {
        skip: NodeId,
        end: NodeId,
    },
    Loop(TargetId),
    /// A labelled block, or what is left of a loop in a piece that starts inside it.
    Labelled(TargetId),
    /// A block that suspends.
    Scope(ScopeId, Vec<Statement>),

    // Made by `split`.
    /// What is left of one turn of a loop.
    Turn(TargetId),
    /// What a suspension point evaluates to.
    Resumed(PointId),
    /// Hands over to another piece, by way of an edge.
    Goto(CutId, Option<NodeId>),
    /// Brings the saved locals of a scope back.
    Rebind(ScopeId),
    /// Follows the `let` of these locals.
    Declared(Vec<LocalId>),
    /// Must not finish, as the `else` of a `let`.
    Never,
}

#[derive(Clone, Copy)]
pub struct Jump {
    pub target: TargetId,
    pub is_continue: bool,
    pub edge: NodeId,
}

#[derive(Clone)]
pub struct Statement {
    pub declared: Vec<LocalId>,
    /// Present if the statement suspends: where paths out of it can be joined.
    pub after: Option<CutId>,
}

/// How a macro or an operator takes one of its operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Value,
    Shared,
    /// As the receiver of a method that is not named like a consuming one.
    Receiver,
    /// As a place that is borrowed, matched or projected, and never copied as a whole.
    Place,
}

#[derive(Clone)]
pub struct KnownMacro {
    pub original: Macro,
    pub arguments: Vec<Argument>,
    /// The tokens after the parsed arguments: those that are not always evaluated.
    pub rest: TokenStream,
    /// The parsed arguments as first printed, if the macro shows their source text to the user.
    pub shown: Option<String>,
    pub diverges: bool,
    /// The locals that `rest` or a format string names.
    pub mentions: Vec<LocalId>,
}

impl KnownMacro {
    pub fn is(&self, name: &str) -> bool {
        syntax::ends_in(&self.original.path, name)
    }

    /// Which parsed argument is a format string.
    pub fn format_string(&self) -> Option<usize> {
        let compares = self.is("assert_eq") || self.is("assert_ne");
        self.arguments
            .iter()
            .position(|argument| argument.mode == Mode::Shared)
            .filter(|_| !compares)
    }
}

#[derive(Clone)]
pub struct Argument {
    /// The separator before it, and its name if it has one.
    pub prefix: TokenStream,
    pub name: Option<Ident>,
    pub mode: Mode,
}

#[derive(Clone)]
pub struct Point {
    pub span: Span,
    pub name: Option<Ident>,
    pub is_child: bool,
    /// From `type = T`.
    pub child_type: Option<Type>,
}

#[derive(Default)]
pub struct Sites(Vec<Site>);

impl Sites {
    pub fn wrap(&mut self, site: Site, inner: Expr) -> Expr {
        self.0.push(site);
        wrap_again(self.0.len() - 1, inner)
    }

    pub fn wrap_in_place(&mut self, site: Site, expr: &mut Expr) {
        *expr = self.wrap(site, syntax::take(expr));
    }

    /// A site that stands for generated code alone.
    pub fn marker(&mut self, site: Site) -> Expr {
        self.wrap(site, Expr::PLACEHOLDER)
    }

    pub fn of(&self, expr: &Expr) -> Option<&Site> {
        open_ref(expr).map(|(id, _)| &self.0[id])
    }

    pub fn suspends(&self, expr: &mut Expr) -> bool {
        syntax::any(expr, &mut |expr| {
            matches!(self.of(expr), Some(Site::Suspend(_)))
        })
    }

    pub fn statement_suspends(&self, stmt: &mut Stmt) -> bool {
        syntax::operands(stmt)
            .into_iter()
            .any(|expr| self.suspends(expr))
    }
}

impl std::ops::Index<SiteId> for Sites {
    type Output = Site;

    fn index(&self, id: SiteId) -> &Site {
        &self.0[id]
    }
}

impl std::ops::IndexMut<SiteId> for Sites {
    fn index_mut(&mut self, id: SiteId) -> &mut Site {
        &mut self.0[id]
    }
}

/// Wraps an expression as one more occurrence of an existing site.
pub fn wrap_again(id: SiteId, inner: Expr) -> Expr {
    let indexed = Expr::Field(syn::ExprField {
        attrs: Vec::new(),
        base: Box::new(inner),
        dot_token: syn::token::Dot::default(),
        member: Member::Unnamed(id.into()),
    });
    let group_token = syn::token::Group::default();
    Expr::Group(syn::ExprGroup {
        attrs: Vec::new(),
        group_token,
        expr: Box::new(indexed),
    })
}

/// The site and the wrapped expression, if this is a wrapper.
pub fn open(expr: &mut Expr) -> Option<(SiteId, &mut Expr)> {
    let Expr::Group(group) = expr else {
        return None;
    };
    let Expr::Field(syn::ExprField {
        base,
        member: Member::Unnamed(index),
        ..
    }) = &mut *group.expr
    else {
        return None;
    };
    Some((index.index as usize, base))
}

pub fn open_ref(expr: &Expr) -> Option<(SiteId, &Expr)> {
    let Expr::Group(group) = expr else {
        return None;
    };
    let Expr::Field(syn::ExprField {
        base,
        member: Member::Unnamed(index),
        ..
    }) = &*group.expr
    else {
        return None;
    };
    Some((index.index as usize, base))
}

/// The arguments inside a [`Site::Macro`].
pub fn arguments(inner: &mut Expr) -> Vec<&mut Expr> {
    match inner {
        Expr::Tuple(tuple) => tuple.elems.iter_mut().collect(),
        _ => Vec::new(),
    }
}
