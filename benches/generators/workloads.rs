//! What is run, and the two consumers that run it.

use std::hint::black_box;

/// One body, and how much of it makes a round.
pub struct Workload {
    /// The name of the body.
    pub name: &'static str,
    pub argument: u64,
    /// How many generators a round creates.
    pub runs: u64,
    /// How many values to take from each, for a body that never ends.
    pub limit: Option<u64>,
    /// The target: at most this many times the cost of rustc's generators.
    pub over_rustc: f64,
}

/// Hands the workloads to the macro `$each`, after `$first` if there is one.
macro_rules! workloads {
    ($each:ident $(, $first:ident)?) => {
        $each! {
            $($first,)?
            fibonacci { argument: 1, runs: 1, limit: Some(50_000), over_rustc: 1.1 }
            nested_loops { argument: 256, runs: 1, limit: None, over_rustc: 1.1 }
            three_yields { argument: 3, runs: 16_000, limit: None, over_rustc: 1.1 }
            buffer_one_yield { argument: 50_000, runs: 1, limit: None, over_rustc: 1.1 }
            buffer_two_yields { argument: 25_000, runs: 1, limit: None, over_rustc: 1.1 }
            buffer_without_loop { argument: 64, runs: 2_000, limit: None, over_rustc: 1.3 }
            buffer_changed_last { argument: 64, runs: 2_000, limit: None, over_rustc: 1.3 }
            buffer_with_methods { argument: 64, runs: 2_000, limit: None, over_rustc: 1.3 }
            struct_with_methods { argument: 64, runs: 2_000, limit: None, over_rustc: 1.3 }
            four_deep { argument: 50_000, runs: 1, limit: None, over_rustc: 1.1 }
        }
    };
}

macro_rules! table {
    ($($name:ident { $($fields:tt)* })*) => {
        /// Each workload as a constant, so that a round is compiled for it alone.
        #[allow(non_upper_case_globals)]
        pub mod named {
            use super::Workload;
            $(pub const $name: Workload = Workload { name: stringify!($name), $($fields)* };)*
        }

        pub const WORKLOADS: &[Workload] = &[$(named::$name),*];
    };
}
workloads!(table);

/// What a round computed, which depends on every value and on their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(u64);

impl Digest {
    #[inline(always)]
    fn of(self, values: impl Iterator<Item = u64>) -> Self {
        let mut digest = self.0;
        for value in values {
            digest = digest.rotate_left(1).wrapping_add(value);
        }
        Self(digest)
    }
}

/// Takes the values of one generator.
pub trait Consumer: Default {
    fn consume(&mut self, values: impl Iterator<Item = u64>, limit: Option<u64>);
}

/// A `for` loop that sees the generator's type, as one in the caller's own function would.
#[derive(Default)]
pub struct Inlined(pub Digest);

impl Consumer for Inlined {
    #[inline(always)]
    fn consume(&mut self, values: impl Iterator<Item = u64>, limit: Option<u64>) {
        self.0 = match limit {
            Some(limit) => self.0.of(values.take(black_box(limit) as usize)),
            None => self.0.of(values),
        };
    }
}

/// One loop over `dyn Iterator` for all contenders, so that only their `next` differs.
#[derive(Default)]
pub struct Dynamic(pub Digest);

impl Consumer for Dynamic {
    #[inline(always)]
    fn consume(&mut self, mut values: impl Iterator<Item = u64>, limit: Option<u64>) {
        #[inline(never)]
        fn drain(digest: Digest, values: &mut dyn Iterator<Item = u64>, limit: usize) -> Digest {
            digest.of(values.take(limit))
        }
        let limit = limit.map_or(usize::MAX, |limit| limit as usize);
        self.0 = drain(self.0, black_box(&mut values), limit);
    }
}

/// Counts the values, outside any measurement.
#[derive(Default)]
pub struct Counting(pub u64);

impl Consumer for Counting {
    fn consume(&mut self, values: impl Iterator<Item = u64>, limit: Option<u64>) {
        self.0 += values.take(limit.unwrap_or(u64::MAX) as usize).count() as u64;
    }
}

/// One contender's code for one workload.
pub struct Entry {
    pub inlined: fn() -> Digest,
    pub dynamic: fn() -> Digest,
    /// How many values a round yields, and the size in bytes of a suspended generator.
    pub count_and_size: fn() -> (u64, usize),
}

/// Defines a contender's `ENTRIES`, in the order of [`WORKLOADS`].
///
/// The contender supplies `$run!(body, argument, |values| consume)`, which creates a generator, runs
/// `consume` on an iterator over it and gives the generator's size. It cannot simply return one,
/// since some must be pinned on the stack.
macro_rules! entries {
    ($run:ident, $($name:ident { $($fields:tt)* })*) => {
        pub const ENTRIES: &[$crate::workloads::Entry] = &[$({
            use $crate::workloads::{Consumer, Counting, Dynamic, Entry, Inlined, named};

            #[inline(always)]
            fn round<C: Consumer>() -> (C, usize) {
                let (mut consumer, mut size) = (C::default(), 0);
                for _ in 0..named::$name.runs {
                    let argument = std::hint::black_box(named::$name.argument);
                    size = $run!($name, argument, |values| consumer.consume(values, named::$name.limit));
                }
                (consumer, size)
            }

            Entry {
                inlined: || round::<Inlined>().0.0,
                dynamic: || round::<Dynamic>().0.0,
                count_and_size: || {
                    let (values, size) = round::<Counting>();
                    (values.0, size)
                },
            }
        }),*];
    };
}

/// `$run!` for a contender whose generators are plain values that iterate.
macro_rules! run_by_value {
    ($body:ident, $argument:expr, |$values:ident| $consume:expr) => {{
        let $values = $body($argument).into_iter();
        let size = size_of_val(&$values);
        $consume;
        size
    }};
}
