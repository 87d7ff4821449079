//! A tween stays inside the instruction of its run, so only the scheduler can reach it.
//!
//! There are two ways. A relay calls into the run and leaves it as it was. Commands may fire callbacks
//! and end the run, so they are a message, and wait until the run is between steps.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::mem;

use super::state::{BoxedBody, Core, Frame, Notice};
use crate::Handle;
use crate::scheduler::tables::slot::Storage;
use crate::scheduler::tables::tweens::{AnyTweenIndex, RunCommands};
use crate::scheduler::values::panic::catch;
use crate::scheduler::values::time::Phase;

impl<W> Core<W> {
    /// Takes a live run's body, unless it is running, for [`Self::return_body`] to put in the same place.
    fn borrow_body(&mut self, index: u32) -> Option<BoxedBody<W>> {
        match (self.element(index), self.record(index).storage) {
            (Some(element), _) => self.dense.take(element),
            (_, Storage::Awake) => self.awake.entry(self.key(index)).body.take(),
            _ => self.slots[index as usize].body.take(),
        }
    }

    fn return_body(&mut self, index: u32, body: BoxedBody<W>) {
        match (self.element(index), self.record(index).storage) {
            (Some(element), _) => self.dense.put(element, body),
            (_, Storage::Awake) => self.awake.entry(self.key(index)).body.set(Some(body)),
            _ => self.slots[index as usize].body = Some(body),
        }
    }
}

impl<W> Frame<'_, W> {
    #[inline(always)]
    pub(crate) fn up_to_date_tweens(&mut self) -> &mut Vec<u32> {
        &mut self.core.services.tweens.up_to_date
    }

    pub(crate) fn any_tween_index<I: AnyTweenIndex + Default>(&mut self) -> &mut I {
        let index = &mut self.core.services.tweens.index;
        let index: &mut dyn Any = &mut **index.get_or_insert_with(|| Box::new(I::default()));
        index.downcast_mut().expect("tweens have one type of index")
    }

    /// Calls [`relay`](crate::Instruction::relay) on a run and leaves it in its place, so its tweens
    /// must call no user's callback. Does nothing if the run is running or has ended.
    pub(crate) fn relay_to(&mut self, run: Handle) {
        if self.is_executing(run)
            && let Some(mut body) = self.core.borrow_body(run.index)
        {
            self.enter(run.index, |cx| {
                let outcome = catch(|| body.notify(cx, Notice::Relay));
                let name = body.type_name();
                cx.core.return_body(run.index, body);
                if let Err(payload) = outcome {
                    cx.report(run.index, name, payload);
                }
            });
        }
    }

    /// Has the tweens of a run carry out their commands: now, or when it yields if it is running.
    pub(crate) fn deliver_commands(&mut self, run: Handle) {
        if !self.core.mail.ends_with::<RunCommands>(run.index) {
            self.send(run, RunCommands);
        }
    }

    /// Calls the tweens of runs that have been restored or loaded, youngest run first.
    #[cold]
    pub(in crate::scheduler) fn register_tweens(&mut self) {
        self.core.services.tweens.are_unknown = false;
        for index in self.core.in_order().into_iter().rev() {
            self.relay_to(self.core.handle(index));
        }
    }

    /// A number by which runs that have not ended sort in start order.
    pub(crate) fn start_order(&self, run: Handle) -> u32 {
        self.core.find(run).map_or(0, |record| record.order)
    }

    /// Whether the pass in progress has yet to step a run.
    pub(crate) fn is_yet_to_step(&self, run: Handle) -> bool {
        let core = &*self.core;
        let (Some(phase), Some(record)) = (core.pass.phase, core.find(run)) else {
            return false;
        };
        core.key(run.index) > core.awake.last_stepped.get()
            && match record.storage {
                Storage::Awake => phase == Phase::Update,
                _ => core.is_due(run.index, phase),
            }
    }

    /// Has the running run count as terminated, if this step ends it or leaves it idle.
    pub(crate) fn cut_short(&mut self) {
        self.core.services.tweens.cut_short = self.handle();
    }

    /// Takes what the last child has left of the frame for the next one, in this step and this branch.
    pub(crate) fn take_remainder(&mut self) -> u64 {
        mem::take(&mut self.cursor.moves.remainder)
    }

    pub(crate) fn leave_remainder(&mut self, remainder: u64) {
        self.cursor.moves.leave_remainder(remainder);
    }
}
