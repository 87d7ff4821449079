//! Hands an answer to a machine, and on to its child.
//!
//! Inside, a machine that takes answers is an [`Instruction`] whose context is a [`WithAnswer`]. So boxing,
//! children and inspection work as for any other.

use core::marker::PhantomData;

use super::{Generated, step_child, stepped_after_the_end};
use crate::inspect::{Layout, Location};
use crate::private::never;
use crate::{Answer, Instruction, Step, TwoWayCoroutine, TwoWayGenerator};

/// The context of a step, and the answer that comes with it. The first step has none.
pub struct WithAnswer<'t, A, Cx: ?Sized> {
    answer: Option<A>,
    cx: &'t mut Cx,
}

impl<'t, A, Cx: ?Sized> WithAnswer<'t, A, Cx> {
    #[inline]
    pub fn new(answer: Option<A>, cx: &'t mut Cx) -> Self {
        Self { answer, cx }
    }

    #[inline]
    pub fn parts(&mut self) -> (&mut Option<A>, &mut Cx) {
        (&mut self.answer, self.cx)
    }
}

/// A place where a closure may have an attribute. Once the transition is inlined into `step` and `answer`,
/// each keeps only its own states, and is small enough to be inlined in turn.
#[inline]
pub fn inlined<F>(transition: F) -> F {
    transition
}

/// The value of a yield.
#[inline]
pub fn take_answer<A>(answer: &mut Option<A>) -> A {
    let Some(answer) = answer.take() else { never() };
    answer
}

/// Takes a step, but panics unless an answer is given to just the machines that have started. One that waits
/// at a yield with `#[saved(restart)]` can do without, and asks again.
#[inline(always)]
pub fn checked_call<M: Generated, A, T>(
    machine: &mut M,
    answer: Option<A>,
    inspect: impl FnOnce(&M, &mut dyn FnMut(Location)),
    step: impl FnOnce(&mut M, Option<A>) -> T,
) -> T {
    match (machine.is_at_start(), answer.is_some()) {
        (true, true) => wrong_call(machine.layout(), 0),
        (false, false) => ask_again(machine, inspect, step),
        _ => step(machine, answer),
    }
}

/// It has a copy of the step to itself, so that the first step of a machine still has only the first state.
#[cold]
#[inline(never)]
fn ask_again<M: Generated, A, T>(
    machine: &mut M,
    inspect: impl FnOnce(&M, &mut dyn FnMut(Location)),
    step: impl FnOnce(&mut M, Option<A>) -> T,
) -> T {
    let mut asks_again = false;
    inspect(machine, &mut |innermost| {
        asks_again = innermost.layout.states[innermost.index].asks_again
    });
    if !asks_again {
        wrong_call(machine.layout(), machine.position());
    }
    step(machine, None)
}

#[cold]
fn wrong_call(layout: &Layout, position: usize) -> ! {
    let (name, state) = (layout.name, layout.states[position].name);
    match (position, layout.states.len() - position) {
        (0, _) => panic!(
            "coroutine `{name}` has asked nothing yet in state `{state}`; call `step`, not `answer`"
        ),
        (_, 1 | 2) => stepped_after_the_end(layout, position),
        _ => panic!(
            "coroutine `{name}` waits for an answer in state `{state}`; call `answer`, not `step`"
        ),
    }
}

/// The two public methods of `Answer`, by way of the hidden one.
#[doc(hidden)]
#[macro_export]
macro_rules! __both_calls {
    ($answer:ty, $context:ty) => {
        #[inline]
        fn step(&mut self, cx: &mut $context) -> $crate::Step<Self::Yield, Self::Output> {
            <Self as $crate::Answer<$answer, $context>>::__advance(
                self,
                $crate::__private::None,
                cx,
            )
        }

        #[inline]
        fn answer(
            &mut self,
            answer: $answer,
            cx: &mut $context,
        ) -> $crate::Step<Self::Yield, Self::Output> {
            <Self as $crate::Answer<$answer, $context>>::__advance(
                self,
                $crate::__private::Some(answer),
                cx,
            )
        }
    };
}
pub use __both_calls as both_calls;

#[inline]
pub fn two_way_generator<M>(machine: M) -> TwoWayGenerator<M> {
    TwoWayGenerator(machine)
}

#[inline]
pub fn two_way_coroutine<M>(machine: M) -> TwoWayCoroutine<M> {
    TwoWayCoroutine(machine)
}

/// What a `yield_from!` can run with the input `T`. `K` tells the two kinds apart, and is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a child of this coroutine",
    note = "a child takes the same `answers` as its parent, or none; and the same `#[context]`, or none"
)]
pub trait Child<T, K> {
    type Yield;
    type Output;

