//! The lock file.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use coroutine_core::__private::lock::{Report, Shape};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const VERSION: u32 = 2;

/// The key of the map that stands for one of the shared shapes.
const SAME_AS: &str = "same as";

/// A set of alternatives with more bytes than this is written once, however often it occurs.
const MAX_UNSHARED: usize = 200;

/// How far shared shapes can refer to each other.
const MAX_REFERENCES: usize = 256;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Features {
    /// The features to build with [default: those of the lock]
    #[arg(long, short = 'F', value_delimiter = ',')]
    pub features: Vec<String>,
    /// Build with all features
    #[arg(long)]
    pub all_features: bool,
    /// Build without the default features
    #[arg(long)]
    pub no_default_features: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lock {
    pub build: Features,
    /// The user writes these: values for each `function.local` whose type does not say what it takes.
    pub examples: BTreeMap<String, Vec<Value>>,
    /// What the saves lack, and why.
    pub unjudged: BTreeMap<String, String>,
    /// By path, the keys that formats 1 and 2 had for the states of a coroutine, in source order.
    pub older: BTreeMap<String, Vec<String>>,
    /// By path, a shape for each state.
    pub saves: BTreeMap<String, Vec<Shape>>,
    shapes: BTreeMap<String, Shape>,
    /// Whether the file is of version 1, which has no saves.
    #[serde(skip)]
    pub is_of_sources: bool,
}

/// Version 1, which was made from source text.
#[derive(Deserialize)]
struct OfSources {
    coroutines: Vec<OlderCoroutine>,
}

#[derive(Deserialize)]
struct OlderCoroutine {
    path: String,
    fingerprint: String,
    states: Vec<OlderState>,
}

#[derive(Deserialize)]
struct OlderState {
    name: String,
    named: bool,
}

/// The name that a save has of the function at this path.
pub fn name_in(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

impl From<OfSources> for Lock {
    fn from(lock: OfSources) -> Self {
        let keys = |coroutine: OlderCoroutine| {
            let key = |state: &OlderState| match (name_in(&coroutine.path), &state.name) {
                (function, name) if state.named => format!("{function}::{name}"),
                (function, name) => format!("{function}::{name}#{}", coroutine.fingerprint),
            };
            // Its paths start at their files, and two can be alike.
            let keys = coroutine.states.iter().map(key).collect();
            (
                format!("{}::{}", coroutine.fingerprint, coroutine.path),
                keys,
            )
        };
        Self {
            older: lock.coroutines.into_iter().map(keys).collect(),
            is_of_sources: true,
            ..Self::default()
        }
    }
}

impl Lock {
    pub fn new(
        build: Features,
        examples: BTreeMap<String, Vec<Value>>,
        reports: &[Report],
    ) -> Self {
        let mut this = Self {
            build,
            examples,
            ..Self::default()
        };
        for report in reports {
            if let Some(saves) = &report.saves {
                this.saves
                    .insert(report.path.clone(), saves.alternatives().to_vec());
            }
            for (local, reason) in &report.unjudged {
                let what = if local.is_empty() {
                    &report.path
                } else {
                    local
                };
                this.unjudged.insert(what.clone(), reason.clone());
            }
        }
        this
    }

    pub fn examples(&self) -> io::Result<BTreeMap<String, Vec<Shape>>> {
        let examples = serde_json::from_value(serde_json::to_value(&self.examples)?);
        examples.map_err(|error| {
            io::Error::other(format!("an example in the lock is no value: {error}"))
        })
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let shown = path.display();
        let text = std::fs::read_to_string(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                format!("there is no `{shown}`; make it with `cargo coroutine lock`")
            }
            _ => format!("cannot read `{shown}`: {error}"),
        });
        let text = text.map_err(io::Error::other)?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
        let damaged = |error: &dyn std::fmt::Display| {
            io::Error::other(format!(
                "`{shown}` is no lock file: {error}; restore it, or delete it and lock anew"
            ))
        };
        let lock = match serde_json::from_str(text).map_err(|error| damaged(&error))? {
            Versioned { version: 1 } => serde_json::from_str::<OfSources>(text).map(Self::from),
            Versioned { version: VERSION } => serde_json::from_str(text),
            Versioned { version } => {
                return Err(io::Error::other(format!(
                    "`{shown}` is of version {version}, and this command reads up to version {VERSION}; update it"
                )));
            }
        };
        let mut lock = lock.map_err(|error| damaged(&error))?;
        let shapes = std::mem::take(&mut lock.shapes);
        let mut all = lock.saves.values_mut().flatten();
        all.try_for_each(|shape| expand(shape, &shapes, 0))
            .map_err(|error| damaged(&error))?;
        Ok(lock)
    }

    /// Each state and each shared shape has a line, so that a change shows well in version control.
    pub fn text(&self) -> String {
        let (mut saves, mut shapes) = (self.saves.clone(), BTreeMap::new());
        saves
            .values_mut()
            .flatten()
            .for_each(|shape| share(shape, &mut shapes));
        let fields = [
            ("version", VERSION.to_string()),
            ("build", json(&self.build)),
            ("examples", lines(&self.examples, |all| list(all))),
            ("unjudged", lines(&self.unjudged, json)),
            ("older", lines(&self.older, json)),
            ("saves", lines(&saves, |all| list(all))),
            ("shapes", lines(&shapes, json)),
        ];
        let fields = fields.map(|(name, value)| format!("  {}: {value}", json(&name)));
        format!("{{\n{}\n}}\n", fields.join(",\n"))
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a lock has only text for keys")
}

fn lines<T>(entries: &BTreeMap<String, T>, write: impl Fn(&T) -> String) -> String {
    let line = |(key, value)| format!("\n    {}: {}", json(key), write(value));
    let end = if entries.is_empty() { "" } else { "\n  " };
    format!(
        "{{{}{end}}}",
        Vec::from_iter(entries.iter().map(line)).join(",")
    )
}

fn list(items: &[impl Serialize]) -> String {
    let items: Vec<_> = items
        .iter()
        .map(|item| format!("\n      {}", json(item)))
        .collect();
    format!("[{}\n    ]", items.join(","))
}

fn share(shape: &mut Shape, shapes: &mut BTreeMap<String, Shape>) {
    shape
        .parts()
        .iter_mut()
        .for_each(|part| share(part, shapes));
    if let Shape::OneOf(_) = shape
        && let (MAX_UNSHARED.., hash) = shape.digest()
    {
        let name = format!("{hash:016x}");
        let reference = Shape::Map(vec![Shape::text(SAME_AS), Shape::text(&name)]);
        shapes.insert(name, std::mem::replace(shape, reference));
    }
}

fn expand(shape: &mut Shape, shapes: &BTreeMap<String, Shape>, depth: usize) -> Result<(), String> {
    if let Shape::Map(entry) = shape
        && let [key, name] = &entry[..]
        && let (Some(SAME_AS), Some(name)) = (key.as_text(), name.as_text())
    {
        let shared = shapes.get(name).filter(|_| depth < MAX_REFERENCES);
        *shape = shared
            .ok_or_else(|| format!("the shape {name} is missing, or is part of itself"))?
            .clone();
        return expand(shape, shapes, depth + 1);
    }
    shape
        .parts()
        .iter_mut()
        .try_for_each(|part| expand(part, shapes, depth))
}
