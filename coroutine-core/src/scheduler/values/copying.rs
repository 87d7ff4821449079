//! Finds the tasks and inboxes among the locals of runs, while those are cloned, written or read.
//!
//! A copy of either has to be tied to the copy of the scheduler, but `Clone` and serde pass no context
//! down. So they meet in a thread-local. Without `std` there is none, and nothing is found.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;

use super::any_task::AnyTask;
use super::inbox::{InboxId, Lease};
use super::select::Owner;
use super::value::AnyValue;
use crate::Handle;

#[derive(Default)]
pub(crate) struct Found {
    /// By the index and generation of their runs.
    tasks: BTreeMap<(u32, u32), FoundTask>,
    leases: BTreeMap<InboxId, Lease>,
    /// The values that the holders of carried inboxes are to write.
    pub(crate) offered: BTreeMap<InboxId, AnyValue>,
    /// The carried inboxes that have been read.
    pub(crate) carried: BTreeMap<InboxId, Carried>,
    /// The count that ids are made from, for those that were saved without one.
    pub(crate) inboxes_opened: u64,
    /// Whether what is read is of today's format.
    pub(crate) is_current_format: bool,
    /// For the plugin, if these copies come to run.
    pub(crate) notes: Vec<Box<dyn Any>>,
}

#[derive(Default)]
struct FoundTask {
    /// How often it was met.
    holders: usize,
    copy: Option<Rc<dyn AnyTask>>,
}

/// An inbox whose values its holder has read from a save.
pub(crate) struct Carried {
    pub(crate) name: &'static str,
    pub(crate) aim: Option<Owner>,
    pub(crate) unread: AnyValue,
}

impl Found {
    #[cfg(feature = "serde")]
    pub(crate) fn offering(offered: BTreeMap<InboxId, AnyValue>) -> Self {
        Self {
            offered,
            ..Self::default()
        }
    }

    /// For writing and reading once more what this search has read.
    #[cfg(feature = "serde")]
    pub(crate) fn again(self) -> Self {
        let carried = self.carried.into_iter();
        Self {
            inboxes_opened: self.inboxes_opened,
            is_current_format: true,
            ..Self::offering(carried.map(|(id, inbox)| (id, inbox.unread)).collect())
        }
    }

    /// Counts one holder of a run's task, and returns the copy that has been made of that, if any.
    #[inline]
    pub(crate) fn meet_task(&mut self, run: Handle) -> Option<Rc<dyn AnyTask>> {
        let task = self.tasks.entry((run.index, run.generation)).or_default();
        task.holders += 1;
        task.copy.clone()
    }

    #[inline]
    pub(crate) fn add_task(&mut self, run: Handle, copy: Rc<dyn AnyTask>) {
        self.tasks
            .entry((run.index, run.generation))
            .or_default()
            .copy = Some(copy);
    }

    #[inline]
    pub(crate) fn holders_of_task(&self, run: Handle) -> usize {
        let task = self.tasks.get(&(run.index, run.generation));
        task.map_or(0, |task| task.holders)
    }

    #[inline]
    pub(crate) fn tasks(&self) -> impl Iterator<Item = (Handle, &Rc<dyn AnyTask>)> {
        self.tasks
            .iter()
            .filter_map(|(&(index, generation), task)| {
                Some((Handle { index, generation }, task.copy.as_ref()?))
            })
    }

    /// The lease that the copies of an inbox share.
    #[inline]
    pub(crate) fn meet_inbox(&mut self, id: InboxId) -> Lease {
        self.leases.entry(id).or_default().clone()
    }

    #[inline]
    pub(crate) fn lease(&self, id: InboxId) -> Option<&Lease> {
        self.leases.get(&id)
    }
}

#[cfg(feature = "std")]
std::thread_local! {
    static FOUND: core::cell::RefCell<Option<Found>> = const { core::cell::RefCell::new(None) };
}

/// Does some copying, and returns what it met.
pub(crate) fn search<T>(copy: impl FnOnce() -> T) -> (T, Found) {
    search_on(Found::default(), copy)
}

/// Goes on with an earlier search.
#[cfg(feature = "std")]
pub(crate) fn search_on<T>(found: Found, copy: impl FnOnce() -> T) -> (T, Found) {
    /// Puts back the search further out, also after a panic.
    struct Outer(Option<Found>);

    impl Drop for Outer {
        #[inline]
        fn drop(&mut self) {
            drop(FOUND.replace(self.0.take()));
        }
    }

    let _outer = Outer(FOUND.replace(Some(found)));
    (copy(), FOUND.take().unwrap_or_default())
}

#[cfg(not(feature = "std"))]
pub(crate) fn search_on<T>(found: Found, copy: impl FnOnce() -> T) -> (T, Found) {
    (copy(), found)
}

/// `None` unless a [`search`] is in progress.
#[cfg(feature = "std")]
pub(crate) fn in_search<T>(note: impl FnOnce(&mut Found) -> T) -> Option<T> {
    let noted = FOUND.try_with(|found| found.borrow_mut().as_mut().map(note));
    noted.ok().flatten()
}

#[cfg(not(feature = "std"))]
pub(crate) fn in_search<T>(_: impl FnOnce(&mut Found) -> T) -> Option<T> {
    None
}
