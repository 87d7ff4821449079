//! Writes the user's blocks, branches and loops, with the stores on their edges.

use proc_macro2::{Delimiter, Span, TokenStream};

use super::{Construct, Writer, followed_by};
use crate::prelude::*;
use crate::print::{group, import, keyword, macro_definition};
use crate::tree::{
    Block, Branch, Expr, If, Labelled, LetHead, Link, Loop, LoopKind, Match, Operator, Stmt,
};

impl Writer<'_> {
    pub(super) fn user_block(&mut self, block: &Block) -> TokenStream {
        let Block {
            unsafety,
            inner_attrs,
            ..
        } = block;
        let stmts: Vec<_> = block.stmts.iter().map(|stmt| self.stmt(stmt)).collect();
        let braces = group(
            Delimiter::Brace,
            block.braces.join(),
            code!(#(#inner_attrs)* #(#stmts)*),
        );
        code!(#unsafety #braces)
    }

    pub fn stmt(&mut self, stmt: &Stmt) -> TokenStream {
        match stmt {
            Stmt::Let(node) => {
                let [value, otherwise] =
                    [&node.value, &node.otherwise].map(|it| it.as_ref().map(|it| self.expr(it)));
                let_(&node.head, value, otherwise)
            }
            Stmt::Expr(expr, semicolon) => {
                let expr = self.expr(expr);
                code!(#expr #semicolon)
            }
            Stmt::Import(item) => import(item),
            Stmt::Macro(item) => macro_definition(item),
            Stmt::Item(item) => item.clone(),
        }
    }

    pub(super) fn user_branch(
        &mut self,
        branch: &Branch<Expr>,
        ends_temporaries: bool,
    ) -> TokenStream {
        match self
            .stores(branch.end)
            .filter(|_| !branch.body.diverges(self.printer.tables))
        {
            Some(stores) if is_empty(&branch.body) => code!({ #stores }),
            stores => followed_by(self.expr(&branch.body), stores, ends_temporaries),
        }
    }

    /// The same where Rust's grammar wants a block.
    fn user_branch_block(&mut self, branch: &Branch<Expr>, ends_temporaries: bool) -> TokenStream {
        let code = self.user_branch(branch, ends_temporaries);
        let mut tokens = code.clone().into_iter();
        let is_block = tokens
            .next()
            .is_some_and(|first| crate::syntax::tokens::is_braces(&first))
            && tokens.next().is_none();
        match &branch.body {
            _ if is_block => code,
            // Their edition says whether they end temporaries.
            Expr::Block(block) => group(Delimiter::Brace, block.braces.join(), code),
            _ => code!({ #code }),
        }
    }

    pub(super) fn user_labelled(&mut self, node: &Labelled<Expr>) -> TokenStream {
        let written = self.printer.tables.targets[node.target].label.as_ref();
        let (label, body) = self.inside(Construct::Block(node.target), written, |this| {
            this.user_branch_block(&node.body, false)
        });
        code!(#label #body)
    }

    pub(super) fn user_if(&mut self, node: &If<Expr>) -> TokenStream {
        self.if_(
            node,
            &mut |this, is_then| match (is_then, &node.otherwise.body) {
                (true, _) => Some(this.user_branch_block(&node.then, true)),
                (false, _) if this.stores(node.otherwise.end).is_some() => {
                    Some(this.user_branch_block(&node.otherwise, true))
                }
                (false, body) if is_empty(body) => None,
                (false, Expr::If(inner)) if !this.needs_chain(inner) => Some(this.user_if(inner)),
                (false, _) => Some(this.user_branch_block(&node.otherwise, true)),
            },
        )
    }

    /// Whether a link of a let chain stores something when it fails.
    pub fn needs_chain<B>(&mut self, node: &If<B>) -> bool {
        node.links.len() > 1
            && node
                .links
                .iter()
                .any(|link| self.stores(link.fails).is_some())
    }

    /// `branch` writes the block for `true`, and what follows `else` for `false`. If a let chain stores
    /// when it fails, each link gets an `else` of its own:
    ///
    /// ```text
    /// 'chain: { if a { if b { break 'chain (then); } else { stores } } else { stores } otherwise }
    /// ```
    pub fn if_<B>(
        &mut self,
        node: &If<B>,
        branch: &mut dyn FnMut(&mut Self, bool) -> Option<TokenStream>,
    ) -> TokenStream {
        let (if_, else_) = (keyword("if", node.token), keyword("else", node.token));
        if !self.needs_chain(node) {
            let condition = self.condition(&node.links, node.token);
            let (then, otherwise) = (branch(self, true), branch(self, false).into_iter());
            return code!(#if_ #condition #then #(#else_ #otherwise)*);
        }
        let (label, body) = self.inside(Construct::Chain, None, |this| {
            let conditions: Vec<_> = node
                .links
                .chunks(1)
                .map(|link| this.lone_link(&link[0], node.token))
                .collect();
            let then = branch(this, true);
            let jump = this.jump(Span::mixed_site(), false, true, &|construct| {
                construct == Construct::Chain
            });
            let then = crate::print::quiet::may_finish(&code!((#then)));
            let mut code = code!(#jump (#then););
            for (link, condition) in node.links.iter().zip(conditions).rev() {
                let stores = this.stores(link.fails);
                code = code!(#if_ #condition { #code } else { #stores });
            }
            let otherwise = branch(this, false);
            code!(#code #otherwise)
        });
        code!(#label { #body })
    }

    /// A link that stands alone no longer needs the user's parentheses, and rustc would say so.
    fn lone_link(&mut self, link: &Link, at: Span) -> TokenStream {
        match (&link.pattern, link.value.parts()) {
            (None, Some((Operator::Paren(_), [inner]))) => self.head(inner),
            _ => self.condition(std::slice::from_ref(link), at),
        }
    }

    fn condition(&mut self, links: &[Link], at: Span) -> TokenStream {
        let links = links
            .iter()
            .map(|link| match (&link.pattern, self.head(&link.value)) {
                (Some((token, pattern)), value) => {
                    let (let_, equals, pattern) = (
                        keyword("let", *token),
                        syn::Token![=](*token),
                        &pattern.syntax,
                    );
                    code!(#let_ #pattern #equals #value)
                }
                (None, value) => value,
            });
        let and = syn::Token![&&](at);
        links
            .reduce(|left, right| code!(#left #and #right))
            .unwrap_or_default()
    }

    /// An expression that a block follows, where a struct literal would be taken for that block.
    fn head(&mut self, expr: &Expr) -> TokenStream {
        fn shows_braces(expr: &Expr) -> bool {
            expr.parts().is_some_and(|(operator, operands)| {
                let is_exposed =
                    |(index, operand)| !operator.encloses(index) && shows_braces(operand);
                matches!(operator, Operator::Struct(_))
                    || operands.iter().enumerate().any(is_exposed)
            })
        }
        let code = self.expr(expr);
        if shows_braces(expr) {
            code!((#code))
        } else {
            code
        }
    }

    /// `body` writes an arm's body, and tells whether that is a block.
    pub fn match_<B>(
        &mut self,
        node: &Match<B>,
        body: &mut dyn FnMut(&mut Self, usize) -> (TokenStream, bool),
    ) -> TokenStream {
        let (token, scrutinee, attrs) = (
            keyword("match", node.token),
            self.head(&node.scrutinee),
            &node.inner_attrs,
        );
        let mut arms = Vec::new();
        for (index, arm) in node.arms.iter().enumerate() {
            let guard = arm.guard.as_ref().map(|(token, links)| {
                let (if_, condition) = (keyword("if", *token), self.condition(links, *token));
                code!(#if_ #condition)
            });
            let (attrs, pattern, (body, is_block)) =
                (&arm.attrs, &arm.pattern.syntax, body(self, index));
            let comma = (!is_block).then(|| code!(,));
            arms.push(code!(#(#attrs)* #pattern #guard => #body #comma));
        }
        let arms = group(
            Delimiter::Brace,
            node.braces.join(),
            code!(#(#attrs)* #(#arms)*),
        );
        code!(#token #scrutinee #arms)
    }

    /// `loop`, or `while` and its condition.
    pub fn loop_head(&mut self, token: Span, condition: Option<&Link>) -> TokenStream {
        let word = keyword(condition.map_or("loop", |_| "while"), token);
        let condition = condition.map(|link| self.condition(std::slice::from_ref(link), token));
        code!(#word #condition)
    }

    pub(super) fn user_loop(&mut self, node: &Loop) -> TokenStream {
        let (mut before, after) = (
            self.stores(node.entry),
            node.kind.exit().and_then(|edge| self.stores(edge)),
        );
        let target = &self.printer.tables.targets[node.target];
        let iterable = match &node.kind {
            LoopKind::For { iterable, .. } => Some(match (self.head(iterable), before.take()) {
                (iterable, Some(stores)) => code!((match #iterable { value => { #stores value } })),
                (iterable, None) => iterable,
            }),
            _ => None,
        };
        let write = |this: &mut Self| {
            let (label, code) = this.inside(
                Construct::Loop(node.target),
                target.label.as_ref(),
                |this| {
                    let head = match &node.kind {
                        LoopKind::Endless => this.loop_head(node.token, None),
                        LoopKind::While(link) => this.loop_head(node.token, Some(link)),
                        LoopKind::For { pattern, .. } => {
                            let (for_, pattern, in_) = (
                                keyword("for", node.token),
                                &pattern.syntax,
                                keyword("in", node.token),
                            );
                            code!(#for_ #pattern #in_ #iterable)
                        }
                    };
                    let body = this.user_branch_block(&node.body, true);
                    code!(#head #body)
                },
            );
            code!(#label #code)
        };
        let code = match after {
            None => write(self),
            Some(after) if target.has_break => {
                let (label, code) = self.inside(Construct::Exit(node.target), None, write);
                code!(#label { #code #after })
            }
            Some(after) => {
                let code = write(self);
                code!({ #code #after })
            }
        };
        before.map_or_else(|| code.clone(), |before| code!({ #before #code }))
    }
}

fn is_empty(expr: &Expr) -> bool {
    matches!(expr, Expr::Block(block) if block.stmts.is_empty() && block.unsafety.is_none())
}

pub fn let_(
    head: &LetHead,
    value: Option<TokenStream>,
    otherwise: Option<TokenStream>,
) -> TokenStream {
    let (attrs, let_, pattern) = (
        &head.attrs,
        keyword("let", head.token),
        &head.pattern.syntax,
    );
    let (equals, else_) = (syn::Token![=](head.token), keyword("else", head.token));
    let (value, otherwise, semicolon) = (
        value.into_iter(),
        otherwise.into_iter(),
        syn::Token![;](head.semicolon),
    );
    code!(#(#attrs)* #let_ #pattern #(#equals #value)* #(#else_ #otherwise)* #semicolon)
}
