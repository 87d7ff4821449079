//! Reads `co::block! { .. }` as a coroutine of its own, whose parameters are the locals that it names.

use proc_macro2::{Delimiter, Group, TokenStream};

use syn::{Error, Macro, ReturnType, Type};

use super::{Resolved, Resolver};
use crate::ids::LocalId;
use crate::parse::{self, Parameter, find_yield};
use crate::prelude::*;
use crate::syntax::{self, Saved, tokens};
use crate::tree::{Expr, LoopKind, Operator, Role, Stmt, Tables};

impl Resolver<'_> {
    /// Other crates have a `block!` too, but none in which a yield could stand.
    pub(super) fn is_block(&self, call: &Macro) -> bool {
        let path = call.path.segments.iter().map(|it| it.ident.to_string());
        let path: Vec<_> = path.collect();
        let runtime = self.header.options.runtime.as_ref();
        let is_ours = |root: &String| {
            root == "co"
                || root == "coroutine_core"
                || runtime.is_some_and(|it| syntax::ends_in(it, root))
        };
        match &path[..] {
            [.., root, name] if name == "block" && is_ours(root) => true,
            [.., name] => name == "block" && find_yield(call.tokens.clone()).is_some(),
            [] => false,
        }
    }

    pub(super) fn inline_block(&mut self, call: &Macro) -> syn::Result<Expr> {
        let at = call
            .path
            .segments
            .last()
            .map_or_else(|| call.bang_token.span, |it| it.ident.span());
        let code = self.rename_imports(call.tokens.clone());
        self.check_block(&code)?;

        let mut body = Group::new(Delimiter::Brace, code.clone());
        body.set_span(call.delimiter.span().join());
        let id = self.notes.blocks.next_id();
        let mut header = self.header.of_block(id, body.clone(), at);

        // Only with its names bound can a mention of a local be told from another use of its name.
        let mut named = self.mentioned_in(&self.rename(code));
        named.retain(|&local| self.tables.locals[local].role != Role::Context);
        header.signature.parameters = named.iter().map(|&it| self.capture(it)).collect();
        let block = parse::parse(&header, &body)?.block;
        let trial = super::resolve(block, &header, self.tables.names.clone())?;
        let mut used = Vec::new();
        for (&outer, &inner) in named.iter().zip(&trial.inputs.parameters) {
            if trial.body.mentions(inner) {
                used.push(outer);
                if !names_all_of(&trial.body, inner) {
                    self.notes.partly_named.push((id, outer));
                }
            }
        }
        header.signature.parameters = used.iter().map(|&it| self.capture(it)).collect();
        if !has_output(&trial) {
            header.function.signature.output = ReturnType::Default;
        }

        let operands = used
            .iter()
            .map(|&local| self.tables.mention(local))
            .collect();
        self.notes.blocks.push(header);
        if call.path.get_ident().is_some() {
            self.notes.consumed.push(syn::Ident::new("block", at));
        }
        Ok(Expr::new(Operator::Block(id, at), operands))
    }

    fn check_block(&self, code: &TokenStream) -> syn::Result<()> {
        let is_condition = |name: &syn::Ident, around: tokens::Around<'_>| {
            name == "cfg" && around.is_attribute_call()
        };
        if let Some(name) = tokens::find_ident(code.clone(), &is_condition) {
            let message = "a `block!` cannot have a `#[cfg]`; make it a coroutine of its own";
            return Err(Error::new(name.span(), message));
        }
        let names_locals = |name: &syn::Ident, around: tokens::Around<'_>| {
            let own = around
                .is_macro_call()
                .then(|| self.scopes.own_macro(&name.clone().into()));
            own.flatten().is_some_and(|own| !own.mentions.is_empty())
        };
        match tokens::find_ident(code.clone(), &names_locals) {
            Some(name) => Err(Error::new(
                name.span(),
                "this macro names locals outside the `block!`; define it inside, or pass them to it",
            )),
            None => Ok(()),
        }
    }

    fn capture(&self, local: LocalId) -> Parameter {
        let local = &self.tables.locals[local];
        let ty = match (local.is_unique_reference, local.is_shared_reference) {
            (true, _) => code!(&mut _),
            (_, true) => code!(&_),
            _ => code!(_),
        };
        Parameter {
            attrs: Vec::new(),
            saved: Saved {
                aliases: local.saved.aliases.clone(),
                ..Saved::default()
            },
            ident: local.ident.clone(),
            mutable: local.mutable,
            pattern: None,
            ty: syn::parse2(ty.clone()).unwrap_or(Type::Verbatim(ty)),
            is_receiver: local.role == Role::Receiver,
            is_lent: false,
        }
    }
}

/// Whether a `move` closure with this body would surely take the local, and not only parts of it.
fn names_all_of(expr: &Expr, local: LocalId) -> bool {
    let is_it = |it: &Expr| it.as_local().is_some_and(|usage| usage.local == local);

    let mut parts: Vec<*const Expr> = Vec::new();
    match (expr, expr.parts()) {
        _ if is_it(expr) || expr.unparsed_mentions().contains(&local) => return true,
        (_, Some((Operator::Field(..), [base]))) => parts.push(base),
        (_, Some((Operator::Assign(_), [left, right]))) if left.assignees().is_empty() => {
            parts.push(right)
        }
        (Expr::Block(block), _) => {
            for stmt in &block.stmts {
                if let Stmt::Let(node) = stmt
                    && !node.head.pattern.is_refutable
                    && !syntax::is_whole(&node.head.pattern.syntax)
                {
                    parts.extend(node.value.as_ref().map(std::ptr::from_ref));
                }
            }
        }
        _ => {}
    }
    let mut is_found = false;
    expr.each_child(&mut |child| {
        let is_part = is_it(child) && parts.contains(&std::ptr::from_ref(child));
        is_found = is_found || (!is_part && names_all_of(child, local));
    });
    is_found
}

/// Whether anything in the body gives its output a type.
fn has_output(Resolved { body, tables, .. }: &Resolved) -> bool {
    fn returns(expr: &Expr) -> bool {
        let mut is_found = matches!(
            expr.parts(),
            Some((Operator::Return(_) | Operator::Try(_), [_]))
        );
        if !matches!(expr, Expr::Closure(_)) {
            expr.each_child(&mut |child| is_found = is_found || returns(child));
        }
        is_found
    }
    returns(body) || has_value(body, tables)
}

fn has_value(expr: &Expr, tables: &Tables) -> bool {
    match expr.bare() {
        _ if expr.diverges(tables) => false,
        Expr::Block(block) => block.tail().is_some_and(|tail| has_value(tail, tables)),
        Expr::If(node) => {
            has_value(&node.then.body, tables) || has_value(&node.otherwise.body, tables)
        }
        Expr::Loop(node) => {
            matches!(node.kind, LoopKind::Endless) && tables.targets[node.target].has_value
        }
        other => match other.operator() {
            Some(&Operator::Suspend(point, _)) => tables.points[point].has_value(),
            _ => true,
        },
    }
}
