//! Cuts a body into *lines*, so that a save can find its yield again after an edit.
//!
//! A line is a statement, a yield, or the head or the end of a block:
//!
//! ```text
//! greet(); if is_late { let reply = yield_!(ask()); note(reply); }
//! ╰─────╯  ╰────────╯   ╰─────────╯ ╰────────────╯  ╰─────────╯  ╰ end of `if is_late`
//! ```
//!
//! The hashes are part of the save format. They go by tokens, and nothing that rustfmt does changes them.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::{Header, YIELDS, find_yield};
use crate::collections::Set;
use crate::prelude::*;
use crate::syntax::Digest;
use crate::syntax::tokens::{self, is_punct};

#[derive(Default)]
pub struct Outline {
    pub lines: Vec<u64>,
    /// In the order of their points, so each follows those in its own arguments.
    pub yields: Vec<Yielded>,
}

pub struct Yielded {
    /// Its position among the lines.
    pub line: usize,
    /// A hash of it, and of the earlier lines that give values to the locals that it names.
    pub question: u64,
}

struct Reader<'a> {
    header: &'a Header<'a>,
    outline: Outline,
    /// The tokens of the line that is being read.
    pending: Vec<TokenTree>,
    /// If it takes answers: the lines that may change a local.
    writers: Vec<Writer>,
}

struct Writer {
    hash: u64,
    writes: Vec<String>,
    reads: Vec<String>,
}

impl Outline {
    pub fn of(header: &Header<'_>, body: &Group) -> Self {
        let mut reader = Reader {
            header,
            outline: Self::default(),
            pending: Vec::new(),
            writers: Vec::new(),
        };
        reader.read(without_blocks(body.stream()));
        reader.outline
    }
}

/// Empties each `block!`, which is a coroutine with an outline of its own.
fn without_blocks(code: TokenStream) -> TokenStream {
    if !tokens::contains(code.clone(), "block") {
        return code;
    }
    let tokens = Vec::from_iter(code);
    let emptied = tokens
        .iter()
        .enumerate()
        .map(|(index, token)| match (&tokens[..index], token) {
            ([.., name, bang], TokenTree::Group(_))
                if is_word(name, &["block"]) && is_punct(bang, '!') =>
            {
                Group::new(Delimiter::Bracket, TokenStream::new()).into()
            }
            (_, TokenTree::Group(group)) => {
                Group::new(group.delimiter(), without_blocks(group.stream())).into()
            }
            _ => token.clone(),
        });
    emptied.collect()
}

fn is_word(token: &TokenTree, words: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(ident) if words.iter().any(|word| ident == word))
}

fn ends_in_arrow(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., first, second] if is_punct(first, '=') && is_punct(second, '>'))
}

