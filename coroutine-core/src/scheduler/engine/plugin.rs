//! An engine's plugin can act between any two things that runs do.
//!
//! While a run has the world, the engine's own callbacks cannot reach the scheduler, and can only leave
//! work for it. That work is done before the run next asks anything of the scheduler, and before any other
//! run takes a step. So everything takes effect in the order in which it was asked for.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;

use super::control::DEEP;
use super::state::{Frame, NO_SLOT, Stepped};
use crate::Handle;
use crate::scheduler::values::panic::Panic;

/// What the scheduler tells an engine's plugin. Only [`step`](Self::step) may unwind, and a [`Frame`] that
/// it is given is the host's.
pub trait Plugin<W>: IntoAny {
    /// Has a run take its step. Returns what [`has_work`](Self::has_work) would then.
    fn step(&self, run: Handle, world: &mut W, step: &mut dyn FnMut(&mut W)) -> bool;
    /// Whether work has been left for the scheduler.
    fn has_work(&self, world: &mut W) -> bool;
    /// Does that work.
    fn work(&self, cx: &mut Frame<'_, W>);
    /// A pass has no run left. It goes on if this wakes one.
    fn poll(&self, cx: &mut Frame<'_, W>);
    /// A run has got an owner or a parent.
    fn linked(&self, cx: &mut Frame<'_, W>, run: Handle);
    /// All runs are being replaced, so the work that was left for them is void.
    fn abandon(&self);
    /// They have been, and there is a world.
    fn restored(&self, cx: &mut Frame<'_, W>, restored: Restored);
    /// A run has failed, which the scheduler leaves to the plugin to log.
    fn failed(&self, fault: &Panic);
}

/// Lets a plugin find itself. With `Any` as a supertrait, every world would have to be `'static`.
pub trait IntoAny {
    fn into_any(self: Rc<Self>) -> Rc<dyn Any>;
}

impl<T: Any> IntoAny for T {
    fn into_any(self: Rc<Self>) -> Rc<dyn Any> {
        self
    }
}

/// A restore or a load.
pub struct Restored {
    /// Whether the runs are from a save.
    pub is_load: bool,
    /// What their locals have left as they were copied.
    pub notes: Vec<Box<dyn Any>>,
}

impl<W> Frame<'_, W> {
    /// Does the work that has been left for the scheduler. A chain of work that leaves more can be longer
    /// than the stack is deep, so from some depth on this is left to a call further out.
    #[inline]
    pub(crate) fn catch_up(&mut self) {
        while let Some(plugin) = &self.core.services.plugin
            && self.core.depth < DEEP
            && plugin.has_work(self.world)
        {
            self.tell_plugin(|plugin, cx| plugin.work(cx));
        }
    }

    #[inline]
    pub(in crate::scheduler) fn tell_plugin(
        &mut self,
        tell: impl FnOnce(&dyn Plugin<W>, &mut Self),
    ) {
        if let Some(plugin) = self.core.services.plugin.clone() {
            // It may come between a step and the look at what that has yielded.
            let (yielded, child) = (self.core.yielded, self.core.finished_child.take());
            self.enter(NO_SLOT, |cx| tell(&*plugin, cx));
            (self.core.yielded, self.core.finished_child) = (yielded, child);
        }
    }

    #[cold]
    pub(in crate::scheduler) fn report_restore(&mut self) {
        if let Some(restored) = self.core.services.restored.take() {
            self.tell_plugin(|plugin, cx| plugin.restored(cx, restored));
        }
    }

    /// Takes a step of the run in this slot, inside the plugin's wrapper if there is one.
    #[inline(always)]
    pub(super) fn step_body(
        &mut self,
        index: u32,
        mut step: impl FnMut(&mut Frame<'_, W>) -> Stepped,
    ) -> Stepped {
        match self.core.services.plugin {
            None => step(self),
            Some(_) => self.step_in_plugin(index, step),
        }
    }

    #[inline(never)]
    fn step_in_plugin(
        &mut self,
        index: u32,
        mut step: impl FnMut(&mut Frame<'_, W>) -> Stepped,
    ) -> Stepped {
        // The wrapper would cost several times what a tween's step does, and a tween detects no changes.
        #[cfg(feature = "tween")]
        if self.core.marks.of(index).next() == Some(crate::Mark::TWEEN) {
            let stepped = step(self);
            self.catch_up();
            return stepped;
        }
        let plugin = self.core.services.plugin.clone().expect("there is one");
        let (run, mut stepped) = (self.core.handle(index), Stepped::NextFrame);
        let has_work = plugin.step(run, self.world, &mut |world| {
            let (time, core, cursor) = (self.time, &mut *self.core, self.cursor);
            let mut cx = Frame {
                world,
                time,
                core,
                cursor,
            };
            stepped = step(&mut cx);
            self.cursor = cx.cursor;
        });
        if has_work {
            self.catch_up();
        }
        stepped
    }
}
