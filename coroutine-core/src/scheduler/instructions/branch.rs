//! One child of a combinator, with a wait of its own.
//!
//! A combinator is stepped when the first of its children is due, and steps just those that are. It
//! registers their waits with the scheduler and yields [`Wait::Several`], unless the next frame will do.

use core::fmt::Debug;
use core::mem;

use crate::inspect::Location;
use crate::instruction::Kind;
use crate::scheduler::engine::body::{call_hook, name_of, step_and_track};
use crate::scheduler::engine::state::{Core, Frame, Notice};
use crate::scheduler::values::beat::Beat;
use crate::scheduler::values::branch_state::BranchState;
use crate::scheduler::values::clock::Clock;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::{Ending, Event};
use crate::scheduler::values::position::{BranchId, Position};
use crate::scheduler::values::time::Phase;
use crate::{Instruction, IntoWait, Step, Wait};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(remote = "Self"))]
pub(super) enum Branch<I, R = ()> {
    /// It is due [`Due::Now`] until the first step.
    Running {
        child: I,
        wait: Wait,
        #[cfg_attr(feature = "serde", serde(rename = "due"))]
        state: BranchState,
    },
    Done(R),
    Gone,
}

#[cfg(feature = "serde")]
impl<I: serde::Serialize, R: serde::Serialize> serde::Serialize for Branch<I, R> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, to)
    }
}

#[cfg(feature = "serde")]
impl<'de, I: serde::Deserialize<'de>, R: serde::Deserialize<'de>> serde::Deserialize<'de>
    for Branch<I, R>
{
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (mut branch, restarts) = crate::private::notice_restart(|| Self::deserialize(from));
        if let (Ok(Self::Running { wait, state, .. }), true) = (&mut branch, restarts) {
            (*wait, state.due) = (Wait::NextFrame, Due::Update(0));
        }
        branch
    }
}

/// As much of a child's wait as tells whether its combinator can just yield the next frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// Nothing but an update can end it.
    LaterUpdate = 0,
    NextFrame = 1,
    Other = 2,
}

impl Pace {
    fn of(due: Due, clock: &Clock) -> Self {
        match due {
            Due::Update(frame) if frame > clock.frame => Self::NextFrame,
            Due::Scaled(_) | Due::Real(_) | Due::Never => Self::LaterUpdate,
            _ => Self::Other,
        }
    }

    /// Once this frame's update has begun, no timer ends before the next frame. The run then stays in
    /// the awake list, and no queue hears of it.
    #[inline(always)]
    pub(super) fn is_next_frame_enough(paces: &[Self], clock: &Clock) -> bool {
        let all = paces.iter().fold(0, |all, &pace| all | pace as u8);
        all == Self::NextFrame as u8 && clock.updated
    }
}

/// The remainder of a combinator that waits for all of its children. Each gets what the combinator was
/// given, and the combinator leaves what the last to end does.
pub(super) struct JoinedRemainder {
    given: u64,
    least: Option<u64>,
}

impl JoinedRemainder {
    #[inline(always)]
    pub(super) fn new<W>(cx: &Frame<'_, W>) -> Self {
        let (given, least) = (cx.cursor.moves.remainder, None);
        Self { given, least }
    }

    /// Takes what a child has just left.
    #[inline]
    fn collect<W>(&mut self, cx: &mut Frame<'_, W>) {
        let left = cx.cursor.moves.remainder;
        self.least = Some(self.least.map_or(left, |least| least.min(left)));
        cx.cursor.moves.leave_remainder(self.given);
    }

    #[inline]
    pub(super) fn leave<W>(self, cx: &mut Frame<'_, W>) {
        cx.cursor
            .moves
            .leave_remainder(self.least.unwrap_or(self.given));
    }
}

/// Calls into a child, inside its scope if it is one.
#[inline(always)]
fn call<'a, W, T>(
    kind: Kind,
    scope: &mut Option<BranchId>,
    cx: &mut Frame<'a, W>,
    call: impl FnOnce(&mut Frame<'a, W>) -> T,
) -> T {
    match kind.is_scope() {
        true => cx.in_branch(scope, call),
        false => call(cx),
    }
}

impl<I, R> Branch<I, R> {
    pub(super) fn new(child: I) -> Self {
        let (wait, state) = (Wait::NextFrame, Due::Now.into());
        Self::Running { child, wait, state }
    }

    pub(super) fn is_running(&self) -> bool {
        matches!(self, Self::Running { .. })
    }

