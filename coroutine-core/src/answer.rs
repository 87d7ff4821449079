//! Two-way coroutines. The driver starts one with `step`, and from then on answers each yield.
//!
//! Such a machine is no [`Instruction`], so that nothing which has no answers can drive it.

use crate::inspect::Location;
use crate::private::{CanRunWithoutAnswers, Generated, WithAnswer, checked_call, inlined, never};
use crate::{Instruction, InstructionExt, Step};

/// A machine that waits for an answer of type `A` at each yield: a coroutine with `answers = A`.
///
/// ```
/// use coroutine_core::prelude::*;
///
/// #[co::coroutine(yields = &'static str, answers = u32)]
/// fn area() -> u32 {
///     yield_!("width?") * yield_!("height?")
/// }
///
/// let mut machine = area();
/// assert_eq!(machine.step(&mut ()), Step::Yielded("width?"));
/// assert_eq!(machine.answer(3, &mut ()), Step::Yielded("height?"));
/// assert_eq!(machine.answer(4, &mut ()), Step::Done(12));
/// ```
///
/// Such a machine is neither an [`Iterator`] nor an [`Instruction`], since a loop or a scheduler has no
/// answers to give. Nor can it be the child of a coroutine that takes another type of answer:
///
/// ```compile_fail,E0308
/// # use coroutine_core::prelude::*;
/// #[co::coroutine(yields = (), answers = u32)]
/// fn number() -> u32 {
///     yield_!()
/// }
///
/// #[co::coroutine(yields = (), answers = bool)]
/// fn confirm() {
///     yield_from!(number());
/// }
/// ```
#[doc(alias = "resume", alias = "send")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not take answers of type `{A}` under the context `{Cx}`"
)]
pub trait Answer<A, Cx: ?Sized = ()> {
    /// What the machine asks.
    type Yield;
    /// What the machine ends with.
    type Output;

    /// Starts the machine, and runs it up to its first yield or to the end.
    ///
    /// At a yield with `#[saved(restart)]` it evaluates that again, and so gives the open question of a
    /// machine that has been loaded.
    ///
    /// # Panics
    ///
    /// A generated machine panics anywhere else once it has been started, and stays as it was.
    fn step(&mut self, cx: &mut Cx) -> Step<Self::Yield, Self::Output>;

    /// Makes the yield that the machine waits at evaluate to `answer`, and runs up to the next one or to
    /// the end.
    ///
    /// # Panics
    ///
    /// A generated machine panics if it has not been started or has ended, and stays as it was.
    fn answer(&mut self, answer: A, cx: &mut Cx) -> Step<Self::Yield, Self::Output>;

    /// Reports where this machine stands, as [`Instruction::inspect`] does.
    fn inspect(&self, _visit: &mut dyn FnMut(Location)) {}

    /// Either call. A parent that made both would have two copies of its child to inline, at each depth.
    #[doc(hidden)]
    #[inline]
    fn __advance(&mut self, answer: Option<A>, cx: &mut Cx) -> Step<Self::Yield, Self::Output> {
        match answer {
            Some(answer) => self.answer(answer, cx),
            None => self.step(cx),
        }
    }
}

macro_rules! pointers {
    ($($(#[$cfg:meta])* $pointer:ty),*) => {$(
        $(#[$cfg])*
        impl<A, Cx: ?Sized, M: Answer<A, Cx> + ?Sized> Answer<A, Cx> for $pointer {
            type Yield = M::Yield;
            type Output = M::Output;

            #[inline]
            fn step(&mut self, cx: &mut Cx) -> Step<M::Yield, M::Output> {
                (**self).step(cx)
            }

            #[inline]
            fn answer(&mut self, answer: A, cx: &mut Cx) -> Step<M::Yield, M::Output> {
                (**self).answer(answer, cx)
            }

            fn inspect(&self, visit: &mut dyn FnMut(Location)) {
                (**self).inspect(visit);
            }

            #[inline]
            fn __advance(&mut self, answer: Option<A>, cx: &mut Cx) -> Step<M::Yield, M::Output> {
                (**self).__advance(answer, cx)
            }
        }
    )*};
}

pointers!(&mut M, #[cfg(feature = "alloc")] alloc::boxed::Box<M>);

/// A coroutine that takes answers and has no context. It implements [`Answer`] under every context.
#[derive(Clone)]
#[must_use = "a coroutine runs none of its body until it is stepped"]
pub struct TwoWayGenerator<M>(pub(crate) M);

/// A coroutine that takes answers and borrows a context on every step. It implements [`Answer`].
#[derive(Clone)]
#[must_use = "a coroutine runs none of its body until it is stepped"]
pub struct TwoWayCoroutine<M>(pub(crate) M);

/// For a method of a trait whose impl fails, rustc does not show the message of the bound. For these it does.
macro_rules! refuse_methods {
    ($wrapper:ident: $(fn $name:ident $(<$result:ident>)? ($($parameter:ty)?) -> $output:ty;)*) => {
        #[allow(clippy::should_implement_trait)] // None can be called.
        impl<M> $wrapper<M> {$(
            #[doc(hidden)]
            pub fn $name $(<$result>)? (self $(, _: $parameter)?) -> $output
            where
                Self: CanRunWithoutAnswers,
            {
                never()
            }
        )*}
    };
}

macro_rules! wrapper {
    ($wrapper:ident, [$($own:ident)?] $context:ty, |$cx:tt| $argument:expr) => {
        impl<A, Cx: ?Sized, M: Generated, Y, R> Answer<A, Cx> for $wrapper<M>
        where
            M: for<'t> Instruction<WithAnswer<'t, A, $context>, Yield = Y, Output = R>,
        {
            type Yield = Y;
            type Output = R;

            crate::__both_calls!(A, Cx);

            #[inline(always)]
            fn __advance(&mut self, answer: Option<A>, $cx: &mut Cx) -> Step<Y, R> {
                let step = inlined(#[inline(always)] |machine: &mut M, answer| {
                    machine.step(&mut WithAnswer::new(answer, $argument))
                });
                checked_call(&mut self.0, answer, |machine, visit| machine.inspect(visit), step)
            }

            fn inspect(&self, visit: &mut dyn FnMut(Location)) {
                self.0.inspect(visit);
            }
        }

        impl<M> $wrapper<M> {
            /// The current state; see [`InstructionExt::location`].
            pub fn location<A $(, $own: ?Sized)?>(&self) -> Option<Location>
            where
                M: for<'t> Instruction<WithAnswer<'t, A, $context>>,
            {
                self.0.location()
            }

            /// The current state and those of its children; see [`InstructionExt::locations`].
            #[cfg(feature = "alloc")]
            pub fn locations<A $(, $own: ?Sized)?>(&self) -> alloc::vec::Vec<Location>
            where
                M: for<'t> Instruction<WithAnswer<'t, A, $context>>,
            {
                self.0.locations()
            }
        }

        crate::__refuse_drivers!([M,] $wrapper<M> where);
        refuse_methods! {
            $wrapper:
            fn collect<B>() -> B;
            fn count() -> usize;
            fn next<T>() -> Option<T>;
            fn take(usize) -> Self;
        }
    };
}

wrapper!(TwoWayGenerator, [](), |_| &mut ());
wrapper!(TwoWayCoroutine, [Cx] Cx, |cx| cx);
