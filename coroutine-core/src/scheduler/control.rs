//! Choosing runs, and pausing, resuming and ending them.

use alloc::string::String;
use alloc::vec::Vec;

use super::Frame;
use super::extras::Group;
use super::panic::{catch, complain};
use super::slot::Flags;
use super::state::OwnerCheck;
use crate::{Handle, Mark};

/// Whatever a run belongs to, such as an entity, as a number of the host's choosing.
#[doc(alias = "MonoBehaviour", alias = "GameObject")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Owner(pub u64);

/// Which runs a call applies to. A [`Handle`], a string, an [`Owner`] and a [`Mark`] each
/// convert to this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Select<'a> {
    /// One run.
    Run(Handle),
    /// The runs that have this name or tag.
    Label(&'a str),
    /// The runs that belong to this owner.
    Owner(Owner),
    /// Every run, the calling one included.
    #[doc(alias = "StopAllCoroutines")]
    All,
    /// The runs whose instructions have this mark.
    Mark(Mark),
}

impl From<Handle> for Select<'_> {
    fn from(handle: Handle) -> Self {
        Self::Run(handle)
    }
}

impl<'a> From<&'a str> for Select<'a> {
    fn from(label: &'a str) -> Self {
        Self::Label(label)
    }
}

impl<'a> From<&'a String> for Select<'a> {
    fn from(label: &'a String) -> Self {
        Self::Label(label)
    }
}

impl From<Owner> for Select<'_> {
    fn from(owner: Owner) -> Self {
        Self::Owner(owner)
    }
}

impl From<Mark> for Select<'_> {
    fn from(mark: Mark) -> Self {
        Self::Mark(mark)
    }
}

impl<W> Frame<'_, W> {
    /// Pauses runs and their children, and returns how many runs were selected.
    ///
    /// A paused run keeps the remaining time of its wait. One that is running goes on to its next
    /// yield first.
    pub fn pause<'s>(&mut self, runs: impl Into<Select<'s>>) -> usize {
        self.for_each(runs.into(), |cx, run| cx.set_paused(run, true))
    }

    /// Ends the pause of runs, and returns how many runs were selected.
    ///
    /// A child stays paused for as long as its parent is, and also if it was paused itself.
    pub fn resume<'s>(&mut self, runs: impl Into<Select<'s>>) -> usize {
        self.for_each(runs.into(), |cx, run| cx.set_paused(run, false))
    }

    /// Ends runs and their children early, and returns how many runs were selected.
    ///
    /// Hooks, handlers and destructors run before this returns, except that a run that is running
    /// goes on to its next yield first.
    #[doc(alias = "StopCoroutine")]
    pub fn terminate<'s>(&mut self, runs: impl Into<Select<'s>>) -> usize {
        self.for_each(runs.into(), |cx, run| cx.end(run, false))
    }

    /// Like [`terminate`](Self::terminate), but calls no hook and fires no event.
    ///
    /// Destructors and `finally` still run, and waiters wake.
    pub fn stop<'s>(&mut self, runs: impl Into<Select<'s>>) -> usize {
        self.for_each(runs.into(), |cx, run| cx.end(run, true))
    }

    /// The handles of the selected runs that have not ended, in start order.
    pub fn select<'s>(&self, runs: impl Into<Select<'s>>) -> Vec<Handle> {
        match runs.into() {
            Select::Run(run) => self.core.find(run).map(|_| run).into_iter().collect(),
            Select::Owner(owner) => self.members(Group::Owner(owner.0)),
            Select::Mark(mark) => self.live_in_order(self.core.marks.members(mark)),
            Select::Label(label) => {
                let mut runs = self.members(Group::label(label));
                runs.retain(|run| {
                    let extra = self.core.extras.get(run.index);
                    extra.is_some_and(|extra| extra.links().labels().any(|has| has == label))
                });
                runs
            }
            Select::All => {
                let runs = self.core.in_order().into_iter();
                runs.map(|index| self.core.handle(index)).collect()
            }
        }
    }

    /// The live runs of a group, in start order.
    pub(super) fn members(&self, group: Group) -> Vec<Handle> {
        self.live_in_order(self.core.extras.members(group))
    }

    fn live_in_order(&self, members: impl Iterator<Item = u32>) -> Vec<Handle> {
        let live = members.filter(|&index| self.core.record(index).is_live());
        let mut runs: Vec<Handle> = live.map(|index| self.core.handle(index)).collect();
        runs.sort_unstable_by_key(|run| self.core.key(run.index));
        runs
    }

    /// The selection is made first, so runs that the action starts are not part of it.
    fn for_each(&mut self, runs: Select<'_>, action: impl Fn(&mut Self, Handle)) -> usize {
        if let Select::Run(run) = runs {
            let selected = self.is_executing(run);
            action(self, run);
            return usize::from(selected);
        }
        let runs = self.select(runs);
        for &run in &runs {
            action(self, run);
        }
        runs.len()
    }

    pub(super) fn end(&mut self, run: Handle, silent: bool) {
        if !self.is_executing(run) {
            return;
        }
        let flags = &mut self.core.record_mut(run.index).flags;
        // The first request decides whether there is an event.
        if !flags.any(Flags::TERMINATE) {
            flags.set(Flags::TERMINATE, true);
            flags.set(Flags::SILENT, silent);
        }
        self.attend(run);
    }

    fn set_paused(&mut self, run: Handle, paused: bool) {
        if !self.is_executing(run) || self.core.has(run, Flags::OWN_PAUSE) == paused {
            return;
        }
        let flags = &mut self.core.record_mut(run.index).flags;
        flags.set(Flags::OWN_PAUSE, paused);
        // All flags are set before any hook runs, since a hook may change them again.
        let descendants = self.descendants(run);
        for &(parent, child) in &descendants {
            let inherited = self.core.has(parent, Flags::WANTS_PAUSE);
            let flags = &mut self.core.record_mut(child.index).flags;
            flags.set(Flags::PARENT_PAUSE, inherited);
        }
        self.attend(run);
        for (_, child) in descendants {
            self.attend(child);
        }
    }

    /// Whether the host's check says that this run's owner is gone.
    #[inline]
    pub(super) fn is_orphan(&self, index: u32) -> bool {
        let Some(check) = &self.core.services.owner_check else {
            return false;
        };
        let extra = self.core.extras.get(index);
        let owner = extra.and_then(|extra| extra.links().owner);
        owner.is_some_and(|owner| is_gone(check, self.world, owner))
    }

    #[inline]
    pub(super) fn end_if_orphan(&mut self, index: u32) -> bool {
        let is_orphan = self.is_orphan(index);
        if is_orphan {
            self.end(self.core.handle(index), false);
        }
        is_orphan
    }

    /// Terminates the runs whose owners are gone, also those that sleep or are paused.
    pub(super) fn end_orphans(&mut self) {
        let Some(check) = &self.core.services.owner_check else {
            return;
        };
        let owned = self.core.extras.owned();
        let orphans = owned.filter(|&(owner, _)| is_gone(check, self.world, owner));
        let mut runs: Vec<Handle> = orphans.map(|(_, index)| self.core.handle(index)).collect();
        runs.sort_unstable_by_key(|run| self.core.key(run.index));
        for run in runs {
            self.end(run, false);
        }
    }
}

fn is_gone<W>(check: &OwnerCheck<W>, world: &W, owner: Owner) -> bool {
    catch(|| !check(world, owner)).unwrap_or_else(|_| {
        complain(format_args!(
            "the owner check panicked, so {owner:?} counts as gone"
        ));
        true
    })
}
