//! Stage 3: rewrites the body so that only statements suspend, and every value that is alive at a
//! suspension point is a local.
//!
//! A first pass names the temporaries, by the rules in `scopes`. A second saves the operands, in Rust's
//! order of evaluation. Its result is a [`Flow`]: a skeleton of scopes, branches and loops round the
//! suspension points. Whatever does not suspend hangs from it untouched.

mod blocks;
mod branches;
mod closures;
mod control;
mod cursors;
mod flow;
mod loans;
mod names;
mod operands;
mod origins;
mod patterns;
mod places;
mod reborrows;
mod scopes;
mod sources;
mod temporaries;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use proc_macro2::Span;

pub use self::flow::*;
use crate::collections::{Map, Set};
use crate::ids::{CutId, IdVec, LocalId, ScopeId, TargetId};
use crate::parse::{HAS_SERDE, Header};
use crate::prelude::*;
use crate::resolve::{Inputs, Notes, Resolved};
use crate::syntax::Errors;
use crate::tree::{
    Block, Expr, Let, LetHead, Mode, Operator, Pattern, Stmt, Tables, generated_braces,
};

/// The output of this stage.
pub struct Lowered {
    pub body: Flow,
    pub cuts: IdVec<CutId, Cut>,
    pub tables: Tables,
    pub inputs: Inputs,
    pub notes: Notes,
    /// Whether it derives `Deserialize`.
    pub is_loaded: bool,
}

struct Lowerer {
    tables: Tables,
    cuts: IdVec<CutId, Cut>,
    /// Whether it derives a trait of serde.
    is_saved: bool,
    /// If so, the origin and the kind of each `for` loop.
    heads: Map<TargetId, (u32, Rc<str>)>,
    /// False for a named enum, whose fields have one type each, whichever way a route goes.
    can_reborrow: bool,
    counts: Counts,
    pending: scopes::Pending,
    /// The blocks that have had their temporaries named ahead of their turn.
    named: Set<ScopeId>,
    /// The locals that may be in scope at a suspension point.
    crossing: Set<LocalId>,
    notes: Notes,
    errors: Errors,
}

/// They start anew in each outermost statement, so that an edit elsewhere renames no local.
#[derive(Default)]
struct Counts {
    temporaries: usize,
    operands: usize,
}

pub fn lower(resolved: Resolved, header: &Header<'_>) -> syn::Result<Lowered> {
    let Resolved {
        mut body,
        tables,
        inputs,
        notes,
    } = resolved;
    let mut lowerer = Lowerer {
        tables,
        cuts: IdVec::default(),
        is_saved: header.options.derives.uses_serde(),
        can_reborrow: header.options.name.is_none(),
        heads: Map::default(),
        counts: Counts::default(),
        pending: scopes::Pending::default(),
        named: Set::default(),
        crossing: inputs.parameters.iter().copied().collect(),
        notes,
        errors: Errors::default(),
    };
    lowerer.cut(header.function.signature.ident.span());
    if HAS_SERDE && lowerer.is_saved {
        lowerer.note_origins(&body);
    }
    let first_point = lowerer.tables.points.ids().next();
    if let Some(point) = first_point.filter(|_| !lowerer.notes.partly_named.is_empty()) {
        lowerer.check_blocks(&mut body, point);
    }
    lowerer.remake_closures(&mut body);
    lowerer.name_alone(&mut body, None);
    lowerer.find_crossing(&body);
    lowerer.separate_parts(&mut body);
    let body = lowerer.flow(body);
    lowerer.errors.finish().map(|()| Lowered {
        body,
        cuts: lowerer.cuts,
        tables: lowerer.tables,
        inputs,
        notes: lowerer.notes,
        is_loaded: header.options.derives.deserialize.is_some(),
    })
}

impl Lowerer {
    fn cut(&mut self, span: Span) -> CutId {
        let edge = self.tables.edges.next();
        self.cuts.push(Cut {
            edge,
            span,
            follows_let: false,
        })
    }

