//! The text of a file, as rustc reads it.

use std::ops::Range;

use proc_macro2::{LexError, TokenStream};

use crate::{Problem, brackets};

/// A Rust file without its byte-order mark, and with `\n` for `\r\n`.
pub struct Source {
    text: String,
    /// Where each line starts, in `text` and in the file.
    lines: Vec<(usize, usize)>,
}

/// A place in a file, counted from 1. A column is a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl Source {
    /// How deeply a file may be nested. It is above the limit for a coroutine, and far below what
    /// [`Self::STACK`] holds.
    pub const MAX_LEVELS: usize = 1024;
    /// The stack that a thread needs to parse any file within [`Self::MAX_LEVELS`], even in a debug build.
    pub const STACK: usize = 512 << 20;

    /// Takes the contents of a file.
    #[must_use]
    pub fn new(file: &str) -> Self {
        let rest = file.strip_prefix('\u{feff}').unwrap_or(file);
        let mut in_file = file.len() - rest.len();
        let (mut text, mut lines) = (String::with_capacity(rest.len()), vec![(0, in_file)]);
        for line in rest.split_inclusive('\n') {
            in_file += line.len();
            match line.strip_suffix("\r\n") {
                Some(line) => text.extend([line, "\n"]),
                None => text.push_str(line),
            }
            if line.ends_with('\n') {
                lines.push((text.len(), in_file));
            }
        }
        Self { text, lines }
    }

    /// The text that every range refers to.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where a byte of the text is.
    #[must_use]
    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let column = self.text[self.lines[line - 1].0..offset].chars().count() + 1;
        Position { line, column }
    }

    /// The byte of the text at a position, if there is one.
    #[must_use]
    pub fn offset(&self, position: Position) -> Option<usize> {
        let range = self.line_range(position.line)?;
        let starts = self.text[range.clone()]
            .char_indices()
            .map(|(at, _)| range.start + at);
        starts
            .chain([range.end])
            .nth(position.column.checked_sub(1)?)
    }

    /// Where a byte of the text was in the file.
    #[must_use]
    pub fn offset_in_file(&self, offset: usize) -> usize {
        let (in_text, in_file) = self.lines[self.line_of(offset) - 1];
        in_file + offset - in_text
    }

    /// The text of a line, without its end.
    #[must_use]
    pub fn line(&self, line: usize) -> &str {
        self.line_range(line).map_or("", |range| &self.text[range])
    }

    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.lines.partition_point(|(start, _)| *start <= offset)
    }

    fn line_range(&self, line: usize) -> Option<Range<usize>> {
        let start = self.lines.get(line.checked_sub(1)?)?.0;
        Some(
            start
                ..self
                    .lines
                    .get(line)
                    .map_or(self.text.len(), |(next, _)| next - 1),
        )
    }

    pub(crate) fn parse(&self) -> Result<syn::File, Problem> {
        let tokens = self.tokens().map_err(|error| self.lexical(&error))?;
        let end = self.text.trim_end().len();
        if let Some(span) = coroutine_compiler::deeper_than(Self::MAX_LEVELS, &tokens) {
            let message = format!(
                "this is nested too deeply (the limit for a file is {} levels, and a long chain of operators counts too)",
                Self::MAX_LEVELS
            );
            return Err(Problem::new(message, span, &(end..end)));
        }
        syn::parse2(tokens).map_err(|error| Problem::new(&error, error.span(), &(end..end)))
    }

    fn tokens(&self) -> Result<TokenStream, LexError> {
        match self.text.strip_prefix("#!") {
            // A shebang becomes spaces, so that nothing moves.
            Some(rest) if !rest.trim_start().starts_with('[') => {
                let end = rest.find('\n').unwrap_or(rest.len());
                (" ".repeat(end + 2) + &rest[end..]).parse()
            }
            _ => self.text.parse(),
        }
    }

    /// The lexer tells only where it stopped.
    fn lexical(&self, error: &LexError) -> Problem {
        let start = error.span().byte_range().start;
        let rest = &self.text[start..];
        let first = rest.chars().next().unwrap_or(' ');
        if "([{}])".contains(first)
            && let Some(problem) = brackets::unmatched(self)
        {
            return problem;
        }
        let message = match first {
            '(' | '[' | '{' => format!("this `{first}` is never closed"),
            ')' | ']' | '}' => {
                format!("this `{first}` does not match the last bracket that is open")
            }
            '/' if rest.starts_with("/*") => "this comment is never closed".to_owned(),
            _ if rest
                .trim_start_matches(['b', 'c', 'r', '#'])
                .starts_with('"') =>
            {
                "this string is never closed, or has an invalid escape".to_owned()
            }
            _ => format!("no token starts like this, with {first:?}"),
        };
        let range = start..self.text.len().min(start + first.len_utf8());
        Problem { message, range }
    }
}
