//! Writes the enums, and the traits that both kinds of machine implement on the state enum.

use proc_macro2::{Literal, TokenStream};
use syn::ext::IdentExt;

use super::Emitter;
use super::states::{Content, Field, Variant};
use crate::saved::Form;

/// Writes the header of an `impl` of a trait for the state enum, given the bound that it needs of
/// each saved value.
pub type ImplFor<'a> = &'a dyn Fn(TokenStream, Option<TokenStream>) -> TokenStream;

/// A variant's declaration. Fields drop in the order written, so the innermost local comes first.
pub fn declare(variant: &Variant, ty: &dyn Fn(&Field) -> TokenStream) -> TokenStream {
    let name = &variant.name;
    let fields = variant.moved().rev().map(|field| {
        let (name, ty) = (&field.name, ty(field));
        code!(#name: #ty)
    });
    if variant.moved().next().is_none() {
        code!(#name)
    } else {
        code!(#name { #(#fields),* })
    }
}

pub fn is_cell(field: &Field) -> bool {
    matches!(field.content, Content::Local(_, Form::Held | Form::Flag))
}

impl Emitter<'_> {
    /// The enum in which one piece hands its locals to the next.
    pub(super) fn block_enum(&self) -> TokenStream {
        let blocks = || {
            self.states
                .variants
                .iter()
                .filter(|variant| !variant.is_state())
        };
        if blocks().next().is_none() {
            return code!();
        }
        let parameters = self.states.parameters_of(blocks().flat_map(Variant::moved));
        let variants = blocks().map(|block| declare(block, &|field| self.parameter(field)));
        let resume = self.stages.resumes_late().then(|| code!(Resume,));
        code!(enum __Block<#(#parameters),*> { #resume #(#variants),* })
    }

    pub(super) fn parameter(&self, field: &Field) -> TokenStream {
        let parameter = self.states.parameter(field);
        code!(#parameter)
    }

    /// The name that a field is bound to in the generated impls.
    pub(super) fn field_variable(&self, field: &Field) -> TokenStream {
        match field.content {
            Content::Local(local, _) => {
                let saved = &self.variables[local].saved;
                code!(#saved)
            }
            Content::Child(_) => code!(child),
        }
    }

    /// A `match self` with an arm for each state that `arm` gives a body, and then `otherwise`.
    pub(super) fn match_states(
        &self,
        binds: &dyn Fn(&Field) -> bool,
        arm: &dyn Fn(usize, &Variant) -> Option<TokenStream>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let arms = self
            .states
            .states()
            .enumerate()
            .filter_map(|(index, state)| {
                let pattern = self.states.shape(state, &code!(Self), &|field| {
                    binds(field).then(|| self.field_variable(field))
                });
                arm(index, state).map(|body| code!(#pattern => #body,))
            });
        code!(match self { #(#arms)* #otherwise })
    }

    pub(super) fn states_impl(&self, impl_for: ImplFor<'_>) -> TokenStream {
        let (header, layout) = (impl_for(code!(__co::States), None), self.layout());
        let count = self.states.states().count();
        let (done, panicked) = (
            Literal::usize_unsuffixed(count),
            Literal::usize_unsuffixed(count + 1),
        );
        let number = |index, _: &Variant| {
            Some(quote::ToTokens::into_token_stream(
                Literal::usize_unsuffixed(index),
            ))
        };
        let index = self.match_states(
            &|_| false,
            &number,
            &code!(Self::Done => #done, _ => #panicked,),
        );
        let is_repeating = self.is_repeating();
        code! {
            #header {
                const LAYOUT: &'static __co::Layout = #layout;

                #[inline]
                fn done() -> Self { Self::Done }

                #[inline]
                fn panicked() -> Self { Self::Panicked }

                #[inline]
                fn index(&self) -> __co::usize {
                    #index
                }

                #[inline]
                fn is_done(&self) -> __co::bool {
                    __co::matches!(self, Self::Done)
                }

                #is_repeating
            }
        }
    }

    /// The methods of `Parent`.
    pub(super) fn parent_methods(&self, context: &TokenStream) -> TokenStream {
        if self.states.states().all(|state| state.child().is_none()) {
            return code!();
        }
        let with_child = |body: TokenStream| {
            self.match_states(
                &|field| matches!(field.content, Content::Child(_)),
                &|_, state| state.child().map(|_| body.clone()),
                &code!(_ => {}),
            )
        };
        let (forward, inspect) = (
            with_child(code!(hook.call(child, cx))),
            with_child(code!(__co::Instruction::<#context>::inspect(child, visit))),
        );
        code! {
            fn forward(&mut self, hook: __co::Hook, cx: &mut #context) {
                #forward
            }

            fn inspect_child(&self, visit: &mut dyn __co::FnMut(__co::Location)) {
                #inspect
            }
        }
    }

    pub(super) fn debug_impl(&self, impl_for: ImplFor<'_>) -> TokenStream {
        if self.header.options.derives.debug.is_none() {
            return code!();
        }
        let header = impl_for(code!(__co::Debug), Some(code!(__co::Debug)));
        let arm = |_, state: &Variant| {
            let name = state.name.unraw().to_string();
            let fields = state.fields.iter().map(|field| {
                let (label, value) = (&field.label, self.field_variable(field));
                let at = self.span_of(field);
                let value = respan(value, at);
                if is_cell(field) {
                    code!(fields.held(#label, #value);)
                } else {
                    code!(fields.value(#label, #value);)
                }
            });
            Some(
                code!({ let mut fields = __co::Fields::new(f, #name); #(#fields)* fields.finish() }),
            )
        };
        let body = self.match_states(
            &|_| true,
            &arm,
            &code!(Self::Done => f.write_str("Done"), _ => f.write_str("Panicked"),),
        );
        code! {
            #header {
                fn fmt(&self, f: &mut __co::Formatter<'_>) -> __co::FmtResult {
                    #body
                }
            }
        }
    }

    /// Where the user's source declares what a field holds.
    pub(super) fn span_of(&self, field: &Field) -> proc_macro2::Span {
        match field.content {
            Content::Local(local, _) => self.graph.locals[local].ident.span(),
            Content::Child(point) => self.body.points[point].span,
        }
    }
}

pub fn respan(code: TokenStream, at: proc_macro2::Span) -> TokenStream {
    let locate = |mut token: proc_macro2::TokenTree| {
        token.set_span(token.span().located_at(at));
        token
    };
    code.into_iter().map(locate).collect()
}
