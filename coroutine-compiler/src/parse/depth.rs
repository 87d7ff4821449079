//! Refuses input that is nested deeply enough to overflow the stack of a recursive parser.
//!
//! Brackets are not the only nesting: `a + b + c`, `!!x` and `else if` each deepen the tree too. So
//! depth is estimated from the tokens, without recursion, and always from above.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::Error;

use crate::prelude::*;
use crate::syntax::tokens::{is_braces, is_punct};

const MAX_LEVELS: usize = 128;
/// A level is this many units. A token that only lengthens a chain, as `+` does, is one.
const LEVEL: usize = 8;

/// A group of tokens that is being read.
struct Bracket {
    tokens: std::vec::IntoIter<TokenTree>,
    /// The depth at the opening bracket.
    base: usize,
    /// The depth of the current token.
    depth: usize,
    /// The depth that a comma goes back to: it does not end `<..>` or a closure's parameters.
    floor: usize,
    previous: Option<TokenTree>,
}

impl Bracket {
    fn new(tokens: TokenStream, base: usize) -> Self {
        let tokens = tokens.into_iter().collect::<Vec<_>>().into_iter();
        Self {
            tokens,
            base,
            depth: base,
            floor: base,
            previous: None,
        }
    }

    fn follows(&self, character: char) -> bool {
        self.previous
            .as_ref()
            .is_some_and(|token| is_punct(token, character))
    }

    fn follows_operand(&self) -> bool {
        match &self.previous {
            Some(TokenTree::Ident(ident)) => {
                ident != "move" && ident != "return" && ident != "break"
            }
            Some(TokenTree::Punct(_)) | None => false,
            Some(_) => true,
        }
    }

    fn ends_statement(&self, token: &TokenTree) -> bool {
        let follows_block = self.previous.as_ref().is_some_and(is_braces);
        match token {
            TokenTree::Punct(punct) if punct.as_char() == '>' => self.follows('='),
            TokenTree::Punct(punct) => {
                punct.as_char() == ';' || (follows_block && "#'".contains(punct.as_char()))
            }
            TokenTree::Ident(ident) => {
                follows_block && ident != "else" && ident != "as" && ident != "in"
            }
            _ => false,
        }
    }

    fn advance(&mut self, token: &TokenTree) {
        if self.ends_statement(token) {
            (self.depth, self.floor) = (self.base, self.base);
        }
        match token {
            TokenTree::Punct(punct) => match punct.as_char() {
                ',' => self.depth = self.floor,
                '<' => {
                    self.depth += LEVEL;
                    self.floor += LEVEL;
                }
                '>' if self.follows('-') => self.depth += LEVEL,
                '>' if self.floor >= self.base + LEVEL => {
                    // One unit stays, in case this is a shift or a comparison.
                    self.depth -= LEVEL - 1;
                    self.floor -= LEVEL;
                }
                '|' if !self.follows_operand() => {
                    self.depth += LEVEL / 2;
                    self.floor = self.depth;
                }
                '.' if !self.follows_operand() && !self.follows('.') => self.depth += LEVEL,
                '=' | '@' => self.depth += LEVEL / 4,
                '&' | '*' if !self.follows_operand() => self.depth += LEVEL / 2,
                ':' | '#' | '\'' => {}
                _ => self.depth += 1,
            },
            TokenTree::Ident(ident) => {
                const PREFIXES: [&str; 12] = [
                    "become", "box", "break", "dyn", "for", "if", "impl", "let", "match", "return",
                    "while", "yield",
                ];
                let follows_else =
                    matches!(&self.previous, Some(TokenTree::Ident(word)) if word == "else");
                if follows_else || ident == "as" {
                    self.depth += 1;
                } else if PREFIXES.iter().any(|word| ident == word) {
                    self.depth += LEVEL;
                }
            }
            TokenTree::Group(group)
                if group.delimiter() != Delimiter::Brace
                    && !self.follows('#')
                    && !self.follows('!') =>
            {
                self.depth += 1
            }
            _ => {}
        }
    }
}

pub fn check(tokens: &TokenStream) -> syn::Result<()> {
    deeper_than(MAX_LEVELS, tokens).map_or(Ok(()), |span| {
        let message = format!(
            "this is nested too deeply for a coroutine (the limit is {MAX_LEVELS} levels, and a long \
             chain of operators counts too); move part of it into a function"
        );
        Err(Error::new(span, message))
    })
}

/// The first token that may be nested more than `levels` deep, for a tool to ask before it parses a file.
#[must_use]
pub fn deeper_than(levels: usize, tokens: &TokenStream) -> Option<Span> {
    let mut stack = vec![Bracket::new(tokens.clone(), 0)];
    while let Some(bracket) = stack.last_mut() {
        let Some(token) = bracket.tokens.next() else {
            stack.pop();
            continue;
        };
        bracket.advance(&token);
        if bracket.depth > levels * LEVEL {
            return Some(token.span());
        }
        // An `if` and its braces are one level together.
        let inner = match &token {
            TokenTree::Group(group) => Some(Bracket::new(
                group.stream(),
                bracket.depth.max(bracket.base + LEVEL),
            )),
            _ => None,
        };
        bracket.previous = Some(token);
        stack.extend(inner);
    }
    None
}
