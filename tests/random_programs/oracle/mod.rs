//! What the programs call, and the comparison of a machine with its plain function.

mod formats;
mod guards;
mod methods;
pub mod patches;
mod places;

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use coroutine_core::{Instruction, Step};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::formats::Format;
#[allow(unused_imports)] // Only the programs use these.
pub use self::{guards::*, places::*};

/// How many different sequences of coin flips each program gets.
const INPUTS: u64 = 6;
const LONGEST_LOG: usize = 5000;
const NEVER: usize = usize::MAX;

/// All that a program's behaviour depends on, besides its own locals.
#[derive(Clone, Copy, Default)]
struct World {
    coins: u64,
    turns_left: u32,
    made: u32,
    /// How many more yields a run gets past.
    yields_left: usize,
    /// How many more events go by before one panics.
    events_left: usize,
}

thread_local! {
    static WORLD: Cell<World> = Cell::default();
    static LOG: RefCell<Vec<String>> = RefCell::default();
}

fn update<T>(change: impl FnOnce(&mut World) -> T) -> T {
    let mut world = WORLD.get();
    let result = change(&mut world);
    WORLD.set(world);
    result
}

fn runs_out(counter: &mut usize) -> bool {
    *counter = counter.wrapping_sub(1);
    *counter == NEVER
}

fn record(line: String) {
    let length = LOG.with_borrow_mut(|log| {
        log.push(line);
        log.len()
    });
    assert_ne!(length, LONGEST_LOG, "the program does not end");
}

/// Logs a line, and may then unwind, without the noise of the panic hook.
pub fn event(line: String) {
    record(line);
    if update(|world| runs_out(&mut world.events_left)) && !std::thread::panicking() {
        resume_unwind(Box::new(()));
    }
}

/// Logs a yield, and tells whether the run ends there.
pub fn stops_at(value: u32) -> bool {
    record(format!("yield {value}"));
    update(|world| runs_out(&mut world.yields_left))
}

pub fn note(value: u32) -> u32 {
    event(format!("note {value}"));
    value
}

pub fn show<T: Debug + ?Sized>(value: &T) {
    event(format!("show {value:?}"));
}

pub fn flip() -> bool {
    update(|world| {
        world.coins = (world.coins.wrapping_add(1)).wrapping_mul(0x5851_f42d_4c95_7f2d);
        world.coins >> 63 == 1
    })
}

/// Whether a loop goes on. In the end none does.
pub fn more() -> bool {
    let turns_left = update(|world| {
        world.turns_left = world.turns_left.saturating_sub(1);
        world.turns_left
    });
    turns_left > 0 && (flip() || flip())
}

/// Logs its own drop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noisy(pub u32);

impl Drop for Noisy {
    fn drop(&mut self) {
        event(format!("drop {}", self.0));
    }
}

impl Noisy {
    pub fn id(&self) -> u32 {
        note(self.0)
    }

    pub fn plus(&self, other: u32) -> u32 {
        note(self.0 ^ other)
    }

    pub fn into_sum(self, other: u32) -> u32 {
        note(self.0 ^ other)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub item: Noisy,
    pub count: u32,
}

pub fn make() -> Noisy {
    let id = update(|world| {
        world.made += 1;
        world.made
    });
    event(format!("make {}", 1000 + id));
    Noisy(1000 + id)
}

pub fn maybe() -> Option<Noisy> {
    more().then(make)
}

pub fn attempt(value: Noisy) -> Result<Noisy, Noisy> {
    if flip() || flip() {
        Ok(value)
    } else {
        Err(value)
    }
}

pub fn consume<T>(_: T) -> u32 {
    note(0)
}

pub fn combine(first: Noisy, number: u32, second: Noisy) -> Noisy {
    note(first.0 ^ number);
    second
}

pub fn peek(value: &Noisy, number: u32) -> u32 {
    value.plus(number)
}

pub fn index(number: u32) -> usize {
    note(number) as usize % 2
}

pub fn apply(function: impl FnOnce() -> u32, number: u32) -> u32 {
    function() ^ number
}

#[coroutine_core::coroutine(yields = u32, derive(Clone, Serialize, Deserialize))]
pub fn echo(value: u32) -> u32 {
    if flip() || flip() {
        yield_!(value);
    }
    note(value)
}

#[coroutine_core::coroutine(yields = u32, derive(Clone, Serialize, Deserialize))]
pub fn relay(value: Noisy) -> Noisy {
    {
        let _guard = make();
        yield_!(value.id());
    }
    yield_!(0);
    value
}

/// The children as plain functions, which return `None` if the run ends inside them.
pub mod children {
    use super::{Noisy, flip, make, note, stops_at};

    pub fn echo(value: u32) -> Option<u32> {
        if (flip() || flip()) && stops_at(value) {
            return None;
        }
        Some(note(value))
    }

