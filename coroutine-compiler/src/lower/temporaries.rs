//! Gives a temporary that lives through a suspension its local.
//!
//! Some cannot have one: those in a match guard, in a `..base` and in an unknown macro. For these, rustc is made
//! to refuse the program unless the type shows that nothing can tell when the value drops.

use syn::{BinOp, Pat};

use super::Lowerer;
use super::scopes::Site;
use crate::ids::{CallId, PointId};
use crate::prelude::*;
use crate::syntax;
use crate::tree::{
    Borrow, Expr, Intrinsic, Leaf, Operator, Purpose, Requirement, Role, Route, Struct, Test,
};

/// What is done with a place.
#[derive(Clone)]
pub(super) struct PlaceUse {
    pub purpose: Purpose,
    /// The call whose receiver it is.
    pub call: Option<CallId>,
    /// Whether it is written to, or borrowed with `&mut`.
    pub changes: bool,
    /// Whether a borrow of it can outlive its scope, if Rust promotes it to a constant.
    pub may_promote: bool,
}

impl PlaceUse {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose,
            call: None,
            changes: false,
            may_promote: false,
        }
    }

    pub fn matched(pats: &[&Pat]) -> Self {
        let ignores = pats.iter().any(|pat| syntax::ignores_a_part(pat));
        Self {
            changes: pats.iter().any(|pat| syntax::has_ref_mut(pat)),
            ..Self::new(Purpose::Matched { ignores })
        }
    }

    /// What that does to the base of a projection.
    pub fn through(&self, projection: &Operator) -> Self {
        match projection {
            Operator::Deref(_) => Self::new(Purpose::Read),
            _ => Self {
                purpose: Purpose::Read,
                ..self.clone()
            },
        }
    }
}

impl Lowerer {
    /// For a value that is used as a place.
    pub(super) fn name_temporary(&mut self, value: &mut Expr, site: Site, usage: &PlaceUse) {
        let Some(point) = site.extends.or(site.follows) else {
            return self.name_operand(value, site);
        };
        let is_constant = is_constant(value);
        if value.as_path().is_some() && (value.is_global() || !value.is_constructor()) {
            return self.check_global(value, usage, point);
        }
        let is_lent = site.extends.is_some() || usage.purpose == Purpose::Borrowed;
        let needs_no_name = match is_constant {
            true => !usage.changes || matches!(value.parts(), Some((Operator::Array(_), []))),
            false => !is_lent,
        };
        let is_macro = matches!(value, Expr::Macro(_));
        if (needs_no_name && has_no_destructor(value)) || value.diverges(&self.tables) {
            return self.name_operand(value, site);
        }
        if self.pending.is_guard {
            self.name_operand(value, site);
            let test = Test::IsExcused(self.witness(value));
            return self.require(test, value.span(), ("in_guard", None), point);
        }
        let (at, mut values) = (value.span(), Vec::new());
        let mut is_promoted = Vec::new();
        if is_constant && usage.may_promote {
            values.push(value.clone());
            self.test_constant(value, &mut is_promoted);
        } else {
            // Its own temporaries end with the `let`, and not with the assignment that makes it.
            let follows = Some(point);
            let is_extending = usage.purpose != Purpose::Read || has_no_destructor(value);
            let extends = site.extends.filter(|_| is_extending);
            self.name_operand(value, Site { follows, extends });
        }
        let local = match site.extends {
            Some(_) => self.named_for(
                self.pending.variable.clone(),
                "temporary",
                Role::Temporary,
                true,
                at,
            ),
            None => self.numbered(Role::Temporary, usage.purpose.clone(), at),
        };
        (self.tables.locals[local].purpose).get_or_insert(Purpose::Extended);
        self.comes_from(local, value);
        match site.extends {
            Some(_) => self.pending.extended.push(local),
            None => self.pending.in_scope.push(local),
        }
        let is_unchanged = match usage.call {
            Some(call) => Test::Changes(call).negated(),
            None if usage.changes => Test::NO,
            None => Test::YES,
        };
        if is_macro {
            let is_copy = Test::Is("is_copy", self.tables.mention(local));
            self.require(
                is_unchanged.or(is_copy.negated()),
                at,
                ("macro_place", None),
                point,
            );
        } else if !values.is_empty() {
            is_promoted.push(is_unchanged);
            let route = Route::Plain(Test::All(is_promoted), point);
            self.tables.locals[local].route = Some(self.tables.routes.push(route));
        }
        values.insert(0, value.take().regrouped());
        *value = Expr::new(Operator::Temporary(self.tables.usage(local)), values);
    }

    /// Rust promotes a constant if no part of it has a destructor, or can change.
    fn test_constant(&mut self, value: &mut Expr, tests: &mut Vec<Test>) {
        if has_no_destructor(value) && !matches!(value.operator(), Some(Operator::Borrow(..))) {
            return;
        }
        let (is_global, is_call) = (value.is_global(), value.operator().and_then(Operator::call));
        // The element of a repetition must stay a constant.
        let is_repeated = matches!(value.operator(), Some(Operator::Repeat(..)));
        if let Expr::Operation(operation) = value
            && !is_repeated
        {
            let is_borrow = matches!(operation.operator, Operator::Borrow(..));
            for operand in &mut operation.operands[usize::from(is_call.is_some())..] {
                // It may be a static, which cannot be moved.
                if !(is_borrow && operand.is_global()) {
                    self.test_constant(operand, tests);
                }
            }
        }
        let question = match (&*value, value.operator()) {
            (_, Some(Operator::Call(_) | Operator::Struct(_))) => "has_destructor",
            (_, Some(Operator::Binary(_) | Operator::Unary(_))) => "is_primitive",
            (Expr::Leaf(_), _) if !is_global && value.is_constructor() => "has_destructor",
            (Expr::Leaf(_), _) | (_, Some(Operator::Repeat(..))) => "is_copy",
            _ => return,
        };
        let test = Test::Is(question, self.witness(value));
        tests.push(if question == "has_destructor" {
            test.negated()
        } else {
            test
        });
    }

