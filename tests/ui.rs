//! The compile errors that users get. `TRYBUILD=overwrite cargo test --test ui` records them anew.

/// rustc reports a borrowed local that is not `Copy` twice: as moved while borrowed, and as not living
/// long enough. And it refuses `yield` before any macro sees it.
const TWO_FROM_RUSTC: [&str; 2] = ["function_borrows_self.rs", "native_yield.rs"];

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
        let errors = if TWO_FROM_RUSTC.contains(&&*name) {
            2
        } else {
            1
        };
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
