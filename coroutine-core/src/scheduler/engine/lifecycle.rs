//! A run is paused, resumed, ended or given a message only between its steps.
//!
//! A request sets a flag, or joins the mail. It is carried out at once if the run is not running, and else when the run
//! yields.

use alloc::boxed::Box;
use core::any::Any;
use core::mem;

use super::body::describe;
use super::state::{BoxedBody, Frame, Notice, Stepped};
use crate::scheduler::tables::nesting::MAX_DEPTH;
use crate::scheduler::tables::slot::{Flags, Key};
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::{Ending, Event};
use crate::scheduler::values::panic::{Payload, catch};
use crate::scheduler::values::position::Cursor;
use crate::{Handle, Wait};

/// How many times in a row a run's own hooks and handlers may pause, resume or send to it.
const MAX_CHANGES: u32 = 1000;

impl Stepped {
    /// For a step that did not yield.
    fn ending(self) -> Ending {
        match self {
            Self::Failed => Ending::Failed,
            _ => Ending::Done,
        }
    }
}

impl<W> Frame<'_, W> {
    /// Does some work as the run in this slot. The work must not unwind.
    #[inline]
    pub(in crate::scheduler) fn enter(&mut self, index: u32, work: impl FnOnce(&mut Self)) {
        let outer = self.core.caller.replace(index);
        let cursor = mem::replace(&mut self.cursor, Cursor::TRUNK);
        let is_combining = mem::take(&mut self.core.is_combining);
        self.core.depth += 1;
        work(self);
        if self.core.depth == 1 {
            if !self.core.deferred.is_empty() {
                self.handle_deferred();
            }
            self.core.nesting.clear();
        }
        self.core.depth -= 1;
        (self.core.caller, self.core.is_combining) = (outer, is_combining);
        self.cursor = cursor;
    }

    #[cold]
    fn handle_deferred(&mut self) {
        while !self.core.deferred.is_empty() {
            for handle in mem::take(&mut self.core.deferred) {
                self.handle_requests(handle);
            }
        }
    }

    /// Asks a run to end.
    pub(super) fn end(&mut self, run: Handle, silent: bool) {
        if self.core.find(run).is_none() {
            return;
        }
        let flags = &mut self.core.record_mut(run.index).flags;
        // The first request decides whether there is an event.
        if !flags.any(Flags::TERMINATE) {
            flags.set(Flags::TERMINATE, true);
            flags.set(Flags::SILENT, silent);
        }
        self.handle_requests(run);
    }

    /// Carries out what a run's flags and mail ask for: now, or when it yields if it is running.
    pub(in crate::scheduler) fn handle_requests(&mut self, handle: Handle) {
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
                self.enter(index, |cx| cx.apply_requests(index, body));
            }
            None => {
                // Stops a walk through the awake list, which does not look at flags.
                self.core.pass.has_requests = true;
                self.core.awake.limit.set(Key::FIRST);
            }
        }
    }

    /// Steps a run that has been entered.
    #[inline(always)]
    pub(super) fn step(&mut self, index: u32, mut body: BoxedBody<W>) {
        let registered = self.core.registered.len();
        let outcome = catch(|| {
            let stepped = self.step_body(index, |cx| body.step(cx));
            self.core.note_history(index, &*body);
            stepped
        });
        self.after_step(index, body, outcome, registered);
    }

    #[inline]
    pub(super) fn after_step(
        &mut self,
        index: u32,
        body: BoxedBody<W>,
        outcome: Result<Stepped, Payload>,
        registered: usize,
    ) {
        match outcome {
            Ok(stepped @ (Stepped::NextFrame | Stepped::Wait)) => {
                self.core.suspend(index, stepped, registered);
                self.apply_requests(index, body);
            }
            ended => {
                self.core.registered.truncate(registered);
                self.finish(index, body, ended.map(Stepped::ending));
            }
        }
    }

    /// Carries out requests until none is left, since each hook may make more. Then parks the run.
    fn apply_requests(&mut self, index: u32, mut body: BoxedBody<W>) {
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
        let endless = Box::new("its hooks or handlers pause, resume or send to it without end");
        self.finish(index, body, Err(endless));
    }

    #[cold]
    fn toggle_pause(&mut self, index: u32, body: &mut BoxedBody<W>) -> Result<(), Payload> {
        let flags = &mut self.core.record_mut(index).flags;
        let pauses = !flags.any(Flags::PAUSED);
        flags.set(Flags::PAUSED, pauses);
        if pauses {
            self.core.freeze(index);
            self.fire_event(index, body, Event::Paused)
        } else {
            self.core.thaw(index);
            self.fire_event(index, body, Event::Resumed)
        }
    }

    /// Gives a run a step out of turn, for a message.
    #[cold]
    fn deliver(
        &mut self,
        index: u32,
        body: &mut BoxedBody<W>,
        mut message: Box<dyn Any>,
    ) -> Result<Option<Ending>, Payload> {
        let (before, registered) = (self.core.record(index).due(), self.core.registered.len());
        let outcome = catch(|| {
            let stepped = body.step_for_message(&mut *message, self);
            #[cfg(feature = "tween")]
            if stepped.is_none() && message.is::<crate::scheduler::RunCommands>() {
                body.notify(self, Notice::Relay);
            }
            drop(message);
            stepped
        });
        match outcome? {
            None => {}
            Some(ended @ (Stepped::Done | Stepped::Failed)) => return Ok(Some(ended.ending())),
            // A message does not cost the run a turn that it was about to have.
            Some(Stepped::NextFrame) if matches!(before, Due::Update(_)) => {}
            Some(Stepped::Wait)
                if matches!(
                    (before, self.core.yielded),
                    (Due::Fixed(_), Wait::FixedUpdate)
                ) => {}
            Some(stepped) if self.core.record(index).flags.any(Flags::PAUSED) => {
                self.core.thaw(index);
                self.core.suspend(index, stepped, registered);
                self.core.freeze(index);
            }
            Some(stepped) => self.core.suspend(index, stepped, registered),
        }
        Ok(None)
    }

    /// Ends a run: its children, hook, handlers, destructor, clean-ups and waiters, in that order.
    pub(super) fn finish(
        &mut self,
        index: u32,
        mut body: BoxedBody<W>,
        ending: Result<Ending, Payload>,
    ) {
        // A panic leaves these as they were where it began.
        self.cursor = Cursor::TRUNK;
        (self.core.is_combining, self.core.finished_child) = (false, None);
        let handle = self.core.handle(index);
        // Finding the name takes a call into the body, so it is left out where nothing needs it.
        let has_extra = self.core.extras.get(index).is_some();
        let name = if has_extra || ending.is_err() {
            catch(|| describe(&*body)).unwrap_or_else(|_| body.type_name())
        } else {
            body.type_name()
        };
        let (mut ending, payload) = match ending {
            Ok(ending) => (self.core.unless_cut_short(index, ending), None),
            Err(payload) => (Ending::Panicked, Some(payload)),
        };

        self.core.live -= 1;
        self.core.marks.clear(index);
        if has_extra {
            self.core.extras.unlink(index);
        }
        let record = self.core.record_mut(index);
        record.end(ending);
        let silent = record.flags.any(Flags::SILENT) && payload.is_none();

        let mut panic = payload.map(|payload| self.report(index, name, payload));
        self.end_descendants(handle, silent);
        if !silent && let Err(payload) = catch(|| body.notify(self, Notice::Event(ending.into()))) {
            (ending, self.cursor) = (Ending::Panicked, Cursor::TRUNK);
            self.core.record_mut(index).flags.set_previous(Some(ending));
            panic = Some(self.report(index, name, payload));
        }
        self.guard(index, name, |cx| {
            body.notify(cx, Notice::Ended);
            match cx.core.extras.get(index) {
                Some(_) => cx.end_task(index, name, ending, panic),
                None => drop(panic),
            }
        });
        if !silent {
            self.call_handlers(index, ending.into(), &mut |cx, payload| {
                cx.report(index, name, payload);
            });
        }
        self.guard(index, name, |_| drop(body));
        while let Some(message) = self.core.mail.pop(index) {
            self.guard(index, name, |_| drop(message));
        }
        self.clean_up(index, name, ending);
        self.close_inboxes(index, name);
        self.core.wake_waiters(Due::Run(handle), Some(ending));
        self.core.vacate(index);
    }

    /// Deepest and youngest first, as locals are dropped, and so that nothing recurses.
    #[inline]
    fn end_descendants(&mut self, ancestor: Handle, silent: bool) {
        if self.core.extras.has_parents() {
            for run in self
                .core
                .descendants(ancestor, |_, _| true)
                .into_iter()
                .rev()
            {
                self.end(run, silent);
            }
        }
    }
}
