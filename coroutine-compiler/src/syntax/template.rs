//! `code!`, which writes generated code. It is `quote!` with hygiene: its locals and labels are invisible to
//! the user's code.
//!
//! `quote!` compiles to a call for each token, and every user compiles this crate. So here a template stays
//! text until it is used, and only its `#values` cost code, which takes an eighth off the crate's build.
//!
//! Unlike in `quote!`, repetitions do not nest, and the only literals are integers and plain strings. Any
//! other literal, or a doc comment, goes in as a value.

use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream};
use quote::{ToTokens, TokenStreamExt};

use crate::prelude::*;

/// `code!(at => ..)` gives tokens that errors attribute to `at`.
macro_rules! code {
    () => {
        proc_macro2::TokenStream::new()
    };
    ($at:ident => $($tokens:tt)*) => {{
        let template = &mut $crate::syntax::Template::at($at, stringify!($($tokens)*));
        values!(template once [_ $($tokens)*] [$($tokens)* _]);
        template.fill()
    }};
    ($($tokens:tt)*) => {{
        let template = &mut $crate::syntax::Template::new(stringify!($($tokens)*));
        values!(template once [_ $($tokens)*] [$($tokens)* _]);
        template.fill()
    }};
}

/// Gives the template each `#value`, in order. The two lists pair each token with the one before it.
macro_rules! values {
    ($template:ident $mode:ident [$($before:tt)*] [$($token:tt)*]) => {
        $(value!($template $mode $before $token);)*
    };
}

macro_rules! value {
    ($template:ident once # $value:ident) => {
        $template.single(&$value)
    };
    ($template:ident repeated # $value:ident) => {
        $value.repeat_in($template)
    };
    ($template:ident once # ($($inner:tt)*)) => {
        values!($template repeated [_ $($inner)*] [$($inner)* _])
    };
    ($template:ident repeated # ($($inner:tt)*)) => {
        compile_error!("repetitions do not nest; write the inner one with a `code!` of its own")
    };
    ($template:ident $mode:ident $before:tt ($($inner:tt)*)) => {
        values!($template $mode [_ $($inner)*] [$($inner)* _])
    };
    ($template:ident $mode:ident $before:tt [$($inner:tt)*]) => {
        values!($template $mode [_ $($inner)*] [$($inner)* _])
    };
    ($template:ident $mode:ident $before:tt {$($inner:tt)*}) => {
        values!($template $mode [_ $($inner)*] [$($inner)* _])
    };
    ($template:ident $mode:ident $before:tt $token:tt) => {};
}

pub struct Template<'a> {
    text: &'static str,
    span: Span,
    values: Vec<Value<'a>>,
}

enum Value<'a> {
    Single(&'a dyn ToTokens),
    /// An iterator in a repetition, and its item for the current round.
    Items(Box<dyn FnMut() -> Option<TokenStream> + 'a>, TokenStream),
}

/// How far a template has been read.
#[derive(Clone, Copy)]
struct Position {
    byte: usize,
    value: usize,
}

// A value in a repetition is an iterator, a slice, or the same in each round. Method lookup tells which.
pub trait RepeatIterator {
    fn repeat_in<'a>(self, template: &mut Template<'a>)
    where
        Self: 'a;
}

impl<I: std::iter::Iterator<Item: ToTokens>> RepeatIterator for I {
    fn repeat_in<'a>(mut self, template: &mut Template<'a>)
    where
        Self: 'a,
    {
        template.items(Box::new(move || {
            let item = std::iter::Iterator::next(&mut self)?;
            Some(item.into_token_stream())
        }));
    }
}

pub trait RepeatSlice {
    fn repeat_in<'a>(&'a self, template: &mut Template<'a>);
}

impl<T: ToTokens> RepeatSlice for [T] {
    fn repeat_in<'a>(&'a self, template: &mut Template<'a>) {
        self.iter().repeat_in(template);
    }
}

pub trait RepeatSingle {
    fn repeat_in<'a>(&'a self, template: &mut Template<'a>);
}

impl<T: ToTokens> RepeatSingle for T {
    fn repeat_in<'a>(&'a self, template: &mut Template<'a>) {
        template.single(self);
    }
}

impl<'a> Template<'a> {
    pub fn new(text: &'static str) -> Self {
        Self {
            text,
            span: Span::mixed_site(),
            values: Vec::new(),
        }
    }

    pub fn at(at: Span, text: &'static str) -> Self {
        Self {
            span: super::generated(at),
            ..Self::new(text)
        }
    }

    pub fn single(&mut self, value: &'a dyn ToTokens) {
        self.values.push(Value::Single(value));
    }

    fn items(&mut self, next: Box<dyn FnMut() -> Option<TokenStream> + 'a>) {
        self.values.push(Value::Items(next, TokenStream::new()));
    }

    pub fn fill(&mut self) -> TokenStream {
        let (mut tokens, mut start) = (TokenStream::new(), Position { byte: 0, value: 0 });
        self.write(&mut start, self.text.len(), &mut tokens);
        tokens
    }

