//! The attributes of `coroutine-core`, which re-exports and documents both.

#![forbid(unsafe_code)]

use std::sync::LazyLock;

use coroutine_compiler::editor;
use proc_macro::{TokenStream, TokenTree};

/// Whether the program that runs the macros is rust-analyzer, or its `rust-analyzer-proc-macro-srv`.
///
/// `cfg(rust_analyzer)` cannot tell. In the expansion, rustc would warn of it in the user's crate; and in
/// our own crates it is set only if they are a path dependency.
static IS_IN_EDITOR: LazyLock<bool> = LazyLock::new(|| {
    let program = std::env::current_exe().unwrap_or_default();
    let name = program.file_name().unwrap_or_default();
    name.to_string_lossy().contains("rust-analyzer")
});

/// Defined in `coroutine-macros`; depend on `coroutine-core` instead.
#[proc_macro_attribute]
pub fn coroutine(options: TokenStream, item: TokenStream) -> TokenStream {
    if *IS_IN_EDITOR {
        return editor::coroutine(options.into(), item.into()).into();
    }
    coroutine_compiler::coroutine(options.into(), item.into())
        .tokens
        .into()
}

/// Defined in `coroutine-macros`; depend on `coroutine-core` instead.
#[proc_macro_attribute]
pub fn coroutines(options: TokenStream, item: TokenStream) -> TokenStream {
    if *IS_IN_EDITOR {
        return editor::coroutines(options.into(), item.into()).into();
    }
    coroutine_compiler::coroutines(options.into(), item.into())
        .tokens
        .into()
}

/// Takes `(name arguments..) otherwise..`. In an editor it is that suspension, and elsewhere the rest.
#[doc(hidden)]
#[proc_macro]
pub fn in_editor_or(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    match input.next() {
        Some(TokenTree::Group(call)) if *IS_IN_EDITOR => {
            editor::suspension(call.stream().into()).into()
        }
        _ => input.collect(),
    }
}
