//! Builds and runs programs in a scratch workspace, which has a package for each edition.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::generate::{EDITIONS, Program};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Scratch {
    folder: PathBuf,
    /// Keeps a second run of the test out of the folder.
    _lock: File,
}

/// Why each program failed, by seed.
type Reasons = BTreeMap<u64, String>;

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
            lib = {{ path = '{ROOT}/tests/random_programs/oracle.rs' }}
            profile.dev = {{ debug = false, incremental = false }}
            [dependencies]
            {core}
            postcard = {{ version = '1', default-features = false, features = ['alloc'] }}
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

    /// The programs that do not compile, or that behave differently as coroutines.
    pub fn failures<'a>(&self, programs: &'a [Program]) -> Vec<(&'a Program, String)> {
        let mut reasons = Reasons::new();
        // A program that does not compile is left out, so that the others still run.
        let binaries = loop {
            let is_left = |program: &&Program| !reasons.contains_key(&program.seed);
            self.write_sources(&programs.iter().filter(is_left).collect::<Vec<_>>());
            match self.build() {
                Ok(binaries) => break binaries,
                Err(errors) => reasons.extend(errors),
            }
        };
        let mut finished = reasons.len();
        for binary in binaries {
            let output = Command::new(binary).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            for line in String::from_utf8(output.stdout).unwrap().lines() {
                let (seed, outcome): (u64, Result<(), String>) =
                    serde_json::from_str(line).unwrap();
                reasons.extend(outcome.err().map(|reason| (seed, reason)));
                finished += 1;
            }
        }
        assert_eq!(finished, programs.len(), "some programs did not run");
        let with_reason = |program: &'a Program| Some((program, reasons.remove(&program.seed)?));
        programs.iter().filter_map(with_reason).collect()
    }

    fn write_sources(&self, programs: &[&Program]) {
        for edition in EDITIONS {
            let sources = format!("edition{edition}/src");
            if self.folder.join(&sources).exists() {
                fs::remove_dir_all(self.folder.join(&sources)).unwrap();
            }
            let (mut modules, mut calls) = (String::new(), String::new());
            for program in programs.iter().filter(|program| program.edition == edition) {
                let seed = program.seed;
                self.write(&format!("{sources}/seed{seed}.rs"), &program.module());
                writeln!(modules, "mod seed{seed};").unwrap();
                writeln!(calls, "oracle::report({seed}, seed{seed}::check());").unwrap();
            }
            let main = format!("#![allow(warnings)]\n{modules}fn main() {{\n{calls}}}\n");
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
            if message["message"]["level"] == "error" {
                let text = message["message"]["rendered"].as_str().unwrap();
                match seed_in(text) {
                    Some(seed) => _ = reasons.entry(seed).or_insert_with(|| text.to_owned()),
                    None => others.push_str(text),
                }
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

/// The program whose file an error points to.
fn seed_in(error: &str) -> Option<u64> {
    let mut rests = error.split("seed").skip(1);
    rests.find_map(|rest| rest.split_once(".rs")?.0.parse().ok())
}
