//! Finds the libraries and programs of the package or workspace that the command is run in.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct Located {
    root: PathBuf,
}

#[derive(Deserialize)]
pub struct Workspace {
    /// The folder of the manifest that was asked for.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The folder that rustc's paths start from.
    pub workspace_root: PathBuf,
    /// Those inside `folder`, with only the targets that are shipped.
    pub packages: Vec<Package>,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub manifest_path: PathBuf,
    pub features: serde_json::Map<String, serde_json::Value>,
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
}

const LEFT_OUT: [&str; 5] = ["bench", "custom-build", "example", "proc-macro", "test"];

impl Workspace {
    pub fn of(manifest: Option<&Path>) -> io::Result<Self> {
        let Located { root: manifest } = ask(&["locate-project"], manifest)?;
        let mut this: Self = ask(
            &["metadata", "--no-deps", "--format-version=1"],
            Some(&manifest),
        )?;
        this.folder = manifest.parent().unwrap_or(&manifest).to_owned();
        (this.packages).retain(|package| package.manifest_path.starts_with(&this.folder));
        for package in &mut this.packages {
            (package.targets)
                .retain(|target| !target.kind.iter().any(|kind| LEFT_OUT.contains(&&**kind)));
        }
        Ok(this)
    }
}

fn ask<T: DeserializeOwned>(arguments: &[&str], manifest: Option<&Path>) -> io::Result<T> {
    let mut cargo = crate::cargo();
    cargo.args(arguments);
    if let Some(manifest) = manifest {
        cargo.arg("--manifest-path").arg(manifest);
    }
    let output = cargo.output()?;
    if !output.status.success() {
        let reason = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(
            reason.trim().trim_start_matches("error: "),
        ));
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
