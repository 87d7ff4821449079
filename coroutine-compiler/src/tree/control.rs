//! Blocks, branches and loops. Those that lowering keeps are generic over their bodies.
//!
//! The spans of `if`, `let` and braces are the user's, since they carry the edition, which decides
//! when temporaries drop.

use proc_macro2::extra::DelimSpan;
use proc_macro2::{Span, TokenStream};
use syn::{Attribute, ItemMacro, ItemUse, Token};

use super::{Expr, Jump, Operator, Pattern, Tables};
use crate::ids::{EdgeId, LocalId, ScopeId, TargetId};
use crate::prelude::*;
use crate::syntax;

#[derive(Clone)]
pub struct Block {
    /// Whether the user wrote it.
    pub is_written: bool,
    pub braces: DelimSpan,
    pub unsafety: Option<Token![unsafe]>,
    pub inner_attrs: Vec<Attribute>,
    pub scope: ScopeId,
    pub stmts: Vec<Stmt>,
}

#[derive(Clone)]
pub enum Stmt {
    Let(Box<Let<Expr>>),
    Expr(Expr, Option<Token![;]>),
    Import(Box<ItemUse>),
    /// A `macro_rules!`.
    Macro(Box<ItemMacro>),
    Item(TokenStream),
}

#[derive(Clone)]
pub struct Let<B> {
    pub head: LetHead,
    pub value: Option<B>,
    /// The block after `else`.
    pub otherwise: Option<B>,
}

#[derive(Clone)]
pub struct LetHead {
    pub attrs: Vec<Attribute>,
    pub token: Span,
    pub pattern: Pattern,
    pub semicolon: Span,
    /// Makes the value have one type in all pieces that give it.
    pub witness: Option<LocalId>,
}

/// One way through an `if`, a `match`, a loop or a labelled block.
#[derive(Clone)]
pub struct Branch<B> {
    /// Holds what the pattern or the condition that leads here binds.
    pub scope: ScopeId,
    pub body: B,
    pub end: EdgeId,
}

/// One test of a condition. Only a let chain has several.
#[derive(Clone)]
pub struct Link {
    /// The `let` and its pattern.
    pub pattern: Option<(Span, Pattern)>,
    pub value: Expr,
    pub fails: EdgeId,
}

#[derive(Clone)]
pub struct If<B> {
    pub token: Span,
    pub links: Vec<Link>,
    pub then: Branch<B>,
    /// An empty block if there is no `else`.
    pub otherwise: Branch<B>,
}

#[derive(Clone)]
pub struct Match<B> {
    pub token: Span,
    pub scrutinee: Expr,
    pub braces: DelimSpan,
    pub inner_attrs: Vec<Attribute>,
    pub arms: Vec<Arm<B>>,
}

#[derive(Clone)]
pub struct Arm<B> {
    pub attrs: Vec<Attribute>,
    pub pattern: Pattern,
    /// The `if` and its condition.
    pub guard: Option<(Span, Vec<Link>)>,
    pub branch: Branch<B>,
}

#[derive(Clone)]
pub struct Labelled<B> {
    pub target: TargetId,
    pub body: Branch<B>,
}

#[derive(Clone)]
pub struct Loop {
    pub token: Span,
    pub target: TargetId,
    /// The way in from outside.
    pub entry: EdgeId,
    pub kind: LoopKind,
    pub body: Branch<Expr>,
}

#[derive(Clone)]
pub enum LoopKind {
    Endless,
    /// A `while` with a let chain is written as an endless loop.
    While(Link),
    For {
        pattern: Pattern,
        iterable: Expr,
        runs_out: EdgeId,
    },
}

impl Block {
    /// The expression that gives it its value.
    pub fn tail(&self) -> Option<&Expr> {
        match self.stmts.last()? {
            Stmt::Expr(tail, None) => Some(tail),
            _ => None,
        }
    }
}

impl<B> If<B> {
    pub fn bindings(&self) -> impl Iterator<Item = LocalId> {
        bindings(&self.links)
    }
}

impl<B> Arm<B> {
    pub fn links(&self) -> &[Link] {
        self.guard.as_ref().map_or(&[], |(_, links)| links)
    }

    pub fn bindings(&self) -> impl Iterator<Item = LocalId> {
        self.pattern
            .bindings
            .iter()
            .copied()
            .chain(bindings(self.links()))
    }
}

fn bindings(links: &[Link]) -> impl Iterator<Item = LocalId> {
    let patterns = links.iter().flat_map(|link| &link.pattern);
    patterns.flat_map(|(_, pattern)| pattern.bindings.iter().copied())
}

/// Braces that the user did not write.
pub fn generated_braces() -> DelimSpan {
    syn::token::Brace(Span::mixed_site()).span
}

