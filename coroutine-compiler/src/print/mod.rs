//! Stage 8: writes the planned machine as tokens.
//!
//! The user's tokens keep their spans, and with them their edition and their place in errors. Generated variables
//! and labels are hygienic, and generated paths go through `__co`, so nothing in the user's scope can change them.

mod arm;
mod blocks;
mod checks;
mod decisions;
mod enums;
mod fallback;
mod fallible;
mod impls;
mod inferred;
mod keys;
mod layout;
mod lending;
mod lifetimes;
mod loader;
mod locals;
mod named;
mod named_type;
mod older;
mod probe;
mod questions;
mod quiet;
mod sharing;
mod signature;
mod slots;
mod transition;
mod unsplit;
mod user;
mod whole;

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::Ident;

use self::blocks::PrintedBlock;
use self::enums::Parameters;
pub use self::fallback::fallback;
pub use self::probe::{PROBED_TARGET, SAVABLE};
pub use self::unsplit::unsplit;
use crate::analyse::Analysis;
use crate::collections::Map;
use crate::ids::{BlockId, IdVec};
use crate::lower::Lowered;
use crate::parse::{Header, Surroundings};
use crate::plan::Machine;
use crate::prelude::*;
use crate::simplify::Simplified;
use crate::syntax::tokens::as_generated;
use crate::tree::{Expr, Tables};

/// The output of this stage.
#[derive(Default)]
pub struct Printed {
    pub function: TokenStream,
    /// Items that go beside the function, or beside its `impl` block.
    pub siblings: TokenStream,
}

pub struct Printer<'a> {
    header: &'a Header<'a>,
    surroundings: &'a Surroundings,
    lowered: &'a Lowered,
    tables: &'a Tables,
    analysis: &'a Analysis<'a>,
    machine: &'a Machine<'a>,
    parameters: Parameters,
    /// The state enum, as the transition names it.
    states: Ident,
    /// The enum in which one arm hands its locals to the next.
    block_enum: Ident,
    /// The body before lowering, if rustc is to check that too.
    whole: Option<&'a Expr>,
    blocks: &'a IdVec<BlockId, PrintedBlock>,
    /// How many arguments have been given a witness.
    witnesses: std::cell::Cell<usize>,
    /// The questions about the type of a local, by their text, each with its number.
    asked: std::cell::RefCell<Map<String, (usize, TokenStream)>>,
}

impl<'a> Printer<'a> {
    pub fn new(
        header: &'a Header<'a>,
        surroundings: &'a Surroundings,
        lowered: &'a Lowered,
        analysis: &'a Analysis<'a>,
        Simplified(machine): &'a Simplified<'a>,
        whole: Option<&'a Expr>,
        blocks: &'a IdVec<BlockId, PrintedBlock>,
    ) -> Self {
        let name = header.options.name.clone();
        Self {
            header,
            surroundings,
            lowered,
            tables: &lowered.tables,
            analysis,
            machine,
            whole,
            blocks,
            witnesses: 0.into(),
            asked: Default::default(),
            parameters: Parameters::new(machine, &lowered.tables),
            block_enum: header.item("Block"),
            states: name.unwrap_or_else(|| header.item("CoroutineState")),
        }
    }

    pub fn function(&self) -> syn::Result<Printed> {
        match &self.header.options.name {
            Some(name) => self.named(name),
            None => self.inferred(),
        }
    }
}

impl Header<'_> {
    /// The name of a generated item. Those of a block may stand beside its parent's.
    fn item(&self, name: &str) -> Ident {
        let number = self.block.as_deref().unwrap_or_default().replace('_', "In");
        Ident::new(&format!("__{name}{number}"), Span::call_site())
    }
}

/// The function of a trait that has no body.
pub fn declaration(header: &Header<'_>) -> Printed {
    Printed {
        function: header.function(&header.rewritten(header.wrapper(&[]).0), &code!()),
        siblings: code!(),
    }
}

fn group(delimiter: Delimiter, span: Span, tokens: TokenStream) -> TokenStream {
    let mut group = Group::new(delimiter, tokens);
    group.set_span(span);
    TokenTree::from(group).into()
}

/// A generated variable, of which there is one for each index.
fn numbered(name: &str, index: usize) -> Ident {
    Ident::new(&format!("{name}{}", index + 1), Span::mixed_site())
}

/// An import of the user's. Another arm may be the one that uses it, so no lint must see it.
fn import(item: &syn::ItemUse) -> TokenStream {
    as_generated(code!(#item), usize::MAX)
}

/// The same for a `macro_rules!`.
fn macro_definition(item: &syn::ItemMacro) -> TokenStream {
    as_generated(code!(#[allow(unused_macros)] #item), 1)
}

/// A keyword with the span, and so with the edition, of the one that the user wrote.
fn keyword(word: &str, span: Span) -> Ident {
    Ident::new(word, span)
}
