//! Reads what it can of a local's type from the syntax.
//!
//! A hint saves asking the type checker. A stated type is what `name =` builds its fields from.

use quote::ToTokens;
use syn::{BinOp, Ident, Lit, Pat, RangeLimits, Type};

use super::Builder;
use crate::analyse::Hint;
use crate::ids::{LocalId, MoveId, NodeId};
use crate::prelude::*;
use crate::syntax::{self, tokens};
use crate::tree::{Expr, Intrinsic, Leaf, Operator, Stmt};

const SCALARS: [&str; 16] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize",
];

/// What the syntax shows of the type of a value.
#[derive(Clone, Default)]
pub struct Typing {
    pub hint: Hint,
    pub ty: Option<Type>,
    /// The same for each element of a tuple, or for the contents of a `Some`.
    elements: Vec<Typing>,
    /// The same for each item, if it is iterated.
    pub item: Option<Box<Typing>>,
    pub owns: Vec<MoveId>,
}

fn written(tokens: proc_macro2::TokenStream) -> Option<Type> {
    Some(Type::Verbatim(tokens))
}

impl Typing {
    fn new(hint: Hint, ty: Option<Type>) -> Self {
        Self {
            hint,
            ty,
            ..Self::default()
        }
    }

    pub fn stated(ty: &Type) -> Self {
        let is_complete = tokens::find_ident(ty.to_token_stream(), &|ident, around| {
            (ident == "_" && !around.is_member()) || ident == "impl"
        })
        .is_none();
        let elements = match ty {
            Type::Tuple(tuple) => tuple.elems.iter().map(Self::stated).collect(),
            _ => Vec::new(),
        };
        Self {
            elements,
            ..Self::new(of_type(ty), is_complete.then(|| ty.clone()))
        }
    }

    /// A block's own locals are not declared yet, so only a closure at its end can be told.
    pub fn of_block(last: Option<&Stmt>) -> Self {
        match last {
            Some(Stmt::Expr(Expr::Closure(_), None)) => Self::new(Hint::HoldsClosure, None),
            _ => Self::default(),
        }
    }

