//! The machine of a coroutine that has no `name =`.

use core::marker::PhantomData;

use super::{Generated, Machine, Parent, States, step};
use crate::inspect::Layout;
use crate::private::{Gate, No};
use crate::{Coroutine, Generator, Instruction, Step};

/// An enum and slots whose types are inferred, the closure that steps them, and how to load them.
///
/// `R` is the output, so that it is known to be `'static` if the machine is, and whether that is a `Result` under
/// an alias which the signature could not see through.
pub struct Inferred<S, V, F, R, L = ()> {
    /// Drops before the slots, which hold the locals that were declared earlier.
    pub(crate) state: S,
    pub(crate) slots: V,
    pub(crate) transition: F,
    pub(crate) loader: L,
    pub(crate) output: PhantomData<fn() -> R>,
}

impl<S, V, F, R> Inferred<S, V, F, (R, No)> {
    #[inline]
    pub fn new((state, slots): (S, V), transition: F) -> Self {
        // A capture would be state that `Debug` and saving do not see.
        const { assert!(size_of::<F>() == 0) };
        Self {
            state,
            slots,
            transition,
            loader: (),
            output: PhantomData,
        }
    }

    #[inline]
    pub fn failing<E>(self, _: E) -> Inferred<S, V, F, (R, E)> {
        Inferred {
            state: self.state,
            slots: self.slots,
            transition: self.transition,
            loader: (),
            output: PhantomData,
        }
    }
}

impl<Cx: ?Sized, S, V, F, L, Y, R, E> Instruction<Cx> for Inferred<S, V, F, (R, E), L>
where
    S: States + Parent<Cx>,
    V: Default,
    F: Fn(&mut S, &mut V, &mut Cx) -> Step<Y, R>,
{
    type Yield = Y;
    type Output = R;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, cx: &mut Cx) -> Step<Y, R> {
        step(&mut self.state, &mut self.slots, cx, &self.transition)
    }

    crate::__hooks!(Cx, |this, cx| this.state, cx);
}

impl<S: States, V, F, R, E: Gate, L> Generated for Inferred<S, V, F, (R, E), L> {
    #[inline(always)]
    fn hides_no_error() {
        const {
            assert!(
                !E::IS_OPEN,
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

impl<S: States, V, F, R, E: Gate, L, K> Machine<K> for Inferred<S, V, F, (R, E), L> {}

impl<S: Clone, V: Clone, F: Copy, R, L: Copy> Clone for Inferred<S, V, F, R, L> {
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            slots: self.slots.clone(),
            transition: self.transition,
            loader: self.loader,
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
