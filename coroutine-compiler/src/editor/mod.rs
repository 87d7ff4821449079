//! The attributes as an editor is to see them: the body stays whole, and nothing is made to run.
//!
//! A machine has each local many times over, in pieces that mean nothing to the user. So an editor gets
//! the real signature round the body as it was written, in which each of the user's tokens stands once.
//!
//! To complete, rust-analyzer expands the item twice, with and without a word at the cursor, and looks at
//! the same offset in both. Often only one of the two parses, and of the other it may withhold the body. So
//! **nothing up to the end of the body may depend on what the body holds**: it is passed on untouched, and
//! errors and items come behind it.

mod bindings;
mod bodies;
mod named;
mod suspensions;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;

pub use self::suspensions::suspension;
use crate::parse::{Function, Header, Owner, depth};
use crate::prelude::*;
use crate::print::{self, Printed};
use crate::syntax::{Names, tokens};
use crate::{Expansion, compile, container};

/// Expands `#[coroutine(options)]` on `item`.
#[must_use]
pub fn coroutine(options: TokenStream, item: TokenStream) -> TokenStream {
    if depth::check(&options).is_err() {
        return compile::coroutine(options, item).tokens;
    }
    let Printed { function, siblings } = function(options, item, None);
    code!(#function #siblings)
}

/// Expands `#[coroutines(options)]` on `item`.
#[must_use]
pub fn coroutines(options: TokenStream, item: TokenStream) -> TokenStream {
    if let Err(error) = depth::check(&options).and_then(|()| depth::check(&item)) {
        return error.to_compile_error();
    }
    let expanded = container::expand_item(options, bodies::seal(item.clone()), &method);
    match expanded {
        Ok(expansion) => bodies::unseal(expansion.tokens),
        Err(error) => item.into_iter().chain(error.to_compile_error()).collect(),
    }
}

fn method(
    options: TokenStream,
    sealed: TokenStream,
    owner: Option<&Owner>,
    _: &mut Expansion,
) -> Printed {
    function(options, bodies::unseal(sealed), owner)
}

fn function(options: TokenStream, item: TokenStream, owner: Option<&Owner>) -> Printed {
    let mut findings = Expansion::default();
    let compiled = compile::function(options.clone(), item.clone(), owner, &mut findings);
    if depth::check(&item).is_err() {
        return compiled;
    }
    let mut body = None;
    let head = bodies::replace(item.clone(), &mut |it| {
        body = Some(it.clone());
        code!({})
    });
    let (Ok(head), Some(body)) = (Function::parse(head), body) else {
        return compiled;
    };
    // The compiler has reported what is wrong with it.
    let (header, _) = Header::read(options.clone(), head, owner, &mut Names::default());
    let function = print::unsplit(&header, &body);
    let diagnostics = findings.diagnostics;
    let mut siblings = match &header.options.name {
        None => code!(),
        Some(_) if diagnostics.is_empty() => named::outline(compiled.siblings),
        Some(_) => named::outline(named::guess(options, item.clone(), owner)),
    };
    if is_same_under_rustc(item) {
        let errors = diagnostics.into_iter();
        siblings.extend(errors.map(|it| syn::Error::new(it.span, it.message).to_compile_error()));
    }
    Printed { function, siblings }
}

/// Whether the compiler saw what it would see under rustc: no `#[cfg]`, and no syntax error, which the
/// editor reports itself and may have patched with a placeholder.
fn is_same_under_rustc(item: TokenStream) -> bool {
    let differs = |name: &syn::Ident, around: tokens::Around<'_>| {
        name == bodies::PLACEHOLDER || (name == "cfg" && around.is_attribute_call())
    };
    tokens::find_ident(item.clone(), &differs).is_none() && syn::parse2::<syn::ItemFn>(item).is_ok()
}
