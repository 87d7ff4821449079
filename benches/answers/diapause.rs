//! The bodies under diapause.

use diapause::{Coroutine, CoroutineState};

use crate::workloads::Asks;

macro_rules! define {
    ($(fn $name:ident($n:ident) { $($body:tt)* })*) => {$(
        #[diapause::coroutine(yield = u64, resume = u64)]
        fn $name($n: u64) { $($body)* }
    )*};
}
bodies!(define, yield_all);

struct Machine<M>(M);

#[inline(always)]
fn question(step: CoroutineState<u64, ()>) -> Option<u64> {
    match step {
        CoroutineState::Yielded(question) => Some(question),
        CoroutineState::Complete(()) => None,
    }
}

impl<M: Coroutine<u64, Yield = u64, Return = ()>> Asks for Machine<M> {
    #[inline]
    fn first(&mut self) -> Option<u64> {
        question(self.0.start())
    }

    #[inline]
    fn next(&mut self, answer: u64) -> Option<u64> {
        question(self.0.resume(answer))
    }
}

macro_rules! run {
    ($body:ident, $argument:expr, $driver:path) => {
        $driver(&mut Machine($body($argument)))
    };
}
rounds!(run);
