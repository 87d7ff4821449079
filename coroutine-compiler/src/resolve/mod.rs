//! Resolves names to locals, and records what happens to each local in a flow graph.
//!
//! The graph covers code that does not suspend as well, since a move or an assignment there decides
//! what a later yield saves. Its nodes are numbered in source order, so the scope of a local is a
//! range of them.

mod control;
mod expr;
mod graph;
mod hint;
mod methods;
mod pattern;

use std::collections::HashMap;

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Item, Stmt};

pub use self::graph::*;
pub use self::pattern::name_assignees;
use crate::input::Signature;
use crate::prepare::Body;
use crate::site::{CutId, LocalId, NodeId, Point, ScopeId, Site, Sites, Statement, TargetId};
use crate::syntax::{self, Errors, Names};
use crate::tokens;

pub fn resolve(
    body: &mut Body,
    signature: &Signature,
    names: &Names,
    start: Span,
) -> syn::Result<Graph> {
    let mut resolver = Resolver {
        graph: Graph {
            point_cuts: vec![START; body.points.len()],
            ..Graph::default()
        },
        sites: &mut body.sites,
        points: &body.points,
        names,
        current: None,
        top: None,
        scope: PARAMETERS,
        scopes: 1,
        enclosing: Vec::new(),
        closures: Vec::new(),
        in_guard: false,
        items: HashMap::new(),
        errors: Errors::default(),
    };
    resolver.current = Some(resolver.graph.add(Node::Nothing));
    if let Some(context) = &signature.context {
        let id = resolver.declare(&context.ident, false, Hint::Reference, None, true);
        resolver.graph.locals[id].is_context = true;
    }
    for parameter in &signature.parameters {
        let hint = hint::of_parameter(&parameter.ty, &signature.called_once);
        let id = resolver.declare(
            &parameter.ident,
            parameter.mutable,
            hint,
            Some(parameter.ty.clone()),
            true,
        );
        let local = &mut resolver.graph.locals[id];
        local.attrs.clone_from(&parameter.attrs);
        if parameter.is_receiver {
            (local.name, local.is_mentioned) = ("self".to_owned(), true);
        }
    }
    resolver.cut(start);
    resolver.value(&mut body.expr);
    resolver.close_scope(None, PARAMETERS);
    resolver.errors.finish().map(|()| resolver.graph)
}

struct Resolver<'a> {
    graph: Graph,
    sites: &'a mut Sites,
    points: &'a [Point],
    /// The names that the user wrote.
    names: &'a Names,
    /// The node that the next one follows, or `None` after a jump.
    current: Option<NodeId>,
    /// The latest declaration that is in scope.
    top: Option<DeclarationId>,
    scope: ScopeId,
    scopes: usize,
    /// The loops and labelled blocks round this point, and the edges that break out of each.
    enclosing: Vec<(TargetId, Vec<NodeId>)>,
    closures: Vec<expr::Captures>,
    /// A guard that fails moves nothing, so a move in one is left for rustc to object to.
    in_guard: bool,
    /// What is known of the items of each local that is an iterator.
    items: HashMap<LocalId, hint::Source>,
    errors: Errors,
}

