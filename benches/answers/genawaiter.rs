//! The bodies under genawaiter's stack generators, its kind that does not allocate.

use genawaiter::GeneratorState;
use genawaiter::stack::{Co, Gen, let_gen_using};

macro_rules! define {
    ($(fn $name:ident($n:ident) { $($body:tt)* })*) => {$(
        #[allow(unused_macros)]
        async fn $name(co: &Co<'_, u64, u64>, $n: u64) {
            macro_rules! yield_ {
                ($value:expr) => { co.yield_($value).await };
            }
            macro_rules! yield_from {
                ($child:ident($argument:expr)) => { $child(co, $argument).await };
            }
            $($body)*
        }
    )*};
}
bodies!(define, yield_from);

asks! {
    <F: [Future<Output = ()>]> &mut Gen<'_, u64, u64, F> => GeneratorState,
    |machine, answer| machine.resume_with(0), machine.resume_with(answer)
}

macro_rules! run {
    ($body:ident, $argument:expr, $driver:path) => {{
        let_gen_using!(generator, |co| async move { $body(&co, $argument).await });
        $driver(&mut Machine(generator))
    }};
}
rounds!(run);
