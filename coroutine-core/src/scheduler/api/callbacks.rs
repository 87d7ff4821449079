//! Adding handlers and clean-up to a run that has started.

use alloc::boxed::Box;

use crate::Handle;
use crate::scheduler::engine::body::Startable;
use crate::scheduler::engine::state::{Callback, Frame};
use crate::scheduler::tables::callbacks::Topic;
use crate::scheduler::tables::extras::Claim;
use crate::scheduler::values::event::{Ending, Event};

impl<W> Frame<'_, W> {
    /// Adds a handler to a run. Returns `false`, and drops the handler, if the run has ended.
    ///
    /// To see [`Event::Started`], or the end of a run that never yields, use
    /// [`prepare`](Self::prepare).
    pub fn on(
        &mut self,
        run: Handle,
        event: Event,
        handler: impl FnMut(&mut Frame<'_, W>) + 'static,
    ) -> bool {
        self.add_handler(run, event, Callback::handler(handler))
    }

    /// Like [`on`](Self::on), but lets the run go into snapshots, which clone the handler.
    pub fn on_cloneable(
        &mut self,
        run: Handle,
        event: Event,
        handler: impl FnMut(&mut Frame<'_, W>) + Clone + 'static,
    ) -> bool {
        self.add_handler(run, event, Callback::cloneable_handler(handler))
    }

    /// Has `cleanup` called when the calling run ends, however it ends. Inside a child of a
    /// [`race`](crate::race) or [`timeout`](crate::timeout), it is called earlier if that child loses.
    ///
    /// # Panics
    ///
    /// If called by the host, which has [`prepare`](Self::prepare) for this.
    #[track_caller]
    pub fn finally(&mut self, cleanup: impl FnOnce(&mut Frame<'_, W>, Ending) + 'static) {
        self.add_cleanup(Callback::finally(cleanup));
    }

    /// Like [`finally`](Self::finally), but lets the run go into snapshots, which clone `cleanup`.
    ///
    /// # Panics
    ///
    /// If called by the host.
    #[track_caller]
    pub fn finally_cloneable(
        &mut self,
        cleanup: impl FnOnce(&mut Frame<'_, W>, Ending) + Clone + 'static,
    ) {
        self.add_cleanup(Callback::cloneable_finally(cleanup));
    }

    /// Like [`finally`](Self::finally), but starts an instruction. If the
    /// [`Registry`](crate::Registry) has its type, snapshots and saves hold it with the run.
    ///
    /// It becomes a run of its own, with no parent or owner, and is transient if the calling run
    /// is. [`awaited`](Self::awaited) tells it the ending.
    ///
    /// ```
    /// use coroutine_core::{Registry, prelude::*};
    ///
    /// #[co::coroutine(derive(Clone))]
    /// fn unlock(#[context] cx: &mut Frame<'_, bool>) {
    ///     *cx.world = false;
    /// }
    ///
    /// #[co::coroutine(derive(Clone))]
    /// fn cutscene(#[context] cx: &mut Frame<'_, bool>) {
    ///     *cx.world = true;
    ///     cx.finally_start(unlock());
    ///     yield_!(Wait::seconds(60));
    /// }
    ///
    /// let (mut scheduler, mut is_locked) = (Scheduler::new(), false);
    /// let run = scheduler.start(&mut is_locked, cutscene());
    /// let mut copy = Scheduler::new();
    /// copy.restore(&scheduler.snapshot(Registry::new().add_clone(cutscene).add_clone(unlock))?);
    /// copy.frame(&mut is_locked).terminate(run);
    /// assert!(!is_locked);
    /// # Ok::<(), coroutine_core::save::SaveError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If called by the host.
    #[track_caller]
    pub fn finally_start(&mut self, cleanup: impl Startable<W>) {
        self.add_cleanup(Callback::Start(Some(Box::new(cleanup))));
    }

    fn add_handler(&mut self, run: Handle, event: Event, handler: Callback<W>) -> bool {
        let is_executing = self.is_executing(run);
        if is_executing {
            let callbacks = &mut self.core.extras.entry(run.index).callbacks;
            callbacks.get_or_insert_default().add(event.into(), handler);
        }
        is_executing
    }

    #[track_caller]
    fn add_cleanup(&mut self, cleanup: Callback<W>) {
        let index = self.core.running().expect(
            "`finally` was called outside any coroutine; use `prepare(..).finally(..)` here",
        );
        let callbacks = &mut self.core.extras.entry(index).callbacks;
        let id = callbacks
            .get_or_insert_default()
            .add(Topic::CLEANUP, cleanup);
        self.core.claims.push(Claim::Finally(id));
    }
}
