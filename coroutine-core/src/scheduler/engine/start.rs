//! Starting a run.

use super::control::DEEP;
use super::state::{BoxedBody, Callback, Core, Frame};
use crate::Handle;
use crate::scheduler::tables::callbacks::Callbacks;
use crate::scheduler::tables::extras::{Claim, Links};
use crate::scheduler::tables::slot::Flags;
use crate::scheduler::values::event::{Ending, Event};
use crate::scheduler::values::panic::{Site, catch};

/// What a run is given before its first step.
pub(crate) struct Setup<W> {
    pub(crate) links: Links,
    pub(crate) inherited: Option<Callbacks<Callback<W>>>,
    pub(crate) callbacks: Option<Callbacks<Callback<W>>>,
}

impl<W> Frame<'_, W> {
    /// Starts a run, and takes it to its first yield.
    pub(in crate::scheduler) fn launch(
        &mut self,
        mut body: BoxedBody<W>,
        site: Site,
        flags: Flags,
        setup: Option<Setup<W>>,
    ) -> Handle {
        let core = &mut *self.core;
        // Only a run that has been entered can have been started since the lineage was cleared.
        let age = core
            .caller
            .run
            .map(|starter| core.next_order - core.record(starter).order);
        if let Err(runaway) = core.lineage.add(age, core.depth >= DEEP) {
            panic!(
                "the start at {site} {runaway}; \
                 a start runs the new coroutine at once, so yield before starting the next"
            );
        }
        let index = core.occupy(site, flags);
        let handle = core.handle(index);
        core.sweeps.note_change(handle);
        if let Some(setup) = setup {
            core.equip(handle, setup);
        }
        self.enter(index, |cx| {
            let marked = catch(|| cx.core.note_marks(index, &*body));
            if let Err(payload) =
                marked.and_then(|()| cx.announce(index, &mut body, Event::Started))
            {
                cx.finish(index, body, Err(payload));
            } else if cx.core.record(index).flags.any(Flags::TERMINATE) || cx.is_orphan(index) {
                cx.finish(index, body, Ok(Ending::Terminated));
            } else {
                cx.step(index, body);
            }
        });
        handle
    }

    /// Starts the clean-up of the running run, as if it had been waiting for that run.
    pub(super) fn launch_cleanup(&mut self, body: BoxedBody<W>, ending: Ending) {
        let index = self.core.running().expect("a run is being cleaned up");
        let (ended, mut flags) = (self.core.record(index), Flags::NONE);
        flags.set(Flags::TRANSIENT, ended.flags.any(Flags::TRANSIENT));
        flags.set_awaited(Some(ending));
        self.launch(body, ended.site, flags, None);
    }
}

impl<W> Core<W> {
    fn equip(&mut self, run: Handle, setup: Setup<W>) {
        if let Some(parent) = setup.links.parent {
            if self
                .running()
                .is_some_and(|starter| self.handle(starter) == parent)
            {
                self.claims.push(Claim::Child(run));
            }
            let parent = self.find(parent).map(|parent| parent.flags);
            let has = |flag| parent.is_some_and(|flags| flags.any(flag));
            let flags = &mut self.record_mut(run.index).flags;
            flags.set(Flags::TERMINATE, parent.is_none());
            flags.set(Flags::PARENT_PAUSE, has(Flags::WANTS_PAUSE));
            // A child ends with its parent, so it cannot be saved without it.
            if has(Flags::TRANSIENT) {
                flags.set(Flags::TRANSIENT, true);
            }
        }
        if !setup.links.is_empty() {
            self.extras.link(run.index, setup.links);
        }
        if setup.inherited.is_some() || setup.callbacks.is_some() {
            let extra = self.extras.entry(run.index);
            (extra.inherited, extra.callbacks) = (setup.inherited, setup.callbacks);
        }
    }
}
