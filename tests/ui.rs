//! The compile errors that users get. `TRYBUILD=overwrite cargo test --test ui` records them anew.

/// rustc refuses `yield` before any macro sees it. And it reports a borrowed local that is not
/// `Copy` twice: as moved while borrowed, and as not living long enough.
const TWO_FROM_RUSTC: [&str; 4] = [
    "borrow_of_local_in_a_loop.rs",
    "native_yield.rs",
    "borrow_of_local_across_yield.rs",
    "borrow_of_local_in_for.rs",
];

#[test]
fn each_mistake_gives_its_error() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    #[cfg(feature = "serde")]
    cases.compile_fail("tests/ui/serde/*.rs");
}

/// A second error would be noise from the expansion, or from a caller that the fallback let down.
#[test]
fn each_mistake_gives_one_error_and_no_warning() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ui");
    let files = [root.join("serde"), root].map(|folder| folder.read_dir().unwrap());
    let paths = files
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    for case in paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let text = std::fs::read_to_string(case.with_extension("stderr")).unwrap();
        let count = |start| text.lines().filter(|line| line.starts_with(start)).count();
        let errors = if TWO_FROM_RUSTC.iter().any(|name| case.ends_with(name)) {
            2
        } else {
            1
        };
        assert_eq!(
            (count("error"), count("warning")),
            (errors, 0),
            "{}",
            case.display()
        );
    }
}
