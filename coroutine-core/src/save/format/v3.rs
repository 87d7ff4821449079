//! Format 3, and the way between it and the description of a scheduler.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::panic::Location;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::slots::{self, Forgotten, Vacancy};
use crate::scheduler::description::{
    self as plain, AnyValue, Beat, BranchId, Description, Details, InboxId, Label, Links, Position,
    TRUNK,
};
use crate::{Ending, Handle, Owner};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Header {
    /// Absent in a save that was edited by hand.
    #[serde(default)]
    pub(in crate::save) checksum: Option<String>,
    #[serde(with = "Clock")]
    pub(in crate::save) clock: plain::Clock,
    pub(in crate::save) free: Vec<Vacancy>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(in crate::save) forgotten: [Forgotten; 2],
    pub(in crate::save) inboxes: Vec<Inbox>,
    pub(in crate::save) inboxes_opened: u64,
}

/// Every run has a handle, and its field names would be a tenth of a save.
fn as_pair<S: serde::Serializer>(handle: &Handle, to: S) -> Result<S::Ok, S::Error> {
    (handle.index, handle.generation).serialize(to)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "plain::Clock", deny_unknown_fields)]
pub(in crate::save) struct Clock {
    frame: u64,
    updated: bool,
    /// The waits for a late update say which frame's they mean, so a second one steps nothing twice.
    #[serde(skip)]
    late: bool,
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

/// An inbox, apart from its contents.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Inbox {
    id: InboxId,
    run: Option<Handle>,
    aim: Option<Owner>,
    takes_one: bool,
}

/// One run, apart from its instruction. A save lists them in start order, and leaves out what is empty.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Run {
    pub(in crate::save) coroutine: Label,
    #[serde(serialize_with = "as_pair")]
    pub(in crate::save) handle: Handle,
    /// It is stepped at the first of these.
    pub(in crate::save) waits: Vec<plain::Due>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(in crate::save) waited_ms: u32,
    /// Whether it was paused itself. A pause that it has from its parent is not written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(in crate::save) paused: bool,
    /// Whether a plugin holds it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(in crate::save) held: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::save) name: Option<Label>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::save) tags: Vec<Label>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::save) owner: Option<Owner>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::save) parent: Option<Handle>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::save) awaited: Option<Ending>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::save) previous: Option<Ending>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::save) scopes: Vec<Scope>,
    /// The depth of its innermost scope outside any combinator.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(in crate::save) innermost: i32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::save) branches: Vec<Branch>,
    /// The text of an `Err` that a child of its combinator has ended with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::save) error: Option<String>,
    /// How many clean-up instructions follow its state. Those that no scope lists are the run's own.
    #[serde(skip)]
    pub(in crate::save) cleanups: usize,
    /// Whether a yield in it is to be evaluated again, so that its waits no longer count.
    #[serde(skip)]
    pub(in crate::save) restarts: bool,
}

/// What the run, or one child in it, has begun.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Scope {
    /// `None` outside any child of a combinator.
    pub(in crate::save) branch: Option<BranchId>,
    pub(in crate::save) depth: i32,
    pub(in crate::save) beat: Option<u64>,
    pub(in crate::save) children: Vec<Handle>,
    /// Places among the run's clean-up instructions.
    pub(in crate::save) cleanups: Vec<usize>,
    /// How many of the save's values are its own.
    pub(in crate::save) states: usize,
}

/// A child of a combinator, and the scope that runs the combinator.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::save) struct Branch {
    pub(in crate::save) id: BranchId,
    pub(in crate::save) parent: Option<BranchId>,
    pub(in crate::save) depth: i32,
    /// The depth of its own innermost scope.
    pub(in crate::save) innermost: i32,
}

fn position(branch: Option<BranchId>, depth: i32) -> Position {
    let branch = branch.unwrap_or(TRUNK);
    Position { branch, depth }
}

fn branch_of(position: Position) -> Option<BranchId> {
    (position.branch != TRUNK).then_some(position.branch)
}

impl Scope {
    fn new(scope: &plain::Scope) -> Self {
        Self {
            branch: branch_of(scope.position),
            depth: scope.position.depth,
            beat: scope.beat.0,
            children: scope.children.clone(),
            cleanups: scope.cleanups.clone(),
            states: scope.states.len(),
        }
    }

    fn into_description(self, values: &mut impl Iterator<Item = AnyValue>) -> plain::Scope {
        plain::Scope {
            position: position(self.branch, self.depth),
            children: self.children,
            cleanups: self.cleanups,
            states: values.take(self.states).collect(),
            beat: Beat(self.beat),
        }
    }
}

