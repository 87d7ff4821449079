//! What a lock file says of the coroutines that can be saved.

use std::collections::HashSet;
use std::ops::Range;

use coroutine_compiler::{Description, Reason, Saved};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Lock {
    pub version: u32,
    pub coroutines: Vec<Coroutine>,
}

/// The fields that are skipped are known only of today's source.
#[derive(Serialize, Deserialize)]
pub struct Coroutine {
    /// From the folder of the manifest, with `/`.
    pub file: String,
    pub path: String,
    pub fingerprint: String,
    pub states: Vec<State>,
    #[serde(skip)]
    pub aliases: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    pub name: String,
    pub named: bool,
    pub locals: Vec<Local>,
    /// The function that makes its child, and the coroutines that this is given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<String>,
    #[serde(skip)]
    pub aliases: Vec<String>,
    #[serde(skip)]
    pub range: Range<usize>,
    #[serde(skip)]
    pub saved: Vec<Saved>,
}

#[derive(Serialize, Deserialize)]
pub struct Local {
    pub key: String,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub ty: Option<String>,
    /// Whether saves have it only for its destructor, if that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub finished: bool,
}

impl Coroutine {
    /// `None` unless it can be saved.
    pub fn new(file: &str, path: &str, description: Description) -> Option<Self> {
        let fingerprint = format!("{:016x}", description.fingerprint?);
        let mut states = description.states;
        // Every version has `Done`, with nothing in it.
        states.pop();
        let state = |state: coroutine_compiler::State| State {
            locals: state.saved.iter().map(Local::new).collect(),
            range: state.span.byte_range(),
            name: state.name,
            named: state.is_stable,
            runs: state.calls,
            aliases: state.aliases,
            saved: state.saved,
        };
        Some(Self {
            file: file.to_owned(),
            path: path.to_owned(),
            fingerprint,
            states: states.into_iter().map(state).collect(),
            aliases: description.aliases,
        })
    }

    /// The name that a save has.
    pub fn name(&self) -> &str {
        self.path.rsplit("::").next().unwrap_or_default()
    }
}

impl Local {
    fn new(saved: &Saved) -> Self {
        let words = |ty: &proc_macro2::TokenStream| ty.to_string().replace(' ', "");
        Self {
            key: (saved.keys.own.first().cloned()).unwrap_or_else(|| saved.name.to_string()),
            ty: saved.ty.as_ref().filter(|_| saved.is_written).map(words),
            finished: !matches!(saved.reason, Reason::Used | Reason::Child),
        }
    }
}

impl Lock {
    pub fn new(mut coroutines: Vec<Coroutine>) -> Self {
        let names: HashSet<_> = coroutines.iter().map(|it| it.name().to_owned()).collect();
        for state in coroutines.iter_mut().flat_map(|it| &mut it.states) {
            // The other calls only make arguments.
            let mut is_first = true;
            (state.runs).retain(|name| std::mem::take(&mut is_first) || names.contains(name));
        }
        Self {
            version: VERSION,
            coroutines,
        }
    }
}