impl Expr {
    /// A `match` that the user did not write.
    pub fn matched(self, arms: Vec<Arm<Self>>) -> Self {
        Self::Match(Box::new(Match {
            token: syntax::generated(self.span()),
            scrutinee: self,
            braces: generated_braces(),
            inner_attrs: Vec::new(),
            arms,
        }))
    }
}

impl Stmt {
    /// `expr;`
    pub fn of(expr: Expr) -> Self {
        Self::Expr(expr, Some(Token![;](Span::mixed_site())))
    }
}

impl LetHead {
    pub fn of(pattern: Pattern) -> Self {
        Self {
            attrs: Vec::new(),
            token: Span::mixed_site(),
            pattern,
            semicolon: Span::mixed_site(),
            witness: None,
        }
    }

    /// `let pattern = value;`
    pub fn with(self, value: Expr) -> Stmt {
        Stmt::Let(Box::new(Let {
            head: self,
            value: Some(value),
            otherwise: None,
        }))
    }
}

/// Builders for the control flow that the compiler writes itself.
impl Tables {
    pub fn block(&mut self, stmts: Vec<Stmt>) -> Expr {
        Expr::Block(Box::new(Block {
            is_written: false,
            braces: generated_braces(),
            unsafety: None,
            inner_attrs: Vec::new(),
            scope: self.scopes.next(),
            stmts,
        }))
    }

    /// Makes `expr` into `{ stmts; expr }`.
    pub fn prepend(&mut self, mut stmts: Vec<Stmt>, expr: &mut Expr) {
        if !stmts.is_empty() {
            stmts.push(Stmt::Expr(expr.take(), None));
            *expr = self.block(stmts);
        }
    }

    /// `{ tail }`
    pub fn braced(&mut self, tail: Expr) -> Expr {
        self.block(vec![Stmt::Expr(tail, None)])
    }

    pub fn branch<B>(&mut self, body: B) -> Branch<B> {
        Branch {
            scope: self.scopes.next(),
            body,
            end: self.edges.next(),
        }
    }

    pub fn link(&mut self, value: Expr) -> Link {
        Link {
            pattern: None,
            value,
            fails: self.edges.next(),
        }
    }

    pub fn if_(
        &mut self,
        token: Span,
        links: Vec<Link>,
        then: Expr,
        otherwise: Option<Expr>,
    ) -> Expr {
        let otherwise = otherwise.unwrap_or_else(|| self.block(Vec::new()));
        Expr::If(Box::new(If {
            token,
            links,
            then: self.branch(then),
            otherwise: self.branch(otherwise),
        }))
    }

    pub fn break_(&mut self, target: TargetId, value: Option<Expr>) -> Expr {
        self.targets[target].has_break = true;
        let jump = Jump {
            token: Span::mixed_site(),
            target,
            is_continue: false,
            is_labelled: false,
            is_implied: true,
            edge: self.edges.next(),
        };
        Expr::new(Operator::Jump(jump), value.into_iter().collect())
    }

    pub fn arm(&mut self, pattern: Pattern, body: Expr) -> Arm<Expr> {
        Arm {
            attrs: Vec::new(),
            pattern,
            guard: None,
            branch: self.branch(body),
        }
    }

    /// `Some(value)`
    pub fn some(&mut self, value: Expr) -> Expr {
        let (id, at) = (self.calls.next(), value.span());
        let parens = syn::token::Paren(syntax::generated(at));
        let call = Operator::Call(super::Call { id, parens });
        Expr::new(call, vec![Expr::runtime("Some", at), value])
    }

    /// `let local;`
    pub fn declaration(&self, local: LocalId) -> Stmt {
        Stmt::Let(Box::new(Let {
            head: LetHead::of(self.pattern(local)),
            value: None,
            otherwise: None,
        }))
    }

    /// `loop { iteration }`
    pub fn endless(&mut self, at: Span, target: TargetId, iteration: Expr) -> Expr {
        let body = self.braced(iteration);
        Expr::Loop(Box::new(Loop {
            token: syntax::generated(at),
            target,
            entry: self.edges.next(),
            kind: LoopKind::Endless,
            body: self.branch(body),
        }))
    }

    /// Writes `while links { body }` as rustc does:
    ///
    /// ```text
    /// loop { if links { body } else { break; } }
    /// ```
    pub fn while_as_loop(
        &mut self,
        token: Span,
        target: TargetId,
        links: Vec<Link>,
        body: Expr,
    ) -> Expr {
        let exit = Stmt::of(self.break_(target, None));
        let exit = self.block(vec![exit]);
        let iteration = self.if_(token, links, body, Some(exit));
        self.endless(token, target, iteration)
    }
}
