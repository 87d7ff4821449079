//! The bodies as rustc's unstable coroutines. Those take an argument on their first step too.

use std::ops::{Coroutine, CoroutineState};
use std::pin::Pin;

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

asks! {
    <M: [Coroutine<u64, Yield = u64, Return = ()> + Unpin]> M => CoroutineState,
    |machine, answer| Pin::new(machine).resume(0), Pin::new(machine).resume(answer)
}

rounds!(run_by_value);
