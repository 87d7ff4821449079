//! Small packages outside the workspace, and the cargo commands that are timed in them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const WORKSPACE: &str = env!("CARGO_MANIFEST_DIR");

pub struct Project {
    folder: PathBuf,
}

impl Project {
    /// A binary package that is held to the versions in the workspace's lock file.
    pub fn new(name: &str, dependencies: &str, main: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("compile_cost")
            .join(name);
        fs::create_dir_all(folder.join("src")).expect("cannot create the package's folder");
        let project = Self { folder };
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[workspace]");
        project.write("Cargo.toml", &format!("{package}\n\n{dependencies}"));
        project.write("Cargo.lock", &read("Cargo.lock"));
        project.write("src/main.rs", main);
        project
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.folder.join(file), text).expect("cannot write to the package's folder");
    }

    /// Runs cargo there, with nothing cached from anywhere else.
    pub fn cargo(&self, command: &str) {
        let output = Command::new(env!("CARGO"))
            .args([command, "--offline", "--quiet"])
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", self.folder.join("target"))
            .env("CARGO_INCREMENTAL", "0")
            .env("RUSTC_WRAPPER", "")
            .output()
            .expect("cannot run cargo");
        assert!(
            output.status.success(),
            "`cargo {command}` failed in {}:\n{}",
            self.folder.display(),
            String::from_utf8_lossy(&output.stderr)
        );
    }

    /// Throws away all that was built.
    pub fn clean(&self) {
        let target = self.folder.join("target");
        if target.exists() {
            fs::remove_dir_all(target).expect("cannot remove the package's build");
        }
    }
}

fn read(file: &str) -> String {
    fs::read_to_string(Path::new(WORKSPACE).join(file)).expect("cannot read the workspace")
}

/// A manifest section that depends on `coroutine-core`.
pub fn on_coroutine_core(default_features: bool) -> String {
    let path = Path::new(WORKSPACE).join("coroutine-core");
    format!(
        "[dependencies]\ncoroutine-core = {{ path = {path:?}, default-features = {default_features} }}\n"
    )
}

/// A manifest section with exactly the dependencies and features of `coroutine-compiler`.
///
/// Cargo builds a macro's dependencies without debug information, so these go without it too.
pub fn on_syn_alone() -> String {
    let manifest = read("coroutine-compiler/Cargo.toml");
    let lines: Vec<_> = manifest
        .lines()
        .skip_while(|line| *line != "[dependencies]")
        .skip(1)
        .take_while(|line| !line.starts_with('['))
        .collect();
    assert!(lines.iter().any(|line| line.starts_with("syn ")));
    let profile = "[profile.dev.package.\"*\"]\ndebug = false";
    format!("[dependencies]\n{}\n{profile}\n", lines.join("\n"))
}
