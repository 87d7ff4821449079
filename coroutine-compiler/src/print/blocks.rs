//! Writes a `co::block!`: the machine of a coroutine, as an expression in the transition of its parent.
//!
//! Loading needs the block's own transition, a closure, and cannot run the parent up to where that stands.
//! So if the parent can be loaded, the closure goes behind the parent's transition, and the block gets a
//! blank machine from there as a load does:
//!
//! ```text
//! enum __CoroutineState1 { .. }
//! let (block1_start, block1_machine) = (Type::NEW, Type::NEW);
//! let transition = |..| { .. started(block1_machine, block1_start.like((Start { hits }, ()))) .. };
//! hand_over({ let transition = |..| { .. }; Inferred::new((Done, ()), transition) }, blocks);
//! ```

use proc_macro2::{Span, TokenStream};
use syn::Ident;

use super::{Printer, import, macro_definition};
use crate::analyse::Declared;
use crate::ids::BlockId;
use crate::parse::HAS_SERDE;
use crate::parse::Parameter;
use crate::prelude::*;

/// The parts of a block that go into the expansion of its parent.
pub struct PrintedBlock {
    /// A `match` arm that takes a tuple of the captured locals, and makes the machine.
    pub(super) arm: TokenStream,
    /// What goes before the transition of a parent that can be loaded, and what goes behind it.
    before: TokenStream,
    behind: TokenStream,
}

fn argument(parameter: &Parameter) -> Ident {
    quote::format_ident!("{}_argument", parameter.ident, span = Span::mixed_site())
}

impl Printer<'_> {
    /// Whether the items of the body stand apart from the transition, for all that needs them to see.
    pub(super) fn shares_items(&self) -> bool {
        let has_blocks = self.header.block.is_some() || !self.blocks.values().is_empty();
        self.lowered.is_loaded && self.header.options.name.is_none() && has_blocks
    }

    pub fn block(&self) -> PrintedBlock {
        let (header, start) = (self.header, self.start(&argument));
        let arguments = header.signature.parameters.iter().map(argument);
        let (_, wrap) = header.wrapper(&[]);
        // Iterating would lose an output that may be an error.
        let fails = (!header.has_input()).then_some(!header.returns_unit());
        let wrap = match fails {
            Some(fails) => code!(#wrap::<_, #fails>),
            None => wrap,
        };
        let attrs = &self.surroundings.inner_attrs;
        if !HAS_SERDE || !self.shares_items() {
            let (items, machine) = (self.items(), self.machine(&start, &code!(), &code!()));
            return PrintedBlock {
                arm: code!((#(#arguments,)*) => { #(#attrs)* #items #machine #wrap(machine) }),
                before: code!(),
                behind: code!(),
            };
        }
        let [of_start, of_machine] = ["start", "machine"].map(|role| {
            let number = header.block.as_deref().unwrap_or_default();
            quote::format_ident!("block{number}_{role}", span = Span::mixed_site())
        });
        let (states, defaults) = (&self.states, self.defaults());
        let blank = code!(#of_start.like((#states::Done, __co::Default::default())));
        let (default_types, loader) = (self.declare_default_types(), code!(.loaded_by(#defaults)));
        let machine = self.machine(&blank, &default_types, &loader);
        // What follows in the parent may need the type of the output.
        let preview = (!header.returns_unit()).then(|| {
            let machine = self.machine(&blank, &default_types, &code!());
            code!(__co::types_only!(#machine __co::same_output(#of_machine, machine);))
        });
        let preview = preview.unwrap_or_else(|| code!(__co::has_no_output(#of_machine)));
        let (items, before, behind) = (self.items(), self.before_blocks(), self.behind_blocks());
        PrintedBlock {
            arm: code! {
                (#(#arguments,)*) => {
                    let start = #of_start.like(#start);
                    #preview;
                    #wrap(__co::started(#of_machine, start))
                }
            },
            before: code!(#items #before let (#of_start, #of_machine) = (__co::Type::NEW, __co::Type::NEW);),
            behind: code! {
                {
                    #(#attrs)*
                    #machine
                    __co::hand_over_block(loader, #of_machine.like(machine), blocks);
                }
                #behind
            },
        }
    }

    pub(super) fn before_blocks(&self) -> Option<TokenStream> {
        let (items, blocks) = (self.surroundings.items.first(), self.blocks.values().iter());
        let before = blocks.map(|block| &block.before);
        self.shares_items().then(|| code!(#items #(#before)*))
    }

    /// Each has the imports and macros round it that it has where it is written.
    pub(super) fn behind_blocks(&self) -> TokenStream {
        let graph = &self.analysis.graph;
        let within = |id: BlockId| {
            let top = graph.blocks.get(&id).copied().flatten();
            let declarations = graph.declarations_from(top);
            declarations.fold(self.blocks[id].behind.clone(), |inner, declaration| {
                let item = match declaration.what {
                    Declared::Import(item) => import(item),
                    Declared::Macro(item) => macro_definition(item),
                    _ => return inner,
                };
                code!({ #item #inner })
            })
        };
        self.blocks.ids().map(within).collect()
    }
}
