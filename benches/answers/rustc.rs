//! The bodies as rustc's unstable coroutines. Those take an argument on their first step too.

use std::ops::{Coroutine, CoroutineState};
use std::pin::Pin;

use crate::workloads::Asks;

macro_rules! yield_ {
    ($value:expr) => {
        yield $value
    };
}

macro_rules! yield_from {
    ($child:expr) => {
        let (mut child, mut answer) = ($child, 0);
        while let CoroutineState::Yielded(question) = Pin::new(&mut child).resume(answer) {
            answer = yield question;
        }
    };
}

macro_rules! define {
    ($(fn $name:ident($n:ident) { $($body:tt)* })*) => {$(
        fn $name($n: u64) -> impl Coroutine<u64, Yield = u64, Return = ()> + Unpin {
            #[coroutine]
            move |_: u64| { $($body)* }
        }
    )*};
}
bodies!(define, yield_from);

struct Machine<M>(M);

#[inline(always)]
fn question(step: CoroutineState<u64, ()>) -> Option<u64> {
    match step {
        CoroutineState::Yielded(question) => Some(question),
        CoroutineState::Complete(()) => None,
    }
}

impl<M: Coroutine<u64, Yield = u64, Return = ()> + Unpin> Asks for Machine<M> {
    #[inline]
    fn first(&mut self) -> Option<u64> {
        question(Pin::new(&mut self.0).resume(0))
    }

    #[inline]
    fn next(&mut self, answer: u64) -> Option<u64> {
        question(Pin::new(&mut self.0).resume(answer))
    }
}

macro_rules! run {
    ($body:ident, $argument:expr, $driver:path) => {
        $driver(&mut Machine($body($argument)))
    };
}
rounds!(run);
