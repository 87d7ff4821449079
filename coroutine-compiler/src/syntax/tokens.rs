//! Searches in raw tokens, for code that cannot be parsed: the arguments of unknown macros.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};

use crate::prelude::*;

/// The tokens on either side of an identifier.
#[derive(Clone, Copy)]
pub struct Around<'a> {
    before: &'a [TokenTree],
    after: &'a [TokenTree],
}

impl<'a> Around<'a> {
    fn of(tokens: &'a [TokenTree], index: usize) -> Self {
        Self {
            before: &tokens[..index],
            after: &tokens[index + 1..],
        }
    }

    fn ends_path(self) -> bool {
        matches!(self.before, [.., first, second] if is_punct(first, ':') && is_punct(second, ':'))
    }

    /// A field, a method or a label, rather than a variable or an item.
    pub fn is_member(self) -> bool {
        match self.before {
            [.., first, second] if is_punct(first, '.') && is_punct(second, '.') => false,
            [.., last] => is_punct(last, '.') || is_punct(last, '\''),
            [] => false,
        }
    }

    pub fn starts_path(self) -> bool {
        matches!(self.after, [first, second, ..] if is_punct(first, ':') && is_punct(second, ':'))
    }

    pub fn is_macro_call(self) -> bool {
        matches!(self.after, [bang, TokenTree::Group(_), ..] if is_punct(bang, '!'))
    }

    /// As `cfg` is in `#[cfg(..)]`.
    pub fn is_attribute_call(self) -> bool {
        matches!((self.before, self.after), ([], [TokenTree::Group(_)]))
    }

    /// As in `x = 1` or `x.push(1)`.
    pub fn takes_a_value(self) -> bool {
        match self.after {
            [TokenTree::Punct(punct), next, ..] if punct.as_char() == '=' => {
                !is_punct(next, '=') && !is_punct(next, '>')
            }
            [dot, _, TokenTree::Group(arguments), ..] => {
                is_punct(dot, '.')
                    && arguments.delimiter() == Delimiter::Parenthesis
                    && !arguments.stream().is_empty()
            }
            _ => false,
        }
    }

    /// In a type: whether it begins a path, and has no arguments.
    pub fn may_be_parameter(self) -> bool {
        !self.ends_path() && !self.after.first().is_some_and(|next| is_punct(next, '<'))
    }

    pub fn may_be_variable(self) -> bool {
        let is_metavariable = self.before.last().is_some_and(|last| is_punct(last, '$'));
        !(self.is_member()
            || self.starts_path()
            || self.is_macro_call()
            || self.ends_path()
            || is_metavariable)
    }
}

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

pub fn is_braces(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn each_leaf(tokens: TokenStream, visit: &mut dyn FnMut(&TokenTree, Around<'_>)) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => each_leaf(group.stream(), visit),
            leaf => visit(leaf, Around::of(&tokens, index)),
        }
    }
}

