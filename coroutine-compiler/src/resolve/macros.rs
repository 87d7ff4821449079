//! Reads macro calls.
//!
//! A yield becomes a suspension point, and the arguments of a standard macro become operands. Any other macro is
//! opaque: it may use each local that its tokens name, and may return or leave a loop.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Error, Ident, ItemMacro, Macro};

use super::scope::OwnMacro;
use super::{Resolver, known};
use crate::ids::CutId;
use crate::parse::{YIELDS, Yield, misplaced, protect_fragments};
use crate::prelude::*;
use crate::syntax::{self, tokens};
use crate::tree::{Expr, KnownMacro, Leaf, OpaqueMacro, Operator, Point, Stmt};

impl Resolver<'_> {
    pub(super) fn macro_call(&mut self, mut call: Macro) -> Expr {
        let Some(name) = call.path.segments.last().map(|last| last.ident.clone()) else {
            return Expr::unit(Span::call_site());
        };
        let is_own = self.scopes.own_macro(&call.path).is_some();
        if !is_own && YIELDS.contains(&&*name.to_string()) {
            let suspension = self.suspension(&name, call.tokens);
            return suspension.unwrap_or_else(|error| self.refuse(error));
        }
        if !is_own && self.is_block(&call) {
            let block = self.inline_block(&call);
            return block.unwrap_or_else(|error| self.refuse(error));
        }
        // No standard macro of this kind reads a local, so one that names any may be the user's own.
        let is_pure = !is_own && known::is_pure(&call);
        if is_pure
            && (name == "stringify" || name == "cfg" || self.mentioned_in(&call.tokens).is_empty())
        {
            return Expr::leaf(Leaf::Macro(call));
        }
        call.tokens = protect_fragments(call.tokens);
        if let Some((known, arguments)) = known::parse(&call).filter(|_| !is_own) {
            return self.known_macro(&name, known, arguments);
        }
        let reason = format!("`{name}!`, whose expansion is unknown; bind it with a `let` first");
        call.tokens = self.unparsed(call.tokens, &reason);
        self.note_hidden_jumps();
        let is_await =
            |name: &Ident, around: tokens::Around<'_>| name == "await" && around.is_member();
        if let Some(name) = tokens::find_ident(call.tokens.clone(), &is_await)
            && self.barrier.is_none()
            && !tokens::contains(call.tokens.clone(), "async")
        {
            self.errors.at(name.span(), super::expr::NOT_ASYNC);
        }

        let mentions = self.mentioned_in(&call.to_token_stream());
        Expr::Macro(Box::new(OpaqueMacro { call, mentions }))
    }

    /// For tokens that may return, or leave any of the loops round them.
    fn note_hidden_jumps(&mut self) {
        (self.notes.hides_returns, self.notes.hides_outputs) = (true, true);
        for &target in &self.enclosing {
            self.tables.targets[target].has_opaque_macro = true;
        }
    }

    fn known_macro(
        &mut self,
        name: &Ident,
        mut known: KnownMacro,
        mut arguments: Vec<syn::Expr>,
    ) -> Expr {
        let reason = format!(
            "this part of `{name}!`, which is not always evaluated; bind it with a `let` first"
        );
        let mut unparsed = TokenStream::new();
        if let Some(syn::Expr::Lit(format)) =
            known.format_string().and_then(|at| arguments.get_mut(at))
        {
            unparsed = self.rename(format.to_token_stream());
            if let Ok(renamed) = syn::parse2(unparsed.clone()) {
                *format = renamed;
            }
        }
        let operands = arguments
            .into_iter()
            .map(|argument| self.expr(argument))
            .collect();
        let rest = self.unparsed(known.rest, &reason);
        self.notes.hides_returns |= name == "bail" || rest.to_string().contains('?');
        let is_own = |name: &Ident| self.scopes.own_macro(&name.clone().into()).is_some();
        known.hides_effects = known::hides_effects(&rest, &is_own);
        if known.hides_effects {
            self.note_hidden_jumps();
        }
        known.mentions = self.mentioned_in(&code!(#unparsed #rest));
        known.rest = rest;
        let named = known.arguments.iter().flat_map(|argument| &argument.name);
        let named: Vec<_> = named.map(syntax::spelling).collect();
        let locals = &self.tables.locals;
        known
            .mentions
            .retain(|&local| !named.iter().any(|name| **name == *locals[local].spelling));
        if name == "dbg" {
            known.shown = self.mentioned_in(&known.original.tokens);
        }
        Expr::new(Operator::Macro(Box::new(known)), operands)
    }

    pub(super) fn macro_rules(&mut self, mut definition: ItemMacro) -> ItemMacro {
        let Some(name) = definition.ident.clone() else {
            return definition;
        };
        let rules = &mut definition.mac.tokens;
        // A macro that defines methods has a `self` of its own.
        if !tokens::contains(rules.clone(), "fn") {
            *rules = self.rename(rules.clone());
        }
        let (mentions, may_declare) = (self.mentioned_in(rules), may_declare(rules.clone()));
        self.scopes.define(OwnMacro {
            name,
            mentions,
            may_declare,
        });
        definition
    }

    fn unparsed(&mut self, tokens: TokenStream, reason: &str) -> TokenStream {
        self.refuse_yields(&tokens, reason);
        self.rename(tokens)
    }

    /// Gives `self` and the imports the names that they have in the expansion.
    pub(super) fn rename(&self, tokens: TokenStream) -> TokenStream {
        let tokens = self.rename_imports(tokens);
        match self.receiver() {
            Some(name) => tokens::rename(tokens, "self", name),
            None => tokens,
        }
    }

    fn suspension(&mut self, name: &Ident, arguments: TokenStream) -> syn::Result<Expr> {
        if let Some(reason) = self.barrier {
            return Err(misplaced(name, reason));
        }
        if !self.notes.consumed.contains(name) {
            self.notes.consumed.push(name.clone());
        }
        let (span, is_child) = (name.span(), name == "yield_from");
        let is_wait = !is_child && name != "yield_";
        let Yield {
            value,
            state,
            child_type,
        } = Yield::parse(arguments, is_child)?;
        self.check_state_name(state.as_ref())?;
        let mut links = Vec::new();
        let value = match value {
            None if is_child => {
                return Err(Error::new(
                    span,
                    "`yield_from!` needs an instruction to run",
                ));
            }
            None if is_wait => {
                return Err(Error::new(span, format!("`{name}!` needs a condition")));
            }
            None => Expr::unit(span),
            Some(condition) if is_wait => {
                links = self.scoped(|this| this.links(condition));
                Expr::unit(span)
            }
            Some(value) if is_child => self.saved_value(value),
            Some(value) => self.expr(value),
        };
        let point = self.tables.points.push(Point {
            span,
            cut: CutId(0),
            aliases: Vec::new(),
            restarts: None,
            shadowing: match self.is_saved() {
                true => self.scopes.shadowing().collect(),
                false => Vec::new(),
            },
            name: state,
            is_child,
            combined_origins: None,
            call: None,
            child_type,
            answer: self.header.options.answers.clone().filter(|_| !is_child),
        });
        let suspension = Expr::new(Operator::Suspend(point, span), vec![value]);
        if !is_wait {
            return Ok(suspension);
        }
        // `loop { if condition { break; } else { yield_!(); } }`, or the other way round.
        let tests: Vec<_> = links.iter().map(|link| &link.value).collect();
        let target = self.generated_loop(&tests, false);
        let tables = &mut self.tables;
        let stop = Stmt::of(tables.break_(target, None));
        let (mut then, mut otherwise) = (
            tables.block(vec![stop]),
            tables.block(vec![Stmt::of(suspension)]),
        );
        if name == "wait_while" {
            std::mem::swap(&mut then, &mut otherwise);
        }
        let iteration = tables.if_(syntax::generated(span), links, then, Some(otherwise));
        Ok(tables.endless(span, target, iteration))
    }

    fn check_state_name(&self, name: Option<&Ident>) -> syn::Result<()> {
        let Some(name) = name else { return Ok(()) };
        let mut earlier = self.tables.points.values().iter();
        let message = if ["Start", "Done", "Panicked"].contains(&&*name.to_string()) {
            format!("every coroutine has a state named `{name}` already; choose another name")
        } else if earlier.any(|point| point.name.as_ref() == Some(name)) {
            format!("another state is named `{name}` already; choose another name")
        } else {
            return Ok(());
        };
        Err(Error::new(name.span(), message))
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
