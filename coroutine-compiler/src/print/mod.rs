//! Stage 8: writes the planned machine as tokens.

mod arm;
mod checks;
mod decisions;
mod enums;
mod fallback;
mod fallible;
mod impls;
mod inferred;
mod keys;
mod layout;
mod lifetimes;
mod loader;
mod locals;
mod named;
mod named_type;
mod questions;
mod quiet;
mod sharing;
mod signature;
mod transition;
mod user;
mod whole;

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::Ident;

use self::enums::Parameters;
pub use self::fallback::fallback;
use crate::analyse::Analysis;
use crate::lower::Lowered;
use crate::parse::{Header, Surroundings};
use crate::plan::Machine;
use crate::simplify::Simplified;
use crate::tree::{Expr, Tables};

/// The output of this stage.
#[derive(Default)]
pub struct Printed {
    pub function: TokenStream,
    /// Items that go beside the function, or beside its `impl` block.
    pub siblings: TokenStream,
}

struct Printer<'a> {
    header: &'a Header<'a>,
    surroundings: &'a Surroundings,
    lowered: &'a Lowered,
    tables: &'a Tables,
    analysis: &'a Analysis<'a>,
    machine: &'a Machine<'a>,
    parameters: Parameters,
    /// The state enum, as the transition names it.
    states: Ident,
    /// The body before lowering, if rustc is to check that too.
    whole: Option<&'a Expr>,
    /// How many arguments have been given a witness.
    witnesses: std::cell::Cell<usize>,
    /// The questions about the type of a local, by their text, each with its number.
    asked: std::cell::RefCell<std::collections::HashMap<String, (usize, TokenStream)>>,
}

pub fn print<'a>(
    header: &'a Header<'a>,
    surroundings: &'a Surroundings,
    lowered: &'a Lowered,
    analysis: &'a Analysis<'a>,
    Simplified(machine): &'a Simplified<'a>,
    whole: Option<&'a Expr>,
) -> syn::Result<Printed> {
    let name = header.options.name.as_ref();
    let printer = Printer {
        header,
        surroundings,
        lowered,
        tables: &lowered.tables,
        analysis,
        machine,
        whole,
        witnesses: 0.into(),
        asked: Default::default(),
        parameters: Parameters::new(machine, &lowered.tables),
        states: name
            .cloned()
            .unwrap_or_else(|| Ident::new("__CoroutineState", Span::call_site())),
    };
    match name {
        Some(name) => printer.named(name),
        None => printer.inferred(),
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

/// A keyword with the span, and so with the edition, of the one that the user wrote.
fn keyword(word: &str, span: Span) -> Ident {
    Ident::new(word, span)
}
