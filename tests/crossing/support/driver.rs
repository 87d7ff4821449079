//! Runs a coroutine or an `async fn`, and prints its log with a line for each run: a whole one, one
//! dropped after each step, and one with a panic in each call.

use std::cell::Cell;
use std::fmt::Display;
use std::future::poll_fn;
use std::panic::{self, AssertUnwindSafe};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use coroutine_core::{Answer, Instruction, Step};

/// Takes the next step of a body.
pub type Machine = Box<dyn FnMut() -> Step<i64, Option<i64>>>;

/// Far more steps and calls than any body has. They end a machine that loops by mistake.
const MOST: usize = 200;

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static CALL_THAT_PANICS: Cell<usize> = const { Cell::new(MOST) };
    static YIELDED: Cell<i64> = const { Cell::new(0) };
}

pub(super) fn note(entry: impl Display) {
    print!(" {entry}");
}

/// An entry at which a run may panic. Destructors never do, because Rust leaks some values then.
pub(super) fn call(entry: impl Display) {
    note(entry);
    if CALLS.replace(CALLS.get() + 1) == CALL_THAT_PANICS.get() {
        panic::resume_unwind(Box::new(()));
    }
}

/// What `yield_!` awaits in an `async fn`.
pub fn suspend<A: Default>(value: i64) -> impl Future<Output = A> {
    let mut value = Some(value);
    poll_fn(move |_| match value.take() {
        Some(value) => {
            YIELDED.set(value);
            Poll::Pending
        }
        None => Poll::Ready(A::default()),
    })
}

pub fn polled(future: impl Future<Output = Option<i64>> + 'static) -> Machine {
    let mut future = Box::pin(future);
    Box::new(move || {
        let mut context = Context::from_waker(Waker::noop());
        match future.as_mut().poll(&mut context) {
            Poll::Pending => Step::Yielded(YIELDED.get()),
            Poll::Ready(output) => Step::Done(output),
        }
    })
}

pub fn stepped(
    mut machine: impl Instruction<Yield = i64, Output = Option<i64>> + 'static,
) -> Machine {
    Box::new(move || machine.step(&mut ()))
}

pub fn answered<A: Default>(
    mut machine: impl Answer<A, Yield = i64, Output = Option<i64>> + 'static,
) -> Machine {
    let mut is_started = false;
    Box::new(move || {
        if std::mem::replace(&mut is_started, true) {
            machine.answer(A::default(), &mut ())
        } else {
            machine.step(&mut ())
        }
    })
}

/// Returns the number of steps that were taken.
fn run(
    title: impl Display,
    start: fn() -> Machine,
    steps: usize,
    call_that_panics: usize,
) -> usize {
    print!("{title}:");
    super::vocabulary::reset();
    CALLS.set(0);
    CALL_THAT_PANICS.set(call_that_panics);
    let mut machine = start();
    let last = (1..=steps).find(|_| {
        let step = panic::catch_unwind(AssertUnwindSafe(&mut machine));
        match &step {
            Ok(step) => note(format_args!("{step:?}")),
            Err(_) => note("Panicked"),
        }
        !matches!(step, Ok(Step::Yielded(_)))
    });
    note("|");
    drop(machine);
    println!();
    last.unwrap_or(steps)
}

pub fn main(start: fn() -> Machine) {
    panic::set_hook(Box::new(|_| {}));
    // For a loop that makes no calls.
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(30));
        std::process::exit(1);
    });
    let steps = run("a whole run", start, MOST, MOST);
    let calls = CALLS.get();
    for steps in 0..steps {
        run(
            format_args!("a drop after step {steps}"),
            start,
            steps,
            MOST,
        );
    }
    for call in 0..calls {
        run(format_args!("a panic in call {call}"), start, MOST, call);
    }
}
