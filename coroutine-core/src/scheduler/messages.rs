//! Controlling a run whose type is not known, by giving it a step out of turn.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::any::Any;

use super::body::{BoxedBody, Signal};
use super::due::Due;
use super::panic::{Payload, catch};
use super::slot::Flags;
use super::{Ending, Frame};
use crate::Handle;

/// Messages that have not been delivered, by slot and then in the order sent.
#[derive(Default)]
pub(super) struct Mail {
    messages: BTreeMap<(u32, u64), Box<dyn Any>>,
    sent: u64,
}

impl Mail {
    fn push(&mut self, index: u32, message: Box<dyn Any>) {
        self.sent += 1;
        self.messages.insert((index, self.sent), message);
    }

    #[inline]
    pub(super) fn pop(&mut self, index: u32) -> Option<Box<dyn Any>> {
        if self.messages.is_empty() {
            return None;
        }
        let (&oldest, _) = self.messages.range((index, 0)..(index + 1, 0)).next()?;
        self.messages.remove(&oldest)
    }
}

impl<W> Frame<'_, W> {
    /// Gives a message to the [`step_for_message`](crate::Instruction::step_for_message) of a
    /// run's instruction, whatever the run waits for, and also if it is paused. Returns `false`,
    /// and drops the message, if the run has ended.
    ///
    /// That happens before this returns, except that a run that is running goes on to its next
    /// yield first.
    pub fn send(&mut self, run: Handle, message: impl Any) -> bool {
        let is_executing = self.is_executing(run);
        if is_executing {
            self.core.mail.push(run.index, Box::new(message));
            self.attend(run);
        }
        is_executing
    }

    pub(super) fn deliver(
        &mut self,
        index: u32,
        body: &mut BoxedBody<W>,
        mut message: Box<dyn Any>,
    ) -> Result<Option<Ending>, Payload> {
        let (before, lodged) = (self.core.record(index).due(), self.core.lodged.len());
        let outcome = catch(|| {
            let signal = body.step_for_message(&mut *message, self);
            drop(message);
            signal
        });
        match outcome? {
            None => {}
            Some(Signal::Done) => return Ok(Some(Ending::Done)),
            // A message does not cost the run a turn that it was about to have.
            Some(Signal::NextFrame) if matches!(before, Due::Update(_)) => {}
            Some(signal) => {
                self.core.suspend(index, signal, lodged);
                if self.core.record(index).flags.any(Flags::PAUSED) {
                    let clock = self.core.clock;
                    self.core.map_dues(index, |due| due.frozen(&clock));
                }
            }
        }
        Ok(None)
    }
}
