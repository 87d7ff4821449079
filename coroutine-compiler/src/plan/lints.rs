//! The lints that cutting a body into pieces can set off, each with what it takes to do so.

use super::Context;
use super::prologue::Prologue;
use crate::ids::LocalId;
use crate::split::{Code, Line, Part};
use crate::tree::{Expr, Operator, Stmt, Tables};

/// What the pieces have.
#[derive(Default)]
#[allow(clippy::struct_excessive_bools)] // They are independent facts.
struct Features {
    /// Something that may never return, which generated code may follow.
    call: bool,
    opaque_macro: bool,
    diverging_macro: bool,
    continue_: bool,
    item: bool,
    /// These are parts of constructs that suspend, whose other parts are in other pieces.
    unsafe_block: bool,
    value_block: bool,
    lone_tail: bool,
    let_: bool,
    else_: bool,
    loop_: bool,
}

impl Features {
    fn code(&mut self, code: &Code<'_>, tables: &Tables) {
        match code {
            Code::Block(block) => {
                self.unsafe_block |= block.scope.unsafety.is_some();
                self.value_block |=
                    matches!(block.tail, Some(Code::Plain(tail)) if tail.leaves_temporaries());
                // rustc minds the braces round a lone tail only if they are on one line.
                let text = || block.scope.braces.join().source_text();
                self.lone_tail |= block.lines.is_empty()
                    && block.tail.is_some()
                    && text().is_some_and(|text| !text.contains('\n'));
                for line in &block.lines {
                    self.let_ |= matches!(line, Line::Let { .. });
                    self.item |= matches!(line, Line::Plain(Stmt::Import(_) | Stmt::Macro(_)));
                }
            }
            Code::If(_, branches) => {
                self.else_ |=
                    !matches!(&branches[1], Code::Plain(Expr::Block(block)) if !block.is_written);
            }
            Code::Loop { node, body, .. } if tables.targets[node.target].is_endless => {
                self.loop_ |= body.jumps_to(node.target, false)
                    || body.jumps_to(node.target, true)
                    || !body.diverges(tables);
            }
            _ => {}
        }
        code.each_part(&mut |part| match part {
            Part::Code(code) => self.code(code, tables),
            Part::Expr(expr) => expr.each(&mut |expr| self.expr(expr)),
        });
    }

    fn expr(&mut self, expr: &Expr) {
        self.opaque_macro |= matches!(expr, Expr::Macro(_));
        self.diverging_macro |=
            matches!(expr.operator(), Some(Operator::Macro(known)) if known.diverges);
        match expr.operator() {
            Some(Operator::Jump(jump)) => self.continue_ |= jump.is_continue,
            Some(
                Operator::Call(_) | Operator::Macro(_) | Operator::Method(_) | Operator::Return(_),
            ) => self.call = true,
            _ => self.call |= matches!(expr, Expr::Macro(_) | Expr::Loop(_) | Expr::Match(_)),
        }
    }
}

pub(super) fn of(context: &Context<'_, '_>, prologues: &[Prologue<'_, '_>]) -> Vec<&'static str> {
    let (analysis, locals) = (context.analysis, &context.lowered.tables.locals);
    let mut has = Features::default();
    context
        .pieces
        .iter()
        .for_each(|piece| has.code(&piece.body, &context.lowered.tables));
    let any_crossing = |test: &dyn Fn(LocalId) -> bool| {
        locals
            .ids()
            .any(|id| analysis.keeping[id].crosses && test(id))
    };
    let graph = &analysis.graph;
    let is_dead = context
        .pieces
        .iter()
        .any(|piece| !graph.is_reachable[graph.cuts[piece.cut].node]);
    let is_declared = prologues
        .iter()
        .flat_map(Prologue::locals)
        .any(|local| local.is_declared);
    let may_store_in_vain =
        |id: LocalId| graph.locals[id].is_updated && !analysis.keeping[id].has_no_dead_store;
    let has_underscore = any_crossing(&|id| locals[id].spelling.starts_with('_'));
    let is_flagged = any_crossing(&|id| context.is_flagged[id]);
    // The `allow` on a declaration does not reach the arms that bind the local again.
    let may_allow_its_name = |id: LocalId| {
        !locals[id].attrs.is_empty() && locals[id].spelling.contains(char::is_uppercase)
    };
    let lints = [
        ("non_snake_case", any_crossing(&may_allow_its_name)),
        (
            "unreachable_code",
            has.call || is_dead || analysis.routes.taken.values().iter().any(Option::is_some),
        ),
        (
            "unused_assignments",
            is_declared || locals.ids().any(may_store_in_vain),
        ),
        (
            "unused_braces",
            has.value_block || has.let_ || has.lone_tail,
        ),
        (
            "unused_mut",
            !analysis.holes.is_empty()
                || any_crossing(&|id| locals[id].mutable && !locals[id].is_generated()),
        ),
        ("unused_unsafe", has.unsafe_block),
        ("semicolon_in_expressions_from_macros", has.opaque_macro),
        (
            "clippy::diverging_sub_expression",
            is_flagged || has.diverging_macro || (has.call && (has.let_ || has.value_block)),
        ),
        ("clippy::items_after_statements", has.item),
        ("clippy::let_unit_value", has.let_),
        ("clippy::needless_continue", has.continue_),
        (
            "clippy::needless_late_init",
            is_declared || any_crossing(&|id| !graph.locals[id].is_initialised),
        ),
        ("clippy::never_loop", has.loop_),
        ("clippy::no_effect_underscore_binding", has_underscore),
        ("clippy::redundant_else", has.else_),
        ("clippy::redundant_locals", is_flagged),
        ("clippy::used_underscore_binding", has_underscore),
    ];
    lints
        .into_iter()
        .filter_map(|(lint, can_fire)| can_fire.then_some(lint))
        .collect()
}
