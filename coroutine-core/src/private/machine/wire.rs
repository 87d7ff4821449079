//! Lets `?`, and a `return` hidden in a macro, leave the body.
//!
//! Both must meet a function whose return type looks like the user's own. For `?` it is enough that the body
//! runs in a closure which returns a *wire* type, such as `Result<Step<Y, T>, E>` for `Result<T, E>`.
//!
//! A macro may return any value, so there the type must be the output itself. A yield has no such value to
//! leave with, and so puts its own [`Aside`].

use core::cell::Cell;
use core::future::{Pending, pending};
use core::marker::PhantomData;
use core::ops::ControlFlow;
use core::pin::pin;
use core::task::{Context, Poll, Waker};

use crate::Step;
use crate::private::{Type, never};

/// Holds a step while the code that made it is left.
///
/// That code is an `async` block, since nothing else can be left without a value. It lives for the one step,
/// is polled once, and is no part of the machine.
pub struct Aside<Y, R>(Cell<Option<Step<Y, R>>>);

impl<Y, R> Aside<Y, R> {
    #[inline]
    pub fn new(_: Type<Step<Y, R>>) -> Self {
        Self(Cell::new(None))
    }

    #[inline(always)]
    pub fn run(&self, body: impl Future<Output = R>) -> Step<Y, R> {
        match pin!(body).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => Step::Done(output),
            Poll::Pending => (self.0.take()).expect("a macro in a coroutine cannot `await`"),
        }
    }

    #[inline]
    pub fn leave(&self, step: Step<Y, R>) -> Pending<R> {
        core::mem::forget(self.0.replace(Some(step)));
        pending()
    }

    /// Stands for the value of a `return`, in a copy of the code that never runs.
    pub fn send(&self, _: Step<Y, R>) -> R {
        never()
    }
}

pub struct Carrier<Y, R, W> {
    /// Holds the yielded value when the wire is `()`, and has no room for it.
    aside: Cell<Option<Y>>,
    types: PhantomData<(R, W)>,
}

pub trait Wire<Y, R> {
    fn send(step: Step<Y, R>, aside: &Cell<Option<Y>>) -> Self;

    fn receive(self, aside: Option<Y>) -> Step<Y, R>;
}

impl<Y, R, W: Wire<Y, R>> Carrier<Y, R, W> {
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

impl<Y> Wire<Y, ()> for () {
    #[inline]
    fn send(step: Step<Y, ()>, aside: &Cell<Option<Y>>) {
        if let Step::Yielded(value) = step {
            aside.set(Some(value));
        }
    }

    #[inline]
    fn receive(self, aside: Option<Y>) -> Step<Y, ()> {
        aside.map_or(Step::Done(()), Step::Yielded)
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
