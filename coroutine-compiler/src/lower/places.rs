//! Keeps the meaning of a place that is named before a suspension and used after it.
//!
//! It is not saved but named again, so `list.push(yield_from!(b))` borrows nothing across the yield.
//! That shows only if Rust has taken its value by then, or if reaching it runs the user's own `Deref`
//! or `Index`. The types decide: the value is taken early, or rustc refuses, or there is a warning.

use proc_macro2::Span;

use super::change::Change;
use super::{Lowerer, Statement};
use crate::ids::{LocalId, RouteId};
use crate::tree::{
    Borrow, Doubt, Expr, Intrinsic, Leaf, LetHead, Method, Mode, Operand, Operator, Pattern, Role,
    Route, Stmt, Taking, Test, Tests, methods,
};

/// The method whose receiver a place is.
#[derive(Clone, Copy)]
pub(super) struct Receives<'a> {
    pub method: &'a Method,
    /// Whether the arguments can be written once for each way of a route.
    pub can_fork: bool,
}

impl Lowerer {
    /// For the receiver of a method such as `unwrap_or`, which may take `self` or not.
    pub(super) fn take_early(
        &mut self,
        place: &Expr,
        call: Receives<'_>,
        later: &[&Expr],
        prefix: &mut Vec<Statement>,
    ) -> Option<Expr> {
        let root = place.root().as_local()?.local;
        let is_fixed = |index: &Expr| match index.bare() {
            Expr::Local(usage) => !self.tables.locals[usage.local].mutable,
            other => matches!(other, Expr::Leaf(leaf) if matches!(**leaf, Leaf::Literal(_))),
        };
        let may_move = place.any(&mut |part| matches!(part.parts(), Some((Operator::Index(_), [_, index])) if !is_fixed(index)));
        let is_reborrowed =
            place.as_local().is_some() && self.tables.locals[root].is_unique_reference;
        // A local that two routes need is saved wherever either does, and this one may have moved it.
        let mut reborrows = self
            .tables
            .routes
            .values()
            .iter()
            .filter_map(Route::reborrow);
        let is_lent = !methods::consumers(&call.method.name.to_string()).is_empty()
            && reborrows.any(|reborrow| reborrow.roots.iter().any(|it| it.local == root));
        if self.is_named
            || is_lent
            || !call.can_fork
            || may_move
            || is_reborrowed
            || self.change(root, later) == Change::Assigned
        {
            return None;
        }
        let early = self.next_operand(self.origin(place), place.span());
        let (route, late) = self.fork(
            early,
            place.clone(),
            Some(call.method),
            Taking::Moved,
            prefix,
        );
        let mut tests = self.path_tests(place);
        tests.push(Test::IsPlain(place.clone()));
        self.doubt(place, tests, Some(route));
        Some(late)
    }

    /// Saves the values inside a place that stays borrowed.
    pub(super) fn save_borrowed(&mut self, place: &mut Expr, prefix: &mut Vec<Statement>) {
        self.save_place(place, prefix);
        self.doubt(place, self.path_tests(place), None);
    }

