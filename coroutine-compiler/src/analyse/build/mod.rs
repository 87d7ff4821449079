//! Builds the flow graph, by walking the body in the order of evaluation.
//!
//! Each declaration, use and assignment of a local adds a node, which follows the current one. The walk also notes
//! what the syntax shows of each local's type, since a macro cannot see types.

mod borrows;
mod contents;
mod control;
mod expr;
mod hints;
mod patterns;

pub use self::borrows::loan;
use self::hints::Typing;
pub use self::patterns::assignee_pattern;
use super::{CutNode, Declaration, Declared, Graph, Hint, Node};
use crate::collections::Map;
use crate::ids::{CutId, DeclarationId, EdgeId, LocalId, MoveId, NodeId, ScopeId, TargetId};
use crate::lower::{Lowered, START};
use crate::parse::Header;
use crate::prelude::*;
use crate::tree::{PARAMETERS, Role};

struct Builder<'a> {
    lowered: &'a Lowered,
    graph: Graph<'a>,
    /// The node that the next one follows, or `None` after a jump.
    current: Option<NodeId>,
    /// The latest declaration that is in scope.
    top: Option<DeclarationId>,
    scope: ScopeId,
    /// The innermost local of each spelling.
    visible: Map<&'a str, LocalId>,
    enclosing: Vec<Enclosing>,
    closures: Vec<expr::Captures>,
    /// The places that the closures so far may own.
    captured: Vec<MoveId>,
    /// A guard that fails moves nothing, so a move in one is left for rustc to object to.
    in_guard: bool,
    /// What is known of the items of each local that is an iterator.
    items: Map<LocalId, Typing>,
}

/// A loop or a labelled block round the current point.
struct Enclosing {
    target: TargetId,
    head: Option<NodeId>,
    /// Where paths leave it.
    exits: Vec<NodeId>,
    /// Whether a macro in it is yet to be counted as an exit. If it suspends, a jump that a macro
    /// hides is made a compile error instead.
    awaits_macro: bool,
}

pub fn build<'a>(lowered: &'a Lowered, header: &Header<'_>) -> Graph<'a> {
    let signature = &header.signature;
    let mut builder = Builder {
        lowered,
        graph: Graph::new(lowered),
        current: None,
        top: None,
        scope: PARAMETERS,
        visible: Map::default(),
        enclosing: Vec::new(),
        closures: Vec::new(),
        captured: Vec::new(),
        in_guard: false,
        items: Map::default(),
    };
    builder.push(Node::Nothing);
    builder.scoped(PARAMETERS, |this| {
        if let Some(context) = lowered.inputs.context {
            this.declare(context, Hint::Reference, None, true);
        }
        for (&local, parameter) in lowered.inputs.parameters.iter().zip(&signature.parameters) {
            let hint = hints::of_type(&parameter.ty);
            this.declare(local, hint, Some(parameter.ty.clone()), true);
            this.graph.locals[local].contents = contents::of_type(&parameter.ty);
        }
        this.cut(START);
        this.flow(&lowered.body);
    });
    let mut graph = builder.graph;
    let names = [
        "addr_of",
        "addr_of_mut",
        "as_mut_ptr",
        "as_mut_ptr_range",
        "as_ptr",
        "as_ptr_range",
        "ptr",
        "unsafe",
    ];
    graph.has_raw_pointers |= names
        .iter()
        .any(|name| lowered.tables.names.is_written(name));
    graph.is_reachable = graph.nodes.table(false);
    let mut pending = vec![NodeId(0)];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut graph.is_reachable[node], true) {
            pending.extend(&graph.successors[node]);
        }
    }
    graph
}

impl<'a> Builder<'a> {
    fn push(&mut self, node: Node) -> NodeId {
        let id = self.graph.nodes.push(node);
        self.graph.successors.push(Vec::new());
        if let Some(previous) = self.current.replace(id) {
            self.graph.successors[previous].push(id);
        }
        id
    }

    /// Ends the current path.
    fn edge(&mut self, edge: EdgeId) -> NodeId {
        self.graph.edges[edge] = self.push(Node::Edge(edge));
        self.current = None;
        self.graph.edges[edge]
    }

    /// Ends a path that branches off here, and goes on with the other.
    fn fork(&mut self, edge: EdgeId) -> NodeId {
        let fork = self.current;
        let node = self.edge(edge);
        self.current = fork;
        node
    }

    /// Goes on from where these paths meet.
    fn merge(&mut self, ends: &[NodeId]) -> NodeId {
        self.current = None;
        let id = self.push(Node::Nothing);
        ends.iter()
            .for_each(|&end| self.graph.successors[end].push(id));
        id
    }

    fn cut(&mut self, cut: CutId) -> NodeId {
        let edge = self.edge(self.lowered.cuts[cut].edge);
        let node = self.merge(&[edge]);
        self.graph.cuts[cut] = CutNode {
            node,
            top: self.top,
            scope: self.scope,
        };
        node
    }

    fn add_declaration(&mut self, what: Declared<'a>) {
        let declaration = Declaration {
            previous: self.top,
            scope: self.scope,
            what,
        };
        self.top = Some(self.graph.declarations.push(declaration));
    }

    fn declare(&mut self, local: LocalId, hint: Hint, ty: Option<syn::Type>, is_initialised: bool) {
        let shadows = self
            .visible
            .insert(&self.lowered.tables.locals[local].spelling, local);
        if let Some(outer) = shadows.filter(|_| self.closures.is_empty()) {
            self.graph.locals[outer].is_shadowed = true;
        }
        let first = self.push(Node::Declare(local));
        let facts = &mut self.graph.locals[local];
        (facts.scope, facts.nodes, facts.shadows) = (self.scope, first..first, shadows);
        let is_position = self.lowered.tables.locals[local].role == Role::Position;
        facts.hint = if is_position { Hint::Scalar } else { hint };
        (facts.ty, facts.is_initialised, facts.follows) = (ty, is_initialised, self.top);
        self.add_declaration(Declared::Local(local));
    }

    fn scoped(&mut self, scope: ScopeId, visit: impl FnOnce(&mut Self)) {
        let (top, outer) = (self.top, std::mem::replace(&mut self.scope, scope));
        visit(self);
        self.close_scope(top);
        self.scope = outer;
    }

    fn close_scope(&mut self, top: Option<DeclarationId>) {
        while let Some(id) = self.top.filter(|&id| Some(id) != top) {
            self.top = self.graph.declarations[id].previous;
            let Some(local) = self.graph.declarations[id].local() else {
                continue;
            };
            let (facts, spelling) = (
                &mut self.graph.locals[local],
                &*self.lowered.tables.locals[local].spelling,
            );
            facts.nodes.end = self.graph.nodes.next_id();
            match facts.shadows {
                Some(outer) => self.visible.insert(spelling, outer),
                None => self.visible.remove(&spelling),
            };
        }
    }
}
