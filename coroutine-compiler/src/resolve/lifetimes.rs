//! Finds values that have one lifetime for borrows from several parameters, such as `[a, b]`.
//!
//! To save one, the machine's type must name a lifetime within both, so the parameters have to share
//! theirs. But then a caller that keeps the machine has the same need. So this finds only what is
//! certain, and every other signature stays as it was written.

use quote::ToTokens;
use syn::{Expr as Syntax, Pat, Stmt, Type};

use super::Resolver;
use crate::ids::LocalId;
use crate::parse::Parameter;
use crate::prelude::*;
use crate::syntax;

/// A parameter that is a reference with an elided lifetime.
pub struct Borrowed {
    local: LocalId,
    position: usize,
    /// Whether its iterators have its lifetime in their items.
    is_sequence: bool,
}

impl Borrowed {
    pub fn new(parameter: &Parameter, position: usize, local: LocalId) -> Option<Self> {
        let Type::Reference(reference) = &parameter.ty else {
            return None;
        };
        let is_sequence = match &*reference.elem {
            Type::Array(_) | Type::Slice(_) => true,
            Type::Path(ty) => syntax::ends_in(&ty.path, "Vec"),
            // A coercion can reach through to the inner lifetime.
            Type::Reference(_) => return None,
            _ => false,
        };
        let is_elided = reference.lifetime.as_ref().is_none_or(|it| it.ident == "_");
        (is_elided && !parameter.is_receiver).then_some(Self {
            local,
            position,
            is_sequence,
        })
    }
}

/// Parameters, by position, whose borrows meet in one value.
pub struct Merge {
    pub parameters: Vec<usize>,
    /// The local that has the value. `None` is the iterator of a loop that yields.
    pub holder: Option<LocalId>,
}

impl Resolver<'_> {
    /// For each name that a `let` binds, the parameters that meet in it.
    pub(super) fn merged_by_let(&self, pat: &Pat, value: &Syntax) -> Vec<Vec<usize>> {
        match pat {
            _ if self.borrowed.len() < 2 => Vec::new(),
            Pat::Ident(_) => vec![self.sources(value, None)],
            Pat::Tuple(tuple) if tuple.elems.iter().all(|it| matches!(it, Pat::Ident(_))) => {
                let fields = 0..tuple.elems.len();
                fields.map(|at| self.sources(value, Some(at))).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn note_merge(&mut self, parameters: Vec<usize>, holder: Option<LocalId>) {
        if parameters.iter().any(|other| *other != parameters[0]) {
            self.notes.merges.push(Merge { parameters, holder });
        }
    }

    /// The parameters that the one lifetime of a value, or of a field of a tuple, comes from.
    pub(super) fn sources(&self, value: &Syntax, field: Option<usize>) -> Vec<usize> {
        let all = |values: &mut dyn std::iter::Iterator<Item = &Syntax>| {
            values.flat_map(|it| self.sources(it, field)).collect()
        };
        match (value, field) {
            (Syntax::Paren(node), _) => self.sources(&node.expr, field),
            (Syntax::Block(node), _) => all(&mut only_value(&node.block).into_iter()),
            (Syntax::If(node), _)
                if !syntax::tokens::contains(node.cond.to_token_stream(), "let") =>
            {
                let otherwise = node.else_branch.iter().map(|(_, it)| &**it);
                all(&mut only_value(&node.then_branch).into_iter().chain(otherwise))
            }
            (Syntax::Match(node), _) => {
                let binds_nothing = |arm: &&syn::Arm| {
                    !matches!(arm.pat, Pat::Guard(_)) && syntax::bindings(&arm.pat, true).is_empty()
                };
                all(&mut node.arms.iter().filter(binds_nothing).map(|arm| &*arm.body))
            }
            (Syntax::Tuple(node), Some(field)) => {
                (node.elems.get(field)).map_or_else(Vec::new, |it| self.sources(it, None))
            }
            (_, Some(_)) => Vec::new(),
            (Syntax::Array(node), _) => all(&mut node.elems.iter()),
            (Syntax::Reference(node), _) => match &*node.expr {
                Syntax::Index(element) => self.source(&element.expr, false),
                _ => Vec::new(),
            },
            // These keep the iterator, but take the lifetime out of its items.
            (Syntax::MethodCall(node), _) if node.method == "cloned" || node.method == "copied" => {
                self.sources(&node.receiver, None)
            }
            (Syntax::MethodCall(_), _) => self.item_sources(value),
            _ => self.source(value, false),
        }
    }

    /// The same for the items of an iterator.
    fn item_sources(&self, iterator: &Syntax) -> Vec<usize> {
        let Syntax::MethodCall(call) = iterator else {
            return Vec::new();
        };
        match (&*call.method.to_string(), call.args.first()) {
            ("iter" | "iter_mut", None) => self.source(&call.receiver, true),
            ("chain", Some(other)) => {
                let mut sources = self.item_sources(&call.receiver);
                sources.extend(self.item_sources(other));
                sources.extend(self.source(other, true));
                sources
            }
            ("enumerate" | "rev", None) => self.item_sources(&call.receiver),
            _ => Vec::new(),
        }
    }

    fn source(&self, value: &Syntax, needs_sequence: bool) -> Vec<usize> {
        if !matches!(value, Syntax::Path(_)) {
            return Vec::new();
        }
        let named = self.mentioned_in(&value.to_token_stream());
        let is_named = |it: &&Borrowed| named == [it.local] && (it.is_sequence || !needs_sequence);
        let found = self.borrowed.iter().filter(is_named);
        found.map(|it| it.position).collect()
    }
}

fn only_value(block: &syn::Block) -> Option<&Syntax> {
    match &block.stmts[..] {
        [Stmt::Expr(value, None)] => Some(value),
        _ => None,
    }
}
