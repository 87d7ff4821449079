//! Recognises the two attributes, however they are spelt.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Attribute, Ident, Meta, Token};

use crate::Cfg;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `#[coroutine]`
    Function,
    /// `#[coroutines]`
    Container,
}

/// The names that a file's `use … as …` give to the attributes, whatever their scope.
#[derive(Default)]
pub struct Spellings(Vec<(Ident, Kind)>);

impl Visit<'_> for Spellings {
    fn visit_use_rename(&mut self, rename: &syn::UseRename) {
        self.0.extend(
            self.named(&rename.ident)
                .map(|kind| (rename.rename.clone(), kind)),
        );
    }
}

impl Spellings {
    fn named(&self, name: &Ident) -> Option<Kind> {
        match &*name.to_string() {
            "coroutine" => Some(Kind::Function),
            "coroutines" => Some(Kind::Container),
            _ => self
                .0
                .iter()
                .find(|(alias, _)| alias == name)
                .map(|(_, kind)| *kind),
        }
    }

    pub fn kind(&self, meta: &Meta) -> Option<Kind> {
        self.named(&meta.path().segments.last()?.ident)
    }

    /// Whether an attribute is ours, or would be under its `cfg_attr`.
    pub fn is_ours(&self, attr: &Attribute, kind: Kind) -> bool {
        candidates(&attr.meta)
            .iter()
            .any(|(_, meta)| self.kind(meta) == Some(kind))
    }

    /// The attribute that applies. Of several under `cfg_attr`, it is the first whose conditions hold, or
    /// else the first.
    pub fn choose(&self, attrs: &[Attribute], kind: Kind, cfg: &Cfg) -> Option<Meta> {
        let all = attrs.iter().flat_map(|attr| candidates(&attr.meta));
        let holds = |condition: &Meta| {
            cfg.holds(condition.to_token_stream(), &mut Vec::new())
                .unwrap_or(false)
        };
        let ours = all.filter(|(_, meta)| self.kind(meta) == Some(kind));
        Some(
            ours.min_by_key(|(conditions, _)| !conditions.iter().all(holds))?
                .1,
        )
    }
}

/// The attributes that one may stand for, each with the conditions under which it does.
fn candidates(meta: &Meta) -> Vec<(Vec<Meta>, Meta)> {
    let list = meta
        .require_list()
        .ok()
        .filter(|list| list.path.is_ident("cfg_attr"));
    let parts = list.and_then(|list| {
        list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            .ok()
    });
    let Some(parts) = parts.filter(|parts| !parts.is_empty()) else {
        return vec![(Vec::new(), meta.clone())];
    };
    let mut inner: Vec<_> = parts.iter().skip(1).flat_map(candidates).collect();
    for (conditions, _) in &mut inner {
        conditions.push(parts[0].clone());
    }
    inner
}

/// What rustc hands to the macro as its options.
pub fn options(meta: Meta) -> TokenStream {
    match meta {
        Meta::List(list) => list.tokens,
        Meta::NameValue(pair) => pair.into_token_stream(),
        Meta::Path(_) => TokenStream::new(),
    }
}