    /// The latest suspension point, which is to blame for the cuts that follow it.
    fn latest_span(&self) -> Span {
        self.cuts
            .values()
            .last()
            .map_or_else(Span::call_site, |cut| cut.span)
    }

    /// Lowers an expression that stands alone. What must run first goes into a block round it.
    fn flow(&mut self, expr: Expr) -> Flow {
        if !expr.suspends() {
            return Flow::Plain(expr);
        }
        let mut statements = Vec::new();
        let last = self.flatten(expr, &mut statements);
        if statements.is_empty() {
            return last;
        }
        let last = self.as_tail(last);
        statements.push(self.statement(last, None));
        Flow::Scope(Box::new(Scope {
            braces: generated_braces(),
            is_written: false,
            unsafety: None,
            scope: self.tables.scopes.next(),
            statements,
        }))
    }

    /// Lowers an expression that suspends, and adds what must run first to `prefix`.
    fn flatten(&mut self, expr: Expr, prefix: &mut Vec<Statement>) -> Flow {
        match expr {
            Expr::Operation(mut operation) => match operation.operator {
                Operator::Paren(_) | Operator::Group => {
                    self.flatten(operation.operands.remove(0), prefix)
                }
                Operator::Lazy { op, .. } if operation.operands[1].suspends() => {
                    let branch = self.lazy_as_if(op, operation.operands);
                    self.flatten(branch, prefix)
                }
                Operator::Suspend(point, span) => {
                    self.operands(&mut operation, prefix);
                    let mut value = operation.operands.remove(0);
                    if self.tables.points[point].is_child {
                        self.lend(point, &mut value, prefix);
                    }
                    let cut = self.cut(span);
                    self.tables.points[point].cut = cut;
                    Flow::Suspend { point, cut, value }
                }
                _ => {
                    self.operands(&mut operation, prefix);
                    Flow::Plain(Expr::Operation(operation))
                }
            },
            Expr::Block(block) => self.scope(*block),
            Expr::Labelled(labelled) => self.labelled(*labelled),
            Expr::If(node) => self.if_(*node, prefix),
            Expr::Match(node) => self.match_(*node, prefix),
            Expr::Loop(node) => self.loop_(*node, prefix),
            plain @ (Expr::Leaf(_) | Expr::Local(_) | Expr::Closure(_) | Expr::Macro(_)) => {
                Flow::Plain(plain)
            }
        }
    }

    fn statement(&mut self, flow: Flow, semicolon: Option<syn::Token![;]>) -> Statement {
        match flow {
            Flow::Plain(expr) => Statement::Plain(Stmt::Expr(expr, semicolon)),
            flow => Statement::Flow {
                flow,
                semicolon,
                after: self.cut(self.latest_span()),
            },
        }
    }

    fn let_statement(&mut self, node: Let<Flow>) -> Statement {
        let plain = |flow: Option<Flow>| match flow {
            Some(Flow::Plain(expr)) => Some(expr),
            _ => None,
        };
        if node
            .value
            .iter()
            .chain(&node.otherwise)
            .any(|flow| !matches!(flow, Flow::Plain(_)))
        {
            let after = self.cut(self.latest_span());
            self.cuts[after].follows_let = true;
            return Statement::Let {
                node: Box::new(node),
                after,
            };
        }
        Statement::Plain(Stmt::Let(Box::new(Let {
            head: node.head,
            value: plain(node.value),
            otherwise: plain(node.otherwise),
        })))
    }

    /// Prepares a value to be the tail of a block that the user did not write. A panic there would drop
    /// its temporaries before its operands, and anywhere else drops them after.
    fn as_tail(&mut self, value: Flow) -> Flow {
        let has_temporary = &mut |expr: &Expr| {
            let (operator, operands) = expr.parts().unwrap_or((&Operator::Group, &[]));
            let is_made = |(index, operand): (usize, &Expr)| {
                operator.mode(index) != Mode::Value && !operand.is_place()
            };
            operands.iter().enumerate().any(is_made)
        };
        match value {
            Flow::Plain(value @ Expr::Operation(_))
                if !value.is_place() && value.any(has_temporary) =>
            {
                let (unit, arm) = (
                    Expr::unit(value.span()),
                    self.tables.arm(Pattern::wildcard(), value),
                );
                Flow::Plain(unit.matched(vec![arm]))
            }
            other => other,
        }
    }

