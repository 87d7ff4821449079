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

/// What is known of the value that a pattern is matched against.
#[derive(Clone, Default)]
pub struct Source {
    pub hint: Hint,
    pub ty: Option<Type>,
    /// The same for each element of a tuple, or for the contents of a `Some`.
    elements: Vec<Source>,
    /// The same for each item, if it is iterated.
    pub item: Option<Box<Source>>,
    pub owns: Vec<MoveId>,
}

fn written(tokens: proc_macro2::TokenStream) -> Option<Type> {
    Some(Type::Verbatim(tokens))
}

impl Source {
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

fn of_literal(literal: &Lit) -> Source {
    let primitive = |name: &str| {
        (!name.is_empty())
            .then(|| Ident::new(name, literal.span()))
            .and_then(|name| written(code!(#name)))
    };
    match literal {
        Lit::Int(_) | Lit::Float(_) => Source::new(
            Hint::Scalar,
            primitive(
                SCALARS
                    .iter()
                    .find(|name| **name == literal.suffix())
                    .unwrap_or(&""),
            ),
        ),
        Lit::Bool(_) => Source::new(Hint::Scalar, primitive("bool")),
        Lit::Byte(_) => Source::new(Hint::Scalar, primitive("u8")),
        Lit::Char(_) => Source::new(Hint::Scalar, primitive("char")),
        Lit::Str(_) => Source::new(Hint::Reference, written(code!(&'static str))),
        _ => Source::new(Hint::Reference, None),
    }
}

impl Builder<'_> {
    /// Must be called before the expression is added to the graph.
    pub(super) fn source(&self, expr: &Expr) -> Source {
        match expr.bare() {
            Expr::Leaf(leaf) => match &**leaf {
                Leaf::Literal(literal) => of_literal(literal),
                _ => Source::default(),
            },
            Expr::Local(usage) => self.local_source(usage.local),
            Expr::Operation(operation) => {
                self.operation_source(&operation.operator, &operation.operands)
            }
            Expr::Closure(_) => Source::new(Hint::Closure, None),
            Expr::Block(block) if block.unsafety.is_none() => Source::of_block(block.stmts.last()),
            _ => Source::default(),
        }
    }

    fn operation_source(&self, operator: &Operator, operands: &[Expr]) -> Source {
        let or_closure = |hint| {
            let has_closure = operands
                .iter()
                .any(|part| self.source(part).hint.has_closure());
            Source::new(
                if has_closure {
                    Hint::HoldsClosure
                } else {
                    hint
                },
                None,
            )
        };
        match (operator, operands) {
            (Operator::Macro(known), _) if known.is("vec") => Source::new(Hint::Sequence, None),
            (Operator::Borrow(..), _) => Source::new(Hint::Reference, None),
            (Operator::Cast(_, ty), _) => Source::stated(ty),
            (
                Operator::Temporary(_)
                | Operator::Intrinsic(Intrinsic::Like(_) | Intrinsic::Move | Intrinsic::Reborrow, _),
                [value, ..],
            ) => self.source(value),
            (Operator::Parts(pattern), [whole]) => {
                let mut elements = Vec::new();
                self.source(whole).of_bindings(
                    &pattern.syntax,
                    pattern.is_refutable,
                    &mut elements,
                );
                Source {
                    elements,
                    ..Source::default()
                }
            }
            (Operator::Repeat(..), _) => Source::new(Hint::Sequence, None),
            (Operator::Array(_), _) => or_closure(Hint::Sequence),
            (Operator::Struct(_), _) => or_closure(Hint::Unknown),
            (Operator::Call(_), [callee, ..]) if callee.is_constructor() => {
                or_closure(Hint::Unknown)
            }
            (Operator::Tuple(_), _) => {
                let elements: Vec<_> = operands
                    .iter()
                    .map(|element| self.source(element))
                    .collect();
                let has_closure = elements.iter().any(|element| element.hint.has_closure());
                let hint = if has_closure {
                    Hint::HoldsClosure
                } else {
                    Hint::Unknown
                };
                Source {
                    elements,
                    ..Source::new(hint, None)
                }
            }
            (Operator::Unary(_), [operand]) => Some(self.source(operand))
                .filter(|operand| operand.hint == Hint::Scalar)
                .unwrap_or_default(),
            _ if operator.is_comparison() || matches!(operator, Operator::Lazy { .. }) => {
                Source::new(Hint::Scalar, written(code!(bool)))
            }
            (Operator::Binary(op), [left, right]) => {
                match (self.source(left), self.source(right)) {
                    (left, right) if left.hint == Hint::Scalar && right.hint == Hint::Scalar => {
                        let is_shift = matches!(op, BinOp::Shl(_) | BinOp::Shr(_));
                        Source::new(Hint::Scalar, left.ty.or(right.ty.filter(|_| !is_shift)))
                    }
                    _ => Source::default(),
                }
            }
            (Operator::Range { limits, has_start }, ends) => {
                self.range_source(limits, *has_start, ends)
            }
            (Operator::Intrinsic(Intrinsic::IntoIter, _), [iterable]) => {
                self.iterator_source(iterable)
            }
            (
                Operator::Intrinsic(Intrinsic::Next | Intrinsic::First | Intrinsic::Advance(_), _),
                [borrowed, ..],
            ) => {
                let iterators = borrowed.parts().map_or(&[][..], |(_, place)| place);
                let elements = iterators
                    .iter()
                    .map(|iterator| self.source(iterator).item())
                    .collect();
                Source {
                    elements,
                    ..Source::default()
                }
            }
            _ => Source::default(),
        }
    }

    fn local_source(&self, local: LocalId) -> Source {
        let facts = &self.graph.locals[local];
        Source {
            hint: facts.hint,
            ty: facts.ty.clone(),
            elements: match &facts.ty {
                Some(tuple @ Type::Tuple(_)) => Source::stated(tuple).elements,
                _ => Vec::new(),
            },
            item: self.items.get(&local).cloned().map(Box::new),
            owns: facts.owns.clone(),
        }
    }

    fn range_source(&self, limits: &RangeLimits, has_start: bool, ends: &[Expr]) -> Source {
        let is_length = |end: &Expr| matches!(end.bare().parts(), Some((Operator::Method(method), [_])) if method.name == "len");
        let is_literal =
            |end: &Expr| self.source(end).hint == Hint::Scalar && !end.any(&mut Expr::is_name);
        // A wrong guess is a type error, so it changes no behaviour.
        let element = (ends.iter().find_map(|end| self.source(end).ty))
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
        Source {
            item: Some(Box::new(Source::new(Hint::Scalar, element))),
            ..Source::new(Hint::Unknown, ty)
        }
    }

    fn iterator_source(&self, iterable: &Expr) -> Source {
        let (iterable, is_swapped) = match iterable.parts() {
            Some((Operator::Intrinsic(Intrinsic::Savable, _), [inner])) => (inner, true),
            _ => (iterable, false),
        };
        let counts = matches!(iterable.operator(), Some(Operator::Range { .. }));
        let source = self.source(iterable);
        let item = Some(Box::new(source.item()));
        let ty = source.ty.and_then(|ty| {
            let is_listed = |ty: &syn::TypePath| {
                SWAPPED
                    .split(' ')
                    .any(|name| crate::syntax::ends_in(&ty.path, name))
            };
            let is_listed = matches!(&ty, Type::Path(ty) if is_listed(ty));
            if is_swapped
                && (source.hint == Hint::Sequence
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
        Source {
            item,
            ..Source::new(hint, ty)
        }
    }

    /// Adds what the closures in an initialiser have captured, once it is in the graph.
    pub(super) fn note_closures(
        &self,
        source: &mut Source,
        first_node: NodeId,
        first_capture: usize,
    ) {
        for &id in &self.captured[first_capture..] {
            let facts = &self.graph.locals[self.graph.moves[id].place.local];
            let is_outer = facts.nodes.start < first_node && !facts.hint.has_no_destructor();
            source.owns.extend(is_outer.then_some(id));
        }
    }

    pub(super) fn may_hold_closure(&self, value: &Expr) -> bool {
        value.any(&mut |part| match part {
            Expr::Local(usage) => self.graph.locals[usage.local].may_hold_closure,
            other => matches!(other, Expr::Closure(_)),
        })
    }
}
