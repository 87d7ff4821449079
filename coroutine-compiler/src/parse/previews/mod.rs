//! Keeps the order in which rustc learns the type of a local such as `let mut x = None;`.
//!
//! What follows a yield goes into a later arm than the branches after it. If it is what completes the
//! type of a local, those branches are checked too early. So a copy of it that never runs, a *preview*,
//! goes before the yield:
//!
//! ```text
//! match &x {
//!     None => { __preview!(x = Some(load());); yield_!(); x = Some(load()); }
//!     Some(level) => level.draw(),
//! }
//! ```
//!
//! Names are matched by their spelling. Where that is ambiguous there is no preview, and rustc asks for the type.

mod copy;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Block, Expr, Ident, Lit, Pat, Stmt};

use super::{Header, find_yield};
use crate::prelude::*;
use crate::syntax::{self, Visitor, tokens};

pub fn insert(header: &Header<'_>, body: &mut Block) {
    let parameters = header.signature.parameters.iter();
    let mut previewer = Previewer {
        header,
        uninferred: Vec::new(),
        bound: parameters.clone().map(|it| it.ident.clone()).collect(),
    };
    for mut pattern in parameters.filter_map(|it| it.pattern.clone()) {
        previewer.visit_pat(&mut pattern);
    }
    previewer.visit_block(body);
}

/// A local whose type nothing so far seems to have completed.
struct Uninferred {
    name: Ident,
    /// Whether a pattern has given a part of its type to another local.
    is_matched: bool,
}

struct Previewer<'a> {
    header: &'a Header<'a>,
    uninferred: Vec<Uninferred>,
    /// Every name that has been bound so far.
    bound: Vec<Ident>,
}

/// The code that is checked before the rest of a branch, though it is written after.
struct Later<'a> {
    code: &'a dyn Fn() -> TokenStream,
    /// The value of which that code binds parts.
    matched: Option<&'a Expr>,
}

impl Visitor for Previewer<'_> {
    fn visit_block(&mut self, block: &mut Block) {
        let outer = self.bound.len();
        let mut rest = &mut block.stmts[..];
        while let [stmt, later @ ..] = rest {
            match stmt {
                Stmt::Local(local) => self.let_(local, later),
                Stmt::Expr(Expr::If(node), _) => self.if_(node, later),
                Stmt::Expr(Expr::Match(node), _) => self.match_(node, later),
                _ => syntax::walk_stmt(self, stmt),
            }
            rest = later;
        }
        let inner = &self.bound[outer..];
        self.uninferred.retain(|it| !inner.contains(&it.name));
    }

    fn visit_expr(&mut self, expr: &mut Expr) {
        if let Some(name) = completed_by(expr) {
            self.uninferred.retain(|it| it.name != *name);
        }
        match expr {
            Expr::If(node) => return self.if_(node, &[]),
            Expr::Match(node) => return self.match_(node, &[]),
            Expr::Let(node) => self.note_match(&node.pat, &node.expr),
            Expr::ForLoop(node) => self.note_match(&node.pat, &node.expr),
            _ => {}
        }
        syntax::walk_expr(self, expr);
    }

    fn visit_pat(&mut self, pat: &mut Pat) {
        for binding in syntax::bindings(pat, true) {
            self.uninferred.retain(|it| it.name != binding.ident);
            self.bound.push(binding.ident.clone());
        }
    }
}

