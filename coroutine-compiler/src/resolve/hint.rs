//! Reads what it can of a local's type from the syntax.
//!
//! A hint saves asking the type checker. A stated type is what `name =` builds its fields from.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Expr, Ident, Lit, Pat, Type, UnOp};

use super::{Hint, Resolver, SuspectId};
use crate::input::has_fn_once;
use crate::site::{self, LocalId, Site};
use crate::{spill, syntax, tokens};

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
    item: Option<Box<Source>>,
    pub owns: Vec<SuspectId>,
    pub consumes: Vec<SuspectId>,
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

    fn of_type(ty: &Type) -> Self {
        let is_complete = tokens::find_ident(ty.to_token_stream(), &|ident, around| {
            (ident == "_" && !around.is_member()) || ident == "impl"
        })
        .is_none();
        let elements = match ty {
            Type::Tuple(tuple) => tuple.elems.iter().map(Self::of_type).collect(),
            _ => Vec::new(),
        };
        Self {
            elements,
            ..Self::new(of_parameter(ty, &[]), is_complete.then(|| ty.clone()))
        }
    }

    pub fn item_of(iterable: &Self) -> Self {
        match (&iterable.item, &iterable.ty) {
            (Some(item), _) => (**item).clone(),
            (_, Some(ty)) => Self::new(
                Hint::Unknown,
                written(code!(<#ty as __co::IntoIterator>::Item)),
            ),
            _ => Self::default(),
        }
    }

    /// What each sub-pattern is matched against, as far as that is known.
    pub fn parts(&self, pat: &Pat) -> std::vec::IntoIter<Self> {
        let parts = match pat {
            Pat::Guard(_) | Pat::Paren(_) => vec![self.clone()],
            Pat::Type(typed) => {
                let mut stated = Self::of_type(&typed.ty);
                if stated.hint == Hint::Unknown
                    && matches!(self.hint, Hint::Closure | Hint::HoldsClosure)
                {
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
        };
        parts.into_iter()
    }
}

pub fn of_parameter(ty: &Type, called_once: &[Ident]) -> Hint {
    match ty {
        Type::Group(node) => of_parameter(&node.elem, called_once),
        Type::Paren(node) => of_parameter(&node.elem, called_once),
        Type::FnPtr(_) | Type::Ptr(_) | Type::Reference(_) => Hint::Reference,
        Type::Array(_) => Hint::Sequence,
        Type::ImplTrait(node) if has_fn_once(&node.bounds) => Hint::CalledOnce,
        Type::Path(node) if SCALARS.iter().any(|name| node.path.is_ident(name)) => Hint::Scalar,
        Type::Path(node) if called_once.iter().any(|name| node.path.is_ident(name)) => {
            Hint::CalledOnce
        }
        Type::Path(node) => match node
            .path
            .segments
            .last()
            .map(|last| (last.ident.to_string(), &last.arguments))
        {
            Some((name, _)) if name == "Vec" => Hint::Sequence,
            Some((name, syn::PathArguments::AngleBracketed(inner))) if name == "Box" => {
                match inner.args.first() {
                    Some(syn::GenericArgument::Type(Type::TraitObject(object)))
                        if has_fn_once(&object.bounds) =>
                    {
                        Hint::CalledOnce
                    }
                    _ => Hint::Unknown,
                }
            }
            _ => Hint::Unknown,
        },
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

impl Resolver<'_> {
    /// Must be called before the expression is resolved.
    pub(super) fn source(&self, expr: &Expr) -> Source {
        let holds_closure = |parts: &[Source]| {
            parts
                .iter()
                .any(|part| matches!(part.hint, Hint::Closure | Hint::HoldsClosure))
        };
        match expr {
            Expr::Group(_) => match site::open_ref(expr).map(|(id, _)| &self.sites[id]) {
                Some(Site::Macro(known)) if known.is("vec") => Source::new(Hint::Sequence, None),
                _ => Source::default(),
            },
            Expr::Paren(node) => self.source(&node.expr),
            Expr::Lit(node) => of_literal(&node.lit),
            Expr::Reference(_) | Expr::RawAddr(_) => Source::new(Hint::Reference, None),
            Expr::Cast(node) => Source::of_type(&node.ty),
            Expr::Closure(_) | Expr::Async(_) => Source::new(Hint::Closure, None),
            Expr::Repeat(_) => Source::new(Hint::Sequence, None),
            Expr::Array(node) => {
                let parts: Vec<_> = node
                    .elems
                    .iter()
                    .map(|element| self.source(element))
                    .collect();
                Source::new(
                    if holds_closure(&parts) {
                        Hint::HoldsClosure
                    } else {
                        Hint::Sequence
                    },
                    None,
                )
            }
            Expr::Tuple(node) => {
                let elements: Vec<_> = node
                    .elems
                    .iter()
                    .map(|element| self.source(element))
                    .collect();
                Source {
                    hint: if holds_closure(&elements) {
                        Hint::HoldsClosure
                    } else {
                        Hint::Unknown
                    },
                    elements,
                    ..Source::default()
                }
            }
            Expr::Struct(node)
                if holds_closure(
                    &node
                        .fields
                        .iter()
                        .map(|field| self.source(&field.expr))
                        .collect::<Vec<_>>(),
                ) =>
            {
                Source::new(Hint::HoldsClosure, None)
            }
            Expr::Path(_) => self.local_source(expr),
            Expr::Unary(node) if !matches!(node.op, UnOp::Deref(_)) => {
                Some(self.source(&node.expr))
                    .filter(|operand| operand.hint == Hint::Scalar)
                    .unwrap_or_default()
            }
            Expr::Binary(node) if syntax::is_comparison(node.op) || syntax::is_lazy(node.op) => {
                Source::new(Hint::Scalar, written(code!(bool)))
            }
            Expr::Binary(node) => match (self.source(&node.left), self.source(&node.right)) {
                (left, right) if left.hint == Hint::Scalar && right.hint == Hint::Scalar => {
                    let is_shift = matches!(node.op, syn::BinOp::Shl(_) | syn::BinOp::Shr(_));
                    Source::new(Hint::Scalar, left.ty.or(right.ty.filter(|_| !is_shift)))
                }
                _ => Source::default(),
            },
            Expr::Range(node) => self.range_source(node),
            Expr::Call(node) => self.call_source(node),
            Expr::Block(syn::ExprBlock {
                label: None, block, ..
            }) => match block.stmts.last() {
                // The block's own locals are not declared yet, so only a closure can be told.
                Some(syn::Stmt::Expr(Expr::Closure(_), None)) => {
                    Source::new(Hint::HoldsClosure, None)
                }
                _ => Source::default(),
            },
            _ => Source::default(),
        }
    }

    fn local_source(&self, expr: &Expr) -> Source {
        let found = syntax::as_ident(expr)
            .and_then(|ident| self.lookup(&ident.unraw().to_string(), ident.span()));
        let Some(local) = found.map(|id| &self.graph.locals[id]) else {
            return Source::default();
        };
        let elements = local
            .ty
            .as_ref()
            .map(Source::of_type)
            .unwrap_or_default()
            .elements;
        let item = self
            .items
            .get(&found.unwrap_or_default())
            .cloned()
            .map(Box::new);
        Source {
            hint: local.hint,
            ty: local.ty.clone(),
            elements,
            item,
            owns: local.owns.clone(),
            consumes: local.consumes.clone(),
        }
    }

    fn range_source(&self, node: &syn::ExprRange) -> Source {
        let ends = || {
            node.start
                .iter()
                .chain(&node.end)
                .map(|end| syntax::unparen(end))
        };
        let is_length = |end: &Expr| matches!(end, Expr::MethodCall(call) if call.method == "len" && call.args.is_empty());
        let is_literal = |end: &Expr| {
            self.source(end).hint == Hint::Scalar
                && tokens::variables(end.to_token_stream()).is_empty()
        };
        // A wrong guess is a type error, so it changes no behaviour.
        let element = ends()
            .find_map(|end| self.source(end).ty)
            .or_else(|| written(code!(usize)).filter(|_| ends().any(is_length)))
            .or_else(|| written(code!(i32)).filter(|_| ends().all(is_literal)));
        let range = match (&node.limits, &node.end) {
            (syn::RangeLimits::Closed(_), _) => code!(__co::RangeInclusive),
            (_, Some(_)) => code!(__co::Range),
            (_, None) => code!(__co::RangeFrom),
        };
        let ty = element
            .as_ref()
            .filter(|_| node.start.is_some())
            .and_then(|element| written(code!(#range<#element>)));
        // Only ranges of scalars, and of addresses, can be iterated.
        Source {
            item: Some(Box::new(Source::new(Hint::Scalar, element))),
            ..Source::new(Hint::Unknown, ty)
        }
    }

    /// Sees through the calls that a `for` loop is lowered to.
    fn call_source(&self, node: &syn::ExprCall) -> Source {
        let arguments = || node.args.iter().map(|argument| self.source(argument));
        match (&*node.func, node.args.first()) {
            (Expr::Verbatim(function), Some(Expr::Reference(iter)))
                if tokens::contains(function.clone(), "next") =>
            {
                Source {
                    elements: vec![Source::item_of(&self.source(&iter.expr))],
                    ..Source::default()
                }
            }
            (Expr::Verbatim(function), Some(head))
                if tokens::contains(function.clone(), "into_iter") =>
            {
                let swapped = match head {
                    Expr::MethodCall(call) if call.method == spill::SAVABLE => {
                        match &*call.receiver {
                            Expr::Call(wrapper) => wrapper.args.first(),
                            _ => None,
                        }
                    }
                    _ => None,
                };
                let counts = matches!(swapped.unwrap_or(head), Expr::Range(_));
                let head = self.source(swapped.unwrap_or(head));
                let item = Some(Box::new(Source::item_of(&head)));
                let ty = head.ty.and_then(|ty| match swapped {
                    Some(_)
                        if head.hint == Hint::Sequence
                            || tokens::contains(code!(#ty), "RangeInclusive") =>
                    {
                        written(code!(<#ty as __co::Savable>::Iter))
                    }
                    _ if counts => Some(ty),
                    _ => written(code!(<#ty as __co::IntoIterator>::IntoIter)),
                });
                Source {
                    item,
                    ..Source::new(
                        if counts {
                            Hint::Reference
                        } else {
                            Hint::Unknown
                        },
                        ty,
                    )
                }
            }
            (Expr::Path(function), _)
                if function
                    .path
                    .segments
                    .last()
                    .is_some_and(|last| syntax::is_capitalised(&last.ident))
                    && arguments().any(|argument| {
                        matches!(argument.hint, Hint::Closure | Hint::HoldsClosure)
                    }) =>
            {
                Source::new(Hint::HoldsClosure, None)
            }
            _ => Source::default(),
        }
    }

    /// Adds what the closures in an initialiser have captured, once it is resolved.
    pub(super) fn note_closures(
        &self,
        source: &mut Source,
        first_local: LocalId,
        first_capture: usize,
    ) {
        let is_closure = source.hint == Hint::Closure;
        for &(id, is_consumed) in &self.graph.captured[first_capture..] {
            let local = self.graph.suspects[id].place.local;
            if local < first_local
                && !self.graph.locals[local].hint.has_no_destructor()
                && (is_closure || !is_consumed)
            {
                source.owns.push(id);
                source
                    .consumes
                    .extend((is_closure && is_consumed).then_some(id));
            }
        }
    }

    pub(super) fn remember_items(&mut self, local: LocalId, source: &Source) {
        self.items
            .extend(source.item.as_deref().map(|item| (local, item.clone())));
    }
}
