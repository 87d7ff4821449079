//! A machine as a table for the terminal.

use anstyle::{AnsiColor, Style};
use cargo_coroutine::Machine;
use unicode_width::UnicodeWidthStr;

const HEADINGS: [&str; 5] = ["STATE", "LINE", "SAVES", "NEXT", "WHEN"];
const NAME: Style = AnsiColor::Cyan.on_default();
const FAINT: Style = Style::new().dimmed();
const STYLES: [Style; 5] = [NAME.bold(), FAINT, Style::new(), NAME, Style::new()];

/// A state takes as many rows as it has locals or transitions.
pub fn render(machine: &Machine, is_coloured: bool) -> String {
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    for state in machine.reached() {
        let (mut saves, mut next) = (state.saves().fuse(), state.next.iter());
        let mut head = Some((state.name.clone(), state.line.to_string()));
        loop {
            let (head, saved, next) = (head.take(), saves.next(), next.next());
            if head.is_none() && saved.is_none() && next.is_none() {
                break;
            }
            let (name, line) = head.unwrap_or_default();
            let to = next.map(|next| machine.states[next.to].name.clone());
            let when = next.and_then(|next| next.when.as_deref()).map(printable);
            rows.push([
                name,
                line,
                saved.unwrap_or_default(),
                to.unwrap_or_default(),
                when.unwrap_or_default(),
            ]);
        }
    }

    let paint = |style: Style, text: &str| {
        if is_coloured && !text.is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    };
    let widths: [usize; 5] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    });
    let mut table = paint(Style::new().bold(), &printable(&machine.path)) + "\n";
    for (index, row) in rows.iter().enumerate() {
        let mut line = String::new();
        for ((cell, width), style) in row.iter().zip(widths).zip(STYLES) {
            line += &paint(if index == 0 { FAINT } else { style }, cell);
            line += &" ".repeat(width - cell.width() + 2);
        }
        table.extend(["  ", line.trim_end(), "\n"]);
    }
    table
}

/// A literal in a condition could otherwise send commands to the terminal.
fn printable(text: &str) -> String {
    let escape = |character: char| {
        if character.is_control() {
            character.escape_debug().to_string()
        } else {
            character.to_string()
        }
    };
    text.chars().map(escape).collect()
}
