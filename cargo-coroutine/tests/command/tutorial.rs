//! Follows `docs/tutorial.md` from an empty folder, block by block.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{command, output};

/// Runs each command of a `console` block, and compares the lines that follow it.
fn follow(session: &str, folder: &Path) {
    for step in session.split("$ ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap();
        let mut program = match line.strip_prefix("cargo coroutine ") {
            Some(arguments) => {
                let mut program = command();
                program.args(arguments.split(' '));
                program
            }
            None => {
                assert_eq!(line, "cargo run");
                let mut program = Command::new(env!("CARGO"));
                program.args(["run", "--quiet", "--offline"]);
                program
            }
        };
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("target");
        let ran = output(program.env("CARGO_TARGET_DIR", target).current_dir(folder));
        if shown.starts_with("error") {
            assert!(
                ran.code == Some(1) && ran.err.starts_with(shown),
                "{line}: {}",
                ran.err
            );
        } else {
            assert_eq!(
                (ran.code, &*ran.out),
                (Some(0), shown),
                "{line}: {}",
                ran.err
            );
            assert!(!ran.err.contains("warning"), "{line}: {}", ran.err);
        }
    }
}

#[test]
fn each_step_gives_what_the_tutorial_shows() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let project = tempfile::tempdir().unwrap();
    let folder = project.path();
    fs::create_dir(folder.join("src")).unwrap();
    // These versions are downloaded already.
    fs::copy(checkout.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();

    let page = fs::read_to_string(checkout.join("docs/tutorial.md")).unwrap();
    let (page, quest) = (page.replace("\r\n", "\n"), folder.join("src/quest.rs"));
    let mut sessions = 0;
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("toml", text) => {
                let path = checkout.display().to_string().replace('\\', "/");
                let text = text.replace("../coroutine/", &format!("{path}/"));
                let package = "package = { name = 'village', edition = '2024' }";
                fs::write(
                    folder.join("Cargo.toml"),
                    format!("workspace = {{}}\n{package}\n{text}"),
                )
            }
            ("rust", text) if text.contains("fn main") => {
                fs::write(folder.join("src/main.rs"), text)
            }
            ("rust", text) if text.starts_with("use") => fs::write(&quest, text),
            ("rust", lines) => {
                let changed = lines.split_inclusive('\n').next_back().unwrap();
                fs::write(
                    &quest,
                    fs::read_to_string(&quest).unwrap().replace(changed, lines),
                )
            }
            (_, session) => {
                follow(session, folder);
                sessions += 1;
                continue;
            }
        }
        .unwrap();
    }
    assert_eq!(sessions, 4);
}
