//! A handler belongs to a run. A clean-up or a state belongs to the scope that asks for it, and ends
//! with that.

use alloc::boxed::Box;

use crate::Handle;
use crate::scheduler::engine::body::{Startable, boxed};
use crate::scheduler::engine::state::{Callback, Frame};
use crate::scheduler::values::event::{Ending, Event};
use crate::scheduler::values::value::ScopeState;

impl<W> Frame<'_, W> {
    /// Adds a handler to a run. Returns `false`, and drops the handler, if the run has ended.
    /// A snapshot clones it.
    ///
    /// To see [`Event::Started`], or the end of a run that never yields, use
    /// [`prepare`](Self::prepare).
    pub fn on(
        &mut self,
        run: Handle,
        event: Event,
        handler: impl FnMut(&mut Frame<'_, W>) + Clone + 'static,
    ) -> bool {
        let is_executing = self.is_executing(run);
        if is_executing {
            let handlers = &mut self.core.extras.entry(run.index).callbacks;
            (handlers.get_or_insert_default()).add(event, Callback::handler(handler));
        }
        is_executing
    }

    /// Has `cleanup` called when the calling scope ends, however it ends. That is the run, or the
    /// child of a `yield_from!` or a combinator that this is called in. A snapshot clones it.
    ///
    /// # Panics
    ///
    /// If called by the host, which has [`prepare`](Self::prepare) for this.
    #[track_caller]
    pub fn finally(&mut self, cleanup: impl FnOnce(&mut Frame<'_, W>, Ending) + Clone + 'static) {
        self.add_cleanup(Callback::finally(cleanup));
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
        self.add_cleanup(Callback::Start(Some(boxed(cleanup))));
    }

    #[track_caller]
    fn add_cleanup(&mut self, cleanup: Callback<W>) {
        let (scopes, here) = self.scopes().expect(
            "`finally` was called outside any coroutine; use `prepare(..).finally(..)` here",
        );
        scopes.entry(here).cleanups.push_back(cleanup);
    }

    /// The calling scope's own value of a type, for a library that keeps state on behalf of scripts.
    ///
    /// It is made at the first call, and dropped after the scope's clean-ups. A snapshot clones it, and
    /// a save needs `Registry::add_scope_state`.
    ///
    /// ```
    /// use coroutine_core::prelude::*;
    ///
    /// #[derive(Clone, Default)]
    /// struct LinesSaid(u32);
    ///
    /// fn say(cx: &mut Frame<'_, Vec<u32>>) {
    ///     let said = cx.scope_state::<LinesSaid>();
    ///     said.0 += 1;
    ///     let number = said.0;
    ///     cx.world.push(number);
    /// }
    ///
    /// #[co::coroutine]
    /// fn aside(#[context] cx: &mut Frame<'_, Vec<u32>>) {
    ///     say(cx);
    /// }
    ///
    /// #[co::coroutine]
    /// fn speech(#[context] cx: &mut Frame<'_, Vec<u32>>) {
    ///     say(cx);
    ///     yield_from!(aside());
    ///     say(cx);
    /// }
    ///
    /// let mut numbers = Vec::new();
    /// Scheduler::new().start(&mut numbers, speech());
    /// assert_eq!(numbers, [1, 1, 2]);
    /// ```
    ///
    /// # Panics
    ///
    /// If called by the host.
    #[track_caller]
    pub fn scope_state<T: Clone + Default + 'static>(&mut self) -> &mut T {
        let (scopes, here) =
            (self.scopes()).expect("`scope_state` was called outside any coroutine");
        let states = &mut scopes.entry(here).states;
        let found = (states.iter()).position(|state| state.as_any().is::<ScopeState<T>>());
        let found = found.unwrap_or_else(|| {
            states.push(Box::new(ScopeState(T::default())));
            states.len() - 1
        });
        let state = states[found].downcast_mut::<ScopeState<T>>();
        &mut state.expect("it was found by its type").0
    }
}
