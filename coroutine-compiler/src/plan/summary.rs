//! What a piece mentions and where it can lead, known before any of it is planned.
//!
//! A local can stay in its slot as long as the piece only borrows it. So the main fact about each mention is
//! whether it needs the value itself, and inside how many loops.

use super::older;
use crate::analyse::{Analysis, StoreKind};
use crate::collections::Map;
use crate::ids::{CutId, EdgeId, IdVec, LocalId, NodeId, RouteId, TargetId};
use crate::lower::Lowered;
use crate::prelude::*;
use crate::split::{Code, Line, Part, Piece};
use crate::tree::{Expr, Intrinsic, Leaf, Operator, Stmt, Use};

#[derive(Default)]
#[allow(clippy::struct_excessive_bools)] // They are independent facts.
pub struct Summary {
    /// Of the locals that it begins with.
    pub incoming: Map<LocalId, Mention>,
    /// Of those that it declares. With a copy of a loop, a local can be in both.
    pub declared: Map<LocalId, Mention>,
    /// The cuts that it suspends at or hands over to.
    pub exits: Vec<CutId>,
    /// For each exit, the first node from which the locals that it saves are the piece's own.
    pub own_at_exits: Vec<NodeId>,
    /// The loops that it begins in, outermost first.
    pub loops: Vec<TargetId>,
    /// How many expressions it has.
    pub size: usize,
    pub may_return: bool,
    pub starts_child: bool,
    /// Whether it has a loop that never suspends, where the time may go.
    pub has_plain_loop: bool,
    pub has_opaque_macro: bool,
    /// Whether it has a closure, an item or a macro, of which a copy would be another one.
    pub is_unique: bool,
    /// Whether it has a method call or a field access, for which a type must be known already.
    pub looks_into_types: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Mention {
    /// Whether the user's code names it.
    pub is_named: bool,
    /// Whether it does so on one way of a route, which rustc may see is never taken.
    pub may_be_skipped: bool,
    /// If a use needs it as a variable: in how many of [`Summary::loops`] the deepest such use is.
    pub by_value: Option<usize>,
    pub changes_flag: bool,
    /// The same as `by_value`, for the stores into its flag.
    stored: Option<usize>,
    pub is_refilled: bool,
    /// If a borrow of it is made again: how many of [`Summary::loops`] that borrow ends in, at least.
    pub borrow_depth: Option<usize>,
}

struct Walk<'a, 'b> {
    summary: Summary,
    lowered: &'a Lowered,
    analysis: &'b Analysis<'a>,
    is_flagged: &'b IdVec<LocalId, bool>,
    /// The locals that are declared from here on are the piece's own.
    first_own: NodeId,
    depth: usize,
    in_closure: bool,
}

impl Summary {
    pub fn of<'a>(
        piece: &Piece<'a>,
        lowered: &'a Lowered,
        analysis: &Analysis<'a>,
        is_flagged: &IdVec<LocalId, bool>,
    ) -> Self {
        let summary = Self {
            may_return: !piece.body.diverges(&lowered.tables),
            ..Self::default()
        };
        let first_own = analysis.graph.cuts[piece.cut].node;
        let mut walk = Walk {
            summary,
            lowered,
            analysis,
            is_flagged,
            first_own,
            depth: 0,
            in_closure: false,
        };
        walk.code(&piece.body);
        for (route, bindings) in &analysis.routes.remade[piece.cut] {
            walk.remake(*route, bindings);
        }
        for saved in &analysis.saved[piece.cut] {
            let tables = &lowered.tables;
            // It is read from its place if a save lacks it.
            if let Some(place) = older::place_of(saved.local, tables).filter(|_| lowered.is_loaded)
            {
                walk.mention(saved.local, true);
                place.each(&mut |part| walk.local(part));
            }
        }
        // A slot is a drop flag itself, for a local that stays in it throughout.
        let can_stay = |local: LocalId, mention: &Mention| {
            let is_plain = !analysis.keeping[local].last_calls.is_empty()
                && analysis.routes.needs[local].routes.is_empty();
            is_plain && mention.by_value.is_none()
        };
        let incoming = walk.summary.incoming.iter_mut();
        let moved = incoming.filter(|(local, mention)| !can_stay(**local, mention));
        for (_, mention) in moved.chain(walk.summary.declared.iter_mut()) {
            mention.by_value = mention.by_value.max(mention.stored);
        }
        walk.summary
    }

