//! Questions about patterns, answered from their syntax.
//!
//! A macro cannot resolve names. So a capitalised name is taken for a constant or a variant wherever a pattern
//! may fail, and every other name for a binding.

use proc_macro2::{Span, TokenStream};
use syn::punctuated::Punctuated;
use syn::{Ident, Pat, PatIdent, Token};

use super::is_capitalised;
use crate::prelude::*;

/// The sub-patterns of a pattern, left to right. All cases of an or-pattern bind the same names, so
/// the first stands for them.
pub fn subpatterns(pat: &Pat) -> Vec<&Pat> {
    fn all(elems: &Punctuated<Pat, Token![,]>) -> Vec<&Pat> {
        elems.iter().collect()
    }
    match pat {
        Pat::Ident(node) => node.subpat.iter().map(|(_, pat)| &**pat).collect(),
        Pat::Or(node) => node.cases.first().into_iter().collect(),
        Pat::Paren(node) => vec![&node.pat],
        Pat::Reference(node) => vec![&node.pat],
        Pat::Slice(node) => all(&node.elems),
        Pat::Struct(node) => node.fields.iter().map(|field| &*field.pat).collect(),
        Pat::Tuple(node) => all(&node.elems),
        Pat::TupleStruct(node) => all(&node.elems),
        Pat::Type(node) => vec![&node.pat],
        _ => Vec::new(),
    }
}

/// Whether an identifier in a pattern binds, rather than names a constant or a unit variant.
pub fn binds(node: &PatIdent, refutable: bool) -> bool {
    let is_bare = node.by_ref.is_none() && node.mutability.is_none() && node.subpat.is_none();
    !(refutable && is_bare && is_capitalised(&node.ident))
}

pub fn bindings(pat: &Pat, refutable: bool) -> Vec<&PatIdent> {
    let own = match pat {
        Pat::Ident(node) if binds(node, refutable) => Some(node),
        _ => None,
    };
    let inner = subpatterns(pat)
        .into_iter()
        .flat_map(|pat| bindings(pat, refutable));
    own.into_iter().chain(inner).collect()
}

pub fn ignores_a_part(pat: &Pat) -> bool {
    matches!(pat, Pat::Wild(_) | Pat::Rest(_))
        || matches!(pat, Pat::Struct(fields) if fields.rest.is_some())
        || matches!(pat, Pat::Or(cases) if cases.cases.iter().any(ignores_a_part))
        || subpatterns(pat).into_iter().any(ignores_a_part)
}

/// Whether it is `Some`, `None`, `Ok` or `Err`. Only a type can tell that it is not the user's own.
pub fn is_standard_variant(pat: &Pat) -> bool {
    match pat {
        Pat::Ident(name) => name.ident == "None",
        Pat::TupleStruct(variant) => ["Some", "Ok", "Err"]
            .iter()
            .any(|name| variant.path.is_ident(name)),
        _ => false,
    }
}

/// Whether a match leaves nothing behind that has a destructor. A variant may have one of its own,
/// unless it `is_standard`.
pub fn takes_everything(pat: &Pat, refutable: bool, is_standard: fn(&Pat) -> bool) -> bool {
    let takes = |inner| takes_everything(inner, refutable, is_standard);
    match pat {
        Pat::Ident(name) if binds(name, refutable) => name.by_ref.is_none(),
        Pat::Lit(_) | Pat::Range(_) | Pat::Reference(_) => true,
        Pat::Or(node) => node.cases.iter().all(takes),
        Pat::Paren(_) | Pat::Slice(_) | Pat::Tuple(_) => subpatterns(pat).into_iter().all(takes),
        _ => is_standard(pat) && subpatterns(pat).into_iter().all(takes),
    }
}

pub fn has_ref(pat: &Pat) -> bool {
    bindings(pat, true).iter().any(|name| name.by_ref.is_some())
}

pub fn has_ref_mut(pat: &Pat) -> bool {
    let is_ref_mut = |name: &&PatIdent| name.by_ref.is_some() && name.mutability.is_some();
    bindings(pat, true).iter().any(is_ref_mut)
}

/// Whether it is one name for the whole value.
pub fn is_whole(pat: &Pat) -> bool {
    matches!(bare_pattern(pat), Pat::Ident(_))
}

/// The pattern without its parentheses and its type.
pub fn bare_pattern(pat: &Pat) -> &Pat {
    match pat {
        Pat::Paren(node) => bare_pattern(&node.pat),
        Pat::Type(node) => bare_pattern(&node.pat),
        other => other,
    }
}