    /// Writes up to the byte `end`, or past the bracket that closes the current group.
    fn write(&mut self, at: &mut Position, end: usize, tokens: &mut TokenStream) {
        let bytes = self.text.as_bytes();
        while at.byte < end {
            let (start, first) = (at.byte, bytes[at.byte]);
            at.byte += 1;
            match first {
                b' ' | b'\n' => {}
                b')' | b']' | b'}' => return,
                b'(' | b'[' | b'{' => {
                    let delimiter = match first {
                        b'(' => Delimiter::Parenthesis,
                        b'[' => Delimiter::Bracket,
                        _ => Delimiter::Brace,
                    };
                    let mut inner = TokenStream::new();
                    self.write(at, end, &mut inner);
                    let mut group = Group::new(delimiter, inner);
                    group.set_span(self.span);
                    tokens.append(group);
                }
                b'"' | b'0'..=b'9' => {
                    at.byte = self.end_of_token(start);
                    let literal = self.text[start..at.byte].parse();
                    let mut literal: Literal = literal.expect("a template has simple literals");
                    literal.set_span(self.span);
                    tokens.append(literal);
                }
                _ if is_in_word(first) => {
                    at.byte = self.end_of_token(start);
                    assert!(
                        at.byte == end || !matches!(bytes[at.byte], b'"' | b'\''),
                        "a template has simple literals"
                    );
                    tokens.append(Ident::new(&self.text[start..at.byte], self.span));
                }
                b'#' if bytes[self.next_token(at.byte)] == b'(' => self.repeat(at, tokens),
                b'#' if is_in_word(bytes[self.next_token(at.byte)]) => {
                    match &self.values[at.value] {
                        Value::Single(value) => value.to_tokens(tokens),
                        Value::Items(_, item) => item.to_tokens(tokens),
                    }
                    at.byte = self.end_of_token(self.next_token(at.byte));
                    at.value += 1;
                }
                _ => {
                    let is_joint =
                        first == b'\'' || (at.byte < end && is_operator(first, bytes[at.byte]));
                    let spacing = if is_joint {
                        Spacing::Joint
                    } else {
                        Spacing::Alone
                    };
                    let mut punct = Punct::new(first as char, spacing);
                    punct.set_span(self.span);
                    tokens.append(punct);
                }
            }
        }
    }

    /// Writes `#(body) separator *`, from just after its `#`, once for each item of its shortest iterator.
    fn repeat(&mut self, at: &mut Position, tokens: &mut TokenStream) {
        let bytes = self.text.as_bytes();
        let body = Position {
            byte: self.next_token(at.byte) + 1,
            ..*at
        };
        let mut depth = 1;
        *at = body;
        while depth > 0 {
            match bytes[at.byte] {
                b'(' => depth += 1,
                b')' => depth -= 1,
                b'#' if is_in_word(bytes[self.next_token(at.byte + 1)]) => at.value += 1,
                _ => {}
            }
            at.byte = self.end_of_token(at.byte);
        }
        let separator = *at;
        while bytes[at.byte] != b'*' {
            at.byte += 1;
        }
        let mut is_first = true;
        while self.advance(body.value, at.value) {
            if !std::mem::take(&mut is_first) {
                self.write(&mut { separator }, at.byte, tokens);
            }
            self.write(&mut { body }, separator.byte, tokens);
        }
        at.byte += 1;
    }

    /// Takes the next item of each iterator among these values, and tells whether all had one.
    fn advance(&mut self, start: usize, end: usize) -> bool {
        let mut has_iterator = false;
        for value in &mut self.values[start..end] {
            if let Value::Items(next, item) = value {
                let Some(next) = next() else { return false };
                (*item, has_iterator) = (next, true);
            }
        }
        assert!(has_iterator, "a repetition has an iterator");
        true
    }

    fn next_token(&self, mut at: usize) -> usize {
        while matches!(self.text.as_bytes()[at], b' ' | b'\n') {
            at += 1;
        }
        at
    }

    /// The end of the word, the string or the single character that begins at `start`.
    fn end_of_token(&self, start: usize) -> usize {
        let (bytes, mut end) = (self.text.as_bytes(), start + 1);
        if bytes[start] == b'"' {
            while bytes[end] != b'"' {
                end += if bytes[end] == b'\\' { 2 } else { 1 };
            }
            return end + 1;
        }
        while is_in_word(bytes[start]) && end < bytes.len() && is_in_word(bytes[end]) {
            end += 1;
        }
        end
    }
}

/// Whether the two characters are one operator, or a part of one.
fn is_operator(first: u8, second: u8) -> bool {
    match second {
        b'=' => !matches!(first, b',' | b':' | b';' | b'?'),
        b'>' => matches!(first, b'-' | b'=' | b'>'),
        b'&' | b'.' | b':' | b'<' | b'|' => first == second,
        _ => false,
    }
}

// Users build this crate without optimisation, where only `inline(always)` spares a call.
#[inline(always)]
fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_')
}
