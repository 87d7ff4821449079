//! Stage 7: removes what this function does not need: blocks that change nothing, loops that never come
//! round, jumps to the next line, and moves that a pattern can do.

use crate::analyse::Analysis;
use crate::collections::Set;
use crate::ids::{IdVec, LocalId};
use crate::plan::{Action, Arm, Block, Code, ExitKind, Line, Machine, SlotPath, has_stores};
use crate::prelude::*;
use crate::tree::{Expr, Stmt, Tables};

mod loops;
#[cfg(test)]
mod tests;

/// The output of this stage.
pub struct Simplified<'a>(pub Machine<'a>);

pub fn simplify<'a>(
    mut machine: Machine<'a>,
    tables: &Tables,
    analysis: &Analysis<'_>,
) -> Simplified<'a> {
    for arm in &mut machine.arms {
        let mut simplifier = Simplifier {
            tables,
            analysis,
            is_flagged: &machine.is_flagged,
            bound: Vec::new(),
        };
        simplifier.block(&mut arm.body);
        arm.bound = simplifier.bound;
        bind_in_pattern(arm, tables);
        if let Some(Line::Exit(exit)) = arm.body.lines.last_mut() {
            exit.jumps = matches!(exit.kind, ExitKind::Yield(..));
        }
    }
    Simplified(machine)
}

/// Lets the pattern of the variant bind the locals that the arm begins by binding.
fn bind_in_pattern(arm: &mut Arm<'_>, tables: &Tables) {
    let (mut spellings, mut is_leading) = (Set::default(), true);
    arm.body.lines.retain(|line| {
        match *line {
            Line::Action(Action::Bind {
                local,
                is_cell,
                slot: None,
            }) if is_leading => {
                is_leading = is_cell || spellings.insert(&tables.locals[local].spelling);
                arm.bound.extend(is_leading.then_some(local));
                return !is_leading;
            }
            Line::Action(
                Action::Borrow {
                    slot: SlotPath { local, .. },
                    ..
                }
                | Action::Lend(local),
            ) => _ = spellings.insert(&tables.locals[local].spelling),
            Line::Action(Action::Tie(..) | Action::Touch { .. }) => {}
            _ => is_leading = false,
        }
        true
    });
}

struct Simplifier<'b> {
    tables: &'b Tables,
    analysis: &'b Analysis<'b>,
    is_flagged: &'b IdVec<LocalId, bool>,
    bound: Vec<LocalId>,
}

impl Simplifier<'_> {
    fn code(&mut self, code: &mut Code<'_>) {
        match code {
            Code::User(_) | Code::Output(_) | Code::Finish(None) => {}
            Code::Block(block)
            | Code::Labelled(_, block)
            | Code::Unless(.., block)
            | Code::Loop { body: block, .. } => self.block(block),
            Code::If(_, branches) => branches.iter_mut().for_each(|branch| self.block(branch)),
            Code::Match(_, arms) => arms.iter_mut().for_each(|arm| self.code(arm)),
            Code::Stores { value: inner, .. }
            | Code::Diverge(inner)
            | Code::Finish(Some(inner)) => self.code(inner),
        }
        *code = match std::mem::replace(code, Code::Finish(None)) {
            Code::Loop {
                token,
                target,
                condition: None,
                body,
            } => {
                let stores = |edge| has_stores(self.analysis, self.is_flagged, edge);
                loops::simplify(token, target, body, &stores)
            }
            Code::Stores { value, edge, .. } if is_statements(&value) => {
                let mut lines = Vec::new();
                push(value.statement(), false, &mut lines);
                lines.push(Line::Action(Action::Stores(edge)));
                Code::block(lines, None)
            }
            other => other,
        };
    }

    fn block(&mut self, block: &mut Block<'_>) {
        if let Some(mut tail) = block.tail.take() {
            self.code(&mut tail);
            match tail {
                Code::Block(inner)
                    if can_splice(&inner)
                        && inner
                            .tail
                            .as_ref()
                            .is_none_or(|tail| !tail.leaves_temporaries()) =>
                {
                    let Block { lines, tail, .. } = *inner;
                    self.lines(block, false);
                    block.lines.extend(lines);
                    block.tail = tail;
                    return;
                }
                Code::User(Expr::Block(inner))
                    if inner.stmts.is_empty() && inner.unsafety.is_none() => {}
                tail => block.tail = Some(tail),
            }
        }
        self.lines(block, block.tail.is_none());
    }

    /// `is_end` tells whether the block ends with its last line.
    fn lines(&mut self, block: &mut Block<'_>, is_end: bool) {
        let lines = std::mem::take(&mut block.lines);
        // Nothing can tell whether the locals drop before `()` is returned or after.
        let returns = matches!(
            lines.last(),
            Some(Line::Code {
                code: Code::Finish(None),
                ..
            })
        );
        let count = lines.len() - usize::from(returns);
        for (index, mut line) in lines.into_iter().enumerate() {
            match &mut line {
                Line::Code { code, .. } => self.code(code),
                Line::Let(node) => {
                    node.value
                        .iter_mut()
                        .chain(&mut node.otherwise)
                        .for_each(|code| self.code(code));
                }
                // A counter of ours hides nothing and drops nowhere, so its scope is of no account.
                &mut Line::Action(Action::Bind {
                    local,
                    is_cell: false,
                    slot: None,
                }) if self.tables.locals[local].is_generated()
                    && self.analysis.graph.locals[local].hint.has_no_destructor() =>
                {
                    self.bound.push(local);
                    continue;
                }
                _ => {}
            }
            push(line, is_end && index + 1 == count, &mut block.lines);
        }
    }
}

