//! `#[coroutines]`: expands the bare `#[coroutine]` in a module, an `impl` block or a trait.
//!
//! rustc reserves that name, so an outer macro has to consume it first. On an `impl` block it also
//! tells each method which type it belongs to.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Attribute, Error, ImplItem, Item, Meta, Path, TraitItem};

use crate::parse::{Options, Owner, cfg, depth, lending};
use crate::prelude::*;
use crate::print::Printed;
use crate::{Expansion, compile, syntax};

/// Expands `#[coroutines(options)]` on `item`.
#[must_use]
pub fn coroutines(options: TokenStream, item: TokenStream) -> Expansion {
    if let Err(error) = depth::check(&options).and_then(|()| depth::check(&item)) {
        return Expansion::failed(error, code!());
    }
    expand_item(options, item.clone(), &compile::function)
        .unwrap_or_else(|error| Expansion::failed(error, item))
}

/// What expands a method, as [`compile::function`] does.
type Method = dyn Fn(TokenStream, TokenStream, Option<&Owner>, &mut Expansion) -> Printed;

pub(crate) fn expand_item(
    tokens: TokenStream,
    item: TokenStream,
    method: &Method,
) -> syn::Result<Expansion> {
    let mut item: Item = syn::parse2(item)?;
    if !matches!(
        item,
        Item::Mod(syn::ItemMod {
            content: Some(_),
            ..
        }) | Item::Impl(_)
            | Item::Trait(_)
    ) {
        let message = "`#[coroutines]` goes on an inline `mod`, an `impl` or a `trait`; \
            on a function, use `#[coroutine]`";
        return Err(Error::new(proc_macro2::Span::call_site(), message));
    }
    let (options, valid) = Options::parse(tokens);
    let error = match options.keys.iter().find(|key| *key != "crate") {
        Some(key) => Some(Error::new(
            key.span(),
            "`#[coroutines]` takes only `crate = path`; put this on each function",
        )),
        None => valid.err(),
    };
    let mut container = Container {
        runtime: options.runtime.as_ref(),
        path: options.runtime(),
        method,
        findings: error.map_or_else(Expansion::default, |error| {
            Expansion::failed(error, code!())
        }),
    };
    let expanded = container.item(&mut item);
    container.findings.tokens.extend(expanded);
    Ok(container.findings)
}

struct Container<'a> {
    /// The `crate =` option, which each function inherits.
    runtime: Option<&'a Path>,
    path: TokenStream,
    method: &'a Method,
    findings: Expansion,
}

fn is_coroutine(attr: &Attribute) -> bool {
    syntax::ends_in(attr.path(), "coroutine")
}

fn has_own_attribute(item: &Item) -> bool {
    let attrs = match item {
        Item::Impl(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        _ => return false,
    };
    attrs
        .iter()
        .any(|attr| syntax::ends_in(attr.path(), "coroutines"))
}

impl Container<'_> {
    /// Removes the attribute, and returns its options.
    fn take_options(&self, attrs: &mut Vec<Attribute>) -> Option<TokenStream> {
        let options = match attrs.remove(attrs.iter().position(is_coroutine)?).meta {
            Meta::List(list) => list.tokens,
            Meta::NameValue(pair) => pair.into_token_stream(),
            Meta::Path(_) => code!(),
        };
        let inherited = self
            .runtime
            .filter(|_| Options::parse(options.clone()).0.runtime.is_none());
        Some(inherited.map_or_else(
            || options.clone(),
            |runtime| code!(crate = #runtime, #options),
        ))
    }

    /// Gives the attribute the path under which rustc accepts it.
    fn respell(&self, attrs: &mut Vec<Attribute>) {
        let position = attrs
            .iter()
            .position(|attr| attr.path().is_ident("coroutine"));
        if let Some((index, options)) =
            position.and_then(|index| Some((index, self.take_options(attrs)?)))
        {
            let path = &self.path;
            let respelled = syn::parse::Parser::parse2(
                Attribute::parse_outer,
                code!(#[#path::coroutine(#options)]),
            );
            for attr in respelled.unwrap_or_default() {
                attrs.insert(index, attr);
            }
        }
    }

    fn item(&mut self, item: &mut Item) -> TokenStream {
        match item {
            Item::Fn(function) => self.respell(&mut function.attrs),
            Item::Impl(block) => return self.impl_block(block),
            Item::Mod(syn::ItemMod {
                content: Some((_, items)),
                ..
            }) => {
                for inner in items.iter_mut().filter(|inner| !has_own_attribute(inner)) {
                    *inner = Item::Verbatim(self.item(inner));
                }
            }
            Item::Trait(definition) => {
                for item in &mut definition.items {
                    if let TraitItem::Fn(function) = item {
                        self.respell(&mut function.attrs);
                        lending::place_in_trait(&mut function.sig, &definition.generics);
                    }
                }
            }
            _ => {}
        }
        item.to_token_stream()
    }

    fn impl_block(&mut self, block: &mut syn::ItemImpl) -> TokenStream {
        let (path, option) = (
            &self.path,
            self.runtime.map(|runtime| code!(crate = #runtime)),
        );
        let forked = cfg::fork(
            block,
            &code!(#[#path::coroutines(#option)]),
            |block, visit| {
                for item in &mut block.items {
                    match item {
                        ImplItem::Fn(method) if method.attrs.iter().any(is_coroutine) => {
                            visit(&mut method.sig, &mut method.block)
                        }
                        _ => {}
                    }
                }
            },
        );
        if let Some(forked) = forked {
            return forked;
        }
        let owner = Owner {
            generics: block.generics.clone(),
            self_type: (*block.self_ty).clone(),
            implements_trait: block.trait_.is_some(),
        };
        let mut siblings = TokenStream::new();
        for item in &mut block.items {
            let ImplItem::Fn(method) = item else { continue };
            let Some(options) = self.take_options(&mut method.attrs) else {
                continue;
            };
            let expansion = (self.method)(
                options,
                method.to_token_stream(),
                Some(&owner),
                &mut self.findings,
            );
            let conditions: Vec<_> = block
                .attrs
                .iter()
                .chain(&method.attrs)
                .filter(|attr| attr.path().is_ident("cfg"))
                .collect();
            siblings.extend(under(&conditions, expansion.siblings));
            *item = ImplItem::Verbatim(expansion.function);
        }
        code!(#block #siblings)
    }
}

/// Puts each item under the conditions of the method that it was made for.
fn under(conditions: &[&Attribute], items: TokenStream) -> TokenStream {
    match syn::parse2::<syn::File>(items.clone()) {
        Ok(file) if !conditions.is_empty() => file
            .items
            .iter()
            .map(|item| code!(#(#conditions)* #item))
            .collect(),
        _ => items,
    }
}