    pub fn relay(value: Noisy) -> Option<Noisy> {
        {
            let _guard = make();
            if stops_at(value.id()) {
                return None;
            }
        }
        if stops_at(0) { None } else { Some(value) }
    }
}

/// Copies a suspended machine in one way, which it names.
pub type Copier<M> = fn(&M) -> (&'static str, M);

pub fn cloned<M: Clone>(machine: &M) -> (&'static str, M) {
    ("a clone", machine.clone())
}

/// Through the format at this position of [`Format::ALL`].
pub fn saved<const FORMAT: usize, M: Serialize + DeserializeOwned>(
    machine: &M,
) -> (&'static str, M) {
    let names = [
        "a save in JSON",
        "a save in postcard",
        "a save in RON",
        "a save in MessagePack",
    ];
    (names[FORMAT], Format::ALL[FORMAT].copy(machine))
}

/// Hides a machine's type, so that the comparison is compiled once.
trait Machine {
    /// The value that it yields, or `None` at the end.
    fn advance(&mut self) -> Option<u32>;
    /// Replaces the machine by a copy. The original's locals are not dropped.
    fn swap_for_copy(&mut self, copier: usize) -> &'static str;
}

impl<M: Instruction<Yield = u32, Output: Debug>> Machine for (M, &[Copier<M>]) {
    fn advance(&mut self) -> Option<u32> {
        match self.0.step(&mut ()) {
            Step::Yielded(value) => return Some(value),
            Step::Done(output) => finish(output),
        }
        None
    }

    fn swap_for_copy(&mut self, copier: usize) -> &'static str {
        let (name, copy) = self.1[copier](&self.0);
        std::mem::forget(std::mem::replace(&mut self.0, copy));
        name
    }
}

fn finish(output: impl Debug) {
    // A plain function that stops at a yield has to return something, which is not its output.
    if WORLD.get().yields_left != NEVER {
        record(format!("return {output:?}"));
    }
    std::mem::forget(output);
}

/// Returns the name of the copier, if there is one; it is used before every step.
fn drive(mut machine: Box<dyn Machine + '_>, copier: Option<usize>) -> Option<&'static str> {
    let mut is_stopped = false;
    loop {
        let name = copier.map(|copier| machine.swap_for_copy(copier));
        if is_stopped {
            return name;
        }
        match catch_unwind(AssertUnwindSafe(|| machine.advance())) {
            Ok(Some(value)) => is_stopped = stops_at(value),
            Ok(None) => return name,
            Err(panic) => {
                // A panic must drop the locals at once, and not only when the machine is dropped.
                std::mem::forget(machine);
                resume_unwind(panic);
            }
        }
    }
}

fn log_of(world: World, run: &mut dyn FnMut()) -> Vec<String> {
    WORLD.set(world);
    if let Err(panic) = catch_unwind(AssertUnwindSafe(run)) {
        record(format!("panic {:?}", panic.downcast_ref::<String>()));
    }
    LOG.take()
}

/// Compares a full run, a drop at every yield and a panic at every event, then the same runs with
/// the machine replaced by a copy at every yield.
pub fn compare<M: Instruction<Yield = u32, Output: Debug>>(
    machine: fn() -> M,
    copiers: &[Copier<M>],
    plain: fn() -> M::Output,
) -> Result<(), String> {
    compare_erased(&|| Box::new((machine(), copiers)), copiers.len(), &|| {
        finish(plain());
    })
}

fn compare_erased<'a>(
    machine: &dyn Fn() -> Box<dyn Machine + 'a>,
    copiers: usize,
    plain: &dyn Fn(),
) -> Result<(), String> {
    for input in 0..INPUTS {
        let start = |yields_left, events_left| World {
            coins: input.wrapping_mul(0x9e37_79b9_7f4a_7c15),
            turns_left: 12,
            made: 0,
            yields_left,
            events_left,
        };
        // One less, so that the counters do not look as if they had run out.
        let endless = NEVER - 1;
        let full = log_of(start(endless, endless), &mut || plain());
        if full.len() >= LONGEST_LOG {
            return Err("the plain function does not end".to_owned());
        }
        let yields = full.iter().filter(|line| line.starts_with("yield")).count();
        let mut runs = vec![("a full run".to_owned(), endless, endless)];
        runs.extend((0..yields).map(|at| (format!("a drop at yield {at}"), at, endless)));
        runs.extend(
            (0..full.len() - yields).map(|at| (format!("a panic at event {at}"), endless, at)),
        );

        for (run, yields_left, events_left) in runs {
            let world = start(yields_left, events_left);
            let expected = log_of(world, &mut || plain());
            let copiers = if events_left == endless { copiers } else { 0 };
            for copier in [None].into_iter().chain((0..copiers).map(Some)) {
                let mut name = None;
                let actual = log_of(world, &mut || name = drive(machine(), copier));
                if actual != expected && !mends_a_leak(&actual, &expected, events_left) {
                    let name = name.unwrap_or("the machine");
                    return Err(format!(
                        "{name} differs in {run}, with input {input}\n  plain: {}\nmachine: {}",
                        expected.join(", "),
                        actual.join(", ")
                    ));
                }
            }
        }
    }
    Ok(())
}

/// If a destructor panics as a block ends, rustc leaks the block's value (rust-lang/rust#47949).
/// A machine may drop that one value while it unwinds.
fn mends_a_leak(actual: &[String], expected: &[String], panic_at: usize) -> bool {
    let is_drop = |line: &String| line.starts_with("drop");
    let mut events = (0..expected.len()).filter(|&at| !expected[at].starts_with("yield"));
    let Some(panic) = events.nth(panic_at).filter(|&at| is_drop(&expected[at])) else {
        return false;
    };
    (panic + 1..actual.len()).any(|extra| {
        is_drop(&actual[extra]) && [&actual[..extra], &actual[extra + 1..]].concat() == expected
    })
}

/// Prints an outcome as one line of JSON.
pub fn report(name: &str, outcome: Result<(), String>) {
    println!("{}", serde_json::to_string(&(name, outcome)).unwrap());
}
