//! One child of a combinator, with a wait of its own.
//!
//! A combinator registers the waits of all its children with the scheduler and yields
//! [`Wait::Several`]. It is stepped when the first of them is due, and steps just those children.

use core::any::type_name;
use core::mem;

use crate::inspect::Location;
use crate::scheduler::engine::body::{call_hook, step_and_track};
use crate::scheduler::engine::state::{Core, Frame, Notice};
use crate::scheduler::values::beat::Beat;
use crate::scheduler::values::due::Due;
use crate::scheduler::values::event::Event;
use crate::scheduler::values::time::Phase;
use crate::scheduler::values::turn::Turn;
use crate::{Handle, Instruction, InstructionExt, IntoWait, Step, Wait};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Branch<I, R = ()> {
    /// It is due [`Due::Now`] until the first step.
    Running {
        child: I,
        wait: Wait,
        #[cfg_attr(feature = "serde", serde(rename = "due"))]
        turn: Turn,
    },
    Done(R),
    Gone,
}

/// Whether a child can lose, so that what it registers has to be kept apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Rival,
    Partner,
}

impl Role {
    /// Calls into a child.
    #[inline]
    fn call<'a, W, T>(
        self,
        turn: &mut Turn,
        cx: &mut Frame<'a, W>,
        call: impl FnOnce(&mut Frame<'a, W>) -> T,
    ) -> T {
        let claims = cx.core.claims.len();
        let result = call(cx);
        if self == Self::Rival && cx.core.claims.len() > claims {
            cx.core.add_claims(&mut turn.scope, claims);
        }
        result
    }
}

impl<I, R> Branch<I, R> {
    pub(super) fn new(child: I) -> Self {
        let (wait, turn) = (Wait::NextFrame, Due::Now.into());
        Self::Running { child, wait, turn }
    }

    pub(super) fn is_running(&self) -> bool {
        matches!(self, Self::Running { .. })
    }

