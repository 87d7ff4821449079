//! What the Bevy plugin needs of a scheduler. It is not public API, and the plugin pins this crate's version.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;
use core::num::NonZero;

use super::signals::{Inbox, wait_on};
pub use crate::scheduler::engine::plugin::{Plugin, Restored};
use crate::scheduler::engine::state::Frame;
use crate::scheduler::tables::slot::{Flags, Storage};
use crate::scheduler::values::copying::{Carried, in_search};
use crate::scheduler::values::due::Due;
use crate::scheduler::values::inbox::InboxId;
pub use crate::scheduler::values::inbox::LeaseWatch;
use crate::scheduler::values::position::TRUNK;
use crate::scheduler::values::select::Owner;
use crate::scheduler::values::time::Phase;
pub use crate::scheduler::values::value::Cache;
use crate::scheduler::values::value::Unread;
use crate::{Handle, Step, Wait};

/// The scheduler's plugin, if it is a `P`.
#[inline]
pub fn plugin<P: Any, W>(cx: &Frame<'_, W>) -> Option<Rc<P>> {
    let plugin = cx.core.services.plugin.clone()?;
    plugin.into_any().downcast().ok()
}

/// Does the work that has been left for the scheduler.
pub fn catch_up<W>(cx: &mut Frame<'_, W>) {
    cx.catch_up();
}

/// A small number that no other live run has.
#[inline]
pub fn slot(run: Handle) -> usize {
    run.index as usize
}

/// Pauses a run, or lets it go, apart from the game's own pauses and from its children.
pub fn hold<W>(cx: &mut Frame<'_, W>, run: Handle, is_held: bool) {
    if cx.is_executing(run) && cx.core.has(run, Flags::HELD) != is_held {
        (cx.core.record_mut(run.index).flags).set(Flags::HELD, is_held);
        cx.handle_requests(run);
    }
}

/// Whether a run is [held](hold).
pub fn is_held<W>(cx: &Frame<'_, W>, run: Handle) -> bool {
    cx.core.has(run, Flags::HELD)
}

/// Whether a run has this name or tag.
pub fn has_label<W>(cx: &Frame<'_, W>, run: Handle, label: &str) -> bool {
    cx.is_executing(run) && cx.core.extras.labelled(label).contains(run.index)
}

/// Leaves a run without an owner.
pub fn disown<W>(cx: &mut Frame<'_, W>, run: Handle) {
    if cx.is_executing(run) {
        cx.core.extras.set_owner(run.index, None);
    }
}

/// The owners of a run and of its ancestors, nearest first, also while those are ending.
pub fn owners<W>(cx: &Frame<'_, W>, run: Handle) -> impl Iterator<Item = Owner> {
    let links = |run: Handle| {
        let is_there = cx.core.record(run.index).storage != Storage::Free;
        let extra = cx.core.extras.get(run.index)?;
        (is_there && cx.core.handle(run.index) == run).then_some(&extra.links)
    };
    core::iter::successors(links(run), move |child| links(child.parent?))
        .filter_map(|links| links.owner)
}

/// These runs, and then their descendants.
pub fn with_descendants<W>(cx: &mut Frame<'_, W>, mut runs: Vec<Handle>) -> Vec<Handle> {
    for position in 0..runs.len() {
        runs.extend(cx.core.descendants(runs[position], |_, _| true));
    }
    runs
}

/// The number of the combinator's child that the calling code is in. A restore and a load keep it, and it is
/// given out again when the child has ended.
#[inline]
pub fn branch<W>(cx: &mut Frame<'_, W>) -> Option<NonZero<u64>> {
    let branch = (cx.cursor.branch).or_else(|| Some(cx.scopes()?.1.branch));
    branch.filter(|&branch| branch != TRUNK)
}

/// Whether the calling run has a child of that number.
pub fn is_open<W>(cx: &mut Frame<'_, W>, branch: NonZero<u64>) -> bool {
    cx.scopes()
        .is_some_and(|(scopes, _)| scopes.has_branch(branch))
}

