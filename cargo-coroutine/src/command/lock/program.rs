//! Builds the user's code with a test beside each savable coroutine, and puts questions to those tests.
//!
//! Each target is built twice. As it ships, it names its savable coroutines, so that none goes unnoticed.
//! As a test, it answers for them.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::{fs, io};

use coroutine_compiler::{PROBED_TARGET, SAVABLE};
use coroutine_core::__private::lock::{self, Report, Request, Shape};

use super::package::{Package, Target, Workspace};
use super::record::Features;
use crate::file;

/// A savable coroutine of the code that ships.
#[derive(PartialEq)]
pub struct Savable {
    pub name: String,
    /// As `file:line`.
    pub site: String,
}

pub struct Program<'a> {
    pub workspace: &'a Workspace,
    pub savable: Vec<Savable>,
    tests: Vec<PathBuf>,
}

impl<'a> Program<'a> {
    pub fn build(workspace: &'a Workspace, features: &Features) -> io::Result<Self> {
        let is_known = |name: &&String| {
            workspace
                .packages
                .iter()
                .any(|it| it.features.contains_key(*name))
        };
        if let Some(unknown) = features.features.iter().find(|name| !is_known(name)) {
            return Err(io::Error::other(format!(
                "no package has the feature `{unknown}`"
            )));
        }
        let (savable, tests) = (Vec::new(), Vec::new());
        let mut this = Self {
            workspace,
            savable,
            tests,
        };
        for package in &workspace.packages {
            for target in &package.targets {
                this.add(package, target, features)?;
            }
        }
        Ok(this)
    }

    fn add(&mut self, package: &Package, target: &Target, features: &Features) -> io::Result<()> {
        let shipped = compile(package, target, features, "dev", &[])?;
        let messages = String::from_utf8_lossy(&shipped.stderr);
        if !shipped.status.success() && messages.contains("requires the features") {
            return Ok(());
        }
        succeeded(&shipped)?;
        let named = messages
            .lines()
            .filter_map(|line| line.strip_prefix(SAVABLE)?.split_once(' '));
        let savable: Vec<_> = named
            .map(|(name, site)| Savable {
                name: name.into(),
                site: site.into(),
            })
            .collect();
        // A program without coroutines of its own may still have the registry.
        if savable.is_empty() && self.savable.is_empty() {
            return Ok(());
        }
        let alone = savable
            .iter()
            .map(|it| &*it.site)
            .filter(|site| self.stands_alone(site));
        let probed = compile(package, target, features, "test", &Vec::from_iter(alone))?;
        succeeded(&probed)?;
        let artifacts = String::from_utf8_lossy(&probed.stdout);
        let artifacts = artifacts
            .lines()
            .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let tests = artifacts.filter(|artifact| artifact["profile"]["test"] == true);
        (self.tests)
            .extend(tests.filter_map(|test| test["executable"].as_str().map(PathBuf::from)));
        self.savable.extend(savable);
        Ok(())
    }

    /// The file and the line.
    pub fn locate<'s>(&self, site: &'s str) -> Option<(&'s str, PathBuf, usize)> {
        let (file, line) = site.rsplit_once(':')?;
        Some((
            file,
            self.workspace.workspace_root.join(file),
            line.parse().ok()?,
        ))
    }

    fn stands_alone(&self, site: &str) -> bool {
        let find = |(_, path, line): (_, PathBuf, _)| {
            let sites = file::read(&path).ok()?.coroutines().ok()?;
            Some(
                sites
                    .iter()
                    .any(|site| site.line == line && site.stands_alone()),
            )
        };
        self.locate(site).and_then(find).unwrap_or_default()
    }

    /// The reports of what ships, by path.
    pub fn ask(&self, request: &Request) -> io::Result<Vec<Report>> {
        let (folder, place) = (tempfile::tempdir()?, tempfile::tempdir()?);
        fs::write(folder.path().join(lock::REQUEST), lock::encode(request))?;
        for test in &self.tests {
            let mut command = Command::new(test);
            // The user's `Deserialize` gets made-up names, and had better not find files by them.
            command
                .arg("coroutine_lock")
                .current_dir(&place)
                .env(lock::FOLDER, folder.path());
            let output = command.output()?;
            if !output.status.success() {
                let [out, err] =
                    [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
                return Err(io::Error::other(format!(
                    "the tests that read the types have failed:\n{out}{err}"
                )));
            }
        }
        let mut reports = Vec::new();
        for entry in fs::read_dir(&folder)? {
            let path = entry?.path();
            if !path.ends_with(lock::REQUEST) {
                reports.push(lock::decode::<Report>(fs::read(path)?).map_err(io::Error::other)?);
            }
        }
        let ships = |site: &String| self.savable.iter().any(|it| it.site == *site);
        reports.retain(|report| report.site.as_ref().is_none_or(ships));
        reports.sort_by(|a, b| (&a.path, &a.site).cmp(&(&b.path, &b.site)));
        Ok(reports)
    }

    /// For each path and shape, why that subject refuses one of those saves.
    pub fn load(&self, attempts: Vec<(&str, Shape)>) -> io::Result<Vec<Option<String>>> {
        let (mut request, mut places) = (Request::default(), Vec::new());
        for (path, shape) in attempts {
            let shapes = request.saves.entry(path.to_owned()).or_default();
            places.push((path, shapes.len()));
            shapes.push(shape);
        }
        let reports = if places.is_empty() {
            Vec::new()
        } else {
            self.ask(&request)?
        };
        // A library and its program can have a path in common, and then both must load it.
        let refusal = |(path, at): (&str, usize)| {
            let mut own = reports.iter().filter(|report| report.path == path);
            own.find_map(|report| report.refusals.get(at)?.clone())
        };
        Ok(places.into_iter().map(refusal).collect())
    }
}

fn compile(
    package: &Package,
    target: &Target,
    features: &Features,
    profile: &str,
    alone: &[&str],
) -> io::Result<Output> {
    let mut cargo = crate::cargo();
    cargo.args([
        "rustc",
        "--quiet",
        "--message-format=json-render-diagnostics",
        "--profile",
        profile,
    ]);
    cargo.arg("--manifest-path").arg(&package.manifest_path);
    let is_program = target.kind.iter().any(|kind| kind == "bin");
    match is_program {
        true => cargo.args(["--bin", &target.name]),
        false => cargo.arg("--lib"),
    };
    cargo.args(features.all_features.then_some("--all-features"));
    cargo.args(
        features
            .no_default_features
            .then_some("--no-default-features"),
    );
    for feature in features
        .features
        .iter()
        .filter(|it| package.features.contains_key(*it))
    {
        cargo.args(["--features", feature]);
    }
    // Cargo knows nothing of the variable, and keeps this build apart from others by its flags.
    cargo.args(["--", "--cap-lints=allow", "--cfg=coroutine_lock"]);
    let (own, binary) = (
        target.name.replace('-', "_"),
        if is_program { &*target.name } else { "" },
    );
    let wanted = format!(
        "{}/{own}/{binary}\n{profile}\n{}",
        package.name,
        alone.join("\n")
    );
    cargo.env(PROBED_TARGET, wanted).output()
}

fn succeeded(build: &Output) -> io::Result<()> {
    let messages = String::from_utf8_lossy(&build.stderr);
    let errors: Vec<_> = messages
        .lines()
        .filter(|line| !line.starts_with(SAVABLE))
        .collect();
    match build.status.success() {
        true => Ok(()),
        false => Err(io::Error::other(format!(
            "the code and its unit tests must build:\n{}",
            errors.join("\n")
        ))),
    }
}
