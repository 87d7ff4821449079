//! Adds expressions to the graph, and classifies each use of a local as an [`Access`].
//!
//! Where only a type tells whether a use moves, as for a method's receiver, it is recorded as *maybe moved*, and
//! generated code asks rustc.

use super::hints::Typing;
use super::{Builder, assignee_pattern};
use crate::analyse::{Access, Hint, MaybeMove, MoveKind, Node, Place, Projection, Usage};
use crate::ids::{CallId, LocalId, MoveId, NodeId, RouteId};
use crate::prelude::*;
use crate::tree::{
    Borrow, Closure, Expr, Intrinsic, KnownMacro, Mode, Operation, Operator, Route, Use,
};

/// The uses of outer locals in the closure or `async` block being added.
pub(super) struct Captures {
    /// Its own locals are declared from here on.
    first_node: NodeId,
    uses: Vec<(Place, Access)>,
}

fn whole(local: LocalId) -> Place {
    Place {
        local,
        usage: None,
        path: Vec::new(),
    }
}

fn mentioned(usage: &Use) -> Place {
    Place {
        usage: Some(usage.id),
        ..whole(usage.local)
    }
}

impl<'a> Builder<'a> {
    /// Records a use of a place that starts from a local.
    pub(super) fn access(&mut self, place: &Place, mut access: Access) {
        if self.in_guard && matches!(access, Access::Move | Access::MaybeMove(_)) {
            access = Access::Method;
        }
        let is_captured = self.is_captured(place);
        if let Some(captures) = self.closures.last_mut().filter(|_| is_captured) {
            return captures.uses.push((place.clone(), access));
        }
        let is_whole =
            place.path.is_empty() && access != Access::Inspect && !self.is_pattern(&access);
        let node = self.push(Node::Use(
            place.local,
            Usage {
                id: place.usage,
                access,
                is_whole,
                path: place.path.clone(),
            },
        ));
        self.graph.locals[place.local].last_mention = Some(node);
    }

    fn is_pattern(&self, access: &Access) -> bool {
        matches!(access, Access::MaybeMove(id) if matches!(self.graph.moves[*id].kind, MoveKind::Pattern { .. } | MoveKind::Unmatched))
    }

    /// Records a use that makes a `move` closure take all of the place.
    pub(super) fn capture(&mut self, place: &Place) {
        if self.is_captured(place) {
            self.access(place, Access::Shared);
        }
    }

    fn is_captured(&self, place: &Place) -> bool {
        let declared = self.graph.locals[place.local].nodes.start;
        self.closures
            .last()
            .is_some_and(|captures| declared < captures.first_node)
    }

    fn add_move(&mut self, place: &Place, kind: MoveKind<'a>) -> MoveId {
        self.graph.moves.push(MaybeMove {
            place: place.clone(),
            kind,
            top: self.top,
        })
    }

    pub(super) fn maybe_move(&mut self, place: &Place, kind: MoveKind<'a>) {
        let access = match kind {
            MoveKind::Value if place.path.is_empty() => Access::Move,
            _ if self.graph.locals[place.local].hint.has_no_destructor() => Access::Method,
            kind => Access::MaybeMove(self.add_move(place, kind)),
        };
        self.access(place, access);
    }

    /// Adds a place expression. If it is a part of a local that could be moved out, that part is
    /// returned, and recording its use is left to the caller.
    pub(super) fn place(&mut self, expr: &'a Expr, access: &Access) -> Option<Place> {
        let (base, projection) = match (expr.bare(), expr.bare().parts()) {
            (Expr::Local(usage), _) => return Some(mentioned(usage)),
            (_, Some((Operator::Temporary(usage), [value, ..]))) => {
                self.make_temporary(usage, value);
                return Some(mentioned(usage));
            }
            (_, Some((Operator::Field(_, member), [base]))) => {
                (base, Projection::Field(member.clone()))
            }
            (_, Some((Operator::Deref(_), [base]))) => (base, Projection::Deref),
            (_, Some((Operator::Index(_), [base, index]))) => {
                self.borrow(base, access.clone());
                self.value(index);
                return None;
            }
            (value, _) => {
                self.value(value);
                return None;
            }
        };
        let mut place = self.place(base, access)?;
        place.path.push(projection);
        Some(place)
    }