/// The cache of the calling scope. The host has none.
pub fn cache<'c, C: Cache + Default, W>(cx: &'c mut Frame<'_, W>) -> Option<&'c mut C> {
    let (scopes, here) = cx.scopes()?;
    let cache = (scopes.entry(here).cache).get_or_insert_with(|| Box::new(C::default()));
    (&mut **cache as &mut dyn Any).downcast_mut()
}

/// Has [`Plugin::restored`] given a note, if the local that is being copied or read comes to run.
pub fn leave_note(note: impl Any) {
    in_search(|found| found.notes.push(Box::new(note)));
}

/// Whether a scheduler's save of today's format is being read, in which a struct can lack a field.
pub fn is_reading_current_format() -> bool {
    in_search(|found| found.is_current_format) == Some(true)
}

/// Emits a signal whose waiters go on in an update, and in no other pass.
pub fn emit<T: Clone + 'static, W>(cx: &mut Frame<'_, W>, aim: Option<Owner>, value: T) {
    let phase = cx.core.pass.phase;
    cx.core.pass.phase = phase.filter(|&phase| phase == Phase::Update);
    cx.core.emit(aim, value);
    cx.core.pass.phase = phase;
}

/// An inbox whose holder writes its values into a save, so that their type need not be registered.
#[derive(Clone)]
pub struct CarriedInbox<T>(Inbox<T>);

impl<T: Clone + 'static> CarriedInbox<T> {
    /// `name` is what the tracker calls its values. If it `takes_one`, it gets no other after that.
    #[track_caller]
    pub fn open<W>(
        cx: &mut Frame<'_, W>,
        aim: Option<Owner>,
        name: &'static str,
        takes_one: bool,
    ) -> Self {
        let inbox = cx.open(aim);
        if let Some(queue) = cx.core.inboxes.get_mut(inbox.id) {
            (queue.carried_as, queue.takes_one) = (Some(name), takes_one);
        }
        Self(inbox)
    }

    /// One that has been read with a scheduler's save, or else its values back. Those that were saved with
    /// the same [number](Self::number) are clones.
    pub fn load(
        number: Option<u64>,
        aim: Option<Owner>,
        name: &'static str,
        unread: VecDeque<T>,
    ) -> Result<Self, VecDeque<T>> {
        let mut unread = Some(unread);
        let loaded = in_search(|found| {
            let fresh = || InboxId::next(&mut found.inboxes_opened, false);
            let id = number.map_or_else(fresh, InboxId);
            let unread = Box::new(Unread(unread.take().unwrap_or_default()));
            found.carried.insert(id, Carried { name, aim, unread });
            Self(Inbox::new(id, found.meet_inbox(id)))
        });
        loaded.ok_or(unread.unwrap_or_default())
    }

    /// Closes it for all clones. Those that wait for it take a step.
    pub fn close<W>(self, cx: &mut Frame<'_, W>) {
        cx.core.wake_waiters(Due::Signal(self.0.id), None);
        cx.core.inboxes.remove(self.0.id);
    }

    /// The same for all clones, and what a save knows the waits for it by.
    pub fn number(&self) -> u64 {
        self.0.id.0
    }

    /// Its values, while its scheduler is being saved.
    pub fn unread(&self) -> Option<VecDeque<T>> {
        in_search(|found| {
            let unread = found.offered.get(&self.0.id)?.as_any();
            Some(unread.downcast_ref::<Unread<T>>()?.0.clone())
        })?
    }

    /// Tells whether it is still held.
    pub fn watch(&self) -> LeaseWatch {
        self.0.lease.watch()
    }

    /// As [`Inbox::try_next`].
    pub fn try_next<W>(&self, cx: &mut Frame<'_, W>) -> Option<T> {
        self.0.try_next(cx)
    }

    /// The step of an instruction that sleeps until there is a value.
    pub fn wait<R>(&self) -> Step<Wait, R> {
        wait_on(self.0.id)
    }
}
