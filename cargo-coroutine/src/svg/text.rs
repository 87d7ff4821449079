//! Text in a picture: its size in a monospaced font, its wrapping, and its escapes.

use std::fmt::{self, Display, Formatter, Write};

use unicode_width::UnicodeWidthStr;

/// The width of a column, at the font size in `style.css`.
pub const ADVANCE: f64 = 7.3;
/// The height of a line.
pub const LEADING: f64 = 16.0;
/// The columns after which text is wrapped.
const COLUMNS: usize = 30;

/// Lines, each with its CSS class.
#[derive(Default)]
pub struct Lines(pub Vec<(&'static str, String)>);

impl Lines {
    /// Adds text on a new line. It is wrapped after a comma if that is enough, and else at a space.
    pub fn push(&mut self, class: &'static str, text: &str) {
        let mut line = String::new();
        for clause in text.split_inclusive(", ") {
            let fits = clause.trim_end().width() <= COLUMNS;
            for piece in clause.split_inclusive(|character| !fits && character == ' ') {
                if !line.is_empty() && line.width() + piece.trim_end().width() > COLUMNS {
                    self.0.push((class, std::mem::take(&mut line)));
                }
                line.push_str(piece);
            }
        }
        self.0.extend((!line.is_empty()).then_some((class, line)));
    }

    pub fn size(&self) -> (f64, f64) {
        let widest = self
            .0
            .iter()
            .map(|(_, line)| width(line.trim_end()))
            .fold(0.0, f64::max);
        (widest, self.0.len() as f64 * LEADING)
    }
}

pub fn width(text: &str) -> f64 {
    text.width() as f64 * ADVANCE
}

pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            // XML cannot hold these, even as entities.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(character),
        })
    }
}
