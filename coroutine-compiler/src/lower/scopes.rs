//! Applies the reference's rules for temporary scopes.
//!
//! A value that is used as a place lives on to the end of its *temporary scope*: mostly its statement,
//! or its block if a `let` *extends* it. If a suspension point comes before that end, the value is given
//! a local, which is declared where the scope begins. From there on it is a local like any other.
//!
//! ```text
//! match lock().state { .. }   =>   { let temporary1; temporary1 = lock(); match temporary1.state { .. } }
//! ```
//!
//! What a suspension follows is decided from the syntax alone. Only later does a type excuse a value.

use syn::Token;

use super::Lowerer;
use super::names::first_variable;
use super::temporaries::PlaceUse;
use crate::collections::{Set, sort_by_key};
use crate::ids::{LocalId, PointId};
use crate::prelude::*;
use crate::syntax;
use crate::tree::{
    Block, Borrow, Expr, Intrinsic, Let, LetHead, Link, LoopKind, Mode, Operation, Operator,
    Pattern, Purpose, Role, Stmt,
};

/// What the temporaries of an expression live through.
#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    /// A suspension point that follows the expression in its temporary scope.
    pub follows: Option<PointId>,
    /// If it is an extending expression of a `let`, one that follows in the `let`'s block.
    pub extends: Option<PointId>,
}

impl Site {
    /// For an expression that extends nothing.
    pub fn before(follows: Option<PointId>) -> Self {
        Self {
            follows,
            extends: None,
        }
    }
}

/// The locals to declare at the start of the scopes that are open, in the order of their creation.
#[derive(Default)]
pub(super) struct Pending {
    pub in_scope: Vec<LocalId>,
    pub extended: Vec<LocalId>,
    /// The first variable of the `let` that extends those.
    pub variable: Option<std::rc::Rc<str>>,
    /// Those that end with that `let`, and so cannot be borrowed again after it.
    pub ending: Vec<LocalId>,
    /// Whether this is a match guard, whose scope has no start to declare anything at.
    pub is_guard: bool,
    /// Whether the `let` might extend a temporary that a macro hides.
    pub has_macro: bool,
}

impl Lowerer {
    /// Returns what `name` leaves to be declared.
    pub(super) fn in_scope(&mut self, name: impl FnOnce(&mut Self)) -> Vec<LocalId> {
        let outer = std::mem::take(&mut self.pending.in_scope);
        name(self);
        std::mem::replace(&mut self.pending.in_scope, outer)
    }

    /// `{ let a; let b; expr }`
    pub(super) fn declare(&mut self, locals: &[LocalId], expr: &mut Expr, end: Option<Token![;]>) {
        if !locals.is_empty() {
            let declarations = locals.iter().map(|&local| self.tables.declaration(local));
            let stmts = declarations.chain([Stmt::Expr(expr.take().regrouped(), end)]);
            *expr = self.tables.block(stmts.collect());
        }
    }

    /// For an expression that is a temporary scope of its own.
    pub(super) fn name_alone(&mut self, expr: &mut Expr, extends: Option<PointId>) {
        let site = Site {
            follows: None,
            extends,
        };
        let locals = self.in_scope(|this| this.name(expr, site));
        self.declare(&locals, expr, None);
    }

    /// For an expression that is used as a value.
    pub(super) fn name(&mut self, expr: &mut Expr, site: Site) {
        if matches!(expr, Expr::Leaf(_) | Expr::Local(_) | Expr::Closure(_))
            || (site.follows.or(site.extends).is_none() && !expr.suspends())
        {
            return;
        }
        let is_place = expr.projected().is_some();
        match expr {
            _ if is_place => {
                let site = Site::before(site.follows);
                self.name_in_place(expr, site, &PlaceUse::new(Purpose::Read));
            }
            Expr::Macro(_) => self.refuse_macro_temporaries(expr, site),
            Expr::Operation(operation) if ends_temporaries(operation) => {
                let locals = self.in_scope(|this| this.name_operands(operation, Site::default()));
                self.declare(&locals, expr, None);
            }
            Expr::Operation(operation) => self.name_operands(operation, site),
            Expr::Block(block) if self.named.contains(&block.scope) => {}
            Expr::Block(block) => self.name_in_block(block, site),
            Expr::Labelled(node) => self.name(&mut node.body.body, site),
            Expr::If(_) => self.name_in_if(expr, site),
            Expr::Match(_) => self.name_in_match(expr, site, None),
            Expr::Loop(node) if !node.body.body.suspends() && !node.kind.repeats_a_suspension() => {
                let locals = self.in_scope(|this| {
                    if let LoopKind::For { iterable, .. } = &mut node.kind {
                        this.name_operand(iterable, Site::default());
                    }
                });
                self.declare(&locals, expr, None);
            }
            Expr::Loop(node) => match node.kind {
                LoopKind::Endless => self.name_alone(&mut node.body.body, None),
                LoopKind::While(_) | LoopKind::For { .. } => self.name_in_loop(expr),
            },
            Expr::Leaf(_) | Expr::Local(_) | Expr::Closure(_) => {}
        }
    }

