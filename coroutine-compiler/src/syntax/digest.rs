//! Hashes code so that nothing rustfmt does can change the result.
//!
//! The hashes are part of the save format. They go by tokens, and so do not depend on a parser.

use proc_macro2::{Delimiter, Literal, TokenStream, TokenTree};

use super::tokens::{flattened, is_punct};
use crate::prelude::*;

/// FNV-1a over words.
pub struct Digest(pub u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub fn word(&mut self, text: &str) {
        for byte in text.bytes().chain([0xff]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    /// Leaves out attributes, imports, and each token that rustfmt may add or remove: separators, `where`,
    /// the `::` of a turbofish, doubled parentheses, and the braces of an arm or a closure.
    pub fn code(&mut self, code: TokenStream) {
        self.tokens(code, Delimiter::Brace);
    }

    fn tokens(&mut self, code: TokenStream, within: Delimiter) {
        let tokens = flattened(code);
        let mut index = 0;
        while index < tokens.len() {
            let (before, rest) = tokens.split_at(index);
            let skipped = formatting(rest, within);
            index += skipped.max(1);
            let follows_arrow =
                matches!(before, [.., a, b] if is_punct(a, '=') && is_punct(b, '>'));
            let begins_body =
                follows_arrow || before.last().is_some_and(|last| is_punct(last, '|'));
            match &rest[0] {
                _ if skipped > 0 => {}
                TokenTree::Group(group) => {
                    let is_macro =
                        matches!(before, [.., TokenTree::Ident(_), bang] if is_punct(bang, '!'));
                    let content = innermost(group);
                    let (open, close, within) = match group.delimiter() {
                        Delimiter::Brace if begins_body => ("", "", Delimiter::Brace),
                        Delimiter::Brace => ("{", "}", Delimiter::Brace),
                        Delimiter::Parenthesis if !is_macro => ("(", ")", Delimiter::Parenthesis),
                        _ => ("[", "]", Delimiter::Bracket),
                    };
                    self.word_if_any(open);
                    self.tokens(content, within);
                    self.word_if_any(close);
                }
                TokenTree::Literal(literal) => self.literal(literal),
                other => self.word(&other.to_string()),
            }
        }
    }

    fn word_if_any(&mut self, text: &str) {
        if !text.is_empty() {
            self.word(text);
        }
    }

    fn literal(&mut self, literal: &Literal) {
        // The text of a string has the line breaks and indentation of its source.
        match syn::Lit::new(literal.clone()) {
            syn::Lit::Str(text) => self.word(&format!("\"{}", text.value())),
            syn::Lit::ByteStr(bytes) => self.word(&format!("b{:?}", bytes.value())),
            syn::Lit::CStr(text) => self.word(&format!("c{:?}", text.value().to_bytes())),
            // `pair.0.1` has one literal, and `pair.0 .1` two.
            syn::Lit::Float(_) => {
                let text = literal.to_string();
                for (index, part) in text.split('.').enumerate() {
                    self.word_if_any(if index > 0 { "." } else { "" });
                    self.word_if_any(part);
                }
            }
            _ => self.word(&literal.to_string()),
        }
    }
}

/// The content of a group, past any others of its kind that fill it.
fn innermost(group: &proc_macro2::Group) -> TokenStream {
    let mut tokens = group
        .stream()
        .into_iter()
        .filter(|it| !is_punct(it, ',') && !is_punct(it, ';'));
    match (tokens.next(), tokens.next()) {
        (Some(TokenTree::Group(only)), None)
            if only.delimiter() == group.delimiter() && only.delimiter() != Delimiter::Bracket =>
        {
            innermost(&only)
        }
        _ => group.stream(),
    }
}

/// How many tokens at the start are a matter of formatting.
fn formatting(tokens: &[TokenTree], within: Delimiter) -> usize {
    let is = |index: usize, punct| tokens.get(index).is_some_and(|it| is_punct(it, punct));
    let is_group = |index: usize, delimiter| matches!(tokens.get(index), Some(TokenTree::Group(it)) if it.delimiter() == delimiter);
    match &tokens[0] {
        TokenTree::Punct(punct) => match punct.as_char() {
            ',' | '|' => 1,
            ';' if within != Delimiter::Bracket || tokens.len() == 1 => 1,
            '#' if is_group(1, Delimiter::Bracket) => 2,
            '#' if is(1, '!') && is_group(2, Delimiter::Bracket) => 3,
            ':' if is(1, ':') && is(2, '<') => 2,
            '<' if is(1, '>') => 2,
            _ => 0,
        },
        TokenTree::Ident(word) if word == "where" => 1,
        TokenTree::Ident(word) if word == "pub" => {
            1 + usize::from(is_group(1, Delimiter::Parenthesis))
        }
        TokenTree::Ident(word) if word == "extern" => {
            1 + usize::from(matches!(tokens.get(1), Some(TokenTree::Literal(_))))
        }
        TokenTree::Ident(word) if word == "use" && !is(1, '<') => {
            (tokens.iter().position(|token| is_punct(token, ';'))).unwrap_or(tokens.len())
        }
        // `Point { x: x }` is `Point { x }`.
        TokenTree::Ident(field) => match tokens.get(2) {
            Some(TokenTree::Ident(value))
                if is(1, ':') && value == field && (is(3, ',') || tokens.len() == 3) =>
            {
                2
            }
            _ => 0,
        },
        _ => 0,
    }
}
