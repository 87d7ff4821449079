//! What each name means at the current point of the body.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use syn::{Ident, Item, Pat, UseTree};

use super::Resolver;
use crate::ids::LocalId;
use crate::syntax::{self, tokens};
use crate::tree::{Local, Pattern, Role};

#[derive(Default)]
pub struct Scopes {
    /// For each spelling, the locals that have it, outermost first. `None` is an item.
    meanings: HashMap<Rc<str>, Vec<Option<LocalId>>>,
    /// The spellings in the order of their declarations.
    declared: Vec<Rc<str>>,
    macros: Vec<OwnMacro>,
}

/// A `macro_rules!` of the body.
pub struct OwnMacro {
    pub name: Ident,
    /// The locals that it names, as they were at its definition.
    pub mentions: Vec<LocalId>,
    /// Whether it may expand to a `let`.
    pub may_declare: bool,
}

impl Scopes {
    fn add(&mut self, spelling: Rc<str>, meaning: Option<LocalId>) {
        self.meanings
            .entry(spelling.clone())
            .or_default()
            .push(meaning);
        self.declared.push(spelling);
    }

    pub fn define(&mut self, definition: OwnMacro) {
        self.macros.push(definition);
    }

    pub fn own_macro(&self, path: &syn::Path) -> Option<&OwnMacro> {
        self.macros.iter().rfind(|own| path.is_ident(&own.name))
    }
}

impl Resolver {
    /// Forgets afterwards all that `visit` declares.
    pub(super) fn scoped<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let (declared, macros) = (self.scopes.declared.len(), self.scopes.macros.len());
        let result = visit(self);
        self.scopes.macros.truncate(macros);
        for spelling in self.scopes.declared.drain(declared..) {
            self.scopes.meanings.get_mut(&spelling).and_then(Vec::pop);
        }
        result
    }

    pub(super) fn declare(&mut self, local: Local) -> LocalId {
        let spelling = local.spelling.clone();
        let id = self.tables.locals.push(local);
        self.scopes.add(spelling, Some(id));
        id
    }

    pub(super) fn pattern(&mut self, pat: Pat, is_refutable: bool) -> Pattern {
        if let Pat::Type(typed) = &pat {
            self.refuse_yields_in_type(&typed.ty);
        }
        let declare = |name: &syn::PatIdent| {
            if name.ident == "self" {
                let message = "`self` cannot be bound by a pattern; choose another name";
                self.errors.at(name.ident.span(), message);
            }
            let mutable = name.mutability.is_some() && name.by_ref.is_none();
            self.declare(Local::new(&name.ident, Role::Written, mutable))
        };
        Pattern {
            bindings: syntax::bindings(&pat, is_refutable)
                .into_iter()
                .map(declare)
                .collect(),
            is_refutable,
            syntax: pat,
        }
    }

    /// An item is visible in its whole block, also before it.
    pub(super) fn declare_item(&mut self, item: &Item) {
        let name = match item {
            Item::Const(item) => &item.ident,
            Item::Fn(item) => &item.sig.ident,
            Item::Static(item) => &item.ident,
            Item::Use(import) => return self.declare_imports(&import.tree),
            _ => return,
        };
        self.scopes.add(syntax::spelling(name).into(), None);
    }

    fn declare_imports(&mut self, tree: &UseTree) {
        let name = match tree {
            UseTree::Path(path) => return self.declare_imports(&path.tree),
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.declare_imports(tree));
            }
            UseTree::Glob(_) => return,
            UseTree::Name(name) => &name.ident,
            UseTree::Rename(rename) => &rename.rename,
        };
        // Only rustc knows whether it is a value, so the local is kept and its uses are left as written.
        if let Some(local) = self.lookup(&syntax::spelling(name), name.span()) {
            self.tables.locals[local].may_be_hidden = true;
        }
    }

    /// The local that a name stands for, or `None` if the name is not ours.
    pub(super) fn lookup(&self, spelling: &str, span: Span) -> Option<LocalId> {
        let meanings = self.scopes.meanings.get(spelling)?;
        let mut locals = meanings.iter().rev().map_while(|meaning| *meaning);
        let innermost = locals.clone().next();
        if meanings.len() == 1 {
            return innermost;
        }
        let hygiene = syntax::hygiene_of(span);
        let hygiene_of =
            |local: LocalId| syntax::hygiene_of(self.tables.locals[local].ident.span());
        locals
            .find(|&local| hygiene_of(local) == hygiene)
            .or(innermost)
    }

    /// The locals that unparsed tokens name, directly or through a macro defined in the body.
    pub(super) fn mentioned_in(&self, code: &TokenStream) -> Vec<LocalId> {
        let local = |(name, span): &(String, Span)| self.lookup(name, *span);
        let mut locals: Vec<_> = tokens::variables(code.clone())
            .iter()
            .filter_map(local)
            .collect();
        for own in &self.scopes.macros {
            if tokens::contains(code.clone(), &own.name.to_string()) {
                locals.extend(&own.mentions);
            }
        }
        locals.sort_unstable();
        locals.dedup();
        locals
    }
}
