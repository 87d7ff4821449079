//! Finds the arguments of a child that the parent could lend it, by making them again for each step.
//!
//! Whether the child's function takes one as `#[lent]` is for the types to say, so each gets a [`Route`].
//! On its second way the child keeps the reference, which then must not point into the machine.

use super::sources::Copier;
use super::{Lowerer, Statement};
use crate::ids::{LocalId, PointId, RouteId};
use crate::prelude::*;
use crate::syntax;
use crate::tree::views::Shape;
use crate::tree::{Borrow, ChildCall, Expr, Intrinsic, Lent, Local, Operator, Route};

impl Lowerer {
    /// Nothing in `child` suspends any more. What remembers its indices is declared in `prefix`.
    pub(super) fn lend(&mut self, point: PointId, child: &mut Expr, prefix: &mut Vec<Statement>) {
        if !self.can_reborrow {
            return;
        }
        let indices = self.in_scope(|this| this.lend_to(point, child));
        let declare = |&index| Statement::Plain(self.tables.declaration(index));
        prefix.extend(indices.iter().map(declare));
    }

    fn lend_to(&mut self, point: PointId, child: &mut Expr) {
        let Expr::Operation(call) = child else { return };
        let (callee, arguments) = match (&call.operator, &mut call.operands[..]) {
            (Operator::Method(method), [inner]) if method.name == "boxed" => {
                return self.lend_to(point, inner);
            }
            (Operator::Paren(_) | Operator::Group | Operator::Temporary(_), [inner]) => {
                return self.lend_to(point, inner);
            }
            (Operator::Method(method), all) => (method.name.clone(), all),
            (Operator::Call(_), [callee, arguments @ ..]) => {
                let Some(name) = callee.last_name() else {
                    return;
                };
                (name.clone(), arguments)
            }
            _ => return,
        };
        let is_method = call.operator.is_method();
        let mut routes = Vec::new();
        for position in 0..arguments.len() {
            let (argument, later) = arguments[position..].split_at_mut(1);
            let (argument, is_receiver) = (&mut argument[0], is_method && position == 0);
            let may_lend = self.may_lend(argument, is_receiver)
                && !later.iter().any(|it| may_replace(it, argument));
            routes.push(may_lend.then(|| self.lent(point, position, argument, is_receiver)));
        }
        let may_borrow = routes.iter().any(Option::is_some);
        for (argument, _) in arguments
            .iter_mut()
            .zip(&routes)
            .filter(|it| it.1.is_none())
        {
            self.witness_calls(argument, may_borrow);
        }
        self.tables.points[point].call = Some(ChildCall {
            callee: syntax::spelling(&callee),
            is_method,
            routes,
        });
    }

    /// Other places are too many to ask about. A reference that is copied from one leads out of the machine.
    fn may_lend(&self, argument: &Expr, is_receiver: bool) -> bool {
        let is_reference = |local: &Local| local.route.is_some() || local.is_reference();
        match self.shape(argument) {
            Some(Shape::Place) => {
                is_receiver
                    || self.tables.local_of(argument).is_some_and(is_reference)
                    || self.starts_from_constant(argument)
            }
            Some(Shape::Pair) => matches!(argument, Expr::If(_)),
            None => promotable(argument).is_some(),
            shape => shape == Some(Shape::Reference),
        }
    }

    fn lent(
        &mut self,
        point: PointId,
        position: usize,
        argument: &mut Expr,
        is_receiver: bool,
    ) -> RouteId {
        let shape = self.shape(argument);
        let either = promotable(argument).filter(|_| shape.is_none());
        let either = either.and_then(|(local, constant)| {
            let (at, route) = (constant.span(), self.tables.locals[local].route?);
            let borrow = |it: Expr| it.grouped().borrowed(Borrow::Shared, at);
            let both = vec![borrow(constant.clone()), borrow(self.tables.mention(local))];
            Some(Expr::intrinsic(Intrinsic::Either(route), at, both))
        });
        let mut source = Copier::new(self, Some("lent".into()));
        let copy = either.unwrap_or_else(|| source.copy(argument));
        source.look_into(&copy);
        let (roots, tests) = (source.roots, source.tests);
        self.tables.routes.push(Route::Lent(Box::new(Lent {
            point,
            position,
            source: copy,
            is_receiver: is_receiver && shape == Some(Shape::Place),
            roots,
            tests,
        })))
    }

    /// Lets an error tell whether a call makes a child, if that may borrow, or if it `is_asked` anyway.
    fn witness_calls(&mut self, argument: &mut Expr, is_asked: bool) {
        let Expr::Operation(call) = argument else {
            return;
        };
        let (is_call, is_method) = (call.operator.call().is_some(), call.operator.is_method());
        if !is_call && !matches!(call.operator, Operator::Array(_)) {
            return;
        }
        let mut operands = call.operands.iter().enumerate();
        let may_borrow = operands.any(|(at, it)| self.may_lend(it, is_method && at == 0));
        (call.operands.iter_mut()).for_each(|inner| self.witness_calls(inner, may_borrow));
        if is_asked || (is_call && may_borrow) {
            self.witness(argument);
        }
    }
}

/// For `&constant`: its temporary, which has a value only if Rust does not promote it, and the constant.
fn promotable(argument: &Expr) -> Option<(LocalId, &Expr)> {
    match argument.parts()? {
        (Operator::Borrow(Borrow::Shared, _), [place]) => match place.as_temporary()? {
            (usage, [_, constant]) => Some((usage.local, constant)),
            _ => None,
        },
        _ => None,
    }
}

/// Rust lets a reference be replaced while what it led to stays borrowed.
fn may_replace(later: &Expr, argument: &Expr) -> bool {
    let may_assign =
        &mut |expr: &Expr| expr.hides_effects() || expr.operator().is_some_and(Operator::assigns);
    let mut is_named = false;
    argument.each_local(&mut |local| is_named |= later.mentions(local));
    is_named && later.any(may_assign)
}
