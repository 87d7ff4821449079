//! The types that a header states or implies: what it yields and returns, as a signature or a body can write them.

use proc_macro2::TokenStream;
use syn::{ReturnType, Type};

use super::Header;
use crate::prelude::*;
use crate::syntax::{self, Visitor};

/// Replaces `impl Trait`, which cannot be written inside a body, by `_`.
struct Inferred;

impl Visitor for Inferred {
    fn visit_type(&mut self, ty: &mut Type) {
        match ty {
            Type::ImplTrait(_) => *ty = Type::Verbatim(code!(_)),
            _ => syntax::walk_type(self, ty),
        }
    }
}

pub fn in_body(mut ty: Type) -> Type {
    Inferred.visit_type(&mut ty);
    ty
}

impl Header<'_> {
    pub fn private(&self) -> TokenStream {
        let runtime = self.options.runtime();
        code!(#runtime::__private)
    }

    pub fn yield_type(&self) -> Type {
        let runtime = self.options.runtime();
        self.options
            .yields
            .clone()
            .unwrap_or_else(|| Type::Verbatim(code!(#runtime::Wait)))
    }

    pub fn output_type(&self) -> Type {
        let private = self.private();
        match &self.function.signature.output {
            ReturnType::Default => Type::Verbatim(code!(())),
            ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_)) => {
                Type::Verbatim(code!(#private::Infallible))
            }
            ReturnType::Type(_, ty) => (**ty).clone(),
        }
    }

    pub fn yield_type_in_body(&self) -> Type {
        in_body(self.yield_type())
    }
}
