//! No panic gets out of a hook, a handler or a clean-up. It ends the run if that is still live, and is
//! reported either way.

use alloc::boxed::Box;

use super::body::describe;
use super::state::{BoxedBody, Callback, Frame, Notice};
use crate::scheduler::tables::callbacks::Callbacks;
use crate::scheduler::values::event::{Ending, Event};
use crate::scheduler::values::panic::{Panic, Payload, catch, complain};
use crate::scheduler::values::position::Position;
use crate::scheduler::values::select::Label;

impl<W> Callback<W> {
    pub(crate) fn handler(mut handler: impl FnMut(&mut Frame<'_, W>) + Clone + 'static) -> Self {
        let call = move |cx: &mut Frame<'_, W>, _: Notice| handler(cx);
        Self::Closure(Box::new(call))
    }

    pub(crate) fn finally(
        cleanup: impl FnOnce(&mut Frame<'_, W>, Ending) + Clone + 'static,
    ) -> Self {
        let mut cleanup = Some(cleanup);
        Self::Closure(Box::new(move |cx: &mut Frame<'_, W>, notice: Notice| {
            if let (Notice::Cleanup(ending), Some(cleanup)) = (notice, cleanup.take()) {
                cleanup(cx, ending);
            }
        }))
    }

    pub(super) fn call(&mut self, cx: &mut Frame<'_, W>, notice: Notice) {
        match self {
            Self::Closure(closure) => closure(cx, notice),
            Self::Start(body) => {
                if let (Notice::Cleanup(ending), Some(body)) = (notice, body.take()) {
                    cx.launch_cleanup(body, ending);
                }
            }
        }
    }
}

impl<W> Frame<'_, W> {
    #[inline]
    pub(super) fn call_handlers(
        &mut self,
        index: u32,
        event: Event,
        on_panic: &mut dyn FnMut(&mut Self, Payload),
    ) {
        let Some(extra) = self.core.extras.get(index) else {
            return;
        };
        let lists = [extra.inherited.clone(), extra.callbacks.clone()];
        // What a handler begins is the run's, whichever child that is in.
        let cursor = self.cursor;
        self.cursor.moves.limit = Position::OUTERMOST;
        for callbacks in lists.iter().flatten() {
            callbacks.for_each(event, |handler| {
                let Some(handler) = handler else {
                    return log::warn!(
                        "a handler for {event:?} caused its own event, and is not re-entered"
                    );
                };
                if let Err(payload) = catch(|| handler.call(self, Notice::Event(event))) {
                    on_panic(self, payload);
                }
            });
        }
        self.cursor = cursor;
    }

    /// Calls a live run's hook, then its handlers. The first panic is the run's to end with.
    #[inline]
    pub(super) fn fire_event(
        &mut self,
        index: u32,
        body: &mut BoxedBody<W>,
        event: Event,
    ) -> Result<(), Payload> {
        catch(|| body.notify(self, Notice::Event(event)))?;
        let mut first = None;
        self.call_handlers(index, event, &mut |cx, payload| match first {
            None => first = Some(payload),
            Some(_) => drop(cx.report(index, describe(&**body), payload)),
        });
        first.map_or(Ok(()), Err)
    }

    /// Drops the handlers of a run that has ended, and ends its scopes.
    #[inline]
    pub(super) fn clean_up(&mut self, index: u32, name: &'static str, ending: Ending) {
        let Some(extra) = self.core.extras.get_mut(index) else {
            return;
        };
        let (inherited, own) = (extra.inherited.take(), extra.callbacks.take());
        self.guard(index, name, |_| drop(inherited));
        for handler in own.iter().flat_map(Callbacks::take_all) {
            self.guard(index, name, |_| drop(handler));
        }
        self.end_all_scopes(ending, name);
    }

    /// Makes a panic known. `name` is what to call the run if it has no name.
    #[cold]
    pub(in crate::scheduler) fn report(
        &mut self,
        index: u32,
        name: &'static str,
        payload: Payload,
    ) -> Panic {
        let panic = self.fault(index, name, payload, false);
        self.report_fault(&panic);
        panic
    }

    pub(super) fn fault(
        &self,
        index: u32,
        name: &'static str,
        payload: Payload,
        is_error: bool,
    ) -> Panic {
        let given = self.core.extras.name(index).cloned();
        Panic {
            handle: self.core.handle(index),
            name: given.unwrap_or(Label::Borrowed(name)),
            site: self.core.record(index).site,
            payload,
            is_error,
        }
    }

    pub(super) fn report_fault(&mut self, fault: &Panic) {
        if self.core.services.plugin.is_none() {
            complain(format_args!("{fault}"));
        }
        self.tell_host(fault);
    }

    pub(in crate::scheduler) fn tell_host(&mut self, fault: &Panic) {
        (self.core.services.plugin.iter()).for_each(|plugin| plugin.failed(fault));
        // A handler that is borrowed has caused this fault itself.
        if let Some(handler) = self.core.services.on_panic.clone()
            && let Ok(mut handler) = handler.try_borrow_mut()
            && catch(|| handler(self, fault)).is_err()
        {
            complain(format_args!("the panic handler panicked as well"));
        }
    }

    /// Calls code whose run, or part of a run, has ended, so that a panic can only be reported.
    #[inline]
    pub(super) fn guard(&mut self, index: u32, name: &'static str, call: impl FnOnce(&mut Self)) {
        let moves = self.cursor.moves;
        if let Err(payload) = catch(|| call(self)) {
            self.cursor.moves = moves;
            self.report(index, name, payload);
        }
    }
}
