//! Reads from the syntax whether a local can hold a reference.
//!
//! One that can may have to leave its slot for its last use: there it may hand a `&mut` over for good, or
//! be given a borrow that ends with the step. A wrong guess is an error of the borrow checker's.

use quote::ToTokens;
use syn::{Pat, Type};

use super::{Builder, hints};
use crate::analyse::{Contents, Hint};
use crate::prelude::*;
use crate::tree::views::is_in;
use crate::tree::{Expr, Operator, Pattern};

pub fn of_type(ty: &Type) -> Contents {
    let text = ty.to_token_stream().to_string();
    let is_open = |word: &str| ["_", "Self", "dyn", "impl"].contains(&word);
    match ty {
        Type::Array(array) if of_type(&array.elem) == Contents::Numbers => Contents::Numbers,
        _ if hints::of_type(ty) == Hint::Scalar => Contents::Numbers,
        _ if text.contains(['&', '\'', '!']) || text.split(' ').any(is_open) => Contents::Unknown,
        _ => Contents::Owned,
    }
}

/// A standard container is small, and often gets its references through what a method returns.
fn is_users(callee: &Expr) -> bool {
    let is_standard = |name: &syn::PathSegment| {
        let name = name.ident.to_string();
        is_in(hints::SWAPPED, &name) || is_in("Box Cell Default Rc RefCell Vec", &name)
    };
    (callee.as_path()).is_some_and(|it| !it.path.segments.iter().any(is_standard))
}

impl Builder<'_> {
    /// Whether the arguments of a call can bring no borrow with them, and have no effect.
    pub(super) fn are_numbers(&self, arguments: &[Expr]) -> bool {
        let is_other = &mut |part: &Expr| match (part, part.operator()) {
            (Expr::Local(usage), _) => self.graph.locals[usage.local].hint != Hint::Scalar,
            (Expr::Leaf(_), _) => false,
            (_, Some(Operator::Binary(_) | Operator::Cast(..) | Operator::Unary(_))) => false,
            (_, operator) => !operator.is_some_and(Operator::is_transparent),
        };
        !arguments.iter().any(|argument| argument.any(is_other))
    }

    pub(super) fn note_contents(&mut self, pattern: &Pattern, value: Option<&Expr>) {
        let contents = match (&pattern.syntax, value) {
            (Pat::Type(typed), _) if matches!(*typed.pat, Pat::Ident(_)) => of_type(&typed.ty),
            (Pat::Ident(name), Some(value)) if name.by_ref.is_none() => self.contents(value),
            _ => return,
        };
        (pattern.bindings.iter()).for_each(|&local| self.graph.locals[local].contents = contents);
    }

    fn contents(&self, value: &Expr) -> Contents {
        let least = |parts: &[Expr], most| {
            parts
                .iter()
                .map(|it| self.contents(it))
                .fold(most, Ord::min)
        };
        match value.bare().parts() {
            _ if self.typing(value).hint == Hint::Scalar => Contents::Numbers,
            Some((Operator::Array(_) | Operator::Repeat(..), parts @ [_, ..])) => {
                least(parts, Contents::Numbers)
            }
            Some((Operator::Struct(_) | Operator::Tuple(_), parts)) => {
                least(parts, Contents::Owned)
            }
            Some((Operator::Call(_), [callee, arguments @ ..])) if is_users(callee) => {
                least(arguments, Contents::Fresh)
            }
            _ => value
                .as_local()
                .map_or(Contents::Unknown, |it| self.graph.locals[it.local].contents),
        }
    }
}