    pub fn mentions(&self) -> impl Iterator<Item = (&LocalId, &Mention)> {
        self.incoming.iter().chain(self.declared.iter())
    }

    pub fn mention(&self, local: LocalId) -> Option<Mention> {
        self.incoming.get(&local).copied()
    }
}

impl Walk<'_, '_> {
    fn mention(&mut self, local: LocalId, by_value: bool) -> &mut Mention {
        let is_own = self.analysis.graph.locals[local].nodes.start > self.first_own;
        let mentions = if is_own {
            &mut self.summary.declared
        } else {
            &mut self.summary.incoming
        };
        let mention = mentions.get_or_default(local);
        mention.by_value = mention.by_value.max(by_value.then_some(self.depth));
        mention
    }

    fn remake(&mut self, route: RouteId, bindings: &[LocalId]) {
        let Some(reborrow) = self.lowered.tables.routes[route].reborrow() else {
            return;
        };
        let position = self
            .summary
            .loops
            .iter()
            .position(|&target| Some(target) == reborrow.of_loop);
        let depth = position.map_or(0, |position| position + 1);
        for &local in bindings {
            self.mention(local, true).is_named = true;
        }
        reborrow.source.each(&mut |expr| {
            if let Expr::Local(usage) = expr {
                let by_value = !self.analysis.works_in_place[usage.id];
                let (mention, depth) = (
                    self.mention(usage.local, by_value),
                    if by_value { 0 } else { depth },
                );
                mention.is_named = true;
                mention.borrow_depth =
                    Some(mention.borrow_depth.map_or(depth, |known| known.min(depth)));
            }
        });
    }

    fn edge(&mut self, edge: EdgeId) {
        for store in &self.analysis.stores[edge] {
            match store.kind {
                StoreKind::Flag(_) if self.is_flagged[store.local] => {
                    let (depth, mention) = (self.depth, self.mention(store.local, false));
                    (mention.changes_flag, mention.stored) =
                        (true, mention.stored.max(Some(depth)));
                }
                StoreKind::Flag(_) => {}
                StoreKind::Refill(_) => self.mention(store.local, true).is_refilled = true,
            }
        }
    }

    fn code(&mut self, code: &Code<'_>) {
        let (cuts, first_own) = (&self.lowered.cuts, self.first_own);
        match code {
            Code::Suspend { cut, .. } | Code::Goto { cut, .. } => {
                self.summary.exits.push(*cut);
                self.summary.own_at_exits.push(first_own);
                self.summary.starts_child |= matches!(code, Code::Suspend { point, .. } if self.lowered.tables.points[*point].is_child);
                if !matches!(
                    code,
                    Code::Goto {
                        is_entered: false,
                        ..
                    }
                ) {
                    self.edge(cuts[*cut].edge);
                }
            }
            Code::Block(block) => {
                for line in &block.lines {
                    match line {
                        Line::Plain(stmt) => self.stmt(stmt),
                        Line::Passes(cut) => self.edge(cuts[*cut].edge),
                        _ => {}
                    }
                }
            }
            Code::Labelled(node, _) => self.edge(node.body.end),
            Code::If(node, _) => {
                node.links.iter().for_each(|link| self.edge(link.fails));
                self.edge(node.then.end);
                self.edge(node.otherwise.end);
            }
            Code::Match(node, _) => node.arms.iter().for_each(|arm| self.edge(arm.branch.end)),
            Code::Loop {
                node, is_entered, ..
            } => {
                if *is_entered {
                    self.edge(cuts[node.head].edge);
                }
                self.first_own = first_own.min(self.analysis.graph.cuts[node.head].node);
                self.edge(node.body.end);
            }
            Code::RestOfBranch { branch, .. } => self.edge(branch.end),
            Code::RestOfLoop { target, .. } => self.summary.loops.push(*target),
            _ => {}
        }
        let is_loop = usize::from(matches!(code, Code::RestOfLoop { .. }));
        self.depth += is_loop;
        code.each_part(&mut |part| match part {
            Part::Code(code) => self.code(code),
            Part::Expr(expr) => self.expr(expr),
        });
        self.depth -= is_loop;
        self.first_own = first_own;
    }

