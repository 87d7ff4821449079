//! The machine of a coroutine that has no `name =`.
//!
//! It is a state enum, the slots, and a closure that captures nothing. So it is plain data: cloning or saving the
//! first two copies all of it.

use core::fmt;
use core::marker::PhantomData;

use super::{
    DescribesError, Generated, Machine, NoScopes, Parent, Scopes, ShowsLocals, States, step,
};
use crate::inspect::Layout;
use crate::private::{Gate, Loan, No, WithLoan, Yes};
use crate::{Coroutine, Generator, Instruction, Step};

/// An enum and slots whose types are inferred, the closure that steps them, and how to load them.
///
/// The output `R` is a parameter so that it is known to be `'static` if the machine is.
pub struct Inferred<S, V, F, R, L = ()> {
    /// Drops before the slots, which hold the locals that were declared earlier.
    pub(crate) state: S,
    pub(crate) slots: V,
    pub(crate) transition: F,
    pub(crate) loader: L,
    pub(crate) output: PhantomData<fn() -> R>,
}

/// The closure that steps a machine, and what only generated code can find out about its types: the
/// [`Scopes`] `N` of its context, how it [`DescribesError`]s, whether it [`ShowsLocals`], and whether its
/// output is a `Result` under an alias that the signature could not see through.
pub struct Code<F, N = NoScopes, E = (), D = No, X = No> {
    step: F,
    scopes: N,
    errors: E,
    locals: PhantomData<fn() -> (D, X)>,
}

impl<F: Copy, N: Copy, E: Copy, D, X> Clone for Code<F, N, E, D, X> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: Copy, N: Copy, E: Copy, D, X> Copy for Code<F, N, E, D, X> {}

impl<S, V, F, R> Inferred<S, V, Code<F>, R> {
    #[inline]
    pub fn new((state, slots): (S, V), transition: F) -> Self {
        // A capture would be state that `Debug` and saving do not see.
        const { assert!(size_of::<F>() == 0) };
        // `of` would be one more function for each coroutine of a debug build.
        Self {
            state,
            slots,
            transition: Code {
                step: transition,
                scopes: NoScopes,
                errors: (),
                locals: PhantomData,
            },
            loader: (),
            output: PhantomData,
        }
    }
}

impl<S, V, F, N, E, D, X, R> Inferred<S, V, Code<F, N, E, D, X>, R> {
    #[inline]
    fn of((state, slots): (S, V), step: F, scopes: N, errors: E) -> Self {
        Self {
            state,
            slots,
            transition: Code {
                step,
                scopes,
                errors,
                locals: PhantomData,
            },
            loader: (),
            output: PhantomData,
        }
    }

    #[inline]
    pub fn with_scopes<Found>(self, scopes: Found) -> Inferred<S, V, Code<F, Found, E, D, X>, R> {
        let Code { step, errors, .. } = self.transition;
        Inferred::of((self.state, self.slots), step, scopes, errors)
    }

    /// The bound on the transition tells the closure the type of the output.
    #[inline]
    pub fn describing_errors<Cx: ?Sized, Y, Found>(
        self,
        errors: Found,
    ) -> Inferred<S, V, Code<F, N, Found, D, X>, R>
    where
        F: Fn(&mut S, &mut V, &mut Cx) -> Step<Y, R>,
        Found: Fn(&R, &mut dyn fmt::Write) -> fmt::Result,
    {
        let Code { step, scopes, .. } = self.transition;
        Inferred::of((self.state, self.slots), step, scopes, errors)
    }

    #[inline]
    pub fn failing<Found>(self, _: Found) -> Inferred<S, V, Code<F, N, E, D, Found>, R> {
        self.marked()
    }

    #[inline]
    #[allow(clippy::type_complexity)] // Nothing names it.
    pub fn borrowing(self) -> Inferred<S, V, Code<Borrowing<F>, N, E, D, X>, R> {
        let code = self.transition;
        let step = Borrowing(code.step);
        Inferred::of((self.state, self.slots), step, code.scopes, code.errors)
    }

    #[inline]
    pub fn showing_locals(self) -> Inferred<S, V, Code<F, N, E, Yes, X>, R> {
        self.marked()
    }

    #[inline]
    fn marked<Shows, Fails>(self) -> Inferred<S, V, Code<F, N, E, Shows, Fails>, R> {
        let code = self.transition;
        Inferred::of(
            (self.state, self.slots),
            code.step,
            code.scopes,
            code.errors,
        )
    }
}

/// A transition whose context comes [with a loan](WithLoan). Its children get the context alone.
#[derive(Clone, Copy)]
pub struct Borrowing<F>(F);

macro_rules! instruction {
    ($([$($generics:tt)*] $context:ty, $code:ty, |$this:ident, $cx:ident| $inner:expr, $transition:expr;)*) => {$(
        impl<$($generics)* Cx: ?Sized, S, V, F, N, E, D, X, L, Y, R> Instruction<$context>
            for Inferred<S, V, Code<$code, N, E, D, X>, R, L>
        where
            S: States + Parent<Cx>,
            V: Default,
            F: Fn(&mut S, &mut V, &mut $context) -> Step<Y, R>,
            N: Scopes<Cx>,
            E: DescribesError<R>,
            D: ShowsLocals<Self>,
        {
            type Yield = Y;
            type Output = R;

            fn describe_error(&self, output: &R, text: &mut dyn fmt::Write) -> fmt::Result {
                self.transition.errors.describe(output, text)
            }

            crate::__hooks!(
                #[cfg_attr(not(debug_assertions), inline(always))]
                @all $context as Cx,
                |$this, $cx| $this.state,
                $inner,
                step(&mut $this.state, &mut $this.slots, $cx, &$transition),
                N::EXIST,
                $this.transition.scopes,
                D::locals($this)
            );
        }
    )*};
}

instruction! {
    [] Cx, F, |this, cx| cx, this.transition.step;
    ['l, P: Loan,] WithLoan<'l, P, Cx>, Borrowing<F>, |this, lent| lent.cx, this.transition.step.0;
}

impl<S: States, V, F, N, E, D, X: Gate, R, L> Generated
    for Inferred<S, V, Code<F, N, E, D, X>, R, L>
{
    #[inline(always)]
    fn hides_no_error() {
        const {
            assert!(
                !X::IS_OPEN,
                "this coroutine returns a `Result`, and iterating it would lose the error: call `results()`; \
                 to box it, write its return type as `Result<..>`"
            );
        }
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.state.index() == S::DONE
    }

    #[inline]
    fn is_at_start(&self) -> bool {
        self.state.is_at_start()
    }

    fn position(&self) -> usize {
        self.state.index()
    }

    fn layout(&self) -> &'static Layout {
        S::LAYOUT
    }
}

impl<S: States, V, F, R, L, K> Machine<K> for Inferred<S, V, F, R, L> where Self: Generated {}

impl<S: Clone, V: Clone, F: Copy, R, L: Clone> Clone for Inferred<S, V, F, R, L> {
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            slots: self.slots.clone(),
            transition: self.transition,
            loader: self.loader.clone(),
            output: PhantomData,
        }
    }
}

#[inline]
pub fn generator<M, const FAILS: bool>(machine: M) -> Generator<M, FAILS> {
    Generator(machine)
}

#[inline]
pub fn coroutine<M>(machine: M) -> Coroutine<M> {
    Coroutine(machine)
}
