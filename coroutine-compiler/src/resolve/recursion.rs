//! Finds `itself(..).boxed()`, whose box can do without the lifetime of a trait object.

use syn::{Expr as Syntax, ExprCall};

use super::Resolver;
use crate::parse::find_yield;

/// `Takes` in the runtime is implemented for functions of up to this many arguments.
const MAX_ARGUMENTS: usize = 12;

impl Resolver {
    /// Rewrites a child, or the head of a `for`. Elsewhere a box may have to be of the same type as
    /// another, so its type stays erased.
    ///
    /// ```text
    /// { let callee = walk; called::<(_,), _, _>(callee, callee(child)).recursive() }.boxed()
    /// ```
    ///
    /// The variable makes both mentions of the function agree on its generic arguments.
    pub(super) fn box_by_callee(&mut self, expr: &mut Syntax, is_saved: &dyn Fn() -> bool) {
        let Syntax::MethodCall(method) = expr else {
            return;
        };
        let is_boxed =
            self.boxes_by_callee && method.method == "boxed" && method.turbofish.is_none();
        let Some(call) = is_boxed.then(|| self.own_call(&method.receiver)).flatten() else {
            return self.box_by_callee(&mut method.receiver, is_saved);
        };
        if call.args.len() > MAX_ARGUMENTS || find_yield(code!(#call)).is_some() || !is_saved() {
            return;
        }
        let (at, callee) = (method.method.span(), self.tables.names.claim("callee"));
        let (function, arguments) = (&call.func, &call.args);
        let holes = arguments.iter().map(|_| code!(_));
        let import = code!(
            use __co::NotRecursive as _;
        );
        let rewritten = code! { at => {
            #import
            let #callee = #function;
            __co::called::<(#(#holes,)*), _, _>(#callee, #callee(#arguments)).recursive()
        }};
        if let Ok(rewritten) = syn::parse2(rewritten) {
            *method.receiver = rewritten;
        }
    }

    /// The expression as a call by path, if it calls this function. The type of any receiver but `self`
    /// is unknown, and may have another method of this name.
    pub(super) fn own_call(&self, expr: &Syntax) -> Option<ExprCall> {
        let own = &self.own_name;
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
            }) if self.borrows_self
                && method == own
                && matches!(&**receiver, Syntax::Path(it) if it.path.is_ident("self")) =>
            {
                syn::parse2(code!(Self::#method #turbofish (#receiver, #args))).ok()
            }
            _ => None,
        }
    }
}
