//! The attributes of `coroutine-core`, which re-exports and documents both.

#![forbid(unsafe_code)]

use proc_macro::TokenStream;

/// Defined in `coroutine-macros`; depend on `coroutine-core` instead.
#[proc_macro_attribute]
pub fn coroutine(options: TokenStream, item: TokenStream) -> TokenStream {
    coroutine_compiler::coroutine(options.into(), item.into())
        .tokens
        .into()
}

/// Defined in `coroutine-macros`; depend on `coroutine-core` instead.
#[proc_macro_attribute]
pub fn coroutines(options: TokenStream, item: TokenStream) -> TokenStream {
    coroutine_compiler::coroutines(options.into(), item.into())
        .tokens
        .into()
}
