//! A small world on a scheduler, for the tests to share.

use std::cell::RefCell;
use std::time::Duration;

use coroutine_core::prelude::*;
use coroutine_core::scheduler::Startable;
use coroutine_core::tween::{Animation, Place, Property, Target};
use coroutine_core::{Ending, Handle};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game {
    pub values: Vec<f32>,
    pub log: Vec<String>,
}

/// An index into `Game::values`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Value(pub usize);

pub const X: Value = Value(0);
pub const Y: Value = Value(1);

impl Target for Value {
    type World = Game;
    type Value = f32;

    fn get(&self, game: &mut Game) -> Option<f32> {
        game.values.get(self.0).copied()
    }

    fn set(&self, game: &mut Game, value: f32) -> Option<()> {
        game.values.get_mut(self.0).map(|place| *place = value)
    }

    fn place(&self, game: &mut Game) -> Option<Place> {
        game.values.get(self.0).map(Place::of)
    }
}

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn to(value: Value, end: f32, millis: u64) -> Tween<Property<Value>> {
    Tween::target(value, end, ms(millis))
}

/// Runs `child`, and logs how it ended.
#[co::coroutine]
pub fn script(#[context] cx: &mut Frame<'_, Game>, child: impl Animation<Game>) {
    let end = yield_from!(child);
    cx.world.log.push(format!("{end:?}"));
}

/// A callback that logs `text`.
pub fn say<T: ToString>(text: T) -> impl FnMut(&mut Frame<'_, Game>) + Clone + use<T> {
    let text = text.to_string();
    move |cx| cx.world.log.push(text.clone())
}

/// A callback that logs `text` and x.
pub fn say_x(text: &'static str) -> impl FnMut(&mut Frame<'_, Game>) + Clone {
    move |cx| cx.world.log.push(format!("{text} {}", cx.world.values[0]))
}

pub struct Stage {
    pub game: Game,
    pub scheduler: Scheduler<Game>,
}

impl Stage {
    pub fn new() -> Self {
        let (values, log) = (vec![0.0; 2], Vec::new());
        Self {
            game: Game { values, log },
            scheduler: Scheduler::new(),
        }
    }

    pub fn playing(tween: impl Startable<Game>) -> (Self, Handle) {
        let mut stage = Self::new();
        let handle = stage.cx().start(tween);
        (stage, handle)
    }

    pub fn cx(&mut self) -> Frame<'_, Game> {
        self.scheduler.frame(&mut self.game)
    }

    pub fn x(&self) -> f32 {
        self.game.values[0]
    }

    pub fn y(&self) -> f32 {
        self.game.values[1]
    }

    /// x as it is drawn.
    pub fn seen(&mut self) -> f32 {
        self.scheduler
            .present(&mut self.game, |game| game.values[0])
    }

    /// Runs one frame, and returns x as it is drawn.
    pub fn tick(&mut self, millis: u64) -> f32 {
        self.scheduler.tick(&mut self.game, ms(millis));
        self.seen()
    }

    /// x after each of `N` equal frames.
    pub fn trace<const N: usize>(&mut self, millis: u64) -> [f32; N] {
        std::array::from_fn(|_| self.tick(millis))
    }

    /// Starts a run that waits for `handle`, and logs how that ended.
    pub fn await_end(&mut self, handle: Handle) {
        let mut has_waited = false;
        let waiter = co::scheduler::from_fn(move |cx: &mut Frame<'_, Game>| {
            if !std::mem::replace(&mut has_waited, true) {
                return Step::Yielded(co::IntoWait::into_wait(handle));
            }
            let ending: Ending = cx.awaited().unwrap();
            cx.world.log.push(format!("awaited {ending:?}"));
            Step::Done(())
        });
        self.cx().start(waiter);
    }
}

thread_local!(static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct ErrorLog;

impl log::Log for ErrorLog {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        ERRORS.with_borrow_mut(|errors| errors.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

/// The errors that `work` logs on this thread.
pub fn errors_of(work: impl FnOnce()) -> Vec<String> {
    // Another test may have installed it already.
    let _ = log::set_logger(&ErrorLog);
    log::set_max_level(log::LevelFilter::Error);
    ERRORS.take();
    work();
    ERRORS.take()
}

#[track_caller]
pub fn assert_close<const N: usize>(found: [f32; N], expected: [f32; N]) {
    let is_close = (0..N).all(|i| (found[i] - expected[i]).abs() < 1e-4);
    assert!(is_close, "\n   found {found:?}\nexpected {expected:?}");
}
