//! A combinator runs several instructions side by side inside one run, and steps them in the order
//! given.

use alloc::vec::Vec;
use core::fmt::Debug;

use super::branch::{Branch, JoinedRemainder, Pace};
use super::limit::Limit;
use super::many::Many;
use crate::inspect::Location;
use crate::instruction::Kind;
use crate::private::Combinator;
use crate::scheduler::engine::state::Frame;
use crate::scheduler::values::event::Event;
use crate::{Instruction, IntoWait, Seconds, Step, Wait};

/// Writes all that a combinator passes on, given the places that hold its branches and its limit.
macro_rules! forward_to_branches {
    ($this:ident: $($branches:expr),+ $(; $limit:expr)?) => {
        forward_to_branches!(@hook on_started Started $this $($branches),+ $(; $limit)?);
        forward_to_branches!(@hook on_paused Paused $this $($branches),+ $(; $limit)?);
        forward_to_branches!(@hook on_resumed Resumed $this $($branches),+ $(; $limit)?);
        forward_to_branches!(@hook on_terminated Terminated $this $($branches),+ $(; $limit)?);

        fn relay(&mut $this, cx: &mut Frame<'a, W>) {
            $($branches.relay(cx);)+
        }

        #[inline]
        fn inspect(&$this, visit: &mut dyn FnMut(Location)) {
            $($branches.inspect::<Frame<'a, W>>(visit);)+
        }

        fn __show_locals(&$this, visit: &mut dyn FnMut(Location, &dyn Debug)) {
            $($branches.show_locals::<Frame<'a, W>>(visit);)+
        }

        /// Each branch notes its own progress, so that those which sleep are not looked at.
        #[inline]
        fn __digest(&self) -> usize {
            0
        }

        #[inline]
        fn __kind(&self) -> Kind {
            Kind::Combinator
        }
    };
    (@hook $hook:ident $event:ident $this:ident $($branches:expr),+ $(; $limit:expr)?) => {
        fn $hook(&mut $this, cx: &mut Frame<'a, W>) {
            $($branches.hook(cx, Event::$event);)+
            $($limit.unpacked(|limit| limit.hook(cx, Event::$event));)?
        }
    };
}

/// What a combinator yields whose branches have these paces.
macro_rules! first_wait {
    ($paces:ident, $cx:ident, $($branch:expr),+) => {
        if Pace::is_next_frame_enough(&$paces, &$cx.core.clock) {
            Step::Yielded(Wait::NextFrame)
        } else {
            crate::private::cold();
            $($branch.register($cx.core);)+
            Step::Yielded(Wait::Several)
        }
    };
}

/// Writes `race` and `all` for one number of children, with their types.
macro_rules! combinators {
    (
        $(#[$race_doc:meta])* $race:ident -> $Race:ident, $Winner:ident;
        $(#[$all_doc:meta])* $all:ident -> $All:ident;
        $($child:ident: $I:ident -> $R:ident, $Place:ident);+
    ) => {
        #[doc = concat!("Which child of a [`", stringify!($race), "`] ended first, with its output.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub enum $Winner<$($I),+> {$(
            #[doc = concat!("The ", stringify!($child), " child.")]
            $Place($I),
        )+}

        $(#[$race_doc])*
        pub fn $race<$($I),+>($($child: $I),+) -> $Race<$($I),+> {
            $Race { $($child: Branch::new($child)),+ }
        }

        #[doc = concat!("The instruction that [`", stringify!($race), "`] makes.")]
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
        pub struct $Race<$($I),+> {
            $($child: Branch<$I>),+
        }

        impl<$($I),+> Combinator for $Race<$($I),+> {}

        impl<'a, W, $($I),+> Instruction<Frame<'a, W>> for $Race<$($I),+>
        where
            $($I: Instruction<Frame<'a, W>, Yield: IntoWait>),+
        {
            type Yield = Wait;
            type Output = $Winner<$($I::Output),+>;

            #[inline]
            fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, Self::Output> {
                let registered = cx.core.registered.len();
                let paces = [$(match self.$child.poll(cx) {
                    Step::Yielded(pace) => pace,
                    Step::Done(output) => return end_race(self, registered, $Winner::$Place(output), cx),
                }),+];
                first_wait!(paces, cx, $(self.$child),+)
            }

            forward_to_branches!(self: $(self.$child),+);
        }

        $(#[$all_doc])*
        pub fn $all<$($I,)+ $($R),+>($($child: $I),+) -> $All<$($I,)+ $($R),+> {
            $All { $($child: Branch::new($child)),+ }
        }

        #[doc = concat!("The instruction that [`", stringify!($all), "`] makes.")]
        /// Its parameters are the children, and then their outputs.
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
        pub struct $All<$($I,)+ $($R),+> {
            $($child: Branch<$I, $R>),+
        }

        impl<$($I,)+ $($R),+> Combinator for $All<$($I,)+ $($R),+> {}

        impl<'a, W, $($I,)+ $($R),+> Instruction<Frame<'a, W>> for $All<$($I,)+ $($R),+>
        where
            $($I: Instruction<Frame<'a, W>, Yield: IntoWait, Output = $R>),+
        {
            type Yield = Wait;
            type Output = ($($R),+);

            fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, Self::Output> {
                let mut remainder = JoinedRemainder::new(cx);
                let paces = [$(self.$child.poll_and_keep(&mut remainder, cx)),+];
                if $(self.$child.is_running())||+ {
                    first_wait!(paces, cx, $(self.$child),+)
                } else {
                    remainder.leave(cx);
                    Step::Done(($(self.$child.take_output()),+))
                }
            }

            forward_to_branches!(self: $(self.$child),+);
        }
    };
}

combinators! {
    /// Runs two instructions until one ends, and terminates the other. Either can be a [`Wait`].
    ///
    /// Each keeps its own wait. When both are due, `first` is stepped first, so it wins a tie.
    ///
    /// Each is a scope. Before the race ends, the winner and then the loser have the runs that they
    /// began with [`start_child`](Frame::start_child) terminated, and their
    /// [`finally`](Frame::finally)s called.
    #[doc(alias = "select", alias = "WhenAny")]
    race -> Race, Winner;
    /// Runs two instructions, each with its own wait, until both have ended. Either can be a [`Wait`].
    #[doc(alias = "join", alias = "WhenAll")]
    all -> All;
    first: A -> RA, First; second: B -> RB, Second
}

combinators! {
    /// Like [`race`], for three instructions.
    race3 -> Race3, Winner3;
    /// Like [`all`], for three instructions.
    all3 -> All3;
    first: A -> RA, First; second: B -> RB, Second; third: C -> RC, Third
}

combinators! {
    /// Like [`race`], for four instructions.
    race4 -> Race4, Winner4;
    /// Like [`all`], for four instructions.
    all4 -> All4;
    first: A -> RA, First; second: B -> RB, Second; third: C -> RC, Third; fourth: D -> RD, Fourth
}

combinators! {
    /// Like [`race`], for five instructions. For more, nest them.
    race5 -> Race5, Winner5;
    /// Like [`all`], for five instructions. For more, nest them.
    all5 -> All5;
    first: A -> RA, First; second: B -> RB, Second; third: C -> RC, Third; fourth: D -> RD, Fourth;
    fifth: E -> RE, Fifth
}

/// Takes back the waits that the losers have registered, from this height up, and terminates them.
#[inline(never)]
fn end_race<'a, W, R>(
    race: &mut impl Instruction<Frame<'a, W>>,
    registered: usize,
    winner: R,
    cx: &mut Frame<'a, W>,
) -> Step<Wait, R> {
    cx.core.registered.truncate(registered);
    race.on_terminated(cx);
    Step::Done(winner)
}

/// Like [`race`], for any number of one type. The output is the winner's position and output, or
/// `None` at once if there are no children.
pub fn race_many<I>(children: impl IntoIterator<Item = I>) -> RaceMany<I> {
    RaceMany(Many::new(children))
}

/// The instruction that [`race_many`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct RaceMany<I>(Many<I>);

impl<I> Combinator for RaceMany<I> {}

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
        match self.0.poll(cx, Branch::poll) {
            None => Step::Yielded(Wait::Several),
            winner => end_race(self, registered, winner, cx),
        }
    }

    forward_to_branches!(self: self.0);
}

/// Like [`all`], for any number of one type. The outputs are in the order of the children.
pub fn all_many<I, R>(children: impl IntoIterator<Item = I>) -> AllMany<I, R> {
    AllMany(Many::new(children))
}

/// The instruction that [`all_many`] makes. `R` is the output of `I`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct AllMany<I, R>(Many<I, R>);

impl<I, R> Combinator for AllMany<I, R> {}

impl<'a, W, I, R> Instruction<Frame<'a, W>> for AllMany<I, R>
where
    I: Instruction<Frame<'a, W>, Yield: IntoWait, Output = R>,
{
    type Yield = Wait;
    type Output = Vec<R>;

    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, Vec<R>> {
        let mut remainder = JoinedRemainder::new(cx);
        self.0.poll::<_, ()>(cx, |branch, cx| {
            Step::Yielded(branch.poll_and_keep(&mut remainder, cx))
        });
        if self.0.has_ended() {
            remainder.leave(cx);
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

    forward_to_branches!(self: self.0);
}

/// Runs an instruction for at most `limit` of scaled time. The output is `None` if it was
/// terminated for that, and the child wins a tie. A late child is ended as the loser of a [`race`] is.
///
/// For a limit in real time, [`race`] it against `Wait::realtime(limit)`.
pub fn timeout<I>(limit: impl Seconds, child: I) -> Timeout<I> {
    Timeout(Sides {
        first: Branch::new(child),
        second: Limit::new(limit.nanos()),
    })
}

/// The instruction that [`timeout`] makes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an instruction does nothing until it is started or given to `yield_from!`"]
pub struct Timeout<I>(Sides<I>);

impl<I> Combinator for Timeout<I> {}

/// It is saved as the race of the child and a wait.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Race"))]
struct Sides<I> {
    first: Branch<I>,
    second: Limit,
}

impl<'a, W, I> Instruction<Frame<'a, W>> for Timeout<I>
where
    I: Instruction<Frame<'a, W>, Yield: IntoWait>,
{
    type Yield = Wait;
    type Output = Option<I::Output>;

    #[inline]
    fn step(&mut self, cx: &mut Frame<'a, W>) -> Step<Wait, Self::Output> {
        let (registered, Sides { first, second }) = (cx.core.registered.len(), &mut self.0);
        let paces = [
            match first.poll(cx) {
                Step::Yielded(pace) => pace,
                Step::Done(output) => return end_race(self, registered, Some(output), cx),
            },
            match second.poll(cx) {
                Step::Yielded(pace) => pace,
                Step::Done(()) => return end_race(self, registered, None, cx),
            },
        ];
        first_wait!(paces, cx, first, Branch::from(*second))
    }

    forward_to_branches!(self: self.0.first; self.0.second);
}
