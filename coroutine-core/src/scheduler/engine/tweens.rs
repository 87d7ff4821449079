//! A tween stays inside the instruction of its run, so only the scheduler can reach it.
//!
//! There are two ways. A relay calls into the run and leaves it as it was. Commands may fire callbacks
//! and end the run, so they are a request like a pause, and wait until the run is between steps.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::mem;

use super::state::{Body, BoxedBody, Core, Frame, Notice, Stepped};
use crate::scheduler::tables::slot::{Flags, Storage};
use crate::scheduler::tables::tweens::AnyTweenIndex;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::Ending;
use crate::scheduler::values::panic::{Payload, catch};
use crate::scheduler::values::time::Phase;
use crate::{Handle, Wait};

impl<W> Core<W> {
    #[inline]
    pub(super) fn note_if_tween(&mut self, index: u32, body: &dyn Body<W>) {
        if body.tween_type().is_some() {
            self.services.tweens.flags_mut(index).is_tween = true;
        }
    }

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
        self.catch_up();
        if self.is_executing(run) {
            let flags = self.core.services.tweens.flags_mut(run.index);
            if !mem::replace(&mut flags.has_commands, true) {
                self.handle_requests(run);
            }
        }
    }

    /// Does what [`deliver_commands`](Self::deliver_commands) has asked for. Returns the ending, if
    /// that ends the run.
    #[cold]
    pub(super) fn run_tween_commands(
        &mut self,
        index: u32,
        body: &mut BoxedBody<W>,
    ) -> Result<Option<Ending>, Payload> {
        self.core.services.tweens.flags_mut(index).has_commands = false;
        let (before, registered) = (self.core.record(index).due(), self.core.registered.len());
        let Some(stepped) = catch(|| body.run_commands(self))? else {
            return Ok(None);
        };
        match (stepped, before, self.core.yielded) {
            (Stepped::Done | Stepped::Failed, ..) => return Ok(Some(stepped.ending())),
            // A command does not cost the run a step that it was about to take.
            (Stepped::NextFrame, Due::Update(_), _)
            | (Stepped::Wait, Due::Fixed(_), Wait::FixedUpdate) => {}
            // A tween yields no deadline, so there is nothing that a pause would have to freeze.
            _ => self.core.suspend(index, stepped, registered),
        }
        Ok(None)
    }

    /// Calls the tweens of runs that have been restored or loaded, youngest run first.
    #[cold]
    pub(in crate::scheduler) fn register_tweens(&mut self) {
        self.core.services.tweens.are_unknown = false;
        let runs = self.core.in_order();
        for &index in &runs {
            let of = self.core.with_body(index, |body| body?.tween_type());
            self.core.services.tweens.flags_mut(index).is_tween = of.is_some();
        }
        for index in runs.into_iter().rev() {
            self.relay_to(self.core.handle(index));
        }
    }

    /// Whether the instruction of the running run is itself a tween.
    pub(crate) fn is_tween_run(&self) -> bool {
        let is_tween = |run: &Handle| self.core.services.tweens.flags(run.index).is_tween;
        (self.handle().filter(is_tween)).is_some_and(|run| self.is_executing(run))
    }

    /// Whether a run that is running has been asked to end, and will when it yields.
    #[inline]
    pub(crate) fn is_terminating(&self, run: Handle) -> bool {
        self.core.has(run, Flags::TERMINATE)
    }

    /// Whether a run is a tween that has come to its end and is being kept.
    pub(crate) fn is_idle(&self, run: Handle) -> bool {
        self.core.is_idle(run)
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
