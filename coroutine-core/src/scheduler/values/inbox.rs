//! An inbox's values are in the scheduler, under an id. Each copy of the inbox holds a reference count,
//! the *lease*, by which the scheduler knows when the last is gone.

#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::{Rc as Counted, Weak};
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::{Arc as Counted, Weak};

/// The host's are odd. They are counted apart, since they outlast a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct InboxId(pub(crate) u64);

impl InboxId {
    pub(crate) const MIN: Self = Self(0);
    pub(crate) const MAX: Self = Self(u64::MAX);

    /// Makes the next id from a count of those made so far.
    pub(crate) fn next(opened: &mut u64, is_hosts: bool) -> Self {
        let number = core::mem::replace(opened, opened.wrapping_add(1));
        Self(number << 1 | u64::from(is_hosts))
    }

    pub(crate) fn is_hosts(self) -> bool {
        self.0 & 1 == 1
    }

    /// A count from which [`next`](Self::next) never makes this id.
    pub(crate) fn count_after(self) -> u64 {
        (self.0 >> 1) + 1
    }
}

/// Every copy of an inbox has one.
#[derive(Clone, Default)]
pub(crate) struct Lease(Counted<()>);

/// Tells whether an inbox is still held.
pub struct LeaseWatch(Weak<()>);

impl Lease {
    pub(crate) fn watch(&self) -> LeaseWatch {
        LeaseWatch(Counted::downgrade(&self.0))
    }
}

impl LeaseWatch {
    /// Whether any copy of the inbox is left.
    pub fn is_held(&self) -> bool {
        self.0.strong_count() > 0
    }
}
