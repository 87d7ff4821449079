//! Gives names to the values that must outlive a yield and have none.
//!
//! The names are part of the save format.

use proc_macro2::Span;
use syn::{Pat, Token};

use super::{Flow, Lowerer, Statement};
use crate::ids::LocalId;
use crate::syntax;
use crate::tree::{Borrow, Expr, Intrinsic, Let, LetHead, Local, Mode, Operator, Pattern, Role};

impl Lowerer {
    /// Evaluates `value` into a new local, and returns a use of that.
    pub(super) fn bind(&mut self, value: Expr, mode: Mode, prefix: &mut Vec<Statement>) -> Expr {
        let origin = self.origin(&value);
        self.bind_flow(Flow::Plain(value), origin, mode, prefix)
    }

    /// The same for a value that has been lowered, and its origin from before that.
    pub(super) fn bind_flow(
        &mut self,
        value: Flow,
        origin: u32,
        mode: Mode,
        prefix: &mut Vec<Statement>,
    ) -> Expr {
        let at = value.span(&self.cuts);
        let local = self.next_operand(origin, at);
        self.declare(local, value, prefix);
        let name = self.tables.mention(local);
        match mode {
            Mode::Value => name,
            // As a temporary again, it drops when the original would have.
            _ => Expr::new(Operator::Intrinsic(Intrinsic::Move, at), vec![name]).grouped(),
        }
    }

    pub(super) fn next_operand(&mut self, origin: u32, at: Span) -> LocalId {
        self.temporaries += 1;
        let id = self.generate(&self.latest_temporary(), Role::Temporary, false, at);
        let local = &mut self.tables.locals[id];
        (local.origin, local.is_operand) = (origin, true);
        id
    }

    pub(super) fn latest_temporary(&self) -> String {
        format!("temp{}", self.temporaries)
    }

    fn declare(&mut self, local: LocalId, value: Flow, prefix: &mut Vec<Statement>) {
        let statement = self.let_statement(Let {
            head: LetHead::of(self.tables.pattern(local)),
            value: Some(value),
            otherwise: None,
        });
        prefix.push(statement);
    }

    /// Several locals may be shown under one name, but no two variables get the same.
    pub(super) fn generate(&mut self, name: &str, role: Role, mutable: bool, at: Span) -> LocalId {
        let ident = syntax::located(&self.tables.names.claim(name), at);
        self.tables.locals.push(Local {
            name: self.tables.names.unwritten(name).into(),
            ..Local::new(&ident, role, mutable)
        })
    }

    /// `x_iter` for the pattern `x`: a name that tells the reader of `Debug` output what it is.
    pub(super) fn named_after(
        &mut self,
        pat: &Pat,
        suffix: &'static str,
        role: Role,
        mutable: bool,
        at: Span,
    ) -> LocalId {
        let Some(first) = syntax::bindings(pat, false).into_iter().next() else {
            return self.generate(suffix, role, mutable, at);
        };
        let variable = syntax::spelling(&first.ident);
        let local = self.generate(&format!("{variable}_{suffix}"), role, mutable, at);
        self.tables.locals[local].named_after = Some((variable.into(), suffix));
        local
    }

    /// In `let x = &make();` and `let ref x = make();` the temporary lives to the end of the block.
    pub(super) fn name_extended_temporary(
        &mut self,
        node: &mut Let<Expr>,
        before: &mut Vec<Statement>,
    ) {
        let Some(value) = node.value.as_mut().filter(|_| node.otherwise.is_none()) else {
            return;
        };
        let pat = &node.head.pattern.syntax;
        let mut by_ref = syntax::bindings(pat, false);
        by_ref.retain(|name| name.by_ref.is_some());
        let borrow = match value.operator() {
            Some(Operator::Borrow(kind @ (Borrow::Shared | Borrow::Unique), _)) => Some(*kind),
            _ => None,
        };
        let (value, mutable) = match (value, borrow) {
            (Expr::Operation(borrow), Some(kind)) => {
                (&mut borrow.operands[0], kind == Borrow::Unique)
            }
            (_, _) if by_ref.is_empty() => return,
            (value, _) => (value, by_ref.iter().any(|name| name.mutability.is_some())),
        };
        if is_made_at_run_time(value) {
            let local = self.named_after(pat, "referent", Role::Temporary, mutable, value.span());
            self.comes_from(local, value);
            let value = std::mem::replace(value, self.tables.mention(local));
            self.declare(local, Flow::Plain(value), before);
        }
    }

    /// In `if let Some(_) = lock.try_lock()` the temporary lives through the branch. If the pattern
    /// takes nothing out of it, it can be saved whole, as `matched @ Some(_)`.
    pub(super) fn name_matched_temporary(&mut self, pattern: &mut Pattern, scrutinee: &Expr) {
        let is_named = scrutinee
            .as_local()
            .is_some_and(|usage| self.tables.locals[usage.local].is_leftover());
        if !(is_named || makes_value(scrutinee))
            || !syntax::ignores_a_part(&pattern.syntax)
            || !pattern.bindings.is_empty()
        {
            return;
        }
        let local = self.named_after(
            &pattern.syntax,
            "matched",
            Role::Temporary,
            false,
            scrutinee.span(),
        );
        self.comes_from(local, scrutinee);
        let whole = Pattern {
            is_refutable: pattern.is_refutable,
            ..self.tables.pattern(local)
        };
        let inner = Pat::Paren(syn::PatParen {
            attrs: Vec::new(),
            paren_token: syn::token::Paren(Span::mixed_site()),
            pat: Box::new(std::mem::replace(pattern, whole).syntax),
        });
        if let Pat::Ident(whole) = &mut pattern.syntax {
            whole.subpat = Some((Token![@](Span::mixed_site()), Box::new(inner)));
        }
    }
}

/// Whether the expression makes a temporary that cannot be promoted to a constant.
pub(super) fn is_made_at_run_time(value: &Expr) -> bool {
    let is_call = |expr: &Expr| match expr.parts() {
        Some((Operator::Call(_), [callee, ..])) => !callee.is_constructor(),
        Some((Operator::Macro(known), _)) => !known.is("format_args"),
        other => matches!(other, Some((Operator::Method(_), _))),
    };
    match value.operator() {
        Some(Operator::Call(_) | Operator::Struct(_) | Operator::Try(_) | Operator::Tuple(_)) => {
            value.any(&mut |part| is_call(part) || matches!(part, Expr::Local(_)))
        }
        _ => is_call(value),
    }
}

/// Whether the scrutinee is a temporary, rather than a place.
pub(super) fn makes_value(scrutinee: &Expr) -> bool {
    use Operator::{Array, Call, Intrinsic, Method, Struct, Try, Tuple};
    match scrutinee.bare() {
        Expr::Block(block) => block.unsafety.is_none(),
        Expr::Labelled(_) | Expr::If(_) | Expr::Match(_) => true,
        other if other.sequenced().is_some_and(makes_value) => true,
        other => matches!(
            other.operator(),
            Some(Array(_) | Call(_) | Intrinsic(..) | Method(_) | Struct(_) | Try(_) | Tuple(_))
        ),
    }
}
