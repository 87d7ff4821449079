//! Reduces control flow that suspends to blocks, `if`, `match` and `loop`.

use std::collections::HashSet;

use proc_macro2::Span;
use syn::{BinOp, Expr, Lifetime, Pat, Stmt, Token};

use super::{SAVABLE, Spiller};
use crate::syntax;

impl Spiller<'_> {
    pub(super) fn desugar(&mut self, expr: &mut Expr) {
        while let Expr::Paren(node) = expr {
            *expr = syntax::take(&mut node.expr);
        }
        *expr = match syntax::take(expr) {
            Expr::While(node) => syntax::while_to_loop(node),
            Expr::ForLoop(mut node) => {
                let suspends = node
                    .body
                    .stmts
                    .iter_mut()
                    .any(|stmt| self.sites.statement_suspends(stmt));
                if suspends {
                    self.for_to_loop(node)
                } else {
                    Expr::ForLoop(node)
                }
            }
            Expr::Binary(mut node) => {
                let suspends = syntax::is_lazy(node.op) && self.sites.suspends(&mut node.right);
                if suspends {
                    lazy_to_if(node)
                } else {
                    Expr::Binary(node)
                }
            }
            Expr::If(node) => self.nest_chain(node),
            Expr::Unsafe(mut node) => {
                node.block = syntax::braces(vec![Stmt::Expr(syntax::block(node.block), None)]);
                Expr::Unsafe(node)
            }
            other => other,
        };
    }

    /// Normalises the parts of an expression that run conditionally, or in a scope of their own.
    pub(super) fn branches(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Block(node) => self.block(&mut node.block),
            Expr::Unsafe(node) => self.block(&mut node.block),
            Expr::Loop(node) => self.block(&mut node.body),
            Expr::If(node) => {
                if node
                    .then_branch
                    .stmts
                    .iter_mut()
                    .any(|stmt| self.sites.statement_suspends(stmt))
                {
                    for link in syntax::conjuncts(&mut node.cond) {
                        if let Expr::Let(test) = link {
                            self.name_matched_temporary(&mut test.pat, &test.expr);
                        }
                    }
                    self.block(&mut node.then_branch);
                }
                node.else_branch
                    .iter_mut()
                    .for_each(|(_, otherwise)| self.branch(otherwise));
            }
            Expr::Match(node) => {
                // A `for` loop has seen to its own item.
                let is_written = !matches!(&*node.expr, Expr::Call(call) if matches!(*call.func, Expr::Verbatim(_)));
                for arm in &mut node.arms {
                    if self.sites.suspends(&mut arm.body) {
                        if is_written {
                            self.name_matched_temporary(&mut arm.pat, &node.expr);
                        }
                        self.flow(&mut arm.body);
                    }
                }
            }
            _ => {}
        }
    }

    pub(super) fn branch(&mut self, expr: &mut Expr) {
        if self.sites.suspends(expr) {
            self.flow(expr);
        }
    }

    /// ```text
    /// { let mut iter = into_iter(head); loop { match next(&mut iter) { None => break, Some(pat) => body } } }
    /// ```
    fn for_to_loop(&mut self, node: syn::ExprForLoop) -> Expr {
        let at = self.span_of(&node.expr);
        let iter = self.named_after(&node.pat, "iter", at);
        let counts = matches!(syntax::unparen(&node.expr), Expr::Range(_));
        let mut head = *node.expr;
        if let Expr::Paren(inner) = head {
            head = *inner.expr;
        }
        // serde has no faithful form for some iterators, so the runtime swaps them for its own.
        if self.uses_serde
            && !matches!(
                head,
                Expr::Range(syn::ExprRange {
                    limits: syn::RangeLimits::HalfOpen(_),
                    ..
                })
            )
        {
            head = Expr::MethodCall(syn::ExprMethodCall {
                attrs: Vec::new(),
                receiver: Box::new(syntax::call(code!(at => __co::Head), vec![head], at)),
                dot_token: Token![.](syntax::generated(at)),
                method: syn::Ident::new(SAVABLE, syntax::generated(at)),
                turbofish: None,
                paren_token: syn::token::Paren(syntax::generated(at)),
                args: syn::punctuated::Punctuated::new(),
            });
        }
        let start = syntax::call(code!(at => __co::IntoIterator::into_iter), vec![head], at);
        let next = syntax::call(
            code!(at => __co::Iterator::next),
            vec![syntax::borrow(syntax::path(&iter), true, at)],
            at,
        );

        let mut item = *node.pat;
        if !counts {
            self.name_matched_temporary(&mut item, &next);
        }
        // The pattern cannot fail, so a capitalised name in it is a binding all the same.
        if let Pat::Ident(name) = &mut item
            && !syntax::binds(name, true)
        {
            name.subpat = Some((Token![@](Span::mixed_site()), Box::new(syntax::wildcard())));
        }
        let arms = vec![
            arm(
                Pat::Path(syn::parse_quote_spanned!(syntax::generated(at)=> __co::None)),
                syntax::break_(None, None),
            ),
            arm(some(item, at), syntax::block(node.body)),
        ];
        let (match_token, brace_token) = (
            Token![match](syntax::generated(at)),
            syn::token::Brace(syntax::generated(at)),
        );
        let turn = Expr::Match(syn::ExprMatch {
            attrs: Vec::new(),
            match_token,
            expr: Box::new(next),
            brace_token,
            arms,
        });
        let declaration = syntax::let_(syntax::binding(&iter, true), start);
        syntax::sequence(
            vec![declaration],
            syntax::loop_(node.label, turn, node.for_token.span),
        )
    }

    /// Cuts a let chain before a link that suspends, or that hides or may need the drop flag of an
    /// earlier link's binding. Flags are declared in the block after the chain.
    ///
    /// ```text
    /// 'chain: { if first { if rest { break 'chain then } } otherwise }
    /// ```
    fn nest_chain(&mut self, mut node: syn::ExprIf) -> Expr {
        let span = node.if_token.span;
        let mut bound = HashSet::new();
        let mut links = syntax::conjuncts(&mut node.cond);
        let cut = links.iter_mut().enumerate().position(|(index, link)| {
            let needs_flag = may_need_flag(link, &bound);
            let names = if let Expr::Let(test) = link {
                syntax::bindings(&test.pat, true)
            } else {
                Vec::new()
            };
            let hides = names
                .iter()
                .any(|name| !bound.insert(name.ident.to_string()));
            index > 0 && (hides || needs_flag || self.sites.suspends(link))
        });
        let Some(cut) = cut else {
            return Expr::If(node);
        };
        let mut links = links.into_iter().map(syntax::take);
        let (first, rest) = (
            syntax::chain(links.by_ref().take(cut), span),
            syntax::chain(links, span),
        );
        let nested = |then| {
            syntax::if_(
                span,
                first,
                syntax::braces(vec![Stmt::Expr(syntax::if_(span, rest, then, None), None)]),
                None,
            )
        };
        let Some((_, otherwise)) = node.else_branch else {
            return nested(node.then_branch);
        };

        self.temporaries += 1;
        let label = Lifetime {
            apostrophe: Span::mixed_site(),
            ident: self.names.free(&format!("chain{}", self.temporaries)),
        };
        let then = syntax::braces(vec![syntax::statement(syntax::break_(
            Some(&label),
            Some(syntax::block(node.then_branch)),
        ))]);
        syntax::labelled(
            &label,
            syntax::braces(vec![
                syntax::statement(nested(then)),
                Stmt::Expr(*otherwise, None),
            ]),
        )
    }

    /// In `if let Some(_) = lock.try_lock()` the temporary lives through the branch. If the pattern
    /// takes nothing out of it, it can be saved whole, as `matched @ Some(_)`.
    fn name_matched_temporary(&mut self, pat: &mut Pat, scrutinee: &Expr) {
        fn ignores(pat: &Pat) -> bool {
            matches!(pat, Pat::Wild(_) | Pat::Rest(_))
                || matches!(pat, Pat::Struct(fields) if fields.rest.is_some())
                || matches!(pat, Pat::Or(cases) if cases.cases.iter().any(ignores))
                || syntax::subpatterns(pat).into_iter().any(ignores)
        }
        if let Pat::Guard(guarded) = pat {
            return self.name_matched_temporary(&mut guarded.pat, scrutinee);
        }
        let makes_value = match syntax::unparen(scrutinee) {
            Expr::Block(_)
            | Expr::Call(_)
            | Expr::If(_)
            | Expr::Match(_)
            | Expr::MethodCall(_)
            | Expr::Try(_)
            | Expr::Tuple(_) => true,
            other => matches!(other, Expr::Array(_) | Expr::Struct(_)),
        };
        if makes_value && ignores(pat) && syntax::bindings(pat, true).is_empty() {
            let name = self.named_after(pat, "matched", self.span_of(scrutinee));
            let inner = Box::new(std::mem::replace(pat, syntax::binding(&name, false)));
            let inner = Pat::Paren(syn::PatParen {
                attrs: Vec::new(),
                paren_token: syn::token::Paren(Span::mixed_site()),
                pat: inner,
            });
            if let Pat::Ident(whole) = pat {
                whole.subpat = Some((Token![@](Span::mixed_site()), Box::new(inner)));
            }
        }
    }
}

