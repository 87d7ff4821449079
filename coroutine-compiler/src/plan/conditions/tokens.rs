//! Spaces the tokens of patterns, types and macro calls much as rustfmt would. `to_string` will not do:
//! its spacing follows the source, and differs between rustc and tools.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::GAP;
use crate::prelude::*;

const OPERATORS: [&str; 19] = [
    "::", "..", "..=", "==", "!=", "<=", ">=", "&&", "||", "=>", "->", "<<", ">>", "+=", "-=",
    "*=", "/=", "|=", "&=",
];
/// An operator after one of these is a prefix.
const KEYWORDS: [&str; 9] = [
    "as", "else", "if", "in", "let", "match", "move", "mut", "return",
];

/// One line, in which `receiver` is `self` again.
pub fn text(tokens: TokenStream, receiver: Option<&str>) -> String {
    let mut line = Line::default();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Ident(ident) => match ident.to_string() {
                name if receiver == Some(&name) => line.word("self"),
                name => line.word(&name),
            },
            TokenTree::Literal(literal) => line.word(&literal_text(literal.to_string(), receiver)),
            TokenTree::Group(group) => {
                line.group(group.delimiter(), &text(group.stream(), receiver));
            }
            TokenTree::Punct(mut last) => {
                let mut operator = last.as_char().to_string();
                while last.spacing() == Spacing::Joint
                    && !(line.open_angles > 0 && operator == ">")
                    && let Some(TokenTree::Punct(next)) = tokens.peek()
                    && OPERATORS.contains(&&*format!("{operator}{}", next.as_char()))
                {
                    last = next.clone();
                    operator.push(last.as_char());
                    tokens.next();
                }
                // Only a list that is spread over lines tends to have one.
                if operator != "," || tokens.peek().is_some() || !line.has_comma {
                    line.operator(&operator);
                }
            }
        }
    }
    line.text
}

fn literal_text(text: String, receiver: Option<&str>) -> String {
    match receiver {
        _ if text.contains(char::is_control) => format!("\"{GAP}\""),
        Some(name) => text.replace(&format!("{{{name}"), "{self"),
        None => text,
    }
}

#[derive(Default)]
struct Line {
    text: String,
    last: Last,
    open_angles: usize,
    in_parameters: bool,
    has_comma: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Last {
    /// Nothing yet, or something that no space follows.
    #[default]
    Prefix,
    /// A keyword or an operator that a space follows.
    Spaced,
    Operand,
    /// A name in camel case, after which `<` is no comparison.
    Type,
}

impl Line {
    fn push(&mut self, is_spaced: bool, text: &str, last: Last) {
        if is_spaced && self.last != Last::Prefix {
            self.text.push(' ');
        }
        self.text.push_str(text);
        self.last = last;
    }

    fn word(&mut self, word: &str) {
        let last = if KEYWORDS.contains(&word) {
            Last::Spaced
        } else if word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase) {
            Last::Type
        } else {
            Last::Operand
        };
        self.push(true, word, last);
    }

    fn group(&mut self, delimiter: Delimiter, inside: &str) {
        let is_apart = self.last == Last::Spaced;
        let (is_spaced, text) = match delimiter {
            Delimiter::Parenthesis => (is_apart, format!("({inside})")),
            Delimiter::Bracket => (is_apart, format!("[{inside}]")),
            Delimiter::Brace if inside.is_empty() => (true, "{}".to_owned()),
            Delimiter::Brace => (true, format!("{{ {inside} }}")),
            Delimiter::None => (true, inside.to_owned()),
        };
        self.push(is_spaced, &text, Last::Operand);
    }

    fn operator(&mut self, operator: &str) {
        let is_infix = matches!(self.last, Last::Operand | Last::Type);
        let (is_spaced, last) = match operator {
            "," | ";" | ":" => (false, Last::Spaced),
            "." | "::" | ".." | "..=" | "!" => (!is_infix, Last::Prefix),
            "?" if is_infix => (false, Last::Operand),
            "<" if self.last != Last::Operand => {
                self.open_angles += 1;
                (!is_infix, Last::Prefix)
            }
            ">" if self.open_angles > 0 => {
                self.open_angles -= 1;
                (false, Last::Operand)
            }
            "|" if self.in_parameters || (!is_infix && !self.text.ends_with("..")) => {
                self.in_parameters = !self.in_parameters;
                match self.in_parameters {
                    true => (true, Last::Prefix),
                    false => (false, Last::Spaced),
                }
            }
            "'" => (true, Last::Prefix),
            _ if is_infix || matches!(operator, "|" | "||") => (true, Last::Spaced),
            _ => (true, Last::Prefix),
        };
        self.has_comma |= operator == ",";
        self.push(is_spaced, operator, last);
    }
}
