//! Tells whether code surely never finishes. The type checker must agree, so like it, this counts a
//! `break` even in dead code.

use super::{Code, Line, Part};
use crate::ids::TargetId;
use crate::prelude::*;
use crate::tree::{Expr, Operator, Tables};

impl Code<'_> {
    pub fn diverges(&self, tables: &Tables) -> bool {
        match self {
            Self::Nothing | Self::Resumed(_) => false,
            Self::Suspend { .. } | Self::Goto { .. } | Self::Never(_) => true,
            Self::Plain(expr) => expr.diverges(tables),
            Self::Block(block) => {
                let line_diverges = |line: &Line<'_>| match line {
                    Line::Plain(stmt) => stmt.diverges(tables),
                    Line::Let { value: code, .. } | Line::Code { code, .. } => {
                        code.diverges(tables)
                    }
                    Line::Passes(_) => false,
                };
                block.tail.iter().any(|tail| tail.diverges(tables))
                    || block.lines.iter().rev().any(line_diverges)
            }
            Self::If(_, branches) => branches.iter().all(|branch| branch.diverges(tables)),
            Self::Match(_, arms) => arms.iter().all(|arm| arm.diverges(tables)),
            Self::Labelled(node, body) => {
                body.diverges(tables) && !body.jumps_to(node.target, false)
            }
            Self::RestOfLabelled(target, rest) => {
                rest.diverges(tables) && !rest.jumps_to(*target, false)
            }
            Self::RestOfBranch { rest, .. } => rest.diverges(tables),
            Self::Loop { node, .. } => !self.jumps_to(node.target, false),
            Self::RestOfLoop { target, .. } => !self.jumps_to(*target, false),
        }
    }

    pub fn jumps_to(&self, target: TargetId, is_continue: bool) -> bool {
        let mut is_jump = |expr: &Expr| matches!(expr.operator(), Some(Operator::Jump(jump)) if (jump.target, jump.is_continue) == (target, is_continue));
        let mut is_found = false;
        self.each_part(&mut |part| {
            is_found = is_found
                || match part {
                    Part::Code(code) => code.jumps_to(target, is_continue),
                    Part::Expr(expr) => expr.any(&mut is_jump),
                };
        });
        is_found
    }

    /// For a tail that never finishes. It may still give its block a type, and before edition 2024 its
    /// temporaries outlive the block's locals.
    pub(super) fn must_stay_a_tail(&self) -> bool {
        match self {
            Self::Block(block) => block.tail.as_ref().is_some_and(Self::must_stay_a_tail),
            Self::RestOfBranch { rest, .. } => rest.must_stay_a_tail(),
            Self::Plain(expr) => must_stay_a_tail(expr),
            Self::If(..) | Self::Match(..) => true,
            _ => false,
        }
    }
}

fn must_stay_a_tail(expr: &Expr) -> bool {
    match expr {
        Expr::Block(block) => block.tail().is_some_and(must_stay_a_tail),
        Expr::Labelled(_) | Expr::Loop(_) => false,
        _ => !matches!(
            expr.operator(),
            Some(Operator::Jump(_) | Operator::Return(_))
        ),
    }
}
