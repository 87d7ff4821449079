//! Builds nodes directly, since parsing them would cost time and could fail.

use proc_macro2::{Span, TokenStream};
use syn::{BinOp, Block, Expr, Ident, Label, Lifetime, Pat, PatIdent, Stmt, Token, UnOp, token};

/// The same identifier, shown at another place in the source.
pub fn located(ident: &Ident, at: Span) -> Ident {
    let mut ident = ident.clone();
    ident.set_span(ident.span().located_at(at));
    ident
}

/// A span for generated tokens that errors should attribute to `at`.
pub fn generated(at: Span) -> Span {
    Span::mixed_site().located_at(at)
}

pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

pub fn unit(at: Span) -> Expr {
    tuple(Vec::new(), at)
}

pub fn tuple(elems: Vec<Expr>, at: Span) -> Expr {
    let (paren_token, elems) = (token::Paren(generated(at)), elems.into_iter().collect());
    Expr::Tuple(syn::ExprTuple {
        attrs: Vec::new(),
        paren_token,
        elems,
    })
}

pub fn path(ident: &Ident) -> Expr {
    Expr::Path(syn::ExprPath {
        attrs: Vec::new(),
        qself: None,
        path: ident.clone().into(),
    })
}

pub fn paren(expr: Expr) -> Expr {
    let paren_token = token::Paren(Span::mixed_site());
    Expr::Paren(syn::ExprParen {
        attrs: Vec::new(),
        paren_token,
        expr: Box::new(expr),
    })
}

pub fn call(function: TokenStream, args: Vec<Expr>, at: Span) -> Expr {
    Expr::Call(syn::ExprCall {
        attrs: Vec::new(),
        func: Box::new(Expr::Verbatim(function)),
        paren_token: token::Paren(generated(at)),
        args: args.into_iter().collect(),
    })
}

pub fn borrow(expr: Expr, unique: bool, at: Span) -> Expr {
    Expr::Reference(syn::ExprReference {
        attrs: Vec::new(),
        and_token: Token![&](generated(at)),
        mutability: unique.then(|| Token![mut](generated(at))),
        expr: Box::new(expr),
    })
}

pub fn deref(expr: Expr) -> Expr {
    let op = UnOp::Deref(Token![*](Span::mixed_site()));
    paren(Expr::Unary(syn::ExprUnary {
        attrs: Vec::new(),
        op,
        expr: Box::new(expr),
    }))
}

pub fn braces(stmts: Vec<Stmt>) -> Block {
    Block {
        brace_token: token::Brace(Span::mixed_site()),
        stmts,
    }
}

pub fn block(block: Block) -> Expr {
    Expr::Block(syn::ExprBlock {
        attrs: Vec::new(),
        label: None,
        block,
    })
}

pub fn labelled(name: &Lifetime, block: Block) -> Expr {
    Expr::Block(syn::ExprBlock {
        attrs: Vec::new(),
        label: Some(label(name)),
        block,
    })
}

pub fn label(name: &Lifetime) -> Label {
    Label {
        name: name.clone(),
        colon_token: Token![:](Span::mixed_site()),
    }
}

/// `{ stmts; tail }`
pub fn sequence(mut stmts: Vec<Stmt>, tail: Expr) -> Expr {
    stmts.push(Stmt::Expr(tail, None));
    block(braces(stmts))
}

pub fn statement(expr: Expr) -> Stmt {
    Stmt::Expr(expr, Some(Token![;](Span::mixed_site())))
}

/// Any number of finished statements.
pub fn verbatim(code: TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(code), None)
}

pub fn binding(ident: &Ident, mutable: bool) -> Pat {
    Pat::Ident(PatIdent {
        attrs: Vec::new(),
        by_ref: None,
        mutability: mutable.then(|| Token![mut](Span::mixed_site())),
        ident: ident.clone(),
        subpat: None,
    })
}

pub fn wildcard() -> Pat {
    Pat::Wild(syn::PatWild {
        attrs: Vec::new(),
        underscore_token: Token![_](Span::mixed_site()),
    })
}

pub fn let_(pat: Pat, value: Expr) -> Stmt {
    let span = Span::mixed_site();
    Stmt::Local(syn::Local {
        attrs: Vec::new(),
        let_token: Token![let](span),
        modifiers: syn::LocalModifiers::default(),
        pat,
        init: Some(syn::LocalInit {
            eq_token: Token![=](span),
            expr: Box::new(value),
            diverge: None,
        }),
        semi_token: Token![;](span),
    })
}

/// `span` decides the edition, and with it when the temporaries of the condition drop.
pub fn if_(span: Span, condition: Expr, then_branch: Block, otherwise: Option<Expr>) -> Expr {
    Expr::If(syn::ExprIf {
        attrs: Vec::new(),
        if_token: Token![if](span),
        cond: Box::new(condition),
        then_branch,
        else_branch: otherwise.map(|expr| (Token![else](span), Box::new(expr))),
    })
}

pub fn loop_(label: Option<Label>, body: Expr, at: Span) -> Expr {
    let (loop_token, body) = (
        Token![loop](generated(at)),
        braces(vec![Stmt::Expr(body, None)]),
    );
    Expr::Loop(syn::ExprLoop {
        attrs: Vec::new(),
        label,
        loop_token,
        body,
    })
}

pub fn break_(label: Option<&Lifetime>, value: Option<Expr>) -> Expr {
    Expr::Break(syn::ExprBreak {
        attrs: Vec::new(),
        break_token: Token![break](Span::mixed_site()),
        label: label.cloned(),
        expr: value.map(Box::new),
    })
}

/// Lowers `while c { body }` to `loop { if c { body } else { break } }`, as rustc does.
pub fn while_to_loop(node: syn::ExprWhile) -> Expr {
    let span = node.while_token.span;
    let exit = sequence(Vec::new(), break_(None, None));
    loop_(
        node.label,
        if_(span, *node.cond, node.body, Some(exit)),
        span,
    )
}

/// The inverse of [`conjuncts`](super::conjuncts).
pub fn chain(links: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    let and = |left, right| {
        let (left, op, right) = (
            Box::new(left),
            BinOp::And(Token![&&](span)),
            Box::new(right),
        );
        Expr::Binary(syn::ExprBinary {
            attrs: Vec::new(),
            left,
            op,
            right,
        })
    };
    let mut chain = links.into_iter().reduce(and).unwrap_or(Expr::PLACEHOLDER);
    own_parentheses(&mut chain);
    chain
}

/// A link that stands alone no longer needs the user's parentheses, and rustc would say so.
pub fn own_parentheses(link: &mut Expr) {
    if let Expr::Paren(node) = link {
        node.paren_token = token::Paren(Span::mixed_site());
    }
}