    /// A block or a branch that suspends will be a statement of its own, which ends no scope in Rust.
    pub(super) fn name_operand(&mut self, operand: &mut Expr, mut site: Site) {
        if operand.bare().parts().is_none() {
            site.follows = site.follows.or_else(|| operand.point());
        }
        self.name(operand, site);
    }

    fn name_operands(&mut self, Operation { operator, operands }: &mut Operation, site: Site) {
        match operator {
            Operator::Lazy { .. } => {
                return operands.iter_mut().for_each(|it| self.name_alone(it, None));
            }
            _ if operator.is_transparent() => return self.name(&mut operands[0], site),
            _ => {}
        }
        let is_extending = match &*operator {
            Operator::Call(_) => operands[0].is_constructor(),
            Operator::Macro(known) => known.is("format_args"),
            Operator::Array(_) | Operator::Borrow(..) | Operator::Cast(..) => true,
            Operator::Struct(_) | Operator::Tuple(_) => true,
            _ => false,
        };
        let mut follows = match *operator {
            Operator::Suspend(point, _) => Some(point),
            _ => site.follows,
        };
        // A call on a constant is written twice after its arguments, which nothing must be able to tell.
        let is_plain = |argument: &Expr| {
            !argument.any(&mut |it| {
                matches!(it, Expr::Closure(_) | Expr::Macro(_))
                    || it.operator().and_then(Operator::call).is_some()
            })
        };
        let may_promote = operands.iter().skip(1).all(is_plain);
        let mut order = Vec::new();
        for index in operator.order(operands.len()).rev() {
            order.push((index, follows));
            follows = operands[index].point().or(follows);
        }
        for (index, follows) in order.into_iter().rev() {
            let (operand, extends) = (&mut operands[index], site.extends.filter(|_| is_extending));
            let site = Site { follows, extends };
            let usage = match (&*operator, operator.mode(index)) {
                (_, Mode::Value) => {
                    self.name_operand(operand, site);
                    continue;
                }
                (Operator::Call(_), _) if operand.as_path().is_some() => continue,
                (Operator::Assign(_), _) if operand.projected().is_none() => continue,
                (Operator::Struct(literal), _) if !operand.is_place() => {
                    self.name_operand(operand, Site::before(follows));
                    self.check_base(operand, literal, follows);
                    continue;
                }
                (Operator::Method(method), _) => PlaceUse {
                    call: Some(method.id),
                    may_promote,
                    ..PlaceUse::new(Purpose::Receiver(Some(method.name.clone())))
                },
                (_, Mode::Receiver) => PlaceUse {
                    call: operator.call(),
                    ..PlaceUse::new(Purpose::Receiver(None))
                },
                (Operator::Borrow(kind, _), _) => PlaceUse {
                    may_promote: *kind == Borrow::Shared,
                    changes: *kind != Borrow::Shared,
                    ..PlaceUse::new(Purpose::Borrowed)
                },
                _ => PlaceUse {
                    changes: operator.assigns(),
                    ..PlaceUse::new(Purpose::Borrowed)
                },
            };
            self.name_in_place(operand, site, &usage);
        }
    }

    /// For an expression that is used as a place. If `site` extends anything, it extends its root.
    pub(super) fn name_in_place(&mut self, place: &mut Expr, site: Site, usage: &PlaceUse) {
        match place {
            Expr::Operation(operation) if operation.operator.is_transparent() => {
                self.name_in_place(&mut operation.operands[0], site, usage);
            }
            Expr::Operation(operation) if operation.operator.is_projection() => {
                let (base, index) = operation.operands.split_at_mut(1);
                let follows = index.first().and_then(Expr::point).or(site.follows);
                let usage = usage.through(&operation.operator);
                self.name_in_place(&mut base[0], Site { follows, ..site }, &usage);
                let site = Site::before(site.follows.or(site.extends));
                index.iter_mut().for_each(|it| self.name_operand(it, site));
            }
            Expr::Local(_) => {}
            _ => self.name_temporary(place, site, usage),
        }
    }

