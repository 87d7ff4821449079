//! Expands one coroutine as rustc would: by calling the attributes until none is left.

use coroutine_compiler::{Description, Expansion};
use proc_macro2::{Group, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit::Visit;
use syn::{Attribute, ImplItem, Item, Token, TraitItem};

use crate::attribute::{self, Kind};
use crate::{Cfg, Machine, Problem, Site};

/// rustc's default `recursion_limit`. Each condition in a body takes one expansion.
const MAX_EXPANSIONS: usize = 128;

/// What the compiler makes of a [`Site`].
pub struct Compiled {
    /// Its states, unless it has no body.
    pub machine: Option<Machine>,
    /// Those of each `co::block!` in it.
    pub blocks: Vec<Machine>,
    /// The same, as the compiler tells it.
    pub description: Option<Description>,
    /// The options that a `#[cfg]` in the body asks for, and that were taken to be unset.
    pub unset: Vec<String>,
    items: Vec<Item>,
}

impl Compiled {
    /// The expansion, formatted.
    #[must_use]
    pub fn into_expansion(self) -> String {
        let mut file: syn::File = syn::parse_quote!();
        file.items = self.items;
        prettyplease::unparse(&file)
    }
}

impl Site {
    /// Expands it.
    ///
    /// # Errors
    ///
    /// If the attribute refuses it.
    pub fn compile(&self, cfg: &Cfg) -> Result<Compiled, Vec<Problem>> {
        let mut expander = Expander {
            site: self,
            cfg,
            found: Expansion::default(),
            unset: Vec::new(),
            expansions: 0,
        };
        let items = expander
            .check_macros()
            .and_then(|()| expander.expand(self.alone(cfg)));
        let Expander {
            mut found, unset, ..
        } = expander;
        let problem = |message: &str, span| Problem::new(message, span, &self.attribute);
        let refusals: Vec<_> = found
            .diagnostics
            .iter()
            .map(|error| problem(&error.message, error.span))
            .collect();
        let mut items = match items {
            _ if !refusals.is_empty() => return Err(refusals),
            Err(error) => return Err(vec![problem(&error.to_string(), error.span())]),
            Ok(items) => items,
        };
        if let [Item::Mod(wrapper)] = &mut items[..] {
            items = wrapper.content.take().unwrap_or_default().1;
        }
        let description = found.machines.pop();
        let machine = description
            .as_ref()
            .map(|description| Machine::new(self, description));
        let blocks = description
            .iter()
            .flat_map(|it| Machine::of_blocks(self, it));
        Ok(Compiled {
            blocks: blocks.collect(),
            machine,
            description,
            unset,
            items,
        })
    }

    /// An item with this function and nothing else, under no condition.
    fn alone(&self, cfg: &Cfg) -> TokenStream {
        let (spellings, function) = (&self.spellings, &self.function);
        let own = spellings.choose(&self.attrs, Kind::Function, cfg);
        let others = self.attrs.iter().filter(|attr| {
            !attr.path().is_ident("cfg") && !spellings.is_ours(attr, Kind::Function)
        });
        let function = quote!(#[#own] #(#others)* #function);
        match (
            spellings.choose(&self.container, Kind::Container, cfg),
            &self.owner,
        ) {
            (Some(container), Some(owner)) => quote!(#[#container] #owner { #function }),
            (Some(container), None) => quote!(#[#container] mod wrapper { #function }),
            (None, Some(owner)) => quote!(#owner { #function }),
            (None, None) => function,
        }
    }
}

struct Expander<'a> {
    site: &'a Site,
    cfg: &'a Cfg,
    found: Expansion,
    unset: Vec<String>,
    expansions: usize,
}

impl Expander<'_> {
    fn expand<T: Member>(&mut self, tokens: TokenStream) -> syn::Result<Vec<T>> {
        let mut expanded = Vec::new();
        for mut member in parse_all::<T>.parse2(tokens)? {
            let spellings = &self.site.spellings;
            let ours = member.attrs().and_then(|attrs| {
                let find =
                    |(index, attr): (usize, &Attribute)| Some((index, spellings.kind(&attr.meta)?));
                let (index, kind) = attrs.iter().enumerate().find_map(find)?;
                Some((
                    attrs.remove(index),
                    kind,
                    attrs.drain(..index).collect::<Vec<_>>(),
                ))
            });
            let Some((attr, kind, before)) = ours else {
                member.expand_members(self)?;
                expanded.push(member);
                continue;
            };
            let (conditions, before): (Vec<_>, Vec<_>) = before
                .into_iter()
                .partition(|attr| attr.path().is_ident("cfg"));
            let mut holds = true;
            for condition in conditions {
                holds &= self
                    .cfg
                    .holds(attribute::options(condition.meta), &mut self.unset)?;
            }
            if holds {
                let tokens = self.call(kind, attr, quote!(#(#before)* #member))?;
                expanded.extend(self.expand(tokens)?);
            }
        }
        Ok(expanded)
    }

    fn call(&mut self, kind: Kind, attr: Attribute, item: TokenStream) -> syn::Result<TokenStream> {
        self.expansions += 1;
        if self.expansions > MAX_EXPANSIONS {
            let message = format!(
                "this has more than {MAX_EXPANSIONS} different `#[cfg]`s, which is rustc's recursion limit"
            );
            return Err(syn::Error::new(proc_macro2::Span::call_site(), message));
        }
        let expand = match kind {
            Kind::Function => coroutine_compiler::coroutine,
            Kind::Container => coroutine_compiler::coroutines,
        };
        let expansion = expand(attribute::options(attr.meta), item);
        self.found.machines.extend(expansion.machines);
        self.found.diagnostics.extend(expansion.diagnostics);
        Ok(if self.found.diagnostics.is_empty() {
            expansion.tokens
        } else {
            TokenStream::new()
        })
    }

    fn expand_in_place<T: Member>(&mut self, members: &mut Vec<T>) -> syn::Result<()> {
        let is_ours = |attr: &Attribute| self.site.spellings.kind(&attr.meta).is_some();
        if members
            .iter_mut()
            .filter_map(T::attrs)
            .any(|attrs| attrs.iter().any(is_ours))
        {
            *members = self.expand(quote!(#(#members)*))?;
        }
        Ok(())
    }

    /// syn takes any tokens for the rules of a macro, and prettyplease panics on wrong ones.
    fn check_macros(&self) -> syn::Result<()> {
        struct Check(syn::Result<()>);

        impl Visit<'_> for Check {
            fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
                if self.0.is_ok() && item.ident.is_some() && item.mac.path.is_ident("macro_rules") {
                    self.0 = item.mac.parse_body_with(rules);
                }
            }
        }

        let mut check = Check(Ok(()));
        self.site
            .body
            .iter()
            .for_each(|body| check.visit_block(body));
        check.0
    }
}

fn rules(input: ParseStream<'_>) -> syn::Result<()> {
    while !input.is_empty() {
        input.parse::<Group>()?;
        input.parse::<Token![=>]>()?;
        input.parse::<Group>()?;
        if !input.is_empty() {
            input.parse::<Token![;]>()?;
        }
    }
    Ok(())
}

fn parse_all<T: Parse>(input: ParseStream<'_>) -> syn::Result<Vec<T>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
}

/// Something that can have one of the attributes.
trait Member: Parse + ToTokens {
    fn attrs(&mut self) -> Option<&mut Vec<Attribute>>;

    fn expand_members(&mut self, _: &mut Expander<'_>) -> syn::Result<()> {
        Ok(())
    }
}

impl Member for Item {
    fn attrs(&mut self) -> Option<&mut Vec<Attribute>> {
        match self {
            Self::Fn(item) => Some(&mut item.attrs),
            Self::Impl(item) => Some(&mut item.attrs),
            Self::Mod(item) => Some(&mut item.attrs),
            Self::Trait(item) => Some(&mut item.attrs),
            _ => None,
        }
    }

    fn expand_members(&mut self, expander: &mut Expander<'_>) -> syn::Result<()> {
        match self {
            Self::Impl(item) => expander.expand_in_place(&mut item.items),
            Self::Mod(syn::ItemMod {
                content: Some((_, items)),
                ..
            }) => expander.expand_in_place(items),
            Self::Trait(item) => expander.expand_in_place(&mut item.items),
            _ => Ok(()),
        }
    }
}

impl Member for ImplItem {
    fn attrs(&mut self) -> Option<&mut Vec<Attribute>> {
        let Self::Fn(item) = self else { return None };
        Some(&mut item.attrs)
    }
}

impl Member for TraitItem {
    fn attrs(&mut self) -> Option<&mut Vec<Attribute>> {
        let Self::Fn(item) = self else { return None };
        Some(&mut item.attrs)
    }
}
