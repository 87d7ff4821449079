//! What `cargo coroutine lock` runs inside the user's program, and the messages between the two.
//!
//! In the command's build, the attribute puts a test beside each savable coroutine. That test makes up saves
//! from the real types, one for each state, variant and extreme value. The lock keeps them, and a later
//! check gives them to the real loader.
//!
//! | Module | Job |
//! | --- | --- |
//! | `tracer` | makes up one value, by a list of choices |
//! | `explore` | goes through the choices |
//! | `shape` | holds many saves that differ little |

mod explore;
mod shape;
mod tracer;

use alloc::{
    borrow::ToOwned,
    string::{String, ToString},
    vec::Vec,
};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::{env, format, fs, mem};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::shape::Shape;
use crate::private::encoding::{Decoder, Tree};

/// The variable that names the folder of the messages.
pub const FOLDER: &str = "COROUTINE_LOCK_FOLDER";

/// The name of the file with the [`Request`]. Each other file there is a [`Report`].
pub const REQUEST: &str = "request";

/// What the command asks of every subject.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// Whether to make up saves.
    pub records: bool,
    /// Values for the locals whose types do not say what they take, by `function.local`.
    pub examples: BTreeMap<String, Vec<Shape>>,
    /// Saves to load, by the path of the subject.
    pub saves: BTreeMap<String, Vec<Shape>>,
    /// Keys of states to look for, likewise.
    pub keys: BTreeMap<String, Vec<String>>,
}

/// The answer of one coroutine, or of one name in a registry.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    pub path: String,
    /// Where a coroutine is written, as `file:line`.
    pub site: Option<String>,
    /// Its names, in this version and in older ones.
    pub names: Vec<String>,
    /// The key and the line of each state.
    pub states: Vec<(String, u32)>,
    pub saves: Option<Shape>,
    /// The coroutines that are in those saves.
    pub met: Vec<String>,
    /// Each `function.local` for which not all saves could be made, and why.
    pub unjudged: BTreeMap<String, String>,
    /// For each of the requested shapes, why the first of its saves that is refused is so.
    pub refusals: Vec<Option<String>>,
    /// The requested keys that lead to no state.
    pub lost: Vec<String>,
    /// The keys of the states that the others lead to.
    pub reached: Vec<String>,
}

/// The bytes of a message.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    Tree::of(message)
        .expect("a message is plain data")
        .into_bytes()
}

/// # Errors
///
/// If the other side is of another release.
pub fn decode<T: DeserializeOwned>(bytes: Vec<u8>) -> Result<T, String> {
    let message = Tree::from_bytes(bytes).decoder().value();
    message.map_err(|error| {
        format!("cargo-coroutine and coroutine-core are of different releases: {error}")
    })
}

/// Reads a value, and writes it as a save would have it.
type Copy<'a> = &'a dyn Fn(&mut dyn erased_serde::Deserializer<'_>) -> Result<Tree, String>;

/// Something that saves can hold.
pub(crate) struct Subject<'a> {
    pub path: String,
    pub site: Option<&'a str>,
    /// `None` if it is only read.
    pub copy: Option<Copy<'a>>,
    pub load: &'a dyn Fn(Decoder<'_>) -> Result<(), String>,
}

/// The body of a generated test. `machine` only supplies the type.
pub fn probe<M: Serialize + DeserializeOwned>(path: &str, site: &str, _machine: fn() -> M) {
    // The destructors of values that are made up must not run.
    Subject {
        path: path.to_owned(),
        site: Some(site),
        copy: Some(&|from| {
            let machine =
                mem::ManuallyDrop::new(M::deserialize(from).map_err(|it| it.to_string())?);
            Tree::of(&*machine).map_err(|error| error.to_string())
        }),
        load: &|save| {
            save.value::<M>()
                .map(mem::forget)
                .map_err(|error| error.to_string())
        },
    }
    .answer();
}

/// Reads as a scheduler's save does, which a task needs, and takes a panic for a refusal.
fn guarded<T>(read: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    #[cfg(feature = "scheduler")]
    let read = || {
        let (value, found) = crate::scheduler::description::search(read);
        mem::forget(found);
        value
    };
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err("reading it panics".to_owned()))
}

impl Subject<'_> {
    /// Does nothing unless the command has started the program.
    pub(crate) fn answer(&self) {
        let Some(folder) = env::var_os(FOLDER).map(PathBuf::from) else {
            return;
        };
        let request = fs::read(folder.join(REQUEST)).expect("the command has written its request");
        let report =
            encode(&self.report(&decode(request).unwrap_or_else(|error| panic!("{error}"))));
        let create = |number: u32| fs::File::create_new(folder.join(number.to_string()));
        let is_taken = |file: &std::io::Result<_>| matches!(file, Err(it) if it.kind() == std::io::ErrorKind::AlreadyExists);
        let file = (0..)
            .map(create)
            .find(|file| !is_taken(file))
            .expect("there are numbers enough");
        file.and_then(|mut file| std::io::Write::write_all(&mut file, &report))
            .expect("cannot write a report");
    }

    fn report(&self, request: &Request) -> Report {
        let mut report = Report {
            path: self.path.clone(),
            site: self.site.map(str::to_owned),
            ..Report::default()
        };
        if let Some(copy) = self.copy {
            let keys = explore::explore(copy, request, &mut report).filter(|_| self.site.is_some());
            if let Some(keys) = keys {
                report.names = [keys.layout.name]
                    .iter()
                    .chain(keys.aliases)
                    .map(|&it| it.to_owned())
                    .collect();
                let lines = keys.layout.states.iter().map(|state| state.line);
                report.states = keys
                    .states
                    .iter()
                    .map(|&key| key.to_owned())
                    .zip(lines)
                    .collect();
                for key in request.keys.get(&self.path).into_iter().flatten() {
                    match keys.key_for(key) {
                        Some(own) => report.reached.push(own.to_owned()),
                        None => report.lost.push(key.clone()),
                    }
                }
            }
        }
        for shape in request.saves.get(&self.path).into_iter().flatten() {
            let loaded = shape.try_for_each(&mut |save| {
                guarded(|| (self.load)(Tree::from_bytes(save.to_vec()).decoder()))
            });
            report.refusals.push(loaded.err());
        }
        report
    }
}
