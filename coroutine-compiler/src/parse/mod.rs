//! Stage 1: reads and validates the options, the signature and the body.
//!
//! The options and the signature make the [`Header`], which every later stage reads. The body stays a tree
//! of syn's, changed only where cutting it up would change its meaning: see `items` and `previews`.

pub mod cfg;
pub mod depth;
mod fingerprint;
mod fragments;
mod header;
mod items;
pub mod lending;
mod options;
mod outline;
mod previews;
mod signature;
#[cfg(test)]
mod tests;
mod types;
mod yields;

use proc_macro2::{Group, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Block};

pub use self::fragments::protect_fragments;
pub use self::header::Header;
pub use self::options::{Derives, HAS_SERDE, Options};
pub use self::outline::Outline;
pub use self::signature::{Function, Owner, Parameter, Signature};
pub use self::types::in_body;
pub use self::yields::{YIELDS, Yield, find_yield, misplaced, refuse_yields_in_item};
use crate::prelude::*;

/// The output of this stage, besides the [`Header`].
pub struct Parsed {
    pub block: Block,
    pub surroundings: Surroundings,
}

/// What goes from the source to the expansion untouched by the stages between.
pub struct Surroundings {
    pub inner_attrs: Vec<Attribute>,
    /// Items of blocks that suspend, to be defined once for all pieces. Each group goes inside the one before.
    pub items: Vec<TokenStream>,
    /// Present if the machine can be saved. The second is that of format 1.
    pub fingerprints: Option<[u64; 2]>,
    /// Empty unless it can be saved.
    pub outline: Outline,
}

pub fn parse(header: &Header<'_>, braces: &Group) -> syn::Result<Parsed> {
    let parser = |input: ParseStream<'_>| {
        Ok((
            input.call(Attribute::parse_inner)?,
            Block::parse_within(input)?,
        ))
    };
    let (inner_attrs, stmts) = parser.parse2(fragments::open_let_fragments(braces.stream()))?;
    let brace_token = syn::token::Brace(braces.delim_span());
    let mut block = Block { brace_token, stmts };
    let (mut fingerprints, mut outline) = Default::default();
    if HAS_SERDE && header.options.derives.uses_serde() {
        fingerprints = Some([
            fingerprint::of(header, braces),
            fingerprint::of_format_1(&block),
        ]);
        outline = Outline::of(header, braces);
    }
    let items = items::hoist(&mut block, braces.stream())?;
    previews::insert(header, &mut block);
    let surroundings = Surroundings {
        inner_attrs,
        items,
        fingerprints,
        outline,
    };
    Ok(Parsed {
        block,
        surroundings,
    })
}