/// The pattern `ident` or `mut ident`.
pub fn binding(ident: &Ident, mutable: bool) -> Pat {
    Pat::Ident(PatIdent {
        attrs: Vec::new(),
        by_ref: None,
        mutability: mutable.then(|| Token![mut](Span::mixed_site())),
        ident: ident.clone(),
        subpat: None,
    })
}

/// The pattern `(a, b)`, or `(a,)`.
pub fn tuple(fields: Vec<Pat>) -> Pat {
    let mut elems = Punctuated::from_vec(fields);
    if elems.len() == 1 {
        elems.push_punct(Token![,](Span::mixed_site()));
    }
    Pat::Tuple(syn::PatTuple {
        attrs: Vec::new(),
        paren_token: syn::token::Paren(Span::mixed_site()),
        elems,
    })
}

/// The pattern with only the parts for which `select` gives tokens, and `_` for all else. `None` if
/// there is no such part.
pub fn narrowed(pat: &Pat, select: &dyn Fn(&Pat) -> Option<TokenStream>) -> Option<TokenStream> {
    let all = |elems: &Punctuated<Pat, Token![,]>| {
        let parts: Vec<_> = elems.iter().map(|pat| narrowed(pat, select)).collect();
        parts.iter().any(Option::is_some).then(|| {
            let written = elems.iter().zip(&parts).map(|(pat, part)| match part {
                Some(part) => part.clone(),
                None if is_rest(pat) => code!(..),
                None => code!(_),
            });
            code!(#(#written,)*)
        })
    };
    select(pat).or_else(|| match pat {
        Pat::Paren(_) | Pat::Type(_) => narrowed(bare_pattern(pat), select),
        Pat::Reference(syn::PatReference {
            mutability, pat, ..
        }) => narrowed(pat, select).map(|part| code!(&#mutability (#part))),
        Pat::Slice(node) => all(&node.elems).map(|parts| code!([#parts])),
        Pat::Tuple(node) => all(&node.elems).map(|parts| code!((#parts))),
        Pat::TupleStruct(syn::PatTupleStruct {
            path,
            elems,
            qself: None,
            ..
        }) => all(elems).map(|parts| code!(#path(#parts))),
        Pat::Struct(syn::PatStruct {
            path,
            fields,
            qself: None,
            ..
        }) => {
            let field = |syn::FieldPat { member, pat, .. }: &syn::FieldPat| {
                narrowed(pat, select).map(|part| code!(#member: #part,))
            };
            let fields: Vec<_> = fields.iter().filter_map(field).collect();
            (!fields.is_empty()).then(|| code!(#path { #(#fields)* .. }))
        }
        _ => None,
    })
}

/// `..` or `name @ ..`.
fn is_rest(pat: &Pat) -> bool {
    matches!(
        (pat, &subpatterns(pat)[..]),
        (Pat::Rest(_), _) | (Pat::Ident(_), [Pat::Rest(_)])
    )
}

/// `Some(pat)`, whatever the user has in scope.
pub fn some(pat: Pat, at: Span) -> Pat {
    Pat::TupleStruct(syn::PatTupleStruct {
        attrs: Vec::new(),
        qself: None,
        path: super::runtime_path("Some", at).path,
        paren_token: syn::token::Paren(super::generated(at)),
        elems: [pat].into_iter().collect(),
    })
}

/// The sub-patterns of a tuple, a struct or a slice, to change them.
fn fields_mut(pat: &mut Pat) -> Vec<&mut Pat> {
    match pat {
        Pat::Paren(node) => vec![&mut node.pat],
        Pat::Slice(node) => node.elems.iter_mut().collect(),
        Pat::Struct(node) => (node.fields.iter_mut())
            .map(|field| {
                field.colon_token.get_or_insert_default();
                &mut *field.pat
            })
            .collect(),
        Pat::Tuple(node) => node.elems.iter_mut().collect(),
        Pat::TupleStruct(node) => node.elems.iter_mut().collect(),
        _ => Vec::new(),
    }
}

/// Calls `visit` on each part of the pattern that has no fields.
pub fn each_leaf(pat: &mut Pat, visit: &mut dyn FnMut(&mut Pat)) {
    let fields = fields_mut(pat);
    if fields.is_empty() {
        return visit(pat);
    }
    fields.into_iter().for_each(|field| each_leaf(field, visit));
}
