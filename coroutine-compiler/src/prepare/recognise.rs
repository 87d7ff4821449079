//! Turns every macro call of the body into a site, and refuses what cannot suspend.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Block, Error, Expr, Ident, Item, Macro, Stmt};

use super::yields::{YIELDS, find_yield, misplaced, refuse_yields_in_item};
use super::{Body, fragments, known};
use crate::site::Site;
use crate::syntax::{self, Errors, Names, Visitor};
use crate::tokens;

pub fn run(body: &mut Body, receiver: Option<&Ident>, names: &Names) -> syn::Result<()> {
    let mut expr = syntax::take(&mut body.expr);
    let mut recogniser = Recogniser {
        body,
        receiver,
        names,
        barrier: None,
        macros: Vec::new(),
        errors: Errors::default(),
    };
    recogniser.visit_expr(&mut expr);
    recogniser.body.expr = expr;
    recogniser.errors.finish()
}

pub(super) struct Recogniser<'a> {
    pub(super) body: &'a mut Body,
    receiver: Option<&'a Ident>,
    pub(super) names: &'a Names,
    /// Why nothing can suspend here, if so.
    pub(super) barrier: Option<&'static str>,
    /// The `macro_rules!` in scope, and whether each may declare a local.
    macros: Vec<(Ident, bool)>,
    errors: Errors,
}

impl Recogniser<'_> {
    fn behind(&mut self, barrier: &'static str, visit: impl FnOnce(&mut Self)) {
        let outer = self.barrier.replace(barrier);
        visit(self);
        self.barrier = outer;
    }

    fn defined_here(&self, call: &Macro) -> Option<&(Ident, bool)> {
        self.macros
            .iter()
            .rfind(|(name, _)| call.path.is_ident(name))
    }

    fn recognise(&mut self, mut call: Macro) -> Expr {
        let Some(name) = call.path.segments.last().map(|last| last.ident.clone()) else {
            return syntax::unit(call.span());
        };
        let is_own = self.defined_here(&call).is_some();
        if YIELDS.iter().any(|known| name == known) && !is_own {
            return self.suspension(&name, call.tokens).unwrap_or_else(|error| {
                self.errors.push(error);
                syntax::unit(name.span())
            });
        }
        if known::is_pure(&call) && !is_own {
            return Expr::Macro(syn::ExprMacro {
                attrs: Vec::new(),
                mac: call,
            });
        }
        call.tokens = fragments::protect_fragments(call.tokens);
        if let Some((mut known, mut arguments)) = known::parse(&call).filter(|_| !is_own) {
            for argument in &mut arguments {
                self.visit_expr(argument);
            }
            if let Some(Expr::Lit(format)) = known
                .format_string()
                .and_then(|index| arguments.get_mut(index))
                && let Ok(renamed) = syn::parse2(self.rename_self(format.to_token_stream()))
            {
                *format = renamed;
            }
            let reason = format!(
                "this part of `{name}!`, which is not always evaluated; \
                bind it with a `let` first"
            );
            known.rest = self.unparsed(known.rest, &reason);
            self.body.hides_returns |= name == "bail" || known.rest.to_string().contains('?');
            return self.body.sites.wrap(
                Site::Macro(Box::new(known)),
                syntax::tuple(arguments, name.span()),
            );
        }
        call.tokens = self.unparsed(
            call.tokens,
            &format!("`{name}!`, whose expansion is unknown; bind it with a `let` first"),
        );
        self.body.hides_returns = true;
        self.body.sites.wrap(
            Site::Opaque(Vec::new()),
            Expr::Macro(syn::ExprMacro {
                attrs: Vec::new(),
                mac: call,
            }),
        )
    }

    fn unparsed(&mut self, tokens: TokenStream, reason: &str) -> TokenStream {
        if let Some(name) = find_yield(tokens.clone()) {
            self.errors.push(misplaced(&name, reason));
        }
        self.rename_self(tokens)
    }

    fn rename_self(&self, tokens: TokenStream) -> TokenStream {
        match self.receiver {
            Some(name) => tokens::rename_self(tokens, name),
            None => tokens,
        }
    }

    /// Code that suspends is spread over several pieces, so its `allow`s go on the whole body.
    fn lift_attributes(&mut self, attrs: &mut Vec<Attribute>) {
        for attr in attrs.drain(..) {
            if let Ok(list) = attr.meta.require_list()
                && (list.path.is_ident("allow") || list.path.is_ident("expect"))
            {
                self.body.allowed.push(list.tokens.clone());
            }
        }
    }

    /// A statement macro can declare a local that this macro cannot see, and so could not save. In
    /// the position of an expression, rustc refuses such an expansion.
    fn forbid_hidden_locals(&mut self, stmt: &mut Stmt) {
        let Stmt::Expr(expr, semicolon) = stmt else {
            return;
        };
        let Some((id, Expr::Macro(call))) = crate::site::open(expr) else {
            return;
        };
        let may_declare = self
            .defined_here(&call.mac)
            .is_none_or(|(_, declares)| *declares);
        if matches!(self.body.sites[id], Site::Opaque(_)) && may_declare {
            *expr = syntax::paren(syntax::take(expr));
            semicolon.get_or_insert_default();
        }
    }
}

