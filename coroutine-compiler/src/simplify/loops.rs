//! Writes a `loop` as what is left of it in an arm.

use crate::ids::{EdgeId, TargetId};
use crate::plan::{Block, Code, Line};
use crate::prelude::*;
use crate::tree::{Expr, Link, Operator, Stmt};

/// A loop that never comes round is just its body, and one that begins with its only test is a `while`.
/// `stores` tells whether anything is stored on an edge.
pub(super) fn simplify<'a>(
    token: proc_macro2::Span,
    target: TargetId,
    mut body: Box<Block<'a>>,
    stores: &dyn Fn(EdgeId) -> bool,
) -> Code<'a> {
    let mut jumps = 0;
    let has_stores = body.any_jump(&mut |jump, _| {
        jumps += usize::from(jump.target == target);
        jump.target == target && stores(jump.edge)
    });
    if !has_stores && final_breaks(&body, target) == Some(jumps) {
        remove_final_breaks(&mut body, target);
        // As a statement it ends its temporaries, as the body of a loop does.
        let mut lines = Vec::new();
        super::push(Code::Block(body).statement(), true, &mut lines);
        return Code::block(lines, None);
    }
    match (&body.lines[..], body.tail.take()) {
        ([], Some(Code::If(node, branches)))
            if !has_stores && node.links.len() == 1 && only_breaks(&branches[1], target) =>
        {
            let [body, _] = *branches;
            Code::Loop {
                token: node.token,
                target,
                condition: node.links.first(),
                body: Box::new(body),
            }
        }
        (_, tail) => {
            body.tail = tail;
            Code::Loop {
                token,
                target,
                condition: None,
                body,
            }
        }
    }
}

/// Whether it is a bare `break` that lowering has written.
fn is_break(expr: &Expr, target: TargetId) -> bool {
    match expr {
        Expr::Block(block) => {
            !block.is_written
                && matches!(&block.stmts[..], [Stmt::Expr(only, _)] if is_break(only, target))
        }
        _ => {
            matches!(expr.parts(), Some((Operator::Jump(jump), [])) if jump.target == target && jump.is_implied)
        }
    }
}

fn only_breaks(block: &Block<'_>, target: TargetId) -> bool {
    block.lines.is_empty() && matches!(block.tail, Some(Code::User(expr)) if is_break(expr, target))
}

/// If every path through the block ends in an exit or in such a `break`, how many of those there are.
fn final_breaks(block: &Block<'_>, target: TargetId) -> Option<usize> {
    fn count(code: &Code<'_>, target: TargetId) -> Option<usize> {
        match code {
            Code::User(expr) => is_break(expr, target).then_some(1),
            Code::Block(block) => final_breaks(block, target),
            Code::If(_, branches) => branches
                .iter()
                .map(|branch| final_breaks(branch, target))
                .sum(),
            Code::Match(_, arms) => arms.iter().map(|arm| count(arm, target)).sum(),
            _ => None,
        }
    }
    match (&block.tail, block.lines.last()) {
        (Some(code), _) | (None, Some(Line::Code { code, .. })) => count(code, target),
        (None, Some(Line::Exit(_))) => Some(0),
        _ => None,
    }
}

fn remove_final_breaks(block: &mut Block<'_>, target: TargetId) {
    fn remove(code: &mut Code<'_>, target: TargetId) {
        match code {
            Code::User(expr) if is_break(expr, target) => *code = Code::block(Vec::new(), None),
            Code::Block(block) => remove_final_breaks(block, target),
            Code::If(node, branches) => {
                branches
                    .iter_mut()
                    .for_each(|branch| remove_final_breaks(branch, target));
                if let (
                    [
                        Link {
                            pattern: None,
                            value,
                            ..
                        },
                    ],
                    [then, otherwise],
                ) = (&node.links[..], &mut **branches)
                    && then.lines.is_empty()
                    && then.tail.is_none()
                {
                    let body = std::mem::replace(otherwise, Block::new(Vec::new(), None));
                    *code = Code::Unless(node.token, value, Box::new(body));
                }
            }
            Code::Match(_, arms) => arms.iter_mut().for_each(|arm| remove(arm, target)),
            _ => {}
        }
    }
    match (
        only_breaks(block, target),
        &mut block.tail,
        block.lines.last_mut(),
    ) {
        (true, tail, _) => *tail = None,
        (_, Some(code), _) | (_, None, Some(Line::Code { code, .. })) => remove(code, target),
        _ => {}
    }
}
