//! Readies the body for analysis: hoists its items, recognises its macros, and refuses yields in
//! places that cannot suspend.

mod fingerprint;
mod fragments;
mod items;
mod known;
mod recognise;
mod yields;

use proc_macro2::{Group, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Block, Expr, Ident};

pub use self::known::is_pure;
use crate::input::Signature;
use crate::site::{Point, Sites};
use crate::syntax::{self, Names};

pub struct Body {
    /// The user's block, inside one that takes apart the parameters that are patterns.
    pub expr: Expr,
    pub sites: Sites,
    pub points: Vec<Point>,
    /// Items of blocks that suspend, to be defined once for all pieces.
    pub items: TokenStream,
    /// Lint attributes that no single piece could carry.
    pub allowed: Vec<TokenStream>,
    /// Whether a `?` or a macro may return from the body.
    pub hides_returns: bool,
    /// The macros of the runtime that the attribute consumed.
    pub consumed: Vec<Ident>,
    pub fingerprint: u64,
}

pub fn parse(braces: &Group) -> syn::Result<(Vec<Attribute>, Block)> {
    let parser = |input: ParseStream<'_>| {
        Ok((
            input.call(Attribute::parse_inner)?,
            Block::parse_within(input)?,
        ))
    };
    let (attrs, stmts) = parser.parse2(fragments::open_let_fragments(braces.stream()))?;
    Ok((
        attrs,
        Block {
            brace_token: syn::token::Brace(braces.delim_span()),
            stmts,
        },
    ))
}

pub fn prepare(
    mut block: Block,
    signature: &Signature,
    saved: bool,
    names: &Names,
) -> syn::Result<Body> {
    let fingerprint = if saved { fingerprint::of(&block) } else { 0 };
    let items = items::hoist(&mut block)?;
    let mut body = Body {
        expr: with_patterns(block, signature),
        sites: Sites::default(),
        points: Vec::new(),
        items,
        allowed: Vec::new(),
        hides_returns: false,
        consumed: Vec::new(),
        fingerprint,
    };
    recognise::run(
        &mut body,
        signature.receiver().map(|receiver| &receiver.ident),
        names,
    )?;
    Ok(body)
}

/// Binds the parameters that are patterns. Those after the first are all bound again, since the
/// order of declaration is the order of drops.
fn with_patterns(block: Block, signature: &Signature) -> Expr {
    let mut stmts = Vec::new();
    for parameter in signature
        .parameters
        .iter()
        .skip_while(|parameter| parameter.pattern.is_none())
    {
        let argument = || syntax::path(&parameter.ident);
        if !stmts.is_empty() {
            stmts.push(syntax::let_(
                syntax::binding(&parameter.ident, parameter.mutable),
                argument(),
            ));
        }
        stmts.extend(
            parameter
                .pattern
                .clone()
                .map(|pattern| syntax::let_(pattern, argument())),
        );
    }
    if stmts.is_empty() {
        syntax::block(block)
    } else {
        syntax::sequence(stmts, syntax::block(block))
    }
}
