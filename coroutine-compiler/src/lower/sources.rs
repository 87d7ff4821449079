//! Reads an expression as a borrow that can be made again: a place, and standard methods that only
//! look into it.
//!
//! Its indices may have changed by then, so each is remembered in a local of its own:
//!
//! ```text
//! let row = &grid[y + 1];   =>   let row_index; let row = &grid[(row_index = y + 1, row_index).1];
//! ```

use std::rc::Rc;

use proc_macro2::Span;

use super::Lowerer;
use super::temporaries::is_constant;
use crate::ids::LocalId;
use crate::prelude::*;
use crate::tree::views::{self, Shape, View};
use crate::tree::{
    Borrow, Expr, Intrinsic, Kept, Leaf, Link, Operator, Passed, Role, Root, Tables, Test,
};

impl Lowerer {
    /// `None` if evaluating it again could mean something else, whatever the types.
    pub(super) fn shape(&self, expr: &Expr) -> Option<Shape> {
        if let Expr::If(node) = expr {
            let is_plain =
                matches!(&node.links[..], [Link { pattern: None, value, .. }] if !value.suspends());
            let branches = [&node.then.body, &node.otherwise.body];
            let are_fixed = branches
                .iter()
                .all(|it| self.is_fixed_borrow(it.unbraced()));
            return (is_plain && are_fixed).then_some(Shape::Pair);
        }
        if self.constant(expr).is_some() {
            return Some(Shape::Place);
        }
        if let Some((usage, values)) = expr.as_temporary() {
            let is_root = values.len() == 1 && !self.pending.ending.contains(&usage.local);
            return self.shape(&values[0]).or(is_root.then_some(Shape::Place));
        }
        let Some((operator, [first, arguments @ ..])) = expr.bare().parts() else {
            let local = self.tables.local_of(expr)?;
            return (local.role != Role::Context && !local.may_be_hidden).then_some(Shape::Place);
        };
        if let Some((map, key)) = filled_entry(expr) {
            let is_reached = matches!(self.shape(map)?, Shape::Place | Shape::Reference);
            let is_plain = !expr.suspends() && !key.has_closure();
            return (is_reached && is_plain).then_some(Shape::Reference);
        }
        let inner = self.shape(first)?;
        let is_reached = matches!(inner, Shape::Place | Shape::Reference);
        let content = match inner {
            Shape::Optional { is_pair: true } => Some(Shape::Pair),
            Shape::Optional { is_pair: false } => Some(Shape::Reference),
            _ => None,
        };
        match operator {
            _ if operator.is_projection() => {
                let is_plain = |index: &Expr| !index.has_closure() && !index.suspends();
                (is_reached && arguments.iter().all(is_plain)).then_some(Shape::Place)
            }
            Operator::Borrow(Borrow::Shared | Borrow::Unique, _) => {
                (inner == Shape::Place).then_some(Shape::Reference)
            }
            Operator::Try(_) => content,
            Operator::Method(method) if method.turbofish.is_none() => {
                let name = method.name.to_string();
                let are_valid = match (&*name, arguments) {
                    ("zip", [other]) => {
                        is_counter(other)
                            || (self.is_iterable(other)
                                && (inner == Shape::Substrings
                                    || self.shape(other) != Some(Shape::Substrings)))
                    }
                    ("split", [pattern]) => is_separator(pattern, &self.tables),
                    ("get" | "get_mut", [key]) if may_be_key(key, &self.tables) => true,
                    _ => (arguments.iter()).all(|argument| is_number(argument, &self.tables)),
                };
                let shape = match (views::view(&name)?, inner) {
                    (View::Of { gives, .. }, _) if is_reached => gives,
                    (View::Content, _) => content?,
                    (View::Adaptor, Shape::Items) => inner,
                    (View::Adaptor, Shape::Substrings) if name != "rev" => inner,
                    (View::Adaptor, Shape::Chars) if name == "enumerate" || name == "rev" => inner,
                    _ => return None,
                };
                are_valid.then_some(shape)
            }
            _ => None,
        }
    }