impl Header {
    pub(in crate::save) fn new(description: &Description) -> Self {
        let (free, forgotten) = slots::summarise(&description.free, description.runs.len());
        let inbox = |inbox: &plain::Inbox| Inbox {
            id: inbox.id,
            run: inbox.run,
            aim: inbox.aim,
            takes_one: inbox.takes_one,
        };
        Self {
            checksum: None,
            clock: description.clock,
            free,
            forgotten,
            inboxes: description.inboxes.iter().map(inbox).collect(),
            inboxes_opened: description.inboxes_opened,
        }
    }

    /// The description of a scheduler whose runs are still to be added.
    pub(in crate::save) fn into_description(
        self,
        unlisted: impl Iterator<Item = u32>,
        values: &mut impl Iterator<Item = AnyValue>,
    ) -> Description {
        let free = slots::restore(self.free, self.forgotten, unlisted);
        let inbox = |(inbox, unread): (Inbox, _)| plain::Inbox {
            id: inbox.id,
            run: inbox.run,
            aim: inbox.aim,
            takes_one: inbox.takes_one,
            carried_as: None,
            site: Location::caller(),
            unread,
        };
        let mut description = Description::new(self.clock, free, Vec::new());
        description.inboxes = self.inboxes.into_iter().zip(values).map(inbox).collect();
        description.inboxes_opened = self.inboxes_opened;
        description
    }
}

impl Run {
    #[inline]
    pub(in crate::save) fn new(run: &plain::Run, coroutine: Label) -> Self {
        let bare = Self {
            coroutine,
            handle: run.handle,
            waits: vec![run.due.into()],
            waited_ms: run.waited_ms,
            paused: run.paused,
            held: run.held,
            name: None,
            tags: Vec::new(),
            owner: None,
            parent: None,
            awaited: run.awaited,
            previous: run.previous,
            scopes: Vec::new(),
            innermost: 0,
            branches: Vec::new(),
            error: None,
            cleanups: 0,
            restarts: false,
        };
        match &run.details {
            Some(details) => bare.with(details),
            None => bare,
        }
    }

    fn with(mut self, details: &Details) -> Self {
        if self.waits == [plain::Due::Several] {
            self.waits.clone_from(&details.dues);
        }
        let links = details.links.clone();
        let branch = |branch: &plain::Branch| Branch {
            id: branch.id,
            parent: branch_of(branch.parent),
            depth: branch.parent.depth,
            innermost: branch.innermost,
        };
        Self {
            name: links.name,
            tags: links.tags,
            owner: links.owner,
            parent: links.parent,
            scopes: details.scopes.iter().map(Scope::new).collect(),
            innermost: details.innermost,
            branches: details.branches.iter().map(branch).collect(),
            error: details.error.clone(),
            cleanups: details.cleanups,
            ..self
        }
    }

    /// The places of its scopes' clean-ups must have been checked.
    pub(in crate::save) fn into_description(
        mut self,
        order: u32,
        paused_with_parent: bool,
        values: &mut impl Iterator<Item = AnyValue>,
    ) -> plain::Run {
        self.list_own_cleanups();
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
        let (scopes, branches) = (self.scopes.into_iter(), self.branches.iter());
        let details = Details {
            links,
            dues,
            cleanups: self.cleanups,
            scopes: scopes.map(|scope| scope.into_description(values)).collect(),
            branches: branches
                .map(|it| plain::Branch {
                    id: it.id,
                    parent: position(it.parent, it.depth),
                    innermost: it.innermost,
                })
                .collect(),
            innermost: self.innermost,
            error: self.error,
            ..Details::default()
        };
        plain::Run {
            handle: self.handle,
            order,
            site: Location::caller(),
            due: due.into(),
            waited_ms: self.waited_ms,
            paused: self.paused,
            held: self.held,
            paused_with_parent,
            awaited: self.awaited,
            previous: self.previous,
            details: details.boxed_unless_empty(),
        }
    }

    fn list_own_cleanups(&mut self) {
        let mut is_own = vec![true; self.cleanups];
        for &place in self.scopes.iter().flat_map(|scope| &scope.cleanups) {
            is_own[place] = false;
        }
        let cleanups: Vec<_> = (0..self.cleanups).filter(|&place| is_own[place]).collect();
        if !cleanups.is_empty() {
            self.scopes.insert(
                0,
                Scope {
                    depth: Position::OUTERMOST,
                    cleanups,
                    ..Scope::default()
                },
            );
        }
    }
}