    /// A static is no temporary, but a constant is, and only the borrow checker can tell them apart.
    fn check_global(&mut self, path: &Expr, usage: &PlaceUse, point: PointId) {
        if path.is_global() && !self.tables.names.is_written("unsafe") {
            let is_whole = matches!(usage.purpose, Purpose::Receiver(_));
            let is_moved = usage
                .call
                .filter(|_| is_whole)
                .map_or(Test::NO, Test::Moves);
            let is_excused = Box::new(Test::IsExcused(path.clone()).or(is_moved));
            let test = Test::IsStatic(path.clone(), is_excused);
            self.require(test, path.span(), ("", None), point);
        }
    }

    /// The base of a struct literal keeps the fields that the literal gives itself.
    pub(super) fn check_base(&mut self, base: &mut Expr, literal: &Struct, point: Option<PointId>) {
        let Some(point) = point else { return };
        let (at, whole) = (base.span(), self.witness(base));
        let mut tests = vec![Test::Is("has_destructor", whole.clone()).negated()];
        for (_, member, _) in &literal.fields {
            let field = Operator::Field(syn::Token![.](at), member.clone());
            tests.push(Test::IsExcused(Expr::new(field, vec![whole.clone()])));
        }
        self.require(Test::All(tests), at, ("rest_of_base", None), point);
    }

    /// What a macro expands to is out of sight, so rustc is made to refuse a temporary in it.
    pub(super) fn refuse_macro_temporaries(&mut self, call: &mut Expr, site: Site) {
        if site.follows.is_some() || (site.extends.is_some() && self.pending.variable.is_none()) {
            let witness = self.new_witness("value", call.span());
            *call = call.take().inside(Intrinsic::LeavesNothing(witness));
        } else if site.extends.is_some() {
            self.pending.has_macro = true;
            *call = call.take().inside(Intrinsic::Unextended);
        }
    }

    /// Takes the making of a named temporary out of the place that starts from it.
    pub(super) fn make_root(&mut self, place: &mut Expr) -> Option<Expr> {
        let local = place.root().as_temporary()?.0.local;
        // It is about to be used after a suspension, and so is no constant.
        self.tables.locals[local].route = None;
        let mut temporary = std::mem::replace(place.root_mut(), self.tables.mention(local));
        if let Expr::Operation(operation) = &mut temporary {
            operation.operands.truncate(1);
        }
        Some(temporary.inside(Intrinsic::Make))
    }

    pub(super) fn require(
        &mut self,
        test: Test,
        at: proc_macro2::Span,
        refusal: (&'static str, Option<syn::Ident>),
        point: PointId,
    ) {
        if test.known() != Some(true) {
            self.tables.requirements.push(Requirement {
                test,
                at,
                refusal,
                point,
            });
        }
    }
}

/// Whether it is made of literals, paths and constructors, so that Rust may promote it.
pub(super) fn is_constant(expr: &Expr) -> bool {
    let Some((operator, operands)) = expr.bare().parts() else {
        return matches!(expr.bare(), Expr::Leaf(_));
    };
    let is_built = match operator {
        Operator::Call(_) => operands[0].is_constructor(),
        Operator::Binary(BinOp::Div(_) | BinOp::Rem(_)) => operands[1].is_literal(),
        Operator::Struct(literal) => literal.dots.is_none(),
        Operator::Array(_) | Operator::Repeat(..) | Operator::Tuple(_) => true,
        Operator::Borrow(Borrow::Shared, _) | Operator::Cast(..) | Operator::Range { .. } => true,
        other => matches!(other, Operator::Binary(_) | Operator::Unary(_)) && !other.assigns(),
    };
    is_built && operands.iter().all(is_constant)
}

/// Whether its form shows that it has no destructor.
fn has_no_destructor(expr: &Expr) -> bool {
    match (expr.bare(), expr.bare().parts()) {
        (Expr::Leaf(leaf), _) => matches!(**leaf, Leaf::Literal(_) | Leaf::Macro(_)),
        (Expr::Closure(closure), _) => closure.remade.is_some(),
        (_, Some((Operator::Borrow(..) | Operator::Lazy { .. }, _))) => true,
        (_, Some((Operator::Macro(known), _))) => known.is("format_args") || known.is("matches"),
        (_, Some((Operator::Range { .. }, ends @ [_, ..]))) => ends.iter().any(Expr::is_literal),
        (_, Some((operator, _))) if operator.is_comparison() => true,
        (_, Some((Operator::Call(_) | Operator::Struct(_), _))) => false,
        (_, Some((_, operands))) => is_constant(expr) && operands.iter().all(has_no_destructor),
        _ => false,
    }
}
