//! Compares the expansion of each file in `tests/expand` with the snapshot beside it.
//!
//! `SNAPSHOTS=overwrite cargo test -p coroutine-compiler` records them anew.

use std::path::Path;

use quote::ToTokens;

fn expand(source: &str) -> String {
    let mut function: syn::ItemFn = syn::parse_str(source).unwrap();
    let options = function
        .attrs
        .remove(0)
        .meta
        .require_list()
        .map(|list| list.tokens.clone());
    let expansion = crate::coroutine(options.unwrap_or_default(), function.into_token_stream());
    prettyplease::unparse(&syn::parse2(expansion.tokens).unwrap())
}

#[test]
fn expansions_match_their_snapshots() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/expand");
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths
        .filter(|path| !path.to_string_lossy().ends_with(".expanded.rs"))
        .collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        let (actual, snapshot) = (
            expand(&std::fs::read_to_string(&input).unwrap()),
            input.with_extension("expanded.rs"),
        );
        if std::env::var_os("SNAPSHOTS").is_some_and(|mode| mode == "overwrite") {
            std::fs::write(&snapshot, &actual).unwrap();
        }
        let expected = std::fs::read_to_string(&snapshot)
            .unwrap_or_default()
            .replace("\r\n", "\n");
        assert!(
            actual == expected,
            "{} now expands to:\n{actual}",
            input.display()
        );
    }
}
