//! Refuses a `block!` that would take more of a local than a `move` closure does, if anything could tell.
//!
//! A closure takes only the fields that it names, and leaves the rest to drop where it was declared.

use super::Lowerer;
use crate::ids::PointId;
use crate::prelude::*;
use crate::tree::{Expr, Operator, Test};

impl Lowerer {
    /// `point` is the suspension that an error names.
    pub(super) fn check_blocks(&mut self, expr: &mut Expr, point: PointId) {
        let point = match expr.operator() {
            Some(&Operator::Suspend(own, _)) => own,
            _ => point,
        };
        expr.each_child_mut(&mut |child| self.check_blocks(child, point));
        let Expr::Operation(block) = expr else { return };
        let Operator::Block(id, _) = block.operator else {
            return;
        };
        for capture in &mut block.operands {
            let partly_named = &self.notes.partly_named;
            let local = capture.as_local().map(|usage| usage.local);
            let Some(local) = local.filter(|&it| partly_named.contains(&(id, it))) else {
                continue;
            };
            let (value, at) = (
                self.witness(capture),
                self.tables.locals[local].ident.span(),
            );
            let test = Test::Is("is_pointer", value.clone()).or(Test::IsExcused(value));
            self.require(test, at, ("block_takes_all", None), point);
        }
    }
}
