//! Format 2, and the way between it and the description of a scheduler.

use alloc::vec;
use alloc::vec::Vec;
use core::panic::Location;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use crate::private::packed::Packing;
use crate::scheduler::description::{
    self as plain, Beat, Claim, Description, Details, Label, Links, ScopeId, Topic,
};
use crate::{Ending, Handle, Owner};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Header {
    #[serde(with = "Clock")]
    pub(super) clock: plain::Clock,
    pub(super) free: Vec<Vacancy>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "plain::Clock", deny_unknown_fields)]
struct Clock {
    frame: u64,
    updated: bool,
    ended: bool,
    delta: u64,
    real_delta: u64,
    #[serde(with = "Reading")]
    scaled: plain::Reading,
    #[serde(with = "Reading")]
    real: plain::Reading,
    scale: u64,
    fixed_delta: u64,
    max_fixed_steps: u16,
    fixed_steps: u64,
    fixed_elapsed: Duration,
    unstepped: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "plain::Reading", deny_unknown_fields)]
struct Reading {
    era: u64,
    now: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Vacancy {
    next: Handle,
    previous: Option<Ending>,
}

/// One run, apart from its instruction. A save lists them in start order.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Run {
    pub(in crate::save) coroutine: Label,
    pub(in crate::save) handle: Handle,
    /// It is stepped at the first of these.
    pub(in crate::save) waits: Vec<plain::Due>,
    pub(in crate::save) waited_ms: u32,
    /// Whether it was paused itself. A pause that it has from its parent is not written.
    pub(in crate::save) paused: bool,
    pub(in crate::save) name: Option<Label>,
    pub(in crate::save) tags: Vec<Label>,
    pub(in crate::save) owner: Option<Owner>,
    pub(in crate::save) parent: Option<Handle>,
    pub(in crate::save) awaited: Option<Ending>,
    pub(in crate::save) previous: Option<Ending>,
    pub(in crate::save) beat: Option<u64>,
    pub(in crate::save) scopes: Vec<Scope>,
    /// How its state is written.
    pub(in crate::save) packing: Packing,
    /// How many clean-up instructions follow its state.
    #[serde(skip)]
    pub(in crate::save) cleanups: usize,
}

/// What one child of a race has registered, in order.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Scope {
    pub(in crate::save) id: ScopeId,
    pub(in crate::save) children: Vec<Handle>,
    /// Positions among the run's clean-up instructions.
    pub(in crate::save) cleanups: Vec<usize>,
}

impl Scope {
    fn new((id, claims): (ScopeId, Vec<Claim<usize>>)) -> Self {
        let (mut children, mut cleanups) = (Vec::new(), Vec::new());
        for claim in claims {
            match claim {
                Claim::Child(child) => children.push(child),
                Claim::Finally(position) => cleanups.push(position),
            }
        }
        Self {
            id,
            children,
            cleanups,
        }
    }

    fn into_description(self) -> (ScopeId, Vec<Claim<usize>>) {
        let children = self.children.into_iter().map(Claim::Child);
        let cleanups = self.cleanups.into_iter().map(Claim::Finally);
        (self.id, children.chain(cleanups).collect())
    }
}

impl Header {
    pub(in crate::save) fn new(description: &Description) -> Self {
        let vacancy = |&plain::Vacancy { next, previous }| Vacancy { next, previous };
        Self {
            clock: description.clock,
            free: description.free.iter().map(vacancy).collect(),
        }
    }

    /// The description of a scheduler whose runs are still to be added.
    pub(in crate::save) fn into_description(self) -> Description {
        let vacancy = |Vacancy { next, previous }| plain::Vacancy { next, previous };
        let free = self.free.into_iter().map(vacancy).collect();
        Description::new(self.clock, free, Vec::new())
    }
}

impl Run {
    pub(in crate::save) fn new(run: &plain::Run, coroutine: Label, packing: Packing) -> Self {
        let Details {
            links,
            dues,
            beat,
            callbacks,
            scopes,
        } = run.details.as_deref().cloned().unwrap_or_default();
        Self {
            coroutine,
            handle: run.handle,
            waits: match run.due.into() {
                plain::Due::Several => dues,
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
            beat: beat.0,
            scopes: scopes.into_iter().map(Scope::new).collect(),
            packing,
            cleanups: callbacks.len(),
        }
    }

    pub(in crate::save) fn into_description(
        self,
        order: u32,
        paused_with_parent: bool,
    ) -> plain::Run {
        let (due, dues) = match self.waits[..] {
            [due] => (due, Vec::new()),
            _ => (plain::Due::Several, self.waits),
        };
        let links = Links {
            name: self.name,
            tags: self.tags,
            owner: self.owner,
            parent: self.parent,
        };
        let scopes = self.scopes.into_iter().map(Scope::into_description);
        let details = Details {
            links,
            dues,
            beat: Beat(self.beat),
            callbacks: vec![Topic::CLEANUP; self.cleanups],
            scopes: scopes.collect(),
        };
        plain::Run {
            handle: self.handle,
            order,
            site: Location::caller(),
            due: due.into(),
            waited_ms: self.waited_ms,
            paused: self.paused,
            paused_with_parent,
            awaited: self.awaited,
            previous: self.previous,
            details: details.boxed_unless_empty(),
        }
    }
}