/// Adds a line, or the lines inside it if that means the same.
fn push<'a>(line: Line<'a>, is_last: bool, lines: &mut Vec<Line<'a>>) {
    match line {
        Line::Code {
            code: Code::Block(inner),
            is_unit,
        } if can_splice(&inner) && (is_last || !declares(&inner)) => {
            match &inner.tail {
                None => {}
                Some(_) if !is_unit && !declares(&inner) => {}
                Some(tail) if tail.has_no_value() && !tail.leaves_temporaries() => {}
                Some(_) => {
                    return lines.push(Line::Code {
                        code: Code::Block(inner),
                        is_unit,
                    });
                }
            }
            lines.extend(inner.lines);
            if let Some(code) = inner.tail {
                push(Line::Code { code, is_unit }, is_last, lines);
            }
        }
        Line::Code {
            code: Code::Finish(Some(value)),
            ..
        } => match *value {
            Code::Block(inner)
                if can_splice(&inner)
                    && inner
                        .tail
                        .as_ref()
                        .is_some_and(|tail| !tail.leaves_temporaries()) =>
            {
                lines.extend(inner.lines);
                lines.push(Code::Finish(inner.tail.map(Box::new)).statement());
            }
            value => lines.push(Code::Finish(Some(Box::new(value))).statement()),
        },
        line => lines.push(line),
    }
}

/// An import is visible in all of its block, and `unsafe` covers all of it.
fn can_splice(block: &Block<'_>) -> bool {
    let is_import = |line: &Line<'_>| {
        matches!(
            line,
            Line::Action(Action::Import(_)) | Line::User(Stmt::Item(_))
        )
    };
    block.unsafety.is_none() && !block.lines.iter().any(is_import)
}

/// Whether the block declares something, which would live longer or hide more without it.
fn declares(block: &Block<'_>) -> bool {
    block.lines.iter().any(|line| match line {
        Line::User(Stmt::Expr(expr, _)) => matches!(expr, Expr::Macro(_)),
        Line::Code { .. } | Line::Exit(_) => false,
        Line::Action(action) => !matches!(
            action,
            Action::Stores(_) | Action::Release(_) | Action::Tie(..) | Action::Touch { .. }
        ),
        Line::User(_) | Line::Let(_) => true,
    })
}

fn is_statements(code: &Code<'_>) -> bool {
    match code {
        Code::Block(block) => block.tail.is_none(),
        Code::User(Expr::Block(block)) => block.stmts.is_empty(),
        _ => false,
    }
}
