//! Keeps the meaning of a place that is named before a suspension and used after it.
//!
//! If Rust has moved or copied its value by then, that is saved. If Rust has borrowed it, it is named
//! again, so `list.push(yield_from!(b))` borrows nothing across the yield. That must reach the same place,
//! and run none of the user's code. The types decide which it is, or that the body is refused.

use super::operands::Later;
use super::{Lowerer, Statement};
use crate::ids::CallId;
use crate::prelude::*;
use crate::tree::{
    Borrow, Expr, Intrinsic, LetHead, Mode, Operand, Operator, Pattern, Purpose, Role, Route, Stmt,
    Test,
};

impl Lowerer {
    /// For a place that Rust borrows, whatever its type. If it `is_searched`, so may what it points to.
    pub(super) fn borrow_again(
        &mut self,
        place: &mut Expr,
        is_searched: bool,
        later: &Later<'_>,
        prefix: &mut Vec<Statement>,
    ) {
        self.make_pure(place, later, prefix);
        let mut tests = vec![is_plain_path(place), self.is_same_place(place, later)];
        tests.extend(is_searched.then(|| is_plain(place)));
        self.require_late(Test::All(tests), place, later);
    }

    /// For a place that is compared, formatted or called on.
    pub(super) fn read_or_borrow_again(
        &mut self,
        mut place: Expr,
        call: Option<CallId>,
        purpose: Purpose,
        later: &Later<'_>,
        prefix: &mut Vec<Statement>,
    ) -> Expr {
        self.make_pure(&mut place, later, prefix);
        let (at, may_change) = (place.span(), self.may_change(&place, later));
        let is_late = Test::All(vec![
            is_plain_path(&place),
            self.is_same_place(&place, later),
        ]);
        let is_unchanged = if may_change {
            Test::NO
        } else {
            is_plain_path(&place)
        };
        if !has_own_type(&place) || (call.is_none() && is_unchanged.known() == Some(true)) {
            return place;
        }
        let is_method = matches!(purpose, Purpose::Receiver(Some(_)));
        let early = self.numbered(Role::Operand, purpose, at);
        self.comes_from(early, &place);
        let route = self.tables.routes.push(Route::Operand(Box::new(Operand {
            early,
            place: place.clone(),
            call,
            can_move: call.is_some() && self.can_move(&place),
            may_be_assigned: later.may_assign(&place),
            is_unchanged,
        })));
        self.tables.locals[early].route = Some(route);

        let mut tests = vec![Test::Takes(route).negated().or(is_late)];
        if let Some(call) = call {
            let is_moved = Test::Moves(call);
            let is_own = if is_method {
                Test::Derefs(call).negated()
            } else {
                Test::NO
            };
            tests.push(is_plain(&place).or(is_moved.clone()).or(is_own));
            if may_change {
                tests.push(
                    Test::IsBoxedCopy(place.clone())
                        .negated()
                        .or(Test::Changes(call)),
                );
            }
            if !place.is_local_or_field() {
                tests.push(is_moved.negated().or(Test::IsExcused(place.clone())));
            }
        }
        self.require_late(Test::All(tests), &place, later);

        let again = self.tables.mention_again(&place);
        let mut both = |intrinsic, place| {
            let operands = vec![self.tables.mention(early), place];
            Expr::intrinsic(intrinsic, at, operands)
        };
        let (take, late) = (
            both(Intrinsic::TakeEarly(route), place),
            both(Intrinsic::TakeLate(route), again),
        );
        prefix.push(Statement::Plain(self.tables.declaration(early)));
        prefix.push(Statement::Plain(Stmt::of(take)));
        late
    }

    /// Makes the place free of effects: saves its indices, and checks its bounds in time.
    fn make_pure(&mut self, place: &mut Expr, later: &Later<'_>, prefix: &mut Vec<Statement>) {
        if let Some((usage, _)) = place.root().as_temporary() {
            self.count_operand(usage.local);
        }
        prefix.extend(
            self.make_root(place)
                .map(|make| Statement::Plain(Stmt::of(make))),
        );
        // No piece has both the borrow and what may conflict with it.
        let root = place.root().as_local();
        self.notes.needs_whole_check |= root.is_some_and(|root| later.mentions(root.local));
        if self.save_indices(place, later, prefix) && place.root().is_name() {
            // The user's own `Index` must run only once.
            let route = (self.tables.routes).push(Route::Plain(is_plain_path(place), later.point));
            let borrow = place.clone().borrowed(Borrow::Shared, place.span());
            let check = (self.tables).block(vec![LetHead::of(Pattern::wildcard()).with(borrow)]);
            prefix.push(Statement::Plain(Stmt::of(
                check.inside(Intrinsic::Check(route)),
            )));
        }
    }