/// Whether the link names one of these locals, and may move it on some paths only, assign to it, or
/// move it before it can be declared again after the flag of another.
fn may_need_flag(link: &mut Expr, locals: &HashSet<String>) -> bool {
    let (mut names_one, mut has_paths) = (false, false);
    syntax::each(link, &mut |expr| {
        names_one |= syntax::as_ident(expr).is_some_and(|name| locals.contains(&name.to_string()));
        has_paths |= match expr {
            Expr::Binary(node) => syntax::is_lazy(node.op),
            Expr::Assign(_) | Expr::Block(_) | Expr::If(_) | Expr::Match(_) => true,
            Expr::ForLoop(_) | Expr::Loop(_) | Expr::Unsafe(_) | Expr::While(_) => true,
            _ => false,
        };
    });
    names_one && (has_paths || locals.len() > 1)
}

/// `a && b` is `if a { b } else { false }`, and `a || b` is `if a { true } else { b }`.
fn lazy_to_if(node: syn::ExprBinary) -> Expr {
    let is_or = matches!(node.op, BinOp::Or(_));
    let span = Span::mixed_site();
    let decided = Expr::Lit(syn::ExprLit {
        attrs: Vec::new(),
        lit: syn::Lit::Bool(syn::LitBool::new(is_or, span)),
    });
    let (then, otherwise) = if is_or {
        (decided, *node.right)
    } else {
        (*node.right, decided)
    };
    syntax::if_(
        span,
        *node.left,
        syntax::braces(vec![Stmt::Expr(then, None)]),
        Some(syntax::sequence(Vec::new(), otherwise)),
    )
}

fn some(item: Pat, at: Span) -> Pat {
    Pat::TupleStruct(syn::PatTupleStruct {
        attrs: Vec::new(),
        qself: None,
        path: syn::parse_quote_spanned!(syntax::generated(at)=> __co::Some),
        paren_token: syn::token::Paren(syntax::generated(at)),
        elems: [item].into_iter().collect(),
    })
}

fn arm(pat: Pat, body: Expr) -> syn::Arm {
    let span = Span::mixed_site();
    syn::Arm {
        attrs: Vec::new(),
        pat,
        fat_arrow_token: Token![=>](span),
        body: Box::new(body),
        comma: Some(Token![,](span)),
    }
}
