//! The bodies under diapause.

use diapause::{Coroutine, CoroutineState};

macro_rules! define {
    ($(fn $name:ident($n:ident) { $($body:tt)* })*) => {$(
        #[diapause::coroutine(yield = u64, resume = u64)]
        fn $name($n: u64) { $($body)* }
    )*};
}
bodies!(define, yield_all);

asks! {
    <M: [Coroutine<u64, Yield = u64, Return = ()>]> M => CoroutineState,
    |machine, answer| machine.start(), machine.resume(answer)
}

rounds!(run_by_value);