    /// What is known of its items, if it is iterated.
    pub fn item(&self) -> Self {
        match (&self.item, &self.ty) {
            (Some(item), _) => (**item).clone(),
            (_, Some(ty)) => Self::new(
                Hint::Unknown,
                written(code!(<#ty as __co::IntoIterator>::Item)),
            ),
            _ => Self::default(),
        }
    }

    fn of_bindings(self, pat: &Pat, refutable: bool, found: &mut Vec<Self>) {
        let mut parts = self.parts(pat).into_iter();
        found.extend(
            matches!(pat, Pat::Ident(name) if syntax::binds(name, refutable)).then_some(self),
        );
        for inner in syntax::subpatterns(pat) {
            (parts.next().unwrap_or_default()).of_bindings(inner, refutable, found);
        }
    }

    /// What each sub-pattern is matched against, as far as that is known.
    pub fn parts(&self, pat: &Pat) -> Vec<Self> {
        match pat {
            Pat::Paren(_) => vec![self.clone()],
            Pat::Type(typed) => {
                let mut stated = Self::stated(&typed.ty);
                if stated.hint == Hint::Unknown && self.hint.has_closure() {
                    stated.hint = Hint::HoldsClosure;
                }
                vec![Self {
                    owns: self.owns.clone(),
                    ..stated
                }]
            }
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
                if elems.len() == self.elements.len()
                    && !elems.iter().any(|pat| matches!(pat, Pat::Rest(_))) =>
            {
                self.elements
                    .iter()
                    .map(|element| Self {
                        owns: self.owns.clone(),
                        ..element.clone()
                    })
                    .collect()
            }
            _ if self.hint == Hint::HoldsClosure => {
                vec![Self::new(Hint::HoldsClosure, None); syntax::subpatterns(pat).len()]
            }
            _ => Vec::new(),
        }
    }
}

/// The other collections whose iterator is swapped in a machine that can be saved.
pub const SWAPPED: &str = "BTreeMap BTreeSet BinaryHeap HashMap HashSet LinkedList VecDeque";

pub fn of_type(ty: &Type) -> Hint {
    match ty {
        Type::Group(node) => of_type(&node.elem),
        Type::Paren(node) => of_type(&node.elem),
        Type::FnPtr(_) | Type::Ptr(_) | Type::Reference(_) => Hint::Reference,
        Type::Array(_) => Hint::Sequence,
        Type::Path(node) if SCALARS.iter().any(|name| node.path.is_ident(name)) => Hint::Scalar,
        Type::Path(node) if syntax::ends_in(&node.path, "Vec") => Hint::Sequence,
        _ => Hint::Unknown,
    }
}

fn of_literal(literal: &Lit) -> Typing {
    let scalar = |name: &str| {
        let name = SCALARS
            .contains(&name)
            .then(|| Ident::new(name, literal.span()));
        Typing::new(Hint::Scalar, name.and_then(|name| written(code!(#name))))
    };
    match literal {
        Lit::Int(_) | Lit::Float(_) => scalar(literal.suffix()),
        Lit::Bool(_) => scalar("bool"),
        Lit::Byte(_) => scalar("u8"),
        Lit::Char(_) => scalar("char"),
        Lit::Str(_) => Typing::new(Hint::Reference, written(code!(&'static str))),
        _ => Typing::new(Hint::Reference, None),
    }
}

impl Builder<'_> {
    /// Must be called before the expression is added to the graph.
    pub(super) fn typing(&self, expr: &Expr) -> Typing {
        match expr.bare() {
            Expr::Leaf(leaf) => match &**leaf {
                Leaf::Literal(literal) => of_literal(literal),
                _ => Typing::default(),
            },
            Expr::Local(usage) => self.local_typing(usage.local),
            Expr::Operation(operation) => {
                self.operation_typing(&operation.operator, &operation.operands)
            }
            Expr::Closure(_) => Typing::new(Hint::Closure, None),
            Expr::Block(block) if block.unsafety.is_none() => Typing::of_block(block.stmts.last()),
            _ => Typing::default(),
        }
    }

    fn operation_typing(&self, operator: &Operator, operands: &[Expr]) -> Typing {
        let or_closure = |hint| {
            let has_closure = operands
                .iter()
                .any(|part| self.typing(part).hint.has_closure());
            Typing::new(
                if has_closure {
                    Hint::HoldsClosure
                } else {
                    hint
                },
                None,
            )
        };
        match (operator, operands) {
            (Operator::Macro(known), _) if known.is("vec") => Typing::new(Hint::Sequence, None),
            (Operator::Borrow(..), _) => Typing::new(Hint::Reference, None),
            (Operator::Cast(_, ty), _) => Typing::stated(ty),
            (
                Operator::Temporary(_)
                | Operator::Intrinsic(Intrinsic::Like(_) | Intrinsic::Move | Intrinsic::Reborrow, _),
                [value, ..],
            ) => self.typing(value),
            (Operator::Parts(pattern), [whole]) => {
                let mut elements = Vec::new();
                self.typing(whole).of_bindings(
                    &pattern.syntax,
                    pattern.is_refutable,
                    &mut elements,
                );
                Typing {
                    elements,
                    ..Typing::default()
                }
            }
            (Operator::Repeat(..), _) => Typing::new(Hint::Sequence, None),
            (Operator::Array(_), _) => or_closure(Hint::Sequence),
            (Operator::Struct(_), _) => or_closure(Hint::Unknown),
            (Operator::Call(_), [callee, ..]) if callee.is_constructor() => {
                or_closure(Hint::Unknown)
            }
            (Operator::Tuple(_), _) => {
                let elements: Vec<_> = operands
                    .iter()
                    .map(|element| self.typing(element))
                    .collect();
                let has_closure = elements.iter().any(|element| element.hint.has_closure());
                let hint = if has_closure {
                    Hint::HoldsClosure
                } else {
                    Hint::Unknown
                };
                Typing {
                    elements,
                    ..Typing::new(hint, None)
                }
            }
            (Operator::Unary(_), [operand]) => Some(self.typing(operand))
                .filter(|operand| operand.hint == Hint::Scalar)
                .unwrap_or_default(),
            _ if operator.is_comparison() || matches!(operator, Operator::Lazy { .. }) => {
                Typing::new(Hint::Scalar, written(code!(bool)))
            }
            (Operator::Binary(op), [left, right]) => {
                match (self.typing(left), self.typing(right)) {
                    (left, right) if left.hint == Hint::Scalar && right.hint == Hint::Scalar => {
                        let is_shift = matches!(op, BinOp::Shl(_) | BinOp::Shr(_));
                        Typing::new(Hint::Scalar, left.ty.or(right.ty.filter(|_| !is_shift)))
                    }
                    _ => Typing::default(),
                }
            }
            (Operator::Range { limits, has_start }, ends) => {
                self.range_typing(limits, *has_start, ends)
            }
            (Operator::Intrinsic(Intrinsic::IntoIter, _), [iterable]) => {
                self.iterator_typing(iterable)
            }
            (
                Operator::Intrinsic(Intrinsic::Next | Intrinsic::First | Intrinsic::Advance(_), _),
                [borrowed, ..],
            ) => {
                let iterators = borrowed.parts().map_or(&[][..], |(_, place)| place);
                let elements = iterators
                    .iter()
                    .map(|iterator| self.typing(iterator).item())
                    .collect();
                Typing {
                    elements,
                    ..Typing::default()
                }
            }
            _ => Typing::default(),
        }
    }

    fn local_typing(&self, local: LocalId) -> Typing {
        let facts = &self.graph.locals[local];
        Typing {
            hint: facts.hint,
            ty: facts.ty.clone(),
            elements: match &facts.ty {
                Some(tuple @ Type::Tuple(_)) => Typing::stated(tuple).elements,
                _ => Vec::new(),
            },
            item: self.items.get(&local).cloned().map(Box::new),
            owns: facts.owns.clone(),
        }
    }

    fn range_typing(&self, limits: &RangeLimits, has_start: bool, ends: &[Expr]) -> Typing {
        let is_length = |end: &Expr| matches!(end.bare().parts(), Some((Operator::Method(method), [_])) if method.name == "len");
        let is_literal =
            |end: &Expr| self.typing(end).hint == Hint::Scalar && !end.any(&mut Expr::is_name);
        // A wrong guess is a type error, so it changes no behaviour.
        let element = (ends.iter().find_map(|end| self.typing(end).ty))
            .or_else(|| written(code!(usize)).filter(|_| ends.iter().any(is_length)))
            .or_else(|| written(code!(i32)).filter(|_| ends.iter().all(is_literal)));
        let range = match (limits, ends.len()) {
            (RangeLimits::Closed(_), _) => code!(__co::RangeInclusive),
            (_, 2) => code!(__co::Range),
            _ => code!(__co::RangeFrom),
        };
        let ty = element
            .as_ref()
            .filter(|_| has_start)
            .and_then(|element| written(code!(#range<#element>)));
        // Only ranges of scalars, and of addresses, can be iterated.
        Typing {
            item: Some(Box::new(Typing::new(Hint::Scalar, element))),
            ..Typing::new(Hint::Unknown, ty)
        }
    }

    fn iterator_typing(&self, iterable: &Expr) -> Typing {
        let (iterable, is_swapped) = match iterable.parts() {
            Some((Operator::Intrinsic(Intrinsic::Savable, _), [inner])) => (inner, true),
            _ => (iterable, false),
        };
        let counts = matches!(iterable.operator(), Some(Operator::Range { .. }));
        let typing = self.typing(iterable);
        let item = Some(Box::new(typing.item()));
        let ty = typing.ty.and_then(|ty| {
            let is_listed = matches!(&ty, Type::Path(ty) if SWAPPED.split(' ').any(|name| syntax::ends_in(&ty.path, name)));
            if is_swapped
                && (typing.hint == Hint::Sequence
                    || is_listed
                    || tokens::contains(code!(#ty), "RangeInclusive"))
            {
                written(code!(<#ty as __co::Savable>::Iter))
            } else if counts {
                Some(ty)
            } else {
                written(code!(<#ty as __co::IntoIterator>::IntoIter))
            }
        });
        let hint = if counts {
            Hint::Reference
        } else {
            Hint::Unknown
        };
        Typing {
            item,
            ..Typing::new(hint, ty)
        }
    }

    /// Adds what the closures in an initialiser have captured, once it is in the graph.
    pub(super) fn note_closures(
        &self,
        typing: &mut Typing,
        first_node: NodeId,
        first_capture: usize,
    ) {
        for &id in &self.captured[first_capture..] {
            let facts = &self.graph.locals[self.graph.moves[id].place.local];
            let is_outer = facts.nodes.start < first_node && !facts.hint.has_no_destructor();
            typing.owns.extend(is_outer.then_some(id));
        }
    }

    pub(super) fn may_hold_closure(&self, value: &Expr) -> bool {
        value.any(&mut |part| match part {
            Expr::Local(usage) => self.graph.locals[usage.local].may_hold_closure,
            other => matches!(other, Expr::Closure(_)),
        })
    }
}
