//! The compile errors that users get. `TRYBUILD=overwrite cargo test --test ui` records them anew.

/// The mistakes that rustc reports more than once. It refuses `yield` before any macro sees it, a borrowed
/// local both as moved and as not living long enough, and a child or a loan wherever that is used.
const SEVERAL_FROM_RUSTC: [(&str, usize); 4] = [
    ("answers_without_a_parent_that_takes_them.rs", 3),
    ("function_borrows_self.rs", 2),
    ("lent_twice.rs", 2),
    ("native_yield.rs", 2),
];

/// The name and the recorded text of each case.
fn messages() -> impl Iterator<Item = (String, String)> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ui");
    let files = [root.join("serde"), root].map(|folder| folder.read_dir().unwrap());
    let paths = files
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    let cases = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    cases.map(|case| {
        let text = std::fs::read_to_string(case.with_extension("stderr")).unwrap();
        (case.file_name().unwrap().display().to_string(), text)
    })
}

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
    for (name, text) in messages() {
        let count = |start| text.lines().filter(|line| line.starts_with(start)).count();
        let several = SEVERAL_FROM_RUSTC.iter().find(|(case, _)| *case == name);
        let errors = several.map_or(1, |(_, count)| *count);
        assert_eq!((count("error"), count("warning")), (errors, 0), "{name}");
    }
}

#[test]
fn no_message_shows_a_name_that_cannot_be_placed() {
    for (name, text) in messages() {
        for shown in ["`state`", "`slots`", "`self_", "__State", "__Loop", "use<"] {
            assert!(!text.contains(shown), "{name} shows {shown}");
        }
    }
}