    fn start(&mut self, _: &mut T) {}
    fn advance(&mut self, input: &mut T) -> Step<Self::Yield, Self::Output>;
    fn report(&self, visit: &mut dyn FnMut(Location));
}

pub struct TakesAnswers;
pub struct TakesNone;

impl<A, Cx: ?Sized, I: Answer<A, Cx>> Child<WithAnswer<'_, A, Cx>, TakesAnswers> for I {
    type Yield = I::Yield;
    type Output = I::Output;

    /// The step that starts a child has used up its answer by then.
    #[inline]
    fn advance(&mut self, input: &mut WithAnswer<'_, A, Cx>) -> Step<I::Yield, I::Output> {
        self.__advance(input.answer.take(), input.cx)
    }

    fn report(&self, visit: &mut dyn FnMut(Location)) {
        self.inspect(visit);
    }
}

impl<A, Cx: ?Sized, I: Instruction<Cx>> Child<WithAnswer<'_, A, Cx>, TakesNone> for I {
    type Yield = I::Yield;
    type Output = I::Output;

    #[inline]
    fn start(&mut self, input: &mut WithAnswer<'_, A, Cx>) {
        self.on_started(input.cx);
    }

    #[inline]
    fn advance(&mut self, input: &mut WithAnswer<'_, A, Cx>) -> Step<I::Yield, I::Output> {
        input.answer = None;
        step_child(self, input.cx)
    }

    fn report(&self, visit: &mut dyn FnMut(Location)) {
        self.inspect(visit);
    }
}

/// A child with its kind, which the generic impls of an inferred enum could not work out.
pub struct Adapted<I, K>(pub I, PhantomData<fn() -> K>);

impl<I, K> Adapted<I, K> {
    #[inline]
    pub(in crate::private) fn new(child: I) -> Self {
        Self(child, PhantomData)
    }
}

#[inline]
pub fn start_adapted<T, I: Child<T, K>, K>(mut child: I, input: &mut T) -> Adapted<I, K> {
    child.start(input);
    Adapted(child, PhantomData)
}

impl<T, I: Child<T, K>, K> Instruction<T> for Adapted<I, K> {
    type Yield = I::Yield;
    type Output = I::Output;

    #[inline]
    fn step(&mut self, input: &mut T) -> Step<I::Yield, I::Output> {
        self.0.advance(input)
    }

    fn inspect(&self, visit: &mut dyn FnMut(Location)) {
        self.0.report(visit);
    }
}

impl<I: Clone, K> Clone for Adapted<I, K> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<I: core::fmt::Debug, K> core::fmt::Debug for Adapted<I, K> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(feature = "serde")]
impl<I: serde::Serialize, K> serde::Serialize for Adapted<I, K> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, I: serde::Deserialize<'de>, K> serde::Deserialize<'de> for Adapted<I, K> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        I::deserialize(deserializer).map(|child| Self(child, PhantomData))
    }
}

/// Nothing implements this. It is a bound on impls that exist only for the sake of its message.
#[diagnostic::on_unimplemented(
    message = "a coroutine with `answers =` cannot be iterated or scheduled, since nothing would answer it",
    label = "this waits for an answer at each yield",
    note = "drive it with `step` and then `answer`, or run it with `yield_from!` in a coroutine that has the same `answers =`"
)]
pub trait CanRunWithoutAnswers {}

/// Writes the impls that only fail. They are generic over a lifetime so that rustc lets them stand.
#[doc(hidden)]
#[macro_export]
macro_rules! __refuse_drivers {
    ([$($parameter:tt)*] $type:ty where $($predicate:tt)*) => {
        #[doc(hidden)]
        impl<$($parameter)*> $crate::__private::Iterator for $type
        where
            for<'__any> &'__any Self: $crate::__private::CanRunWithoutAnswers,
            $($predicate)*
        {
            type Item = $crate::__private::Infallible;

            fn next(&mut self) -> $crate::__private::Option<Self::Item> {
                $crate::__private::never()
            }
        }

        #[doc(hidden)]
        impl<$($parameter)* __Cx: ?$crate::__private::Sized> $crate::Instruction<__Cx> for $type
        where
            for<'__any> &'__any Self: $crate::__private::CanRunWithoutAnswers,
            $($predicate)*
        {
            type Yield = $crate::Wait;
            type Output = ();

            fn step(&mut self, _: &mut __Cx) -> $crate::Step<$crate::Wait, ()> {
                $crate::__private::never()
            }
        }
    };
}
pub use __refuse_drivers as refuse_drivers;
