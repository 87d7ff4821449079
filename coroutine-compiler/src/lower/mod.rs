//! Stage 3: rewrites the body so that only statements suspend, keeping Rust's order of evaluation.
//!
//! The result is a [`Flow`]: a skeleton of scopes, branches and loops round the suspension points.
//! Whatever does not suspend hangs from it untouched.

mod change;
mod control;
mod flow;
mod leftovers;
mod operands;
mod origins;
mod places;
mod reborrows;
mod sources;
mod temporaries;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use proc_macro2::Span;

pub use self::flow::*;
use crate::ids::{CutId, IdVec, LocalId, ScopeId, TargetId};
use crate::parse::Header;
use crate::resolve::{Inputs, Notes, Resolved};
use crate::syntax::Errors;
use crate::tree::{Block, Expr, Let, Mode, Operator, Stmt, Tables, generated_braces};

/// The output of this stage.
pub struct Lowered {
    pub body: Flow,
    pub cuts: IdVec<CutId, Cut>,
    pub tables: Tables,
    pub inputs: Inputs,
    pub notes: Notes,
}

struct Lowerer {
    tables: Tables,
    cuts: IdVec<CutId, Cut>,
    /// Whether it derives a trait of serde.
    is_saved: bool,
    /// Whether that is `Deserialize`.
    is_loaded: bool,
    /// Whether it can be saved in a named state.
    has_origins: bool,
    /// If so, the origin and the kind of each `for` loop.
    heads: HashMap<TargetId, (u32, Rc<str>)>,
    is_named: bool,
    /// Counts from the start of the outermost statement, so that an edit elsewhere renames none.
    temporaries: usize,
    /// The spellings of the `mut` locals.
    mutable_names: HashSet<Rc<str>>,
    /// The first branch of each construct whose temporaries have been seen to.
    seen: HashSet<ScopeId>,
    errors: Errors,
}

