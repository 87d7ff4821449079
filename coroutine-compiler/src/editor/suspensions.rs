//! Gives `yield_!` and its kin a meaning in a body that is not split.
//!
//! Each call keeps its name, so it has its docs, and an unfinished line before it reads as it would
//! anywhere. Its arguments become an expression of the right type, which the runtime's macro hands back:
//!
//! ```text
//! yield_!(n, state = Counted)    yield_!(#[unsplit] answer_to::<u32, ()>((n)))
//! ```

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use super::bodies;
use crate::parse::{Header, YIELDS, find_yield};
use crate::syntax::{self, tokens};

/// The body, with every suspension and every `co::block!` filled in.
pub fn fill_in(header: &Header<'_>, body: &Group) -> TokenStream {
    tokens::regroup(body, Delimiter::Brace, walk(header, body.stream())).into()
}

fn walk(header: &Header<'_>, tokens: TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let fill_in = |(index, token): (usize, &TokenTree)| match token {
        // A function in the body may be a coroutine with other types.
        TokenTree::Group(group) if !bodies::is_body(&tokens, index) => {
            let inside = match meaning(header, &tokens[..index], group) {
                Some(meaning) => code!(#[unsplit] #meaning),
                None => walk(header, group.stream()),
            };
            tokens::regroup(group, group.delimiter(), inside)
        }
        _ => token.clone(),
    };
    tokens.iter().enumerate().map(fill_in).collect()
}

/// The name of the macro that these tokens end in, and what stands before it.
fn macro_name(before: &[TokenTree]) -> Option<(&Ident, &[TokenTree])> {
    match before {
        [path @ .., TokenTree::Ident(name), bang] if tokens::is_punct(bang, '!') => {
            Some((name, path))
        }
        _ => None,
    }
}

fn is_yield(name: &Ident) -> bool {
    YIELDS.iter().any(|it| name == it)
}

fn meaning(header: &Header<'_>, before: &[TokenTree], group: &Group) -> Option<TokenStream> {
    let (name, path) = macro_name(before)?;
    if name == "block" && (is_runtime(header, path) || find_yield(group.stream()).is_some()) {
        return Some(header.unsplit_block(&walk(header, group.stream())));
    }
    let arguments = is_yield(name).then(|| Arguments::split(group))?;
    let value = walk(header, arguments.value);
    let call = header.unsplit_yield(name, &code!((#value)));
    Some(match arguments.child_type {
        Some(ty) => code!({ let _: #ty; #call }),
        None => call,
    })
}

/// Whether these tokens end in `co::`, or in another name of the runtime.
fn is_runtime(header: &Header<'_>, path: &[TokenTree]) -> bool {
    let [.., TokenTree::Ident(root), _, colon] = path else {
        return false;
    };
    let (root, renamed) = (root.to_string(), header.options.runtime.as_ref());
    tokens::is_punct(colon, ':')
        && (root == "co"
            || root == "coroutine_core"
            || renamed.is_some_and(|it| syntax::ends_in(it, &root)))
}

/// The state that a call names, if it is a suspension.
pub fn state(before: &[TokenTree], group: &Group) -> Option<Ident> {
    macro_name(before).filter(|(name, _)| is_yield(name))?;
    syn::parse2(Arguments::split(group).state?).ok()
}

/// The arguments `value, state = Name, type = Child`, none of which need parse.
#[derive(Default)]
struct Arguments {
    value: TokenStream,
    state: Option<TokenStream>,
    child_type: Option<TokenStream>,
}

impl Arguments {
    fn split(group: &Group) -> Self {
        let tokens: Vec<_> = group.stream().into_iter().collect();
        let mut this = Self::default();
        let mut part = &mut this.value;
        // A comma before anything but a key is inside a part, as in `pair::<A, B>()`.
        let pieces = tokens.split_inclusive(|it| tokens::is_punct(it, ','));
        let mut comma = None;
        for mut piece in pieces {
            if let [TokenTree::Ident(key), equals, rest @ ..] = piece
                && (key == "state" || key == "type")
                && tokens::is_punct(equals, '=')
                && !rest.first().is_some_and(|it| tokens::is_punct(it, '='))
            {
                part = match key == "state" {
                    true => this.state.insert(code!()),
                    false => this.child_type.insert(code!()),
                };
                (piece, comma) = (rest, None);
            }
            part.extend(comma.take());
            if let [rest @ .., last] = piece
                && tokens::is_punct(last, ',')
            {
                (piece, comma) = (rest, Some(last.clone()));
            }
            part.extend(piece.iter().cloned());
        }
        this
    }
}
