//! The bodies under `#[coroutine]`.

use coroutine_core::{Answer, Step};

macro_rules! define {
    ($(fn $name:ident($n:ident) { $($body:tt)* })*) => {$(
        #[coroutine_core::coroutine(yields = u64, answers = u64)]
        fn $name($n: u64) { $($body)* }
    )*};
}
bodies!(define, yield_from);

asks! {
    <M: [Answer<u64, Yield = u64, Output = ()>]> M => Step,
    |machine, answer| machine.step(&mut ()), machine.answer(answer, &mut ())
}

rounds!(run_by_value);
