//! Random scripts whose states have no names, each with random edits, and where each save belongs afterwards.
//!
//! Half of the lines have one of a few texts, as `yield_!()` has in real scripts, so twins abound.

use fastrand::Rng;

use crate::scratch::Module;

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Yield {
        id: u32,
        text: u32,
    },
    Note(u32),
    /// Begins an `if`, whose condition holds.
    Open(u32),
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edit {
    AddNote,
    AddYield,
    ChangeNote,
    ChangeYield,
    RemoveNote,
    RemoveYield,
    Swap,
    /// All lines from some point on give way to new ones.
    RewriteTheRest,
    /// Three lines with new texts are added, or take the place of notes.
    Several,
}

const EDITS: [Edit; 9] = [
    Edit::AddNote,
    Edit::AddYield,
    Edit::ChangeNote,
    Edit::ChangeYield,
    Edit::RemoveNote,
    Edit::RemoveYield,
    Edit::Swap,
    Edit::RewriteTheRest,
    Edit::Several,
];

struct Generator {
    rng: Rng,
    latest: u32,
}

impl Generator {
    fn fresh(&mut self) -> u32 {
        self.latest += 1;
        self.latest
    }

    fn text(&mut self, may_repeat: bool) -> u32 {
        if may_repeat && self.rng.bool() {
            self.rng.u32(..2)
        } else {
            self.fresh()
        }
    }

    fn line(&mut self, is_yield: bool, may_repeat: bool) -> Line {
        let (id, text) = (self.fresh(), self.text(may_repeat));
        if is_yield {
            Line::Yield { id, text }
        } else {
            Line::Note(text)
        }
    }

    fn any_line(&mut self, may_repeat: bool) -> Line {
        let is_yield = self.rng.bool();
        self.line(is_yield, may_repeat)
    }

    fn script(&mut self) -> Vec<Line> {
        let mut lines: Vec<_> = (0..self.rng.u32(6..16))
            .map(|_| self.any_line(true))
            .collect();
        for _ in 0..self.rng.u32(..3) {
            let start = self.rng.usize(..lines.len());
            lines.insert(self.rng.usize(start + 1..=lines.len()), Line::Close);
            lines.insert(start, Line::Open(self.text(true)));
        }
        lines
    }

    /// Tries the edit at a random line.
    fn edit(&mut self, edit: Edit, lines: &mut Vec<Line>) -> bool {
        let at = self.rng.usize(..lines.len());
        let text = |line: Option<&Line>| match line {
            Some(Line::Yield { text, .. }) => Some((true, *text)),
            Some(Line::Note(text)) => Some((false, *text)),
            _ => None,
        };
        match (edit, lines[at]) {
            (Edit::AddNote | Edit::AddYield, _) => {
                lines.insert(at, self.line(edit == Edit::AddYield, true))
            }
            (Edit::ChangeNote, Line::Note(_)) => lines[at] = self.line(false, true),
            (Edit::ChangeYield, Line::Yield { id, .. }) => {
                lines[at] = Line::Yield {
                    id,
                    text: self.text(true),
                }
            }
            (Edit::RemoveNote, Line::Note(_)) | (Edit::RemoveYield, Line::Yield { .. }) => {
                _ = lines.remove(at)
            }
            (Edit::Swap, _) => match (text(lines.get(at)), text(lines.get(at + 1))) {
                (Some(first), Some(second)) if first != second => lines.swap(at, at + 1),
                _ => return false,
            },
            (Edit::RewriteTheRest, _) => {
                for line in &mut lines[at..] {
                    if let Line::Note(_) = line {
                        *line = self.any_line(false);
                    }
                }
                lines.push(self.any_line(true));
            }
            (Edit::Several, _) => {
                for _ in 0..3 {
                    let (at, new) = (self.rng.usize(..lines.len()), self.any_line(false));
                    match lines[at] {
                        Line::Note(_) if self.rng.bool() => lines[at] = new,
                        _ => lines.insert(at, new),
                    }
                }
            }
            _ => return false,
        }
        true
    }
}

fn code(lines: &[Line]) -> String {
    let code = |line: &Line| match line {
        Line::Yield { text, .. } => format!("yield_!({text});\n"),
        Line::Note(text) => format!("note({text});\n"),
        Line::Open(text) => format!("if {text} < u32::MAX {{\n"),
        Line::Close => "}\n".to_owned(),
    };
    lines.iter().map(code).collect()
}

/// The id and the text of each.
fn yields(lines: &[Line]) -> Vec<(u32, u32)> {
    let parts = |line: &Line| match *line {
        Line::Yield { id, text } => Some((id, text)),
        _ => None,
    };
    lines.iter().filter_map(parts).collect()
}

/// A script before and after an edit, and a function `check` whose error is what `find_places` gives.
pub fn module(seed: u64) -> (Edit, Module) {
    let (rng, edit) = (Rng::with_seed(seed), EDITS[seed as usize % EDITS.len()]);
    let mut generator = Generator { rng, latest: 9 };
    let (old, new) = loop {
        let old = generator.script();
        let mut new = old.clone();
        if generator.edit(edit, &mut new) {
            break (old, new);
        }
    };
    let (before, after) = (yields(&old), yields(&new));
    let untouched = yields(&old[..old.iter().zip(&new).take_while(|(a, b)| a == b).count()]);
    let stop = |&(id, text): &(u32, u32)| {
        let twins = |all: &[(u32, u32)]| all.iter().filter(|other| other.1 == text).count();
        let is_alone = after.contains(&(id, text)) && twins(&before) == 1 && twins(&after) == 1;
        // A twin that is added or removed next to it may as well be the one before it.
        let is_before_the_edit = untouched.contains(&(id, text)) && twins(&before) == twins(&after);
        let must_load = edit != Edit::Swap && (is_alone || is_before_the_edit);
        (after.iter().position(|other| other.0 == id), must_load)
    };
    let stops: Vec<_> = before.iter().map(stop).collect();
    let attribute = "#[coroutine_core::coroutine(yields = u32, derive(Serialize, Deserialize))]";
    let (old, new) = (code(&old), code(&new));
    let text = format!(
        "// {edit:?}
use oracle::patches::*;
{attribute}
fn old() {{\n{old}}}
{attribute}
#[saved(alias = \"old\")]
fn new() {{\n{new}}}
pub fn check() -> Result<(), String> {{
    Err(find_places(old(), new(), &{stops:?}))
}}
"
    );
    let (name, edition) = (format!("place{seed}"), 2024);
    (
        edit,
        Module {
            name,
            edition,
            text,
        },
    )
}