    /// A table or a text, in a machine that is saved. A save cannot refer to one, so it is named again.
    fn constant<'a>(&self, expr: &'a Expr) -> Option<&'a Expr> {
        let value = match expr.as_temporary() {
            Some((_, values)) => values.get(1)?,
            None => expr.bare(),
        };
        let is_table = matches!(value.operator(), Some(Operator::Array(_))) && is_constant(value);
        // A `static mut` may change.
        let is_fixed = value.is_global() && !self.tables.names.is_written("unsafe");
        let is_text = value.is_text()
            || matches!(value.parts(), Some((Operator::Borrow(Borrow::Shared, _), [it])) if it.is_literal());
        (self.is_saved && (is_table || is_fixed || is_text)).then_some(value)
    }

    /// Whether a source starts from a constant, or from a binding that is made from one.
    pub(super) fn starts_from_constant(&self, expr: &Expr) -> bool {
        match (expr.bare(), expr.bare().parts()) {
            _ if self.constant(expr).is_some() => true,
            (Expr::Local(usage), _) => self.tables.locals[usage.local].is_constant,
            (Expr::If(node), _) => self.starts_from_constant(node.then.body.unbraced()),
            (_, Some((_, [first, ..]))) => self.starts_from_constant(first),
            _ => false,
        }
    }

    /// Whether it is `&place`, or a tuple of such, with no index to remember. That of a branch which is
    /// not taken would have no value.
    fn is_fixed_borrow(&self, expr: &Expr) -> bool {
        match expr.parts() {
            _ if expr.is_text() => self.is_saved,
            Some((Operator::Tuple(_), parts @ [_, ..])) => {
                parts.iter().all(|part| self.is_fixed_borrow(part))
            }
            Some((Operator::Borrow(..), [place])) => {
                let has_index = place.any(&mut |part| matches!(part.parts(), Some((Operator::Index(_), [_, index])) if !index.is_literal()));
                place.root().as_local().is_some() && !has_index && self.shape(expr).is_some()
            }
            _ => false,
        }
    }

    /// Whether iterating it can begin again in the middle.
    pub(super) fn is_iterable(&self, expr: &Expr) -> bool {
        match self.shape(expr) {
            Some(Shape::Place) if self.starts_from_constant(expr) => true,
            // Any other place would be moved.
            Some(Shape::Place) => (self.tables.local_of(expr))
                .is_some_and(|it| it.route.is_some() || it.is_shared_reference),
            shape => matches!(
                shape,
                Some(Shape::Reference | Shape::Items | Shape::Substrings)
            ),
        }
    }

    /// Whether some local that it starts from may lie in the machine, or lead to what does.
    pub(super) fn may_borrow_a_local(&self, expr: &Expr) -> bool {
        let any = |parts: &[&Expr]| parts.iter().any(|part| self.may_borrow_a_local(part));
        match (expr, expr.bare().parts()) {
            _ if self.constant(expr).is_some() => true,
            (Expr::If(node), _) => {
                any(&[node.then.body.unbraced(), node.otherwise.body.unbraced()])
            }
            _ if filled_entry(expr).is_some() => {
                filled_entry(expr).is_some_and(|(map, _)| any(&[map]))
            }
            (_, Some((Operator::Temporary(_), [value]))) if self.shape(value).is_none() => true,
            (_, Some((Operator::Method(method), [first, other]))) if method.name == "zip" => {
                any(&[first, other])
            }
            (_, Some((Operator::Tuple(_), parts))) => any(&Vec::from_iter(parts)),
            (_, Some((_, [first, ..]))) => any(&[first]),
            _ => (self.tables.local_of(expr))
                .is_some_and(|it| it.route.is_some() || !it.is_shared_reference),
        }
    }
}

/// A range of literals, such as `1..`.
fn is_counter(expr: &Expr) -> bool {
    matches!(expr.bare().parts(), Some((Operator::Range { .. }, ends)) if ends.iter().all(Expr::is_literal))
}

