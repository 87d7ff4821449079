//! Runs one body as a coroutine and as a plain function, and compares what they do.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use coroutine_core::prelude::*;

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    /// How many more yields the plain function gets past.
    static YIELDS_LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
    /// How many more calls of `note` go by before one panics.
    static NOTES_LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
}

fn record(line: String) {
    LOG.with_borrow_mut(|log| log.push(line));
}

pub fn take_log() -> Vec<String> {
    LOG.take()
}

/// Counts down, and unwinds at zero without the noise of the panic hook.
fn count_down(counter: &'static std::thread::LocalKey<Cell<usize>>) {
    if counter.replace(counter.get().wrapping_sub(1)) == 0 {
        resume_unwind(Box::new(()));
    }
}

/// Logs a value and hands it back.
pub fn note<T: std::fmt::Debug>(value: T) -> T {
    record(format!("{value:?}"));
    count_down(&NOTES_LEFT);
    value
}

/// Logs its own drop.
#[derive(Debug, Clone, PartialEq)]
pub struct Noisy(pub u32);

impl Drop for Noisy {
    fn drop(&mut self) {
        record(format!("drop {}", self.0));
    }
}

impl Noisy {
    pub fn id(&self) -> u32 {
        self.0
    }

    pub fn into_id(self) -> u32 {
        self.0
    }
}

/// A yield in the plain function. Unwinding from here drops what dropping the machine must.
pub fn plain_yield(value: u32) {
    record(format!("yield {value}"));
    count_down(&YIELDS_LEFT);
}

/// Yields its argument and returns it.
#[co::coroutine(yields = u32)]
pub fn echo(value: u32) -> u32 {
    yield_!(value);
    value
}

fn run(yields: usize, notes: usize, body: impl FnOnce()) -> Vec<String> {
    take_log();
    YIELDS_LEFT.set(yields);
    NOTES_LEFT.set(notes);
    drop(catch_unwind(AssertUnwindSafe(body)));
    YIELDS_LEFT.set(usize::MAX);
    NOTES_LEFT.set(usize::MAX);
    take_log()
}

/// Compares a full run, a drop at every yield, and a panic in every `note`.
pub fn compare<M: Instruction<Yield = u32, Output: std::fmt::Debug>>(
    machine: impl Fn() -> M,
    plain: impl Fn() -> M::Output,
) {
    let by_function = || {
        let output = plain();
        record(format!("return {output:?}"));
    };
    let by_machine = || {
        // A panic must drop the locals at once, and not only when the machine is dropped.
        let mut machine = machine();
        loop {
            match catch_unwind(AssertUnwindSafe(|| machine.step(&mut ()))) {
                Ok(Step::Yielded(value)) => plain_yield(value),
                Ok(Step::Done(output)) => return record(format!("return {output:?}")),
                Err(_) => return std::mem::forget(machine),
            }
        }
    };
    let full = run(usize::MAX, usize::MAX, by_function);
    assert!(
        full.iter().any(|line| line.starts_with("yield")),
        "the body never yields: {full:?}"
    );
    assert!(
        full.iter().any(|line| line.starts_with("return")),
        "the body never ends: {full:?}"
    );
    for count in (0..=full.len()).rev() {
        let (dropped, panicked) = ((count, usize::MAX), (usize::MAX, count));
        for (yields, notes) in [dropped, panicked] {
            let (actual, expected) = (
                run(yields, notes, by_machine),
                run(yields, notes, by_function),
            );
            assert_eq!(
                actual, expected,
                "stopped at yield {yields}, or note {notes}"
            );
        }
    }
}

/// Defines a test that a function behaves the same as a coroutine. `yield_from!` takes `echo(n)`.
macro_rules! same {
    ($($(#[$attr:meta])* fn $name:ident($($parameter:tt)*) $(-> $output:ty)? $(where ($($argument:expr),*))? { $($body:tt)* })*) => {$(
        #[test]
        $(#[$attr])*
        fn $name() {
            #[coroutine_core::coroutine(yields = u32)]
            fn machine($($parameter)*) $(-> $output)? { $($body)* }

            let plain = {
                #[allow(unused_macros)]
                macro_rules! yield_ {
                    ($value:expr) => { $crate::support::plain_yield($value) };
                }
                #[allow(unused_macros)]
                macro_rules! yield_from {
                    (echo($value:expr)) => {{
                        let value = $value;
                        $crate::support::plain_yield(value);
                        value
                    }};
                }
                fn plain($($parameter)*) $(-> $output)? { $($body)* }
                plain
            };
            $crate::support::compare(|| machine($($($argument),*)?), || plain($($($argument),*)?));
        }
    )*};
}
pub(crate) use same;

/// What a generator yields if each step is taken by a clone of it, at an address of its own.
pub fn moved_and_cloned<G: Iterator + Clone>(generator: G) -> Vec<G::Item> {
    let (mut current, mut items) = (Box::new(generator), Vec::new());
    loop {
        current = current.clone();
        match current.next() {
            Some(item) => items.push(item),
            None => return items,
        }
    }
}
