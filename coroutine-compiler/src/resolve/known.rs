//! The standard macros, whose arguments can be read as Rust because it is known what they do with them.
//!
//! An argument that is always evaluated becomes an operand, and so may suspend. The others stay tokens.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Expr, Ident, Macro, Token};

use crate::prelude::*;
use crate::syntax::tokens;
use crate::tree::views::is_in;
use crate::tree::{Argument, KnownMacro, Mode};

const PURE: &str = "cfg compile_error concat env include_bytes include_str option_env stringify";
/// These take no arguments.
const POSITIONS: &str = "column file line module_path";

/// The last segment of the macro's path, unless the path shows that it is someone else's.
fn standard_name(call: &Macro) -> Option<String> {
    let segments = &call.path.segments;
    let is_standard = |root: &Ident| is_in("std core alloc anyhow __co", &root.to_string());
    (segments.len() == 1 || is_standard(&segments.first()?.ident))
        .then(|| segments.last().map(|last| last.ident.to_string()))?
}

/// Whether the macro expands to a constant, and evaluates none of its arguments.
pub fn is_pure(call: &Macro) -> bool {
    standard_name(call).is_some_and(|name| {
        is_in(PURE, &name) || (call.tokens.is_empty() && is_in(POSITIONS, &name))
    })
}

/// Whether the tokens that a standard macro leaves unparsed may jump, return or assign.
pub fn hides_effects(rest: &TokenStream, is_own: &dyn Fn(&Ident) -> bool) -> bool {
    let may_jump = |ident: &Ident, around: tokens::Around<'_>| {
        let name = ident.to_string();
        let is_standard = modes(&name).is_some() || is_in(PURE, &name) || is_in(POSITIONS, &name);
        is_in("bail break continue return", &name)
            || (around.is_macro_call() && (!is_standard || is_own(ident)))
    };
    // Outside brackets, an `=` follows the name of an argument.
    let assigns =
        |token| matches!(token, TokenTree::Group(it) if tokens::has_assignment(it.stream()));
    tokens::find_ident(rest.clone(), &may_jump).is_some() || rest.clone().into_iter().any(assigns)
}

/// How the arguments that are always evaluated are taken: the first few, then all others.
fn modes(name: &str) -> Option<(&'static [Mode], Option<Mode>)> {
    use Mode::{Place, Receiver, Shared, Value};
    Some(match name {
        "eprint" | "eprintln" | "format" | "format_args" | "panic" | "print" | "println"
        | "todo" | "unimplemented" | "unreachable" => (&[], Some(Shared)),
        "write" | "writeln" => (&[Receiver], Some(Shared)),
        "assert" => (&[Value], None),
        "assert_eq" | "assert_ne" => (&[Shared, Shared], None),
        "debug_assert" | "debug_assert_eq" | "debug_assert_ne" | "bail" => (&[], None),
        "__preview" => (&[], None),
        "matches" => (&[Place], None),
        "dbg" | "vec" => (&[], Some(Value)),
        _ => return None,
    })
}

/// The macro and its arguments, or `None` if it is unknown or they do not parse.
pub fn parse(call: &Macro) -> Option<(KnownMacro, Vec<Expr>)> {
    let name = standard_name(call)?;
    let (first, others) = modes(&name)?;
    let parser = |input: ParseStream<'_>| {
        let (mut arguments, mut exprs) = (Vec::new(), Vec::new());
        while let Some(mode) = first.get(exprs.len()).copied().or(others) {
            let is_first = exprs.is_empty();
            if input.is_empty() || !(is_first || (input.peek(Token![,]) && !is_last_token(input))) {
                break;
            }
            let mut prefix = if is_first {
                TokenStream::new()
            } else {
                input.parse::<Token![,]>()?.into_token_stream()
            };
            let is_named = others == Some(Mode::Shared)
                && input.peek(Ident::peek_any)
                && input.peek2(Token![=])
                && !input.peek2(Token![==]);
            let name = is_named.then(|| input.call(Ident::parse_any)).transpose()?;
            if let Some(name) = &name {
                name.to_tokens(&mut prefix);
                input.parse::<Token![=]>()?.to_tokens(&mut prefix);
            }
            arguments.push(Argument { prefix, name, mode });
            exprs.push(input.parse::<Expr>()?);
            if input.peek(Token![;]) {
                arguments.push(Argument {
                    prefix: input.parse::<Token![;]>()?.into_token_stream(),
                    name: None,
                    mode,
                });
                exprs.push(input.parse()?);
            }
        }
        Ok((arguments, exprs, input.parse::<TokenStream>()?))
    };
    let (arguments, exprs, rest) = call.parse_body_with(parser).ok()?;
    let known = KnownMacro {
        original: call.clone(),
        arguments,
        rest,
        diverges: is_in("bail panic todo unimplemented unreachable", &name),
        hides_effects: false,
        mentions: Vec::new(),
        shown: Vec::new(),
        is_lowered: false,
    };
    Some((known, exprs))
}

fn is_last_token(input: ParseStream<'_>) -> bool {
    input
        .cursor()
        .token_tree()
        .is_some_and(|(_, next)| next.eof())
}
