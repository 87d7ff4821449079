//! Compares the expansion of each file in `tests/expand` with the snapshot beside it.
//!
//! `SNAPSHOTS=overwrite cargo test -p coroutine-compiler` records them anew.

use std::path::{Path, PathBuf};

use quote::ToTokens;

use crate::prelude::*;

fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path)
        .unwrap_or_default()
        .replace("\r\n", "\n")
}

fn expand(path: &Path) -> String {
    let mut function: syn::ItemFn = syn::parse_str(&read(path)).unwrap();
    let options = function
        .attrs
        .remove(0)
        .meta
        .require_list()
        .map(|list| list.tokens.clone());
    let expansion = crate::coroutine(options.unwrap_or_default(), function.into_token_stream());
    assert!(
        expansion.diagnostics.is_empty(),
        "{:?}",
        expansion.diagnostics
    );
    ::prettyplease::unparse(&syn::parse2(expansion.tokens).unwrap())
}

#[test]
fn expansions_match_their_snapshots() {
    let paths = in_workspace("tests/expand")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths
        .filter(|path| !path.to_string_lossy().ends_with(".expanded.rs"))
        .collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        let (actual, snapshot) = (expand(&input), input.with_extension("expanded.rs"));
        if std::env::var_os("SNAPSHOTS").is_some_and(|mode| mode == "overwrite") {
            std::fs::write(&snapshot, &actual).unwrap();
        }
        assert!(
            actual == read(&snapshot),
            "{} now expands to:\n{actual}",
            input.display()
        );
    }
}

#[test]
fn expansions_stay_short_enough_to_read() {
    for (name, most) in [("fibonacci", 85), ("guard", 235)] {
        let lines = expand(&in_workspace(&format!("tests/expand/{name}.rs")))
            .lines()
            .count();
        assert!(lines <= most, "`{name}` takes {lines} lines");
    }
}

#[test]
fn the_manual_lists_the_real_expansion() {
    let (manual, source) = (
        read(&in_workspace("docs/transform.md")),
        in_workspace("tests/expand/fibonacci.rs"),
    );
    assert!(
        manual.contains(&read(&source)),
        "docs/transform.md shows another function"
    );
    let expansion = expand(&source);
    assert!(
        manual.contains(&format!("```rust\n{expansion}")),
        "docs/transform.md must list:\n{expansion}"
    );
}
