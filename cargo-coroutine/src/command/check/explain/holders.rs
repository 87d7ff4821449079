//! The places in a body that can keep a borrow alive, or hide a move.

use std::ops::Range;

use proc_macro2::Ident;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Pat};

/// Something that keeps the value of an expression.
pub struct Holder {
    /// The bytes of the expression.
    pub value: Range<usize>,
    /// The bytes in which it is kept.
    pub scope: Range<usize>,
    /// The locals that it is bound to.
    pub names: Vec<Ident>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A `let`, or a local that takes in a value. Temporaries end with the statement.
    Statement,
    /// A `let` whose value is a closure.
    Closure,
    /// A `match` or an `if let`, which keeps temporaries.
    Scrutinee,
    Loop,
}

#[derive(Default)]
pub struct Holders {
    /// In source order, so an inner one comes after those that it is in.
    pub all: Vec<Holder>,
    /// The bytes of each macro call.
    pub macros: Vec<Range<usize>>,
    /// Where the innermost block ends.
    end: usize,
}

impl Holders {
    pub fn of(body: &Block) -> Self {
        let mut this = Self::default();
        this.visit_block(body);
        this
    }

    fn add<'a>(
        &mut self,
        value: &Expr,
        patterns: impl IntoIterator<Item = &'a Pat>,
        end: usize,
        kind: Kind,
    ) {
        struct Names(Vec<Ident>);

        impl Visit<'_> for Names {
            fn visit_pat_ident(&mut self, pat: &syn::PatIdent) {
                self.0.push(pat.ident.clone());
                visit::visit_pat_ident(self, pat);
            }
        }

        let (value, mut names) = (value.span().byte_range(), Names(Vec::new()));
        patterns.into_iter().for_each(|pat| names.visit_pat(pat));
        self.all.push(Holder {
            scope: value.start..end,
            value,
            names: names.0,
            kind,
        });
    }

    /// For a local that is already declared, and takes in a value. A loop can carry that to an earlier yield.
    fn add_to(&mut self, value: Range<usize>, target: &Expr) {
        if let Expr::Path(path) = target {
            let names = path.path.get_ident().cloned().into_iter().collect();
            self.all.push(Holder {
                scope: 0..usize::MAX,
                value,
                names,
                kind: Kind::Statement,
            });
        }
    }
}

impl Visit<'_> for Holders {
    fn visit_block(&mut self, block: &Block) {
        let outer = std::mem::replace(
            &mut self.end,
            block.brace_token.span.close().byte_range().end,
        );
        visit::visit_block(self, block);
        self.end = outer;
    }

    fn visit_local(&mut self, local: &syn::Local) {
        if let Some(init) = &local.init {
            let kind = if matches!(*init.expr, Expr::Closure(_)) {
                Kind::Closure
            } else {
                Kind::Statement
            };
            self.add(&init.expr, [&local.pat], self.end, kind);
        }
        visit::visit_local(self, local);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::ForLoop(node) => self.add(
                &node.expr,
                [&*node.pat],
                node.body.brace_token.span.close().byte_range().end,
                Kind::Loop,
            ),
            Expr::Let(node) => self.add(&node.expr, [&*node.pat], self.end, Kind::Scrutinee),
            Expr::Match(node) => self.add(
                &node.expr,
                node.arms.iter().map(|arm| &arm.pat),
                node.brace_token.span.close().byte_range().end,
                Kind::Scrutinee,
            ),
            Expr::Assign(node) => self.add_to(node.right.span().byte_range(), &node.left),
            Expr::MethodCall(node) => {
                self.add_to(node.paren_token.span.join().byte_range(), &node.receiver);
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.macros.push(call.span().byte_range());
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