    fn name_in_block(&mut self, block: &mut Block, site: Site) {
        // An import is visible in its whole block, so each piece begins with all of them.
        sort_by_key(&mut block.stmts, |stmt| !matches!(stmt, Stmt::Import(_)));
        let points = |stmt: &Stmt| stmt.exprs().find_map(Expr::point);
        let points: Vec<_> = block.stmts.iter().map(points).collect();
        let wanted = outliving(&block.stmts, &points);
        let (count, mut next) = (points.len(), 0);
        for (index, stmt) in std::mem::take(&mut block.stmts).into_iter().enumerate() {
            while next < index || points.get(next) == Some(&None) {
                next += 1;
            }
            let temporaries = self.counts.temporaries;
            let stmt = match (stmt, points.get(next).copied().flatten()) {
                (Stmt::Expr(mut tail, None), _) if index + 1 == count => {
                    if !block.is_written || self.is_2024(block.braces.open()) {
                        self.name_alone(&mut tail, site.extends);
                    } else {
                        self.name(&mut tail, site);
                    }
                    Stmt::Expr(tail, None)
                }
                (Stmt::Expr(mut expr, end), _) if points[index].is_some() => {
                    let locals = self.in_scope(|this| this.name(&mut expr, Site::default()));
                    self.declare(&locals, &mut expr, end);
                    Stmt::Expr(expr, end)
                }
                (Stmt::Let(node), Some(point)) => {
                    self.name_in_let(*node, point, &wanted, &mut block.stmts);
                    self.counts.temporaries = temporaries;
                    continue;
                }
                (stmt, _) => stmt,
            };
            self.counts.temporaries = temporaries;
            block.stmts.push(stmt);
        }
    }

    /// For a `let` that `point` is in or follows. Its bindings are `wanted` after a suspension, or not.
    fn name_in_let(
        &mut self,
        mut node: Let<Expr>,
        point: PointId,
        wanted: &Set<LocalId>,
        stmts: &mut Vec<Stmt>,
    ) {
        let (pattern, Some(value)) = (&node.head.pattern, &mut node.value) else {
            return stmts.push(Stmt::Let(Box::new(node)));
        };
        let (pat, outer) = (&pattern.syntax, std::mem::take(&mut self.pending));
        self.pending.variable = first_variable(pat);
        let site = Site {
            follows: None,
            extends: Some(point),
        };
        // A place is extended by a `ref` binding, and a value by its own form.
        match syntax::has_ref(pat) {
            true => self.name_in_place(value, site, &PlaceUse::matched(&[pat])),
            false => self.name(value, site),
        }
        self.pending.ending = std::mem::take(&mut self.pending.in_scope);
        self.reborrow_let(pattern, value, &|local| wanted.contains(&local));
        let Pending {
            in_scope: indices,
            extended,
            mut ending,
            has_macro,
            ..
        } = std::mem::replace(&mut self.pending, outer);
        let declared = extended.iter().chain(&indices);
        stmts.extend(declared.map(|&local| self.tables.declaration(local)));

        let root = value.root().as_temporary();
        if root.is_some_and(|(usage, _)| extended.contains(&usage.local))
            && let Some(mut make) = self.make_root(value)
        {
            let inner: Vec<_> = (ending.extract_if(.., |local| make.mentions(*local))).collect();
            self.declare(&inner, &mut make, Some(Token![;](value.span())));
            stmts.push(Stmt::of(make));
        }
        if let Some(otherwise) = &mut node.otherwise {
            self.name_alone(otherwise, None);
            self.drop_before(&extended, otherwise);
        }
        // Such a temporary now ends with the statement, which a use of the binding makes an error.
        let bindings = node.head.pattern.bindings.iter().filter(|_| has_macro);
        let uses: Vec<_> = bindings
            .map(|&local| {
                let variable = self.tables.mention(local);
                let at = variable.span();
                LetHead::of(Pattern::wildcard()).with(variable.borrowed(Borrow::Shared, at))
            })
            .collect();
        self.end_with_let(&ending, &mut node);
        stmts.push(Stmt::Let(Box::new(node)));
        stmts.extend(uses);
    }

    /// What a `let` would have extended drops before its `else`.
    fn drop_before(&mut self, extended: &[LocalId], otherwise: &mut Expr) {
        let mut stmts = Vec::new();
        for &local in extended.iter().rev() {
            let (value, at) = (self.tables.mention(local), otherwise.span());
            let mut dropped = value.inside(Intrinsic::Drop);
            if let Some(route) = self.tables.locals[local].route {
                dropped =
                    Expr::intrinsic(Intrinsic::Either(route), at, vec![Expr::unit(at), dropped]);
            }
            stmts.push(Stmt::of(dropped));
        }
        self.tables.prepend(stmts, otherwise);
    }

