//! `check`, on crates that it really builds.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Output, command, output};

/// A workspace whose one member, `game`, has this library. Gives the member's folder.
fn package(name: &str, library: &str) -> PathBuf {
    let (root, checkout) = (
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(name),
        Path::new(env!("CARGO_MANIFEST_DIR")).join(".."),
    );
    std::fs::create_dir_all(root.join("game/src")).unwrap();
    std::fs::copy(checkout.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    let core = checkout.join("coroutine-core");
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\ncoroutine-core = {{ path = '{}' }}",
        core.display()
    );
    for (path, text) in [
        (
            "Cargo.toml",
            "[workspace]\nmembers = ['game']\nresolver = '3'",
        ),
        ("game/Cargo.toml", &manifest),
        ("game/src/helpers.rs", include_str!("helpers.rs")),
        ("game/src/lib.rs", library),
    ] {
        std::fs::write(root.join(path), text).unwrap();
    }
    root.join("game")
}

fn check(mut command: Command, folder: &Path, flags: &[&str]) -> Output {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("target");
    output(
        command
            .args(["check", "--quiet"])
            .args(flags)
            .env("CARGO_TARGET_DIR", target)
            .current_dir(folder),
    )
}

#[test]
fn each_error_of_a_yield_names_the_local_the_yield_and_a_rewrite() {
    // As Windows may save it, which moves every byte offset.
    let file = format!(
        "\u{feff}{}",
        include_str!("refused.rs")
            .replace("\r\n", "\n")
            .replace('\n', "\r\n")
    );
    let folder = package("refused", &file);
    let json = check(command(), &folder, &["--message-format", "json"]);
    let messages = json
        .out
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["message"].take());
    let errors: Vec<_> = messages
        .filter(|message| message["level"] == "error")
        .collect();
    let text = check(command(), &folder, &[]);
    assert_eq!(
        (json.code, text.code, &*text.out),
        (Some(101), Some(101), "")
    );

    let marked =
        file.lines().zip(1..).skip(1).filter_map(|(line, number)| {
            Some((number, line.split_once("//~ ")?.1.split_once(" | ")?))
        });
    let marked: Vec<_> = marked.collect();
    assert_eq!(errors.len(), marked.len(), "{}", text.err);
    for (line, (message, help)) in marked {
        let message = format!("{message} the yield on line {line}");
        let error = errors
            .iter()
            .find(|error| error["message"] == message)
            .unwrap_or_else(|| panic!("no {message:?} in {}", text.err));
        assert!(
            error["children"][0]["message"]
                .as_str()
                .unwrap()
                .contains(help),
            "{error}"
        );
        let [start, end] =
            ["byte_start", "byte_end"].map(|key| error["spans"][1][key].as_u64().unwrap() as usize);
        assert!(
            error["spans"][1]["line_start"] == line
                && ["yield_", "yield_from"].contains(&&file[start..end]),
            "{error}"
        );
        assert!(text.err.contains(error["rendered"].as_str().unwrap()));
    }
    assert!(!text.err.contains("__Coroutine") && !text.err.contains('\x1b'));

    let short = check(command(), &folder, &["--message-format=short"]).err;
    assert!(
        short
            .lines()
            .any(|line| line.starts_with("game/src/lib.rs:")
                && line.contains("`r` borrows `v` across")),
        "{short}"
    );
}

#[test]
fn other_messages_and_the_status_pass_through() {
    let wrong = include_str!("ordinary.rs");
    for (name, library, code) in [
        ("wrong", wrong, 101),
        ("warned", "pub fn f() { let unused = 1; }", 0),
    ] {
        let folder = package(name, library);
        // Of two targets that fail, either may be named first.
        let targets = if code == 0 { "--all-targets" } else { "--lib" };
        for flags in [
            &[targets][..],
            &["--message-format=short"],
            &["--color", "always"],
            &["--message-format=json"],
        ] {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.env_remove("CARGO_TERM_COLOR");
            let (ours, cargos) = (
                check(command(), &folder, flags),
                check(cargo, &folder, flags),
            );
            // The other lines tell what was fresh, in any order.
            let messages = |output: &Output| {
                output
                    .out
                    .lines()
                    .filter(|line| {
                        !line.contains("\"compiler-artifact\"")
                            && !line.contains("\"build-script-executed\"")
                    })
                    .map(str::to_owned)
                    .collect::<Vec<_>>()
            };
            assert_eq!(
                (ours.code, &ours.err, messages(&ours)),
                (cargos.code, &cargos.err, messages(&cargos)),
                "{flags:?}"
            );
            assert_eq!(ours.code, Some(code));
        }
        let misspelt = check(command(), &folder, &["--no-such-flag"]);
        assert!(
            misspelt.code == Some(1)
                && misspelt
                    .err
                    .contains("unexpected argument '--no-such-flag'")
        );
    }
}