    /// Steps the child if it is due. If it ends, returns its output, and leaves its remainder.
    #[inline(always)]
    pub(super) fn poll<'a, W>(&mut self, cx: &mut Frame<'a, W>) -> Step<Pace, I::Output>
    where
        I: Instruction<Frame<'a, W>, Yield: IntoWait>,
    {
        let Self::Running { child, wait, state } = self else {
            return Step::Yielded(Pace::LaterUpdate);
        };
        if let Some(pace) = cx.core.unless_due(state) {
            return Step::Yielded(pace);
        }
        let kind = child.__kind();
        let next_frame = Due::new(Wait::NextFrame, &cx.core.clock);
        let given = cx.cursor.moves.remainder;
        let step = call(kind, &mut state.scope, cx, |cx| {
            match step_and_track(child, cx) {
                Step::Yielded(value) => {
                    *wait = value.into_wait();
                    Step::Yielded(())
                }
                Step::Done(output) => Step::Done(output),
            }
        });
        // One further in has no cursor of its own, and must not use up what is for the next child.
        if kind == Kind::Combinator {
            cx.cursor.moves.leave_remainder(given);
        }
        match step {
            Step::Yielded(()) if matches!(wait, Wait::NextFrame) => {
                (state.due, state.era) = (next_frame, 0);
                Step::Yielded(Pace::NextFrame)
            }
            Step::Yielded(()) => Step::Yielded(cx.suspend_branch(wait, kind, state)),
            Step::Done(output) => {
                self.finish(&output, cx);
                Step::Done(output)
            }
        }
    }

    /// Asks for a step when the child is due. A combinator further in has asked for its own.
    pub(super) fn register<W>(&self, core: &mut Core<W>) {
        if let Self::Running { state, .. } = self
            && state.due != Due::Several
        {
            core.registered.push(state.due);
        }
    }

    /// Like [`poll`](Self::poll), but keeps the output.
    #[inline(always)]
    pub(super) fn poll_and_keep<'a, W>(
        &mut self,
        remainder: &mut JoinedRemainder,
        cx: &mut Frame<'a, W>,
    ) -> Pace
    where
        I: Instruction<Frame<'a, W>, Yield: IntoWait, Output = R>,
    {
        match self.poll(cx) {
            Step::Yielded(pace) => pace,
            Step::Done(output) => {
                *self = Self::Done(output);
                remainder.collect(cx);
                Pace::LaterUpdate
            }
        }
    }

    #[inline(never)]
    fn finish<'a, W>(&mut self, output: &I::Output, cx: &mut Frame<'a, W>)
    where
        I: Instruction<Frame<'a, W>>,
    {
        let Self::Running { child, state, .. } = self else {
            return;
        };
        let (ending, remainder) = (Ending::of(output), cx.core.last_remainder);
        if ending == Ending::Failed {
            cx.note_error_of_branch(child, output);
        }
        if child.__kind() == Kind::Wait
            && state.beat != Beat(None)
            && let Some((scopes, here)) = cx.scopes()
        {
            scopes.entry(here).beat = state.beat;
        }
        cx.core.note_progress();
        self.end(ending, cx);
        cx.cursor.moves.leave_remainder(remainder);
    }

    /// Ends the child, if it is running, as a run ends: its children, hook, destructor and clean-ups.
    fn end<'a, W>(&mut self, ending: Ending, cx: &mut Frame<'a, W>)
    where
        I: Instruction<Frame<'a, W>>,
    {
        let Self::Running { child, state, .. } = self else {
            return;
        };
        if let Some(id) = state.scope {
            cx.end_runs_within(Position::around(id));
        }
        call(child.__kind(), &mut state.scope, cx, |cx| {
            call_hook(child, cx, Notice::Event(ending.into()));
        });
        let scope = state.scope.map(|id| (id, name_of(child)));
        *self = Self::Gone;
        if let Some((id, name)) = scope {
            cx.end_branch(id, ending, name);
        }
    }

    pub(super) fn take_output(&mut self) -> R {
        match mem::replace(self, Self::Gone) {
            Self::Done(output) => output,
            _ => panic!("`all` was stepped after its end"),
        }
    }

    pub(super) fn hook<'a, W>(&mut self, cx: &mut Frame<'a, W>, event: Event)
    where
        I: Instruction<Frame<'a, W>>,
    {
        let Self::Running { child, wait, state } = self else {
            return;
        };
        let clock = &cx.core.clock;
        match event {
            // A copy of a machine that was running elsewhere knows nothing of this clock or run.
            Event::Started if state.due != Due::Now => {
                *state = Due::Never.into();
                state.set_due(Due::new(*wait, clock), clock);
            }
            Event::Paused => {
                state.set_due(state.due(clock).frozen(clock), clock);
                state.beat = state.beat.frozen(clock);
            }
            Event::Resumed => {
                state.set_due(state.due.thawed(clock), clock);
                state.beat = state.beat.thawed(clock);
            }
            Event::Terminated => return self.end(Ending::Terminated, cx),
            _ => {}
        }
        call(child.__kind(), &mut state.scope, cx, |cx| {
            call_hook(child, cx, Notice::Event(event));
        });
    }

    pub(super) fn relay<'a, W>(&mut self, cx: &mut Frame<'a, W>)
    where
        I: Instruction<Frame<'a, W>>,
    {
        if let Self::Running { child, state, .. } = self {
            call(child.__kind(), &mut state.scope, cx, |cx| child.relay(cx));
        }
    }

    pub(super) fn show_locals<Cx>(&self, visit: &mut dyn FnMut(Location, &dyn Debug))
    where
        I: Instruction<Cx>,
    {
        if let Self::Running { child, .. } = self {
            child.__show_locals(visit);
        }
    }

    #[inline]
    pub(super) fn inspect<Cx>(&self, visit: &mut dyn FnMut(Location))
    where
        I: Instruction<Cx>,
    {
        if let Self::Running { child, .. } = self {
            let mut is_first = true;
            child.inspect(&mut |location| visit(location.in_branch(mem::take(&mut is_first))));
        }
    }
}