/// Whether a rule of the definition may expand to a `let` outside all braces.
fn may_declare(definition: TokenStream) -> bool {
    fn at_top(tokens: TokenStream) -> bool {
        let tokens: Vec<_> = tokens.into_iter().collect();
        tokens.iter().enumerate().any(|(index, token)| {
            let previous = index.checked_sub(1).map(|index| &tokens[index]);
            match token {
                TokenTree::Ident(ident) => {
                    ident == "let" && !matches!(previous, Some(TokenTree::Ident(_)))
                }
                TokenTree::Group(group) => {
                    previous.is_some_and(|token| tokens::is_punct(token, '$'))
                        && at_top(group.stream())
                }
                _ => false,
            }
        })
    }
    tokens::contains(definition.clone(), "stmt")
        || definition
            .into_iter()
            .any(|token| matches!(token, TokenTree::Group(rule) if at_top(rule.stream())))
}

impl Visitor for Recogniser<'_> {
    fn visit_block(&mut self, block: &mut Block) {
        let outer_macros = self.macros.len();
        let mut last_suspending = 0;
        for (index, stmt) in block.stmts.iter_mut().enumerate() {
            let points = self.body.points.len();
            if let Stmt::Macro(call) = stmt {
                let expr = syn::ExprMacro {
                    attrs: call.attrs.clone(),
                    mac: call.mac.clone(),
                };
                *stmt = Stmt::Expr(Expr::Macro(expr), call.semi_token);
            }
            self.visit_stmt(stmt);
            if self.body.points.len() > points {
                last_suspending = index;
            }
        }
        block.stmts[..last_suspending]
            .iter_mut()
            .for_each(|stmt| self.forbid_hidden_locals(stmt));
        self.macros.truncate(outer_macros);
    }

    fn visit_item(&mut self, item: &mut Item) {
        if let Err(error) = refuse_yields_in_item(item.to_token_stream()) {
            self.errors.push(error);
        }
        if let Item::Macro(syn::ItemMacro {
            ident: Some(name),
            mac,
            ..
        }) = item
        {
            self.macros
                .push((name.clone(), may_declare(mac.tokens.clone())));
            // A macro that defines methods has a `self` of its own.
            if !tokens::contains(mac.tokens.clone(), "fn") {
                mac.tokens = self.rename_self(mac.tokens.clone());
            }
        }
    }

    fn visit_expr(&mut self, expr: &mut Expr) {
        const CONSTANT: &str = "a constant; compute the value outside it";
        let points = self.body.points.len();
        match expr {
            // The printer puts parentheses where the fragment's invisible ones were needed.
            Expr::Group(group) => {
                *expr = syntax::take(&mut group.expr);
                return self.visit_expr(expr);
            }
            Expr::Macro(call) => {
                self.lift_attributes(&mut call.attrs);
                *expr = self.recognise(call.mac.clone());
                return;
            }
            Expr::Path(node) if node.path.is_ident("self") => {
                if let (Some(name), Some(segment)) = (self.receiver, node.path.segments.first_mut())
                {
                    segment.ident = Ident::new(&name.to_string(), segment.ident.span());
                }
            }
            Expr::Closure(node) => self.behind("a closure; use a `for` loop here", |this| {
                this.visit_expr_closure(node)
            }),
            Expr::Async(node) => self
                .behind("an `async` block; move it out of the block", |this| {
                    this.visit_block(&mut node.block)
                }),
            Expr::Const(node) => self.behind(CONSTANT, |this| this.visit_block(&mut node.block)),
            Expr::Repeat(node) => {
                self.visit_expr(&mut node.expr);
                self.behind(CONSTANT, |this| this.visit_expr(&mut node.len));
            }
            Expr::Yield(node) => self.errors.at(
                node.yield_token.span,
                "`yield` is not stable Rust; write `yield_!(..)`",
            ),
            Expr::Await(node) if self.barrier.is_none() => {
                self.errors.at(
                    node.await_token.span,
                    "a coroutine is not `async`; \
                     write `yield_from!(co::background::from_future(..))`",
                );
            }
            // A lone `;`.
            Expr::Verbatim(tokens) if tokens.is_empty() => {}
            Expr::TryBlock(_) | Expr::Verbatim(_) => self.errors.push(Error::new_spanned(
                &*expr,
                "this syntax is not supported in a coroutine",
            )),
            _ => {
                self.body.hides_returns |= matches!(expr, Expr::Try(_));
                syntax::walk_expr(self, expr);
            }
        }
        if let Some(attrs) = syntax::attributes(expr).filter(|_| self.body.points.len() > points) {
            self.lift_attributes(attrs);
        }
    }

    fn visit_pat_guard(&mut self, guard: &mut syn::PatGuard) {
        self.behind("a match guard; test this inside the arm", |this| {
            syntax::walk_pat_guard(this, guard)
        });
    }

    /// The only expressions in other patterns are literals and paths, which stay as they are.
    fn visit_pat(&mut self, pat: &mut syn::Pat) {
        if !matches!(pat, syn::Pat::Range(_) | syn::Pat::Const(_)) {
            syntax::walk_pat(self, pat);
        }
    }

    fn visit_pat_ident(&mut self, name: &mut syn::PatIdent) {
        if name.ident == "self" {
            let message = "`self` cannot be bound by a pattern; choose another name";
            self.errors.at(name.ident.span(), message);
        }
        syntax::walk_pat_ident(self, name);
    }

    fn visit_type(&mut self, ty: &mut syn::Type) {
        if let Some(name) = find_yield(ty.to_token_stream()) {
            self.errors
                .push(misplaced(&name, "a type; compute the value outside it"));
        }
    }

    fn visit_generic_argument(&mut self, argument: &mut syn::GenericArgument) {
        self.visit_type(&mut syn::Type::Verbatim(argument.to_token_stream()));
    }
}