    /// Steps the child if it is due. Returns its output if it ends, and else registers its wait.
    #[inline]
    pub(super) fn poll<'a, W>(&mut self, cx: &mut Frame<'a, W>, role: Role) -> Option<I::Output>
    where
        I: Instruction<Frame<'a, W>, Yield: IntoWait>,
    {
        let Self::Running { child, wait, turn } = self else {
            return None;
        };
        let mut due = turn.due(&cx.core.clock);
        if cx.core.child_is_due(due) {
            // Like the child of a `yield_from!`, it takes over the beat and hands it back.
            if due == Due::Now {
                turn.beat = cx.core.beat();
            }
            let outer = cx.core.caller.branch.replace(turn.beat);
            let step = role.call(turn, cx, |cx| step_and_track(child, cx));
            turn.beat = mem::replace(&mut cx.core.caller.branch, outer).unwrap_or_default();
            match step {
                Step::Yielded(value) => *wait = value.into_wait(),
                Step::Done(output) => {
                    child.on_done(cx);
                    cx.core.note_progress();
                    cx.core.set_beat(turn.beat);
                    cx.core.close_scope(turn.scope);
                    *self = Self::Gone;
                    return Some(output);
                }
            }
            let clock = &cx.core.clock;
            due = match *wait {
                Wait::Every { nanos } => Due::new(turn.beat.advance(nanos, clock), clock),
                wait => Due::new(wait, clock),
            };
        }
        let due = cx.core.register(due);
        turn.set_due(due, &cx.core.clock);
        None
    }

    /// Like [`poll`](Self::poll), but keeps the output. Returns whether there is one.
    pub(super) fn poll_and_keep<'a, W>(&mut self, cx: &mut Frame<'a, W>) -> bool
    where
        I: Instruction<Frame<'a, W>, Yield: IntoWait, Output = R>,
    {
        if let Some(output) = self.poll(cx, Role::Partner) {
            *self = Self::Done(output);
        }
        !self.is_running()
    }

    pub(super) fn take_output(&mut self) -> R {
        match mem::replace(self, Self::Gone) {
            Self::Done(output) => output,
            _ => panic!("`all` was stepped after its end"),
        }
    }

    pub(super) fn hook<'a, W>(&mut self, cx: &mut Frame<'a, W>, event: Event, role: Role)
    where
        I: Instruction<Frame<'a, W>>,
    {
        let Self::Running { child, wait, turn } = self else {
            return;
        };
        let clock = &cx.core.clock;
        match event {
            // A copy of a machine that was running elsewhere knows nothing of this clock or run.
            Event::Started if turn.due != Due::Now => {
                *turn = Due::Never.into();
                turn.set_due(Due::new(*wait, clock), clock);
            }
            Event::Paused => {
                turn.set_due(turn.due(clock).frozen(clock), clock);
                turn.beat = turn.beat.frozen(clock);
            }
            Event::Resumed => {
                turn.set_due(turn.due.thawed(clock), clock);
                turn.beat = turn.beat.thawed(clock);
            }
            _ => {}
        }
        role.call(turn, cx, |cx| call_hook(child, cx, Notice::Event(event)));
        if event == Event::Terminated {
            // Whatever is ending the whole combinator has these claims too.
            cx.core.close_scope(turn.scope);
            *self = Self::Gone;
        }
    }

    /// Ends a child that has lost as a run ends: its children, hook, destructor and `finally`s.
    pub(super) fn lose<'a, W>(&mut self, cx: &mut Frame<'a, W>)
    where
        I: Instruction<Frame<'a, W>>,
    {
        let Self::Running { child, turn, .. } = self else {
            return;
        };
        let mut claims = cx.core.close_scope(turn.scope.take());
        let outermost = InstructionExt::<Frame<'a, W>>::location(child);
        cx.end_children(&claims);
        Role::Rival.call(turn, cx, |cx| child.on_terminated(cx));
        claims.append(&mut cx.core.close_scope(turn.scope));
        // The hook may have started more.
        cx.end_children(&claims);
        *self = Self::Gone;
        cx.call_finallys(
            &claims,
            outermost.map_or(type_name::<I>(), Location::coroutine),
        );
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

impl<W> Core<W> {
    #[inline]
    fn child_is_due(&mut self, due: Due) -> bool {
        let pass = &self.pass;
        match due {
            // A combinator further in knows which of its own children are due.
            Due::Now | Due::Several => true,
            Due::Run(run) if !self.is_pending(run) => {
                let is_due = pass.by_waking || pass.phase == Some(Phase::Update);
                self.note_awaited(run);
                is_due
            }
            _ => pass
                .phase
                .is_some_and(|phase| due.holds(&self.clock, phase)),
        }
    }

    /// Asks for a step when `due` comes, and returns what that wait has become.
    #[inline]
    fn register(&mut self, due: Due) -> Due {
        let due = match due {
            Due::Several => return due,
            Due::Idle => Due::Never,
            Due::Run(run) if !self.is_pending(run) => {
                self.note_awaited(run);
                Due::Update(self.clock.next_update())
            }
            // A damaged save can hold a wait that no yield makes.
            _ => due.within_reach(&self.clock),
        };
        self.registered.push(due);
        due
    }

    fn note_awaited(&mut self, run: Handle) {
        if let (Some(index), ending @ Some(_)) = (self.running(), self.ending(run)) {
            self.record_mut(index).flags.set_awaited(ending);
        }
    }

    /// The beat of whatever is stepping a combinator.
    fn beat(&self) -> Beat {
        let of_run = || Some(self.extras.get(self.running()?)?.beat);
        self.caller.branch.or_else(of_run).unwrap_or_default()
    }

    fn set_beat(&mut self, beat: Beat) {
        match (self.running(), &mut self.caller.branch) {
            _ if beat == Beat(None) => {}
            (_, Some(of_branch)) => *of_branch = beat,
            (Some(index), None) => self.extras.entry(index).beat = beat,
            (None, None) => {}
        }
    }
}
