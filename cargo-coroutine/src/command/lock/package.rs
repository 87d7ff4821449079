//! Finds the source files of the package or workspace that the command is run in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct Located {
    root: PathBuf,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
    src_path: PathBuf,
}

/// What is not shipped.
const LEFT_OUT: [&str; 4] = ["bench", "custom-build", "example", "test"];

/// The folder of the manifest, and the files of the libraries and programs of each package in it.
pub fn files(manifest: Option<&Path>) -> io::Result<(PathBuf, BTreeSet<PathBuf>)> {
    let Located { root: manifest } = ask(&["locate-project"], manifest)?;
    let metadata: Metadata = ask(
        &["metadata", "--no-deps", "--format-version=1"],
        Some(&manifest),
    )?;
    let root = manifest.parent().unwrap_or(&manifest).to_owned();
    let mut files = BTreeSet::new();
    for package in metadata
        .packages
        .iter()
        .filter(|it| it.manifest_path.starts_with(&root))
    {
        let is_shipped =
            |target: &&Target| !target.kind.iter().any(|kind| LEFT_OUT.contains(&&**kind));
        for target in package.targets.iter().filter(is_shipped) {
            let folder = target.src_path.parent().unwrap_or(&root);
            walk(folder, &mut files).map_err(|error| {
                io::Error::other(format!("cannot read `{}`: {error}", folder.display()))
            })?;
        }
    }
    Ok((root, files))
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

fn walk(folder: &Path, files: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    let is_package = folder.join("Cargo.toml").exists();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name());
        let name = name.to_string_lossy();
        if name.starts_with('.')
            || (is_package && ["benches", "examples", "target", "tests"].contains(&&*name))
        {
            continue;
        }
        // A link to a folder is not followed, since it could lead round in a circle.
        if entry.file_type()?.is_dir() && !path.join("Cargo.toml").exists() {
            walk(&path, files)?;
        } else if name.ends_with(".rs") && path.is_file() {
            files.insert(path);
        }
    }
    Ok(())
}
