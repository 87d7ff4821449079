//! Renders a state machine as the text of a diagram.

// Public only through `__private`.
#![allow(missing_docs)]

use core::fmt::{self, Display, Formatter, Write};

/// What a diagram is drawn from. `cargo coroutine` has it from the compiler, and not as a constant.
pub trait Graph {
    type Name: AsRef<str>;

    fn name(&self) -> &str;

    /// From `Start` to `Done`.
    fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_, Self::Name>>;

    /// The positions of the two states of each transition, and its label.
    fn edges(&self) -> impl Iterator<Item = (usize, usize, Option<&str>)>;

    /// Leaves out `Done` if the coroutine never ends.
    fn drawn(&self) -> impl Iterator<Item = Node<'_, Self::Name>> {
        let done = self.nodes().len() - 1;
        let ends = self.edges().any(|(_, to, _)| to == done);
        self.nodes().take(done + usize::from(ends))
    }
}

pub struct Node<'a, Name> {
    pub name: &'a str,
    pub line: u32,
    pub locals: &'a [Name],
    pub held: &'a [Name],
}

pub struct Mermaid<'a, G>(pub &'a G);

impl<G: Graph> Display for Mermaid<'_, G> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "stateDiagram-v2")?;
        // Nodes are numbered because a state may be named like a keyword of the diagram language.
        for (index, state) in self.0.drawn().enumerate() {
            writeln!(f, "    s{index}: {}", Label(state, Format::Mermaid))?;
        }
        writeln!(f, "    [*] --> s0")?;
        for (from, to, label) in self.0.edges() {
            write!(f, "    s{from} --> s{to}")?;
            if let Some(label) = label {
                write!(f, ": {}", Escaped(label, Format::Mermaid))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

pub struct Dot<'a, G>(pub &'a G);

impl<G: Graph> Display for Dot<'_, G> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph \"{}\" {{", self.0.name())?;
        writeln!(f, "    node [shape=box, style=rounded];")?;
        for (index, state) in self.0.drawn().enumerate() {
            writeln!(f, "    s{index} [label=\"{}\"];", Label(state, Format::Dot))?;
        }
        for (from, to, label) in self.0.edges() {
            write!(f, "    s{from} -> s{to}")?;
            if let Some(label) = label {
                write!(f, " [label=\"{}\"]", Escaped(label, Format::Dot))?;
            }
            writeln!(f, ";")?;
        }
        writeln!(f, "}}")
    }
}

#[derive(Clone, Copy)]
enum Format {
    Mermaid,
    Dot,
}

/// A state's name and line, then a line for the locals that it uses and one for those that it holds.
struct Label<'a, Name>(Node<'a, Name>, Format);

impl<Name: AsRef<str>> Display for Label<'_, Name> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (state, format) = (&self.0, self.1);
        let line_break = match format {
            Format::Mermaid => "<br>",
            Format::Dot => "\\n",
        };
        write!(f, "{} (line {})", Escaped(state.name, format), state.line)?;
        for locals in [state.locals, state.held] {
            for (index, local) in locals.iter().enumerate() {
                let separator = if index == 0 { line_break } else { ", " };
                write!(f, "{separator}{}", Escaped(local.as_ref(), format))?;
            }
        }
        match state.held {
            [] => Ok(()),
            [_] => f.write_str(" (only if it has a destructor)"),
            _ => f.write_str(" (each only if it has a destructor)"),
        }
    }
}

/// One line of the user's text, in a form that the renderer shows as it is.
struct Escaped<'a>(&'a str, Format);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(text, format) = *self;
        for (at, character) in text.char_indices() {
            let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
            match (format, character) {
                (Format::Dot, '"' | '\\') => write!(f, "\\{character}")?,
                // Graphviz reads HTML entities in plain labels too.
                (Format::Dot, '&') => f.write_str("&amp;")?,
                // At the edge of a word it is emphasis, and in a state's label even as an entity.
                (Format::Mermaid, '_')
                    if !(before.ends_with(char::is_alphanumeric)
                        && after.starts_with(char::is_alphanumeric)) =>
                {
                    f.write_str("\\_")?;
                }
                (Format::Mermaid, _) if is_mermaid_syntax(before, character, after) => {
                    write!(f, "#{};", u32::from(character))?;
                }
                _ => f.write_char(character)?,
            }
        }
        Ok(())
    }
}

/// Mermaid reads a label three times: with its own grammar, as Markdown, and as HTML.
fn is_mermaid_syntax(before: &str, character: char, after: &str) -> bool {
    match character {
        // `1. ` begins a list.
        '.' => after.starts_with(' '),
        // `direction LR` turns the diagram, wherever in a line it stands.
        _ if character.is_whitespace() => {
            let word = before.get(before.len().saturating_sub("direction".len())..);
            word.is_some_and(|word| word.eq_ignore_ascii_case("direction"))
        }
        _ => "\"#$%&*:;<>[\\]`{}~".contains(character),
    }
}
