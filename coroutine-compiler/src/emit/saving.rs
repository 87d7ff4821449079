//! Writes the impls that `derive(Serialize, Deserialize)` needs. They list states and locals by
//! name; the format itself is the runtime's.

use proc_macro2::{Literal, TokenStream};

use super::Emitter;
use super::impls::{self, ImplFor};
use super::states::Variant;

impl Emitter<'_> {
    pub(super) fn saving_impls(&self, impl_for: ImplFor<'_>) -> TokenStream {
        let derives = &self.header.options.derives;
        if !derives.uses_serde() {
            return code!();
        }
        // The name of an unnamed state says nothing once the body is edited.
        let fingerprint = format!("{:016x}", self.body.fingerprint);
        let stable = self.states.states().map(|state| state.is_stable);
        let header = impl_for(code!(__co::Keyed), None);
        let (save, load) = (
            derives.serialize.map(|_| self.save(impl_for)),
            derives.deserialize.map(|_| self.load(impl_for)),
        );
        code! {
            #header {
                const FINGERPRINT: &'static __co::str = #fingerprint;
                const IS_STABLE: &'static [__co::bool] = &[#(#stable,)* true, true];
            }
            #save
            #load
        }
    }

    /// The import that the head of a `for` loop needs in a machine that can be saved.
    pub(super) fn savable_import(&self) -> Option<TokenStream> {
        self.header.options.derives.uses_serde().then(|| {
            code!(
                #[allow(unused_imports)]
                use __co::KeepHead as _;
            )
        })
    }

    fn save(&self, impl_for: ImplFor<'_>) -> TokenStream {
        let header = impl_for(code!(__co::Save), Some(code!(__co::Serialize)));
        let arm = |_, state: &Variant| {
            let fields = state.fields.iter().map(|field| {
                let (label, value) = (
                    &field.label,
                    impls::respan(self.field_variable(field), self.span_of(field)),
                );
                if impls::is_cell(field) {
                    code!(locals.held(#label, #value)?;)
                } else {
                    code!(locals.value(#label, #value)?;)
                }
            });
            Some(code!({ #(#fields)* }))
        };
        let body = self.match_states(&|_| true, &arm, &code!(_ => {}));
        code! {
            #header {
                fn save<__L: __co::SaveLocals>(&self, locals: &mut __L) -> __co::Result<(), __L::Error> {
                    #body
                    __co::Ok(())
                }
            }
        }
    }

    fn load(&self, impl_for: ImplFor<'_>) -> TokenStream {
        let header = impl_for(code!(__co::Load), Some(code!(__co::DeserializeOwned)));
        let arms = self.states.states().enumerate().map(|(index, state)| {
            let index = Literal::usize_unsuffixed(index);
            let labels = state.fields.iter().map(|field| &field.label);
            let slots: Vec<_> = state
                .fields
                .iter()
                .map(|field| self.field_variable(field))
                .collect();
            let reads =
                state
                    .fields
                    .iter()
                    .zip(&slots)
                    .enumerate()
                    .map(|(index, (field, slot))| {
                        let (index, at) = (Literal::usize_unsuffixed(index), self.span_of(field));
                        if impls::is_cell(field) {
                            code!(at => #index => locals.held(&mut #slot)?,)
                        } else {
                            code!(at => #index => locals.value(&mut #slot)?,)
                        }
                    });
            let built = self.states.shape(state, &code!(Self), &|field| {
                let (label, slot) = (&field.label, self.field_variable(field));
                Some(if impls::is_cell(field) {
                    code!(locals.require_held(#label, #slot)?)
                } else {
                    code!(locals.require(#label, #slot)?)
                })
            });
            code!(#index => {
                #(let mut #slots = __co::None;)*
                while let __co::Some(index) = locals.next(&[#(#labels),*])? {
                    match index { #(#reads)* _ => __co::never() }
                }
                __co::Ok(#built)
            })
        });
        code! {
            #header {
                fn load<'__de, __M: __co::MapAccess<'__de>>(
                    state: __co::usize,
                    mut locals: __co::LoadLocals<'__de, __M>,
                ) -> __co::Result<Self, __M::Error> {
                    match state { #(#arms)* _ => __co::never() }
                }
            }
        }
    }
}
