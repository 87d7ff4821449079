//! One child of a combinator, with a wait of its own.
//!
//! A combinator lodges the waits of all its children with the scheduler and yields
//! [`Wait::Several`]. It is stepped when the first of them is due, and steps just those children.

use super::body::call_hook;
use super::due::Due;
use super::{Event, Frame, Phase};
use crate::inspect::Location;
use crate::{Handle, Instruction, IntoWait, Step, Wait};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Branch<I, R = ()> {
    /// `due` is [`Due::Now`] until the first step.
    Running {
        child: I,
        wait: Wait,
        due: Due,
    },
    Done(R),
    Gone,
}

impl<I, R> Branch<I, R> {
    pub(super) fn new(child: I) -> Self {
        let (wait, due) = (Wait::NextFrame, Due::Now);
        Self::Running { child, wait, due }
    }

    /// So that one branch and a `Vec` of them can be visited alike.
    pub(super) fn as_slice(&self) -> &[Self] {
        core::slice::from_ref(self)
    }

    pub(super) fn as_mut_slice(&mut self) -> &mut [Self] {
        core::slice::from_mut(self)
    }

    /// Steps the child if it is due. Returns its output if it ends, and else lodges its wait.
    pub(super) fn poll<'a, W>(&mut self, cx: &mut Frame<'a, W>) -> Option<I::Output>
    where
        I: Instruction<Frame<'a, W>, Yield: IntoWait>,
    {
        let Self::Running { child, wait, due } = self else {
            return None;
        };
        if cx.child_is_due(*due) {
            match child.step(cx) {
                Step::Yielded(value) => *wait = value.into_wait(),
                Step::Done(output) => {
                    child.on_done(cx);
                    *self = Self::Gone;
                    return Some(output);
                }
            }
            *due = Due::new(*wait, &cx.core.clock);
        }
        *due = cx.lodge(*due);
        None
    }

    /// Like [`poll`](Self::poll), but keeps the output. Returns whether there is one.
    pub(super) fn poll_and_keep<'a, W>(&mut self, cx: &mut Frame<'a, W>) -> bool
    where
        I: Instruction<Frame<'a, W>, Yield: IntoWait, Output = R>,
    {
        if let Some(output) = self.poll(cx) {
            *self = Self::Done(output);
        }
        !matches!(self, Self::Running { .. })
    }

    pub(super) fn take_output(&mut self) -> R {
        match core::mem::replace(self, Self::Gone) {
            Self::Done(output) => output,
            _ => panic!("`all` was stepped after its end"),
        }
    }

    pub(super) fn hook<'a, W>(&mut self, cx: &mut Frame<'a, W>, event: Event)
    where
        I: Instruction<Frame<'a, W>>,
    {
        let Self::Running { child, wait, due } = self else {
            return;
        };
        let clock = &cx.core.clock;
        *due = match event {
            // A copy of a machine that was running elsewhere knows nothing of this clock.
            Event::Started if *due != Due::Now => Due::new(*wait, clock),
            Event::Paused => due.frozen(clock),
            Event::Resumed => due.thawed(clock),
            _ => *due,
        };
        call_hook(child, cx, event);
        if event == Event::Terminated {
            *self = Self::Gone;
        }
    }

    pub(super) fn inspect<Cx>(&self, visit: &mut dyn FnMut(Location))
    where
        I: Instruction<Cx>,
    {
        if let Self::Running { child, .. } = self {
            child.inspect(visit);
        }
    }
}

impl<W> Frame<'_, W> {
    fn child_is_due(&mut self, due: Due) -> bool {
        let pass = &self.core.pass;
        match due {
            // A combinator further in knows which of its own children are due.
            Due::Now | Due::Several => true,
            Due::Run(run) if !self.core.is_pending(run) => {
                let is_due = pass.by_waking || pass.phase == Some(Phase::Update);
                self.note_awaited(run);
                is_due
            }
            _ => pass
                .phase
                .is_some_and(|phase| due.holds(&self.core.clock, phase)),
        }
    }

    /// Asks for a step when `due` comes, and returns what that wait has become.
    fn lodge(&mut self, due: Due) -> Due {
        // A damaged save can hold a wait that no yield makes.
        let mut due = due.within_reach(&self.core.clock);
        if let Due::Run(run) = due
            && !self.core.is_pending(run)
        {
            self.note_awaited(run);
            due = Due::Update(self.core.clock.next_update());
        }
        if due == Due::Idle {
            due = Due::Never;
        }
        if due != Due::Several {
            self.core.lodged.push(due);
        }
        due
    }

    fn note_awaited(&mut self, run: Handle) {
        if let (Some(index), ending @ Some(_)) = (self.core.running(), self.core.ending(run)) {
            self.core.record_mut(index).flags.set_awaited(ending);
        }
    }
}
