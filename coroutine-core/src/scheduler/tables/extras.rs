//! Most runs have no name, owner, parent, waiter or handler. These are kept in a record of their own,
//! which a run gets when it first needs one.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::callbacks::Callbacks;
use super::groups::{Group, Groups};
use super::scopes::Scopes;
use crate::Handle;
use crate::scheduler::values::any_task::TaskLink;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::position::TRUNK;
use crate::scheduler::values::select::{Label, Owner};

/// What a run can be selected by.
#[derive(Clone, Default)]
pub(crate) struct Links {
    pub(crate) name: Option<Label>,
    pub(crate) tags: Vec<Label>,
    pub(crate) owner: Option<Owner>,
    pub(crate) parent: Option<Handle>,
}

impl Links {
    pub(crate) fn is_empty(&self) -> bool {
        self.name.is_none() && self.tags.is_empty() && self.owner.is_none() && self.parent.is_none()
    }
}

/// One wait of a run: its slot, and the wait's position if it has several.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Waiter {
    pub(crate) index: u32,
    pub(crate) position: u32,
}

/// `C` is the type of a callback.
pub(crate) struct Extra<C> {
    /// Only [`Extras`] changes these, since its groups follow them.
    pub(crate) links: Links,
    /// Those that wait for this run, and some that no longer do.
    pub(crate) waiters: Vec<Waiter>,
    /// The waits behind [`Due::Several`].
    pub(crate) dues: Vec<Due>,
    pub(crate) scopes: Scopes<C>,
    pub(crate) task: Option<TaskLink>,
    /// The text of an `Err` in its output that nobody has taken yet.
    pub(crate) error: Option<String>,
    /// Handlers that outlive the run. They are called before its own.
    pub(crate) inherited: Option<Callbacks<C>>,
    pub(crate) callbacks: Option<Callbacks<C>>,
}

/// The [`Extra`]s of all runs, by slot. Records are reused, and so are the buffers in them.
pub(crate) struct Extras<C> {
    /// For each slot, its place in `records`, or `NONE`.
    places: Vec<u32>,
    records: Vec<Extra<C>>,
    unused: Vec<u32>,
    labels: Groups<Label>,
    /// These two have one type of key, so that their code is compiled once.
    owners: Groups<u64>,
    children: Groups<u64>,
}

const NONE: u32 = u32::MAX;

fn bits(run: Handle) -> u64 {
    u64::from(run.generation) << 32 | u64::from(run.index)
}

impl<C> Extras<C> {
    pub(crate) fn new() -> Self {
        Self {
            places: Vec::new(),
            records: Vec::new(),
            unused: Vec::new(),
            labels: Groups::default(),
            owners: Groups::default(),
            children: Groups::default(),
        }
    }

    /// Whether no run has ever had a record.
    #[inline]
    pub(crate) fn is_unused(&self) -> bool {
        self.places.is_empty()
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> Option<&Extra<C>> {
        self.records.get(*self.places.get(index as usize)? as usize)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: u32) -> Option<&mut Extra<C>> {
        let place = *self.places.get(index as usize)?;
        self.records.get_mut(place as usize)
    }

    pub(crate) fn entry(&mut self, index: u32) -> &mut Extra<C> {
        let index = index as usize;
        if self.places.len() <= index {
            self.places.resize(index + 1, NONE);
        }
        if self.places[index] == NONE {
            self.places[index] = self.unused.pop().unwrap_or_else(|| {
                self.records.push(Extra {
                    links: Links::default(),
                    waiters: Vec::new(),
                    dues: Vec::new(),
                    scopes: Scopes::default(),
                    task: None,
                    error: None,
                    inherited: None,
                    callbacks: None,
                });
                self.records.len() as u32 - 1
            });
        }
        &mut self.records[self.places[index] as usize]
    }

    /// Gives links to a run that has none.
    pub(crate) fn link(&mut self, index: u32, links: Links) {
        for label in links.name.iter().chain(&links.tags) {
            self.labels.join(label, index);
        }
        if let Some(Owner(owner)) = &links.owner {
            self.owners.join(owner, index);
        }
        if let Some(parent) = links.parent {
            self.children.join(&bits(parent), index);
        }
        self.entry(index).links = links;
    }

    /// Takes a run that has ended out of its groups. Its links can still be read.
    pub(crate) fn unlink(&mut self, index: u32) {
        let links = &self.records[self.places[index as usize] as usize].links;
        for label in links.name.iter().chain(&links.tags) {
            self.labels.leave(label, index);
        }
        if let Some(Owner(owner)) = &links.owner {
            self.owners.leave(owner, index);
        }
        if let Some(parent) = links.parent {
            self.children.leave(&bits(parent), index);
        }
    }

    pub(crate) fn set_name(&mut self, index: u32, name: Label) {
        self.labels.join(&name, index);
        if let Some(old) = self.entry(index).links.name.replace(name) {
            self.labels.leave(&old, index);
        }
    }

    pub(crate) fn add_tag(&mut self, index: u32, tag: Label) {
        self.labels.join(&tag, index);
        self.entry(index).links.tags.push(tag);
    }

    pub(crate) fn remove_tag(&mut self, index: u32, tag: &str) {
        let mut tags = mem::take(&mut self.entry(index).links.tags);
        for old in tags.extract_if(.., |has| has == tag) {
            self.labels.leave(&old, index);
        }
        self.entry(index).links.tags = tags;
    }

    pub(crate) fn set_owner(&mut self, index: u32, owner: Option<Owner>) {
        if let Some(old) = mem::replace(&mut self.entry(index).links.owner, owner) {
            self.owners.leave(&old.0, index);
        }
        owner.inspect(|owner| self.owners.join(&owner.0, index));
    }

    /// Gives up the record of a run that has been unlinked, and whose handlers and scopes are gone.
    #[inline]
    pub(crate) fn release(&mut self, index: u32) {
        let Some(extra) = self.get_mut(index) else {
            return;
        };
        extra.waiters.clear();
        extra.dues.clear();
        extra.scopes.set_innermost(TRUNK, 0);
        (extra.links, extra.error) = (Links::default(), None);
        let place = mem::replace(&mut self.places[index as usize], NONE);
        self.unused.push(place);
    }

    pub(crate) fn name(&self, index: u32) -> Option<&Label> {
        self.get(index)?.links.name.as_ref()
    }

    pub(crate) fn owner(&self, index: u32) -> Option<Owner> {
        self.get(index)?.links.owner
    }

    pub(crate) fn labelled(&self, label: &str) -> Group<'_> {
        self.labels.get(label)
    }

    pub(crate) fn owned_by(&self, owner: Owner) -> Group<'_> {
        self.owners.get(&owner.0)
    }

    pub(crate) fn owners(&self) -> impl Iterator<Item = (Owner, Group<'_>)> {
        self.owners.iter().map(|(&id, runs)| (Owner(id), runs))
    }

    pub(crate) fn children(&self, parent: Handle) -> Group<'_> {
        self.children.get(&bits(parent))
    }

    #[inline]
    pub(crate) fn has_parents(&self) -> bool {
        !self.children.is_empty()
    }
}