    fn local(&mut self, expr: &Expr) {
        if let Expr::Local(usage) = expr {
            self.mention(usage.local, !self.analysis.works_in_place[usage.id])
                .is_named = true;
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        self.summary.is_unique |= !matches!(stmt, Stmt::Let(_) | Stmt::Expr(..));
    }

    fn expr(&mut self, expr: &Expr) {
        self.summary.size += 1;
        if let Some((Operator::Intrinsic(Intrinsic::Advance(route), _), [iter, _])) = expr.parts()
            && self.analysis.routes.taken[*route].is_none()
        {
            return self.expr(iter);
        }
        let was_in_closure = self.in_closure;
        match expr {
            Expr::Leaf(leaf) => {
                self.summary.is_unique |= matches!(**leaf, Leaf::Macro(_) | Leaf::Other(_))
            }
            Expr::Local(_) => self.local(expr),
            Expr::Operation(operation) => self.operation(&operation.operator, &operation.operands),
            Expr::Closure(_) => {
                (
                    self.summary.is_unique,
                    self.summary.has_plain_loop,
                    self.in_closure,
                ) = (true, true, true)
            }
            Expr::Macro(opaque) => {
                self.summary.has_opaque_macro = true;
                self.macro_(&opaque.mentions);
            }
            Expr::Block(block) => block.stmts.iter().for_each(|stmt| self.stmt(stmt)),
            Expr::Loop(_) => self.summary.has_plain_loop = true,
            _ => {}
        }
        if !matches!(expr, Expr::Leaf(_) | Expr::Local(_)) {
            expr.edges().into_iter().for_each(|edge| self.edge(edge));
            expr.each_child(&mut |child| self.expr(child));
        }
        self.in_closure = was_in_closure;
    }

    fn operation(&mut self, operator: &Operator, operands: &[Expr]) {
        match operator {
            Operator::Assign(_) => {
                for usage in operands[0]
                    .assignees()
                    .into_iter()
                    .filter_map(Expr::as_local)
                {
                    let is_flagged = self.is_flagged[usage.local];
                    self.mention(usage.local, true).changes_flag |= is_flagged;
                }
            }
            Operator::Macro(known) => {
                self.summary.may_return |= known.is("bail") && !self.in_closure;
                self.summary.has_opaque_macro |= known.hides_effects;
                self.macro_(&known.mentions);
                self.macro_(&known.shown);
            }
            Operator::Intrinsic(Intrinsic::TakeEarly(_) | Intrinsic::TakeLate(_), _) => {
                operands[1]
                    .each_local(&mut |local| self.mention(local, false).may_be_skipped = true);
            }
            &Operator::Temporary(Use { local, .. })
            | &Operator::Intrinsic(Intrinsic::Remember(local, _), _) => {
                self.mention(local, true).is_named = true;
            }
            Operator::Parts(_) => {
                let (graph, root) = (&self.analysis.graph, operands[0].root().as_local());
                let is_hole = |root: &&Use| {
                    self.analysis
                        .holes
                        .iter()
                        .any(|hole| graph.moves[hole.moved].place.usage == Some(root.id))
                };
                if let Some(root) = root.filter(is_hole) {
                    self.mention(root.local, true).is_refilled = true;
                }
            }
            Operator::Block(..) => self.summary.is_unique = true,
            &Operator::Intrinsic(Intrinsic::Advance(route), _) => {
                let reborrow = self.lowered.tables.routes[route].reborrow();
                for cursor in reborrow.iter().flat_map(|it| &it.cursor) {
                    cursor.items.each(&mut |part| self.local(part));
                    cursor
                        .items
                        .each_local(&mut |local| self.mention(local, false).may_be_skipped = true);
                }
            }
            Operator::Return(_) | Operator::Try(_) => self.summary.may_return |= !self.in_closure,
            Operator::Field(..) | Operator::Method(_) => self.summary.looks_into_types = true,
            _ => {}
        }
    }

    fn macro_(&mut self, mentions: &[LocalId]) {
        self.summary.is_unique = true;
        for &local in mentions {
            self.mention(local, true);
        }
    }
}