    /// Makes a place mean after the suspension what it meant before.
    pub(super) fn name_again(
        &mut self,
        mut place: Expr,
        mode: Mode,
        change: Change,
        call: Option<Receives<'_>>,
        prefix: &mut Vec<Statement>,
    ) -> Expr {
        self.save_place(&mut place, prefix);
        // Saves record the snapshots, and format 1 takes one if any local of that name is `mut`.
        let is_constant = place.as_local().is_some_and(|usage| {
            !self
                .mutable_names
                .contains(&self.tables.locals[usage.local].spelling)
        });
        let is_guarded = change == Change::Possible && !is_constant;
        let mut tests = self.path_tests(&place);
        tests.extend(
            call.filter(|_| has_own_type(&place))
                .map(|_| Test::IsPlain(place.clone())),
        );
        // An index comes after the `Deref`s that lead to what has an `Index`.
        tests.extend(
            (mode == Mode::Place && has_own_type(&place)).then(|| Test::IsPlain(place.clone())),
        );
        let may_be_number = match (mode, call) {
            (Mode::Receiver, Some(call)) => {
                call.can_fork && methods::is_arithmetic(&call.method.name.to_string())
            }
            (Mode::Shared, _) => !is_guarded && place.as_local().is_none(),
            _ => false,
        };
        // No save of format 1 would have the number.
        let reads_numbers = may_be_number
            && !self.is_named
            && !self.is_loaded
            && place.root().is_name()
            && has_own_type(&place);
        let root = place
            .root()
            .as_local()
            .map(|usage| self.tables.locals[usage.local].role);
        let may_change = change == Change::Possible
            || (root.is_none() && self.tables.names.is_written("unsafe"));
        let taking = Taking::Read((!may_change).then(|| tests.clone()));
        if call.is_some() && change == Change::Possible && root != Some(Role::Context) {
            tests.push(Test::IsNotCopied(place.clone()));
        }
        let original = place.clone();
        if is_guarded {
            place = self.guard_place(place, mode, reads_numbers, prefix);
        }
        let mut route = None;
        if reads_numbers {
            let early = self.generate("operand", Role::Temporary, false, place.span());
            self.comes_from(early, &original);
            let (id, late) = self.fork(early, place, call.map(|call| call.method), taking, prefix);
            (route, place) = (Some(id), late);
        }
        self.doubt(&original, tests, route);
        place
    }

    /// Tells the route of a receiver the arguments, once those are lowered too.
    pub(super) fn note_arguments(&mut self, operands: &[Expr]) {
        if let Some(&Operator::Intrinsic(Intrinsic::TakeLate(route), _)) =
            operands.first().and_then(|first| first.bare().operator())
            && let Route::Operand(operand) = &mut self.tables.routes[route]
            && let Some((_, arguments)) = &mut operand.call
        {
            arguments.extend_from_slice(&operands[1..]);
        }
    }

    fn fork(
        &mut self,
        early: LocalId,
        place: Expr,
        method: Option<&Method>,
        taking: Taking,
        prefix: &mut Vec<Statement>,
    ) -> (RouteId, Expr) {
        let (at, again) = (place.span(), self.renamed(&place));
        let call = method.map(|method| (method.clone(), Vec::new()));
        let route = self.tables.routes.push(Route::Operand(Box::new(Operand {
            early,
            place: place.clone(),
            call,
            taking,
        })));
        self.tables.locals[early].route = Some(route);
        prefix.push(Statement::Plain(
            LetHead::of(self.tables.pattern(early)).deferred(),
        ));
        let mut both = |intrinsic, place| {
            Expr::new(
                Operator::Intrinsic(intrinsic, at),
                vec![self.tables.mention(early), place],
            )
        };
        prefix.push(Statement::Plain(Stmt::of(both(
            Intrinsic::TakeEarly(route),
            place,
        ))));
        (route, both(Intrinsic::TakeLate(route), again))
    }

    /// A copy of a place, whose mentions are uses of their own.
    fn renamed(&mut self, place: &Expr) -> Expr {
        match place {
            Expr::Local(usage) => Expr::Local(crate::tree::Use {
                id: self.tables.uses.next(),
                ..usage.clone()
            }),
            Expr::Operation(operation) => Expr::new(
                operation.operator.clone(),
                operation
                    .operands
                    .iter()
                    .map(|operand| self.renamed(operand))
                    .collect(),
            ),
            other => other.clone(),
        }
    }

    /// If all hold, reaching the place runs none of the user's code.
    fn path_tests(&self, place: &Expr) -> Vec<Test> {
        let (mut tests, mut step) = (Vec::new(), place);
        while let Some(base) = step.projected().filter(|_| has_own_type(place)) {
            tests.push(match step.bare().operator() {
                Some(Operator::Index(_)) => Test::IsIndexedPlainly(base.clone()),
                _ => Test::IsPlain(base.clone()),
            });
            step = base;
        }
        tests
    }

