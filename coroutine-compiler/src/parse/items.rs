//! Moves items out of blocks that suspend.
//!
//! An item is visible in its whole block, but such a block is about to be cut into pieces, and a
//! copy in each would define different types and statics. Imports and `macro_rules!` can be copied,
//! so they stay where they are unless a moved item may need them.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Block, Ident, Item, Stmt, UseTree};

use super::yields;
use crate::syntax::{self, Errors, Visitor, tokens};

/// `source` is the tokens of `body`.
pub fn hoist(body: &mut Block, source: TokenStream) -> syn::Result<TokenStream> {
    let mut hoister = Hoister {
        whole: source,
        is_outermost: true,
        ..Hoister::default()
    };
    hoister.visit_block(body);
    hoister.errors.finish().map(|()| hoister.hoisted)
}

#[derive(Default)]
struct Hoister {
    whole: TokenStream,
    is_outermost: bool,
    /// The `macro_rules!` that are in scope.
    macros: Vec<syn::ItemMacro>,
    hoisted: TokenStream,
    errors: Errors,
}

impl Hoister {
    /// A moved item becomes visible to the whole body, where it must not capture a name.
    fn check_is_private(&mut self, item: &Stmt, block: &TokenStream) {
        let count = |tokens: &TokenStream, name: &Ident| {
            let mut count = 0;
            tokens::each_ident(tokens.clone(), &mut |ident, around| {
                count += usize::from(ident.unraw() == name.unraw() && !around.is_member());
            });
            count
        };
        let mut names = Vec::new();
        match item {
            Stmt::Item(Item::Use(import)) => self.imported(&import.tree, None, &mut names),
            Stmt::Macro(call) => names = defined(call.mac.tokens.clone()),
            other => names = defined(other.to_token_stream()),
        }
        for name in names
            .iter()
            .filter(|name| count(&self.whole, name) > count(block, name))
        {
            let message = format!(
                "`{name}` is defined in a block that yields, and the name is used outside it too; rename it"
            );
            self.errors.at(name.span(), message);
        }
    }

    fn imported(&mut self, tree: &UseTree, parent: Option<&Ident>, names: &mut Vec<Ident>) {
        match tree {
            UseTree::Path(path) => self.imported(&path.tree, Some(&path.ident), names),
            UseTree::Name(name) if name.ident == "self" => names.extend(parent.cloned()),
            UseTree::Name(name) => names.push(name.ident.clone()),
            UseTree::Rename(rename) => {
                names.extend((rename.rename != "_").then(|| rename.rename.clone()))
            }
            UseTree::Group(group) => group
                .items
                .iter()
                .for_each(|tree| self.imported(tree, parent, names)),
            UseTree::Glob(glob) => self.errors.at(
                glob.star_token.spans[0],
                "a glob import cannot share an inner block that yields with other items; \
                 move it to the top of the function",
            ),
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
            self.hoisted.extend(tokens::as_generated(
                code!(#(#[allow(unused_macros)] #macros)*),
                1,
            ));
        }
        self.hoisted.extend(item);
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
        let moves_items = yields::find_yield(source.clone()).is_some();
        let outer_macros = self.macros.len();
        block.stmts.retain_mut(|stmt| {
            if let Stmt::Item(Item::Macro(definition)) = stmt {
                self.macros.push(definition.clone());
            } else if moves_items && is_movable(stmt) {
                if !is_outermost {
                    self.check_is_private(stmt, &source);
                }
                self.hoist(stmt);
                return false;
            }
            syntax::walk_stmt(self, stmt);
            true
        });
        self.macros.truncate(outer_macros);
    }

    fn visit_expr_closure(&mut self, _: &mut syn::ExprClosure) {}
}

fn is_movable(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Item(item) => !matches!(item, Item::Macro(_)),
        Stmt::Macro(call) => call.mac.path.segments.last().is_some_and(|last| {
            ["bitflags", "lazy_static", "thread_local"]
                .iter()
                .any(|name| last.ident == name)
        }),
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
