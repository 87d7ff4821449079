//! Finds the bracket that lacks its partner.
//!
//! A bracket that is left open takes the closing one of the bracket round it, and so on outwards, so the
//! lexer notices far from the mistake. The indentation tells which pair was the first to go wrong.

use proc_macro2::{TokenStream, TokenTree};

use crate::{Problem, Source};

const OPENING: &str = "([{";
const CLOSING: &str = ")]}";

#[derive(Clone, Copy)]
struct Bracket {
    at: usize,
    /// A position in [`OPENING`] and [`CLOSING`].
    kind: usize,
    opens: bool,
    /// That of its line.
    indentation: usize,
    begins_line: bool,
}

/// Gives nothing if the text has another lexical error too.
pub fn unmatched(source: &Source) -> Option<Problem> {
    let brackets = brackets(source)?;
    let mut surplus = [0_isize; 3];
    for bracket in &brackets {
        surplus[bracket.kind] += if bracket.opens { 1 } else { -1 };
    }
    let (mut open, mut suspects) = (Vec::<Bracket>::new(), Vec::new());
    let mut noticed = None;
    for bracket in brackets {
        if bracket.opens {
            open.push(bracket);
            continue;
        }
        let Some(partner) = open.pop_if(|last| last.kind == bracket.kind) else {
            let last = open.last().filter(|last| surplus[last.kind] > 0);
            let is_stray = surplus[bracket.kind] < 0 || last.is_none();
            noticed = if is_stray {
                Some(bracket)
            } else {
                last.copied()
            };
            break;
        };
        if !bracket.begins_line {
            continue;
        }
        let suits_outer = open.last().map(|outer| outer.indentation) == Some(bracket.indentation);
        if bracket.indentation < partner.indentation && suits_outer {
            suspects.push(partner);
        } else if bracket.indentation > partner.indentation {
            suspects.push(bracket);
        }
    }
    let noticed = noticed.or(open.pop())?;
    let explains = |suspect: &Bracket| {
        (suspect.kind, suspect.opens) == (noticed.kind, noticed.opens)
            && (!suspect.opens || suspect.at > noticed.at)
    };
    let blamed = suspects.into_iter().find(explains).unwrap_or(noticed);
    let [opening, closing] = [OPENING, CLOSING].map(|all| &all[blamed.kind..=blamed.kind]);
    let message = match blamed.opens.then(|| last_line_inside(source, blamed)) {
        None => format!("this `{closing}` does not match any `{opening}`"),
        Some(None) => format!("this `{opening}` is never closed"),
        Some(Some(line)) => format!(
            "this `{opening}` is never closed; by the indentation, a `{closing}` is missing after line {line}"
        ),
    };
    let range = blamed.at..blamed.at + 1;
    Some(Problem { message, range })
}

/// Those outside comments and literals. With a `;` for each bracket, the lexer can tell which they are.
fn brackets(source: &Source) -> Option<Vec<Bracket>> {
    let text = source.text();
    let (mut flat, mut is_in_escape) = (String::with_capacity(text.len()), false);
    for character in text.chars() {
        is_in_escape |= character == '{' && flat.ends_with("\\u");
        let is_bracket = OPENING.contains(character) || CLOSING.contains(character);
        flat.push(if is_bracket && !is_in_escape {
            ';'
        } else {
            character
        });
        is_in_escape &= character != '}' && character != '\n';
    }
    let (mut found, mut line, mut indentation) = (Vec::new(), 0, 0);
    for token in flat.parse::<TokenStream>().ok()? {
        let start = token.span().start();
        let begins_line = std::mem::replace(&mut line, start.line) != start.line;
        if begins_line {
            indentation = indentation_of(source.line(line));
        }
        if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ';') {
            let at = token.span().byte_range().start;
            let character = text[at..].chars().next()?;
            let opening = OPENING.find(character);
            found.extend(opening.or(CLOSING.find(character)).map(|kind| Bracket {
                at,
                kind,
                opens: opening.is_some(),
                indentation,
                begins_line,
            }));
        }
    }
    Some(found)
}

/// The last of the lines after a bracket that are indented more than its own.
fn last_line_inside(source: &Source, bracket: Bracket) -> Option<usize> {
    let later = source.line_of(bracket.at) + 1..=source.line_of(source.text().len());
    later
        .filter(|&line| !source.line(line).trim().is_empty())
        .take_while(|&line| indentation_of(source.line(line)) > bracket.indentation)
        .last()
}

fn indentation_of(line: &str) -> usize {
    let blanks = line.chars().take_while(|it| it.is_whitespace());
    blanks.map(|it| if it == '\t' { 4 } else { 1 }).sum()
}
