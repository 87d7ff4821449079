//! Writes the enum, its transition, and the function that returns the machine.

mod census;
mod checks;
mod decisions;
mod dispatch;
mod fallback;
mod impls;
mod inferred;
mod layout;
mod loader;
mod named;
mod named_type;
mod rebind;
mod rewrite;
mod saving;
mod signature;
mod states;
mod variables;

use proc_macro2::TokenStream;
use syn::{Attribute, Ident};

use self::census::Census;
use self::dispatch::Stages;
pub use self::fallback::fallback;
pub use self::signature::Header;
use self::states::States;
use self::variables::Variables;
use crate::prepare::Body;
use crate::resolve::Graph;
use crate::saved::Plan;
use crate::split::Piece;
use crate::syntax::Names;

#[derive(Default)]
pub struct Expansion {
    pub function: TokenStream,
    /// Items that go beside the function, or beside its `impl` block.
    pub siblings: TokenStream,
}

/// The output of every earlier stage.
pub struct Compiled {
    pub inner_attrs: Vec<Attribute>,
    pub body: Body,
    pub graph: Graph,
    pub pieces: Vec<Piece>,
    pub plan: Plan,
}

struct Emitter<'a> {
    header: &'a Header<'a>,
    inner_attrs: &'a [Attribute],
    body: &'a Body,
    graph: &'a Graph,
    pieces: &'a [Piece],
    plan: &'a Plan,
    /// By piece.
    census: Vec<Census>,
    /// By node.
    reachable: Vec<bool>,
    /// By local.
    variables: Vec<Variables>,
    states: States,
    stages: Stages,
    context: Ident,
}

pub fn emit(
    header: &Header<'_>,
    mut compiled: Compiled,
    mut names: Names,
) -> syn::Result<Expansion> {
    let Compiled {
        inner_attrs,
        body,
        graph,
        pieces,
        plan,
    } = &mut compiled;
    let census: Vec<_> = pieces
        .iter_mut()
        .map(|piece| Census::of(piece, &body.sites, graph, plan))
        .collect();
    let variables = Variables::for_all(graph, plan, pieces, &census, &mut names);
    let states = States::new(header, &body.points, graph, plan, pieces);
    let stages = Stages::new(&states, pieces, &census, graph);
    let context = header
        .signature
        .context
        .as_ref()
        .map_or_else(|| names.claim("cx"), |context| context.ident.clone());
    let emitter = Emitter {
        header,
        inner_attrs,
        body,
        graph,
        pieces,
        plan,
        census,
        reachable: graph.reachable(),
        variables,
        states,
        stages,
        context,
    };
    match &header.options.name {
        Some(name) => emitter.named(name),
        None => emitter.inferred(),
    }
}