    fn scope(&mut self, block: Block) -> Flow {
        let mut statements = Vec::new();
        for stmt in block.stmts {
            let operands = self.counts.operands;
            let statement = match stmt {
                _ if !stmt.exprs().any(Expr::suspends) => Statement::Plain(stmt),
                Stmt::Expr(expr, Some(_)) if has_branch_values(&expr) => {
                    let head = LetHead::of(Pattern::wildcard());
                    let (value, otherwise) = (Some(expr), None);
                    self.let_(
                        Let {
                            head,
                            value,
                            otherwise,
                        },
                        &mut statements,
                    )
                }
                // A block round the statement would end its temporaries sooner than Rust does.
                Stmt::Expr(expr, semicolon) => {
                    let mut flow = self.flatten(expr, &mut statements);
                    if !block.is_written && semicolon.is_none() {
                        flow = self.as_tail(flow);
                    }
                    self.statement(flow, semicolon)
                }
                Stmt::Let(node) => self.let_(*node, &mut statements),
                stmt => Statement::Plain(stmt),
            };
            self.counts.operands = operands;
            statements.push(statement);
        }
        Flow::Scope(Box::new(Scope {
            braces: block.braces,
            is_written: block.is_written,
            unsafety: block.unsafety,
            scope: block.scope,
            statements,
        }))
    }

    fn let_(&mut self, node: Let<Expr>, before: &mut Vec<Statement>) -> Statement {
        let Let {
            mut head,
            value,
            otherwise,
        } = node;
        let is_typed = matches!(head.pattern.syntax, syn::Pat::Type(_));
        if let Some(value) = value
            .as_ref()
            .filter(|it| !is_typed && it.suspends() && has_branch_values(it))
        {
            head.witness = Some(self.new_witness("value", value.span()));
        }
        let value = value.map(|value| {
            if !value.suspends() {
                return Flow::Plain(value);
            }
            // A block round a place would turn it into a value.
            if value.root().is_name() {
                return Flow::Plain(self.operand(value, Mode::Place, before));
            }
            let origin = self.origin(&value);
            // An attribute, such as an `allow`, must go on covering the whole initialiser.
            let value = match head.attrs.is_empty() {
                true => self.flatten(value, before),
                false => self.flow(value),
            };
            match otherwise {
                Some(_) => Flow::Plain(self.bind_flow(value, origin, Mode::Place, before)),
                None => value,
            }
        });
        let otherwise = otherwise.map(|otherwise| self.flow(otherwise));
        self.let_statement(Let {
            head,
            value,
            otherwise,
        })
    }
}

/// Whether it has branches that end in a value, whose types tell one another.
fn has_branch_values(expr: &Expr) -> bool {
    fn ends_in_value(expr: &Expr) -> bool {
        match expr.bare() {
            Expr::Block(block) => block.tail().is_some_and(ends_in_value),
            Expr::If(_) | Expr::Match(_) | Expr::Labelled(_) | Expr::Loop(_) => {
                has_branch_values(expr)
            }
            other => !matches!(
                other.parts(),
                Some(
                    (Operator::Tuple(_), [])
                        | (
                            Operator::Jump(_) | Operator::Return(_) | Operator::Suspend(..),
                            _
                        )
                )
            ),
        }
    }
    match expr.bare() {
        Expr::Block(block) => block.tail().is_some_and(has_branch_values),
        Expr::If(node) => ends_in_value(&node.then.body) && ends_in_value(&node.otherwise.body),
        Expr::Match(node) => node.arms.iter().filter(|arm| ends_in_value(&arm.branch.body)).count() > 1,
        Expr::Labelled(_) | Expr::Loop(_) => expr.any(&mut |part| matches!(part.parts(), Some((Operator::Jump(_), [value])) if ends_in_value(value))),
        _ => false,
    }
}
