//! The body as the compiler sees it: the user's tokens, with every name bound.
//!
//! Most kinds of expression are an [`Operator`] applied to operands. What has scopes or paths of its
//! own is in `control`.

mod control;
mod diverges;
mod operator;
mod routes;
mod tables;
pub mod views;
mod walk;

use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Ident, Macro, Pat};

pub use self::control::*;
pub use self::operator::*;
pub use self::routes::*;
pub use self::tables::*;
use crate::ids::{LocalId, PointId, UseId};
use crate::prelude::*;

#[derive(Clone)]
pub enum Expr {
    Leaf(Box<Leaf>),
    Local(Use),
    Operation(Box<Operation>),
    Closure(Box<Closure>),
    Macro(Box<OpaqueMacro>),
    Block(Box<Block>),
    Labelled(Box<Labelled<Expr>>),
    If(Box<If<Expr>>),
    Match(Box<Match<Expr>>),
    Loop(Box<Loop>),
}

/// An expression that names no local and has no control flow.
#[derive(Clone)]
pub enum Leaf {
    Literal(syn::Lit),
    /// A name that is not ours: a function, a constant, a static or a variant.
    Path(syn::ExprPath),
    /// A macro that expands to a constant, such as `line!()`.
    Macro(Macro),
    /// `const { .. }`, or the `_` on the left of an assignment.
    Other(TokenStream),
}

#[derive(Clone)]
pub struct Use {
    pub id: UseId,
    pub local: LocalId,
    pub ident: Ident,
}

/// A closure or an `async` block.
#[derive(Clone)]
pub struct Closure {
    /// All that comes before the body.
    pub head: TokenStream,
    pub is_move: bool,
    pub is_async_block: bool,
    pub parameters: Vec<Pattern>,
    /// Its own locals are this one and later ones.
    pub first_local: LocalId,
    pub remade: Option<Remade>,
    pub body: Expr,
}

/// For a closure that `lower::closures` makes anew at each use: what its copies share.
#[derive(Clone, Copy)]
pub struct Remade {
    /// A witness for the types of its parameters and of its result.
    pub signature: LocalId,
    /// A suspension that the original would have crossed.
    pub point: PointId,
}

/// A macro that may hide anything.
#[derive(Clone)]
pub struct OpaqueMacro {
    pub call: Macro,
    /// The locals that its tokens name, directly or through a macro defined in the body.
    pub mentions: Vec<LocalId>,
}

#[derive(Clone)]
pub struct Pattern {
    pub syntax: Pat,
    pub is_refutable: bool,
    /// In the order of [`syntax::bindings`](crate::syntax::bindings).
    pub bindings: Vec<LocalId>,
}

impl Closure {
    /// The outer locals that it names, once for each mention.
    pub fn captures(&self) -> Vec<LocalId> {
        let mut captures = Vec::new();
        let add = &mut |local| captures.extend((local < self.first_local).then_some(local));
        self.body.each_local(add);
        captures
    }
}

impl Pattern {
    pub fn none(at: Span) -> Self {
        Self {
            syntax: Pat::Path(crate::syntax::runtime_path("None", at)),
            ..Self::wildcard()
        }
    }

    pub fn wildcard() -> Self {
        Self {
            syntax: Pat::Wild(syn::PatWild {
                attrs: Vec::new(),
                underscore_token: syn::Token![_](Span::mixed_site()),
            }),
            is_refutable: false,
            bindings: Vec::new(),
        }
    }
}

impl Expr {
    pub fn new(operator: Operator, operands: Vec<Self>) -> Self {
        Self::Operation(Box::new(Operation { operator, operands }))
    }

    pub fn tuple(fields: Vec<Self>, at: Span) -> Self {
        let parens = syn::token::Paren(crate::syntax::generated(at));
        Self::new(Operator::Tuple(parens), fields)
    }

    pub fn unit(at: Span) -> Self {
        Self::tuple(Vec::new(), at)
    }

    pub fn leaf(leaf: Leaf) -> Self {
        Self::Leaf(Box::new(leaf))
    }

