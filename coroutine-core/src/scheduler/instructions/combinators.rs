//! Several instructions at once, inside one run.

use alloc::vec::Vec;

use super::branch::{Branch, Role};
use super::crowd::Crowd;
use super::custom::{WaitFor, wait_for};
use crate::inspect::Location;
use crate::scheduler::engine::state::Frame;
use crate::scheduler::values::event::Event;
use crate::{Instruction, IntoWait, Seconds, Step, Wait};

/// Writes the hooks and `inspect` of a combinator, given the places that hold its branches.
macro_rules! forward_to_branches {
    ($role:expr, $this:ident: $($branches:expr),+) => {
        forward_to_branches!(@hook on_started Started $role, $this $($branches),+);
        forward_to_branches!(@hook on_paused Paused $role, $this $($branches),+);
        forward_to_branches!(@hook on_resumed Resumed $role, $this $($branches),+);
        forward_to_branches!(@hook on_terminated Terminated $role, $this $($branches),+);

        #[inline]
        fn inspect(&$this, visit: &mut dyn FnMut(Location)) {
            $($branches.inspect::<Frame<'a, W>>(visit);)+
        }

        /// Each branch notes its own progress, so that those which sleep are not looked at.
        #[inline]
        fn __digest(&self) -> usize {
            0
        }
    };
    (@hook $hook:ident $event:ident $role:expr, $this:ident $($branches:expr),+) => {
        fn $hook(&mut $this, cx: &mut Frame<'a, W>) {
            $($branches.hook(cx, Event::$event, $role);)+
        }
    };
}

/// Which of the two children of a [`race`] ended first, with its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Winner<A, B> {
    /// The first child.
    First(A),
    /// The second child.
    Second(B),
}

/// Runs two instructions until one ends, and terminates the other.
///
/// Each keeps its own wait. When both are due, `first` is stepped first, so it wins a tie.
///
/// Before the race ends, the runs that the loser began with [`start_child`](Frame::start_child) are
/// terminated, and its [`finally`](Frame::finally)s are called. Those of the winner stay.
pub fn race<A, B>(first: A, second: B) -> Race<A, B> {
    Race {
        first: Branch::new(first),
        second: Branch::new(second),
    }
}

/// The instruction that [`race`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct Race<A, B> {
    first: Branch<A>,
    second: Branch<B>,
}

impl<'a, W, A, B> Instruction<Frame<'a, W>> for Race<A, B>
where
    A: Instruction<Frame<'a, W>, Yield: IntoWait>,
    B: Instruction<Frame<'a, W>, Yield: IntoWait>,
{
    type Yield = Wait;
    type Output = Winner<A::Output, B::Output>;

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, Self::Output> {
        let registered = cx.core.registered.len();
        let first = self.first.poll(cx, Role::Rival).map(Winner::First);
        let winner = first.or_else(|| self.second.poll(cx, Role::Rival).map(Winner::Second));
        end_race(cx, registered, winner, |cx| {
            self.first.lose(cx);
            self.second.lose(cx);
        })
    }

    forward_to_branches!(Role::Rival, self: self.first, self.second);
}

/// If there is a winner, takes back the waits that the losers registered, and has them ended.
#[inline]
fn end_race<'a, W, R>(
    cx: &mut Frame<'a, W>,
    registered: usize,
    winner: Option<R>,
    end_losers: impl FnOnce(&mut Frame<'a, W>),
) -> Step<Wait, R> {
    let Some(winner) = winner else {
        return Step::Yielded(Wait::Several);
    };
    cx.core.registered.truncate(registered);
    end_losers(cx);
    Step::Done(winner)
}

/// Like [`race`], for any number of one type. The output is the winner's position and output, or
/// `None` at once if there are no children.
pub fn race_many<I>(children: impl IntoIterator<Item = I>) -> RaceMany<I> {
    RaceMany(Crowd::new(children))
}

/// The instruction that [`race_many`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct RaceMany<I>(Crowd<I>);