/// The map and the key of `map.entry(key).or_insert(..)`.
fn filled_entry(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let (Operator::Method(fill), [entry, ..]) = expr.bare().parts()? else {
        return None;
    };
    match (
        views::view(&fill.name.to_string())?,
        entry.unnamed().parts()?,
    ) {
        (View::Filled, (Operator::Method(method), [map, key])) if method.name == "entry" => {
            Some((map, key))
        }
        _ => None,
    }
}

/// Whether an index may be a reference, whose type does not depend on what is expected of it.
fn may_be_key(expr: &Expr, tables: &Tables) -> bool {
    match expr.unnamed().parts() {
        // A map takes any borrowed form of its key, and so expects no type.
        Some((Operator::Borrow(Borrow::Shared, _), [key])) => !key.suspends() && !key.has_closure(),
        Some((Operator::Method(method), [text])) => method.name == "as_str" && text.is_place(),
        _ => expr.is_place() && is_number(expr, tables),
    }
}

/// An empty pattern would match where the search begins, and so cannot be searched for in parts.
fn is_separator(pattern: &Expr, tables: &Tables) -> bool {
    match (pattern.as_leaf(), pattern.bare().parts()) {
        (Some(Leaf::Literal(syn::Lit::Str(text))), _) => !text.value().is_empty(),
        _ if pattern.is_text() => false,
        (_, Some((Operator::Array(_), letters))) => letters.iter().all(Expr::is_literal),
        _ => pattern.is_literal() || is_number(pattern, tables),
    }
}

/// Whether an argument looks like arithmetic, whose type does not depend on what is expected of it.
fn is_number(expr: &Expr, tables: &Tables) -> bool {
    !expr.any(&mut |part| match (part, part.operator()) {
        (Expr::Local(usage), _) => {
            expr.as_local().is_some() && tables.locals[usage.local].is_unique_reference
        }
        (Expr::Leaf(_), _) => false,
        (_, Some(Operator::Method(method))) => {
            !views::is_in("len max min", &method.name.to_string())
        }
        (_, Some(operator)) => {
            !(operator.is_transparent()
                || matches!(
                    operator,
                    Operator::Binary(_)
                        | Operator::Cast(..)
                        | Operator::Deref(_)
                        | Operator::Field(..)
                        | Operator::Index(_)
                        | Operator::Range { .. }
                        | Operator::Temporary(_)
                ))
        }
        _ => true,
    })
}

/// Copies an expression that has a [`Shape`], and collects what must be asked about it.
pub(super) struct Copier<'a> {
    pub lowerer: &'a mut Lowerer,
    /// What the locals for indices are named after.
    variable: Option<Rc<str>>,
    /// The position of a loop over characters.
    pub position: Option<LocalId>,
    pub roots: Vec<Root>,
    pub tests: Vec<Test>,
}

impl<'a> Copier<'a> {
    pub fn new(lowerer: &'a mut Lowerer, variable: Option<Rc<str>>) -> Self {
        Self {
            lowerer,
            variable,
            position: None,
            roots: Vec::new(),
            tests: Vec::new(),
        }
    }

