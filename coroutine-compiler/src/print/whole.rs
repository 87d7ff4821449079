//! Writes the body once more as it was, in a closure that never runs, so that rustc refuses what it would
//! refuse in plain Rust. The pieces can hide a conflict of borrows, or a second assignment.

use proc_macro2::TokenStream;

use super::Printer;
use super::user::Writer;
use crate::ids::PointId;
use crate::prelude::*;
use crate::syntax::tokens;

impl Printer<'_> {
    pub(super) fn whole_check(&self) -> Option<TokenStream> {
        let (header, body) = (self.header, self.whole?);
        let (yields, output) = (header.yield_type(), header.output_type());
        // A second closure would be another type behind the same `impl Trait`.
        if tokens::contains(code!(#yields #output), "impl") {
            return None;
        }
        let parameters = self.lowered.inputs.parameters.iter().map(|&id| {
            let (local, ty) = (&self.tables.locals[id], self.type_of(id));
            let (mutability, ident) = (
                local.mutable.then(|| syn::Token![mut](local.ident.span())),
                &local.ident,
            );
            code!(let #mutability #ident = #ty.value(); _ = &#mutability #ident;)
        });
        // As an argument, the function's own braces could be found needless.
        let body = Writer::of_whole(self).expr(body);
        let body = code!(match () { () => #body });
        let (step, context) = (header.step_type(), self.context_parameter());
        let (typed, done) = (
            self.send(code!(__co::Type::<#step>::NEW.value())),
            self.send(Self::done(Some(&body), proc_macro2::Span::call_site())),
        );
        let is_checked = self.question(&self.machine.decisions.is_whole_checked);
        Some(code! {
            let input = __co::Type::of(&*#context);
            let is_checked = __co::Route::NEW;
            is_checked.is(#is_checked);
            let _ = || {
                __co::types_only!(return #typed;);
                _ = (is_checked.token)();
                #(#parameters)*
                #done
            };
        })
    }

    /// A suspension point in that copy.
    pub(super) fn as_call(&self, point: PointId, value: &TokenStream) -> TokenStream {
        let point = &self.tables.points[point];
        let at = point.span;
        if point.is_child {
            let input = self.input(&code!(input.borrowed()), at);
            let (child, advance) = (self.start_child(value, &input, at), self.advance(at));
            let scopes = self.scopes_argument(at);
            return code!(at => __co::finished(#advance(&mut #child, #input #scopes)));
        }
        let answer = point
            .answer
            .as_ref()
            .map_or_else(|| code!(()), |ty| code!(#ty));
        let (ty, value) = (
            self.header.yield_type_in_body(),
            self.header.as_yielded(value, at),
        );
        code!(at => __co::answer_to::<#ty, #answer>(#value))
    }
}
