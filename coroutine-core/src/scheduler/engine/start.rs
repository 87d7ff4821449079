//! A start gives the run its slot and its options, calls its first hook, and takes its first step
//! before it returns.

use super::control::DEEP;
use super::state::{BoxedBody, Callback, Core, Frame, NO_SLOT, Stepped};
use crate::Handle;
use crate::scheduler::tables::callbacks::Callbacks;
use crate::scheduler::tables::extras::Links;
use crate::scheduler::tables::scopes::Scopes;
use crate::scheduler::tables::slot::Flags;
use crate::scheduler::values::any_task::TaskLink;
use crate::scheduler::values::event::{Ending, Event};
use crate::scheduler::values::panic::{Site, catch};

/// What a run is given before its first step.
pub(crate) struct Setup<W> {
    pub(crate) links: Links,
    pub(crate) inherited: Option<Callbacks<Callback<W>>>,
    pub(crate) callbacks: Option<Callbacks<Callback<W>>>,
    pub(crate) scopes: Scopes<Callback<W>>,
    pub(crate) task: Option<TaskLink>,
}

impl<W> Default for Setup<W> {
    fn default() -> Self {
        Self {
            links: Links::default(),
            inherited: None,
            callbacks: None,
            scopes: Scopes::default(),
            task: None,
        }
    }
}

impl<W> Frame<'_, W> {
    /// Starts a run, and takes it to its first yield unless a plugin holds it.
    pub(in crate::scheduler) fn launch(
        &mut self,
        mut body: BoxedBody<W>,
        site: Site,
        mut flags: Flags,
        mut setup: Option<Setup<W>>,
    ) -> Handle {
        self.catch_up();
        let core = &mut *self.core;
        // Only a run that has been entered can have been started since `nesting` was cleared.
        let age = (core.caller.filter(|&caller| caller != NO_SLOT))
            .map(|starter| core.next_order - core.record(starter).order);
        if let Err(error) = core.nesting.add(age, core.depth >= DEEP) {
            panic!(
                "the start at {site} {error}; \
                 a start runs the new coroutine at once, so yield before starting the next"
            );
        }
        if let Some(setup) = &mut setup {
            core.follow_parent(&mut setup.links.parent, &mut flags);
        }
        if let Some(inspector) = core.services.on_start.get()
            && !flags.any(Flags::TRANSIENT)
        {
            let ask = |request: &mut dyn core::any::Any| body.provide(request);
            inspector.inspect(body.as_any(), &ask, &|| super::body::describe(&*body), site);
        }
        let index = core.occupy(site, flags);
        let handle = core.handle(index);
        core.group_calls.note_change(handle);
        if let Some(setup) = setup {
            let Links { parent, owner, .. } = setup.links;
            core.apply_setup(index, setup);
            if parent.is_some() && parent == core.running().map(|starter| core.handle(starter)) {
                self.claim(handle);
            }
            if parent.is_some() || owner.is_some() {
                self.tell_plugin(|plugin, cx| plugin.linked(cx, handle));
            }
        }
        self.enter(index, |cx| {
            let marked = catch(|| cx.core.note_marks(index, &*body));
            if let Err(payload) =
                marked.and_then(|()| cx.fire_event(index, &mut body, Event::Started))
            {
                cx.finish(index, body, Err(payload));
            } else if cx.core.record(index).flags.any(Flags::TERMINATE) || cx.is_orphan(index) {
                cx.finish(index, body, Ok(Ending::Terminated));
            } else if cx.core.record(index).flags.any(Flags::HELD) {
                let registered = cx.core.registered.len();
                cx.after_step(index, body, Ok(Stepped::NextFrame), registered);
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
    /// Gives a run that is about to start the flags that it has from its parent.
    ///
    /// This comes before it has a slot, since a handle from before a restore may be the one that it gets.
    fn follow_parent(&self, parent: &mut Option<Handle>, flags: &mut Flags) {
        let Some(handle) = *parent else {
            return;
        };
        if self.find(handle).is_none() {
            *parent = None;
            flags.set(Flags::TERMINATE, true);
        }
        flags.set(Flags::PARENT_PAUSE, self.has(handle, Flags::SHARED_PAUSE));
        // A child ends with its parent, so it cannot be saved without it.
        if self.has(handle, Flags::TRANSIENT) {
            flags.set(Flags::TRANSIENT, true);
        }
    }

    fn apply_setup(&mut self, index: u32, setup: Setup<W>) {
        if !setup.links.is_empty() {
            self.extras.link(index, setup.links);
        }
        if setup.inherited.is_some() || setup.callbacks.is_some() {
            let extra = self.extras.entry(index);
            (extra.inherited, extra.callbacks) = (setup.inherited, setup.callbacks);
        }
        if !setup.scopes.is_empty() {
            self.extras.entry(index).scopes = setup.scopes;
        }
        if setup.task.is_some() {
            self.extras.entry(index).task = setup.task;
        }
    }
}