impl<'a, W, I> Instruction<Frame<'a, W>> for RaceMany<I>
where
    I: Instruction<Frame<'a, W>, Yield: IntoWait>,
{
    type Yield = Wait;
    type Output = Option<(usize, I::Output)>;

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, Self::Output> {
        if self.0.branches.is_empty() {
            return Step::Done(None);
        }
        let registered = cx.core.registered.len();
        let winner = self.0.poll(cx, |branch, cx| branch.poll(cx, Role::Rival));
        end_race(cx, registered, winner.map(Some), |cx| {
            self.0
                .branches
                .iter_mut()
                .for_each(|branch| branch.lose(cx));
        })
    }

    forward_to_branches!(Role::Rival, self: self.0);
}

/// Runs two instructions, each with its own wait, until both have ended.
#[doc(alias = "join", alias = "WhenAll")]
pub fn all<A, B, RA, RB>(first: A, second: B) -> All<A, B, RA, RB> {
    All {
        first: Branch::new(first),
        second: Branch::new(second),
    }
}

/// The instruction that [`all`] makes. `RA` and `RB` are the outputs of `A` and `B`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct All<A, B, RA, RB> {
    first: Branch<A, RA>,
    second: Branch<B, RB>,
}

impl<'a, W, A, B, RA, RB> Instruction<Frame<'a, W>> for All<A, B, RA, RB>
where
    A: Instruction<Frame<'a, W>, Yield: IntoWait, Output = RA>,
    B: Instruction<Frame<'a, W>, Yield: IntoWait, Output = RB>,
{
    type Yield = Wait;
    type Output = (RA, RB);

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, (RA, RB)> {
        if self.first.poll_and_keep(cx) & self.second.poll_and_keep(cx) {
            Step::Done((self.first.take_output(), self.second.take_output()))
        } else {
            Step::Yielded(Wait::Several)
        }
    }

    forward_to_branches!(Role::Partner, self: self.first, self.second);
}

/// Like [`all`], for any number of one type. The outputs are in the order of the children.
pub fn all_many<I, R>(children: impl IntoIterator<Item = I>) -> AllMany<I, R> {
    AllMany(Crowd::new(children))
}

/// The instruction that [`all_many`] makes. `R` is the output of `I`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct AllMany<I, R>(Crowd<I, R>);

impl<'a, W, I, R> Instruction<Frame<'a, W>> for AllMany<I, R>
where
    I: Instruction<Frame<'a, W>, Yield: IntoWait, Output = R>,
{
    type Yield = Wait;
    type Output = Vec<R>;

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, Vec<R>> {
        self.0.poll(cx, |branch, cx| {
            branch.poll_and_keep(cx);
            None::<()>
        });
        if self.0.has_ended() {
            Step::Done(
                self.0
                    .branches
                    .iter_mut()
                    .map(Branch::take_output)
                    .collect(),
            )
        } else {
            Step::Yielded(Wait::Several)
        }
    }

    forward_to_branches!(Role::Partner, self: self.0);
}

/// Runs an instruction for at most `limit` of scaled time. The output is `None` if it was
/// terminated for that, and the child wins a tie. A late child is ended as the loser of a [`race`] is.
///
/// For a limit in real time, [`race`] it against `wait_for(Wait::realtime(limit))`.
pub fn timeout<I>(limit: impl Seconds, child: I) -> Timeout<I> {
    Timeout(race(child, wait_for(Wait::seconds(limit))))
}

/// The instruction that [`timeout`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct Timeout<I>(Race<I, WaitFor>);

impl<'a, W, I> Instruction<Frame<'a, W>> for Timeout<I>
where
    I: Instruction<Frame<'a, W>, Yield: IntoWait>,
{
    type Yield = Wait;
    type Output = Option<I::Output>;

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, Self::Output> {
        match self.0.step(cx) {
            Step::Yielded(wait) => Step::Yielded(wait),
            Step::Done(Winner::First(output)) => Step::Done(Some(output)),
            Step::Done(Winner::Second(())) => Step::Done(None),
        }
    }

    forward_to_branches!(Role::Rival, self: self.0.first, self.0.second);
}