pub fn lower(resolved: Resolved, header: &Header<'_>) -> syn::Result<Lowered> {
    let Resolved {
        body,
        tables,
        inputs,
        notes,
    } = resolved;
    let mutable = tables.locals.values().iter().filter(|local| local.mutable);
    let mut lowerer = Lowerer {
        mutable_names: mutable.map(|local| local.spelling.clone()).collect(),
        has_origins: header.options.derives.uses_serde()
            && tables
                .points
                .values()
                .iter()
                .any(|point| point.name.is_some()),
        tables,
        cuts: IdVec::default(),
        is_saved: header.options.derives.uses_serde(),
        is_loaded: header.options.derives.deserialize.is_some(),
        is_named: header.options.name.is_some(),
        heads: HashMap::new(),
        temporaries: 0,
        seen: HashSet::new(),
        errors: Errors::default(),
    };
    lowerer.cut(header.function.signature.ident.span());
    if lowerer.has_origins {
        lowerer.note_origins(&body);
    }
    let body = lowerer.flow(body);
    lowerer.errors.finish().map(|()| Lowered {
        body,
        cuts: lowerer.cuts,
        tables: lowerer.tables,
        inputs,
        notes,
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
    fn flow(&mut self, mut expr: Expr) -> Flow {
        if !expr.suspends() {
            return Flow::Plain(expr);
        }
        self.name_in_statement(&mut expr, None);
        let mut statements = Vec::new();
        let last = self.flatten(expr, &mut statements);
        if statements.is_empty() {
            return last;
        }
        let last = self.as_tail(last);
        statements.push(self.statement(last, None));
        Flow::Scope(Box::new(Scope {
            braces: generated_braces(),
            unsafety: None,
            scope: self.tables.scopes.next(),
            statements,
        }))
    }

    /// Lowers an expression that suspends, and adds what must run first to `prefix`.
    fn flatten(&mut self, expr: Expr, prefix: &mut Vec<Statement>) -> Flow {
        match self.name_leftovers(expr, None) {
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
                    let value = operation.operands.remove(0);
                    Flow::Suspend {
                        point,
                        cut: self.cut(span),
                        value,
                    }
                }
                _ => {
                    self.operands(&mut operation, prefix);
                    Flow::Plain(Expr::Operation(operation))
                }
            },
            Expr::Block(block) => self.scope(*block),
            Expr::Labelled(labelled) => self.labelled(*labelled),
            Expr::If(node) => self.if_(*node, prefix),
            Expr::Match(node) => self.match_(*node, true, prefix),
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

    fn scope(&mut self, mut block: Block) -> Flow {
        self.name_in_tail(&mut block);
        // An import is visible in its whole block, so each piece begins with all of them.
        block
            .stmts
            .sort_by_key(|stmt| !matches!(stmt, Stmt::Import(_)));
        let suspends: Vec<_> = block
            .stmts
            .iter()
            .map(|stmt| stmt.exprs().any(Expr::suspends))
            .collect();
        let last = suspends.iter().rposition(|&suspends| suspends).unwrap_or(0);
        let outlives = outliving(&block.stmts, &suspends);
        let mut statements = Vec::new();
        for (index, stmt) in block.stmts.into_iter().enumerate() {
            let temporaries = self.temporaries;
            let statement = match stmt {
                // A block round the statement would end its temporaries sooner than Rust does.
                Stmt::Expr(mut expr, semicolon) if suspends[index] => {
                    self.name_in_statement(&mut expr, semicolon);
                    let mut flow = self.flatten(expr, &mut statements);
                    if !block.is_written && semicolon.is_none() {
                        flow = self.as_tail(flow);
                    }
                    self.statement(flow, semicolon)
                }
                Stmt::Let(mut node) if suspends[index] => {
                    self.reborrow_let(&mut node, &outlives, &mut statements);
                    if let Some(value) = node.value.as_mut().filter(|value| !value.is_place()) {
                        self.name_in_statement(value, None);
                    }
                    self.let_(*node, &mut statements)
                }
                Stmt::Let(mut node) if index < last => {
                    self.name_extended_temporary(&mut node, &mut statements);
                    self.name_extended(&mut node, &mut statements);
                    self.reborrow_let(&mut node, &outlives, &mut statements);
                    Statement::Plain(Stmt::Let(node))
                }
                stmt => Statement::Plain(stmt),
            };
            self.temporaries = temporaries;
            statements.push(statement);
        }
        Flow::Scope(Box::new(Scope {
            braces: block.braces,
            unsafety: block.unsafety,
            scope: block.scope,
            statements,
        }))
    }

    fn let_(&mut self, node: Let<Expr>, before: &mut Vec<Statement>) -> Statement {
        let Let {
            head,
            value,
            otherwise,
        } = node;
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

/// The bindings of a block's own `let`s that are named in or after a later statement that suspends, or
/// in the value of such a binding.
fn outliving(stmts: &[Stmt], suspends: &[bool]) -> HashSet<LocalId> {
    // What is named after the nearest suspension below, and what is named before it.
    let (mut after, mut before, mut found) = (HashSet::new(), Vec::new(), HashSet::new());
    let is_let = |stmt: &Stmt| matches!(stmt, Stmt::Let(_));
    let first = stmts.iter().position(is_let).unwrap_or(stmts.len());
    for (stmt, &suspends) in stmts.iter().zip(suspends).skip(first).rev() {
        let mut outlives = false;
        if let Stmt::Let(node) = stmt {
            for local in node
                .head
                .pattern
                .bindings
                .iter()
                .filter(|local| after.contains(*local))
            {
                found.insert(*local);
                outlives = true;
            }
        }
        let named = before.len();
        stmt.exprs()
            .for_each(|expr| expr.each_local(&mut |local| before.push(local)));
        if suspends || outlives {
            after.extend(before.drain(if suspends { 0 } else { named }..));
        }
    }
    found
}