impl Previewer<'_> {
    fn note_match(&mut self, pat: &Pat, value: &Expr) {
        if !self.uninferred.is_empty() && !syntax::bindings(pat, true).is_empty() {
            for it in &mut self.uninferred {
                it.is_matched |= mentions(value.to_token_stream(), &it.name) > 0;
            }
        }
    }

    /// Visits a branch, outside which its patterns have no effect.
    fn scoped(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        let matched = self.uninferred.iter().filter(|it| it.is_matched);
        let matched: Vec<_> = matched.map(|it| it.name.clone()).collect();
        visit(self);
        for it in &mut self.uninferred {
            it.is_matched = matched.contains(&it.name);
        }
    }

    fn let_(&mut self, local: &mut syn::Local, later: &[Stmt]) {
        if let Some(init) = &mut local.init {
            self.visit_expr(&mut init.expr);
            if let Some((_, otherwise)) = &mut init.diverge {
                let (code, matched) = (&|| code!(#(#later)*), Some(&*init.expr));
                self.branch_expr(otherwise, &Later { code, matched });
            }
            self.note_match(&local.pat, &init.expr);
        }
        self.visit_pat(&mut local.pat);
        let is_uninferred = local
            .init
            .as_ref()
            .is_none_or(|init| is_uninferred(&init.expr));
        if let (Pat::Ident(pat), true) = (&local.pat, is_uninferred)
            && (pat.mutability.is_some() || local.init.is_none())
        {
            self.uninferred.push(Uninferred {
                name: pat.ident.clone(),
                is_matched: false,
            });
        }
    }

    fn if_(&mut self, node: &mut syn::ExprIf, after: &[Stmt]) {
        let mut otherwise = node.else_branch.as_mut().map(|(_, it)| &mut **it);
        self.scoped(&mut |this| {
            this.visit_expr(&mut node.cond);
            let after = if_jumps(&node.then_branch, after);
            let (code, matched) = (&|| code!(#otherwise #(#after)*), None);
            this.branch(&mut node.then_branch, &Later { code, matched });
        });
        match &mut otherwise {
            Some(Expr::If(next)) => self.if_(next, after),
            Some(Expr::Block(last)) => {
                let after = if_jumps(&last.block, after);
                let (code, matched) = (&|| code!(#(#after)*), None);
                self.branch(&mut last.block, &Later { code, matched });
            }
            _ => {}
        }
    }

    fn match_(&mut self, node: &mut syn::ExprMatch, after: &[Stmt]) {
        self.visit_expr(&mut node.expr);
        let mut rest = &mut node.arms[..];
        while let [arm, later @ ..] = rest {
            self.scoped(&mut |this| {
                let pat = match &mut arm.pat {
                    Pat::Guard(guarded) => {
                        this.visit_expr(&mut guarded.guard);
                        &mut *guarded.pat
                    }
                    pat => pat,
                };
                this.note_match(pat, &node.expr);
                this.visit_pat(pat);
                let after = match &*arm.body {
                    Expr::Block(body) => if_jumps(&body.block, after),
                    _ => &[],
                };
                let code = &|| code!(#(#later)* #(#after)*);
                let matched = (!later.is_empty()).then_some(&*node.expr);
                this.branch_expr(&mut arm.body, &Later { code, matched });
            });
            rest = later;
        }
    }

    fn branch(&mut self, block: &mut Block, later: &Later<'_>) {
        let preview = self.preview(&block.stmts, later);
        self.visit_block(block);
        if let Some((position, preview)) = preview {
            block.stmts.insert(position, preview);
        }
    }

    fn branch_expr(&mut self, body: &mut Expr, later: &Later<'_>) {
        if let Expr::Block(body) = body {
            return self.branch(&mut body.block, later);
        }
        let alone = (!self.uninferred.is_empty()).then(|| [Stmt::Expr(body.clone(), None)]);
        let preview = alone.and_then(|alone| self.preview(&alone, later));
        self.visit_expr(body);
        if let Some((_, preview)) = preview
            && let Ok(both) = syn::parse2(code!({ #preview #body }))
        {
            *body = both;
        }
    }

    /// The preview that a branch needs, and where it goes.
    fn preview(&self, stmts: &[Stmt], later: &Later<'_>) -> Option<(usize, Stmt)> {
        if self.uninferred.is_empty() || self.uninferred.iter().any(|it| it.is_matched) {
            return None;
        }
        let first = (stmts.iter()).position(|stmt| find_yield(stmt.to_token_stream()).is_some())?;
        let (code, matched) = ((later.code)(), later.matched.to_token_stream());
        let is_needed = |name: &&Ident| match is_completed_first(code.clone(), name) {
            Some(is_completed) => !is_completed,
            None => mentions(matched.clone(), name) > 0,
        };
        let uninferred = self.uninferred.iter().map(|it| &it.name);
        let end_for = |name| {
            let end = (stmts.iter()).position(|stmt| mentions(stmt.to_token_stream(), name) > 0)?;
            (end >= first).then_some(end)
        };
        let last = uninferred
            .clone()
            .filter(is_needed)
            .filter_map(end_for)
            .max()?;
        let scope = copy::Scope {
            header: self.header,
            uninferred: uninferred.collect(),
            bound: &self.bound,
        };
        Some((first, copy::of(&stmts[first..=last], &scope)?))
    }
}

/// What follows a branch that leaves by a jump has no join point, and so is in the branch's own arm.
fn if_jumps<'a>(branch: &Block, after: &'a [Stmt]) -> &'a [Stmt] {
    match branch.stmts.last() {
        Some(Stmt::Expr(Expr::Break(_) | Expr::Continue(_) | Expr::Return(_), _)) => after,
        _ => &[],
    }
}

/// Whether the value seems to leave a part of its type to be inferred.
fn is_uninferred(value: &Expr) -> bool {
    match value {
        Expr::Path(path) => path.path.is_ident("None"),
        Expr::Lit(literal) => matches!(&literal.lit, Lit::Float(it) if it.suffix().is_empty()),
        Expr::Macro(call) => call.mac.path.is_ident("vec") && call.mac.tokens.is_empty(),
        Expr::Call(call) => matches!(&*call.func, Expr::Path(function) if {
            let is = |name| syntax::ends_in(&function.path, name);
            is("with_capacity") || (call.args.is_empty() && (is("new") || is("default")))
        }),
        _ => false,
    }
}

/// The local that the expression assigns to, or gives a value to as `x.push(1)` does.
fn completed_by(expr: &Expr) -> Option<&Ident> {
    let target = match expr {
        Expr::Assign(node) if !is_uninferred(&node.right) => &node.left,
        Expr::MethodCall(node) if !node.args.is_empty() => &node.receiver,
        _ => return None,
    };
    match &**target {
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    }
}

fn mentions(code: TokenStream, name: &Ident) -> usize {
    let (variables, name) = (tokens::variables(code), syntax::spelling(name));
    variables.iter().filter(|(it, _)| *it == name).count()
}

/// Whether the first mention of the local, if there is one, gives it a value.
fn is_completed_first(code: TokenStream, name: &Ident) -> Option<bool> {
    let mut first = None;
    tokens::each_ident(code, &mut |ident, around| {
        if ident == name && around.may_be_variable() {
            first.get_or_insert(around.takes_a_value());
        }
    });
    first
}
