//! Lets `?`, and a `return` hidden in a macro, leave the body.
//!
//! Both must meet a function whose return type looks like the user's own. So the body runs in a
//! closure that returns a *wire* type, such as `Result<Step<Y, T>, E>` for `Result<T, E>`.
//!
//! That lets a macro return only the error. To return anything it needs the output type itself as the
//! wire, and then a yield has to leave the closure with a `Blank` value of that type.

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem;
use core::ops::ControlFlow;

use super::blank::{AsError, Blank};
use crate::Step;
use crate::private::Type;

/// `M` says which `Blank` a yield returns, if any.
pub struct Carrier<Y, R, W, M = ()> {
    /// Holds the yielded value when the wire is the output type, and has no room for it.
    aside: Cell<Option<Y>>,
    types: PhantomData<(R, W, M)>,
}

pub trait Wire<Y, R, M = ()> {
    fn send(step: Step<Y, R>, aside: &Cell<Option<Y>>) -> Self;
    fn receive(self, aside: Option<Y>) -> Step<Y, R>;
}

impl<Y, R, W: Wire<Y, R, M>, M> Carrier<Y, R, W, M> {
    #[inline]
    fn new() -> Self {
        Self {
            aside: Cell::new(None),
            types: PhantomData,
        }
    }

    #[inline]
    pub fn run(self, body: impl FnOnce(&Self) -> W) -> Step<Y, R> {
        body(&self).receive(self.aside.into_inner())
    }

    #[inline]
    pub fn send(&self, step: Step<Y, R>) -> W {
        W::send(step, &self.aside)
    }
}

impl<Y, R> Wire<Y, R> for Step<Y, R> {
    #[inline]
    fn send(step: Self, _: &Cell<Option<Y>>) -> Self {
        step
    }

    #[inline]
    fn receive(self, _: Option<Y>) -> Self {
        self
    }
}

impl<Y, R: Blank<M>, M> Wire<Y, R, M> for R {
    #[inline]
    fn send(step: Step<Y, R>, aside: &Cell<Option<Y>>) -> R {
        match step {
            Step::Yielded(value) => {
                aside.set(Some(value));
                R::blank()
            }
            Step::Done(output) => output,
        }
    }

    #[inline]
    fn receive(self, aside: Option<Y>) -> Step<Y, R> {
        let Some(value) = aside else {
            return Step::Done(self);
        };
        // It owns nothing, and the optimiser cannot see through the drop glue of a boxed error.
        mem::forget(self);
        Step::Yielded(value)
    }
}

macro_rules! wire {
    (<$($other:ident)?> $output:ty, $wire:ty, $go:path, $($stop:ident)::+ $(($value:ident))?) => {
        impl<Y, T, $($other)?> Wire<Y, $output> for $wire {
            #[inline]
            fn send(step: Step<Y, $output>, _: &Cell<Option<Y>>) -> Self {
                match step {
                    Step::Yielded(value) => $go(Step::Yielded(value)),
                    Step::Done($go(output)) => $go(Step::Done(output)),
                    Step::Done($($stop)::+ $(($value))?) => $($stop)::+ $(($value))?,
                }
            }

            #[inline]
            fn receive(self, _: Option<Y>) -> Step<Y, $output> {
                match self {
                    $go(Step::Yielded(value)) => Step::Yielded(value),
                    $go(Step::Done(output)) => Step::Done($go(output)),
                    $($stop)::+ $(($value))? => Step::Done($($stop)::+ $(($value))?),
                }
            }
        }

        impl<Y, T, $($other)?> carrier::Special<Y, $output, $wire> for &Type<Step<Y, $output>> {}
    };
}

wire!(<> Option<T>, Option<Step<Y, T>>, Some, None);
wire!(<E> Result<T, E>, Result<Step<Y, T>, E>, Ok, Err(error));
wire!(<B> ControlFlow<B, T>, ControlFlow<B, Step<Y, T>>, ControlFlow::Continue, ControlFlow::Break(value));

impl<Y> carrier::Special<Y, (), ()> for &Type<Step<Y, ()>> {}
impl<Y, R> carrier::Otherwise<Y, R> for Type<Step<Y, R>> {}

/// The question "which carrier suits this `Step`?", which sees through type aliases.
pub mod carrier {
    use super::{Carrier, Step, Wire};

    pub trait Special<Y, R, W: Wire<Y, R>> {
        #[inline]
        fn answer(&self) -> Carrier<Y, R, W> {
            Carrier::new()
        }
    }

    pub trait Otherwise<Y, R> {
        #[inline]
        fn answer(&self) -> Carrier<Y, R, Step<Y, R>> {
            Carrier::new()
        }
    }
}

impl<Y, R: Blank> macro_carrier::IsBlank<Y, R> for &&&Type<Step<Y, R>> {}
impl<Y, T, E: Blank> macro_carrier::HasBlankError<Y, T, E> for &&Type<Step<Y, Result<T, E>>> {}

/// The same question for a body with an unknown macro. It has two more answers, so it is asked of a
/// reference to the type.
pub mod macro_carrier {
    pub use super::carrier::*;
    use super::{AsError, Blank, Carrier};

    pub trait IsBlank<Y, R: Blank> {
        #[inline]
        fn answer(&self) -> Carrier<Y, R, R> {
            Carrier::new()
        }
    }

    pub trait HasBlankError<Y, T, E: Blank> {
        #[inline]
        fn answer(&self) -> Carrier<Y, Result<T, E>, Result<T, E>, AsError> {
            Carrier::new()
        }
    }
}
