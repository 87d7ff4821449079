//! Replaces each site in a piece by the code that it stands for.

mod handover;
mod macros;
mod paths;

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use syn::{Block, Expr, Stmt};

use self::macros::close_macro;
use self::paths::{followed_by, followed_in_place_by};
use super::Emitter;
use super::rebind::Arrival;
use crate::site::{self, Site, TargetId};
use crate::syntax::{self, Visitor};

struct Rewriter<'a> {
    emitter: &'a Emitter<'a>,
    piece: usize,
    arrival: &'a Arrival<'a>,
    /// Whether this is inside the loop that the piece's resident locals belong to.
    is_resident: bool,
    /// Whether all that has been entered so far are the blocks round the piece's entry.
    is_at_entry: bool,
    /// The loops of which the piece has only the rest of a turn.
    turns: Vec<TargetId>,
    labels: HashSet<String>,
}

pub fn rewrite(body: &mut Expr, emitter: &Emitter<'_>, piece: usize, arrival: &Arrival<'_>) {
    Rewriter {
        emitter,
        piece,
        arrival,
        is_resident: false,
        is_at_entry: piece > 0,
        turns: Vec::new(),
        labels: HashSet::new(),
    }
    .visit_expr(body);
}

fn verbatim_block(code: TokenStream) -> Expr {
    syntax::block(syntax::braces(vec![syntax::verbatim(code)]))
}

