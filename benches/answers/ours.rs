//! The bodies under `#[coroutine]`.

use coroutine_core::{Answer, Step};

use crate::workloads::Asks;

macro_rules! define {
    ($(fn $name:ident($n:ident) { $($body:tt)* })*) => {$(
        #[coroutine_core::coroutine(yields = u64, answers = u64)]
        fn $name($n: u64) { $($body)* }
    )*};
}
bodies!(define, yield_from);

struct Machine<M>(M);

#[inline(always)]
fn question(step: Step<u64, ()>) -> Option<u64> {
    match step {
        Step::Yielded(question) => Some(question),
        Step::Done(()) => None,
    }
}

impl<M: Answer<u64, Yield = u64, Output = ()>> Asks for Machine<M> {
    #[inline]
    fn first(&mut self) -> Option<u64> {
        question(self.0.step(&mut ()))
    }

    #[inline]
    fn next(&mut self, answer: u64) -> Option<u64> {
        question(self.0.answer(answer, &mut ()))
    }
}

macro_rules! run {
    ($body:ident, $argument:expr, $driver:path) => {
        $driver(&mut Machine($body($argument)))
    };
}
rounds!(run);
