//! Rewrites branches, loops and jumps: their labels, and the stores on their edges.

use proc_macro2::{Span, TokenStream};
use syn::{BinOp, Expr, Lifetime, Stmt};

use super::{Rewriter, verbatim_block};
use crate::resolve;
use crate::site::{Jump, LocalId, NodeId, Site, TargetId};
use crate::split::Entry;
use crate::syntax::{self, Visitor};

/// `{ let value = expr; then; value }`, or just `expr` if there is nothing to do.
pub(super) fn followed_by(expr: Expr, then: &TokenStream) -> Expr {
    if then.is_empty() {
        expr
    } else if syntax::is_empty_block(&expr) {
        verbatim_block(then.clone())
    } else {
        verbatim_block(code!(let value = #expr; #then value))
    }
}

/// The same for a place where Rust does not end temporaries, as a `let` would.
pub(super) fn followed_in_place_by(expr: Expr, then: &TokenStream) -> Expr {
    if then.is_empty() || syntax::is_empty_block(&expr) {
        followed_by(expr, then)
    } else {
        Expr::Verbatim(code!((#expr, { #then }).0))
    }
}

impl Rewriter<'_> {
    pub(super) fn stores(&self, edge: NodeId) -> TokenStream {
        let store = |store: &crate::saved::Store| {
            let variables = &self.emitter.variables[store.local];
            let (keeper, flag) = (variables.keeper_for(store.condition), &variables.cell);
            let at = self.emitter.graph.locals[store.local].ident.span();
            let local = self.emitter.reach(store.local, at);
            code!(__co::keep!(#keeper, #local => #flag);)
        };
        self.emitter.plan.stores(edge).iter().map(store).collect()
    }

    fn label(&mut self, role: &str, target: TargetId) -> Lifetime {
        let name = format!("'{role}{}", target + 1);
        let label = Lifetime::new(&name, Span::mixed_site());
        self.labels.insert(name);
        label
    }

    /// The label, if a jump has used it.
    fn used_label(&mut self, role: &str, target: TargetId) -> Option<Lifetime> {
        let name = format!("'{role}{}", target + 1);
        self.labels
            .remove(&name)
            .then(|| Lifetime::new(&name, Span::mixed_site()))
    }

    pub(super) fn maybe_labelled(&mut self, role: &str, target: TargetId, expr: Expr) -> Expr {
        let Some(label) = self.used_label(role, target) else {
            return expr;
        };
        match expr {
            Expr::Block(syn::ExprBlock {
                label: None, block, ..
            }) => syntax::labelled(&label, block),
            other => syntax::labelled(&label, syntax::braces(vec![Stmt::Expr(other, None)])),
        }
    }

    /// The old value of a flagged local may be in its flag, and drops when the new one arrives.
    pub(super) fn assign(&mut self, locals: &[LocalId], mut inner: Expr) -> Expr {
        let emitter = self.emitter;
        let clear = |place: &Expr| match emitter.body.sites.of(syntax::unparen(place)) {
            Some(Site::Use(local)) if emitter.plan.keeping[*local].is_flagged => {
                let (flag, keeper) = (
                    &emitter.variables[*local].cell,
                    &emitter.variables[*local].keepers[0],
                );
                code!(#flag = #keeper.empty())
            }
            _ => code!(),
        };
        let is_flagged = locals
            .iter()
            .any(|&local| emitter.plan.keeping[local].is_flagged);
        let (Expr::Assign(node), true) = (&mut inner, is_flagged) else {
            self.visit_expr(&mut inner);
            return inner;
        };
        if matches!(syntax::unparen(&node.left), Expr::Group(_)) {
            let clear = clear(&node.left);
            self.visit_expr(&mut inner);
            // One expression, since the old value drops before the temporaries of the new one.
            return Expr::Verbatim(code!((#inner, #clear).0));
        }
        let places = resolve::name_assignees(&mut node.left);
        self.visit_expr(&mut node.right);
        let (pattern, value) = (&node.left, &node.right);
        let mut code = code!(let #pattern = #value;);
        for (mut place, part) in places {
            let clear = clear(&place);
            self.visit_expr(&mut place);
            code.extend(code!((#place = #part, #clear);));
        }
        verbatim_block(code)
    }

    fn exit_stores(&self, target: TargetId) -> TokenStream {
        self.emitter.graph.targets[target]
            .exit
            .map(|edge| self.stores(edge))
            .unwrap_or_default()
    }

    pub(super) fn jump(&mut self, jump: Jump, mut inner: Expr) -> Expr {
        let target = &self.emitter.graph.targets[jump.target];
        // A generated block may now stand between the jump and its loop.
        let is_crossed = target
            .chains
            .iter()
            .any(|&edge| !self.emitter.plan.stores(edge).is_empty());
        let written = target.label.clone().filter(|_| is_crossed);
        let mut label = (target.suspends || (is_crossed && written.is_none())).then_some("loop");
        if jump.is_continue && self.turns.contains(&jump.target) {
            (label, inner) = (Some("turn"), syntax::break_(None, None));
        } else if !jump.is_continue && !self.exit_stores(jump.target).is_empty() {
            label = Some("exit");
        }
        let label = label.map(|role| self.label(role, jump.target)).or(written);
        let stores = self.stores(jump.edge);
        match &mut inner {
            Expr::Continue(node) => node.label = label.or(node.label.take()),
            Expr::Break(node) => {
                node.label = label.or(node.label.take());
                if let Some(value) = &mut node.expr {
                    **value = followed_in_place_by(syntax::take(value), &stores);
                    return inner;
                }
            }
            _ => {}
        }
        if stores.is_empty() {
            inner
        } else {
            verbatim_block(code!(#stores #inner))
        }
    }

    pub(super) fn target(&mut self, id: TargetId, mut inner: Expr) -> Expr {
        let emitter = self.emitter;
        let (target, variant) = (
            &emitter.graph.targets[id],
            &emitter.states.variants[self.piece],
        );
        let residence = variant
            .residence
            .filter(|&index| emitter.plan.residences[index].target == id);
        self.is_resident |= residence.is_some();
        self.visit_expr(&mut inner);
        self.is_resident &= residence.is_none();

        let is_entered = !matches!(inner, Expr::Block(_)) && variant.entry != Entry::Head(id);
        let mut before = if is_entered {
            self.stores(emitter.graph.cuts[emitter.graph.head_of(id)].edge)
        } else {
            code!()
        };
        let generated = self.used_label("loop", id).map(|name| syntax::label(&name));
        let (label, body) = match &mut inner {
            Expr::Block(node) => (&mut node.label, None),
            Expr::Loop(node) => (&mut node.label, Some(&mut node.body)),
            Expr::While(node) => (&mut node.label, None),
            Expr::ForLoop(node) => {
                if !before.is_empty() {
                    let (head, stores) = (&node.expr, std::mem::take(&mut before));
                    *node.expr = syntax::paren(Expr::Verbatim(
                        code!(match (#head) { value => { #stores value } }),
                    ));
                }
                (&mut node.label, None)
            }
            _ => return inner,
        };
        if target.suspends || generated.is_some() {
            *label = generated;
        }
        // Only some pieces have the real loop, so a `break` hidden in a macro must not compile.
        if let Some(body) = body.filter(|_| target.suspends && target.opaque_macro.is_some()) {
            let sealed = syntax::labelled(
                &Lifetime::new("'sealed", Span::mixed_site()),
                syntax::braces(std::mem::take(&mut body.stmts)),
            );
            body.stmts.push(Stmt::Expr(sealed, None));
        }
        let after = self.exit_stores(id);
        if !after.is_empty() {
            inner = self.maybe_labelled("exit", id, verbatim_block(code!(#inner #after)));
        }
        if !before.is_empty() {
            inner = verbatim_block(code!(#before #inner));
        }
        match residence.filter(|_| emitter.census[self.piece].leaves_residence) {
            Some(index) => syntax::block(syntax::braces(vec![
                syntax::statement(inner),
                syntax::verbatim(self.leave(&emitter.states.shared[index])),
            ])),
            None => inner,
        }
    }

    /// Gives each failing link of a let chain an `else` of its own, to store in:
    ///
    /// ```text
    /// 'chain: { if a { if b { break 'chain then } else { stores } } else { stores } otherwise }
    /// ```
    pub(super) fn chain(&self, failures: &[NodeId], mut inner: Expr) -> Expr {
        let stores: Vec<_> = failures.iter().map(|&edge| self.stores(edge)).collect();
        let (Expr::If(node), false) = (&mut inner, stores.iter().all(TokenStream::is_empty)) else {
            return inner;
        };
        let (if_token, then) = (node.if_token, &node.then_branch);
        let mut code = code!(break 'chain (#then););
        for (link, stores) in syntax::conjuncts(&mut node.cond)
            .into_iter()
            .zip(stores)
            .rev()
        {
            syntax::own_parentheses(link);
            code = code!(#if_token #link { #code } else { #stores });
        }
        let otherwise = node.else_branch.as_ref().map(|(_, otherwise)| otherwise);
        syntax::labelled(
            &Lifetime::new("'chain", Span::mixed_site()),
            syntax::braces(vec![syntax::verbatim(code!(#code #otherwise))]),
        )
    }

    pub(super) fn lazy(&self, skip: NodeId, end: NodeId, inner: Expr) -> Expr {
        let (skip, end) = (self.stores(skip), self.stores(end));
        let (Expr::Binary(node), false) = (&inner, skip.is_empty() && end.is_empty()) else {
            return inner;
        };
        let (left, right) = (&node.left, followed_by((*node.right).clone(), &end));
        syntax::paren(Expr::Verbatim(match node.op {
            BinOp::And(_) => code!(if (#left) { #right } else { #skip false }),
            _ => code!(if (#left) { #skip true } else { #right }),
        }))
    }
}