pub fn each_ident(tokens: TokenStream, visit: &mut dyn FnMut(&Ident, Around<'_>)) {
    each_leaf(tokens, &mut |token, around| {
        if let TokenTree::Ident(ident) = token {
            visit(ident, around);
        }
    });
}

pub fn find_ident(tokens: TokenStream, test: &dyn Fn(&Ident, Around<'_>) -> bool) -> Option<Ident> {
    let mut found = None;
    each_ident(tokens, &mut |ident, around| {
        if found.is_none() && test(ident, around) {
            found = Some(ident.clone());
        }
    });
    found
}

pub fn contains(tokens: TokenStream, name: &str) -> bool {
    find_ident(tokens, &|ident, _| ident == name).is_some()
}

/// Whether there is an `=` that is no part of another operator or of a `let`.
pub fn has_assignment(tokens: TokenStream) -> bool {
    let is_one_of = |token: Option<&TokenTree>, characters: &str| matches!(token, Some(TokenTree::Punct(it)) if characters.contains(it.as_char()));
    let mut is_found = false;
    each_leaf(tokens, &mut |token, Around { before, after }| {
        let mut statement = before
            .iter()
            .rev()
            .take_while(|it| !is_punct(it, ';') && !is_punct(it, '='));
        is_found |= is_punct(token, '=')
            && !is_one_of(before.last(), "=!<>.+-*/%^&|")
            && !is_one_of(after.first(), "=>")
            && !statement.any(|it| matches!(it, TokenTree::Ident(word) if word == "let"));
    });
    is_found
}

/// Every name that may be a variable, those in what may be format strings included.
pub fn variables(tokens: TokenStream) -> Vec<(String, Span)> {
    let mut names = Vec::new();
    each_leaf(tokens, &mut |token, around| match token {
        TokenTree::Ident(ident) if around.may_be_variable() => {
            names.push((super::spelling(ident), ident.span()));
        }
        TokenTree::Literal(literal) => {
            let text = string_value(literal).unwrap_or_default();
            names.extend(
                captures(&text)
                    .into_iter()
                    .map(|at| (text[at].to_owned(), literal.span())),
            );
        }
        _ => {}
    });
    names
}

fn string_value(literal: &Literal) -> Option<String> {
    let text = literal.to_string();
    let may_capture = text.starts_with(['"', 'r']) && text.contains(['{', '\\']);
    let parsed =
        may_capture.then(|| syn::parse2::<syn::LitStr>(TokenTree::from(literal.clone()).into()));
    Some(parsed?.ok()?.value())
}

/// Where a format string names variables: as in `{name}`, `{:width$}` and `{:.precision$}`.
fn captures(format: &str) -> Vec<std::ops::Range<usize>> {
    // Marks that combine with a letter are part of a name too.
    let is_word = |character: char| match character {
        '\0'..='\x7f' => character.is_alphanumeric() || character == '_',
        _ => !character.is_whitespace(),
    };
    let offset = |rest: &str| format.len() - rest.len();
    let mut found = Vec::new();
    let mut rest = format;
    while let Some((_, inside)) = rest.split_once('{') {
        if let Some(after) = inside.strip_prefix('{') {
            rest = after;
            continue;
        }
        rest = inside.trim_start_matches(is_word);
        found.push(offset(inside)..offset(rest));
        if let Some(options) = rest.trim_start().strip_prefix(':') {
            // The fill can be any character, a brace or a letter included.
            let mut characters = options.chars();
            let has_fill = matches!(characters.nth(1), Some('<' | '^' | '>'));
            rest = if has_fill {
                characters.as_str()
            } else {
                options
            };
        }
        let options = rest.split('}').next().unwrap_or_default();
        for (end, _) in options.match_indices('$') {
            let word = &options[options[..end].trim_end_matches(is_word).len()..end];
            // In `{:0width$}`, the zero is a flag.
            let end = offset(rest) + end;
            found.push(end - word.trim_start_matches('0').len()..end);
        }
        rest = &rest[options.len()..];
    }
    found.retain(|at| format[at.clone()].starts_with(|first: char| !first.is_numeric()));
    found
}

pub fn regroup(group: &Group, delimiter: Delimiter, tokens: TokenStream) -> TokenTree {
    let mut rebuilt = Group::new(delimiter, tokens);
    rebuilt.set_span(group.span());
    rebuilt.into()
}

/// Replaces each token, at any depth, for which `with` gives others.
pub fn map_leaves(
    tokens: TokenStream,
    with: &dyn Fn(&TokenTree, Around<'_>) -> Option<TokenStream>,
) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let map = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => {
            regroup(group, group.delimiter(), map_leaves(group.stream(), with)).into()
        }
        _ => with(token, Around::of(&tokens, index)).unwrap_or_else(|| token.clone().into()),
    };
    tokens.iter().enumerate().map(map).collect()
}

/// Renames a variable, in format strings too.
pub fn rename(tokens: TokenStream, from: &str, to: &Ident) -> TokenStream {
    map_leaves(tokens, &|token, around| {
        let mut renamed = match token {
            TokenTree::Ident(ident)
                if ident == from
                    && (around.may_be_variable() || (from == "self" && !around.starts_path())) =>
            {
                TokenTree::from(Ident::new(&to.to_string(), ident.span()))
            }
            TokenTree::Literal(literal) => rename_captures(literal, from, to)?.into(),
            _ => return None,
        };
        renamed.set_span(token.span());
        Some(renamed.into())
    })
}

fn rename_captures(literal: &Literal, from: &str, to: &Ident) -> Option<Literal> {
    let original = string_value(literal)?;
    let mut text = original.clone();
    for at in captures(&original).into_iter().rev() {
        if &original[at.clone()] == from {
            text.replace_range(at, &to.to_string());
        }
    }
    (text != original).then(|| Literal::string(&text))
}

/// Replaces each occurrence of an identifier. `with` is told whether it starts a path.
pub fn replace(tokens: TokenStream, name: &str, with: &dyn Fn(bool) -> TokenStream) -> TokenStream {
    map_leaves(tokens, &|token, around| {
        matches!(token, TokenTree::Ident(ident) if ident == name)
            .then(|| with(around.starts_path()))
    })
}

/// The tokens as a macro's, down to this depth of groups. Items and macros resolve as before, and no
/// lint minds them.
pub fn as_generated(tokens: TokenStream, depth: usize) -> TokenStream {
    let respan = |mut token: TokenTree| {
        let span = super::generated(token.span());
        match &token {
            TokenTree::Ident(name) if name == "$crate" => return token,
            TokenTree::Group(group) if depth > 0 => {
                token =
                    Group::new(group.delimiter(), as_generated(group.stream(), depth - 1)).into();
            }
            _ => {}
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(respan).collect()
}

/// Opens the invisible brackets of `macro_rules!` fragments.
pub fn flattened(code: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            flattened(group.stream())
        }
        token => vec![token],
    };
    code.into_iter().flat_map(open).collect()
}