    pub(super) fn tests(&self, all: Vec<Test>) -> Tests {
        Tests {
            all,
            cut: self.cuts.next_id(),
        }
    }

    fn doubt(&mut self, place: &Expr, tests: Vec<Test>, route: Option<RouteId>) {
        if tests.is_empty() {
            return;
        }
        let name = self.name_of(place.root());
        let message = format!(
            "plain Rust reaches into {name} before the operand that suspends, and a coroutine after it, \
             which a `Deref`, an `Index` or a change in between can tell; bind that operand with a `let` first"
        );
        self.tables.doubts.push(Doubt {
            at: place.root().span(),
            message,
            tests: self.tests(tests),
            route,
        });
    }

    /// How a message refers to a local or a static.
    pub(super) fn name_of(&self, root: &Expr) -> String {
        let local = root
            .as_local()
            .map(|usage| &self.tables.locals[usage.local]);
        match (
            local.filter(|local| !local.is_generated()),
            root.as_path().and_then(|path| path.path.segments.last()),
        ) {
            (Some(local), _) => format!("`{}`", local.name),
            (_, Some(last)) => format!("`{}`", last.ident),
            _ => "this value".to_owned(),
        }
    }

    /// Saves the values inside a place, such as its indices, and checks its bounds in time.
    fn save_place(&mut self, place: &mut Expr, prefix: &mut Vec<Statement>) {
        if self.save_parts(place, prefix) && place.root().is_name() {
            // The user's own `Index` must run only once.
            let route = self
                .tables
                .routes
                .push(Route::Plain(self.tests(self.path_tests(place))));
            let check = self.tables.block(vec![
                LetHead::of(Pattern::wildcard())
                    .with(place.clone().borrowed(Borrow::Shared, place.span())),
            ]);
            prefix.push(Statement::Plain(Stmt::of(Expr::new(
                Operator::Intrinsic(Intrinsic::Check(route), place.span()),
                vec![check],
            ))));
        }
    }

    /// Returns whether the place has an index.
    fn save_parts(&mut self, place: &mut Expr, prefix: &mut Vec<Statement>) -> bool {
        if !place.is_place() {
            *place = self.bind(place.take(), Mode::Place, prefix);
            return false;
        }
        let Expr::Operation(projection) = place else {
            return false;
        };
        let has_index = self.save_parts(&mut projection.operands[0], prefix);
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
            *part = self.save(part.take(), Mode::Value, &[], None, prefix);
        }
        true
    }

    /// For a place that may change meanwhile. If its type is `Copy`, Rust may have read it already.
    fn guard_place(
        &mut self,
        place: Expr,
        mode: Mode,
        reads_numbers: bool,
        prefix: &mut Vec<Statement>,
    ) -> Expr {
        let at = place.span();
        let call = |intrinsic, operands| Expr::new(Operator::Intrinsic(intrinsic, at), operands);
        let borrowed = place.clone().borrowed(Borrow::Shared, at);
        match mode {
            Mode::Shared => {
                let snapshot = call(Intrinsic::Snapshot, vec![borrowed.clone()]);
                let before = self.bind(snapshot, Mode::Shared, prefix);
                deref(call(
                    Intrinsic::ReadSnapshot,
                    vec![before.borrowed(Borrow::Shared, at), borrowed],
                ))
            }
            Mode::Receiver => {
                prefix.push(Statement::Plain(Stmt::of(call(
                    Intrinsic::RequireBorrowed { reads_numbers },
                    vec![borrowed],
                ))));
                place
            }
            Mode::Value | Mode::Place => place,
        }
    }
}

/// Whether a copy of the place would have its type too. A variant may be generic.
fn has_own_type(place: &Expr) -> bool {
    let last = place
        .root()
        .as_path()
        .and_then(|path| path.path.segments.last());
    last.is_none_or(|last| !last.ident.to_string().contains(char::is_lowercase))
}

pub(super) fn deref(pointer: Expr) -> Expr {
    Expr::new(
        Operator::Deref(syn::Token![*](Span::mixed_site())),
        vec![pointer],
    )
    .grouped()
}
