//! Moves items out of blocks that suspend.
//!
//! An item is visible in its whole block, but such a block is about to be cut into pieces, and a
//! copy in each would define different types and statics. Imports and `macro_rules!` can be copied,
//! so they stay where they are unless a moved item may need them.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Block, Ident, Item, Stmt, UseTree};

use super::yields;
use crate::collections::Map;
use crate::prelude::*;
use crate::syntax::{self, Errors, Visitor, tokens};

/// `source` is the tokens of `body`. Returns the items in groups, of which each is to be in a block inside
/// the one before, so that two can have one name. Each block that had such a name imports its own again.
pub fn hoist(body: &mut Block, source: TokenStream) -> syn::Result<Vec<TokenStream>> {
    let mut uses = Uses::default();
    uses.visit_block(body);
    let mut hoister = Hoister {
        whole: source,
        is_outermost: true,
        hoisted: vec![TokenStream::new()],
        uses,
        ..Hoister::default()
    };
    hoister.visit_block(body);
    hoister.errors.finish().map(|()| hoister.hoisted)
}

fn count(tokens: TokenStream, name: &Ident) -> usize {
    let mut count = 0;
    tokens::each_ident(tokens, &mut |ident, around| {
        count += usize::from(ident.unraw() == name.unraw() && !around.is_member());
    });
    count
}

fn names_of(item: &Stmt) -> Vec<Ident> {
    match item {
        Stmt::Item(Item::Use(import)) => imported(&import.tree, None),
        Stmt::Macro(call) => defined(call.mac.tokens.clone()),
        other => defined(other.to_token_stream()),
    }
}

/// The names that the block's own items define.
fn names_in(block: &Block) -> Vec<Ident> {
    let items = block.stmts.iter().filter(|it| is_movable(it));
    items.flat_map(names_of).collect()
}

/// For the name of each item: how many blocks define it, and how often it is mentioned inside them.
#[derive(Default)]
struct Uses {
    of: Map<Ident, (usize, usize)>,
    in_scope: Vec<Ident>,
}

impl Visitor for Uses {
    fn visit_block(&mut self, block: &mut Block) {
        let outer = self.in_scope.len();
        for name in names_in(block) {
            let (blocks, mentions) = self.of.get_or_default(name.unraw());
            *blocks += usize::from(!self.in_scope[outer..].contains(&name));
            if !self.in_scope.contains(&name) && outer > 0 {
                *mentions += count(block.to_token_stream(), &name);
            } else if outer == 0 {
                *mentions = usize::MAX;
            }
            self.in_scope.push(name);
        }
        // Marks what follows as an inner block.
        self.in_scope.push(Ident::new("_", Span::call_site()));
        syntax::walk_block(self, block);
        self.in_scope.truncate(outer);
    }
}

#[derive(Default)]
struct Hoister {
    whole: TokenStream,
    uses: Uses,
    /// How many definitions of each such name have been moved.
    met: Map<Ident, usize>,
    is_outermost: bool,
    /// The `macro_rules!` that are in scope.
    macros: Vec<syn::ItemMacro>,
    /// The names in scope that several blocks define, each with another name that only it has.
    aliases: Vec<(Ident, Ident)>,
    hoisted: Vec<TokenStream>,
    errors: Errors,
}

impl Hoister {
    /// A moved item becomes visible to the whole body, where it must not capture a name.
    fn check_is_private(&mut self, item: &Stmt) {
        if let Stmt::Item(Item::Use(import)) = item
            && let Some(star) = glob(&import.tree)
        {
            let message = "a glob import cannot share an inner block that yields with other items; \
                           move it to the top of the function";
            self.errors.at(star, message);
        }
        for name in names_of(item) {
            let inside = self.uses.of.get(&name.unraw()).map_or(0, |it| it.1);
            if count(self.whole.clone(), &name) > inside {
                let message = format!(
                    "`{name}` is defined in a block that yields, and the name is used outside it too; rename it"
                );
                self.errors.at(name.span(), message);
            }
        }
    }

    /// Starts a group for the items of a block, if that needs one. Returns the imports for the block.
    fn begin_group(&mut self, block: &Block, is_outermost: bool) -> Vec<Stmt> {
        let mut names = names_in(block);
        names.dedup();
        let is_shared = |name: &&Ident| self.uses.of.get(&name.unraw()).is_some_and(|it| it.0 > 1);
        let shared: Vec<_> = names.iter().filter(is_shared).cloned().collect();
        if !is_outermost && (!shared.is_empty() || self.hoisted.len() > 1) {
            let mut seen = names;
            let mut group = TokenStream::new();
            for (name, alias) in self.aliases.iter().rev() {
                group.extend((!seen.contains(name)).then(|| import(alias, name)));
                seen.push(name.clone());
            }
            self.hoisted.push(group);
        }
        let mut imports = Vec::new();
        for name in shared {
            let met = self.met.get_or_default(name.unraw());
            *met += 1;
            // The last is in sight as it is. rustc would find an import of it ambiguous if it has a derive.
            let is_hidden = self.aliases.iter().any(|(other, _)| *other == name);
            if *met == self.uses.of[&name.unraw()].0 && !is_hidden {
                continue;
            }
            let alias =
                quote::format_ident!("__{name}{}", self.hoisted.len(), span = Span::call_site());
            self.push(import(&name, &alias));
            imports.extend(syn::parse2(import(&alias, &name)));
            self.aliases.push((name, alias));
        }
        imports
    }

