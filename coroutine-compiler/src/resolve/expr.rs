//! Resolves expressions, and classifies each use of a local.

use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Expr, Token, UnOp};

use super::{
    Access, Hint, Node, Place, Projection, Resolver, Suspect, SuspectId, SuspectKind, Use, methods,
};
use crate::site::{self, LocalId, Mode, Site};
use crate::syntax::{self, Visitor};

/// The uses of outer locals in the closure or `async` block being resolved.
pub(super) struct Captures {
    first_own_local: LocalId,
    uses: Vec<(Place, Access)>,
}

impl Resolver<'_> {
    /// Records a use of a place that starts from a local.
    pub(super) fn access(&mut self, place: &Place, mut access: Access) {
        self.graph.locals[place.local].is_mentioned = true;
        if self.in_guard && matches!(access, Access::Move | Access::Suspect(_)) {
            access = Access::Method;
        }
        match self.closures.last_mut() {
            Some(captures) if place.local < captures.first_own_local => {
                captures.uses.push((place.clone(), access))
            }
            _ => {
                let whole = place.path.is_empty()
                    && access != Access::Inspect
                    && !matches!(access, Access::Suspect(id) if self.is_pattern(id));
                self.push(Node::Use(place.local, Use { access, whole }));
            }
        }
    }

    fn is_pattern(&self, id: SuspectId) -> bool {
        matches!(self.graph.suspects[id].kind, SuspectKind::Pattern { .. })
    }

    /// Records a use that makes a `move` closure take all of the place.
    pub(super) fn capture(&mut self, place: &Place) {
        if self.is_captured(place) {
            self.access(place, Access::Shared);
        }
    }

    fn is_captured(&self, place: &Place) -> bool {
        let innermost = self.closures.last();
        innermost.is_some_and(|captures| place.local < captures.first_own_local)
    }

    pub(super) fn suspect(&mut self, place: &Place, kind: SuspectKind) -> SuspectId {
        self.graph.suspects.push(Suspect {
            place: place.clone(),
            kind,
        });
        self.graph.suspects.len() - 1
    }

    pub(super) fn maybe_move(&mut self, place: &Place, kind: SuspectKind) {
        let access = match kind {
            SuspectKind::Value if place.path.is_empty() => Access::Move,
            _ if self.graph.locals[place.local].hint.has_no_destructor() => Access::Method,
            kind => Access::Suspect(self.suspect(place, kind)),
        };
        self.access(place, access);
    }

    /// Resolves a place expression. If it is a part of a local that could be moved out, that part
    /// is returned, and recording its use is left to the caller.
    pub(super) fn place(&mut self, expr: &mut Expr, access: &Access) -> Option<Place> {
        let (base, projection) = match expr {
            Expr::Path(_) => {
                let ident = syntax::as_ident(expr)?;
                let local = self.lookup(&ident.unraw().to_string(), ident.span())?;
                self.sites.wrap_in_place(Site::Use(local), expr);
                return Some(Place::whole(local));
            }
            Expr::Paren(node) => return self.place(&mut node.expr, access),
            Expr::Field(node) => (&mut node.base, Projection::Field(node.member.clone())),
            Expr::Unary(node) if matches!(node.op, UnOp::Deref(_)) => {
                (&mut node.expr, Projection::Deref)
            }
            Expr::Index(node) => {
                self.borrow(&mut node.expr, access.clone());
                self.value(&mut node.index);
                return None;
            }
            value => {
                self.value(value);
                return None;
            }
        };
        let mut place = self.place(base, access)?;
        place.path.push(projection);
        Some(place)
    }

    pub(super) fn borrow(&mut self, expr: &mut Expr, access: Access) {
        if let Some(place) = self.place(expr, &access) {
            self.access(&place, access);
        }
    }

    /// Resolves an expression whose value is used.
    pub(super) fn value(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Group(_) => self.site(expr),
            Expr::Paren(node) => self.value(&mut node.expr),
            Expr::Path(_)
            | Expr::Field(_)
            | Expr::Index(_)
            | Expr::Unary(syn::ExprUnary {
                op: UnOp::Deref(_), ..
            }) => {
                // An element that is used as a value is copied, or else is a `&mut` and reborrowed.
                if let Some(place) = self.place(expr, &Access::Shared) {
                    self.maybe_move(&place, SuspectKind::Value);
                }
            }
            Expr::Reference(node) => self.borrow(
                &mut node.expr,
                if node.mutability.is_some() {
                    Access::Unique
                } else {
                    Access::Shared
                },
            ),
            Expr::RawAddr(node) => self.borrow(&mut node.expr, Access::Method),
            Expr::Assign(_) => self.assignment(expr),
            Expr::Binary(node) if syntax::is_lazy(node.op) => self.lazy(expr),
            Expr::Binary(node) if syntax::is_compound_assignment(node.op) => {
                self.value(&mut node.right);
                self.borrow(&mut node.left, Access::Unique);
            }
            Expr::Binary(node) if syntax::is_comparison(node.op) => {
                self.borrow(&mut node.left, Access::Shared);
                self.borrow(&mut node.right, Access::Shared);
            }
            Expr::Call(node) => self.call(node),
            Expr::MethodCall(node) => {
                let receiver = self.place(&mut node.receiver, &Access::Method);
                // A move comes before the arguments, and a borrow lasts until after them.
                let borrowed = match (receiver, methods::questions(&node.method.to_string())) {
                    (Some(place), Some(questions)) => {
                        self.maybe_move(&place, SuspectKind::Method(questions));
                        None
                    }
                    (receiver, _) => receiver,
                };
                self.arguments(&mut node.args, borrowed);
            }
            Expr::Struct(node) => {
                node.fields
                    .iter_mut()
                    .for_each(|field| self.value(&mut field.expr));
                // Which fields `..base` takes is unknown. If it moves one, rustc refuses to save `base`.
                node.rest
                    .iter_mut()
                    .for_each(|base| self.borrow(base, Access::Opaque));
            }
            Expr::Closure(node) => {
                let (inputs, body) = (&node.inputs, &mut node.body);
                self.closure(node.capture.is_some(), |this| {
                    for input in inputs {
                        this.bind(input, super::hint::Source::default(), false, true);
                    }
                    this.value(body);
                });
            }
            Expr::Async(node) => self.closure(node.capture.is_some(), |this| {
                this.value(super::as_expr(&mut node.block))
            }),
            Expr::Const(_) | Expr::Macro(_) | Expr::Verbatim(_) => {}
            Expr::Let(node) => self.errors.at(
                node.let_token.span,
                "`let` is not an expression; use it as a statement, or in the condition of an `if`",
            ),
            Expr::Repeat(node) => self.value(&mut node.expr),
            _ => {
                if !self.control(expr) {
                    syntax::walk_expr(&mut Operands(self), expr);
                }
            }
        }
    }

    fn call(&mut self, node: &mut syn::ExprCall) {
        let mut callee = self.place(&mut node.func, &Access::Method);
        if let Some(place) = callee.take() {
            let local = &self.graph.locals[place.local];
            match local.hint {
                Hint::CalledOnce if place.path.is_empty() => self.access(&place, Access::Move),
                Hint::Closure if !local.consumes.is_empty() => {
                    self.maybe_move(&place, SuspectKind::Call)
                }
                _ => callee = Some(place),
            }
        }
        self.arguments(&mut node.args, callee);
    }

    fn arguments(&mut self, arguments: &mut Punctuated<Expr, Token![,]>, borrowed: Option<Place>) {
        for argument in arguments {
            self.value(argument);
        }
        if let Some(place) = borrowed {
            self.access(&place, Access::Method);
        }
    }

    fn assignment(&mut self, expr: &mut Expr) {
        let Expr::Assign(node) = expr else { return };
        if syntax::is_place(&node.left) {
            self.value(&mut node.right);
        } else {
            // The left side is a pattern in disguise, and may leave parts of the right side behind.
            let pattern = super::pattern::of_assignee(&node.left);
            let place = self.scrutinee(&mut node.right);
            self.pattern_matched(place.as_ref(), &pattern, false);
        }
        let mut assigned = Vec::new();
        self.assignee(&mut node.left, &mut assigned);
        if !assigned.is_empty() {
            self.sites.wrap_in_place(Site::Assign(assigned), expr);
        }
    }

    fn assignee(&mut self, expr: &mut Expr, assigned: &mut Vec<LocalId>) {
        if !syntax::is_place(expr) {
            return super::pattern::assignee_parts(expr)
                .into_iter()
                .for_each(|part| self.assignee(part, assigned));
        }
        let span = syntax::root(expr).map(syn::Ident::span);
        let Some((place, span)) = self.place(expr, &Access::Unique).zip(span) else {
            return;
        };
        if !place.path.is_empty() {
            self.access(&place, Access::Refill(place.path.clone()));
        } else if self.is_captured(&place) {
            self.access(&place, Access::Unique);
        } else {
            let local = &mut self.graph.locals[place.local];
            (local.is_assigned, local.is_mentioned) = (true, true);
            self.push(Node::Assign(place.local, span));
            assigned.push(place.local);
        }
    }

    /// A closure uses its captures when it is made, whatever flow its body has.
    fn closure(&mut self, is_move: bool, body: impl FnOnce(&mut Self)) {
        self.closures.push(Captures {
            first_own_local: self.graph.locals.len(),
            uses: Vec::new(),
        });
        let (current, enclosing, in_guard) = (
            self.current.take(),
            std::mem::take(&mut self.enclosing),
            std::mem::take(&mut self.in_guard),
        );
        let captured = self.graph.captured.len();
        self.scoped(body);
        self.graph.captured.truncate(captured);
        (self.current, self.enclosing, self.in_guard) = (current, enclosing, in_guard);

        for (mut place, access) in self
            .closures
            .pop()
            .map(|captures| captures.uses)
            .unwrap_or_default()
        {
            let consumed = match access {
                Access::Move => Some(self.suspect(&place, SuspectKind::Value)),
                Access::Suspect(id) => Some(id),
                _ => None,
            };
            self.graph.captured.extend(consumed.map(|id| (id, true)));
            if is_move {
                // A closure cannot take what is behind a pointer, so it takes the pointer.
                let fields = place
                    .path
                    .iter()
                    .take_while(|step| **step != Projection::Deref)
                    .count();
                let is_whole_path = fields == place.path.len();
                place.path.truncate(fields);
                let owned = self.suspect(&place, SuspectKind::Owned);
                self.graph.captured.push((owned, false));
                self.access(&place, Access::Opaque);
                // A pattern or a macro may reach only a part of the place, or none of it.
                match access {
                    Access::Suspect(id) if self.is_pattern(id) && is_whole_path => {
                        self.access(&place, access)
                    }
                    Access::Inspect | Access::Opaque => {}
                    _ => self.maybe_move(&place, SuspectKind::Value),
                }
            } else {
                self.access(
                    &place,
                    if let Access::Refill(_) = access {
                        Access::Unique
                    } else {
                        access
                    },
                );
            }
        }
    }

    fn site(&mut self, expr: &mut Expr) {
        let Some((id, inner)) = site::open(expr) else {
            return;
        };
        match self.sites[id].clone() {
            Site::Suspend(point) => {
                self.value(inner);
                let span = self.points[point].span;
                self.graph.point_cuts[point] = self.cut(span);
                self.graph.suspensions += 1;
                self.graph.last_suspension = Some(span);
            }
            Site::Macro(mut known) => {
                if known.is("dbg") {
                    self.opaque(&self.mentioned_in(&known.original.tokens));
                }
                let mut unparsed = known.rest.clone();
                let format_string = known.format_string();
                for (index, (argument, expr)) in known
                    .arguments
                    .iter()
                    .zip(site::arguments(inner))
                    .enumerate()
                {
                    if let (Expr::Lit(format), true) = (&*expr, format_string == Some(index)) {
                        unparsed.extend(code!(, #format));
                    }
                    match argument.mode {
                        Mode::Value => self.value(expr),
                        Mode::Shared => self.borrow(expr, Access::Shared),
                        Mode::Receiver | Mode::Place => self.borrow(expr, Access::Method),
                    }
                }
                let is_named_argument = |local: &LocalId| {
                    known
                        .arguments
                        .iter()
                        .flat_map(|argument| &argument.name)
                        .any(|name| name.unraw() == self.graph.locals[*local].spelling)
                };
                known.mentions = self
                    .mentioned_in(&unparsed)
                    .into_iter()
                    .filter(|local| !is_named_argument(local))
                    .collect();
                self.opaque(&known.mentions);
                if format_string.is_some() {
                    // They are named in it, and so are borrowed whole.
                    for &local in &known.mentions {
                        self.capture(&Place::whole(local));
                    }
                }
                if known.diverges {
                    self.current = None;
                }
                self.sites[id] = Site::Macro(known);
            }
            Site::Opaque(_) => {
                let mentions = self.mentioned_in(&code!(#inner));
                self.opaque(&mentions);
                self.sites[id] = Site::Opaque(mentions);
                let node = self.push(Node::Nothing);
                for (target, _) in &self.enclosing {
                    self.graph.targets[*target].opaque_macro.get_or_insert(node);
                }
            }
            _ => {}
        }
    }

    fn opaque(&mut self, locals: &[LocalId]) {
        for &local in locals {
            self.access(&Place::whole(local), Access::Opaque);
        }
    }
}

/// Resolves each direct operand of an expression as a value.
struct Operands<'a, 'b>(&'a mut Resolver<'b>);

impl Visitor for Operands<'_, '_> {
    fn visit_expr(&mut self, expr: &mut Expr) {
        self.0.value(expr);
    }

    fn visit_type(&mut self, _: &mut syn::Type) {}
}
