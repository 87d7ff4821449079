//! A run from its start to its end: hooks, handlers, and requests to pause or terminate it.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;

use super::body::{BoxedBody, Signal, describe};
use super::due::Due;
use super::extras::{Group, Handler, Links};
use super::panic::{Payload, catch};
use super::slot::{Flags, Key, Site};
use super::{Ending, Event, Frame, MAX_DEPTH};
use crate::Handle;

/// How many times in a row a run's own hooks and handlers may pause, resume or signal it.
const MAX_CHANGES: u32 = 1000;

/// What a run is given before its first step.
pub(super) struct Setup<W> {
    pub(super) links: Links,
    pub(super) handlers: Vec<Handler<W>>,
}

impl<W> Frame<'_, W> {
    /// Starts a run, and takes it to its first yield.
    pub(super) fn launch(
        &mut self,
        mut body: BoxedBody<W>,
        site: Site,
        flags: Flags,
        setup: Option<Setup<W>>,
    ) -> Handle {
        assert!(
            self.core.depth < MAX_DEPTH,
            "the start at {site} is nested more than {MAX_DEPTH} deep; \
             a start runs the new coroutine at once, so yield before starting the next"
        );
        let index = self.core.occupy(site, flags);
        self.core.record_mut(index).set_due(Due::Never);
        if let Some(setup) = setup {
            self.equip(index, setup);
        }
        let handle = self.core.handle(index);
        self.enter(index, |cx| {
            let marked = catch(|| cx.core.note_marks(index, &*body));
            if let Err(payload) =
                marked.and_then(|()| cx.announce(index, &mut body, Event::Started))
            {
                cx.finish(index, body, Err(payload));
            } else if cx.core.record(index).flags.any(Flags::TERMINATE) || cx.is_orphan(index) {
                cx.finish(index, body, Ok(Ending::Terminated));
            } else {
                let lodged = cx.core.lodged.len();
                let outcome = catch(|| body.step(cx));
                cx.after_step(index, body, outcome, lodged);
            }
        });
        handle
    }

    fn equip(&mut self, index: u32, Setup { links, handlers }: Setup<W>) {
        if let Some(parent) = links.parent {
            let parent = self.core.find(parent).map(|parent| parent.flags);
            let has = |flag| parent.is_some_and(|flags| flags.any(flag));
            let flags = &mut self.core.record_mut(index).flags;
            flags.set(Flags::TERMINATE, parent.is_none());
            flags.set(Flags::PARENT_PAUSE, has(Flags::WANTS_PAUSE));
            // A child ends with its parent, so it cannot be saved without it.
            if has(Flags::TRANSIENT) {
                flags.set(Flags::TRANSIENT, true);
            }
        }
        if !links.is_empty() {
            self.core.extras.relink(index, |old| *old = links);
        }
        if !handlers.is_empty() {
            self.core.extras.entry(index).handlers = handlers;
        }
    }

    /// Does some work as the run in this slot. The work must not unwind.
    #[inline]
    pub(super) fn enter(&mut self, index: u32, work: impl FnOnce(&mut Self)) {
        let outer = self.core.current.replace(index);
        self.core.depth += 1;
        work(self);
        if self.core.depth == 1 && !self.core.deferred.is_empty() {
            self.attend_deferred();
        }
        self.core.depth -= 1;
        self.core.current = outer;
    }

    #[cold]
    fn attend_deferred(&mut self) {
        while !self.core.deferred.is_empty() {
            for handle in mem::take(&mut self.core.deferred) {
                self.attend(handle);
            }
        }
    }

    /// Carries out what a run's flags ask for: now, or when it yields if it is running.
    pub(super) fn attend(&mut self, handle: Handle) {
        if self.core.find(handle).is_none() {
            return;
        }
        // A chain of handlers, each ending the next run, can be longer than the stack is deep.
        if self.core.depth >= MAX_DEPTH {
            self.core.deferred.push(handle);
            return;
        }
        let index = handle.index;
        match self.core.take(index) {
            Some(body) => {
                self.core.queues.abandon(self.core.record(index).due());
                self.enter(index, |cx| cx.settle(index, body));
            }
            None => {
                // Stops a walk through the awake list, which does not look at flags.
                self.core.pass.disturbed = true;
                self.core.awake.limit.set(Key::FIRST);
            }
        }
    }

    #[inline]
    pub(super) fn after_step(
        &mut self,
        index: u32,
        body: BoxedBody<W>,
        outcome: Result<Signal, Payload>,
        lodged: usize,
    ) {
        match outcome {
            Ok(signal @ (Signal::NextFrame | Signal::Wait)) => {
                self.core.suspend(index, signal, lodged);
                self.settle(index, body);
            }
            ended => {
                self.core.lodged.truncate(lodged);
                self.finish(index, body, ended.map(|_| Ending::Done));
            }
        }
    }

    /// Carries out requests until none is left, since each hook may make more. Then parks the run.
    fn settle(&mut self, index: u32, mut body: BoxedBody<W>) {
        for _ in 0..MAX_CHANGES {
            let flags = self.core.record(index).flags;
            let outcome = if flags.any(Flags::TERMINATE) {
                Ok(Some(Ending::Terminated))
            } else if flags.any(Flags::WANTS_PAUSE) != flags.any(Flags::PAUSED) {
                self.toggle_pause(index, &mut body).map(|()| None)
            } else if let Some(message) = self.core.mail.pop(index) {
                self.deliver(index, &mut body, message)
            } else {
                return self.core.park(index, body);
            };
            if let Some(ending) = outcome.transpose() {
                return self.finish(index, body, ending);
            }
        }
        let endless = Box::new("its hooks or handlers pause, resume or signal it without end");
        self.finish(index, body, Err(endless));
    }

    fn toggle_pause(&mut self, index: u32, body: &mut BoxedBody<W>) -> Result<(), Payload> {
        let clock = self.core.clock;
        let flags = &mut self.core.record_mut(index).flags;
        let pauses = !flags.any(Flags::PAUSED);
        flags.set(Flags::PAUSED, pauses);
        if pauses {
            self.core.map_dues(index, |due| due.frozen(&clock));
            self.announce(index, body, Event::Paused)
        } else {
            self.core.map_dues(index, |due| due.thawed(&clock));
            self.announce(index, body, Event::Resumed)
        }
    }

    /// Calls a live run's hook, then its handlers.
    #[inline]
    fn announce(
        &mut self,
        index: u32,
        body: &mut BoxedBody<W>,
        event: Event,
    ) -> Result<(), Payload> {
        catch(|| body.hook(self, event))?;
        let mut first = None;
        self.call_handlers(index, event, |cx, payload| match first {
            None => first = Some(payload),
            Some(_) => drop(cx.report(index, describe(&**body), payload)),
        });
        first.map_or(Ok(()), Err)
    }

    /// Calls every handler, whether or not an earlier one panics.
    #[inline]
    fn call_handlers(
        &mut self,
        index: u32,
        event: Event,
        mut on_panic: impl FnMut(&mut Self, Payload),
    ) {
        let mut handlers = self.take_handlers(index);
        if handlers.is_empty() {
            return;
        }
        for handler in &mut handlers {
            if let Handler::On(handler) = handler
                && let Err(payload) = catch(|| handler(self, event))
            {
                on_panic(self, payload);
            }
        }
        let added = &mut self.core.extras.entry(index).handlers;
        handlers.append(added);
        *added = handlers;
    }

    #[inline]
    fn take_handlers(&mut self, index: u32) -> Vec<Handler<W>> {
        let extra = self.core.extras.get_mut(index);
        extra.map_or_else(Vec::new, |extra| mem::take(&mut extra.handlers))
    }

    /// Ends a run: its children, hook, handlers, destructor, `finally`s and waiters, in that order.
    fn finish(&mut self, index: u32, mut body: BoxedBody<W>, ending: Result<Ending, Payload>) {
        let handle = self.core.handle(index);
        // Finding the name takes a call into the body, so it is left out where nothing needs it.
        let has_extra = self.core.extras.get(index).is_some();
        let kind = if has_extra || ending.is_err() {
            catch(|| describe(&*body)).unwrap_or_else(|_| body.type_name())
        } else {
            body.type_name()
        };
        let (mut ending, payload) = match ending {
            Ok(ending) => (ending, None),
            Err(payload) => (Ending::Panicked, Some(payload)),
        };

        self.core.live -= 1;
        let record = self.core.record_mut(index);
        record.end(ending);
        let silent = record.flags.any(Flags::SILENT) && payload.is_none();

        let mut panic = payload.map(|payload| self.report(index, kind, payload));
        self.end_descendants(handle, silent);
        if !silent && let Err(payload) = catch(|| body.hook(self, ending.into())) {
            ending = Ending::Panicked;
            self.core.record_mut(index).flags.set_previous(Some(ending));
            panic = Some(self.report(index, kind, payload));
        }
        self.guard(index, kind, |_| body.conclude(ending, panic));
        if !silent {
            self.call_handlers(index, ending.into(), |cx, payload| {
                cx.report(index, kind, payload);
            });
        }
        self.guard(index, kind, |_| drop(body));
        self.run_finally(index, kind, ending);
        self.core.wake_waiters(handle, ending);
        while let Some(message) = self.core.mail.pop(index) {
            self.guard(index, kind, |_| drop(message));
        }
        self.core.vacate(index);
    }

    #[inline]
    fn run_finally(&mut self, index: u32, kind: &'static str, ending: Ending) {
        loop {
            let handlers = self.take_handlers(index);
            if handlers.is_empty() {
                return;
            }
            for handler in handlers {
                self.guard(index, kind, |cx| {
                    if let Handler::Finally(finally) = handler {
                        finally(cx, ending);
                    }
                });
            }
        }
    }

    /// Deepest and youngest first, as locals are dropped, and so that nothing recurses.
    #[inline]
    fn end_descendants(&mut self, ancestor: Handle, silent: bool) {
        if !self.core.extras.has_groups() {
            return;
        }
        for (_, run) in self.descendants(ancestor).into_iter().rev() {
            self.end(run, silent);
        }
    }

    /// Each live descendant with its parent, by generation and then in start order.
    pub(super) fn descendants(&self, ancestor: Handle) -> Vec<(Handle, Handle)> {
        let mut found: Vec<(Handle, Handle)> = Vec::new();
        let (mut parent, mut visited) = (ancestor, 0);
        loop {
            let children = self.members(Group::children(parent));
            found.extend(children.into_iter().map(|child| (parent, child)));
            let Some(&(_, next)) = found.get(visited) else {
                return found;
            };
            (parent, visited) = (next, visited + 1);
        }
    }
}