impl Resolver<'_> {
    fn push(&mut self, node: Node) -> NodeId {
        let id = self.graph.add(node);
        if let Some(previous) = self.current.replace(id) {
            self.graph.successors[previous].push(id);
        }
        id
    }

    /// Ends the current path in an edge, on which generated code can be placed.
    fn edge(&mut self) -> NodeId {
        let edge = self.push(Node::Edge);
        self.current = None;
        edge
    }

    /// Goes on from where these edges meet.
    fn merge(&mut self, edges: &[NodeId]) -> NodeId {
        self.current = None;
        let id = self.push(Node::Nothing);
        edges
            .iter()
            .for_each(|&edge| self.graph.successors[edge].push(id));
        id
    }

    fn cut(&mut self, span: Span) -> CutId {
        let edge = self.edge();
        let node = self.merge(&[edge]);
        self.graph.cuts.push(Cut {
            edge,
            node,
            top: self.top,
            span,
        });
        self.graph.cuts.len() - 1
    }

    fn add_declaration(&mut self, what: Declared) {
        self.graph.declarations.push(Declaration {
            previous: self.top,
            scope: self.scope,
            what,
        });
        self.top = Some(self.graph.declarations.len() - 1);
    }

    fn declare(
        &mut self,
        ident: &Ident,
        mutable: bool,
        hint: Hint,
        ty: Option<syn::Type>,
        initialised: bool,
    ) -> LocalId {
        let id = self.graph.locals.len();
        let name = ident.unraw().to_string();
        let hidden: Vec<_> = self.named(&name).collect();
        if self.closures.is_empty() {
            hidden
                .iter()
                .for_each(|&outer| self.graph.locals[outer].is_shadowed = true);
        }
        let first = self.push(Node::Declare(id));
        self.graph.locals.push(Local {
            mutable,
            initialised,
            hint,
            ty,
            is_generated: !self.names.is_used(&name),
            shadows: !hidden.is_empty(),
            nodes: first..first,
            ..Local::new(ident)
        });
        self.add_declaration(Declared::Local(id));
        id
    }

    /// The locals in scope with this name, innermost first.
    fn named(&self, name: &str) -> impl Iterator<Item = LocalId> {
        self.graph
            .locals_from(self.top)
            .filter(move |&id| self.graph.locals[id].spelling == name)
    }

    fn lookup(&self, name: &str, span: Span) -> Option<LocalId> {
        let candidates: Vec<_> = self.named(name).collect();
        if candidates.len() > 1 {
            let hygiene = syntax::hygiene_of(span);
            let same = candidates
                .iter()
                .find(|&&id| syntax::hygiene_of(self.graph.locals[id].ident.span()) == hygiene);
            return same.or(candidates.first()).copied();
        }
        candidates.first().copied()
    }

    /// The locals that unparsed tokens name, directly or through a macro defined in the body.
    fn mentioned_in(&self, code: &proc_macro2::TokenStream) -> Vec<LocalId> {
        let variables = tokens::variables(code.clone());
        let mut locals: Vec<_> = variables
            .iter()
            .filter_map(|(name, span)| self.lookup(name, *span))
            .collect();
        for declaration in self.graph.declarations_from(self.top) {
            if let Declared::Macro(definition, mentions) = &declaration.what
                && definition
                    .ident
                    .as_ref()
                    .is_some_and(|name| tokens::contains(code.clone(), &name.to_string()))
            {
                locals.extend(mentions);
            }
        }
        locals.sort_unstable();
        locals.dedup();
        locals
    }

    /// Runs `visit` in a new scope, and returns that scope.
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) -> ScopeId {
        let (top, outer, scope) = self.open_scope();
        visit(self);
        self.close_scope(top, outer);
        scope
    }

    /// Returns what [`Self::close_scope`] needs, and the new scope.
    fn open_scope(&mut self) -> (Option<DeclarationId>, ScopeId, ScopeId) {
        self.scopes += 1;
        let outer = std::mem::replace(&mut self.scope, self.scopes - 1);
        (self.top, outer, self.scope)
    }

    fn close_scope(&mut self, top: Option<DeclarationId>, outer: ScopeId) {
        while let Some(id) = self.top.filter(|&id| Some(id) != top) {
            let declaration = &self.graph.declarations[id];
            self.top = declaration.previous;
            if let Declared::Local(local) = declaration.what {
                self.graph.locals[local].nodes.end = self.graph.nodes.len();
            }
        }
        self.scope = outer;
    }

    /// Resolves a block, and makes it a site if it suspends.
    fn block(&mut self, expr: &mut Expr) {
        let block = match expr {
            Expr::Block(node) => &mut node.block,
            _ => return,
        };
        let mut statements = Vec::new();
        let scope = self.scoped(|this| statements = this.statements(block));
        if statements.iter().any(|statement| statement.after.is_some()) {
            self.sites
                .wrap_in_place(Site::Scope(scope, statements), expr);
        }
    }

    fn statements(&mut self, block: &mut syn::Block) -> Vec<Statement> {
        // An import is visible in its whole block, also before it.
        for stmt in &block.stmts {
            if let Stmt::Item(Item::Use(import)) = stmt {
                self.add_declaration(Declared::Import(import.clone()));
            }
        }
        let mut statements = Vec::new();
        for stmt in &mut block.stmts {
            let (suspensions, mut declared) = (self.graph.suspensions, Vec::new());
            match stmt {
                Stmt::Local(local) => declared = self.local(local),
                Stmt::Expr(expr, _) => self.value(expr),
                Stmt::Item(Item::Macro(definition)) => {
                    let mentions = self.mentioned_in(&definition.mac.tokens);
                    self.add_declaration(Declared::Macro(definition.clone(), mentions));
                }
                _ => {}
            }
            let after = (self.graph.suspensions > suspensions)
                .then(|| self.cut(self.graph.last_suspension.unwrap_or_else(Span::call_site)));
            statements.push(Statement { declared, after });
        }
        statements
    }

    fn local(&mut self, local: &mut syn::Local) -> Vec<LocalId> {
        let (first_local, first_capture) = (self.graph.locals.len(), self.graph.captured.len());
        let mut source = hint::Source::default();
        if let Some(init) = &mut local.init {
            source = self.source(&init.expr);
            let place = self.scrutinee(&mut init.expr);
            let is_refutable = init.diverge.is_some();
            if let Some((_, otherwise)) = &mut init.diverge {
                let fork = self.current;
                self.pattern_failed(place.as_ref(), &local.pat);
                self.value(otherwise);
                self.current = fork;
            }
            self.pattern_matched(place.as_ref(), &local.pat, is_refutable);
            self.note_closures(&mut source, first_local, first_capture);
        }
        let is_refutable = local
            .init
            .as_ref()
            .is_some_and(|init| init.diverge.is_some());
        let declared = self.bind(&local.pat, source, is_refutable, local.init.is_some());
        for &id in &declared {
            self.graph.locals[id].attrs.clone_from(&local.attrs);
        }
        declared
    }
}

/// Wraps the statements of a block in one expression, which can become a site.
fn as_expr(block: &mut syn::Block) -> &mut Expr {
    let inner = syn::Block {
        brace_token: block.brace_token,
        stmts: std::mem::take(&mut block.stmts),
    };
    block.stmts.push(Stmt::Expr(syntax::block(inner), None));
    match &mut block.stmts[0] {
        Stmt::Expr(expr, _) => expr,
        _ => unreachable!("it was pushed just now"),
    }
}