    fn push(&mut self, item: TokenStream) {
        if let Some(group) = self.hoisted.last_mut() {
            group.extend(item);
        }
    }

    fn hoist(&mut self, item: &Stmt) {
        let item = item.to_token_stream();
        if let Err(error) = yields::refuse_yields_in_item(item.clone()) {
            self.errors.push(error);
        }
        let is_called = |definition: &syn::ItemMacro| {
            definition
                .ident
                .as_ref()
                .is_some_and(|name| tokens::contains(item.clone(), &name.to_string()))
        };
        if self.macros.iter().any(is_called) {
            let macros = &self.macros;
            self.push(tokens::as_generated(
                code!(#(#[allow(unused_macros)] #macros)*),
                1,
            ));
        }
        self.push(item);
    }
}

impl Visitor for Hoister {
    fn visit_block(&mut self, block: &mut Block) {
        let is_outermost = std::mem::take(&mut self.is_outermost);
        let has_items = block.stmts.iter().any(|stmt| {
            is_movable(stmt) && (is_outermost || !matches!(stmt, Stmt::Item(Item::Use(_))))
        });
        let source = if has_items {
            block.to_token_stream()
        } else {
            TokenStream::new()
        };
        let moves_items = yields::find_yield(source).is_some();
        let (outer_macros, outer_aliases) = (self.macros.len(), self.aliases.len());
        let mut imports = match moves_items {
            true => self.begin_group(block, is_outermost),
            false => Vec::new(),
        };
        let group = self.hoisted.len();
        block.stmts.retain_mut(|stmt| {
            if let Stmt::Item(Item::Macro(definition)) = stmt {
                self.macros.push(definition.clone());
            } else if moves_items && is_movable(stmt) {
                if !is_outermost {
                    self.check_is_private(stmt);
                }
                // An inner block may have started a group since.
                let later = self.hoisted.split_off(group);
                self.hoist(stmt);
                self.hoisted.extend(later);
                return false;
            }
            syntax::walk_stmt(self, stmt);
            true
        });
        imports.append(&mut block.stmts);
        block.stmts = imports;
        self.macros.truncate(outer_macros);
        self.aliases.truncate(outer_aliases);
    }

    fn visit_expr_closure(&mut self, _: &mut syn::ExprClosure) {}
}

fn import(name: &Ident, alias: &Ident) -> TokenStream {
    tokens::as_generated(code!(use #name as #alias;), 0)
}

fn imported(tree: &UseTree, parent: Option<&Ident>) -> Vec<Ident> {
    match tree {
        UseTree::Path(path) => imported(&path.tree, Some(&path.ident)),
        UseTree::Name(name) if name.ident == "self" => Vec::from_iter(parent.cloned()),
        UseTree::Name(name) => vec![name.ident.clone()],
        UseTree::Rename(rename) => {
            Vec::from_iter((rename.rename != "_").then(|| rename.rename.clone()))
        }
        UseTree::Group(group) => group
            .items
            .iter()
            .flat_map(|it| imported(it, parent))
            .collect(),
        UseTree::Glob(_) => Vec::new(),
    }
}

fn glob(tree: &UseTree) -> Option<Span> {
    match tree {
        UseTree::Path(path) => glob(&path.tree),
        UseTree::Group(group) => group.items.iter().find_map(glob),
        UseTree::Glob(glob) => Some(glob.star_token.spans[0]),
        UseTree::Name(_) | UseTree::Rename(_) => None,
    }
}

fn is_movable(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Item(item) => !matches!(item, Item::Macro(_)),
        Stmt::Macro(call) => ["bitflags", "lazy_static", "thread_local"]
            .iter()
            .any(|name| syntax::ends_in(&call.mac.path, name)),
        _ => false,
    }
}

/// The names that follow a keyword such as `struct`, outside all brackets.
fn defined(item: TokenStream) -> Vec<Ident> {
    const KEYWORDS: [&str; 12] = [
        "const", "crate", "enum", "fn", "mod", "mut", "ref", "static", "struct", "trait", "type",
        "union",
    ];
    let is_keyword = |ident: &Ident| KEYWORDS.iter().any(|keyword| ident == keyword);
    let tokens: Vec<_> = item.into_iter().collect();
    let ends_definition =
        |token: &TokenTree| tokens::is_punct(token, ';') || tokens::is_braces(token);
    let name_in = |pair: &[TokenTree]| match pair {
        [TokenTree::Ident(keyword), TokenTree::Ident(name)] if is_keyword(keyword) => {
            (!is_keyword(name) && name != "_").then(|| name.clone())
        }
        _ => None,
    };
    let definitions = tokens.split_inclusive(ends_definition);
    definitions
        .filter_map(|definition| definition.windows(2).find_map(name_in))
        .collect()
}