impl Reader<'_> {
    fn read(&mut self, code: TokenStream) {
        let tokens = tokens::flattened(code);
        let has_arms = tokens.windows(2).any(ends_in_arrow);
        for (index, token) in tokens.iter().enumerate() {
            // rustfmt may end a list of generic arguments with a comma.
            let is_last = || tokens.get(index + 1).is_none_or(|next| is_punct(next, '>'));
            match token {
                TokenTree::Group(group) => self.group(group, ends_in_arrow(&tokens[..index])),
                _ if is_punct(token, ';') || (has_arms && is_punct(token, ',') && !is_last()) => {
                    self.end_line();
                }
                _ => self.pending.push(token.clone()),
            }
            if ends_in_arrow(&self.pending) {
                self.end_line();
            }
        }
        self.end_line();
    }

    fn group(&mut self, group: &Group, is_arm: bool) {
        if matches!(&self.pending[..], [.., name, bang] if is_word(name, &YIELDS) && is_punct(bang, '!'))
        {
            return self.suspension(group);
        }
        let is_block = group.delimiter() == Delimiter::Brace;
        // The yields of an item are another coroutine's.
        let is_item = |token| is_word(token, &["fn", "impl", "macro_rules", "mod", "trait", "use"]);
        let is_other = is_block && self.pending.iter().any(is_item);
        // Other braces stay whole if they can, since rustfmt may add or remove those of a closure.
        let starts = ["else", "for", "if", "loop", "match", "unsafe", "while"];
        let is_statement = is_block
            && self
                .pending
                .first()
                .is_none_or(|first| is_word(first, &starts));
        if is_other || !(is_statement || find_yield(group.stream()).is_some()) {
            self.pending.push(group.clone().into());
            return;
        }
        self.end_line();
        let head = self.outline.lines.last().copied();
        self.read(group.stream());
        if is_block && !is_arm {
            let mut end = Digest(head.unwrap_or_default());
            end.word("}");
            self.outline.lines.push(end.0);
        }
    }

    fn suspension(&mut self, arguments: &Group) {
        let name = self
            .pending
            .split_off(self.pending.len() - 2)
            .swap_remove(0);
        self.end_line();
        let mut value = tokens::flattened(arguments.stream());
        let is_option = |at: usize| {
            matches!(&value[at..], [key, equals, next, ..]
                if is_word(key, &["state", "type"]) && is_punct(equals, '=') && !is_punct(next, '='))
                && (at == 0 || is_punct(&value[at - 1], ','))
        };
        value.truncate(
            (0..value.len())
                .find(|&at| is_option(at))
                .unwrap_or(value.len()),
        );
        let value = TokenStream::from_iter(value);
        if find_yield(value.clone()).is_some() {
            self.read(value.clone());
        }
        let mut digest = Digest::default();
        digest.code(code!(#name [#value]));
        let (line, question) = (self.outline.lines.len(), self.question(digest.0, value));
        self.outline.yields.push(Yielded { line, question });
        self.outline.lines.push(digest.0);
    }

    fn question(&self, own: u64, value: TokenStream) -> u64 {
        if self.writers.is_empty() {
            return own;
        }
        let (mut digest, mut names) = (Digest(own), Set::<_>::from_iter(self.variables(value)));
        for writer in self.writers.iter().rev() {
            if writer.writes.iter().any(|name| names.contains(name)) {
                digest.word(&writer.hash.to_string());
                names.extend(writer.reads.iter().cloned());
            }
        }
        digest.0
    }

    fn variables(&self, code: TokenStream) -> Vec<String> {
        let context = self.header.signature.context.as_ref();
        let names = tokens::variables(code).into_iter().map(|(name, _)| name);
        names
            .filter(|name| context.is_none_or(|it| it.ident != name))
            .collect()
    }

    fn end_line(&mut self) {
        let (line, mut digest) = (
            TokenStream::from_iter(std::mem::take(&mut self.pending)),
            Digest::default(),
        );
        digest.code(line.clone());
        if digest.0 == Digest::default().0 {
            return;
        }
        self.outline.lines.push(digest.0);
        let mut writes = Vec::new();
        if self.header.options.answers.is_some() {
            add_written(line.clone(), true, &mut writes);
        }
        if !writes.is_empty() {
            let (hash, reads) = (digest.0, self.variables(line));
            self.writers.push(Writer {
                hash,
                writes,
                reads,
            });
        }
    }
}

/// Adds the names that the code declares, borrows with `&mut`, or begins a statement with.
fn add_written(code: TokenStream, is_block: bool, names: &mut Vec<String>) {
    let (tokens, mut is_pattern) = (tokens::flattened(code), false);
    for (index, token) in tokens.iter().enumerate() {
        let (before, next) = (&tokens[..index], tokens.get(index + 1));
        let begins_statement = is_block
            && before.last().is_none_or(|last| {
                is_punct(last, ';') || tokens::is_braces(last) || ends_in_arrow(before)
            });
        match token {
            _ if is_word(token, &["for", "let"]) => is_pattern = true,
            _ if is_word(token, &["in"]) || is_punct(token, '=') || is_punct(token, ';') => {
                is_pattern = false;
            }
            _ if is_pattern => {
                let bound = tokens::variables(token.clone().into()).into_iter();
                // `Some` and a type are no locals.
                names.extend(
                    bound
                        .map(|(name, _)| name)
                        .filter(|it| !it.starts_with(char::is_uppercase) && it != "mut"),
                );
            }
            TokenTree::Ident(name) => {
                let is_place = match next {
                    Some(TokenTree::Punct(punct)) => !"!:".contains(punct.as_char()),
                    Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::Bracket,
                    _ => false,
                };
                let is_borrowed = before.last().is_some_and(|last| is_word(last, &["mut"]));
                names.extend(
                    (is_borrowed || (begins_statement && is_place)).then(|| name.to_string()),
                );
            }
            TokenTree::Group(group) => add_written(group.stream(), tokens::is_braces(token), names),
            _ => {}
        }
    }
}
