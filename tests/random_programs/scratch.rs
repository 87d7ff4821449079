//! Builds and runs programs in a scratch workspace, which has a package for each edition.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::generate::EDITIONS;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A program with a function `check`. Its name is a word and a seed.
pub struct Module {
    pub name: String,
    pub edition: u32,
    pub text: String,
}

pub struct Scratch {
    folder: PathBuf,
    /// Keeps a second run of the test out of the folder.
    _lock: File,
}

/// A message for each of some programs, by name.
type Reasons = BTreeMap<String, String>;

/// What became of a program.
pub struct Verdict {
    pub error: Option<String>,
    /// How the coroutine behaved differently.
    pub difference: Option<String>,
}

impl Scratch {
    pub fn new() -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random_programs");
        fs::create_dir_all(&folder).unwrap();
        let lock = File::create(folder.join("lock")).unwrap();
        lock.lock().unwrap();
        let scratch = Self {
            folder,
            _lock: lock,
        };
        let core = format!(
            "coroutine-core = {{ path = '{ROOT}/coroutine-core', default-features = false, features = ['serde', 'std'] }}"
        );
        let manifest = format!(
            "workspace = {{ members = ['edition*'] }}
            package = {{ name = 'oracle', edition = '2024' }}
            lib = {{ path = '{ROOT}/tests/random_programs/oracle/mod.rs' }}
            profile.dev = {{ debug = false, incremental = false }}
            [dependencies]
            {core}
            postcard = {{ version = '1', default-features = false, features = ['alloc'] }}
            rmp-serde = '1'
            ron = '0.12'
            serde = {{ version = '1', features = ['derive'] }}
            serde_json = '1'"
        );
        scratch.write("Cargo.toml", &manifest);
        for edition in EDITIONS {
            let manifest = format!(
                "package = {{ name = 'edition{edition}', edition = '{edition}' }}
                [dependencies]
                {core}
                oracle = {{ path = '..' }}"
            );
            scratch.write(&format!("edition{edition}/Cargo.toml"), &manifest);
        }
        // These versions are downloaded already, since this test was built with them.
        let versions = Path::new(ROOT).join("Cargo.lock");
        fs::copy(versions, scratch.folder.join("Cargo.lock")).unwrap();
        scratch
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// One verdict for each program.
    pub fn verdicts(&self, programs: &[Module]) -> Vec<Verdict> {
        let (mut errors, mut differences) = (Reasons::new(), Reasons::new());
        // A program that does not compile is left out, so that the others still run.
        let binaries = loop {
            let is_left = |program: &&Module| !errors.contains_key(&program.name);
            self.write_sources(&programs.iter().filter(is_left).collect::<Vec<_>>());
            match self.build() {
                Ok(built) => break built,
                Err(more) => errors.extend(more),
            }
        };
        let mut finished = errors.len();
        for binary in binaries {
            let output = Command::new(binary).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            for line in String::from_utf8(output.stdout).unwrap().lines() {
                let (name, outcome): (String, Result<(), String>) =
                    serde_json::from_str(line).unwrap();
                differences.extend(outcome.err().map(|reason| (name, reason)));
                finished += 1;
            }
        }
        assert_eq!(finished, programs.len(), "some programs did not run");
        let verdict = |name: String| Verdict {
            error: errors.remove(&name),
            difference: differences.remove(&name),
        };
        programs
            .iter()
            .map(|program| program.name.clone())
            .map(verdict)
            .collect()
    }

    fn write_sources(&self, programs: &[&Module]) {
        for edition in EDITIONS {
            let sources = format!("edition{edition}/src");
            if self.folder.join(&sources).exists() {
                fs::remove_dir_all(self.folder.join(&sources)).unwrap();
            }
            let (mut modules, mut calls) = (String::new(), String::new());
            for program in programs.iter().filter(|program| program.edition == edition) {
                let name = &program.name;
                self.write(&format!("{sources}/{name}.rs"), &program.text);
                writeln!(modules, "mod {name};").unwrap();
                writeln!(calls, "oracle::report(\"{name}\", {name}::check());").unwrap();
            }
            let main = format!("#![allow(unused)]\n{modules}fn main() {{\n{calls}}}\n");
            self.write(&format!("{sources}/main.rs"), &main);
        }
    }

    /// Returns the binaries, or the first error in each program that has one.
    fn build(&self) -> Result<Vec<PathBuf>, Reasons> {
        let output = Command::new(env!("CARGO"))
            .args(["build", "--workspace", "--offline", "--keep-going"])
            .args(["--message-format=json", "--target-dir=target"])
            .current_dir(&self.folder)
            .output()
            .unwrap();
        let (mut binaries, mut reasons, mut others) = (Vec::new(), Reasons::new(), String::new());
        for line in String::from_utf8(output.stdout).unwrap().lines() {
            let message: Value = serde_json::from_str(line).unwrap();
            binaries.extend(message["executable"].as_str().map(PathBuf::from));
            let message = &message["message"];
            let text = message["rendered"].as_str().unwrap_or_default();
            if message["level"] != "error" {
                continue;
            }
            match program_in(text) {
                Some(name) => _ = reasons.entry(name).or_insert_with(|| text.to_owned()),
                None => others.push_str(text),
            }
        }
        if output.status.success() {
            return Ok(binaries);
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(!reasons.is_empty(), "the build failed:\n{others}{stderr}");
        Err(reasons)
    }
}

/// The program whose file a message points to.
fn program_in(message: &str) -> Option<String> {
    let is_program = |stem: &&str| {
        ["edit", "narrow", "place", "wide"]
            .iter()
            .filter_map(|word| stem.strip_prefix(word))
            .any(|seed| seed.parse::<u64>().is_ok())
    };
    let mut stems = message
        .split(['/', '\\'])
        .filter_map(|rest| Some(rest.split_once(".rs")?.0));
    stems.find(is_program).map(str::to_owned)
}