    /// It is declared before this, but only its value tells anything about it.
    fn make_temporary(&mut self, usage: &Use, value: &'a Expr) {
        let (first_node, first_capture) = (self.graph.nodes.next_id(), self.captured.len());
        let mut typing = self.typing(value);
        self.value(value);
        self.note_closures(&mut typing, first_node, first_capture);
        self.note_borrow(&self.lowered.tables.pattern(usage.local), Some(value));
        let node = self.push(Node::Assign(usage.local, usage.ident.span()));
        self.items
            .extend(typing.item.map(|item| (usage.local, *item)));
        let facts = &mut self.graph.locals[usage.local];
        (facts.hint, facts.ty, facts.owns) = (typing.hint, typing.ty, typing.owns);
        facts.last_mention = Some(node);
    }

    pub(super) fn borrow(&mut self, expr: &'a Expr, access: Access) {
        if let Some(place) = self.place(expr, &access) {
            self.access(&place, access);
        }
    }

    /// Adds an expression whose value is used.
    pub(super) fn value(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Leaf(_) => {}
            Expr::Operation(operation) if expr.projected().is_none() => self.operation(operation),
            // An element that is used as a value is copied, or else is a `&mut` and reborrowed.
            Expr::Local(_) | Expr::Operation(_) => {
                if let Some(place) = self.place(expr, &Access::Shared) {
                    self.maybe_move(&place, MoveKind::Value);
                }
            }
            Expr::Closure(closure) => self.closure(closure),
            Expr::Macro(opaque) => {
                self.opaque(&opaque.mentions);
                self.hidden_effects(&opaque.mentions);
            }
            Expr::Block(block) => self.block(block),
            Expr::Labelled(node) => self.labelled(node),
            Expr::If(node) => self.if_(node),
            Expr::Match(node) => self.match_(node),
            Expr::Loop(node) => self.loop_(node),
        }
    }

    fn operation(&mut self, Operation { operator, operands }: &'a Operation) {
        self.graph.has_raw_pointers |= match operator {
            Operator::Cast(_, ty) => matches!(**ty, syn::Type::Ptr(_)),
            other => matches!(other, Operator::Borrow(Borrow::Raw, _)),
        };
        match (operator, &operands[..]) {
            (Operator::Borrow(Borrow::Unique, _), [place]) => self.borrow(place, Access::Unique),
            (Operator::Borrow(Borrow::Shared, _), [place]) => self.borrow(place, Access::Shared),
            (Operator::Assign(_), [left, right]) => self.assignment(left, right),
            (Operator::Intrinsic(Intrinsic::Make, _), [temporary]) => {
                _ = self.place(temporary, &Access::Shared)
            }
            (&Operator::Intrinsic(Intrinsic::Remember(local, _), at), [value]) => {
                self.value(value);
                self.assign(local, at);
                self.access(&whole(local), Access::Shared);
            }
            (
                &Operator::Intrinsic(Intrinsic::TakeEarly(route), at),
                [Expr::Local(early), place],
            ) => {
                if place.as_local().is_some() {
                    let typing = self.typing(place);
                    self.graph.locals[early.local].ty =
                        typing.ty.filter(|_| typing.hint != Hint::Reference);
                }
                self.graph.locals[early.local].may_hold_closure = self.may_hold_closure(place);
                match (self.place(place, &Access::Shared), self.moving_call(route)) {
                    (Some(place), Some(call)) => {
                        self.maybe_move(&place, MoveKind::Call(call, None))
                    }
                    (place, _) => _ = place.inspect(|place| self.access(place, Access::Shared)),
                }
                self.assign(early.local, at);
            }
            (&Operator::Intrinsic(Intrinsic::TakeLate(route), _), [early, place]) => {
                self.value(early);
                // What may have been moved is needed on the first way only, which is for the route to say.
                self.borrow(
                    place,
                    self.moving_call(route)
                        .map_or(Access::Method, |_| Access::Late),
                );
            }
            (&Operator::Block(id, _), _) => {
                self.graph.blocks.insert(id, self.top);
                operands.iter().for_each(|operand| self.value(operand));
            }
            (Operator::Parts(pattern), [place]) => {
                let place = self.scrutinee(place);
                place.inspect(|place| {
                    self.take_apart(place, &pattern.syntax, pattern.is_refutable, true)
                });
            }
            (Operator::Macro(known), [Expr::Local(usage)])
                if known.is("dbg") && !self.graph.locals[usage.local].hint.has_closure() =>
            {
                self.opaque(&known.shown);
                self.maybe_move(&mentioned(usage), MoveKind::Shown(&known.original.path));
            }
            // The position is saved only together with what it points into.
            (Operator::Intrinsic(Intrinsic::Advance(_), _), [iter, _]) => self.value(iter),
            (_, [left, right]) if operator.is_compound_assignment() => {
                self.value(right);
                self.note_update(left);
                self.borrow(left, Access::Update);
            }
            (
                Operator::Lazy {
                    skips, finishes, ..
                },
                [left, right],
            ) => {
                self.value(left);
                let skipped = self.fork(*skips);
                self.value(right);
                let finished = self.edge(*finishes);
                self.merge(&[skipped, finished]);
            }
            (Operator::Call(_) | Operator::Method(_), [receiver, arguments @ ..]) => {
                let is_alone = self.closures.is_empty() && !self.in_guard && operator.is_method();
                if is_alone && receiver.as_local().is_some() && self.are_numbers(arguments) {
                    self.graph.plain_calls.extend(operator.call());
                }
                // A move comes before the arguments, and a borrow lasts until after them.
                let receiver = self.place(receiver, &Access::Method);
                let borrowed = receiver.filter(|place| !self.may_consume(operator, place));
                arguments.iter().for_each(|argument| self.value(argument));
                borrowed
                    .iter()
                    .for_each(|place| self.access(place, Access::Method));
            }
            _ => {
                // Before the operands, one of which may move what is only named here.
                if let Operator::Macro(known) = operator {
                    self.opaque(&known.shown);
                }
                for (index, operand) in operands.iter().enumerate() {
                    match (operator.mode(index), operator) {
                        (Mode::Value, _) => self.value(operand),
                        (Mode::Shared, _) => self.borrow(operand, Access::Shared),
                        // Which fields `..base` takes is unknown. If it moves one, rustc refuses to save it.
                        (Mode::Place, Operator::Struct(_)) => self.borrow(operand, Access::Opaque),
                        (Mode::Receiver | Mode::Place, _) => self.borrow(operand, Access::Method),
                    }
                }
                match operator {
                    Operator::Macro(known) => self.known_macro(known),
                    Operator::Jump(jump) => self.jump(*jump),
                    Operator::Return(_) => self.current = None,
                    _ => {}
                }
            }
        }
    }

    /// Records the move, if the call may be one.
    fn may_consume(&mut self, call: &'a Operator, place: &Place) -> bool {
        let facts = &self.graph.locals[place.local];
        let owns_nothing = facts.hint == Hint::Closure && facts.owns.is_empty();
        let kind = match call {
            Operator::Method(method) => MoveKind::Call(method.id, Some(&method.name)),
            Operator::Call(call) if !owns_nothing => MoveKind::Call(call.id, None),
            _ => return false,
        };
        self.maybe_move(place, kind);
        true
    }

    /// The call that may move the place of an operand's route.
    fn moving_call(&self, route: RouteId) -> Option<CallId> {
        match &self.lowered.tables.routes[route] {
            Route::Operand(operand) => operand.call.filter(|_| operand.can_move),
            _ => None,
        }
    }

    fn known_macro(&mut self, known: &KnownMacro) {
        self.opaque(&known.mentions);
        if known.format_string().is_some() {
            // They are named in it, and so are borrowed whole.
            known
                .mentions
                .iter()
                .for_each(|&local| self.capture(&whole(local)));
        }
        if known.hides_effects {
            self.hidden_effects(&known.mentions);
        }
        if known.diverges {
            self.current = None;
        }
    }

    /// A macro may assign to what it names, and may leave each loop round it.
    fn hidden_effects(&mut self, mentions: &[LocalId]) {
        let node = self.push(Node::Nothing);
        let assignments = mentions.iter().map(|&local| (node, local, Vec::new()));
        self.graph.assignments.extend(assignments);
        for enclosing in &mut self.enclosing {
            enclosing
                .exits
                .extend(std::mem::take(&mut enclosing.awaits_macro).then_some(node));
        }
    }

    fn opaque(&mut self, locals: &[LocalId]) {
        locals
            .iter()
            .for_each(|&local| self.access(&whole(local), Access::Opaque));
    }

    fn note_update(&mut self, place: &Expr) {
        if let Some(root) = place.root().as_local() {
            self.graph.locals[root.local].is_updated = true;
        }
    }

    fn assignment(&mut self, left: &'a Expr, right: &'a Expr) {
        if left.is_place() {
            self.value(right);
        } else {
            // The left side is a pattern in disguise, and may leave parts of the right side behind.
            let place = self.scrutinee(right);
            if let Some(place) = place {
                self.take_apart(&place, &assignee_pattern(left), false, false);
            }
        }
        for assignee in left.assignees() {
            self.note_update(assignee);
            self.note_assignment(assignee, right);
            if let Some(root) = assignee.root().as_local() {
                let node = self.push(Node::Nothing);
                self.graph
                    .assignments
                    .push((node, root.local, assignee.fields()));
            }
            let Some(place) = self.place(assignee, &Access::Unique) else {
                continue;
            };
            if !place.path.is_empty() {
                self.access(&place, Access::Refill(place.path.clone()));
            } else if self.is_captured(&place) {
                self.access(&place, Access::Unique);
            } else {
                self.assign(place.local, assignee.bare().span());
            }
        }
    }

    fn assign(&mut self, local: LocalId, at: proc_macro2::Span) {
        let node = self.push(Node::Assign(local, at));
        let facts = &mut self.graph.locals[local];
        (facts.is_assigned, facts.last_mention) = (true, Some(node));
    }

    /// A closure uses its captures when it is made, whatever flow its body has.
    fn closure(&mut self, closure: &'a Closure) {
        self.closures.push(Captures {
            first_node: self.graph.nodes.next_id(),
            uses: Vec::new(),
        });
        let outer = (
            self.current.take(),
            std::mem::take(&mut self.enclosing),
            std::mem::take(&mut self.in_guard),
        );
        let captured = self.captured.len();
        self.scoped(self.scope, |this| {
            closure
                .parameters
                .iter()
                .for_each(|pattern| this.bind(pattern, Typing::default(), true));
            this.value(&closure.body);
        });
        self.captured.truncate(captured);
        (self.current, self.enclosing, self.in_guard) = outer;

        for (place, access) in self
            .closures
            .pop()
            .map(|captures| captures.uses)
            .unwrap_or_default()
        {
            match access {
                _ if closure.is_move => {}
                Access::Move => {
                    let consumed = self.add_move(&place, MoveKind::Value);
                    self.captured.push(consumed);
                }
                Access::MaybeMove(consumed) => self.captured.push(consumed),
                _ => {}
            }
            match access {
                _ if closure.is_move => self.move_into_closure(place, access),
                Access::Refill(_) => self.access(&place, Access::Unique),
                _ => self.access(&place, access),
            }
        }
        if let Some(remade) = closure.remade {
            let late = self.captured[captured..]
                .iter()
                .map(|&id| (id, remade.point));
            self.graph.late_moves.extend(late);
        }
    }

    fn move_into_closure(&mut self, mut place: Place, access: Access) {
        // A closure cannot take what is behind a pointer, so it takes the pointer.
        let fields = place
            .path
            .iter()
            .take_while(|step| **step != Projection::Deref)
            .count();
        let is_whole_path = fields == place.path.len();
        place.path.truncate(fields);
        let owned = self.add_move(&place, MoveKind::Owned);
        self.captured.push(owned);
        self.access(&place, Access::Opaque);
        // A pattern or a macro may reach only a part of the place, or none of it.
        match access {
            _ if self.is_pattern(&access) && is_whole_path => self.access(&place, access),
            Access::Inspect | Access::Opaque => {}
            _ => self.maybe_move(&place, MoveKind::Value),
        }
    }
}
