//! Adds expressions to the graph, and classifies each use of a local.

use super::hints::Source;
use super::{Builder, assignee_pattern};
use crate::analyse::{Access, Hint, MaybeMove, MoveKind, Node, Place, Projection, Usage};
use crate::ids::{LocalId, MoveId, NodeId};
use crate::tree::{
    Borrow, Closure, Expr, Intrinsic, KnownMacro, Mode, Operation, Operator, methods,
};

/// The uses of outer locals in the closure or `async` block being added.
pub(super) struct Captures {
    /// Its own locals are declared from here on.
    first_node: NodeId,
    uses: Vec<(Place, Access)>,
}

/// What a closure may do with a place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Capture {
    /// Takes it along, because it is a `move` closure.
    Owns,
    /// Consumes it when it is called.
    Consumes,
    OwnsToConsume,
}

fn whole(local: LocalId) -> Place {
    Place {
        local,
        usage: None,
        path: Vec::new(),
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
        let is_whole = place.path.is_empty()
            && access != Access::Inspect
            && !self.is_pattern(&access)
            && !self.is_end(&access);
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
        matches!(access, Access::MaybeMove(id) if matches!(self.graph.moves[*id].kind, MoveKind::Pattern { .. }))
    }

    fn is_end(&self, access: &Access) -> bool {
        matches!(access, Access::MaybeMove(id) if matches!(self.graph.moves[*id].kind, MoveKind::Ended(_)))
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
            (Expr::Local(usage), _) => {
                return Some(Place {
                    usage: Some(usage.id),
                    ..whole(usage.local)
                });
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
                let node = self.push(Node::Nothing);
                for enclosing in &mut self.enclosing {
                    enclosing
                        .exits
                        .extend(std::mem::take(&mut enclosing.awaits_macro).then_some(node));
                }
            }
            Expr::Block(block) => self.block(block),
            Expr::Labelled(node) => self.labelled(node),
            Expr::If(node) => self.if_(node),
            Expr::Match(node) => self.match_(node),
            Expr::Loop(node) => self.loop_(node),
        }
    }

    /// Whether the local's type is that of a named enum's field, or is not to be asked about.
    pub(super) fn is_fixed(&self, local: LocalId) -> bool {
        let facts = &self.graph.locals[local];
        (self.is_named && facts.ty.is_some()) || facts.hint.has_closure()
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
            (Operator::Intrinsic(Intrinsic::TakeEarly(route), at), [early, place]) => {
                self.note_assignment(early, place);
                let place = self.place(place, &Access::Shared);
                match (place, self.lowered.tables.routes[*route].moves()) {
                    (Some(place), true) => self.maybe_move(&place, MoveKind::Early(*route)),
                    (place, _) => place
                        .iter()
                        .for_each(|place| self.access(place, Access::Shared)),
                }
                early
                    .as_local()
                    .iter()
                    .for_each(|early| self.assign(early.local, *at));
            }
            (Operator::Intrinsic(Intrinsic::TakeLate(route), _), [early, place]) => {
                self.value(early);
                // What may have been moved is needed on the first way only, which is for the route to say.
                if !self.lowered.tables.routes[*route].moves() {
                    self.borrow(place, Access::Method);
                }
            }
            (Operator::Intrinsic(Intrinsic::End(route), _), [temporary]) => {
                self.place(temporary, &Access::Shared)
                    .iter()
                    .for_each(|place| self.maybe_move(place, MoveKind::Ended(*route)));
            }
            (Operator::Macro(known), [Expr::Local(usage)])
                if known.is("dbg") && !self.is_fixed(usage.local) =>
            {
                self.opaque(&known.shown);
                self.maybe_move(
                    &Place {
                        usage: Some(usage.id),
                        ..whole(usage.local)
                    },
                    MoveKind::Shown(&known.original.path),
                );
            }
            (Operator::Intrinsic(Intrinsic::Either(_), _), [_, second]) => self.value(second),
            // The position is saved only together with what it points into.
            (Operator::Intrinsic(Intrinsic::Advance(_), _), [iter, _]) => self.value(iter),
            (_, [left, right]) if operator.is_compound_assignment() => {
                self.value(right);
                self.note_update(left);
                self.borrow(left, Access::Unique);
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
                // A move comes before the arguments, and a borrow lasts until after them.
                let receiver = self.place(receiver, &Access::Method);
                let borrowed =
                    receiver.filter(|place| !self.may_consume(operator, arguments, place));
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
    fn may_consume(&mut self, call: &'a Operator, arguments: &'a [Expr], place: &Place) -> bool {
        let facts = &self.graph.locals[place.local];
        let kind = match (call, facts.hint) {
            (Operator::Method(method), hint) => {
                let name = method.name.to_string();
                // The traits of a closure are known too late, and a sequence has only standard methods.
                let is_probed =
                    !(hint.has_closure() || (hint == Hint::Sequence && place.path.is_empty()));
                let is_asked = match self.is_named && facts.ty.is_some() {
                    true => methods::is_flagged_in_named(&name),
                    false => {
                        is_probed
                            || methods::is_conventional(&name)
                            || !methods::consumers(&name).is_empty()
                    }
                };
                is_asked.then_some(MoveKind::Method {
                    method,
                    arguments,
                    is_probed,
                })
            }
            (_, Hint::CalledOnce) if place.path.is_empty() => Some(MoveKind::Value),
            (_, Hint::Closure) if !facts.consumes.is_empty() => Some(MoveKind::Call),
            _ => None,
        };
        kind.map(|kind| self.maybe_move(place, kind)).is_some()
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
        if known.diverges {
            self.current = None;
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
                self.pattern_matched(Some(&place), &assignee_pattern(left), false);
            }
        }
        for assignee in left.assignees() {
            self.note_update(assignee);
            self.note_assignment(assignee, right);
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
                .for_each(|pattern| this.bind(pattern, Source::default(), true));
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
            let consumed = match access {
                Access::Move => Some(self.add_move(&place, MoveKind::Value)),
                Access::MaybeMove(id) => Some(id),
                _ => None,
            };
            let capture = if closure.is_move {
                Capture::Consumes
            } else {
                Capture::OwnsToConsume
            };
            self.captured.extend(consumed.map(|id| (id, capture)));
            match access {
                _ if closure.is_move => self.move_into_closure(place, access),
                Access::Refill(_) => self.access(&place, Access::Unique),
                _ => self.access(&place, access),
            }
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
        self.captured.push((owned, Capture::Owns));
        self.access(&place, Access::Opaque);
        // A pattern or a macro may reach only a part of the place, or none of it.
        match access {
            _ if self.is_pattern(&access) && is_whole_path => self.access(&place, access),
            Access::Inspect | Access::Opaque => {}
            _ => self.maybe_move(&place, MoveKind::Value),
        }
    }
}