impl Rewriter<'_> {
    fn site(&mut self, site: &Site, mut inner: Expr) -> Expr {
        let (emitter, holds_entry) = (self.emitter, self.is_at_entry);
        match site {
            Site::Assign(locals) => return self.assign(locals, inner),
            Site::Loop(target) | Site::Labelled(target) => return self.target(*target, inner),
            Site::Turn(target) => {
                self.turns.push(*target);
                self.visit_expr(&mut inner);
                self.turns.pop();
                return self.maybe_labelled("turn", *target, inner);
            }
            _ => self.visit_expr(&mut inner),
        }
        match site {
            Site::Use(local)
                if self.is_resident
                    && self
                        .arrival
                        .field(*local)
                        .is_some_and(|field| field.is_resident) =>
            {
                let at = syntax::as_ident(&inner).map_or_else(Span::call_site, syn::Ident::span);
                syntax::deref(syntax::path(&syntax::located(
                    &emitter.variables[*local].saved,
                    at,
                )))
            }
            Site::Macro(known) => close_macro(known, inner),
            Site::Return => self.return_(inner),
            Site::Jump(jump) => self.jump(*jump, inner),
            Site::Branch {
                scope,
                declared,
                edge,
                ends_temporaries,
            } => {
                let stmts = if holds_entry {
                    self.arrival.rebind(*scope)
                } else {
                    emitter.declared(declared)
                };
                // Without its `if`, a branch needs a block to end its temporaries.
                if !stmts.is_empty() || holds_entry {
                    inner = enclose(stmts, inner);
                }
                if *ends_temporaries {
                    followed_by(inner, &self.stores(*edge))
                } else {
                    followed_in_place_by(inner, &self.stores(*edge))
                }
            }
            Site::Chain(failures) => self.chain(failures, inner),
            Site::Lazy { skip, end } => self.lazy(*skip, *end, inner),
            Site::Suspend(point) => self.suspend(*point, &inner),
            Site::Goto(cut, edge) => self.goto(*cut, *edge),
            Site::Resumed(point) if emitter.body.points[*point].is_child => {
                let at = emitter.body.points[*point].span;
                verbatim_block(code!(at => output))
            }
            Site::Resumed(_) => syntax::block(syntax::braces(Vec::new())),
            Site::Never => syntax::call(code!(__co::diverge), vec![inner], Span::call_site()),
            _ => inner,
        }
    }

    fn return_(&self, mut inner: Expr) -> Expr {
        if let Expr::Return(node) = &mut inner {
            let at = node.return_token.span;
            let value = node
                .expr
                .take()
                .map_or_else(|| syntax::unit(at), |value| *value);
            node.expr = Some(Box::new(Expr::Verbatim(
                self.emitter.send(&code!(at => __co::Step::Done(#value))),
            )));
        }
        inner
    }
}

/// `{ stmts; inner }`, as a single block where that means the same.
pub fn enclose(mut stmts: Vec<Stmt>, inner: Expr) -> Expr {
    match inner {
        Expr::Block(mut node) if can_splice(&node) => {
            stmts.append(&mut node.block.stmts);
            node.block.stmts = stmts;
            Expr::Block(node)
        }
        other => syntax::sequence(stmts, other),
    }
}

/// A tail expression needs its own block, whose edition says when its temporaries drop.
fn can_splice(node: &syn::ExprBlock) -> bool {
    let has_tail = match node.block.stmts.last() {
        Some(Stmt::Expr(Expr::Verbatim(code), None)) => !code
            .clone()
            .into_iter()
            .last()
            .is_some_and(|last| crate::tokens::is_punct(&last, ';')),
        last => matches!(last, Some(Stmt::Expr(_, None))),
    };
    node.label.is_none()
        && node.attrs.is_empty()
        && !has_tail
        && !node
            .block
            .stmts
            .iter()
            .any(|stmt| matches!(stmt, Stmt::Item(_)))
}

impl Visitor for Rewriter<'_> {
    fn visit_expr(&mut self, expr: &mut Expr) {
        if let Some((id, inner)) = site::open(expr) {
            let (sites, inner) = (&self.emitter.body.sites, syntax::take(inner));
            *expr = self.site(&sites[id], inner);
            return;
        }
        self.is_at_entry &= matches!(expr, Expr::Block(_) | Expr::Unsafe(_));
        syntax::walk_expr(self, expr);
        if let Expr::If(node) = expr {
            node.else_branch
                .take_if(|(_, otherwise)| syntax::is_empty_block(otherwise));
            // A let chain may have become a labelled block, which cannot follow `else`.
            if let Some((_, otherwise)) = &mut node.else_branch
                && matches!(&**otherwise, Expr::Block(block) if block.label.is_some())
            {
                **otherwise = syntax::sequence(Vec::new(), syntax::take(otherwise));
            }
        }
    }

    fn visit_block(&mut self, block: &mut Block) {
        let emitter = self.emitter;
        let stmts = std::mem::take(&mut block.stmts);
        let (count, mut is_generated_so_far) = (stmts.len(), true);
        for (index, mut stmt) in stmts.into_iter().enumerate() {
            let site = if let Stmt::Expr(expr, _) = &stmt {
                emitter.body.sites.of(expr)
            } else {
                None
            };
            match site {
                Some(Site::Rebind(scope)) => block.stmts.extend(self.arrival.rebind(*scope)),
                Some(Site::Declared(locals)) => {
                    // The first value of a local may be all that this piece knows of it.
                    if let Some(Stmt::Local(local)) = block.stmts.last_mut()
                        && locals.iter().any(|&id| {
                            emitter.graph.locals[id].is_assigned && emitter.plan.keeping[id].crosses
                        })
                    {
                        local
                            .attrs
                            .push(syn::parse_quote!(#[allow(unused_variables)]));
                    }
                    block.stmts.extend(emitter.declared(locals));
                }
                _ => {
                    let is_wrapper = count == 1
                        && matches!(stmt, Stmt::Expr(Expr::Group(_) | Expr::Block(_), None));
                    let may_splice = matches!(site, Some(Site::Suspend(_) | Site::Goto(..)))
                        || (is_generated_so_far && site.is_some());
                    is_generated_so_far = false;
                    self.visit_stmt(&mut stmt);
                    match stmt {
                        Stmt::Expr(Expr::Block(inner), _)
                            if is_wrapper
                                && inner.label.is_none()
                                && inner.attrs.is_empty()
                                && matches!(site, Some(Site::Branch { .. })) =>
                        {
                            *block = inner.block
                        }
                        Stmt::Expr(Expr::Block(inner), _)
                            if inner.block.stmts.is_empty() && site.is_some() => {}
                        Stmt::Expr(Expr::Block(inner), _)
                            if may_splice && index + 1 == count && can_splice(&inner) =>
                        {
                            block.stmts.extend(inner.block.stmts)
                        }
                        // Another piece may be the one that uses it.
                        Stmt::Item(syn::Item::Use(import)) => block.stmts.push(Stmt::Item(
                            syn::Item::Verbatim(code!(#[allow(unused_imports)] #import)),
                        )),
                        Stmt::Item(syn::Item::Macro(definition)) => block.stmts.push(Stmt::Item(
                            syn::Item::Verbatim(code!(#[allow(unused_macros)] #definition)),
                        )),
                        other => block.stmts.push(other),
                    }
                }
            }
        }
    }

    fn visit_type(&mut self, _: &mut syn::Type) {}
}
