//! Messages in rustc's style.

use std::fmt::Display;
use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use cargo_coroutine::{Problem, Source};

/// An error or a warning at a place in a file.
#[derive(Default)]
pub struct Report {
    pub is_warning: bool,
    pub message: String,
    /// Such as `E0597`.
    pub code: Option<String>,
    /// Ranges of the source with their labels. The first is the primary one.
    pub marks: Vec<(Range<usize>, String)>,
    pub help: Option<String>,
}

impl From<Problem> for Report {
    fn from(problem: Problem) -> Self {
        Self {
            message: problem.message,
            marks: vec![(problem.range, String::new())],
            ..Self::default()
        }
    }
}

impl Report {
    pub fn render(&self, renderer: &Renderer, path: &str, source: &Source) -> String {
        let marks = self
            .marks
            .iter()
            .enumerate()
            .map(|(index, (range, label))| {
                let kind = if index == 0 {
                    AnnotationKind::Primary
                } else {
                    AnnotationKind::Context
                };
                kind.span(range.clone())
                    .label((!label.is_empty()).then_some(label))
            });
        let level = if self.is_warning {
            Level::WARNING
        } else {
            Level::ERROR
        };
        let mut title = level.primary_title(&self.message);
        if let Some(code) = &self.code {
            title = title.id(code);
        }
        let snippet = Snippet::source(source.text()).path(path).annotations(marks);
        let group = title.elements((!self.marks.is_empty()).then_some(snippet));
        renderer.render(&[group.elements(self.help.iter().map(|help| Level::HELP.message(help)))])
    }

    pub fn print(&self, path: &str, source: &Source) {
        to_stderr(&format!(
            "{}\n",
            self.render(&Renderer::styled(), path, source)
        ));
    }
}

pub fn error(message: impl Display) {
    title(Level::ERROR, &message.to_string());
}

pub fn note(message: impl Display) {
    title(Level::NOTE, &message.to_string());
}

fn title(level: Level<'_>, message: &str) {
    to_stderr(&Renderer::styled().render(&[Group::with_title(level.primary_title(message))]));
}

fn to_stderr(text: &str) {
    // There is nowhere left to report a failure.
    let _ = writeln!(anstream::stderr(), "{text}");
}
