//! The bodies that every contender compiles, token for token, and the driver that answers them.

use std::hint::black_box;

/// How many questions a round answers.
pub const STEPS: u64 = 50_000;

pub const CASES: [&str; 6] = [
    "running_total, dyn",
    "running_total, inlined",
    "branching, dyn",
    "branching, inlined",
    "three_deep, dyn",
    "three_deep, inlined",
];

/// One for each of [`CASES`]. The result depends on every question and on their order.
pub type Rounds = [fn() -> u64; CASES.len()];

/// Hands the bodies to the macro `$define`. `$delegate` is the contender's name for `yield_from!`.
///
/// The type annotations are for diapause, which reads types from the source.
macro_rules! bodies {
    ($define:ident, $delegate:ident) => {
        $define! {
            fn running_total(n) {
                let mut total: u64 = n;
                loop {
                    let amount = yield_!(total);
                    total = total.wrapping_add(amount);
                }
            }

            fn branching(n) {
                let mut gold: u64 = n;
                loop {
                    let choice: u64 = yield_!(gold);
                    if choice & 3 != 0 {
                        let price = yield_!(choice >> 2);
                        gold ^= price.wrapping_add(choice);
                    }
                }
            }

            fn two_deep(n) {
                $delegate!(running_total(n));
            }

            fn three_deep(n) {
                $delegate!(two_deep(n));
            }
        }
    };
}

/// A machine of any contender. `None` is its end.
pub trait Asks {
    fn first(&mut self) -> Option<u64>;
    fn next(&mut self, answer: u64) -> Option<u64>;
}

/// Defines `Machine`, which implements [`Asks`] for a contender whose steps give a `$step`.
macro_rules! asks {
    (<$parameter:ident: [$($bound:tt)*]> $inner:ty => $step:ident, |$this:ident, $answer:ident| $first:expr, $next:expr) => {
        struct Machine<M>(M);

        impl<$parameter: $($bound)*> $crate::workloads::Asks for Machine<$inner> {
            #[inline]
            fn first(&mut self) -> Option<u64> {
                let Self($this) = self;
                let $step::Yielded(question) = $first else { return None };
                Some(question)
            }

            #[inline]
            fn next(&mut self, $answer: u64) -> Option<u64> {
                let Self($this) = self;
                let $step::Yielded(question) = $next else { return None };
                Some(question)
            }
        }
    };
}

/// `$run!` for a contender whose machines are plain values.
macro_rules! run_by_value {
    ($body:ident, $argument:expr, $driver:path) => {
        $driver(&mut Machine($body($argument)))
    };
}

/// Each answer is known before its question, so that a round takes as long as its steps do, and not as
/// long as one chain of results.
#[inline(always)]
pub fn inlined(machine: &mut (impl Asks + ?Sized)) -> u64 {
    let mut digest = machine.first().unwrap_or(0);
    for answer in 0..black_box(STEPS) {
        let Some(question) = machine.next(answer) else {
            break;
        };
        digest = digest.rotate_left(1).wrapping_add(question);
    }
    digest
}

/// One loop for all contenders, so that only their `next` differs.
#[inline(never)]
pub fn dynamic(machine: &mut dyn Asks) -> u64 {
    inlined(black_box(machine))
}

/// Defines a contender's `ROUNDS`, given `$run!(body, argument, driver)`.
macro_rules! rounds {
    ($run:ident) => {
        pub const ROUNDS: $crate::workloads::Rounds = rounds!($run, running_total branching three_deep);
    };
    ($run:ident, $($body:ident)*) => {
        [$(
            || $run!($body, std::hint::black_box(1), $crate::workloads::dynamic),
            || $run!($body, std::hint::black_box(1), $crate::workloads::inlined),
        )*]
    };
}
