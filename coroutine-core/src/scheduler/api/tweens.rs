//! Tweens stay inside their runs, and reach one another through the scheduler.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::mem;

use crate::Handle;
use crate::scheduler::engine::state::{Frame, Notice};
use crate::scheduler::tables::slot::Storage;
use crate::scheduler::tables::tweens::{CheckOrders, Notes};
use crate::scheduler::values::panic::catch;
use crate::scheduler::values::time::Phase;

impl<W> Frame<'_, W> {
    #[inline(always)]
    pub(crate) fn up_to_date_tweens(&mut self) -> &mut Vec<u32> {
        &mut self.core.services.tweens.up_to_date
    }

    pub(crate) fn notes<N: Notes + Default>(&mut self) -> &mut N {
        let notes = &mut self.core.services.tweens.notes;
        let notes: &mut dyn Any = &mut **notes.get_or_insert_with(|| Box::new(N::default()));
        notes.downcast_mut().expect("tweens keep one type of notes")
    }

    /// Calls [`relay`](crate::Instruction::relay) on a run and leaves it in its place, so its tweens
    /// must call no user's callback. Does nothing if the run is running or has ended.
    pub(crate) fn relay_to(&mut self, run: Handle) {
        if self.is_executing(run)
            && let Some(mut body) = self.core.borrow_body(run.index)
        {
            self.enter(run.index, |cx| {
                let outcome = catch(|| body.notify(cx, Notice::Relay));
                let kind = body.type_name();
                cx.core.return_body(run.index, body);
                if let Err(payload) = outcome {
                    cx.report(run.index, kind, payload);
                }
            });
        }
    }

    /// Like [`send`](Self::send), for a message that also reaches the tweens inside the run.
    pub(crate) fn deliver_orders(&mut self, run: Handle) {
        if !self.core.mail.ends_with::<CheckOrders>(run.index) {
            self.send(run, CheckOrders);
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
    pub(crate) fn rank(&self, run: Handle) -> u32 {
        self.core.find(run).map_or(0, |record| record.order)
    }

    /// Whether the pass in progress has yet to step a run.
    pub(crate) fn is_turn_to_come(&self, run: Handle) -> bool {
        let core = &*self.core;
        let (Some(phase), Some(record)) = (core.pass.phase, core.find(run)) else {
            return false;
        };
        core.key(run.index) > core.awake.turn.get()
            && match record.place {
                Storage::Awake => phase == Phase::Update,
                _ => core.is_due(run.index, phase),
            }
    }

    /// Has the running run count as terminated, if this step ends it or leaves it idle.
    pub(crate) fn cut_short(&mut self) {
        self.core.services.tweens.cut_short = self.handle();
    }

    /// Takes what the last child has left for the next one, in this step and this branch.
    pub(crate) fn take_spare(&mut self) -> u64 {
        mem::take(&mut self.cursor.moves.spare)
    }

    pub(crate) fn leave_spare(&mut self, spare: u64) {
        self.cursor.moves.leave_spare(spare);
    }
}