    pub fn copy(&mut self, expr: &mut Expr) -> Expr {
        if let Some(constant) = self.lowerer.constant(expr) {
            let borrow = constant.clone().borrowed(Borrow::Shared, constant.span());
            return borrow.inside(Intrinsic::Forever).dereferenced();
        }
        if let Expr::If(node) = expr {
            let condition = self.remember(&mut node.links[0].value, "branch", None);
            let link = self.lowerer.tables.link(condition);
            let mut copy = |branch: &Expr| {
                let borrows = self.borrows(branch.unbraced());
                self.lowerer.tables.braced(borrows)
            };
            let (then, otherwise) = (copy(&node.then.body), copy(&node.otherwise.body));
            return self
                .lowerer
                .tables
                .if_(node.token, vec![link], then, Some(otherwise));
        }
        let root = match (&*expr, expr.parts()) {
            (Expr::Local(usage), _) => Some(usage.local),
            (_, Some((Operator::Temporary(usage), [value])))
                if self.lowerer.shape(value).is_none() =>
            {
                Some(usage.local)
            }
            _ => None,
        };
        if let Some(local) = root {
            self.roots.push(Root {
                local,
                is_borrowed_uniquely: false,
                fields: Vec::new(),
                way: Vec::new(),
            });
            return self.lowerer.tables.mention(local);
        }
        if filled_entry(expr).is_some() && expr.operator().is_some_and(Operator::is_method) {
            return self.entry(expr);
        }
        let Expr::Operation(operation) = expr else {
            return expr.clone();
        };
        // What a view gives needs no keeping.
        if let Operator::Temporary(_) = operation.operator {
            return self.copy(&mut operation.operands[0]).grouped();
        }
        let (mut operator, operands) = (operation.operator.clone(), &mut operation.operands);
        if let Operator::Method(method) = &mut operator {
            method.id = self.lowerer.tables.calls.next();
        }
        let first = self.copy(&mut operands[0]);
        let view = match &operator {
            Operator::Method(method) => views::view(&method.name.to_string()),
            _ => None,
        };
        self.note(&operator, view, &first);
        let mut copies = vec![first];
        for operand in &mut operands[1..] {
            copies.push(match &operator {
                Operator::Method(method) if method.name == "zip" && !is_counter(operand) => {
                    self.iterable(operand)
                }
                Operator::Method(method)
                    if method.name == "split"
                        && matches!(operand.operator(), Some(Operator::Array(_))) =>
                {
                    operand.clone()
                }
                Operator::Method(method) if !method.name.to_string().starts_with("get") => {
                    self.number(operand)
                }
                _ if may_be_key(operand, &self.lowerer.tables) => {
                    self.recalled(operand, Kept::Owned)
                }
                _ => self.number(operand),
            });
        }
        let copy = Expr::new(operator, copies);
        let Some(View::Of {
            is_inherited,
            gives,
            ..
        }) = view
        else {
            return copy;
        };
        self.tests
            .extend(is_inherited.then(|| Test::IsUnshadowed(copy.clone())));
        let Some(position) = self.position.filter(|_| gives == Shape::Chars) else {
            return copy;
        };
        let letters = Operator::Intrinsic(Intrinsic::Letters, copy.span());
        *expr = Expr::new(letters.clone(), vec![expr.take(), start_of_text()]);
        Expr::new(letters, vec![copy, self.lowerer.tables.mention(position)])
    }

    /// `map.entry(key).or_insert(..)` is found again as `occupied(map.entry(key))`.
    fn entry(&mut self, filled: &mut Expr) -> Expr {
        let Some(Expr::Operation(entry)) = filled.first_mut().map(Expr::unnamed_mut) else {
            return filled.clone();
        };
        let (mut operator, map) = (entry.operator.clone(), self.copy(&mut entry.operands[0]));
        if let Operator::Method(method) = &mut operator {
            method.id = self.lowerer.tables.calls.next();
        }
        self.roots
            .iter_mut()
            .for_each(|it| it.is_borrowed_uniquely = true);
        self.tests.push(Test::Is("is_map", map.clone()));
        self.pass(&map);
        let key = self.recalled(&mut entry.operands[1], Kept::Clone);
        let witness = self.lowerer.new_witness("value", filled.span());
        *filled = filled.take().inside(Intrinsic::Like(witness));
        Expr::new(operator, vec![map, key]).inside(Intrinsic::Occupied(witness))
    }

    /// Copies one branch of an `if`, which may be coerced to the type of the other.
    fn borrows(&mut self, expr: &Expr) -> Expr {
        if let Some((tuple @ Operator::Tuple(_), parts)) = expr.parts() {
            return Expr::new(
                tuple.clone(),
                parts.iter().map(|part| self.borrows(part)).collect(),
            );
        }
        let copy = self.copy(&mut expr.clone());
        self.tests.push(Test::IsPlain(copy.clone()));
        copy
    }

