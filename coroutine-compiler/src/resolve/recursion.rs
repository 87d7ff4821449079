//! Finds the calls `itself(..).boxed()` by which a coroutine recurses.
//!
//! The box is normally a trait object, which needs one lifetime that all the arguments outlive. If the signature
//! has none, the box is marked to know its machine as the type that the function returns.

use syn::{Expr as Syntax, ExprCall};

use super::Resolver;
use crate::prelude::*;
use crate::tree::{Expr, Operator};

/// `Takes` in the runtime is implemented for functions of up to this many arguments.
const MAX_ARGUMENTS: usize = 12;

impl Resolver<'_> {
    /// Reads a child, or the head of a `for`. Elsewhere a box may have to be of the same type as another,
    /// so its type stays erased.
    pub(super) fn saved_value(&mut self, mut value: Syntax) -> Expr {
        let mut depth = (self.header.signature.boxes_by_callee)
            .then(|| self.find_box(&mut value))
            .flatten();
        let mut value = self.expr(value);
        let mut rest = &mut value;
        while let (Some(left), Expr::Operation(call)) = (depth, rest) {
            if let (0, Operator::Method(method)) = (left, &mut call.operator) {
                method.boxes_by_callee = true;
            }
            (depth, rest) = (left.checked_sub(1), &mut call.operands[0]);
        }
        value
    }

    /// How many methods are called on the box. Its receiver is made a call by path.
    fn find_box(&self, expr: &mut Syntax) -> Option<usize> {
        let Syntax::MethodCall(method) = expr else {
            return None;
        };
        let is_boxed = method.method == "boxed" && method.turbofish.is_none();
        let Some(call) = is_boxed.then(|| self.own_call(&method.receiver)).flatten() else {
            return Some(self.find_box(&mut method.receiver)? + 1);
        };
        (call.args.len() <= MAX_ARGUMENTS).then(|| *method.receiver = Syntax::Call(call))?;
        Some(0)
    }

    /// The expression as a call by path, if it calls this function. The type of any receiver but `self`
    /// is unknown, and may have another method of this name.
    pub(super) fn own_call(&self, expr: &Syntax) -> Option<ExprCall> {
        let own = &self.header.function.signature.ident;
        let receiver = self.header.signature.receiver();
        let borrows_self = receiver.is_some_and(|it| matches!(it.ty, syn::Type::Reference(_)));
        match expr {
            Syntax::Call(call) => {
                let Syntax::Path(callee) = &*call.func else {
                    return None;
                };
                let segments = callee.path.segments.iter().map(|segment| &segment.ident);
                let is_own = match segments.collect::<Vec<_>>()[..] {
                    [name] => name == own && self.mentioned_in(&code!(#name)).is_empty(),
                    [owner, name] => owner == "Self" && name == own,
                    _ => false,
                };
                is_own.then(|| call.clone())
            }
            Syntax::MethodCall(syn::ExprMethodCall {
                receiver,
                method,
                turbofish,
                args,
                ..
            }) if borrows_self
                && method == own
                && matches!(&**receiver, Syntax::Path(it) if it.path.is_ident("self")) =>
            {
                syn::parse2(code!(Self::#method #turbofish (#receiver, #args))).ok()
            }
            _ => None,
        }
    }
}
