//! rustc's diagnostics in JSON, read and written.

use std::ops::Range;

use cargo_coroutine::{Position, Source};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::report::Report;

#[derive(Deserialize)]
pub struct Diagnostic {
    pub message: String,
    pub level: String,
    pub code: Option<Code>,
    pub spans: Vec<Span>,
    pub children: Vec<Diagnostic>,
}

#[derive(Deserialize)]
pub struct Code {
    pub code: String,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: String,
    line_start: usize,
    line_end: usize,
    column_start: usize,
    column_end: usize,
    pub is_primary: bool,
    pub label: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Span {
    /// This span, the call of the macro that it is in, and so on outwards.
    pub fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |span| {
            span.expansion.as_ref().map(|call| &call.span)
        })
    }

    pub fn range(&self, source: &Source) -> Option<Range<usize>> {
        let offset = |line, column| source.offset(Position { line, column });
        Some(offset(self.line_start, self.column_start)?..offset(self.line_end, self.column_end)?)
    }
}

impl Diagnostic {
    /// Itself and its notes.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.children)
    }

    /// Whether any message or label has `text`.
    pub fn mentions(&self, text: &str) -> bool {
        self.parts().any(|part| {
            let labels = part.spans.iter().filter_map(|span| span.label.as_ref());
            labels
                .chain([&part.message])
                .any(|words| words.contains(text))
        })
    }
}

/// `original`, with the words and places of `report`.
pub fn rewritten(
    original: &Value,
    report: &Report,
    rendered: &str,
    path: &str,
    source: &Source,
) -> Value {
    let span = |(index, (range, label)): (usize, &(Range<usize>, String))| {
        let (start, end) = (source.position(range.start), source.position(range.end));
        let line = |line| {
            let text = source.line(line);
            json!({
                "text": text,
                "highlight_start": if line == start.line { start.column } else { 1 },
                "highlight_end": if line == end.line { end.column } else { text.chars().count() + 1 },
            })
        };
        json!({
            "file_name": path,
            "byte_start": source.offset_in_file(range.start),
            "byte_end": source.offset_in_file(range.end),
            "line_start": start.line,
            "line_end": end.line,
            "column_start": start.column,
            "column_end": end.column,
            "is_primary": index == 0,
            "text": (start.line..=end.line).map(line).collect::<Value>(),
            "label": label,
            "suggested_replacement": null,
            "suggestion_applicability": null,
            "expansion": null,
        })
    };
    let help = |help| json!({ "message": help, "code": null, "level": "help", "spans": [], "children": [], "rendered": null });
    let mut diagnostic = original.clone();
    diagnostic["message"] = report.message.as_str().into();
    diagnostic["spans"] = report.marks.iter().enumerate().map(span).collect();
    diagnostic["children"] = report.help.iter().map(help).collect();
    diagnostic["rendered"] = rendered.into();
    diagnostic
}
