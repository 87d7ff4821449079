//! The types that a save is written in.
//!
//! ```text
//! (version, header, [(run, state), ..])
//! ```
//!
//! These are tuples so that no format, and no tool that sorts keys, can put a part before the one
//! that says how to read it. The fields and variants here, and those of `Wait`, `Handle` and the
//! combinators, are the format: changing them needs a new version.

use alloc::vec;
use alloc::vec::Vec;
use core::panic::Location;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::scheduler::description::{self as plain, Description, Details, Label, Links};
use crate::{Ending, Handle, Owner};

/// The version of the format that [`Scheduler::save`](crate::Scheduler::save) writes.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    #[serde(with = "Clock")]
    clock: plain::Clock,
    free: Vec<Vacancy>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "plain::Clock", deny_unknown_fields)]
struct Clock {
    frame: u64,
    updated: bool,
    ended: bool,
    delta: u64,
    real_delta: u64,
    elapsed: u64,
    real_elapsed: u64,
    scale: u64,
    fixed_delta: u64,
    max_fixed_steps: u16,
    fixed_steps: u64,
    unstepped: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Vacancy {
    next: Handle,
    previous: Option<Ending>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "plain::Due")]
enum Due {
    Update(u64),
    Fixed(u64),
    EndOfFrame(u64),
    Scaled(u64),
    Real(u64),
    Run(Handle),
    Several,
    Never,
    Now,
    Idle,
}

impl Serialize for plain::Due {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Due::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for plain::Due {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Due::deserialize(deserializer)
    }
}

/// One run, apart from its instruction. A save lists them in start order.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    pub(super) coroutine: Label,
    pub(super) handle: Handle,
    /// It is stepped at the first of these.
    pub(super) waits: Vec<plain::Due>,
    waited_ms: u32,
    /// Whether it was paused itself. A pause that it has from its parent is not written.
    pub(super) paused: bool,
    name: Option<Label>,
    tags: Vec<Label>,
    owner: Option<Owner>,
    pub(super) parent: Option<Handle>,
    awaited: Option<Ending>,
    previous: Option<Ending>,
    /// Not read, since an instruction knows its own marks.
    tween: bool,
    settled: bool,
}

impl Header {
    pub(super) fn new(description: &Description) -> Self {
        let vacancy = |&plain::Vacancy { next, previous }| Vacancy { next, previous };
        Self {
            clock: description.clock,
            free: description.free.iter().map(vacancy).collect(),
        }
    }

    /// The description of a scheduler whose runs are still to be added.
    pub(super) fn into_description(self) -> Description {
        let vacancy = |Vacancy { next, previous }| plain::Vacancy { next, previous };
        Description {
            clock: self.clock,
            free: self.free.into_iter().map(vacancy).collect(),
            runs: Vec::new(),
        }
    }
}

impl Run {
    pub(super) fn new(run: &plain::Run, coroutine: Label) -> Self {
        let Details { links, dues } = run.details.as_deref().cloned().unwrap_or_default();
        Self {
            coroutine,
            handle: run.handle,
            waits: match run.due {
                plain::Due::Several => dues,
                plain::Due::Idle => vec![plain::Due::Never],
                due => vec![due],
            },
            waited_ms: run.waited_ms,
            paused: run.paused,
            name: links.name,
            tags: links.tags,
            owner: links.owner,
            parent: links.parent,
            awaited: run.awaited,
            previous: run.previous,
            tween: false,
            settled: run.due == plain::Due::Idle,
        }
    }

    pub(super) fn into_description(self, order: u32, paused_with_parent: bool) -> plain::Run {
        let (due, dues) = match self.waits[..] {
            [plain::Due::Never] if self.settled => (plain::Due::Idle, Vec::new()),
            [due] => (due, Vec::new()),
            _ => (plain::Due::Several, self.waits),
        };
        let links = Links {
            name: self.name,
            tags: self.tags,
            owner: self.owner,
            parent: self.parent,
        };
        plain::Run {
            handle: self.handle,
            order,
            site: Location::caller(),
            due,
            waited_ms: self.waited_ms,
            paused: self.paused,
            paused_with_parent,
            awaited: self.awaited,
            previous: self.previous,
            details: Details { links, dues }.boxed_unless_empty(),
        }
    }
}
