//! Cuts the body into pieces: the code that runs from the start, from each suspension point, and
//! from each join or loop head that a suspension point leads to.
//!
//! A piece is what is left of the original body from its entry on, with every enclosing block still
//! round it. So its scopes close, and its jumps and drops happen, natively:
//!
//! ```text
//! let a = x(); if c { let b = y(); yield; z(); } w();
//!
//! start:   { let a = x(); if c { let b = y(); SUSPEND } GOTO join }
//! resume:  { REBIND a; { REBIND b; z(); } GOTO join }
//! join:    { REBIND a; w(); }
//! ```
//!
//! No user code is written twice. Paths are joined only where code follows them, and a loop gets a
//! head only if a resumed piece comes round to it, so that borrows on other paths survive.

use syn::{Expr, Stmt};

use crate::prepare::Body;
use crate::resolve::{Graph, START};
use crate::site::{self, CutId, Point, PointId, ScopeId, Site, Sites, Statement, TargetId};
use crate::syntax;

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Start,
    Resume(PointId),
    Join,
    Head(TargetId),
}

pub struct Piece {
    pub entry: Entry,
    pub cut: CutId,
    pub body: Expr,
    /// Whether it runs any of the user's code. If not, its place in the order of inference is free.
    pub has_code: bool,
    /// Whether control can reach the end of the function.
    pub finishes: bool,
}

/// The pieces in source order, which is the order in which their types must be inferred.
pub fn split(body: &mut Body, graph: &Graph) -> Vec<Piece> {
    let mut splitter = Splitter {
        sites: &mut body.sites,
        points: &body.points,
        graph,
        latest_with_code: START,
    };
    let mut start = Piece::new(Entry::Start, START, syntax::take(&mut body.expr));
    start.has_code = true;
    let mut pieces = splitter.flow(&mut start.body);
    pieces.push(start);
    pieces.sort_by_key(|piece| piece.cut);
    for piece in &mut pieces {
        piece.finishes = !diverges(splitter.sites, graph, &mut piece.body);
    }
    pieces
}

impl Piece {
    fn new(entry: Entry, cut: CutId, body: Expr) -> Self {
        Self {
            entry,
            cut,
            body,
            has_code: false,
            finishes: false,
        }
    }
}

struct Splitter<'a> {
    sites: &'a mut Sites,
    points: &'a [Point],
    graph: &'a Graph,
    latest_with_code: CutId,
}

/// The statements that one piece has of the block being split. The first lane of a block belongs to
/// the piece that entered it.
struct Lane {
    piece: Option<Piece>,
    stmts: Vec<Stmt>,
}