    pub fn iterable(&mut self, expr: &mut Expr) -> Expr {
        let is_iterator = matches!(
            self.lowerer.shape(expr),
            Some(Shape::Items | Shape::Chars | Shape::Substrings)
        );
        let copy = self.copy(expr);
        if !is_iterator {
            self.tests
                .push(Test::is_any(&["is_sequence", "is_map"], &copy));
            self.look_into(&copy);
        }
        if copy.projected().is_some() {
            // Items that a save can hold are saved themselves, since the loop has taken them.
            let items = Test::IsUnsavable(copy.clone());
            self.tests.extend([
                Test::Is("is_sequence", copy.clone()),
                Test::Is("is_copy", copy.clone()),
                items,
            ]);
        }
        match copy.as_local() {
            Some(_) => copy.inside(Intrinsic::Reborrow),
            None => copy,
        }
    }

    /// Notes that a pattern, a loop or a coercion goes on into the value.
    pub fn look_into(&mut self, value: &Expr) {
        if let Some(root) = self.roots.last_mut().filter(|_| value.as_local().is_some()) {
            root.is_borrowed_uniquely |=
                !self.lowerer.tables.locals[root.local].is_shared_reference;
        }
        self.pass(value);
    }

    fn pass(&mut self, value: &Expr) {
        if let Some(root) = self.roots.last_mut() {
            root.way.push(Passed {
                value: value.clone(),
                is_ours: !value.is_place(),
            });
        }
    }

    fn note(&mut self, operator: &Operator, view: Option<View>, operand: &Expr) {
        let is_unique = match operator {
            Operator::Method(method) => method.name.to_string().contains("_mut"),
            other => matches!(other, Operator::Borrow(Borrow::Unique, _)),
        };
        if let Some(root) = self.roots.last_mut() {
            root.is_borrowed_uniquely |= is_unique;
            if let Operator::Field(_, member) = operator {
                root.fields.push(member.clone());
            }
        }
        self.tests.push(match (operator, view) {
            (Operator::Field(..), _) => Test::IsPlain(operand.clone()),
            (Operator::Deref(_), _) => {
                Test::is_any(&["is_pointer", "is_sequence", "is_text"], operand)
            }
            (Operator::Index(_), _) => Test::is_any(&["is_sequence", "is_text", "is_map"], operand),
            (_, Some(View::Of { receiver, .. })) => Test::is_any(receiver, operand),
            // The rest are called on what a standard method gave.
            _ => return,
        });
        self.pass(operand);
    }

    fn number(&mut self, expr: &mut Expr) -> Expr {
        if expr.is_literal() {
            return expr.clone();
        }
        if let Expr::Operation(range) = expr
            && let Operator::Range { .. } = range.operator
        {
            let ends = range
                .operands
                .iter_mut()
                .map(|end| self.number(end))
                .collect();
            return Expr::new(range.operator.clone(), ends);
        }
        let index = self.remember(expr, "index", None);
        self.tests.push(Test::Is("is_primitive", index.clone()));
        index
    }

    fn recalled(&mut self, expr: &mut Expr, kept: Kept) -> Expr {
        let witness = self.lowerer.new_witness("key", expr.span());
        if kept == Kept::Owned {
            let key = self.lowerer.tables.mention(witness);
            self.tests
                .push(Test::is_any(&["is_primitive", "is_key"], &key));
        }
        let index = self.remember(expr, "index", Some((witness, kept)));
        index.inside(Intrinsic::Recall(witness, kept))
    }

    /// Makes `expr` leave its value in a new local, and returns a use of that.
    fn remember(
        &mut self,
        expr: &mut Expr,
        role: &'static str,
        witness: Option<(LocalId, Kept)>,
    ) -> Expr {
        let (variable, at) = (self.variable.clone(), expr.span());
        let local = (self.lowerer).named_for(variable, role, Role::Position, false, at);
        self.lowerer.comes_from(local, expr);
        self.lowerer.pending.in_scope.push(local);
        *expr = expr
            .take()
            .regrouped()
            .inside(Intrinsic::Remember(local, witness));
        self.lowerer.tables.mention(local)
    }
}

/// The position of a loop over characters before its first iteration.
pub(super) fn start_of_text() -> Expr {
    let zero = syn::LitInt::new("0_usize", Span::mixed_site());
    let zero = Expr::leaf(Leaf::Literal(syn::Lit::Int(zero)));
    Expr::tuple(vec![zero.clone(), zero], Span::mixed_site())
}