    /// One of the runtime's names.
    pub fn runtime(name: &str, at: Span) -> Self {
        Self::leaf(Leaf::Path(crate::syntax::runtime_path(name, at)))
    }

    /// `(*self)`
    pub fn dereferenced(self) -> Self {
        let star = syn::Token![*](Span::mixed_site());
        Self::new(Operator::Deref(star), vec![self]).grouped()
    }

    /// Leaves `()` in its place.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::unit(Span::call_site()))
    }

    /// `&self` or `&mut self`, in generated tokens.
    pub fn borrowed(self, kind: Borrow, at: Span) -> Self {
        let tokens = match kind {
            Borrow::Unique => code!(at => &mut),
            _ => code!(at => &),
        };
        Self::new(Operator::Borrow(kind, tokens), vec![self])
    }

    pub fn intrinsic(intrinsic: Intrinsic, at: Span, operands: Vec<Self>) -> Self {
        Self::new(Operator::Intrinsic(intrinsic, at), operands)
    }

    /// An intrinsic with this one operand.
    pub fn inside(self, intrinsic: Intrinsic) -> Self {
        Self::intrinsic(intrinsic, self.span(), vec![self])
    }

    /// The local of a named temporary, and what gives it its value.
    pub fn as_temporary(&self) -> Option<(&Use, &[Self])> {
        match self.bare().parts()? {
            (Operator::Temporary(usage), values) => Some((usage, values)),
            _ => None,
        }
    }

    /// The expression without a witness round it.
    pub fn unlike(&self) -> &Self {
        match self.parts() {
            Some((Operator::Intrinsic(Intrinsic::Like(_), _), [inner])) => inner,
            _ => self,
        }
    }

    /// The expression as it was before it was named.
    pub fn unnamed(&self) -> &Self {
        self.as_temporary()
            .map_or(self, |(_, values)| &values[0])
            .bare()
    }

    /// The same, to change it.
    pub fn unnamed_mut(&mut self) -> &mut Self {
        let goes_on = |it: &Operator| it.is_transparent() || matches!(it, Operator::Temporary(_));
        match (self.operator().is_some_and(goes_on), self) {
            (true, Self::Operation(operation)) => operation.operands[0].unnamed_mut(),
            (_, value) => value,
        }
    }

    pub fn first_mut(&mut self) -> Option<&mut Self> {
        match self {
            Self::Operation(operation) => operation.operands.first_mut(),
            _ => None,
        }
    }

    /// The expression in a form that can stand beside any operator.
    pub fn grouped(self) -> Self {
        use Operator::{Array, Group, Macro, Paren, Tuple};
        match (&self, self.parts()) {
            (Self::Leaf(_) | Self::Local(_) | Self::Macro(_), _)
            | (_, Some((Array(_) | Group | Macro(_) | Paren(_) | Tuple(_), _))) => self,
            _ => Self::new(Group, vec![self]),
        }
    }

    /// For a place where the user's parentheses are no longer needed, and rustc would say so.
    pub fn regrouped(mut self) -> Self {
        if let Self::Operation(operation) = &mut self
            && let Operator::Paren(_) = operation.operator
        {
            operation.operator = Operator::Group;
        }
        self
    }

    /// The operator and its operands, if it is an operation.
    pub fn parts(&self) -> Option<(&Operator, &[Self])> {
        match self {
            Self::Operation(operation) => Some((&operation.operator, &operation.operands)),
            _ => None,
        }
    }

    pub fn operator(&self) -> Option<&Operator> {
        self.parts().map(|(operator, _)| operator)
    }

    /// The expression without parentheses and attributes.
    pub fn bare(&self) -> &Self {
        match self.parts() {
            Some((operator, [inner])) if operator.is_transparent() => inner.bare(),
            _ => self,
        }
    }

    /// The value of a block that holds nothing else, or else the expression itself.
    pub fn unbraced(&self) -> &Self {
        match self.bare() {
            Self::Block(block) if block.unsafety.is_none() => match &block.stmts[..] {
                [Stmt::Expr(tail, None)] => tail.unbraced(),
                _ => self,
            },
            other => other,
        }
    }

    pub fn as_local(&self) -> Option<&Use> {
        match self.bare() {
            Self::Local(usage) => Some(usage),
            _ => None,
        }
    }

    pub fn as_leaf(&self) -> Option<&Leaf> {
        match self.bare() {
            Self::Leaf(leaf) => Some(leaf),
            _ => None,
        }
    }

    pub fn as_path(&self) -> Option<&syn::ExprPath> {
        match self.as_leaf()? {
            Leaf::Path(path) => Some(path),
            _ => None,
        }
    }

    /// The last segment, if it is a path.
    pub fn last_name(&self) -> Option<&Ident> {
        Some(&self.as_path()?.path.segments.last()?.ident)
    }

    /// The operand of a field access, an index or a dereference.
    pub fn projected(&self) -> Option<&Self> {
        match self.bare().parts()? {
            (operator, [base, ..]) if operator.is_projection() => Some(base),
            _ => None,
        }
    }

    pub fn is_place(&self) -> bool {
        let is_named = self.as_local().is_some() || self.as_temporary().is_some();
        is_named || self.as_path().is_some() || self.projected().is_some()
    }

    /// The bases of its projections, outermost first.
    pub fn bases(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(self.projected(), |base| base.projected())
    }

    /// The fields that lead from the root of a place to it.
    pub fn fields(&self) -> Vec<&syn::Member> {
        let mut fields = self.projected().map_or_else(Vec::new, Self::fields);
        if let Some(Operator::Field(_, member)) = self.bare().operator() {
            fields.push(member);
        }
        fields
    }

    /// Whether it is a local, or is reached from one by fields alone.
    pub fn is_local_or_field(&self) -> bool {
        self.root().as_local().is_some() && self.fields().len() == self.bases().count()
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.as_leaf(), Some(Leaf::Literal(_)))
    }

    pub fn is_text(&self) -> bool {
        use syn::Lit::{ByteStr, CStr, Str};
        matches!(
            self.as_leaf(),
            Some(Leaf::Literal(Str(_) | ByteStr(_) | CStr(_)))
        )
    }

    /// What a place such as `a.b[c]` starts from.
    pub fn root(&self) -> &Self {
        self.projected().map_or_else(|| self.bare(), Self::root)
    }

    /// The same, to change it.
    pub fn root_mut(&mut self) -> &mut Self {
        let goes_on =
            self.projected().is_some() || self.operator().is_some_and(Operator::is_transparent);
        match (self, goes_on) {
            (Self::Operation(operation), true) => operation.operands[0].root_mut(),
            (root, _) => root,
        }
    }

    /// Whether it is a single identifier, be that a local or not.
    pub fn is_name(&self) -> bool {
        let is_plain =
            |path: &syn::ExprPath| path.qself.is_none() && path.path.get_ident().is_some();
        self.as_local().is_some() || self.as_path().is_some_and(is_plain)
    }

    /// Whether it is a capitalised path, as a tuple struct or a variant has.
    pub fn is_constructor(&self) -> bool {
        self.last_name().is_some_and(crate::syntax::is_capitalised)
    }

    /// Whether it is a path in capitals, as a static or a constant has.
    pub fn is_global(&self) -> bool {
        let name = self.last_name().map(Ident::to_string);
        name.is_some_and(|name| name.len() > 1 && !name.contains(char::is_lowercase))
    }

    /// The token that errors about its value point to.
    pub fn span(&self) -> Span {
        match self {
            Self::Leaf(leaf) => match &**leaf {
                Leaf::Literal(literal) => literal.span(),
                Leaf::Path(path) => path.span(),
                Leaf::Macro(call) => call.path.span(),
                Leaf::Other(tokens) => tokens.span(),
            },
            Self::Local(usage) => usage.ident.span(),
            Self::Operation(operation) => operation.span(),
            Self::Closure(closure) => closure.head.span(),
            Self::Macro(opaque) => opaque.call.path.span(),
            Self::Block(block) => block.braces.open(),
            Self::Labelled(labelled) => labelled.body.body.span(),
            Self::If(node) => node.token,
            Self::Match(node) => node.token,
            Self::Loop(node) => node.token,
        }
    }
}
