//! Finds the coroutine that a message of cargo's is about.

use std::collections::{HashMap, HashSet};

use std::path::{Path, PathBuf};

use annotate_snippets::Renderer;
use cargo_coroutine::{Site, Source};
use serde::Deserialize;
use serde_json::Value;

use super::diagnostic::{self, Diagnostic};
use super::explain;
use crate::file;

pub enum Verdict {
    Unchanged,
    Explained(Value),
    /// rustc has already reported this borrow in other words.
    Repeated,
}

#[derive(Default)]
pub struct Workspace {
    /// For each manifest, the folder that rustc's paths start from.
    roots: HashMap<String, Option<PathBuf>>,
    files: HashMap<PathBuf, Option<(Source, Vec<Site>)>>,
    explained: HashSet<(PathBuf, String)>,
}

impl Workspace {
    pub fn explain(&mut self, message: &Value, renderer: &Renderer) -> Verdict {
        self.try_explain(message, renderer)
            .unwrap_or(Verdict::Unchanged)
    }

    fn try_explain(&mut self, message: &Value, renderer: &Renderer) -> Option<Verdict> {
        let original = &message["message"];
        let error = Diagnostic::deserialize(original)
            .ok()
            .filter(|error| error.level == "error")?;
        // The innermost span may be in a macro of the standard library's, or of another file.
        let place = error
            .spans
            .iter()
            .find(|span| span.is_primary)?
            .outwards()
            .last()?;
        let manifest = message["manifest_path"].as_str()?;
        let root = self
            .roots
            .entry(manifest.to_owned())
            .or_insert_with(|| root(manifest));
        let path = root.as_ref()?.join(&place.file_name);
        let (source, sites) = self
            .files
            .entry(path.clone())
            .or_insert_with(|| parse(&path))
            .as_ref()?;

        let start = place.range(source)?.start;
        let site = sites.iter().rfind(|site| site.range.contains(&start))?;
        let report = explain::explain(&error, &place.file_name, source, site)?;
        if !self.explained.insert((path, report.message.clone())) {
            return Some(Verdict::Repeated);
        }
        let rendered = report.render(renderer, &place.file_name, source);
        let end = if rendered.contains('\n') {
            "\n\n"
        } else {
            "\n"
        };
        Some(Verdict::Explained(diagnostic::rewritten(
            original,
            &report,
            &(rendered + end),
            &place.file_name,
            source,
        )))
    }
}

fn root(manifest: &str) -> Option<PathBuf> {
    let output = crate::cargo()
        .args([
            "locate-project",
            "--workspace",
            "--message-format=plain",
            "--manifest-path",
            manifest,
        ])
        .output()
        .ok()?;
    Some(
        Path::new(str::from_utf8(&output.stdout).ok()?.trim_end())
            .parent()?
            .to_owned(),
    )
}

fn parse(path: &Path) -> Option<(Source, Vec<Site>)> {
    let source = file::read(path).ok()?;
    let sites = source.coroutines().ok()?;
    Some((source, sites))
}
