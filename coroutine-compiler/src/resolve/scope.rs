//! What each name means at the current point of the body.
//!
//! A name is the innermost local of its spelling and hygiene, unless an item or an import has hidden that since.

use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use syn::{Ident, Item, Pat, UseTree};

use super::Resolver;
use crate::collections::{Map, sort_distinct};
use crate::ids::LocalId;
use crate::parse::find_yield;
use crate::prelude::*;
use crate::syntax::{self, tokens};
use crate::tree::{Local, Pattern, Role};

#[derive(Default)]
pub struct Scopes {
    /// For each spelling, the locals that have it, outermost first. `None` is an item.
    meanings: Map<Rc<str>, Vec<Option<LocalId>>>,
    /// The spellings in the order of their declarations.
    declared: Vec<Rc<str>>,
    macros: Vec<OwnMacro>,
    /// The imports that hide a local, and the name that each has in its place.
    renamed: Vec<(Rc<str>, Ident)>,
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
        self.meanings.get_or_default(spelling.clone()).push(meaning);
        self.declared.push(spelling);
    }

    fn lengths(&self) -> [usize; 3] {
        [self.declared.len(), self.macros.len(), self.renamed.len()]
    }

    fn truncate(&mut self, [declared, macros, renamed]: [usize; 3]) {
        for spelling in &self.declared[declared..] {
            self.meanings.get_mut(spelling).and_then(Vec::pop);
        }
        self.declared.truncate(declared);
        self.macros.truncate(macros);
        self.renamed.truncate(renamed);
    }

    /// The locals in scope that share their spelling with another.
    pub fn shadowing(&self) -> impl Iterator<Item = LocalId> {
        let shared = self.meanings.values().filter(|meanings| meanings.len() > 1);
        shared.flatten().flatten().copied()
    }

    pub fn define(&mut self, definition: OwnMacro) {
        self.macros.push(definition);
    }

    pub fn own_macro(&self, path: &syn::Path) -> Option<&OwnMacro> {
        self.macros.iter().rfind(|own| path.is_ident(&own.name))
    }
}

impl Resolver<'_> {
    /// Forgets afterwards all that `visit` declares.
    pub(super) fn scoped<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.lengths();
        let result = visit(self);
        self.scopes.truncate(outer);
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
    pub(super) fn declare_item(&mut self, item: &mut Item, block: &dyn Fn() -> TokenStream) {
        let name = match item {
            Item::Const(item) => &item.ident,
            Item::Fn(item) => &item.sig.ident,
            Item::Static(item) => &item.ident,
            Item::Use(import) => return self.declare_imports(&mut import.tree, true, block),
            _ => return,
        };
        self.scopes.add(syntax::spelling(name).into(), None);
    }

    fn declare_imports(
        &mut self,
        tree: &mut UseTree,
        is_in_module: bool,
        block: &dyn Fn() -> TokenStream,
    ) {
        let (original, name) = match tree {
            UseTree::Path(path) => {
                return self.declare_imports(
                    &mut path.tree,
                    !syntax::is_capitalised(&path.ident),
                    block,
                );
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter_mut()
                    .for_each(|tree| self.declare_imports(tree, is_in_module, block));
            }
            UseTree::Glob(_) => {
                let locals = self.scopes.meanings.values().flatten().flatten();
                return locals
                    .for_each(|&local| self.tables.locals[local].precedes_glob |= is_in_module);
            }
            UseTree::Name(name) => (name.ident.clone(), name.ident.clone()),
            UseTree::Rename(rename) => (rename.ident.clone(), rename.rename.clone()),
        };
        let spelling = syntax::spelling(&name);
        let local = self.lookup(&spelling, name.span());
        if local.is_none() && self.renamed(&spelling, name.span()).is_none() {
            return;
        }
        let block = block();
        let is_no_value = |ident: &Ident, around: tokens::Around<'_>| {
            *ident == name && (around.starts_path() || around.is_macro_call())
        };
        if find_yield(block.clone()).is_none() || tokens::find_ident(block, &is_no_value).is_some()
        {
            // Only rustc knows whether it is a value, so the local is kept and its uses are left as written.
            match local {
                Some(local) => self.tables.locals[local].may_be_hidden = true,
                None => self.scopes.renamed.push((spelling.into(), name)),
            }
            return;
        }
        // A yield in the block must still be able to name the local.
        let mut rename = self.tables.names.claim(&format!("{spelling}_imported"));
        rename.set_span(name.span());
        self.scopes.add(spelling.as_str().into(), None);
        self.scopes.renamed.push((spelling.into(), rename.clone()));
        *tree = UseTree::Rename(syn::UseRename {
            ident: original,
            as_token: syn::Token![as](name.span()),
            rename,
        });
    }

    /// What an import of this name is called now, unless something else has taken the name since.
    pub(super) fn renamed(&self, spelling: &str, span: Span) -> Option<Ident> {
        let (_, renamed) = self
            .scopes
            .renamed
            .iter()
            .rfind(|(name, _)| **name == *spelling)?;
        self.lookup(spelling, span)
            .is_none()
            .then(|| Ident::new(&renamed.to_string(), span))
    }

    /// The same for all of some unparsed tokens.
    pub(super) fn rename_imports(&self, code: TokenStream) -> TokenStream {
        self.scopes.renamed.iter().fold(code, |code, (name, to)| {
            match self.renamed(name, to.span()) {
                Some(to) => tokens::rename(code, name, &to),
                None => code,
            }
        })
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
        sort_distinct(&mut locals);
        locals
    }
}