    /// Makes `locals` end once the pattern has been matched:
    ///
    /// ```text
    /// let Some((a,)) = { let locals; match value { pattern => Some((a,)), _ => None } } else { .. };
    /// ```
    fn end_with_let(&mut self, locals: &[LocalId], node: &mut Let<Expr>) {
        // If both suspend they are lowered apart, so the value is matched before its temporaries end.
        let parts = node.value.iter().chain(&node.otherwise);
        let is_split = parts.filter(|part| part.suspends()).count() == 2;
        let Some(value) = node
            .value
            .as_mut()
            .filter(|_| is_split || !locals.is_empty())
        else {
            return;
        };
        let (pattern, may_fail) = (&mut node.head.pattern, node.otherwise.is_some());
        let bare = syntax::bare_pattern(&pattern.syntax);
        if may_fail || value.is_place() || !syntax::takes_everything(bare, false, |_| false) {
            let mut inner = Pattern {
                syntax: bare.clone(),
                ..pattern.clone()
            };
            let stmts = self.make_root(value).map(Stmt::of);
            let mut parts = Vec::new();
            for local in &mut inner.bindings {
                let ident = self.tables.locals[*local].ident.clone();
                let part = crate::tree::Local::new(&ident, Role::Operand, false);
                *local = self.tables.locals.push(part);
                parts.push(self.tables.mention(*local));
            }
            if let syn::Pat::Type(typed) = &pattern.syntax {
                let cast = Operator::Cast(Token![as](value.span()), typed.ty.clone());
                *value = Expr::new(cast, vec![value.take().grouped()]);
            }
            let at = value.span();
            let mut parts = Expr::tuple(parts, at);
            *pattern = self.tables.tuple_of(&pattern.bindings);
            let mut arms = Vec::new();
            if may_fail {
                pattern.syntax = syntax::some(pattern.syntax.clone(), at);
                parts = self.tables.some(parts);
                arms.push(
                    self.tables
                        .arm(Pattern::wildcard(), Expr::runtime("None", at)),
                );
            }
            arms.insert(0, self.tables.arm(inner, parts));
            let tail = Stmt::Expr(value.take().matched(arms), None);
            *value = self.tables.block(stmts.into_iter().chain([tail]).collect());
        }
        self.declare(locals, value, None);
        if may_fail {
            *value = value.take().grouped();
        }
    }

    /// Whether the token's edition is 2024 or later.
    pub(super) fn is_2024(&mut self, at: proc_macro2::Span) -> bool {
        let is_2024 = syntax::is_2024(at);
        self.notes.edition.get_or_insert((at, is_2024));
        is_2024
    }
}

impl LoopKind {
    fn repeats_a_suspension(&self) -> bool {
        matches!(self, Self::While(Link { value, .. }) if value.suspends())
    }
}

/// These are written as blocks, by the standard library or by rustc.
fn ends_temporaries(Operation { operator, operands }: &Operation) -> bool {
    match operator {
        Operator::Macro(known) => known.ends_temporaries(),
        other => {
            matches!(other, Operator::Assign(_))
                && operands[0]
                    .assignees()
                    .first()
                    .is_none_or(|place| !std::ptr::eq(*place, &operands[0]))
        }
    }
}

/// The bindings of a block's own `let`s that are named in or after a later statement that suspends, or
/// in the value of such a binding.
fn outliving(stmts: &[Stmt], points: &[Option<PointId>]) -> Set<LocalId> {
    // What is named after the nearest suspension below, and what is named before it.
    let (mut after, mut before, mut found) = (Set::default(), Vec::new(), Set::default());
    let is_let = |stmt: &Stmt| matches!(stmt, Stmt::Let(_));
    let first = stmts.iter().position(is_let).unwrap_or(stmts.len());
    for (stmt, point) in stmts[first..].iter().zip(&points[first..]).rev() {
        let (suspends, mut outlives) = (point.is_some(), false);
        if let Stmt::Let(node) = stmt {
            let bindings = node.head.pattern.bindings.iter();
            for local in bindings.filter(|local| after.contains(*local)) {
                found.insert(*local);
                outlives = true;
            }
        }
        let named = before.len();
        stmt.exprs()
            .for_each(|expr| expr.each_local(&mut |local| before.push(local)));
        if suspends || outlives {
            after.extend(before.split_off(if suspends { 0 } else { named }));
        }
    }
    found
}
