//! Compiles a batch of modules into one program and runs each, leaving out those that rustc refuses.
//!
//! Cargo builds only the libraries. A batch goes straight to rustc, so that several can be under way
//! in one folder, each with its own rounds of errors.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The first line of a program. Each module has a later line to itself, so an error's line names it.
const HEADER: &str = "#![allow(warnings)] \
    use {std::fmt::Write, support::{driver::*, vocabulary::*}}; \
    macro_rules! make { ($name:ty) => { part().made::<$name>() } }";

/// The first error in a module.
#[derive(Clone)]
pub struct Refusal {
    pub code: String,
    pub message: String,
}

/// The log of a module, if it compiles.
pub type Outcome = Result<String, Refusal>;

pub struct Scratch {
    folder: PathBuf,
    /// Keeps a second run of the test out of the folder.
    _lock: File,
}

impl Scratch {
    pub fn new() -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("crossing");
        fs::create_dir_all(&folder).unwrap();
        let lock = File::create(folder.join("lock")).unwrap();
        lock.lock().unwrap();
        let manifest = format!(
            "workspace = {{}}
            package = {{ name = 'support', edition = '2024' }}
            lib = {{ path = '{ROOT}/tests/crossing/support/mod.rs' }}
            profile.dev = {{ debug = false, incremental = false }}
            [dependencies]
            coroutine-core = {{ path = '{ROOT}/coroutine-core', default-features = false, features = ['std'] }}"
        );
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        // These versions are downloaded already, since this test was built with them.
        fs::copy(
            Path::new(ROOT).join("Cargo.lock"),
            folder.join("Cargo.lock"),
        )
        .unwrap();
        let output = Command::new(env!("CARGO"))
            .args(["build", "--offline", "--target-dir=target"])
            .args(["--package=support", "--package=coroutine-core"])
            .current_dir(&folder)
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "the build failed:\n{stderr}");
        Self {
            folder,
            _lock: lock,
        }
    }

    /// One outcome for each module. Calls that overlap must differ in `name`.
    pub fn outcomes(&self, name: &str, edition: &str, modules: &[String]) -> Vec<Outcome> {
        let mut refusals = vec![None; modules.len()];
        // An error in an early pass of rustc hides those of later ones, so this takes a few rounds.
        loop {
            let source = program(modules, &refusals);
            fs::write(self.folder.join(name).with_extension("rs"), source).unwrap();
            let Err(messages) = self.compile(name, edition) else {
                break;
            };
            let known = refusals.iter().flatten().count();
            for (index, refusal) in errors(&messages, &format!("{name}.rs"), modules.len()) {
                refusals[index].get_or_insert(refusal);
            }
            let has_more = refusals.iter().flatten().count() > known;
            assert!(has_more, "the build failed outside any case:\n{messages}");
        }
        let outcome = |(index, refusal): (_, Option<_>)| match refusal {
            Some(refusal) => Err(refusal),
            None => Ok(self.run(name, index)),
        };
        refusals.into_iter().enumerate().map(outcome).collect()
    }

    /// The error is rustc's messages, as lines of JSON.
    fn compile(&self, name: &str, edition: &str) -> Result<(), String> {
        let output = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
            .args([&format!("{name}.rs"), "--edition", edition])
            .args(["--error-format=json", "--json=diagnostic-short"])
            .args(["-Ccodegen-units=1", "-Ldependency=target/debug/deps"])
            .arg("--extern=support=target/debug/libsupport.rlib")
            .arg("--extern=coroutine_core=target/debug/libcoroutine_core.rlib")
            .current_dir(&self.folder)
            .output()
            .unwrap();
        if output.status.success() {
            return Ok(());
        }
        Err(String::from_utf8_lossy(&output.stderr).into_owned())
    }

    /// Each module gets a process, so that an abort is a difference like any other.
    fn run(&self, name: &str, index: usize) -> String {
        let output = Command::new(self.folder.join(name))
            .arg(index.to_string())
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&output.stdout);
        format!("{log}{}", output.status)
    }
}

fn program(modules: &[String], refusals: &[Option<Refusal>]) -> String {
    let (mut text, mut arms) = (format!("{HEADER}\n"), String::new());
    for (index, module) in modules.iter().enumerate() {
        if refusals[index].is_none() {
            write!(text, "mod case{index} {{ use super::*; {module} }}").unwrap();
            write!(arms, "\"{index}\" => case{index}::start, ").unwrap();
        }
        text.push('\n');
    }
    let start = format!("match &*std::env::args().nth(1).unwrap() {{ {arms} _ => panic!() }}");
    text + &format!("fn main() {{ support::driver::main({start}) }}\n")
}

/// Each error that points into one of `count` modules, with the index of that module.
fn errors(messages: &str, file: &str, count: usize) -> Vec<(usize, Refusal)> {
    let (mut errors, mut unplaced) = (Vec::new(), None);
    for line in messages.lines() {
        let message: Value = serde_json::from_str(line).unwrap_or_default();
        if message["level"] == "error" {
            let text = |text: &Value| text.as_str().unwrap_or("error").to_owned();
            unplaced = Some(Refusal {
                code: text(&message["code"]["code"]),
                message: text(&message["message"]),
            });
        } else if message["level"] != "note" {
            continue;
        }
        // An error in a library's constant leaves it to the next message to say who used it.
        if let Some(index) = module_of(&message, file, count) {
            errors.extend(unplaced.take().map(|refusal| (index, refusal)));
        }
    }
    errors
}

fn module_of(message: &Value, file: &str, count: usize) -> Option<usize> {
    let mut spans = message["spans"].as_array()?.iter();
    let mut notes = message["children"].as_array()?.iter();
    spans
        .find_map(|span| module_at(span, file, count))
        .or_else(|| notes.find_map(|note| module_of(note, file, count)))
}

/// The module that holds a span, or that called the macro which does.
fn module_at(span: &Value, file: &str, count: usize) -> Option<usize> {
    let index = (span["line_start"].as_u64()? as usize).checked_sub(2);
    index
        .filter(|&index| span["file_name"] == file && index < count)
        .or_else(|| module_at(&span["expansion"]["span"], file, count))
}
