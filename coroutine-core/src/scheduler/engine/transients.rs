//! Ending the transient runs at a restore or a load.
//!
//! Neither has a world to call clean-ups with. So the scopes of those runs are put aside, and ended
//! as soon as the host brings one.

use alloc::vec::Vec;
use core::mem;

use super::body::{boxed, describe};
use super::start::Setup;
use super::state::{Core, Frame};
use crate::scheduler::tables::extras::Links;
use crate::scheduler::tables::slot::Flags;
use crate::scheduler::values::select::Label;
use crate::{Handle, Wait};

impl<W> Core<W> {
    /// Takes what has to outlast the runs of a scheduler that is about to be replaced.
    pub(crate) fn keep_pending_cleanups(&mut self) {
        let mut transients = Vec::new();
        for (index, slot) in (0..).zip(&self.slots) {
            let record = &slot.record;
            let unused = record.generation.saturating_add(record.is_live().into());
            if Handle::TRANSIENT.contains(&unused) {
                let floor = &mut self.services.transient_generation;
                *floor = unused.max(*floor);
            }
            if record.is_live() && record.flags.any(Flags::TRANSIENT) {
                transients.push(index);
            }
        }
        // A damaged save can hold any generation, and slots near the last would soon be used up.
        if self.services.transient_generation > Handle::TRANSIENT.end - (1 << 24) {
            self.services.transient_generation = Handle::TRANSIENT.start;
        }
        // Youngest first, so that a child comes before its parent.
        for run in self.sorted(transients.into_iter()).into_iter().rev() {
            let name = self.with_body(run.index, |body| body.map(describe));
            let site = self.record(run.index).site;
            if let Some(extra) = self.extras.get_mut(run.index)
                && !extra.scopes.is_empty()
            {
                let links = Links {
                    name: extra.links.name.clone().or(name.map(Label::Borrowed)),
                    owner: extra.links.owner,
                    ..Links::default()
                };
                let scopes = mem::take(&mut extra.scopes);
                let setup = Setup {
                    links,
                    scopes,
                    ..Setup::default()
                };
                self.services.pending_cleanups.push((site, setup));
            }
        }
    }
}

impl<W> Frame<'_, W> {
    /// Ends the scopes that were put aside, each as part of a run that is stopped before its first step.
    pub(in crate::scheduler) fn run_pending_cleanups(&mut self) {
        let flags = Flags::TRANSIENT.and(Flags::TERMINATE).and(Flags::SILENT);
        for (site, setup) in mem::take(&mut self.core.services.pending_cleanups) {
            self.launch(boxed(Wait::Forever), site, flags, Some(setup));
        }
    }
}