impl Splitter<'_> {
    /// Leaves in `expr` what the entering piece runs of it. Returns the pieces that begin inside it,
    /// each with what it runs of it.
    fn flow(&mut self, expr: &mut Expr) -> Vec<Piece> {
        let Some((id, inner)) = site::open(expr) else {
            return self.children(expr);
        };
        match self.sites[id].clone() {
            Site::Suspend(point) => {
                let rest = self.sites.marker(Site::Resumed(point));
                vec![Piece::new(
                    Entry::Resume(point),
                    self.graph.point_cuts[point],
                    rest,
                )]
            }
            Site::Scope(scope, statements) => match inner {
                Expr::Block(node) => self.scope(&mut node.block, scope, statements),
                _ => Vec::new(),
            },
            Site::Branch { .. } => wrapped(self.flow(inner), |rest| site::wrap_again(id, rest)),
            Site::Chain(_) => self.flow(inner),
            Site::Labelled(target) if self.graph.targets[target].suspends => {
                wrapped(self.flow(inner), |rest| {
                    site::wrap_again(id, syntax::sequence(Vec::new(), rest))
                })
            }
            Site::Loop(target) if self.graph.targets[target].suspends => self.loop_(expr, target),
            _ => Vec::new(),
        }
    }

    /// Once resolved, the block of a branch or a loop holds a single expression.
    fn children(&mut self, expr: &mut Expr) -> Vec<Piece> {
        let mut only = |block: &mut syn::Block| match block.stmts.as_mut_slice() {
            [Stmt::Expr(inner, None)] => self.flow(inner),
            _ => Vec::new(),
        };
        match expr {
            Expr::Block(node) => only(&mut node.block),
            Expr::Loop(node) => only(&mut node.body),
            Expr::Unsafe(node) => wrapped(only(&mut node.block), |rest| {
                Expr::Unsafe(syn::ExprUnsafe {
                    block: syntax::braces(vec![Stmt::Expr(rest, None)]),
                    attrs: Vec::new(),
                    unsafe_token: node.unsafe_token,
                })
            }),
            Expr::If(node) => {
                let mut pieces = only(&mut node.then_branch);
                pieces.extend(
                    node.else_branch
                        .iter_mut()
                        .flat_map(|(_, otherwise)| self.flow(otherwise)),
                );
                pieces
            }
            Expr::Match(node) => node
                .arms
                .iter_mut()
                .flat_map(|arm| self.flow(&mut arm.body))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// What is left of a loop in a piece that begins inside it:
    ///
    /// ```text
    /// 'break: { 'continue: { rest of the turn }; GOTO head }
    /// ```
    fn loop_(&mut self, expr: &mut Expr, target: TargetId) -> Vec<Piece> {
        let head = self.graph.head_of(target);
        let mut pieces = site::open(expr).map_or_else(Vec::new, |(_, inner)| self.children(inner));
        let mut comes_round = false;
        for piece in &mut pieces {
            let mut turn = self
                .sites
                .wrap(Site::Turn(target), syntax::take(&mut piece.body));
            let repeats = !diverges(self.sites, self.graph, &mut turn);
            comes_round |= repeats;
            let mut stmts = vec![syntax::statement(turn)];
            stmts.extend(
                repeats.then(|| syntax::statement(self.sites.marker(Site::Goto(head, None)))),
            );
            piece.body = self
                .sites
                .wrap(Site::Labelled(target), syntax::block(syntax::braces(stmts)));
        }
        if comes_round {
            let goto = self
                .sites
                .marker(Site::Goto(head, Some(self.graph.cuts[head].edge)));
            let mut piece = Piece::new(Entry::Head(target), head, std::mem::replace(expr, goto));
            self.note_code(Some(&mut piece));
            pieces.insert(0, piece);
        }
        pieces
    }

    fn note_code(&mut self, piece: Option<&mut Piece>) {
        if let Some(piece) = piece {
            piece.has_code = true;
            self.latest_with_code = self.latest_with_code.max(piece.cut);
        }
    }

    fn scope(
        &mut self,
        block: &mut syn::Block,
        scope: ScopeId,
        statements: Vec<Statement>,
    ) -> Vec<Piece> {
        let mut lanes = vec![Lane {
            piece: None,
            stmts: Vec::new(),
        }];
        let mut current = 0;
        let count = statements.len();
        for (index, (stmt, statement)) in std::mem::take(&mut block.stmts)
            .into_iter()
            .zip(statements)
            .enumerate()
        {
            self.note_code(lanes[current].piece.as_mut());
            let is_last = index + 1 == count;
            let mut flowing = vec![current];
            match statement.after {
                Some(_) => flowing = self.statement(stmt, is_last, current, &mut lanes),
                None => lanes[current].stmts.push(stmt),
            }
            if !statement.declared.is_empty() {
                for &lane in &flowing {
                    lanes[lane].stmts.push(syntax::statement(
                        self.sites
                            .marker(Site::Declared(statement.declared.clone())),
                    ));
                }
            }
            if let Some(cut) = statement.after.filter(|_| !is_last) {
                current = self.join(&flowing, current, cut, &mut lanes);
            }
        }
        let mut pieces = Vec::new();
        for Lane { piece, mut stmts } in lanes {
            match piece {
                None => block.stmts = stmts,
                Some(mut piece) => {
                    stmts.insert(0, syntax::statement(self.sites.marker(Site::Rebind(scope))));
                    piece.body = syntax::block(syn::Block {
                        brace_token: block.brace_token,
                        stmts,
                    });
                    pieces.push(piece);
                }
            }
        }
        pieces
    }

    /// Returns the lane in which the block goes on.
    fn join(
        &mut self,
        flowing: &[usize],
        entering: usize,
        cut: CutId,
        lanes: &mut Vec<Lane>,
    ) -> usize {
        // Later code may rely on types that earlier code infers, so it must not be written first.
        let is_latest = |lane: &Lane| {
            lane.piece
                .as_ref()
                .is_none_or(|piece| piece.cut >= self.latest_with_code)
        };
        match *flowing {
            [only] if only == entering || is_latest(&lanes[only]) => only,
            _ => {
                for &lane in flowing {
                    lanes[lane].stmts.push(syntax::statement(
                        self.sites
                            .marker(Site::Goto(cut, Some(self.graph.cuts[cut].edge))),
                    ));
                }
                lanes.push(Lane {
                    piece: Some(Piece::new(Entry::Join, cut, Expr::PLACEHOLDER)),
                    stmts: Vec::new(),
                });
                lanes.len() - 1
            }
        }
    }

    /// Splits a statement that suspends. Returns the lanes that get past it, or if there is none the
    /// last one, which takes the dead code: that still has to be type checked.
    fn statement(
        &mut self,
        mut stmt: Stmt,
        is_last: bool,
        current: usize,
        lanes: &mut Vec<Lane>,
    ) -> Vec<usize> {
        if let Stmt::Local(syn::Local {
            init:
                Some(syn::LocalInit {
                    diverge: Some((_, otherwise)),
                    ..
                }),
            ..
        }) = &mut stmt
        {
            for mut piece in self.flow(otherwise) {
                let stmts = vec![syntax::statement(
                    self.sites.wrap(Site::Never, syntax::take(&mut piece.body)),
                )];
                lanes.push(Lane {
                    piece: Some(piece),
                    stmts,
                });
            }
            lanes[current].stmts.push(stmt);
            return vec![current];
        }
        let Some(mut entering) = syntax::operands(&mut stmt).pop().map(syntax::take) else {
            return vec![current];
        };
        let mut rests = Vec::new();
        for mut piece in self.flow(&mut entering) {
            rests.push((lanes.len(), syntax::take(&mut piece.body)));
            lanes.push(Lane {
                piece: Some(piece),
                stmts: Vec::new(),
            });
        }
        rests.insert(0, (current, entering));

        let mut gets_past: Vec<_> = rests
            .iter_mut()
            .map(|(_, rest)| !diverges(self.sites, self.graph, rest))
            .collect();
        if let (false, false, Some(last)) =
            (gets_past.contains(&true), is_last, gets_past.last_mut())
        {
            *last = true;
        }
        let mut flowing = Vec::new();
        for ((lane, rest), gets_past) in rests.into_iter().zip(gets_past) {
            flowing.extend(gets_past.then_some(lane));
            let is_nothing = matches!(self.sites.of(&rest), Some(Site::Resumed(point)) if !self.points[*point].is_child);
            match &stmt {
                Stmt::Local(local) if gets_past => {
                    let mut local = local.clone();
                    local
                        .init
                        .iter_mut()
                        .for_each(|init| *init.expr = rest.clone());
                    lanes[lane].stmts.push(Stmt::Local(local));
                }
                _ if is_nothing => {}
                Stmt::Expr(_, None)
                    if is_last && (gets_past || must_stay_a_tail(self.sites, &rest)) =>
                {
                    lanes[lane].stmts.push(Stmt::Expr(rest, None))
                }
                Stmt::Expr(_, Some(semicolon)) => {
                    lanes[lane].stmts.push(Stmt::Expr(rest, Some(*semicolon)))
                }
                _ => lanes[lane].stmts.push(syntax::statement(rest)),
            }
        }
        flowing
    }
}

fn wrapped(mut pieces: Vec<Piece>, mut wrap: impl FnMut(Expr) -> Expr) -> Vec<Piece> {
    for piece in &mut pieces {
        piece.body = wrap(syntax::take(&mut piece.body));
    }
    pieces
}

/// For a tail that never finishes. It may still give its block a type, and before edition 2024 its
/// temporaries outlive the block's locals.
fn must_stay_a_tail(sites: &Sites, expr: &Expr) -> bool {
    if let Some((id, inner)) = site::open_ref(expr) {
        return match sites[id] {
            Site::Branch { .. } | Site::Chain(_) | Site::Scope(..) => {
                must_stay_a_tail(sites, inner)
            }
            Site::Macro(_) | Site::Opaque(_) | Site::Use(_) => true,
            _ => false,
        };
    }
    match expr {
        Expr::Block(node) => match node.block.stmts.last() {
            Some(Stmt::Expr(tail, None)) => must_stay_a_tail(sites, tail),
            _ => false,
        },
        _ => true,
    }
}

fn has_jump(sites: &Sites, expr: &mut Expr, target: TargetId, is_continue: bool) -> bool {
    syntax::any(
        expr,
        &mut |expr| matches!(sites.of(expr), Some(Site::Jump(jump)) if jump.target == target && jump.is_continue == is_continue),
    )
}

/// Whether the expression surely never finishes. The type checker must agree, so like it, this
/// counts a `break` even in dead code.
pub fn diverges(sites: &Sites, graph: &Graph, expr: &mut Expr) -> bool {
    let block = |block: &mut syn::Block| {
        block.stmts.iter_mut().any(|stmt| {
            syntax::operands(stmt)
                .first_mut()
                .is_some_and(|expr| diverges(sites, graph, expr))
        })
    };
    if let Some((id, inner)) = site::open(expr) {
        return match &sites[id] {
            Site::Goto(..) | Site::Jump(_) | Site::Never | Site::Return | Site::Suspend(_) => true,
            Site::Macro(known) => known.diverges,
            Site::Branch { .. } | Site::Chain(_) | Site::Scope(..) => diverges(sites, graph, inner),
            Site::Labelled(target) | Site::Loop(target)
                if graph.targets[*target].hidden_exit().is_some() =>
            {
                false
            }
            Site::Labelled(target) => {
                diverges(sites, graph, inner) && !has_jump(sites, inner, *target, false)
            }
            Site::Loop(target) => {
                matches!(inner, Expr::Loop(_)) && !has_jump(sites, inner, *target, false)
            }
            Site::Turn(target) => {
                diverges(sites, graph, inner) && !has_jump(sites, inner, *target, true)
            }
            _ => false,
        };
    }
    match expr {
        Expr::Block(node) => block(&mut node.block),
        Expr::Unsafe(node) => block(&mut node.block),
        Expr::Paren(node) => diverges(sites, graph, &mut node.expr),
        Expr::If(node) => {
            block(&mut node.then_branch)
                && node
                    .else_branch
                    .as_mut()
                    .is_some_and(|(_, otherwise)| diverges(sites, graph, otherwise))
        }
        Expr::Match(node) => node
            .arms
            .iter_mut()
            .all(|arm| diverges(sites, graph, &mut arm.body)),
        _ => false,
    }
}
