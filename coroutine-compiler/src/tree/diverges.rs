//! Tells whether the user's code surely never finishes.
//!
//! Only a jump, a standard macro such as `panic!` and a `loop` with no way out count. A call might return.

use super::{Expr, LoopKind, Operator, Stmt, Tables};
use crate::ids::TargetId;
use crate::prelude::*;

impl Stmt {
    pub fn diverges(&self, tables: &Tables) -> bool {
        self.exprs()
            .next()
            .is_some_and(|expr| expr.diverges(tables))
    }
}

impl Expr {
    pub fn diverges(&self, tables: &Tables) -> bool {
        let has_no_exit = |target: TargetId| {
            let target = &tables.targets[target];
            !target.has_break && !target.has_opaque_macro
        };
        match self.bare() {
            Self::Block(block) => block.stmts.iter().any(|stmt| stmt.diverges(tables)),
            Self::Labelled(node) => has_no_exit(node.target) && node.body.body.diverges(tables),
            Self::If(node) => {
                node.then.body.diverges(tables) && node.otherwise.body.diverges(tables)
            }
            Self::Match(node) => node.arms.iter().all(|arm| arm.branch.body.diverges(tables)),
            Self::Loop(node) => matches!(node.kind, LoopKind::Endless) && has_no_exit(node.target),
            other => match other.operator() {
                Some(Operator::Jump(_) | Operator::Return(_)) => true,
                Some(Operator::Macro(known)) => known.diverges,
                _ => false,
            },
        }
    }
}