impl<W> Frame<'_, W> {
    /// Pins what a child has yielded to the clock.
    #[inline(never)]
    fn suspend_branch(&mut self, &wait: &Wait, kind: Kind, state: &mut BranchState) -> Pace {
        let clock = self.core.clock;
        let wait = match wait {
            Wait::Every { nanos } if kind.is_scope() => self.in_branch(&mut state.scope, |cx| {
                let (scopes, here) = cx.scopes()?;
                let beat = &mut scopes.entry(here).beat;
                // Formats 1 and 2 have it in the state.
                beat.0 = beat.0.or(mem::take(&mut state.beat).0);
                Some(beat.advance(nanos, &clock))
            }),
            // It waits on a copy, so that the scope's own beat moves only if this one comes.
            Wait::Every { nanos } => self.scopes().map(|(scopes, here)| {
                let beat = &mut scopes.entry(here).beat;
                state.beat = *beat;
                let wait = state.beat.advance(nanos, &clock);
                *beat = Beat(state.beat.0.map(|next| next.wrapping_sub(nanos)));
                wait
            }),
            _ => None,
        }
        .unwrap_or(wait);
        self.core.set_branch_due(state, Due::new(wait, &clock))
    }
}

impl<W> Core<W> {
    /// What a child goes on waiting for, or `None` if it is to be stepped now.
    #[inline(always)]
    fn unless_due(&mut self, state: &mut BranchState) -> Option<Pace> {
        let clock = &self.clock;
        match state.due {
            Due::Update(frame)
                if frame <= clock.frame && matches!(self.pass.phase, Some(Phase::Update)) =>
            {
                None
            }
            Due::Scaled(at) if at > clock.scaled.now && state.era == clock.scaled.era as u32 => {
                Some(Pace::LaterUpdate)
            }
            _ => self.unless_due_in_general(state),
        }
    }

    #[cold]
    #[inline(never)]
    fn unless_due_in_general(&mut self, state: &mut BranchState) -> Option<Pace> {
        let (due, phase) = (state.due(&self.clock), self.pass.phase);
        let is_due = match due {
            // A combinator further in knows which of its own children are due.
            Due::Now | Due::Several => true,
            Due::Run(_) | Due::Signal(_) if !self.is_pending(due) => {
                self.pass.by_waking || phase == Some(Phase::Update)
            }
            _ => phase.is_some_and(|phase| due.holds(&self.clock, phase)),
        };
        let pace = self.set_branch_due(state, due);
        (!is_due).then_some(pace)
    }

    /// Gives a child its wait. That for a run which has ended tells how, and is for the next update.
    fn set_branch_due(&mut self, state: &mut BranchState, due: Due) -> Pace {
        let due = match due {
            Due::Idle => Due::Never,
            Due::Run(_) | Due::Signal(_) if !self.is_pending(due) => {
                if let (Due::Run(run), Some(index)) = (due, self.running())
                    && let ending @ Some(_) = self.ending(run)
                {
                    self.record_mut(index).flags.set_awaited(ending);
                }
                Due::Update(self.clock.next_update())
            }
            // A damaged save can hold a wait that no yield makes.
            _ => due.within_reach(&self.clock),
        };
        state.set_due(due, &self.clock);
        Pace::of(due, &self.clock)
    }
}
