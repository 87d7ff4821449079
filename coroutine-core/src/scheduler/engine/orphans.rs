//! A run whose owner is gone takes no further step. The host's check is asked before each step, and
//! once a frame for the runs that sleep.

use alloc::vec::Vec;

use super::state::Frame;
use crate::scheduler::values::panic::{catch, complain};
use crate::scheduler::values::select::Owner;

impl<W> Frame<'_, W> {
    /// Whether the host's check says that this run's owner is gone.
    #[inline]
    pub(super) fn is_orphan(&self, index: u32) -> bool {
        let Some(check) = &self.core.services.owner_check else {
            return false;
        };
        let owner = self.core.extras.owner(index);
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
    pub(in crate::scheduler) fn end_orphans(&mut self) {
        let Some(check) = &self.core.services.owner_check else {
            return;
        };
        let mut orphans = Vec::new();
        for (owner, runs) in self.core.extras.owners() {
            if is_gone(check, self.world, owner) {
                orphans.extend(runs.iter());
            }
        }
        for run in self.core.sorted(orphans.into_iter()) {
            self.end(run, false);
        }
    }
}

#[inline]
fn is_gone<W>(check: impl Fn(&W, Owner) -> bool, world: &W, owner: Owner) -> bool {
    catch(|| !check(world, owner)).unwrap_or_else(|_| {
        complain(format_args!(
            "the owner check panicked, so {owner:?} counts as gone"
        ));
        true
    })
}
