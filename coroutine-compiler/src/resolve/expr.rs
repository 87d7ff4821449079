//! Reads the expressions that only evaluate their operands, and closures.
//!
//! A name becomes a local if one of that spelling and hygiene is in scope. Any other path is left to rustc.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{AttrStyle, BinOp, Error, Expr as Syntax, Ident, UnOp};

use super::Resolver;
use crate::parse::{find_yield, misplaced};
use crate::prelude::*;
use crate::syntax::{self, Saved};
use crate::tree::{Borrow, Call, Closure, Expr, Leaf, Method, Operator, Struct, Use};

pub const NOT_ASYNC: &str =
    "a coroutine is not `async`; write `yield_from!(co::background::from_future(..))`";
const CONSTANT: &str = "a constant; compute the value outside it";

impl Resolver<'_> {
    pub(super) fn expr(&mut self, mut expr: Syntax) -> Expr {
        let is_macro = matches!(expr, Syntax::Macro(_));
        // Those of a binary operation are its left operand's, and stay there.
        let mut attrs = match &mut expr {
            Syntax::Assign(syn::ExprAssign { attrs, .. })
            | Syntax::Binary(syn::ExprBinary { attrs, .. })
            | Syntax::Cast(syn::ExprCast { attrs, .. }) => std::mem::take(attrs),
            other => syntax::attributes(other)
                .map(std::mem::take)
                .unwrap_or_default(),
        };
        if attrs.is_empty() {
            return self.bare_expr(expr, attrs);
        }
        let saved = Saved::take(&mut attrs, &mut self.errors);
        let is_outer = |attr: &syn::Attribute| matches!(attr.style, AttrStyle::Outer);
        let (outer, inner): (Vec<_>, _) = attrs.iter().cloned().partition(is_outer);
        let resolved = self.bare_expr(expr, inner);
        let resolved = self.apply_saved(saved, resolved, is_macro);
        if is_macro || resolved.suspends() {
            self.lift_attributes(attrs);
            resolved
        } else if outer.is_empty() {
            resolved
        } else {
            Expr::new(Operator::Attributes(outer), vec![resolved])
        }
    }

    /// An expression beside an operator, where a `macro_rules!` fragment needs real parentheses.
    pub(super) fn operand(&mut self, expr: Syntax) -> Expr {
        match expr {
            Syntax::Group(_) => self.expr(expr).grouped(),
            _ => self.expr(expr),
        }
    }

    fn operation(
        &mut self,
        operator: Operator,
        operands: impl IntoIterator<Item = Syntax>,
    ) -> Expr {
        self.operation_of(operator, &mut operands.into_iter())
    }

    fn operation_of(
        &mut self,
        operator: Operator,
        operands: &mut dyn std::iter::Iterator<Item = Syntax>,
    ) -> Expr {
        let mut resolved = Vec::new();
        for operand in operands {
            resolved.push(match operator.encloses(resolved.len()) {
                true => self.expr(operand),
                false => self.operand(operand),
            });
        }
        Expr::new(operator, resolved)
    }

    fn bare_expr(&mut self, expr: Syntax, inner_attrs: Vec<syn::Attribute>) -> Expr {
        match expr {
            Syntax::Lit(node) => Expr::leaf(Leaf::Literal(node.lit)),
            Syntax::Path(node) => self.path(node),
            Syntax::Infer(node) => Expr::leaf(Leaf::Other(node.into_token_stream())),
            Syntax::Const(node) => Expr::leaf(Leaf::Other(self.constant(node.into_token_stream()))),
            Syntax::Macro(node) => self.macro_call(node.mac),
            Syntax::Group(node) => self.expr(*node.expr),
            Syntax::Paren(node) => self.operation(Operator::Paren(node.paren_token), [*node.expr]),
            Syntax::Field(node) => {
                self.operation(Operator::Field(node.dot_token, node.member), [*node.base])
            }
            Syntax::Index(node) => self.operation(
                Operator::Index(node.bracket_token),
                [*node.expr, *node.index],
            ),
            Syntax::Unary(node) => match node.op {
                UnOp::Deref(star) => self.operation(Operator::Deref(star), [*node.expr]),
                op => self.operation(Operator::Unary(op), [*node.expr]),
            },
            Syntax::Reference(syn::ExprReference {
                and_token,
                mutability,
                expr,
                ..
            }) => {
                let kind = mutability.map_or(Borrow::Shared, |_| Borrow::Unique);
                self.operation(
                    Operator::Borrow(kind, code!(#and_token #mutability)),
                    [*expr],
                )
            }
            Syntax::RawAddr(syn::ExprRawAddr {
                and_token,
                raw,
                mutability,
                expr,
                ..
            }) => self.operation(
                Operator::Borrow(Borrow::Raw, code!(#and_token #raw #mutability)),
                [*expr],
            ),
            Syntax::Binary(node) => {
                let operator = match node.op {
                    op @ (BinOp::And(_) | BinOp::Or(_)) => Operator::Lazy {
                        op,
                        skips: self.tables.edges.next(),
                        finishes: self.tables.edges.next(),
                    },
                    op => Operator::Binary(op),
                };
                self.operation(operator, [*node.left, *node.right])
            }
            Syntax::Assign(node) => {
                self.operation(Operator::Assign(node.eq_token), [*node.left, *node.right])
            }
            Syntax::Cast(node) => {
                self.refuse_yields_in_type(&node.ty);
                self.operation(Operator::Cast(node.as_token, node.ty), [*node.expr])
            }
            Syntax::Range(syn::ExprRange {
                start, limits, end, ..
            }) => {
                let has_start = start.is_some();
                let ends = start.into_iter().chain(end).map(|end| *end);
                self.operation(Operator::Range { limits, has_start }, ends)
            }
            Syntax::Try(node) => {
                self.notes.hides_returns = true;
                self.operation(Operator::Try(node.question_token), [*node.expr])
            }
            Syntax::Await(node) => {
                if self.barrier.is_none() {
                    self.errors.at(node.await_token.span, NOT_ASYNC);
                }
                self.operation(
                    Operator::Await(node.dot_token, node.await_token),
                    [*node.base],
                )
            }
            Syntax::Call(node) => {
                let (id, parens) = (self.tables.calls.next(), node.paren_token);
                let operands = [*node.func].into_iter().chain(node.args);
                self.operation(Operator::Call(Call { id, parens }), operands)
            }
            Syntax::MethodCall(node) => {
                node.turbofish
                    .iter()
                    .for_each(|types| self.refuse_yields_in_type(types));
                let method = Method {
                    id: self.tables.calls.next(),
                    // A temporary for it would cost a debug build stack at each level.
                    boxes_itself: node.method == "boxed" && self.own_call(&node.receiver).is_some(),
                    boxes_by_callee: false,
                    dot: node.dot_token,
                    name: node.method,
                    turbofish: node.turbofish,
                    parens: node.paren_token,
                };
                self.operation(
                    Operator::Method(Box::new(method)),
                    [*node.receiver].into_iter().chain(node.args),
                )
            }
            Syntax::Tuple(node) => self.operation(Operator::Tuple(node.paren_token), node.elems),
            Syntax::Array(node) => self.operation(Operator::Array(node.bracket_token), node.elems),
            Syntax::Repeat(syn::ExprRepeat {
                bracket_token,
                expr,
                semi_token,
                len,
                ..
            }) => {
                let length =
                    self.constant(crate::parse::protect_fragments(code!(#semi_token #len)));
                self.operation(Operator::Repeat(bracket_token, length), [*expr])
            }
            Syntax::Struct(node) => self.struct_literal(node),
            Syntax::Return(node) => self.operation(
                Operator::Return(node.return_token),
                node.expr.map(|value| *value),
            ),
            Syntax::Closure(node) => self.closure(node),
            Syntax::Async(syn::ExprAsync {
                async_token,
                capture,
                block,
                ..
            }) => {
                let first_local = self.tables.locals.next_id();
                let barrier = "an `async` block; move it out of the block";
                Expr::Closure(Box::new(Closure {
                    head: code!(#async_token #capture),
                    is_move: capture.is_some(),
                    is_async_block: true,
                    parameters: Vec::new(),
                    first_local,
                    remade: None,
                    body: self.in_closure(barrier, |this| this.block(block, inner_attrs)),
                }))
            }
            Syntax::Let(node) => self.refuse(Error::new(
                node.let_token.span,
                "`let` is not an expression; use it as a statement, or in the condition of an `if`",
            )),
            Syntax::Yield(node) => self.refuse(Error::new(
                node.yield_token.span,
                "`yield` is not stable Rust; write `yield_!(..)`",
            )),
            other => self.control(other, inner_attrs),
        }
    }

    /// Records the error, and gives a stand-in so that the search for others goes on.
    pub(super) fn refuse(&mut self, error: Error) -> Expr {
        let stand_in = Expr::unit(error.span());
        self.errors.push(error);
        stand_in
    }

    fn path(&mut self, mut node: syn::ExprPath) -> Expr {
        let name = node.path.get_ident().filter(|_| node.qself.is_none());
        let Some(mut ident) = name.cloned() else {
            if node
                .path
                .segments
                .iter()
                .any(|segment| !segment.arguments.is_none())
            {
                self.refuse_yields_in_type(&node);
            }
            return Expr::leaf(Leaf::Path(node));
        };
        let mut spelling = syntax::spelling(&ident);
        if let (Some(receiver), "self") = (self.receiver(), &*spelling) {
            spelling = receiver.to_string();
            ident = Ident::new(&spelling, ident.span());
        }
        match self.lookup(&spelling, ident.span()) {
            Some(local) => {
                let id = self.tables.uses.next();
                Expr::Local(Use { id, local, ident })
            }
            None => {
                if let Some(renamed) = self.renamed(&spelling, ident.span()) {
                    node.path = renamed.into();
                }
                Expr::leaf(Leaf::Path(node))
            }
        }
    }

    fn struct_literal(&mut self, node: syn::ExprStruct) -> Expr {
        let (mut fields, mut operands) = (Vec::new(), Vec::new());
        for mut field in node.fields {
            if matches!(&field.member, syn::Member::Named(name) if self.renamed(&syntax::spelling(name), name.span()).is_some())
            {
                field.colon_token.get_or_insert_default();
            }
            fields.push((field.attrs, field.member, field.colon_token));
            operands.push(field.expr);
        }
        operands.extend(node.rest.map(|base| *base));
        let literal = Struct {
            path: syn::ExprPath {
                attrs: Vec::new(),
                qself: node.qself,
                path: node.path,
            },
            braces: node.brace_token,
            fields,
            dots: node.dot2_token,
        };
        self.operation(Operator::Struct(Box::new(literal)), operands)
    }

    fn closure(&mut self, node: syn::ExprClosure) -> Expr {
        let syn::ExprClosure {
            lifetimes,
            constness,
            asyncness,
            capture,
            inputs_begin,
            inputs,
            inputs_end,
            output,
            body,
            ..
        } = node;
        let head = code!(#lifetimes #constness #asyncness #capture #inputs_begin #inputs #inputs_end #output);
        let first_local = self.tables.locals.next_id();
        self.in_closure("a closure; use a `for` loop here", |this| {
            Expr::Closure(Box::new(Closure {
                head,
                is_move: capture.is_some(),
                is_async_block: false,
                parameters: inputs
                    .into_iter()
                    .map(|pat| this.pattern(pat, false))
                    .collect(),
                first_local,
                remade: None,
                body: this.expr(*body),
            }))
        })
    }

    fn in_closure(&mut self, barrier: &'static str, visit: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let outer = (
            self.barrier.replace(barrier),
            std::mem::take(&mut self.enclosing),
        );
        let hidden = (self.notes.hides_returns, self.notes.hides_outputs);
        let expr = self.scoped(visit);
        (self.notes.hides_returns, self.notes.hides_outputs) = hidden;
        (self.barrier, self.enclosing) = outer;
        expr
    }

    fn constant(&mut self, tokens: TokenStream) -> TokenStream {
        self.refuse_yields(&tokens, CONSTANT);
        tokens
    }

    pub(super) fn refuse_yields(&mut self, tokens: &TokenStream, reason: &str) {
        if let Some(name) = find_yield(tokens.clone()) {
            self.errors.push(misplaced(&name, reason));
        }
    }

    pub(super) fn refuse_yields_in_type(&mut self, ty: &dyn ToTokens) {
        self.refuse_yields(
            &ty.to_token_stream(),
            "a type; compute the value outside it",
        );
    }

    pub(super) fn unsupported(&mut self, expr: &Syntax) -> Expr {
        self.refuse(Error::new(
            expr.span(),
            "this syntax is not supported in a coroutine",
        ))
    }
}