    /// Returns whether the place has an index.
    fn save_indices(
        &mut self,
        place: &mut Expr,
        later: &Later<'_>,
        prefix: &mut Vec<Statement>,
    ) -> bool {
        if !place.is_place() {
            *place = self.bind(place.take(), Mode::Place, prefix);
            return false;
        }
        let Expr::Operation(projection) = place else {
            return false;
        };
        let has_index = self.save_indices(&mut projection.operands[0], later, prefix);
        let Some(index) = projection.operands.get_mut(1) else {
            return has_index;
        };
        // A range is not `Copy`, and the index is about to be written twice.
        let is_range = matches!(index.operator(), Some(Operator::Range { .. }));
        let parts = match (index, is_range) {
            (Expr::Operation(range), true) => &mut range.operands[..],
            (index, _) => std::slice::from_mut(index),
        };
        for part in parts {
            *part = self.save_value(part.take(), later, prefix);
        }
        true
    }

    fn can_move(&self, place: &Expr) -> bool {
        let root = self.tables.local_of(place.root());
        place.is_local_or_field() && root.is_some_and(|it| !it.is_reference())
    }

    /// Whether a copy that is made after the later operands may differ from one made before.
    fn may_change(&self, place: &Expr, later: &Later<'_>) -> bool {
        let Some(root) = place.root().as_local() else {
            return self.tables.names.is_written("unsafe");
        };
        let local = &self.tables.locals[root.local];
        // The driver may change the context while the coroutine is suspended.
        local.role == Role::Context || (local.may_change() && later.mentions(root.local))
    }

    /// Rust lets a reference be replaced while what it led to stays borrowed.
    fn is_same_place(&self, place: &Expr, later: &Later<'_>) -> Test {
        let Some(root) = place.root().as_local().filter(|_| later.may_assign(place)) else {
            return Test::YES;
        };
        let is_fixed =
            |value: &&Expr| value.as_local().is_some() && !self.tables.locals[root.local].mutable;
        let way = place
            .bases()
            .chain([place])
            .filter(|value| !is_fixed(value));
        Test::All(
            way.map(|value| Test::is_any(&["is_shared", "is_unique"], value).negated())
                .collect(),
        )
    }

    fn require_late(&mut self, test: Test, place: &Expr, later: &Later<'_>) {
        let root = place.root();
        let local = self.tables.local_of(root).filter(|it| !it.is_generated());
        let name = local.map(|it| &it.ident).or(root.last_name()).cloned();
        let refusal = if name.is_some() {
            "reached_late"
        } else {
            "value_reached_late"
        };
        self.require(test, root.span(), (refusal, name), later.point);
    }

    /// A reference is coerced where it is passed, which is now after the suspension.
    pub(super) fn check_coercion(&mut self, argument: &mut Expr, later: &Later<'_>) {
        let is_typed = match argument.parts() {
            Some((Operator::Borrow(..), [place])) => place.is_place() && has_own_type(place),
            _ => argument.as_local().is_some(),
        };
        if is_typed {
            let given = argument.clone();
            let is_kept = Test::AreSame(given.clone(), self.witness(argument));
            self.require(
                is_plain(&given).or(is_kept),
                given.span(),
                ("coerced_late", None),
                later.point,
            );
        }
    }

    /// `a += b` evaluates `b` first for primitives, and `a` first for all else. Only the first order
    /// can suspend, so where the two can be told apart, the left side must be a primitive.
    pub(super) fn check_update(&mut self, left: &mut Expr, later: &Later<'_>) {
        let may_differ = left.any(&mut |part| match (part, part.parts()) {
            (_, Some((Operator::Index(_), [_, index]))) => {
                index.any(&mut |part| part.as_local().is_some() && later.may_assign(part))
            }
            (_, Some((operator, _))) => {
                operator.call().is_some()
                    || matches!(operator, Operator::Suspend(..) | Operator::Temporary(_))
            }
            _ => !matches!(part, Expr::Local(_) | Expr::Leaf(_)),
        });
        if may_differ {
            let place = left.take().borrowed(Borrow::Unique, later.at);
            *left =
                Expr::intrinsic(Intrinsic::RequirePrimitive, later.at, vec![place]).dereferenced();
        } else if has_own_type(left) {
            let is_late = Test::All(vec![is_plain_path(left), self.is_same_place(left, later)]);
            self.require_late(
                is_late.or(Test::Is("is_primitive", left.clone())),
                left,
                later,
            );
        }
    }
}

/// Holds if reaching the place runs none of the user's code.
fn is_plain_path(place: &Expr) -> Test {
    let steps = [place].into_iter().chain(place.bases());
    let test = |(step, base): (&Expr, &Expr)| match step.bare().operator() {
        Some(Operator::Index(_)) => Test::IsIndexedPlainly(base.clone()),
        _ => Test::IsPlain(base.clone()),
    };
    Test::All(
        steps
            .zip(place.bases())
            .filter(|_| has_own_type(place))
            .map(test)
            .collect(),
    )
}

fn is_plain(place: &Expr) -> Test {
    match has_own_type(place) {
        true => Test::IsPlain(place.clone()),
        false => Test::YES,
    }
}

/// Whether a copy of the place would have its type too. A function or a variant may be generic.
fn has_own_type(place: &Expr) -> bool {
    place.root().as_path().is_none() || place.root().is_global()
}
