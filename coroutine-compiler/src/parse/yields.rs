//! Reads `yield_!` and its kin, and finds those that stand where nothing can suspend.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Ident, Token, Type};

use crate::prelude::*;
use crate::syntax::tokens;

pub const YIELDS: [&str; 4] = ["yield_", "yield_from", "wait_until", "wait_while"];

pub fn find_yield(tokens: TokenStream) -> Option<Ident> {
    tokens::find_ident(tokens, &|ident, around| {
        around.is_macro_call() && YIELDS.iter().any(|name| ident == name)
    })
}

pub fn misplaced(name: &Ident, reason: &str) -> Error {
    Error::new(
        name.span(),
        format!("`{name}!` cannot suspend from inside {reason}"),
    )
}

/// An item that has a coroutine attribute of its own may yield.
pub fn refuse_yields_in_item(item: TokenStream) -> syn::Result<()> {
    match find_yield(item.clone()) {
        Some(name) if !tokens::contains(item.clone(), "coroutine") => {
            let is_macro = tokens::find_ident(item, &|ident, _| ident == "macro_rules").is_some();
            Err(misplaced(
                &name,
                if is_macro {
                    "a macro definition; write it in the body itself"
                } else {
                    "a nested item; make that a coroutine too, and run it with `yield_from!`"
                },
            ))
        }
        _ => Ok(()),
    }
}

/// The arguments `value, state = Name, type = Child`, each of them optional.
#[derive(Default)]
pub struct Yield {
    pub value: Option<Expr>,
    pub state: Option<Ident>,
    pub child_type: Option<Type>,
}

impl Yield {
    pub fn parse(arguments: TokenStream, is_child: bool) -> syn::Result<Self> {
        (|input: ParseStream<'_>| Self::read(input, is_child)).parse2(arguments)
    }

    fn read(input: ParseStream<'_>, is_child: bool) -> syn::Result<Self> {
        let is_key = |key: &str| {
            let next = input.cursor().ident();
            next.is_some_and(|(ident, _)| ident == key)
                && input.peek2(Token![=])
                && !input.peek2(Token![==])
        };
        let skip_key = || {
            input
                .parse::<TokenTree>()
                .and_then(|_| input.parse::<Token![=]>())
        };
        let has_value = !(input.is_empty() || input.peek(Token![,]) || is_key("state"));
        let mut this = Self {
            value: has_value.then(|| input.parse()).transpose()?,
            ..Self::default()
        };
        let mut needs_comma = has_value || input.peek(Token![,]);
        while !input.is_empty() {
            if std::mem::replace(&mut needs_comma, true) {
                input.parse::<Token![,]>()?;
            }
            if is_key("state") && this.state.is_none() {
                this.state = Some(skip_key().and_then(|_| input.parse())?);
            } else if is_key("type") && is_child && this.child_type.is_none() {
                this.child_type = Some(skip_key().and_then(|_| input.parse())?);
            } else if !input.is_empty() {
                let options = if is_child {
                    "`state = Name` or `type = Child`, once each"
                } else {
                    "`state = Name`, once"
                };
                return Err(input.error(format!("expected {options}")));
            }
        }
        Ok(this)
    }
}
